"""Games into files."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import IO, Any

from .._errors import PieceworksError
from .._io.files import output, text_writer
from .._io.paths import expanded
from .._io.segment import Identity, identity_of
from ._game import Game, checked_game


def write_games(path: str | os.PathLike[str] | IO[str], games: Game | Iterable[Game]) -> int:
    """Write games to a file in UTF-8, or to a file object, and return how many.

    A name that ends in `.gz`, `.bz2` or `.zst` is compressed. The file appears only once it is
    whole, so it may be the one that the games come from, unless one of them is bad.
    """
    file: Any = path
    if hasattr(file, "write"):
        return _write(text_writer(file), games, None)
    replaced = identity_of(expanded(file))
    with output(file, "PGN", ()) as binary:
        return _write(text_writer(binary), games, replaced)


def _write(
    write: Callable[[str], object], games: Game | Iterable[Game], replaced: Identity | None
) -> int:
    count = 0
    for game in [games] if isinstance(games, Game) else map(checked_game, games):
        if replaced is not None and game._would_be_cut_short_in(replaced):
            raise PieceworksError(
                "cannot write over the file that a bad game was read from, as all after its fault "
                f"would be lost: {game.error}"
            )
        write(game.pgn() + "\n")
        count += 1
    return count
