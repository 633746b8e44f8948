"""Games from one file into another."""

from __future__ import annotations

import os
from collections.abc import Iterable

from .._core import pgn as core
from .._errors import PieceworksError
from .._io.files import output
from .._io.progress import progress_for
from .._io.sources import Source, segments
from ._filter import Filter
from ._reading import Accepted, Errors, make_input

_STRIPPABLE = ("comments", "nags", "variations")


def copy_games(
    source: Source,
    path: str | os.PathLike[str],
    *,
    where: Filter | None = None,
    unique: bool = False,
    strip: Iterable[str] = (),
    errors: Errors = "keep",
    encoding: str | None = None,
    rules: Accepted = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> int:
    """Write the text of each chosen game to a PGN file, unchanged, and return how many there were.

    `unique` keeps only the first of games with the same start and moves. `strip` may name
    `"comments"`, `"nags"` and `"variations"`. With `errors="keep"` a game that cannot be read is
    copied too, whole. The file is compressed as its name says, appears only once it is whole, and
    cannot be one of the sources. The other arguments are as for `scan_games`.
    """
    unwanted = [strip] if isinstance(strip, str) else list(strip)
    for name in unwanted:
        if name not in _STRIPPABLE:
            raise PieceworksError(f"strip may name comments, nags and variations, not {name!r}")
    parts, flags = segments(source), [name in unwanted for name in _STRIPPABLE]
    games = make_input(parts, where, errors, encoding, rules)
    with output(path, "PGN", parts) as file:
        bar = progress_for(parts, progress)
        return core.copy_games(games, file.write, bool(unique), flags, threads, bar)
