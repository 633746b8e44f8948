"""A board's squares as its FEN has them, which alone shows the pieces that were promoted."""

import re

from ._core.chess import Board, Square

# An empty square, or a piece and its mark.
_CELL = re.compile(r"[.A-Za-z]~?")


def cells(board: Board) -> dict[Square, str]:
    """What stands on each square, as FEN orders and writes it, or a dot."""
    rows = re.sub(r"\d+", lambda gap: "." * int(gap[0]), board.board_fen()).split("/")
    return {
        Square.at(file, len(rows) - 1 - place): cell
        for place, row in enumerate(rows)
        for file, cell in enumerate(_CELL.findall(row))
    }
