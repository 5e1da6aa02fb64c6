import signal

import pytest

from fewest import diskcache, river, tiles
from fewest.river.problems import Problems
from fewest.tiles.tuned import loading


@pytest.fixture
def timing_out():
    """Raises `TimeoutError` from a handler. That is an `OSError`, which a cache takes for a missing file."""

    def handler(*_):
        raise TimeoutError

    usual = signal.signal(signal.SIGTERM, handler)
    yield lambda *_: signal.raise_signal(signal.SIGTERM)
    signal.signal(signal.SIGTERM, usual)


@pytest.mark.parametrize("options", [{}, {"metric": "multi"}, {"algorithm": "astar"}])
def test_a_handlers_exception_gets_out_of_a_tile_search(options, timing_out, monkeypatch, tmp_path):
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path))
    loading.forget()
    monkeypatch.setattr(diskcache.DiskCache, "_make_folder", timing_out)
    with pytest.raises(TimeoutError):
        tiles.solve("4 1 3/0 2 5", heuristic="patterns", **options)


@pytest.mark.parametrize("call", [river.solve, river.solutions])
def test_a_handlers_exception_gets_out_of_a_river_search(call, timing_out, monkeypatch):
    monkeypatch.setattr(Problems, "check_size", timing_out)
    with pytest.raises(TimeoutError):
        call(3, 3)
