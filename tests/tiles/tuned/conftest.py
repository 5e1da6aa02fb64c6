import pytest

from fewest.tiles.tuned import sizing, tables


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache folder, in a process that has no tables and has searched nothing."""
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path / "cache"))
    tables.forget()
    sizing._rent_paid.clear()
    return tmp_path / "cache"
