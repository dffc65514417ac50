"""A reader's own data file, opened by a code cell on the website."""

import pandas as pd

from tests.site.hosting import cell, ready, run, says, write


def add(page, *files):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Add a data file").click()
    chooser.value.set_files(files)
    says(page.locator("#your-files"), files[-1].name)


def test_a_file_lasts_through_a_stop_and_a_new_version_replaces_it(host, reader, tmp_path):
    file, huge = tmp_path / "my <b>é.txt", tmp_path / "huge.csv"
    file.write_text("first")
    with huge.open("wb") as sparse:
        sparse.truncate(100_000_001)
    page = reader().new_page()
    page.goto(host.page("03"))
    add(page, file, huge)  # before Python has started
    says(page.locator("#your-files"), "huge.csv is too large, at over 100 MB. Cells can")
    above, below = page.locator(".cell").all()[:2]
    write(above, f"text = open({file.name!r}).read()")
    assert run(below, "print(text)").strip() == "first"

    file.write_text("second")
    add(page, file)
    assert run(below).strip() == "second"

    write(below, "while True: pass")
    below.get_by_role("button", name="Run").click()
    below.get_by_role("button", name="Stop").click()
    ready(page)
    assert run(below, "print(text)").strip() == "second"


def test_lesson_17_analyses_a_workbook(host, reader, tmp_path):
    levels = [*range(10, 40), *range(200, 220), -99]
    table = pd.DataFrame({"id": range(len(levels)), "Level": levels})
    table.to_excel(tmp_path / "mine.xlsx", index=False)
    page = reader().new_page()
    page.goto(host.page("17"))
    study = 'study = project.real_project("mine.xlsx", "marker", "Level", missing=[-99])'
    forgotten = run(cell(page, "simulated_project"), study)
    assert "\nNoSuchFile: 'mine.xlsx'" in forgotten and "Add a data file" in forgotten
    add(page, tmp_path / "mine.xlsx")
    assert "Yes" in run(cell(page, "check_subjects"), "study.check_subjects(50)")
    choice = "K = 2; fit = study.fitter(record, K); study.check_classes(K)"
    assert "Yes" in run(cell(page, "check_classes"), choice)
    names = 'study.check_names(["low", "high"], share=20 / 50)'
    assert "Yes. 0.4 is the last" in run(cell(page, "study.check_names"), names)
