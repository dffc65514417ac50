"""What a block supplies. The prior, weights, search, errors and checks are shared.

A block is one part of a subject's record, such as answers or a survival time. Given the
class, blocks are independent, so their log densities add.

Many trial fits are worked on at once, so arrays have these shapes:

    own       parameters × trials × classes × 1    each class has its own value
    shared    parameters × trials × 1 × 1          one value for all classes
    members   trials × classes × subjects          each subject's weight, split by class

Unpacked, parameters combine with one number per subject as if they were scalars. They are
unbounded and of order 1: logarithms, log-odds or standard units. Methods that speak of
"one fit" get `own` as parameters × classes, and `shared` as a vector.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mixteach.core.checks import FloatArray, IntArray, as_numbers
from mixteach.tables import Column, Kind, Study, Terms

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BoolArray = NDArray[np.bool_]
# Each is a number, an array with an entry per class, or one of classes × `Block.labels`.
Parameters = dict[str, Any]
# Own parameters, each trials × classes × 1, and shared ones, each with an entry per trial.
Estimates = tuple[Sequence[FloatArray] | FloatArray, Sequence[Any] | FloatArray]
# A logarithm, trials × classes × subjects, and its derivative in each parameter, own first.
Derivatives = tuple[FloatArray, Sequence[FloatArray] | FloatArray]

LOG_ROOT_TWO_PI = 0.5 * np.log(2 * np.pi)
POSITIVE = (0, np.inf)
NUDGE = 1e-4  # for central differences


class NoProperFit(ValueError):
    """The data are sound, but cannot bear this number of classes."""


class NotIdentified(NoProperFit):
    """No amount of such data could determine a model with this number of classes."""


class Classes(NamedTuple):
    """The fitted classes, as a block needs them for a picture or a note."""

    names: Sequence[str]
    prevalence: FloatArray
    parameters: Parameters  # this block's
    posterior: FloatArray  # subjects × classes
    weights: FloatArray


class Block(ABC):
    """Made from the names of its columns; `read` then gives a copy that holds data."""

    name: str  # of its picture, as in `fit.plot(part=name)`
    title: str  # of a fit that has this block alone
    # An entry per parameter: the furthest that it may move in one step.
    own_max_step: Sequence[float]
    shared_max_step: Sequence[float] = ()
    labels: Mapping[str, Sequence[str]] = {}  # for parameters with several values a class
    ranges: Mapping[str, tuple[float, float]] = {}  # which their intervals stay within
    visits = False  # True if a subject has several rows
    optional: Sequence[str] = ()  # those of the columns needed that may be absent
    batch_cells = 40_000  # trials × classes × subjects to work on at once
    rounding = 1e-14  # the error of one subject's log density
    starts_per_class = 20  # in each round of the search; fewer for a costly block
    has_slivers = True  # False to take the highest optimum, however small its classes
    normal = True  # are its residuals standard normal?
    independent = False  # does it assume that they are independent of each other?
    handful = 4  # more subjects than this can always make a class
    # Arrays whose last axis is the subjects.
    data: Any

    @abstractmethod
    def needs(self) -> Mapping[str, Kind]:
        """The columns to ask of `mixteach.tables`, and what each holds."""

    @abstractmethod
    def read(self, study: Study) -> Self:
        """A copy that holds the study's subjects. If this block `has_data` already, the
        copy keeps its units, so that a fit's parameters apply to the new subjects."""

    @abstractmethod
    def features(self) -> FloatArray:
        """Features × subjects, on like scales. Similar subjects start in one class."""

    @abstractmethod
    def guess(self, members: FloatArray) -> Estimates:
        """Rough parameters from which to start."""

    @abstractmethod
    def describe(self, own: FloatArray, shared: FloatArray) -> Parameters:
        """One fit's parameters in the data's units."""

    @abstractmethod
    def simulate(
        self, own: FloatArray, shared: FloatArray, classes: IntArray, random: Any
    ) -> Self:
        """A copy with values drawn from one fit, for subjects in these classes. It keeps
        the design: times, doses and missing cells."""

    @abstractmethod
    def record(self) -> dict[str, FloatArray]:
        """Named summaries of the data, each with a value per subject or NaN. The checks
        compare them with simulations, and none may be a three-step outcome."""

    # Supply either of these two. Exact derivatives are quicker, and need only broadcast.

    def log_densities(self, own: FloatArray, shared: FloatArray) -> FloatArray:
        return self.differentiate(own, shared)[0]

    def differentiate(self, own: FloatArray, shared: FloatArray) -> Derivatives:
        def nudged(step: FloatArray) -> FloatArray:
            return self.log_densities(own + step[: len(own)], shared + step[len(own) :])

        steps = NUDGE * np.eye(len(own) + len(shared))[..., None, None, None]
        slopes = [(nudged(step) - nudged(-step)) / (2 * NUDGE) for step in steps]
        return self.log_densities(own, shared), slopes

    # The rest is optional.

    def usable(self, study: Study) -> Study:
        """The study, less any rows or subjects that this block cannot use."""
        return study

    def entry(self, own: FloatArray, shared: FloatArray) -> Derivatives | None:
        """The log chance, in each class, that a subject could be in the study at all. Their
        likelihood is divided by its average over the prior."""
        return None

    def of(self, rows: IntArray | slice) -> Self:
        """Some of the subjects, who may repeat."""
        return self.holding(type(self.data)(*(array[..., rows] for array in self.data)))

    @property
    def has_data(self) -> bool:
        return hasattr(self, "data")

    def holding(self, data: Any) -> Self:
        other = copy(self)
        other.data = data
        return other

    def patterns(self) -> np.ndarray | None:
        """If many subjects have the same data, an array whose columns are then equal."""
        return None

    def known_by(self, time_on: Callable[[str], FloatArray]) -> Self:
        """What was known by each subject's `time_on(column)`, if the record grows."""
        return self

    def require_identified(self, classes: int) -> None:
        """Raise `NotIdentified` if this block alone could never fix so many classes."""
        return

    def simpler(self) -> "Block | None":
        """A special case of this block, to fall back on if it can only find slivers."""
        return None

    def rank(self, parameters: Parameters) -> FloatArray:
        """The number by which classes are sorted."""
        first = next(iter(parameters.values()))
        return first.reshape(len(first), -1)[:, 0]

    def collapsed(
        self, own: FloatArray, shared: FloatArray, members: FloatArray
    ) -> BoolArray:
        """Trials × classes: is the likelihood rising only because a spread is vanishing?"""
        return np.zeros(members.shape[:2], dtype=bool)

    def explain_collapse(self, subject: int, who: str) -> str:
        """Why a class that closed in on this subject, called `who`, is no fit."""
        return f"a class collapsed onto {who}"

    def spreads(self, own: FloatArray) -> FloatArray:
        """Trials × classes: how wide each class is, if that can differ."""
        return np.ones(own.shape[1:3])

    def to_limits(self, own: FloatArray, members: FloatArray) -> FloatArray:
        """`own`, with any parameter that would drift for ever put where it is heading."""
        return own

    def on_boundary(self, parameters: Parameters) -> dict[str, Any]:
        """For some of the parameters, which values lie at the end of their range."""
        return {}

    def residuals(self, own: FloatArray, shared: FloatArray) -> dict[str, FloatArray]:
        """For the checks, from one fit: classes × subjects, with a mean of 0 in that
        class if the model is right, and NaN where there is no value."""
        return {}

    def rivals(self) -> Mapping[str, "Block"]:
        """The same data under one other assumption, by the words that would ask for it.
        Their densities are on this block's scale."""
        return {}

    def logarithms(self) -> "tuple[Block, list[str], FloatArray] | None":
        """This block for the logarithms of some columns, their names, and each subject's
        −Σ log value, which puts its densities back on this block's scale."""
        return None

    def notes(self, classes: Classes) -> list[str]:
        """What a reader of the fit should be told."""
        return []

    def plot(self, axes: "Axes", classes: Classes) -> None:
        """Draw the fit against the data."""
        axes.set_axis_off()


class EMBlock(Block):
    """A block whose M step has a closed form, so that it can be fitted by EM.

    That step and the derivatives both follow from sums of statistics over the subjects.
    """

    @abstractmethod
    def log_densities(self, own: FloatArray, shared: FloatArray) -> FloatArray: ...

    @abstractmethod
    def sums(
        self, own: FloatArray, shared: FloatArray, members: FloatArray | None
    ) -> FloatArray:
        """Statistics × trials × classes × 1, summed over `members`. Without those, the
        last axis has each subject's own."""

    @abstractmethod
    def m_step(self, own: FloatArray, shared: FloatArray, sums: FloatArray) -> Estimates:
        """The next parameters. They must be finite."""

    @abstractmethod
    def gradient(self, own: FloatArray, shared: FloatArray, sums: FloatArray) -> FloatArray:
        """The derivatives of Σ members × log density. They are linear in the sums."""

    def differentiate(self, own: FloatArray, shared: FloatArray) -> Derivatives:
        each = self.gradient(own, shared, self.sums(own, shared, None))
        return self.log_densities(own, shared), each


def summed(statistics: FloatArray, members: FloatArray | None) -> FloatArray:
    """`EMBlock.sums`, for statistics × subjects that do not depend on the parameters."""
    if members is None:
        return statistics[:, None, None]
    sums = statistics @ members.reshape(-1, members.shape[2]).T
    return sums.reshape(-1, *members.shape[:2], 1)


def class_average(members: FloatArray, values: FloatArray) -> FloatArray:
    """The mean of `values` in each class: trials × classes × 1."""
    total = members.sum(axis=-1, keepdims=True) + 1e-300
    return (members * values).sum(axis=-1, keepdims=True) / total


def pooled_average(members: FloatArray, values: FloatArray) -> FloatArray:
    """The mean of `values` over all classes: one number per trial."""
    return (members * values).sum(axis=(1, 2)) / members.sum(axis=(1, 2))


def standardised(values: FloatArray) -> FloatArray:
    return (values - values.mean()) / (values.std() or 1)


def draw_classes(chances: FloatArray, random: np.random.Generator) -> IntArray:
    """One column for each row of `chances`."""
    return (random.random((len(chances), 1)) >= chances.cumsum(axis=1)[:, :-1]).sum(axis=1)


def positive(values: ArrayLike, name: str, or_zero: bool = False) -> FloatArray:
    numbers = as_numbers(values, name)
    if not (np.isfinite(numbers) & (numbers >= 0 if or_zero else numbers > 0)).all():
        least = "0 or more" if or_zero else "above 0"
        raise ValueError(f"{name} is {numbers}; give finite numbers, {least}.")
    return numbers


def as_names(columns: Any, *others: str) -> list[str]:
    """One column's name, or several. None may repeat, or be among the `others`."""
    listed = [columns] if isinstance(columns, str) else () if columns is None else columns
    names = [*map(str, listed)]
    for name in names:
        if names.count(name) > 1 or name in others:
            raise ValueError(f"The column {name!r} is given twice; give it one part only.")
    return names


def effects(
    prefix: str, terms: Terms | None, coefficients: FloatArray
) -> tuple[Any, Parameters]:
    """Coefficients of `terms.x[1:]` in the covariates' units: their sum where every
    covariate is 0, and each by name."""
    if terms is None:
        return 0.0, {}
    at_zero, *each = terms.to_own_units[1:].T @ coefficients
    names = [
        f"per_{c}" if level is None else f"if_{c}={level}" for c, level, _ in terms.terms
    ]
    return at_zero, {
        f"{prefix}_{name}": value for name, value in zip(names, each, strict=True)
    }


def covariates_of(study: Study, names: Sequence[str]) -> list[Column]:
    """These columns, with a value for each subject. A new subject may not lack one."""
    columns = [study.per_subject(name) for name in names]
    for name, column in zip(names, columns, strict=True):
        study.numbers(name, (np.isnan(column.values) & (study.weights > 0))[study.subject])
    return columns
