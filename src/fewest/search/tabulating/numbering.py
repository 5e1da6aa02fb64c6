"""Ranks any set of rows of one length from 0 on, with no gaps, by its smallest decision diagram.

A row is a path of edges, one for each item, and rows that can end in the same ways share a node. An edge says how many
rows its node's earlier edges lead to, so these add up to a row's place in sorted order. Sets with a rule to them, such
as all the ways to place some tiles, need few nodes.
"""

from collections.abc import Sequence
from typing import Any

NO_EDGE, END = -1, 0  # an edge, and the node at which all paths end
NODE_BITS = 32  # of an edge; above them are the rows that it passes
NODE = (1 << NODE_BITS) - 1


class Diagram:
    """A node is where its edges start, one for each item of the alphabet. The root is the last."""

    def __init__(self, alphabet: list[Any], edges: list[int], size: int) -> None:
        self.alphabet, self.edges, self.size, self._root = alphabet, edges, size, len(edges) - len(alphabet)
        self._digits = {item: digit for digit, item in enumerate(alphabet)}

    def rank(self, items: Sequence[Any]) -> int:
        node, rank = self._root, 0
        for item in items:
            digit = self._digits.get(item, -1)
            if digit < 0 or (edge := self.edges[node + digit]) == NO_EDGE:
                return -1
            node, rank = edge & NODE, rank + (edge >> NODE_BITS)
        return rank

    def items(self, rank: int) -> list[Any]:
        node, items = self._root, []
        while node != END:
            edges = self.edges[node : node + len(self.alphabet)]
            edge = max(edge for edge in edges if edge >> NODE_BITS <= rank)
            items.append(self.alphabet[edges.index(edge)])
            node, rank = edge & NODE, rank - (edge >> NODE_BITS)
        return items


def edges_of(columns: Sequence[Any], radix: int, most: int) -> list[int] | None:
    """Of sorted rows of digits, given as NumPy arrays by column. None if there would be more than `most`."""
    import numpy as np

    shared = np.zeros(len(columns[0]), np.uint8)  # the length of the start that each row shares with the one before
    for column in reversed(columns):
        shared[1:] = np.where(column[1:] == column[:-1], shared[1:] + 1, 0)
    tables, count, random = [np.full(radix, NO_EDGE)], radix, np.random.default_rng(0)
    # From the last level to the first: the first row of each distinct start, and the node to which that start leads.
    rows, nodes = np.arange(len(shared)), np.full(len(shared), END)
    for level in reversed(range(len(columns))):
        digits, is_first = columns[level][rows], shared[rows] < level
        is_first[0] = True
        parents, salts = np.cumsum(is_first) - 1, random.integers(1 << 63, size=len(tables[-1]))
        hashes = np.add.reduceat(salts[nodes - (count - len(salts)) + digits], np.flatnonzero(is_first))
        distinct, numbers = np.unique(hashes, return_inverse=True)
        if count + len(distinct) * radix > most:
            return None
        places, edges = numbers[parents] * radix + digits, rows - rows[is_first][parents] << NODE_BITS | nodes
        tables.append(table := np.full(len(distinct) * radix, NO_EDGE))
        table[places] = edges
        if (table[places] != edges).any():  # two nodes had one hash
            return None
        rows, nodes, count = rows[is_first], count + numbers * radix, count + len(table)
    return np.concatenate(tables).tolist()
