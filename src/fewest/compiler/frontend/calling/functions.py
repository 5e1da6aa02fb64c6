"""Calls of functions that are translated from their source: inlined, as real functions, recursive, or generators."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable
from types import FunctionType
from typing import Any, NamedTuple

from fewest.compiler.core import order
from fewest.compiler.core.builder import Builder, Frame, Variable
from fewest.compiler.core.facts import Fact, Point, Restart
from fewest.compiler.core.flow import Junction
from fewest.compiler.core.outside import is_own
from fewest.compiler.core.unions import convert, holds, join
from fewest.compiler.core.unit import Specialization
from fewest.compiler.core.values import NONE, Consumer, Keywords, Type, Unsupported, Value
from fewest.compiler.frontend.calling import purity
from fewest.compiler.frontend.generated import owner_of
from fewest.compiler.frontend.routines import Routine
from fewest.compiler.frontend.scopes import Scope
from fewest.compiler.frontend.source import Definition, definition
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.loading import readers
from fewest.compiler.loading.places import NOWHERE, is_users
from fewest.compiler.loading.support import is_unchanging
from fewest.compiler.types.containers import push, shuffle_if
from fewest.compiler.types.functions import NamedType, keywords_of
from fewest.compiler.types.iterators import iterator
from fewest.compiler.types.protocols import freeze, iterate
from fewest.compiler.types.sequences.shuffled import as_bool
from fewest.compiler.types.sequences.tuples import items_of, tuple_of

MOST_INLINED_WEIGHT = 70
MOST_NESTED_CALLS = 50
SHARES_A_CHANGE = "a recursive generator that shares a changing value does not compile", "return a list"
OWN_ROUTINES: dict[Any, Routine] = {}


class Callee(NamedTuple):
    routine: Routine
    function: Any  # the real one whose text it is in
    scope: Scope | None = None  # that a closure was made in


class Call(NamedTuple):
    """One in progress."""

    routine: Routine
    is_recursive: Fact
    caller: Specialization
    library: str  # the function of some library that the user's code has called, if this is within one
    recursion: Recursion | None = None


class ClosureType(NamedType):
    """An inner function, with the values of its defaults. It reads the variables around it where they are."""

    def __init__(self, callee: Callee, items: tuple[Type, ...], names: tuple[str, ...]) -> None:
        super().__init__(FunctionType, items, names)
        assert callee.scope
        self.callee, self.is_storable, self._place = callee, False, (callee.routine, callee.scope.point)
        self._key, self._hash = (*self._key, self._place), hash((self._key, self._place))

    def like(self, items: Any) -> Any:
        return ClosureType(self.callee, tuple(items), self.names)

    @property
    def family(self) -> Hashable:
        return self._place

    def call(self, b: Builder, value: Value, args: list[Value], keywords: Keywords) -> Value:
        arguments = _bind(self.callee.routine, args, keywords, dict(zip(self.names, items_of(value), strict=True)))
        return b.throw(TypeError) if arguments is None else _call(b, self.callee, arguments)


class DetachedType(NamedType):
    """An inner function that carries the values of the variables around it, so a container can keep it."""

    def __init__(self, callee: Callee, items: tuple[Type, ...], names: tuple[str, ...]) -> None:
        super().__init__(FunctionType, items, names)
        self.callee = callee
        self._key, self._hash = (*self._key, callee), hash((self._key, callee))

    def like(self, items: Any) -> Any:
        return DetachedType(self.callee, tuple(items), self.names)

    @property
    def family(self) -> Hashable:
        return self.callee

    def call(self, b: Builder, value: Value, args: list[Value], keywords: Keywords) -> Value:
        routine, function, _ = self.callee
        if (arguments := _bind(routine, args, keywords, {})) is None:
            return b.throw(TypeError)
        around = Scope(b.point(DetachedType), frozenset(self.names), routine, function, None)
        around.begin(b, dict(zip(self.names, items_of(value), strict=True)))
        return around.end(b, _call(b, Callee(routine, function, around), arguments))


def _detached(b: Builder, result: Value) -> Value:
    """A closure that is returned needs no more of its maker if all that it reads are parameters that are never set."""
    if not isinstance(result.type, ClosureType) or result.type.names:
        return result
    routine, function, scope = result.type.callee
    assert scope
    owners = {name: owner for name in sorted(routine.mentioned - routine.names) if (owner := scope.owner(name))}
    values = [b.variables.get((owner.point, name)) for name, owner in owners.items()]
    is_fixed = all(name in owner.routine.fixed and owner.names is owner.routine.names for name, owner in owners.items())
    if routine.globals or not is_fixed or not all(value and value.type.is_storable for value in values):
        return result
    kept = tuple_of([*filter(None, values)])
    return Value(
        DetachedType(Callee(routine, function), (*(each.type for each in values if each),), (*owners,)), kept.regs
    )


def closure(scope: Scope, node: Definition, defaults: Keywords) -> Value:
    values = [*defaults.values()]
    made = ClosureType(Callee(routine_of(node), scope.function, scope), tuple(v.type for v in values), (*defaults,))
    return Value(made, tuple(reg for value in values for reg in value.regs))


def routine_of(node: Any) -> Routine:
    if not hasattr(node, "routine"):
        node.routine = Routine(node)
    return node.routine


def call_function(
    b: Builder, function: FunctionType, args: list[Value], keywords: Keywords, starred: Value | None = None
) -> Value | None:
    """None if it is the compiler's own stand-in for a built-in, and does not take such arguments.

    `starred` is the whole tuple for its `*args`.
    """
    code = function.__code__
    if is_own(function):
        routine = OWN_ROUTINES.get(code) or OWN_ROUTINES.setdefault(code, routine_of(definition(function, None)))
    else:
        owner = owner_of(function, args[0].cls) if args and code.co_filename == "<string>" else None
        routine = b.unit.remember((Routine, function), lambda: routine_of(definition(function, owner)))
    positions = range(len(function.__defaults__ or ()))
    keys: dict[str, Any] = dict(zip(routine.positional[::-1], positions[::-1], strict=False))
    keys |= {name: name for name in function.__kwdefaults__ or ()}
    left_out = (name for name in keys if name not in routine.positional[: len(args)] and name not in keywords)
    defaults: Any = {name: b.unit.variable(b, name, readers.default, function, keys[name]) for name in left_out}
    arguments = _bind(routine, args, keywords, defaults)
    if arguments is None:
        return None if is_own(function) else b.throw(TypeError)
    if starred and routine.arguments.vararg:
        arguments[routine.arguments.vararg.arg] = starred
    return _call(b, Callee(routine, function), arguments)


def _bind(routine: Routine, args: list[Value], keywords: Keywords, defaults: Keywords) -> Keywords | None:
    names, syntax = routine.positional, routine.arguments
    bound, rest = dict(zip(names, args, strict=False)), {}
    for name, value in keywords.items():
        if name in names[len(syntax.posonlyargs) :] or name in routine.by_keyword:
            if name in bound:
                return None
            bound[name] = value
        else:
            rest[name] = value
    if (len(args) > len(names) and not syntax.vararg) or (rest and not syntax.kwarg):
        return None
    try:
        bound = {name: bound[name] if name in bound else defaults[name] for name in (*names, *routine.by_keyword)}
    except KeyError:
        return None
    if syntax.vararg:
        bound[syntax.vararg.arg] = tuple_of(args[len(names) :])
    if syntax.kwarg:
        bound[syntax.kwarg.arg] = keywords_of(rest)
    return bound


def _call(b: Builder, callee: Callee, arguments: Keywords) -> Value:
    if not callee.routine.is_generator:
        return _run(b, callee, arguments, None)

    def run(b: Builder, values: list[Value], consume: Consumer) -> None:
        _run(b, callee, dict(zip(arguments, values, strict=True)), consume)

    made: Any = iterator(b, [*arguments.values()], run, minds_changes=is_own(callee.function))
    can_change = any(not each.type.is_storable or holds(b, each.type, _is_changeable) for each in arguments.values())
    made.type.is_detached = is_own(callee.function) and not can_change
    return made


def _run(b: Builder, callee: Callee, arguments: Keywords, consume: Consumer | None) -> Value:
    routine, calls = callee.routine, b.frame.calls
    if len(calls) > MOST_NESTED_CALLS:
        raise Unsupported("calls are nested too deeply to compile", "write some of them as loops")
    point = b.point(routine)
    types = [value.type for value in arguments.values()]
    is_alike_anywhere = not (callee.scope or b.frame.handlers) and all(each.is_storable for each in types)
    shared = b.unit.point.child((routine, hash in calls, *types)) if is_alike_anywhere else point
    this = Call(routine, shared.fact(Recursion, False), b.function, _library_within(b, callee.function))
    if not is_own(callee.function):
        if outer := next((each for each in calls if getattr(each, "routine", None) is routine), None):
            if outer.recursion:
                return outer.recursion.call(b, callee, arguments, consume)
            outer.is_recursive.value = True
            raise Restart(outer.caller)
        if this.is_recursive.value:
            recursion = shared.notes.get(Call) or shared.notes.setdefault(Call, Recursion(b, this))
            return recursion.call(b, callee, arguments, consume)
    if consume or not _is_worth_a_function(b, callee, arguments):
        return _inline(b, callee, arguments, point, this, consume)
    cannot_return = b.unit.point.fact((_inline, routine), False)

    def body(b: Builder, *values: Value) -> Value:
        result = _inline(b, callee, dict(zip(arguments, values, strict=True)), b.frame.point, this)
        if not result.type.is_storable:
            cannot_return.value = True
            return NONE
        return result

    if not cannot_return.value:
        result = b.outline((callee.function, hash in calls), body, *arguments.values())
        if not cannot_return.value:
            return result
        raise Restart(b.function)
    return _inline(b, callee, arguments, point, this)


def _library_within(b: Builder, function: FunctionType) -> str:
    if is_users(function) or b.frame.line == NOWHERE:
        return ""
    is_plain = is_own(function) or purity.is_library(function) or function.__code__.co_filename == "<string>"
    return b.frame.library or ("" if is_plain else function.__qualname__)


def _is_worth_a_function(b: Builder, callee: Callee, arguments: Keywords) -> bool:
    if callee.scope or not all(value.type.is_storable for value in arguments.values()):
        return False
    if is_own(callee.function) and hasattr(callee.function, "is_outlined"):
        return callee.function.is_outlined
    return callee.routine.weight > MOST_INLINED_WEIGHT and not b.frame.handlers


def _inline(
    b: Builder, callee: Callee, arguments: Keywords, point: Point, this: Call, consume: Consumer | None = None
) -> Value:
    outer, node = b.frame, b.node
    scope = Scope(point, callee.routine.names, callee.routine, callee.function, callee.scope)
    scope.returns = Junction(b)
    b.frame = Frame(point, outer.line, (*outer.calls, this), outer.handlers, turns=outer.turns)
    if consume:
        b.frame = generator_frame(b, outer, point)._replace(calls=b.frame.calls)
        scope.on_yield = resuming(b, outer, consume)
    scope.begin(b, arguments)
    scope.returns.follow(lambda: b.unit.run_statements(b, scope, callee.routine.body))
    result = scope.returns.close()
    b.frame, b.node = outer, node
    return scope.end(b, _detached(b, result))


def generator_frame(b: Builder, outer: Frame, point: Point) -> Frame:
    """A `StopIteration` that leaves a generator becomes another error, so no outer handler may see it."""

    def barrier(error: type) -> Callable[[], Any] | None:
        return (lambda *_: b.trip(Cause.RAISES)) if issubclass(error, StopIteration) else None

    return outer._replace(point=point, handlers=(*outer.handlers, barrier) if outer.handlers else ())


def resuming(b: Builder, outer: Frame, consume: Consumer) -> Consumer:
    """Runs the consumer in its own frame."""
    outer_node = b.node

    def on_yield(consume: Consumer, item: Value) -> None:
        inner, node = b.frame, b.node
        b.frame, b.node = outer if outer.line[0] else outer._replace(line=inner.line), outer_node
        consume(item)
        b.frame, b.node = inner, node

    return order.around(consume, on_yield)


class Recursion:
    """One real function for all the calls below one outermost call. Its signature widens to hold theirs.

    The variables around a closure go in as further arguments, and those that it sets come back with the result.
    A generator gives all its items at once. An exception trips, even inside `try`.
    """

    def __init__(self, b: Builder, outermost: Call) -> None:
        self._function = Specialization(self._body, [])
        self._function.is_recursive, self._function.name = True, b.unit.name(self)
        self._call = outermost._replace(recursion=self)
        self._signature: dict[Variable | str, Type] = {}

    def call(self, b: Builder, callee: Callee, arguments: Keywords, consume: Consumer | None) -> Value:
        function, captured, changed = self._function, *_captured(b, callee, arguments)
        given: dict[Any, Value] = arguments | {variable: b.variables[variable] for variable in captured}
        if consume and changed:
            raise Unsupported(*SHARES_A_CHANGE)
        for value in given.values() if consume else ():  # a change would show that it is read ahead
            freeze(b, value)
        if not all(value.type.is_mergeable for value in given.values()):
            raise Unsupported("recursion that shares an iterator does not compile", "pass a list and a position")
        self._callee, self._changed = callee, changed
        self._widen(b, given)
        if not function.is_active:
            b.unit.settle(function, b.frame)
        args = [convert(b, given[name], each) for name, each in self._signature.items()]
        result, *values = items_of(b.call_recursively(function, args))
        b.variables |= dict(zip(changed, values, strict=True))

        def consume_early(consume: Consumer, item: Value) -> None:
            consume(item)
            if any(b.variables.get(variable) != given[variable] for variable in captured):
                raise Unsupported(*SHARES_A_CHANGE)

        if consume:
            iterate(b, result, order.around(consume, consume_early))
        return result

    def _widen(self, b: Builder, given: dict[Any, Value]) -> None:
        if self._signature and given.keys() != self._signature.keys():
            raise Unsupported("recursion through this inner function does not compile", "define it outside")
        wider = {
            name: value.type
            if (known := self._signature.get(name, value.type)) == value.type
            else _both(b, known, value.type)
            for name, value in given.items()
        }
        wider = {name: wider[name] for name in self._signature or wider}
        if wider != self._signature:
            self._signature, self._function.parameters = wider, [*wider.values()]
            self._function.invalidate()
            if self._function.is_active:
                raise Restart(self._function)

    def _body(self, b: Builder, *values: Value) -> Value:
        callee, changed = self._callee, self._changed
        given = dict(zip(self._signature, values, strict=True))
        b.variables = {name: value for name, value in given.items() if not isinstance(name, str)}
        arguments = {name: value for name, value in given.items() if isinstance(name, str)}
        items = b.run(list) if callee.routine.is_generator else None
        consume = items and order.Careless(lambda item, bit: _keep(b, items, item, bit))
        result = _inline(b, callee, arguments, b.point(Recursion), self._call, consume)
        outcome = tuple_of([items or result, *(b.variables[variable] for variable in changed)])
        if not outcome.type.is_storable:
            raise Unsupported("a recursive function that returns an iterator does not compile", "return a list")
        return convert(b, outcome, outcome.type.general(b))


def _both(b: Builder, known: Type, seen: Type) -> Type:
    return (
        join(b, known.general(b), seen.general(b)) if known.is_storable and seen.is_storable else join(b, known, seen)
    )


def _is_changeable(part: Type) -> bool:
    return part.is_mutable and not is_unchanging(part.cls)


def _keep(b: Builder, items: Value, item: Value, is_shuffled: str | None) -> None:
    """The generator might change the item after yielding it, which the consumer would then see too early."""
    freeze(b, item)
    push(b, items, item)
    shuffle_if(b, as_bool(is_shuffled), items)


def _captured(b: Builder, callee: Callee, arguments: Keywords) -> tuple[list[Variable], list[Variable]]:
    """The variables around a function and around the closures that it is given, and those of them that they set."""
    found: dict[Variable, None] = {}
    changed: dict[Variable, None] = {}
    waiting = [callee, *(value.type.callee for value in arguments.values() if isinstance(value.type, ClosureType))]
    while waiting:
        routine, _, scope = waiting.pop()
        for name in sorted(routine.mentioned - routine.names) if scope else ():
            variable = scope and scope.variable(name)
            if variable in b.variables and variable:
                if _sets(routine, name):
                    changed[variable] = None
                if variable not in found and isinstance(held := b.variables[variable].type, ClosureType):
                    waiting.append(held.callee)
                found[variable] = None
    return [*found], [*changed]


def _sets(routine: Routine, name: str) -> bool:
    nodes = (node for statement in routine.body for node in ast.walk(statement))
    return any(isinstance(node, ast.Nonlocal) and name in node.names for node in nodes)
