"""Writes files whole or not at all, so that a full disk never costs an earlier result."""

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from secrets import token_hex

DRAFT = ".mixteach-"  # starts the name of a file that is still being written


def write_whole(files: Mapping[Path, bytes]) -> None:
    """Write each file beside its place, and move them in only once all are complete."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            if path.exists() and not path.is_file():  # a pipe or device has no draft
                path.write_bytes(content)
                continue
            target = path.resolve()  # a link keeps pointing at the file
            drafts[target] = target.with_name(DRAFT + token_hex(8))
            _write_draft(drafts[target], content, target)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def _write_draft(draft: Path, content: bytes, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("xb") as file:
        if target.exists():
            target.open("ab").close()  # a read-only file is refused, not replaced
            shutil.copymode(target, draft)  # and a private one stays private
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def save_as(path: Path, content: bytes, suffixes: Sequence[str]) -> None:
    """Write a file that the user named. It may replace only a file of its own kind."""
    holds_something = path.is_file() and path.stat().st_size
    if holds_something and path.resolve().suffix.lower() not in suffixes:
        raise ValueError(
            f"{path.name} exists and is another kind of file, so it was left alone; "
            f"give a name that ends in {suffixes[0]}."
        )
    write_whole({path: content})
