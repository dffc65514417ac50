"""One table of awkward inputs, through every entry point. The study is simulated.

Each cell is the clean result, at once or by running the call that the refusal suggests, or
else a refusal that names the cause.
"""

import json
import shlex
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose

from mixteach import models
from mixteach.cli import main
from mixteach.inference import class_regression, three_step
from mixteach.project import real_project
from mixteach.report import classification_report
from mixteach.tables import Doubts, InputError
from tests import faults
from tests.faults import fault

RANDOM, N = np.random.default_rng(1), 80
CLASS = np.arange(N) % 2
FIRST = np.clip(0.9 - 0.8 * CLASS + RANDOM.normal(0, 0.04, N), 0.01, 0.99).round(3)
PEOPLE = pd.DataFrame(
    {
        "id": range(101, 101 + N),
        **{name: RANDOM.normal(20 + 8 * CLASS, 2).round(1) for name in ("a", "b")},
        **{f"q{j}": 1 + (RANDOM.random(N) < 0.15 + 0.7 * CLASS) for j in range(1, 5)},
        "prob1": FIRST,
        "prob2": (1 - FIRST).round(3),
        "z": RANDOM.normal(30 + CLASS, 2).round(1),
    }
)
TIME, WHO = np.tile([1.0, 2, 4, 6], N), np.repeat(np.arange(N), 4)
LEVEL = RANDOM.normal(size=N)[WHO]
VISITS = pd.DataFrame(
    {
        "id": WHO + 101,
        "time": TIME,
        "y": (20 + 8 * CLASS[WHO] + LEVEL + RANDOM.normal(0.3 * TIME, 0.5)).round(2),
        "event_time": (6.5 + RANDOM.exponential(4, N)).round(2)[WHO],
        "event": (RANDOM.random(N) < 0.7).astype(int)[WHO],
        "dose": 100,
        "concentration": np.exp(
            1
            - (0.1 + 0.3 * CLASS[WHO]) * np.exp(0.15 * LEVEL) * TIME
            + RANDOM.normal(0, 0.1, 4 * N)
        ).round(4),
    }
)
ITEMS, POSTERIOR = ["q1", "q2", "q3", "q4"], ["prob1", "prob2", "z"]

# The table, its columns (of which the last is spoilt), and the call.
DOORS = {
    "profiles": (PEOPLE, ["a", "b"], lambda table: models.fit_gaussian(table, 2)),
    "items": (PEOPLE, ITEMS, lambda table: models.fit_items(table, classes=2)),
    "mixture": (
        PEOPLE,
        [*ITEMS, "a"],
        lambda table: models.fit_mixture(
            table, [models.Items(ITEMS), models.Gaussian(["a"])], 2
        ),
    ),
    "compare": (
        PEOPLE,
        ["a", "b"],
        lambda table: models.compare_classes(
            models.fit_gaussian, table, [1, 2], resamples=0
        ),
    ),
    "growth": (VISITS, ["time", "y"], lambda table: models.fit_growth(table, 1)),
    "joint": (
        VISITS,
        ["time", "event_time", "event", "y"],
        lambda table: models.fit_joint(table, 1),
    ),
    "clearance": (
        VISITS,
        ["time", "dose", "concentration"],
        lambda table: models.fit_clearance(table, 1),
    ),
    "three_step": (PEOPLE, POSTERIOR, lambda table: three_step(table, "z")),
    "regression": (PEOPLE, POSTERIOR, lambda table: class_regression(table, "z")),
    "report": (PEOPLE, POSTERIOR, lambda table: classification_report(table, outcome="z")),
    "joined": (
        PEOPLE,
        ["z"],
        lambda table: three_step(PEOPLE[["id", "prob1", "prob2"]], "z", table),
    ),
    "project": (
        PEOPLE,
        ["a", "b"],
        lambda table: real_project(table, "marker", ["a", "b"]),
    ),
}
SPOILT = [3, 17, 22, 40, 41, 58]


def numbers(result):
    if hasattr(result, "check_subjects"):
        return result.read().drop(columns="id").to_numpy(float)
    return result.to_frame().select_dtypes("number").to_numpy(float)


def clean_table(door):
    whole, columns, _ = DOORS[door]
    table = whole[["id", *columns]].astype({columns[-1]: float})
    table.loc[SPOILT, columns[-1]] = np.nan
    return table


@cache
def clean_result(door):
    return numbers(DOORS[door][2](clean_table(door)))


def holding(*codes):
    def spoil(table):
        table = table.astype({table.columns[-1]: object})
        table.iloc[SPOILT, -1] = [*codes] * (len(SPOILT) // len(codes))
        return table.infer_objects()

    return spoil


def text(edit=str, **options):
    def save(table):
        Path("a.csv").write_text(edit(table.to_csv(index=False, **options)), "utf-8")
        return "a.csv"

    return save


def under_the_header(*rows):
    def edit(whole):
        header, _, body = whole.partition("\n")
        lines = [",".join(row.format(name) for name in header.split(",")) for row in rows]
        return "\n".join([header, *lines, body])

    return text(edit)


def closing(label, how):
    def spoil(table):
        row = table.drop(columns="id").agg(how).round(3).to_frame().T.assign(id=label)
        return pd.concat([table, row], ignore_index=True)

    return spoil


def by_library(name, write):
    return lambda table: write(table, name) or name


def thousands(table):
    table = (table.set_index("id") * 1000).round().astype("Int64").reset_index()
    return text(sep=";")(
        table.map(lambda n: "" if pd.isna(n) else f"{n:,.0f}".replace(",", "."))
    )


# How it is spoilt, and what any refusal must name. With nothing to name, none is allowed.
AWKWARD = {
    "-99": (holding(-99), "-99"),
    "9999": (holding(9999), "9999"),
    "several codes": (holding(-9, -99, 999), "-99, -9 and 999"),
    "Refused": (holding("Refused"), "Refused"),
    "signs": (holding("NULL", "-", "?"), "'NULL'.*'-'.*'\\?'|'-'.*'\\?'.*'NULL'"),
    "blanks": (holding("#N/A", " ", "."), None),
    "codes in a file": (lambda t: text(sep=";", decimal=",")(holding(-99.0)(t)), "-99"),
    "an id called Nr": (lambda t: t.rename(columns={"id": "Nr"}), "Nr"),
    "ids in the index": (lambda t: t.set_index("id"), None),
    "a file": (text(), None),
    "closing separators": (text(lambda s: s.replace("\n", ",\n")), None),
    "semicolons": (text(sep=";", decimal=","), None),
    "tabs and capitals": (text(str.upper, sep="\t"), None),
    "title and gaps": (
        text(lambda s: "Our study\n\n" + s.replace("\n110,", "\n\n,\n110,", 1)),
        None,
    ),
    "survey headings": (
        under_the_header("What is your {}?", '"{{""ImportId"":""{}""}}"'),
        None,
    ),
    "units": (under_the_header("({})"), None),
    "a row of means": (closing("Mean", "mean"), None),
    "totals in a file": (lambda t: text()(closing("Summe", "sum")(t)), None),
    "means and SDs": (
        lambda t: closing("SD", "std")(closing("Mean", "mean")(t)),
        "line|row",
    ),
    "xlsx": (by_library("a.xlsx", lambda t, name: t.to_excel(name, index=False)), None),
    "sav": (by_library("a.sav", pyreadstat.write_sav), None),
    "dta": (by_library("a.dta", pyreadstat.write_dta), None),
    "thousands": (thousands, "thousands|sum to|no column of ids"),
}


def pasted(doubts, **names):
    """What the user gets by pasting the call that ends the message."""
    *imports, call = str(doubts).splitlines()[-1].strip().split("; ")
    scope = globals() | names
    exec("\n".join(imports), scope)
    return eval(call, scope)


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("door", DOORS)
@pytest.mark.parametrize("awkward", AWKWARD)
def test_the_clean_result_or_the_cause(awkward, door):
    spoil, cause = AWKWARD[awkward]
    table = spoil(clean_table(door))
    try:
        result = DOORS[door][2](table)
    except InputError as refusal:
        assert cause, refusal
        with pytest.raises(InputError, match=cause):
            raise
        if awkward == "thousands":
            return
        result = pasted(refusal, table=table)
    assert_allclose(numbers(result), clean_result(door), rtol=1e-4, atol=1e-6)


def test_profiles_with_codes():
    table = fault("profiles_with_codes")
    with pytest.raises(Doubts, match=r"'Nr'.*-99") as doubts:
        models.fit_gaussian(table, 2)
    assert doubts.value.call == 'models.fit_gaussian(table, 2, id="Nr", missing=-99)'
    fit = pasted(doubts.value, table=table)
    assert_allclose(fit.prevalence, [0.526, 0.474], atol=5e-4)
    assert str(fit).startswith("Read 300 subjects, identified by Nr. Taken as missing: -99")


def test_what_is_left_undeclared_is_checked_again():
    table = fault("items_with_two_codes")
    with pytest.raises(Doubts, match="-96") as doubts:
        models.fit_items(table[[*table]], 2, missing=-98)
    assert doubts.value.call == "models.fit_items(table[[*table]], 2, missing=[-98, -96])"
    assert_allclose(pasted(doubts.value, table=table).prevalence, [0.501, 0.499], atol=5e-4)


@pytest.mark.parametrize("read", [str, pd.read_csv])
def test_a_survey_export(read):
    table = read(Path(faults.__file__).with_name("survey_export.csv"))
    with pytest.raises(Doubts, match="Prefer not to say") as doubts:
        models.fit_items(table, 2)
    fit = pasted(doubts.value, table=table)
    assert (len(fit.ids), fit.free_parameters) == (200, 31)
    assert_allclose(fit.prevalence, [0.542, 0.458], atol=5e-4)
    assert "Strongly disagree < Disagree <" in " ".join(str(fit).split())


@pytest.mark.parametrize("order", [slice(None), RANDOM.permutation(120)])
def test_visits_under_another_name(order, capsys):
    fault("visits_under_another_name").iloc[order].to_csv("my visits.csv", index=False)
    assert main(["report", "my visits.csv", "--outcome", "y", "--json"])
    main(shlex.split(capsys.readouterr().err.splitlines()[-1])[1:])
    assert json.loads(capsys.readouterr().out)["n"] == 40


def test_a_marker_beside_its_posteriors_is_no_id():
    waiting = RANDOM.integers(45, 95, 200)
    first = 1 / (1 + np.exp((waiting - 68) / 3))
    table = pd.DataFrame({"waiting": waiting, "prob1": first, "prob2": 1 - first})
    assert classification_report(table)["n"] == 200


@pytest.mark.parametrize(
    ("table", "cause", "options"),
    [
        (PEOPLE[["a", "b", "q1"]], "only two values in q1", {}),
        (PEOPLE[["a", "b"]].assign(arm=[*"xyzw"] * 20), "'arm' holds words", {}),
        (PEOPLE[["id", "a", "b"]].assign(Nr=range(N)), "'Nr' has another value", {}),
        (PEOPLE[["id", "a", "b"]].iloc[[*range(N), 5]], "1 row repeats", {}),
        (PEOPLE[["a", "b"]].assign(w=3), "whole numbers", {"weights": "w"}),
        (closing(None, "mean")(PEOPLE[["id", "a", "b"]])[["a", "b"]], "totals, means", {}),
    ],
)
def test_other_remedies_work(table, cause, options):
    with pytest.raises(Doubts, match=cause) as doubts:
        models.fit_gaussian(table, 2, **options)
    right = models.fit_gaussian(PEOPLE[["a", "b"]], 2)
    assert pasted(
        doubts.value, table=table, fit_gaussian=models.fit_gaussian
    ).bic == pytest.approx(right.bic)


def test_a_table_of_patterns_is_not_taken_for_subjects():
    table = PEOPLE[ITEMS].value_counts().rename("Anzahl").reset_index()
    with pytest.raises(Doubts, match="'Anzahl' looks like the number") as doubts:
        models.fit_items(table, 2)
    right = models.fit_items(PEOPLE[ITEMS], 2)
    assert pasted(doubts.value, table=table).bic == pytest.approx(right.bic)


def test_row_labels_say_who_answered_nothing():
    table = PEOPLE.astype(dict.fromkeys(ITEMS, float))
    table.loc[SPOILT, ITEMS] = np.nan
    kept = table.drop(index=SPOILT)
    right = three_step(models.fit_items(kept[ITEMS], 2).posterior, kept["z"].to_numpy())
    for outcome in (table["z"], table["z"].to_numpy(), kept["z"]):
        result = three_step(models.fit_items(table[ITEMS], 2), outcome, resamples=0)
        assert_allclose(result.means, right.means)
        assert "Left out 6 subjects" in str(result)


def test_rising_ids_are_not_paired_by_position():
    fit = models.fit_gaussian(PEOPLE[["id", "a", "b"]], 2).named("low", "high")
    other = PEOPLE.sort_values("z", ignore_index=True)
    with pytest.raises(InputError, match=r'table.set_index\("id"\)\[column\]'):
        three_step(fit, other["z"])
    other.to_csv("later.csv", index=False)
    for outcome, data in ((other.set_index("id")["z"], None), ("z", "later.csv")):
        result = three_step(fit, outcome, data, resamples=0)
        assert_allclose(result.means, PEOPLE.groupby(CLASS)["z"].mean(), atol=0.01)
    assert "The outcome z is from later.csv" in " ".join(str(result).split())
    assert result.to_frame().index.tolist() == ["low", "high", "high − low"]
    assert str(result.contrasts[0]).startswith("high − low")
    assert classification_report(fit).to_frame().index.tolist() == ["low", "high"]
    assert "1 low" in str(classification_report(fit))
    assert class_regression(fit, "z", other, resamples=0).odds_ratios.columns == ["high"]


@pytest.mark.parametrize("words", [False, True])
def test_a_fit_without_ids_takes_only_a_table_that_shows_its_rows(words):
    table = PEOPLE.replace({name: {1: "no", 2: "yes"} for name in ITEMS if words})
    fit = models.fit_items(table[ITEMS], 2)
    right = three_step(fit.posterior, PEOPLE["z"].to_numpy())
    for data in (table, table[["z"]]):
        assert_allclose(three_step(fit, "z", data, resamples=0).means, right.means)
    other = table.sort_values("z", ignore_index=True)
    for data in (other, other[["id", "z"]], other.drop(columns="id")):
        with pytest.raises(InputError, match="nothing shows that data has its rows"):
            three_step(fit, "z", data, resamples=0)
