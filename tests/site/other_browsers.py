"""A student's main path in Firefox and WebKit: python -m tests.site.other_browsers SITE.

It needs geckodriver, and Debian's firefox-esr and webkit2gtk-driver. Without a screen, put
`xvfb-run -a` before it. Selenium drives them, as Playwright drives only its own builds.
"""

import shutil
import socket
import sys
import tempfile
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.site.hosting import PATIENCE, hosting

FAILURE = "return document.querySelector('#failed:not([hidden])')?.innerText"


def firefox(deaf):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.add_argument("-headless")
    # Its calls home go to a proxy that refuses them.
    options.proxy = webdriver.Proxy({"httpProxy": deaf, "sslProxy": deaf})
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit(_):
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk*/MiniBrowser")))
    options.add_argument("--automation")
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
    return webdriver.WebKitGTK(options, service)


class Student:
    def __init__(self, driver):
        self.driver = driver

    def until(self, script, *given):
        def found(driver):
            assert not (failure := driver.execute_script(FAILURE)), failure
            return driver.execute_script(script, *given)

        return WebDriverWait(self.driver, PATIENCE / 1000).until(found, (script, given))

    def sees(self, selector, words=""):
        return self.until(
            """return [...document.querySelectorAll(arguments[0])]
              .find(it => it.checkVisibility() && it.innerText.includes(arguments[1]))""",
            selector,
            words,
        )

    def clicks(self, selector, words=""):
        found = self.sees(selector, words)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", found)
        ActionChains(self.driver).click(found).perform()

    def types(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def runs(self, code):
        self.clicks(".CodeMirror")
        select_all = ActionChains(self.driver).key_down(Keys.CONTROL).send_keys("a")
        select_all.key_up(Keys.CONTROL).perform()
        self.types(code)
        self.sees(".CodeMirror", code)
        self.clicks(".cell button", "Run")


def main_path(student, host):
    """Yields the name of each step once it has worked."""
    student.driver.set_window_size(1280, 900)
    student.driver.get(host.page("03"))
    for prior, posterior in (("0.1", "0.3077"), ("0.5", "0.8000")):
        student.clicks("#bayes-table [type=text]")
        student.types(prior, Keys.ENTER)
        student.sees("#bayes-table", posterior)
    yield "a slider"
    question = student.sees(".panel", "Update the prior").get_attribute("data-cell")
    student.clicks(f".panel[data-cell='{question}'] [type=text]")
    student.types("2/5", Keys.ENTER)
    student.sees(".mixteach-status", "Solved")
    yield "a question"
    student.runs("while True: pass")
    student.clicks(".cell button", "Stop")
    student.runs("import matplotlib.pyplot as p; p.title('$x^2$'); print(6 * 7)")
    student.sees(".cell:has(.output img) .outputs", "42")
    yield "an endless loop stopped, then a plot"
    student.runs("import pandas, scipy.linalg as s; s.det(pandas.DataFrame([[1.5]]))")
    student.sees(".cell .outputs", "1.5")
    yield "pandas and SciPy"
    student.driver.execute_script("window.sameDocument = true")
    student.clicks("footer [rel=next]")
    student.sees("h1", "04")
    student.until("return window.sameDocument && mixteach.idle")
    student.clicks("main a[href^=glossary]")
    student.sees("#term")
    student.driver.back()
    student.sees("h1", "03")
    yield "the next lesson, a term, and Back"
    student.driver.refresh()
    student.sees(".CodeMirror", "scipy.linalg")
    student.sees(".mixteach-status", "Solved")
    yield "work kept over a reload"
    student.clicks("#present")
    student.types(Keys.ARROW_RIGHT)
    student.sees("#screen", "2 /")
    yield "Present"


def main(site, *names):
    with hosting(Path(site).resolve()) as host, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for start in (
            one for one in (firefox, webkit) if one.__name__ in (names or [one.__name__])
        ):
            with start(f"127.0.0.1:{deaf.getsockname()[1]}") as driver:
                try:
                    for step in main_path(Student(driver), host):
                        print(f"{start.__name__}: {step}", flush=True)
                finally:
                    last = Path(tempfile.gettempdir(), f"mixteach-{start.__name__}.png")
                    driver.save_screenshot(last)
                    print(f"Its last screen is {last}")


if __name__ == "__main__":
    main(*sys.argv[1:])
