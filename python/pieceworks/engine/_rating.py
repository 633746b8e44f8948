"""`MatchResult`: a score, and what it says of the difference in strength."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..pgn._game import Game
from ._sprt import Sprt, verdict_of

TIME_FORFEIT = "time forfeit"
# The interval holds the truth 95 times in 100.
_STANDARD_ERRORS = 1.959964
# A match has shown its spread with so many pairs, and such a sum of squares. Found by simulation.
_ENOUGH_PAIRS = 50
_ENOUGH_SQUARES = 12


@dataclass(frozen=True)
class MatchResult:
    """A match from the side of its first player, who has White in `games[0]`, `games[2]` and so on.

    `elo` is that player's lead: infinite after a clean sweep, and NaN with no games. `elo_interval`
    is its 95% confidence interval. For both, the two games of an opening are one sample, and pairs
    that repeat move for move count once.

    `llr` is the log-likelihood ratio of a match with `sprt`, and else None.
    """

    wins: int
    draws: int
    losses: int
    elo: float
    elo_interval: tuple[float, float]
    games: list[Game]
    llr: float | None = None

    @property
    def verdict(self) -> str | None:
        """What the SPRT has found: "H1" for `elo1`, "H0" for `elo0`, or None."""
        return verdict_of(self.llr)

    @property
    def white_score(self) -> float:
        """White's share of the points, from 0 to 1, whoever had White. NaN with no games."""
        points = [_points(game, 0) for game in self.games]
        return sum(points) / len(points) if points else math.nan

    @property
    def terminations(self) -> dict[str, int]:
        """How many games ended in each way, the commonest first.

        A way is a `Termination`, such as "checkmate", or else "adjudication", "time forfeit" or
        "abandoned".
        """
        return dict(Counter(map(_termination, self.games)).most_common())

    @property
    def time_losses(self) -> tuple[int, int]:
        """How many games the first player lost on time, and how many the second."""
        points = [
            _points(game, index)
            for index, game in enumerate(self.games)
            if game.headers.get("Termination") == TIME_FORFEIT
        ]
        return points.count(0), points.count(1)

    @property
    def repeated_pairs(self) -> int:
        """How many pairs of games repeat an earlier pair, move for move."""
        return (len(self.games) + 1) // 2 - len(_distinct_pairs(self.games).points)

    def __repr__(self) -> str:
        low, high = self.elo_interval
        text = f"+{self.wins} ={self.draws} -{self.losses}"
        text += f", Elo {self.elo:+.0f} ({low:+.0f} to {high:+.0f})"
        if late := sum(self.time_losses):
            text += f", {late} lost on time"
        if repeated := self.repeated_pairs:
            text += f", {repeated} repeated pair{'s' * (repeated > 1)}"
        if self.llr is not None:
            text += f", LLR {self.llr:.2f}: {self.verdict or 'no verdict'}"
        return f"<MatchResult {text}>"


class Pairs:
    """The first player's points in each pair of games that repeats no earlier one."""

    def __init__(self) -> None:
        self.points: list[list[float]] = []
        # The whole pairs, by their half points.
        self.counts = [0] * 5
        self._seen: set[object] = set()

    def add(self, pair: Sequence[Game]) -> None:
        """A last game with no partner repeats any pair that begins with it."""
        records = tuple(map(_record, pair))
        if records not in self._seen:
            self._seen.update([records, records[:1]])
            self.points.append([_points(game, index) for index, game in enumerate(pair)])
            self.counts[int(2 * sum(self.points[-1]))] += len(pair) == 2


def result_of(games: list[Game], sprt: Sprt | None = None) -> MatchResult:
    points = [_points(game, index) for index, game in enumerate(games)]
    wins, draws, losses = map(points.count, (1, 0.5, 0))
    pairs = _distinct_pairs(games)
    llr = None if sprt is None else sprt.llr(pairs.counts)
    return MatchResult(wins, draws, losses, *rating(pairs.points), games, llr)


def rating(pairs: Sequence[Sequence[float]]) -> tuple[float, tuple[float, float]]:
    """Elo and its interval, from the first player's points in each game of each pair.

    A short or drawish match may not have shown how far results can spread. So the lower bound is
    that of the match with one more pair, both lost, and the upper with one more, both won. Once
    the spread has been seen, one game will do.
    """
    if not pairs:
        return math.nan, (-math.inf, math.inf)
    added = 1 if len(pairs) >= _ENOUGH_PAIRS and _squares(pairs) >= _ENOUGH_SQUARES else 2
    low = _bound([*pairs, [0] * added], -_STANDARD_ERRORS)
    high = _bound([*pairs, [1] * added], _STANDARD_ERRORS)
    return _elo(_mean(pairs)), (_elo(low), _elo(high))


def _points(game: Game, index: int) -> float:
    return 0.5 if game.result == "1/2-1/2" else float((game.result == "1-0") == (index % 2 == 0))


def _distinct_pairs(games: list[Game]) -> Pairs:
    pairs = Pairs()
    for start in range(0, len(games), 2):
        pairs.add(games[start : start + 2])
    return pairs


def _termination(game: Game) -> str:
    told = game.headers.get("Termination", "normal")
    outcome = game.board().outcome(claim_draw=True) if told == "normal" else None
    return told if outcome is None else outcome.termination.value


def _record(game: Game) -> tuple[object, ...]:
    start = game.board(0)
    return start.rules, start.fen(), " ".join(map(str, game.moves)), game.result


def _mean(pairs: Sequence[Sequence[float]]) -> float:
    return sum(map(sum, pairs)) / sum(map(len, pairs))


def _squares(pairs: Sequence[Sequence[float]]) -> float:
    """A game with no partner is a sample of half the weight."""
    mean = _mean(pairs)
    return sum((sum(pair) - mean * len(pair)) ** 2 for pair in pairs)


def _bound(pairs: Sequence[Sequence[float]], standard_errors: float) -> float:
    """Of the expected score."""
    error = math.sqrt(_squares(pairs) * len(pairs) / (len(pairs) - 1)) / sum(map(len, pairs))
    return _mean(pairs) + standard_errors * error


def _elo(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))
