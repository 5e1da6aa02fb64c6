"""`trace`: a search, one expansion at a time."""
