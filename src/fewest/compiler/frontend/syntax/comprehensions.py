"""Generator expressions and comprehensions."""

import ast
from collections.abc import Callable
from functools import partial
from typing import Any

from fewest.compiler.core import order
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import Junction, loop
from fewest.compiler.core.order import Bit, Careless
from fewest.compiler.core.values import NONE, Consumer, Puller, Value, const
from fewest.compiler.frontend.calling.functions import generator_frame, resuming
from fewest.compiler.frontend.scopes import Scope
from fewest.compiler.frontend.syntax.conditions import choose, iterate_over
from fewest.compiler.frontend.syntax.displays import source_of
from fewest.compiler.frontend.syntax.evaluation import evaluate, evaluates
from fewest.compiler.frontend.syntax.targets import assign
from fewest.compiler.types.iterators import begun, iterator
from fewest.compiler.types.protocols import count, puller
from fewest.compiler.types.sequences.lists import list_of
from fewest.compiler.types.sequences.shuffled import gathered


@evaluates(ast.GeneratorExp)
def _generator(b: Builder, scope: Scope, node: Any) -> Value:
    clauses: list[ast.comprehension] = node.generators
    targets = frozenset(n.id for clause in clauses for n in ast.walk(clause.target) if isinstance(n, ast.Name))
    element = ast.Tuple([node.key, node.value]) if isinstance(node, ast.DictComp) else node.elt

    def open_scope(b: Builder) -> Scope:
        inner = Scope(b.point(node), targets, scope.routine, scope.function, scope)
        inner.begin(b, {})
        return inner

    def run(b: Builder, sources: list[Value], consume: Consumer) -> None:
        outer, inner = b.frame, open_scope(b)
        on_yield = resuming(b, outer, consume)
        changing = (*outer.changing, *filter(None, map(scope.variable, node.sets)))
        b.frame = generator_frame(b, outer, inner.point)._replace(changing=changing, weight=outer.weight + node.weight)

        def clause_loop(position: int, on_yield: Consumer) -> None:
            if position == len(clauses):
                on_yield(evaluate(b, inner, element))
                return
            source = source_of(b, inner, clauses[position].iter) if position else sources[0]
            b.node = clauses[position]
            iterate_over(b, inner, clauses[position], source, Careless(partial(turn, position, on_yield)))

        def turn(position: int, on_yield: Consumer, item: Value, is_shuffled: Bit) -> None:
            frame, take = b.frame, order.under(b, is_shuffled, on_yield)
            order.mind(b, is_shuffled if node.sets else None)
            order.begin_turn(b, is_shuffled)
            _admit(b, inner, clauses[position], partial(clause_loop, position + 1, take), item)
            b.frame = frame

        clause_loop(0, on_yield)
        b.frame = outer
        inner.end(b, NONE)

    def open(b: Builder, sources: list[Value]) -> Puller | None:
        if len(clauses) > 1 or not (pull := puller(b, sources[0])):
            return None

        def pull_next(done: Junction) -> Value:
            outer, inner, found = b.frame, open_scope(b), Junction(b)
            b.frame = generator_frame(b, outer, inner.point)._replace(changing=(), weight=0)

            def turn(_: object = None) -> None:
                _admit(b, inner, clauses[0], lambda: found.jump(evaluate(b, inner, element)), pull(done))

            b.attempt((lambda: loop(b, turn)) if clauses[0].ifs else turn)
            item = found.close()
            b.frame = outer
            return inner.end(b, item)

        return pull_next

    def size(b: Builder, sources: list[Value]) -> Value | None:
        return count(b, sources[0]) if len(clauses) == 1 and not clauses[0].ifs else None

    source = source_of(b, scope, clauses[0].iter)
    b.node = node
    return iterator(b, [begun(b, source)], run, open, size)


def _admit(b: Builder, scope: Scope, clause: ast.comprehension, body: Callable[[], object], item: Value) -> None:
    assign(b, scope, clause.target, item)
    if not clause.ifs:
        body()
        return
    choose(b, scope, ast.BoolOp(ast.And(), clause.ifs), lambda: (body(), NONE)[1], lambda: None)


@evaluates(ast.ListComp, ast.SetComp, ast.DictComp)
def _comprehension(b: Builder, scope: Scope, node: ast.expr) -> Value:
    items = _generator(b, scope, node)
    if isinstance(node, ast.ListComp):
        return list_of(b, const(list), gathered(b, items))
    return b.run(set if isinstance(node, ast.SetComp) else dict, items)


@evaluates(ast.Yield)
def _yield(b: Builder, scope: Scope, node: ast.Yield) -> Value:
    scope.on_yield(evaluate(b, scope, node.value) if node.value else NONE)
    return NONE
