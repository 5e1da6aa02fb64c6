"""Puzzles whose every move is a fixed permutation of places. Nothing here knows any one puzzle.

recognising.py    finds the permutations in a move function, by `proof/`, for states of the `shapes.py`
stickers.py       makes permutations of moves that also twist the items
puzzle.py         the permutations in numbers
solvability.py    what `groups.py` shows to be out of reach
solving.py        a cheapest way, by `meeting.py`, which rests on `balls.py`, `pruning.py` and `symmetries.py`
sweeping.py       every state, by `ranking.py`
"""
