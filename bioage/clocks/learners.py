"""The learners that predict age. Adding one is one entry in LEARNERS."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin

from bioage.clocks.crossfit import seeded_clone
from bioage.clocks.folds import sample_rows
from bioage.clocks.networks.estimators import HistogramNetwork
from bioage.errors import BioageError

# No leaf of a booster describes fewer people, so that a saved clock gives nobody away.
SMALLEST_LEAF = 20
_TUNED_ROWS = 26_000


@dataclass(frozen=True)
class Size:
    """The size of a training set, to which each learner's default settings are scaled."""

    rows: int
    inputs: int

    def scaled(self, value: float, power: float) -> float:
        """A setting tuned at one number of rows, carried to this one."""
        return value * (self.rows / _TUNED_ROWS) ** power

    def leaves(self, tuned: int) -> int:
        """Return the number of leaves in a tree, from the number that was tuned."""
        return int(np.clip(self.scaled(tuned, 0.5), 4, 96))

    def depth(self, tuned: int) -> int:
        """Return the depth of a tree, from the depth that was tuned."""
        return max(2, round(np.log2(self.leaves(2**tuned))))

    def rate(self, tuned: float) -> float:
        """Return the learning rate, from the rate that was tuned."""
        return min(self.scaled(tuned, 0.2), 1.3 * tuned)


@dataclass(frozen=True)
class Learner:
    """build: the default estimator for a training set's size.
    tunable: the numeric settings that `thorough` searches, between a third and three times
        their defaults, and their upper limits.
    method: for the methods section.
    """

    build: Callable[[Size], BaseEstimator]
    method: str
    tunable: dict[str, float] = field(default_factory=dict)


class OnSample(RegressorMixin, BaseEstimator):
    """Fits on a random sample of the rows. Each fold draws its own."""

    def __init__(self, estimator: BaseEstimator, rows: int, random_state: int = 0) -> None:
        self.estimator = estimator
        self.rows = rows
        self.random_state = random_state

    def fit(self, inputs: np.ndarray, age: np.ndarray) -> "OnSample":
        """Fit a copy of the estimator to the sample, and return self."""
        rows = sample_rows(len(inputs), self.rows, self.random_state)
        self.model_ = seeded_clone(self.estimator, self.random_state).fit(inputs[rows], age[rows])
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """Return each row's predicted age."""
        return self.model_.predict(inputs)


def _linear(size: Size) -> Any:
    from sklearn.linear_model import LinearRegression

    return LinearRegression()


def _additive(size: Size) -> Any:
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import SplineTransformer

    splines = SplineTransformer(n_knots=int(np.clip(size.scaled(9, 0.2), 3, 9)), include_bias=False)
    return OnSample(make_pipeline(splines, Ridge(1.0, solver="cholesky")), 100_000)


def support_vector_machine(size: Size, landmarks: int = 400) -> Any:
    """Return ridge regression on an approximate radial kernel, which stands in for an SVM."""
    from sklearn.kernel_approximation import Nystroem
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline

    kernel = Nystroem(gamma=0.36 / size.inputs, n_components=min(landmarks, size.rows // 3))
    return OnSample(make_pipeline(kernel, Ridge(size.scaled(0.1, -0.2))), 100_000)


def _adaboost(size: Size) -> Any:
    from sklearn.ensemble import AdaBoostRegressor
    from sklearn.tree import DecisionTreeRegressor

    tree = DecisionTreeRegressor(max_depth=5, max_features=0.25)
    return OnSample(AdaBoostRegressor(tree, n_estimators=30), 5_000)


def _gbdt(size: Size) -> Any:
    from sklearn.ensemble import HistGradientBoostingRegressor

    return HistGradientBoostingRegressor(
        max_iter=140,
        learning_rate=size.rate(0.14),
        max_leaf_nodes=size.leaves(18),
        max_bins=63,
        max_features=0.5,
        early_stopping=False,
    )


def _lightgbm(size: Size) -> Any:
    from lightgbm import LGBMRegressor

    return LGBMRegressor(
        n_estimators=130,
        learning_rate=size.rate(0.13),
        num_leaves=size.leaves(26),
        min_child_samples=SMALLEST_LEAF,
        reg_lambda=20.0,
        colsample_bytree=0.5,
        max_bin=63,
        force_col_wise=True,
        deterministic=True,
        verbose=-1,
    )


def _xgboost(size: Size) -> Any:
    from xgboost import XGBRegressor

    return XGBRegressor(
        n_estimators=240,
        learning_rate=size.rate(0.11),
        max_depth=size.depth(5),
        min_child_weight=SMALLEST_LEAF,
        reg_lambda=20.0,
        colsample_bytree=0.5,
        max_bin=64,
    )


def _catboost(size: Size) -> Any:
    from catboost import CatBoostRegressor

    return CatBoostRegressor(
        iterations=200,
        learning_rate=size.rate(0.2),
        depth=size.depth(6),
        border_count=32,
        bootstrap_type="No",
        random_state=0,
        thread_count=1,
        allow_writing_files=False,
        verbose=0,
    )


def _extra_trees(size: Size) -> Any:
    from sklearn.ensemble import ExtraTreesRegressor

    trees = int(np.clip(size.scaled(30, -0.5), 30, 80))
    return OnSample(ExtraTreesRegressor(trees, min_samples_leaf=3), 100_000)


_NETWORK_SETTINGS = {"decay": 5.0, "rate": 0.03, "epochs": 48}

LEARNERS = {
    "mlr": Learner(_linear, "multiple linear regression"),
    "gam": Learner(
        _additive,
        "an additive model of ridge-penalised cubic splines, on at most 100,000 rows",
        {"estimator__ridge__alpha": 100},
    ),
    "svm": Learner(
        support_vector_machine,
        "a least-squares support vector machine with a Gaussian kernel, approximated with up to "
        "400 Nyström landmarks, on at most 100,000 rows",
        {"estimator__nystroem__gamma": 1, "estimator__ridge__alpha": 100},
    ),
    "adaboost": Learner(
        _adaboost,
        "AdaBoost.R2 on a sample of at most 5,000 rows in each fold",
        {"estimator__estimator__max_depth": 10, "estimator__n_estimators": 90},
    ),
    "gbdt": Learner(
        _gbdt,
        "gradient-boosted histogram trees (scikit-learn)",
        {"max_iter": 500, "learning_rate": 0.3, "max_leaf_nodes": 128},
    ),
    "lightgbm": Learner(
        _lightgbm,
        "LightGBM histogram trees",
        {"n_estimators": 400, "learning_rate": 0.3, "num_leaves": 128, "colsample_bytree": 1},
    ),
    "catboost": Learner(
        _catboost,
        "CatBoost symmetric histogram trees",
        {"iterations": 600, "learning_rate": 0.3, "depth": 7},
    ),
    "xgboost": Learner(
        _xgboost,
        "XGBoost histogram trees",
        {"n_estimators": 700, "learning_rate": 0.3, "max_depth": 8, "colsample_bytree": 1},
    ),
    "extra_trees": Learner(
        _extra_trees,
        "extremely randomised trees, on at most 100,000 rows",
        {"estimator__min_samples_leaf": 20, "estimator__max_features": 1},
    ),
    "dnn": Learner(
        lambda size: HistogramNetwork(),
        "a Keras network with a learned embedding of each marker and three hidden layers, trained "
        "by cross-entropy over 16 age bins",
        _NETWORK_SETTINGS,
    ),
    "cnn": Learner(
        lambda size: HistogramNetwork("convolutional", hidden=(8, 64), epochs=12),
        "a Keras network that convolves each three neighbouring markers, trained by cross-entropy "
        "over 16 age bins",
        _NETWORK_SETTINGS,
    ),
}
STACK_MEMBERS = ("dnn", "lightgbm", "xgboost")
_OTHER_CLOCKS = ("stack", "stk_ba", "xgb_ba1", "xgb_ba2", "all", "all_markers", "selected_markers")


def require_new_names(learners: Iterable[str]) -> None:
    """Otherwise the user's learner would be printed as, and in place of, one of ours."""
    for name in learners:
        if name in (*LEARNERS, *_OTHER_CLOCKS) or name.startswith("meta_"):
            raise BioageError(f'`learners`: "{name}" is taken. Use a name such as "my_{name}".')
