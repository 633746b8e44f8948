"""The squares of a board, and what its FEN has on each."""

import re

from ._cached import cached
from ._core.chess import Board, Square

LARGEST_SIZE = (12, 10)
# An empty square, or a piece and its mark.
_CELL = re.compile(r"[.A-Za-z]~?")


@cached
def squares_of(size: tuple[int, int]) -> tuple[Square, ...]:
    """The squares of a board of so many files and ranks, rank by rank from a1."""
    files, ranks = size
    return tuple(Square.at(file, rank) for rank in range(ranks) for file in range(files))


def cells(board: Board) -> dict[Square, str]:
    """What stands on each square, or a dot, in FEN order. Only FEN marks a promoted piece."""
    rows = re.sub(r"\d+", lambda gap: "." * int(gap[0]), board.board_fen()).split("/")
    return {
        Square.at(file, len(rows) - 1 - place): cell
        for place, row in enumerate(rows)
        for file, cell in enumerate(_CELL.findall(row))
    }
