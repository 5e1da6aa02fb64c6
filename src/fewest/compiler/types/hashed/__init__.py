"""Sets and dicts."""
