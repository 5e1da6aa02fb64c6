"""Looks into a search's checkpoint."""

from fewest.parallel.journal import Journal


def stages(path):
    """The facts of each."""
    with path.open("rb") as file:
        file.readline()
        return [entry.facts for entry in Journal(file).entries.values() if "expanded" in entry.facts]
