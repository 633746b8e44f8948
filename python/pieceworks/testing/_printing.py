"""How Hypothesis prints the values whose `repr` does not rebuild them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from .._core.chess import Board, Rules
from .._core.mahjong import Table
from .._errors import PieceworksError
from ..mahjong import Mode, TableRules
from ..pgn import Game
from ._hypothesis import pretty
from ._probes import full_fen

# Python cannot compile a very long chain of calls.
_LONGEST_CHAIN = 150


def install() -> None:
    codes: dict[type, Callable[[Any], str]] = {
        Board: board_code,
        Game: game_code,
        Table: table_code,
    }
    for cls, code in codes.items():
        pretty.for_type_by_name(cls.__module__, cls.__name__, partial(_print, code))


def _print(code: Callable[[Any], str], value: object, printer: Any, _cycle: bool) -> None:
    printer.text(code(value))


def board_code(board: Board) -> str:
    """The board with its history."""
    root = board.copy()
    line = []
    for _ in board.move_stack:
        move = root.pop()
        line.append(root.san(move))
    line.reverse()
    if len(line) > _LONGEST_CHAIN:
        return f"Game(board={_root_code(root)}).root.add_line({' '.join(line)!r}).board()"
    return _root_code(root) + "".join(f".after({san!r})" for san in line)


def _root_code(root: Board) -> str:
    fen = full_fen(root)
    code = repr(root).replace(root.fen(), fen, 1)
    if fen != root.rules.start:
        return code
    return "Board(" + code.removeprefix(f"Board({fen!r}").removeprefix(", ")


def game_code(game: Game) -> str:
    try:
        rules = "" if game.board(0).rules == Rules() else ", rules='all'"
        return f"next(parse_games({game.pgn()!r}{rules}))"
    except PieceworksError:
        return repr(game)


def table_code(table: Table) -> str:
    history = table.history
    if table.seed is None or table.players or table.notes or len(history) > _LONGEST_CHAIN:
        return f"Table.from_json({table.to_json()!r})"
    arguments = [] if table.mode == Mode.FOUR_PLAYER else [repr(table.mode)]
    arguments.append(f"seed={table.seed}")
    if table.dealer:
        arguments.append(f"dealer={table.dealer}")
    if table.rules != TableRules():
        arguments.append(f"rules={table.rules!r}")
    steps = "".join(f".after({str(action)!r})" for _, action in history)
    return f"Table({', '.join(arguments)}){steps}"
