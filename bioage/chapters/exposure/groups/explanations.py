"""How the gap varies with age and dose, and which markers carry it."""

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.exposure.groups.comparison import LevelComparison
from bioage.chapters.exposure.groups.gaps import COMPARED
from bioage.clocks.folds import sample_rows
from bioage.documents.templates import message
from bioage.stats.decomposition import REMAINDER, TOTAL, gap_by_marker
from bioage.stats.effects import FEWEST_FOR_A_TREND, dose_response, gap_change_with_age
from bioage.stats.ranks import q_values
from bioage.stats.regression import fit_regression
from bioage.stats.terms import Adjusters

SPLIT_AGE = 55  # Mamoshina et al. found that smokers looked older only below this age.
MOST_DECOMPOSED = 100_000
ESTIMATE = ["estimate", "ci_low", "ci_high"]


def change_with_age(comparison: LevelComparison) -> pd.DataFrame:
    """The gap's change for each decade of age."""
    tables = []
    for model, adjust in {"age_sex": [], "adjusted": comparison.adjust}.items():
        rows = gap_change_with_age(
            comparison.frame, COMPARED, "acceleration", adjust, comparison.design
        )
        tables.append(rows.assign(model=model, q=q_values(rows["p"])))
    columns = ["level", "model", *ESTIMATE, "p", "q", "p_any_shape", "n", "note"]
    return pd.concat(tables, ignore_index=True)[columns]


def either_side_of_split_age(comparison: LevelComparison) -> pd.DataFrame:
    """The adjusted gap `below` and `above` SPLIT_AGE, from one model, and their `difference`."""
    contrasts = {"below": [1, 0], "above": [0, 1], "difference": [-1, 1]}
    rows = []
    for level in comparison.exposure.exposed:
        pair = comparison.pair(level)
        exposed, older = pair["exposure"].eq(level), pair["age"].ge(SPLIT_AGE)
        pair = pair.assign(
            older=older * 1.0, below=exposed * ~older * 1.0, above=exposed * older * 1.0
        )
        adjust: Adjusters = [COMPARED.age_by_sex, "older", *comparison.adjust]
        fit = fit_regression(pair, "acceleration", ["below", "above"], adjust, comparison.design)
        for ages, weights in contrasts.items():
            rows.append({"level": level, "ages": ages} | fit.contrast(weights))
    table = pd.DataFrame(rows)
    return table.assign(q=q_values(table["p"]))[["level", "ages", *ESTIMATE, "p", "q", "n", "note"]]


def marker_shares(comparison: LevelComparison, markers: pd.DataFrame, seed: int) -> ChapterResult:
    """Each marker's part in the gap."""
    frame = comparison.frame.iloc[sample_rows(len(comparison.frame), MOST_DECOMPOSED, seed)]
    adjust, design = comparison.adjust, comparison.design
    parts = gap_by_marker(
        frame, COMPARED, markers.loc[frame.index], "uncorrected", "acceleration", adjust, design
    )
    if parts["estimate"].isna().all():
        return ChapterResult(needs={"markers": message("exposure", "no_gap_to_divide")})
    parts["q"] = q_values(parts["p"].mask(parts["marker"].isin([REMAINDER, TOTAL])))
    shares = ["share", "share_low", "share_high"]
    table = parts[["level", "marker", *ESTIMATE, "p", "q", *shares, "r2", "n", "note"]]
    sampled = MOST_DECOMPOSED if len(frame) < len(comparison.frame) else None
    return ChapterResult({"exposure_markers": table}, {"decomposed_rows": sampled})


def dose_curves(comparison: LevelComparison) -> ChapterResult:
    """The gap against the dose, in each exposed level."""
    curves = dose_response(
        comparison.frame, COMPARED, "acceleration", "dose", comparison.adjust, comparison.design
    ).drop_duplicates(["level", "dose"])
    curves = curves.dropna(subset="estimate").reset_index(drop=True)
    if curves.empty:
        need = message("exposure", "too_few_doses", fewest=FEWEST_FOR_A_TREND)
        return ChapterResult(needs={"dose": need})
    tests = curves.groupby("level")["p_dose"].first()
    curves["q_dose"] = curves["level"].map(pd.Series(q_values(tests), tests.index))
    columns = ["level", "dose", *ESTIMATE, "p_dose", "q_dose", "p_curved", "n", "n_exposed"]
    return ChapterResult({"exposure_dose": curves[columns]})
