"""What a cell can change besides its variables: seeds, and how libraries print and draw.

One Python serves every lesson and explorer, so these must not outlast a run.
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

Settings = dict[str, Any]  # by the name of the module that holds them


class Holder(NamedTuple):
    """Each is given the module."""

    read: Callable[[Any], Any]
    write: Callable[[Any, Any], object]
    reset: Callable[[Any], object]


_PRINTING = np.get_printoptions()
_TABLES = [
    f"display.{name}"
    for name in ("precision", "float_format", "max_rows", "max_columns", "max_colwidth")
]
_HOLDERS = {
    "random": Holder(
        lambda random: random.getstate(),
        lambda random, state: random.setstate(state),
        lambda random: random.seed(),
    ),
    "numpy.random": Holder(
        lambda random: random.get_state(),
        lambda random, state: random.set_state(state),
        lambda random: random.seed(),
    ),
    "numpy": Holder(
        lambda numpy: numpy.get_printoptions(),
        lambda numpy, options: numpy.set_printoptions(**options),
        lambda numpy: numpy.set_printoptions(**_PRINTING),
    ),
    "pandas": Holder(
        lambda pandas: {name: pandas.get_option(name) for name in _TABLES},
        lambda pandas, options: [pandas.set_option(*one) for one in options.items()],
        lambda pandas: [pandas.reset_option(name) for name in _TABLES],
    ),
    "matplotlib": Holder(
        lambda matplotlib: matplotlib.rcParams.copy(),
        lambda matplotlib, params: dict.update(matplotlib.rcParams, dict.items(params)),
        lambda matplotlib: matplotlib.rc_file_defaults(),
    ),
}


def current() -> Settings:
    return {name: _HOLDERS[name].read(module) for name, module in _imported()}


@contextmanager
def in_force(settings: Settings) -> Iterator[None]:
    """These for one block, then those of a Python that has just started."""
    for name, values in settings.items():
        _HOLDERS[name].write(sys.modules[name], values)
    try:
        yield
    finally:
        with warnings.catch_warnings(
            action="ignore"
        ):  # of settings that are on the way out
            for name, module in _imported():
                _HOLDERS[name].reset(module)


def _imported() -> list[tuple[str, Any]]:
    return [(name, sys.modules[name]) for name in _HOLDERS if name in sys.modules]
