"""Follows a function's bytecode, to see which values it takes from outside, and how much of each.

A value counts as read only once it leaves the stack: `args` in `args.size` does not, nor a counter in `calls += 1`, nor
what goes to a logger. At a jump, and at any instruction that is not known here, all that is on the stack is read whole.
So a new version of Python can make the scan coarser, but not wrong.
"""

import builtins
import os
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from types import CodeType, FunctionType
from typing import Any, NamedTuple, Protocol, TypeAlias

from fewest.reads.access import (
    ABSENT,
    CONTAINERS,
    UNKNOWABLE,
    Outside,
    attribute,
    is_record,
    item,
    lookup,
    own_attributes,
)
from fewest.reads.branches import Branches
from fewest.reads.bytecode import Step, may_stop_early, steps_of, with_inner
from fewest.reads.libraries import SINK_QUERIES, is_clock, is_library, is_pure, is_sink, state_of_sink

ADDING = {"add", "append", "appendleft", "clear", "extend", "update"}  # these give nothing back
TAKING = {"discard", "insert", "pop", "popitem", "popleft", "remove", "reverse", "setdefault", "sort"}
IDLE = {"COPY_FREE_VARS", "EXTENDED_ARG", "MAKE_CELL", "NOP", "NOT_TAKEN", "PRECALL", "RESUME"}
# What these give shows the order of a set. So does a `min` or a `max` with a key, and a loop that is left early.
PICKING = {"enumerate", "islice", "iter", "list", "next", "tuple", "zip"}
ROUNDING = (abs, divmod, float, format, int, max, min, round, str)  # of a duration, these give a duration
# These make one value of some others.
COMBINING = {
    *("BINARY_SLICE", "BUILD_LIST", "BUILD_MAP", "BUILD_SET", "BUILD_SLICE", "BUILD_STRING", "BUILD_TUPLE", "IS_OP"),
    *("CONVERT_VALUE", "FORMAT_SIMPLE", "FORMAT_VALUE", "FORMAT_WITH_SPEC", "UNARY_INVERT", "UNARY_NEGATIVE"),
}


class Constant(NamedTuple):
    value: Any


class Computed(NamedTuple):
    sources: tuple[Outside, ...] = ()  # that are read if this is
    since: "Time | None" = None  # of a duration


class Time(NamedTuple):
    """What a clock has given."""

    clock: Outside


Operand: TypeAlias = Outside | Constant | Computed | Time | None  # None is the empty slot of a call
LOCAL = Computed()


class Listener(Protocol):
    imports: set[str]

    def read(self, outside: Outside) -> None: ...
    def fill(self, name: str) -> None: ...
    def write(self, name: str, *, is_timed: bool = False) -> None: ...
    def call(self, callee: Outside, arguments: Sequence[Operand], keywords: Mapping[str, Operand]) -> None: ...


def sources_of(*operands: Operand) -> tuple[Outside, ...]:
    sources: list[Outside] = []
    for operand in operands:
        if isinstance(operand, Outside):
            sources.append(operand)
        elif isinstance(operand, Computed):
            sources += (*operand.sources, *sources_of(operand.since))
        elif isinstance(operand, Time):
            sources.append(Outside(operand.clock.name, UNKNOWABLE))
    return (*sources,)


class Scan:
    """Of one function's code. `known` has those of its variables that stand for one outside value throughout."""

    def __init__(self, function: FunctionType, code: CodeType, known: dict[str, Operand], listener: Listener) -> None:
        self._function, self._code, self._known, self._listener = function, code, known, listener
        self._stack: list[Operand] = []
        self._keywords: tuple[str, ...] = ()
        self._used = {*code.co_varnames[: code.co_argcount + code.co_kwonlyargcount], *code.co_freevars}

    def run(self) -> None:
        for name in self._code.co_varnames:
            is_implicit = "super" in self._code.co_names and name == self._code.co_varnames[0]
            if name in self._known and (self._stores[name] or is_implicit):
                self._read(self._known.pop(name))
        for step in steps_of(self._code):
            if step.instruction.is_jump_target:
                self._flush(step)
            if step.op not in IDLE:
                HANDLERS.get(step.op, Scan._flush)(self, step)
        for inner in self._code.co_consts:
            if isinstance(inner, CodeType):
                shared = {name: self._known[name] for name in inner.co_freevars if name in self._known}
                Scan(self._function, inner, shared, self._listener).run()

    @cached_property
    def _stores(self) -> Counter[str]:
        own = [step.operand for step in steps_of(self._code) if step.op in ("STORE_FAST", "DELETE_FAST")]
        steps = (step for code in with_inner(self._code) for step in steps_of(code))
        return Counter([*own, *(step.operand for step in steps if step.op in ("STORE_DEREF", "DELETE_DEREF"))])

    @cached_property
    def _branches(self) -> Branches:
        return Branches(steps_of(self._code), self._is_aside)

    def _is_aside(self, loads: Sequence[Step]) -> bool:
        """Whether a statement that begins with these only logs, notes the time or ends the program."""
        (first, *rest), found = loads, None
        if first.op == "LOAD_GLOBAL":
            found = Outside(first.operand, self._global(first.operand))
        elif first.op in ("LOAD_FAST", "LOAD_DEREF"):
            if isinstance(known := self._known.get(first.operand), Time):
                return True
            found = known if isinstance(known, Outside) else None
        for step in rest:
            found = found and attribute(found, step.operand)
        return found is not None and (is_sink(found.value) or is_clock(found.value) or found.value is sys.exit)

    def _global(self, name: str) -> Any:
        return self._function.__globals__.get(name, vars(builtins).get(name, ABSENT))

    def _pop(self, count: int) -> list[Operand]:
        """What was flushed has been read already."""
        return [self._stack.pop() if self._stack else LOCAL for _ in range(count)][::-1]

    def _read(self, *operands: Operand) -> None:
        for source in sources_of(*operands):
            self._listener.read(source)

    def _write(self, name: str, *values: Operand) -> None:
        """A duration may be put aside, as long as nothing reads it from there."""
        self._read(*map(_untimed, values))
        self._listener.write(name, is_timed=any(map(_time_in, values)))

    def _pick_from(self, *operands: Operand) -> None:
        for operand in operands:
            if isinstance(operand, Constant) and type(operand.value) is frozenset:
                operand = Outside(f"a set in {self._code.co_name}", operand.value)
            self._read(*(source._replace(is_picked_from=True) for source in sources_of(operand)))

    def _iterate(self, step: Step) -> None:
        if may_stop_early(self._code, step):
            self._pick_from(*self._pop(1))
        self._flush(step)

    def _flush(self, _: Step) -> None:
        self._read(*self._pop(len(self._stack)))

    def _push(self, operand: Operand, slots: int = 1) -> None:
        self._stack += [None, operand][-slots:]

    # Names.

    def _load_global(self, step: Step) -> None:
        function, name = self._function, step.operand
        value = self._global(name)
        if value is hash and function.__name__ == "__hash__":  # it only decides where a dict keeps a state
            value = ABSENT
        self._push(Outside(name, value), step.stack_effect)

    def _load_variable(self, step: Step) -> None:
        is_cell = step.op == "LOAD_FAST" and step.operand in self._code.co_cellvars + self._code.co_freevars
        self._used.add(step.operand)
        self._push(LOCAL if is_cell else self._known.get(step.operand, LOCAL))

    def _store_variable(self, step: Step) -> None:
        (operand,), name = self._pop(1), step.operand
        if (isinstance(operand, Outside) or _time_in(operand)) and self._stores[name] == 1 and name not in self._used:
            self._known[name] = operand
            return
        if name in self._code.co_freevars:
            self._write(name, operand)
        else:
            self._read(operand)

    def _store_global(self, step: Step) -> None:
        self._write(step.operand, *self._pop(1))

    def _import(self, step: Step) -> None:
        level, names = self._pop(2)
        name = step.operand if names != Constant(None) else step.operand.partition(".")[0]
        self._listener.imports.add(step.operand if level == Constant(0) else self._global("__package__") or "")
        if is_library(step.operand) and is_pure(step.operand, ""):
            import_module(step.operand)
        self._push(Outside(name, sys.modules.get(name, UNKNOWABLE) if level == Constant(0) else UNKNOWABLE))

    def _import_from(self, step: Step) -> None:
        (module,) = self._pop(1)
        self._stack += [LOCAL if _is_last_import(self._code, step) else module, self._attribute(module, step.operand)]

    # Attributes and items.

    def _load_attribute(self, step: Step) -> None:
        (owner,) = self._pop(1)
        is_query = step.operand in SINK_QUERIES and isinstance(owner, Outside) and is_sink(owner.value)
        if is_query and isinstance(owner, Outside) and self._branches.decides(step):
            self._read(Outside(f"{owner.name}.{step.operand}", state_of_sink(owner.value)))
        self._push(self._attribute(owner, step.operand), 1 + step.stack_effect)

    def _attribute(self, owner: Operand, name: str) -> Operand:
        if not isinstance(owner, Outside) or not (found := attribute(owner, name)):
            self._read(owner)
            return LOCAL
        if type(owner.value) in CONTAINERS and name in ADDING | TAKING:
            self._listener.write(owner.name)
        if type(found.value) not in (property, cached_property) or isinstance(owner.value, type):
            return found
        getter = found.value.fget if type(found.value) is property else found.value.func
        self._listener.call(Outside(found.name, getter), [owner], {})
        if type(found.value) is cached_property:
            self._listener.fill(found.name)
            self._read(Outside(found.name, own_attributes(owner.value).get(name, ABSENT)))
        return LOCAL

    def _store_attribute(self, step: Step) -> None:
        value, owner = self._pop(2)
        if isinstance(owner, Outside) and _stores_plainly(owner.value, step.operand):
            self._write(f"{owner.name}.{step.operand}", value)
        else:
            self._read(value, owner)
            if self._code.co_name not in ("__init__", "__post_init__", "__new__"):
                self._listener.write(f".{step.operand}")

    def _load_item(self, _: Step) -> None:
        self._push(self._item(*self._pop(2)))

    def _item(self, container: Operand, key: Operand) -> Operand:
        self._read(key)
        if not isinstance(container, Outside):
            return Computed(sources_of(container))
        if isinstance(key, Constant) and (found := item(container, key.value)):
            return found
        if hasattr(type(container.value), "__missing__"):
            self._listener.fill(container.name)
        return Computed((container._replace(is_ordered=type(container.value) is not dict),))

    def _store_item(self, _: Step) -> None:
        value, container, key = self._pop(3)
        self._read(key)
        if isinstance(container, Outside) and type(container.value) in CONTAINERS:
            place = isinstance(key, Constant) and item(container, key.value)
            self._write(place.name if place else container.name, value)
            return
        self._read(value, container)
        for source in sources_of(container):
            self._listener.write(source.name)

    def _contains(self, _: Step) -> None:
        member, container = self._pop(2)
        if isinstance(container, Outside) and container.value is os.environ:
            container = self._item(container, member)
        elif isinstance(container, Outside):
            container = container._replace(is_ordered=False)
        self._push(Computed(sources_of(member, container)))

    # Operators.

    def _operate(self, step: Step) -> None:
        symbol = step.instruction.argrepr
        if symbol == "[]":
            self._load_item(step)
            return
        left, right = self._pop(2)
        if symbol == "-" and isinstance(left, Time):
            self._push(Computed(since=left))
        elif symbol.endswith("=") and all(map(_is_tally, sources_of(left))):  # the result goes back where it came from
            self._push(_computed(right))
        else:
            self._push(_computed(left, right))

    def _compare(self, step: Step) -> None:
        left, right = self._pop(2)
        is_time_limit = (_time_in(left) or _time_in(right)) and not self._branches.decides(step)
        self._push(LOCAL if is_time_limit else Computed(sources_of(left, right)))

    def _combine(self, step: Step) -> None:
        self._push(_computed(*self._pop(1 - step.stack_effect)))

    def _copy(self, step: Step) -> None:
        operands = self._pop(step.operand)
        self._stack += [*operands, operands[0]]

    def _swap(self, step: Step) -> None:
        first, *between, last = self._pop(step.operand)
        self._stack += [last, *between, first]

    # Calls.

    def _name_keywords(self, step: Step) -> None:
        self._keywords = step.operand

    def _call_with_keywords(self, step: Step) -> None:
        (names,) = self._pop(1)
        if isinstance(names, Constant):
            self._keywords = names.value
            self._call(step)
        else:
            self._flush(step)

    def _call(self, step: Step) -> None:
        names, self._keywords = self._keywords, ()
        callee, *given = [operand for operand in self._pop(2 + step.operand) if operand is not None]
        if not isinstance(callee, Outside):
            self._read(callee, *given)
            self._push(LOCAL)
            return
        arguments, keywords = given[: len(given) - len(names)], dict(zip(names[::-1], given[::-1], strict=False))
        self._push(self._result(callee, arguments, keywords))

    def _result(self, callee: Outside, arguments: Sequence[Operand], keywords: Mapping[str, Operand]) -> Operand:
        file = keywords.get("file", callee)
        if is_sink(callee.value) and isinstance(file, Outside) and is_sink(file.value):
            return LOCAL
        if is_clock(callee.value):
            return Time(callee)
        if any(callee.value is each for each in ROUNDING) and any(map(_time_in, arguments)):
            return _computed(*arguments, *keywords.values())
        owner, method = callee.owner, callee.name.rpartition(".")[2]
        if method in PICKING or (method in ("min", "max") and "key" in keywords):
            self._pick_from(*arguments)
        if callee.value is os.getenv:
            owner, method = Outside("os.environ", os.environ), "get"
        if not owner or not (type(owner.value) in CONTAINERS or owner.value is os.environ):
            self._listener.call(callee, arguments, keywords)
            return LOCAL
        if method in ADDING:
            self._write(owner.name, *arguments, *keywords.values())
            return LOCAL
        self._read(*arguments, *keywords.values())
        if method == "get" and arguments:
            return _computed(self._item(owner, arguments[0]))
        self._read(owner)
        return LOCAL


HANDLERS: dict[str, Callable[[Scan, Step], None]] = {
    "BINARY_OP": Scan._operate,
    "BINARY_SUBSCR": Scan._load_item,
    "CALL": Scan._call,
    "CALL_KW": Scan._call_with_keywords,
    "COMPARE_OP": Scan._compare,
    "CONTAINS_OP": Scan._contains,
    "COPY": Scan._copy,
    "GET_ITER": Scan._iterate,
    "IMPORT_FROM": Scan._import_from,
    "IMPORT_NAME": Scan._import,
    "KW_NAMES": Scan._name_keywords,
    "PUSH_NULL": lambda scan, _: scan._push(None),
    "STORE_ATTR": Scan._store_attribute,
    "STORE_GLOBAL": Scan._store_global,
    "STORE_SUBSCR": Scan._store_item,
    "SWAP": Scan._swap,
    **dict.fromkeys(("LOAD_ATTR", "LOAD_METHOD"), Scan._load_attribute),
    **dict.fromkeys(("LOAD_CONST", "LOAD_SMALL_INT"), lambda scan, step: scan._push(Constant(step.operand))),
    **dict.fromkeys(("LOAD_FAST", "LOAD_DEREF"), Scan._load_variable),
    **dict.fromkeys(("LOAD_GLOBAL", "LOAD_NAME"), Scan._load_global),
    **dict.fromkeys(("STORE_FAST", "STORE_DEREF"), Scan._store_variable),
    **dict.fromkeys(COMBINING, Scan._combine),
    # In the body of a class. These take a dict off the stack first.
    **dict.fromkeys(
        ("LOAD_CLASSDEREF", "LOAD_FROM_DICT_OR_DEREF", "LOAD_FROM_DICT_OR_GLOBALS"),
        lambda scan, step: scan._read(Outside(step.operand, UNKNOWABLE)),
    ),
}


def _is_last_import(code: CodeType, step: Step) -> bool:
    """After it the module is dropped, unread."""
    steps = steps_of(code)
    return steps[steps.index(step) + 2].op != "IMPORT_FROM"


def _time_in(operand: Operand) -> Time | None:
    return operand.since if isinstance(operand, Computed) else operand if isinstance(operand, Time) else None


def _untimed(operand: Operand) -> Operand:
    return operand._replace(since=None) if isinstance(operand, Computed) else operand


def _computed(*operands: Operand) -> Computed:
    return Computed(sources_of(*map(_untimed, operands)), next(filter(None, map(_time_in, operands)), None))


def _is_tally(outside: Outside) -> bool:
    return type(outside.value) in (int, float, *CONTAINERS) or outside.value is ABSENT


def _stores_plainly(owner: Any, name: str) -> bool:
    kind = type(owner)
    if kind in (type, type(sys), FunctionType):
        return True
    has_setter = type(lookup(kind, name)).__name__ != "member_descriptor" and hasattr(lookup(kind, name), "__set__")
    return is_record(kind) and not has_setter and type(lookup(kind, "__setattr__")) is not FunctionType
