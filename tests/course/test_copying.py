"""What a student gets, and what a second copy does to it."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from mixteach.cli import main
from mixteach.curriculum import GLOSSARY, LESSONS, START_PAGE, shipped

EXERCISES = "exercises/lesson_50.py"
OWN, BAYES = "50_screening_for_a_rare_disease.ipynb", LESSONS[3].filename


@pytest.fixture
def copy(folder, capsys):
    def run(*words):
        assert main(["copy", "ann", *words]) == 0
        return capsys.readouterr().out

    return run


def text(name):
    return "\n".join(cell.source for cell in nbformat.read(Path("ann", name), 4).cells)


def test_students_get_the_chosen_lessons_and_nothing_unlisted(folder, copy, edit):
    for name in ("key.html", "marks.csv", "51_exam.ipynb", "exercises/notes.txt", "a.csv"):
        (folder / name).write_text("secret")
    edit("course.toml", "files = []", 'files = ["a.csv"]')
    copy("--course", "mine")
    order = [
        START_PAGE,
        *(LESSONS[n].filename for n in (1, 2, 3)),
        OWN,
        LESSONS[4].filename,
    ]
    files = {p.relative_to("ann").as_posix() for p in Path("ann").rglob("[!.]*.*")}
    others = {"course.toml", "a.csv", EXERCISES, "scenes/predictive_value.py"}
    assert files == {*order, GLOSSARY, *others}
    links = [re.findall(r"\]\((\d\w+\.ipynb)", text(name)) for name in order]
    assert links[0] == [*order[1:], order[1]]
    assert [each[-1] for each in links] == [*order[1:], START_PAGE]
    assert text(START_PAGE).startswith("# Who is ill")
    assert "90 minutes" not in text(START_PAGE)
    assert f"({GLOSSARY}#Posterior)" in text(BAYES)
    assert set(re.findall(r"\]\((\w+\.ipynb)", text(GLOSSARY))) == set(order) - {OWN}


def test_every_lesson_of_ours_leads_on_in_the_lecturers_order(folder, copy):
    (folder / "course.toml").write_text(f"lessons = {[*reversed(LESSONS)]}")
    copy("--course", "mine")
    order = [START_PAGE, *(lesson.filename for lesson in reversed(LESSONS.values()))]
    for name, following in zip(order, [*order[1:], START_PAGE], strict=True):
        assert re.findall(r"\((\w+\.ipynb)", text(name).splitlines()[-1]) == [following]
    rows = re.findall(r"^\| \[.*\((\w+\.ipynb)\) \| \w", text(START_PAGE), re.M)
    assert rows == order[1:]


def test_an_exercise_that_no_notebook_shows_joins_its_lesson_and_runs_first(folder, copy):
    source = (folder / EXERCISES).read_text("utf-8")
    for name in ("positive-test", "screen-or-clinic"):
        source = source.replace(name, f"{name}-2")
    (folder / "exercises/lesson_03.py").write_text(source, "utf-8")
    copy("--course", "mine")
    notebook = nbformat.read(Path("ann", BAYES), 4)
    notebook.cells = [cell for cell in notebook.cells if "positive-test-2" in cell.source]
    assert "Someone tests positive" in str(
        NotebookClient(notebook).execute(cwd="ann").cells
    )


def test_the_lecturers_files_are_updated_unless_they_were_edited(folder, copy, edit):
    copy("--course", "mine")
    scene = Path("ann/scenes/predictive_value.py")
    scene.write_text("# my own")
    (folder / EXERCISES).rename(folder / "exercises/renamed.py")
    edit("course.toml", "Who is ill", "Who is well")
    for _ in range(2):
        said = copy("--course", "mine")
        assert "not brought up to date: scenes/predictive_value.py." in said
    assert scene.read_text() == "# my own"
    assert [path.name for path in Path("ann/exercises").iterdir()] == ["renamed.py"]
    assert "Who is well" in Path("ann/course.toml").read_text()
    assert f"older than the course's:\n  {START_PAGE}\n" in said


def test_a_later_start_without_the_course_adds_nothing(copy):
    copy("--course", "mine")
    assert "give --course" in copy()
    assert not Path("ann", LESSONS[5].filename).exists()


@pytest.mark.parametrize("words", [[], ["--update"], ["--course", "mine"]])
def test_nothing_is_copied_into_a_course_folder(folder, words, capsys):
    before = sorted(folder.rglob("*"))
    assert main(["copy", "mine", *words]) == 1
    assert "give --course mine" in capsys.readouterr().err
    assert sorted(folder.rglob("*")) == before


def test_a_changed_exercise_is_not_shown_with_its_old_numbers(copy, edit):
    copy("--course", "mine")
    edit(EXERCISES, "prevalence: float = 0.02", "prevalence: float = 0.03")
    assert f"older than the course's:\n  {OWN}\n" in copy("--course", "mine")
    copy("--course", "mine", "--update")
    stored = Path("ann", OWN).read_text("utf-8")
    assert "has a prevalence of 0.02. A test" not in stored
    assert "The test moves from screening" in stored
    assert "older" not in copy("--course", "mine")


def test_edits_and_new_outputs_do_not_make_a_notebook_older(copy):
    copy()
    notebook = nbformat.read(Path("ann", BAYES), 4)
    notebook.cells[0].source = "My notes"
    notebook.cells[1:3] = [nbformat.v4.new_code_cell("1 + 1", execution_count=9)]
    nbformat.write(notebook, Path("ann", BAYES))
    shutil.copy(shipped("lessons") / START_PAGE, "ann")
    assert "older" not in copy("--update")
    assert text(BAYES).startswith("My notes")


def test_an_older_notebook_is_named_and_can_be_set_aside(copy):
    """Release 0.2 stamped no edition on its copies."""
    older = nbformat.read(shipped("lessons") / BAYES, 4)
    older.cells[0].source = "An earlier opening"
    copy()
    for kept_as in ("-old", "-old-2"):
        nbformat.write(older, Path("ann", BAYES))
        said = copy()
        assert f"1 notebook is older than the package's:\n  {BAYES}\n" in said
        assert text(BAYES).startswith("An earlier")
        assert main(said.splitlines()[-1].split()[1:]) == 0
        assert text(BAYES).startswith("# 03")
        assert text(BAYES.replace(".", f"{kept_as}.")).startswith("An earlier")
