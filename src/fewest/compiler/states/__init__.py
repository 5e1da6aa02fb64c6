"""States as keys: their type, their layout in bits, and their conversion to and from Python."""
