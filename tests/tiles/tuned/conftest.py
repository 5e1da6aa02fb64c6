import pytest

from fewest.tiles.tuned import ladder, tables


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache folder, in a process that has no tables and has searched nothing."""
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path / "cache"))
    tables.forget()
    ladder._rent_paid.clear()
    return tmp_path / "cache"
