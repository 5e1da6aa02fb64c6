"""Expressions, and assignment to their targets."""

import ast
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import Junction, branch, dispatch, loop
from fewest.compiler.core.unions import UnionType
from fewest.compiler.core.values import NONE, Consumer, Keywords, Puller, Unsupported, Value, const, is_const
from fewest.compiler.frontend import labels, purity, rules
from fewest.compiler.frontend.attributes import get_attribute, new_super, set_attribute
from fewest.compiler.frontend.folding import UNCHANGING
from fewest.compiler.frontend.functions import closure, generator_frame, resuming
from fewest.compiler.frontend.scopes import Scope
from fewest.compiler.prelude import formatting, operators, spreading
from fewest.compiler.types import spans
from fewest.compiler.types.choices import each_member
from fewest.compiler.types.functions import KeywordsType, PartialType
from fewest.compiler.types.integers import negation
from fewest.compiler.types.iterators import iterator
from fewest.compiler.types.lists import list_of
from fewest.compiler.types.protocols import binary, count, identical, puller, truth
from fewest.compiler.types.ranges import new_slice
from fewest.compiler.types.tuples import MOST_ITEMS, TupleType, items_of, tuple_of

OPERATORS: dict[type, Any] = {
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
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}
TEXT_MAKERS = (str, repr, format, map)


def evaluate(b: Builder, scope: Scope, node: Any) -> Value:
    return EVALUATORS.get(type(node), _unknown)(b, scope, node)


def _unknown(b: Builder, scope: Scope, node: ast.AST) -> Value:
    raise Unsupported(f"`{ast.unparse(node)}` does not compile")


def _all(b: Builder, scope: Scope, nodes: Sequence[ast.expr], node: ast.AST) -> list[Value]:
    """The operands of `node`."""
    values = [evaluate(b, scope, each) for each in nodes]
    b.node = node
    return values


# Conditions


def test(b: Builder, scope: Scope, node: ast.expr, yes: Junction, no: Junction) -> None:
    """Lead to one junction or the other."""
    b.attempt(lambda: _test(b, scope, node, yes, no))


def _test(b: Builder, scope: Scope, node: ast.expr, yes: Junction, no: Junction) -> NoReturn:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        _test(b, scope, node.operand, no, yes)
    if isinstance(node, ast.BoolOp):
        for operand in node.values[:-1]:
            undecided = Junction(b)
            test(b, scope, operand, *((undecided, no) if isinstance(node.op, ast.And) else (yes, undecided)))
            undecided.close()
        _test(b, scope, node.values[-1], yes, no)

    def decide() -> NoReturn:
        outcome = truth(b, evaluate(b, scope, node))
        if is_const(outcome):
            (yes if outcome.obj else no).jump()
        no.jump_unless(outcome.reg)
        yes.jump()

    variable = (name := _tested_name(node)) and scope.variable(name)
    if variable in b.variables and isinstance(b.variables[variable].type, UnionType):

        def narrowed(option: Value) -> NoReturn:
            b.variables[variable] = option
            decide()

        dispatch(b, b.variables[variable], narrowed)
    decide()


def _tested_name(node: ast.expr) -> str:
    """The variable whose class the condition may tell."""
    match node:
        case ast.Name(name) | ast.Call(ast.Name("isinstance"), [ast.Name(name), _]):
            return name
        case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot()]):
            return name
        case ast.Compare(ast.Name(name), [ast.Eq() | ast.NotEq()], [ast.Constant(None)]):
            return name
    return ""


def iterate_over(b: Builder, scope: Scope, node: ast.For | ast.comprehension, source: Value, consume: Consumer) -> None:
    def guard(item: Value) -> Value:
        assign(b, scope, node.target, item)
        return evaluate(b, scope, condition)

    condition = rules.leading_condition(node) if is_const(source) else None
    rules.iterate_rules(b, source, guard if condition else None, consume)


def choose(b: Builder, scope: Scope, condition: ast.expr, *paths: Callable[[], Value | None]) -> Value:
    arms, after = (Junction(b), Junction(b)), Junction(b)
    test(b, scope, condition, *arms)
    for arm, path in zip(arms, paths, strict=True):
        after.follow(lambda: (arm.close(), path())[1])  # noqa: B023
    return after.close()


def _conditional(b: Builder, scope: Scope, node: ast.IfExp) -> Value:
    return choose(b, scope, node.test, lambda: evaluate(b, scope, node.body), lambda: evaluate(b, scope, node.orelse))


def _boolean_operation(b: Builder, scope: Scope, node: ast.BoolOp) -> Value:
    done = Junction(b)

    def go_on_if_undecided(value: Value) -> None:
        paths: list[Any] = [lambda: None, lambda: done.jump(value)]
        branch(b, truth(b, value), *(paths if isinstance(node.op, ast.And) else paths[::-1]))

    def last() -> Value:
        for operand in node.values[:-1]:
            dispatch(b, evaluate(b, scope, operand), go_on_if_undecided)
        return evaluate(b, scope, node.values[-1])

    done.follow(last)
    return done.close()


def _comparison(b: Builder, scope: Scope, node: ast.Compare) -> Value:
    def from_link(position: int, left: Value) -> Value:
        op, operand = type(node.ops[position]), node.comparators[position]
        right = source_of(b, scope, operand) if op in (ast.In, ast.NotIn) else evaluate(b, scope, operand)
        b.node = operand
        if op in OPERATORS:
            result = binary(b, OPERATORS[op], left, right)
        else:
            result = identical(b, left, right) if op in (ast.Is, ast.IsNot) else operators.contains(b, right, left)
            result = negation(b, result) if op in (ast.IsNot, ast.NotIn) else result
        if position == len(node.ops) - 1:
            return result
        return branch(b, truth(b, result), lambda: from_link(position + 1, right), lambda: result)

    return from_link(0, evaluate(b, scope, node.left))


# Operators


def _binary(b: Builder, scope: Scope, node: ast.BinOp) -> Value:
    op = OPERATORS[type(node.op)]
    if op is operator.add and isinstance(node.left, ast.BinOp) and isinstance(node.left.op, ast.Add):
        return _sum(b, scope, node)
    left = evaluate(b, scope, node.left)
    if isinstance(node.right, ast.Set) and op in (operator.sub, operator.or_) and left.cls in (set, frozenset):
        method = left.cls.difference if op is operator.sub else left.cls.union  # spares making the set
        return b.run(method, left, _tuple(b, scope, node.right))
    (right,) = _all(b, scope, [node.right], node)
    return _combined(b, node, op, left, right)


def _combined(b: Builder, node: ast.AST, op: Any, left: Value, right: Value) -> Value:
    if labels.may_skip(b, node) and any(labels.is_skipped(each) or each.cls is str for each in (left, right)):
        return labels.skipped(node, (left, right))
    return binary(b, op, left, right)


def _sum(b: Builder, scope: Scope, node: ast.BinOp) -> Value:
    """A chain of `+`. Strings and tuples, which cannot change meanwhile, are joined in one go."""
    chain: list[Any] = [node]
    while isinstance(chain[-1].left, ast.BinOp) and isinstance(chain[-1].left.op, ast.Add):
        chain.append(chain[-1].left)
    pieces = [evaluate(b, scope, chain[-1].left)]
    for link in reversed(chain):
        pieces += _all(b, scope, [link.right], link)
        if labels.may_skip(b, link) or not pieces[0].cls is pieces[-1].cls in (str, tuple):
            left = operators.joined(b, pieces[:-1])
            pieces = [_combined(b, link, operator.add, left, pieces[-1])]
    return operators.joined(b, pieces)


def _unary(b: Builder, scope: Scope, node: ast.UnaryOp) -> Value:
    (operand,) = _all(b, scope, [node.operand], node)
    return negation(b, truth(b, operand)) if isinstance(node.op, ast.Not) else b.run(OPERATORS[type(node.op)], operand)


def _attribute(b: Builder, scope: Scope, node: ast.Attribute) -> Value:
    return get_attribute(b, _all(b, scope, [node.value], node)[0], scope.mangled(node.attr))


def _subscript(b: Builder, scope: Scope, node: ast.Subscript) -> Value:
    return operators.get_item(b, *_all(b, scope, [node.value, node.slice], node))


def _slice(b: Builder, scope: Scope, node: ast.Slice) -> Value:
    return new_slice(b, *[evaluate(b, scope, part) if part else NONE for part in (node.lower, node.upper, node.step)])


def _text(b: Builder, scope: Scope, node: ast.JoinedStr) -> Value:
    if labels.may_skip(b, node):
        fields = [part.value for part in node.values if isinstance(part, ast.FormattedValue)]
        return labels.skipped(node, _all(b, scope, fields, node))
    return formatting.text_of(b, _all(b, scope, node.values, node))


def _field(b: Builder, scope: Scope, node: ast.FormattedValue) -> Value:
    value, spec = _all(b, scope, [node.value, node.format_spec or ast.Constant("")], node)
    return formatting.field(b, value, "" if node.conversion < 0 else chr(node.conversion), spec)


# Displays


def _items(b: Builder, scope: Scope, nodes: Sequence[ast.expr], node: ast.AST) -> Value:
    """A tuple of the items, which may be starred."""
    pieces: list[list[Value] | Value] = [[]]
    for each in nodes:
        value = evaluate(b, scope, each.value if isinstance(each, ast.Starred) else each)
        b.node = each
        items = spread(b, value) if isinstance(each, ast.Starred) else [value]
        if isinstance(items, list) and isinstance(pieces[-1], list):
            pieces[-1] += items
        else:
            pieces.append(items)
    b.node = node
    rows = [_constant_if_possible(b, piece) if isinstance(piece, list) else piece for piece in pieces]
    return rows[0] if len(rows) == 1 else spans.concatenate(b, tuple, rows)


def _constant_if_possible(b: Builder, items: list[Value]) -> Value:
    if not all(map(is_const, items)):
        return tuple_of(items)
    return const(b.unit.remember((tuple, *items), lambda: tuple(item.obj for item in items)))


def spread(b: Builder, value: Value) -> list[Value] | Value:
    """The items of an iterable if they are few and their number is known, and otherwise a span of them."""
    if not spans.is_row(b, value):
        value = spans.collect(b, value)
    if is_const(value) and len(value.obj) <= MOST_ITEMS:
        return [*map(const, value.obj)]
    row: Any = spans.sequence(b, value)
    if row.type.size is not None and (row.type.size <= 8 or isinstance(row.type, TupleType)):
        return [spans.item_at(b, row, str(position)) for position in range(row.type.size)]
    return spans.concatenate(b, tuple, [row]) if row.type.is_mutable or row.cls is not tuple else row


def _tuple(b: Builder, scope: Scope, node: Any) -> Value:
    return _items(b, scope, node.elts, node)


def source_of(b: Builder, scope: Scope, node: ast.expr) -> Value:
    """Something to loop over or to search. A list that is written out need not be made."""
    return _tuple(b, scope, node) if isinstance(node, ast.List) else evaluate(b, scope, node)


def _display(b: Builder, scope: Scope, node: ast.List | ast.Set) -> Value:
    cls, items = list if isinstance(node, ast.List) else set, _tuple(b, scope, node)
    return _shared(b, node, cls, items) or (b.run(cls, items) if node.elts else b.run(cls))


def _shared(b: Builder, node: Any, cls: type, items: Value) -> Value | None:
    """One constant serves for every call, if it is only read."""
    if not (getattr(node, "is_read_only", False) and is_const(items) and _is_unchanging(items.obj)):
        return None
    return const(b.unit.remember((cls, items.type), lambda: cls(items.obj)))


def _is_unchanging(obj: Any) -> bool:
    return all(map(_is_unchanging, obj)) if isinstance(obj, tuple) else isinstance(obj, UNCHANGING) or callable(obj)


def _dict(b: Builder, scope: Scope, node: ast.Dict) -> Value:
    if len(keys := [key for key in node.keys if key]) == len(node.keys):
        pairs = [_constant_if_possible(b, _all(b, scope, pair, node)) for pair in zip(keys, node.values, strict=True)]
        items = _constant_if_possible(b, pairs)
        return _shared(b, node, dict, items) or b.run(dict, items)
    made = b.run(dict)
    for key, value in zip(node.keys, node.values, strict=True):
        operands = _all(b, scope, [key, value] if key else [value], value)
        b.run(dict.__setitem__ if key else operators.merge_mapping, made, *operands)
    return made


# Comprehensions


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

        def clause_loop(position: int) -> None:
            if position == len(clauses):
                on_yield(evaluate(b, inner, element))
                return
            source = source_of(b, inner, clauses[position].iter) if position else sources[0]
            b.node = clauses[position]
            body = partial(_admit, b, inner, clauses[position], partial(clause_loop, position + 1))
            iterate_over(b, inner, clauses[position], source, body)

        clause_loop(0)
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
    return iterator(b, [source], run, open, size)


def _admit(b: Builder, scope: Scope, clause: ast.comprehension, body: Callable[[], object], item: Value) -> None:
    assign(b, scope, clause.target, item)
    if not clause.ifs:
        body()
        return
    choose(b, scope, ast.BoolOp(ast.And(), clause.ifs), lambda: (body(), NONE)[1], lambda: None)


def _comprehension(b: Builder, scope: Scope, node: ast.expr) -> Value:
    items = _generator(b, scope, node)
    if isinstance(node, ast.ListComp):
        return list_of(b, const(list), spans.collect(b, items))
    return b.run(set if isinstance(node, ast.SetComp) else dict, items)


# Functions


def make_closure(b: Builder, scope: Scope, node: Any) -> Value:
    syntax = node.args
    names = [each.arg for each in (*syntax.posonlyargs, *syntax.args)][::-1][: len(syntax.defaults)][::-1]
    defaults = [*zip(names, syntax.defaults, strict=True)]
    defaults += [(each.arg, value) for each, value in zip(syntax.kwonlyargs, syntax.kw_defaults, strict=True) if value]
    return closure(scope, node, {name: evaluate(b, scope, value) for name, value in defaults})


def _call(b: Builder, scope: Scope, node: ast.Call) -> Value:
    callee = _method_of_label(b, scope, node) or evaluate(b, scope, node.func)
    if is_const(callee) and callee.obj is super and not node.args:
        return new_super(b, scope.load(b, "__class__"), scope.load(b, scope.routine.positional[0]))
    if not any(isinstance(arg, ast.Starred) for arg in node.args):
        args: list[Value] | Value = _all(b, scope, node.args, node)
    elif not isinstance(args := spread(b, _items(b, scope, node.args, node)), list):
        rest = args
        return _with_keywords(b, scope, node, node.keywords, {}, lambda named: spreading.call(b, callee, rest, named))
    given: Any = args

    def finish(keywords: Keywords) -> Value:
        if labels.may_skip(b, node) and _only_makes_a_label(b, node, callee, given):
            return labels.skipped(node, [callee, *given, *keywords.values()])
        return b.call(callee, given, keywords)

    return _with_keywords(b, scope, node, node.keywords, {}, finish)


def _method_of_label(b: Builder, scope: Scope, node: ast.Call) -> Value | None:
    if not (isinstance(node.func, ast.Attribute) and labels.may_skip(b, node)):
        return None
    (owner,) = _all(b, scope, [node.func.value], node.func)
    is_harmless = labels.is_skipped(owner) and not purity.is_changer(node.func.attr)
    return owner if is_harmless else get_attribute(b, owner, scope.mangled(node.func.attr))


def _only_makes_a_label(b: Builder, node: ast.Call, callee: Value, args: list[Value]) -> bool:
    """Below the function that gives the moves, only text is likely to be a label."""
    if not all(value.type.is_storable for value in args) and not all(map(labels.is_harmless, node.args, args)):
        return False
    if labels.is_skipped(callee):
        return True
    function = Value(callee.type.items[0]) if isinstance(callee.type, PartialType) else callee
    if not is_const(function) or not purity.is_pure(function.obj) or purity.changes_first(function.obj):
        return False
    if any(is_const(arg) and callable(arg.obj) and not purity.is_pure(arg.obj) for arg in args):
        return False
    is_text = function.obj in TEXT_MAKERS or getattr(function.obj, "__objclass__", None) is str
    return is_text or len(b.frame.calls) == 1


def _with_keywords(
    b: Builder,
    scope: Scope,
    node: ast.Call,
    rest: list[ast.keyword],
    known: Keywords,
    finish: Callable[[Keywords], Value],
) -> Value:
    if not rest:
        b.node = node
        return finish(known)

    def go_on(*pairs: tuple[Any, Value]) -> Value:
        if any(type(name) is not str or name in known for name, _ in pairs):
            b.throw(TypeError)
        return _with_keywords(b, scope, node, rest[1:], known | dict(pairs), finish)

    match rest[0]:
        case ast.keyword(None, ast.Dict([ast.expr() as key], [entry])):
            name, item = _all(b, scope, [key, entry], node)
            return each_member(b, name, lambda each: go_on((each.obj, item)))
    value = evaluate(b, scope, rest[0].value)
    if rest[0].arg:
        return go_on((rest[0].arg, value))
    if isinstance(value.type, KeywordsType):
        return go_on(*zip(value.type.names, items_of(value), strict=True))
    if is_const(value) and type(value.obj) is dict:
        return go_on(*((name, const(item)) for name, item in value.obj.items()))
    return spreading.with_mapping(b, value, lambda pairs: go_on(*pairs))


def _yield(b: Builder, scope: Scope, node: ast.Yield) -> Value:
    scope.on_yield(evaluate(b, scope, node.value) if node.value else NONE)
    return NONE


def _named(b: Builder, scope: Scope, node: ast.NamedExpr) -> Value:
    assign(b, scope, node.target, value := evaluate(b, scope, node.value))
    return value


# Targets


def assign(b: Builder, scope: Scope, target: ast.expr, value: Value) -> None:
    if type(target) is ast.Name:
        scope.store(b, target.id, value)
    elif isinstance(target, ast.Attribute):
        set_attribute(b, _all(b, scope, [target.value], target)[0], scope.mangled(target.attr), value)
    elif isinstance(target, ast.Subscript):
        operators.set_item(b, *_all(b, scope, [target.value, target.slice], target), value)
    else:
        assert isinstance(target, (ast.Tuple, ast.List))
        b.node = target
        star = next((n for n, part in enumerate(target.elts) if isinstance(part, ast.Starred)), None)
        items = dispatch(b, value, lambda option: tuple_of(operators.unpacked(b, option, len(target.elts), star)))
        for part, item in zip(target.elts, items_of(items), strict=True):
            assign(b, scope, part.value if isinstance(part, ast.Starred) else part, item)


EVALUATORS: dict[type, Callable[[Builder, Scope, Any], Value]] = {
    ast.Constant: lambda b, scope, node: const(node.value),
    ast.Name: lambda b, scope, node: scope.load(b, node.id),
    ast.IfExp: _conditional,
    ast.BoolOp: _boolean_operation,
    ast.Compare: _comparison,
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.Attribute: _attribute,
    ast.Subscript: _subscript,
    ast.Slice: _slice,
    ast.JoinedStr: _text,
    ast.FormattedValue: _field,
    ast.Tuple: _tuple,
    ast.List: _display,
    ast.Set: _display,
    ast.Dict: _dict,
    ast.GeneratorExp: _generator,
    ast.ListComp: _comprehension,
    ast.SetComp: _comprehension,
    ast.DictComp: _comprehension,
    ast.Lambda: make_closure,
    ast.Call: _call,
    ast.Yield: _yield,
    ast.NamedExpr: _named,
}
