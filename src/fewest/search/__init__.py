"""Runs the algorithms: choice of algorithm and engine, limits, progress, and the checked answer."""
