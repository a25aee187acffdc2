"""How much a meta-model that shares its members' folds flatters the stack's cross-validated error.

    python benchmarks/shared_folds.py [ROWS]

Both ways score each fold from the same members' predictions. Nested cross-validation trains that
fold's meta-model on members refitted without the fold; the shortcut reuses the members that saw it.
"""

import argparse

import numpy as np

from bioage.clocks.crossfit import cross_fit
from bioage.clocks.learners import STACK_MEMBERS
from bioage.clocks.meta import AdditiveBlend
from bioage.cohort.simulate import simulated_cohort
from bioage.pipeline import clocks_of


def main(rows: int) -> None:
    clocks = clocks_of(simulated_cohort(rows, seed=1), "standard", jobs=1)
    folds, age = clocks.folds, clocks.age
    members = clocks.estimators(STACK_MEMBERS, clocks.features, folds)
    outer = np.column_stack([fit.predicted for fit in clocks.stack.members.values()])
    nested = np.full(len(age), np.nan)
    for fold in range(folds.count):
        rest, held_out = folds.learning_from(folds.fold != fold), folds.fold == fold
        fits = cross_fit(
            clocks.runner,
            "Nesting",
            members,
            clocks.features,
            age,
            rest,
            prepare=clocks.preparation,
        )
        inner = np.column_stack([fit.predicted for fit in fits.values()])
        meta = AdditiveBlend().fit(inner[rest.learnable], age[rest.learnable])
        nested[held_out] = meta.predict(outer[held_out])

    honest, shortcut = (np.abs(p - age)[folds.learnable] for p in (nested, clocks.stack.predicted))
    optimism = honest - shortcut
    print(f"MAE: nested {honest.mean():.3f}, shared folds {shortcut.mean():.3f}")
    print(f"Optimism: {optimism.mean():.3f} (SE {optimism.std() / len(optimism) ** 0.5:.3f}) years")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=2000)
    main(parser.parse_args().rows)
