"""Concentrations of a drug, in classes that differ in clearance.

    log C = log(amount in the body / V) + ε,   ε ~ N(0, σ²)

The amount follows from the doses, CL, V and, by mouth, the absorption rate ka. Each of
those three may vary between subjects, by a factor exp(η) with η ~ N(0, ω²). Densities are
those of the log concentrations, with every η integrated out. `models.dosing` has the parts.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from mixteach.core.checks import FloatArray, IntArray
from mixteach.display.words import series
from mixteach.models.blocks.block import (
    POSITIVE,
    Block,
    BoolArray,
    Classes,
    Derivatives,
    Estimates,
    Parameters,
    as_names,
    class_average,
    pooled_average,
    positive,
    standardised,
)
from mixteach.models.blocks.curves import Visits
from mixteach.models.dosing import bolus, density, rough
from mixteach.models.dosing.density import Kinetics
from mixteach.models.dosing.kinetics import log_amount
from mixteach.models.dosing.picture import draw_concentrations
from mixteach.models.dosing.records import COLUMNS, OPTIONAL, Records, uncommented
from mixteach.models.dosing.samples import Samples
from mixteach.tables import InputError, Kind, Option, Study, asks, read_study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

OMEGAS = {"clearance": "omega", "volume": "omega_volume", "absorption": "omega_absorption"}
LEAST_SIGMA = 1e-6
NO_OMEGA = 1e-4
ABSORBED = 12.0  # ka × t, by which no sample could show how fast absorption was


class Concentrations(NamedTuple):
    samples: Samples
    lines: bolus.Lines | None  # all that the simplest design needs


class Clearance(Block):
    """Doses and concentrations, in NONMEM's layout or the plain one. `route` is
    "intravenous" or "oral". `random` names those of "clearance", "volume" and "absorption"
    that vary between subjects. Values under `limit` are known only to lie below it.

    Swapping the rates of absorption and elimination gives the same oral curve. So the
    search starts with absorption the faster, or with `flip_flop`, the slower.
    """

    name, title = "concentrations", "Clearance mixture"
    visits, optional = True, OPTIONAL
    own_max_step = (1.0,)
    data: Concentrations
    curve: rough.Curve  # where the starts begin
    of_records: list[str]  # notes on what was left out

    def __init__(
        self,
        route: str = "intravenous",
        random: str | Sequence[str] = ("clearance",),
        limit: float | None = None,
        flip_flop: bool = False,
    ) -> None:
        if route not in ("intravenous", "oral"):
            raise InputError(f"route is {route!r}", 'give "intravenous" or "oral"')
        self.route, self.oral, self.flip_flop = route, route == "oral", flip_flop
        if flip_flop and not self.oral:
            raise InputError("flip_flop needs absorption", "give ", Option("route", "oral"))
        self.random = as_names(random)
        possible = [*OMEGAS][: 2 + self.oral]
        if strangers := [name for name in self.random if name not in possible]:
            raise InputError(
                f"random has {strangers[0]!r}, which the {route} model lacks",
                f"give any of {series([*map(repr, possible)])}",
            )
        if np.iterable(limit):
            raise InputError(f"limit is {limit!r}", "give one number")
        self.limit = None if limit is None else float(positive(limit, "limit"))
        omegas = [omega for name, omega in OMEGAS.items() if name in self.random]
        self.shared = ["log_volume", *["log_absorption"] * self.oral, *omegas, "log_sigma"]
        self.shared_max_step = [0.3 if name in omegas else 1.0 for name in self.shared]
        described = ["clearance", *(name.removeprefix("log_") for name in self.shared)]
        self.ranges = dict.fromkeys(described, POSITIVE)

    def needs(self) -> dict[str, Kind]:
        return COLUMNS

    def usable(self, study: Study) -> Study:
        study = uncommented(study)
        sampled = Records(study, self.oral, self.limit).sampled()
        return study.only(sampled, "with no concentration after a dose")

    def read(self, study: Study) -> Self:
        records = Records(study, self.oral, self.limit)
        if self.has_data:
            return self.taking(records.samples())
        if (limit := records.limit_to_fit()) != self.limit:
            records = Records(study, self.oral, limit)
        new = self.taking(samples := records.samples())
        new.limit, new.of_records = limit, records.notes()
        new.curve = rough.curve(samples, self.oral)
        return new

    def taking(self, samples: Samples) -> Self:
        simplest = not self.oral and self.random == ["clearance"]
        lines = bolus.lines(samples) if simplest else None
        new = self.holding(Concentrations(samples, lines))
        new.starts_per_class, new.rounding = (6, 1e-14) if lines else (3, 1e-5)
        return new

    def of(self, rows: IntArray | slice) -> Self:
        samples = self.data.samples
        return self.taking(samples.of_subjects(np.arange(samples.subjects)[rows]))

    def _kinetics(self, own: FloatArray, shared: Any) -> Kinetics:
        named = dict.fromkeys(Kinetics._fields, np.zeros(1)) | {"log_clearance": own[0]}
        return Kinetics(**named | dict(zip(self.shared, shared, strict=True)))

    def differentiate(self, own: FloatArray, shared: FloatArray) -> Derivatives:
        (samples, lines), at = self.data, self._kinetics(own, shared)
        if lines:
            log_f, by = bolus.log_density(lines, at)
        else:
            log_f, by = density.log_density(samples, at, self.oral)
        return log_f, [by.log_clearance, *(getattr(by, name) for name in self.shared)]

    def features(self) -> FloatArray:
        return standardised(rough.own_clearances(self.data.samples, self.curve)[0])[None]

    def guess(self, members: FloatArray) -> Estimates:
        own, squares = rough.own_clearances(self.data.samples, self.curve)
        centre = class_average(members, own)
        omega = np.sqrt(pooled_average(members, (own - centre) ** 2))
        curve = self.curve.swapped() if self.flip_flop else self.curve
        start = {
            "log_volume": curve.log_volume,
            "log_absorption": curve.log_absorption,
            "omega": np.maximum(0.8 * omega, 0.05),
            "omega_volume": 0.2,
            "omega_absorption": 0.4,
            "log_sigma": np.log(max(np.median(squares), 0.01)) / 2,
        }
        return [centre], [start[name] for name in self.shared]

    def describe(self, own: FloatArray, shared: FloatArray) -> Parameters:
        return {"clearance": np.exp(own[0])} | {
            name.removeprefix("log_"): float(np.exp(x) if "log_" in name else abs(x))
            for name, x in zip(self.shared, shared, strict=True)
        }

    def rank(self, parameters: Parameters) -> FloatArray:
        return -parameters["clearance"]

    def collapsed(
        self, own: FloatArray, shared: FloatArray, members: FloatArray
    ) -> BoolArray:
        return np.broadcast_to(shared[-1] < np.log(LEAST_SIGMA), own[0].shape)[..., 0]

    def explain_collapse(self, subject: int, who: str) -> str:
        return (
            "sigma shrank to zero: the concentrations lie exactly on their curves. "
            "Check that they are measurements and not predictions"
        )

    def on_boundary(self, parameters: Parameters) -> dict[str, Any]:
        ends = {
            name: parameters[name] < NO_OMEGA for name in self.shared if "omega" in name
        }
        return ends | (
            {"absorption": self._absorbed_at_once(parameters)} if self.oral else {}
        )

    def _absorbed_at_once(self, parameters: Parameters) -> bool:
        return parameters["absorption"] * self.data.samples.past.latest().min() > ABSORBED

    def notes(self, classes: Classes) -> list[str]:
        found = classes.parameters
        if not self.oral:
            return self.of_records
        if self._absorbed_at_once(found):
            about = "Absorption was over before the first sample, so its rate is unknown."
        elif found["absorption"] < 2 * found["clearance"][0] / found["volume"]:
            about = (
                "Absorption is not much faster than elimination, if at all. Oral data tell "
                "the two rates apart only weakly, so trust the clearances more than the "
                "volume and absorption."
            )
        else:
            about = (
                "Absorption is taken to be faster than elimination. If it is slower, as "
                "from a slow-release tablet, give flip_flop=True."
            )
        return [*self.of_records, about]

    def simulate(
        self, own: FloatArray, shared: FloatArray, classes: IntArray, random: Any
    ) -> Self:
        samples, at = self.data.samples, self._kinetics(own, shared)
        clearance, volume, absorption = (
            random.normal(typical, abs(omega), len(classes))[samples.subject]
            for typical, omega in (
                (at.log_clearance[classes], at.omega),
                (at.log_volume, at.omega_volume),
                (at.log_absorption, at.omega_absorption),
            )
        )
        amount = log_amount(
            samples.past, clearance - volume, absorption if self.oral else None
        )
        value = random.normal(amount[0] - volume, np.exp(at.log_sigma))
        floor = np.log(self.limit) if self.limit else -np.inf
        return self.taking(samples._replace(value=value.clip(floor), below=value < floor))

    def record(self) -> dict[str, FloatArray]:
        subject, time, value, *_ = samples = self.data.samples
        visits = Visits(subject, time, np.exp(value), np.empty((0, len(time))))
        return visits.summaries("concentration", samples.subjects)

    def residuals(self, own: FloatArray, shared: FloatArray) -> dict[str, FloatArray]:
        """How hard each subject pulls on log CL, over the root of their information."""
        nudged = own[:, None, :, None] + np.array([-0.01, 0.01])[:, None, None]
        before, after = self.differentiate(nudged, shared[:, None, None, None])[1][0]
        information = np.where(before > after, (before - after) / 0.02, np.nan)
        return {"log clearance": (before + after) / 2 / np.sqrt(information)}

    def rivals(self) -> dict[str, Block]:
        samples, wider = self.data.samples, [*self.random, "volume"]
        rivals = {}
        if "volume" not in self.random:
            rivals[f"random={wider}"] = Clearance(
                self.route, wider, self.limit, self.flip_flop
            )
        if not self.oral and samples.past.elapsed.all() and not samples.past.duration.any():
            rivals['route="oral"'] = Clearance("oral", self.random, self.limit)
        for rival in rivals.values():
            rival.curve, rival.of_records = (
                rough.curve(samples, rival.oral),
                self.of_records,
            )
        return {change: rival.taking(samples) for change, rival in rivals.items()}

    def plot(self, axes: "Axes", classes: Classes) -> None:
        draw_concentrations(axes, self.data.samples, classes)


@asks
def clearance_log_densities(
    table: Any, clearance: ArrayLike, volume: float, omega: float, sigma: float
) -> FloatArray:
    """Log densities, subjects × classes, at given parameters: a clearance per class."""
    block = Clearance()
    study = block.usable(read_study(table, COLUMNS, optional=OPTIONAL, visits=True))
    own = np.log(np.atleast_1d(positive(clearance, "clearance")))
    volumes, sigmas = positive(volume, "volume"), positive(sigma, "sigma")
    shared = np.array([np.log(volumes), positive(omega, "omega", True), np.log(sigmas)])
    block = block.taking(Records(study, False, None).samples())
    return block.log_densities(own[None, :, None], shared).T
