from playwright.sync_api import expect

from mixteach.curriculum import LESSONS
from tests.browser import jupyter
from tests.browser.explorer import settled


def test_in_jupyter_a_reveal_waits_for_its_prediction(lab):
    page = lab.open(LESSONS[1].filename)
    narrower = page.get_by_label("Same peak, but narrower")
    settled(jupyter.scroll_to(page, 'explore("seen-labels")'))
    reveal = page.locator(".jp-MarkdownCell details")
    reveal.locator("summary").click()
    expect(page.get_by_text("Choose one first")).to_be_in_viewport()
    expect(reveal).not_to_have_attribute("open", "")
    narrower.check()
    reveal.locator("summary").click()
    expect(reveal).to_contain_text("You predicted: Same peak, but narrower")
    jupyter.close(page)
