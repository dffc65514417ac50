"""Input before Python has started, and one Python for all the lessons of a tab."""

from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from mixteach.files import EXAMPLE
from tests.site.hosting import PATIENCE, press, ready, run, says, throttled, turn_to, write


def drag(grip, right):
    grip.scroll_into_view_if_needed()
    box, mouse = grip.bounding_box(), grip.page.mouse
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + right, y, steps=3)
    mouse.up()


def boxes(explorer):
    return [box.input_value() for box in explorer.get_by_role("textbox").all()]


def test_input_before_python_starts_is_applied_in_order(reader, practice):
    practice.gate.clear()
    page = throttled(reader(viewport={"width": 500, "height": 900}).new_page())
    page.goto(practice.page("pictures"))
    table, by_hand = page.locator("#bayes-table"), page.locator("#fit-by-hand")
    slider = table.get_by_role("slider").first
    before = slider.bounding_box()
    table.get_by_role("textbox").first.fill("1/8")
    page.keyboard.press("Enter")
    says(table, "Python is starting")
    assert slider.bounding_box() == before
    press(table, "Copy a link to this picture")
    link = table.get_by_label("The link")
    expect(link).to_be_visible()
    assert parse_qs(link.input_value().partition("?")[2]) == {"prior": ["1/8"]}

    opening = boxes(by_hand)
    first, second, *_ = by_hand.locator(".mixteach-grip").all()
    drag(first, -30)
    drag(second, 30)
    means = by_hand.get_by_role("textbox", name="mean")
    was = [float(box.input_value()) for box in means.all()]
    by_hand.get_by_role("textbox", name="SD").first.fill("0.33")
    page.keyboard.press("Enter")
    practice.gate.set()
    says(table, "0.3636")
    page.wait_for_function("mixteach.idle")
    expect(by_hand.locator("[aria-busy=false]")).to_have_count(1, timeout=PATIENCE)
    left, right = (float(box.input_value()) for box in means.all())
    assert -0.5 < left - was[0] < -0.1 and 0.1 < right - was[1] < 0.5, (
        opening,
        boxes(by_hand),
    )
    expect(by_hand.get_by_role("textbox", name="SD").first).to_have_value("0.33")


@pytest.fixture
def started(reader, practice):
    page = reader().new_page()
    page.workers_made = []
    page.on("worker", lambda worker: page.workers_made.append(worker))
    page.goto(practice.page("sums"))
    ready(page)
    return page


def test_one_python_serves_each_lesson_apart(started, practice):
    page, cell = started, started.locator(".cell").first
    run(cell, "import numpy as np\nnp.set_printoptions(1)\nfound = open('left', 'w')")
    turn_to(page, "Pictures")
    assert (page.url, page.title()) == (practice.page("pictures"), "Pictures · mixteach")
    assert "NameError" in run(cell, "found")
    probe = "import numpy, os\nprint(numpy.array([1 / 8]), os.listdir())"
    assert run(cell, probe).strip() == "[0.125] []"
    table = page.locator("#bayes-table")
    table.get_by_role("textbox").first.fill("0.1")
    page.keyboard.press("Enter")
    says(table, "0.3077")
    press(page, "Present")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#screen")).to_contain_text("2 /")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Sums")
    expect(page.locator("#screen")).to_be_hidden()
    page.go_forward()
    press(page, "Leave")
    table.get_by_role("slider").first.press("ArrowRight")
    says(table, f"{0.11 * 4 / (0.11 * 4 + 0.89):.4f}")
    assert len(page.workers_made) == 1

    # A cell that never ends does not hold up the next lesson, and an upload outlasts it.
    turn_to(page, "Upload")
    report = page.locator(".YourResults")
    report.locator("input[type=file]").first.set_input_files(EXAMPLE)
    says(report, "Download as a web page")
    turn_to(page, "Pictures")
    write(cell, "print('begun')\nwhile True: pass")
    press(cell, "Run")
    says(cell.locator(".outputs"), "begun")
    page.go_back()
    report.get_by_label("Outcome").select_option("days_off")
    says(report, "Download as a web page")
    says(report, "Uploaded: simulated_pain_study.csv")
    expect(report.get_by_label("Outcome")).to_have_value("days_off")
    assert len(page.workers_made) == 2


def test_a_term_is_shown_in_place_and_back_keeps_the_place(reader, practice):
    practice.gate.clear()
    page = throttled(reader().new_page())
    address = practice.page("pictures") + "#bayes-table?prior=0.1"
    page.goto(address)
    expect(page.get_by_role("textbox").first).to_have_value("0.1")
    term = page.locator("main").get_by_role("link", name="prior")
    term.click()
    expect(page.get_by_role("dialog")).to_have_text("PriorBefore.Open the glossary")
    expect(page.get_by_role("dialog")).to_be_in_viewport(ratio=1)
    assert page.url == address
    page.keyboard.press("Escape")
    expect(term).to_be_focused()
    place = page.evaluate("scrollY")
    for reloaded in (False, True):
        page.keyboard.press("Enter") if not reloaded else term.click()
        page.get_by_role("link", name="Open the glossary").click()
        expect(page.locator("h1")).to_have_text("Glossary")
        if reloaded:
            page.reload()
        page.go_back()
        expect(page.locator(".share")).to_have_count(2)
        page.wait_for_function(
            "place => Math.abs(scrollY - place) < 40", arg=place, timeout=9000
        )


def test_a_republished_lesson_is_loaded_afresh(reader, practice):
    practice.gate.clear()
    page = reader().new_page()
    page.goto(practice.page("sums"))
    html = (practice.folder / "upload.html").read_text("utf-8")
    later = html.replace("static/page.js", "static/page.js?later")
    page.route(
        "**/upload.html", lambda route: route.fulfill(body=later, content_type="text/html")
    )
    with page.expect_event("load"):
        turn_to(page, "Upload")
