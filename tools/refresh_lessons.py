"""Run lessons and store their outputs: python tools/refresh_lessons.py [NOTEBOOK...]

Nothing that differs between runs is kept, so an unchanged lesson leaves no diff.
"""

import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from mixteach.curriculum import notebooks
from mixteach.display.jupyter import WIDGET_VIEW

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    if notebook.metadata.get("mixteach", {}).get("workbook"):  # it is for a student to run
        return
    client = NotebookClient(
        notebook, kernel_name="python3", record_timing=False, coalesce_streams=True
    )
    with tempfile.TemporaryDirectory() as empty:
        client.execute(cwd=empty)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [
                output
                for output in cell.outputs
                if WIDGET_VIEW not in output.get("data", {})
            ]
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    for lesson in [Path(name) for name in sys.argv[1:]] or notebooks():
        refresh(lesson)
        print("refreshed", lesson.name)
