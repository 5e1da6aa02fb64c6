"""Programs that read one outside value in a generated way, on one rare state, and then have that value edited."""

from textwrap import indent
from typing import NamedTuple

LAST, RARE = 6000, 4321  # the latter lies far from the states that are shown to the translator, or checked

PRELUDE = """
import abc, builtins, collections, dataclasses, decimal, enum, fractions, functools, operator, os, re, sys, types
"""

# Each keeps the value of `{v}` under the name `{n}`. It gives how to set it up, how to read it, and how to edit it.
HOLDERS = [
    ("{n} = {v}", "{n}", "{n} = {v}"),
    ("{n} = [0, {v}]", "{n}[1]", "{n}[1] = {v}"),
    ("{n} = [{v}]", "{n}[n - n]", "{n}[0] = {v}"),
    ("{n} = ({v},) * 2", "{n}[n % 2]", "{n} = ({v},) * 2"),
    ("{n} = [{v}] * 300", "{n}[n % 300]", "{n}[RARE % 300] = {v}"),
    ("{n} = [[{v}] * 20 for _ in range(20)]", "{n}[n % 20][n % 19]", "{n}[RARE % 20][RARE % 19] = {v}"),
    ("{n} = {{'key': {v}, 'other': 'text'}}", "{n}['key']", "{n}['key'] = {v}"),
    ("{n} = {{RARE: {v}}}", "{n}.get(n)", "{n}[RARE] = {v}"),
    ("{n} = dict.fromkeys(range(4000, 4400), {v})", "{n}[n]", "{n}[RARE] = {v}"),
    ("{n} = {{'a': {v}, 'b': {v}}}", "{n}[('a', 'b')[n % 2]]", "{n}['b'] = {v}"),
    ("{n} = {{1: {v}}}", "[*{n}.values()][0]", "{n}[1] = {v}"),
    ("{n}d = {{1: {v}}}\n{n} = {n}d.values()", "[*{n}][0]", "{n}d[1] = {v}"),
    ("{n} = [{v}]", "[each for each in {n}][0]", "{n}[0] = {v}"),
    ("{n} = [{v}, None]\ndef {n}f():\n    first, _ = {n}\n    return first", "{n}f()", "{n}[0] = {v}"),
    ("{n} = collections.deque([{v}])", "{n}[0]", "{n}[0] = {v}"),
    ("{n} = collections.OrderedDict({{RARE: {v}}})", "{n}[n]", "{n}[RARE] = {v}"),
    ("{n} = collections.ChainMap({{}}, {{RARE: {v}}})", "{n}[n]", "{n}.maps[1][RARE] = {v}"),
    ("{n}d = {{'k': {v}}}\n{n} = types.MappingProxyType({n}d)", "{n}['k']", "{n}d['k'] = {v}"),
    ("{n} = types.SimpleNamespace(x={v})", "{n}.x", "{n}.x = {v}"),
    ("class {n}: x = {v}", "{n}.x", "{n}.x = {v}"),
    ("class {n}: x = {v}", "{n}().x", "{n}.x = {v}"),
    ("class {n}C: x = {v}\n{n} = {n}C()", "{n}.x", "{n}.x = {v}"),
    ("class {n}B: x = {v}\nclass {n}(" + "{n}B): pass", "{n}().x", "{n}.x = {v}"),
    ("class {n}C: __slots__ = ('x',)\n{n} = {n}C()\n{n}.x = {v}", "{n}.x", "{n}.x = {v}"),
    ("class {n}C: pass\n{n} = [{n}C(), {n}C()]\n{n}[0].x = {n}[1].x = {v}", "{n}[n % 2].x", "{n}[1].x = {v}"),
    ("class {n}C:\n    x = property(lambda self: {v})\n{n} = {n}C()", "{n}.x", "{n}C.x = property(lambda self: {v})"),
    ("class {n}:\n    def f(self): return {v}", "{n}().f()", "{n}.f = lambda self: {v}"),
    ("class {n}:\n    f = staticmethod(lambda: {v})", "{n}.f()", "{n}.f = staticmethod(lambda: {v})"),
    ("class {n}:\n    def __getattr__(self, name): return {v}", "{n}().x", "{n}.__getattr__ = lambda self, name: {v}"),
    (
        "{n}v = {v}\nclass {n}M(type):\n    x = property(lambda cls: {n}v)\n{n} = {n}M('C', (), {{}})",
        "{n}.x",
        "{n}v = {v}",
    ),
    (
        "{n}v = {v}\nclass {n}C:\n    x = functools.cached_property(lambda self: {n}v)\n{n} = {n}C()",
        "{n}.x",
        "{n}.x = {v}",
    ),
    ("{n}T = collections.namedtuple('T', 'x y')\n{n} = {n}T({v}, 0)", "{n}.x", "{n} = {n}T({v}, 0)"),
    ("@dataclasses.dataclass\nclass {n}C: x: object\n{n} = {n}C({v})", "{n}.x", "{n}.x = {v}"),
    ("def {n}(x={v}): return x", "{n}()", "{n}.__defaults__ = ({v},)"),
    ("def {n}(*, x={v}): return x", "{n}()", "{n}.__kwdefaults__['x'] = {v}"),
    ("def {n}(): return {n}.x\n{n}.x = {v}", "{n}()", "{n}.x = {v}"),
    ("def {n}(): return {v}", "{n}()", "def {n}(): return {v}"),
    ("{n} = (lambda x: lambda: x)({v})", "{n}()", "{n}.__closure__[0].cell_contents = {v}"),
    ("def {n}f(x): return x\n{n} = functools.partial({n}f, x={v})", "{n}()", "{n}.keywords['x'] = {v}"),
    ("{n}v = {v}\n@functools.cache\ndef {n}(): return {n}v", "{n}()", "{n}v = {v}\n{n}.cache_clear()"),
    ("{n}d = {{RARE: {v}}}\n{n} = {n}d.get", "{n}(n)", "{n}d[RARE] = {v}"),
    ("{n} = types.ModuleType('{n}')\n{n}.x = {v}", "{n}.x", "{n}.x = {v}"),
    ("{n}v = {v}\n{n} = types.ModuleType('{n}')\n{n}.__getattr__ = lambda name: {n}v", "{n}.x", "{n}v = {v}"),
    (
        "sys.modules['{n}'] = types.ModuleType('{n}')\nsys.modules['{n}'].x = {v}",
        "sys.modules['{n}'].x",
        "sys.modules['{n}'].x = {v}",
    ),
    (
        "sys.modules['{n}'] = types.ModuleType('{n}')\nsys.modules['{n}'].x = {v}\n"
        "def {n}f():\n    from {n} import x\n    return x",
        "{n}f()",
        "sys.modules['{n}'].x = {v}",
    ),
    ("builtins.{n} = {v}", "{n}", "builtins.{n} = {v}"),
    ("sys.{n} = {v}", "sys.{n}", "sys.{n} = {v}"),
]

# Each gives what it needs, a value for shut and one for open, and the test of `{x}` that tells them apart.
VALUES = [
    ("", "0", "1", "{x}"),
    ("", "False", "True", "{x}"),
    ("", "1", "1.0", "isinstance({x}, float)"),
    ("", "None", "7", "{x} is not None"),
    ("", "3", "1 << 40", "{x} > n"),
    ("", "0.5", "0.75", "{x} * n > 3000"),
    ("", "'shut'", "'open'", "{x} == 'open'"),
    ("", "'#' * 100", "'#' * 21 + '.' * 79", "{x}[n % 100] == '.'"),
    ("", "'#' * 400", "'#' * 321 + '.' * 79", "{x}[n % 400] == '.'"),
    ("", "(1, 2)", "(1, RARE)", "n in {x}"),
    ("", "[1, 2]", "[1, 2, 3]", "len({x}) == 3"),
    ("", "{1, 2}", "{1, 21}", "n % 100 in {x}"),
    ("", "frozenset('ab')", "frozenset('ac')", "'bc'[n % 2] in {x}"),
    ("", "set(range(300))", "{*range(299), RARE}", "n in {x}"),
    ("", "range(9)", "range(9000)", "n in {x}"),
    ("", "b'ab'", "b'ac'", "{x}[n % 2] == 99"),
    ("", "min", "max", "{x}(n, 5) > 5"),
    ("", "operator.itemgetter(0)", "operator.itemgetter(1)", "{x}((0, n))"),
    ("", "fractions.Fraction(1, 3)", "fractions.Fraction(2, 3)", "{x}.numerator == 2"),
    ("", "re.compile('x')", "re.compile('4')", "{x}.match(str(n))"),
    ("Door = enum.Enum('Door', 'SHUT OPEN')", "Door.SHUT", "Door.OPEN", "{x} is Door.OPEN"),
    ("class Shut: pass\nclass Open: pass\nSHUT, OPEN = Shut(), Open()", "SHUT", "OPEN", "isinstance({x}, Open)"),
    ("ONE, OTHER = object(), object()", "ONE", "OTHER", "{x} is OTHER"),
]

# These are not held by anything of the user's: what sets them, how they are tested, and their two values.
SETTINGS = [
    ("os.environ['DOOR_OF_A_TEST'] = {v}", "os.getenv('DOOR_OF_A_TEST') == 'b'", "'a'", "'b'"),
    ("os.environ['DOOR_OF_A_TEST'] = {v}", "os.environ.get('DOOR_OF_A_TEST') == 'b'", "'a'", "'b'"),
    ("decimal.getcontext().prec = {v}", "len(str(decimal.Decimal(1) / 3)) < 9", "28", "5"),
    ("DOORS = memoryview(bytearray([{v}]))", "DOORS[0]", "0", "1"),
    ("class Kind(abc.ABC): pass\nKind.register({v})", "isinstance(n, Kind)", "str", "int"),
    ("class Level: '''{v}'''", "Level.__doc__ == '2'", "1", "2"),
    ("import numpy\nGRID = numpy.array([0, {v}])", "GRID[n % 2]", "0", "1"),
    ("import numpy\nGRID = numpy.array([0, {v}])", "GRID.sum()", "0", "1"),
    ("Door = enum.Enum('Door', {{'A': {v}}})", "Door.A.value == 2", "1", "2"),
    (
        "@dataclasses.dataclass\nclass Pair:\n    x: int = dataclasses.field(compare={v})",
        "Pair(n) == Pair(0)",
        "True",
        "False",
    ),
]

MOVES = """
def moves(n):
    if n < LAST:
        yield "on", n + 1
    if n == RARE and ({test}):
        yield "door", LAST + 1
"""


class EditedProgram(NamedTuple):
    """Its goal, `LAST + 1`, can be reached only after the edit."""

    source: str  # defines `moves`
    edit: str


def random_program(rng):
    head = f"{PRELUDE}LAST, RARE = {LAST}, {RARE}\n"
    if rng.random() < 0.15:
        setting, test, shut, opened = rng.choice(SETTINGS)
        return EditedProgram(head + setting.format(v=shut) + MOVES.format(test=test), setting.format(v=opened))
    needs, shut, opened, test = rng.choice(VALUES)
    name = f"held_{rng.getrandbits(32)}"
    setup, read, edit = rng.choice(HOLDERS)
    setup, read, edit = setup.format(n=name, v=shut), read.format(n=name), edit.format(n=name, v=opened)
    if rng.random() < 0.4:  # the reading is done by a function, which is itself held in some way
        outer_setup, outer_read, _ = rng.choice(HOLDERS)
        setup += (
            f"\ndef reading(n):\n{indent('return ' + read, '    ')}\n{outer_setup.format(n=name + '_', v='reading')}"
        )
        read = f"{outer_read.format(n=name + '_')}(n)" if "x = {v}" not in outer_setup else "reading(n)"
    return EditedProgram(f"{head}{needs}\n{setup}{MOVES.format(test=test.format(x=read))}", edit)
