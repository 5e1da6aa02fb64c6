"""The allow-lists: which Python classes have a type, and which callables have a translation."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from fewest.compiler.core.values import Type, Value

Describer: TypeAlias = Callable[[Any, Sequence[Any]], Type | None]  # from a `Survey` and objects of one class
DESCRIBERS: dict[type, Describer] = {}
IMPLEMENTATIONS: dict[Any, Any] = {}


class Primitive:
    """A function that runs while translating: it gets the builder and `Value`s, and emits the code for its result.

    It may return None to leave the call to Python. Unless it `takes_unions`, it is called for each type of a union.
    """

    def __init__(self, emit: Callable[..., Any], takes_unions: bool) -> None:
        self.emit, self.takes_unions = emit, takes_unions

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self.emit(*arguments, **keywords)


def primitive(emit: Callable[..., Any]) -> Primitive:
    return Primitive(emit, takes_unions=False)


def union_primitive(emit: Callable[..., Any]) -> Primitive:
    return Primitive(emit, takes_unions=True)


def implements(*targets: Any) -> Callable[[Any], Any]:
    """Registers a primitive, or plain Python to be translated, in place of these built-in functions or methods."""

    def register(implementation: Any) -> Any:
        IMPLEMENTATIONS.update(dict.fromkeys(targets, implementation))
        return implementation

    return register


def method(name: str, *classes: type) -> Callable[[Any], Any]:
    """As `implements`, for one method of several classes."""
    return implements(*(getattr(cls, name) for cls in classes))


def implements_for(prepare: Callable[..., list[Value] | None], *targets: Any) -> Callable[[Any], Any]:
    """As `implements`, with the arguments that `prepare(builder, *args)` gives. None leaves the call to Python."""

    def register(function: Any) -> Any:
        def emit(b: Any, /, *args: Value, **keywords: Value) -> Value | None:
            prepared = prepare(b, *args) if args else None
            return b.unit.call_natively(b, function, prepared, keywords) if prepared else None

        for target in targets:  # each has its own, by which it is found when Python must make the call
            implements(target)(primitive(emit))
        return function

    return register


def inlined(function: Any) -> Any:
    """Translate it into each caller, whatever its size."""
    function.is_outlined = False
    return function


def outlined(function: Any) -> Any:
    """Translate it once for each signature. An exception that it raises always trips."""
    function.is_outlined = True
    return function


def describes(*classes: type) -> Callable[[Describer], Describer]:
    """Registers what finds the type of constants and states of these classes and their subclasses."""

    def register(describer: Describer) -> Describer:
        DESCRIBERS.update(dict.fromkeys(classes, describer))
        return describer

    return register
