"""Translates expressions. A kind of node with no method here is refused."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from itertools import groupby
from typing import Any

from fewest.compiler.assembly import Cause
from fewest.compiler.attributes import attribute
from fewest.compiler.comparisons import negation, truth
from fewest.compiler.conversions import make_dict, make_set, to_text
from fewest.compiler.flow import branch, dispatch, if_needed
from fewest.compiler.folding import constant, fold
from fewest.compiler.iteration import items_in_order, iterate, unpacked
from fewest.compiler.kinds import options_of
from fewest.compiler.operators import binary, compare, is_in, is_not_in, subscript, unary
from fewest.compiler.prelude import text
from fewest.compiler.refusal import SideEffect, Unsupported
from fewest.compiler.scopes import Scope
from fewest.compiler.sequences import concatenated, sliced
from fewest.compiler.storage import lift
from fewest.compiler.values import NONE, Const, Consumer, Fixed, Opaque, Stream, Value, class_of, pair

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.MatMult: operator.matmul,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: is_in,
    ast.NotIn: is_not_in,
}
Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp


class Expressions(Scope):
    closure: Callable[[ast.Lambda], Value]  # these need statements, so `Statements` provides them
    store: Callable[[ast.expr, Value], None]

    def translate(self, node: ast.expr | ast.stmt) -> Any:
        place = self.place_of(node)
        with self.b.at(place):
            try:
                method = getattr(self, f"on_{type(node).__name__}", None)
                if method is None:
                    words = ast.unparse(node).split("\n")[0]
                    raise SideEffect(f"`{words}` does not compile", "see the table of what compiles")
                return method(node)
            except Unsupported as error:
                if not self.is_prelude:
                    error.at(place.location).escaped = True
                raise

    def test(self, node: ast.expr) -> Value:
        """The truth of an expression, without merging operands of `and` and `or` whose values are not needed."""
        if isinstance(node, ast.BoolOp):
            return self._short_circuit(node.op, node.values, self.test)
        value = self.translate(node)
        with self.b.at(self.place_of(node).at(truth)):
            return truth(self.b, value)

    def operate(self, operation: Callable[..., Value], *operands: Any) -> Value:
        """An operation that changes nothing, and so can be left out if it only makes a label."""
        if self.is_prelude:
            return operation(self.b, *operands)
        is_text = any(isinstance(operand, Value) and class_of(operand) is str for operand in operands[:2])
        if any(isinstance(operand, Stream) for operand in operands):  # reading it may have effects
            return operation(self.b, *operands)
        return if_needed(self.b, lambda: operation(self.b, *operands), is_text=is_text and operation is binary)

    def on_Constant(self, node: ast.Constant) -> Value:
        return Const(node.value)

    def on_Name(self, node: ast.Name) -> Value:
        return self.read(node.id)

    def on_NamedExpr(self, node: ast.NamedExpr) -> Value:
        self.assign(node.target.id, value := self.translate(node.value))
        return value

    def on_Lambda(self, node: ast.Lambda) -> Value:
        return self.closure(node)

    def on_Attribute(self, node: ast.Attribute) -> Value:
        return self.operate(attribute, self.translate(node.value), node.attr)

    def on_Subscript(self, node: ast.Subscript) -> Value:
        container = self.translate(node.value)
        if isinstance(node.slice, ast.Slice):
            return self.operate(sliced, container, *self.bounds(node.slice))
        return self.operate(subscript, container, self.translate(node.slice))

    def bounds(self, node: ast.Slice) -> list[Value]:
        return [self.translate(bound) if bound else NONE for bound in (node.lower, node.upper, node.step)]

    def on_BinOp(self, node: ast.BinOp) -> Value:
        return self.operate(binary, OPERATORS[type(node.op)], self.translate(node.left), self.translate(node.right))

    def on_UnaryOp(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return negation(self.b, self.test(node.operand))
        return self.operate(unary, OPERATORS[type(node.op)], self.translate(node.operand))

    def on_BoolOp(self, node: ast.BoolOp) -> Value:
        return self._short_circuit(node.op, node.values, self.translate)

    def _short_circuit(self, op: ast.boolop, nodes: list[ast.expr], value_of: Callable[[ast.expr], Value]) -> Value:
        first = value_of(nodes[0])
        if len(nodes) == 1:
            return first
        paths = [lambda: self._short_circuit(op, nodes[1:], value_of), lambda: first]
        return branch(self.b, truth(self.b, first), *(paths if isinstance(op, ast.And) else reversed(paths)))

    def on_IfExp(self, node: ast.IfExp) -> Value:
        return branch(
            self.b, self.test(node.test), lambda: self.translate(node.body), lambda: self.translate(node.orelse)
        )

    def on_Compare(self, node: ast.Compare) -> Value:
        def link(left: Value, position: int) -> Value:
            right = self.translate(node.comparators[position])
            with self.b.at(self.b.place.at(position)):
                result = self.operate(compare, OPERATORS[type(node.ops[position])], left, right)
            if position == len(node.ops) - 1:
                return result
            return branch(self.b, truth(self.b, result), lambda: link(right, position + 1), lambda: result)

        return link(self.translate(node.left), 0)

    def on_Call(self, node: ast.Call) -> Value:
        b, target = self.b, node.func
        owner = self.translate(target.value if isinstance(target, ast.Attribute) else target)
        arguments: list[Value] = []
        for argument in node.args:
            if isinstance(argument, ast.Starred):
                source = self.translate(argument.value)
                with b.at(self.place_of(argument)):
                    arguments += unpacked(b, source).items
            else:
                arguments.append(self.translate(argument))
        named = [item for keyword in node.keywords for item in self._named(keyword)]
        if len(keywords := dict(named)) < len(named):
            b.trip(Cause.RAISES)
        if not isinstance(target, ast.Attribute):
            return b.call(owner, arguments, keywords)
        return dispatch(b, owner, lambda option: b.call(self._method(option, target), arguments, keywords))

    def _named(self, keyword: ast.keyword) -> list[tuple[str, Value]]:
        value = self.translate(keyword.value)
        if keyword.arg:
            return [(keyword.arg, value)]
        match lift(self.b, value):
            case Fixed(cls, entries) if cls is dict:
                pairs = [unpacked(self.b, entry, 2).items for entry in entries]
                if all(isinstance(name, Const) for name, _ in pairs):
                    return [(constant(name), item) for name, item in pairs]
        raise SideEffect("`**` compiles only where the names are constant", "name the arguments")

    def _method(self, owner: Value, node: ast.Attribute) -> Value:
        with self.b.at(self.place_of(node)):
            return attribute(self.b, owner, node.attr)

    def on_Tuple(self, node: ast.Tuple) -> Value:
        return self._display(tuple, node.elts)

    def on_List(self, node: ast.List) -> Value:
        return self._display(list, node.elts)

    def on_Set(self, node: ast.Set) -> Value:
        return make_set(self.b, set, self._display(tuple, node.elts))

    def _display(self, cls: type, nodes: list[ast.expr]) -> Value:
        parts: list[Value] = []
        for starred, group in groupby(nodes, lambda node: isinstance(node, ast.Starred)):
            run = [*group]
            parts += map(self._spread, run) if starred else [pair(*map(self.translate, run))]
        is_plain = cls is tuple and not any(isinstance(node, ast.Starred) for node in nodes)
        return (parts[0] if parts else pair()) if is_plain else concatenated(self.b, cls, parts)

    def _spread(self, node: Any) -> Value:
        source = self.translate(node.value)
        with self.b.at(self.place_of(node)):
            return items_in_order(self.b, source)

    def on_Dict(self, node: ast.Dict) -> Value:
        if None in node.keys:
            raise SideEffect("`**` in a dict does not compile", "copy the dict and assign to the copy")
        items = zip(filter(None, node.keys), node.values, strict=True)
        entries = pair(*(pair(self.translate(key), self.translate(value)) for key, value in items))
        return fold(self.b, dict, [entries], {}, makes_new=True) or make_dict(self.b, entries)

    def on_JoinedStr(self, node: ast.JoinedStr) -> Value:
        pieces = pair(*map(self.translate, node.values))
        for option in (option for piece in pieces.items for option in options_of(piece)):
            if isinstance(option, Opaque):
                return Opaque(option.error, is_text=True)
        return self.b.run(text.concatenate, pieces)

    def on_FormattedValue(self, node: ast.FormattedValue) -> Value:
        value = self.translate(node.value)
        specification = self.translate(node.format_spec) if node.format_spec else None
        if not specification and node.conversion < 0:
            return if_needed(self.b, lambda: to_text(self.b, value), is_text=True)
        error = Unsupported("a format compiles only in a label", "use str() and +")
        return Opaque(error.at(self.b.place.location), is_text=True)

    def on_GeneratorExp(self, node: Comprehension) -> Value:
        b, source, place = self.b, self.translate(node.generators[0].iter), self.b.place
        targets = (name for clause in node.generators for name in ast.walk(clause.target))
        names = frozenset(name.id for name in targets if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store))
        if isinstance(node, ast.GeneratorExp):
            self.capture()

        def run(consume: Consumer, any_order: bool) -> None:
            scope = type(self)(b, place.at(node), names, self.function, self)
            scope._clauses(node, 0, source, consume, any_order)
            scope.leave()

        return Stream(run, b.loops)

    def _clauses(self, node: Comprehension, number: int, source: Value, consume: Consumer, any_order: bool) -> None:
        clause = node.generators[number]

        def passed(tests: list[ast.expr]) -> None:
            if tests:
                branch(self.b, self.test(tests[0]), lambda: passed(tests[1:]))
            elif number + 1 < len(node.generators):
                self._clauses(node, number + 1, self.translate(node.generators[number + 1].iter), consume, any_order)
            elif isinstance(node, ast.DictComp):
                consume(pair(self.translate(node.key), self.translate(node.value)))
            else:
                consume(self.translate(node.elt))

        def visit(item: Value) -> None:
            self.store(clause.target, item)
            passed(clause.ifs)

        with self.b.at(self.place_of(clause.iter).at(clause)):
            iterate(self.b, source, visit, any_order)

    def on_ListComp(self, node: ast.ListComp) -> Value:
        return self.b.call(Const(list), [self.on_GeneratorExp(node)], {})

    def on_SetComp(self, node: ast.SetComp) -> Value:
        return make_set(self.b, set, self.on_GeneratorExp(node))

    def on_DictComp(self, node: ast.DictComp) -> Value:
        return make_dict(self.b, items_in_order(self.b, self.on_GeneratorExp(node)))
