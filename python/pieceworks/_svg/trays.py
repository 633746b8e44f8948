"""What a variant keeps beside the board: the pockets, or the checks given."""

from .. import Board, Color, Piece
from . import markup
from .diagram import SQUARE, Diagram, piece_drawing, piece_name
from .markup import INK, Box, label, placed

_SLOT = 120  # room for a piece and its count, at full scale
_SCALE = 0.8


def _pocket(diagram: Diagram, board: Board, color: Color) -> None:
    counts = board.pocket(color)
    held = [Piece(kind, color) for kind in board.rules.kinds if kind.letter in counts]
    scale = min(_SCALE, diagram.width / (_SLOT * max(len(held), 1)))
    drawn = (
        placed(
            markup.title(f"{piece_name(piece, diagram.rules)} in the pocket: {count}"),
            piece_drawing(piece, False, diagram.is_xiangqi),
            label(str(count), SQUARE + 4, SQUARE - 22, 34, INK, font_weight="bold"),
            x=n * _SLOT * scale,
            scale=scale,
            class_="pw-pocket",
            data_piece=piece.symbol(),
            data_count=str(count),
        )
        for n, piece in enumerate(held)
        for count in [counts[piece.kind.letter]]
    )
    top = diagram.beside(color, *drawn, height=SQUARE * _SCALE + 10)
    for n, piece in enumerate(held):
        diagram.pockets[piece] = Box(n * _SLOT * scale, top, _SLOT * scale, SQUARE * scale)


def draw_trays(diagram: Diagram, board: Board) -> None:
    """An empty tray takes its room too, so that a game's pictures all have one size."""
    start = board.rules.start
    for color in Color:
        if "[" in start:
            _pocket(diagram, board, color)
        elif "+" in start:
            words = f"Checks given: {board.checks_given(color)}"
            diagram.beside(color, label(words, 0, 20, 26, INK, "start"), height=44)
