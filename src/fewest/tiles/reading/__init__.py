"""Boards and goals as people write them.

A text goes through these steps, one a file:

lines     What each line holds: tiles, a size or a title.
letters   Tiles that are named by letters become numbers.
headings  The heading and the index column of a table are set aside.
sizes     So are the numbers that announce a board, such as its size.
strays    Words that stand where tiles should are a fault, and no title.
layout    Where each board begins and ends, and which is a goal. `one_line` finds the rows within a line.
checks    Whether the tiles make a board, and if not, why.
"""

from fewest.tiles.reading.parsing import (
    DEFAULT_GOAL,
    BoardLike,
    goal_for,
    goal_name,
    goal_shape,
    in_file,
    parse_board,
    parse_goal,
    parse_start,
    read,
    read_boards,
)

__all__ = [
    "DEFAULT_GOAL",
    "BoardLike",
    "goal_for",
    "goal_name",
    "goal_shape",
    "in_file",
    "parse_board",
    "parse_goal",
    "parse_start",
    "read",
    "read_boards",
]
