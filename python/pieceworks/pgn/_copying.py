"""Games from one file into another."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Literal

from .._core import pgn as core
from .._errors import PieceworksError
from .._io.output import Output
from .._io.progress import progress_for
from ._filter import Filter
from ._reading import Accepted, Errors, make_input
from ._sources import Source, game_segments

_STRIPPABLE = ("comments", "nags", "variations")


def copy_games(
    source: Source,
    path: str | os.PathLike[str],
    *,
    where: Filter | None = None,
    unique: bool | Literal["moves"] = False,
    strip: Iterable[str] = (),
    errors: Errors = "keep",
    encoding: str | None = None,
    rules: Accepted = None,
    threads: int | None = None,
    progress: bool | None = None,
    overwrite: bool = False,
    append: bool = False,
) -> int:
    """Write the text of each chosen game to a PGN file, unchanged, and return how many there were.

    `unique=True` drops a game whose players, date, rules, start and moves all repeat, and
    `unique="moves"` ignores players and date. `strip` may name `"comments"`, `"nags"` and
    `"variations"`. With `errors="keep"` a game that cannot be read is copied too, whole. The file,
    `overwrite` and `append` are as for `write_games`, and the other arguments as for `scan_games`.
    """
    unwanted = [strip] if isinstance(strip, str) else list(strip)
    for name in unwanted:
        if name not in _STRIPPABLE:
            raise PieceworksError(f"strip may name comments, nags and variations, not {name!r}")
    if isinstance(unique, str) and unique != "moves":
        raise PieceworksError(f"unique must be True, False or 'moves', not {unique!r}")
    repeats = "moves" if unique == "moves" else "games" if unique else None
    parts = game_segments(source, with_text=True)
    flags = [name in unwanted for name in _STRIPPABLE]
    games = make_input(parts, where, errors, encoding, rules)
    with Output(path, "PGN", parts, overwrite=overwrite, append=append).open() as file:
        bar = progress_for(parts, progress)
        return core.copy_games(games, file.write, repeats, flags, threads, bar)
