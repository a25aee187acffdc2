"""Alcohol, physical activity, sleep and depression, across the changes in their questions."""

import pandas as pd

from bioage.cohort.nhanes.questionnaires import answer_within

WEEKS_IN_A_YEAR = 365.25 / 7
PERIODS_IN_A_YEAR = {1: WEEKS_IN_A_YEAR, 2: 12, 3: 1}
# Since 2017 frequency is asked in bands, from "every day" to "1 to 2 times in the last year".
DRINKING_DAYS_IN_A_YEAR = {
    0: 0,
    1: 365.25,
    2: 5.5 * WEEKS_IN_A_YEAR,
    3: 3.5 * WEEKS_IN_A_YEAR,
    4: 2 * WEEKS_IN_A_YEAR,
    5: WEEKS_IN_A_YEAR,
    6: 30,
    7: 12,
    8: 9,
    9: 4.5,
    10: 1.5,
}
MOST_MODERATE_DRINKS = {1: 14, 2: 7}  # In a week, for men and for women.
# Whether it is done, on how many days, for how many minutes, and its metabolic equivalents.
ACTIVITIES = [
    ("PAQ605", "PAQ610", "PAD615", 8),
    ("PAQ620", "PAQ625", "PAD630", 4),
    ("PAQ635", "PAQ640", "PAD645", 4),
    ("PAQ650", "PAQ655", "PAD660", 8),
    ("PAQ665", "PAQ670", "PAD675", 4),
]
PHQ9_ITEMS = [f"DPQ0{item}0" for item in range(1, 10)]
DEPRESSED_FROM = 10


def lifestyle_columns(answers: pd.DataFrame) -> pd.DataFrame:
    """Return one cycle's columns. A refusal or "don't know" is missing."""
    drinks = _drinks_per_week(answers)
    is_heavy = drinks > answers["RIAGENDR"].map(MOST_MODERATE_DRINKS)
    alcohol = is_heavy.map({True: "heavy", False: "moderate"}).mask(drinks.eq(0), "non-drinker")
    phq9 = pd.concat([answer_within(answers, item, 0, 3) for item in PHQ9_ITEMS], axis=1)
    score = phq9.sum(axis="columns", skipna=False)
    sleep = answer_within(answers, "SLD012", 0, 24).fillna(answer_within(answers, "SLD010H", 0, 24))
    return pd.DataFrame(
        {
            "alcohol": alcohol.where(drinks.notna()),
            "drinks_per_week": drinks.round(3),
            "physical_activity": _leisure_activity(answers),
            "met_minutes": _met_minutes(answers),
            "sleep_hours": sleep,
            "phq9": score,
            "depression": score.ge(DEPRESSED_FROM).astype(float).where(score.notna()),
        }
    )


def _drinks_per_week(answers: pd.DataFrame) -> pd.Series:
    times = answer_within(answers, "ALQ120Q", 0, 366)
    days = (times * answers["ALQ120U"].map(PERIODS_IN_A_YEAR)).mask(times.eq(0), 0)
    days = days.fillna(answers["ALQ121"].map(DRINKING_DAYS_IN_A_YEAR)).clip(upper=365.25)
    # Lifelong abstainers are asked nothing further.
    abstains = answers["ALQ110"].eq(2) | answers["ALQ111"].eq(2) | days.eq(0)
    amount = answers["ALQ130"].mask(answers["ALQ130"].isin([77, 99, 777, 999]))
    return (days * amount / WEEKS_IN_A_YEAR).mask(abstains, 0)


def _leisure_activity(answers: pd.DataFrame) -> pd.Series:
    def does(until_2006: str, until_2020: str, since_2021: str) -> pd.Series:
        # Until 2006, 3 is "unable to". Since 2021 the question is how often.
        said = (
            answers[until_2006]
            .map({1: 1, 2: 0, 3: 0})
            .fillna(answers[until_2020].map({1: 1, 2: 0}))
        )
        return said.fillna(answer_within(answers, since_2021, 0, 1000).clip(upper=1))

    vigorous, moderate = does("PAD200", "PAQ650", "PAD810Q"), does("PAD320", "PAQ665", "PAD790Q")
    inactive = pd.Series("inactive", answers.index).where(vigorous.eq(0) & moderate.eq(0))
    return inactive.mask(vigorous.eq(1) | moderate.eq(1), "active")


def _met_minutes(answers: pd.DataFrame) -> pd.Series:
    total = pd.Series(0.0, answers.index)
    for done, days, minutes, intensity in ACTIVITIES:
        weekly = answer_within(answers, days, 1, 7) * answer_within(answers, minutes, 0, 24 * 60)
        total += (intensity * weekly).mask(answers[done].eq(2), 0)
    return total
