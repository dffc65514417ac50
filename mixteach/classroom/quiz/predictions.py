"""The lessons' predictions, read from their notebooks, to be asked as polls."""

import ast
from collections.abc import Iterable, Iterator, Sequence

from bs4 import BeautifulSoup, PageElement, Tag

from mixteach.classroom.quiz.writing import Poll
from mixteach.course.notebooks import read_notebook
from mixteach.curriculum import Lesson, shipped
from mixteach.display.prose import asks, markdown_html


def polls_in(lessons: Iterable[Lesson]) -> dict[str, list[Poll]]:
    """By the title of each lesson that has any."""
    found = {str(one): list(_polls(list(_blocks(one)), one.number)) for one in lessons}
    return {title: polls for title, polls in found.items() if polls}


def _blocks(lesson: Lesson) -> Iterator[Tag]:
    """The lesson's prose, with a <select> wherever it offers a prediction's options."""
    for cell in read_notebook(lesson.own or shipped("lessons") / lesson.filename).cells:
        if cell.cell_type == "markdown":
            soup = BeautifulSoup(markdown_html(cell.source), "html.parser")
            yield from soup.find_all(True, recursive=False)
        elif cell.cell_type == "code" and (options := _options(cell.source)):
            offered = Tag(name="select")
            for words in options:
                offered.append(option := Tag(name="option"))
                option.string = words
            yield offered


def _options(code: str) -> list[str]:
    """Those that are written out in the call, as the cell is not run."""
    try:
        statements = ast.parse(code).body
    except SyntaxError:  # such as a magic, or a gap for the student to fill
        return []
    match statements:
        case [*_, ast.Expr(ast.Call(ast.Name("predict"), arguments))]:
            written = [str(one.value) for one in arguments if isinstance(one, ast.Constant)]
            return written if len(written) == len(arguments) else []
    return []


def _polls(blocks: Sequence[Tag], lesson: int) -> Iterator[Poll]:
    places = [at for at, block in enumerate(blocks) if asks(block)]
    for number, (at, end) in enumerate(zip(places, [*places[1:], None], strict=False), 1):
        options = [one for block in blocks[at + 1 : at + 2] for one in block("option")]
        # An open question that starts its paragraph leans on the one before.
        opens = not options and str(blocks[at]).startswith("<p><strong>")
        leans = opens and at > 0 and blocks[at - 1].name == "p"
        reveal = next((one for one in blocks[at:end] if one.name == "details"), None)
        yield Poll(
            f"Lesson {lesson:02}, prediction {number}",
            _standing_alone(blocks[at - leans : at + 1]),
            _standing_alone(reveal.contents if reveal else []),
            tuple(option.decode_contents() for option in options),
        )


def _standing_alone(blocks: Iterable[PageElement]) -> str:
    """The platform has none of the files that lie beside a lesson."""
    soup = BeautifulSoup("".join(map(str, blocks)), "html.parser")
    for beside in soup.select("a:not([href*='://']), img:not([src*='://'])"):
        beside.unwrap()
    for heading in soup("summary"):
        heading.decompose()
    return str(soup).strip()
