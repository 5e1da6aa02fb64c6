import os
import subprocess
import sys

import pytest

from fewest.compiler.helper import Helper
from fewest.errors import CompileError

SERVING = "from fewest.compiler.helper import serve\n"


@pytest.fixture
def answer(tmp_path, monkeypatch):
    """The reply of a helper that runs this source, from a package that has `tmp_path` for its site-packages."""
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "served").mkdir()
    (tmp_path / "served/__init__.py").touch()

    def answer(source):
        (tmp_path / "served/__main__.py").write_text(source)
        helper = Helper("served", "served")
        helper.submit(b"request")
        try:
            return helper.reply(100)
        finally:
            helper.close()

    return answer


def test_a_package_with_the_name_of_a_standard_module_does_no_harm(answer, tmp_path, monkeypatch):
    (tmp_path / "enum.py").write_text("raise ImportError('this is enum34')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert answer(f"import enum\n{SERVING}serve(bytes.upper)") == b"REQUEST"


def test_what_a_helper_prints_is_no_part_of_its_reply(answer):
    assert answer(f"import os\n{SERVING}os.write(1, b'out'), os.write(2, b'err'), serve(bytes.upper)") == b"REQUEST"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_module", "No module named 'no_such_module'"),
        (f"{SERVING}serve(lambda request: 1 / 0)", "ZeroDivisionError: division by zero"),
        ("import os; os.write(2, b'LLVM ERROR: out of luck'); os._exit(1)", "LLVM ERROR: out of luck"),
        ("import os; os._exit(0)", "its process ended"),
    ],
)
def test_the_error_of_a_helper_is_told(answer, source, cause):
    with pytest.raises(CompileError, match=cause):
        answer(source)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signal")
def test_a_program_with_the_default_sigpipe_survives_a_dead_helper():
    program = """
import signal
from fewest.compiler.helper import Helper
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
helper = Helper("no_such_module")
helper.submit(bytes(10_000_000))
try:
    helper.reply(None)
except ValueError as error:
    print(error)
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=100)
    assert ended.returncode == 0 and "no_such_module" in ended.stdout
