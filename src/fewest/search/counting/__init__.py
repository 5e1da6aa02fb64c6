"""`solutions`: every optimal solution, counted without being listed."""

from fewest.search.counting.solutions import Solutions as Solutions  # pickles name it here
