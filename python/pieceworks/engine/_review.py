"""Writing analyses into a game, as Lichess does."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .._core.chess import Board
from .._core.lookup import judgement
from ..pgn._eval import Eval
from ..pgn._game import Game
from ..pgn._node import Node
from ._analysis import Analysis, shown

_NAGS = {"inaccuracy": 6, "mistake": 2, "blunder": 4}
_LINE_PLIES = 12
_MATE_ALLOWED = "Checkmate is now unavoidable"
_MATE_LOST = "Lost forced checkmate sequence"
# An earlier review's, from here or from Lichess.
_VERDICT = re.compile(
    r"(\([^()]{1,30} → [^()]{1,30}\) )?"
    rf"(Inaccuracy|Mistake|Blunder|{_MATE_ALLOWED}|{_MATE_LOST})\. \S{{1,12}} was best\. ?"
)


def boards_of(game: Game) -> list[Board]:
    """Each position of the main line, with its history. A game without moves needs none."""
    if not game.moves:
        return []
    boards = [game.board(0)]
    for move in game.moves:
        boards.append(boards[-1].after(move))
    return boards


def review(game: Game, boards: Sequence[Board], analyses: Sequence[Analysis | None]) -> None:
    """Note each move's evaluation and judgement. Where there is no analysis, the notes stay."""
    for ply, node in enumerate(game.mainline()):
        board, before, after = boards[ply], analyses[ply], analyses[ply + 1]
        if after is None or after.eval is None:
            continue
        # The move that wins a game has no evaluation.
        is_decided = not after.pv and after.eval.mate == 0
        node.eval = None if is_decided else after.eval
        if before is None or before.eval is None:
            continue
        _forget_verdict(node)
        if node.move and node.move != before.pv[0]:
            outcome = after.wdl if is_decided else None
            now = Eval(None, 1 if outcome[0] else -1) if outcome else after.eval
            # Lichess gives the usual start a fixed value, and so do the tables' columns.
            is_start = ply == 0 and board.rules.name == "chess" and board.fen() == board.rules.start
            if verdict := judgement(board.turn, None if is_start else before.eval, now):
                _judge(node, board, verdict, before, now, shows_swing=not is_start)


def _forget_verdict(node: Node) -> None:
    comment, count = _VERDICT.subn("", node.comment)
    if count:
        node.comment = comment.strip()
        node.nags = [nag for nag in node.nags if nag not in _NAGS.values()]


def _judge(
    node: Node, board: Board, verdict: str, before: Analysis, now: Eval, *, shows_swing: bool
) -> None:
    assert before.eval is not None and node.parent is not None
    words = verdict.capitalize()
    if before.eval.mate is not None:
        words = _MATE_LOST
    elif now.mate is not None:
        words = _MATE_ALLOWED
    swing = f"({shown(before.eval, '')} → {shown(now, '')})" if shows_swing else ""
    node.comment = f"{swing} {words}. {board.san(before.pv[0])} was best. {node.comment}".strip()
    if _NAGS[verdict] not in node.nags:
        node.nags = [*node.nags, _NAGS[verdict]]
    node.parent.add_line(before.pv[:_LINE_PLIES])
