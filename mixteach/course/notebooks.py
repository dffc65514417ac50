"""The notebooks that students get: ours, or a course's choice of ours and its own."""

import json
import re
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote, unquote

import nbformat
from nbformat import NotebookNode

from mixteach.course.folder import Course
from mixteach.curriculum import (
    GLOSSARY,
    PROJECT,
    PROJECT_LESSON,
    START_PAGE,
    Lesson,
    notebooks,
    shipped,
)
from mixteach.exercises.catalogue import definition
from mixteach.exercises.posed import Posed
from mixteach.user_code import place

LOAD = 'import mixteach.course\n\nmixteach.course.load(".")\n'
ADDED = "mixteach-added"  # starts the id of each cell that is not in the lecturer's file
_LOADING = re.compile(r"""^(?:[\w.]+\.)?load\(["']\.["']\);?[ \t]*$\n?""", re.M)
_LINK = re.compile(r"\[([^\]]*)\]\(([^()/:#]+\.ipynb)(?:#[^)]*)?\)")
_EXERCISE = re.compile(r"""\bexercise\(\s*["']([^"']+)["'](?:[^)\d]*(\d+))?""")
_SENTENCE = re.compile(r" ?\S.*?(?:[.?](?= [A-Z*\[])|$)", re.M)
_CITATION = re.compile(r"\b[Ll]essons? \d\d(?:(?:,| and| or| to) \d\d)*")
_MAP = re.compile(r"^## The map\n.*?(?=^## |\Z)", re.M | re.S)
_ROUTE = re.compile(r"^## If you have 90 minutes\n.*?(?=^## |\Z)", re.M | re.S)


def read_notebook(path: Path) -> NotebookNode:
    if not path.is_file():
        raise ValueError(f"{place(path)} is missing.")
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise ValueError(f"{place(path)} is not a readable notebook: {error}") from None


def edition(notebook: NotebookNode) -> str:
    """Which text a notebook began as. A copy is stamped, so editing does not change it."""
    sources = json.dumps([cell.source for cell in notebook.cells])
    stamp = notebook.metadata.get("mixteach_edition")
    return str(stamp or sha256(sources.encode()).hexdigest()[:16])


def for_students(course: Course | None, loads: bool = True) -> dict[str, NotebookNode]:
    """By file name, in order, from the start page to the glossary.

    With `loads`, each cell that needs the course's code loads it from the notebook's
    folder, so that it runs first in a fresh kernel. Without, the host must load it.
    """
    if course:
        found = _of_course(course, loads)
    else:
        found = {path.name: read_notebook(path) for path in notebooks()}
    for notebook in found.values():
        notebook.metadata.pop("mixteach_edition", None)
        notebook.metadata["mixteach_edition"] = edition(notebook)
    return found


def as_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()


def _of_course(course: Course, loads: bool) -> dict[str, NotebookNode]:
    lessons = list(course.lessons.values())
    own = {path.name: path for path in course.own_notebooks}
    order = [START_PAGE, *(lesson.filename for lesson in lessons)]
    found = {
        name: read_notebook(own.get(name) or shipped("lessons") / name) for name in order
    }
    last = [GLOSSARY, PROJECT] if PROJECT_LESSON in course.lessons else [GLOSSARY]
    for (name, notebook), following in zip(found.items(), [*lessons, None], strict=True):
        prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
        if prose:
            ours = (shipped("lessons") / name).exists()
            onward = _onward(following, first=name == START_PAGE)
            prose[-1].source = _ending_with(onward, prose[-1].source, ours)
        for cell in prose:
            if name == START_PAGE and name not in own:
                cell.source = _start_page(cell.source, course)
            cell.source = _without_dead_links(cell.source, [*order, *last])
    for name in last:
        found[name] = read_notebook(shipped("lessons") / name)
        for cell in found[name].cells:
            cell.source = _without_dead_links(cell.source, order)
    _add_unshown_exercises(found, course)
    for name, notebook in found.items():
        for cell in outdated(notebook, course):  # or students would answer the old numbers
            cell.outputs, cell.execution_count = [], None
        for cell in notebook.cells:
            if cell.cell_type == "code":
                _set_loading(cell, loads, _needs_course(cell.source, name in own, course))
    return found


def _link(lesson: Lesson) -> str:
    title = re.sub(r"([\\`*\[\]<>|$&])", r"\\\1", lesson.title)
    return f"[{lesson.number:02} {title}]({quote(lesson.filename)})"


def _onward(following: Lesson | None, first: bool) -> str:
    if not following:
        return f"That is the end of the course. **[Back to the start page]({START_PAGE})**"
    link = _link(following)
    return f"**Begin with {link}.**" if first else f"**Next: {link}**"


def _ending_with(onward: str, text: str, ours: bool) -> str:
    """Our last line says where to go. A lecturer's is left alone, unless it says "Next"."""
    last = text.rstrip().rpartition("\n")[2]
    if _LINK.search(last) and (ours or last.startswith("**Next:")):
        return text.rstrip().removesuffix(last) + onward
    return text


def _start_page(text: str, course: Course) -> str:
    """Under the course's title, with a map of its lessons alone, and no route of ours."""
    asked = dict(re.findall(r"^\| \[.*\]\((\S+)\) \| (.*) \|$", text, re.M))
    rows = [
        f"| {_link(lesson)} | {asked.get(lesson.filename, '')} |"
        for lesson in course.lessons.values()
    ]
    table = "\n".join(["| Lesson | The question it answers |", "|:--|:--|", *rows])
    title = re.sub(r"([\\`*_\[\]<>$&])", r"\\\1", course.title)
    text = _without_absent_lessons(_ROUTE.sub("", text), course)
    text = re.sub(r"\A# .*", lambda _: f"# {title}", text)
    return _MAP.sub(lambda _: f"## The map\n\n{table}\n\n", text)


def _without_absent_lessons(text: str, course: Course) -> str:
    """Drop each sentence that cites a lesson which the course lacks."""

    def kept(sentence: re.Match[str]) -> str:
        cited = re.findall(r"\d\d", " ".join(_CITATION.findall(sentence[0])))
        return sentence[0] if all(int(one) in course.lessons for one in cited) else ""

    return _SENTENCE.sub(kept, text)


def _without_dead_links(text: str, present: list[str]) -> str:
    return _LINK.sub(lambda link: link[0 if unquote(link[2]) in present else 1], text)


def code_of(found: dict[str, NotebookNode]) -> str:
    cells = [cell for notebook in found.values() for cell in notebook.cells]
    return "\n".join(cell.source for cell in cells if cell.cell_type == "code")


def mentions(code: str, name: str) -> bool:
    return bool(re.search(f"""["']{re.escape(name)}["']""", code))


def outdated(notebook: NotebookNode, course: Course) -> Iterator[NotebookNode]:
    """The cells that store one of the course's exercises as it no longer reads."""
    for cell in notebook.cells:
        texts = (one.get("data", {}).get("text/plain") for one in cell.get("outputs", ()))
        stored = {text for text in texts if text and text.startswith("Exercise: ")}
        calls = _EXERCISE.findall(cell.source) if stored else []
        if calls and all(name in course.exercises for name, _ in calls):
            present = {repr(Posed.of(name, int(variant or 0))) for name, variant in calls}
            if stored - present:
                yield cell


def _add_unshown_exercises(found: dict[str, NotebookNode], course: Course) -> None:
    """Progress counts every exercise, so each must be somewhere that it can be answered."""
    code = code_of(found)
    for number, name in enumerate(course.exercises):
        lesson = definition(name).lesson
        if mentions(code, name) or (lesson and lesson not in course.lessons):
            continue
        home = found[course.lessons[lesson].filename if lesson else START_PAGE]
        call = f"exercise({json.dumps(name, ensure_ascii=False)})"
        cell = nbformat.v4.new_code_cell(
            f"from mixteach.exercises import exercise\n\n{call}", id=f"{ADDED}-{number}"
        )
        if home.nbformat_minor < 5:  # cells have had ids only since then
            nbformat.v4.upgrade(home, 4, home.nbformat_minor)
        asking = [at for at, one in enumerate(home.cells, 1) if _asks(one)]
        home.cells.insert(max(asking, default=len(home.cells)), cell)


def _asks(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(re.search(r"\bexercise\(", cell.source))


def _needs_course(source: str, own_notebook: bool, course: Course) -> bool:
    calls = "exercise|explore|progress|names" if own_notebook else "progress"
    named = (f'"{name}"' in source for name in (*course.exercises, *course.scenes))
    return any(named) or bool(re.search(rf"\b({calls})\(", source))


def _set_loading(cell: NotebookNode, loads: bool, needed: bool) -> None:
    if not loads:
        cell.source = _LOADING.sub("", cell.source)
    elif needed and not _LOADING.search(cell.source) and not cell.source.startswith("%%"):
        cell.source = f"{LOAD}\n{cell.source}"
