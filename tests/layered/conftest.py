import pytest

from fewest.layered import crew, shares
from fewest.limits.limiter import MemoryIsFull
from fewest.search.run import Run


@pytest.fixture
def small_parts(monkeypatch):
    """So that a few thousand states take several shards, piles and rounds."""
    monkeypatch.setattr(crew, "MOST_TRAY_BYTES", 0)
    monkeypatch.setattr(crew, "SHARD_SHARE", 0)
    monkeypatch.setattr(crew, "MOST_OVERSIZE", 8)
    monkeypatch.setattr(crew, "LEAST_ROUND_STATES", 1500)
    monkeypatch.setattr(shares, "LEAST_ROUND_STATES", 2000)


@pytest.fixture(params=["python", "native"])
def engine(request):
    return request.param


@pytest.fixture(params=["memory", "disk"])
def room(request, tmp_path, small_parts):
    """The options that keep the states there. Nothing may be left on the disk."""
    yield {"max_memory": 20_000, "scratch": tmp_path} if request.param == "disk" else {}
    assert not [*tmp_path.iterdir()]


@pytest.fixture
def runs(monkeypatch):
    """Memory is full once a hash table has 1,500 states. Gives the algorithm and the kind of each run."""
    step, kinds = Run.step, {}

    def limited(run, limiter):
        kinds[run.plan.algorithm.name, "layers" if run.plan.engines else "table"] = None
        run.longest_slice = 64
        step(run, limiter)
        is_hungry = not run.plan.engines and run.plan.algorithm.name != "idastar"
        if is_hungry and run.work.stored > 1500 and not run.is_over:
            raise MemoryIsFull("reached the memory limit")

    monkeypatch.setattr(Run, "step", limited)
    return kinds
