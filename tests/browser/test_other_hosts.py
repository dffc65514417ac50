"""The forms by keyboard in Notebook 7 and Voilà, which take keys in their own ways."""

from importlib.util import find_spec

import pytest
from playwright.sync_api import expect

from conftest import need
from mixteach.files import EXAMPLE
from tests.browser import jupyter
from tests.browser.test_accessibility import AXE, serious_findings

CELL = """
from mixteach.exercises import exercise, progress
from mixteach.report.upload import YourResults
display(exercise("entropy-range"), progress(), YourResults())
"""


@pytest.fixture(params=["notebook", "voila"])
def page(request, browser, tmp_path):
    need(find_spec(request.param), f"needs {request.param} (the 'dev' extra)")
    host = "notebook" if request.param == "notebook" else "jupyterlab"  # either has Voilà
    with jupyter.Lab.serve(tmp_path, browser, host) as server:
        name = server.write("forms.ipynb", CELL)
        if request.param == "notebook":
            yield (page := server.open(name, route="notebooks"))
        else:
            page = browser.new_page()
            address = f"http://127.0.0.1:{server.port}/voila/render/{name}"
            page.goto(f"{address}?token={server.token}", timeout=120_000)
            yield page
        page.close()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_an_exercise_progress_and_a_report_by_keyboard_and_on_a_phone(page):
    need(AXE.exists(), "needs axe-core: npm install --no-save --prefix . axe-core")
    expect(page.locator(".mixteach-form")).to_have_count(3, timeout=120_000)
    page.get_by_role("textbox", name="least entropy").click()
    press(page, "0", "Tab", *"ln(4)", "Tab", "ArrowDown", "ArrowUp", "Enter")
    expect(page.locator(".mixteach-status")).to_have_text("Solved · 1 attempt")
    press(page, "Tab", "Tab", "Enter")
    expect(page.get_by_text("Hint 1")).to_be_visible()

    page.get_by_role("textbox", name="Your name").focus()
    with page.expect_download() as download:
        press(page, *"Ann", "Enter")
    assert download.value.suggested_filename == "mixteach-progress-Ann.json"
    expect(page.get_by_role("row", name="entropy bound")).to_contain_text("1 of")

    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a results file").press("Space")
    chooser.value.set_files(EXAMPLE)
    expect(page.locator(".mixteach-report")).to_contain_text("398 subjects")
    page.get_by_label("Outcome", exact=True).focus()
    page.keyboard.type("days")
    expect(page.locator(".mixteach-report")).to_contain_text("Class means of days_off")

    page.set_viewport_size({"width": 360, "height": 800})
    page.wait_for_function(
        """() => [...document.querySelectorAll('.mixteach')]
          .every(one => one.scrollWidth <= one.clientWidth && one.clientWidth <= 360)"""
    )
    assert serious_findings(page, ".mixteach") == []
