"""Paths as users give them."""

import os


def expanded(path: str | os.PathLike[str]) -> str:
    return os.path.expanduser(os.fsdecode(path))
