"""From a function's source to calls of the types' operations."""
