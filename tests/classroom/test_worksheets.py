import re

import pytest
from bs4 import BeautifulSoup

from mixteach.classroom.scheme import scheme_html
from mixteach.cli import main
from mixteach.exercises import exercise, names
from mixteach.exercises.posed import Posed


def make(folder, *options):
    assert main(["worksheets", "--out", str(folder), *options]) == 0
    return [(folder / name).read_text("utf-8") for name in ("worksheets.html", "key.html")]


def grid(key):
    """The answers, by sheet and then by column."""
    found = {}
    for table in BeautifulSoup(key, "html.parser").select(".grid table"):
        header, *rows = ([cell.text for cell in row(["th", "td"])] for row in table("tr"))
        for sheet, *cells in rows:
            found.setdefault(int(sheet), {}).update(zip(header[1:], cells, strict=True))
    return found


def questions(page):
    """For each sheet, its questions' HTML without the headings."""
    sheets = page.split("<article>")[1:]
    return [tuple(re.findall(r"</h2>(.*?)</section>", sheet, re.S)) for sheet in sheets]


@pytest.mark.parametrize("options", [[], ["--lessons", "3", "--per-lesson", "1"]])
def test_every_student_has_a_different_sheet(tmp_path, options):
    sheets, _ = make(tmp_path, "--students", "130", *options)
    assert len(set(questions(sheets))) == 130
    assert "sheet 130</h1>" in sheets
    assert not re.search(r"Answers?:|variant|https?:|<script|<link|src=", sheets)


def test_the_key_fits_the_sheets(tmp_path):
    sheets, key = make(tmp_path, "--lessons", "3", "--per-lesson", "1", "--seed", "7")
    solutions = questions((tmp_path / "solutions.html").read_text("utf-8"))
    for [asked], [worked], row in zip(
        questions(sheets), solutions, grid(key).values(), strict=True
    ):
        prior, fast, slow = map(float, re.findall(r"0\.\d+", asked))
        shown = float(re.search(r"Answer:</strong> ([\d.]+)", worked)[1])
        expected = prior * fast / (prior * fast + (1 - prior) * slow)
        assert shown == pytest.approx(expected, rel=6e-4)
        assert float(row["1.1"].split()[0]) == pytest.approx(expected, rel=6e-3)
    variant = int(re.search(r"bayes-update variant (\d+)", key)[1])
    assert exercise("bayes-update", variant).prompt_html() in questions(key)[0][0]


def test_a_seed_fixes_the_sheets_even_if_more_are_added(tmp_path):
    few, more, other = (
        questions(make(tmp_path / str(at), "--students", students, "--seed", seed)[0])
        for at, (students, seed) in enumerate([("3", "7"), ("5", "7"), ("3", "8")])
    )
    assert few == more[:3] != other


def test_chosen_lessons(tmp_path):
    _, key = make(tmp_path, "--lessons", "01-2,6", "4", "--per-lesson", "6")
    chosen = {name for lesson in (1, 2, 4, 6) for name in names(lesson)}
    assert set(re.findall(r"([a-z-]+) variant \d", key)) == chosen


def test_an_earlier_key_is_never_replaced(tmp_path):
    first = make(tmp_path, "--lessons", "1", "--seed", "1")
    assert make(tmp_path, "--lessons", "1", "--seed", "1") == first
    assert len(list(tmp_path.iterdir())) == 3
    assert make(tmp_path, "--lessons", "2") == first
    assert "hidden-likelihood" in (tmp_path / "key-2.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--students 0", "from 1 to 2000"),
        ("--students 1000000", "from 1 to 2000"),
        ("--lessons 99", "no lesson 99"),
        ("--exercises bayes_update", 'Did you mean "bayes-update"'),
        ("--exercises rare-class tie-rule --marks 1 2 3", "3 numbers for 2 questions"),
        ("--marks 0", "whole or half marks"),
        ("--marks nan", "whole or half marks"),
        ("--marks 0.3", "whole or half marks"),
        ("--per-lesson 0", "1 or more"),
        ("--lessons 5 --per-lesson 1", "only 17 different sheets"),
    ],
)
def test_bad_requests_write_nothing(tmp_path, capsys, options, message):
    assert main(["worksheets", "--out", str(tmp_path), *options.split()]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_the_default_seed_is_secret_and_the_key_records_it(tmp_path):
    (sheets, key), (others, _) = (make(tmp_path / at, "--lessons", "3") for at in "ab")
    seed = re.search(r"Seed (\d+)", key)[1]
    assert len(seed) > 12
    assert seed not in sheets
    assert "seed" not in sheets.lower()
    assert questions(sheets) != questions(others)
    assert make(tmp_path / "c", "--lessons", "3", "--seed", seed) == [sheets, key]


def test_an_exam_has_its_title_questions_marks_and_scheme(tmp_path):
    options = (
        "--exercises own-clearance,tie-rule modal-entropy --marks 5 1 4.5 --students 1"
    )
    sheets, key = make(tmp_path, *options.split(), "--title", "<b>Resit</b> & more")
    for page in (sheets, key):
        assert "<h1>&lt;b&gt;Resit&lt;/b&gt; &amp; more:" in page
        assert re.findall(r"\[(.*? marks?)\]", page) == ["5 marks", "1 mark", "4.5 marks"]
        assert "Total: 10.5 marks" in page
    listed = re.findall(r"([a-z-]+) variant \d", key)
    assert listed == ["own-clearance", "tie-rule", "modal-entropy"]
    schemes = key.partition("<article>")[2]
    parts = re.findall(r'<th scope="row">\d</th><td>([\d.]+)', schemes)
    assert parts == ["2.5", "2.5", "1", "1", "1.5", "2"]
    assert "Full marks" not in sheets


def test_the_scheme_gives_ranges_and_known_mistakes():
    scheme = scheme_html(exercise("own-clearance"), [2, 2])
    # From 16.5 L/h the concentration is 0.27614, and without rounding 0.27656.
    assert "<td>16.5</td>" in scheme
    assert "<td>0.276 to 0.277</td>" in scheme
    assert "10.5: Adding the random effect" in scheme


def test_a_paper_may_be_all_multiple_choice(tmp_path):
    sheets, _ = make(tmp_path, "--exercises", "tie-rule", "relabelling")
    assert len(questions(sheets)) == 30


def test_an_exams_key_has_a_row_for_each_paper_and_each_scheme_once(tmp_path):
    options = "--bank --students 12 --lessons 1-7 --per-lesson 2 --seed 5"
    sheets, key = make(tmp_path, *options.split())
    assert key.index("<table") < key.index("<article>")
    assert key.count('class="grid"') > 1  # too wide for one page
    assert (key.count("<section"), key.count("One mark for each point")) == (14, 7)
    assert "<mfrac>" in sheets
    assert not re.search(r"\\|\$|One mark|exam-", sheets)
    solutions = (tmp_path / "solutions.html").read_text("utf-8")
    served = iter(re.findall(r"(exam-[a-z-]+) variant (\d+)", solutions))
    assert list(grid(key)) == list(range(1, 13))
    for row in grid(key).values():
        for number in range(1, 15):
            name, variant = next(served)
            cells = [row[at] for at in row if at.startswith(f"{number}.")]
            for end in (0, -1):
                typed = [cell.split(" to ")[end] for cell in cells]
                assert Posed.of(name, int(variant)).check(typed).correct


def test_an_essay_is_scaled_to_the_marks_given(tmp_path):
    options = "--bank --exercises exam-prove-bound bayes-update --marks 10 2 --students 1"
    sheets, key = make(tmp_path, *options.split())
    assert "Total: 12 marks" in sheets
    assert "Then scale 5 to 10." in key
    assert list(grid(key)[1]) == ["2.1"]
