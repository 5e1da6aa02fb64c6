"""Writes random functions over arrays, times, fractions, trees, nodes and the text and hashes of containers.

Each takes `(x, y, items)`, and may raise.
"""

from support.programs import BOOLS, INTS, PRELUDE, SEQUENCES, TemplateWriter

DEFINITIONS = """
import copy, dataclasses, functools, queue
import numpy as np
from datetime import date, datetime, timedelta
from fractions import Fraction

FIELD, HEIGHTS = np.arange(9).reshape(3, 3) * 5 % 7, np.cos(np.arange(9.0)).reshape(3, 3)
OFFSETS, NOON, TWINS = [np.array([0, 1, 2]), np.array([1, -1, 0], np.int8)], datetime(2024, 2, 28, 12), [[1], [1]]
@dataclasses.dataclass(frozen=True)
class Fork:
    left: object
    right: object
class Node:
    def __init__(self, place, parent=None):
        self.place, self.parent, self.depth = place, parent, parent.depth + 1 if parent else 0
    def __eq__(self, other): return self.place == other.place
    def __hash__(self): return hash(str([self.place]))
class Record:
    def __init__(self, a, b):
        self.a = a
        if b: self.b = b
    def __eq__(self, other): return self.__dict__ == other.__dict__
@functools.singledispatch
def weight(leaf): return 1
@weight.register
def _(tree: Fork): return weight(tree.left) + 2 * weight(tree.right)
def leaves(tree):
    if isinstance(tree, Fork):
        yield from leaves(tree.left)
        yield from leaves(tree.right)
    else: yield tree
def least(items):
    waiting = queue.PriorityQueue()
    for item in (*items, 5): waiting.put(item)
    return waiting.get()
"""
KINDS = {
    "i": ["x", "y", *INTS, "int({n})", "int({n})", "{span}.seconds", "{span}.days", "{time}.hour", "{time}.weekday()",
          "({span} // timedelta(hours=7))", "weight({tree})", "{node}.depth", "{ratio}.numerator", "least({s})",
          "(hash(({i}, {s})) % 97)", "len({{{tree}, {tree}}})", "len({{{node}, {node}}})", "len({t})",
          "len(np.argwhere({m} > {i}))", "len(vars({record}))"],
    "b": ["(x < y)", "(x > 0)", *BOOLS, "bool({n} < {n})", "bool(({m} == {m}).any())", "np.array_equal({r}, {r})",
          "({i} in {m})", "({time} < {time})", "({tree} == {tree})", "({record} == {record})", "({ratio} < {i})",
          "(TWINS[{i} % 2] is TWINS[{i} % 2])", "({r}.tobytes() == {r}.tobytes())"],
    "s": ["items", "row", *SEQUENCES, "tuple({r}.astype(int).tolist())", "tuple(leaves({tree}))"],
    "n": ["board[y, 0]", "FIELD[x % 3, y]", "{m}[{i} % 3, -1]", "{r}[{i} % 3]", "{m}.sum()", "{r}.max()", "abs({n})",
          "np.hypot({n}, {i})", "np.exp({n} % 3)", "({n} * {i})", "({n} - {n})", "np.minimum({n}, {i})", "-{n}",
          "np.linalg.norm({r})", "{m}.argmin()", "np.count_nonzero({m})", "np.sign({n})", "({n} // 2)", "({n} / 4)"],
    "r": ["line", "board[y]", "{m}[{i} % 3]", "{m}[:, {i} % 3]", "np.array([{i}, {i}, 1])", "OFFSETS[{i} % 2]",
          "({r} + {r})", "({r} * {n})", "{r}[::-1]", "np.roll({r}, {i})", "{r}[[2, {i} % 3, 0]]", "np.abs({r})",
          "np.concatenate(({r}[1:], {r}[:1]))", "{m}.ravel()[::4]", "{m}[[0, 1, 2], [{i} % 3, 1, 0]]"],
    "m": ["board", "FIELD", "HEIGHTS", "{m}.T", "{m}.copy()", "({m} + {r})", "({m} - {m})", "np.rot90({m}, {i})",
          "np.roll({m}, {i}, {i} % 2)", "np.flip({m}, {i} % 2)", "np.where({m} > {i}, {m}, {i})", "({m} % 3)",
          "{m}[[{i} % 3, 0, 1]]", "{m}[:, [2, 2, {i} % 3]]", "copy.deepcopy({m})", "np.full((3, 3), {i})"],
    "span": ["timedelta(minutes=x)", "timedelta(y, 5)", "({time} - {time})", "({span} * {i})", "({span} - {span})",
             "abs({span})", "timedelta(hours={i}, microseconds={i})", "({span} % timedelta(hours=5))"],
    "time": ["NOON", "clock", "({time} + {span})", "({time} - {span})", "max({time}, {time})"],
    "ratio": ["Fraction(x, 3)", "Fraction(1, 2)", "({ratio} + {ratio})", "({ratio} * {i})"],
    "tree": ["x", "tree", "Fork({tree}, {tree})", "Fork({i}, {tree})", "copy.deepcopy({tree})"],
    "node": ["node", "Node(y)", "Node({i}, {node})", "({node}.parent or node)"],
    "record": ["Record(x, y)", "Record(1, 0)", "Record({i}, {i} % 2)"],
    "t": ["str(work)", "repr(items)", "str([{s}, {b}, None])", "repr({{{i}: {t}}})", "'%r' % ({s},)"],
}  # fmt: skip
STATEMENTS = [
    "x = {i}", "board[{i} % 3, {i} % 3] = {n}", "board[{i} % 3] = {r}", "board[:, {i} % 3] = -{r}", "line[:] = {r}",
    "line += {i}", "board[board > {i}] = {i}", "board[[0, 2]] = {m}[[1, 0]]", "line = board[{i} % 3]", "clock = {time}",
    "board = {m}.astype(int)", "tree = {tree}", "node = {node}", "work.append({i})",
    "if {b}:\n    board[1:, :2] = {m}[:2, 1:]", "for x in range({i} % 3):\n    tree = Fork(tree, x)",
]  # fmt: skip
OPENING = """\
x, y, items = state
row, work, clock, tree, node = items[:2], [x, y], NOON + timedelta(days=x), Fork(x, y), Node(x)
board = np.array([[x, 1, 2], [3, y, 5], [len(items), 0, 0]])
line = board[1]
"""
CLOSING = "return board, line, clock, tree, node.depth, {n}, {r}, {span}, {t}, {b}"


class Writer(TemplateWriter):
    def __getitem__(self, field):
        is_deep = self.rng.random() < self.depth / 4
        return self.write(KINDS[field][:2] if is_deep else KINDS[field])


def random_function(rng):
    writer = Writer(rng)
    body = OPENING + "\n".join([*(writer.write(STATEMENTS) for _ in range(3)), writer.write([CLOSING])])
    return PRELUDE + DEFINITIONS + "def function(state):\n" + "".join(f"    {line}\n" for line in body.splitlines())
