"""The source of a function is found wherever it was written, and is the one that runs."""

import importlib
import subprocess
import sys

import nbclient
import nbformat
import pytest

import fewest
from support.compiling import define


def test_a_helper_redefined_in_a_notebook_is_compiled_again():
    names = define("def size(): return 1\ndef moves(n): yield 'step', n + size()\n")
    assert fewest.solve(0, names["moves"], 6, engine="native").cost == 6
    names["size"] = define("def size(): return 3\n")["size"]
    assert fewest.solve(0, names["moves"], 6, engine="native").cost == 2


def test_a_file_edited_on_disk_counts_only_once_it_is_reloaded(eager, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    file = tmp_path / "edited_puzzle.py"
    file.write_text("def moves(n):\n    yield 'step', n + 1\n")
    module = importlib.import_module("edited_puzzle")
    file.write_text("def moves(n):\n    yield 'step', n + 2 + 1\n")
    stale = fewest.solve(0, module.moves, 6)
    assert (stale.cost, stale.engine) == (6, "python")
    assert "has been edited" in stale.engine_reason
    fresh = fewest.solve(0, importlib.reload(module).moves, 6)
    assert (fresh.cost, fresh.engine) == (2, "native")


def test_functions_from_the_cells_of_a_real_notebook_compile():
    cells = [
        "import math, fewest\ndef size(n):\n    return math.gcd(n, 6)",
        "moves = lambda n: [(1, n + 1), (2, n + size(n))]\nprint(fewest.solve(1, moves, 50, engine='native').engine)",
    ]
    notebook = nbclient.execute(nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)]))
    assert notebook.cells[1].outputs[0].text.strip() == "native"


@pytest.mark.skipif(sys.version_info < (3, 13), reason="the prompt keeps its source from Python 3.13 on")
def test_a_function_typed_at_the_prompt_compiles():
    typed = (
        "import fewest\ndef moves(n):\n    yield 1, n + 1\n\nprint(fewest.solve(0, moves, 3, engine='native').engine)\n"
    )
    assert "native" in subprocess.run([sys.executable, "-i"], input=typed, capture_output=True, text=True).stdout
