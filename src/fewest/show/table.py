"""Rows of cells under headings, as text and as HTML."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from fewest.show.text import printable


class Column(NamedTuple):
    heading: str
    width: int  # known beforehand, so that each row can be printed as it comes
    is_number: bool = False


def text_line(columns: Sequence[Column], cells: Iterable[str]) -> str:
    padded = (
        (str.rjust if column.is_number else str.ljust)(printable(cell), column.width)
        for column, cell in zip(columns, cells, strict=True)
    )
    return "  ".join(padded).rstrip()


def html_table(columns: Sequence[Column], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        sides = ("right" if column.is_number else "left" for column in columns)
        tags = (
            f'<{tag} style="text-align:{side}">{escape(cell)}</{tag}>' for side, cell in zip(sides, cells, strict=True)
        )
        return f"<tr>{''.join(tags)}</tr>"

    head, body = line("th", [column.heading for column in columns]), "".join(line("td", row) for row in rows)
    return f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
