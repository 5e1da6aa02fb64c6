"""Translates statements, and inlines the functions that they make up."""

from __future__ import annotations

import ast
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType
from typing import NamedTuple

from fewest.compiler.assembly import Cause
from fewest.compiler.builder import Builder
from fewest.compiler.comparisons import negation
from fewest.compiler.desugar import Routine, routine
from fewest.compiler.expressions import OPERATORS, Expressions
from fewest.compiler.flow import Junction, branch, dispatch, loop
from fewest.compiler.iteration import items_in_order, iterate, unpacked
from fewest.compiler.operators import assign_item, binary, changes_in_place, in_place, subscript
from fewest.compiler.prelude import containers
from fewest.compiler.refusal import SideEffect, Unreachable
from fewest.compiler.scopes import Scope, default_names
from fewest.compiler.sequences import rebuild, sliced, view
from fewest.compiler.source import Definition
from fewest.compiler.values import NONE, Callee, Const, Consumer, Opaque, Stream, Value

MOST_PLACE_DEPTH = 70  # about 25 calls within one another


class Loop(NamedTuple):
    next_turn: Junction
    end: Junction


class Statements(Expressions):
    _returned: Junction
    _consume: Consumer
    _loop: Loop | None = None

    def run(self, body: list[ast.stmt], consume: Consumer = lambda item: None) -> Value:
        self._returned, self._consume = Junction(self.b), consume
        self._returned.follow(lambda: self._block(body))
        value = self._returned.close()
        self.leave()
        return value

    def _block(self, body: list[ast.stmt]) -> None:
        for statement in body:
            self.translate(statement)

    def on_Pass(self, node: ast.Pass) -> None:
        pass

    def on_Nonlocal(self, node: ast.Nonlocal) -> None:
        """`desugar` has left these names out of the locals, and `assign` refuses any that outlives the call."""

    def on_Global(self, node: ast.Global) -> None:
        if self.parent:
            raise SideEffect("`global` in an inner function does not compile")

    def on_Raise(self, node: ast.Raise) -> None:
        self.b.trip(Cause.RAISES)

    def on_Return(self, node: ast.Return) -> None:
        self._returned.jump(self.translate(node.value) if node.value else NONE)

    def on_Yield(self, node: ast.Yield) -> Value:
        self._consume(self.translate(node.value) if node.value else NONE)
        return NONE

    def on_Expr(self, node: ast.Expr) -> None:
        if isinstance(value := self.translate(node.value), Opaque) and not value.is_text:
            raise value.error  # it is there for its effect

    def on_If(self, node: ast.If) -> None:
        branch(self.b, self.test(node.test), lambda: self._block(node.body), lambda: self._block(node.orelse))

    def on_For(self, node: ast.For) -> None:
        source, end = self.translate(node.iter), Junction(self.b)

        def visit(item: Value) -> None:
            self.store(node.target, item)
            self._turn(node.body, end)

        def run_out() -> None:
            iterate(self.b, source, visit)
            self._block(node.orelse)

        end.follow(run_out)
        end.close()

    def on_While(self, node: ast.While) -> None:
        failed, end = Junction(self.b), Junction(self.b)

        def turn() -> None:
            branch(self.b, negation(self.b, self.test(node.test)), failed.jump)
            self._turn(node.body, end)

        loop(self.b, turn)
        with suppress(Unreachable):
            failed.close()
            end.follow(lambda: self._block(node.orelse))
        end.close()

    def _turn(self, body: list[ast.stmt], end: Junction) -> None:
        outer, self._loop = self._loop, Loop(next_turn := Junction(self.b), end)
        try:
            next_turn.follow(lambda: self._block(body))
        finally:
            self._loop = outer
        next_turn.close()

    def on_Break(self, node: ast.Break) -> None:
        assert self._loop
        self._loop.end.jump()

    def on_Continue(self, node: ast.Continue) -> None:
        assert self._loop
        self._loop.next_turn.jump()

    def on_Assign(self, node: ast.Assign) -> None:
        value = self.translate(node.value)
        for target in node.targets:
            self.store(target, value)

    def on_AugAssign(self, node: ast.AugAssign) -> None:
        b, target, op = self.b, node.target, OPERATORS[type(node.op)]

        def updated(old: Value) -> Value:
            change = self.translate(node.value)
            return dispatch(
                b,
                old,
                lambda left: (
                    in_place(b, op, left, change)
                    if changes_in_place(b, left)
                    else self.operate(binary, op, left, change)
                ),
            )

        if isinstance(target, ast.Name):
            self.assign(target.id, updated(self.read(target.id)))
        elif isinstance(target, ast.Subscript):
            container, key = self.translate(target.value), self.translate(target.slice)
            assign_item(b, container, key, updated(subscript(b, container, key)))
        else:
            self.store(target, NONE)

    def on_Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if not isinstance(target, ast.Subscript):
                raise SideEffect("`del` compiles only for an item of a local list or dict")
            if isinstance(target.slice, ast.Slice) and not target.slice.step:
                self.store(target, Const(()))
            else:
                container, key = self.translate(target.value), self.translate(target.slice)
                self.b.run(containers.delete, container, key)

    def store(self, target: ast.expr, value: Value) -> None:
        with self.b.at(self.place_of(target)):
            match target:
                case ast.Name(name):
                    self.assign(name, value)
                case ast.Tuple(targets) | ast.List(targets):
                    for part, item in zip(targets, self._spread_over(targets, value), strict=True):
                        self.store(part.value if isinstance(part, ast.Starred) else part, item)
                case ast.Subscript(container, ast.Slice() as bounds):
                    self.b.run(containers.overwrite_slice, self.translate(container), *self.bounds(bounds), value)
                case ast.Subscript(container, key):
                    assign_item(self.b, self.translate(container), self.translate(key), value)
                case _:
                    raise SideEffect(
                        f"this changes `{ast.unparse(target)}`", "keep it in the state or a local variable"
                    )

    def _spread_over(self, targets: list[ast.expr], value: Value) -> tuple[Value, ...]:
        b, star = self.b, next((n for n, target in enumerate(targets) if isinstance(target, ast.Starred)), None)
        if star is None:
            return unpacked(b, value, len(targets)).items
        items, after = items_in_order(b, value), len(targets) - star - 1
        if len(targets) > 1:
            subscript(b, items, Const(len(targets) - 2))  # trips if there are too few
        middle = rebuild(b, view(b, sliced(b, items, Const(star), Const(-after or None), NONE)), list)
        ends = [subscript(b, items, Const(index)) for index in (*range(star), *range(-after, 0))]
        return (*ends[:star], middle, *ends[star:])

    def on_FunctionDef(self, node: ast.FunctionDef) -> None:
        if node.decorator_list:
            raise SideEffect("a decorator on an inner function does not compile", "define the function outside")
        self.assign(node.name, self.closure(node))

    def closure(self, node: Definition) -> Value:
        parameters = node.args
        names = default_names(parameters, len(parameters.defaults)) + [name.arg for name in parameters.kwonlyargs]
        given = zip(names, (*parameters.defaults, *parameters.kw_defaults), strict=True)
        defaults = {name: self.translate(default) for name, default in given if default}
        self.capture()
        return Callee(inliner(self.b, routine(node), defaults, self.function, self))


def inliner(
    b: Builder, text: Routine, defaults: dict[str, Value], function: FunctionType, parent: Scope | None
) -> Callable[[list[Value], dict[str, Value]], Value]:
    def inline(arguments: list[Value], keywords: dict[str, Value]) -> Value:
        place = b.place.at(text.arguments)
        if place.depth > MOST_PLACE_DEPTH:
            raise SideEffect("recursion does not compile", "use a loop")

        def run(consume: Consumer = lambda item: None, any_order: bool = False) -> Value:
            frame = Statements(b, place, text.local_names, function, parent)
            frame.bind(text.arguments, defaults, arguments, keywords)
            return frame.run(text.body, consume)

        return Stream(run, b.loops) if text.is_generator else run()  # type: ignore[arg-type]

    return inline
