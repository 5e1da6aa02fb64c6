"""Dominance: each group of states has a front, of those than which no other is as good in g and in every amount.

All fronts lie in one list of numbers, `search.fronts`. A group has a head there, and each state of its front a node.
With one amount the nodes form a treap, and with any other number a k-d tree.

Other threads may follow `next_to_ask` while a front changes. They may then miss a node, but any that they find is of a
state that was admitted, or worse than that, since a node's g and amounts only ever fall.
"""
