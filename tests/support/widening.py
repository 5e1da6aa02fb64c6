"""Seeded problems whose states take new sizes and forms long after the compiler has seen its examples."""

PRELUDE = """
import enum
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

class Colour(enum.Enum):
    RED, GREEN, BLUE = range(3)
class Level(enum.IntEnum):
    LOW, HIGH = range(2)
class Pair(NamedTuple):
    first: object
    second: object
@dataclass(frozen=True)
class Record:
    first: object
    second: object
@dataclass(frozen=True)
class Noted:
    first: object
    second: object = field(compare=False)
class Own:
    def __init__(self, first, second):
        self.first, self.second = first, second
    def __eq__(self, other):
        return isinstance(other, Own) and self.first == other.first
    def __hash__(self):
        return hash(self.first)
    def __repr__(self):
        return f"Own({self.first!r}, {self.second!r})"
COLOURS, LEVELS, WORDS = [*Colour], [*Level], ["ab", "c", "", "d\\xe9f"]
"""
# Each is of the node `n` and a number `k` from 0 to 2. Those of one group are alike, or may be equal.
GROUPS = [
    "k; -k * n; k << 27; k << 40; -(k << 62); k << n % 70; k << 200; k << 600; k > 0; k / 2; float(k); k * 1e17",
    "k; k * 1j; complex(k); LEVELS[k % 2]; Fraction(k, 2); Decimal(k); -0.0 * k; None; k or None",
    "WORDS[k]; WORDS[n % 4] * k; 'xy'[k % 2]; chr(300 + n % 90); str(n * k); 'ab' + 'c' * k; WORDS[k].upper(); 'ab'",
    "(); (k,); (k,) * (n % 9); (k, 1); (k, 1.0); Pair(k, 1); tuple(range(n % 40)); (k, None); (k, -n, k); ((k,),) * k",
    "frozenset(); frozenset({k}); frozenset({k, n % 300}); frozenset({-k}); frozenset({k / 1}); frozenset(WORDS[:k])",
    "frozenset(WORDS[k]); frozenset({(k, n % 3), (0, 0)}); frozenset(COLOURS[:k]); frozenset({k > 0}); frozenset({k})",
    "COLOURS[k]; None; bytes(k); bytes([k, n % 256]); Record(k, 0); Own(k, n)",
]
WRAPPERS = ["({}, {})"] * 3 + ["Pair({}, {})", "Record({}, {})", "Noted({}, {})", "Own({}, {})"]
NODES = 2400


def random_problem(rng):
    """The source of `state_of(n, k)`, `node_of`, `moves`, `heuristic` and `key`."""

    def part(depth):
        if depth and rng.random() < 0.3:
            return rng.choice(WRAPPERS).format(part(depth - 1), part(depth - 1))
        forms = rng.choice(GROUPS).split("; ")
        early, late, other = (rng.choice(forms) for _ in range(3))
        late = f"({late}) if way else ({other})" if rng.random() < 0.5 else late
        return f"(({early}) if n < {rng.randrange(NODES // 2, NODES)} else ({late}))"

    wrapper = rng.choice(["({}, {})", "({}, {})", "Pair({}, {})", "Record({}, {})"])
    node, rest = ("state.first", "state.second") if wrapper.startswith("Record") else ("state[0]", "state[1]")
    cost = rng.choice(["", ", 1 + way", f", 1 + way + (type({rest}) is int) + (not {rest})", ", 0.5 + way"])
    return f"""{PRELUDE}
def state_of(n, k, way=0):
    return {wrapper.format("n", part(2))}
def node_of(state):
    return {node}
def moves(state):
    for way in (0, 1):
        if (n := {node} + 1 + 2 * way) < {NODES}:
            yield way, state_of(n, (n // 2 + way * {rng.randrange(2)}) % 3, way){cost}
def heuristic(state):
    return max({NODES} - 9 - {node}, 0) // 6
def key(state):
    return {rng.choice([f"{node}, {rest}", f"{node}, type({rest}) is int, not {rest}", f"{rest}, {node} / 1"])}
"""
