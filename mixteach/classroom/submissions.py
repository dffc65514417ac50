"""Sorts the progress files that a class hands in by student."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from mixteach.classroom.class_list import ClassList
from mixteach.classroom.handed_in import HandedIn, Warn
from mixteach.classroom.roster import Roster, Student
from mixteach.classroom.uploads import Upload, uploads
from mixteach.display.words import series
from mixteach.exercises.catalogue import find
from mixteach.exercises.records import TASK_PREFIX, Event, merged, tidy_name


@dataclass
class Submission:
    """All of one student's work. `listed` is their entry on the class list, if any."""

    name: str
    listed: Student | None
    events: Sequence[Event]


@dataclass
class _Claim:
    """Whose a file seems to be."""

    file: HandedIn
    upload: Upload | None
    listed: Student | None = None
    grounds: tuple[bool, bool] = (False, False)  # the platform's word, and a typed id

    @property
    def typed(self) -> str:
        return self.file.download.student


def roster_for(files: Sequence[HandedIn], table: ClassList, column: str | None) -> Roster:
    """The class list, with its columns told apart by what the students typed."""
    moodle = [one.uploader for one in uploads(files) if one and not one.uploader.in_canvas]
    typed = [file.download.student for file in files]
    return Roster(table, typed, [uploader.name for uploader in moodle], column)


def by_student(
    files: Sequence[HandedIn], warn: Warn, roster: Roster | None = None
) -> list[Submission]:
    """In order of name. `warn` hears of each file that deserves a look."""
    claims = [_Claim(*one) for one in zip(files, uploads(files), strict=True)]
    if roster:
        for claim in claims:
            _find_on_the_list(claim, roster, warn)
        _settle_rivals(claims, warn)
    students: dict[Hashable, Submission] = {}
    first_seen: dict[str, tuple[Hashable, HandedIn]] = {}  # by event id
    for claim, name in zip(claims, _names(claims, warn), strict=True):
        file, key = claim.file, claim.listed or _folded(name)
        events = file.download.events
        sources = [first_seen.setdefault(event.id, (key, file)) for event in events]
        if copied := next((source for owner, source in sources if owner != key), None):
            warn(
                f"Check: {file.shown} repeats work from {copied.shown} under another name. "
                "Both count."
            )
        _check_exercises(file, warn)
        if earlier := students.get(key):
            events = merged([*earlier.events, *events])
            if len(events) == len(earlier.events):
                warn(f"Repeated: {file.shown} adds nothing to the work of {earlier.name}.")
            else:
                warn(f"Merged: {file.shown} is a further file from {earlier.name}.")
            name = earlier.name
        students[key] = Submission(name, claim.listed, events)
    return sorted(students.values(), key=lambda one: _folded(one.name))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _check_exercises(file: HandedIn, warn: Warn) -> None:
    begun = {event.exercise for event in file.download.events}
    if unknown := [one for one in begun if not (one.startswith(TASK_PREFIX) or find(one))]:
        warn(
            f"Check: {file.shown} has exercises that this release lacks, such as "
            f'"{tidy_name(min(unknown))}". Its other work counts. '
            "For exercises of your own, give --course."
        )


def _find_on_the_list(claim: _Claim, roster: Roster, warn: Warn) -> None:
    """The platform knows who uploaded a file, so its word goes before the typed name."""
    shown, named = claim.file.shown, roster.called(claim.typed)
    uploaders = roster.uploading_as(claim.upload.uploader) if claim.upload else []
    if uploaders and named and not set(named) & set(uploaders):
        warn(
            f'Check: {shown} bears the name "{claim.typed}", but was uploaded by '
            f"{uploaders[0].name}. It counts for the uploader."
        )
    possible = [one for one in named if one in uploaders] or uploaders or named
    if len(possible) > 1:
        lines = series([str(roster.line_of(one.place)) for one in possible[:9]])
        warn(f"Check: {shown} fits several students, on lines {lines} of the list.")
    elif possible:
        [claim.listed] = possible
        claim.grounds = bool(uploaders), claim.listed in roster.with_id(claim.typed)


def _settle_rivals(claims: Sequence[_Claim], warn: Warn) -> None:
    """Two uploaders are two people. One keeps the match only on better grounds."""
    rivals = defaultdict(list)
    for claim in claims:
        if claim.listed and claim.upload:
            rivals[claim.listed, claim.upload.batch].append(claim)
    for (student, _), found in rivals.items():
        best = max(claim.grounds for claim in found)
        winners = {claim.upload for claim in found if claim.grounds == best}
        for claim in found:
            if winners != {claim.upload}:
                claim.listed = None
                warn(
                    f"Check: {claim.file.shown} and another person's upload both fit "
                    f"{student.name}, so this one is left unmatched."
                )


def _names(claims: Sequence[_Claim], warn: Warn) -> list[str]:
    """A name for each file's student, which no other unlisted student has."""
    namesakes = defaultdict(list)
    for at, claim in enumerate(claims):
        if not claim.listed:
            namesakes[_folded(claim.typed)].append(at)
    names = [claim.listed.name if claim.listed else claim.typed for claim in claims]
    for places in namesakes.values():
        people = _people([claims[at] for at in places])
        if len(set(people)) > 1:
            warn(
                f'Check: {len(set(people))} people may have typed "{names[places[0]]}". '
                "They are kept apart."
            )
            for at, person in zip(places, people, strict=True):
                names[at] += f" ({person})"
    return names


def _people(namesakes: Sequence[_Claim]) -> list[str]:
    """What tells apart the makers of files that bear one name.

    An id is one person's, unless two uploaders in one zip gave it. So is a name on files
    that share work.
    """
    is_an_id = re.search(r"[\d@]", namesakes[0].typed)
    found = {claim.upload for claim in namesakes if claim.upload}
    if is_an_id and len({upload.batch for upload in found}) == len(found):
        return [""] * len(namesakes)
    people, maker = {}, dict[str, str]()  # by place, and by event id
    # A later download holds the earlier ones, so the longest goes first.
    order = [(not one.upload, -len(one.file.download.events)) for one in namesakes]
    for at, claim in sorted(enumerate(namesakes), key=lambda one: order[one[0]]):
        ids = [event.id for event in claim.file.download.events]
        if claim.upload:
            people[at] = tidy_name(str(claim.upload.uploader))
        else:
            people[at] = next(filter(None, map(maker.get, ids)), claim.file.shown)
        maker |= dict.fromkeys(ids, people[at])
    return [people[at] for at in range(len(namesakes))]
