"""What a variant keeps beside the board: the pockets, or the checks given."""

from .. import Board, Color, Piece
from . import markup
from .diagram import SQUARE, Diagram, piece_drawing, piece_name
from .markup import INK, label, placed

_SLOT = 120  # room for a piece and its count, at full scale
_SCALE = 0.8


def _pocket(board: Board, color: Color, width: float) -> list[str]:
    counts = board.pocket(color)
    held = [Piece(kind, color) for kind in board.rules.kinds if kind.letter in counts]
    scale = min(_SCALE, width / (_SLOT * max(len(held), 1)))
    return [
        placed(
            markup.title(f"{piece_name(piece)} in the pocket: {count}"),
            piece_drawing(piece),
            label(str(count), SQUARE + 4, SQUARE - 22, 34, INK, font_weight="bold"),
            x=n * _SLOT * scale,
            scale=scale,
            class_="pw-pocket",
            data_piece=piece.symbol(),
            data_count=str(count),
        )
        for n, piece in enumerate(held)
        for count in [counts[piece.kind.letter]]
    ]


def draw_trays(diagram: Diagram, board: Board) -> None:
    """An empty tray takes its room too, so that a game's pictures all have one size."""
    start = board.rules.start
    for color in Color:
        if "[" in start:
            diagram.beside(
                color, *_pocket(board, color, diagram.width), height=SQUARE * _SCALE + 10
            )
        elif "+" in start:
            words = f"Checks given: {board.checks_given(color)}"
            diagram.beside(color, label(words, 0, 20, 26, INK, "start"), height=44)
