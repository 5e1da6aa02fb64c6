"""Which presenter shows a puzzle."""

from typing import Any

from fewest import river, tiles
from fewest.show.languages import Language
from fewest.show.presenter import Draw, DrawnPresenter, Presenter
from fewest.show.river_scene import RiverPresenter
from fewest.show.tile_scene import TilePresenter


def presenter_of(puzzle: Any, language: Language, draw: Draw | None = None) -> Presenter:
    own = {river.Puzzle: RiverPresenter, tiles.Puzzle: TilePresenter}.get(type(puzzle), Presenter)(puzzle, language)
    return own if draw is None else DrawnPresenter(own, draw)
