"""`logging`. A call that is switched off does nothing, and one that is not is left to Python."""

import logging
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import implements, union_primitive
from fewest.compiler.core.values import NONE, Unsupported, Value, const
from fewest.compiler.types.choices import each_member

LEVELS = {"debug": logging.DEBUG, "info": logging.INFO, "warning": logging.WARNING, "error": logging.ERROR}


@implements(logging.Logger.isEnabledFor)
@union_primitive
def _is_enabled(b: Builder, logger: Value, level: Value) -> Value:
    def ask(logger: Value, level: Value) -> Value:
        return const(b.unit.outside.read("the level of logging", logging.Logger.isEnabledFor, logger.obj, level.obj))

    return each_member(b, logger, lambda one: each_member(b, level, lambda each: ask(one, each)))


@implements(logging.Logger.log)
@union_primitive
def _log(b: Builder, logger: Value, level: Value, /, *args: Value, **keywords: Value) -> Value:
    if _is_enabled(b, logger, level) != const(False):
        raise Unsupported("this is logged, which Python does", "raise the logger's level")
    return NONE


@implements(logging.log)
@union_primitive
def _log_to_root(b: Builder, level: Value, /, *args: Value, **keywords: Value) -> Value:
    root = _logger(b)
    if not b.unit.outside.read("the handlers of logging", logging.Logger.hasHandlers, root.obj):
        raise Unsupported("this sets up logging", "call logging.basicConfig() before the search")
    return _log(b, root, level)


@implements(logging.getLogger)
@union_primitive
def _logger(b: Builder, name: Value = NONE) -> Value:
    def find(each: Value) -> Value:
        return const(b.unit.outside.read("a logger", logging.getLogger, each.obj))

    return each_member(b, name, find)


def _register(name: str, level: Value) -> None:
    def of_logger(b: Builder, logger: Value, /, *args: Value, **keywords: Value) -> Any:
        return _log(b, logger, level)

    implements(getattr(logging.Logger, name))(union_primitive(of_logger))
    implements(getattr(logging, name))(union_primitive(lambda b, *args, **keywords: _log_to_root(b, level)))


for _name, _level in LEVELS.items():
    _register(_name, const(_level))
