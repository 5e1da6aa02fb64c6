"""A `for` over items that may be shuffled, and the statements by which its turns accumulate."""

import ast
from collections.abc import Callable
from functools import partial
from typing import Any

from fewest.compiler.core import order
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import branch, dispatch
from fewest.compiler.core.order import Bit, Careless
from fewest.compiler.core.outside import is_own
from fewest.compiler.core.unions import options_of
from fewest.compiler.core.values import Consumer, Value
from fewest.compiler.frontend.attributes import get_attribute
from fewest.compiler.frontend.scopes import Scope
from fewest.compiler.frontend.syntax import pairs, turns
from fewest.compiler.frontend.syntax.conditions import choose
from fewest.compiler.frontend.syntax.evaluation import evaluate
from fewest.compiler.frontend.syntax.expressions import OPERATORS
from fewest.compiler.frontend.syntax.targets import assign
from fewest.compiler.prelude import operators
from fewest.compiler.types.containers import ContainerType
from fewest.compiler.types.protocols import in_place, iterate
from fewest.compiler.types.sequences.shuffled import ShuffledType, any_order, loose

EXACT_TOTALS = (int, bool, set, frozenset)


def consumer(b: Builder, scope: Scope, node: ast.For, source: Value, one_turn: Consumer) -> Consumer:
    """The compiler's own functions change containers unseen, so they say for themselves where order does not matter."""
    if is_own(scope.function) and not scope.routine.is_generator:
        return one_turn
    bit = source.type.is_shuffled(b, source)
    if bit and not _independence(scope, node) and (condition := turns.sole_match(node, scope.routine.body)):
        _mind_second_match(b, scope, node, source, condition, bit)
        return Careless(lambda item, _: one_turn(item))
    return Careless(partial(_turn, b, scope, node, one_turn))


def _independence(scope: Scope, node: Any) -> turns.Independence | None:
    if not hasattr(node, "independence"):
        node.independence = turns.independence(node, scope.routine.body)
    return node.independence


def _turn(b: Builder, scope: Scope, node: Any, one_turn: Consumer, item: Value, is_shuffled: Bit) -> None:
    found = _independence(scope, node) if is_shuffled else None
    if found and isinstance(item.type, ShuffledType) and item.type.size == 2 and _is_symmetric(b, scope, node):
        item = loose(b, item)
    is_cut_short = b.frame.handlers and found and (found.accumulations or scope.routine.is_generator)
    if not found or is_cut_short:
        order.mind(b, is_shuffled)
        one_turn(item)
        return
    frame, before, on_yield = b.frame, dict(b.variables), getattr(scope, "on_yield", None)
    if on_yield and any(isinstance(part, (ast.Yield, ast.YieldFrom)) for part in ast.walk(node)):
        scope.on_yield = order.under(b, is_shuffled, on_yield)
    order.begin_turn(b, is_shuffled, found.accumulations)
    try:
        one_turn(item)
    finally:
        b.frame, vars(scope)["on_yield"] = frame, on_yield
    own = {*map(scope.variable, node.sets)}
    is_set_by_closure = any(
        variable[0] is scope.point and variable not in own and b.variables.get(variable, value) != value
        for variable, value in before.items()
    )
    totals = [b.variables[variable] for variable in map(scope.variable, found.totals) if variable in b.variables]
    if is_set_by_closure or not all(map(_is_exact, totals)):
        order.mind(b, is_shuffled)


def _is_symmetric(b: Builder, scope: Scope, node: ast.For) -> bool:
    """The names of a function's moves do not count, if it is the one that the search calls."""
    return pairs.is_symmetric(node, scope.routine.body, has_labels=len(b.frame.calls) == 1)


def _is_exact(total: Value) -> bool:
    """Floats round, and strings show their order. A list has been marked."""
    return all(option.cls in (*EXACT_TOTALS, list) for option in options_of(total.type))


def _mind_second_match(b: Builder, scope: Scope, node: ast.For, source: Value, condition: ast.expr, bit: str) -> None:
    has_matched, frame = b.slot("i1", "false"), b.frame

    def note_match() -> None:
        order.mind(b, b.emit(f"load i1, ptr {has_matched}"))
        b.do(f"store i1 {bit}, ptr {has_matched}")

    def try_item(item: Value) -> None:
        inner, b.frame = b.frame, b.frame._replace(handlers=())
        order.begin_turn(b, bit)
        assign(b, scope, node.target, item)
        choose(b, scope, condition, note_match, lambda: None)
        b.frame = inner

    iterate(b, any_order(b, source), try_item)
    b.frame = frame


def is_accumulation(b: Builder, statement: ast.stmt) -> bool:
    is_rebinding = isinstance(statement, ast.If) or (
        isinstance(statement, ast.Assign) and type(statement.targets[0]) is ast.Name
    )
    return not is_rebinding and any(statement in turn.accumulations for turn in b.frame.turns)


def accumulate(b: Builder, scope: Scope, statement: Any) -> None:
    """What it adds is worked out as a part of the turn. The adding is not, and leaves a list or a dict shuffled."""
    added = evaluate(b, scope, statement.value.args[0] if type(statement) is ast.Expr else statement.value)  # type: ignore[attr-defined]
    frame, bit = b.frame, None
    for turn in frame.turns:
        bit = order.either(b, bit, turn.is_shuffled) if statement in turn.accumulations else bit
    b.frame = frame._replace(turns=(*(turn for turn in frame.turns if statement not in turn.accumulations),))
    assert bit
    b.node = statement
    _Accumulation(b, scope, statement, added, bit).run()
    b.frame = frame


class _Accumulation:
    def __init__(self, b: Builder, scope: Scope, statement: Any, added: Value, is_shuffled: str) -> None:
        self._b, self._scope, self._statement, self._added, self._bit = b, scope, statement, added, is_shuffled

    def run(self) -> None:
        b, scope = self._b, self._scope
        match self._statement:
            case ast.Expr(ast.Call(ast.Attribute(owner, name))):
                dispatch(b, self._owner(owner), partial(self._call, name))
            case ast.AugAssign(ast.Name(name)):
                scope.store(b, name, self._updated(scope.load(b, name)))
            case ast.AugAssign(ast.Subscript(owner, key)):
                held, place = self._owner(owner), evaluate(b, scope, key)
                total = self._updated(operators.get_item(b, held, place))
                order.mind(b, None if _is_exact(total) else self._bit)
                dispatch(b, held, partial(self._store, place, total, may_replace=True))
            case ast.Assign([ast.Subscript(owner, key)], value):
                held, place = self._owner(owner), evaluate(b, scope, key)
                dispatch(b, held, partial(self._store, place, self._added, may_replace=type(value) is ast.Constant))

    def _owner(self, node: ast.expr) -> Value:
        """A `defaultdict` on the way may gain a key."""
        if not isinstance(node, ast.Subscript):
            return evaluate(self._b, self._scope, node)
        outer, key = self._owner(node.value), evaluate(self._b, self._scope, node.slice)
        dispatch(self._b, outer, lambda each: self._mark(each, dict))
        return operators.get_item(self._b, outer, key)

    def _mark(self, owner: Value, *bases: type) -> None:
        if isinstance(owner.type, ContainerType) and owner.type.base in bases:
            owner.type.shuffle(self._b, owner, self._bit)

    def _call(self, name: str, owner: Value) -> None:
        is_harmless = owner.cls is set or (owner.cls is list and name in turns.ADDING)
        order.mind(self._b, None if is_harmless else self._bit)
        self._b.call(get_attribute(self._b, owner, name), [self._added], {})
        self._mark(owner, list)

    def _updated(self, old: Value) -> Value:
        total = in_place(self._b, OPERATORS[type(self._statement.op)], old, self._added)
        dispatch(self._b, total, lambda each: self._mark(each, list))
        return total

    def _store(self, key: Value, item: Value, owner: Value, *, may_replace: bool) -> None:
        """Of two turns that store under one key, the later would win."""
        b = self._b
        mind: Callable[[], None] = partial(order.mind, b, self._bit)
        if not issubclass(owner.cls, (dict, list, bytearray)) or key.cls is slice:
            mind()
        elif not may_replace:
            branch(b, operators.contains(b, owner, key), mind) if issubclass(owner.cls, dict) else mind()
        operators.set_item(b, owner, key, item)
        self._mark(owner, dict)
