"""LLVM assembly, and its way to running machine code."""
