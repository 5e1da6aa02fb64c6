import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _private_table_cache(tmp_path_factory):
    """Keep tests away from the user's own tables."""
    os.environ["FEWEST_CACHE"] = str(tmp_path_factory.mktemp("tables"))


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test data, which is not part of the repository."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the outside test data in ../shared is absent")
    return folder
