"""What each line of a text holds: tiles, a size or a title."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from reprlib import repr as brief

from fewest.messages import Message
from fewest.tiles.board import ANY, Shape, Tiles, is_complete

BLANKS = ("_", "__", "x", "xx", "*", ".", "-", "--", "b", "blank", "none", "null", "nan", "na", "<na>", "\u25a1")
MAX_LINE_LENGTH = 500_000  # for each row or board that it marks; a 100x100 board takes about 50,000
FEWEST_CELLS = 4  # that a line must list to be taken for a board amid other words

# These stay uncompiled until used: a board on the command line needs hardly any, and compiling takes milliseconds.
WORD = r"""[^\s,;/|()\[\]{}"'`\u2018\u2019\u201c\u201d\u2500-\u257f\ufeff\u200b\x1a]+"""
NUMBER = r"(-1|\d{1,9})(\.\d*)?([eE][-+]\d\d)?"  # NumPy saves whole numbers as 8.000e+00
SPREADSHEET_ERROR = r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)"
COMMENT = r"((?<![A-Za-z]{2} )#|#(?!\d)|(?<!\S)//).*"  # but not "Board #1"
BORDER = r"[-+=|:~*\u2500-\u257f][-+=|:~*\s\u2500-\u257f]{2,}"
LABEL = r"\s*+(?:([^:=]{0,200})[:=]|\(?\d++\)|[a-z]\)|\d++\.(?!\d)|[-*\u2022] (?=[\[(]))"
SIZE = r"(?i)\W*+(?:size\W*+)?(\d{1,9})\s*+(?:x|\u00d7|by)\s*+(\d{1,9})\W*+"
SIZE_LABEL = r"(?i)\W*+(size|n)\W*+"
LABEL_END = r"([ _](state|board|position|configuration))?( ?\d+)?\W*+"
GOAL_LABEL = r"(?i)\W*+(goal|target|final|end|objetivo|estado final)" + LABEL_END
START_LABEL = r"(?i)\W*+(start|starting|initial|in[ií]cio|estado inicial)" + LABEL_END
ASIDE = r"\((?=[^()\[\]]{0,99}[A-Za-z]{2})[^()\[\]]{0,99}\)|\b\d\d?/\d\d?/\d{4}\b|#\d+"  # "(22 moves)", a date, "#1"
BARE_DIGITS = r"(?!\d+\.0*$|-\d$)[\d_xXbB*.?\-]{2,10}"
HYPHENATED = r"(\d{1,3}|[_xXbB?])(-(\d{1,3}|[_xXbB?]))++"
NUMBER_A_LINE = r"\[(?:[ \t]*+\r?\n[ \t]*+\d++,?){2,}+\s*+\]"  # a list as `json.dump` indents it
BETWEEN_BOARDS = r"(?<=\]\]),\s*(?=\[\[)"
OTHER_LINE_ENDS = (*"\v\f\x1c\x1d\x1e\x85\u2028\u2029", "]],")  # those of `str.splitlines`, and a board in brackets
SEPARATORS_TO_SPACES = bytes.maketrans(b',;/|[]\t"', b" " * 8)


class _TileNumbers(dict[str, int]):
    """Looking a word up is quicker than `int`, and covers the blank's other spellings."""

    def __missing__(self, word: str) -> int:
        if word.lower() in BLANKS:
            return 0
        if re.fullmatch(NUMBER, word) and float(word).is_integer():
            return int(float(word))
        raise KeyError(word)


_SPELLINGS = {spelling: tile for tile in range(100) for spelling in (str(tile), f"{tile:02}")}
_tile = _TileNumbers({**_SPELLINGS, "?": ANY}).__getitem__
_small_tile = {spelling.encode(): tile for spelling, tile in _SPELLINGS.items()}.__getitem__


@dataclass(slots=True)
class Line:
    """A line that is not empty. With no tiles, size, number or fault, it is a title."""

    number: int
    text: str = ""  # without its comment and label
    tiles: Tiles = ()
    name: str = ""  # the words before its tiles
    size: Shape | None = None  # "4x5" has tiles too, and the lines around it decide which is meant
    announced: int | None = None  # a lone number above a board
    fault: str = ""
    alphabet: str = ""  # if its tiles were letters
    after_gap: bool = False  # an empty line, a border or a label comes before it
    after_border: bool = False
    is_bare: bool = False  # its digits had nothing between them
    is_labelled: bool = False
    names_goal: bool = False
    names_start: bool = False

    @property
    def adjoins(self) -> bool:
        """Whether it may be in one table with the line above."""
        return self.after_border or not self.after_gap

    @property
    def has_tiles(self) -> bool:
        """Or was meant to."""
        return bool(self.tiles or self.fault)

    @property
    def is_title(self) -> bool:
        return not (self.has_tiles or self.announces)

    @property
    def announces(self) -> bool:
        return self.size is not None or self.announced is not None


def joined(lines: Sequence[Line]) -> list[int]:
    return [tile for line in lines for tile in line.tiles]


def is_list(rows: Sequence[Tiles]) -> bool:
    """In a grid, at most one row of each board is mostly tiles lower than its length. In a list, all are."""
    return sum(sorted(row)[len(row) // 2] < len(row) for row in rows if row) > sum(map(bool, rows)) / 2


def tile_of(word: str) -> int | None:
    try:
        return _tile(word)
    except KeyError:
        return None


def tiles_in(text: str) -> Tiles:
    """The tiles of a text that holds only tiles and separators."""
    return _plain_tiles(text) or tuple(map(_tile, re.findall(WORD, text)))


def lines_of(text: str) -> list[Line]:
    if "[" in text:
        text = re.sub(NUMBER_A_LINE, lambda found: " ".join(found[0].split()) + "\n" * found[0].count("\n"), text)
    lines: list[Line] = []
    after_gap, after_border = True, False
    for number, whole in enumerate(text.splitlines(), 1):
        for part in re.split(BETWEEN_BOARDS, whole) if "]]," in whole else (whole,):
            tiles = _plain_tiles(part) if len(part) <= MAX_LINE_LENGTH or _marks_many_boards(part) else ()
            if len(tiles) > 2 or (tiles and "/" not in part):  # "12/30" is bare digits
                lines.append(Line(number, part, tiles, after_gap=after_gap, after_border=after_border))
                after_gap = after_border = False
                continue
            found = list(_read(number, part)) if part else []
            if found:
                found[0].after_gap |= after_gap
                found[0].after_border = after_border
                lines += found
            after_border = not (found or after_gap) and bool(re.fullmatch(BORDER, part.strip()))
            after_gap = not found
    return lines


def line_count(text: str) -> int:
    """How many lines `lines_of` would find, give or take one, without the time and memory that it takes."""
    return max(text.count("\n"), text.count("\r")) + sum(map(text.count, OTHER_LINE_ENDS))


def _marks_many_boards(text: str) -> bool:
    """`json.dump` puts a whole list of boards on one line."""
    return len(text) <= MAX_LINE_LENGTH * (text.count("]") + text.count("/"))


def _plain_tiles(text: str) -> Tiles:
    """The quick way with nearly every line, which is numbers between plain separators. Any other gives ()."""
    words = text.encode(errors="replace").translate(SEPARATORS_TO_SPACES).split()
    try:
        return tuple(map(_small_tile, words))
    except KeyError:  # among a few words, a long number may be bare digits
        is_plain = len(words) > FEWEST_CELLS and b"".join(words).isdigit() and max(map(len, words)) < 9
        return tuple(map(int, words)) if is_plain else ()


def _read(number: int, text: str) -> Iterator[Line]:
    """Nothing for a comment or a border, and two lines for a size with its board."""
    if len(text) > MAX_LINE_LENGTH:
        fault = Message(
            "board-long-line",
            "it is not a board, and longer than the limit of {most:,} characters",
            most=MAX_LINE_LENGTH,
        )
        yield Line(number, fault=fault)
        return
    if "#" in text and (error := re.search(SPREADSHEET_ERROR, text)):
        yield Line(number, fault=not_a_tile(error[0]))
        return
    text = re.sub(COMMENT, "", text) if "#" in text or "//" in text else text
    if not re.search(WORD, text) or re.fullmatch(BORDER, text.strip()):
        return
    label = re.match(LABEL, text)
    name = (label[1] or "") if label else ""
    if len(re.findall(r"\d+", name)) > 5:  # the board comes first, and a remark follows
        label, text, name = None, name, ""
    line = _read_words(number, text[label.end() :] if label else text)
    line.after_gap = line.is_labelled = bool(label)
    line.names_goal = bool(re.fullmatch(GOAL_LABEL, name or line.name or text))
    line.names_start = bool(re.fullmatch(START_LABEL, name or line.name or text))
    if size := _size_in(name):
        yield Line(number, size=size)
    elif name and label and re.fullmatch(r"\W*+\d{1,3}\W*+", rest := text[label.end() :]):  # "size: 3" or "moves: 22"
        side = int(re.sub(r"\D", "", rest))
        line.text, line.tiles, line.is_bare = "", (), False
        line.size = Shape(side, side) if re.fullmatch(SIZE_LABEL, name) else None
    yield line


def _read_words(number: int, text: str) -> Line:
    if not re.search(r"\d", text) and not re.fullmatch(r"[\W_]*\?[\W_]*\?[\W_]*|(\s*+[_?]\s)++\s*+[_?]\s*+", text):
        return Line(number, text)
    size = _size_in(text)
    spaced = _space_digits(text)
    if size and spaced.count(" ") == 8 and len(set(spaced)) > 8:  # "8672543x1"
        size = None
    if size and len(text.strip()) > 3 and not re.fullmatch(r"\W*+\d+\s+[xX]\s+\d+\W*+", text):  # "4 x 5" may be a row
        return Line(number, size=size)
    try:
        return Line(number, spaced, tiles_in(spaced), size=size, is_bare=spaced is not text)
    except KeyError:
        line = _read_prose(number, re.sub(ASIDE, " ", spaced))
        line.text = line.text or text
        return line


def _read_prose(number: int, text: str) -> Line:
    """A line with words that are not tiles is a board with a name or remark, a mistyped board, or a title."""
    words = list(re.finditer(WORD, text))
    tiles = [word for word in words if tile_of(word[0]) is not None]
    others = [word for word in words if tile_of(word[0]) is None]
    if len(tiles) >= FEWEST_CELLS:
        start, end = tiles[0].start(), tiles[-1].end()
        if all(len(word[0]) > 1 and word[0][0].isalpha() and not start < word.start() < end for word in others):
            return Line(number, text[start:end], tiles_in(text[start:end]), name=text[:start], after_gap=True)
    if cell := _board_cell(text):
        return Line(number, cell, tiles_in(cell), after_gap=True)
    numbers = sum(word[0][-1].isdecimal() for word in tiles)
    for word in (word[0] for word in others):
        among_numbers = numbers > len(words) / 2 or (numbers == len(words) / 2 and len(word) == 1)
        if among_numbers or (len(word) > 8 and sum(not letter.isdecimal() for letter in word) < 2):
            return Line(number, fault=not_a_tile(word))
    return Line(number)


def _board_cell(text: str) -> str | None:
    """The cell of a table's row that holds a whole board, where the other cells hold hardly any numbers."""
    numbers = len(re.findall(r"\d+", text))
    for cell in (cell for mark in '"\t;,' for cell in text.split(mark)):
        tiles = _plain_tiles(cell)
        if len(tiles) > max(FEWEST_CELLS, 0.7 * numbers) and is_complete(tiles):
            return cell
    return None


def not_a_tile(item: object) -> str:
    return Message(
        "board-not-a-tile",
        "{item} is not a tile; tiles are all whole numbers or all letters, and 0 is the blank",
        item=brief(item),
    )


def _space_digits(text: str) -> str:
    """Part the tiles of "867254301", "867/254/301" and "8-6-7-2-5-4-3-0-1". Other text is returned as it is."""
    words = re.findall(WORD, text)
    if words and all(re.fullmatch(HYPHENATED, word) for word in words):
        return "/".join(words).replace("-", " ")
    if len(words) > FEWEST_CELLS:
        return text
    for word in words:
        if word.count("-") > 2 and re.fullmatch(HYPHENATED, word):
            return word.replace("-", " ")
        if len(word) == 9 and re.fullmatch(BARE_DIGITS, word):
            return " ".join(word)
    if not words or not all(len(word) == len(words[0]) and re.fullmatch(BARE_DIGITS, word) for word in words):
        return text
    digits = "".join(words)
    if len(words) == 1:
        return " ".join(digits) if len(digits) > 2 and not digits.endswith("00") else text  # "100" is a size
    is_board = len(words[0]) > 2 and ("?" in digits or is_complete([_tile(digit) for digit in digits]))
    are_rows = text.count("/") == len(words) - 1 and all(word.strip("0") for word in words)  # not "01/02/00"
    return "/".join(map(" ".join, words)) if is_board or are_rows else text


def _size_in(text: str) -> Shape | None:
    size = re.fullmatch(SIZE, text)
    return Shape(int(size[1]), int(size[2])) if size else None
