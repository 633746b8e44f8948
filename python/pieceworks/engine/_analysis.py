"""`Analysis`: what an engine makes of a position."""

from __future__ import annotations

from dataclasses import dataclass, field

from .._core.chess import Move
from .._core.lookup import Search
from .._enums import Color
from ..pgn._eval import Eval


@dataclass(frozen=True)
class Analysis:
    """An evaluation with the line of play behind it. Every move has been checked.

    `eval` is from White's side, and `wdl` is White's wins, draws and losses in a thousand. What the
    engine did not tell is None. `pv` begins with the move that the engine chose. `lines` has one
    analysis for each of `multipv`, that one first and then the best first; those have no lines of
    their own. In a finished game `pv` is empty, and a win is a mate in 0, with its `eval.winner`.
    """

    eval: Eval | None
    pv: list[Move]
    depth: int | None
    nodes: int | None
    wdl: tuple[int, int, int] | None
    lines: list[Analysis] = field(default_factory=list)

    def __repr__(self) -> str:
        moves = " ".join(map(str, self.pv[:6])) + (" …" if len(self.pv) > 6 else "")
        others = f", and {len(self.lines) - 1} more" if len(self.lines) > 1 else ""
        return f"<Analysis {shown(self.eval)} at depth {self.depth}: {moves or 'no move'}{others}>"


def shown(score: Eval | None, sign: str = "+") -> str:
    if score is None:
        return "with no score"
    return f"#{score.mate}" if score.cp is None else f"{score.cp / 100:{sign}.2f}"


def analysis_of(search: Search) -> Analysis:
    """What the engine has said so far, which may be nothing."""
    lines = []
    for pair, pv, depth, nodes, wdl in search.lines():
        score = None if pair is None else Eval(*pair)
        if pair == (None, 0) and wdl is not None:
            score = Eval._won_by(Color(wdl[0] > 0))
        lines.append(Analysis(score, pv, depth, nodes, wdl))
    best = lines[0] if lines else Analysis(None, [], None, None, None)
    return Analysis(best.eval, [*best.pv], best.depth, best.nodes, best.wdl, lines)
