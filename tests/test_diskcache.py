import os
import sys

import pytest

from fewest.diskcache import PROBLEMS, TABLES


def test_the_least_recently_used_files_make_room(tmp_path, monkeypatch):
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path))
    cache = TABLES._replace(most_bytes=3500)
    for number in (1, 2, 3):
        assert cache.write(f"table-{number}", bytes(1000))
        os.utime(cache.path_of(f"table-{number}"), (number, number))
    assert cache.read("table-1") == bytes(1000)
    assert cache.write("table-4", bytes(1000))
    assert not cache.write("table-5", bytes(4000))
    assert [number for number in range(6) if cache.has(f"table-{number}")] == [1, 3, 4]


def test_the_files_of_earlier_releases_count_as_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path))
    PROBLEMS.folder().mkdir()
    old = {PROBLEMS.folder() / f"{0:032x}.{suffix}" for suffix in ("problem", "code")}
    for path in (*old, PROBLEMS.folder() / "my.code"):
        path.touch()
    assert {file.path for file in PROBLEMS.files()} == old


@pytest.mark.skipif(sys.platform != "linux", reason="the variable is Linux's")
@pytest.mark.parametrize(("chosen", "folder"), [("/else", "/else"), ("", "/home/.cache")])
def test_the_cache_is_where_the_platform_wants_it(chosen, folder, monkeypatch):
    monkeypatch.delenv("FEWEST_CACHE")
    monkeypatch.setenv("HOME", "/home")
    monkeypatch.setenv("XDG_CACHE_HOME", chosen)
    assert str(TABLES.folder()) == f"{folder}/fewest"


def test_the_cache_is_never_in_the_working_folder(monkeypatch):
    monkeypatch.delenv("FEWEST_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", "relative")
    assert TABLES.folder().is_absolute()
