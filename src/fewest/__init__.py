"""Find the fewest moves from one state to another, and prove that no shorter way exists."""

from fewest.errors import CompileError, InputError, Interrupted
from fewest.result import Result

__all__ = ["CompileError", "InputError", "Interrupted", "Result"]
