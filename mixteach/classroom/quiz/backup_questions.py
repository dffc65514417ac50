"""The question banks of a Moodle backup: its questions.xml."""

from collections.abc import Iterator, Sequence
from typing import Any

from mixteach.classroom.quiz import moodle
from mixteach.classroom.quiz.pools import Pool
from mixteach.classroom.quiz.writing import plain_name

NULL = "$@NULL@$"
COURSE_ID = 2
_MODULE_LEVEL = 70

Fields = dict[str, Any]


class Bank:
    def __init__(self, ids: Iterator[int]) -> None:
        self.ids = ids
        self.categories: list[Fields] = []

    def add(self, quiz: int, name: str, pools: Sequence[Pool]) -> list[int]:
        """Give a quiz a category for each pool, and return their ids."""
        parent = self._category(quiz, name, self._category(quiz, "top", 0))
        return [
            self._category(quiz, f"{at:02} {pool.title}", parent, pool)
            for at, pool in enumerate(pools, start=1)
        ]

    def _category(self, quiz: int, name: str, parent: int, pool: Pool | None = None) -> int:
        id_, questions = next(self.ids), moodle.questions(pool) if pool else ()
        entries = [one for each in questions for one in self._entries(each, next(self.ids))]
        self.categories.append(
            {
                "id": id_,
                "name": plain_name(name),
                "contextid": quiz,
                "contextlevel": _MODULE_LEVEL,
                "contextinstanceid": quiz,
                "info": "",
                "stamp": f"mixteach+{id_}",
                "parent": parent,
                "question_bank_entries": {"question_bank_entry": entries},
            }
        )
        return id_

    def _entries(
        self, question: moodle.Question, id_: int, parent: int = 0
    ) -> Iterator[Fields]:
        """Each gap of a cloze question is a question too, with that one as its parent."""
        kind = "multianswer" if question.gaps else question.kind
        gaps = {next(self.ids): gap for gap in question.gaps}
        hints = [{"id": next(self.ids), **_html(hint=hint)} for hint in question.hints]
        fields = {
            "id": id_,
            "parent": parent,
            "name": question.name,
            **_html(questiontext=question.text, generalfeedback=question.solution),
            "defaultmark": question.marks,
            "penalty": 0.3333333,
            "qtype": kind,
            "stamp": f"mixteach+{id_}",
            "createdby": NULL,
            "modifiedby": NULL,
            f"plugin_qtype_{kind}_question": self._of_its_kind(question, id_, list(gaps)),
            "question_hints": {"question_hint": hints},
        }
        version = {"id": id_, "version": 1, "status": "ready"}
        versions = {"question_versions": version | {"questions": {"question": fields}}}
        yield {"id": id_, "ownerid": NULL, "question_version": versions}
        for gap_id, gap in gaps.items():
            yield from self._entries(gap, gap_id, parent=id_)

    def _of_its_kind(self, question: moodle.Question, id_: int, gaps: list[int]) -> Fields:
        if gaps:
            return {"multianswer": {"id": id_, "sequence": ",".join(map(str, gaps))}}
        if question.kind == "essay":
            box = {"id": id_, "responseformat": "plain", "responsefieldlines": 15}
            return {"essay": box | _html(graderinfo=question.scheme, responsetemplate="")}
        answers = {next(self.ids): answer for answer in question.answers}
        rows = [
            {"id": key, "answertext": one.text, "answerformat": int(not one.tolerance)}
            | {"fraction": one.percent / 100, **_html(feedback=one.feedback)}
            for key, one in answers.items()
        ]
        if question.kind == "multichoice":
            options = {"id": id_, "layout": 1, "single": 1, "shuffleanswers": 1}
            return {
                "answers": {"answer": rows},
                "multichoice": options
                | {"answernumbering": "none", "showstandardinstruction": 0}
                | _html(
                    correctfeedback="", partiallycorrectfeedback="", incorrectfeedback=""
                ),
            }
        tolerances = [
            {"id": key, "answer": key, "tolerance": one.tolerance}
            for key, one in answers.items()
        ]
        return {
            "answers": {"answer": rows},
            "numerical_options": {"numerical_option": {"id": id_, "showunits": 3}},  # none
            "numerical_records": {"numerical_record": tolerances},
        }


def _html(**texts: str) -> Fields:
    return texts | {f"{field}format": 1 for field in texts}
