"""What every panel shares, shown on the smallest one that uses the whole contract."""

import pytest
from playwright.sync_api import expect

from tests.browser import jupyter

MIRROR = '''
from mixteach.display import assets
from mixteach.display.panel import Panel
from mixteach.display.still import Still

SCRIPT = """
import { make } from "./display/dom.js";
export default function render(element, host) {
  const [box, said] = [make("input"), make("output", {}, host.opening.words)];
  const onclick = async () => {
    const reply = await host.ask({ bytes: new TextEncoder().encode(box.value) });
    said.value = new TextDecoder().decode(reply.bytes);
  };
  host.listen(({ words }) => { said.value = words; });
  element.append(box, make("button", { onclick }, "Reverse"), said);
}
"""
stored = assets.source
assets.source = lambda path: SCRIPT if path == "mirror.js" else stored(path)

class Mirror(Panel):
    module, words = "mirror.js", "ready"
    def opening(self):
        return {"words": self.words}
    def answer(self, message):
        self.words = message["bytes"].decode("ascii")[::-1]
        return {"bytes": self.words.encode()}
    def still(self):
        return Still("<p>A still</p>", "A still")

mirror = Mirror()
mirror
'''


@pytest.fixture
def page(lab, request):
    page = lab.open(lab.write(f"{request.function.__name__}.ipynb", MIRROR))
    yield page
    jupyter.close(page)


def reverse(outputs, text):
    outputs.get_by_role("textbox").fill(text)
    outputs.get_by_role("button", name="Reverse").click()


def test_messages_run_both_ways_and_a_reloaded_page_is_up_to_date(page):
    outputs = jupyter.scroll_to(page, "Mirror")
    said = outputs.locator("output")
    expect(said).to_have_text("ready")
    expect(outputs.get_by_text("A still")).to_be_hidden()
    reverse(outputs, "é")
    expect(outputs).to_contain_text("could not answer. UnicodeDecodeError")
    reverse(outputs, "stressed")
    expect(said).to_have_text("desserts")
    expect(outputs).not_to_contain_text("could not answer")
    jupyter.execute(page, "mirror.tell({'words': 'unasked'})")
    expect(said).to_have_text("unasked")
    jupyter.command(page, "docmanager:save")
    page.reload()
    expect(page.locator(".mixteach output")).to_have_text("desserts")


def test_plain_keys_stay_in_the_panel_and_ctrl_s_saves(lab, page):
    outputs = jupyter.scroll_to(page, "Mirror")
    reverse(outputs, "live")
    expect(outputs.locator("output")).to_have_text("evil")
    for key in ("d", "d", "b", "m", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".jp-Cell")).to_have_count(1)
    expect(outputs.get_by_role("button", name="Reverse")).to_be_focused()
    with page.expect_response(
        lambda reply: reply.request.method == "PUT" and "/api/contents/" in reply.url
    ) as saved:
        page.keyboard.press("Control+s")
    assert "A still" in (lab.folder / saved.value.json()["name"]).read_text("utf-8")
