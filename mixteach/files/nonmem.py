"""NONMEM's .phm: a table per estimation step, with a row per subject and subpopulation."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from mixteach.files.choices import Choices
from mixteach.posteriors import Posteriors
from mixteach.posteriors.gather import MAX_CLASSES, gather, probability_columns
from mixteach.tables import InputError, Option, Rows
from mixteach.tables.limits import require_at_most
from mixteach.tables.names import distinct_names, find, place_among
from mixteach.tables.text import decoded, parse, plain_text

_NEEDED = ("SUBJECT_NO", "ID", "SUBPOP", "PMIX")
# Fortran drops the E when an exponent has three digits: 1.00000-101.
_BARE_EXPONENT = re.compile(rb"-(?<=\d-)(?=\d{3}\b)")


def read_nonmem(data: bytes, path: Path, choices: Choices) -> Posteriors:
    choices.refuse("a NONMEM file", "class_variable")
    text = plain_text(data, path.name)
    tables = _tables(text)
    if not tables:
        raise ValueError(
            f"{path.name} has no header with {', '.join(_NEEDED)}; give the .phm file "
            "that NONMEM writes for a model with $MIX."
        )
    titles = [title for title, *_ in tables]
    index = (
        len(tables) - 1
        if choices.table is None
        else place_among(titles, choices.table, path.name)
    )
    title, start, end = tables[index]
    rows = _by_subject(_records(text, start, end, path.name))
    notes = [
        f"This is table {index + 1} of {len(tables)} in the file"
        + (f": {title}." if title else ".")
        + (" The table option chooses another." if len(tables) > 1 else "")
    ]
    id_name = find(choices.id or "ID", rows.names, path.name)
    if choices.id is None and not rows.frame["ID"].is_unique:
        id_name = "SUBJECT_NO"
        notes.append("NONMEM let several subjects share an ID, so that cannot name them.")
    study = gather(rows, probability_columns(rows, choices.columns), id_name)
    return replace(study, notes=[*notes, *study.notes], paths=(path,))


def _tables(text: bytes) -> list[tuple[str, int, int]]:
    """Each table's estimation method, and where its header starts and its rows end."""
    spans: list[tuple[str, int, int]] = []
    title = ""
    marks = [*re.finditer(rb"TABLE NO\..*", text), *re.finditer(rb"SUBJECT_NO.*", text)]
    for mark in sorted(marks, key=re.Match.start):
        if spans and spans[-1][2] == len(text):
            spans[-1] = (*spans[-1][:2], mark.start())
        if mark[0].startswith(b"TABLE"):
            title = [*decoded(mark[0]).split(":"), ""][1].strip()
        else:
            spans.append((title, mark.start(), len(text)))
    return spans


def _records(text: bytes, start: int, end: int, source: str) -> Rows:
    header, _, rows = text[start:end].partition(b"\n")
    separator = "," if b"SUBJECT_NO," in header.replace(b" ", b"") else " "
    # The commas inside names such as ETC(2,1) separate nothing.
    fields = re.findall(r"[^\s,(]+(?:\([\d,]*\))?", decoded(header).upper())
    names = distinct_names(fields)
    for name in _NEEDED:
        find(name, names, source)
    table = parse(rows, source, names, ["ID"], separator)
    if table.frame["PMIX"].dtype.kind != "f":
        table = parse(_BARE_EXPONENT.sub(b"E-", rows), source, names, ["ID"], separator)
    if table.frame.empty:
        raise InputError(
            f"The table in {source} has no rows", "choose another with ", Option("table")
        )
    lines_above = text.count(b"\n", 0, start) + 1
    return replace(table, line_of=lambda row: lines_above + table.line_of(row))


def _by_subject(records: Rows) -> Rows:
    """One row per subject, with PMIX1, PMIX2 and so on."""
    subject, subpopulation, pmix = (
        records.checked_numbers(name) for name in ("SUBJECT_NO", "SUBPOP", "PMIX")
    )
    classes = int(np.fmax.reduce(subpopulation, initial=1))
    require_at_most(MAX_CLASSES, classes, "subpopulations", records.source)
    place = np.arange(len(subject))
    first_row = place - place % classes
    records.refuse(
        (subpopulation != place % classes + 1)
        | (subject != subject[first_row])
        | (first_row + classes > len(subject)),
        lambda _: (
            f"this subject does not have one row for each SUBPOP from 1 to {classes}, "
            "in order"
        ),
        "the file was cut short or edited, so copy it again from the run",
    )
    tau = pmix.reshape(-1, classes)
    tau = np.where((tau == 0).all(axis=1, keepdims=True), np.nan, tau)  # nothing estimated
    frame = pd.DataFrame(tau, columns=[f"PMIX{k + 1}" for k in range(classes)])
    for name in ("ID", "SUBJECT_NO"):
        frame.insert(0, name, records.frame[name].iloc[::classes].tolist())
    return replace(records, frame=frame, line_of=lambda row: records.line_of(row * classes))
