"""Tests each scanned column alone: in everyone, and then in two halves of the sampling units."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.scan import tables
from bioage.chapters.scan.circularity import scanned_ingredients, versions_without
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.scores import Scores
from bioage.cohort.age_terms import AGE_BY_SEX
from bioage.cohort.frames import analysis_frame, design_for_columns, design_of, nested_models
from bioage.cohort.model import Cohort, user_column
from bioage.stats.design import Design
from bioage.stats.halves import halves
from bioage.stats.ranks import q_values
from bioage.stats.scan import FEWEST_DIFFERING, scan
from bioage.stats.terms import Adjusters
from bioage.stats.tidy import SIGNIFICANCE
from bioage.study.questions import Variable
from bioage.tables.shape import POOLED

ACCELERATION = "acceleration"
_KEYS = ["exposure", "clock"]
_IN_UNITS = ["estimate", "ci_low", "ci_high", "se"]
# A version of a clock, and the columns that are set against it.
type Tests = Sequence[tuple[Scores, Sequence[str]]]


def analyse(cohort: Cohort, clocks: ClockSet) -> ChapterResult:
    """Return each clock's scan, and the replication of the headline clock's."""
    study, design, on_death = cohort.study, design_of(cohort), clocks.trained_on_death
    scanner = _Scanner(cohort, analysis_frame(cohort).astype({"sex": "category"}), design)
    ingredients = scanned_ingredients(cohort)
    # Clocks that the study didn't ask for are left out, as each is a whole scan.
    wanted = clocks.reported if study.clocks else clocks.leading
    scans, replications = [], []
    for scores in wanted:
        circular = {n: each for n, each in ingredients.items() if scores.clock.markers_among(each)}
        versions = versions_without(clocks, scores, circular)
        table = scanner.per_unit([(scores, study.scan), *versions])
        table["circular"] = table["clock"].eq(scores.name) & table["exposure"].isin(circular)
        table["q"] = table["p"].groupby(table["circular"]).transform(q_values)
        if scores.name == clocks.headline.name:
            tested = table[~table["circular"] & table["p"].notna()]
            replicated = _replication(scanner, [scores, *(each for each, _ in versions)], tested)
            table = table.merge(_verdicts(replicated), "left", _KEYS)
            replications = [tested.assign(half=POOLED), *replicated]
        scans.append(table.assign(family=scores.name))
    found = {
        shape.name: _per_sd(pd.concat(parts, ignore_index=True)).reindex(
            columns=[*shape.keys, *shape.statistics, *shape.counts, *shape.shares, *shape.text]
        )
        for shape, parts in [(tables.SCAN, scans), (tables.REPLICATION, replications)]
    }
    facts = {
        "covariates": nested_models(cohort, "exposure")[-1].names,
        "on_death": on_death.name if on_death else None,
        "units": {scores.name: scores.clock.unit for scores in wanted},
        "halved": "psu" if design.psu else "family" if "family" in cohort.people else "person",
        "fewest": scanner.fewest,
        "false_discovery_rate": SIGNIFICANCE,
        "own_weights": any(study.variables.get(name, Variable()).weight for name in study.scan),
    }
    return ChapterResult(found, facts)


@dataclass(frozen=True)
class _Scanner:
    """Scans some of the cohort's rows, under their design.

    is_half: if so, tests have the design's degrees of freedom, as covariates might leave it one.
    """

    cohort: Cohort
    rows: pd.DataFrame
    design: Design
    is_half: bool = False

    @property
    def fewest(self) -> int:
        """How many people must differ from a column's median. They are never a small group."""
        return max(FEWEST_DIFFERING, self.cohort.study.smallest_group)

    def per_unit(self, tests: Tests) -> pd.DataFrame:
        """Return the difference in acceleration for one unit of each column, in the given order."""
        return pd.concat([self._scan(*test) for test in tests if test[1]], ignore_index=True)

    def _scan(self, scores: Scores, names: Sequence[str]) -> pd.DataFrame:
        cohort, parts = self.cohort, []
        rows = self.rows.assign(**{ACCELERATION: scores.acceleration})
        covariates = nested_models(cohort, "exposure")[-1].names
        # Columns share a model if they share a weight. A covariate isn't adjusted for itself.
        sharing: dict[tuple[str | None, str | None], list[str]] = defaultdict(list)
        for name in names:
            weight = cohort.study.variables.get(name, Variable()).weight
            sharing[weight, name if name in covariates else None].append(name)
        for (_, itself), members in sharing.items():
            design = replace(self.design, weight=design_for_columns(cohort, members).weight)
            adjust: Adjusters = [
                AGE_BY_SEX,
                *(user_column(name) for name in covariates if name != itself),
            ]
            columns = [user_column(name) for name in members]
            part = scan(rows, ACCELERATION, columns, adjust, design, self.fewest, self.is_half)
            parts.append(part.assign(exposure=members, clock=scores.name))
        return pd.concat(parts).set_index("exposure").loc[list(names)].reset_index()


def _replication(
    scanner: _Scanner, versions: list[Scores], tested: pd.DataFrame
) -> list[pd.DataFrame]:
    """Every tested column in one half, and then that half's discoveries alone in the other."""
    cohort, found = scanner.cohort, []
    split = halves(scanner.rows, scanner.design, cohort.clusters, cohort.study.seed)
    for half, (rows, design) in zip(tables.HALVES, split, strict=True):
        if tested.empty:
            break
        tests = [(s, list(tested["exposure"][tested["clock"].eq(s.name)])) for s in versions]
        table = _Scanner(cohort, rows, design, is_half=True).per_unit(tests)
        # One SD is the same amount in both halves as in everyone.
        table = table.drop(columns="sd").merge(tested[[*_KEYS, "sd"]], on=_KEYS)
        table = table.assign(half=half, q=q_values(table["p"]))
        found.append(table)
        tested = table[table["q"] < SIGNIFICANCE]
    return found


def _verdicts(by_half: list[pd.DataFrame]) -> pd.DataFrame:
    """A discovery is replicated if it is one again in the other half, with the same sign."""
    if not by_half:
        return pd.DataFrame(columns=[*_KEYS, "replication"])
    first = by_half[0].set_index(_KEYS).dropna(subset="q")
    second = by_half[-1].set_index(_KEYS).reindex(first.index)
    discovered = first["q"] < SIGNIFICANCE
    again = (second["q"] < SIGNIFICANCE) & (second["estimate"] * first["estimate"] > 0)
    verdict = np.select(
        [~discovered, again], [tables.NOT_DISCOVERED, tables.REPLICATED], tables.NOT_REPLICATED
    )
    return first[[]].assign(replication=verdict).reset_index()


def _per_sd(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(**{name: table[name] * table["sd"] for name in _IN_UNITS})
