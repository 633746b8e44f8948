"""Syzygy endgame tables: the result of perfect play, for up to seven pieces."""

from __future__ import annotations

import os
from typing import Any

from ._core import lookup as core
from ._core.chess import Board, Move
from ._io.paths import expanded
from ._warn import warn

__all__ = ["Tablebase"]


class Tablebase:
    """The `.rtbw` and `.rtbz` files in some folders. Threads may share it.

    Answers are from the side of the player to move, for a board or a FEN. They are None where a
    table is lacking, where castling is still possible, and in variants. A file is opened when it is
    first needed, and raises a `PieceworksError` if it is cut off or damaged.
    """

    def __init__(self, *folders: str | os.PathLike[str]) -> None:
        if not folders:
            raise TypeError("Tablebase needs at least one folder of .rtbw and .rtbz files")
        self._folders = [os.path.abspath(expanded(folder)) for folder in folders]
        self._tables = core.Tablebase(self._folders)
        for folder, count in zip(self._folders, self._tables.counts, strict=True):
            if not count:
                warn(f"{folder} has no tables such as KQvK.rtbw. Folders in it are not searched")

    @property
    def max_pieces(self) -> int:
        """The number of pieces, kings included, of the largest table, or 0 if there is none."""
        return self._tables.max_pieces()

    def wdl(self, board: Board | str) -> int | None:
        """2 for a win, 0 for a draw and -2 for a loss, with the halfmove clock taken for 0.

        1 and -1 are a win and a loss that the fifty-move rule turns into a draw.
        """
        return self._tables.wdl(board)

    def dtz(self, board: Board | str) -> int | None:
        """The plies to the next capture, pawn move or mate, with the sign of `wdl`.

        It is beyond ±100 where `wdl` is ±1, and may be one too near 0, as the tables round.
        """
        return self._tables.dtz(board)

    def best_moves(self, board: Board | str) -> list[Move] | None:
        """The moves that are best, given the board's halfmove clock and its repetitions.

        Those are the quickest to make progress in a win, every one that holds a draw, and the
        slowest in a loss.
        """
        return self._tables.best_moves(board)

    def __repr__(self) -> str:
        return f"Tablebase({', '.join(map(repr, self._folders))})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Tablebase, tuple(self._folders)
