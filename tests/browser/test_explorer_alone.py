"""An explorer on a plain page, where a test decides when Python answers."""

import io
import random

import pytest
from PIL import Image
from playwright.sync_api import expect

from mixteach.explorers import explore
from mixteach.explorers.picture import View
from mixteach.explorers.scene import Dropdown, Slider
from tests.browser import static
from tests.browser.explorer import box, png_shown, settled, type_value

PRIOR = "prior π for fast"


@pytest.fixture
def new_page(browser):
    pages, errors = [], []

    def opened(width=900, **options):
        pages.append(browser.new_page(viewport={"width": width, "height": 1200}, **options))
        pages[-1].on("pageerror", lambda error: errors.append(error))
        return pages[-1]

    yield opened
    for page in pages:
        page.close()
    assert errors == []


def live(page, explorer):
    panel = static.mount(page, explorer)
    static.connect(page)
    return panel


def wait_for_picture(panel, explorer, view):
    """Until the page shows the very bytes that Python draws for this view."""
    wanted = list(explorer.picture.frame(explorer.values, view).png)
    for _ in range(300):
        panel.page.wait_for_timeout(100)
        if list(png_shown(panel)) == wanted:
            return
    raise AssertionError(f"The picture for {explorer.values} and {view} never came.")


def test_what_is_done_before_python_is_ready_is_honoured_by_a_fresh_object(new_page):
    page, later = new_page(), explore("bayes-table")
    panel = static.mount(page, explore("bayes-table"), later)
    expect(settled(panel)).to_contain_text("to 0.6316")
    panel.get_by_role("slider", name=PRIOR).press("ArrowRight")
    type_value(panel, "density if slow", "4%")
    expect(panel.locator(".mixteach-words")).to_have_css("opacity", "0.35")
    assert page.evaluate("sent") == []
    static.connect(page)
    expect(settled(panel)).to_contain_text("to 0.4733")  # 0.0248 / (0.0248 + 0.0276)
    assert later.values == {"prior": 0.31, "fast": 0.08, "slow": 0.04}


def test_a_page_reads_the_settings_and_gives_them_to_another(new_page):
    first, second = new_page(), new_page()
    panel = live(first, explore("simulated-cohort"))
    first.evaluate("addEventListener('mixteach-settings', () => link = offered.settings())")
    type_value(panel, "separation", "3")
    expect(box(panel, "separation")).to_have_value("3.00")
    panel.get_by_role("checkbox").click()
    link = first.evaluate("link")
    assert link == {"separation": "3.00", "reveal": "true"}
    twin = static.mount(second, explore("simulated-cohort"))
    second.evaluate("link => offered.set(link)", link | {"unknown": "1"})
    static.connect(second)
    expect(settled(twin)).to_have_text(settled(panel).text_content())


def test_a_slider_under_the_pointer_is_drawn_ahead_and_then_needs_no_python(new_page):
    page = new_page()
    panel = live(page, explore("bayes-table"))
    type_value(panel, "density if slow", "0.04")
    expect(settled(panel)).to_contain_text("to 0.4615")  # 0.024 / (0.024 + 0.028)
    prior = panel.get_by_role("slider", name=PRIOR)
    prior.hover()
    page.wait_for_function(
        "sent.some(message => message.ahead?.some(at => at.prior === 1 && at.slow > 0.03))"
    )
    static.connect(page, "waiting")
    for _ in range(20):
        prior.press("ArrowRight")
    expect(settled(panel)).to_contain_text("to 0.6667")  # 0.08 / (0.08 + 0.04)


@pytest.mark.parametrize("name", ["three-subjects", "simulated-cohort"])
def test_hurried_moves_end_on_the_picture_that_python_draws(new_page, name):
    panel, reference = live(new_page(), explore(name)), explore(name)
    chance = random.Random(name)
    wait_for_picture(panel, reference, View())
    for _ in range(40):
        key, control = chance.choice(list(reference.picture.controls.items()))
        knob = reference.controls[key]
        if isinstance(control, Dropdown):
            knob.value = shown = chance.choice(list(control.options))
            panel.get_by_role("combobox").select_option(shown)
        elif not isinstance(control, Slider):
            knob.value = not knob.value
            panel.get_by_role("checkbox").click()
        elif chance.random() < 0.3:
            knob.value = control.nearest(chance.uniform(control.low, control.high))
            type_value(panel, control.label, str(knob.value))
            settled(panel)
        else:
            press, steps = chance.choice([("ArrowLeft", -1), ("ArrowRight", 1)])
            knob.value = control.nearest(knob.value + steps * control.step)
            panel.get_by_role("slider", name=control.label).press(press)
    wait_for_picture(panel, reference, View())


def test_a_range_grows_for_a_typed_value_and_the_button_takes_it_back(new_page):
    explorer = explore("bayes-table")
    panel = live(new_page(), explorer)
    slider = panel.get_by_role("slider", name="density if fast")
    type_value(panel, "density if fast", "0.88")
    expect(settled(panel)).to_contain_text("to 0.9496")  # 0.264 / (0.264 + 0.014)
    expect(slider).to_have_value("0.88")
    panel.get_by_role("button", name="Back to the example").click()
    expect(slider).to_have_attribute("max", "0.2")
    wait_for_picture(panel, explore("bayes-table"), View())


def test_a_box_is_wide_enough_for_its_number(new_page):
    tiny = [1e-7 * value for value in (1, 1.2, 1.1, 0.9, 1.3, 5, 5.5, 4.8, 5.2, 6) * 3]
    panel = live(new_page(), explore("fit-by-hand", data=tiny))
    for each in panel.get_by_role("textbox").all():
        assert each.evaluate("box => box.scrollWidth <= box.clientWidth")
    assert len(box(panel, "mean").first.input_value()) > 8


def test_the_picture_follows_the_screen_the_column_and_the_theme(new_page):
    page, explorer = new_page(device_scale_factor=3), explore("bayes-table")
    panel = live(page, explorer)
    image = panel.get_by_role("img")
    expect(image).to_have_js_property("naturalWidth", 2400)
    page.set_viewport_size({"width": 366, "height": 1200})
    expect(image).to_have_js_property("naturalWidth", 3 * 360)
    assert image.bounding_box()["width"] == 360  # so its text is not shrunk
    assert page.evaluate("document.documentElement.scrollWidth") == 366
    page.evaluate("document.documentElement.style.colorScheme = 'dark'")
    wait_for_picture(panel, explorer, View(360, 3, dark=True))
    assert (
        max(Image.open(io.BytesIO(png_shown(panel))).convert("RGB").getpixel((0, 0))) < 30
    )


def test_a_panel_that_a_page_widens_is_drawn_sharper_and_keeps_to_its_height(new_page):
    page = new_page(width=1606)
    image = live(page, explore("bayes-table")).get_by_role("img")
    page.add_style_tag(content="main { --mixteach-width: none }")
    expect(image).to_have_css("width", "1600px")
    expect(image).to_have_js_property("naturalWidth", 1600)
    page.add_style_tag(content="main { --mixteach-picture-height: 400px }")
    assert image.bounding_box()["height"] == pytest.approx(400, abs=1)


@pytest.mark.parametrize("by", ["mouse", "finger"])
def test_the_point_on_the_triangle_is_dragged_to_the_middle(new_page, by):
    page = new_page(has_touch=by == "finger", device_scale_factor=2)
    panel = live(page, explore("triangle"))
    grip = panel.locator(".mixteach-grip").first

    def place_at(first, second):
        type_value(panel, "class 2", second)
        type_value(panel, "class 1", first)
        expect(settled(panel)).to_contain_text(f"({first}, {second},")
        edges = grip.bounding_box()
        return edges["x"] + edges["width"] / 2, edges["y"] + edges["height"] / 2

    end, start = place_at("0.30", "0.40"), place_at("0.80", "0.10")
    if by == "mouse":
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=10)
        page.mouse.up()
    else:
        screen = page.context.new_cdp_session(page)
        for kind, at in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
            points = [{"x": x, "y": y} for x, y in at]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(settled(panel)).to_contain_text("(0.30, 0.40, 0.30)")
    expect(box(panel, "class 1")).to_have_value("0.30")
    expect(panel.get_by_role("slider", name="class 2")).to_have_value("0.4")


def test_a_refit_waits_for_the_release_and_skips_what_was_passed(new_page):
    page = new_page()
    panel = live(page, explore("calibration"))
    page.wait_for_function("sent.length === 1")
    track = panel.get_by_role("slider").first.bounding_box()
    page.mouse.move(track["x"] + 20, middle := track["y"] + track["height"] / 2)
    page.mouse.down()
    page.mouse.move(track["x"] + track["width"], middle, steps=20)
    expect(panel.locator(".mixteach-words")).to_have_css("opacity", "0.35")
    page.mouse.up()
    settled(panel)
    assert page.evaluate("sent.length") == 2


@pytest.mark.parametrize(
    ("across", "down", "prior"), [(2, -90, 0.3), (0, 0, 0.8), (-60, 2, 0.6)]
)
def test_a_finger_taps_and_drags_a_slider_but_scrolls_from_it(
    new_page, across, down, prior
):
    page = new_page(width=360, has_touch=True, is_mobile=True)
    slider = static.mount(page, explore("bayes-table")).get_by_role("slider").first
    page.add_style_tag(content="main { margin-block: 300px 3000px }")
    track = slider.bounding_box()
    x, y = track["x"] + 0.78 * track["width"], track["y"] + track["height"] / 2
    path = [[{"x": x + across * at / 6, "y": y + down * at / 6}] for at in range(7)]
    screen = page.context.new_cdp_session(page)
    for kind, at in zip(["Start", *["Move"] * 6, "End"], [*path, []], strict=True):
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": at})
    page.wait_for_function("scrollY > 0" if down < 0 else "offered.settings().prior")
    assert float(slider.input_value()) == pytest.approx(prior, abs=0.07)
    assert float(box(page, PRIOR).input_value()) == float(slider.input_value())
