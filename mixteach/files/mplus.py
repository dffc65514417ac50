"""An Mplus .out, with the data that it saved, checked against each other."""

import math
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath

import numpy as np

from mixteach.core.checks import FloatArray, rounding_allowance
from mixteach.core.sample import expected_counts, relative_entropy
from mixteach.files.choices import Choices
from mixteach.files.mplus_output import ROLES, Output, read_output
from mixteach.posteriors import Posteriors, as_posteriors
from mixteach.posteriors.gather import gather, own_class, probability_columns
from mixteach.tables import InputError, Option, Rows
from mixteach.tables.ids import NO_ID
from mixteach.tables.limits import MAX_ROWS, file_bytes, require_at_most
from mixteach.tables.names import distinct_names, find, listed, named, split_names
from mixteach.tables.text import decoded, parse, plain_text

SHORT = 8  # Mplus prints only this many characters of a name


class SavedDataMissing(InputError):
    """The .out is here, and the data file that it names is not."""

    def __init__(self, source: str, filename: str) -> None:
        super().__init__(
            f"{source} saved its probabilities in {filename!r}, which is not beside it",
            "put the two files in one folder",
        )
        self.args, self.filename = (source, filename), filename


def read_mplus(data: bytes, path: Path, choices: Choices) -> Posteriors:
    choices.refuse("an Mplus file", "table")
    output = read_output(decoded(plain_text(data, path.name)), path.name)
    saved = _data_path(path, output.data_file)
    names = distinct_names(output.names)
    typed = partial(_typed, output=output, names=names)
    id_name = _special(output.id_name, output, names)
    if choices.id is not None:
        id_name = (
            None if choices.id == NO_ID else find(typed(choices.id), names, saved.name)
        )
    mismatch = f"{path.name} does not describe {saved.name}"
    rows = _saved_rows(saved, output, names, id_name, mismatch)
    probabilities = _probabilities(output, names)
    weight_name = _weight_column(output, names, choices, path.name)
    _compare(rows, probabilities, weight_name, output, mismatch)

    after = names[names.index(probabilities[-1]) + 1 :]
    assigned = after[: max(1, len(output.class_sizes))]  # one column per class variable
    modelled = _modelled(output, names) | dict.fromkeys(assigned, "the assigned class")
    wanted = [*map(typed, split_names(choices.columns))] or probabilities
    study = gather(
        replace(rows, alias=typed),
        probability_columns(rows, wanted),
        id_name,
        assigned[0] if len(assigned) == 1 else None,
        modelled,
    )
    note = f"The probabilities are those that Mplus saved in {saved.name}."
    study = replace(study, source=path.name, paths=(path, saved)).noting(note)
    if weight_name:
        study = _with_own_weights(as_posteriors(study, weights=weight_name), output)
    if output.cluster_name and choices.clusters is None:
        study = _with_own_clusters(study, output, names)
    if choices.class_variable is not None:
        return _one_variable(study, output, choices.class_variable, assigned)
    if len(output.class_sizes) > 1:
        study = study.noting(
            f"Each class is a combination of {', '.join(output.class_sizes)}, the last "
            "changing fastest. The class variable option takes one of them alone."
        )
    if output.entropy is not None:
        study = study.noting(
            f"Mplus printed an entropy of {output.entropy:.3f}. It rounds what it saves, "
            "so a figure here can differ from its own in the last digit."
        )
    return study


def _weight_column(
    output: Output, names: list[str], choices: Choices, source: str
) -> str | None:
    """The model's own weights: as it saved them, or in a copy that the user has named."""
    name = _special(output.weight_name, output, names)
    if name or not output.weight_name:
        return name
    if choices.weights is None:
        raise InputError(
            f"{source} weights by {output.weight_name}, which it did not save",
            "list a copy of it under AUXILIARY, run the model again, and name that with ",
            Option("weights"),
        )
    given = choices.weights
    return named(_typed(given, output, names), names) if isinstance(given, str) else None


def _with_own_weights(study: Posteriors, output: Output) -> Posteriors:
    """Mplus scales sampling weights so that its class counts add up to the sample size."""
    weights = study.weights
    assert weights is not None
    size, rows = weights.sum(), len(weights)
    if output.frequencies or (
        output.observations == size and size > rows + len(study.left_out)
    ):
        return as_posteriors(study, weight_type="frequency")
    total = sum(output.expected_counts) or output.observations or rows
    study = replace(study, weight_type="sampling")
    if math.isclose(size, total, rel_tol=1e-4):
        return study
    note = f"As in Mplus, the weights are scaled to sum to {total:,.0f}."
    return replace(study.noting(note), weights=weights / size * total)


def _with_own_clusters(study: Posteriors, output: Output, names: list[str]) -> Posteriors:
    if name := _special(output.cluster_name, output, names):
        return as_posteriors(study, clusters=name)
    # Named but absent: the classification can be reported, but no outcome compared.
    return replace(study, names=replace(study.names, clusters=output.cluster_name))


def _probabilities(output: Output, names: list[str]) -> list[str]:
    """The last run of CPROB columns: an earlier one was input, from another model."""
    end = start = max(place for place, name in enumerate(output.names) if name == "CPROB1")
    while output.names[end : end + 1] == [f"CPROB{end - start + 1}"]:
        end += 1
    return names[start:end]


def _data_path(path: Path, written: str) -> Path:
    """The saved file, in any letter case, and never from outside the .out's folder."""
    folder = path.parent
    given = PureWindowsPath(written.strip('"'))
    routes = [(given.name,)] if given.anchor else [given.parts, (given.name,)]
    for route in routes:
        found = folder
        for part in route:  # a listing holds no "..", so this only ever goes down
            entries = sorted(found.iterdir()) if found.is_dir() else []
            matches = [
                entry for entry in entries if entry.name.casefold() == part.casefold()
            ]
            if not matches:
                break
            found = next((entry for entry in matches if entry.name == part), matches[0])
            if not found.resolve().is_relative_to(folder.resolve()):
                break  # a link that leads out
        else:
            if found.is_file():
                return found
    raise SavedDataMissing(path.name, given.name[:200])


def _special(name: str | None, output: Output, names: list[str]) -> str | None:
    """The saved column of the id or the weight, which come after any namesake."""
    matches = [
        distinct
        for saved, distinct in zip(output.names, names, strict=True)
        if name and saved[:SHORT] == name[:SHORT]
    ]
    return name if name in names and len(name) > SHORT else matches[-1] if matches else None


def _typed(name: str, output: Output, names: list[str]) -> str:
    """The saved column that the user means, perhaps by a name that Mplus shortened."""
    typed = name.strip().upper()
    if typed not in names and output.names.count(typed[:SHORT]) > 1:
        twins = [n for n in names if n.startswith(typed[:SHORT])]
        raise ValueError(
            f"Mplus shortened several names to {typed[:SHORT]}; give one of "
            f"{listed(twins)}, which are in the order of the saved file."
        )
    shortened = typed not in names and typed[:SHORT] in names
    return typed[:SHORT] if shortened else name


def _modelled(output: Output, names: list[str]) -> dict[str, str]:
    """The columns that the model used or made. They come before auxiliary namesakes."""
    reasons = {}
    for heading, role in ROLES.items():
        unseen = Counter(name[:SHORT] for name in output.variables[heading])
        for saved, name in zip(output.names, names, strict=True):
            if name not in reasons and unseen[saved[:SHORT]] > 0:
                unseen[saved[:SHORT]] -= 1
                reasons[name] = role
    factors = set(output.variables["Continuous latent variables"])
    for name in names:
        score = name.removeprefix("C_").removesuffix("_SE") in factors
        if score or name.startswith(("BCHW", "CPROB", "MLCJOINT")):
            reasons.setdefault(name, "worked out from the model")
    return reasons


def _saved_rows(
    path: Path, output: Output, names: list[str], id_name: str | None, mismatch: str
) -> Rows:
    text = plain_text(file_bytes(path), path.name)
    require_at_most(MAX_ROWS, text.count(b"\n"), "lines", path.name)
    lines = text.split(b"\n")
    filled = [number for number, line in enumerate(lines) if line.strip()]
    records, span = _records([lines[number] for number in filled], output, mismatch)
    if (fields := len(records[0].split())) > len(names):
        raise _stale(mismatch, f"it lists {len(names)} columns, and the data have {fields}")
    rows = parse(b"\n".join(records), path.name, names, [id_name])
    rows = replace(rows, line_of=lambda row: filled[row * span] + 1)
    # Even a missing value is written, so a gap in the last column may be a row cut short.
    for row in np.flatnonzero(np.isnan(rows.numbers(names[-1]))):
        if len(records[row].split()) < len(names):
            line = rows.line_of(int(row))
            raise _stale(
                mismatch, f"it lists {len(names)} columns, and line {line} has fewer"
            )
    if output.missing_flag is not None:
        for name in set(names) - {id_name}:
            flagged = rows.numbers(name) == output.missing_flag
            # A flag such as 0 or 1 is also a probability.
            if not (name.startswith("CPROB") and 0 <= output.missing_flag <= 1):
                rows.frame[name] = rows.frame[name].mask(flagged)
    return rows


def _records(lines: list[bytes], output: Output, mismatch: str) -> tuple[list[bytes], int]:
    """One line per subject with spaces between its fields, and how many lines each took."""
    size = len(output.names)
    if output.widths:  # by position, since a wide value may touch its neighbour
        records, span = _joined(
            lines, [len(line) for line in lines[:size]], sum(output.widths), b""
        )
        if set(map(len, records)) == {sum(output.widths)}:
            grid = np.frombuffer(b"".join(records), np.uint8).reshape(len(records), -1)
            starts = np.cumsum(output.widths)[:-1]
            if (grid[:, starts] != ord(" ")).any():
                records = list(map(bytes, np.insert(grid, starts, ord(" "), axis=1)))
            return records, span
    counts = [len(line.split()) for line in lines[:size]]
    records, span = _joined(lines, counts, size, b" ")
    if not records:
        found = f"has {counts[0]} in a line" if counts else "is empty"
        raise _stale(mismatch, f"it lists {size} columns, and the data file {found}")
    return records, span


def _joined(
    lines: list[bytes], sizes: list[int], total: int, glue: bytes
) -> tuple[list[bytes], int]:
    """A long record is wrapped: join as many lines at a time as add up to `total`."""
    span = int(np.searchsorted(np.cumsum(sizes), total)) + 1
    if sum(sizes[:span]) != total:
        return [], span
    if span == 1:
        return lines, span
    return [glue.join(lines[top : top + span]) for top in range(0, len(lines), span)], span


def _stale(mismatch: str, evidence: str) -> ValueError:
    return ValueError(
        f"{mismatch}: {evidence}. Another run may have saved over it; run the model again, "
        "with a SAVEDATA file name of its own."
    )


def _compare(
    rows: Rows, names: list[str], weight_name: str | None, output: Output, mismatch: str
) -> None:
    """A later run can leave a file of the same shape. Only the printed figures tell."""
    tau = np.stack([rows.numbers(name) for name in names]).T
    present = ~np.isnan(tau).all(axis=1)
    with np.errstate(all="ignore"):
        near = abs(tau.sum(axis=1) - 1) <= rounding_allowance(len(names))
        sound = near & (tau >= 0).all(axis=1)
    weights = rows.numbers(weight_name) if weight_name else np.ones(len(tau))
    weights = np.where((weights >= 0) & (weights < 1e15), weights, 0)
    # Frequency weights count as observations.
    totals = [present.sum(), len(tau), round(weights.sum()), round(weights[present].sum())]
    uncounted = output.weight_name and not weight_name and output.frequencies
    if output.observations not in (None, *totals) and not uncounted:
        raise _stale(
            mismatch,
            f"it has {output.observations:,.0f} observations, and the data {len(tau):,}",
        )
    if (printed := len(output.expected_counts)) not in (0, len(names)):
        raise _stale(mismatch, f"it has {printed} classes, and the data {len(names)}")
    unsound = np.count_nonzero(present & ~sound)
    if unsound > max(1, present.sum() / 20):
        raise _stale(
            mismatch,
            f"the columns that it lists as {listed(names, 4)} are not "
            f"probabilities in {unsound:,} of {len(tau):,} rows",
        )
    if unsound or not weights[sound].any() or (output.weight_name and not weight_name):
        return  # a row or two is damage, which the checks of each row go on to name
    # Multilevel runs scale weights in ways that we do not follow, so either match will do.
    absent = float(np.mean(~present))
    found = _disagreement(tau[sound], absent, output, weights[sound])
    if found and _disagreement(tau[sound], absent, output, None):
        raise _stale(mismatch, found)


def _disagreement(
    tau: FloatArray, absent: float, output: Output, weights: FloatArray | None
) -> str:
    """How the data differ from the print, beyond rounding and the share left out."""
    room = (0.01 if np.allclose(tau, tau.round(2), 0, 1e-9) else 0.002) + absent
    if total := sum(output.expected_counts):
        counts = expected_counts(tau, weights)
        ours, theirs = counts / counts.sum(), np.divide(output.expected_counts, total)
        k = abs(ours - theirs).argmax()
        if abs(ours[k] - theirs[k]) > room:
            return (
                f"class {k + 1} holds {theirs[k]:.1%} there, and {ours[k]:.1%} in the data"
            )
    if output.entropy is not None and tau.shape[1] > 1:
        entropy = relative_entropy(tau, weights)
        if abs(entropy - output.entropy) > 3 * room:
            return (
                f"it prints entropy {output.entropy:.3f}, and the data give {entropy:.3f}"
            )
    return ""


def _one_variable(
    study: Posteriors, output: Output, wanted: str, assigned: list[str]
) -> Posteriors:
    """CPROB holds every combination of the class variables: sum over the others."""
    variables, sizes = list(output.class_sizes), list(output.class_sizes.values())
    if wanted.upper() not in variables or math.prod(sizes) != study.posterior.shape[1]:
        raise ValueError(
            f"{study.source} has no class variable {wanted!r} to single out; its CLASSES "
            f"are {listed(variables) or 'not stated'}."
        )
    axis = variables.index(wanted.upper())
    joint = np.moveaxis(study.posterior.reshape(-1, *sizes), axis + 1, 1)
    tau = joint.reshape(len(joint), sizes[axis], -1).sum(axis=2)
    ties = (
        own_class(tau, Rows("", study.table).numbers(assigned[axis]))
        if assigned[axis:]
        else None
    )
    return replace(study, posterior=tau, ties=ties).noting(
        f"The classes are those of {variables[axis]}, summed over any other class variable."
    )
