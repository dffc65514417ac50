import json
import os
import subprocess
import sys

import pandas as pd
import pytest

from mixteach.cli import main
from mixteach.files import EXAMPLE, read_posteriors
from tests.files.writers import write_mplus


@pytest.mark.parametrize("columns", [["b,a"], ["b", "a"]])
def test_json_with_every_option_of_a_table(tmp_path, capsys, columns):
    path = tmp_path / "mine.csv"
    path.write_text("who,a,b,w,y\n01,0.1,0.9,2,5\n02,0.7,0.3,1,8\n03,,,1,9\n")
    options = ["--json", "--id", "who", "--weights", "w", "--outcome", "y", "--columns"]
    options += [*columns, "--weight-type", "sampling"]
    assert main(["report", str(path), *options]) == 0
    content = json.loads(capsys.readouterr().out)
    assert (content["n"], content["classes"], content["left_out_ids"]) == (2, 2, ["03"])
    assert content["expected_counts"] == pytest.approx([2.1, 0.9])
    assert content["outcome"]["hard"] == pytest.approx([5, 8])


@pytest.mark.parametrize("name", ["absent.csv", ".", "empty.csv"])
def test_a_bad_file_gives_one_line_and_no_page(tmp_path, capsys, name):
    (tmp_path / "empty.csv").touch()
    assert main(["report", str(tmp_path / name), "--html", str(tmp_path / "r.html")]) == 1
    out, error = capsys.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert not (tmp_path / "r.html").exists()


def test_the_page_replaces_an_earlier_page_and_nothing_else(tmp_path, capsys):
    out = write_mplus(tmp_path, [[0.9, 0.1], [0.2, 0.8]])
    (tmp_path / "thesis.tex").write_text("years of work")
    os.link(out, tmp_path / "alias.html")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for path in before:
        assert main(["report", str(out), "--html", str(path)]) == 1
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert capsys.readouterr().err.count("was read from") == 3
    for source in (out, EXAMPLE):
        assert main(["report", str(source), "--html", str(tmp_path / "r.html")]) == 0
        assert source.name in (tmp_path / "r.html").read_text("utf-8")


def test_the_text_report_loads_nothing_heavy_and_survives_a_narrow_encoding():
    script = (
        "import sys; from mixteach.cli import main; main(sys.argv[1:]);"
        "assert not {'scipy', 'matplotlib', 'jinja2', 'openpyxl'} & set(sys.modules)"
    )
    run = subprocess.run(
        [sys.executable, "-c", script, "report", EXAMPLE],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert run.returncode == 0, run.stderr
    assert "█" in run.stdout.decode()


def test_an_outcome_from_another_file_with_a_code_for_missing(tmp_path, capsys):
    people = pd.read_csv(EXAMPLE)[["patient", "days_off"]].rename(columns={"days_off": "y"})
    people.loc[:19, "y"] = -99
    people[::-1].to_csv(tmp_path / "people.csv", index=False)
    command = [
        "report",
        str(EXAMPLE),
        "--data",
        str(tmp_path / "people.csv"),
        "--outcome=y",
    ]
    assert main(command) == 1
    assert "give --missing=-99 if they are missing" in capsys.readouterr().err
    assert main([*command, "--missing", "-99", "--missing", "-999", "--json"]) == 0
    outcome = json.loads(capsys.readouterr().out)["outcome"]
    by_label = pd.read_csv(EXAMPLE)[20:].groupby("class").days_off.mean()
    assert (outcome["missing"], outcome["hard"]) == (20, pytest.approx([*by_label]))
    assert main([*command, "--missing=-99", "--html", str(tmp_path / "people.csv")]) == 1


def test_counted_rows_are_not_called_subjects(tmp_path, capsys):
    path = tmp_path / "patterns.csv"
    path.write_text("prob1,prob2,w\n0.9,0.1,3000\n0.5,0.5,500\n0.2,0.8,1500\n")
    for options, words in (
        ([], "3 weighted rows"),
        (["--weight-type", "sampling"], "3 subjects"),
        (["--weight-type", "frequency"], "5,000 subjects"),
    ):
        assert main(["report", str(path), "--weights", "w", "--json", *options]) == 0
        content = json.loads(capsys.readouterr().out)
        assert f"We assigned {words} to" in content["methods"]
        assert content["hard_counts"] == [3500, 1500]
    assert content["ties"] == 500


def test_each_interface_names_its_own_option(tmp_path, capsys):
    path = tmp_path / "mine.csv"
    path.write_text("id,low,high\n1,0.9,0.1\n")
    assert main(["report", str(path)]) == 1
    assert capsys.readouterr().err.endswith("with --columns.\n")
    with pytest.raises(ValueError, match=r"with columns=\.$"):
        read_posteriors(path)
