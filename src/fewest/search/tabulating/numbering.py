"""Ranks for patterns of one shape, by digits. The same lines rank one pattern, or a NumPy array of them."""

from collections.abc import Sequence
from math import perm, prod
from typing import Any


class ByPlace:
    """Each place gives a digit: which it has of the items that were met there."""

    def __init__(self, alphabets: list[list[Any]]) -> None:
        self.alphabets, self.size = alphabets, prod(map(len, alphabets))
        self.digits = [{item: digit for digit, item in enumerate(alphabet)} for alphabet in alphabets]

    def rank(self, items: Sequence[Any]) -> int:
        digits = [self.digits[place].get(item, -1) for place, item in enumerate(items)]
        return -1 if -1 in digits else self.combined(digits)

    def combined(self, digits: Sequence[Any]) -> Any:
        rank = 0
        for place, digit in enumerate(digits):
            rank = rank * len(self.digits[place]) + digit
        return rank

    def items(self, rank: int) -> list[Any]:
        items = []
        for alphabet in reversed(self.alphabets):
            rank, digit = divmod(rank, len(alphabet))
            items.append(alphabet[digit])
        return items[::-1]


class Distinct:
    """No item stands twice, as in the cells that some tiles are on."""

    def __init__(self, alphabet: list[Any], width: int) -> None:
        self.alphabet, self.width, self.size = alphabet, width, perm(len(alphabet), width)
        self.digits = {item: digit for digit, item in enumerate(alphabet)}

    def rank(self, items: Sequence[Any]) -> int:
        digits = [self.digits.get(item, -1) for item in items]
        return -1 if -1 in digits or len({*digits}) < len(digits) else self.combined(digits)

    def combined(self, digits: Sequence[Any]) -> Any:
        return _lehmer_rank(digits, len(self.digits))

    def items(self, rank: int) -> list[Any]:
        return _chosen(rank, self.alphabet, self.width)


class ByItem:
    """Each of the `tracked` items stands once, and the `filler` takes the other places."""

    def __init__(self, tracked: list[Any], filler: Any, width: int) -> None:
        self.tracked, self.filler, self.width, self.size = tracked, filler, width, perm(width, len(tracked))

    def rank(self, items: Sequence[Any]) -> int:
        places = [items.index(item) for item in self.tracked if item in items]
        return -1 if len(places) < len(self.tracked) else self.combined(places)

    def combined(self, places: Sequence[Any]) -> Any:
        return _lehmer_rank(places, self.width)

    def items(self, rank: int) -> list[Any]:
        found = dict(zip(_chosen(rank, range(self.width), len(self.tracked)), self.tracked, strict=True))
        return [found.get(place, self.filler) for place in range(self.width)]


def _lehmer_rank(digits: Sequence[Any], radix: int) -> Any:
    rank = 0
    for at, digit in enumerate(digits):
        rank = rank * (radix - at) + digit
        for earlier in range(at):
            rank -= digits[earlier] < digit
    return rank


def _chosen(rank: int, choices: Sequence[Any], count: int) -> list[Any]:
    left, chosen = [*choices], []
    for after in reversed(range(count)):
        digit, rank = divmod(rank, perm(len(left) - 1, after))
        chosen.append(left.pop(digit))
    return chosen


NUMBERINGS: dict[str, Any] = {kind.__name__: kind for kind in (ByPlace, Distinct, ByItem)}
