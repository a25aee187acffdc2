"""Columns derived from one cycle's interview answers. A refusal or "don't know" is missing."""

from functools import partial

import pandas as pd

from bioage.cohort.nhanes.variables import variable_map

RACE = {
    1: "Mexican American",
    2: "Other Hispanic",
    3: "Non-Hispanic White",
    4: "Non-Hispanic Black",
    5: "Other or multiracial",
}
EDUCATION = {
    1: "Under 9th grade",
    2: "9th to 11th grade",
    3: "High school",
    4: "Some college",
    5: "College graduate",
}
# Only the diabetes question has a 3, "borderline".
YES_NO = {1: 1.0, 2: 0.0, 3: 0.0}
YEARS_PER_UNIT = {1: 1 / 365.25, 2: 7 / 365.25, 3: 1 / 12, 4: 1.0}
FIFTY_YEARS_OR_MORE = 66666
CIGARETTES_PER_PACK = 20


def interview_columns(answers: pd.DataFrame) -> pd.DataFrame:
    """Return one cycle's demographics, smoking and diseases."""
    smoking = _smoking(answers)
    diseases = variable_map().diseases
    return pd.DataFrame(
        {
            "age": answers["RIDAGEYR"],
            "sex": answers["RIAGENDR"].map({1: "male", 2: "female"}),
            "race": answers["RIDRETH1"].map(RACE),
            "education": answers["DMDEDUC2"].map(EDUCATION),
            "income_to_poverty": answers["INDFMPIR"],
            "not_examined": answers["RIDSTATR"].eq(1).astype(int),
            "pregnant": answers["RIDEXPRG"].eq(1).astype(int),
            "smoking": smoking,
            "pack_years": _pack_years(answers, smoking),
            **{name: _any_yes(answers[questions]) for name, questions in diseases.items()},
            "family_history": _family_history(answers),
        }
    )


def answer_within(answers: pd.DataFrame, question: str, lowest: float, highest: float) -> pd.Series:
    """Return a question's answers in this range, outside which they are codes for no answer."""
    return answers[question].where(answers[question].between(lowest, highest))


def _any_yes(answers: pd.DataFrame) -> pd.Series:
    """1 after any yes, 0 when every question that the cycle asked has a no, or else missing."""
    asked = answers.columns[answers.count() > 0]
    said = answers.apply(lambda question: question.map(YES_NO))[asked]
    highest = said.max(axis=1)
    return highest.where(highest.eq(1) | said.notna().all(axis=1))


def _family_history(answers: pd.DataFrame) -> pd.Series:
    """Diabetes, or a heart attack or angina before 50, in a blood relative."""
    since_2005 = _any_yes(answers[["MCQ300A", "MCQ300C"]])
    history = since_2005.fillna(_any_yes(answers[["MCQ250A", "MCQ250G"]]))
    # A level of its own, so that adjusting for family history loses nobody.
    return history.map({1: "reported", 0: "not reported"}).fillna("unknown")


def _smoking(answers: pd.DataFrame) -> pd.Series:
    now = answers["SMQ040"].map({1: "current", 2: "current", 3: "former"}).astype(object)
    return now.where(answers["SMQ020"].eq(1)).mask(answers["SMQ020"].eq(2), "never")


def _pack_years(answers: pd.DataFrame, smoking: pd.Series) -> pd.Series:
    within = partial(answer_within, answers)
    # A starting age of 0 means "never regularly", for which NHANES asks no amounts.
    since_starting = answers["RIDAGEYR"] - within("SMD030", 1, 120)
    days_smoked = within("SMD641", 0, 30).fillna(within("SMD080", 0, 30))
    on_those_days = within("SMD650", 0, 200).fillna(within("SMD090", 0, 200))
    daily = (on_those_days * days_smoked / 30).mask(days_smoked.eq(0), 0)
    since_quitting = within("SMQ050Q", 0, 5000) * answers["SMQ050U"].map(YEARS_PER_UNIT)
    since_quitting = since_quitting.mask(answers["SMQ050Q"].eq(FIFTY_YEARS_OR_MORE), 50)

    current = daily * since_starting.clip(lower=0)
    former = within("SMD057", 0, 200) * (since_starting - since_quitting).clip(lower=0)
    cigarette_years = current.where(smoking.eq("current"), former.where(smoking.eq("former")))
    if not cigarette_years.count():
        return cigarette_years  # Zeros for never-smokers alone would pass for a cycle's amounts.
    return (cigarette_years / CIGARETTES_PER_PACK).mask(smoking.eq("never"), 0).round(2)
