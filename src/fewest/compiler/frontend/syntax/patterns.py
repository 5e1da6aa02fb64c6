"""The patterns of `match`. Names are bound only once a whole pattern has matched."""

import ast
import operator
from collections.abc import Mapping, Sequence

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import Junction, branch, dispatch
from fewest.compiler.core.values import Keywords, Unsupported, Value, const, is_const
from fewest.compiler.frontend.attributes import get_attribute
from fewest.compiler.frontend.scopes import Scope
from fewest.compiler.frontend.syntax.evaluation import evaluate
from fewest.compiler.loading.support import MISSING
from fewest.compiler.prelude import operators
from fewest.compiler.types.objects import is_object
from fewest.compiler.types.protocols import binary, equal, identical, truth
from fewest.compiler.types.sequences import spans
from fewest.compiler.types.sequences.tuples import items_of, tuple_of

MATCH_THEMSELVES = (bool, bytearray, bytes, dict, float, frozenset, int, list, set, str, tuple)


def match_pattern(b: Builder, scope: Scope, pattern: ast.pattern, subject: Value, failed: Junction) -> Keywords:
    """Gives what to bind, and leads to `failed` where the subject does not match."""
    names = sorted({name for node in ast.walk(pattern) if (name := getattr(node, "name", getattr(node, "rest", None)))})

    def in_order(bound: Keywords) -> Value:
        return tuple_of([bound[name] for name in names])

    if isinstance(pattern, ast.MatchOr):
        matched = Junction(b)

        def alternatives() -> None:
            for option in pattern.patterns:
                other = Junction(b)
                matched.follow(lambda: in_order(match_pattern(b, scope, option, subject, other)))  # noqa: B023
                other.close()
            failed.jump()

        b.attempt(alternatives)
        values = matched.close()
    else:
        values = dispatch(b, subject, lambda option: in_order(_match(b, scope, pattern, option, failed)))
    return dict(zip(names, items_of(values), strict=True))


def _match(b: Builder, scope: Scope, pattern: ast.pattern, subject: Value, failed: Junction) -> Keywords:
    def require(test: Value) -> None:
        branch(b, truth(b, test), lambda: None, failed.jump)

    b.node = pattern
    parts: list[tuple[ast.pattern, Value]] = []
    match pattern:
        case ast.MatchValue(value):
            require(equal(b, subject, evaluate(b, scope, value)))
        case ast.MatchSingleton(constant):
            require(identical(b, subject, const(constant)))
        case ast.MatchAs(inner, name):
            return (match_pattern(b, scope, inner, subject, failed) if inner else {}) | (
                {name: subject} if name else {}
            )
        case ast.MatchStar(name):
            return {name: subject} if name else {}
        case ast.MatchSequence(items) if not is_object(subject):
            require(const(issubclass(subject.cls, Sequence) and not issubclass(subject.cls, (str, bytes, bytearray))))
            if not spans.is_row(b, subject) and subject.cls.__module__ not in ("builtins", "collections"):
                raise subject.type.lacks("a sequence pattern on")
            star = next((n for n, item in enumerate(items) if isinstance(item, ast.MatchStar)), None)
            size = b.run(len, subject)
            require(
                binary(b, operator.eq, size, const(len(items)))
                if star is None
                else binary(b, operator.ge, size, const(len(items) - 1))
            )
            parts = [*zip(items, operators.unpacked(b, subject, len(items), star), strict=True)]
        case ast.MatchMapping(keys, items, None) if not is_object(subject):
            require(const(issubclass(subject.cls, Mapping)))
            for key, item in zip(keys, items, strict=True):
                found = b.call(get_attribute(b, subject, "get"), [evaluate(b, scope, key), const(MISSING)], {})
                parts.append((item, dispatch(b, found, lambda each: failed.jump() if each == const(MISSING) else each)))
        case ast.MatchClass(name, positional, keywords, by_keyword) if is_const(cls := evaluate(b, scope, name)):
            require(b.run(isinstance, subject, cls))
            attributes = getattr(cls.obj, "__match_args__", ())
            if positional and not attributes and issubclass(cls.obj, MATCH_THEMSELVES):
                parts, positional = [(positional[0], subject)], positional[1:]
            named = [*attributes[: len(positional)], *keywords]
            if len(positional) > len(attributes) or len({*named}) < len(named):
                b.throw(TypeError)
            bound: Keywords = {}
            for attribute, item in zip(named, [*positional, *by_keyword], strict=True):
                bound |= match_pattern(b, scope, item, get_attribute(b, subject, attribute, failed.jump), failed)
            return bound | _match_all(b, scope, parts, failed)
        case _:
            raise Unsupported(f"the pattern `{ast.unparse(pattern)}` does not compile here", "test with `if`")
    return _match_all(b, scope, parts, failed)


def _match_all(b: Builder, scope: Scope, parts: list[tuple[ast.pattern, Value]], failed: Junction) -> Keywords:
    return {name: value for part in parts for name, value in match_pattern(b, scope, *part, failed).items()}
