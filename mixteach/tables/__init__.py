"""The one door for data: a file, a data frame, a dict or an array becomes a checked table.

Rules rest on what a column holds, and its name is only a convenience. What is doubtful is
asked about, all in one error, and never repaired. Arrays of numbers need no pandas.
"""

from mixteach.tables.columns import Column, Kind
from mixteach.tables.covariates import Terms
from mixteach.tables.door import read_like, read_study
from mixteach.tables.doubts import Doubts, asks
from mixteach.tables.errors import InputError, Option
from mixteach.tables.rows import Rows
from mixteach.tables.sources import as_rows, read_table
from mixteach.tables.study import Study
from mixteach.tables.subjects import Subjects

__all__ = [
    "Column",
    "Doubts",
    "InputError",
    "Kind",
    "Option",
    "Rows",
    "Study",
    "Subjects",
    "Terms",
    "as_rows",
    "asks",
    "read_like",
    "read_study",
    "read_table",
]
