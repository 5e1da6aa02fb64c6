"""Finding the views that make one board's search smallest, from a random sample of that search.

A sample is drawn layer by layer, and each node that is kept stands for those that were not (Knuth, 1975; Chen, 1992).
It is bounded by all of the chosen views but one, and counts how many nodes each other view would leave in its place.
"""

import numpy as np

from fewest.engine.primitives import pointer, prefetch
from fewest.tiles.compiling import SURVEYING
from fewest.tiles.tuned.kernels.entries import (
    after_move,
    bit_address,
    distance_of,
    edge_address,
    follow,
    link_of,
    read_edge,
    rises,
)
from fewest.tiles.tuned.kernels.locating import locate
from fewest.tiles.tuned.kernels.moves import new_cell, slide
from fewest.tiles.tuned.kernels.records import MAX_DEPTH, PRUNED, Array, Guide, Record, Survey, signed, unsigned

# Nodes are drawn in proportion to their subtrees, which grow about so much with each spare move.
IMPORTANCE = 4.5 ** np.arange(MAX_DEPTH // 2 + 1)
GOLDEN_RATIO = 0.6180339887  # its multiples spread evenly


@SURVEYING.kernel
def locate_all(guide: Guide, walks: Array, cells: Array) -> None:
    locate(guide, walks, cells)


@SURVEYING.kernel
def sample_search(guide: Guide, survey: Survey, root: Array, kept_views: Array) -> None:
    """Fill in the survey's sizes, for a search from the root that follows `kept_views` and one more."""
    survey.layers[0, 0], count, width = root[0], 1, survey.layers.shape[1] - 1
    for view in range(len(guide.views)):
        survey.sizes[view] = 0
    for depth in range(MAX_DEPTH):
        if not count:
            break
        parents, children = survey.layers[depth % 2], survey.layers[1 - depth % 2]
        listed, importance = _list_candidates(guide, survey, parents[:count], kept_views)
        share = importance / width if listed > width else 0.0
        survey.phase[0] = drawn = (survey.phase[0] + GOLDEN_RATIO) % 1
        count = 0
        for candidate in survey.candidates[:listed]:  # systematic sampling
            chance = candidate.importance / max(share, candidate.importance)
            drawn += chance
            if drawn >= 1:
                drawn -= 1
                children[count] = parents[candidate.parent]
                children[count].weight /= chance
                _advance(guide, survey, children[count], candidate.move)
                count += 1


def _list_candidates(guide: Guide, survey: Survey, parents: Array, kept_views: Array) -> tuple[int, float]:
    count, total = 0, 0.0
    for number in range(len(parents)):
        parent = parents[number]
        for direction in range(4):
            move = guide.pruning[4 * parent.state + direction]
            spare = _spare_after(guide, parent, move, kept_views) if move != PRUNED else -1
            if spare >= 0:
                candidate = survey.candidates[count]
                candidate.parent, candidate.move = number, move
                candidate.importance = parent.weight * IMPORTANCE[spare]
                count, total = count + 1, total + candidate.importance
    return count, total


def _spare_after(guide: Guide, sample: Record, move: int, views: Array) -> int:
    least = MAX_DEPTH
    for view in views:
        number = guide.owners[view, sample.tiles[new_cell(move)]]
        pattern, entry = guide.patterns[number], sample.entries[number]
        has_risen = distance_of(after_move(guide, pattern, entry, move)) > distance_of(entry)
        least = min(least, signed(sample.spare[view]) - has_risen)
        if least < 0:
            break
    return least


def _advance(guide: Guide, survey: Survey, sample: Record, move: int) -> None:
    """Make a move in the views that are left, and count the sample for those that let it by."""
    tile, entries, addresses, count = sample.tiles[new_cell(move)], sample.entries, survey.addresses, 0
    slide(guide, sample, sample, move)
    for index in range(sample.view_count):
        survey.patterns[unsigned(count)] = number = guide.owners[sample.views[index], tile]
        count += addresses[number] == 0
        addresses[number] = 1
    patterns = survey.patterns[:count]
    for number in patterns:  # each loop starts the fetches that the next one needs
        pattern = guide.patterns[number]
        addresses[number] = edge_address(guide, pattern, entries[number], link_of(pattern, move))
        prefetch(pointer(addresses[number], np.uint8), 0)
    for number in patterns:
        entries[number] = follow(guide, guide.patterns[number], entries[number], read_edge(addresses[number]))
        addresses[number] = bit_address(guide.patterns[number], entries[number])
        prefetch(pointer(addresses[number], np.uint8), 0)
    for number in patterns:
        survey.rises[number] = rise = rises(addresses[number], entries[number])
        entries[number] += 2 * rise - 1
        addresses[number] = 0
    kept = 0
    for index in range(sample.view_count):
        sample.views[unsigned(kept)] = view = sample.views[index]
        sample.spare[view] = spare = sample.spare[view] - survey.rises[guide.owners[view, tile]]
        survey.sizes[view] += sample.weight * (spare >= 0)
        kept += spare >= 0
    sample.view_count = kept
