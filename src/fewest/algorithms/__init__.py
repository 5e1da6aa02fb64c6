"""The search algorithms, each written once. Python runs these files as they are, and Numba compiles the same text.

Each file has three parts:
    a `Workspace` class   declares the containers and variables that hold all that the search knows so far
    a function of that    returns a `Report` with the outcome, or sooner to pause; called again, it goes on from there
    an `Algorithm` record says what the function needs, and what its outcome proves

Glossary:
    step      what `moves(state)` yields: (move, child) or (move, child, cost)
    handle    what an algorithm takes for a state: the state itself, its key, or in compiled code its number
    g         the cost of the best known path from the start to a state
    h         the heuristic's estimate of the cost from a state to a goal
    f         a state's priority; g + h in A*
    bound     a cost that no solution can be below
    expand    to list a state's children, each of which counts as generated
    front     the states of one group of which none dominates another
    relax     to keep a cheaper path to a state
"""
