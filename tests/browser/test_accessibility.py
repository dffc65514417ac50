"""axe-core on everything that we draw ourselves."""

from pathlib import Path

import pytest

from conftest import need
from mixteach.cli import main
from tests.browser import jupyter

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
AUDIT = """async scope => (await axe.run(scope)).violations
  .filter(finding => ['serious', 'critical'].includes(finding.impact))
  .map(finding => `${finding.id}: ${finding.nodes[0].html.slice(0, 200)}`)"""
WIDGETS = """
from mixteach import exercises, explorers
from mixteach.report.upload import YourResults

for name in ("three-subjects", "simulated-cohort"):  # between them, every kind of control
    display(explorers.explore(name))
display(exercises.exercise("modal-entropy"), exercises.exercise("tie-rule"))
display(exercises.progress(), YourResults())
"""


@pytest.fixture(autouse=True)
def _axe():
    need(AXE.exists(), "needs axe-core: npm install --no-save --prefix . axe-core")


def serious_findings(page, scope):
    page.add_script_tag(path=AXE)
    return page.evaluate(AUDIT, scope)


def test_widgets_in_both_themes(lab):
    page = lab.open(lab.write("widgets.ipynb", WIDGETS), height=4000)
    page.locator(".mixteach").nth(5).wait_for()
    page.get_by_role("button", name="Check").first.click()
    page.get_by_role("button", name="Hint").first.click()
    for theme in ("JupyterLab Dark", "JupyterLab Light"):
        jupyter.command(page, "apputils:change-theme", theme=theme)
        page.locator(f'body[data-jp-theme-name="{theme}"]').wait_for(state="attached")
        page.locator("#jupyterlab-splash").wait_for(state="hidden")
        page.wait_for_timeout(2500)
        assert serious_findings(page, ".mixteach") == [], theme
    jupyter.close(page)


def test_worksheets_and_report(browser, tmp_path):
    table = tmp_path / "posteriors.csv"
    rows = (f"{n},{n / 50},{1 - n / 50:.2f},{n % 7}\n" for n in range(50))
    table.write_text("id,prob1,prob2,score\n" + "".join(rows))
    main(["worksheets", "--students", "1", "--seed", "7", "--out", str(tmp_path)])
    main(
        [
            "report",
            str(table),
            "--outcome",
            "score",
            "--html",
            str(tmp_path / "report.html"),
        ]
    )
    files = sorted(tmp_path.glob("*.html"))
    assert len(files) == 4
    for file in files:
        page = browser.new_page()
        page.goto(file.as_uri())
        assert serious_findings(page, "html") == [], file.name
        page.close()
