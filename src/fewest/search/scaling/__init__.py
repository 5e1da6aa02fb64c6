"""`workers`, `checkpoint` and `executor`, for the user's own problems. Their code is loaded only if one is given.

options.py          checks them, and gives the observers that they call for
threads.py          hands `workers` to the engine, and splits iterative deepening
subtrees.py         one iteration as tasks
open_paths.py       what a task gets, and gives back
transpositions.py   the tables of its threads
resuming.py         keeps a search in a checkpoint
records.py          what a checkpoint holds, and whether it is for this problem
many.py             `solve_many`
"""
