"""What a model supplies. Starts, optimisation and the result are shared by all."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mixteach.core.checks import FloatArray, IntArray, as_numbers
from mixteach.display.words import counted
from mixteach.tables import Subjects

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BoolArray = NDArray[np.bool_]
# Each is a number, an array with an entry per class, or one of classes × `Model.labels`.
Parameters = dict[str, Any]
# Own parameters, each trials × classes × 1, and shared ones, each with an entry per trial.
Estimates = tuple[Sequence[FloatArray] | FloatArray, Sequence[Any] | FloatArray]

LOG_ROOT_TWO_PI = 0.5 * np.log(2 * np.pi)


class NoProperFit(ValueError):
    """The data are sound, but cannot bear this number of classes."""


class NotIdentified(NoProperFit):
    """No amount of such data could determine a model with this number of classes."""


class Classes(NamedTuple):
    """The fitted classes, as a model needs them for a picture."""

    names: Sequence[str]
    prevalence: FloatArray
    parameters: Parameters
    posterior: FloatArray


class Model(ABC):
    """One data set, and the density of each of its subjects in each class.

    Many trial fits are worked on at once. So `own`, the parameters that each class has
    to itself, is parameters × trials × classes × 1, and `shared` is parameters × trials
    × 1 × 1. Unpacked, they combine with one number per subject as if they were scalars.
    All are unbounded and of order 1: logarithms, log-odds or standard units.

    `members` is trials × classes × subjects: each subject's weight, split among classes.
    """

    name: str
    subjects: Subjects
    weights: FloatArray  # how many subjects each row stands for
    design: FloatArray = np.ones((1, 1))  # what the prior depends on: terms × subjects

    starts_per_class = 15  # in each round of the search
    short_run = 0  # if a few steps show which starts will do best, how many
    has_slivers = True  # False to take the highest optimum, however small its classes
    exact = True  # False if binned or thinned: its likelihood is only near the data's
    record_options: tuple[str, ...] = ()  # what `for_new` takes besides the data
    labels: Mapping[str, Sequence[str]] = {}  # for parameters with several values a class
    parts: tuple[str, ...]  # the pictures that `plot` can draw

    @abstractmethod
    def sizes(self) -> tuple[int, int]:
        """How many parameters each class owns, and how many they share."""

    @abstractmethod
    def log_densities(self, own: FloatArray, shared: FloatArray) -> FloatArray:
        """Trials × classes × subjects."""

    @abstractmethod
    def features(self) -> FloatArray:
        """Features × subjects, on like scales. Similar subjects start in one class."""

    @abstractmethod
    def guess(self, members: FloatArray) -> Estimates:
        """Rough parameters from which to start."""

    @abstractmethod
    def describe(self, own: FloatArray, shared: FloatArray) -> Parameters:
        """One fit's parameters in the data's units; `own` is parameters × classes."""

    @abstractmethod
    def rank(self, parameters: Parameters) -> FloatArray:
        """The number by which classes are sorted."""

    @abstractmethod
    def for_new(self, data: Any) -> "Model":
        """Other subjects on this model's scales, so that its parameters apply to them."""

    @abstractmethod
    def record(self) -> dict[str, FloatArray]:
        """What the classes are made from, a value per subject. None can be an outcome."""

    @abstractmethod
    def simulate(
        self, own: FloatArray, shared: FloatArray, prior: FloatArray, random: Any
    ) -> "Model":
        """A study of the same design, drawn from one fit by the generator `random`.

        `own` is parameters × classes, and `prior` is subjects × classes.
        """

    @abstractmethod
    def plot(self, axes: "Axes", part: str, classes: Classes) -> None:
        """Draw the fit against the data."""

    def condensed(self) -> Sequence["Model"]:
        """Smaller versions of the data on which to try starts, roughest first."""
        return [self]

    def simpler(self) -> "Model | None":
        """A special case of this model, to fall back on if it can only find slivers."""
        return None

    def collapsed(
        self, own: FloatArray, shared: FloatArray, members: FloatArray
    ) -> BoolArray:
        """Trials × classes: is the likelihood rising only because a spread is vanishing?"""
        return np.zeros(members.shape[:2], dtype=bool)

    def explain_collapse(self, subject: int) -> str:
        """Why a class that closed in on this subject is no fit, and what to check."""
        return f"a class collapsed onto subject {self.subjects.ids[subject]}"

    def spreads(self, own: FloatArray) -> FloatArray:
        """Trials × classes: how wide each class is, if that can differ."""
        return np.ones(own.shape[1:3])

    def to_limits(self, own: FloatArray, members: FloatArray) -> FloatArray:
        """`own`, with any parameter that would drift for ever put where it is heading."""
        return own

    def on_boundary(self, parameters: Parameters) -> dict[str, Any]:
        """For some of the parameters, which values lie at the end of their range."""
        return {}

    def describe_prior(self, coefficients: FloatArray) -> Parameters:
        """The parameters of a prior that differs by subject, if the model has one."""
        return {}

    def notes(self, classes: Classes) -> list[str]:
        """What a reader of the fit should be told, such as the rows that were left out."""
        if not (count := len(self.subjects.left_out)):
            return []
        return [f"Left out {counted(count, 'subject')} with no values."]


class GradientModel(Model):
    """A model that is fitted by BFGS, from the derivatives of its log densities."""

    # The furthest that each parameter may move in one step.
    own_max_step: tuple[float, ...]
    shared_max_step: tuple[float, ...] = ()

    @abstractmethod
    def differentiate(
        self, own: FloatArray, shared: FloatArray
    ) -> tuple[FloatArray, Sequence[FloatArray]]:
        """The log densities, and their derivative in each parameter, own ones first."""

    def sizes(self) -> tuple[int, int]:
        return len(self.own_max_step), len(self.shared_max_step)

    def log_densities(self, own: FloatArray, shared: FloatArray) -> FloatArray:
        return self.differentiate(own, shared)[0]


class EMModel(Model):
    """A model that is fitted by EM, since its M step has a closed form."""

    @abstractmethod
    def m_step(self, members: FloatArray) -> Estimates:
        """The parameters that maximise Σ members × log density. They must be finite."""

    @abstractmethod
    def gradient(
        self, own: FloatArray, shared: FloatArray, members: FloatArray
    ) -> FloatArray:
        """Each class's part of that sum's gradient: parameters × trials × classes."""

    def guess(self, members: FloatArray) -> Estimates:
        # EM never leaves a probability of 0, so each class starts with an average subject.
        return self.m_step(members + self.weights / self.weights.sum())


class Simulated(NamedTuple):
    """Simulated data, ready to fit, and each subject's true class, counted from 0."""

    data: Any
    classes: IntArray


def draw_classes(prior: FloatArray, random: np.random.Generator) -> IntArray:
    """One class for each row of `prior`."""
    return (random.random((len(prior), 1)) >= prior.cumsum(axis=1)[:, :-1]).sum(axis=1)


def class_average(members: FloatArray, values: FloatArray) -> FloatArray:
    """The mean of `values` in each class: trials × classes × 1."""
    total = members.sum(axis=-1, keepdims=True) + 1e-300
    return (members * values).sum(axis=-1, keepdims=True) / total


def pooled_average(members: FloatArray, values: FloatArray) -> FloatArray:
    """The mean of `values` over all classes: one number per trial."""
    return (members * values).sum(axis=(1, 2)) / members.sum(axis=(1, 2))


def positive(values: ArrayLike, name: str, or_zero: bool = False) -> FloatArray:
    numbers = as_numbers(values, name)
    if not (np.isfinite(numbers) & (numbers >= 0 if or_zero else numbers > 0)).all():
        least = "0 or more" if or_zero else "above 0"
        raise ValueError(f"{name} is {numbers}; give finite numbers, {least}.")
    return numbers
