"""How the gap varies with age and dose, and which markers carry it."""

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.exposure.comparison import Comparison
from bioage.chapters.exposure.gaps import COMPARED
from bioage.clocks.folds import sample_rows
from bioage.stats.decomposition import REMAINDER, TOTAL, gap_by_marker
from bioage.stats.effects import FEWEST_FOR_A_TREND, dose_response, gap_change_with_age
from bioage.stats.ranks import q_values

MOST_DECOMPOSED = 100_000
ESTIMATE = ["estimate", "ci_low", "ci_high"]


def change_with_age(comparison: Comparison) -> pd.DataFrame:
    """The gap's change for each decade of age."""
    tables = []
    for model, adjust in {"crude": [], "adjusted": comparison.adjust}.items():
        rows = gap_change_with_age(
            comparison.frame, COMPARED, "acceleration", adjust, comparison.design
        )
        tables.append(rows.assign(model=model, q=q_values(rows["p"])))
    columns = ["level", "model", *ESTIMATE, "p", "q", "p_any_shape", "n", "note"]
    return pd.concat(tables, ignore_index=True)[columns]


def marker_shares(comparison: Comparison, markers: pd.DataFrame, seed: int) -> ChapterResult:
    frame = comparison.frame.iloc[sample_rows(len(comparison.frame), MOST_DECOMPOSED, seed)]
    adjust, design = comparison.adjust, comparison.design
    parts = gap_by_marker(
        frame, COMPARED, markers.loc[frame.index], "predicted", "acceleration", adjust, design
    )
    if parts["estimate"].isna().all():
        return ChapterResult(needs={"markers": "It needs enough people to estimate the gap."})
    parts["q"] = q_values(parts["p"].mask(parts["marker"].isin([REMAINDER, TOTAL])))
    shares = ["share", "share_low", "share_high"]
    table = parts[["level", "marker", *ESTIMATE, "p", "q", *shares, "r2", "n", "note"]]
    sampled = MOST_DECOMPOSED if len(frame) < len(comparison.frame) else None
    return ChapterResult({"exposure_markers": table}, {"decomposed_rows": sampled})


def dose_curves(comparison: Comparison) -> ChapterResult:
    if "dose" not in comparison.frame:
        return ChapterResult(needs={"dose": "It needs a dose, as exposure.dose in the study file."})
    curves = dose_response(
        comparison.frame, COMPARED, "acceleration", "dose", comparison.adjust, comparison.design
    ).drop_duplicates(["level", "dose"])
    curves = curves.dropna(subset="estimate").reset_index(drop=True)
    if curves.empty:
        need = f"It needs at least {FEWEST_FOR_A_TREND} exposed people, with different doses."
        return ChapterResult(needs={"dose": need})
    tests = curves.groupby("level")["p_dose"].first()
    curves["q_dose"] = curves["level"].map(pd.Series(q_values(tests), tests.index))
    columns = ["level", "dose", *ESTIMATE, "p_dose", "q_dose", "p_curved", "n", "n_exposed"]
    return ChapterResult({"exposure_dose": curves[columns]})
