from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the NHANES files in ../shared")
    return folder


@pytest.fixture(scope="session", autouse=True)
def empty_default_cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("default-cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("platformdirs.user_cache_path", lambda name: folder / name)
        yield
