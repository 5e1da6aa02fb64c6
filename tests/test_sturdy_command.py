"""The command under a cap on memory and time, under Ctrl-C, and beside files that it must not harm."""

import json
import os
import signal
import subprocess
import sys
import time
import weakref

import pytest

import fewest
from fewest import tiles
from fewest.cli.command import run

COMMAND = [sys.executable, "-m", "fewest"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
CAP_BYTES, CAP_SECONDS = 500_000_000, 5
BOAT = "format = 1\n[boat]\nseats = 2\n[travellers]\n"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits and signals")


def cap():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CAP_SECONDS, CAP_SECONDS))


@linux_only
@pytest.mark.parametrize(
    ("words", "piece", "times", "limit"),
    [
        ("tiles /dev/zero", "", 0, "64 MB"),
        ("tiles input", "1\n", 2_000_001, "2,000,000 lines"),
        ("tiles input", "1\f", 20_000_000, "2,000,000 lines"),
        ("tiles input", "[[1]],", 5_000_000, "2,000,000 lines"),
        ("tiles input", "100 ", 10_000_000, "500,000 characters"),
        ("tiles input", "1 ", 20_000, "100x100"),
        ("scramble 100000x100000", "", 0, "100x100"),
        ("scramble 4x4 --moves 10000001", "", 0, "10,000,000"),
        ("river 10000001 1", "", 0, "10,000,000"),
        ("river 10000000 10000000 --boat 10000000", "", 0, "1,000,000 ways"),
        ("river /dev/zero", "", 0, "0.1 MB"),
        ("river input", "a.", 40_000, "200 dots"),
        ("river input", "a={", 30_000, "nested too deeply"),
        ("river input", BOAT + "".join(f"kind{number} = 1\n" for number in range(201)), 1, "200 kinds"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(words, piece, times, limit, tmp_path):
    (file := tmp_path / "input").write_text(piece * times)
    ended = subprocess.run([*COMMAND, *words.split()], **PIPES, cwd=tmp_path, preexec_fn=cap, check=False)
    file.unlink()
    assert (ended.returncode, ended.stdout) == (2, "")
    assert limit in ended.stderr


@linux_only
def test_ctrl_c_just_after_a_checkpoint_is_opened_leaves_it_whole_and_alone(tmp_path):
    board, file = str(tiles.scramble(5, 5, seed=1)), tmp_path / "progress.json"
    with subprocess.Popen([*COMMAND, "tiles", board, "--checkpoint", file], **PIPES) as process:
        while not file.exists():
            assert process.poll() is None
            time.sleep(0.002)
        process.send_signal(signal.SIGINT)
        try:
            _, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert (errors.strip(), process.returncode in (130, -signal.SIGINT)) == ("", True)
    assert (list(tmp_path.iterdir()), json.loads(file.read_text())["version"]) == ([file], 2)


def test_ctrl_c_before_the_search_has_a_puzzle_ends_quietly(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(
        "fewest.tiles.tuned.checkpoint.Checkpoint.__init__", lambda *_: signal.default_int_handler(2, None)
    )
    assert run(["tiles", "1 2 0 3", "--checkpoint", str(tmp_path / "progress.json")]) == 130
    assert "Solved" not in capsys.readouterr().out


def test_a_ctrl_c_that_lands_in_a_finalizer_is_not_lost(monkeypatch):
    def onward(number):
        if number == 1000:
            weakref.finalize(set(), signal.default_int_handler, signal.SIGINT, None)
        yield "on", number + 1

    monkeypatch.setattr(sys, "unraisablehook", sys.__unraisablehook__)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(fewest.Interrupted):
            fewest.solve(0, onward, -1, engine="python", max_seconds=3)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert sys.unraisablehook is sys.__unraisablehook__


def test_a_picture_never_replaces_the_checkpoint(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run(["tiles", "1 2 0 3", "--checkpoint", "both.html", "--save", str(tmp_path / "both.html")]) == 2
    assert ("also an input" in capsys.readouterr().err, list(tmp_path.iterdir())) == (True, [])


def test_a_picture_never_replaces_the_file_behind_standard_input(tmp_path):
    (file := tmp_path / "board.svg").write_text("1 2 0 3")
    with file.open() as stdin:
        ended = subprocess.run([*COMMAND, "tiles", "-", "--save", file], stdin=stdin, **PIPES, check=False)
    assert (ended.returncode, "also an input" in ended.stderr, file.read_text()) == (2, True, "1 2 0 3")


def test_a_batch_goes_on_when_nobody_reads_its_errors():
    reader, writer = os.pipe()
    os.close(reader)
    words = ["tiles", "1 1 0 3", "1 2 0 3"]
    ended = subprocess.run([*COMMAND, *words], **PIPES | {"stderr": writer}, check=False)
    os.close(writer)
    assert (ended.stdout.splitlines()[-1], ended.returncode) == ("2: 1 move (optimal): 3 left", 2)


@pytest.mark.parametrize("module", ["click", "typing", "fewest.search.driver"])
def test_ctrl_c_during_start_up_prints_no_traceback(module):
    script = f"""
import runpy, sys

class Interrupting:
    def find_spec(self, name, *rest):
        if name == {module!r}:
            raise KeyboardInterrupt

sys.modules.pop({module!r}, None)
sys.meta_path.insert(0, Interrupting())
sys.argv[1:] = ["river", "3", "3"]
runpy.run_module("fewest", run_name="__main__")
"""
    ended = subprocess.run([sys.executable, "-c", script], **PIPES, check=False)
    assert (ended.returncode, ended.stderr.strip()) == (130, "")
