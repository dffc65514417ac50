"""A Moodle backup (.mbz): a zip of XML files that mirror Moodle's tables.

It holds no users, dates of the course or gradebook settings, so a restore only adds. Each
quiz keeps its questions in a bank of its own, so a second restore shares none with the
first. A field that is left out takes Moodle's default.
"""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import count

from mixteach.classroom.quiz import moodle
from mixteach.classroom.quiz.backup_questions import COURSE_ID, NULL, Bank, Fields
from mixteach.classroom.quiz.term import Activity, Assignment, Link, Quiz, Section
from mixteach.classroom.quiz.writing import as_xml, plain_name, zipped
from mixteach.exercises.markup import to_html

SUFFIX = ".mbz"
HOW_TO_IMPORT = "In Moodle: More, Course reuse, Restore."
HOW_TO_SET = "Choose to merge the backup into your course, and keep the other settings."
# Moodle warns of a backup from a later release than its own, so this claims an early one.
_VERSION, _RELEASE = 2022112800, "4.1"
_MODULES = {Link: "url", Quiz: "quiz", Assignment: "assign"}
_DURING, _AT_ONCE, _WHILE_OPEN, _ONCE_CLOSED = 0x10000, 0x1000, 0x100, 0x10
_AFTERWARDS = _AT_ONCE | _WHILE_OPEN | _ONCE_CLOSED
_EMPTY = {
    "files.xml": "files",
    "groups.xml": "groups",
    "outcomes.xml": "outcomes_definition",
    "roles.xml": "roles_definition",
    "scales.xml": "scales_definition",
    "course/roles.xml": "roles",
}


def backup(title: str, sections: Sequence[Section], first: int = 1) -> bytes:
    """`first` is the number, in the lecturer's course, of the first of the sections."""
    ids = count(COURSE_ID + 1)  # one series serves every table, as a restore renumbers
    bank, title = Bank(ids), plain_name(title)
    files = {name: as_xml(root, {}) for name, root in _EMPTY.items()}
    listed: dict[str, list[Fields]] = {"section": [], "activity": []}
    for number, section in enumerate(sections, start=first):
        name = plain_name(section.name)
        entry = {"sectionid": number, "title": name}
        listed["section"].append(entry | {"directory": f"sections/section_{number}"})
        fields = {"id": number, "number": number, "name": name, "visible": 1}
        files[f"sections/section_{number}/section.xml"] = as_xml(
            "section", fields | {"summary": "", "summaryformat": 1}
        )
        for activity in section.activities:
            id_, module = next(ids), _MODULES[type(activity)]
            folder = f"activities/{module}_{id_}"
            entry = {"moduleid": id_, "sectionid": number, "modulename": module}
            listed["activity"].append(
                entry | {"title": plain_name(activity.name), "directory": folder}
            )
            for file, root, content in _files(activity, id_, number, bank):
                files[f"{folder}/{file}.xml"] = as_xml(root, content)
    course = {"id": COURSE_ID, "contextid": COURSE_ID, "fullname": title}
    course |= {"shortname": title[:100], "format": "topics", "theme": "", "startdate": 0}
    files["course/course.xml"] = as_xml("course", course | {"defaultgroupingid": 0})
    files["questions.xml"] = as_xml(
        "question_categories", {"question_category": bank.categories}
    )
    files["moodle_backup.xml"] = as_xml(
        "moodle_backup", {"information": _information(title, listed)}
    )
    return zipped(files)


def _information(title: str, listed: dict[str, list[Fields]]) -> Fields:
    settings: list[Fields] = [{"level": "root", "name": "activities", "value": 1}]
    for level, entries in listed.items():
        for name in (entry["directory"].partition("/")[2] for entry in entries):
            settings += [
                {"level": level, level: name, "name": f"{name}_{what}", "value": value}
                for what, value in (("included", 1), ("userinfo", 0))
            ]
    return {
        "name": f"mixteach{SUFFIX}",
        "moodle_version": _VERSION,
        "moodle_release": _RELEASE,
        "backup_version": _VERSION,
        "backup_release": _RELEASE,
        "backup_date": int(datetime.now().timestamp()),
        "mnet_remoteusers": 0,
        "original_wwwroot": "mixteach",
        "original_site_identifier_hash": "mixteach",
        "original_course_id": COURSE_ID,
        "original_course_format": "topics",
        "original_course_fullname": title,
        "original_course_shortname": title[:100],
        "original_course_startdate": 0,  # or Moodle would shift the dates
        "original_course_contextid": COURSE_ID,
        "original_system_contextid": 1,
        "details": {"detail": {"type": "course", "format": "moodle2", "mode": 10}},
        "contents": {
            "activities": {"activity": listed["activity"]},
            "sections": {"section": listed["section"]},
            "course": {"courseid": COURSE_ID, "title": title, "directory": "course"},
        },
        "settings": {"setting": settings},
    }


def _files(
    activity: Activity, id_: int, section: int, bank: Bank
) -> Iterator[tuple[str, str, Fields]]:
    """The name, root and content of each file of an activity."""
    module, before = _MODULES[type(activity)], len(bank.categories)
    fields: Fields = {
        "id": id_,
        "name": plain_name(activity.name),
        "intro": "",
        "introformat": 1,
    }
    match activity:
        case Link():
            fields |= {"externalurl": activity.address, "display": 5}  # straight there
            fields |= {"displayoptions": "a:0:{}", "parameters": "a:0:{}"}
        case Quiz():
            fields |= _quiz(activity, id_, bank)
        case Assignment():
            fields |= _assignment(activity)
    names = {"id": id_, "moduleid": id_, "modulename": module, "contextid": id_}
    yield module, "activity", names | {module: fields}
    visible = int(not (isinstance(activity, Quiz) and activity.hidden))
    place = {"sectionid": section, "sectionnumber": section}
    place |= {"visible": visible, "visibleold": visible}
    unset = {"idnumber": "", "groupingid": 0, "completionexpected": 0, "availability": NULL}
    yield "module", "module", names | {"version": _VERSION} | place | unset
    used = [{"id": category["id"]} for category in bank.categories[before:]]
    yield "inforef", "inforef", {"question_categoryref": {"question_category": used}}
    yield "roles", "roles", {}
    items = [] if isinstance(activity, Link) else [_grade_item(activity, id_)]
    yield "grades", "activity_gradebook", {"grade_items": {"grade_item": items}}


def _quiz(quiz: Quiz, id_: int, bank: Bank) -> Fields:
    slots = []
    categories = bank.add(id_, quiz.name, quiz.pools)
    for slot, (pool, category) in enumerate(zip(quiz.pools, categories, strict=True), 1):
        drawn = {"questioncategoryid": category, "includingsubcategories": False}
        reference: Fields = {"id": slot, "usingcontextid": id_, "questionscontextid": id_}
        reference |= {"component": "mod_quiz", "questionarea": "slot"}
        slots.append(
            {"id": next(bank.ids), "slot": slot, "page": 1, "maxmark": sum(pool.marks)}
            | {"question_set_reference": reference | {"filtercondition": json.dumps(drawn)}}
        )
    # Some questions are the same for all, so solutions wait for the closing date.
    solutions = _ONCE_CLOSED if quiz.due or quiz.hidden else _AFTERWARDS
    return {
        "intro": "<p>After your attempt, point at the mark by a box for its feedback.</p>",
        "timeopen": 0,
        "timeclose": _seconds(quiz.due),
        "overduehandling": "autosubmit",
        "preferredbehaviour": "deferredfeedback",
        "attempts_number": 1,
        "shuffleanswers": 1,
        "browsersecurity": "-",
        "reviewattempt": _DURING | _AFTERWARDS,
        "reviewcorrectness": _AFTERWARDS,
        "reviewmarks": _DURING | _AFTERWARDS,
        "reviewspecificfeedback": _AFTERWARDS,
        "reviewgeneralfeedback": solutions,
        "reviewrightanswer": solutions,
        "sumgrades": quiz.maximum,
        "grade": quiz.maximum,
        "question_instances": {"question_instance": slots},
    }


def _assignment(assignment: Assignment) -> Fields:
    settings = [
        ("assignsubmission", "file", "enabled", 1),
        ("assignsubmission", "file", "maxfilesubmissions", 5),
        ("assignsubmission", "file", "maxsubmissionsizebytes", 0),  # the site's limit
        ("assignfeedback", "comments", "enabled", 1),
    ]
    columns = "id", "subtype", "plugin", "name", "value"
    rows = [
        dict(zip(columns, (at, *one), strict=True)) for at, one in enumerate(settings, 1)
    ]
    return {
        "intro": moodle.shown(to_html(assignment.instructions)),
        "alwaysshowdescription": 1,
        "grade": assignment.maximum,
        "duedate": _seconds(assignment.due),
        **dict.fromkeys(("allowsubmissionsfromdate", "teamsubmission", "blindmarking"), 0),
        "plugin_configs": {"plugin_config": rows},
    }


def _grade_item(activity: Quiz | Assignment, id_: int) -> Fields:
    return {
        "id": id_,
        "itemname": plain_name(activity.name),
        "itemtype": "mod",
        "itemmodule": _MODULES[type(activity)],
        "itemnumber": 0,
        "gradetype": 1,  # a number
        "grademax": activity.maximum,
        "sortorder": 10**6 + id_,  # after the items that the course has
        **dict.fromkeys(("categoryid", "scaleid", "outcomeid"), NULL),
    }


def _seconds(moment: datetime | None) -> int:
    return int(moment.timestamp()) if moment else 0
