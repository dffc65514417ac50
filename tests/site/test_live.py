"""A student on the website, with real keys and clicks."""

import re

import pytest
from playwright.sync_api import expect

from mixteach.files import EXAMPLE
from mixteach.site.packages import CDN
from tests.site.hosting import (
    PATIENCE,
    answer,
    cell,
    hosting,
    ready,
    run,
    says,
    turn_to,
    type_prior,
    write,
)


def heavy(host):
    return {
        name for path, _ in host.sent for name in re.findall("sympy|scipy|pandas", path)
    }


def test_what_is_done_before_python_starts_is_honoured(reader, host):
    host.gate.clear()
    host.types = {".wasm": "application/octet-stream"}  # as a learning platform may
    page = reader().new_page()
    page.goto(host.page("03"))
    page.locator("#bayes-table").get_by_role("slider").first.press("ArrowLeft")
    question = answer(page, "Update the prior", "2/5")
    says(question, "Python is starting")
    says(page.locator("#status"), "Starting Python")
    host.gate.set()
    says(question, "Solved")
    says(page.locator("#bayes-table"), f"{0.29 * 4 / (0.29 * 4 + 0.71):.4f}")


def test_early_lessons_fetch_little_and_nothing_twice(reader, host):
    page = reader().new_page()
    page.goto(host.page("01"))
    for lesson in ("01", "02", "03", "04", "05", "06", "07"):
        turn_to(page, lesson)
        page.wait_for_function("document.querySelector('.panel:not(.mounted)') === null")
        ready(page)
        page.wait_for_function("mixteach.idle")
        assert not page.locator(".mixteach-notice:not(:empty)").all_inner_texts()
    assert heavy(host) == set()
    packages = [path for path, _ in host.sent if path.endswith((".zip", ".whl", ".wasm"))]
    assert len(packages) == len(set(packages))


def test_cells_are_edited_run_stopped_and_reset(reader, host):
    page = reader().new_page()
    page.goto(host.page("03"))
    start, divided = cell(page, "prior = np.array"), cell(page, "weighted / marginal")
    write(start, "prior = np.array([0.1, 0.9]); density = np.array([8, 2])")
    says(start, "not yet run")
    assert "0.3077" in run(divided)
    assert "0.3077" in run(cell(page, "densities alone"))
    assert heavy(host) == set()

    assert "Line 1: 1 / 0\nZeroDivisionError" in run(start, "1 / 0")
    assert "An earlier cell failed" in run(divided)

    write(start, "while True:")
    page.keyboard.type("\nprint('<b>again')")
    page.keyboard.press("Shift+Enter")
    says(start, "The rest is too long")
    assert start.locator(".outputs b").count() == 0
    start.get_by_role("button", name="Stop").click()
    says(type_prior(page, "0.1"), "0.3077")

    start.get_by_role("button", name="Reset").click()
    assert "0.6316" in run(divided)

    run(cell(page, "odds_form"))
    assert cell(page, "odds_form").locator("math").count() == 4
    assert heavy(host) == {"sympy"}

    run(divided, "import matplotlib.pyplot as plt\nplt.plot(prior)\nplt.show()")
    assert divided.locator(".output").count() == divided.locator("img").count() == 1
    run(divided, "from mixteach.explorers import *\nexplore('bayes-table', prior=0.5)")
    divided.get_by_role("slider").first.press("ArrowLeft")
    says(divided, f"{0.49 * 4 / (0.49 * 4 + 0.51):.4f}")


def test_a_cdn_site_asks_only_for_the_pinned_pyodide(reader, cdn_site, pyodide):
    context = reader()
    context.route(
        f"{CDN}*",
        lambda route: route.fulfill(
            path=pyodide / route.request.url.removeprefix(CDN),
            headers={"Access-Control-Allow-Origin": "*"},
        ),
    )
    with hosting(cdn_site) as host:
        page = context.new_page()
        page.goto(host.page("03"))
        says(type_prior(page, "0.1"), "0.3077")
        assert (
            run(cell(page, "prior = np.array"), "import pandas\nlen(pandas.Series([7]))")
            == "1"
        )
    assert not list(cdn_site.rglob("*.wasm"))


def test_a_link_carries_an_explorers_settings(reader, host):
    page = reader().new_page()
    page.goto(host.page("03"))
    explorer = type_prior(page, "0.125")
    says(explorer, "0.3636")
    explorer.get_by_role("button", name="Copy a link").click()
    link = explorer.get_by_label("The link").input_value()
    assert link == host.page("03") + "#bayes-table?prior=0.125"
    page = reader().new_page()
    page.goto(link)
    says(page.locator("#bayes-table"), "0.3636")
    expect(page.locator("#bayes-table .mixteach-picture")).to_be_in_viewport()
    page.goto(host.page("03") + "#bayes-table?fast=0.02&unknown=1")
    says(page.locator("#bayes-table"), "posterior odds 0.4286")


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_an_uploaded_file_is_reported_on_and_goes_nowhere(reader, host, tmp_path, kind):
    import pandas as pd

    table = pd.read_csv(EXAMPLE).dropna().head(123)
    path = tmp_path / f"mine.{kind}"
    (table.to_csv if kind == "csv" else table.to_excel)(path, index=False)
    context, sent = reader(), []
    context.on("request", lambda request: sent.append((request.method, request.url)))
    page = context.new_page()
    page.goto(host.page("13"))
    panel = page.locator(".YourResults")
    panel.locator("input[type=file]").first.set_input_files(path)
    expect(panel).to_contain_text("123 subjects", timeout=PATIENCE)
    assert all(method == "GET" and "mine" not in url for method, url in sent)
