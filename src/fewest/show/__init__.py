"""Words, scenes, pictures and the player. It knows no puzzle: each gives a `Presenter` of its own."""

from fewest.show.saving import check_destination, save

__all__ = ["check_destination", "save"]
