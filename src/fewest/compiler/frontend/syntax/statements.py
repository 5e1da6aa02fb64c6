"""Statements."""

import ast
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FunctionType, ModuleType
from typing import Any, NoReturn

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import Junction, loop
from fewest.compiler.core.outside import is_own
from fewest.compiler.core.values import NONE, Unsupported, Unusable, Value, const, is_const
from fewest.compiler.frontend.attributes import get_attribute, set_attribute
from fewest.compiler.frontend.scopes import Scope
from fewest.compiler.frontend.syntax import labels, unordered
from fewest.compiler.frontend.syntax.conditions import choose, iterate_over, test
from fewest.compiler.frontend.syntax.displays import source_of
from fewest.compiler.frontend.syntax.evaluation import evaluate
from fewest.compiler.frontend.syntax.expressions import OPERATORS
from fewest.compiler.frontend.syntax.invocations import make_closure
from fewest.compiler.frontend.syntax.patterns import match_pattern
from fewest.compiler.frontend.syntax.targets import assign
from fewest.compiler.ir.runtime import Cause, Context
from fewest.compiler.loading import readers
from fewest.compiler.prelude import operators
from fewest.compiler.types.protocols import in_place, iterate

CAUGHT = Value(Unusable("looking at a caught exception", "tell the cases apart by their classes"))


def run_statements(b: Builder, scope: Scope, statements: list[ast.stmt]) -> None:
    for statement in statements:
        if scope.is_users:
            b.frame = b.frame._replace(line=(scope.function.__code__.co_filename, statement.lineno))
        is_accumulation = b.frame.turns and unordered.is_accumulation(b, statement)
        run = partial(
            unordered.accumulate if is_accumulation else RUNNERS.get(type(statement), _unknown), b, scope, statement
        )
        if not (b.unit.is_exhaustive and scope.is_users) or isinstance(
            statement, (ast.Return, ast.Raise, ast.Break, ast.Continue)
        ):
            run()
        elif not b.attempt(run):
            b.block = b.new_block()  # nothing leads here, but the rest may have more to report


def _unknown(b: Builder, scope: Scope, node: ast.stmt) -> None:
    advice = "define it outside the function" if isinstance(node, ast.ClassDef) else "do without it inside the search"
    raise Unsupported(f"`{ast.unparse(node).splitlines()[0]}` does not compile", advice)


def _nothing(b: Builder, scope: Scope, node: ast.stmt) -> None:
    pass


def _expression(b: Builder, scope: Scope, node: ast.Expr) -> None:
    if isinstance(node.value, ast.YieldFrom):
        source = source_of(b, scope, node.value.value)
        b.node = node
        iterate(b, source, scope.on_yield)
    else:
        evaluate(b, scope, node.value)


def _assignment(b: Builder, scope: Scope, node: ast.Assign | ast.AnnAssign) -> None:
    if node.value:
        value = evaluate(b, scope, node.value)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            assign(b, scope, target, value)


def _augmented_assignment(b: Builder, scope: Scope, node: ast.AugAssign) -> None:
    def updated(old: Value) -> Value:
        operand = evaluate(b, scope, node.value)
        b.node = node
        if labels.may_skip(b, node.value) and (labels.is_skipped(old) or old.cls is str):
            return labels.skipped(node.value, (old, operand))
        return in_place(b, OPERATORS[type(node.op)], old, operand)

    target = node.target
    if isinstance(target, ast.Name):
        scope.store(b, target.id, updated(scope.load(b, target.id)))
    elif isinstance(target, ast.Attribute):
        owner, name = evaluate(b, scope, target.value), scope.mangled(target.attr)
        set_attribute(b, owner, name, updated(get_attribute(b, owner, name)))
    else:
        owner, key = evaluate(b, scope, target.value), evaluate(b, scope, target.slice)
        operators.set_item(b, owner, key, updated(operators.get_item(b, owner, key)))


def _deletion(b: Builder, scope: Scope, node: ast.Delete) -> None:
    for target in node.targets:
        if isinstance(target, ast.Name):
            scope.delete(b, target.id)
        elif isinstance(target, ast.Subscript):
            operators.delete_item(b, evaluate(b, scope, target.value), evaluate(b, scope, target.slice))
        else:
            _unknown(b, scope, node)


def _if(b: Builder, scope: Scope, node: ast.If) -> None:
    choose(b, scope, node.test, *(partial(run_statements, b, scope, body) for body in (node.body, node.orelse)))


def _assertion(b: Builder, scope: Scope, node: ast.Assert) -> None:
    def fail() -> NoReturn:
        if node.msg and b.frame.handlers:
            evaluate(b, scope, node.msg)
        b.throw(AssertionError)

    if not sys.flags.optimize:
        choose(b, scope, node.test, lambda: None, fail)


def _loop(b: Builder, scope: Scope, node: Any, repeat: Callable[[Callable[[], None]], None]) -> None:
    """`repeat` emits the loop, given a function that emits one turn of the body."""
    outer, broken = b.frame, Junction(b)

    def turn() -> None:
        inner, continued = b.frame, Junction(b)
        b.frame = outer._replace(turns=inner.turns)
        scope.loops.append((broken.jump, continued.jump))
        try:
            continued.follow(lambda: run_statements(b, scope, node.body))
        finally:
            scope.loops.pop()
        continued.close()
        b.frame = inner

    def to_the_end() -> None:
        changing = (*outer.changing, *filter(None, map(scope.variable, node.sets)))
        b.frame, b.node = outer._replace(changing=changing, weight=outer.weight + node.weight), node
        repeat(turn)
        b.frame = outer
        run_statements(b, scope, node.orelse)

    broken.follow(to_the_end)
    broken.close()


def _for(b: Builder, scope: Scope, node: ast.For) -> None:
    source = source_of(b, scope, node.iter)

    def one_turn(turn: Callable[[], None], item: Value) -> None:
        assign(b, scope, node.target, item)
        turn()

    def repeat(turn: Callable[[], None]) -> None:
        iterate_over(b, scope, node, source, unordered.consumer(b, scope, node, source, partial(one_turn, turn)))

    _loop(b, scope, node, repeat)


def _while(b: Builder, scope: Scope, node: ast.While) -> None:
    def one_turn(turn: Callable[[], None], done: Junction) -> None:
        test(b, scope, node.test, holds := Junction(b), done)
        holds.close()
        if not is_own(scope.function) or scope.routine.is_generator:
            b.spend(Context.TURNS, 1)
        turn()

    _loop(b, scope, node, lambda turn: loop(b, partial(one_turn, turn)))


def _return(b: Builder, scope: Scope, node: ast.Return) -> NoReturn:
    value = evaluate(b, scope, node.value) if node.value else NONE
    scope.returns.jump(NONE if scope.routine.is_generator else value)


def _raise(b: Builder, scope: Scope, node: ast.Raise) -> NoReturn:
    """What the exception is made of is never seen, unless Python raises it."""
    if b.frame.handlers and node.exc:
        made = node.exc if isinstance(node.exc, ast.Call) else ast.Call(node.exc, [], [])
        error = evaluate(b, scope, made.func)
        is_class = is_const(error) and isinstance(error.obj, type) and issubclass(error.obj, BaseException)
        is_plain = is_class and FunctionType not in map(type, (error.obj.__new__, error.obj.__init__))
        if is_plain and not made.keywords and not issubclass(error.obj, BaseExceptionGroup):  # see `_with`
            for part in filter(None, (*made.args, node.cause)):
                evaluate(b, scope, part)
            b.throw(error.obj)
    b.trip(Cause.RAISES)


def _try(b: Builder, scope: Scope, node: ast.Try) -> None:
    (_try_finally if node.finalbody else _try_except)(b, scope, node)


def _with(b: Builder, scope: Scope, node: ast.With) -> None:
    """Only `with suppress(...)`, which is a `try` that does nothing about those exceptions.

    It would also look for them inside an exception group, so raising one of those always trips.
    """
    match node.items:
        case [ast.withitem(ast.Call(manager, errors, []), None)] if evaluate(b, scope, manager) == const(suppress):
            _try_except(b, scope, ast.Try(node.body, [ast.ExceptHandler(each, None, []) for each in errors], [], []))
        case _:
            _unknown(b, scope, node)


def _yields(node: ast.Try) -> bool:
    return any(isinstance(part, (ast.Yield, ast.YieldFrom)) for part in ast.walk(node))


def _try_finally(b: Builder, scope: Scope, node: ast.Try) -> None:
    """Each way out leads through a copy of the final statements. A generator's consumer could leave unseen."""
    if _yields(node):
        raise Unsupported("`finally` around a `yield` does not compile", "put its statements after the `try`")
    outer, returns, after = b.frame, scope.returns, Junction(b)
    ways_out: dict[Any, Junction] = defaultdict(lambda: Junction(b))  # by the jump that follows

    def detour(error: type) -> Callable[[], NoReturn] | None:
        return ways_out[jump].jump if (jump := outer.handler_of(error)) else None

    def leave(jump: Any, way_out: Junction) -> None:
        result = way_out.close()
        run_statements(b, scope, node.finalbody)
        jump(result)

    loops, scope.returns = scope.loops, ways_out[returns.jump]
    scope.loops = [(ways_out[broken].jump, ways_out[continued].jump) for broken, continued in loops[-1:]]
    b.frame = outer._replace(handlers=(detour,) if outer.handlers else ())
    ways_out[after.jump].follow(lambda: _try_except(b, scope, node))
    b.frame, scope.loops, scope.returns = outer, loops, returns
    for each in ways_out.items():
        b.attempt(partial(leave, *each))
    after.close()


def _try_except(b: Builder, scope: Scope, node: ast.Try) -> None:
    """An exception that compiled code knows it raises jumps to its handler. Any other trips, and Python handles it."""
    classes = [evaluate(b, scope, handler.type) if handler.type else const(BaseException) for handler in node.handlers]
    if not all(map(is_const, classes)):
        raise Unsupported("catching a class that varies does not compile", "name the exceptions")
    if len(b.frame.calls) > 1 and any(issubclass(GeneratorExit, each.obj) for each in classes) and _yields(node):
        raise Unsupported("catching everything around a `yield` does not compile", "name the exceptions")
    outer, after, catches = b.frame, Junction(b), [Junction(b) for _ in classes]

    def handler_of(error: type) -> Callable[[], NoReturn] | None:
        return next(
            (catch.jump for catch, each in zip(catches, classes, strict=True) if issubclass(error, each.obj)), None
        )

    def attempt() -> None:
        b.frame = outer._replace(handlers=(*outer.handlers, handler_of))
        run_statements(b, scope, node.body)
        b.frame = outer
        run_statements(b, scope, node.orelse)

    def handle(catch: Junction, handler: ast.ExceptHandler) -> None:
        catch.close()
        if handler.name:
            scope.store(b, handler.name, CAUGHT)
        run_statements(b, scope, handler.body)

    after.follow(attempt)
    for catch, handler in zip(catches, node.handlers, strict=True):
        after.follow(partial(handle, catch, handler))
    after.close()


def _match(b: Builder, scope: Scope, node: ast.Match) -> None:
    subject, after = evaluate(b, scope, node.subject), Junction(b)

    def attempt(case: ast.match_case, failed: Junction) -> None:
        for name, value in match_pattern(b, scope, case.pattern, subject, failed).items():
            scope.store(b, name, value)
        if case.guard:
            test(b, scope, case.guard, holds := Junction(b), failed)
            holds.close()
        run_statements(b, scope, case.body)

    def all_cases() -> None:
        for case in node.cases:
            after.follow(partial(attempt, case, failed := Junction(b)))
            failed.close()

    after.follow(all_cases)
    after.close()


def _definition(b: Builder, scope: Scope, node: ast.FunctionDef) -> None:
    decorators = [evaluate(b, scope, decorator) for decorator in node.decorator_list]
    function = make_closure(b, scope, node)
    for decorator in reversed(decorators):
        function = b.call(decorator, [function], {})
    scope.store(b, node.name, function)


def _import(b: Builder, scope: Scope, node: ast.Import | ast.ImportFrom) -> None:
    """Of a module that is loaded, since loading one is an effect."""
    for alias in node.names:
        name = alias.name if isinstance(node, ast.Import) else "" if node.level else node.module or ""
        module = _module(b, scope, node, name)
        if isinstance(node, ast.ImportFrom):
            scope.store(b, alias.asname or alias.name, get_attribute(b, module, alias.name))
        else:
            top = name.partition(".")[0]
            scope.store(b, alias.asname or top, module if alias.asname else _module(b, scope, node, top))


def _module(b: Builder, scope: Scope, node: ast.stmt, name: str) -> Value:
    found = b.unit.outside.read(name, readers.module, name)
    if not isinstance(found, ModuleType):
        _unknown(b, scope, node)
    return const(found)


RUNNERS: dict[type, Callable[[Builder, Scope, Any], None]] = {
    ast.Expr: _expression,
    ast.Assign: _assignment,
    ast.AnnAssign: _assignment,
    ast.AugAssign: _augmented_assignment,
    ast.Delete: _deletion,
    ast.If: _if,
    ast.Assert: _assertion,
    ast.For: _for,
    ast.While: _while,
    ast.Break: lambda b, scope, node: scope.loops[-1][0](),
    ast.Continue: lambda b, scope, node: scope.loops[-1][1](),
    ast.Return: _return,
    ast.Raise: _raise,
    ast.Try: _try,
    ast.With: _with,
    ast.Match: _match,
    ast.FunctionDef: _definition,
    ast.Import: _import,
    ast.ImportFrom: _import,
    ast.Pass: _nothing,
    ast.Global: _nothing,
    ast.Nonlocal: _nothing,
}
