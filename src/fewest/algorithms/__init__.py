"""The search algorithms, each written once. Python runs these files as they are, and Numba compiles the same text.

An algorithm is a function of a `Workspace`, which holds the problem and all that the search knows so far. It returns a
`Report` with the outcome, or sooner if its driver wants a look; called again, it goes on from there. Compiled, a state
is a number that stands for a packed state, and the containers are those of `fewest.engine`.

Glossary:
    step      what `moves(state)` yields: (move, child) or (move, child, cost)
    g         the cost of the best known path from the start to a state
    h         the heuristic's estimate of the cost from a state to a goal
    f         a state's priority; g + h in A*
    bound     a cost that no solution can be below
    expand    to list a state's children, each of which counts as generated
"""
