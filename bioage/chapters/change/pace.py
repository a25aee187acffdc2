"""Each clock's reliability and pace of ageing, and how exposures go with that pace."""

import numpy as np
import pandas as pd

from bioage.chapters.change.paired import Paired
from bioage.chapters.change.tables import ICC, PACE, PACE_SD, UNLIMITED_PACE, YEARS_PER_YEAR
from bioage.cohort.exposure import Exposure
from bioage.cohort.frames import design_of, nested_models
from bioage.stats.mixed import FEWEST_REPEATING, MixedFit, fit_mixed, icc_interval
from bioage.stats.regression import regress
from bioage.stats.terms import Adjusters, Interaction, Terms, adjuster_columns
from bioage.stats.tidy import FEWEST_PEOPLE, Row, result, wald

AGE_AND_SEX = ["age", "sex"]


def reliability(paired: Paired) -> pd.DataFrame:
    """Return the intraclass correlation of acceleration between baseline and the next visit."""
    pairs = paired.second_visits
    both = pd.concat(
        [
            pairs.assign(value=pairs["before"], second=0.0),
            pairs.assign(value=pairs["after"], second=1.0),
        ],
        ignore_index=True,
    )
    fit = fit_mixed(both, "value", "second", design=design_of(paired.cohort), person="id")
    row = fit.icc | {"term": ICC, "n": len(pairs), "years": pairs["elapsed"].median()}
    if (icc := fit.icc["estimate"]) < 1:
        people = paired.design().sample(pairs, ["change"]).effective_size()
        row |= icc_interval(icc, people)
    return pd.DataFrame([row])


def pace(paired: Paired, with_sensitivity: bool = False) -> pd.DataFrame:
    """Return the yearly change in acceleration, its spread, and that in biological age itself."""

    def fitted(change: str) -> MixedFit:
        return _mixed(paired, _trajectories(paired, change), "elapsed", AGE_AND_SEX)

    main = fitted("change")
    rows = {PACE: _allowing_for_the_curve(main, paired), PACE_SD: main.slope_sd | {"se": np.nan}}
    if paired.scores.clock.in_years:
        rows[YEARS_PER_YEAR] = fitted("rise").fixed.contrast([1]) | {"p": np.nan}
    if with_sensitivity and (limited := paired.people_limited):
        unlimited = _allowing_for_the_curve(fitted("unlimited_change"), paired)
        rows[UNLIMITED_PACE] = unlimited | {"n_limited": limited}
    spans = paired.later.groupby("id")["elapsed"].max().dropna()
    table = pd.DataFrame(row | {"term": term} for term, row in rows.items())
    return table.assign(n=len(spans), years=spans.median())


def pace_by_exposure(paired: Paired, exposure: Exposure) -> pd.DataFrame:
    """Return the difference in pace by the exposure at baseline, under each nested model."""
    models = nested_models(paired.cohort, "exposure", exposure)
    needed = ["value", "elapsed", exposure.term, *AGE_AND_SEX, *models[-1].covariates]
    visits = _trajectories(paired, "change")
    visits = visits.loc[design_of(paired.cohort, exposure).sample(visits, needed).rows.index]
    returned = visits[visits["elapsed"] > 0].drop_duplicates("id")
    sizes = {"unit": np.nan}
    if not exposure.is_continuous:
        counts = returned[exposure.term].value_counts()
        sizes = {level: counts[level] for level in exposure.exposed}
        # A level's pace rests on those who came back, however many were seen once.
        visits = visits[visits[exposure.term].isin(counts.index[counts >= FEWEST_PEOPLE])]
    rows, product = [], Interaction("elapsed", exposure.term)
    for model in models:
        found = [result(0, "too few people with a repeat visit")] * len(sizes)
        if len(returned) >= FEWEST_REPEATING and len(visits):
            adjust = [*AGE_AND_SEX, *model.covariates]
            with_time = {
                f"with time {number}": column * visits["elapsed"]
                for number, column in enumerate(adjuster_columns(visits, adjust))
            }
            adjust += ["elapsed", exposure.term, *with_time]
            fit = _mixed(paired, visits.assign(**with_time), product, adjust, exposure)
            found = [fit.fixed.contrast(each) for each in np.eye(len(sizes))]
        for row, (term, size) in zip(found, sizes.items(), strict=True):
            rows.append(row | {"model": str(model.number), "term": term, "n_level": size})
    return pd.DataFrame(rows).assign(exposure=exposure.name, n=len(returned))


def exposure_changes(paired: Paired, exposure: Exposure) -> pd.DataFrame:
    """Return how a change of exposure by the last visit goes with the change in acceleration.

    People who moved to another level are compared with those who stayed at the one they left.
    """
    last = paired.later.sort_values("visit", kind="stable").drop_duplicates("id", keep="last")
    then, now = last[exposure.term], paired.cohort.people[exposure.term][last.index]
    covariates = nested_models(paired.cohort, "exposure", exposure)[-1].covariates
    adjust = [*AGE_AND_SEX, *covariates, *(["elapsed"] if last["elapsed"].notna().any() else [])]
    fewest = max(FEWEST_PEOPLE, paired.cohort.study.smallest_group)
    moves: dict[tuple[str, str], pd.Series] = {}
    if exposure.is_continuous:
        if (now - then).abs().gt(0).sum() >= fewest:
            moves["", "unit"] = now - then
    else:
        for before in exposure.levels:
            sizes = now[then.eq(before)].value_counts(sort=False)
            for after in sizes.index[sizes >= fewest] if sizes[before] >= fewest else []:
                if after != before:
                    is_compared = then.eq(before) & now.isin([before, after])
                    moves[before, after] = now.eq(after).astype(float).where(is_compared)
    design = paired.design(exposure)
    return pd.DataFrame(
        dict(regress(last.assign(move=move), "change", "move", adjust, design).iloc[0])
        | {"exposure": exposure.name, "before": before, "after": after}
        for (before, after), move in moves.items()
    )


def _trajectories(paired: Paired, change: str) -> pd.DataFrame:
    """Every baseline, and each later visit as that baseline plus the change on shared markers."""
    baseline, later = paired.baseline, paired.later
    start = baseline["acceleration"][later["baseline_row"]].to_numpy()
    first = baseline.assign(value=baseline["acceleration"], elapsed=0.0)
    return pd.concat([first, later.assign(value=start + later[change])], join="inner")


def _mixed(
    paired: Paired,
    visits: pd.DataFrame,
    terms: Terms,
    adjust: Adjusters,
    exposure: Exposure | None = None,
) -> MixedFit:
    """Errors are robust, since scores from fewer markers vary less than the model supposes."""
    design = design_of(paired.cohort, exposure)
    return fit_mixed(
        visits, "value", terms, adjust, design, person="id", slope="elapsed", robust=True
    )


def _allowing_for_the_curve(fit: MixedFit, paired: Paired) -> Row:
    """The pace is measured against the reference curve's slope, which is itself an estimate."""
    row = fit.fixed.contrast([1])
    if np.isnan(row["se"]):
        return row
    se = np.hypot(row["se"], paired.curve.slope_se(paired.baseline, paired.later, paired.design()))
    return wald(row["estimate"], se, row["n"], fit.fixed.df, row["note"])
