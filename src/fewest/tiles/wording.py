"""One board and one move as text."""

from fewest.show.languages import Language
from fewest.tiles.board import Tiles, tile_name
from fewest.tiles.rules import Move, Push


def board_text(board: Tiles, cols: int, alphabet: str = "") -> str:
    return "\n".join(row.rstrip() for row in rows_of(board, cols, alphabet))


def move_text(move: Move | Push, language: Language) -> str:
    text = language.say("tile move", tile=move.tile, direction=language.say(move.direction))
    return language.translate(move.worded(text)) if isinstance(move, Push) else text


def rows_of(board: Tiles, cols: int, alphabet: str) -> list[str]:
    width = 1 if alphabet else len(str(max(len(board) - 1, *board)))
    cells = [f" {tile_name(tile, alphabet) if tile else '':>{width}} " for tile in board]
    return ["".join(cells[first : first + cols]) for first in range(0, len(cells), cols)]
