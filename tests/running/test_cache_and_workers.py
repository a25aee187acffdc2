import errno
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from bioage.clocks.runner import Runner
from bioage.cohort.simulate import simulated_cohort
from bioage.errors import BioageError
from bioage.pipeline import run_study
from bioage.running import environment
from bioage.running.cache import Cache
from bioage.running.workers import Workers

CALLS = []


def square(stop_at, item):
    if item == stop_at[0]:
        raise KeyboardInterrupt
    CALLS.append(item)
    return item**2


class Switch(list):
    """Changes without changing the cache's key."""

    def __reduce__(self):
        return Switch, ()


@pytest.fixture
def cache(tmp_path):
    CALLS.clear()
    return Cache(tmp_path / "cache")


def test_an_interrupted_step_resumes_and_a_damaged_entry_is_recomputed(cache):
    runner = Runner(Workers(1), cache)
    with pytest.raises(KeyboardInterrupt):
        runner.each("", square, (Switch([2]),), [0, 1, 2, 3])
    assert runner.each("", square, (Switch([None]),), [0, 1, 2, 3]) == [0, 1, 4, 9]
    assert CALLS == [0, 1, 2, 3]

    entry = next(cache.folder.iterdir())
    entry.write_bytes(entry.read_bytes()[:-2] + b"x.")
    assert runner.each("", square, (Switch([None]),), [0, 1, 2, 3]) == [0, 1, 4, 9]
    assert len(CALLS) == 5


def test_the_key_follows_data_and_code(cache, tmp_path):
    learner = tmp_path / "learner.py"

    def key(values, code):
        learner.write_text(code)
        environment._loaded.clear()  # As in a new process.
        return cache.key(np.array(values), code=[learner])

    first = key([1, 2], "depth = 3")
    assert key([1, 2], "depth = 3") == first
    assert first not in (key([1, 3], "depth = 3"), key([1, 2], "depth = 4"))


@pytest.mark.parametrize(("library", "calls"), [("matplotlib", 1), ("seaborn", 1), ("numpy", 2)])
def test_only_a_library_that_fitting_uses_retrains(cache, monkeypatch, library, calls):
    runner, installed = Runner(Workers(1), cache), environment.version
    runner.each("", square, ([None],), [5])
    upgraded = lambda name: "99" if name == library else installed(name)  # noqa: E731
    monkeypatch.setattr(environment, "version", upgraded)
    monkeypatch.setattr(environment, "library_versions", environment.library_versions.__wrapped__)
    runner.each("", square, ([None],), [5])
    assert len(CALLS) == calls


def test_the_stacks_key_covers_its_code_and_no_statistic_or_figure():
    from bioage.clocks.crossfit import _fit_fold
    from bioage.clocks.networks.estimators import HistogramNetwork
    from bioage.clocks.preparation import Preparation

    files = environment.code_behind(_fit_fold, {"dnn": Preparation(HistogramNetwork())})
    assert {"crossfit.py", "scaling.py", "layers.py", "on_jax.py"} <= {f.name for f in files}
    packages = {file.relative_to(environment.PACKAGE).parts[0] for file in files}
    assert packages == {"clocks", "running", "errors.py"}


def test_progress_is_one_line_for_each_stage(capsys):
    workers = Workers(1, progress=True)
    for stage in ("Blending", "Training", "Blending", "Blending"):
        workers.map(abs, [(-1,), (-2,)], stage)
    assert capsys.readouterr().err.split() == ["Blending", "Training"]


def test_edited_fitting_code_runs_again_and_never_in_the_old_process(cache, tmp_path, monkeypatch):
    learner, runner = tmp_path / "learner.py", Runner(Workers(1), cache)
    monkeypatch.setattr("bioage.clocks.runner.code_behind", lambda *_: [learner])
    learner.write_text("depth = 3")
    runner.each("", square, ([None],), [5])
    learner.write_text("depth = 4")
    with pytest.raises(BioageError, match="changed since Python started"):
        runner.each("", square, ([None],), [5])
    environment._loaded.clear()
    runner.each("", square, ([None],), [5])
    assert CALLS == [5, 5]


def test_runs_can_share_a_cache(cache):
    def run(_):
        return Runner(Workers(1), Cache(cache.folder)).each("", pow, (3,), range(60))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, range(4))) == [[3**power for power in range(60)]] * 4
    assert len(list(cache.folder.iterdir())) == 60


def test_a_full_temporary_disk_gets_a_clear_error():
    class TooBig:
        def __reduce__(self):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.raises(BioageError, match="JOBLIB_TEMP_FOLDER"):
        Workers(2).map(id, [(TooBig(),)], "Step")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_only_the_owner_can_read_the_cache_and_clearing_spares_other_files(cache):
    cache.store(cache.key(1), "private")
    assert {path.stat().st_mode & 0o077 for path in (cache.folder, *cache.folder.iterdir())} == {0}
    (cache.folder / "notes.step").write_text("mine")
    assert cache.clear() == 1
    assert [path.name for path in cache.folder.iterdir()] == ["notes.step"]


def test_a_full_disk_gets_a_clear_error_and_leaves_no_entry(cache, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fdopen", full)
    with pytest.raises(BioageError, match="No space left"):
        cache.store(cache.key(1), "value")
    assert not list(cache.folder.iterdir())


@pytest.fixture(scope="module")
def cohort():
    return simulated_cohort(600, seed=8)


@pytest.fixture(scope="module")
def local(cohort, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    return folder, run_study(cohort, None, "quick", folder, jobs=1)


def assert_same_tables(found, expected):
    assert found.tables.keys() == expected.tables.keys()
    for name in found.tables.keys() - {"imputation_time"}:
        pd.testing.assert_frame_equal(found.tables[name], expected.tables[name], check_exact=True)
    pd.testing.assert_frame_equal(found.ages, expected.ages, check_exact=True)


@pytest.mark.slow
def test_a_new_covariate_trains_nothing_and_a_new_seed_does(cohort, local):
    def steps_run(chapters=None, **changes):
        changed = replace(cohort, study=cohort.study.model_copy(update=changes))
        steps = run_study(changed, chapters, "quick", local[0], jobs=1).run["seconds"]
        return {step for step in steps if not step.startswith(("Chapter", "Reading"))}

    assert steps_run(covariates={}) == {"Fitting the health regressions"}
    assert "Training the stack" in steps_run(["cohort"], seed=99)


@pytest.mark.slow
def test_the_number_of_jobs_changes_nothing(cohort, local, tmp_path):
    assert_same_tables(run_study(cohort, None, "quick", tmp_path, jobs=2), local[1])


@pytest.mark.slow
def test_chapters_run_side_by_side_give_the_same_tables(tmp_path):
    ready_made = simulated_cohort(400, study={"clock": "panelage", "clocks": ["phenoage"]})
    alone, shared = (run_study(ready_made, cache=tmp_path / f"{n}", jobs=n) for n in (1, 2))
    assert "Analysing the chapters" in shared.run["seconds"].keys() - alone.run["seconds"].keys()
    assert_same_tables(shared, alone)
    assert (shared.needs, shared.cautions) == (alone.needs, alone.cautions)


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_local_result(cohort, local, tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        killed = []

        def kill_a_busy_worker():
            for _ in range(3000):
                for worker in list(cluster.scheduler.workers.values()):
                    if worker.processing:
                        time.sleep(0.5)
                        killed.append(len(worker.processing))
                        return os.kill(worker.pid, 9)
                time.sleep(0.01)
            return None

        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        workers = Workers(scheduler=cluster.scheduler_address)
        results = run_study(cohort, None, "quick", tmp_path, workers)
        killer.join()
    assert killed and killed[0] > 0
    assert_same_tables(results, local[1])


@pytest.mark.slow
def test_a_cluster_with_other_versions_is_refused(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("bioage.running.workers.fitting_environment", lambda: {"numpy": "99"})
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        distributed.LocalCluster(n_workers=1, **options) as cluster,
        pytest.raises(BioageError, match="need this machine's"),
    ):
        Workers(scheduler=cluster.scheduler_address).map(abs, [(1,)], "Step")
