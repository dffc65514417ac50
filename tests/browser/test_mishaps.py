"""A slow machine, Interrupt, a slip of the hand and a change of theme, in JupyterLab."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser import jupyter
from tests.browser.explorer import box, cell, png_shown, settled, type_value

SLOW = """
import time
from mixteach.explorers.scene import Reading, Slider, scene

@scene("slow", {"wait": Slider("seconds to wait", 0, 0, 100, 50)}, refits=True)
def draw(figure):
    def update(wait):
        for _ in range(int(100 * wait * (wait == 100))):
            time.sleep(0.01)
        return Reading({}, f"Drawn for {wait:g}.", "Nothing.")
    return update

explore("slow")
"""
# What a slow machine does by chance: anywidget's patience ends before our module loads.
IMPATIENT = """() => {
  const timeout = AbortSignal.timeout;
  AbortSignal.timeout = (ms) => timeout.call(AbortSignal, ms === 2000 ? 0 : ms);
}"""
QUESTION = 'from mixteach.exercises import exercise\nexercise("entropy-range")'
PRIOR = "prior π for fast"


@pytest.fixture(scope="module")
def page(lab):
    cells = cell('explore("bayes-table")'), QUESTION, "print('\\n' * 300)", cell(SLOW)
    page = lab.open(lab.write("mishaps.ipynb", *cells), run=False)
    page.evaluate(IMPATIENT)
    throttle = page.context.new_cdp_session(page)
    throttle.send("Emulation.setCPUThrottlingRate", {"rate": 6})
    jupyter.run_all(page)
    throttle.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    yield page
    jupyter.close(page)


@pytest.mark.parametrize(
    "keys, typed", [("Shift+Enter", "0.125"), ("Control+Enter", "0.375")]
)
def test_the_keys_that_run_a_cell_check_an_answer(page, keys, typed):
    outputs = jupyter.scroll_to(page, "entropy-range")
    reply = outputs.locator(".mixteach-field").first.locator(".mixteach-note")
    outputs.get_by_role("textbox").first.fill(typed)
    expect(reply).to_be_hidden()
    page.keyboard.press(keys)
    expect(reply).to_be_visible()
    expect(outputs.get_by_role("textbox").first).to_have_value(typed)


def test_each_click_on_a_number_selects_it(page):
    panel = jupyter.scroll_to(page, "bayes-table")
    for text in ("0.2", "0.5"):
        type_value(panel, PRIOR, text)
        expect(box(panel, PRIOR)).to_have_value(f"{text}0")
        settled(panel)


def test_pictures_follow_the_theme(page):
    def ground(panel):
        return max(Image.open(io.BytesIO(png_shown(panel))).convert("RGB").getpixel((0, 0)))

    jupyter.scroll_to(page, "bayes-table")
    for theme, light in (("JupyterLab Dark", 0), ("JupyterLab Light", 1)):
        jupyter.command(page, "apputils:change-theme", theme=theme)
        page.locator(f'body[data-jp-theme-name="{theme}"]').wait_for(state="attached")
        page.locator("#jupyterlab-splash").wait_for(state="hidden")
        for source in ("bayes-table", "slow", "bayes-table"):
            panel = jupyter.scroll_to(page, source)
            expect(panel.locator(".mixteach-drawn-light")).to_have_count(light)
            assert (ground(panel) > 127) == light


def test_an_interrupted_explorer_goes_back_to_its_picture(page):
    panel = jupyter.scroll_to(page, "slow")
    type_value(panel, "seconds to wait", "100")
    expect(panel.locator(".mixteach-stale")).to_be_visible()
    jupyter.command(page, "notebook:interrupt-kernel")
    expect(panel).to_contain_text("interrupted")
    expect(settled(panel)).to_contain_text("Drawn for 0.")
    expect(box(panel, "seconds to wait")).to_have_value("0")
    type_value(panel, "seconds to wait", "50")
    expect(settled(panel)).to_contain_text("Drawn for 50.")


def test_the_advice_after_a_shutdown_works(page):
    panel = jupyter.scroll_to(page, "bayes-table")
    jupyter.stop_kernel(page)
    expect(panel).to_contain_text("Kernel ▸ Restart Kernel and Run All Cells")
    expect(panel.locator(".mixteach-body")).to_have_attribute("inert", "")
    page.get_by_role("menuitem", name="Kernel").click()
    page.locator(".lm-Menu").get_by_text("Restart Kernel and Run All").click()
    expect(panel.locator("[data-connection=live]")).to_be_attached(timeout=120_000)
    type_value(jupyter.scroll_to(page, "bayes-table"), PRIOR, "0.5")
    expect(settled(panel)).to_contain_text("0.8000")
