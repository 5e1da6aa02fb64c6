"""The functions that a search calls: `status = entry(key, out, room, context)`. Each wraps one of the user's."""

import operator
import sys
from collections.abc import Callable
from functools import partial, reduce
from typing import Any, TypeAlias

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import branch, dispatch
from fewest.compiler.core.unions import UnionType, holds
from fewest.compiler.core.values import NONE, POINTER, Const, Type, Unsupported, Value, const
from fewest.compiler.ir.function import CONTEXT
from fewest.compiler.ir.runtime import EXACT_COST_BITS, Cause, Context
from fewest.compiler.loading.cost_forms import packed, packer
from fewest.compiler.loading.support import exact_cost, has_shared_parts
from fewest.compiler.states.packing import States, any_hash
from fewest.compiler.types import objects
from fewest.compiler.types.choices import ChoiceType
from fewest.compiler.types.hashed.bitsets import BitSetType
from fewest.compiler.types.numeric.floats import FLOAT, real
from fewest.compiler.types.numeric.integers import INT, integer, is_integer, within
from fewest.compiler.types.protocols import binary, equal, freeze, iterate, mixed, same, scrambled, truth
from fewest.compiler.types.sequences import spans
from fewest.compiler.types.sequences.shuffled import any_order, row_of
from fewest.compiler.types.sequences.tuples import TupleType, items_of

Entry: TypeAlias = Callable[[Builder, States, Any, str, str, str], str]  # gives the register of the status


def expand(b: Builder, states: States, moves: Any, key: str, out: str, room: str, *, maximizes: bool) -> str:
    """Write each step as its cost, or its gain negated, and then its child's key. The status is their number."""
    count, row_words = b.slot("i64", "0"), b.emit(f"add i64 {states.words(b)}, 1")

    def write(step: Value) -> None:
        row, is_priced = _as_row(b, step)
        cost = branch(b, is_priced, lambda: _amount(b, spans.item_at(b, row, "2")), lambda: _amount(b, const(1.0)))
        cost = _negated(b, cost) if maximizes else cost
        least = FLOAT.literal(b, -sys.float_info.max if maximizes else 0.0)
        b.guard(b.emit(f"fcmp oge double {cost.reg}, {least.reg}"), Cause.RAISES)
        child = states.admit(b, spans.item_at(b, row, "1"))
        written = b.emit(f"load i64, ptr {count}")
        b.guard(b.emit(f"icmp slt i64 {written}, {room}"), Cause.NO_ROOM)
        start = b.offset(out, b.emit(f"mul i64 {written}, {row_words}"), 8)
        b.store(FLOAT.leaves, cost.regs, start, CONTEXT)
        states.pack(b, child, b.offset(start, 8))
        b.do(f"store i64 {b.emit(f'add i64 {written}, 1')}, ptr {count}")

    steps = b.run(moves, state := states.unpack(b, key))
    b.frame = b.frame._replace(weight=40)
    iterate(b, any_order(b, steps), lambda step: dispatch(b, step, write))
    states.require_unchanged(b, state, key)
    return b.emit(f"load i64, ptr {count}")


def list_edges(b: Builder, states: States, moves: Any, objects_tuple: str, objects_list: str, count: str) -> str:
    """Append `(state, move, next_state, cost)` to a Python list, for each step from a tuple of Python's states."""

    def append(source: str, step: Value) -> None:
        row, is_priced = _as_row(b, step)
        move, child = spans.item_at(b, row, "0"), spans.item_at(b, row, "1")
        if holds(b, move.type, _is_copied):
            raise Unsupported("a move that can change, or that has an identity, is left to Python")
        cost = branch(b, is_priced, lambda: spans.item_at(b, row, "2"), lambda: const(1))
        if holds(b, cost.type, lambda part: not isinstance(part, UnionType) and part.cls not in (int, float)):
            raise Unsupported("a cost that has to be converted is left to Python")
        edge = objects.new(b, "PyTuple_New", "i64 4")
        for position, item in enumerate([objects.wrap(source), move, states.admit(b, child), cost]):
            objects.fill_tuple(b, edge, position, item)
        objects.append(b, objects_list, edge)

    def expand_one(position: str) -> None:
        source = objects.tuple_item(b, objects_tuple, position)
        freeze(b, state := objects.unbox(b, source, states.type(b)))
        iterate(b, any_order(b, b.run(moves, state)), lambda step: dispatch(b, step, partial(append, source)))

    b.repeat(count, expand_one)
    return "0"


def test_goal(b: Builder, states: States, goal: Any, key: str, out: str, room: str) -> str:
    """The status is 1 for a goal, else 0."""
    state = states.unpack(b, key)
    if callable(goal):
        verdict = truth(b, b.run(goal, state))
        states.require_unchanged(b, state, key)
        return integer(b, verdict).reg
    return integer(b, equal(b, states.identity(b, const(goal)), states.identity(b, state))).reg


def estimate(b: Builder, states: States, heuristic: Any, key: str, out: str, room: str, *, most_loss: Any) -> str:
    """With a `most_loss`, it is of gains, and is negated."""
    b.write_context(Context.IGNORES_ORDER, "1")
    h = _amount(b, b.run(heuristic, state := states.unpack(b, key)))
    if most_loss is not None:
        b.guard(b.emit(f"fcmp ord double {h.reg}, 0.0"), Cause.RAISES)
        both = (f"double {each.reg}" for each in (_negated(b, h), FLOAT.literal(b, most_loss)))
        h = Value(FLOAT, (b.external("double", "llvm.minnum.f64", *both),))
    b.store(FLOAT.leaves, h.regs, out, CONTEXT)
    states.require_unchanged(b, state, key)
    return "0"


def read_dominance(b: Builder, states: States, dominance: Any, key: str, out: str, room: str) -> str:
    """Write the group's hash, and after a spare word each amount. The status is their number."""
    count = b.slot("i64", "0")

    def write(amount: Value) -> None:
        written = b.emit(f"load i64, ptr {count}")
        b.guard(b.emit(f"icmp slt i64 {written}, {room}"), Cause.LIMIT)
        b.store(FLOAT.leaves, _number(b, amount).regs, b.offset(b.offset(out, 16), written, 8), CONTEXT)
        b.do(f"store i64 {b.emit(f'add i64 {written}, 1')}, ptr {count}")

    group, amounts = _standing(b, dominance, state := states.unpack(b, key))
    b.store(INT.leaves, [scrambled(b, _hash_of_group(b, group))], out, CONTEXT)
    iterate(b, amounts, write)
    states.require_unchanged(b, state, key)
    return b.emit(f"load i64, ptr {count}")


def compare_groups(b: Builder, states: States, dominance: Any, key: str, other_key: str, room: str) -> str:
    """The status is 1 if both keys are of one group, else 0."""
    both = states.unpack(b, key), states.unpack(b, other_key, is_second=True)
    return integer(b, same(b, *(_standing(b, dominance, state)[0] for state in both))).reg


def _standing(b: Builder, dominance: Any, state: Value) -> list[Value]:
    return items_of(b.run(_as_pair, b.run(dominance, state)))


def _as_pair(given: Any) -> tuple[Any, Any]:
    group, amounts = given
    return group, amounts


def _hash_of_group(b: Builder, group: Value) -> str:
    """It meets only hashes of this very type, so a set of bits need not hash as other sets do."""
    if isinstance(group.type, TupleType):
        return reduce(partial(mixed, b), [_hash_of_group(b, item) for item in items_of(group)], spans.SEED)
    if isinstance(group.type, BitSetType):
        width = group.type.width
        words = (b.resize(b.emit(f"lshr i{width} {group.reg}, {bit}"), width, 64) for bit in range(0, width, 64))
        return reduce(partial(mixed, b), (scrambled(b, word) for word in words), spans.SEED)
    return any_hash(b, group)


def _negated(b: Builder, number: Value) -> Value:
    return Value(FLOAT, (b.emit(f"fsub double 0.0, {number.reg}"),))


def compare(b: Builder, states: States, _: None, key: str, other_key: str, room: str) -> str:
    """The status is 1 if both keys are of one state, else 0."""
    both = states.unpack(b, key), states.unpack(b, other_key, is_second=True)
    return integer(b, same(b, *(states.identity(b, state) for state in both))).reg


def encode(b: Builder, states: States, _: None, objects_tuple: str, out: str, count: str) -> str:
    """Pack a tuple of Python's states."""

    def pack(position: str) -> None:
        state = objects.tuple_item(b, objects_tuple, position)
        if states.minds_sharing(b):
            given = [objects.wrap(state), const(states.is_lone_node(b))]
            is_shared = objects.as_i64(b, objects.call(b, const(has_shared_parts), given))
            b.guard(b.emit(f"icmp eq i64 {is_shared}, 0"), Cause.UNSUPPORTED)
        states.pack(b, objects.unbox(b, state, states.type(b)), _key_at(b, states, out, position))

    b.repeat(count, pack)
    return "0"


def decode(b: Builder, states: States, _: None, keys: str, objects_list: str, count: str) -> str:
    """Append the states to a Python list."""

    def append(position: str) -> None:
        objects.append(b, objects_list, objects.box(b, states.unpack(b, _key_at(b, states, keys, position))))

    b.repeat(count, append)
    return "0"


def repack(b: Builder, states: States, _: None, keys: str, out: str, count: str) -> str:
    """Rewrite keys of the old layout."""

    def rewrite(position: str) -> None:
        top = b.read_context(Context.TOP, "ptr")
        state = states.unpack(b, _key_at(b, states, keys, position, Context.OLD_LAYOUT), Context.OLD_LAYOUT)
        states.pack(b, state, _key_at(b, states, out, position))
        if not objects.holds_object(b, state.type) and not states.are_compared(b):
            b.write_context(Context.TOP, top, "ptr")

    b.repeat(count, rewrite)
    return "0"


def _as_row(b: Builder, step: Value) -> tuple[Value, Value]:
    """And whether it has a cost."""
    if not (objects.is_object(step) or issubclass(step.cls, (tuple, list))):
        b.trip(Cause.RAISES)
    row = row_of(b, step)
    size = b.run(len, row)
    b.guard(b.lift(b.run(operator.contains, const((2, 3)), size)).reg, Cause.RAISES)
    return row, binary(b, operator.eq, size, const(3))


def _is_copied(part: Type) -> bool:
    """Whether Python could tell what it is given from the original."""
    is_as_given = isinstance(part, (Const, ChoiceType, UnionType))
    return not is_as_given and not issubclass(part.cls, (int, float, complex, str, bytes, tuple, frozenset))


def _key_at(b: Builder, states: States, keys: str, position: str, layout: Context = Context.LAYOUT) -> str:
    return b.offset(keys, b.emit(f"mul i64 {position}, {states.words(b, layout)}"), 8)


def _amount(b: Builder, value: Value) -> Value:
    """A cost or an estimate, as a float."""
    form = b.unit.policy.cost_form
    return _number(b, b.run(packed, value, const(form), const(packer(form))) if form else value)


def _number(b: Builder, value: Value) -> Value:
    def convert(option: Value) -> Value:
        if option == NONE:
            b.trip(Cause.RAISES)
        if objects.is_object(option):
            return FLOAT.unbox(b, objects.call(b, const(exact_cost), [option]))
        if is_integer(b.lift(option)):
            option = within(b, integer(b, option), EXACT_COST_BITS, Cause.UNSUPPORTED)
        if register := real(b, option):
            return Value(FLOAT, (register,))
        raise Unsupported(f"a cost or estimate that is a {option.cls.__name__} does not compile", "scale them to ints")

    return dispatch(b, value, convert)


def body_of(entry: Entry, states: States, subject: Any, *, is_repaired: bool) -> Callable[..., Value]:
    def body(b: Builder, *args: Value) -> Value:
        if b.unit.has_effects and is_repaired:
            end, crowded_at = (b.read_context(cell) for cell in (Context.LASTING_END, Context.CROWDED_AT))
            b.guard(b.emit(f"icmp ult i64 {end}, {crowded_at}"), Cause.CROWDED)
        return Value(INT, (entry(b, states, subject, *(arg.reg for arg in args)),))

    return body


PARAMETERS = [POINTER, POINTER, INT]
