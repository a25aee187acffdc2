import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from bioage.stats.accuracy import age_accuracy, calibration_bins, classifier_accuracy, confusion
from bioage.stats.design import Design
from bioage.stats.ranks import bicor, mann_whitney, pearson, q_values


def test_mann_whitney_equals_r(sample, r, agrees):
    rows = sample.assign(ratio=np.log2(sample.clock / sample.age))
    for count, name in [
        (800, "log2(clock / age), smokers against the rest"),
        (20, "the same on the first 20 rows"),
    ]:
        table, expected = (
            mann_whitney(rows[:count], "ratio", "smoker", 1, 0),
            r[f"wilcox.test: {name}"],
        )
        effect = 2 * expected["W"] / (table.n_exposed * table.n_reference) - 1
        agrees(table, {"statistic": expected["W"], "p": expected["p"], "estimate": effect})
    agrees(mann_whitney(sample[:30], "albumin", "smoker", 1, 0), r["wilcox.test, ties"])


def test_a_small_band_has_its_n_and_no_test(sample):
    table = mann_whitney(sample[:12], "clock", "exposure", "current", "never", by="band")
    assert table.n.sum() == 12
    assert table.p.isna().all()


def test_correlations_and_q_values_equal_r(sample, r, agrees):
    expected = r["WGCNA::bicor with age, pairwise complete"]
    agrees(bicor(sample, list(expected), "age"), {"estimate": list(expected.values())})
    agrees(pearson(sample, ["ferritin"], "age"), r["cor.test"])
    family = r["p.adjust, BH"]
    np.testing.assert_allclose(q_values([np.nan, *family["p"]]), [np.nan, *family["q"]])


def scikit_learn_ages(rows, weights):
    covariance = np.cov(rows.clock, rows.age, aweights=weights)
    return {
        "mae": metrics.mean_absolute_error(rows.age, rows.clock, sample_weight=weights),
        "rmse": metrics.root_mean_squared_error(rows.age, rows.clock, sample_weight=weights),
        "r2": metrics.r2_score(rows.age, rows.clock, sample_weight=weights),
        "r": covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1]),
        "bias": np.average(rows.clock - rows.age, weights=weights),
        "slope": covariance[0, 1] / covariance[0, 0],
        "within_5": np.average(abs(rows.clock - rows.age) <= 5, weights=weights),
    }


def scikit_learn_classes(rows, weights):
    scores = {
        name: getattr(metrics, f"{name}_score")(
            rows.disease, rows.risk >= 0.5, sample_weight=weights
        )
        for name in ("precision", "recall", "f1", "accuracy")
    }
    return scores | {
        "majority": np.average(rows.disease == 0, weights=weights),
        "auc": metrics.roc_auc_score(rows.disease, rows.risk, sample_weight=weights),
    }


@pytest.mark.parametrize("oracle", [scikit_learn_ages, scikit_learn_classes])
def test_accuracy_equals_scikit_learn_and_its_errors_the_jackknife(sample, oracle):
    rows, design = sample.assign(risk=sample.clock / 110), Design(cluster="site", weight="weight")
    rows["site"] = rows.person % 40
    table = (
        age_accuracy(rows, "clock", design, age="age")
        if oracle is scikit_learn_ages
        else classifier_accuracy(rows, "disease", "risk", design)
    ).set_index("measure")
    expected = pd.Series(oracle(rows, rows.weight))
    np.testing.assert_allclose(table.estimate[expected.index], expected)
    left_out = pd.DataFrame(oracle(rows, rows.weight * (rows.site != site)) for site in range(40))
    np.testing.assert_allclose(table.se[expected.index], left_out.std(ddof=0) * 39**0.5, rtol=0.05)


def test_auc_equals_r(sample, r, agrees):
    expected = r["AUC of clock for disease, DeLong"]
    table = classifier_accuracy(sample, "disease", "clock").query("measure == 'auc'")
    agrees(
        table, {"estimate": expected["auc"], "ci_low": expected["low"], "ci_high": expected["high"]}
    )


def test_calibration_bins_and_confusion_by_hand():
    rows = pd.DataFrame({"truth": [0, 0, 0, 1, 0, 1, 1, 1], "risk": np.arange(1, 9) / 10})
    bins = calibration_bins(rows, "truth", "risk", groups=2)
    assert list(bins.estimate) == [0.25, 0.75]
    assert list(bins.predicted) == pytest.approx([0.25, 0.65])
    counts = confusion(rows.assign(called=(rows.risk > 0.55) * 1), "truth", "called")
    assert counts.to_numpy().tolist() == [
        [0, 0, 4, 1],
        [0, 1, 0, 0],
        [1, 0, 1, 0.25],
        [1, 1, 3, 0.75],
    ]
    as_flags = confusion(rows.assign(called=rows.risk > 0.55), "truth", "called")
    assert list(as_flags.n) == list(counts.n)
