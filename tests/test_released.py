"""What learners copied, and what the docs showed, in a release still runs."""

import doctest
import subprocess
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from conftest import need

RELEASES = {"0.1.0": "6d832a5", "0.2.0": "f057cdb"}


def git(*words):
    command = ["git", "-C", Path(__file__).parent, *words]
    run = subprocess.run(command, capture_output=True, encoding="utf-8")
    need(run.returncode == 0, "needs the repository's history")
    return run.stdout


@pytest.fixture(params=RELEASES.values(), ids=RELEASES)
def released(request):
    """A release's files in a folder, as {name: text}."""

    def read(folder, suffix):
        tree = f"{request.param}:{folder}"
        names = git("ls-tree", "--full-tree", "--name-only", tree).split()
        return {
            name: git("show", f"{tree}/{name}") for name in names if name.endswith(suffix)
        }

    return read


@pytest.mark.parametrize(
    ("released", "number"),
    [
        pytest.param(RELEASES[release], number, id=f"{release}-{number:02}")
        for release, lessons in (("0.1.0", 14), ("0.2.0", 18))
        for number in range(lessons)
    ],
    indirect=["released"],
)
def test_a_copied_notebook_runs(number, released, tmp_path):
    text = list(released("lessons", ".ipynb").values())[number]
    notebook = NotebookClient(nbformat.reads(text, 4), kernel_name="python3").execute(
        cwd=tmp_path
    )
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in code)
    assert [
        out for cell in code for out in cell.outputs if out.get("name") == "stderr"
    ] == []


def test_the_examples_in_the_docs_run(released, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = 0
    for name, text in released("docs", ".md").items():
        scope = {}
        for example in doctest.DocTestParser().get_examples(text):
            if not example.exc_msg:
                exec(compile(example.source, name, "exec"), scope)
                ran += 1
    assert ran > 20
