"""Running a search as short tasks, on threads, processes or a cluster, and keeping what is left of it in a file."""
