"""A small course for tests of the page, so that they do not hang on a lesson's wording."""

import io
import json
import re
from contextlib import redirect_stdout

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from mixteach.site.build import build

DATA = re.compile(r'(?<=id="lesson-data">).*?(?=</script>)')
SUMS = {
    "start": "import numpy as np\n\nnp.random.seed(1)\nfound = [2]\nprint(found)",
    "draw": "print(np.random.randint(1000))",
    "apart": "print('apart')",
    "grow": "found.append(found[-1] * 3)\nprint(found)",
    "total": "print(sum(found), np.random.randint(1000))",
}
TASK = """from mixteach.exercises import task


def my_posterior(prior, densities):
    return ...


task("bayes-rule", my_posterior)"""
FILLER = "\n\n".join(["Words to scroll past."] * 30)


def from_the_top(sources):
    """What each cell prints in plain Python, as far as the first that fails."""
    variables, printed = {}, []
    for source in sources:
        with redirect_stdout(stream := io.StringIO()):
            try:
                exec(source, variables)
            except Exception:
                break
        printed.append(stream.getvalue())
    return printed


def panel(module, call):
    return new_code_cell(f"from mixteach.{module} import {call.split('(')[0]}\n\n{call}")


def notebooks():
    text = new_markdown_cell
    sums = [
        new_code_cell(source, id=name, outputs=[new_output("stream", text=printed)])
        for (name, source), printed in zip(
            SUMS.items(), from_the_top(SUMS.values()), strict=True
        )
    ]
    task = new_code_cell(TASK, id="task")
    for aside in (sums[2], task):
        aside.metadata.tags = ["aside"]
    return {
        "start": [text("# Practice"), panel("exercises", "progress()")],
        "sums": [text("# Sums"), *sums, task, new_code_cell("len(found)", id="last")],
        "pictures": [
            text("# Pictures\n\nWhy?\n\n## Try"),
            panel("explorers", 'explore("bayes-table")'),
            panel("exercises", 'exercise("bayes-update")'),
            text(f"{FILLER}\n\nA [prior](glossary.ipynb#Prior)."),
            new_code_cell("pass", id="own"),
            panel("explorers", 'explore("fit-by-hand")'),
        ],
        "upload": [text("# Upload"), panel("report.upload", "YourResults()")],
        "project": [
            *(text("# Project\n\n## Analysis"), new_code_cell("", id="analysis")),
            *(text("## Report"), text("", id="report")),
        ],
        "glossary": [
            text("# Glossary\n\n### Odds\n\nFor and against.\n\n### Prior\n\nBefore.")
        ],
    }


def build_practice(folder, site):
    """It borrows the Python of a `site` that is built already, which is the slow part."""
    paths = []
    for name, cells in notebooks().items():
        paths.append(folder.with_name(f"{name}.ipynb"))
        metadata = {"mixteach": {"workbook": True}} if name == "project" else {}
        nbformat.write(new_notebook(cells=cells, metadata=metadata), paths[-1])
    build(folder, paths)
    manifest = json.loads(DATA.search((site / "index.html").read_text("utf-8"))[0])[
        "manifest"
    ]
    for page in folder.glob("*.html"):
        html = page.read_text("utf-8")
        data = json.loads(DATA.search(html)[0]) | {"manifest": manifest}
        text = json.dumps(data).replace("<", r"\u003c")
        page.write_text(DATA.sub(lambda _, text=text: text, html), "utf-8")
    for file in (*site.glob("python/*"), *site.glob("pyodide*")):
        link = folder / file.relative_to(site)
        if not link.exists():
            link.symlink_to(file)
