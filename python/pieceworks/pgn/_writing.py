"""Games into files."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import IO

from .._io.output import write_texts
from ._game import Game, checked_game


def write_games(
    path: str | os.PathLike[str] | IO[str],
    games: Game | Iterable[Game],
    *,
    overwrite: bool = False,
    append: bool = False,
) -> int:
    """Write games to a file in UTF-8, or to a file object, and return how many.

    A name that ends in `.gz`, `.bz2` or `.zst` is compressed. A file that holds anything is
    refused, unless `overwrite` replaces it or `append` adds to it. It changes only once all is
    written, so it may be the one that the games come from.
    """
    checked = [games] if isinstance(games, Game) else map(checked_game, games)
    texts = (game.pgn() + "\n" for game in checked)
    return write_texts(path, "PGN", texts, overwrite=overwrite, append=append)
