"""Markers that are measured more often at some ages, whose mere presence would tell age."""

import numpy as np
import pandas as pd

AGE_BINS = 20
# Presence must differ by this much between some ages and the rest.
PRESENCE_GAP = 0.1
# Chi-squared for p = 2e-7: a few hundred age ranges are tried for each of perhaps fifty markers.
PRESENCE_EVIDENCE = 27.0
# Under this share at some ages, and under half that at others, too little is left to even out.
LOWEST_PRESENCE = 0.2
STEP_EVIDENCE = 10.0  # Chi-squared for a further step in the curve of presence against age.
FEWEST_IN_A_STEP = 10
PANEL_CORRELATION = 0.8  # Markers that are present together this closely were ordered together.


def uneven_markers(measured: pd.DataFrame, people: pd.DataFrame) -> list[str]:
    """Return the markers whose presence depends on age, in everyone or in one sex.

    `measured` is true where a row has the marker.
    """
    present = measured.to_numpy(dtype=bool)
    patchy = present.any(axis=0) & ~present.all(axis=0)
    if not patchy.any():
        return []
    age = people["age"].to_numpy(dtype=float)
    male = people["sex"].eq("male").to_numpy(dtype=bool)
    weight = _one_for_each_person(people)
    uneven = np.zeros(patchy.sum(), dtype=bool)
    gaps = [np.flatnonzero(~column) for column in present.T[patchy]]
    for rows in filter(np.any, (np.ones_like(male), ~male, male)):
        uneven |= _depends_on_age(gaps, age, weight * rows)
    return list(measured.columns[patchy][uneven])


def absent_at_some_ages(markers: pd.DataFrame, people: pd.DataFrame) -> dict[str, str]:
    """Return each marker that a whole range of ages lacks, with the reason. Pass training rows."""
    reasons = {}
    everyone = np.ones(len(people), dtype=bool)
    for name in uneven_markers(markers.notna(), people):
        rates = _presence_by_age(markers[name].notna(), people, everyone)
        for sex, rate in rates.groupby(people["sex"], observed=True):
            if rate.min() < min(LOWEST_PRESENCE, rate.max() / 2):
                ages = people["age"][rate.index[rate == rate.min()]]
                reasons[name] = (
                    f"was measured in {rate.min():.0%} of {sex} participants aged "
                    f"{ages.min():.0f} to {ages.max():.0f} and up to {rate.max():.0%} at other "
                    "ages, so its presence gives age away"
                )
    return reasons


def values_to_hide(
    markers: pd.DataFrame, people: pd.DataFrame, draws: np.random.Generator
) -> pd.DataFrame:
    """Return the values that clocks must not see, if each marker is to be as common at any age.

    Rates come from the training rows. A panel is hidden as a whole and at all of a person's
    visits, since any other pattern would itself show that the values had been there.
    """
    training = people["split"].eq("train").to_numpy(dtype=bool)
    present = markers.notna()
    present = present[uneven_markers(present[training], people[training])]
    person = pd.factorize(people["id"])[0]
    hidden: dict[str, pd.Series] = {}
    for panel in _panels(present[training]):
        rates = _presence_by_age(present[panel].mean(axis="columns"), people, training)
        lowest = rates.groupby(people["sex"], observed=True).transform("min")
        surplus = draws.random(person.max() + 1)[person] * rates > lowest
        hidden |= {name: surplus & present[name] for name in panel}
    return pd.DataFrame(hidden, index=markers.index)


def _panels(present: pd.DataFrame) -> list[list[str]]:
    together = present.astype(float).corr() >= PANEL_CORRELATION
    panels, left = [], list(present.columns)
    while left:
        panels.append([name for name in left if together.at[left[0], name]])
        left = [name for name in left if name not in panels[-1]]
    return panels


def _one_for_each_person(people: pd.DataFrame) -> np.ndarray:
    """A person counts once, as a test that is skipped tends to be skipped at every visit."""
    person = pd.factorize(people["id"])[0]
    return 1 / np.bincount(person)[person]


def _presence_by_age(present: pd.Series, people: pd.DataFrame, training: np.ndarray) -> pd.Series:
    """Each row's chance of having the marker, as a step function of age in each sex."""
    from sklearn.tree import DecisionTreeRegressor

    age = np.floor(people[["age"]].to_numpy(dtype=float))
    weight, rates = _one_for_each_person(people), np.ones(len(people))
    for sex in people["sex"][training].unique():
        rows = people["sex"].eq(sex).to_numpy(dtype=bool)
        fitted = rows & training
        has = present.to_numpy(dtype=float)[fitted]
        steps = DecisionTreeRegressor(
            min_samples_leaf=max(FEWEST_IN_A_STEP, fitted.sum() // 50),
            min_impurity_decrease=STEP_EVIDENCE * has.var() / weight[fitted].sum(),
            random_state=0,
        )
        rates[rows] = steps.fit(age[fitted], has, weight[fitted]).predict(age[rows])
    return pd.Series(rates, people.index)


def _depends_on_age(gaps: list[np.ndarray], age: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """For each marker, whether presence in some range of ages differs clearly from the rest.

    `gaps` has the rows that lack each marker. Rows without weight play no part.
    """
    years = np.floor(age)
    counted = np.sort(years[weight > 0])
    starts = np.unique(np.quantile(counted, np.arange(AGE_BINS) / AGE_BINS, method="lower"))
    age_bin = np.searchsorted(starts[1:], years, side="right")
    first, last = np.triu_indices(len(starts))
    proper = last - first < len(starts) - 1
    first, last = first[proper], last[proper]

    def inside_and_outside(rows: np.ndarray | slice) -> tuple[np.ndarray, np.ndarray]:
        running = np.append(0, np.bincount(age_bin[rows], weight[rows], len(starts)).cumsum())
        inside = running[last + 1] - running[first]
        return inside, running[-1] - inside

    n_in, n_out = inside_and_outside(slice(None))
    lack_in, lack_out = np.stack([inside_and_outside(rows) for rows in gaps], axis=1)
    have_in, have_out = n_in - lack_in, n_out - lack_out
    rate_in, rate_out = have_in / n_in, have_out / n_out
    # A likelihood ratio: Pearson's statistic overstates a few gaps that happen to fall together.
    evidence = 2 * (
        _log_likelihood(rate_in, n_in)
        + _log_likelihood(rate_out, n_out)
        - _log_likelihood((have_in + have_out) / (n_in + n_out), n_in + n_out)
    )
    return ((abs(rate_in - rate_out) >= PRESENCE_GAP) & (evidence > PRESENCE_EVIDENCE)).any(axis=1)


def _log_likelihood(rate: np.ndarray, n: np.ndarray) -> np.ndarray:
    rate = rate.clip(1e-12, 1 - 1e-12)
    return n * (rate * np.log(rate) + (1 - rate) * np.log1p(-rate))
