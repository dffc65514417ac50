import io
import re
from pathlib import Path

import nbformat
import numpy as np
import openpyxl
import pandas as pd
import pytest

from mixteach import inference, models
from mixteach.classroom.rubric import RUBRIC
from mixteach.cli import main
from mixteach.commands.project import ASSESSED
from mixteach.curriculum import PROJECT, shipped
from mixteach.project.assessed import SETTINGS, draw
from mixteach.project.worked import Worked
from tests.project.test_key import after, numbers, rows_of
from tools.project_traps import judged

SEED = "0123456789abcdef" * 2
TRAPS = [(setting, trap) for setting in SETTINGS for trap in SETTINGS[setting].traps]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def deal(*words, out="project"):
    assert main(["deal", *words, "--setting", "marker", "--out", out]) == 0
    return openpyxl.load_workbook(Path(out, "key", "project-key.xlsx"))


def given(out):
    files = Path(out, "students").glob("*/*")
    return {path.relative_to(out): path.read_bytes() for path in files}


@pytest.mark.parametrize(("setting", "trap"), TRAPS)
def test_the_default_is_wrong_and_care_is_right(setting, trap):
    worked = Worked(draw(f"1{trap}", setting, trap))
    default_wrong, careful_right, *_ = judged(worked)
    assert default_wrong and careful_right
    for row in (*worked.defensible, *worked.careless):
        assert f"at K = {row.findings.classes + 1}" in row.evidence


def test_the_key_has_what_a_careful_student_finds():
    study = draw("1transformation", "marker", "transformation")
    raw = pd.read_csv(io.BytesIO(study.csv), na_values=[-99])
    data = raw.drop_duplicates().set_index("id").dropna(subset="activity")
    fit = models.fit_gaussian(np.log(data["activity"]), 2)
    [gap] = inference.three_step(fit, data["wellbeing"], progress=False).contrasts
    labelled = data["wellbeing"].groupby(fit.posterior.argmax(axis=1)).mean()
    best, equal = Worked(study).defensible
    expected = [gap.estimate, *gap.interval, labelled[1] - labelled[0]]
    assert numbers(best.findings.outcome())[:4] == pytest.approx(expected, abs=0.25)
    share = after("class 2", best.findings.description())
    assert share == pytest.approx(fit.prevalence[1], abs=0.006)
    verdicts = [best.answer(threshold) for threshold in (5, 7, 9)]
    assert [re.search(r"(\w+):", one)[1] for one in verdicts] == ["Yes", "Open", "No"]
    _, low, high = best.gap[1]
    for part, either in (-0.3, []), (-0.2, ["Yes"]), (0.5, []), (0.8, ["No"]):
        assert (
            re.findall(r"(\w+) or Open", best.answer(low + part * (high - low))) == either
        )
    for row, variances in (best, "unequal"), (equal, "equal"):
        own = models.fit_gaussian(np.log(data["activity"]), 2, variances=variances)
        assert f"{own.bic:.1f} at K = 2" in row.evidence
        assert row.evidence.endswith(f"against {own.bic:.1f}.")


def test_chance_ties_that_look_like_a_code_do_not_stop_the_key():
    study = draw("1transformation", "marker", "transformation")
    raw = study.dataset.raw
    raw.loc[raw.drop_duplicates().index[:20], ["activity", "wellbeing"]] = 9.9, 99.9
    best = Worked(study).defensible[0].findings
    with pytest.raises(ValueError, match=r"missing=9\.9"):
        models.fit_gaussian(raw.loc[raw["activity"] > 0, "activity"])
    assert best.fit.subject_count == raw.loc[raw["activity"] > 0, "id"].nunique()
    assert best.corrected


def test_the_key_quotes_the_rival_that_compare_classes_finds():
    # A few starts miss the best fit of three classes to this study.
    study = draw("5f4ad80576500ad9c8707966aeb14fda/s1002/0", "questionnaire", "overlap")
    record = study.dataset.cleaned()[study.dataset.record]
    rival = models.compare_classes(models.fit_items, record, [3], resamples=0).fits[3]
    assert f"{rival.bic:.1f} at K = 3" in Worked(study).careless[0].evidence


def test_the_seed_is_new_stays_with_the_key_and_deals_the_same_again():
    book = deal("ab1")
    [seed] = re.findall(r"[0-9a-f]{32}", str([*book["Read first"].values]))
    files = given("project")
    assert {path.name for path in files} == {"brief.txt", "study.csv", PROJECT}
    [student] = rows_of(book["Students"])
    for secret in (seed, student["trap"][:30], student["truth"]):
        assert secret.encode() not in b" ".join(b" ".join(files.values()).split())
    deal("ab1", "--seed", seed, out="again")
    deal("ab1", out="other")
    assert given("again") == files != given("other")


def test_names_stay_text_and_folders_stay_apart(tmp_path):
    Path("class.csv").write_text("Name,ID\n=Cy Ito,../x1\nCy Ito,..\\X1\n")
    book = deal("--roster", "class.csv", "--seed", SEED)
    students, analyses = rows_of(book["Students"]), rows_of(book["Analyses"])
    assert [one["name"] for one in students] == ["=Cy Ito", "Cy Ito"]
    assert book["Students"]["B2"].data_type == book["Analyses"]["B2"].data_type == "s"
    folders = {path.parent.name for path in given("project")}
    assert folders == {one["folder"] for one in students}
    assert len({name.casefold() for name in folders}) == 2
    assert {one["standing"] for one in analyses} == {"defensible", "careless"}
    for line in RUBRIC:
        assert set(line.see.split(", ")) <= {*students[0], *analyses[0]}


@pytest.mark.parametrize("words", [[], [" "], ["class.csv"], ["a", "--seed", "2027"]])
def test_slips_write_nothing(words, tmp_path):
    assert main(["deal", *words]) == 1
    assert not list(tmp_path.iterdir())


def test_an_earlier_deal_is_left_alone(capsys):
    Path("project/key").mkdir(parents=True)
    assert main(["deal", "ab1"]) == 1
    assert "--out" in capsys.readouterr().err
    assert not Path("project/students").exists()


def test_the_notebook_follows_the_rubric_and_gives_nothing_away():
    notebook = nbformat.read(shipped("lessons") / PROJECT, 4)
    text = "\n".join(cell.source for cell in notebook.cells)
    headings = re.findall(r"## (.+) \((\d+) marks\)", text)
    assert headings == [(line.step, str(line.marks)) for line in RUBRIC]
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    assert all("import" in line for line in code.splitlines() if line)
    assert set(ASSESSED) == set(SETTINGS)
