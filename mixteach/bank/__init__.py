"""Exam problems, for `quiz --bank` and `worksheets --bank`. No website gets this folder."""

from importlib import import_module

from mixteach.exercises.registry import DEFINED

_TOPICS = ("one_subject", "samples", "measurements", "questionnaires")


def problems(lesson: int | None = None) -> list[str]:
    """The names of one lesson's problems, or of all. Each lesson's chief problem is first.

    >>> problems(3)[0]
    'exam-decision'
    """
    for topic in _TOPICS:
        import_module(f"mixteach.bank.{topic}")  # which defines its problems
    found = [
        one for one in DEFINED.values() if one.in_bank and lesson in (None, one.lesson)
    ]
    return [one.name for one in sorted(found, key=lambda one: one.lesson or 0)]
