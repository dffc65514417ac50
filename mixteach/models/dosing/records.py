"""From a table's rows to doses and samples, refusing what the model cannot describe.

There are two layouts. In NONMEM's, a row is either a dose or a sample. In the plain one,
every row is a sample, and repeats its subject's dose, which was given at time 0.
"""

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.display.words import counted
from mixteach.models.blocks.block import BoolArray
from mixteach.models.dosing.kinetics import Doses, history
from mixteach.models.dosing.samples import Samples
from mixteach.tables import InputError, Kind, Option, Study

VALUES, AMOUNTS = ("dv", "concentration"), ("amt", "dose")
FLAGS, ANALYTES = ("blq", "bql", "cens"), ("dvid", "ytype")
DURATIONS = ("dur", "tinf")
NUMBERS = ("time", *AMOUNTS, *VALUES, "evid", "mdv", "rate", "addl", "ii", "ss")
COLUMNS: dict[str, Kind] = {
    **dict.fromkeys((*NUMBERS, *FLAGS, *DURATIONS), "number"),
    **dict.fromkeys(("c", "cmt", *ANALYTES), "label"),
}
OPTIONAL = [name for name in COLUMNS if name != "time"]
SAME_TIME = 1e-13  # of the latest time: 0.1 + 0.2 and 0.3 differ only by rounding


def uncommented(study: Study) -> Study:
    """As with NONMEM's IGNORE=C, a C in the column C takes its row out."""
    levels = [level.upper() for level in study["c"].levels] if "c" in study else []
    if levels not in (["C"], ["0", "C"]):  # among other words, C is a category
        return study
    return study.only(study["c"].values != levels.index("C"), "marked C")


def _without_rounding(time: FloatArray) -> FloatArray:
    times, place = np.unique(time, return_inverse=True)
    same = np.diff(times, prepend=-np.inf) <= SAME_TIME * np.nan_to_num(abs(times)).max()
    return times[~same][(~same).cumsum() - 1][place]


class Records:
    """The checked rows of one table. Arrays have an entry for each row."""

    def __init__(self, study: Study, oral: bool, limit: float | None) -> None:
        self.study, self.oral, self.limit = study, oral, limit
        self.value_name, self.amount_name = self._either(VALUES), self._either(AMOUNTS)
        self.value = study[self.value_name].values
        self.plain = self.amount_name == "dose" and not self._column("evid").any()
        self.is_dose, self.is_drawn = self._plain_roles() if self.plain else self._roles()
        flagged = np.any([self._column(name) for name in FLAGS], axis=0)
        self.is_known = self.is_drawn & (~np.isnan(self.value) | flagged)
        self.is_sample = self.is_known & (self._column("mdv") == 0)
        timed = self.is_sample | (self.is_dose & ~self.plain)
        self.time = _without_rounding(study.numbers("time", timed))
        self._refuse_other_models()
        self.doses = self._doses()
        self.start = np.full(study.subjects.count, np.inf)
        np.minimum.at(self.start, self.doses.subject, self.doses.time)
        waited = self.time - self.start[study.subject]
        # The plain layout's time 0 is just after the dose, which only a bolus would show.
        # If no drug is found then, the sample was taken just before.
        at_once = self.plain and not oral and not self.doses.duration.any()
        found = ~flagged & (self.value != 0) & ~(self.value <= (limit or -np.inf))
        self.used = self.is_sample & ((waited > 0) | (at_once & found))
        self.below = self._below(flagged)

    def sampled(self) -> BoolArray:
        """Which rows belong to a subject who has a sample to fit."""
        return (np.bincount(self.study.subject, self.used) > 0)[self.study.subject]

    def samples(self) -> Samples:
        """Every subject must have been `sampled`."""
        subject, time = self.study.subject, self.time
        rows = np.flatnonzero(self.used)
        rows = rows[np.lexsort([time[rows], subject[rows]])]
        past = history(self.doses, subject[rows], time[rows], self._after_a_bolus()[rows])
        value = np.log(np.where(self.below, self.limit or 1, self.value)[rows])
        waited = time[rows] - self.start[subject[rows]]
        return Samples(subject[rows], waited, value, self.below[rows], past)

    def limit_to_fit(self) -> float | None:
        """A heap at the lowest value stands for samples that were too low to measure.

        If it lies at the limit, the limit is raised by a hair, to take it in.
        """
        measured = self.used & ~self.below
        values, times = np.unique(self.value[measured], return_counts=True)
        # Coarse rounding alone can make the lowest value twice as common as the next.
        heaped = len(values) > 3 and times[0] > 4 * times[1:4].max() + 1
        if not heaped or any(flag in self.study for flag in FLAGS):
            return self.limit
        if self.limit and np.isclose(values[0], self.limit, 1e-7, 0):
            return self.limit * (1 + 2e-7)
        raise InputError(
            f"{times[0]:,} samples have the lowest concentration, {values[0]:g}, as when "
            "those too low to measure are written as the limit of quantification, or as "
            "half of it",
            *("give that limit with ", Option("limit")),
            ", or add a column BLQ of zeros if they are all measurements",
        )

    def notes(self) -> list[str]:
        if_too_low = "if any was too low to measure, write 0 and give limit="
        left_out = {
            f"with no concentration ({if_too_low})": self.is_drawn & ~self.is_known,
            "with MDV 1 (if any was too low to measure, write MDV 0 and give limit=)": (
                self.is_known & ~self.is_sample
            ),
            "from no later than the first dose": self.is_sample & ~self.used,
        }
        notes = [
            f"Left out {counted(rows.sum(), 'sample')} {why}."
            for why, rows in left_out.items()
            if rows.any()
        ]
        if below := (self.below & self.used).sum():
            share = f"{counted(below, 'sample')} of {self.used.sum():,}"
            notes.append(f"Taken as below the limit of {self.limit:g}: {share}.")
        return notes

    def _either(self, names: tuple[str, str]) -> str:
        if found := [name for name in names if name in self.study]:
            return found[0]
        raise InputError(
            f"The table has no column {names[1]!r} or {names[0].upper()!r}",
            "give id, time, dose and concentration, or NONMEM's ID, TIME, AMT and DV",
        )

    def _column(self, name: str) -> FloatArray:
        """As in NONMEM, an empty cell is 0, and so is a column that is not there."""
        absent = np.zeros(len(self.value))
        return np.nan_to_num(self.study[name].values) if name in self.study else absent

    def _refuse(self, bad: BoolArray, name: str, why: str, *remedy: str | Option) -> None:
        def problem(row: int) -> str:
            shown = self.study[name].name if name in self.study else name.upper()
            return f"{shown} is {self._column(name)[row]:g}{why and ', '}{why}"

        self.study.refuse(bad, problem, *remedy)

    def _plain_roles(self) -> tuple[BoolArray, BoolArray]:
        """Each subject's first row with a concentration stands for their dose too."""
        study, measured = self.study, ~np.isnan(self.value)
        remedy = (
            "give the subject's dose, above 0, in every row, or call the column AMT if "
            "doses have rows of their own"
        )
        self._refuse(measured & (study.numbers("dose", measured) <= 0), "dose", "", remedy)
        early = measured & (self._column("time") < 0)
        self._refuse(early, "time", "", "give the time since the dose, 0 or more")
        rows = np.flatnonzero(measured)
        first = rows[np.unique(study.subject[rows], return_index=True)[1]]
        return np.isin(np.arange(len(measured)), first), np.ones(len(measured), bool)

    def _roles(self) -> tuple[BoolArray, BoolArray]:
        """Which rows are doses, and which are samples."""
        name, amount = self.amount_name, self._column(self.amount_name)
        if "evid" not in self.study:
            both = (amount != 0) & (np.nan_to_num(self.value) != 0)
            self._refuse(
                both & (self._column("mdv") == 0),
                name,
                "in a row that has a concentration too",
                "give each dose a row of its own, or call the column dose if it repeats "
                "each subject's one dose",
            )
            return amount != 0, amount == 0
        event = self._column("evid")
        self._refuse(
            np.isin(event, (3, 4)),
            "evid",
            "a reset record, which is outside this model",
            "fit one occasion, or give the doses at their real times, with EVID 1",
        )
        known = "give 0 for a sample, 1 for a dose, or 2 for a row to pass over"
        self._refuse(~np.isin(event, (0, 1, 2)), "evid", "", known)
        stray = (event != 1) & (amount != 0) & (name == "amt")
        self._refuse(stray, name, "in a row that is no dose", "give EVID 1, or an AMT of 0")
        return event == 1, event == 0

    def _refuse_other_models(self) -> None:
        self._refuse(
            self._column("ss") != 0,
            "ss",
            "a steady-state record, which is outside this model",
            "give the earlier doses themselves, with ADDL and II",
        )
        for name in DURATIONS:
            self._refuse(
                self.is_dose & (self._column(name) > 0) & (self._column("rate") == 0),
                name,
                "in a dose with no RATE",
                "give RATE, the amount over the duration, if it is an infusion, or else "
                "drop the column",
            )
        for name in ANALYTES:
            self._only_one(name, self.is_sample, "analyte", "keep the rows of one analyte")
        sampled = self._only_one(
            "cmt", self.is_sample, "compartment", "keep the samples from plasma alone"
        )
        dosed = self._only_one(
            "cmt", self.is_dose, "compartment", "keep the subjects of one route"
        )
        if not self.oral and sampled and dosed and sampled != dosed:
            raise InputError(
                f"Doses go into compartment {dosed}, and samples come from a second "
                f"compartment, {sampled}",
                *("if the doses are absorbed, give ", Option("route", "oral")),
            )

    def _only_one(self, name: str, rows: BoolArray, what: str, remedy: str) -> str:
        """The one label that these rows have, if any. NONMEM's 0 is no label."""
        if name not in self.study:
            return ""
        column = self.study[name]

        def label(value: float) -> str:
            return column.levels[int(value)] if column.levels else f"{value:g}"

        given = rows & ~np.isnan(column.values)
        given &= (column.values != 0) | bool(column.levels) | (name != "cmt")
        if not given.any():
            return ""
        first = column.values[given][0]
        self.study.refuse(
            given & (column.values != first),
            lambda row: (
                f"{column.name} is {label(column.values[row])} after {label(first)}, and a "
                f"second {what} is outside this model"
            ),
            remedy,
        )
        return label(first)

    def _doses(self) -> Doses:
        study, is_dose = self.study, self.is_dose
        if not is_dose.any():
            problem = "no rows with a concentration" if self.plain else "no doses"
            raise InputError(f"The table has {problem}", "check its columns")

        def column(name: str) -> FloatArray:
            if self.plain and name in study:
                return np.nan_to_num(study.per_subject(name).values)[study.subject]
            return self._column(name)

        amount, rate, more, interval = map(column, (self.amount_name, "rate", "addl", "ii"))
        duration = amount / np.where(rate > 0, rate, np.inf)
        overlap = (more > 0) & (duration > interval * 1.001)
        for bad, name, why, remedy in (
            (amount <= 0, self.amount_name, "in a dose", "give an amount above 0"),
            (
                rate < 0,
                "rate",
                "and a modelled rate is outside this model",
                "give the rate",
            ),
            ((rate > 0) & self.oral, "rate", "an infusion", 'give route="intravenous"'),
            ((more < 0) | (more % 1 > 0), "addl", "", "give the number of further doses"),
            ((more > 0) & (interval <= 0), "ii", "", "give the time between the doses"),
            (
                (interval > 0) & ("addl" not in study),
                "ii",
                "with no column ADDL",
                "give the number of further doses in ADDL, or drop II if there are none",
            ),
            (overlap, "ii", "less than an infusion lasts", "check AMT, RATE and II"),
        ):
            self._refuse(is_dose & bad, name, why, remedy)
        time = np.zeros(len(amount)) if self.plain else self.time
        rows = np.flatnonzero(is_dose)
        keys = np.array([each[rows] for each in (more, duration, time, study.subject)])
        order = np.lexsort(keys)
        rows, again = rows[order], np.zeros(len(time), bool)
        again[rows[1:]] = ~np.diff(keys[:, order]).any(axis=0)
        self._refuse(
            again,
            "time",
            "as in another of the subject's doses",
            "drop a row that is a copy, add up doses that were given together, or, if the "
            "clock restarts on each occasion, give the real times",
        )
        duration = np.where(more > 0, np.minimum(duration, interval), duration)
        interval = np.where(more > 0, interval, 1.0)
        columns = study.subject, time, amount, duration, more + 1, interval
        return Doses._make(each[rows] for each in columns).merged()

    def _after_a_bolus(self) -> BoolArray:
        """As in NONMEM, a sample at the very time of a bolus follows it if its row does."""
        subject, time = self.study.subject, self.time
        if self.plain:
            return time == 0
        bolus = self.is_dose & (self._column("rate") == 0) & (not self.oral)
        rows = np.flatnonzero(bolus | self.used)
        rows = rows[np.argsort(subject[rows], kind="stable")]
        backwards = (np.diff(subject[rows]) == 0) & (np.diff(time[rows]) < 0)
        unsorted = np.isin(subject, subject[rows[1:][backwards]])
        rows = rows[np.lexsort([time[rows], subject[rows]])]
        moment = np.append(0, (np.diff(subject[rows]) != 0) | (np.diff(time[rows]) != 0))
        moment = moment.cumsum()
        first_bolus = np.full(len(rows), np.inf)
        np.minimum.at(first_bolus, moment[bolus[rows]], rows[bolus[rows]])
        tie = np.full(len(time), np.inf)
        tie[rows] = first_bolus[moment]
        self._refuse(
            self.used & unsorted & np.isfinite(tie),
            "time",
            "that of a bolus too, and the subject's rows are not in order of time",
            "sort them, with this sample above the dose if it was taken first",
        )
        return np.arange(len(time)) > tie

    def _below(self, flagged: BoolArray) -> BoolArray:
        limit, name = Option("limit"), self.value_name
        asked = "if it is below the limit of quantification, give that limit with ", limit
        negative = "give the concentration itself, not its logarithm, or 0 if it is too low"
        for flag in FLAGS:
            marks = self._column(flag) * self.used
            self._refuse(~np.isin(marks, (0, 1)), flag, "", "give 1 below the limit, or 0")
            if self.limit is None:
                self._refuse(marks == 1, flag, "so this sample is no measurement", *asked)
        self._refuse(
            self.used & flagged & (self.value > 1.001 * (self.limit or np.inf)),
            name,
            "above the limit, in a sample that is marked as below it",
            *("if the limit differs between samples, give the highest with ", limit),
        )
        self._refuse(self.used & ~flagged & (self.value < 0), name, "", negative)
        if self.limit is None:
            self._refuse(
                self.used & (self.value == 0), name, "which has no logarithm", *asked
            )
        return flagged | (self.value < (self.limit or 0))
