"""Frames drawn ahead show at once, and never in place of the right one."""

import random
import re

import pytest
from playwright.sync_api import expect

from mixteach.explorers import explore
from tests.browser import jupyter

# With this the kernel hears no move, so whatever changes was drawn ahead.
DEAF = """
from mixteach.explorers import explore
explorer = explore("bayes-table")
explorer.controls["prior"].unobserve_all()
explorer
"""


def wait_for_quiet(outputs):
    outputs.evaluate(
        """outputs => new Promise(resolve => {
          let timer = setTimeout(resolve, 1000);
          new MutationObserver(() => {
            clearTimeout(timer);
            timer = setTimeout(resolve, 1000);
          }).observe(outputs, { childList: true, subtree: true });
        })"""
    )


def test_a_slider_under_the_pointer_is_drawn_ahead_for_the_other_settings(lab):
    page = lab.open(lab.write("deaf.ipynb", DEAF))
    outputs = jupyter.scroll_to(page, "explore(")
    view, prior = outputs.locator(".mixteach-view"), outputs.get_by_role("slider").first
    prior.hover()
    prior.press("ArrowRight")
    expect(view).to_contain_text("to 0.6425")  # 0.0248 / (0.0248 + 0.0138)
    prior.press("End")
    expect(view).to_contain_text("rules one class out")
    slow = outputs.get_by_role("textbox", name="density if slow")
    slow.fill("0.04")
    slow.press("Enter")
    for _ in range(50):
        prior.press("ArrowLeft")
    expect(view).to_contain_text("to 0.6667")  # 0.08 / (0.08 + 0.04)
    expect(outputs.locator("img:visible")).to_have_count(1)
    wait_for_quiet(outputs)  # it stops asking once it has them all
    jupyter.close(page)


@pytest.mark.parametrize("name", ["three-subjects", "simulated-cohort"])
def test_hurried_moves_end_on_the_picture_that_python_draws(lab, name):
    cell = f"from mixteach.explorers import explore\nexplore({name!r})"
    page = lab.open(lab.write(f"{name}.ipynb", cell))
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    outputs = jupyter.scroll_to(page, "explore(")
    reference, chance = explore(name), random.Random(name)
    for _ in range(40):
        control = chance.choice(list(reference.controls.values()))
        if hasattr(control, "options"):
            control.index = chance.randrange(len(control.options))
            outputs.get_by_role("combobox").select_option(control.label)
        elif hasattr(control, "min"):
            key, steps = chance.choice([("ArrowLeft", -1), ("ArrowRight", 1)])
            control.value += steps * control.step
            outputs.get_by_role("slider", name=control.description).press(key)
        else:
            control.value = not control.value
            outputs.get_by_role("checkbox").click()
    wait_for_quiet(outputs)
    drawn = re.search('src="(.*?)"', reference.view.value)[1]
    assert outputs.locator(".mixteach-view img").get_attribute("src") == drawn
    assert errors == []
    jupyter.close(page)
