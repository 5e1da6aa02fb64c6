"""Writes random functions over classes, enums, `match`, containers and subclasses of built-ins.

Each takes `(x, y, items)`. They may raise, but never depend on the order of a set.
"""

from support.programs import BOOLS, INTS, PRELUDE, RISKY_INTS, SEQUENCES, TemplateWriter

CLASSES = """
import bisect, collections, copy, dataclasses, enum, functools, heapq, operator, typing
from contextlib import suppress
from collections import Counter, defaultdict, deque

class Colour(enum.Enum):
    RED, GREEN, BLUE = 0, 1, 2
    def after(self): return Colour((self.value + 1) % 3)
class Level(enum.IntEnum):
    LOW, HIGH = 1, 2
class Cell(enum.StrEnum):
    WALL, DOOR = "#", "d"
    def __str__(self): return self.name.lower()
    @property
    def is_wall(self): return self == "#"
class Point(typing.NamedTuple):
    x: int
    y: int = 2
    def count(self, rate): return self.x * rate + self.y
    def __add__(self, other): return Point(self.x + other[0], self.y + other[1])
class Heading(Point, enum.Enum):
    UP, DOWN = (0, 1), (0, -1)
@dataclasses.dataclass(frozen=True, order=True)
class Gate:
    place: int
    made_in: dataclasses.InitVar[int] = 0
    locks: int = 1
@dataclasses.dataclass
class Bag:
    size: int
    things: list = dataclasses.field(default_factory=list)
    note: int = dataclasses.field(default=0, compare=False)
    def __post_init__(self): self.things.append(self.size)
    def __len__(self): return len(self.things)
class Animal:
    legs = 4
    def __init__(self, age): self.age, self.__secret = age, age * 2
    def score(self): return self.age + self.legs + self.__secret
    def __eq__(self, other): return self.age % 3 == other.age % 3 if isinstance(other, Animal) else NotImplemented
    def __hash__(self): return hash(self.age % 3)
    def __lt__(self, other): return self.age < other.age
class Bird(Animal):
    legs = 2
    def __init__(self, age, wings=2):
        super().__init__(age + 1)
        if wings: self.wings = wings
    def score(self): return 10 * super().score()
    def __bool__(self): return self.age > 1
class Row(tuple):
    def __getitem__(self, key): return tuple.__getitem__(self, key % len(self))
    def __contains__(self, item): return item == 7
class Stack(list):
    def append(self, item): super().append(item % 5)
class Fallback(dict):
    def __missing__(self, key): return -1
class Odd(int):
    def __add__(self, other): return 1
COLOURS, CELLS, HEADINGS, ODDS = [*Colour], [*Cell], [*Heading], [Odd(3), 4]
PETS, GATES, WORDS = [Animal(1), Bird(1), Bird(0, 0)], [Gate(0), Gate(1, 5, 2)], ["ab", "", "b:c", "A1"]
BAGS, WINDOWS = [Counter(a=1), Counter(b=2, a=0)], [deque([1, 2], maxlen=2), deque([3])]
GROUPS, MIXED = [frozenset("ab"), frozenset(["b", "long"])], [None, 2, "a", (1, 2), 2.5, True]
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
@functools.lru_cache(maxsize=None)
def ways(n, steps=(1, 2)): return 1 if n <= 0 else sum(ways(n - step) for step in steps)
def descend(n):
    yield n
    if n > 0: yield from descend(n - 2)
def describe(value):
    found = -1
    match value:
        case None | True: return 0
        case Point(found, 0) | Gate(place=found, locks=2): return found
        case Colour.RED | Cell.WALL | "a": return 1
        case int(n) if n > 1: return n
        case [found, 2, *rest]: return found + len(rest)
        case Bird(wings=n): return n
        case {"a": n} if n: return n + 20
        case str() | float(): return 5
    return found
def safely(function, value):
    try:
        result = function(value)
    except (IndexError, KeyError):
        return -7
    except ArithmeticError:
        return -8
    else:
        return result + 1
"""
MORE_INTS = [
    "describe({v})", "{pet}.score()", "getattr({pet}, 'wings', 9)", "{point}.count({i})", "{point}.y", "{colour}.value",
    "fib({i} % 7)", "ways({i} % 9)", "sum(descend({i} % 7))", "Gate({i}, {i}).locks", "len({bag})", "{counter}[{t}]",
    "safely(lambda v: TABLE[v] // {i}, {i})", "safely(PRICES.__getitem__, {i})", "Row({s} + (1,))[{i}]", "len({t})",
    "Fallback({d})[{i}]", "(ODDS[{i} % 2] + {i})", "(Level.HIGH if {b} else Level.LOW) * {i}", "{t}.find({t})",
    "len({set})", "sum({set})", "len({names})", "bisect.bisect(sorted({s}), {i})", "{d}.get({i}, 0)", "len(queue)",
    "int(abs(complex({i}, {i}) * 1j))", "{counter}.total()", "sum(bytes(v % 256 for v in {s}))", "{t}.count('b')",
    "len({{{v}, {v}, {v}}})", "len({{{pet}, {pet}}})", "min({s} + (9,), key=lambda v: v % 3)", "max({pet}, {pet}).age",
]  # fmt: skip
MORE_BOOLS = [
    "({v} == {v})", "({v} != {v})", "bool({v})", "({colour} is {colour})", "({pet} == {pet})", "{cell}.is_wall",
    "isinstance({v}, (tuple, Animal))", "({i} in Row({s}))", "({set} <= {set})", "({t} in {names})", "({t} < {t})",
    "({counter} <= {counter})", "({bag} == {bag})", "(Gate({i}) < GATES[{i} % 2])", "({d} == {d})", "({v} in MIXED)",
    "(HEADINGS[{i} % 2] is Heading.UP)", "{names}.isdisjoint({names})", "(queue.maxlen is None)", "({t} in {t})",
    "({set} == {set})", "({i} in {set})", "hasattr({v}, 'wings')", "{t}.startswith({t})", "({names} < {names})",
]  # fmt: skip
KINDS = {
    "v": ["{i}", "{t}", "{s}", "{point}", "{colour}", "{cell}", "{pet}", "MIXED[{i} % 6]", "GATES[{i} % 2]", "{b}",
          "Gate({i}, 0, {i})", "HEADINGS[{i} % 2]", "({v} if {b} else {v})", "{names}"],
    "t": ["WORDS[{i} % 4]", "'b'", "str({i})", "str({cell})", "({t} + {t})", "{t}[::-1]", "{t}[: {i}]", "{t}.upper()",
          "f'{{x:03d}}{{y:>+3}}'", "'-'.join(map(str, {s}))", "{t}.split(':')[-1]", "{t}.replace('b', {t})",
          "'%s=%d' % ({t}, {i})", "'{{}}{{k}}'.format({i}, k={t})", "{colour}.name", "{t}.partition('b')[2]",
          "''.join(sorted({names}))", "{t}.strip('ab')"],
    "point": ["Point({i})", "Point(y={i}, x={i})", "({point} + ({i}, 1))", "{point}._replace(x={i})"],
    "colour": ["COLOURS[{i} % 3]", "Colour.RED", "{colour}.after()"],
    "cell": ["CELLS[{i} % 2]", "Cell.DOOR"],
    "pet": ["PETS[{i} % 3]", "Animal({i})", "Bird({i}, {i} % 2)", "copy.copy({pet})"],
    "bag": ["Bag({i})", "bag", "Bag({i} % 2, note={i})", "copy.deepcopy({bag})", "dataclasses.replace(bag, things=[])"],
    "counter": ["BAGS[{i} % 2]", "tally", "Counter({t})", "({counter} + {counter})", "({counter} - {counter})"],
    "d": ["table", "PRICES", "dict(enumerate({s}))", "{{**{d}, {i}: {i}}}", "({d} | {d})", "{{v: v for v in {s}}}"],
    "set": ["seen", "frozenset(range(3))", "set({s})", "frozenset({s})", "({set} | {set})", "({set} - {{{i}}})",
            "({set} & {set})", "({set} ^ {set})", "{set}.union({s})", "set(range({i} % 20))"],
    "names": ["GROUPS[{i} % 2]", "frozenset({t})", "({names} | {{{t}}})", "({names} - {names})", "({names} & {names})"],
}  # fmt: skip
STATEMENTS = [
    "x = {i}", "y += {i}", "work.append({i})", "work[{i} % 2] = {i}", "work.sort(key=abs)", "work[2:] = {s}",
    "stack.append({i})", "seen.add({i})", "seen.discard({i})", "seen ^= {set}", "seen.update(range({i} % 30))",
    "table[{i}] = {i}", "table.pop({i}, None)", "table.update({d})", "tally.update({t})", "tally[{t}] -= 1",
    "queue.append({i})", "queue.appendleft({i})", "queue.rotate({i})", "x = queue.popleft()", "groups[{i}].append({i})",
    "heapq.heappush(heap, ({i}, {t}))", "y = heapq.heappop(heap)[0]", "bag.things.append({i})", "bag.size = {i}",
    "alias = bag if {b} else copy.deepcopy(bag)\nalias.things.append({i})", "log.append({v})", "log.append({t})",
    "if {b}:\n{block}", "if {b}:\n{block}\nelse:\n{block}", "for y in {s}[:3]:\n{block}",
    "try:\n{block}\nexcept LookupError:\n    log.append('caught')", "with suppress(LookupError):\n{block}",
    "for x in range(3):\n    if {b}:\n        {jump}\n{block}",
]  # fmt: skip
OPENING = """\
x, y, items = state
row, work, stack, seen, table, log = items[:2], [x, y], Stack(), {x}, {y: x}, []
tally, queue, groups, heap, bag = BAGS[x % 2].copy(), WINDOWS[y % 2].copy(), defaultdict(list), [(0, "")], Bag(x)
"""
CLOSING = "return x, y, work, stack, seen, table, log, tally, [*queue], dict(groups), heap, bag.things, {v}, {t}, {b}"
LEAVES = {"i": ["x", "y", "0", "1", "-2", "3"], "b": ["(x < y)", "(x > 0)"], "s": ["items", "row", "tuple(work)"]}


class Writer(TemplateWriter):
    def __init__(self, rng):
        super().__init__(rng)
        self.kinds = KINDS | {"i": INTS + 2 * MORE_INTS + RISKY_INTS, "b": BOOLS + 2 * MORE_BOOLS, "s": SEQUENCES}

    def __getitem__(self, field):
        if field == "jump":
            return self.rng.choice(["break", "continue"])
        if field == "block":
            simple = [statement for statement in STATEMENTS if "{block}" not in statement]
            lines = self.write(simple if self.depth > 1 else STATEMENTS).splitlines()
            return "\n".join("    " + line for line in lines)
        is_deep = self.rng.random() < self.depth / 4
        return self.write((LEAVES.get(field) or self.kinds[field][:2]) if is_deep else self.kinds[field])


def random_function(rng):
    writer = Writer(rng)
    body = OPENING + "\n".join([*(writer.write(STATEMENTS) for _ in range(3)), writer.write([CLOSING])])
    return PRELUDE + CLASSES + "def function(state):\n" + "".join(f"    {line}\n" for line in body.splitlines())
