"""Results as text, JSON and pictures."""

from fewest.show.saving import check_destination, save

__all__ = ["check_destination", "save"]
