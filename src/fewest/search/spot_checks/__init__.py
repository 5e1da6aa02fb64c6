"""Tests of the user's functions on a sample of a search's states. Start with `sampling.py`."""
