"""Holds a call to its limits of time, states and memory, and shows its progress."""
