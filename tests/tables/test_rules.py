"""What is asked about, and what is not. Data are simulated unless they are bundled."""

import sys

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mixteach.tables import Doubts, InputError, Option, read_like, read_study, read_table
from mixteach.tables.missing import likely_codes

RANDOM = np.random.default_rng(0)
N = 300
SCORE = RANDOM.normal(20, 4, N).round(1)
AGREE = ["Strongly disagree", "Disagree", "Neither", "Agree", "Strongly agree"]


def drawn(values, p=None):
    return RANDOM.choice(values, N, p=p)


def coded(values, *codes, times=8):
    values = np.array(values, float if not isinstance(codes[0], str) else object)
    values[RANDOM.permutation(N)[: times * len(codes)]] = [*codes] * times
    return values


def answers(table, kind="item", **options):
    with pytest.raises(Doubts) as doubts:
        read_study(table, rest=kind, **options)
    return dict(doubts.value.answers)


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (SCORE, [-99]),
        (SCORE, [-99, 9999]),
        (SCORE, [99.9]),
        (SCORE, [-9, -8, -7, -6, -5, -4]),
        (SCORE, [5000]),
        (SCORE - 20, [-99]),
        (SCORE - SCORE.min(), [-1]),
        (RANDOM.normal(0, 80, N).round(1), [-99]),
        (RANDOM.lognormal(9, 1, N).round(), [9999]),
        (RANDOM.integers(18, 90, N), [99]),
        (RANDOM.integers(18, 90, N), [-1]),
        (RANDOM.integers(0, 11, N), [77, 88, 99]),
        (drawn([1, 2]), [7, 9]),
        (drawn([1, 2, 3, 4, 5]), [8, 9]),
        (drawn([1, 2, 3, 4, 5]), [-9, -8, -7, -6, -5, -4]),
        (drawn([1, 2, 3, 4, 5]), [-1]),
        (drawn([-3, -2, -1, 0, 1, 2, 3]), [-9]),
    ],
)
def test_codes_stand_apart(values, codes):
    assert likely_codes(coded(values, *codes)) == codes


@pytest.mark.parametrize("code", [-99, -999, 999, 9999])
def test_one_far_code_is_enough(code):
    assert likely_codes(coded(SCORE, code, times=1)) == [code]


@pytest.mark.parametrize(
    ("scale", "codes"), [([1, 2], [9]), ([0, 1, 2, 3, 4], [-1]), ([0, 1], [-3, -2, -1])]
)
def test_an_item_is_doubted_sooner(scale, codes):
    assert likely_codes(coded(drawn(scale), *codes, times=1), scale=True) == codes


@pytest.mark.parametrize("size", [30, 300, 3000])
@pytest.mark.parametrize(
    "draw",
    [
        lambda r, n: r.normal(70, 12, n).round(),
        lambda r, n: r.normal(5, 3, n).round(),
        lambda r, n: r.normal(3300, 500, n).round(),
        lambda r, n: r.normal(-60, 10, n).round(),
        lambda r, n: r.lognormal(10.3, 0.6, n).round(),
        lambda r, n: r.integers(-3, 4, n),
        lambda r, n: r.choice([-2, -1, 1, 2], n),
        lambda r, n: r.choice([1, 3, 5, 7, 9], n),
        lambda r, n: r.poisson(4, n) * (r.random(n) < 0.4),
        lambda r, n: r.negative_binomial(1, 0.15, n) * (r.random(n) < 0.5),
        lambda r, n: r.lognormal(6, 1, n).round(2) * (r.random(n) < 0.5),
    ],
)
def test_ordinary_measurements_are_seldom_doubted(draw, size):
    random, doubted = np.random.default_rng(size), 0
    for _ in range(20):
        table = {"other": random.normal(size=size), "x": draw(random, size)}
        try:
            read_study(table, rest="measurement")
        except Doubts:
            doubted += 1
    assert doubted <= 1


@pytest.mark.parametrize(
    "ids",
    [
        np.arange(1, N + 1),
        RANDOM.permutation(N),
        73557.0 + np.sort(RANDOM.choice(10_000, N, replace=False)),
        RANDOM.choice(10_000, N, replace=False),
        101_101_000 + RANDOM.choice(10**8, N, replace=False),
    ],
)
@pytest.mark.parametrize("place", [0, 2])
def test_an_id_shows_by_its_values(ids, place):
    table = pd.DataFrame({"a": SCORE, "b": SCORE[::-1]})
    table.insert(place, "番号", ids)
    assert answers(table, "measurement") == {"id": "番号"}
    assert read_study(table, rest="measurement", id="番号").names("measurement") == [
        "a",
        "b",
    ]
    assert len(read_study(table, rest="measurement", id="none").columns) == 3
    assert "'番号' could be ids" in read_study(table, {"a": "measurement"}).read


@pytest.mark.parametrize("word", ["Refused", "NULL", "-", "?", "Don’t know", "Ikke svart"])
@pytest.mark.parametrize("scale", [["no", "yes"], AGREE, [1, 2, 3], ["Never", "Often"]])
def test_a_stray_word_is_asked_about(scale, word):
    table = {"a": coded(drawn(scale), word), "b": drawn(scale)}
    assert answers(table) == {"missing": word}
    assert read_study(table, rest="item", missing=word)["a"].levels == [*map(str, scale)]
    real = read_study(table, rest="item", missing="none")
    assert real["a"].levels == [*map(str, scale), word]


def test_no_answer_shows_in_any_language():
    same = {name: drawn(["kyllä", "ei"]) for name in "abc"}
    rare = {name: coded(values, "en osaa sanoa") for name, values in same.items()}
    assert answers(rare) == {"missing": "en osaa sanoa"}
    whole_rows = pd.DataFrame(same, dtype=object)
    whole_rows.iloc[:80] = "ei osallistunut"
    assert answers(whole_rows) == {"missing": "ei osallistunut"}
    own = {n: coded(drawn([f"{n}x", f"{n}y", f"{n}z"]), "eos", times=60) for n in "abc"}
    assert answers(own) == {"missing": "eos"}
    assert len(read_study({n: drawn([*"xyz"]) for n in "abc"}, rest="item").columns) == 3


def test_plus_and_minus_are_answers():
    assert read_study({"test": drawn(["+", "-"])}, rest="item")["test"].levels == ["+", "-"]


@pytest.mark.parametrize(
    "scale",
    [
        AGREE,
        ["Never", "Rarely", "Sometimes", "Often", "Always"],
        ["Not at all", "Several days", "More than half the days", "Nearly every day"],
        ["Very dissatisfied", "Somewhat dissatisfied", "Somewhat satisfied", "Satisfied"],
        ["none", "mild", "moderate", "severe"],
        ["Nein", "Ja"],
    ],
)
def test_a_usual_scale_keeps_its_order_and_shows_it(scale):
    study = read_study({"a": drawn(scale), "x": drawn(scale)}, rest="item", covariates="x")
    assert study["a"].levels == study["x"].levels == scale
    assert f"Order of answers: {' < '.join(scale)}." in study.read
    assert study.terms(["x"]).names[1] == f"x: {scale[1]} vs {scale[0]}"


def test_a_code_that_is_real_elsewhere_is_declared_by_column():
    table = {"item": coded(drawn([1, 2, 3]), 9), "rating": drawn(range(11))}
    assert answers(table) == {"missing": {"item": [9]}}
    for missing in ({"ITEM": 9}, Option("missing", {"item": [9]}).text()):
        study = read_study(table, rest="item", missing=missing)
        assert (len(study["item"].levels), len(study["rating"].levels)) == (3, 11)
    with pytest.raises(InputError, match="no column 'itme'"):
        read_study(table, rest="item", missing={"itme": 9})


def test_one_error_holds_every_doubt():
    table = pd.DataFrame(
        {"Nr": range(N), "a": coded(SCORE, -99), "b": coded(SCORE, "lost")}
    )
    table = table.assign(sex=drawn([0, 1]), w=drawn([1, 2, 3]))
    with pytest.raises(Doubts) as doubts:
        read_study(table, rest="measurement", weights="w")
    answers = {"id": "Nr", "weight_type": "sampling", "missing": [-99, "lost"]}
    assert dict(doubts.value.answers) == answers
    assert doubts.value.edits == [".drop(columns=['sex'])"]


@pytest.mark.parametrize("slip", ["1o2", "5 mg", "12,5"])
def test_a_slip_is_not_offered_as_a_code(slip):
    with pytest.raises(InputError, match=f"row \\d+: 'a' holds '{slip}'.*correct it"):
        read_study({"a": coded(SCORE, slip)}, rest="measurement")


@pytest.mark.parametrize(
    ("suffix", "write"), [(".sav", pyreadstat.write_sav), (".dta", pyreadstat.write_dta)]
)
def test_value_labels_keep_their_order_and_their_numbers(tmp_path, suffix, write):
    labels = {1: "aldri", 2: "av og til", 3: "alltid", 9: "ikke svart"}
    table = pd.DataFrame({"q": coded(drawn([1, 2, 3]), 9), "r": drawn([1.0, 2, 3, 4])})
    path = tmp_path / f"survey{suffix}"
    write(table, str(path), variable_value_labels={"q": labels, "r": {1: "lav", 4: "høy"}})
    for source in (path, read_table(path)[["q", "r"]]):
        assert answers(source) == {"missing": "ikke svart"}
        for code in (9, "ikke svart"):
            study = read_study(source, rest="item", missing=code)
            assert study["q"].levels == ["aldri", "av og til", "alltid"]
            assert study["r"].levels == ["1", "2", "3", "4"]
        measured = read_study(source, rest="measurement", missing=9)
        assert_array_equal(measured["q"].values, table.q.mask(table.q == 9))
        assert f"from survey{suffix}" in measured.read


def test_a_files_own_missing_values_need_no_keyword(tmp_path):
    spss, stata = tmp_path / "a.sav", tmp_path / "a.dta"
    pyreadstat.write_sav(
        pd.DataFrame({"id": [1, 2, 3], "x": [1.5, 7, 2]}),
        str(spss),
        missing_ranges={"x": [7]},
    )
    table = pd.DataFrame({"id": [1, 2, 3], "x": [1.5, "a", 2.0]})
    pyreadstat.write_dta(table, str(stata), missing_user_values={"x": ["a"]})
    for path in (spss, stata):
        assert_array_equal(read_table(path)["x"], [1.5, np.nan, 2])
    spss.write_text("x\n1\n")
    with pytest.raises(InputError, match=r"a\.sav cannot be read"):
        read_table(spss)


def test_without_the_library_it_says_what_to_export(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    (tmp_path / "a.sav").write_text("$FL2")
    with pytest.raises(InputError, match=r"browser; export it as \.xlsx or CSV"):
        read_table(tmp_path / "a.sav")


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "a.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / "a.csv"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "id,a,b\n007,1.5,yes\n8,-99,no\n9,2.25,\n",
        "id;a;b\n007;1,5;yes\n8;-99;no\n9;2,25;\n",
        'id,a,b\n007,"1,5",yes\n8,-99,no\n9,"2,25",NA\n',
        "Study\n\nID\ta\tb\n007\t1.5\tyes\n\t\t\n8\t-99\tno\n9\t2.25\t#N/A\n",
        "Exported,2024\nid,a,b\n007,1.5,yes\n8,-99,no\n9,2.25,\n",
    ],
)
def test_a_table_as_people_save_it(saved, text):
    table = read_table(saved(text), id="id", missing=-99)
    assert table.index.tolist() == ["007", "8", "9"]
    assert_array_equal(table["a"], [1.5, np.nan, 2.25])
    assert table["b"].fillna("").tolist() == ["yes", "no", ""]


@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_of_words_or_of_one_column(saved, separator):
    rows = [["q 1", "q 2"], ["Group 1", "Strongly agree"], ["Group 2", "Agree"]]
    assert (
        read_table(saved("\n".join(map(separator.join, rows)))).values.tolist() == rows[1:]
    )
    assert read_table(saved("x\n1,5\n2,25\n"))["x"].tolist() == [1.5, 2.25]


def test_a_point_that_may_mark_thousands_is_never_guessed(saved):
    for read in (read_table, lambda path: read_study(path, rest="measurement")):
        with pytest.raises(InputError, match=r"line 2: 'cost' holds '1\.220'.*thousands"):
            read(saved("id;cost\n1;1.220\n2;950\n3;1.000\n"))
    assert read_table(saved("id;cost\n1;1.220\n2;0.950\n"))["cost"].tolist() == [1.22, 0.95]


def test_a_column_hidden_by_its_encoding(saved):
    path = saved("id,Größe\n1,1.5\n2,1.7\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"no column 'Größe'.*not UTF-8"):
        read_study(path, {"Größe": "measurement"})


def test_visits_are_sorted_by_id_and_weights_scaled():
    table = {"id": [9, 4, 9, 7], "y": [1, 2, 3, np.nan], "w": [0.5, 1.5, 0.5, 6.0]}
    study = read_study(table, {"y": "measurement"}, visits=True, weights="w")
    assert (study.subjects.ids, study.subjects.left_out) == (["4", "9"], ["7"])
    assert study.subject.tolist() == [1, 0, 1]
    assert_allclose(study.weights, [1.5, 0.5])
    with pytest.raises(InputError, match="row 3, subject 9: y differs"):
        study.per_subject("y")


def test_new_subjects_get_the_old_codes_and_categories():
    table = {"a": coded(drawn(AGREE), "Refused"), "x": SCORE}
    old = read_study(table, {"a": "item"}, covariates="x", missing="Refused")
    new = read_like(old, {"a": ["agree", "Refused"], "x": [20, 999]})
    assert_array_equal(new["a"].values, [3, np.nan])
    terms = old.terms(["x"])
    assert_allclose(
        terms.of([new["x"]], 2)[1] ** 2,
        (([20, 999] - old["x"].values.mean()) / old["x"].values.std()) ** 2,
    )
    with pytest.raises(InputError, match="'Maybe', which nobody in the fit had"):
        read_like(old, {"a": ["Maybe"], "x": [20]})


def test_a_code_that_is_declared_real_is_kept():
    values = coded(SCORE, -99)
    study = read_study({"a": values}, rest="measurement", missing="none")
    assert_array_equal(study["a"].values, values)
    with pytest.raises(InputError, match="holds 'lost', which is not a number"):
        read_study({"a": coded(SCORE, "lost")}, rest="measurement", missing="none")


def test_a_gap_needs_enough_ties_beyond_it():
    ages = np.repeat(np.arange(40, 96), 3)
    assert likely_codes(np.r_[ages, [98] * 3]) == []
    assert likely_codes(np.r_[ages, [98] * 4]) == [98]


def test_a_pile_is_far_by_the_range_and_not_by_the_level():
    assert likely_codes(coded(SCORE + 1000, 1200)) == [1200]
    assert likely_codes(coded(SCORE + 1000, 1040)) == []


def test_sparse_ids_in_any_order_show_by_their_even_spread():
    ids = RANDOM.permutation(np.linspace(50_000, 900_000, 100).astype(int))
    assert answers({"a": SCORE[:100], "key": ids}, "measurement") == {"id": "key"}


def test_a_last_subject_near_the_mean_is_no_summary():
    values = np.round(np.linspace(95, 105, 21))
    table = pd.DataFrame({"a": [*values[values != 100], 100]})
    assert read_study(table, rest="measurement").subjects.count == len(table)
    finer = pd.DataFrame({"a": [97.31, 103.92, 99.45, 101.88, 100.64]})
    assert read_study(finer, rest="measurement").subjects.count == 5


def test_an_empty_row_is_nobody_once_there_are_ids():
    table = pd.DataFrame({"id": [1, None, 3], "a": [1.5, None, 2.5]})
    subjects = read_study(table, rest="measurement").subjects
    assert (subjects.ids, len(subjects.left_out)) == (["1", "3"], 0)


def test_an_ordinary_change_is_one_sd_or_one_category():
    table = {"a": SCORE, "x": SCORE[::-1], "dose": drawn([0, 50])}
    terms = read_study(table, {"a": "measurement"}, covariates="x,dose").terms(
        ["x", "dose"]
    )
    assert_allclose(terms.change, [SCORE.std(), 50])


def test_weights_beside_a_table_go_by_its_row_labels():
    weights = pd.Series(RANDOM.random(N))
    study = read_study(
        pd.DataFrame({"a": SCORE}), rest="measurement", weights=weights[::-1]
    )
    assert_array_equal(study.given_weights, weights)
