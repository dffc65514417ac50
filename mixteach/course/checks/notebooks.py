"""Runs a lecturer's notebooks as a student would: in a copy of the course."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from mixteach.course.checks.finding import Finding
from mixteach.course.folder import Course
from mixteach.course.notebooks import ADDED, for_students, outdated, read_notebook
from mixteach.storage import write_whole
from mixteach.user_code import place

_SECONDS = 300  # for a cell
_PICTURE = re.compile(r"""(?:!\[[^\]]*\]\(|<img[^>]* src=["'])([^\s:"')]+)[\s"')]""")
_UNLISTED = "Students get only what course.toml lists under files."


def notebook_findings(course: Course) -> Iterator[Finding]:
    notebooks = for_students(course)
    for path in course.own_notebooks:
        if any(outdated(read_notebook(path), course)):
            problem = (
                "it stores an exercise as it used to read, which students will not be "
                "shown. Run the notebook, and save it."
            )
            yield Finding(place(path), problem, fault=False)
        with tempfile.TemporaryDirectory() as copy:
            files = course.supporting_files().items()
            write_whole({Path(copy, name): content for name, content in files})
            prose = (
                one for one in notebooks[path.name].cells if one.cell_type == "markdown"
            )
            for name in _PICTURE.findall("\n".join(cell.source for cell in prose)):
                if not Path(copy, unquote(name)).is_file():
                    yield Finding(
                        place(path), f"the picture {name} is missing. {_UNLISTED}"
                    )
            client = NotebookClient(
                notebooks[path.name],
                kernel_name="python3",
                timeout=_SECONDS,
                allow_errors=True,
            )
            try:
                ran = client.execute(cwd=copy, stderr=subprocess.DEVNULL)
                yield from _first_error(path, ran)
            except (CellTimeoutError, DeadKernelError):
                problem = f"a cell ends Python, or runs for over {_SECONDS} seconds."
                yield Finding(place(path), problem)


def _first_error(path: Path, notebook: NotebookNode) -> Iterator[Finding]:
    written = (cell for cell in notebook.cells if not cell.get("id", "").startswith(ADDED))
    for number, cell in enumerate(written, start=1):
        for output in cell.get("outputs", ()):
            if output.output_type == "error":
                problem = f"{output.ename}: {output.evalue}"
                if output.ename == "FileNotFoundError":
                    problem += f". {_UNLISTED}"
                yield Finding(f"{place(path)}, cell {number}", problem)
                return
