"""Posterior probabilities from other programs: any table, Mplus and NONMEM."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from mixteach.files.choices import Choices
from mixteach.posteriors import Posteriors, as_posteriors
from mixteach.posteriors.sources import named_columns
from mixteach.tables import InputError, asks
from mixteach.tables.doubts import Reading
from mixteach.tables.limits import file_bytes

__all__ = ["EXAMPLE", "Posteriors", "read_posteriors"]

# A simulated study, laid out as lcmm writes its posteriors; docs/files.md has the recipe.
EXAMPLE = Path(__file__).with_name("simulated_pain_study.csv")


@asks
def read_posteriors(
    path: Any,
    *,
    columns: str | Sequence[str] | None = None,
    id: Any = None,
    ids: Any = None,
    weights: Any = None,
    weight_type: str | None = None,
    clusters: Any = None,
    outcome: Any = None,
    covariates: Any = None,
    missing: Any = None,
    data: Any = None,
    table: int | str | None = None,
    class_variable: str | None = None,
) -> Posteriors:
    """Read a table, an Mplus .out or a NONMEM .phm. A fit, data frame or array will do too.

    `columns` names the probability columns in class order, where their names do not give
    them away. `id`, `weights`, `clusters` and `outcome` each name one column, and
    `covariates` several; all but the id may be in `data`, a file or data frame that is
    joined by id. `ids` is `id`, or each subject's id where the source has none. `table`
    picks a table of a .phm or a sheet of a workbook, and `class_variable` one of several
    in Mplus. `missing` is as for `read_table`.

    >>> study = read_posteriors(EXAMPLE)
    >>> study.posterior.shape, study.ids[:2]
    ((398, 3), ['P001', 'P002'])
    """
    id, reading, source = ids if id is None else id, Reading(missing, path), path
    taken = named_columns(outcome, covariates, weights, clusters)
    choices = Choices(reading, taken, columns, id, weights, clusters, table, class_variable)
    if isinstance(path, str | PathLike):
        source, id, columns = _read(Path(path).expanduser(), choices), None, None
    else:
        choices.refuse("anything but a file", "table", "class_variable")
    return as_posteriors(
        source,
        id=id,
        columns=columns,
        data=data,
        weights=weights,
        weight_type=weight_type,
        clusters=clusters,
        outcome=outcome,
        covariates=covariates,
        missing=reading,
    )


def _read(path: Path, choices: Choices) -> Posteriors:
    # These load pandas, which a fit or an array does not need.
    from mixteach.files.mplus import read_mplus
    from mixteach.files.nonmem import read_nonmem
    from mixteach.files.tables import read_probabilities
    from mixteach.tables.workbook import is_workbook

    if not isinstance(choices.id, str | None):
        raise InputError(
            "A file's ids are in one of its columns", "give that column's name"
        )
    content = file_bytes(path)
    start = b"" if is_workbook(content) else content[:2000]
    if re.match(rb"\W*Mplus (VERSION|DEV)", start) or b"INPUT INSTRUCTIONS" in start:
        return read_mplus(content, path, choices)
    if path.suffix.lower() == ".phm" or re.search(rb"SUBJECT_NO\W+ID\W+SUBPOP\W", start):
        return read_nonmem(content, path, choices)
    return read_probabilities(content, path, choices)
