"""Simulated studies of kinds that are easy to get wrong."""

from pathlib import Path

import pandas as pd


def fault(name):
    return pd.read_csv(Path(__file__).with_name(f"{name}.csv"))
