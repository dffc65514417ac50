"""The functions that fit. Each names its blocks, and the rest is shared."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict, Unpack

from mixteach.core.checks import as_count
from mixteach.display.progress import Progress
from mixteach.models.blocks.block import Block, NoProperFit, as_names
from mixteach.models.blocks.clearance import Clearance
from mixteach.models.blocks.gaussian import Gaussian
from mixteach.models.blocks.growth import Growth
from mixteach.models.blocks.items import Items
from mixteach.models.blocks.survival import Survival
from mixteach.models.mixture import Mixture
from mixteach.models.prior import Prior
from mixteach.models.result import Fit
from mixteach.models.search import NoStartEnded, best_fit
from mixteach.models.unused_entry import ask_about_entry
from mixteach.tables import InputError, Kind, Study, asks, read_study

MAX_CLASSES, MAX_STARTS, MAX_PARAMETERS = 20, 1000, 3000


class Options(TypedDict, total=False):
    """What every fit takes. `fit_mixture` describes them."""

    id: str | None
    missing: Any
    covariates: Any
    weights: Any
    weight_type: str | None
    starts: int | None
    seed: int
    progress: bool


@asks
def fit_mixture(
    table: Any, blocks: Sequence[Block], classes: int = 2, **options: Unpack[Options]
) -> Fit:
    """Fit latent classes to any blocks, which are independent given the class.

    `table` is a path, a data frame, a dict or an array. The first block sorts the classes.
    Every fit takes these options:

    - `id`: the column that names the subjects.
    - `missing`: codes for a missing value, such as -99, or a dict of them by column.
    - `covariates`: columns on which the log-odds of class membership depend.
    - `weights`, with `weight_type` "frequency" or "sampling".
    - `starts`: run exactly this many, rather than until the best optimum is repeated.
    - `seed`, for the starts, and `progress=False` to show none.

    >>> from mixteach.models import Gaussian, Items, load_diabetes
    >>> blocks = [Gaussian(["fasting_glucose", "insulin_area"]), Items("class")]
    >>> list(fit_mixture(load_diabetes(), blocks, classes=2).parameters)
    ['mean', 'sd', 'probability']
    """
    blocks = [blocks] if isinstance(blocks, Block) else blocks
    listed = isinstance(blocks, list | tuple) and all(isinstance(b, Block) for b in blocks)
    if not (listed and blocks):
        raise ValueError(
            'blocks: give a list, such as [Items(["cough", "fever"]), Gaussian(["crp"])].'
        )
    needs: dict[str, Kind] = {}
    for block in blocks:
        for name, kind in block.needs().items():
            if name in needs and {kind, needs[name]} & {"item", "measurement"}:
                raise InputError(f"{name!r} is in two blocks", "leave it out of one")
            needs[name] = kind
    study = read_study(
        table,
        needs,
        optional=[name for block in blocks for name in block.optional],
        visits=any(block.visits for block in blocks),
        **_for_reading(options),
    )
    for block in blocks:
        if isinstance(block, Survival) and not block.entry_was_given:
            ask_about_entry(table, study, block)
    return _fit(study, blocks, classes, options)


@asks
def fit_gaussian(
    table: Any,
    classes: int = 2,
    *,
    variances: str = "unequal",
    correlated: bool = False,
    **options: Unpack[Options],
) -> Fit:
    """Fit a mixture of Gaussians to one column, or latent profiles to several.

    `variances` is "unequal", or "equal" in every class. Within a class the columns are
    independent, unless `correlated`. Classes come in ascending order of the first column's
    mean. For the options, see `fit_mixture`.

    >>> fit = fit_gaussian([1.0, 1.2, 0.9, 1.1, 4.8, 5.3, 5.0, 4.9, 5.1, 5.2])
    >>> fit.prevalence.round(2), fit.parameters["mean"].round(2)
    (array([0.4, 0.6]), array([1.05, 5.05]))
    """
    study = read_study(table, rest="measurement", **_for_reading(options))
    block = Gaussian(study.names("measurement"), variances, correlated)
    return _fit(study, [block], classes, options)


@asks
def fit_items(
    table: Any, classes: int = 2, *, counts: Any = None, **options: Unpack[Options]
) -> Fit:
    """Fit latent classes to answers or ratings. Every column is an item.

    If each row is a pattern of answers, `counts` says how many subjects gave it. A survey's
    weights go in `weights`. Classes that give the later categories, such as 1 or yes, come
    last. For the options, see `fit_mixture`.

    >>> from mixteach.models import load_carcinoma
    >>> fit = fit_items(load_carcinoma(), classes=3)
    >>> fit.prevalence.round(2), round(fit.bic, 2)
    (array([0.37, 0.18, 0.44]), 697.14)
    """
    if counts is not None:
        if options.get("weights") is not None:
            raise InputError("counts and weights were both given", "give one of them")
        options = {**options, "weights": counts}
    tally = counts is not None
    study = read_study(table, rest="item", tally=tally, **_for_reading(options))
    return _fit(study, [Items(study.names("item"))], classes, options)


@asks
def fit_clearance(
    table: Any,
    classes: int = 2,
    route: str = "intravenous",
    random: str | Sequence[str] = ("clearance",),
    limit: float | None = None,
    *,
    flip_flop: bool = False,
    **options: Unpack[Options],
) -> Fit:
    """Fit classes that differ in a drug's clearance. The fastest comes first.

    `table` has id, time, dose and concentration, or NONMEM's ID, TIME, AMT and DV, with any
    of EVID, MDV, RATE, ADDL and II. `route` is "intravenous" or "oral". `random` names
    those of "clearance", "volume" and "absorption" that vary within a class. Values under
    `limit` are known only to lie below it. Give `flip_flop` if absorption is slower than
    elimination. For the options, see `fit_mixture`.
    """
    block = Clearance(route, random, limit, flip_flop)
    return fit_mixture(table, [block], classes, **options)


@asks
def fit_growth(
    table: Any,
    classes: int = 2,
    *,
    time: str = "time",
    y: str = "y",
    degree: int = 1,
    adjust: str | Sequence[str] = (),
    **options: Unpack[Options],
) -> Fit:
    """Fit a growth mixture to a table with a row per visit.

    In each class, `y` follows a polynomial of `degree` 1 to 3 in `time`, and each subject
    departs from it by correlated random effects. The columns in `adjust` shift the level,
    alike in every class. Classes come in ascending order of intercept. For the options,
    see `fit_mixture`.
    """
    return fit_mixture(table, [Growth(time, y, degree, adjust)], classes, **options)


@asks
def fit_joint(
    table: Any,
    classes: int = 2,
    *,
    time: str = "time",
    y: str = "y",
    degree: int = 1,
    adjust: str | Sequence[str] = (),
    event_time: str = "event_time",
    event: str = "event",
    entry: str | None = None,
    hazard: str | Sequence[str] = (),
    **options: Unpack[Options],
) -> Fit:
    """Fit the model of `fit_growth` together with a Weibull time to an event.

    `event` is 1 at `event_time`, or 0 if censored then. `entry` names the column of times
    at which subjects came under observation, if that was not at 0. The columns in `hazard`
    multiply the hazard, alike in every class.
    """
    blocks = [Growth(time, y, degree, adjust), Survival(event_time, event, entry, hazard)]
    return fit_mixture(table, blocks, classes, **options)


def _for_reading(options: Mapping[str, Any]) -> dict[str, Any]:
    if unknown := sorted(set(options) - set(Options.__annotations__)):
        known = ", ".join(Options.__annotations__)
        raise TypeError(f"{unknown[0]} is not an option of this fit; all take {known}.")
    return {k: v for k, v in options.items() if k not in ("starts", "seed", "progress")}


def _fit(study: Study, blocks: Sequence[Block], classes: int, options: Options) -> Fit:
    classes = as_count(classes, "classes", 1, MAX_CLASSES)
    if (starts := options.get("starts")) is not None:
        starts = as_count(starts, "starts", 1, MAX_STARTS)
    for block in blocks:
        study = block.usable(study)
    blocks = [block.read(study) for block in blocks]
    if study.covariates:  # what defines the classes cannot also predict them
        as_names(study.covariates, *(name for block in blocks for name in block.record()))
    mixture = Mixture(blocks, Prior().read(study), study.weights, classes)
    takes = f"classes is {classes}, which takes {mixture.free_parameters:,} parameters"
    if mixture.free_parameters > MAX_PARAMETERS:
        raise ValueError(
            f"{takes}, and the limit is {MAX_PARAMETERS:,}; use fewer classes or columns."
        )
    if len(blocks) == 1:
        blocks[0].of(study.weights.nonzero()[0]).require_identified(classes)
    if (subjects := round(study.weights.sum())) <= max(
        mixture.free_parameters, 2 * classes
    ):
        raise NoProperFit(
            f"{takes}: more than {subjects:,} subjects can bear. Fit fewer classes, or add "
            "subjects."
        )
    with Progress("starts") as bar:
        report = bar.add if options.get("progress", True) else None
        try:
            found = best_fit(mixture, starts, options.get("seed", 0), report)
        except NoStartEnded as failure:
            raise NoProperFit(failure.explained(study.subjects)) from None
    return Fit(study, mixture, found)
