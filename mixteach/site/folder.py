"""Writes a site into its folder, touching no file that an earlier build did not write."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from mixteach.storage import DRAFT, write_whole

RECORD = "mixteach-site.json"  # the files that the last build wrote


def written_before(folder: Path) -> set[str]:
    """Refuses a folder that holds anything, unless a build made it."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise ValueError(
            f"{folder} is not a folder, so it was left alone; give another name."
        )
    if not folder.exists() or set(folder.iterdir()) == _drafts(folder):
        return set()
    try:
        return {str(name) for name in json.loads((folder / RECORD).read_bytes())["files"]}
    except (OSError, ValueError, KeyError, TypeError):
        raise ValueError(
            f"{folder} holds files that `mixteach site` did not write, so it was left "
            "alone; give a new or empty folder."
        ) from None


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    before, root = written_before(folder), folder.resolve()
    for name in sorted({*files, *before, RECORD}):
        path = root / name
        foreign = name not in {*before, RECORD} and path.exists()
        if foreign or path.resolve() != path or not path.is_relative_to(root):
            raise ValueError(
                f"{folder / name} was not written by `mixteach site`, so nothing was "
                "changed; move it, or give another folder."
            )
    for place in {(root / name).parent for name in {*before, RECORD}}:
        for draft in _drafts(place):  # of a build that was given no time to tidy
            draft.unlink()
    # Recorded first, so that a build that is cut short can be run again.
    _record(root, before | set(files))
    write_whole({root / name: content for name, content in files.items()})
    for name in before - set(files):
        (root / name).unlink(missing_ok=True)
        with suppress(OSError):  # up to the first folder that still holds something
            os.removedirs((root / name).parent)
    _record(root, set(files))


def _drafts(folder: Path) -> set[Path]:
    return set(folder.glob(DRAFT + "[0-9a-f]" * 16))


def _record(root: Path, names: set[str]) -> None:
    write_whole({root / RECORD: json.dumps({"files": sorted(names)}, indent=1).encode()})
