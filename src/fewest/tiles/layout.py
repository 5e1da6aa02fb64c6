"""Where each board of a text begins and ends."""

import re
from collections.abc import Iterator

from fewest.errors import InputError
from fewest.tiles.board import Board, Shape, board_of_list, board_of_rows


def boards_in(text: str, shape: Shape | None) -> Iterator[tuple[int, Board | InputError]]:
    for number, line in enumerate(text.strip().splitlines() or [""], 1):
        rows = [[int(word) for word in re.findall(r"\d+", row)] for row in line.split("/")]
        try:
            yield number, board_of_rows(rows) if len(rows) > 1 else board_of_list(rows[0], shape)
        except InputError as error:
            yield number, error
