"""Bools, integers, floats and complex numbers."""
