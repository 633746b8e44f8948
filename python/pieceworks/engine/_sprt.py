"""The sequential probability ratio test on pairs of games, in normalised Elo."""

from __future__ import annotations

import math
import numbers
from collections.abc import Sequence
from typing import Any, NamedTuple

from .._errors import PieceworksError

# Each kind of error has a chance of 0.05.
BOUND = math.log(0.95 / 0.05)
_MOST_ELO = 1000
# The score of a pair with 0, 1, 2, 3 and 4 half points.
_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
# A result that has not been seen is not impossible.
_UNSEEN = 1e-3
_ROUNDS = 20


class Sprt(NamedTuple):
    elo0: float
    elo1: float

    @classmethod
    def of(cls, given: Any) -> Sprt | None:
        if given is None:
            return None
        is_pair = isinstance(given, Sequence) and len(given) == 2
        if not is_pair or not all(isinstance(elo, numbers.Real) for elo in given):
            raise TypeError(f"sprt is two numbers, (elo0, elo1), not {given!r}")
        if not -_MOST_ELO <= given[0] < given[1] <= _MOST_ELO:
            raise PieceworksError(
                f"sprt needs elo0 below elo1, and both within ±{_MOST_ELO}, not {given!r}"
            )
        return cls(*map(float, given))

    def llr(self, counts: Sequence[int]) -> float:
        """The log of how much likelier the pairs are under `elo1`, by the count of each score."""
        if not any(counts):
            return 0.0
        seen = [count or _UNSEEN for count in counts]
        shares = [count / sum(seen) for count in seen]
        null, other = (_likeliest(shares, elo) for elo in self)
        return sum(n * math.log(q / p) for n, p, q in zip(seen, null, other, strict=True))


def verdict_of(llr: float | None) -> str | None:
    if llr is None or abs(llr) < BOUND:
        return None
    return "H1" if llr > 0 else "H0"


def _likeliest(shares: Sequence[float], elo: float) -> list[float]:
    """The chances that best explain the shares, of those that have this normalised Elo.

    That is a lead of so many standard deviations, a condition which each round makes linear around
    the last answer.
    """
    lead = elo * math.sqrt(2) * math.log(10) / 800
    won = 0.5 + lead / (2 * math.hypot(1, lead))
    chances = [1 - won, 0, 0, 0, won]
    for _ in range(_ROUNDS):
        mean = sum(p * x for p, x in zip(chances, _SCORES, strict=True))
        variance = sum(p * (x - mean) ** 2 for p, x in zip(chances, _SCORES, strict=True))
        scale = lead / (2 * math.sqrt(variance))
        excesses = [x - 0.5 - scale * (variance + (x - mean) ** 2) for x in _SCORES]
        last, chances = chances, _tilted(shares, excesses)
        if math.dist(last, chances) < 1e-9:
            break
    return chances


def _tilted(shares: Sequence[float], excesses: Sequence[float]) -> list[float]:
    """The likeliest chances under which the excesses, which have both signs, average zero."""
    terms = list(zip(shares, excesses, strict=True))
    low = -1 / max(excesses)
    high = -1 / min(excesses)
    for _ in range(50):
        tilt = (low + high) / 2
        if sum(share * excess / (1 + tilt * excess) for share, excess in terms) > 0:
            low = tilt
        else:
            high = tilt
    return [share / (1 + tilt * excess) for share, excess in terms]
