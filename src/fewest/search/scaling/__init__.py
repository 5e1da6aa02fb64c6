"""`workers`, `checkpoint` and `executor`, for the user's own problems. Their code is loaded only if one is given.

options.py          checks them, and gives the observers that they call for
threads.py          hands `workers` to the engine, and splits iterative deepening
subtrees.py         one iteration as tasks
open_paths.py       what a task gets, and gives back
transpositions.py   the tables of its threads
resuming.py         keeps a search in a checkpoint
records.py          the file, and whether its work was done by these functions
description.py      whether it is for this start, goal and algorithm
stages.py           one search in it
layer_stage.py      a layered search in a checkpoint
many.py             `solve_many`
"""
