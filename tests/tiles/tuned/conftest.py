import pytest

from fewest.tiles import solving
from fewest.tiles.tuned import loading, sizing


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache folder, in a process that has no tables and has searched nothing."""
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path / "cache"))
    loading.forget()
    solving._proved_kinds.clear()
    sizing._rent_paid.clear()
    return tmp_path / "cache"
