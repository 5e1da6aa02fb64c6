"""What can be told of a function from its syntax alone."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from fewest.compiler.frontend.source import Definition

CALL_WEIGHT = 12
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
DISPLAYS = (ast.List, ast.Set, ast.Dict)
READING_METHODS = ("get", "items", "keys", "values", "index", "count")


class Routine:
    """It also marks nodes of the tree:

    sets, weight   on a loop: the names that it sets, and roughly how much code its body makes
    is_label       on an expression that looks as if it only names a move
    is_read_only   on a list, set or dict that is written out, and is only ever read
    is_assigned    on a call whose result gets a name
    """

    def __init__(self, node: Definition) -> None:
        self.arguments = arguments = node.args
        self.name = getattr(node, "name", "<lambda>")
        self.body: list[ast.stmt] = node.body if isinstance(node, ast.FunctionDef) else [_returning(node.body)]
        self.positional = [each.arg for each in (*arguments.posonlyargs, *arguments.args)]
        self.by_keyword = [each.arg for each in arguments.kwonlyargs]
        self.is_generator = False
        self.globals: set[str] = set()
        self.nonlocals: set[str] = set()
        self.mentioned: set[str] = set()  # also by inner functions
        self._sets: list[str] = []
        self._uses: dict[str, list[tuple[ast.AST, ast.AST]]] = defaultdict(list)  # each with its parent
        self._values: dict[str, list[ast.expr]] = defaultdict(list)
        self._labels: list[ast.expr] = []
        self._shared: set[str] = set()
        self.weight = sum(self._visit(statement, node) for statement in self.body)
        extras = [each.arg for each in (arguments.vararg, arguments.kwarg) if each]
        self.names = frozenset(
            {*self.positional, *self.by_keyword, *extras, *self._sets} - self.globals - self.nonlocals
        )
        self._mark_labels()
        self._mark_read_only()

    @cached_property
    def fixed(self) -> set[str]:
        """The parameters that nothing sets."""
        declared = (node for statement in self.body for node in ast.walk(statement) if isinstance(node, ast.Nonlocal))
        return {*self.positional, *self.by_keyword}.difference(self._sets, *(node.names for node in declared))

    def _visit(self, node: Any, parent: ast.AST) -> int:
        """Gives the node's weight."""
        kind, first_set = type(node), len(self._sets)
        if kind is ast.Name:
            self.mentioned.add(node.id)
            if type(node.ctx) is ast.Load:
                self._uses[node.id].append((node, parent))
            else:
                self._sets.append(node.id)
            return 1
        if kind is ast.Constant:
            return 0
        if kind in (ast.FunctionDef, ast.Lambda, ast.ClassDef):
            self._sets += [node.name] if kind is not ast.Lambda else []
            inner = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
            self.mentioned |= inner
            self._shared |= inner
            return CALL_WEIGHT
        self._note(node, parent)
        weight = CALL_WEIGHT if kind in (ast.Call, ast.Yield, ast.Subscript, ast.Slice) else 1
        for child in _children(node):
            weight += self._visit(child, node)
        if kind in (ast.For, ast.While, *COMPREHENSIONS):
            node.sets, node.weight = (*dict.fromkeys(self._sets[first_set:]),), weight
            weight += 2 * CALL_WEIGHT
        return weight

    def _note(self, node: Any, parent: ast.AST) -> None:
        match node:
            case (
                ast.Yield(value)
                | ast.Call(ast.Attribute(attr="append"), [value])
                | ast.ListComp(value)
                | ast.GeneratorExp(value)
            ):
                self.is_generator |= isinstance(node, ast.Yield)
                self._note_step(value)
            case ast.Return(ast.List(steps)):
                for step in steps:
                    self._note_step(step)
            case ast.Call(ast.Attribute(attr="debug" | "info"), messages):  # as little needed, if logging is off
                self._labels += messages
            case ast.YieldFrom():
                self.is_generator = True
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                self._values[name].append(value)
                value.is_assigned = True  # type: ignore[attr-defined]
            case ast.AugAssign(ast.Name(name), _, value):
                self._uses[name].append((node, node))
                self._values[name].append(value)
            case ast.Global(names) | ast.Nonlocal(names):
                (self.globals if isinstance(node, ast.Global) else self.nonlocals).update(names)
            case ast.alias(name, other_name):
                self._sets.append(other_name or name.partition(".")[0])
            case (
                ast.MatchAs(name=name)
                | ast.MatchStar(name)
                | ast.ExceptHandler(name=name)
                | ast.MatchMapping(rest=name)
            ):
                self._sets += [name] if name else []
            case ast.List() | ast.Set() | ast.Dict():
                vars(node)["is_read_only"] = _only_reads(node, parent)

    def _note_step(self, step: ast.expr | None) -> None:
        if isinstance(step, ast.Tuple) and len(step.elts) in (2, 3):
            self._labels.append(step.elts[0])

    def _mark_labels(self) -> None:
        """A variable counts too, if labels are all that it is used for."""
        marked: set[ast.AST] = set()
        while self._labels:
            label = self._labels.pop()
            marked.add(label)
            label.is_label = True  # type: ignore[attr-defined]
            if isinstance(label, ast.Name) and label.id in self.names and label.id not in self._shared:
                if all(use in marked or isinstance(use, ast.AugAssign) for use, _ in self._uses[label.id]):
                    self._labels += self._values.pop(label.id, [])
            else:
                self._labels += _label_parts(label)

    def _mark_read_only(self) -> None:
        for name, values in self._values.items():
            if name in self.names and name not in self._shared and all(_only_reads(*use) for use in self._uses[name]):
                for value in values:
                    value.is_read_only = isinstance(value, DISPLAYS)  # type: ignore[attr-defined]


def _returning(value: ast.expr) -> ast.stmt:
    return ast.copy_location(ast.Return(value), value)


def _children(node: ast.AST) -> Iterator[ast.AST]:
    """A comprehension's targets are its own, but a `:=` within it is the function's."""
    if type(node) is ast.comprehension:
        yield from (node.iter, *node.ifs)
        return
    for name in node._fields:
        if name not in ("ctx", "op", "ops", "annotation"):
            child = getattr(node, name)
            if isinstance(child, ast.AST):
                yield child
            elif type(child) is list:
                yield from (each for each in child if isinstance(each, ast.AST))


def _label_parts(label: ast.expr) -> list[ast.expr]:
    match label:
        case ast.Tuple(parts) | ast.List(parts) | ast.JoinedStr(parts):
            return parts
        case ast.FormattedValue(value):
            return [value]
        case ast.BinOp(left, _, right) | ast.IfExp(_, left, right):
            return [left, right]
        case ast.Call(ast.Attribute(owner), args):
            return [owner, *args]
        case ast.Call(_, args):
            return args
    return []


def _only_reads(node: ast.AST, parent: ast.AST) -> bool:
    match parent:
        case ast.Subscript(_, ast.Slice()):  # its result would show the class
            return False
        case ast.For(iter=source) | ast.comprehension(iter=source) | ast.Subscript(source, _, ast.Load()):
            return source is node
        case ast.Compare(_, [ast.In() | ast.NotIn()], [source]):
            return source is node
        case ast.Attribute(attr=name):
            return name in READING_METHODS
    return False
