"""A loop over many constant rules, each guarded by a subset test on one bit set, visits only those that pass.

For each byte of the tested bit set, a table says which rules that byte allows. The rules that all bytes allow are
taken in their order, and their guards are still evaluated, so this only skips turns that would have done nothing.
"""

import ast
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import loop
from fewest.compiler.core.values import POINTER, Consumer, Value, const, is_const
from fewest.compiler.ir.function import CONSTANT
from fewest.compiler.loading.outlines import is_atom
from fewest.compiler.types import objects
from fewest.compiler.types.choices import ChoiceType
from fewest.compiler.types.hashed.bitsets import BitSetType
from fewest.compiler.types.numeric.integers import SMALL
from fewest.compiler.types.protocols import iterate
from fewest.compiler.types.sequences import spans

FEWEST_RULES, MOST_RULES = 24, 4096
MOST_TABLE_BYTES = 8 << 20
Guard = Callable[[Value], Value]  # emits the condition for a rule


def leading_condition(node: ast.For | ast.comprehension) -> ast.expr | None:
    """A condition without which a turn of the loop does nothing."""
    match node:
        case ast.comprehension(ifs=[condition, *_]) | ast.For(body=[ast.If(condition, _, [])]):
            pass
        case ast.For(body=[ast.If(ast.UnaryOp(ast.Not(), condition), [ast.Continue()]), *_]):
            pass
        case _:
            return None
    while isinstance(condition, ast.BoolOp) and isinstance(condition.op, ast.And):
        condition = condition.values[0]
    return None if any(isinstance(part, (ast.NamedExpr, ast.Yield)) for part in ast.walk(condition)) else condition


def iterate_rules(b: Builder, source: Value, guard: Guard | None, consume: Consumer) -> None:
    """As `iterate`."""
    is_row = is_const(source) and source.cls in (list, tuple)
    is_table = is_row and FEWEST_RULES <= len(source.handle) <= MOST_RULES and _may_hold_sets(source.handle[0])
    point = b.point(iterate_rules)
    is_indexed = point.fact(iterate_rules, True)
    if not (guard and is_table and b.read(is_indexed) and (first := _probe(b, guard, _first(b, source)))):
        iterate(b, source, consume)
        return
    tested: Any = first[1]
    if source.type not in point.notes:
        probes = [_probe(b, guard, rule) for rule in source.obj]
        point.notes[source.type] = [probe[0] if probe and probe[1] == tested else frozenset() for probe in probes]
    needs, width = point.notes[source.type], -(-len(source.obj) // 64) * 64
    if tested.type.width // 8 * 256 * width // 8 > MOST_TABLE_BYTES:
        iterate(b, source, consume)
        return
    passing = BitSetType(SMALL, width)
    table = b.unit.remember((point, source.type, tested.type), partial(_allowed_by_byte, needs, tested.type, width))
    pull, rules = passing.puller(b, Value(passing, (_look_up(b, table, tested, width),))), spans.sequence(b, source)

    def turn(done: Any) -> None:
        if _probe(b, guard, source.obj[0]) != first:  # the loop changes the set
            is_indexed.revise(False)
        consume(spans.item_at(b, rules, pull(done).reg))

    loop(b, turn)


def _may_hold_sets(rule: Any) -> bool:
    return not is_atom(rule) and not isinstance(rule, str)


def _first(b: Builder, rules: Value) -> Any:
    """Without making the code rest on the others."""
    return b.unit.outside.read(b.unit.outside.name_of(rules.handle), operator.getitem, rules.handle, 0)


def _probe(b: Builder, guard: Guard, rule: Any) -> tuple[Any, Value] | None:
    """The rule's set and the bit set, if testing them is all that the guard does. It is emitted where it cannot run."""
    current, variables, size, mutations = b.block, b.variables, b.size, b.mutations
    notes, frame, b.frame = b.function.notes(), b.frame, b.frame._replace(handlers=())
    b.block = trial = b.new_block()
    b.variables, b.subset_tests, outcomes = dict(variables), {}, []
    is_plain = b.attempt(lambda: outcomes.append(guard(const(rule)))) and b.block is trial and b.mutations == mutations
    found = b.subset_tests.get(outcomes[0]) if is_plain and not any("call " in line for line in trial.lines) else None
    b.discard(trial)
    b.function.restore(notes)
    b.block, b.variables, b.subset_tests, b.mutations, b.frame = current, variables, None, mutations, frame
    return found if found and found[1].reg.startswith("%") and int(found[1].reg[2:]) <= size else None


def _allowed_by_byte(needs: Sequence[Any], tested: BitSetType, width: int) -> bytes:
    """The last rule is always allowed, as a `for` leaves it in its variable."""
    item, everything = tested.item, (1 << len(needs)) - 1
    needing = [0] * tested.width  # for each bit, the rules that need it
    for rule, members in enumerate(needs[:-1]):
        for member in members:
            is_same_class = type(member) is item.cls
            bit = (item.numbering.find(member) if isinstance(item, ChoiceType) else member) if is_same_class else -1
            if type(bit) is int and 0 <= bit < tested.width:
                needing[bit] |= 1 << rule
    rows = []
    for first in range(0, _used_bits(tested), 8):
        allowed = [everything]
        for rules in needing[first : first + 8]:
            allowed = [each & ~rules for each in allowed] + allowed
        rows += [each.to_bytes(width // 8, "little") for each in allowed]
    return b"".join(rows)


def _used_bits(tested: BitSetType) -> int:
    return tested.item.numbers.stop if isinstance(tested.item, ChoiceType) else tested.width


def _look_up(b: Builder, table: bytes, tested: Any, width: int) -> str:
    def find_data(b: Builder) -> Value:
        return Value(POINTER, (objects.api(b, "ptr", "PyBytes_AsString", f"ptr {b.unit.pointer_to(b, table)}"),))

    data = b.unit.precomputed(b, const(table).type, find_data).reg
    bits, passing = b.slot(tested.type.leaves[0], tested.reg), b.slot(f"i{width}", "-1")

    def narrow(position: str) -> None:
        byte = b.resize(b.emit(f"load i8, ptr {b.offset(bits, position)}"), 8, 64, signed=False)
        row = b.emit(f"add i64 {b.emit(f'shl i64 {position}, 8')}, {byte}")
        (allowed,) = b.load((f"i{width}",), b.offset(data, row, width // 8), CONSTANT)
        so_far = b.emit(f"load i{width}, ptr {passing}")
        b.do(f"store i{width} {b.emit(f'and i{width} {so_far}, {allowed}')}, ptr {passing}")

    b.repeat(str(-(-_used_bits(tested.type) // 8)), narrow)
    return b.emit(f"load i{width}, ptr {passing}")
