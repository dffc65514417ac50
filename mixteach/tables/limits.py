"""How much we read. Anything larger is refused before it is parsed."""

from pathlib import Path

MAX_BYTES = 500_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 50_000_000


class NoSuchFile(FileNotFoundError, ValueError):
    """A ValueError, as is every other refusal of a file."""


def require_at_most(limit: int, count: int, things: str, source: str) -> None:
    if count > limit:
        raise ValueError(
            f"{source} has {count:,} {things}, and the limit is {limit:,}; "
            "save a smaller file, with only the rows and columns that you need."
        )


def require_readable_shape(rows: int, columns: int, source: str) -> None:
    require_at_most(MAX_ROWS, rows, "rows", source)
    require_at_most(MAX_COLUMNS, columns, "columns", source)
    require_at_most(MAX_CELLS, rows * columns, "cells", source)


def file_bytes(path: Path) -> bytes:
    if not path.exists():
        raise NoSuchFile(f"{str(path)!r} does not exist; check its name and its folder.")
    if not path.is_file():
        raise ValueError(f"{str(path)!r} is not a file; give the path of one.")
    require_at_most(MAX_BYTES, path.stat().st_size, "bytes", path.name)
    return path.read_bytes()
