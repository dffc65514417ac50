"""Infusions, tablets, repeated doses and limits. All but theophylline is simulated."""

import json
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp
from scipy.special import log_ndtr, logsumexp
from scipy.stats import norm

from mixteach.models import Clearance, fit_clearance, load_tablets, load_theophylline
from mixteach.models.dosing.assay import log_normal_cdf
from mixteach.models.dosing.records import Records
from mixteach.tables import read_study

BOTH = ("clearance", "volume")
ALL = (*BOTH, "absorption")
RICH = [0.25, 0.5, 1, 2, 4, 5, 7, 9, 12, 24]


def records(doses, times, values=1.0, id=1):
    """One subject's rows, from (TIME, AMT, RATE, ADDL, II) for each dose."""
    given = pd.DataFrame(doses, columns=["TIME", "AMT", "RATE", "ADDL", "II"])
    rows = [given.assign(EVID=1), pd.DataFrame({"TIME": times, "DV": values, "EVID": 0})]
    return pd.concat(rows).sort_values("TIME", kind="stable").assign(ID=id)


def held(table, **options):
    block = Clearance(**options)
    study = read_study(table, block.needs(), optional=block.optional, visits=True)
    return block.taking(Records(study, block.oral, block.limit).samples())


def density(block, clearance, *shared):
    own, shared = np.log([[[[clearance]]]]), np.reshape(shared, (-1, 1, 1, 1))
    return block.differentiate(own, shared)


def by_ode(doses, times, rate, absorption=None):
    """The amount in the body, by solving the equations from each event to the next."""
    each = [(t + n * gap, a, r) for t, a, r, more, gap in doses for n in range(more + 1)]
    events = {0, *times, *(t for t, *_ in each), *(t + a / r for t, a, r in each if r)}
    events, state, found = sorted(events), np.zeros(2), {}
    for now, then in pairwise(events):
        state[0 if absorption else 1] += sum(a for t, a, r in each if t == now and not r)
        inflow = sum(r for t, a, r in each if r and t <= now < t + a / r)
        flows = np.array([[-(absorption or 0), 0], [absorption or 0, -rate]])
        state = solve_ivp(
            lambda _, y, flows=flows, inflow=inflow: flows @ y + [0, inflow],
            (now, then),
            state,
            "DOP853",
            rtol=1e-11,
            atol=1e-11,
        ).y[:, -1]
        found[then] = state[1]
    return np.array([found[time] for time in times])


@pytest.mark.parametrize(
    ("doses", "absorption"),
    [
        ([(0, 100, 0, 4, 6), (31, 50, 0, 0, 0)], None),
        ([(0, 300, 0, 0, 0), (0, 100, 40, 5, 8)], None),
        ([(0, 120, 10, 2, 12)], None),  # each infusion starts as the last one ends
        ([(t, 100, 50, 0, 0) for t in (0, 1, 2, 8, 14, 20, 26, 30, 34, 38)], None),
        ([(0, 200, 0, 0, 0), (12, 100, 0, 300, 12)], 1.3),
        ([(t, 100, 0, 0, 0) for t in range(0, 48, 8)], 0.05),
        ([(0, 100, 0, 2, 12)], 0.2),  # ka = k
    ],
)
def test_curves_solve_the_differential_equations(doses, absorption):
    times = [0.5, 1.5, 7, 12.5, 17, 25, 33.25, 45]
    solved = [(t, a, r, min(more, 5), gap) for t, a, r, more, gap in doses]
    values = by_ode(solved, times, 10 / 50, absorption) / 50
    route = "oral" if absorption else "intravenous"
    block = held(records(doses, times, values), route=route, random=())
    shared = np.log([50, *[absorption] * bool(absorption), 1e-5])
    # With so small a sigma, a miss of one part in ten million would show.
    assert_allclose(density(block, 10, *shared)[0], 8 * norm.logpdf(0, 0, 1e-5), 0, 1e-4)


def oral_curve(times, clearance, volume, absorption, doses=(0,)):
    rate = clearance / volume
    since = np.maximum(np.subtract.outer(times, doses), 0).T[..., None]
    left = (np.exp(-rate * since) - np.exp(-absorption * since)).sum(axis=0)
    return 300 / volume * absorption / (absorption - rate) * left


@pytest.mark.parametrize(
    ("times", "typical", "omegas", "limit", "tolerance"),
    [
        (RICH, (2.7, 31, 1.3), (0.25, 0.15, 0.6), None, 1e-5),
        ([1, 8], (2.7, 31, 1.3), (0.4, 0.3, 0.9), None, 1e-3),
        (RICH, (10, 40, 0.3), (0.3, 0.3, 0.5), None, 3e-3),  # two peaks, as ka is near k
        ([2, 12, 24], (10, 40, 1), (0.6, 0.4, 0), 0.6, 1e-3),
        ([12, 24], (10, 40, 1), (0.6, 0, 0), 0.6, 1e-4),
        (RICH, (10, 40, 1), (0, 0.3, 0), None, 1e-6),
    ],
)
def test_integrals_match_a_dense_grid(times, typical, omegas, limit, tolerance):
    random, sigma, varying = np.random.default_rng(1), 0.2, np.flatnonzero(omegas)
    own = np.transpose(typical * np.exp(omegas * random.normal(size=(3, 3))))
    values = oral_curve(times, *own).T * random.lognormal(0, sigma, (3, len(times)))
    table = pd.concat(
        records([(0, 300, 0, 0, 0)], times, v, i) for i, v in enumerate(values)
    )
    block = held(table, route="oral", random=[ALL[j] for j in varying], limit=limit)
    shared = np.array([*np.log(typical[1:]), *np.take(omegas, varying), np.log(sigma)])
    log_f, derivatives = density(block, typical[0], *shared)

    axis = np.linspace(-5.5, 5.5, {1: 400, 2: 150, 3: 50}[len(varying)])
    z = np.zeros((3, len(axis) ** len(varying)))
    z[varying] = np.reshape(np.meshgrid(*[axis] * len(varying)), (len(varying), -1))
    curves = np.log(oral_curve(times, *np.transpose(typical * np.exp(z.T * omegas))))
    prior = (norm.logpdf(z[varying]) + np.log(axis[1] - axis[0])).sum(axis=0)
    for found, row in zip(log_f.ravel(), values, strict=True):
        low = row < (limit or 0)
        given = norm.logpdf(np.log(row[~low, None]), curves[~low], sigma).sum(axis=0)
        given += log_ndtr((np.log(limit or 1) - curves[low]) / sigma).sum(axis=0)
        assert_allclose(found, logsumexp(given + prior), 0, tolerance)

    for nudge, slope in zip(1e-5 * np.eye(len(shared) + 1), derivatives, strict=True):
        up, down = (
            density(block, typical[0] * np.exp(n[0]), *shared + n[1:])[0]
            for n in (nudge, -nudge)
        )
        assert_allclose(slope, (up - down) / 2e-5, 0, 100 * tolerance)


def test_the_normal_tail():
    x = np.array([-1e4, -200, -31, -29, -3, 0, 2, 9])
    assert_allclose(log_normal_cdf(x), log_ndtr(x), 1e-6, 1e-15)


@pytest.fixture(scope="module")
def tablets():
    return fit_clearance(load_tablets(), 2, "oral", BOTH, 0.05, starts=1)


def test_reference_fits(reference, tablets):
    expected = json.loads((reference / "dosing.json").read_text())
    theophylline = fit_clearance(load_theophylline(), 1, "oral", ALL, starts=1)
    for fit, right in (
        (theophylline, expected["theophylline"]),
        (tablets, expected["tablets"]),
    ):
        assert fit.converged and fit.free_parameters == right["free_parameters"]
        assert_allclose(fit.log_likelihood, right["log_likelihood"], 0, 1e-4)
        names = ("clearance", "volume", "absorption", "omegas", "sigma")
        estimates = np.hstack(list(fit.parameters.values()))
        assert_allclose(estimates, np.hstack([right[name] for name in names]), 1e-4)
        assert_allclose(fit.posterior[:5, 0], right["first_posteriors"], 0, 1e-4)
    assert "12 samples from no later than the first dose" in " ".join(theophylline.notes)
    assert "59 samples of 720" in " ".join(tablets.notes)


def test_the_same_study_written_another_way(tablets):
    table = load_tablets()
    doses = table[table.EVID == 1]
    written_out = [doses.assign(TIME=day) for day in (24.0, 48.0)]
    flagged = table.assign(BLQ=1 * (table.DV == 0), DV=table.DV.replace(0, np.nan))
    unused = table[table.EVID == 0].assign(DV=99.5)
    for other in (
        pd.concat([table, *written_out]).drop(columns=["ADDL", "II", "EVID"]),
        table.assign(TIME=table.TIME + 1000.5 * table.ID).sample(frac=1, random_state=0),
        table.assign(CMT=np.where(table.EVID, "depot", "central")).rename(
            columns=str.lower
        ),
        pd.concat([table, unused.assign(MDV=1), unused.assign(EVID=2)]),
        pd.concat([table.assign(C="."), unused.assign(C="C"), doses.assign(C="C")]),
        table.assign(C=np.where(table.ID % 2, "B", "C")),
        flagged,
    ):
        assert_allclose(tablets.classify(other), tablets.posterior, 0, 1e-7)


@pytest.mark.parametrize("written", [0.05, 0.025])
def test_low_values_written_as_the_limit_or_half_of_it(written):
    table = load_tablets()
    table = table.assign(DV=table.DV.replace(0, written))
    with pytest.raises(ValueError, match=f"59 samples have the lowest.*{written}.*limit="):
        fit_clearance(table, 2, "oral")
    block = Clearance("oral", BOTH, 0.05)
    study = read_study(table, block.needs(), optional=block.optional, visits=True)
    block = block.read(study)
    for each in (block, block.read(study)):  # as when new subjects are classified
        assert each.data.samples.below.sum() == (load_tablets().DV == 0).sum()


def test_a_sample_from_just_before_the_first_dose_is_left_out():
    values = [0, *2 * np.exp([-1, -2])]
    plain = {"id": [1] * 3, "time": [0, 5, 10], "dose": [100] * 3, "concentration": values}
    rounded = records([(0.3, 100, 0, 0, 0)], [0.1 + 0.2, 5.3, 10.3], values)
    for table in (plain, rounded):
        for limit in (None, 0.01):
            found = density(held(table, random=(), limit=limit), 10, np.log(50), 0)[0]
            assert_allclose(found, 2 * norm.logpdf(0))


def test_a_slow_release_needs_flip_flop():
    random = np.random.default_rng(0)
    values = oral_curve(
        RICH, 20 * np.exp(0.3 * norm.ppf((np.arange(30) + 0.5) / 30)), 40, 0.1
    ).T
    table = {
        "id": np.arange(30).repeat(10),
        "time": RICH * 30,
        "dose": 300,
        "concentration": values.ravel() * random.lognormal(0, 0.1, 300),
    }
    assert "give flip_flop=True" in " ".join(fit_clearance(table, 1, "oral").notes)
    fit = fit_clearance(table, 1, "oral", flip_flop=True)
    assert_allclose(np.hstack([*fit.parameters.values()]), [20, 40, 0.1, 0.3, 0.1], 0.2)


def test_a_sample_at_the_time_of_a_bolus_goes_by_the_order_of_rows():
    doses = [(0, 100, 0, 0, 0), (10, 100, 0, 0, 0)]
    peak = records(doses, [5, 10], 2 * (np.exp([-1, -2]) + np.array([0, 1])))
    trough = records(doses, [5, 10], 2 * np.exp([-1, -2])).iloc[[0, 1, 3, 2]]
    for table in (peak, trough):
        found = density(held(table, random=()), 10, np.log(50), 0)[0]
        assert_allclose(found, 2 * norm.logpdf(0))
    with pytest.raises(ValueError, match="that of a bolus too"):
        held(peak[::-1])


def test_the_plain_layout_obeys_its_dosing_columns():
    times, values = [1, 13, 40], [1, 2, 1.5]
    plain = {"id": 1, "time": times, "dose": 100, "concentration": values}
    plain = pd.DataFrame(plain).assign(RATE=50, ADDL=[3, None, None], II=12)
    tables = plain, records([(0, 100, 50, 3, 12)], times, values)
    assert_allclose(*(density(held(table), 5, 4, 0.3, -1)[0] for table in tables))


@pytest.mark.parametrize(
    ("row", "changes", "message"),
    [
        (7, {"SS": 1}, "subject 2: SS is 1, a steady-state record"),
        (7, {"EVID": 4}, "EVID is 4, a reset record"),
        (7, {"EVID": 101}, "EVID is 101; give 0"),
        (7, {"RATE": -2}, "RATE is -2, and a modelled rate"),
        (7, {"RATE": 50}, "RATE is 50, an infusion"),
        (7, {"II": 0}, "II is 0; give the time between"),
        (7, {"ADDL": 1.5}, "ADDL is 1.5"),
        (7, {"AMT": 0}, "AMT is 0, in a dose"),
        (7, {"CMT": 2}, "a second compartment"),
        (7, {"TINF": 2}, "TINF is 2, in a dose with no RATE"),
        (8, {"CMT": 3}, "a second compartment"),
        (8, {"DVID": 2}, "a second analyte"),
        (8, {"AMT": 300}, "AMT is 300, in a row that is no dose"),
        (8, {"DV": -0.3}, "not its logarithm"),
        (8, {"TIME": np.nan}, "time is missing"),
    ],
)
def test_what_is_outside_the_model_is_named(row, changes, message):
    table = load_tablets().astype(float).assign(SS=0, RATE=0, DVID=1)
    table["CMT"] = 2 - table.EVID
    table.loc[row, [*changes]] = [*changes.values()]
    with pytest.raises(ValueError, match=message):
        fit_clearance(table, 2, "oral", limit=0.05)


def test_the_wrong_options_are_named():
    theophylline, tablets = load_theophylline(), load_tablets()
    for table, options, message in (
        (theophylline, {}, 'After a bolus they can only fall; give route="oral"'),
        (tablets.assign(CMT=2 - tablets.EVID), {}, 'second compartment.*route="oral"'),
        (tablets, {"route": "oral"}, "DV is 0.*limit="),
        (tablets, {"route": "oral", "limit": 50}, "Every concentration is below"),
        (tablets, {"route": "iv"}, 'give "intravenous" or "oral"'),
        (tablets, {"random": ALL}, "'absorption', which the intravenous model lacks"),
        (theophylline.drop(columns="EVID").assign(AMT=320), {}, "a concentration too"),
        (theophylline[theophylline.EVID == 0], {}, "no doses"),
        (pd.concat([theophylline] * 2), {"route": "oral"}, "clock restarts"),
        (tablets.drop(columns="ADDL"), {"route": "oral"}, "II is 24, with no column ADDL"),
        (tablets.assign(CENS=1), {"route": "oral", "limit": 0.05}, "give the highest"),
    ):
        with pytest.raises(ValueError, match=message):
            fit_clearance(table, **options)


def test_a_subject_with_doses_alone_is_left_out():
    table = load_theophylline()
    table["MDV"] = 1 * ((table.ID == 1) & (table.TIME > 24))
    fit = fit_clearance(table[(table.ID != 3) | (table.TIME == 0)], 1, "oral")
    assert "Left out 1 sample with MDV 1" in " ".join(fit.notes)
    assert 3 not in fit.ids and fit.subject_count == 11
    assert_allclose(fit.parameters["volume"], 31.6, 0.1)


def test_simulations_follow_the_model():
    table = load_tablets()
    block = held(table, route="oral", random=ALL, limit=0.05).of(np.zeros(20_000, int))
    shared = np.array([np.log(70), np.log(1.8), 0.25, 0.2, 0.5, np.log(0.2)])
    random = np.random.default_rng(0)
    drawn = block.simulate(np.log([[14, 40]]), shared, np.ones(20_000, int), random)
    own = np.transpose([40, 70, 1.8] * random.lognormal(0, shared[2:5], (20_000, 3)))
    right = oral_curve(table.TIME[1:7].to_numpy(), *own, doses=(0, 24, 48)).T
    right = np.log((right * random.lognormal(0, 0.2, right.shape)).clip(0.05))
    found = drawn.data.samples.value.reshape(-1, 6)
    assert_allclose(found.mean(axis=0), right.mean(axis=0), 0, 0.04)
    assert_allclose(np.cov(found.T), np.cov(right.T), 0.05, 0.02)
    assert (drawn.data.samples.below == (found.ravel() == np.log(0.05))).all()


def test_residuals_are_standard_normal():
    block = held(load_tablets(), route="oral", random=BOTH, limit=0.05).of(
        np.arange(1200) % 120
    )
    own, shared = (
        np.log([[30]]),
        np.array([np.log(70), np.log(1.8), 0.25, 0.2, np.log(0.2)]),
    )
    drawn = block.simulate(own, shared, np.zeros(1200, int), np.random.default_rng(0))
    found = drawn.residuals(own, shared)["log clearance"]
    assert_allclose(np.quantile(found, [0.1, 0.5, 0.9]), norm.ppf([0.1, 0.5, 0.9]), 0, 0.12)


@pytest.mark.parametrize("written", ["<0.05", "BLQ", "< LLOQ", "below limit"])
def test_low_values_in_words_are_not_offered_as_missing(written):
    table = load_tablets()
    low = (table.DV == 0) & (table.EVID == 0)
    table = table.assign(DV=table.DV.astype(object).mask(low, written))
    with pytest.raises(ValueError, match=r"not missing.*as 0, with limit="):
        fit_clearance(table, 2, "oral")
