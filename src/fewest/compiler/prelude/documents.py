"""`json.dumps` and `json.loads`, by which people make a key, or a copy, of nested dicts and lists."""

import json
from typing import Any

from fewest.compiler.core.registry import implements, inlined, outlined
from fewest.compiler.prelude.text import text
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.protocols import never_caught, python
from fewest.compiler.types.sequences.shuffled import any_order, collect, is_shuffled, mind_order_if
from fewest.compiler.types.sequences.spans import at, part

END = "\0"


@implements(json.dumps)
@inlined
def _dumps(obj: Any, *, sort_keys: bool = False, separators: Any = None) -> str:
    comma, colon = (", ", ": ") if separators is None else separators
    pieces: list[str] = []
    _write(pieces, obj, sort_keys, comma, colon)
    return "".join(pieces)


@outlined
def _write(pieces: list[str], value: Any, sort_keys: bool, comma: str, colon: str) -> None:
    if value is None:
        pieces += "null"
    elif type(value) is bool:
        pieces += "true" if value else "false"
    elif type(value) is int:
        pieces += repr(value)
    elif type(value) is str:
        _write_text(pieces, text(value))
    elif type(value) is dict:
        _write_dict(pieces, value, sort_keys, comma, colon)
    elif type(value) is list or type(value) is tuple:
        pieces.append(text("["))
        for position, item in enumerate(value):
            if position:
                pieces += comma
            _write(pieces, item, sort_keys, comma, colon)
        pieces.append(text("]"))
    else:
        pieces += text(python(json.dumps, value, sort_keys=sort_keys, separators=(comma, colon)))


@inlined
def _write_dict(pieces: list[str], entries: Any, sort_keys: bool, comma: str, colon: str) -> None:
    mind_order_if(is_shuffled(entries) and not sort_keys)
    keys, numbers = collect(any_order(entries)), range(len(entries))
    pieces.append(text("{"))
    for position, number in enumerate(sorted(numbers, key=lambda number: keys[number]) if sort_keys else numbers):
        key, item = at(entries, number)
        if position:
            pieces += comma
        unsupported_unless(type(key) is str or type(key) is int)
        _write_text(pieces, text(str(key)))
        pieces += colon
        _write(pieces, item, sort_keys, comma, colon)
    pieces.append(text("}"))


@inlined
def _is_plain(letter: str) -> bool:
    return 32 <= ord(letter) < 127 and letter != '"' and letter != "\\"


@outlined
def _write_text(pieces: list[str], whole: str) -> None:
    if all(map(_is_plain, whole)):
        pieces.append(text('"'))
        pieces += whole
        pieces.append(text('"'))
    else:
        pieces += text(python(json.dumps, whole))


@implements(json.loads)
@inlined
def _loads(s: Any) -> Any:
    if type(s) is not str:
        return python(json.loads, s)
    document = text(s) + END
    value, end = never_caught(_read, document, _after_spaces(document, 0))
    unsupported_unless(end == len(document) - 1)
    return value


@inlined
def _after_spaces(document: str, position: int) -> int:
    while ord(at(document, position)) in (32, 9, 10, 13):
        position += 1
    return position


@outlined
def _read(document: str, start: int) -> tuple[Any, int]:
    """A value, and where the next thing begins. Python says what is wrong with a document."""
    position = _after_spaces(document, start)
    first = at(document, position)
    value: Any = None
    if first == '"':
        value, position = _read_text(document, position)
    elif first == "[":
        value, position = _read_list(document, position)
    elif first == "{":
        value, position = _read_dict(document, position)
    elif document.startswith("true", position):
        value, position = True, position + 4
    elif document.startswith("false", position):
        value, position = False, position + 5
    elif document.startswith("null", position):
        position += 4
    else:
        value, position = _read_number(document, position)
    return value, _after_spaces(document, position)


@inlined
def _read_list(document: str, start: int) -> tuple[Any, int]:
    items: list[Any] = []
    position = _after_spaces(document, start + 1)
    while at(document, position) != "]":
        unsupported_unless(not items or at(document, position) == ",")
        item, position = _read(document, position + bool(items))
        items.append(item)
    return items, position + 1


@inlined
def _read_dict(document: str, start: int) -> tuple[Any, int]:
    entries: dict[str, Any] = {}
    position = _after_spaces(document, start + 1)
    while at(document, position) != "}":
        unsupported_unless(not entries or at(document, position) == ",")
        key, position = _read_text(document, _after_spaces(document, position + bool(entries)))
        unsupported_unless(at(document, position := _after_spaces(document, position)) == ":")
        entries[key], position = _read(document, position + 1)
    return entries, position + 1


@outlined
def _read_text(document: str, start: int) -> tuple[str, int]:
    unsupported_unless(at(document, start) == '"')
    end = start + 1
    while _is_plain(at(document, end)):
        end += 1
    if at(document, end) == '"':
        return part(document, start + 1, end), end + 1
    found = python(json.decoder.scanstring, document, start + 1)  # type: ignore[attr-defined]
    return text(found[0]), int(found[1])


@inlined
def _read_number(document: str, start: int) -> tuple[Any, int]:
    first = end = start + (at(document, start) == "-")
    while 48 <= ord(at(document, end)) < 58:
        end += 1
    unsupported_unless(end == first + 1 or (end > first and at(document, first) != "0"))
    if at(document, end) not in ".eE":
        return int(part(document, start, end)), end
    while at(document, end) in "0123456789.eE+-":
        end += 1
    return float(python(json.loads, part(document, start, end))), end
