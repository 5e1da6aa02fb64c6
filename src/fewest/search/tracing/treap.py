"""A sorted tree that is never changed: an update copies one branch, so every earlier version stays whole."""

from collections.abc import Iterator
from typing import Any, TypeAlias

# (key, rank, item, lower keys, higher keys), or None. Ranks are random and highest at the root, which keeps it shallow.
Tree: TypeAlias = "tuple[Any, float, Any, Tree, Tree] | None"


def inserted(tree: Tree, key: Any, rank: float, item: Any) -> Tree:
    if tree is None or rank > tree[1]:
        return key, rank, item, *_split(tree, key)
    own_key, own_rank, own_item, lower, higher = tree
    if key < own_key:
        return own_key, own_rank, own_item, inserted(lower, key, rank, item), higher
    return own_key, own_rank, own_item, lower, inserted(higher, key, rank, item)


def removed(tree: Tree, key: Any) -> Tree:
    assert tree is not None
    own_key, rank, item, lower, higher = tree
    if key == own_key:
        return _joined(lower, higher)
    if key < own_key:
        return own_key, rank, item, removed(lower, key), higher
    return own_key, rank, item, lower, removed(higher, key)


def items(tree: Tree, backwards: bool = False) -> Iterator[Any]:
    if tree is not None:
        _, _, item, lower, higher = tree
        yield from items(higher if backwards else lower, backwards)
        yield item
        yield from items(lower if backwards else higher, backwards)


def _split(tree: Tree, key: Any) -> tuple[Tree, Tree]:
    if tree is None:
        return None, None
    own_key, rank, item, lower, higher = tree
    if own_key < key:
        below, above = _split(higher, key)
        return (own_key, rank, item, lower, below), above
    below, above = _split(lower, key)
    return below, (own_key, rank, item, above, higher)


def _joined(lower: Tree, higher: Tree) -> Tree:
    if lower is None or higher is None:
        return lower or higher
    if lower[1] > higher[1]:
        return *lower[:4], _joined(lower[4], higher)
    return *higher[:3], _joined(lower, higher[3]), higher[4]
