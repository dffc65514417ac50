import hashlib
import io

import numpy as np
import pandas as pd
import pytest

from mixteach import models
from mixteach.project import real_project, simulated_project
from mixteach.project.remarks import Remarks
from mixteach.project.reported import Reported
from mixteach.project.simulate import ALIKE, SCALE, SYMPTOMS, simulate
from mixteach.project.writing import read_paragraph


def said(remarks):
    return " ".join(repr(remarks).split())


def by_hand(study):
    """The cleaned data, with pandas alone."""
    raw = pd.read_csv(io.BytesIO(study.csv), na_values=[-99])
    return raw.drop_duplicates("id").set_index("id").dropna(subset=study.record, how="all")


@pytest.fixture(scope="module")
def example():
    study = simulated_project("example")
    study.check_classes(2)
    data = by_hand(study)
    return study, data, models.fit_gaussian(data["activity"], 2)


def test_an_ids_study_never_changes():
    files = (simulate(n, s)[0] for n in range(16) for s in ("marker", "questionnaire"))
    assert hashlib.sha256(b"".join(files)).hexdigest()[:16] == "9394bfe6c72dc924"


def test_spellings_of_an_id():
    for same in (["ab123", " AB 123\t", "ａｂ１２３"], ["00123", 123, "1 23"]):
        assert len({simulate(one, "marker")[0] for one in same}) == 1
    assert simulate("ab123", "marker")[0] != simulate("ab124", "marker")[0]
    for bad in (" ", None, 1.5):
        with pytest.raises(ValueError, match="in quotes"):
            simulated_project(bad)
    with pytest.raises(ValueError, match="questionnaire"):
        simulated_project("a", "survey")


def test_the_truth_is_what_made_the_data():
    kinds, errors = set(), []
    for student in range(80):
        csv, truth = simulate(student, "marker")
        kinds.add(truth.kind)
        if (last := len(truth.prevalence) - 1) > 0:
            data = pd.read_csv(io.BytesIO(csv), na_values=[-99]).drop_duplicates("id")
            member = truth.member.to_numpy()
            counts = pd.crosstab(member, data["smoker"].to_numpy()).to_numpy()
            ratio = counts[last, 1] * counts[0, 0] / (counts[last, 0] * counts[0, 1])
            errors.append(
                [
                    np.mean(member == last) - truth.prevalence[last],
                    np.log(ratio) - truth.log_odds_ratios[last],
                    data["wellbeing"][member == last].mean() - truth.outcome_means[last],
                ]
            )
    assert kinds == {ALIKE, SCALE, "2 classes", "3 classes"}
    assert (np.sqrt(np.mean(np.square(errors), axis=0)) < [0.03, 0.3, 0.8]).all()


def test_counting_subjects(example):
    study, data, _ = example
    raw = pd.read_csv(io.BytesIO(study.csv))
    assert study.check_subjects(len(data)).passed
    assert "entered twice" in said(study.check_subjects(len(raw)))
    assert "no record" in said(study.check_subjects(raw["id"].nunique()))
    assert "any gap" in said(study.check_subjects(len(data.dropna())))
    for unanswered in (None, "many", float("nan"), [1]):
        assert "Your turn" in said(study.check_subjects(unanswered))


def test_names_and_certainty(example):
    study, _, fit = example
    share, wrong = round(fit.prevalence[1], 2), 1 - fit.posterior.max(axis=1).mean()
    entropy = 1 + (fit.posterior * np.log2(fit.posterior)).sum(axis=1).mean()
    assert study.check_names(["low", "high"], share).passed
    assert "out of order" in said(study.check_names(["fast", "slow"], share))
    assert "different names" in said(study.check_names(["low", "Low"], share))
    assert "Describe" in said(study.check_names(["class 1", "B"], share))
    assert "percentage" in said(study.check_names(["low", "high"], 100 * share))
    assert study.check_certainty(round(entropy, 2), round(wrong, 2)).passed
    assert "other way" in said(study.check_certainty(1 - entropy, wrong))
    assert "expected to be right" in said(study.check_certainty(entropy, 1 - wrong))


def test_covariate_and_outcome():
    study = simulated_project(11, "questionnaire")
    study.check_classes(2)
    data = by_hand(study)
    tau = pd.DataFrame(models.fit_items(data[SYMPTOMS], 2).posterior, data.index)
    label = tau.idxmax(axis=1)
    counts = pd.crosstab(label, data["smoker"]).to_numpy()
    # With one yes/no covariate, the correction is a matrix inverse on the cross-table.
    joint = tau[data["smoker"].notna()].groupby(label).sum().to_numpy()
    true = np.linalg.solve(joint / joint.sum(axis=0), counts)
    hard, ratio = (t[1, 1] * t[0, 0] / (t[1, 0] * t[0, 1]) for t in (counts, true))
    assert study.check_covariate(round(ratio, 2)).passed
    assert "labels as true" in said(study.check_covariate(hard))
    assert "logarithm" in said(study.check_covariate(np.log(ratio)))
    assert "1 over it" in said(study.check_covariate(1 / ratio))
    means = data["wellbeing"].groupby(label).mean()
    mixing = tau[data["wellbeing"].notna()].groupby(label).mean()
    [difference] = np.diff(np.linalg.solve(mixing, means))
    assert study.check_outcome(round(difference, 1)).passed
    assert "hard labels" in said(study.check_outcome(means[1] - means[0]))
    assert "first class minus" in said(study.check_outcome(-difference))


@pytest.mark.parametrize(
    ("student", "setting", "accepted"),
    [
        (3, "questionnaire", [1]),
        (1, "marker", [1, 2]),
        (13, "questionnaire", [3]),
        (20, "marker", [3, 4]),
    ],
)
def test_defensible_numbers_of_classes(student, setting, accepted):
    study = simulated_project(student, setting)
    assert [k for k in range(1, 5) if study.check_classes(k).passed] == accepted
    assert not any(study.check_classes(bad).passed for bad in (0, 2.5, "2", None))


def test_the_truth_waits_for_every_answer_and_a_new_k_clears_them():
    study = simulated_project("example")
    assert "step 2" in said(study.reveal())
    study.check_classes(2)
    study.check_names(None, 0.123)
    study.check_certainty(0.5, 0.5)
    study.check_covariate(7)
    study.check_paragraph("Smoking causes it.")
    assert said(study.reveal()).endswith("answers: difference in outcome.")
    study.check_outcome(3)
    assert f"prevalence 0.123 {study.truth.prevalence[1]:.2f}" in said(study.reveal())
    study.check_classes(1)
    assert "nothing to check" in said(study.check_outcome(3))
    assert said(study.reveal()).endswith("answers: paragraph.")
    study.check_paragraph("One class.")
    assert "merges" in said(study.reveal())


def test_a_paragraph():
    study = simulated_project(11, "questionnaire")
    study.check_classes(1)
    count = len(by_hand(study))
    reply = said(study.check_paragraph(f"BIC gave no classes among {count} patients."))
    assert f"analysed (“{count}”)" in reply and "(“no classes”)" in reply
    assert "Not found" not in reply and "✓" not in reply
    reply = said(study.check_paragraph("Smoking causes it, in 3 classes."))
    assert reply.startswith("Not found")
    assert all(word in reply for word in ("subjects", "number of classes", "association"))


@pytest.mark.parametrize("level", ["95% CI", "95 % interval", "95CI", "CI 95", "0.95 CI"])
def test_an_intervals_level_is_no_estimate(level):
    wanted = [Reported("the ratio", 0.95, 0.01, ""), Reported("the count", 95, 0.5, "")]
    reply = said(Remarks(read_paragraph(f"It was 3 ({level}, 2 to 4).", 2, wanted)))
    assert "Not found: the ratio; the count" in reply
    reply = said(Remarks(read_paragraph(f"Of 95, it was 0.95 ({level}).", 2, wanted)))
    assert "the ratio (“0.95”); the count (“95”)" in reply


def test_real_data_as_people_save_it(tmp_path, example):
    study, data, fit = example
    table = pd.read_csv(io.BytesIO(study.csv)).rename(columns={"id": "Patient ID"})
    table.to_csv(tmp_path / "a.csv", sep=";", decimal=",", index=False)
    table.to_excel(tmp_path / "a.xlsx", index=False)
    for name in ("a.csv", "a.xlsx"):
        own = real_project(tmp_path / name, "Marker", "Activity", missing=-99)
        assert own.check_subjects(len(data)).passed
    own.check_classes(2)
    assert own.check_names(["low", "high"], fit.prevalence[1]).passed
    assert "nothing to check" in said(own.check_covariate(2))
    assert "real" in said(own.reveal())


def test_real_rows_are_repeats_only_by_id(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("a,b,c\n1,0,1\n1,0,1\n")
    assert real_project(path, "questionnaire", [*"abc"]).read()["id"].tolist() == [1, 2]
    with pytest.raises(ValueError, match="two parts"):
        real_project(path, "questionnaire", [*"abc"], outcome="a")
    path.write_text("id,a\n7,1.5\n7,2.5\n")
    with pytest.raises(ValueError, match="line 3: id repeats '7'"):
        real_project(path, "marker", "a")


def test_a_word_among_numbers_is_refused_unless_it_is_a_code(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("id;a\n1;1,5\n2;lost\n3;2,5\n")
    with pytest.raises(ValueError, match="'lost' in a; give missing="):
        real_project(path, "marker", "a")
    values = real_project(path, "marker", "a", missing="lost").read()["a"]
    assert values.dropna().tolist() == [1.5, 2.5]


@pytest.mark.parametrize(
    ("ending", "refusal"),
    [
        ("Total,20,\n", None),
        (",,\nMean,5.00,0.5\nGrand total,20,2\n,,\n", None),
        (",20,2\n", None),
        ("Mean,5,0.5\nSD,2.58,0.58\n", "line 7: this looks like the totals"),
    ],
)
def test_a_closing_summary_is_never_a_subject(tmp_path, ending, refusal):
    path = tmp_path / "a.csv"
    path.write_text(f"id,a,b\nP1,2,0\nP2,4,1\nP3,6,0\nP4,8,1\n{ending}")
    if refusal:
        with pytest.raises(ValueError, match=refusal):
            real_project(path, "marker", "a", "b")
    else:
        assert real_project(path, "marker", "a", "b").read()["a"].tolist() == [2, 4, 6, 8]


def test_totals_are_refused_where_no_id_tells(tmp_path):
    path = tmp_path / "a.csv"
    for text in ("a,b\n2,0\n4,1\n9,1\n15,2\n", "id,a\nann,2\nbo,4\ncy,9\nall,15\n"):
        path.write_text(text)
        with pytest.raises(ValueError, match="line 5: this looks like the totals"):
            real_project(path, "marker", "a")
    path.write_text("id,a\n1,2\n2,4\n3,9\n4,5\n")  # the last subject is at the mean
    assert len(real_project(path, "marker", "a").read()) == 4
    path.write_text("a\n0.002\n0.004\n0.009\n0.003\n")  # all are near it, in these units
    assert len(real_project(path, "marker", "a").read()) == 4


def test_grouped_digits_are_not_taken_for_words(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text('id,a,dose\n1,2.5,"1,000.5"\n2,4.5,"2,000.0"\n')
    with pytest.raises(ValueError, match=r"line 2: 'dose' holds '1,000.5'"):
        real_project(path, "marker", "a", "dose")


def test_a_real_file_of_words_with_a_code_and_no_ids(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("a,b,c\n" + "yes,no,yes\nno,no,yes\nno,yes,no\n-99,yes,no\n" * 5)
    with pytest.raises(ValueError, match=r"'a' holds words, such as 'yes'"):
        real_project(path, "marker", "a")
    with pytest.raises(ValueError, match="-99 in a; give missing=-99"):
        real_project(path, "questionnaire", [*"abc"])
    assert (
        real_project(path, "questionnaire", [*"abc"], missing=-99).check_subjects(20).passed
    )
