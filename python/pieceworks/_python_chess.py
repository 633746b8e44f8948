"""Boards from python-chess and back. It is imported only to make one of its boards."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from ._core.chess import Board, type_name
from ._errors import MoveError, PieceworksError, RulesError

# Our name for each game that both play alike, and its `uci_variant` there.
_GAMES = {
    "chess": "chess",
    "crazyhouse": "crazyhouse",
    "atomic": "atomic",
    "antichess": "antichess",
    "horde": "horde",
    "kingofthehill": "kingofthehill",
    "threecheck": "3check",
    "racingkings": "racingkings",
}


def board_from(theirs: Any, validate: bool) -> Board:
    if not all(hasattr(theirs, name) for name in ("uci_variant", "move_stack", "chess960")):
        raise TypeError(f"expected a chess.Board, not {type_name(theirs)}")
    if theirs.uci_variant not in _GAMES.values():
        known = ", ".join(_GAMES.values())
        raise RulesError(f"python-chess's {theirs.uci_variant} is not one of our games: {known}")

    def position_of(board: Any, validate: bool) -> Board:
        fen = board.fen(shredder=bool(board.chess960), en_passant="xfen")
        return Board(fen, rules=board.uci_variant, chess960=bool(board.chess960), validate=validate)

    ours = position_of(theirs.root(), validate)
    for index, move in enumerate(theirs.move_stack):
        try:
            ours.push(move)
        except MoveError as error:
            error.args = (f"move_stack[{index}]: {error}",)
            raise
    if theirs.move_stack and ours != position_of(theirs, False):
        raise PieceworksError(
            f"this board was edited after its moves, which lead to {ours.fen()!r}: "
            "pass board.copy(stack=False) for its position alone"
        )
    return ours


def board_to(ours: Board, game: str | None) -> Any:
    """`game` is the built-in one that the rules play as, if any."""
    if game not in _GAMES:
        raise RulesError(f"python-chess cannot play by these rules: {ours.rules!r}")
    try:
        chess, variants = import_module("chess"), import_module("chess.variant")
    except ModuleNotFoundError as error:
        message = (
            "This needs python-chess, which is not installed. Install it with: pip install chess"
        )
        raise ModuleNotFoundError(message, name="chess") from error
    root = ours.copy()
    moves = [root.pop() for _ in root.move_stack]
    kind = next(one for one in variants.VARIANTS if one.uci_variant == _GAMES[game])
    theirs = kind(root.fen(), chess960=root.chess960)
    for move in reversed(moves):
        theirs.push(chess.Move.from_uci(move.uci()))
    return theirs
