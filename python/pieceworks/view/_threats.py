"""Hanging pieces and pins, drawn on a board and put in words."""

from collections.abc import Iterable

from .. import Board, Color, RulesError, Square
from .._svg.diagram import RED, Diagram
from ._wording import piece_on

_PURPLE = "#7b2fbe"


def _hanging(diagram: Diagram, board: Board) -> list[str]:
    squares: list[Square] = [square for color in Color for square in board.hanging(color)]
    for square in squares:
        diagram.ring(square, RED, "hanging")
    return [piece_on(board, square) for square in squares]


def _pins(diagram: Diagram, board: Board) -> list[str]:
    pins = [pin for color in Color for pin in board.pins(color)]
    for pin in pins:
        diagram.line(pin.pinner, pin.behind, _PURPLE, "pin")
        diagram.ring(pin.pinned, _PURPLE, "pinned", stroke_dasharray="14 10")
    return [f"{piece_on(board, pin.pinned)} to {piece_on(board, pin.behind)}" for pin in pins]


KINDS = {"hanging": ("Hanging", _hanging), "pins": ("Pinned", _pins)}


def draw_threats(diagram: Diagram, board: Board, kinds: Iterable[str]) -> str:
    """Draw those kinds of threat, for both sides, and say what was drawn."""
    said = []
    for title, draw in (KINDS[kind] for kind in KINDS if kind in kinds):
        try:
            said.append(f"{title}: {', '.join(draw(diagram, board)) or 'nothing'}.")
        except RulesError as error:
            said.append(f"{title}: {error}.")
    return " ".join(said)
