"""Tiles that are named by letters: A, B, C... from 1, or after the digits, as in hexadecimal.

A line of letters may also be a title, so the lines around it decide.
"""

import re
from collections.abc import Sequence
from itertools import groupby
from string import ascii_uppercase, digits

from fewest.tiles.board import ANY, is_complete
from fewest.tiles.reading.lines import WORD, Line, tiles_in

LETTERS, AFTER_DIGITS = "_" + ascii_uppercase, digits + ascii_uppercase
BLANK_MARKS = frozenset("0_*.-\u25a1")
SYMBOLS = frozenset(LETTERS + digits + "?") | BLANK_MARKS
LONGEST_LINE = 400  # that a board of single characters can take up


def number_letters(lines: list[Line], any_tiles: bool) -> None:
    """Rewrite the lines of each lettered board in numbers, and note their alphabet."""
    if not any(re.search("[A-Z]", _symbols(line)) for line in lines if not line.tiles):
        return
    for _, alike in groupby(lines, lambda line: len(_symbols(line))):
        _part_letters(list(alike), any_tiles)
    stands_alone = not any(max(line.tiles, default=0) > 0 for line in lines)
    for is_spaced, run in groupby(lines, _is_spaced):
        if is_spaced:
            _number_run(list(run), stands_alone)


def _symbols(line: Line) -> str:
    """The characters of a line that could each be a tile, if its words are all as long as each other."""
    text = line.text.upper()
    is_one_case = line.text.islower() or line.text.replace("x", "X") == text
    words = re.findall(WORD, text) if is_one_case and len(text) < LONGEST_LINE else []
    symbols = "".join(words)
    return symbols if len(set(map(len, words))) == 1 and SYMBOLS.issuperset(symbols) else ""


def _is_spaced(line: Line) -> bool:
    symbols = _symbols(line)
    return len(symbols) > 1 and bool(symbols.strip("-")) and len(symbols) == len(re.findall(WORD, line.text))


def _part_letters(alike: list[Line], any_tiles: bool) -> None:
    """Put spaces in "ABC/D_F/GEH", on one line or on several, where that makes a board."""
    for group in ([line] for line in alike) if len(_symbols(alike[0])) > 8 else [alike]:
        symbols = "".join(map(_symbols, group))
        if len(symbols) > 3 and _letters_in(symbols):
            is_board = is_complete(_numbers(symbols, _alphabet(symbols)))
            if is_board or (any_tiles and ("_" in symbols or "?" in symbols)):
                for line in group:
                    if not _is_spaced(line):
                        line.text = "/".join(map(" ".join, re.findall(WORD, line.text)))


def _number_run(run: list[Line], stands_alone: bool) -> None:
    texts = list(map(_symbols, run))
    if any(_letters_in(text) and _alphabet(text) == AFTER_DIGITS for text in texts):
        if len(set(re.findall("[A-Z]", "".join(texts)))) > 1:  # one letter among digits is a slip
            _rewrite(run, AFTER_DIGITS)
        return
    for alphabet, found in groupby(run, lambda line: _alphabet(_symbols(line))):
        group = list(found)
        symbols = "".join(map(_symbols, group))
        has_blank = "?" in symbols or not BLANK_MARKS.isdisjoint(symbols)
        if alphabet == LETTERS and _letters_in(symbols) and len(symbols) > 3 and (has_blank or stands_alone):
            _rewrite(group, LETTERS)


def _rewrite(group: Sequence[Line], alphabet: str) -> None:
    text = "".join(line.text for line in group)
    symbols = "".join(map(_symbols, group))
    number = {symbol: str(tile) for symbol, tile in zip(symbols, _numbers(symbols, alphabet), strict=True)}
    number["?"] = "?"
    for line in group:
        line.text = re.sub(WORD, lambda word: number[word[0].upper()], line.text)
        line.tiles, line.fault, line.size = tiles_in(line.text), "", None
        line.alphabet = alphabet.lower() if text.islower() else alphabet


def _numbers(symbols: str, alphabet: str) -> list[int]:
    """X is the blank where nothing else is, unless the letters reach that far."""
    has_blank = "?" in symbols or "W" in symbols or not BLANK_MARKS.isdisjoint(symbols)
    blanks = BLANK_MARKS if has_blank else {"X"}
    return [0 if symbol in blanks else ANY if symbol == "?" else max(0, alphabet.find(symbol)) for symbol in symbols]


def _alphabet(symbols: str) -> str:
    return AFTER_DIGITS if re.search("[1-9]", symbols) else LETTERS


def _letters_in(symbols: str) -> bool:
    """B and X alone are spellings of the blank."""
    return bool(re.search("[AC-WYZ]", symbols))
