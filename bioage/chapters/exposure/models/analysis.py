"""Runs every exposure's models, and gathers their tables."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.clock_choice import ClockChoice
from bioage.chapters.exposure.models import imputed, joint
from bioage.chapters.exposure.models.estimates import (
    curve,
    level_sizes,
    nested_estimates,
    with_q_values,
)
from bioage.chapters.exposure.models.mixture import mixture_estimates
from bioage.chapters.exposure.models.participants import QUARTILE, ExposureData
from bioage.chapters.exposure.models.sensitivity import sensitivity_rows
from bioage.chapters.exposure.models.subgroups import subgroup_estimates, with_q_for_interaction
from bioage.chapters.exposure.models.tables import ANALYSES, GAP, ODDS, TABLES, UNIT
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.ingredients import exposure_ingredients, ingredients_of
from bioage.cohort.computed_from import markers_behind
from bioage.cohort.exposure import Exposure
from bioage.cohort.frames import analysis_frame, nested_models, subgroup_levels
from bioage.cohort.model import Cohort
from bioage.documents.templates import message
from bioage.stats import coding
from bioage.stats.tidy import Row
from bioage.study.questions import Outcome

MIXTURE = "mixture"
# Each table's family of tests: the rows that agree in these keys share their q-values.
FAMILIES = {
    "exposure_models": ["clock", "measure", "model"],
    "exposure_imputed": ["clock"],
    "exposure_subgroups": ["clock"],
    "exposure_joint": ["clock"],
    "exposure_interactions": ["clock"],
    "exposure_mixture": ["clock", "model"],
    "exposure_sensitivity": ["exposure"],
}


def fit_exposure_models(cohort: Cohort, clocks: ClockSet) -> ChapterResult:
    """Return the tables for the study's exposures and mixture, with the facts under `models`."""
    models = _Models(cohort, clocks)
    for exposure in cohort.exposures:
        models.add_exposure(exposure)
    for other in cohort.exposures[1:]:
        models.add_pair(cohort.exposures[0], other)
    if cohort.study.mixture:
        models.add_mixture()
    tables = _tables(models.rows)
    skipped = [name for name in ANALYSES if f"exposure_{name}" not in tables]
    return ChapterResult(
        tables, {"models": models.facts}, skipped=skipped, cautions=models.cautions
    )


class _Models:
    """Collects each table's rows."""

    def __init__(self, cohort: Cohort, clocks: ClockSet) -> None:
        self.cohort, self.clocks, self.frame = cohort, clocks, analysis_frame(cohort)
        self.data = {
            exposure: ExposureData.of(cohort, self.frame, exposure, clocks.headline)
            for exposure in cohort.exposures
        }
        self.rows: dict[str, list[Row]] = defaultdict(list)
        self.cautions: list[str] = []
        self.facts: dict[str, Any] = {
            "exposures": {},
            "pairs": {},
            "covariates": [model.names for model in nested_models(cohort, "exposure")],
            "imputations": imputed.IMPUTATIONS,
            "most_lost": imputed.MOST_LOST,
            "smallest_pile": coding.SMALLEST_PILE,
            "knot_percentiles": coding.KNOT_PERCENTILES,
        }

    def add_exposure(self, exposure: Exposure) -> None:
        cohort, unscored, rows = self.cohort, self.data[exposure], self.rows
        choice = self._choice(self._ingredients(exposure), exposure.name, exposure.label)
        described = {
            "covariates": [model.names for model in unscored.models],
            "scale": exposure.scale,
        }
        self.facts["exposures"][exposure.name] = choice.facts | described
        headline, pooled = unscored.scored_by(self.clocks.headline), []
        rows["exposure_samples"].append(_sample_row(headline))
        rows["exposure_groups"] += _group_rows(headline)
        # Clocks that the study didn't ask for are spared the slower analyses.
        in_full = {scores.name for scores in choice.main}
        in_full |= {scores.name for scores in self.clocks.beside if cohort.study.clocks}
        for scores in choice.all:
            data, unit = unscored.scored_by(scores), {"unit": scores.clock.unit}
            rows["exposure_models"] += [row | unit for row in nested_estimates(data)]
            if scores.name in in_full:
                rows["exposure_models"] += nested_estimates(data, odds=True)
                rows["exposure_curves"] += curve(data).to_dict("records")
                for name in cohort.study.subgroups:
                    if name != exposure.name:
                        levels = subgroup_levels(cohort, name)
                        rows["exposure_subgroups"] += subgroup_estimates(data, name, levels)
            if scores.name == choice.leading.name and imputed.needs_imputation(data):
                pooled = imputed.imputed_estimates(data, self.clocks.runner)
                rows["exposure_imputed"] += pooled
        if exposure == cohort.exposures[0]:
            units = choice.facts["units"]
            varied = sensitivity_rows(cohort, unscored, choice.leading, choice.all, pooled)
            rows["exposure_sensitivity"] += [row | {"unit": units[row["clock"]]} for row in varied]
            self._mark_primary(unscored.scored_by(choice.leading))

    def add_pair(self, exposure: Exposure, other: Exposure) -> None:
        ingredients = self._ingredients(exposure) | self._ingredients(other)
        circular = [each.name for each in (exposure, other) if self._ingredients(each)]
        choice = ClockChoice.of(self.clocks, ingredients, " and ".join(circular))
        self.facts["pairs"][other.name] = choice.facts
        both = joint.with_other(self.data[exposure], self.data[other], self.frame)
        for scores in choice.main:
            self.rows["exposure_joint"] += joint.joint_categories(both.scored_by(scores), other)
            self.rows["exposure_interactions"] += joint.interaction(both.scored_by(scores), other)

    def add_mixture(self) -> None:
        cohort, ingredients = self.cohort, frozenset[str]()
        for name in cohort.study.mixture:
            same_as = markers_behind(cohort.columns[name], cohort.measured)
            ingredients |= ingredients_of(Outcome(column=name), cohort.measured.columns, same_as)
        for exposure in cohort.exposures:
            if exposure.name in cohort.study.mixture:
                ingredients |= self._ingredients(exposure)
        choice = self._choice(ingredients, MIXTURE, None)
        self.facts["mixture"] = choice.facts
        for scores in choice.all:
            self.rows["exposure_mixture"] += mixture_estimates(cohort, self.frame, scores)

    def _ingredients(self, exposure: Exposure) -> frozenset[str]:
        return exposure_ingredients(exposure, self.cohort.measured.columns)

    def _choice(self, ingredients: frozenset[str], subject: str, label: str | None) -> ClockChoice:
        choice = ClockChoice.of(self.clocks, ingredients, subject)
        if choice.leading.name in choice.circular:
            clock = choice.leading.clock.label
            self.cautions.append(
                message("exposure/models", "circular", exposure=label, clock=clock)
            )
        return choice

    def _mark_primary(self, data: ExposureData) -> None:
        """The first term in the last model, under the headline clock less any circular markers."""
        exposure = data.exposure
        term = UNIT if exposure.is_continuous else exposure.exposed[0]
        primary = data.key | {"model": data.models[-1].number, "measure": GAP, "term": term}
        for row in self.rows["exposure_models"]:
            if primary.items() <= row.items():
                row["role"] = "primary"


def _sample_row(data: ExposureData) -> Row:
    sample, amount = data.sample, data.coding
    row = data.key | data.counts | {"n_lacking_covariates": imputed.people_lacking_covariates(data)}
    # With equal weights the effective size would be the count itself, which may be withheld.
    row["effective_size"] = sample.effective_size() if sample.has_unequal_weights else np.nan
    if amount is None:
        return row
    median = np.exp2(amount.median) if data.exposure.scale == "log2" else amount.median
    pile = np.nan if amount.pile is None else amount.pile
    knots = len(amount.spline.knots) if amount.spline else 0
    return row | {"sd": amount.sd, "median": median, "pile": pile, "knots": knots}


def _group_rows(data: ExposureData) -> list[Row]:
    sizes = level_sizes(data, QUARTILE if data.coding else data.exposure.column)
    ranges = data.coding.ranges().set_index("quartile").to_dict("index") if data.coding else {}
    return [
        data.key | {"level": level, "n_people": size} | ranges.get(level, {})
        for level, size in sizes.items()
    ]


def _tables(rows: dict[str, list[Row]]) -> dict[str, pd.DataFrame]:
    tables = {}
    for shape in TABLES:
        if not rows[shape.name]:
            continue
        table = pd.DataFrame(rows[shape.name])
        if shape.name in FAMILIES:
            table = with_q_values(table, FAMILIES[shape.name])
        if "p_interaction" in table:
            table = with_q_for_interaction(
                table, ["exposure", *table.filter(["subgroup", "other"])]
            )
        order = [*shape.keys, *shape.statistics, *shape.shares, *shape.all_counts, *shape.text]
        tables[shape.name] = table.reindex(columns=order)
    if "exposure_models" in tables:
        table = tables["exposure_models"]
        unit = table["unit"].mask(table["measure"] == ODDS, "")
        tables["exposure_models"] = table.assign(unit=unit, role=table["role"].fillna("secondary"))
    return tables
