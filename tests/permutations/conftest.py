import pytest

from fewest.limits.limiter import Limiter
from fewest.permutations.kernels import MEETING, SWEEPING


@pytest.fixture
def at_once(monkeypatch):
    """Every search is handed over at its first pause, however small it is."""
    for kernels in (MEETING, SWEEPING):
        kernels.prepare(Limiter(progress=False))
    for name in ("PATIENCE_SECONDS", "SHORT_PATIENCE_SECONDS", "LEAST_MEAN_LAYER"):
        monkeypatch.setattr(f"fewest.search.handover.{name}", 0)
    monkeypatch.setattr("fewest.search.sweeps.RANKS_A_STATE", 10**12)
