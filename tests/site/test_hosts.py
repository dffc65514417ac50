"""Real hosts sign students out, are republished, and send the wrong types."""

import pytest
from playwright.sync_api import expect

from tests.site.hosting import hosting, ready, run, says, type_prior

POISON = """async ([name, url]) =>
  (await caches.open(name)).put(url, new Response("<h1>Sign in</h1>"))"""
AS_AN_IPAD = """
Object.defineProperty(WorkerNavigator.prototype, "platform", { value: "MacIntel" });
"""
IPAD = "Mozilla/5.0 (Macintosh) AppleWebKit/605.1.15 Version/18.3 Safari/605.1.15"


def test_a_login_page_is_never_taken_for_a_package(reader, host):
    page = reader().new_page()
    page.goto(host.address + "glossary.html")
    [kept] = host.folder.glob("python/tqdm-*")  # as an earlier version of a site kept it
    page.evaluate(POISON, [f"mixteach {host.address}", f"{host.address}python/{kept.name}"])
    host.signed_out = [".wasm"]
    page.goto(host.page("03"))
    says(page.locator("#failed"), "sign in and try again")
    expect(page.locator("#bayes-table img:visible")).to_have_count(1)
    host.signed_out = ["pytz"]
    page.get_by_role("button", name="Try again").click()
    ready(page)
    code = page.locator(".cell").first
    assert "sign in and try again" in run(code, "import pytz")
    host.signed_out, host.refused = [], ["pytz"]
    assert "reload the page" in run(code, "import  pytz")
    host.refused = []
    assert run(code, "import pytz, tqdm\npytz.utc") == "<UTC>"


def test_an_ipad_gets_a_slider_within_its_budget_and_the_rest_on_demand(reader, host):
    context = reader(user_agent=IPAD)
    context.route(
        "**/boot.js",
        lambda route: route.fulfill(
            body=AS_AN_IPAD + route.fetch().text(), content_type="text/javascript"
        ),
    )
    page = context.new_page()
    page.goto(host.page("03"))
    says(type_prior(page, "0.1"), "0.3077")
    assert host.carried() < 14e6
    code = page.locator(".cell").first
    helper = "import pyodide_js\npyodide_js._module._PyEM_CountArgsPtr"
    assert run(code, helper) == "0"
    plot = """import io, matplotlib.pyplot as plt, numpy.polynomial, unittest.mock
title = plt.title(r"$\\sqrt{\\pi}$ wide", family="monospace", style="italic")
plt.savefig(io.BytesIO(), format="ps")
print(title.get_fontname(), "é".encode("cp1252"))"""
    assert run(code, plot).strip() == r"DejaVu Sans Mono b'\xe9'"


@pytest.mark.parametrize(
    ("fault", "value", "cause"),
    [
        ("refused", ["assets-"], "If the site has been updated, reload"),
        ("signed_out", ["page.js"], "sign in and reload"),
        ("types", {".js": "text/plain"}, "sends scripts as text/plain"),
    ],
)
def test_a_page_whose_scripts_do_not_load_names_the_cause(
    reader, cdn_site, fault, value, cause
):
    with hosting(cdn_site) as host:
        setattr(host, fault, value)
        page = reader().new_page()
        page.goto(host.page("03"))
        says(page.locator("#failed"), cause)
