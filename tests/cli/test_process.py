"""What shows only in a real process: pipes, signals, terminals and imports."""

import os
import re
import signal
import subprocess
import sys
from importlib.metadata import version

import httpx
import pytest

COMMAND = [sys.executable, "-m", "fewest"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


def read_until(stream, wanted):
    seen = b""
    while wanted not in seen:
        more = os.read(stream, 4096)
        assert more, seen
        seen += more
    return seen


def test_the_version_is_the_packages():
    assert subprocess.check_output([*COMMAND, "--version"], text=True) == f"fewest {version('fewest')}\n"


@pytest.mark.parametrize("words", ["river 3000 1500", "scramble 4x4 --count 100000"])
def test_a_closed_pipe_is_silent(words):
    with subprocess.Popen([*COMMAND, *words.split()], **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("words", ["river 3 3", "tiles 867254301"])
def test_a_small_puzzle_imports_nothing_heavy(words):
    imports = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], *words.split()], **PIPES, check=True)
    packages = {line.split()[-1].split(".")[0] for line in imports.stderr.decode().splitlines()}
    assert "fewest" in packages
    assert not packages & {"numpy", "numba", "rich", "PIL", "starlette", "distributed", "charset_normalizer"}


def test_a_name_that_the_terminal_cannot_encode_is_spelled_out():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert b"1 \\u7f8a" in subprocess.check_output([*COMMAND, "river", "2", "2", "--names", "羊,狼"], env=environment)


@posix_only
@pytest.mark.parametrize(("words", "closed", "status"), [("river 3 3", 1, 0), ("play river 3 3", 0, 4)])
def test_a_closed_standard_stream_is_taken_as_empty(words, closed, status):
    process = subprocess.run([*COMMAND, *words.split()], **PIPES, preexec_fn=lambda: os.close(closed), check=False)
    assert (process.stderr, process.returncode) == (b"", status)


@posix_only
def test_serve_answers_at_the_address_that_it_prints_until_ctrl_c():
    with subprocess.Popen([*COMMAND, "serve", "--port", "0", "--no-open"], **PIPES) as process:
        try:
            address = re.search(r"http://(127\.0\.0\.1|localhost):\d+", process.stdout.readline().decode())[0]
            assert httpx.get(address, trust_env=False).status_code == 200
        finally:
            process.send_signal(signal.SIGINT)
        assert (b"Traceback" in process.stderr.read(), process.wait()) == (False, 0)


@posix_only
def test_ctrl_c_ends_a_search_without_a_traceback():
    with subprocess.Popen([*COMMAND, "compare", "river", "90000", "40000", "--max-seconds", "60"], **PIPES) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read().strip(), process.wait()) == (b"", 130)


@posix_only
def test_arrow_keys_play_a_board_on_a_terminal():
    import termios

    keyboard, terminal = os.openpty()
    words = ["play", "tiles", "123456780", "--goal", "102453786"]
    with subprocess.Popen([*COMMAND, *words], stdin=terminal, **PIPES) as process:
        for key in [b"\x1b[B", b"\x1b[C", b"z", b"\x1b[B", b"\x1b[C"]:
            read_until(process.stdout.fileno(), b"Your move?")
            while termios.tcgetattr(terminal)[3] & termios.ICANON:  # until it listens for a single key
                assert process.poll() is None
            os.write(keyboard, key)
        assert process.stdout.read().endswith(b"You took 3 moves, the fewest possible.\n")
    assert termios.tcgetattr(terminal)[3] & termios.ECHO
    os.close(keyboard)
    os.close(terminal)
