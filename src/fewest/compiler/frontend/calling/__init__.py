"""The ways to make a call. Start with `calls.py`."""
