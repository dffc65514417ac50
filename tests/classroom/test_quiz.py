"""Reads the exported files back by the platforms' rules, and marks answers with them."""

import html
import re
import zipfile
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from mixteach.bank import problems
from mixteach.cli import main
from mixteach.curriculum import LESSONS
from mixteach.exercises import exercise, names
from mixteach.exercises.authoring import Choice, Mistake, Number, Question, question
from mixteach.exercises.markup import inline_html
from mixteach.exercises.registry import DEFINED

ODD = r"f(y) :-) {1:SA:=x} {#1} a~b #c \(x\) $5 $6 [blank] <b>&amp; @@PLUGINFILE@@ &"


def export(tmp_path, kind, *options):
    path = tmp_path / ("quiz.xml" if kind == "moodle" else "quiz.zip")
    assert (
        main(["quiz", "--format", kind, "--out", str(path), "--seed", "1", *options]) == 0
    )
    if kind == "moodle":
        return ElementTree.parse(path).getroot()
    with zipfile.ZipFile(path) as package:
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        root = ElementTree.Element("package")
        for file in manifest.iterfind(".//{*}file"):
            root.append(ElementTree.fromstring(package.read(file.get("href"))))
    return root


def text(markup):
    return BeautifulSoup(markup, "html.parser").get_text()


def served(name):
    called, variant = re.match(r"([\w-]+), variant (\d+)", name).groups()
    return exercise(called, int(variant))


def moodle_parts(element):
    """For each part, its answers: (text, tolerance, percent, feedback)."""
    if element.get("type") != "cloze":
        return [
            [
                (
                    answer.findtext("text"),
                    answer.findtext("tolerance"),
                    int(answer.get("fraction")),
                    answer.findtext("feedback/text"),
                )
                for answer in element.iter("answer")
            ]
        ]
    parts = []
    for kind, gap in re.findall(
        r"\{\d:(\w+):(.*?)\}", element.findtext("questiontext/text")
    ):
        parts.append([])
        for answer in gap.split("~"):
            percent, value, reply = re.fullmatch(
                r"%(\d+)%(.+?)(?<!&amp;)#(.*)", answer
            ).groups()
            value, tolerance = value.split(":") if kind == "NUMERICAL" else (value, None)
            parts[-1].append(
                (html.unescape(value), tolerance, int(percent), html.unescape(reply))
            )
    return parts


def moodle_mark(answers, typed):
    for value, tolerance, percent, reply in answers:
        if abs(typed - float(value)) <= float(tolerance) + 1e-14 * abs(typed):
            return percent, text(reply)
    return 0, None


def as_typed(part):
    values = [part.answer, *(one.answer for one in (*part.mistakes, *part.set_aside))]
    near = [part.answer * factor for factor in (0.97, 0.99, 0.998, 1.002, 1.01, 1.03)]
    return {float(f"{one:.{digits}g}") for one in values + near for digits in (2, 3, 4, 9)}


@pytest.fixture
def own():
    before = {*names(), *problems()}
    yield
    for name in set(DEFINED) - before:
        del DEFINED[name]


@pytest.fixture
def odd_text(own):
    @question("odd-text", "Odd / text <i>")
    def odd():
        number = Number(ODD, -0.5, [Mistake("A slip", 2, ODD + "\\")])
        choice = Choice(ODD, "=" + ODD, [Mistake("A guess", "%50%" + ODD, ODD)])
        return Question(ODD + "\x07", [number, choice], [ODD, ODD], ODD)


def test_moodle_marks_every_exercise_as_we_do(tmp_path, capsys):
    root, seen = export(tmp_path, "moodle", "--variants", "3"), set()
    for element in root.iterfind("question[name]"):
        posed = served(element.findtext("name/text"))
        seen.add(posed.name)
        assert len(element.findall("hint")) == len(posed.hints)
        for part, answers in zip(posed.question.parts, moodle_parts(element), strict=True):
            if isinstance(part, Choice):
                expected = {(part.answer, 100, "Right.")}
                expected |= {(one.answer, 0, one.reply) for one in part.mistakes}
                found = {(text(one[0]), one[2], text(one[3])) for one in answers}
                assert len(found) == len(part.options)
                assert found <= {
                    (text(inline_html(option)), percent, text(inline_html(reply)))
                    for option, percent, reply in expected
                }
                continue
            for typed in as_typed(part):
                ours, (percent, reply) = part.mark(repr(typed)), moodle_mark(answers, typed)
                assert percent == 100 * (ours.status == "right"), (posed.name, typed)
                if ours.mistake in part.mistakes:
                    assert reply == text(inline_html(ours.reply)), (posed.name, typed)
                elif ours.status == "close":
                    assert reply.startswith("That is close"), (posed.name, typed)
    assert all(name in capsys.readouterr().err for name in set(names()) - seen)


def test_a_posterior_worked_by_hand_is_marked_in_moodle(tmp_path):
    root = export(tmp_path, "moodle", "--exercises", "bayes-update", "--variants", "1")
    [element] = root.iterfind("question[name]")
    prompt = text(element.findtext("questiontext/text"))
    prior, fast, slow = map(float, re.findall(r"=\s(\d*\.?\d+)", prompt))
    right = prior * fast / (prior * fast + (1 - prior) * slow)
    [answers] = moodle_parts(element)
    assert moodle_mark(answers, float(f"{right:.3g}")) == (100, "Right.")
    assert (
        "densities alone" in moodle_mark(answers, float(f"{fast / (fast + slow):.3g}"))[1]
    )
    assert "not as a percentage" in moodle_mark(answers, 100 * right)[1]
    assert f"Answer: {right:.4g}" in text(element.findtext("generalfeedback/text"))


def test_canvas_marks_every_exercise_as_we_do(tmp_path):
    root = export(tmp_path, "qti", "--variants", "3")
    idents = [item.get("ident") for item in root.iterfind(".//{*}item")]
    assert len(set(idents)) == len(idents)
    scaled = 0
    for item in root.iterfind(".//{*}item"):
        posed, (_, _, number) = (
            served(item.get("title")),
            item.get("title").partition(", part "),
        )
        part = posed.question.parts[int(number or 1) - 1]
        said = {
            one.get("ident"): text(one.findtext(".//{*}mattext"))
            for one in item.iterfind(".//*[@ident]")
            if one.find(".//{*}mattext") is not None
        }
        assert re.search("Answer:|Part 2:", said["general_fb"])
        [earning] = item.iterfind(".//{*}respcondition[{*}setvar]")
        if isinstance(part, Choice):
            assert said[earning.findtext(".//{*}varequal")] == text(
                inline_html(part.answer)
            )
            for mistake in set(part.mistakes) - set(part.set_aside):
                [option] = (
                    key
                    for key in "123456789"
                    if said.get(key) == text(inline_html(mistake.answer))
                )
                assert said[f"{option}_fb"] == text(inline_html(mistake.reply))
            continue
        # Canvas's importer gives full marks for every interval that it finds.
        [low], [high] = (item.findall(f".//{{*}}{tag}") for tag in ("vargte", "varlte"))
        told = re.search(r"answer by ([\d,]+)", item.findtext(".//{*}mattext"))
        scale, scaled = int(told[1].replace(",", "")) if told else 1, scaled + bool(told)
        for digits in (3, 4, 9):
            typed = round(float(f"{part.answer * scale:.{digits}g}"), 4)
            assert part.whole or float(low.text) <= typed <= float(high.text)
        ends = float(low.text) / scale, float(high.text) / scale
        assert ends == pytest.approx(part.accepted, rel=1e-9, abs=5.1e-5 / scale)
        feedback = item.findtext(".//*[@ident='general_incorrect_fb']//{*}mattext", "")
        lines = (one.get_text() for one in BeautifulSoup(feedback, "html.parser")("li"))
        listed = {reply: value for value, reply in (one.split(": ", 1) for one in lines)}
        for mistake in part.mistakes:
            value = listed[text(inline_html(mistake.reply))].replace("−", "-")
            assert float(value.replace(",", "")) == pytest.approx(
                mistake.answer * scale, rel=1e-3, abs=1e-9
            )
    assert scaled


def test_the_platform_draws_from_different_variants(tmp_path, capsys):
    chosen = ["--exercises", "modal-entropy", "entropy-range", "equal-densities"]
    sizes = []
    for element in export(tmp_path, "moodle", *chosen, "--variants", "30"):
        if element.get("type") == "category":
            sizes.append(set())
        else:
            wording = element.findtext("questiontext/text")
            assert wording not in sizes[-1]
            sizes[-1].add(wording)
    many, few, one = map(len, sizes)
    assert (many, one) == (30, 1) and 1 < few < 30
    assert f"3 exercises, with {many + few + one} variants" in capsys.readouterr().out
    root = export(tmp_path, "qti", "--exercises", "modal-entropy", "--variants", "7")
    groups = root.findall(".//{*}section[{*}selection_ordering]")
    assert [len(group.findall("{*}item")) for group in groups] == [7, 7, 7]
    assert {group.findtext(".//{*}selection_number") for group in groups} == {"1"}


def test_a_resit_has_other_numbers_unless_it_is_given_the_seed(tmp_path, capsys):
    def variants(*seed):
        words = ["--exercises", "bayes-update", "--out", str(tmp_path / "a.xml"), *seed]
        assert main(["quiz", "--format", "moodle", *words]) == 0
        return set(re.findall(r"variant \d+", (tmp_path / "a.xml").read_text("utf-8")))

    homework = variants()
    seed = re.search(r"--seed \d+", capsys.readouterr().out)[0]
    assert variants().isdisjoint(homework)
    assert variants(*seed.split()) == homework


def test_an_essay_has_its_marks_and_its_scheme(tmp_path, own):
    @question("discuss", "Discuss")
    def essay():
        return Question("Why $x^2$?", [], [], "", scheme=["One", "Two", "Three"])

    [element] = export(tmp_path, "moodle", "--exercises", "discuss").iterfind(
        "question[name]"
    )
    assert (element.get("type"), element.findtext("defaultgrade")) == ("essay", "3")
    assert "<msup>" in element.findtext("questiontext/text")
    assert "Three" in element.findtext("graderinfo/text")
    root = export(tmp_path, "qti", "--exercises", "discuss")
    assert [one.text for one in root.iterfind(".//{*}fieldentry")] == [
        "essay_question",
        "3",
    ]
    assert root.findtext(".//{*}points_possible") == "3"
    assert "Three" in root.findtext(".//{*}itemfeedback//{*}mattext")


def test_text_stays_text_in_moodle(tmp_path, odd_text):
    category, element = export(
        tmp_path, "moodle", "--exercises", "odd-text", "--title", "]]>a/"
    )
    path = category.findtext("category/text")
    assert len(re.split(r"(?<!/)/(?!/)", path)) == 4
    number, choice = moodle_parts(element)
    assert moodle_mark(number, 2) == (0, ODD + "\\")
    assert {(text(one[0]), one[2]) for one in choice} == {
        ("=" + ODD, 100),
        ("%50%" + ODD, 0),
    }
    body = element.findtext("questiontext/text")
    assert body.count("{") == body.count("}") == 2
    assert text(body).startswith(ODD + r"\x07")
    for markup in (
        body,
        element.findtext("generalfeedback/text"),
        element.findtext("hint/text"),
    ):
        assert not re.search(r"\\\(|\$\$|@@|<b>", markup)
        unshielded = re.sub('<span class="nolink">[^<]*</span>', "", markup)
        assert "(y)" not in unshielded


def test_text_stays_text_in_canvas(tmp_path, odd_text):
    root = export(tmp_path, "qti", "--exercises", "odd-text", "--title", '<"&>')
    assert root.find(".//{*}assessment").get("title") == '<"&>'
    # These two kinds have no [blanks] or [variables].
    kinds = {one.text for one in root.iterfind(".//{*}fieldentry")} - {"1"}
    assert kinds == {"numerical_question", "multiple_choice_question"}
    for material in root.iterfind(".//{*}mattext"):
        assert ODD in text(material.text) or material.text == "Right."
        assert not re.search(r"\\\(|\$\$|<b>", material.text)


def test_what_a_platform_cannot_mark_is_left_out_and_named(tmp_path, capsys, own):
    class Code:
        label = "Write a function"

    @question("write-it", "Write it")
    def task():
        return Question("Write it.", [Code()], ["One", "Two"], "So.")

    root = export(tmp_path, "moodle", "--exercises", "write-it", "equal-densities")
    assert len(root.findall("question[name]")) == 1
    assert re.search("Left out.*write-it", capsys.readouterr().err)


def test_two_quizzes_do_not_replace_each_other_in_canvas(tmp_path):
    first, second = (
        {
            one.get("ident")
            for one in export(tmp_path, "qti", *chosen).iterfind(".//{*}item")
        }
        for chosen in (
            ["--lessons", "3", "--title", "A"],
            ["--lessons", "4", "--title", "A"],
        )
    )
    assert first.isdisjoint(second)


@pytest.mark.parametrize("kind, suffix", [("moodle", "xml"), ("qti", "zip")])
def test_an_earlier_file_is_kept(tmp_path, monkeypatch, kind, suffix):
    monkeypatch.chdir(tmp_path)
    for lesson in "334":
        options = ["--lessons", lesson, "--variants", "2", "--seed", "1"]
        assert main(["quiz", "--format", kind, *options]) == 0
    assert {path.name for path in tmp_path.iterdir()} == {
        f"quiz.{suffix}",
        f"quiz-2.{suffix}",
    }


@pytest.mark.parametrize(
    "options, message",
    [
        (["--variants", "0"], "give from 1 to 500"),
        (["--variants", "501"], "give from 1 to 500"),
        (["--out", "quiz.zip"], "ends in .xml"),
        (["--lessons", "99"], "no lesson 99"),
        (["--polls", "--lessons", "99"], "no lesson 99"),
        (["--polls", "--exercises", "tie-rule"], "give --lessons"),
        (["--exercises", "bayes-updat"], 'mean "bayes-update"'),
    ],
)
def test_bad_options_write_nothing(tmp_path, monkeypatch, capsys, options, message):
    monkeypatch.chdir(tmp_path)
    assert main(["quiz", "--format", "moodle", *options]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_each_prediction_is_a_poll_with_its_own_reveal(tmp_path):
    root = export(tmp_path, "moodle", "--polls", "--lessons", "1", "3")
    assert len(root.findall("question[@type='category']")) == 2
    polls = {one.findtext("name/text"): one for one in root.iterfind("question[name]")}
    assert {one.findtext("defaultgrade") for one in polls.values()} == {"0"}
    first = polls["Lesson 01, prediction 1"].findtext("questiontext/text")
    assert "how will the curve differ?" in text(first)
    reveal = polls["Lesson 01, prediction 1"].findtext("generalfeedback/text")
    assert "<mi>π</mi>" in reveal and "$" not in reveal
    second = polls["Lesson 03, prediction 2"]
    asked = text(second.findtext("questiontext/text"))
    assert "low concentrations" in asked and "The dotted line" not in asked
    assert (second.get("type"), second.findtext("shuffleanswers")) == (
        "multichoice",
        "false",
    )
    assert [text(one.findtext("text")) for one in second.iterfind("answer")] == [
        "It moves to a lower concentration",
        "It moves to a higher concentration",
        "It stays where it is",
    ]
    reveals = [one.findtext("generalfeedback/text") for one in polls.values()]
    assert len(set(filter(None, reveals))) == len(polls)
    assert not re.search("<summary|<details|ipynb", "".join(reveals))


def test_every_lesson_has_an_ungraded_survey(tmp_path):
    root = export(tmp_path, "qti", "--polls")
    assert not any("Next:" in (one.text or "") for one in root.iterfind(".//{*}mattext"))
    assert [one.text for one in root.iterfind(".//{*}quiz_type")] == ["survey"] * len(
        LESSONS
    )
    assert {one.text for one in root.iterfind(".//{*}fieldentry")} == {
        "multiple_choice_question",
        "0",
    }


def test_a_lecturers_own_material_is_exported(tmp_path):
    folder = tmp_path / "course"
    assert main(["new", str(folder)]) == 0
    for options, ours in ([], set(names())), (["--polls"], set()):
        root = export(
            tmp_path, "moodle", "--course", str(folder), "--variants", "2", *options
        )
        called = {one.text.split(",")[0] for one in root.iterfind("question/name/text")}
        assert called - ours - {f"Lesson {number:02}" for number in LESSONS}
