"""Digests of values. Many are taken at once, level by level, so that a large table goes by at the speed of C.

Each value has two forms. Equal `exact` forms mean equal values. The `gist` leaves out what may differ between two runs
of one script: the order of what may have come out of a set, which object is which, and a library's version.
"""

import marshal
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copyreg import dispatch_table
from enum import Enum
from functools import cached_property
from hashlib import blake2b
from itertools import accumulate, chain, compress, count, pairwise, repeat
from operator import add, is_, ne, not_
from types import BuiltinFunctionType, FunctionType, MappingProxyType, ModuleType
from typing import Any, NamedTuple
from zlib import crc32

from fewest.reads.access import ABSENT, is_record, lookup, own_attributes
from fewest.reads.libraries import is_library, is_library_class, is_pure, is_sink, is_written_in_python, version_of

NUMBERS = {int, float, bool, complex, type(None)}
SCALARS = {*NUMBERS, str, bytes, type(...)}
CHANGEABLE = (list, dict, set)
MARSHAL_VERSION = 2  # later ones tell equal strings apart by their identity
DEEPEST = 40  # containers in containers; deeper, one probably holds itself
RANK_DEPTH = 3


class Incomparable(Exception):
    pass


class Forms(NamedTuple):
    """One of each for each value."""

    exact: list[bytes]
    gist: list[bytes]


def hashed(*parts: bytes) -> bytes:
    return b"#" + blake2b(b"".join(parts), digest_size=16).digest()


def _marshalled(values: Iterable[Any]) -> list[bytes]:
    return [*map(marshal.dumps, values, repeat(MARSHAL_VERSION))]


def labelled(labels: Iterable[Any]) -> Forms:
    forms = [b"@" + form for form in _marshalled(labels)]
    return Forms(forms, forms)


class Former:
    """The user's own code and objects may refer to each other in circles, so `refer` gives their forms, and sees to
    what is in them later. It gives None for values of any other kind."""

    def __init__(
        self, refer: Callable[[type, Sequence[Any]], Forms | None], note_class: Callable[[type], None]
    ) -> None:
        self._refer, self._note_class = refer, note_class
        self._open: dict[int, int] = {}  # the numbers of the library's objects that are being taken apart
        self._depth = 0
        self._met: list[Any] = []  # each list, dict and set, as often as it is met; this also keeps their ids in use
        self._first_met: dict[int, int] = {}
        self.sets: list[Any] = []  # that it has met, and whose order may differ from one process to the next
        self.libraries: set[str] = set()  # the packages that it has met, and their functions

    def whole(self, values: Iterable[Any]) -> tuple[bytes, bytes]:
        """The two forms of all these values together. Raises `Incomparable`."""
        earlier, (exact, gist) = len(self._met), self.of([*values])
        return hashed(self._sharing(earlier), *exact), _in_any_order(gist)

    def unordered(self, container: Any) -> tuple[bytes, bytes]:
        """Likewise, of the members of a container that is only looked into."""
        members = _in_steady_order(container) if type(container) in (set, frozenset) else container
        earlier = len(self._met)
        self._met += [container] if type(container) in CHANGEABLE else []
        exact, gist = self.of([*(container.items() if type(container) is dict else members)])
        return hashed(self._sharing(earlier), *sorted(exact)), _in_any_order(gist)

    def _sharing(self, earlier: int) -> bytes:
        """`[row] * 3` is not three rows. Of the containers met since then, which had been met before, and when."""
        firsts = [*map(self._first_met.setdefault, map(id, self._met[earlier:]), count(earlier))]
        repeats = compress(enumerate(firsts), map(ne, firsts, count(earlier)))
        return marshal.dumps((len(firsts), *repeats), MARSHAL_VERSION)

    def of(self, values: Sequence[Any]) -> Forms:
        kinds = dict.fromkeys(map(type, values))
        if kinds.keys() <= SCALARS:
            forms = _marshalled(values)
            return Forms(forms, forms)
        if self._depth > DEEPEST:
            raise Incomparable
        self._met += compress(values, map(CHANGEABLE.__contains__, map(type, values)))
        self._depth += 1
        try:
            return self._of_kinds(kinds, values)
        finally:
            self._depth -= 1

    def _of_kinds(self, kinds: Iterable[type], values: Sequence[Any]) -> Forms:
        """A value that is there several times is taken once."""
        distinct = dict(zip(map(id, values), values, strict=True))
        members, exact, gist = [*distinct.values()], dict[int, bytes](), dict[int, bytes]()
        for kind in kinds:
            alike = [*compress(members, map(is_, map(type, members), repeat(kind)))]
            forms = self._of_alike(kind, alike)
            if len(alike) == len(values):
                return forms
            exact.update(zip(map(id, alike), forms.exact, strict=True))
            gist.update(zip(map(id, alike), forms.gist, strict=True))
        return Forms([*map(exact.__getitem__, map(id, values))], [*map(gist.__getitem__, map(id, values))])

    def _of_alike(self, kind: type, values: Sequence[Any]) -> Forms:
        forms = self._of_contents(kind, values)
        if kind not in (set, frozenset):
            return forms
        orders = [*map(_steady_order_of, values)]
        self.sets += compress(values, map(not_, orders))
        return Forms([*map(add, forms.exact, orders)], forms.gist)

    def _of_contents(self, kind: type, values: Sequence[Any]) -> Forms:
        if kind in SCALARS or (kind in (tuple, set, frozenset) and {*map(type, chain(*values))} <= NUMBERS):
            forms = _marshalled(values)  # which sorts a set
            return Forms(forms, forms)
        if kind in (set, frozenset):
            values = [*map(_in_steady_order, values)]
        if kind in (tuple, list, set, frozenset):
            return _collected(kind, values, self.of([*chain(*values)]))
        if kind is dict:
            keys, items = self.of([*chain(*values)]), self.of([*chain(*map(dict.values, values))])
            pairs = Forms([*map(add, keys.exact, items.exact)], [*map(add, keys.gist, items.gist)])
            return _collected(kind, values, pairs)
        if forms_given := self._refer(kind, values):
            return forms_given
        if not callable(values[0]):
            return self._of_objects(kind, values)
        return joined(self.named(value) or self._of_objects(kind, [value]) for value in values)

    def _of_objects(self, kind: type, values: Sequence[Any]) -> Forms:
        """Of a library's class, or of one that extends it."""
        if is_sink(values[0]) or values[0] is ABSENT:
            return labelled([values[0] is ABSENT] * len(values))
        if not self._open.keys().isdisjoint(map(id, values)):
            return joined(self._reference(value) or self._of_objects(kind, [value]) for value in values)
        libraries = [
            base.__module__ for base in kind.__mro__ if is_library_class(base) or not is_written_in_python(base)
        ]
        self.libraries.update(library.lstrip("_") for library in libraries)
        if not all(is_library(library) and is_pure(library, "") for library in libraries):
            raise Incomparable
        self._note_class(kind)
        opened = self._open
        self._open = opened | dict(zip(map(id, values), count(len(opened)), strict=False))
        try:
            exact, gist = self.of([*map(_parts, values)])
        finally:
            self._open = opened
        name, version = kind.__qualname__.encode(), version_of(libraries[0]).encode()
        return Forms([*map(hashed, repeat(name + version), exact)], [*map(hashed, repeat(name), gist)])

    def named(self, value: Any) -> Forms | None:
        """A library's function or class goes by its name. Raises `Incomparable`."""
        if is_sink(value):
            return labelled([False])
        if not (name := _public_name(value)):
            return None
        self.libraries |= {name[0].lstrip("_"), ".".join(name)}
        if not is_pure(*name):
            raise Incomparable
        return Forms(labelled([(*name, version_of(name[0]))]).exact, labelled([name]).gist)

    def _reference(self, value: Any) -> Forms | None:
        """To an object that this one is a part of."""
        return Forms(labelled([self._open[id(value)]]).exact, [b"^"]) if id(value) in self._open else None


def joined(parts: Iterable[Forms]) -> Forms:
    exact, gist = zip(*parts, strict=True)
    return Forms([*chain(*exact)], [*chain(*gist)])


def _collected(kind: type, containers: Sequence[Any], items: Forms) -> Forms:
    tag, forms = kind.__name__.encode(), Forms([], [])
    for first, end in pairwise(accumulate(map(len, containers), initial=0)):
        exact, gist = items.exact[first:end], items.gist[first:end]
        forms.exact.append(hashed(tag, b"".join(sorted(exact) if kind in (set, frozenset) else exact)))
        has_own_order = kind in (tuple, list) and len({*exact}) < len(exact)  # a set repeats nothing
        forms.gist.append(hashed(b"".join(gist)) if has_own_order else _in_any_order(gist))
    return forms


def _in_any_order(forms: Iterable[bytes]) -> bytes:
    """A sum of checksums will do: where two gists are alike by chance, an edit is only taken for a doubt."""
    return hashed(b"%d" % sum(map(pow, map(crc32, forms), repeat(2))))


def _steady_order_of(members: Any) -> bytes:
    """That of a set, unless it depends on the hash seed or on addresses."""
    kinds = {*map(type, members)}
    is_steady = ({*map(type, chain(*members))} if kinds == {tuple} else kinds) <= {int, bool, float}
    return hashed(marshal.dumps([*members], MARSHAL_VERSION)) if is_steady else b""


def order_of(sets: Iterable[Any]) -> bytes:
    """As it is in this process."""
    return hashed(repr([[*map(_rank, members)] for members in sets]).encode())


def _in_steady_order(members: Any) -> list[Any]:
    """Objects are numbered as they are met, so they should be met in the same order in each process."""
    with suppress(ValueError):
        marshal.dumps([*members])
        return [*members]
    return sorted(members, key=_rank)


def _rank(value: Any, depth: int = RANK_DEPTH) -> str:
    if isinstance(value, Enum):
        return str(value._name_)
    if not isinstance(value, tuple) and is_library_class(type(value)):
        return repr(value)
    parts = value if isinstance(value, tuple) else own_attributes(value).values() if is_record(type(value)) else ()
    return repr([type(value).__name__, *(_rank(part, depth - 1) for part in parts if depth)])


def _public_name(value: Any) -> tuple[str, str] | None:
    if isinstance(value, type):
        return (value.__module__, value.__qualname__) if is_library_class(value) else None
    if type(value) is FunctionType:  # a wrapper may bear the name of what it wraps
        module, name = value.__globals__.get("__name__", ""), value.__code__.co_qualname
        if is_library(module) and _is_exported(value):  # networkx replaces a function's code at its first call
            return value.__module__, value.__name__
        return (module, name) if is_library(module) and "<locals>" not in name else None
    owner = getattr(value, "__objclass__", None) or getattr(value, "__self__", None)
    if isinstance(owner, type):
        return (owner.__module__, f"{owner.__qualname__}.{value.__name__}") if is_library_class(owner) else None
    if owner is not None and not isinstance(owner, ModuleType):
        return None
    module, name = getattr(value, "__module__", None) or type(value).__module__, str(getattr(value, "__name__", ""))
    is_public = is_library(module) and getattr(sys.modules.get(module), name, None) is value
    if type(value) is BuiltinFunctionType and not is_public:  # an extension's
        raise Incomparable
    return (module, name) if is_public else None


def _is_exported(function: FunctionType) -> bool:
    exports = getattr(sys.modules.get(function.__module__), "__dict__", {})
    return is_library(function.__module__) and exports.get(function.__name__) is function


def _parts(value: Any) -> object:
    """What pickling would keep of it."""
    kind = type(value)
    if isinstance(value, Enum):
        return [{name: part for name, part in vars(value).items() if name not in ("__objclass__", "_inverted_")}]
    if kind is MappingProxyType:
        return [dict(value)]
    if kind is memoryview:
        return [value.format, value.shape, value.tobytes()]
    if kind.__module__ == "builtins" and hasattr(kind, "mapping"):  # a view of a dict
        return [dict(value.mapping)]
    try:
        recipe: Any = dispatch_table[kind](value) if kind in dispatch_table else value.__reduce_ex__(4)
        _, arguments, *rest = (None, [recipe]) if isinstance(recipe, str) else recipe
        state, *streams = rest or [None]
        items = [None if stream is None else [*stream] for stream in streams]
    except Exception:  # each object refuses in its own way
        raise Incomparable from None
    if type(state) is dict:
        state = {name: part for name, part in state.items() if not _is_cache(kind, name)}
    # Named, the parts keep their places in the gist.
    return {"arguments": [part for part in arguments if part is not kind], "state": state, "items": items}


def _is_cache(kind: type, name: Any) -> bool:
    member = lookup(kind, name)
    return name == "__networkx_cache__" or (type(member) is cached_property and is_library(member.func.__module__))
