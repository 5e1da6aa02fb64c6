"""Choosing, for one board, which views of a collection to follow, and from which end to search.

The three best views for a board leave half as many nodes as three that merely have great estimates at its start, and
the two directions often differ several times over. Small random samples of the search tell both.
"""

from statistics import fmean

import numpy as np

from fewest.tiles.tuned.kernels.records import (
    DISTANCE_MASK,
    MAX_TRACKS,
    SAMPLE,
    WALK,
    Array,
    Guide,
    Record,
    Survey,
)
from fewest.tiles.tuned.kernels.sampling import locate_all, sample_search
from fewest.tiles.tuned.loading import Tables

# A sample's error falls only slowly with its width, so surveys take an ever smaller share of the work.
WIDTH_POWER, WIDTH_SCALE, LEAST_WIDTH, MOST_WIDTH = 2 / 3, 1 / 400, 8, 600
LEAST_NODES, GROWTH = 100_000, 3  # the next survey is due once the work has grown so much
LEAST_SPARE = 3  # a smaller search says little about those to come
ROUNDS, HASTY_ROUNDS = MAX_TRACKS + 1, MAX_TRACKS  # in the better direction; the other gets two fewer


class Surveyor:
    """Keeps the views, the direction and the next pause of a board, which is an `ATTEMPT`, up to date."""

    def __init__(self, held: Tables, board: Record) -> None:
        """Views that have not been chosen yet are chosen by their estimates."""
        self._board, tiles = board, board["tiles"][: held.guide.cells]
        cells = tiles.argsort().astype(np.uint8)
        backward = held.towards(int(cells[held.guide.blank])).guide  # whose tiles are named by their start cells
        self._ends = _End(held.guide, cells, board["views"][0]), _End(backward, tiles, board["views"][1])

    def survey(self, spent: int) -> None:
        """Between two passes. `spent` nodes were generated before those that the board has counted."""
        board, ends = self._board, self._ends
        nodes, estimate = spent + int(board["generated"]), max(end.estimate for end in ends)
        width = int(min(max(LEAST_WIDTH, WIDTH_SCALE * nodes**WIDTH_POWER), MOST_WIDTH))
        board["bound"] = max(board["bound"], estimate)
        memory, bound = Survey.allocate(width), max(int(board["bound"]), estimate + 2 * LEAST_SPARE)
        rounds = HASTY_ROUNDS if width == LEAST_WIDTH else ROUNDS
        forward, backward = (fmean(end.improve(memory, bound) for _ in range(rounds - 2)) for end in ends)
        board["backward"] = backward < forward
        for _ in range(2):
            ends[backward < forward].improve(memory, bound)
        board["pause_at"] = max(LEAST_NODES, GROWTH * nodes) - spent


class _End:
    """The search from one end of a board, where `cells[tile]` is the cell that a tile stands on."""

    def __init__(self, guide: Guide, cells: Array, views: Array) -> None:
        self._guide, self._views = guide, views
        walks = np.empty(len(guide.patterns), WALK)
        walks["pattern"] = np.arange(len(walks))
        locate_all(guide, walks, cells)
        distances = walks["entry"][guide.views["patterns"]] & DISTANCE_MASK
        self._estimates = distances.sum(axis=1, where=np.arange(distances.shape[1]) < guide.views["size"][:, None])
        self.estimate = int(self._estimates.max())
        self._root = np.empty(1, SAMPLE)
        root, count = self._root[0], len(guide.views)
        root["weight"], root["state"], root["view_count"] = 1, cells[guide.blank], count
        root["tiles"][: len(cells)], root["views"][:count] = cells.argsort(), np.arange(count)
        root["entries"][: len(walks)] = walks["entry"]
        if not views.any():
            views[::-1] = np.resize(np.argsort(-self._estimates, kind="stable"), MAX_TRACKS)

    def improve(self, memory: Survey, bound: int) -> float:
        """Swap the view that was chosen longest ago for the best one, which may be itself.

        Returns about how many nodes a full pass would then expand.
        """
        count, views = len(self._estimates), self._views
        self._root["spare"][0, :count] = (bound - self._estimates) // 2
        sample_search(self._guide, memory, self._root, views[1:])
        best = memory.sizes[:count].argmin()
        views[:] = *views[1:], best
        return float(memory.sizes[best])
