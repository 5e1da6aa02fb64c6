"""Each expression of the subset gives in machine code what it gives in Python, on many inputs."""

import itertools
import random

import pytest

from support.compiling import assert_same_as_python, define

CONSTANTS = define("""
import collections, dataclasses, enum, functools, itertools, math, operator, typing
import numpy as np

class Point(typing.NamedTuple):
    x: int
    y: int = 7
    def __add__(self, other):
        return Point(self.x + other[0], self.y + other[1])
    @property
    def size(self):
        return abs(self.x) + abs(self.y)

@dataclasses.dataclass(frozen=True, order=True)
class Box:
    corner: tuple
    full: bool = False
    def moved(self, step):
        return dataclasses.replace(self, corner=(self.corner[0] + step, self.corner[1]))

class Turn(enum.Enum):
    LEFT = (0, -1)
    RIGHT = (0, 1)

class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2

class Maze:
    def __init__(self):
        self.rows = ["#..a", ".#", "B..#."]
    def is_wall(self, row, col):
        return self.rows[row][col] == "#"
    def __call__(self, n):
        return n + len(self.rows)

def scaled(value, by=2, *, plus=0):
    return value * by + plus

MAZE, LONG, RAGGED = Maze(), list(range(100, 0, -1)), [(1,), (2, 3), (), (4, 5, 6)]
NAMES = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "": 0, "ab": 9}
CELLS = {(r, c): r * c for r in range(-2, 4) for c in range(3)}
SPARSE = {n * 1_000_003: n for n in range(-3, 9)}
GRAPH = {0: {1: 5, 2: 1}, 1: {}, 2: {0: 2}, 3: {3: 3}}
WALLS, MIXED = {(0, 1), (2, 2), (1, 0)}, [None, 3, "a", (1, 2)]
GRID, BYTES = np.arange(12).reshape(3, 4), np.array([200, 100, 3], np.uint8)
FRIENDS = {0: {9, 1, 17}, 1: frozenset({8, 0}), 2: set()}
TALLY = collections.defaultdict(int, {1: 4, 2: 5})
""")
rng = random.Random(1)
INTS = [*itertools.product(range(-4, 6), repeat=2)]
TUPLES = [(tuple(rng.randrange(5) for _ in range(5)), rng.randrange(-7, 8)) for _ in range(150)]
RAGGED = [(tuple(rng.randrange(4) for _ in range(rng.randrange(6))), rng.randrange(-3, 5)) for _ in range(200)]
LONG = [(tuple(rng.randrange(5) for _ in range(40)), rng.randrange(-45, 45)) for _ in range(40)]
WORDS = ["one", "two", "ab", "", "a", "B", "aab", "12", "A1", " ", "abab"]
TEXTS = [*itertools.product(WORDS, repeat=2)]
SETS = [(frozenset(rng.sample(range(6), rng.randrange(4))), frozenset(rng.sample(range(6), 2))) for _ in range(150)]

ON_INTS = """
a + b, a - b, a * b, -a, +a, ~a, abs(a)
a // b, a % b, divmod(a, b)
a << b, a >> b
a & b, a | b, a ^ b, a.bit_count(), a.bit_length()
a ** abs(b), pow(a, 3), pow(a, 2, 7)
a < b, a <= b, a == b, a != b, -1 < a <= b, not a
a and b, a or b, a if a > b else None
(a < b) + (b < 2), ~(a < b), int(a > b), bool(a)
min(a, b), max(a, b, 1), min((a, b), key=abs), max([], default=a)
math.gcd(a, b), math.lcm(a, b)
math.isqrt(a * 7), math.comb(a, b), math.perm(a, b), math.factorial(a)
round(a / 2), int(a / 3), math.floor(a / 3), math.ceil(a / 3), a / 2 < b
tuple(range(a, b)), tuple(range(a)), tuple(range(b, a, -2)), len(range(a, 9, 2))
tuple(range(-3, 4, b)), a in range(-3, 4, b), range(2, 20, 3)[a]
LONG[a * 25], LONG.index(a), a in LONG
RAGGED[a], len(RAGGED[a]), sum(RAGGED[a])
RAGGED[a][b]
CELLS[a, b]
CELLS.get((a, b), -1), (a, b) in CELLS, (a, b) in WALLS, a not in {1, 3}
SPARSE.get(a * 1_000_003), SPARSE.get(b, "no")
tuple((node, cost) for node, cost in GRAPH[a].items()), b in GRAPH[a]
GRAPH[a][b]
MIXED[a], MIXED[a] is None, MIXED[a] == 3, isinstance(MIXED[a], str)
int(GRID[a, b] + GRID[a][0]), GRID.shape, len(GRID[a]), int(sum(GRID[a]))
MAZE.is_wall(a, b), MAZE(a), MAZE.rows[a][b].isupper()
Point(a, b) + (1, 1), Point(a), Point(y=a, x=b).size, Point(a, b)._replace(x=0), Point(a, b) == (b, a)
Box((a, b)).moved(2), Box((a, b)) == Box((b, a), False), Box((a, 0)) < Box((b, 0), True)
(Turn.LEFT if a < b else Turn.RIGHT).value, tuple(turn.name for turn in Turn), (Turn.LEFT if a else None) is Turn.LEFT
(Level.LOW if a else Level.HIGH) + b, (Level.LOW if a else Level.HIGH) is Level.LOW
scaled(a), scaled(a, b), scaled(a, plus=b), functools.partial(scaled, by=b)(a), (lambda n, m=b: n - m)(a)
{"x": a, "y": b}["y"], {a: 1, b: 2}[a], len({a, b}), tuple({a: b, b: a}.items())
str(a * 37), chr(65 + a), "ab" * a, f"{'xy'[a > b]}!"
(a,) * b, tuple([0] * a), (*range(a), b)
tuple(itertools.product(range(a), (b, 1))), tuple(itertools.product((a, b), repeat=2))
tuple(itertools.takewhile(lambda n: n < b, itertools.count(a))), tuple(itertools.repeat(a, b))
operator.add(a, b), functools.reduce(operator.mul, (a, b, 2)), operator.itemgetter(1, 0)((a, b))
(c := a + 1) * c
f"{a}/{b * 50}", bin(a * 9).count("1"), bin(a), int(str(a)), str(a).zfill(b), pow(a, abs(b) * 50, 1009)
bin(a * 3**50).count("1"), bin(a > b).count("1"), bin(a).count("0"), (lambda bin: bin(a * 11).count("1"))(str)
str(a * 10101 + 10**6).count("1", b), str(a * 10101 + 10**6).count("0", 2, b), str(a + 10**6).count("0", -b, -1)
Level(a), Turn((0, b))
tuple(itertools.islice(itertools.cycle((a, b)), 5)), tuple(itertools.islice(itertools.count(a), 1, 3))
sorted(n for n in FRIENDS[a])
"disc " + a if b > 3 else 0
scaled(a, **{name: b for name in ('by', 'plus')}), {a: 1, 2: b}[2], {'k': a, 'k': b}['k']
tuple(getattr(Box((a, b)), field.name) for field in dataclasses.fields(Box))
Box((a, b)).__getattribute__(dataclasses.fields(Box)[0].name)
"""
ON_SEQUENCES = """
a[b]
a[:b], a[b:], a[1:b], a[::-1], a[b::2], a[:b:-1], a[-2:]
a[::b]
a[:b] + (9,) + a[b + 1 :], (*a[:b], 9, *a[b:])
a[:b][::-1] + a[b:]
a.index(b)
a.count(b), b in a, len(a), bool(a), sum(a), sum(a, 10)
min(a), max(a), max(range(len(a)), key=lambda i: a[i])
any(x == b for x in a), all(x > b for x in a), any(a), all(a)
tuple(sorted(a)), tuple(sorted(a, reverse=True)), tuple(sorted(enumerate(a), key=lambda p: -p[1]))
tuple(reversed(a)), tuple(enumerate(a, 1)), tuple(zip(a, a[1:])), tuple(zip(a, reversed(a)))
tuple(x for x in a if x != b), tuple([x * y for x in a[:3] for y in a[:2] if x < y])
tuple(map(abs, a)), tuple(filter(None, a)), tuple(map(operator.sub, a, a[1:]))
next((i for i, x in enumerate(a) if x == b), None)
next(x for x in a if x > b)
len(set(a)), tuple(sorted({x % 3 for x in a})), frozenset(a)
a == a[::-1], a < a[1:], a[:2] >= (2, b), list(a) == [0], a == list(a)
tuple(itertools.permutations(a[:3], 2)), tuple(itertools.combinations(a[:4], 2))
tuple(itertools.combinations_with_replacement(a[:2], 2)), tuple(itertools.pairwise(a))
tuple(itertools.chain(a, (b,))), tuple(itertools.accumulate(a)), math.prod(a[:5])
tuple(itertools.chain.from_iterable((x, x) for x in a[:3]))
tuple({x: i for i, x in enumerate(a)}.items())
[(key, len([*run])) for key, run in itertools.groupby(reversed(a))]
tuple(map(tuple, zip(*[a[:2], a[2:4]])))
"""
ON_TEXTS = """
a + b, a == b, a < b, len(a), b in a, a[::-1], a[1:]
a[0], ord(a[-1])
a.find(b), a.rfind(b), a.count(b), a.startswith(b), a.endswith(b)
a.index(b)
a.strip(), a.rstrip("b"), a.lstrip(b), a.ljust(3, "."), a.rjust(4)
a.startswith(("on", b)), a.endswith((b, "ab"))
a.replace("a", b), a.replace("a", "z"), a.replace("ab", "", 1)
a.upper(), a.lower(), a.isdigit(), a.isalpha(), a.isupper(), a.islower(), a.isspace()
"".join(sorted(a + b)), b.join(a), "".join(reversed(a)), tuple(a)
NAMES[a]
NAMES.get(a + b, -1), a in NAMES, a in ("one", "B")
"""
ON_SETS = """
a | b, a & b, a - b, a ^ b, a - {1} | {2}
a == b, a <= b, a < b, a >= b, a > b, a.isdisjoint(b), a == {1, 2}
len(a), 3 in a, sum(x * x for x in a), tuple(sorted(a)), any(x > 3 for x in a), all(x for x in a)
min(a), max(a), frozenset(x + 1 for x in a), a.union([7], b), a.issubset(range(4))
"""
FLOATS = """
a / b
a * 0.1 + b * 0.7
(a + 0.5) // b + (a + 0.25) % b
math.sqrt(a) + abs(b) ** 0.5
math.hypot(a * 1.1, b / 3) + math.dist((a, b), (0.3, 9))
math.log(a) + math.log(b, 2) + math.exp(a) + math.sin(b) + math.atan2(a, b)
sum([a * 0.1, b * 0.3, 0.7, 1e16, 0.1 * a, -1e16])
min(math.inf, a) if b else math.inf
max(a, b / 2)
float(a) + math.fabs(b) - math.isinf(a)
"""


def function_for(expression):
    return define(f"def function(state):\n    a, b = state\n    return {expression}\n", **CONSTANTS)["function"]


def cases(text, *input_sets):
    named = {id(inputs): name for name, inputs in globals().items() if name.isupper()}
    lines = text.strip().splitlines()
    return [
        pytest.param(line, inputs, id=f"{named[id(inputs)]}: {line[:40]}") for line in lines for inputs in input_sets
    ]


@pytest.mark.parametrize(
    ("expression", "inputs"),
    [
        *cases(ON_INTS, INTS),
        *cases(ON_SEQUENCES, TUPLES, RAGGED, LONG),
        *cases(ON_TEXTS, TEXTS),
        *cases(ON_SETS, SETS),
    ],
)
def test_an_expression_gives_what_python_gives(expression, inputs):
    assert_same_as_python(function_for(expression), inputs)


@pytest.mark.parametrize(("expression", "inputs"), cases(FLOATS, INTS))
def test_a_float_agrees_to_the_last_bit(expression, inputs):
    assert_same_as_python(function_for(expression), inputs)


@pytest.mark.parametrize(
    "expression",
    [
        "a * 2**61 + b",
        "a << 62 + b",
        "(a * 2**31) ** 2 // 2**40",
        "-(-(2**62) * a)",
        "abs(a * 2**62)",
        "sum((a * 2**61, b * 2**61)) >> 60",
        "a * 2**53 + 1 == a * 2.0**53",
        "int(2**b)",
        "int(BYTES[a] + BYTES[b])",
        "int(BYTES[a] - b), int(-BYTES[a])",
        "int((BYTES[a] > 5) + (BYTES[b] > 5))",
        "TALLY[a]",
        "int(str(a).rjust(3))",
    ],
)
def test_where_a_machine_would_differ_it_trips(expression):
    assert_same_as_python(function_for(expression), INTS, may_trip=True, may_call_python=True)


@pytest.mark.parametrize("int_bits", [191, 511])
def test_wide_integers_divide_shift_and_index_as_python_does(int_bits):
    function = function_for("(a << 100) // b, (a << 90) % b, (a * 3**50).bit_count(), LONG[a], a * 10**30 >> 70")
    assert_same_as_python(function, INTS, int_bits=int_bits)


@pytest.mark.parametrize(
    "expression",
    [
        "str([[a, b], []]), repr(((a,), True, None, 'x')), f'{ {a: [b]} }', '%r %s' % ('y', (a, b))",
        "hash(a), hash((a, (b, True), ())), hash(-(a << 58)), hash(tuple(range(b)))",
        "(TWINS[a % 2] if b else TWINS[0]) is TWINS[0], TWINS[a % 2] is TWINS[b % 2]",
    ],
)
def test_the_text_hash_and_identity_of_containers_need_no_python(expression):
    source = f"TWINS = [[1, 2], [1, 2]]\ndef function(state):\n    a, b = state\n    return {expression}"
    assert_same_as_python(define(source)["function"], INTS)


def test_a_queue_that_is_made_in_a_call_is_a_plain_container():
    source = """
from queue import LifoQueue, PriorityQueue, Queue
def drained(queue, items):
    for item in items:
        queue.put(item)
    return queue.get(), queue.qsize(), queue.empty()
def function(state):
    return drained(Queue(), state), drained(LifoQueue(), state), drained(PriorityQueue(), state)
"""
    assert_same_as_python(define(source)["function"], INTS)


def test_python_never_gets_a_queue_without_its_locks():
    function = define("import queue\ndef function(state): return state[0] and queue.Queue()")["function"]
    assert_same_as_python(function, INTS, may_trip=True)
