"""Where caches are kept. Every compiled search comes through here, so it does without `pathlib`."""

import os
import stat
import sys
from contextlib import suppress


def cache_folder() -> str:
    """Of tables and compiled problems."""
    return os.path.expanduser(os.environ.get("FEWEST_CACHE") or user_cache_folder("fewest"))


def user_cache_folder(name: str) -> str:
    """The same as `platformdirs.user_cache_dir(name, appauthor=False)`."""
    if sys.platform == "linux":
        return os.path.join(os.environ.get("XDG_CACHE_HOME", "").strip() or os.path.expanduser("~/.cache"), name)
    import platformdirs

    return platformdirs.user_cache_dir(name, appauthor=False)


def is_private(folder: str) -> bool:
    """Machine code is taken only from a folder that no other user can write to."""
    with suppress(OSError):
        status = os.stat(folder)
        is_shared = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
        return os.name == "nt" or (status.st_uid in (0, os.getuid()) and not is_shared)
    return False
