"""A coding task, as a reader meets it on the website."""

from tests.site.hosting import cell, run, says, source, turn_to


def test_a_task_is_checked_and_saved_with_no_heavy_library(host, reader):
    page = reader().new_page()
    page.goto(host.page("03"))
    task = cell(page, "def my_posterior")
    starter = source(task)
    wording = page.locator(".panel.task").first
    run(task)
    says(wording.locator(".mixteach-status"), "Not tried")
    run(task, starter.replace("...", "densities / densities.sum(axis=1)[:, None]"))
    says(task, "That ignores the prior")
    run(task, starter.replace("...", "prior * densities / (densities @ prior)[:, None]"))
    says(wording, "Solved · 2 attempts")
    heavy = ("sympy", "scipy", "pandas")
    assert not [path for path, _ in host.sent if any(name in path for name in heavy)]
    turn_to(page, "Start here")
    says(page.locator(".panel.progress"), "“Write Bayes' rule”: solved.")
