import pytest

from fewest.engine import registry


@pytest.fixture(autouse=True)
def _small_first_table(monkeypatch):
    """So that small searches grow it too."""
    monkeypatch.setattr(registry, "FIRST_SLOTS", registry.FEWEST_SLOTS)
