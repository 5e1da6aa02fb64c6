"""Breadth-first search by layers, with delayed duplicate detection (Korf, 2004 and 2008).

There is no hash table, and no state has a parent. The children of a layer are piled up as they come. Later, shard by
shard, they are sorted, and the states that are known already are taken from them. What is left is the next layer.

    blocks.py   layers and piles, as bytes
    shelf.py    keeps those in memory, or in files
    lane.py     what one thread does with them, on compiled code (packed.py) or in Python (plain.py)
    team.py     what the search asks of either of the next two
    crew.py     the threads of one process, and their memory
    shares.py   the same work on the workers of a Dask cluster, which run tasks.py
    search.py   the algorithm, which either kind of team carries out
    engine.py   runs it in slices, as an `Engine`
    saving.py   finished layers as a checkpoint

Glossary:
    shard   the states whose hashes begin with the same few bits
    block   one shard of one layer, sorted and compressed
    tray    where a lane puts children as it makes them
    pile    a full tray, in order of shards but not within them
    settle  to make blocks of piles
    round   as much of a layer as is expanded before settling
    walk    a generator that does some work, and yields wherever that can pause
"""
