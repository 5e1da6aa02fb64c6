import pytest

from fewest.algorithms.catalog import CATALOG
from fewest.engine import kernels
from fewest.search.tiers import policy, switching


@pytest.fixture
def eager(monkeypatch):
    """Make `auto` try to compile at its first pause."""
    monkeypatch.setattr(switching, "history_of", lambda _: policy.History(interpreted_seconds=1e6))
    monkeypatch.setattr(policy, "SHORTEST_GAIN_SECONDS", 0)
    for algorithm in ("bfs", "dijkstra"):
        kernels.build_of(CATALOG[algorithm].function).wait()
