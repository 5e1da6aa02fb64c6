"""Goes from the roots to all that they read: from function to function, and from object to object."""

import sys
from _abc import _get_dump  # type: ignore[import-not-found]
from abc import ABCMeta
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from enum import EnumType
from functools import cached_property, partial
from itertools import chain, repeat
from operator import attrgetter, methodcaller
from types import BuiltinMethodType, FunctionType, MethodType, MethodWrapperType, ModuleType
from typing import Any, NamedTuple

from fewest.memos import entries_of
from fewest.reads.access import ABSENT, CONTAINERS, UNKNOWABLE, Outside, is_cached, is_record, lookup, own_attributes
from fewest.reads.bytecode import attributes_in, is_generated, names_in, text_of
from fewest.reads.forms import (
    CHANGEABLE,
    Former,
    Forms,
    Incomparable,
    hashed,
    joined,
    labelled,
    order_of,
)
from fewest.reads.libraries import (
    REFLECTIVE,
    SETTINGS,
    hidden_attributes,
    is_library,
    is_library_class,
    is_pure,
    is_written_in_python,
)
from fewest.reads.scanning import LOCAL, Operand, Scan, sources_of

MOST_SCANS = 32  # of one piece of code with its arguments known; a recursion may have no end of those
MOST_FUNCTIONS = 3000
FEW_ITEMS = 100  # a container with more is taken to hold no code
CONSTRUCTORS = {"__init__", "__new__", "__post_init__"}
CONSTRUCTING = {"type", "__class__", "replace", "_replace", "__replace__"}  # ways to an instance's constructor
IMPLICIT_DATA = {"__match_args__", "__members__"}
NOTE_READERS = {"__dataclass_fields__": "fields", "__annotations__": "get_type_hints", "__doc__": "getdoc"}
FRAME_READERS = {"query", "eval"}  # pandas looks up each `@name` among the caller's variables
DESCRIPTORS = (property, cached_property, classmethod, staticmethod)
CALLABLES = (FunctionType, MethodType, BuiltinMethodType, MethodWrapperType, partial, *DESCRIPTORS)


class Digest(NamedTuple):
    exact: str | None  # None if it cannot be compared
    gist: str | None  # None if it may differ with no edit, as what the functions write to does


class Finding(NamedTuple):
    exact: bytes | None
    gist: bytes | None
    origins: tuple[str, ...] = ()  # the names under which the functions might write to it
    sets: Sequence[Any] = ()  # in it, whose order `exact` leaves out


class Column(NamedTuple):
    """One attribute of some objects, which is read only if some code may ask for it."""

    kind: type
    name: str
    values: Callable[[], Iterable[Any]]
    origin: str
    is_note: bool = False  # that counts only if it is named, such as a class's `__doc__`


class Survey:
    def __init__(self, roots: Mapping[str, Any]) -> None:
        self._findings: dict[str, list[Finding]] = defaultdict(list)
        self._scans: deque[Scan] = deque()
        self._reads: deque[Outside] = deque()
        self._columns: list[Column] = []
        self._names: set[str] = set()  # of all attributes and globals in the code that the user wrote
        self._written: set[str] = set()
        self._changed: set[str] = set()  # the written names, but for those that Python fills as they are read
        self._timed: set[str] = set()  # and those that are given durations
        self._scanned: dict[Any, object] = {}  # each key with what keeps its ids in use
        self._scan_counts = Counter[int]()
        self._forms: dict[tuple[int, bool], tuple[Finding, object]] = {}
        self._numbers: dict[int, int] = {}  # of the objects that are referred to
        self._numbered: list[Any] = []
        self._first_names: dict[int, str] = {}  # of the containers and caches that are read
        self.classes: set[type] = set()
        self.imports: set[str] = set()  # the modules that the functions import as they run
        self._former, self._origin = Former(self._refer, self._note_class), ""
        for name, root in roots.items():
            if callable(root) and not isinstance(root, type):
                self.call(Outside(name, root), [LOCAL], {})
            else:
                self.read(Outside(name, root))

    def digests(self) -> dict[str, Digest]:
        self._run(self._take)
        words = {word for library in self._former.libraries for word in library.split(".")}
        for name, (dependents, setting) in SETTINGS.items():
            if not dependents.isdisjoint(words):
                self._findings[name] = [Finding(repr(setting()).encode(), None)]
        return {name: self._digest(findings) for name, findings in self._findings.items()}

    def reads_own_writes(self) -> bool:
        """It needs no digests, so it passes over tables, which may be large."""

        def take_if_code(outside: Outside) -> None:
            names.add(outside.name)
            is_small = type(value := outside.value) in (*CONTAINERS, tuple, frozenset) and len(value) <= FEW_ITEMS
            if is_small or callable(value) or is_record(type(value)):
                self._take(outside)

        names: set[str] = set()
        self._run(take_if_code)
        return _overlap(names | self._findings.keys(), self._changed)

    def _run(self, take: Callable[[Outside], None]) -> None:
        while self._scans or self._reads or self._take_columns():
            while self._scans:
                self._scans.popleft().run()
            if self._reads:
                take(self._reads.popleft())

    def _digest(self, findings: list[Finding]) -> Digest:
        exact = [each.exact for each in findings if each.exact and not _overlap(each.origins, self._timed)]
        gists = {each.gist for each in findings if each.gist and not _overlap(each.origins, self._written)}
        return Digest(
            hashed(*exact)[1:].hex() if len(exact) == len(findings) else None,
            hashed(*sorted(gists))[1:].hex() if gists else None,
        )

    def _note(self, name: str, exact: bytes, gist: bytes | None = None) -> None:
        self._findings[name].append(Finding(exact, gist or exact))

    # What a scan reports.

    def read(self, outside: Outside) -> None:
        self._reads.append(outside)

    def fill(self, name: str) -> None:
        self._written |= _aliases(name)

    def write(self, name: str, *, is_timed: bool = False) -> None:
        self.fill(name)
        self._changed |= _aliases(name)
        if is_timed:
            self._timed |= _aliases(name)

    def call(self, callee: Outside, arguments: Sequence[Operand], keywords: Mapping[str, Operand]) -> None:
        if not self._follow(callee, arguments, keywords):
            self._reads += sources_of(callee, *arguments, *keywords.values())

    # Code.

    def _follow(
        self, callee: Outside, arguments: Sequence[Operand], keywords: Mapping[str, Operand], *, is_whole: bool = True
    ) -> bool:
        """Whether it is the user's own code. Unless the call `is_whole`, it may be given more arguments."""
        name, function = callee.name, callee.value
        if type(function) is MethodType:
            is_owners = callee.owner and callee.owner.value is function.__self__
            owner = callee.owner if is_owners else Outside(_class_name(function.__self__), function.__self__)
            function, arguments = function.__func__, [owner, *arguments]
        elif type(function) is partial:
            fixed = [Outside(f"{name}.args[{at}]", value) for at, value in enumerate(function.args)]
            keywords = {key: Outside(key, value) for key, value in function.keywords.items()} | dict(keywords)
            function, arguments = function.func, [*fixed, *arguments]
        elif is_cached(function):
            self._note_cache(function)
            function = function.__wrapped__
        elif type(function) is FunctionType and not is_library(function.__globals__.get("__name__")):
            self._enter(name, function, arguments, keywords, is_whole=is_whole)
            return True
        elif is_record(type(function)) and type(lookup(type(function), "__call__")) is FunctionType:
            function = MethodType(lookup(type(function), "__call__"), function)
            return self._follow(Outside(name, function, callee), arguments, keywords, is_whole=is_whole)
        else:
            return False
        return self._follow(Outside(name, function), arguments, keywords, is_whole=is_whole)

    def _enter(
        self,
        name: str,
        function: FunctionType,
        arguments: Sequence[Operand],
        keywords: Mapping[str, Operand],
        *,
        is_whole: bool,
    ) -> None:
        code = function.__code__
        text, title = hashed(text_of(code)), code.co_qualname.rpartition("<locals>.")[2]
        is_in_package = "-packages" in str(function.__globals__.get("__file__"))  # cloudpickle drops that of the code
        is_installed = is_in_package or function.__globals__.get("__name__", "").startswith("fewest.")
        gist = title.encode() if is_installed else text  # an upgrade is no edit
        self._note(name, text, gist if title == "<lambda>" else title.encode())
        given, extra = _parameters(function, arguments, keywords, is_whole=is_whole)
        self._scan_counts[id(code)] += 1
        known: dict[str, Operand] = {}
        for parameter, operand in given.items():
            if isinstance(operand, Outside) and self._scan_counts[id(code)] <= MOST_SCANS:
                known[parameter] = operand
            else:
                extra.append(operand)
        self._reads += sources_of(*extra)
        bound = [
            (parameter, source.name, id(source.value)) for parameter in known for source in sources_of(known[parameter])
        ]
        if (key := (id(function), *bound)) in self._scanned:
            return
        self._scanned[key] = function, [*known.values()]
        if title != "<lambda>":
            self._note(title, text, gist)
        if not is_generated(code):
            self._names |= names_in(code)
        if is_in_package:  # its own variables may differ from run to run, for all that is known
            self._written |= names_in(code)
        if "pandas" in sys.modules and not names_in(code).isdisjoint(FRAME_READERS):
            self.read(Outside(title, UNKNOWABLE))
        if len(self._scanned) > MOST_FUNCTIONS:
            self.read(Outside(title, UNKNOWABLE))
            return
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        known |= {variable: Outside(variable, _contents(cell)) for variable, cell in cells}
        self._scans.append(Scan(function, code, known, self))

    # Data.

    def _note_cache(self, cached: Any) -> None:
        """It is a memo like any other, and may have been filled before its data was edited."""
        if id(cached) not in self._first_names and not is_library(cached.__module__):
            self._first_names[id(cached)] = name = f"{getattr(cached, '__name__', 'function')}.cache_info()"
            self._written.add(name)
            self.read(Outside(name, entries_of(cached), is_ordered=False))

    def _take(self, outside: Outside) -> None:
        name, value = outside.name, outside.value
        if type(value) is str and "{" in value:  # it may be a format
            self._names.update(attributes_in(value))
        is_ordered = outside.is_ordered or type(value) not in (dict, list, tuple, set, frozenset)
        if (key := (id(value), is_ordered)) not in self._forms:
            self._forms[key] = self._finding([value] if is_ordered else value, name, is_ordered=is_ordered), value
        finding = self._forms[key][0]._replace(origins=(name,))
        if finding.exact and type(value) in CHANGEABLE:  # two names may stand for one object
            finding = finding._replace(exact=finding.exact + self._first_names.setdefault(id(value), name).encode())
        self._findings[name].append(finding)
        if outside.is_picked_from and finding.sets:
            self._findings[f"iter({name})"] = [Finding(order_of(finding.sets), None)]

    def _finding(self, values: Iterable[Any], origin: str, *, is_ordered: bool = True) -> Finding:
        self._origin, self._former.sets = origin, []
        try:
            forms = self._former.whole(values) if is_ordered else self._former.unordered(values)
            return Finding(*forms, sets=self._former.sets)
        except (Incomparable, RecursionError):
            return Finding(None, None)

    def _take_columns(self) -> bool:
        """Whether there were any that are wanted."""
        wanted = [column for column in self._columns if self._is_wanted(column)]
        self._columns = [column for column in self._columns if not self._is_wanted(column)]
        for kind, name, values, origin, _ in wanted:
            title = f"{kind.__name__}.{name}"
            finding = self._finding(values(), origin)._replace(origins=(origin, title))
            is_certain = name in self._names or _is_special(name)
            self._findings[title].append(finding if is_certain else finding._replace(gist=None))
        return bool(wanted)

    def _is_wanted(self, column: Column) -> bool:
        kind, name = column.kind, column.name
        if column.is_note:
            return name in self._names or NOTE_READERS.get(name) in self._names
        if name in CONSTRUCTORS:
            return id(kind) in self._numbers or not self._names.isdisjoint(CONSTRUCTING | {name})
        if name in self._names or _is_special(name) or not self._names.isdisjoint(REFLECTIVE):
            return True
        # Generated methods compare and show all the fields, and a library calls the methods that it knows.
        shows_all = is_library_class(kind) or name in getattr(kind, "__dataclass_fields__", ())
        return shows_all or any(name in vars(base) for base in kind.__mro__ if is_library_class(base))

    def _refer(self, kind: type, values: Sequence[Any]) -> Forms | None:
        # A pattern table is known by what calling it reads, and not by the figures of the search that built it.
        if is_record(kind) and not hasattr(kind, "is_pattern_table"):
            self._note_instances(kind, self._newly_numbered(values))
            numbers = map(self._numbers.__getitem__, map(id, values))
            exact = labelled(zip(repeat(kind.__qualname__), numbers)).exact
            return Forms(exact, labelled([kind.__qualname__]).gist * len(values))
        for name, reader in hidden_attributes(values[0]).items():
            self._columns.append(Column(kind, name, partial(map, reader, values), self._origin, is_note=True))
            self._written.add(f"{kind.__name__}.{name}")  # the name may well be meant for another object
        if kind is ModuleType:
            raise Incomparable
        if kind in (attrgetter, methodcaller) or any(value is attrgetter for value in values if kind is type):
            self._names.add("attrgetter")
        if kind in CALLABLES or issubclass(kind, type) or is_cached(values[0]) or is_record(kind):
            return joined(self._former.named(value) or self._refer_to_code(value) for value in values)
        return None

    def _newly_numbered(self, values: Sequence[Any]) -> list[Any]:
        new = [value for value in values if id(value) not in self._numbers]
        self._numbers.update(zip(map(id, new), range(len(self._numbered), len(self._numbered) + len(new)), strict=True))
        self._numbered += new
        return new

    def _refer_to_code(self, value: Any) -> Forms:
        name = getattr(value, "__qualname__", type(value).__name__).rpartition("<locals>.")[2]
        if self._newly_numbered([value]):
            self._note_code(Outside(self._origin if name == "<lambda>" else name, value))
        return Forms(labelled([(name, self._numbers[id(value)])]).exact, labelled([name]).gist)

    def _note_code(self, code: Outside) -> None:
        """It may be called anywhere, with anything."""
        if isinstance(code.value, type):
            self._note_class(code.value)
        elif not self._follow(code, [], {}, is_whole=False):
            self._reads += [Outside(self._origin, part) for part in _parts_of_callable(code.value)]
        elif type(code.value) is FunctionType:
            self._note_instances(FunctionType, [code.value])

    def _note_instances(self, kind: type, instances: list[Any]) -> None:
        self._note_class(kind)
        attributes = [*map(vars if kind is FunctionType else own_attributes, instances)]
        for name in dict.fromkeys(chain(*attributes)):
            values = partial(map, dict.get, attributes, repeat(name), repeat(ABSENT))
            self._columns.append(Column(kind, name, values, self._origin))

    def _note_class(self, kind: type) -> None:
        if kind in self.classes or is_library_class(kind):
            return
        if not all(is_written_in_python(base) or is_library_class(base) for base in kind.__mro__):
            self.read(Outside(kind.__name__, UNKNOWABLE))
        self.classes.add(kind)
        self._note_class(type(kind))
        registered = _get_dump(kind)[0] if isinstance(kind, ABCMeta) else ()
        relatives = [base.__name__ for base in kind.__mro__], sorted(repr(reference()) for reference in registered)
        self._note(kind.__name__, repr(relatives).encode())
        members: dict[str, list[Any]] = defaultdict(list)
        for base in kind.__mro__:
            for name, member in vars(base).items() if not is_library_class(base) else ():
                if type(member) is cached_property:
                    self.fill(f".{name}")
                if _is_member(name, member):
                    members[name].append(_for_class(member, kind))
        members["__subclasses__"] = [type.__subclasses__(kind)]
        if isinstance(kind, EnumType):
            members["__members__"] = [dict(kind.__members__)]
        for name, found in members.items():
            is_note = _is_special(name) and name not in IMPLICIT_DATA and not any(map(_is_code, found))
            self._columns.append(Column(kind, name, found.copy, kind.__name__, is_note))


def _aliases(name: str) -> set[str]:
    """An attribute's owner may also be reached in another way."""
    return {name, name[name.rindex(".") :]} if "." in name else {name}


def _overlap(names: Iterable[str], written: set[str]) -> bool:
    """Whether one is the other or a part of it. A written name that starts with a dot is any such attribute."""
    return any(
        name == other
        or name.startswith((f"{other}.", f"{other}["))
        or other.startswith((f"{name}.", f"{name}["))
        or (other.startswith(".") and name.endswith(other))
        for name in names
        for other in written
    )


def _parameters(
    function: FunctionType, arguments: Sequence[Operand], keywords: Mapping[str, Operand], *, is_whole: bool
) -> tuple[dict[str, Operand], list[Operand]]:
    """What each is given, and the operands that go to none for certain."""
    code = function.__code__
    positional = code.co_varnames[: code.co_argcount]
    by_keyword = code.co_varnames[code.co_posonlyargcount : code.co_argcount + code.co_kwonlyargcount]
    given = dict(zip(positional, arguments, strict=False))
    given |= {name: operand for name, operand in keywords.items() if name in by_keyword}
    extra = [*arguments[len(positional) :], *(operand for name, operand in keywords.items() if name not in by_keyword)]
    defaults = dict(zip(positional[::-1], (function.__defaults__ or ())[::-1], strict=False))
    defaults |= function.__kwdefaults__ or {}
    unsaid = {name: Outside(name, value) for name, value in defaults.items() if name not in given}
    return (given | unsaid, extra) if is_whole else (given, [*extra, *unsaid.values()])


def _parts_of_callable(value: Any) -> list[Any]:
    """For one that a library has made around the user's functions or data."""
    if hasattr(value, "registry") and hasattr(value, "dispatch"):  # of `singledispatch`
        return [value.registry]
    if type(value) is FunctionType and not is_pure(value.__globals__["__name__"], ""):
        return [UNKNOWABLE]
    if type(value) is FunctionType:
        return [value.__code__.co_qualname, value.__defaults__, *map(_contents, value.__closure__ or ())]
    if type(value) in (BuiltinMethodType, MethodWrapperType):
        return [value.__self__]
    names = "__func__", "__self__", "__wrapped__", "func", "args", "keywords", "fget", "fset", "fdel"
    return [getattr(value, name) for name in names if hasattr(value, name)]


def _contents(cell: Any) -> Any:
    with suppress(ValueError):
        return cell.cell_contents
    return ABSENT


def _class_name(owner: Any) -> str:
    return (owner if isinstance(owner, type) else type(owner)).__name__


def _is_special(name: str) -> bool:
    """Python or a library uses it without the code naming it."""
    return len(name) > 2 and name[0] == name[-1] == "_"


def _is_member(name: str, member: Any) -> bool:
    """Not the slots, whose values are the instances', nor the machinery of an enum or of annotations."""
    is_slot = type(member).__name__ in ("member_descriptor", "getset_descriptor", "_tuplegetter", "_abc_data")
    return not (is_slot or type(member).__module__ == "enum" or name.startswith("__annotate"))


def _is_code(member: Any) -> bool:
    return type(member) in (FunctionType, MethodType, *DESCRIPTORS) or is_cached(member)


def _for_class(member: Any, kind: type) -> Any:
    return member.__get__(None, kind) if type(member) in (classmethod, staticmethod) else member
