"""Writing analyses into a game, as Lichess does."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .._core.chess import Board
from .._core.lookup import is_remark, judgement
from ..pgn._eval import Eval
from ..pgn._game import Game
from ..pgn._node import Node
from ._analysis import Analysis, shown
from ._reasons import reason

_NAGS = {"inaccuracy": 6, "mistake": 2, "blunder": 4}
# From ! to ?!, of which a move has one at most.
_MOVE_NAGS = range(1, 7)
_LINE_PLIES = 12
_START = Board()
_MATE_ALLOWED = "Checkmate is now unavoidable"
_MATE_LOST = "Lost forced checkmate sequence"
_MATE_DELAYED = "Not the best checkmate sequence"
_SWING = r"\([^()]{1,30}\s→\s[^()]{1,30}\)\s+"
_WORDS = "|".join(
    words.replace(" ", r"\s+")
    for words in (*map(str.capitalize, _NAGS), _MATE_ALLOWED, _MATE_LOST, _MATE_DELAYED)
)
_BEST = r"\s+(\S{1,12}\s+was\s+best|(The\s+b|B)est\s+move\s+was\s+[^\s.]{1,12})\."
_ADVICE = rf"{_BEST}(\s+Reason:\s+it\s+(hangs|allows|misses|gives)\s[^.]+\.)?"
# An earlier review's, from here or from Lichess. The words alone may be a person's.
_VERDICT = re.compile(rf"({_SWING}({_WORDS})\.({_ADVICE})?|({_WORDS})\.{_ADVICE})\s*")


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
        is_decided = after.eval.mate == 0
        node.eval = None if is_decided else after.eval
        if before is None or before.eval is None:
            continue
        _forget_verdict(node)
        if node.move and before.pv and node.move != before.pv[0]:
            now = Eval(None, 1 if after.eval.winner else -1) if is_decided else after.eval
            # Lichess gives the usual start a fixed value, and so do the tables' columns.
            is_start = ply == 0 and board.rules == _START.rules and board.fen() == _START.fen()
            if verdict := judgement(board.turn, None if is_start else before.eval, now):
                why = reason(board, node.move, before, after)
                _judge(node, board, verdict, before, now, why=why, shows_swing=not is_start)


def _forget_verdict(node: Node) -> None:
    comment, count = _VERDICT.subn("", node.comment)
    if count:
        node.comment = comment.strip()
        node.nags = [nag for nag in node.nags if nag not in _NAGS.values()]


def _judge(
    node: Node,
    board: Board,
    verdict: str,
    before: Analysis,
    now: Eval,
    *,
    why: str | None,
    shows_swing: bool,
) -> None:
    assert before.eval is not None and node.parent is not None
    words = verdict.capitalize()
    if before.eval.mate is not None:
        words = _MATE_LOST
    elif now.mate is not None:
        words = _MATE_ALLOWED
    swing = f"({shown(before.eval, '')} → {shown(now, '')})" if shows_swing else ""
    advice = f"{board.san(before.pv[0])} was best."
    if why:
        advice += f" Reason: it {why}."
    parts = [f"{swing} {words}. {advice}".strip(), node.comment]
    node.comment = " ".join(parts[::-1] if is_remark(node.comment) else parts).strip()
    node.nags = [_NAGS[verdict], *(nag for nag in node.nags if nag not in _MOVE_NAGS)]
    node.parent.add_line(before.pv[:_LINE_PLIES])
