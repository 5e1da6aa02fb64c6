"""A child that is forked while another thread is amid some step of a search can search too."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
import faulthandler, os, sys, threading, time
import fewest

def flip(stack):
    return [(count, stack[:count][::-1] + stack[count:]) for count in range(2, len(stack) + 1)]

def search():
    return {search}

def linger(frame, event, _):
    if event == "call" and frame.f_code.co_name == {function!r} and frame.f_code.co_filename.endswith({file!r}):
        sys.setprofile(None), has_come.set(), has_forked.wait(0.5)

has_come, has_forked = threading.Event(), threading.Event()
(thread := threading.Thread(target=lambda: (sys.setprofile(linger), search()))).start()
assert has_come.wait(100)
if not os.fork():
    faulthandler.dump_traceback_later(30, exit=True)
    print(search(), flush=True)
    os._exit(0)
has_forked.set(), thread.join(), os.wait()
"""
EXPLORING = "len(fewest.explore(tuple(range(4)), flip, engine='native'))", 24
TILES = "fewest.tiles.solve('8 6 7/2 5 4/3 0 1', heuristic='patterns').cost", 31
RIVER = "fewest.river.solutions(3, 3).count", 4


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows cannot fork")
@pytest.mark.parametrize(
    ("search", "expected", "file", "function"),
    [
        (*EXPLORING, "translation.py", "translate"),
        (*TILES, "prover.py", "<module>"),
        (*TILES, "building.py", "build_bits"),
        (*RIVER, "loads.py", "<module>"),
    ],
    ids=["translating", "importing tiles", "building tables", "importing rivers"],
)
def test_the_child_gets_its_answer(search, expected, file, function, tmp_path, monkeypatch):
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path))
    (program := tmp_path / "program.py").write_text(PROGRAM.format(search=search, file=file, function=function))
    ended = subprocess.run([sys.executable, program], capture_output=True, text=True, timeout=200)
    assert ended.stdout == f"{expected}\n", ended.stderr
