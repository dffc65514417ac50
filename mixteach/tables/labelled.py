"""SPSS and Stata files, with their value labels and their declared missing values."""

from pathlib import Path

import pandas as pd

from mixteach.tables.cells import ABOUT
from mixteach.tables.errors import InputError
from mixteach.tables.limits import require_readable_shape
from mixteach.tables.names import distinct_names
from mixteach.tables.rows import Rows

SUFFIXES = (".sav", ".zsav", ".dta")


def read_labelled(path: Path) -> Rows:
    """A column whose values all have labels becomes those, in the order of their values."""
    try:
        import pyreadstat
    except ImportError:
        raise InputError(
            f"{path.name} needs the library pyreadstat, which does not run in a browser",
            "export it as .xlsx or CSV UTF-8, with its value labels, and with its missing "
            "values left blank",
        ) from None
    read = pyreadstat.read_dta if path.suffix.lower() == ".dta" else pyreadstat.read_sav
    try:
        size = read(str(path), metadataonly=True)[1]
        require_readable_shape(size.number_rows or 0, size.number_columns or 0, path.name)
        frame, about = read(str(path))
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise InputError(
            f"{path.name} cannot be read ({error})", "save it again, or export it as CSV"
        ) from None
    labelled = {}
    for name, labels in about.variable_value_labels.items():
        values = sorted(frame[name].dropna().unique())
        words = [str(labels.get(value, "")).strip() for value in values]
        if all(words) and len(set(words)) == len(words) and frame[name].dtype.kind in "if":
            labelled[name] = dict(zip(words, map(float, values), strict=True))
            column = pd.Categorical(frame[name], values, ordered=True)
            frame[name] = column.rename_categories(words)
    frame.columns = distinct_names(frame.columns)
    frame.attrs[ABOUT] = {"labels": labelled}
    return Rows(path.name, frame)
