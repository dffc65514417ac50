import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

import mixteach

PACKAGE = Path(mixteach.__file__).parent
LAYERS = [
    {"core", "symbolic", "arithmetic", "examples", "curriculum", "storage", "user_code"},
    {"display"},
    {"tables"},
    {"posteriors"},
    {"__init__"},
    {"models", "files", "population"},
    {"inference", "enzyme"},
    {"explorers", "exercises", "predictions", "report"},
    {"bank", "course", "project"},
    {"site", "classroom"},
    {"commands"},
    {"cli"},
    {"__main__"},
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{path} has a relative import"
            for alias in node.names:
                top, part, *_ = f"{getattr(node, 'module', '')}.{alias.name}.".lstrip(
                    "."
                ).split(".")
                if top == "mixteach":
                    yield part if part in DEPTH else "__init__"


def test_imports_run_one_way():
    upward = [
        (str(path.relative_to(PACKAGE)), target)
        for path in PACKAGE.rglob("*.py")
        for part in [path.relative_to(PACKAGE).parts[0].removesuffix(".py")]
        for target in imported_parts(path)
        if target != part and DEPTH[target] >= DEPTH[part]
    ]
    assert upward == []


def test_no_files_import_each_other():
    paths = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path
        for path in PACKAGE.rglob("*.py")
    }
    paths = {name.removesuffix(".__init__"): path for name, path in paths.items()}
    needs = {name: set() for name in paths}
    for name, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            for alias in (
                node.names if isinstance(node, ast.Import | ast.ImportFrom) else ()
            ):
                module = getattr(node, "module", alias.name)
                inner = f"{module}.{alias.name}"
                needs[name] |= {inner if inner in paths else module} - {name}
    assert "mixteach.core.checks" in needs["mixteach.core.bayes"]
    graphlib.TopologicalSorter(needs).prepare()  # raises, and names the cycle


@pytest.mark.parametrize("module", ["mixteach", "mixteach.cli"])
def test_nothing_heavy_is_loaded(module):
    script = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"matplotlib", "sympy", "pandas", "ipywidgets", "scipy"} & set(loaded)


def test_one_file_alone_imports_a_widget_library_or_ipython():
    library = re.compile(
        r"^\s*(from|import) (anywidget|ipywidgets|traitlets|IPython)\b", re.M
    )
    users = [
        path for path in PACKAGE.rglob("*.py") if library.search(path.read_text("utf-8"))
    ]
    assert users == [PACKAGE / "display" / "jupyter.py"]
