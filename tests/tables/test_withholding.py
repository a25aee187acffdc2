import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import Bounds, LinearConstraint, milp

from bioage import load_cohort
from bioage.study.settings import Study
from bioage.tables.marks import has_withheld, mark_of, printable
from bioage.tables.shape import Contrast, Levels, ResultTable
from bioage.tables.withholding import Withholding

HAZARDS = ResultTable(
    "hazards",
    keys=["endpoint", "model"],
    counts=["n", "deaths"],
    incidental_counts=["n_limited"],
    parts={"deaths": "n"},
    statistics=["estimate"],
    shares=["rate"],
    about=["endpoint"],
)
GAPS = ResultTable(
    "gaps",
    keys=["level", "sex"],
    counts=["n", "n_exposed", "n_reference"],
    statistics=["estimate"],
    groups=[
        Levels("sex"),
        Contrast(
            "level",
            of="exposure",
            level_count="n_exposed",
            reference_count="n_reference",
            pair_count="n",
        ),
    ],
)


def cohort_with(smoking, causes=None, visits=1, **settings):
    """People in these numbers at each level of smoking, and with each cause of death."""
    levels = np.repeat(list(smoking), list(smoking.values()))
    rng, size = np.random.default_rng(0), len(levels)
    causes = causes or {"heart": 60, "cancer": 30, "injury": 18}
    died_of = np.repeat([*causes, ""], [*causes.values(), size - sum(causes.values())])
    people = pd.DataFrame(
        {
            "id": range(size),
            "age": rng.uniform(20, 80, size),
            "sex": np.resize(["female", "male"], size),
            "smoking": np.where(levels == "", None, levels),
            "years": rng.uniform(1, 15, size),
            "cause": np.where(died_of == "", None, died_of),
            "died": (died_of != "") * 1,
        }
    )
    table = pd.concat([people.assign(visit=v, age=people["age"] + v / 10) for v in range(visits)])
    for marker, usual in {"albumin (g/L)": 43, "mcv (fL)": 90, "glucose (mmol/L)": 5.5}.items():
        table[marker] = usual * rng.normal(1, 0.05, len(table))
    follow_up = {"time": "years", "unit": "years"}
    study = Study(
        data="a.csv",
        exposure={"column": "smoking", "reference": "never"},
        survival=[
            follow_up | {"event": "died"},
            *(
                follow_up | {"event": "cause", "label": c, "causes": [c]}
                for c in ("heart", "cancer")
            ),
        ],
        age_bands=[],
        **settings,
    )
    return load_cohort(study, table.reset_index(drop=True))


USUAL = {"never": 300, "current": 120, "former": 80}


def published(withholding, shape, frame):
    return printable(withholding.apply([shape], {shape.name: frame})[shape.name])


def hazards(cohort, *rows):
    frame = pd.DataFrame(rows, columns=["endpoint", "model", "n", "deaths"])
    return published(Withholding.of(cohort), HAZARDS, frame.assign(estimate=1.5, rate=0.2))


def gaps(cohort):
    smoking = cohort.people[cohort.exposures[0].column]
    rows = []
    for sex in ("all", "female", "male"):
        sizes = smoking[cohort.people["sex"].eq(sex) | (sex == "all")].value_counts()
        rows += [
            (level, sex, sizes[level] + sizes["never"], sizes[level], sizes["never"], 1.5)
            for level in sorted(cohort.exposures[0].exposed)
        ]
    return published(Withholding.of(cohort), GAPS, pd.DataFrame(rows, columns=GAPS.columns))


@pytest.mark.parametrize("seed", range(25))
def test_integer_programming_recovers_no_small_count(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(2, 5, 2)
    cells = np.where(rng.random(size) < 0.25, rng.integers(0, 6, size), rng.integers(6, 60, size))
    keys = itertools.product(*([*map(str, range(each)), "all"] for each in size))
    design = np.kron(*(np.vstack([np.eye(each), np.ones(each)]) for each in size))
    table = pd.DataFrame(keys, columns=["a", "b"]).assign(n=design @ cells.ravel(), mean=1.5)
    shape = ResultTable("t", keys=["a", "b"], counts=["n"], statistics=["mean"], totals=["a", "b"])

    shown, small = published(Withholding(5), shape, table), table["n"].between(1, 4)
    assert shown["n"][small].isin(["<5", "withheld"]).all() and "<5" not in set(shown["n"][~small])
    assert shown["mean"].isna().equals(small)
    least_withheld = 5 if "<5" in set(shown["n"]) else 1
    ranges = [{"<5": (1, 4), "withheld": (least_withheld, 1e4)}.get(n, (n, n)) for n in shown["n"]]
    known = LinearConstraint(design, *np.transpose(ranges))
    for row in design[small]:
        low, high = (
            sign * milp(sign * row, constraints=known, integrality=1, bounds=Bounds(0)).fun
            for sign in (1, -1)
        )
        assert high - low > 0.5


@pytest.mark.parametrize(
    ("counts", "printed"),
    [
        ([3, 20, 77, 100], ["<5", "withheld", 77, 100]),
        ([1, 1, 5, 7], ["withheld", "withheld", "withheld", 7]),
    ],
)
def test_the_smallest_count_covers_and_no_mark_gives_a_count_away(counts, printed):
    shape = ResultTable("t", keys=["arm"], counts=["n"], totals=["arm"])
    table = pd.DataFrame({"arm": ["a", "b", "c", "all"], "n": counts})
    assert list(published(Withholding(5), shape, table)["n"]) == printed


def test_a_rare_level_is_not_named_and_its_size_makes_no_difference():
    one, four = (gaps(cohort_with(USUAL | {"former": 80 - n, "pipe": n})) for n in (1, 4))
    pd.testing.assert_frame_equal(one, four)
    assert list(one["level"].unique()) == ["current", "former"]
    assert list(one["n_exposed"][:2]) == [120, "withheld"]
    assert list(one["n"][:2]) == [420, "withheld"]
    assert one["estimate"].notna().all()


def test_a_few_people_with_many_visits_are_a_small_group():
    assert "pipe" not in set(gaps(cohort_with(USUAL | {"pipe": 3}, visits=3))["level"])


def test_rare_levels_that_make_five_together_need_no_other_cover():
    shown = gaps(cohort_with(USUAL | {"pipe": 3, "snuff": 3}))
    assert list(shown["n_exposed"][:2]) == [120, 80]
    assert set(shown["level"]) == {"current", "former"}


def test_a_few_people_of_unknown_level_do_not_follow_from_the_known_levels():
    assert list(gaps(cohort_with(USUAL | {"": 2}))["n_exposed"][:2]) == [120, "withheld"]


def test_the_settings_name_no_rare_level():
    withholding = Withholding.of(cohort_with(USUAL | {"pipe": 1}))
    settings = {"exposure": [{"exposed": ["current", "pipe"], "levels": {"4": "pipe"}}]}
    assert withholding.without_rare_levels(settings) == {
        "exposure": [{"exposed": ["current", "withheld"], "levels": {"4": "withheld"}}]
    }


def test_early_deaths_do_not_follow_from_two_models():
    shown = hazards(cohort_with(USUAL), ("death", "all", 500, 108), ("death", "late", 480, 106))
    assert shown[["n", "deaths"]].values.tolist() == [[500, 108], [480, "withheld"]]
    assert list(shown["rate"].isna()) == [False, True]
    assert shown["estimate"].notna().all()


def test_a_count_is_compared_with_the_cohorts_though_no_table_here_gives_that():
    shown = hazards(cohort_with(USUAL), ("death", "1", 497, 107), ("death", "2", 450, 90))
    assert shown[["n", "deaths"]].values.tolist() == [["withheld", "withheld"], [450, 90]]


def test_two_tables_are_compared_and_the_first_declared_keeps_its_count():
    first, second = (ResultTable(name, counts=["n"]) for name in "ab")
    frames = {"b": pd.DataFrame({"n": [452, 400]}), "a": pd.DataFrame({"n": [450]})}
    shown = Withholding(5).apply([first, second], frames)
    assert not has_withheld(shown["a"])
    assert [mark_of(row, "n") for _, row in shown["b"].iterrows()] == ["withheld", ""]


def test_deaths_from_other_causes_do_not_follow_from_those_shown():
    cohort = cohort_with(USUAL, {"heart": 60, "cancer": 45, "injury": 3})
    assert list(hazards(cohort, ("cancer", "1", 500, 45))["deaths"]) == ["withheld"]
    assert list(hazards(cohort, ("heart", "1", 500, 60))["deaths"]) == [60]


def test_nor_do_they_among_the_people_of_one_model():
    rows = [("death", "2", 400, 77), ("heart", "2", 400, 50), ("cancer", "2", 400, 25)]
    assert list(hazards(cohort_with(USUAL), *rows)["deaths"]) == [77, 50, "withheld"]


def test_causes_that_are_nearly_as_common_as_each_other_are_both_shown():
    cohort = cohort_with(USUAL, {"heart": 41, "cancer": 40, "injury": 20})
    rows = [("death", "1", 500, 101), ("heart", "1", 500, 41), ("cancer", "1", 500, 40)]
    assert list(hazards(cohort, *rows)["deaths"]) == [101, 41, 40]


def test_few_events_or_few_without_one_cost_the_estimate_but_an_incidental_count_does_not():
    frame = pd.DataFrame({"endpoint": list("abc"), "model": "1", "n": 100, "deaths": [2, 98, 50]})
    shown = published(Withholding(5), HAZARDS, frame.assign(n_limited=[0, 0, 1], estimate=2.0))
    assert list(shown["deaths"]) == ["<5", "withheld", 50]
    assert list(shown["n_limited"]) == [0, 0, "<5"]
    assert list(shown["estimate"].notna()) == [False, False, True]


def test_a_small_rows_parts_read_the_same_whether_empty_or_not():
    frame = pd.DataFrame({"endpoint": list("abc"), "model": "1", "n": 3, "deaths": [0, 1, 3]})
    assert list(published(Withholding(5), HAZARDS, frame)["deaths"]) == ["withheld"] * 3


def test_withholding_again_keeps_the_first_marks():
    frame = pd.DataFrame({"endpoint": ["a", "b"], "model": "1", "n": [3, 8], "estimate": 1.0})
    once = Withholding(5).apply([HAZARDS], {"hazards": frame})["hazards"]
    assert list(published(Withholding(10), HAZARDS, once)["n"]) == ["<5", "<10"]


def test_a_limit_of_one_withholds_nothing():
    shown = gaps(cohort_with(USUAL | {"pipe": 1}, smallest_group=1))
    assert list(shown["n_exposed"][:3]) == [120, 80, 1]


def test_a_count_a_few_short_of_another_chapters_sample_is_withheld():
    # The exposure chapter prints n = 460, whether or not it runs this time.
    cohort = cohort_with({"": 40, "never": 300, "current": 160})
    shown = hazards(cohort, ("death", "a", 458, 50), ("death", "b", 450, 40))
    assert list(shown["n"]) == ["withheld", 450]
    assert list(hazards(cohort, ("death", "a", 460, 50))["n"]) == [460]


def test_a_quartiles_size_is_compared_between_models():
    shape = ResultTable(
        "quartiles",
        keys=["model", "term"],
        counts=["n", "n_level"],
        groups=[Contrast("term", of="exposure", level_count="n_level")],
    )
    sizes = {"complete": (400, [100, 101, 99]), "imputed": (430, [102, 111, 109])}
    rows = [
        (model, f"Q{number}", n, size)
        for model, (n, quartiles) in sizes.items()
        for number, size in enumerate(quartiles, start=2)
    ]
    shown = published(Withholding(5), shape, pd.DataFrame(rows, columns=shape.columns))
    assert list(shown["n_level"][:4]) == [100, 101, 99, "withheld"]
