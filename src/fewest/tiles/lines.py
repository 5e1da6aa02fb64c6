"""What one line of text says: a size, a title, or tiles."""

import re
from collections.abc import Iterator
from reprlib import repr as brief
from typing import NamedTuple

from fewest.tiles.board import Shape, is_complete

BLANKS = ("_", "__", "x", "xx", "*", ".", "-", "--", "b", "blank", "none", "null", "□")
WORD = re.compile(r"""[^\s,;/|()\[\]{}"'`\u2018\u2019\u201c\u201d\u2500-\u257f\ufeff\u200b]+""")
NUMBER = re.compile(r"-?\d{1,9}(?=(\.0*)?$)")
COMMENT = re.compile(r"#.*|(?:^|(?<=\s))//.*")
RULE = re.compile(r"[\s,;\"]*|[-+=|:~\s\u2500-\u257f]{3,}|\W*[\[\]()`]\W*")  # an empty row, a border or a bracket
LABEL = re.compile(r"\s*(?:(?P<name>[^:=]*)[:=]|\(?\d+\)(?!,)|\d+\.(?!\d)|[-*•](?=\s+[\[(]))")
SIZE = re.compile(r"\W*(?:size\W*)?(\d{1,9})\s*(?:x|\u00d7|by)\s*(\d{1,9})\W*", re.IGNORECASE)
SIZE_LABEL = re.compile(r"\W*(size|n)\W*", re.IGNORECASE)
GOAL_LABEL = re.compile(r"\W*(goal|target|final)( state| board)?\W*", re.IGNORECASE)
BARE_DIGITS = re.compile(r"[\d_xX*.\-]{2,10}")
BETWEEN_BRACKETS = re.compile(r"[\])}][\s,;]*[\[({]")
ROW_SEPARATORS = ("/", ";", "|")
WEAK_SEPARATORS = ("\t", ",", "  ", " ")  # they part rows only where the rows come out alike
FEWEST_CELLS = 4  # of a board that is written as a flat list


class _TileNumbers(dict[str, int]):
    """Looking a word up is quicker than `int`, and covers the blank's other spellings."""

    def __missing__(self, word: str) -> int:
        if word.lower() in BLANKS:
            return 0
        if number := NUMBER.match(word):
            return int(number[0])
        raise KeyError(word)


_tile = _TileNumbers({spelling: tile for tile in range(100) for spelling in (str(tile), f"{tile:02}")}).__getitem__


class Line(NamedTuple):
    """A line with no rows, size or fault is a title, unless it is a gap."""

    number: int
    rows: list[list[int]]
    text: str = ""  # without its label and comment
    size: Shape | None = None
    fault: str = ""
    heads: bool = False  # it has a title or a label, so a new board begins here
    is_goal: bool = False


def tile_of(word: str) -> int | None:
    try:
        return _tile(word)
    except KeyError:
        return None


