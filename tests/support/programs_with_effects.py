"""Generated functions that write to outside objects, and now and then raise or leave the compiled paths halfway."""

from textwrap import indent

HEAD = """
import collections, contextlib, dataclasses, types
count, last, total = 0, None, 0.0
log, memo, seen, queue = [], {}, set(), collections.deque([1], 5)
tally, groups, stats = collections.Counter(), collections.defaultdict(list), {"calls": 0, "most": 0}
grid, space, pair = [[0] * 3 for _ in range(3)], types.SimpleNamespace(calls=0), ([], {})
corner = grid[0]
@dataclasses.dataclass
class Record:
    hits: int = 0
records = {0: Record(), 1: Record()}
class Node:
    made = 0
    def __init__(self): self.visits = 0
nodes = [Node(), Node(), Node()]
class Board:
    def __init__(self): self.rows, self.history, self.turn = [[0, 0], [0, 0]], [], "w"
    def reset(self, n): self.rows = [[n, 1], [2, n % 3]]
    def make(self, n):
        self.history.append((n, self.rows[n % 2][0]))
        self.rows[n % 2][0], self.turn = n, "b" if self.turn == "w" else "w"
    def undo(self):
        n, old = self.history.pop()
        self.rows[n % 2][0] = old
board = Board()
def counter():
    calls = 0
    def bump():
        nonlocal calls
        calls += 1
        return calls
    return bump
bump = counter()
def memoized(function):
    known = {}
    def wrapper(*args):
        wrapper.calls += 1
        if args not in known:
            known[args] = function(*args)
        return known[args]
    wrapper.calls, wrapper.known = 0, known
    return wrapper
@memoized
def ways(n): return 1 if n < 2 else (ways(n - 1) + ways(n - 2)) % 1000
def halved(n, known={}): return known.setdefault(n, [n // 2, str(n)])[0]
def outside():
    return [
        count, last, total, log, memo, seen, list(queue), tally, groups, stats, grid, corner, space.calls, pair,
        [each.hits for each in records.values()], Node.made, [sorted(vars(node).items()) for node in nodes],
        vars(board), bump.__closure__[0].cell_contents, ways.calls, ways.known, halved.__defaults__,
    ]
"""

WRITES = [
    *("count += 1", "last = (n, 'x' * (n % 3))", "total += n / 4", "result += count", "space.calls += 2"),
    *("log.append((n, result))", "log.extend([(n, 0)] * 2)", "log and log.pop()", "result += len(log)", "del log[:1]"),
    *("log.insert(0, (n, n))", "log.sort()", "memo[n % 11] = result", "result += memo.get(n % 7, 0)"),
    *("memo.pop(n % 13, None)", "n % 17 or memo.clear()", "seen.add(n % 9)", "seen.discard(n % 5)", "queue.append(n)"),
    *("queue.appendleft(n)", "tally[n % 4] += 1", "tally.update([n % 2, 7])", "groups[n % 3].append(n)"),
    *("stats['calls'] += 1", "stats['most'] = max(stats['most'], n)", "grid[n % 3][n % 2] += n", "pair[0].append(n)"),
    *("pair[1][str(n % 5)] = [n]", "records[n % 2].hits += 1", "Node.made += 1", "nodes[n % 3].visits += 1"),
    *("if not hasattr(nodes[n % 3], 'first'): nodes[n % 3].first = n", "board.reset(n)", "board.make(n)"),
    *("board.make(n + 1); result += board.rows[1][0]; board.undo()", "result += bump()", "result += ways(n % 15)"),
    "result += halved(n % 6)",
]
MISHAPS = [
    "result += 100 // (n % 7)",
    "if n % 9 == 4:\n    log.append((0, n))\n    with contextlib.nullcontext(): log.append((-1, n))",
]


def random_source(rng):
    """It defines `function(n)`, and `outside()`, which lists all that this may write to."""
    lines = rng.choices(WRITES, k=rng.randint(2, 6))
    lines.insert(rng.randint(1, len(lines)), rng.choice(MISHAPS))
    body = "\n".join(line if rng.random() < 0.7 else f"if n % 3 != 1:\n{indent(line, '    ')}" for line in lines)
    start = "def function(n):\n    global count, last, total\n    result = 0\n"
    return f"{HEAD}{start}{indent(body, '    ')}\n    return result\n"
