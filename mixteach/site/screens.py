"""Deals a lesson's blocks into the screens of its Present view, by structure alone."""

from collections.abc import Iterator, Sequence

from bs4 import Tag

from mixteach.display.prose import asks

Screen = list[Tag]
LINES = 13  # of text that can be read from the back of a room
LETTERS = 75  # to such a line


def screens(blocks: Sequence[Tag]) -> list[Screen]:
    """The opening question, the worked example, each prediction and reveal, the recap."""
    opening, *sections = _sections(blocks)
    coded = [section for section in sections if any(_is(one, "cell") for one in section)]
    named = [section for section in sections if _titled(section, "worked example")]
    example = next(iter(named or coded), None)
    title = [block for block in opening if block.name in ("h1", "p")][:2]
    dealt = [title, *_screens_of(opening, whole=False)]
    for section in sections:
        heading, *body = section
        if _titled(section, "recap"):
            dealt.append([heading, *(one for one in body if not _leads_on(one))])
        else:
            found = _screens_of(body, whole=section is example)
            dealt += [[heading, *screen] for screen in found]
    return [screen for screen in dealt if screen]


def _sections(blocks: Sequence[Tag]) -> list[list[Tag]]:
    sections: list[list[Tag]] = [[]]
    for block in blocks:
        if block.name == "h2":
            sections.append([])
        sections[-1].append(block)
    return sections


def _screens_of(blocks: Sequence[Tag], whole: bool) -> Iterator[Screen]:
    """Explorers, predictions and reveals; and if `whole`, the steps between them too."""
    question: Screen = []
    steps: Screen = []
    explored = False
    for block in blocks:
        if _is(block, "predict"):
            question = [*question, block]
            yield question
            continue
        if not (asks(block) or _is(block, "explore") or block.name == "details"):
            if not _is(block, "panel"):
                steps.append(block)
            continue
        evidence = [step for step in steps if _is(step, "cell")]
        if block.name == "details" and question and not explored:
            # A cell answers this prediction, so it must not share the question's screen.
            if len(question) == 1:  # with options, it has had its screen
                yield question
            if evidence:
                yield [question[0], *evidence]
        elif whole:
            yield from _paged(steps)
        steps = []
        if asks(block):
            question, explored = [block], False
        else:
            yield [*question[:1], block]
            explored = block.name != "details"
            question = question if explored else []
    if whole:
        yield from _paged(steps)


def _paged(blocks: Screen) -> Iterator[Screen]:
    """As few screens as hold them. A paragraph stays with its code or table."""
    steps: list[Screen] = []
    for block in blocks:
        if not steps or (block.name in ("p", "h3") and steps[-1][-1].name != "h3"):
            steps.append([])
        steps[-1].append(block)
    screen: Screen = []
    for step in steps:
        if screen and sum(map(_lines, screen + step)) > LINES:
            yield screen
            screen = []
        screen = screen + step
    if screen:
        yield screen


def _lines(block: Tag) -> float:
    if _is(block, "equation"):
        return 2.5
    code = sum(len(part.get_text().splitlines()) for part in block.find_all("pre"))
    rows = len(block.find_all("tr"))
    return 0.5 + (code + rows or 1 + len(block.get_text()) // LETTERS)


def _is(block: Tag, kind: str) -> bool:
    return kind in block.get_attribute_list("class")


def _titled(section: Sequence[Tag], words: str) -> bool:
    return words in section[0].get_text().lower()


def _leads_on(block: Tag) -> bool:
    return block.name == "p" and block.select_one("strong a") is not None
