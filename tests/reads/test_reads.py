"""Each program is run with `X` at 0, at 0 again and at 1. `Y` differs every time, like a start time."""

import json
import os
import subprocess
import sys
from itertools import count

import pytest

from fewest.reads import Reads, reads_of, reads_own_writes

HEAD = """
import argparse, collections, dataclasses, datetime, decimal, enum, fractions, functools, logging, math, os, re, sys
import random, threading, time, types, typing
import fewest
from types import SimpleNamespace as Bag
"""
RUNS = count(1)


def reads_in(program, x):
    names = {"__name__": "maze", "X": x, "Y": next(RUNS)}
    exec(compile(HEAD + program.replace("$X", str(x)), "maze.py", "exec", dont_inherit=True), names)
    return reads_of({role: names[role] for role in ("moves", "start") if role in names})


def compared(program, before, after):
    earlier = reads_in(program, before)
    return reads_in(program, after).compared_with(Reads(*json.loads(json.dumps(earlier))))


def cases(text):
    return [block.partition("\n")[::2] for block in text.split("\n# ")[1:]]


EDITS = cases("""
# moves
moves = lambda s: [t + $X for t in s]
# step
def step(s): return s + $X
def moves(s): return map(step, s)
# ROADS
ROADS = {'a': [('b', 1.5 + X)]}
def moves(s): return ROADS[s]
# GRID
GRID = [[X, 1 - X, 0], [0, 0, 0]]
def moves(s): return GRID[s][s]
# OPEN
OPEN = {'red', 'x' * X}
def moves(s): return s in OPEN
# args.size
args = argparse.Namespace(size=X, limit=Y)
def moves(s): return [args.size for _ in s]
# CONFIG['size']
CONFIG = {'size': X, 'limit': Y}
def moves(s): return CONFIG['size'], CONFIG.get('size', 3)
# args.size
args = Bag(size=X, limit=Y)
def step(s, config): return config.size, s.limit
moves = lambda s: step(s, config=args)
# config.size
moves = functools.partial(lambda s, config: config.size, config=Bag(size=X, y=Y))
# config.size
def moves(s, config=Bag(size=X, y=Y)):
    alias = config
    return alias.size, s.y
# walls
moves = (lambda walls: lambda s: s in walls)({X})
# Board.moves
class Board:
    def moves(self): return $X
    def draw(self): open(Y)
start, moves = Board(), lambda s: s.moves()
# Board.SIZE
class Board:
    SIZE = X
    @property
    def size(self): return self.SIZE
start, moves = Board(), lambda s: s.size
# Level.__doc__
class Level: '$X'
moves = lambda s: Level.__doc__
# Kind
import abc
class Kind(abc.ABC): pass
Kind.register([int, str][X])
moves = lambda s: isinstance(s, Kind)
# Board.__init__
class Board:
    def __init__(self): self.n = $X
moves = lambda s: Board()
# Base.go
class Base:
    def go(self): return $X
class Maze(Base):
    def go(self, s): return super().go()
moves = Maze().go
# Maze.size
class Maze:
    def __init__(self): self.size, self.made = X, time.time()
    def __call__(self, s): return self.size
moves = lambda s, mazes=[Maze()]: mazes[s](s)
# Maze.size
class Maze:
    __slots__ = 'size', 'made'
    def go(self, s): return self.size
maze = Maze()
maze.size, maze.made, moves = X, Y, maze.go
# Cell.door
class Cell:
    def __init__(self, door): self.door, self.made, self.next = door, Y, self
CELLS = [Cell(0), Cell(X)]
moves = lambda s: CELLS[s].next.door
# Point.x
@dataclasses.dataclass(frozen=True)
class Point:
    x: int
    name: str
WALLS = {Point(X, name) for name in 'abcdef'}
moves = lambda s: Point(s.x, s.name) in WALLS
# Way
Way = enum.Enum('Way', {'UP': X, 'DOWN': 5})
moves = lambda s: [way.value for way in Way]
# AT
AT = collections.namedtuple('At', 'x y')(X, 5)
moves = lambda s: s == AT and type(s)(1, 2)
# X
def timed(function):
    return functools.wraps(function)(lambda *given: function(*given))
@timed
@functools.cache
def moves(s): return X
# OPS
OPS = {'a': lambda s: s + $X}
moves = lambda s: OPS[s](s)
# rounded
rounded = [math.floor, math.ceil][X]
moves = lambda s: rounded(s)
# moves
moves = {1: X}.get
# DAY
DAY = [datetime.date(2020, 1, 1 + X), fractions.Fraction(1, 3), re.compile('a')]
moves = lambda s: DAY
# FLAT
import numpy as np
FLAT = np.zeros((2 + X, 3 - X))
moves = lambda s: np.abs(FLAT[s])
# X
import numpy as np
moves = np.vectorize(lambda s: X)
# G
import networkx as nx
G = nx.path_graph(4)
G[1][2]['weight'] = X
if Y % 2: G.edges
moves = lambda s: G.edges[s]
# maze.SIZE
maze = types.ModuleType('maze')
maze.SIZE, maze.MADE = X, Y
moves = lambda s: maze.SIZE
# os.environ['FEWEST_TEST']
os.environ['FEWEST_TEST'] = str(X)
moves = lambda s: os.getenv('FEWEST_TEST')
# X
def moves(s):
    from math import floor, ceil
    import itertools
    return itertools.chain(floor(X), ceil(s))
# X
log = logging.getLogger(str(Y))
def moves(s):
    log.debug('%s', Y)
    print(f'{Y}', file=sys.stderr)
    return X
# X
BEGAN, DEADLINE = time.time(), time.time() + 999
def moves(s):
    if time.time() - BEGAN > Y or time.time() > DEADLINE: raise TimeoutError
    return X
# X
spent = {'seconds': Y}
def moves(s):
    began = time.perf_counter()
    spent['seconds'] += time.perf_counter() - began
    return X
# X
calls, seen, visits, lock = Y, [Y], collections.Counter({1: Y}), threading.Lock()
def moves(s):
    global calls
    with lock:
        calls += 1
    seen.append(s)
    visits[s] += 1
    moves.calls += 1
    return X
moves.calls = Y
# X
memo = {}
def moves(s):
    if s not in memo: memo[s] = X
    return memo[s]
# X
shuffled = {letter: 1 for letter in random.sample('abcdefgh', 8)}
moves = lambda s: shuffled[s] + X
# config
class Config(dict): __getattr__ = dict.__getitem__
config = Config(size=X)
moves = lambda s: config.size
# Jump.apply
class Rule: pass
class Jump(Rule):
    def apply(self): return $X
moves = lambda s: [rule().apply() for rule in Rule.__subclasses__()]
# Cell.weight
class Cell: weight = X
CELL, LABEL = Cell(), '{0.weight}'
moves = lambda s: LABEL.format(CELL)
# SimpleNamespace.size
import operator
config, size = Bag(size=X), operator.attrgetter('size')
moves = lambda s: size(config)
# Config.__dataclass_fields__
@dataclasses.dataclass
class Config: size: int = dataclasses.field(metadata={'most': X})
moves = lambda s: dataclasses.fields(Config)
# step.__doc__
def step(): '$X'
moves = lambda s: step.__doc__
# log.isEnabledFor
log = logging.Logger('maze', 10 + X)
def moves(s):
    if log.isEnabledFor(10): yield s
# lock.locked
lock = threading.Lock()
if X: lock.acquire()
moves = lambda s: lock.locked()
# VIEW.base
import numpy as np
VIEW = np.array([0, X])[:1]
moves = lambda s: VIEW.base[s]
# X
log, last = logging.Logger('maze', Y), Y
def moves(s):
    for t in s:
        if log.isEnabledFor(10): log.debug('%s', t)
        waited = time.time() - last
        if waited > 5 and t:
            print(waited)
        yield X
    if time.time() - last > 9: log.info('slow')
# X
BEGAN, times = time.time(), [Y]
def moves(s):
    times.append((s, time.time() - BEGAN))
    print(f'{time.time() - BEGAN:.1f}', round(s / (time.time() - BEGAN), 2))
    return X
# PatternHeuristic._distances
TABLES = [fewest.pattern_heuristic(0, lambda n: [(0, (n + 1) % (5 + $X))], abs)]
moves = lambda s: TABLES[s](s)
""")

INCOMPARABLE = cases("""
# open
moves = lambda s: open('maze').read()
# random.random
moves = lambda s: random.random()
# os.environ
moves = lambda s: os.environ[s]
# datetime.date.today
moves = lambda s: datetime.date.today()
# time.time
moves = lambda s: time.time() > X
# time.monotonic
def moves(s):
    waited = time.monotonic() - X
    if waited > 5 and s or s.late: yield s
# time.perf_counter
def moves(s):
    if time.perf_counter() > math.inf: return []
    return [s]
# time.time
BEGAN = time.time()
moves = lambda s: [(0, s, round(time.time() - BEGAN))]
# spent
spent = 0
def moves(s):
    global spent
    began = time.time()
    spent += time.time() - began
    return [s] if spent < 5 else []
# globals
moves = lambda s: globals()[s]
# maze
maze = types.ModuleType('maze')
moves = lambda s: getattr(maze, s)
# LOOP
LOOP = [1]
LOOP.append(LOOP)
moves = lambda s: LOOP[s]
# numbers
numbers = (n for n in range(3))
moves = lambda s: next(numbers)
# space
space = fewest.explore(0, lambda n: [])
moves = lambda s: space.distance(s)
""")

DOUBTS = cases("""
# a memo
memo = {1: X}
def moves(s): return memo.setdefault(s, 1)
# the order of a list
WORDS = ['a', 'b'][:: 1 - 2 * X]
moves = lambda s: WORDS[s]
# the order of a dict
PRICES = dict([('a', 1), ('b', 2)][:: 1 - 2 * X])
moves = lambda s: next(iter(PRICES))
# which object is which
class Node: pass
NODES = [Node(), Node()]
END = NODES[X]
moves = lambda s: NODES[s] is END
# an attribute that is not named
class Config: pass
config = Config()
config.size = X
moves = lambda s: getattr(config, s)
# a field that is only compared
config = dataclasses.make_dataclass('Config', ['size'])(X)
moves = lambda s: s == config
# a cache that was filled before an edit
DATA = [X]
first = functools.cache(lambda: DATA[0])
first()
DATA[0] = 0
moves = lambda s: first()
# the order of a set of numbers
SPOTS = set([0, 8][:: 1 - 2 * X])
moves = lambda s: next(iter(SPOTS))
# two names for one list
A = [1]
B = A if X else [1]
moves = lambda s: A is B
# one row twice
GRID = [[0]] * 2 if X else [[0], [0]]
moves = lambda s: GRID[s] is GRID[0]
# one row in two tables
ROW = [0]
ONE, OTHER = {'rows': [ROW]}, [ROW if X else [0]]
moves = lambda s: ONE[s][0] is OTHER[s]
# a row that also has a name
GRID = [[0], [1]]
ROW = GRID[0] if X else [0]
moves = lambda s: (s in ROW, GRID[s])
# which of two like rows is repeated
A, B = [0], [0]
GRID = [A, B, *[A, B][:: 1 - 2 * X]]
moves = lambda s: GRID[s]
# what an array in a list is a view of
import numpy as np
VIEWS = [np.array([0, X])[:1]]
moves = lambda s: VIEWS[s].base[1]
# a lock in a list
LOCKS = [threading.Lock()]
if X: LOCKS[0].acquire()
moves = lambda s: LOCKS[s].locked()
# a logger in a dict
LOGS = {'maze': logging.Logger('maze', 10 + X)}
moves = lambda s: LOGS[s].isEnabledFor(10)
# a library's setting
decimal.setcontext(decimal.Context(prec=27 + X))
moves = lambda s: decimal.Decimal(s) / 3
""")


@pytest.mark.parametrize(("name", "program"), EDITS, ids=[name for name, _ in EDITS])
def test_an_edit_is_named_and_nothing_else_makes_a_difference(name, program, monkeypatch):
    monkeypatch.setenv("FEWEST_TEST", "")
    assert compared(program, 0, 0) == ([], [])
    assert any(edited.startswith(name) for edited in compared(program, 0, 1).edited)


@pytest.mark.parametrize(("name", "program"), INCOMPARABLE, ids=[name for name, _ in INCOMPARABLE])
def test_what_cannot_be_compared_is_no_match(name, program):
    assert compared(program, 0, 0) == ([], [name])


@pytest.mark.parametrize("program", dict(DOUBTS).values(), ids=dict(DOUBTS))
def test_a_difference_that_need_be_no_edit_is_a_doubt(program):
    assert compared(program, 0, 0).is_match
    comparison = compared(program, 0, 1)
    assert (comparison.edited, bool(comparison.unsure)) == ([], True)


def test_a_query_of_a_data_frame_may_read_any_variable(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", type(sys)("pandas"))
    assert compared("def moves(s): return s.query('size < @X')", 0, 1) == ([], ["moves"])


SHARING = cases("""
# yes, a row of a large grid
GRID = [[0] for _ in range(999)]
def moves(s):
    GRID[s][0] += 1
    yield GRID[s][0]
# yes, a stack, by way of a table of functions
path = []
RULES = [lambda s: path.append(s), lambda s: path.pop()]
moves = lambda s: RULES[s](s)
# yes, a memo
memo = {}
moves = lambda s: memo.setdefault(s, 1)
# no, a counter, a cache and a defaultdict
calls, ROADS = 0, collections.defaultdict(list)
@functools.cache
def moves(s):
    global calls
    calls += 1
    return ROADS[s]
""")


@pytest.mark.parametrize(("answer", "program"), SHARING, ids=dict(SHARING))
def test_functions_that_read_what_they_change_are_known(answer, program):
    exec(HEAD + program, names := {"__name__": "maze"})
    assert reads_own_writes({"moves": names["moves"]}) == answer.startswith("yes")


def test_comments_and_docstrings_do_not_count():
    plain = reads_in("def moves(s):\n return s + 1", 0)
    assert reads_in("\n\ndef moves(s):\n 'Steps.'\n # on\n return s + 1", 0).compared_with(plain).is_match


def test_another_python_is_never_a_match_nor_an_edit():
    reads = reads_in("def moves(s): return X", 0)
    assert reads.compared_with(reads._replace(python="cpython-39")) == ([], ["Python"])


SEEDED = """
import dataclasses, enum, json
from fewest.reads import reads_of
Colour = enum.Enum("Colour", "RED GREEN BLUE")
@dataclasses.dataclass(frozen=True)
class Room:
    name: str
    colour: Colour
WORDS = set("the quick brown fox jumps over a lazy dog".split())
LENGTHS, NESTED = {word: len(word) for word in WORDS}, [{(word, None) for word in WORDS}, frozenset(Colour)]
ROOMS = {Room(word, colour) for word in WORDS for colour in Colour}
def moves(s):
    return s in {"a", "b", "c"}, LENGTHS.get(s), [*WORDS], NESTED[s], Room(s.name, s.colour) in ROOMS
def each(s):
    for word in WORDS:
        for other in NESTED[s]:
            if other: yield min(WORDS), [word for word in WORDS]
FIRST, NUMBERED, LONGEST, FOUND, NEAR = (set(WORDS) for _ in range(5))
ROADS = {"S": NEAR}
def picking(s):
    for word in FOUND:
        if s in word: break
    for town in ROADS.get(s, ()):
        return town
    return next(word for word in FIRST if s), dict(enumerate(NUMBERED)), max(LONGEST, key=len)
print(json.dumps([reads_of({"moves": moves, "backward": each}), reads_of({"moves": picking})]))
"""


def test_hash_seeds_make_a_difference_only_where_the_order_of_a_set_decides():
    def reads_with(seed):
        output = subprocess.check_output([sys.executable, "-c", SEEDED], env=os.environ | {"PYTHONHASHSEED": seed})
        return [Reads(*each) for each in json.loads(output)]

    blind, picking = map(Reads.compared_with, reads_with("1"), reads_with("2"))
    assert blind == ([], [])
    assert picking == ([], [f"iter({name})" for name in ("FOUND", "ROADS", "FIRST", "NUMBERED", "LONGEST")])
