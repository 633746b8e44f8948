"""`MatchResult`: a score, and what it says of the difference in strength."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..pgn._game import Game

# The interval holds the truth 95 times in 100.
_MISS = 0.05
_STANDARD_ERRORS = 1.959964


@dataclass(frozen=True)
class MatchResult:
    """A match from the side of its first player, who has White in `games[0]`, `games[2]` and so on.

    `elo` is that player's lead, and infinite after a clean sweep. `elo_interval` is its 95%
    confidence interval, for which the two games of an opening are one sample.
    """

    wins: int
    draws: int
    losses: int
    elo: float
    elo_interval: tuple[float, float]
    games: list[Game]

    def __repr__(self) -> str:
        low, high = self.elo_interval
        score = f"+{self.wins} ={self.draws} -{self.losses}"
        return f"<MatchResult {score}, Elo {self.elo:+.0f} ({low:+.0f} to {high:+.0f})>"


def result_of(games: list[Game]) -> MatchResult:
    points = [
        0.5 if game.result == "1/2-1/2" else float((game.result == "1-0") == (index % 2 == 0))
        for index, game in enumerate(games)
    ]
    low, high = _bounds(points)
    wins, draws, losses = map(points.count, (1.0, 0.5, 0.0))
    elo = _elo(sum(points) / len(points))
    return MatchResult(wins, draws, losses, elo, (_elo(low), _elo(high)), games)


def _bounds(points: Sequence[float]) -> tuple[float, float]:
    """Of the expected score. A last game with no partner is a sample of half the weight."""
    pairs = [points[start : start + 2] for start in range(0, len(points), 2)]
    mean, samples = sum(points) / len(points), len(pairs)
    if samples == 1:
        return 0.0, 1.0
    if len({sum(pair) / len(pair) for pair in pairs}) == 1:
        # No spread was seen. At most this share of pairs can end otherwise, and go unseen so long.
        unseen = 1 - _MISS ** (1 / samples)
        return mean * (1 - unseen), mean + (1 - mean) * unseen
    squares = sum((sum(pair) - mean * len(pair)) ** 2 for pair in pairs)
    margin = _STANDARD_ERRORS * math.sqrt(squares * samples / (samples - 1)) / len(points)
    return mean - margin, mean + margin


def _elo(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))
