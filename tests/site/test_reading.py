"""The pages as a book and as slides. None of this waits for Python."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from conftest import need
from mixteach.curriculum import notebooks
from tests.browser.test_accessibility import AXE, serious_findings
from tests.site.hosting import hosting

# The page's width; what is cut off with no sign of it; pictures shrunk past reading.
ON_A_PHONE = """() => {
  for (const reveal of document.querySelectorAll("details")) reveal.open = true;
  const all = (which) => [...document.querySelectorAll(`main ${which}`)];
  const cut = all(":not(.CodeMirror, .CodeMirror *, input, select)").filter((box) => {
    const { overflowX, backgroundImage } = getComputedStyle(box);
    const hides = overflowX !== "visible" && box.scrollWidth > box.clientWidth + 1;
    return hides && box.clientWidth > 1 && backgroundImage === "none";
  });
  const shrunk = all("img").filter(  // they are stored at two dots to a pixel
    ({ clientWidth, naturalWidth }) => clientWidth && clientWidth < 0.35 * naturalWidth);
  const named = (some) => some.map((one) => one.outerHTML.slice(0, 60));
  return [document.documentElement.scrollWidth, named(cut), named(shrunk)];
}"""
EACH_SCREEN = """async () => {
  const [main, fits] = [document.querySelector("main"), []];
  const fitting = () =>
    main.scrollHeight <= main.clientHeight + 1 && main.scrollWidth <= main.clientWidth + 1;
  while (document.querySelector(".presenting")) {
    for (let n = 0; n < 60 && !fitting(); n++) await new Promise(requestAnimationFrame);
    fits.push(fitting() && parseFloat(getComputedStyle(main).fontSize) >= 18);
    document.getElementById(forward.disabled ? "leave" : "forward").click();
  }
  return fits;
}"""


@pytest.fixture
def book(cdn_site):
    with hosting(cdn_site) as host:
        yield host


@pytest.fixture
def waiting(reader):
    """A browser in which Python is for ever about to start."""

    def start(**options):
        context = reader(**options)
        context.add_init_script("Worker = class { postMessage() {} terminate() {} }")
        return context.new_page()

    return start


def test_a_page_reads_with_scripts_off(reader, book):
    page = reader(
        java_script_enabled=False, viewport={"width": 360, "height": 700}
    ).new_page()
    page.goto(book.page("03"))
    expect(page.locator("main img:visible").first).to_be_visible()
    numerator, denominator = (
        part.bounding_box() for part in page.locator("mfrac").first.locator("> *").all()
    )
    assert numerator["y"] + numerator["height"] <= denominator["y"]
    assert "The prevalence of fast is" in page.inner_text("main")
    page.get_by_role("button", name="Contents").click()
    page.locator("#contents").get_by_role("link", name="The entropy bound").click()
    expect(page.locator("h1")).to_have_text("05 The entropy bound")


def test_a_page_opened_as_a_file_says_what_it_needs(reader, cdn_site):
    page = reader().new_page()
    page.context.unroute_all()
    page.goto(Path(cdn_site, "index.html").as_uri())
    expect(page.get_by_text("to come from a web server")).to_be_visible()


def test_every_page_suits_a_phone(waiting, book):
    page = waiting(viewport={"width": 360, "height": 700}, has_touch=True)
    for notebook in notebooks():
        page.goto(book.page(notebook.stem))
        expect(page.locator(".panel:not(.mounted)")).to_have_count(0)
        assert page.evaluate(ON_A_PHONE) == [360, [], []], notebook.name


def test_every_screen_fits_a_projector(waiting, book):
    page, seen = waiting(), 0
    for notebook in notebooks():
        page.goto(book.page(notebook.stem) + "#present=1")
        expect(page.locator(".panel:not(.mounted)")).to_have_count(0)
        fits = page.evaluate(EACH_SCREEN)
        seen += len(fits)
        misfits = [number for number, fit in enumerate(fits, 1) if not fit]
        assert not misfits, f"shorten these screens of {notebook.name}"
    assert seen > 5 * len(notebooks())


def test_a_reveal_waits_for_a_prediction_and_not_for_python(waiting, book):
    page = waiting()
    page.goto(book.page("07"))
    expect(page.locator(".panel:not(.mounted)")).to_have_count(0)
    first, second, _ = page.locator("main > details").all()
    result = page.locator(".output", has_text="contrast by labels")
    page.get_by_label("About 5").check()
    second.locator("summary").click()
    expect(page.get_by_text("Choose one first")).to_be_in_viewport()
    expect(second).not_to_have_attribute("open", "")
    expect(result).to_be_hidden()
    page.get_by_label("Both will find 2").check()
    expect(result).to_be_visible()
    for reveal, choice in (first, "About 5"), (second, "Both will find 2"):
        reveal.locator("summary").press("Enter")
        expect(reveal).to_contain_text(f"You predicted: {choice}")
    expect(page.get_by_label("About 7.5")).to_be_disabled()
    expect(page.locator(".predict .mixteach-notice:not(:empty)")).to_have_count(0)


def test_a_clicker_drives_the_present_view(waiting, book):
    page = waiting()
    page.goto(book.page("03"))
    page.get_by_role("button", name="Present").click()
    count, seen = int(page.inner_text("#screen").split("/")[1]), []
    for _ in range(count):
        seen.append(page.inner_text("main"))
        if page.locator("#bayes-table").is_visible():
            picture = page.locator("#bayes-table .mixteach-picture").element_handle()
            page.wait_for_function("box => box.offsetWidth > 900", arg=picture)
            page.get_by_role("button", name="Copy a link").click()
            for key, number in (("ArrowLeft", len(seen) - 1), (" ", len(seen))):
                page.keyboard.press(key)
                expect(page.locator("#screen")).to_have_text(f"{number} / {count}")
            page.get_by_role("slider").first.focus()
        page.keyboard.press("PageDown")
    assert "Three people in ten" in seen[0] and "Recap" in seen[-1]
    asked, tried, revealed = [text for text in seen if "If both densities were" in text]
    assert "0.63, as before" in asked and "Back to the example" in tried
    assert "Doubling both densities" in revealed and "Doubling" not in asked + tried
    assert any("fast 0.024, slow 0.014" in text for text in seen)
    page.keyboard.press("ArrowLeft")
    page.reload()
    expect(page.locator("#screen")).to_have_text(f"{count - 1} / {count}")
    page.keyboard.press("Escape")
    expect(page.locator("h1")).to_be_visible()
    expect(page.locator("main > details[open]")).to_have_count(0)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_no_serious_accessibility_finding(waiting, book, scheme):
    need(AXE.exists(), "needs axe-core: npm install --no-save --prefix . axe-core")
    page = waiting(color_scheme=scheme)
    for start in ("00", "03", "13"):
        page.goto(book.page(start))
        expect(page.locator(".panel:not(.mounted)")).to_have_count(0)
        assert serious_findings(page, "html") == []
