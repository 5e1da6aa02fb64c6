"""The optimal solver for boards of up to 25 cells: IDA* on additive pattern tables.

Tiles are named by their goal cells, so only the goal's blank cell tells one goal from another.

pattern  A few tiles. Its table holds the fewest moves of those tiles alone that bring them home.
view     A partition of the tiles into patterns. Their distances add up to a lower bound, and the best view counts.
plan     The views for one rectangle and goal blank: two at one size of table, or many from a collection.
track    One of the views that a search follows: both of two, or up to three from a collection.
survey   A small random sample of a search, which tells the best tracks and direction for one board.
shape    The cells that a pattern's tiles stand on, and the free region that holds the blank.
order    Which tile stands on which cell of a shape, as the rank of a permutation.
entry    A pattern's shape, order and distance.
link     Two adjacent cells, across which a tile moves.

A move changes a pattern's distance by exactly one, so a table keeps one bit for each shape and order: the second bit
of the distance, which says whether a move leads nearer or farther. The start's own distance is found by walking
downhill. A table has a row for each order, so sideways moves stay in one row, and mostly in one page of memory.

A later track is looked up only for the nodes that survive the earlier ones. Nodes are expanded in batches, without
branches, so that their cache misses overlap. Cheap probes come before the full pass at a bound (`kernels/passes.py`),
and an automaton refuses needless runs of moves (`pruning.py`).
"""
