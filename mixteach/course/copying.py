"""Makes a learner's copy of a course, and never loses their work."""

import json
import os
import shlex
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import count
from pathlib import Path

import nbformat.sign
from nbformat import NotebookNode

from mixteach.course.folder import SETTINGS, Course
from mixteach.course.notebooks import (
    as_bytes,
    edition,
    for_students,
    outdated,
    read_notebook,
)
from mixteach.curriculum import GLOSSARY
from mixteach.storage import write_whole

COPIED = ".mixteach-course.json"  # a digest of each supporting file, as it was copied


@dataclass
class Copy:
    """The names of the files, by what became of them."""

    copied: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    older: list[str] = field(default_factory=list)  # among the kept
    set_aside: list[str] = field(default_factory=list)  # by their new names
    edited: list[str] = field(default_factory=list)  # supporting files, so not replaced


def is_a_copy(folder: Path) -> bool:
    """Of a lecturer's course. The hidden record may be lost when the folder is zipped."""
    marks = folder / COPIED, folder / GLOSSARY
    return (folder / SETTINGS).exists() and any(map(Path.exists, marks))


def copy_course(folder: Path, course: Course | None, update: bool = False) -> Copy:
    """Add the notebooks that `folder` lacks. `update` first renames any that are older."""
    is_the_source = course and folder.resolve() == course.folder
    if is_the_source or ((folder / SETTINGS).exists() and not is_a_copy(folder)):
        raise ValueError(
            f"{folder} is a course folder, so it was left alone. For a student's copy of "
            f"it, name another folder, and give --course {shlex.quote(str(folder))}."
        )
    notebooks, result = for_students(course), Copy()
    supporting = course.supporting_files() if course else {}
    folder.mkdir(parents=True, exist_ok=True)
    for name, notebook in notebooks.items():
        path = folder / name
        older = _is_older(path, notebook, course)
        if older and update:
            result.set_aside.append(_set_aside(path).name)
        elif older:
            result.older.append(name)
        (result.kept if os.path.lexists(path) else result.copied).append(name)
    write_whole({folder / name: as_bytes(notebooks[name]) for name in result.copied})
    _trust([notebooks[name] for name in result.copied])
    if course:
        result.edited = _mirror(folder, supporting)
    return result


def _is_older(path: Path, newest: NotebookNode, course: Course | None) -> bool:
    try:
        kept = read_notebook(path)
    except (ValueError, OSError):  # there is none, or it is no notebook
        return False
    return edition(kept) != edition(newest) or bool(course and any(outdated(kept, course)))


def _set_aside(path: Path) -> Path:
    suffixes = (f"-old-{number}".removesuffix("-1") for number in count(1))
    names = (path.with_stem(path.stem + suffix) for suffix in suffixes)
    return path.rename(next(name for name in names if not os.path.lexists(name)))


def _trust(notebooks: list[NotebookNode]) -> None:
    if notebooks:
        notary = nbformat.sign.NotebookNotary()
        for notebook in notebooks:
            notary.sign(notebook)
        notary.store.close()


def _mirror(folder: Path, files: dict[str, bytes]) -> list[str]:
    """Bring the supporting files up to date. Gives those left alone, as they were edited.

    A student must be marked by the same code as the lecturer marks by.
    """
    before = _copied_before(folder)
    digests = {name: sha256(content).hexdigest() for name, content in files.items()}
    found = {
        name: sha256((folder / name).read_bytes()).hexdigest()
        for name in {*files, *before}
        if (folder / name).exists()
    }
    edited = sorted(n for n in found if found[n] not in (before.get(n), digests.get(n)))
    stale = [name for name in files if found.get(name) != digests[name]]
    record = digests | {name: before[name] for name in edited if name in before}
    write_whole(
        {folder / name: files[name] for name in stale if name not in edited}
        | {folder / COPIED: json.dumps(record, indent=1).encode()}
    )
    for name in found.keys() - {*files, *edited}:
        (folder / name).unlink()
    return edited


def _copied_before(folder: Path) -> dict[str, str]:
    """Only names inside the folder count, as the files that they name may be deleted."""
    try:
        listed, root = dict(json.loads((folder / COPIED).read_bytes())), folder.resolve()
        return {n: listed[n] for n in listed if (root / n).resolve().is_relative_to(root)}
    except (OSError, ValueError, TypeError):
        return {}
