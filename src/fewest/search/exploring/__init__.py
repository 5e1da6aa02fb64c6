"""`explore`, and the questions that a space answers."""

from fewest.search.exploring.space import Space as Space  # pickles name it here
