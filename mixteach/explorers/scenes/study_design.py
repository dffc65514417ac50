"""What the drug, the assay and the sampling times do to certainty."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import mixteach as mt
from mixteach.core.checks import FloatArray
from mixteach.display.colours import CLASS_COLOURS, CLASS_LINES, CLASS_MARKERS, GREY
from mixteach.display.words import counted
from mixteach.explorers.label import Label
from mixteach.explorers.scene import Reading, Slider, Update
from mixteach.explorers.shapes import Bars, key, line, strands
from mixteach.explorers.wording import percent, power_of_ten
from mixteach.models.dosing.bolus import integrate

SLOW_CLEARANCE, VOLUME, DOSE, PRIOR = 4.5, 50.0, 100.0, 0.4
SUBJECTS, MOST_SAMPLES = 1000, 12
DRAWN = np.array([-1.15, -0.32, 0.32, 1.15])  # η ÷ ω, from each quarter of a class
EDGES, TICKS = np.linspace(0, 1, 21), (0, 0.5, 1)

CONTROLS = {
    "ratio": Slider("clearance, fast ÷ slow", 2.4, 1, 4, 0.1, valid=(1, 10)),
    "omega": Slider("spread ω", 0.25, 0, 0.6, 0.01, valid=(0, 1)),
    "samples": Slider("samples a subject", 3, 1, MOST_SAMPLES, 1, new_row=True),
    "last": Slider("last sample, hours", 12.0, 0.5, 24, 0.5, valid=(0.1, 72)),
    "sigma": Slider("noise σ", 0.2, 0.02, 0.6, 0.01, valid=(0.01, 1)),
}


def posteriors(
    own_rates: FloatArray, typical: FloatArray, omega: float, error: float
) -> FloatArray:
    """Each subject's posterior, from the rate that fits their record and its SD, `error`.

    With the volume known, a record says nothing more about class. So a few integrals
    along that one number, joined up, serve for every subject.
    """
    knots = np.linspace(own_rates.min(), own_rates.max(), 16)
    knots = np.union1d(knots, np.sort(own_rates)[:: len(own_rates) // 48])
    spread = np.array(max(omega, 1e-9))
    fast, slow = integrate(typical[:, None] / error, knots / error, spread)[0]
    log_ratio = np.interp(own_rates, knots, fast - slow)
    return mt.posterior(PRIOR, log_densities=np.outer(log_ratio, [1, 0]))


def _reach(axes: Axes, lowest: float) -> None:
    """Extend the log axis by doublings, as each change redraws the whole figure."""
    stride = 2 ** max(0, math.ceil(math.log2(max(-lowest, 1) / 2.5)))
    if axes.get_ylim()[0] != -2.5 * stride:
        powers = [1, 0, -1, -2] if stride == 1 else [0, -stride, -2 * stride]
        names = [f"{10.0**p:g}" if p >= -2 else power_of_ten(p) for p in powers]
        axes.set_yticks(powers, names)
        axes.set_ylim(-2.5 * stride, 1 + stride / 4)


def draw(figure: Figure) -> Update:
    curves, spread = figure.subplots(1, 2)
    curves.set(xlim=(0, 1.08))
    # The axis always ends at the last sample, so its numbers are labels that move.
    curves.set_xticks(TICKS, [" "] * len(TICKS))
    hours = [Label(curves, va="top", size=10) for _ in TICKS]
    for label in hours:
        label.set_transform(curves.get_xaxis_transform())
    _reach(curves, -20)  # so that the layout leaves room for the widest numbers
    curves.set(xlabel="hours after the dose", ylabel="concentration (mg/L)")
    curves.set_title("When the samples are taken")
    spread.set(xlim=(0, 1), ylim=(0, 112), yticks=[0, 50, 100])
    spread.set(xlabel="posterior for fast", ylabel="% of subjects")
    spread.set_title("The posteriors that result")
    spread.plot([PRIOR] * 2, [0, 102], ":", color=GREY, linewidth=1)
    spread.text(PRIOR, 104, "prior", color=GREY, ha="center", size=10)
    records = []
    for k in (0, 1):
        colour = CLASS_COLOURS[k]
        look = {"marker": CLASS_MARKERS[k], "markersize": 3.5, "linewidth": 0.8}
        records.append(line(curves, colour, CLASS_LINES[k], **look))
    key(curves, {"truly fast": records[0], "truly slow": records[1]})
    bars = Bars(spread, [GREY], width=0.045)
    # Chance is drawn once, so that a slider changes the design and nothing else.
    random = np.random.default_rng(3)
    classes = (np.arange(SUBJECTS) >= PRIOR * SUBJECTS).astype(int)
    effects, rate_noise = random.normal(size=(2, SUBJECTS))
    sample_noise = random.normal(size=(2, len(DRAWN), MOST_SAMPLES))

    def update(
        ratio: float, omega: float, sigma: float, samples: int, last: float
    ) -> Reading:
        shares = np.arange(1, samples + 1) / samples
        times = last * shares
        typical = np.array([ratio, 1]) * SLOW_CLEARANCE / VOLUME
        rates = typical[classes] * np.exp(omega * effects)
        rate_error = sigma / float(np.linalg.norm(times))
        tau = posteriors(rates + rate_error * rate_noise, typical, omega, rate_error)
        for k, record in enumerate(records):
            fall = np.outer(typical[k] * np.exp(omega * DRAWN), times)
            levels = np.log(DOSE / VOLUME) - fall + sigma * sample_noise[k, :, :samples]
            record.set_data(*strands(shares, levels / np.log(10)))
        _reach(curves, min(np.nanmin(record.get_ydata()) for record in records))
        for tick, label in zip(TICKS, hours, strict=True):
            label.place(tick, -0.03, f"{tick * last:g}")
        # Rounded, so that posteriors equal to the prior all fall on one side of an edge.
        counts = np.histogram(tau[:, 0].round(9) + 1e-9, EDGES * (1 + 2e-9))[0]
        bars.place(EDGES[1:] - 0.025, 100 * counts / SUBJECTS)
        error = mt.modal_error(tau)
        sure = percent(float(np.mean(error < 0.1)))
        return Reading(
            {
                "relative entropy": f"{mt.relative_entropy(tau):.2f}",
                "mean modal error": f"{error.mean():.3f}",
            },
            f"With the true parameters known, {sure} of {SUBJECTS:,} simulated subjects "
            f"get a posterior above 0.9 for one class. Eight typical records are drawn.",
            f"Falling concentrations, sampled up to {counted(last, 'hour')}, beside a "
            f"histogram of posteriors in which {sure} lie within 0.1 of an end.",
        )

    return update
