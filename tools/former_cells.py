"""Writes the table by which the website finds the edits that release 0.2 stored.

That release stored an edit under a hash of its cell's published code, and the code of a
lesson changes. So the table gives each hash its cell's id. It needs the git history.
"""

import json
import subprocess

import nbformat

from mixteach.site.cells import Cell
from mixteach.site.pages import FORMER_CELLS, former_key

RELEASE = "f057cdb"


def git(*words: str) -> str:
    return subprocess.run(["git", *words], capture_output=True, check=True).stdout.decode()


def table() -> dict[str, dict[str, str]]:
    found = {}
    for name in git("ls-tree", "--full-tree", "--name-only", f"{RELEASE}:lessons").split():
        notebook = nbformat.reads(git("show", f"{RELEASE}:lessons/{name}"), 4)
        code = [(one.id, Cell(one.source)) for one in notebook.cells if "outputs" in one]
        found[name] = {
            former_key(name, cell.source): id_
            for id_, cell in code
            if not (cell.panel or cell.only_imports)
        }
    return found


if __name__ == "__main__":
    FORMER_CELLS.write_text(json.dumps(table(), indent=1) + "\n")
