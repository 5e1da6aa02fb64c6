"""The tables of `pattern_heuristic`.

checking.py     tests the user's functions, before and after
packed.py       a byte or less for each pattern, by its rank
numbering.py    ranks for the patterns of any problem, once a search has met them
collecting.py   takes the distances from that search
keeping.py      finds them on disk
ranked.py       tables of permutation puzzles, which need no such search
"""
