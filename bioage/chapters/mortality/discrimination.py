"""How well each clock tells who has the event first, beyond what age and sex tell."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import pandas as pd

from bioage.chapters.mortality.curves import round_times
from bioage.chapters.mortality.followed import Acceleration, Followed
from bioage.chapters.mortality.hazards import with_hazard_q_values
from bioage.chapters.mortality.risk_scores import SHAPES, Additions, risk_scores
from bioage.chapters.mortality.tables import AGE_AND_SEX, EVERYONE
from bioage.chapters.mortality.tasks import run_tasks
from bioage.clocks.scores import Scores
from bioage.clocks.training import Training
from bioage.stats.concordance import concordance, time_dependent_auc
from bioage.stats.tidy import Row, as_columns

AUC_HORIZONS = (5, 10)
LEAST_SHARE_FOLLOWED = 0.1
TOO_FEW_TO_CROSS_FIT = "too few events to cross-validate a model"


class Discrimination:
    """The clocks' predictions of one endpoint. Each clock keeps everyone whom it can score.

    `risks` holds each clock's log hazards: from age and sex, then with it in each of `SHAPES`.
    """

    def __init__(self, followed: Followed, training: Training, clocks: Sequence[Scores]) -> None:
        self.followed, self.training, self.clocks = followed, training, clocks
        self.risks: dict[str, pd.DataFrame] = {}
        values = pd.DataFrame({each.name: each.acceleration for each in clocks})
        values = values.loc[followed.rows.index]
        # Clocks that score the same people share the model of age and sex, and one run of folds.
        alike: dict[bytes, list[str]] = {}
        for name in values.columns:
            alike.setdefault(values[name].notna().to_numpy().tobytes(), []).append(name)
        for names in alike.values():
            models: dict[str, Additions] = {AGE_AND_SEX: {}}
            models |= {f"{shape} of {n}": {n: df} for n in names for shape, df in SHAPES.items()}
            found = risk_scores(followed, training, values[names].dropna(), models)
            for name in names:
                columns = [AGE_AND_SEX, *(f"{shape} of {name}" for shape in SHAPES)]
                self.risks[name] = found[columns].set_axis([AGE_AND_SEX, *SHAPES], axis=1)

    def gains(self) -> pd.DataFrame:
        """Return each clock's C-index and gain, in everyone and by split, as in mortality.csv."""
        followed = self.followed.portable()
        is_test = followed.rows["split"].eq("test")
        splits = {"all": followed, "cv": followed.among(~is_test), "test": followed.among(is_test)}
        accelerations = [Acceleration.of(self.followed.cohort, scores) for scores in self.clocks]
        table = self._table(
            partial(_gain, members, split, acceleration, self.risks[acceleration.clock])
            for split, members in splits.items()
            for acceleration in accelerations
            if len(members.rows) or split == "all"
        )
        return with_hazard_q_values(with_hazard_q_values(table), "c_gain_p", "c_gain_q")

    def pairs(self, against: str) -> pd.DataFrame:
        """Return each other clock's C less that of `against`, in the people who have both."""
        followed = self.followed.portable()
        return self._table(
            partial(
                _pair, followed, shape, {name: risks[shape], against: self.risks[against][shape]}
            )
            for name, risks in self.risks.items()
            for shape in SHAPES
            if name != against
        )

    def aucs(self) -> pd.DataFrame:
        """Return each clock's time-dependent AUC as a spline, and its gain over age and sex."""
        followed = self.followed.portable()
        return self._table(
            partial(_auc, followed, horizon, name, risks)
            for horizon in auc_horizons(followed)
            for name, risks in self.risks.items()
        )

    def _table(self, tasks: Iterable[Callable[[], Row]]) -> pd.DataFrame:
        rows = run_tasks(self.training, "Comparing the clocks", list(tasks))
        return pd.DataFrame({"endpoint": self.followed.endpoint.label} | row for row in rows)


def _gain(members: Followed, split: str, acceleration: Acceleration, risks: pd.DataFrame) -> Row:
    fit = acceleration.added_to(members).cox("acceleration", AGE_AND_SEX)
    ratio, events = fit.contrast([acceleration.sd]), fit.extras["events"]
    c = paired_c(members, risks, AGE_AND_SEX)
    gain = c["line", "c_gain"]
    return (
        {"clock": acceleration.clock, "sample": EVERYONE, "split": split}
        | {"n": ratio["n"], "events": events, "deaths": events, "hr_per_sd": ratio["estimate"]}
        | {name: ratio[name] for name in ("ci_low", "ci_high", "p")}
        | as_columns("c_age_sex", c[AGE_AND_SEX, "c_index"])
        | as_columns("c_index", c["line", "c_index"])
        | as_columns("c_gain", gain)
        | {"c_gain_p": gain["p"]}
        | as_columns("c_gain_spline", c["spline", "c_gain"])
        | {"note": gain["note"] or ratio["note"]}
    )


def _pair(followed: Followed, shape: str, risks: dict[str, pd.Series]) -> Row:
    clock, against = risks
    both = pd.DataFrame({"clock": risks[clock], "against": risks[against]})
    difference = paired_c(followed, both, "against")["clock", "c_gain"]
    columns = ["estimate", "ci_low", "ci_high", "p", "n", "events", "note"]
    keys = {"clock": clock, "against": against, "shape": shape}
    return keys | {column: difference[column] for column in columns}


def _auc(followed: Followed, horizon: float, clock: str, risks: pd.DataFrame) -> Row:
    rows, follow_up = _with_scores(followed, risks), followed.endpoint.since_visit
    table = time_dependent_auc(rows, follow_up, "spline", horizon, followed.design, AGE_AND_SEX)
    baseline, auc, gain = _with_true_reason(table, risks).to_dict("records")
    return (
        {"clock": clock, "horizon": horizon, "n": gain["n"], "events": gain["events"]}
        | as_columns("auc_age_sex", baseline)
        | as_columns("auc", auc)
        | as_columns("auc_gain", gain)
        | {"p": gain["p"], "note": gain["note"]}
    )


def paired_c(followed: Followed, scores: pd.DataFrame, baseline: str) -> dict[tuple[str, str], Row]:
    """Return each score's `c_index` and its `c_gain` over `baseline`, by score and measure."""
    follow_up = followed.endpoint.since_visit
    rows = _with_scores(followed, scores)
    table = concordance(rows, follow_up, list(scores), followed.design, baseline)
    records = _with_true_reason(table, scores).to_dict("records")
    return {(row["score"], row["measure"]): row for row in records}


def auc_horizons(followed: Followed) -> list[float]:
    """Return the `AUC_HORIZONS` that enough people passed, or else the last such round time."""
    time = followed.rows[followed.endpoint.time]

    def passed(horizons: Sequence[float]) -> list[float]:
        return [each for each in horizons if time.gt(each).mean() >= LEAST_SHARE_FOLLOWED]

    return passed(AUC_HORIZONS) or passed(round_times(time)[1:].tolist())[-1:]


def _with_scores(followed: Followed, scores: pd.DataFrame) -> pd.DataFrame:
    needed = dict.fromkeys([*followed.endpoint.since_visit.columns, *followed.design.columns])
    return followed.rows[list(needed)].join(scores)


def _with_true_reason(table: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """Where no model could be fitted, nobody has a score, and counts of zero would mislead."""
    if scores.notna().any().all():
        return table
    return table.assign(note=TOO_FEW_TO_CROSS_FIT, n=float("nan"), events=float("nan"))
