"""Markers that would give a person's age away, and so must never reach a clock."""

import numpy as np
import pandas as pd

from bioage.reading.catalogue import catalogue

AGE_BINS = 20
# Presence must differ by this much between some ages and the rest. A marker that a fifth of
# people have, all of them in some age groups, always does.
PRESENCE_GAP = 0.2
# Chi-squared for p = 2e-7: a few hundred age ranges are tried for each of perhaps fifty markers.
PRESENCE_EVIDENCE = 27.0
COPY_CORRELATION = 0.9  # No routine measurement in adults comes near this.
COPY_FEWEST_ROWS = 20
COPY_ENOUGH_ROWS = 20_000


def age_leaks(markers: pd.DataFrame, people: pd.DataFrame) -> dict[str, str]:
    """Each marker that gives age away, with the reason. Pass training rows only."""
    computed = {name: "is computed from age" for name in markers if _computed_from_age(name)}
    return _measured_by_age(markers, people) | _copies_of_age(markers, people["age"]) | computed


def _computed_from_age(name: str) -> bool:
    marker = catalogue().markers.get(name)
    sources = marker.computed_from if marker else []
    return "age" in sources or any(map(_computed_from_age, sources))


def _copies_of_age(markers: pd.DataFrame, age: pd.Series) -> dict[str, str]:
    # Ranks, so that neither a transformation nor a few wild values hide a copy.
    step = 1 + len(age) // COPY_ENOUGH_ROWS
    rows = np.argsort(age.to_numpy(), kind="stable")[::step]
    ranks = markers.iloc[rows].rank().to_numpy(dtype=float)
    age_rank = age.iloc[rows].rank().to_numpy(dtype=float)
    reasons = {}
    for name, rank in zip(markers.columns, ranks.T, strict=True):
        present = ~np.isnan(rank)
        pair = np.stack([rank[present], age_rank[present]])
        if present.sum() < COPY_FEWEST_ROWS or not np.ptp(pair, axis=1).all():
            continue
        correlation = np.corrcoef(pair)[0, 1]
        if abs(correlation) >= COPY_CORRELATION:
            reasons[name] = f"is nearly a copy of age (rank correlation {correlation:.2f})"
    return reasons


def _measured_by_age(markers: pd.DataFrame, people: pd.DataFrame) -> dict[str, str]:
    """Markers whose mere presence tells age, in everyone or in one sex: clocks are told sex."""
    present = markers.notna().to_numpy()
    patchy = present.any(axis=0) & ~present.all(axis=0)
    if not patchy.any():
        return {}
    names, present = markers.columns[patchy], present[:, patchy]
    age = people["age"].to_numpy(dtype=float)
    male = people["sex"].eq("male").to_numpy(dtype=bool)
    # A person counts once, as a test that is skipped tends to be skipped at every visit.
    person = pd.factorize(people["id"])[0]
    weight = 1 / np.bincount(person)[person]

    reasons: dict[str, str] = {}
    for who, rows in (("people", np.ones_like(male)), ("women", ~male), ("men", male)):
        if not rows.any():
            continue
        for column, (inside, outside, youngest, oldest) in _uneven_presence(
            present[rows], age[rows], weight[rows]
        ).items():
            reasons.setdefault(
                names[column],
                f"was measured in {inside:.0%} of {who} aged {youngest} to {oldest} and "
                f"{outside:.0%} at other ages, so its presence gives age away",
            )
    return reasons


def _uneven_presence(
    present: np.ndarray, age: np.ndarray, weight: np.ndarray
) -> dict[int, tuple[float, float, int, int]]:
    """By column, the range of ages whose presence differs most clearly from the rest's, if any."""
    years = np.floor(age)
    starts = np.unique(np.quantile(years, np.arange(AGE_BINS) / AGE_BINS, method="lower"))
    ends = np.append(starts[1:] - 1, years.max())
    age_bin = np.searchsorted(starts, years, side="right") - 1
    first, last = np.triu_indices(len(starts))
    proper = last - first < len(starts) - 1
    first, last = first[proper], last[proper]
    if not len(first):
        return {}

    def inside_and_outside(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        running = np.append(0, np.bincount(age_bin, values).cumsum())
        inside = running[last + 1] - running[first]
        return inside, running[-1] - inside

    n_in, n_out = inside_and_outside(weight)
    counts = [inside_and_outside(weight * column) for column in present.T]
    have_in, have_out = np.stack(counts, axis=1)
    rate_in, rate_out = have_in / n_in, have_out / n_out
    # A likelihood ratio: Pearson's statistic overstates a few gaps that happen to fall together.
    evidence = 2 * (
        _log_likelihood(rate_in, n_in)
        + _log_likelihood(rate_out, n_out)
        - _log_likelihood((have_in + have_out) / (n_in + n_out), n_in + n_out)
    )
    evidence[abs(rate_in - rate_out) < PRESENCE_GAP] = 0
    return {
        column: (
            rate_in[column, best],
            rate_out[column, best],
            int(starts[first[best]]),
            int(ends[last[best]]),
        )
        for column, best in enumerate(evidence.argmax(axis=1))
        if evidence[column, best] > PRESENCE_EVIDENCE
    }


def _log_likelihood(rate: np.ndarray, n: np.ndarray) -> np.ndarray:
    rate = rate.clip(1e-12, 1 - 1e-12)
    return n * (rate * np.log(rate) + (1 - rate) * np.log1p(-rate))
