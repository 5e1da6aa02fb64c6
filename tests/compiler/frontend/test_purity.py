"""A call to Python never loses a write to an argument."""

import importlib
import re
import struct
import zlib

import networkx as nx
import numpy as np
import pytest

import fewest
from fewest.compiler.core.values import const
from fewest.compiler.frontend.calling import purity
from support.compiling import assert_same_as_python, define

MODULES = re.findall(
    r"\S+",
    """array base64 binascii builtins calendar cmath collections copy dataclasses datetime decimal difflib enum
    fractions hashlib itertools json math networkx numbers numpy numpy.linalg operator re statistics string struct
    textwrap types unicodedata zlib""",
)
WRITING = re.compile(r"^\s*(Add|Append|Change|Clear|Modif|Remove|Set|Update|Write)|in.?place|and write", re.IGNORECASE)
# The summaries of these seem to say that they write. The rest of their docs say that they do not.
ONLY_SEEM_TO = {"numpy.append", "numpy.i0", "numpy.ndarray.squeeze", "numpy.squeeze", "numpy.trim_zeros", "re.purge"}
ONLY_SEEM_TO |= {"textwrap.dedent", "textwrap.indent"}


def allowed_functions():
    for module in map(importlib.import_module, MODULES):
        for name, found in [*vars(module).items()]:
            members = vars(found).items() if isinstance(found, type) else [("", found)]
            for inner, function in members:
                is_public = not name.startswith("_") and not inner.startswith("_")
                if is_public and callable(function) and purity.is_pure(function):
                    yield f"{module.__name__}.{name}.{inner}".strip("."), function


def writes_to(function, count):
    args = [const([position]) for position in range(count)]
    return [each.handle[0] for each in purity.changed(function, args, {})]


def test_each_allowed_function_whose_docs_say_that_it_writes_is_listed_so():
    summaries = {name: (function, _summary(function)) for name, function in allowed_functions()}
    unlisted = {
        name for name, (function, text) in summaries.items() if WRITING.search(text) and not writes_to(function, 3)
    }
    assert len(summaries) > 2000
    assert sorted(unlisted - ONLY_SEEM_TO) == []


def _summary(function):
    paragraphs = str(function.__doc__).strip().split("\n\n")
    is_signature = re.match(r"[\w.]+\(", paragraphs[0])
    return paragraphs[1] if is_signature and len(paragraphs) > 1 else paragraphs[0]


@pytest.mark.parametrize(
    ("function", "count", "written"),
    [
        (struct.pack_into, 4, [1]),
        (struct.Struct.pack_into, 4, [1]),
        (struct.Struct.pack, 2, []),
        (np.dot, 2, []),
        (np.dot, 3, [2]),
        (np.clip, 4, [3]),
        (np.ndarray.sum, 4, [3]),
        (np.add, 3, [2]),
        (np.nan_to_num, 2, [0]),
        (nx.relabel_nodes, 2, []),
        (nx.relabel_nodes, 3, [0]),
        (nx.path_graph, 2, [1]),
        (nx.set_node_attributes, 2, [0]),
        (type(zlib.compressobj()).compress, 2, [0]),
    ],
)
def test_an_output_is_known_wherever_it_stands(function, count, written):
    assert writes_to(function, count) == written


@pytest.mark.parametrize(
    "call",
    [
        "struct.Struct('B').pack_into(data, 0, n)",
        "struct.Struct('B' * len(data)).pack_into(data, 0, n)",
        "BYTE.pack_into(data, 0, n)",
        "struct.pack_into('B', data, 0, n)",
    ],
)
def test_a_write_to_a_local_buffer_is_kept(call):
    source = f"import struct\nBYTE = struct.Struct('B')\ndef f(n):\n    data = bytearray(1)\n    if n > 1: {call}\n"
    assert_same_as_python(define(source + "    return data[0]")["f"], [0, 1, 2, 3], may_trip=True, may_call_python=True)


def test_a_function_with_an_assert_compiles_under_pytest():
    def moves(n):
        assert n >= 0, "it only rises"
        yield "on", n + 1

    assert fewest.solve(0, moves, 5000, engine="native").cost == 5000
