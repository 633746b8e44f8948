"""`piece_value`: what a piece is worth, by games from unequal starts."""

from __future__ import annotations

import contextlib
import operator
import random
import string
import threading
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from .._core.chess import Board, Piece, PieceKind, Rules, Square, type_name
from .._core.engine import Thinker, worth
from .._enums import Color
from .._errors import EngineError, FenError, RulesError
from ._limits import count
from ._openings import random_line
from ._spread import MOST_ENGINES, cores, counted, spread

_T = TypeVar("_T")

_GAMES = 400
_MOST_GAMES = 1_000_000
_NODES = 1500
# The share of the games after which each round ends. The next is set up around the value so far.
_ROUNDS = (0.1, 0.25, 0.5, 1)
# The pawns by which a game's start is meant to be unequal.
_ODDS = (-2, 2, -1, 1)
# The trades that are drawn for one game, of which the nearest that makes a valid start is played.
_TRADES = 100


@dataclass(frozen=True)
class PieceValue:
    """A piece's `value` in pawns, its 95% `interval`, and the number of `games` behind them."""

    value: float
    interval: tuple[float, float]
    games: int

    def __repr__(self) -> str:
        low, high = self.interval
        return f"<PieceValue {self.value:.2f} ({low:.2f} to {high:.2f}), from {self.games} games>"


class _Trial(NamedTuple):
    board: Board
    # The side that has the piece, and the pawns' worth that it has given for it.
    side: Color
    price: float


def piece_value(
    kind: PieceKind | str,
    *,
    rules: Rules | str | None = None,
    games: int = _GAMES,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> PieceValue:
    """Measure what a kind of piece is worth in pawns, by the built-in engine's games with itself.

    `kind` is any `PieceKind`, or the letter or name of one that the `rules` have. Each game begins
    at their start, less the pawns of a few files. One side has such a piece in exchange for others,
    at their values, and a pawn or two more or less. The value is the price at which that side
    scores half. The kind's own `value` plays no part.

    The result depends on `seed`, and not on `threads`, which by default is every core.
    """
    games = count("games", games, _MOST_GAMES)
    threads = cores() if threads is None else count("threads", threads, MOST_ENGINES)
    rng = random.Random(operator.index(seed))
    base = Board(rules=rules).rules
    played = _played(_on_trial(kind, base), base, games, rng, min(threads, games))
    with contextlib.closing(counted(played, games, "game", progress)) as results:
        return _fitted(list(results))


def _on_trial(kind: PieceKind | str, rules: Rules) -> PieceKind:
    """The kind with no value, under its letter in these rules or else a free one."""
    if isinstance(kind, str):
        named = [one for one in rules.kinds if kind.lower() in (one.letter, one.name.lower())]
        if not named:
            names = ", ".join(one.name for one in rules.kinds)
            raise RulesError(f"{rules.name} has no kind {kind!r}: it has {names}")
        kind = named[0]
    if not isinstance(kind, PieceKind):
        raise TypeError(f"kind is a PieceKind, or its letter or name, not {type_name(kind)}")
    laws = rules.laws
    if (laws["extinction"] and laws["extinction_result"] == "win") or laws["checkmate"] == "win":
        raise RulesError(f"a piece has no value in {rules.name}, where the aim is to lose")
    own = {one.letter: one for one in rules.kinds}
    letter = kind.letter
    if letter in own and own[letter].strategy != kind.strategy:
        letter = next((free for free in string.ascii_lowercase if free not in own), "")
        if not letter:
            raise RulesError(f"{rules.name} has no letter left for the {kind.name}")
    elif letter in own and letter in (laws["royal"] or ""):
        raise RulesError(f"the {kind.name} is royal, so no side can do without it")
    return PieceKind(kind.name, letter, kind.strategy)


def _played(
    kind: PieceKind, base: Rules, games: int, rng: random.Random, threads: int
) -> Generator[tuple[float, float], None, None]:
    """The price and the points of each game."""
    thinkers = [Thinker(1) for _ in range(threads)]
    results: list[tuple[float, float]] = []
    value = worth(kind, base.size)
    for share in _ROUNDS:
        believed = PieceKind(kind.name, kind.letter, kind.strategy, value)
        start = Board(base.start, rules=Rules(believed, base=base))
        numbers = range(len(results), round(share * games))
        trials = (
            _trial(start, believed, Color(n % 2 == 0), value + _ODDS[n // 2 % len(_ODDS)], rng)
            for n in numbers
        )
        with contextlib.closing(spread(_play, trials, thinkers, 4)) as finished:
            for result in finished:
                results.append(result)
                yield result
        # A few games say less than the piece's mobility does.
        if len(results) >= 2 * len(_ODDS):
            low, high = (found := _fitted(results)).interval
            value = max(0.25, found.value if high - low < 8 else min(max(value, low), high))


def _play(thinker: Thinker, trial: _Trial, cancelled: threading.Event) -> tuple[float, float]:
    def check() -> None:
        if cancelled.is_set():
            raise EngineError("the game was cancelled")

    winner = thinker.play_out(trial.board, _NODES, check)
    return trial.price, 0.5 if winner is None else float(winner == trial.side)


def _some(among: Sequence[_T], most: int, rng: random.Random) -> list[_T]:
    """Only `random` gives the same in every Python."""
    return sorted(among, key=lambda _: rng.random())[: int(rng.random() * (most + 1))]


def _thinned(start: Board, rng: random.Random) -> Board:
    """With no pawns on up to half of the files, since a full board hides long moves' worth."""
    files = start.rules.size[0]
    opened = _some(range(files), files // 2, rng)
    pawns = start.rules.laws["pawns"] or ""
    gone = {
        square: piece.color
        for square, piece in start.piece_map().items()
        if piece.kind.letter in pawns and square.file in opened
    }
    # Where the sides have other pawns, that would be odds of its own.
    if 2 * sum(gone.values()) == len(gone):
        with contextlib.suppress(FenError):
            return start.replace(pieces=dict.fromkeys(gone))
    return start


def _trial(start: Board, kind: PieceKind, side: Color, price: float, rng: random.Random) -> _Trial:
    """A start in which `side` has one more of the kind than the other, for about that price."""
    rules = start.rules
    start = _thinned(start, rng)
    royal = rules.laws["royal"] or ""
    values = {one.letter: worth(one, rules.size) for one in rules.kinds}
    goods: dict[Color, dict[Square, float]] = {side: {}, Color(not side): {}}
    rivals = []
    for square, piece in start.piece_map().items():
        if piece.kind.letter == kind.letter and piece.color != side:
            rivals.append(square)
        elif piece.kind.letter not in (kind.letter, *royal):
            goods[piece.color][square] = values[piece.kind.letter]
    ours, theirs = goods.values()

    def cost(trade: tuple[list[Square], list[Square]]) -> float:
        return sum(map(ours.__getitem__, trade[0])) - sum(map(theirs.__getitem__, trade[1]))

    def pieces_and_pawns(among: dict[Square, float], pieces: int, pawns: int) -> list[Square]:
        least = min(among.values(), default=0)
        dear = [square for square in among if among[square] > least]
        cheap = [square for square in among if square not in dear]
        return _some(dear, pieces, rng) + _some(cheap, pawns, rng)

    trades = [
        (pieces_and_pawns(ours, 2 + int(price / 6), 2), pieces_and_pawns(theirs, 1, 2))
        for _ in range(_TRADES)
    ]
    # Of two trades at one price, the smaller keeps the game more like itself.
    trades.sort(key=lambda trade: abs(cost(trade) - price) + 0.1 * len(trade[0] + trade[1]))
    for trade in trades:
        edits: dict[Square, Piece | None] = dict.fromkeys(trade[0] + trade[1])
        if rivals:
            edits[rivals[int(rng.random() * len(rivals))]] = None
        elif trade[0]:
            edits[trade[0][0]] = Piece(kind, side)
        else:
            continue
        with contextlib.suppress(FenError):
            if not (board := start.replace(pieces=edits)).is_game_over():
                return _Trial(random_line(board, rng), side, cost(trade))
    raise RulesError(
        f"the start of {rules.name} has no place for a {kind.name}, or nothing to trade"
    )


def _fitted(results: Sequence[tuple[float, float]]) -> PieceValue:
    """The median and the middle 95% of the values, weighed by how well each explains the games.

    The log of the odds of winning is taken to rise in line with the value less the price.
    """
    import numpy as np  # here, since the rest of the package starts sooner without it

    values = np.arange(0, 40, 0.05)
    # What a pawn's odds may add to the log of the odds of winning, and how likely each is at first.
    slopes = np.geomspace(0.02, 3, 30)
    prior = -(np.log(slopes / 0.4) ** 2)
    prices, which = np.unique([price for price, _ in results], return_inverse=True)
    won = np.bincount(which, [points for _, points in results])
    fit = np.tile(prior, (len(values), 1))
    for price, points, games in zip(prices, won, np.bincount(which), strict=True):
        odds = np.outer(values - price, slopes)
        fit += points * odds - games * np.logaddexp(0, odds)
    weights = np.exp(fit - fit.max()).sum(axis=1)
    below = (weights.cumsum() - weights / 2) / weights.sum()
    low, value, high = (
        round(float(np.interp(share, below, values)), 2) for share in (0.025, 0.5, 0.975)
    )
    return PieceValue(value, (low, high), len(results))
