"""Writes random move functions in the subset that compiles. They may overflow, divide by zero or index out of range."""

PRELUDE = """
import itertools, math
TABLE = [3, 1, 4, 1, 5, 9, 2, 6]
ROWS = [(1, 2), (0,), (2, 2, 5), ()]
PRICES = {0: 2, 1: 0, 2: 5, 3: 1, 4: 1, 5: 3, 7: 2, -1: 4}
def clamp(value, top=6):
    return top if value > top else value if value >= -2 else -2
"""
INTS = [
    "({i} + {i})", "({i} - {i})", "({i} * {i})", "({i} // ({i} | 1))", "({i} % 5)", "({i} & {i})", "({i} ^ {i})",
    "({i} << {i} % 4)", "({i} >> 1)", "abs({i})", "min({i}, {i})", "max({s}, default=1)", "sum({s})", "len({s})",
    "TABLE[{i} % 8]", "PRICES.get({i}, 1)", "({i} if {b} else {i})", "({i} or {i})", "int({b})", "{s}.count({i})",
    "clamp({i})", "len(set({s}))", "({i}).bit_count()", "(lambda v: v + {i})({i})", "round({i} / 2)",
    "next((v for v in {s} if v > {i}), 0)", "len('abc'[: {i}] + 'x')", "math.gcd({i}, {i})", "(~{i})",
]  # fmt: skip
RISKY_INTS = ["({i} // {i})", "TABLE[{i}]", "{s}[{i} % 3]", "PRICES[{i}]", "({i} * 2**61 // 2**60)", "({i} ** 30 % 7)"]
BOOLS = [
    "({i} < {i})", "({i} == {i})", "({i} <= {i} < {i})", "({i} in {s})", "({s} == {s})", "({s} < {s})", "(not {b})",
    "({b} and {b})", "({b} or {b})", "any(v > {i} for v in {s})", "all({s})", "({i} in PRICES)", "({i} % 2 == 0)",
]  # fmt: skip
SEQUENCES = [
    "({i}, {i})", "{s}[1:]", "{s}[: {i}]", "{s}[::-1]", "({s} + {s})", "tuple(sorted({s}))", "ROWS[{i} % 4]",
    "tuple(v + {i} for v in {s})", "tuple([v for v in {s} if v != {i}])", "(*{s}, {i})", "tuple(range({i} % 4))",
    "({s} if {b} else {s})", "tuple(p * q for p, q in zip({s}, {s}))", "tuple(map(clamp, {s}))",
    "tuple(p - q for p, q in itertools.combinations({s}[:3], 2))",
]  # fmt: skip
STATEMENTS = [
    "x = {i}", "y += {i}", "x, y = y, {i}", "row = {s}[:4]", "work.append({i})", "work[{i} % 2] = {i}", "work.sort()",
    "work.reverse()", "if {b}:\n{block}", "if {b}:\n{block}\nelse:\n{block}", "for y in {s}[:3]:\n{block}",
    "for x in range(2):\n    if {b}:\n        {jump}\n{block}", "while len(work) > 2 and {b}:\n    x += work.pop()",
    "yield {label}, {state}{cost}", "yield {label}, {state}{cost}",
]  # fmt: skip
LABELS = ["'step'", "f'{{x}} and {{y}}'", "({i}, 'go')", "'%d' % x", "[x, y]"]
STATES = ["(clamp({i}), clamp({i}), tuple(v % 3 for v in {s}[:3]))", "({i} % 7, y % 4, items)"]


class TemplateWriter:
    """`format_map` calls `__getitem__` for each field, so every `{i}` becomes a different expression."""

    def __init__(self, rng):
        self.rng, self.depth = rng, 0

    def write(self, templates):
        self.depth += 1
        try:
            return self.rng.choice(templates).format_map(self)
        finally:
            self.depth -= 1


class Writer(TemplateWriter):
    def __init__(self, rng):
        super().__init__(rng)
        self.costs = rng.choice([[""], ["", ", abs({i}) % 4"], [", abs({i}) % 3 + 0.5", ", 1"]])
        self.ints = INTS + (RISKY_INTS if rng.random() < 0.4 else [])

    def __getitem__(self, field):
        is_deep = self.rng.random() < self.depth / 4
        if field == "block":
            simple = [statement for statement in STATEMENTS if "{block}" not in statement]
            lines = self.write(simple if self.depth > 1 else STATEMENTS).splitlines()
            return "\n".join("    " + line for line in lines)
        return self.write({
            "i": ["x", "y", "0", "1", "2", "-1", "3"] if is_deep else self.ints,
            "b": ["(x < y)", "(x > 0)", "True"] if is_deep else BOOLS,
            "s": ["items", "row", "tuple(work)"] if is_deep else SEQUENCES,
            "label": LABELS, "state": STATES, "cost": self.costs, "jump": ["break", "continue"],
        }[field])  # fmt: skip


def random_problem(rng):
    """The source of `moves`, `goal` and `heuristic`, for states such as `(0, 1, (2, 0, 1))`."""
    writer = Writer(rng)
    body = [writer.write(STATEMENTS) for _ in range(3)] + [writer.write(STATEMENTS[-1:]) for _ in range(2)]
    body.append("yield 'on', ((state[0] + 1) % 7, (state[1] + state[0] // 6) % 4, items)")  # keeps it going
    start = "    x, y, items = state\n    row, work = items[:2], [x, y]\n"
    moves = "".join(f"    {line}\n" for statement in body for line in statement.splitlines())
    goal = f"    return x == {rng.randrange(7)} and y != 1 and {writer.write(BOOLS)}\n"
    heuristic = f"    return {writer.write(INTS)} % 2\n"
    bodies = {"moves": moves, "goal": goal, "heuristic": heuristic}
    return PRELUDE + "".join(f"def {name}(state):\n{start}{body}" for name, body in bodies.items())
