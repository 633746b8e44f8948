"""`match`: two players, each opening from both sides, several games at once."""

from __future__ import annotations

import contextlib
import operator
import os
import threading
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias, cast

from .._core.chess import Board, Move, Rules, type_name
from .._core.lookup import Search
from .._errors import EngineError, MoveError, PieceworksError
from .._io.journal import journal
from .._io.output import Output, refuse_sources
from .._io.paths import is_path
from .._io.sources import segments
from .._warn import warn
from ..pgn._game import Game
from ._adjudication import Adjudicator, Rule, score_of
from ._engine import Engine
from ._limits import Limits, count, duration, limits_of
from ._openings import Openings, starts
from ._partial import keeping
from ._process import Command
from ._rating import TIME_FORFEIT, MatchResult, Pairs, result_of
from ._side_by_side import Playing, is_batch_player, side_by_side
from ._spread import MOST_ENGINES, cores, counted, spread
from ._sprt import Sprt, verdict_of

Function: TypeAlias = Callable[[Board], Move | str]
_Bare: TypeAlias = Engine | Command | Function
Player: TypeAlias = _Bare | tuple[_Bare, Mapping[str, float]]
_Seat: TypeAlias = Engine | Function

_FAILED = "abandoned"
_LIMITS = ("depth", "nodes", "seconds", "clock", "increment")
_AHEAD = 64
_MAX_PLIES = 1000
# Every opening is chosen before play, and every game is kept.
_MOST_GAMES = 1_000_000


def match(
    a: Player,
    b: Player,
    games: int,
    *,
    openings: Openings = None,
    rules: Rules | str | None = None,
    seed: int = 0,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    clock: float | None = None,
    increment: float = 0,
    max_plies: int = _MAX_PLIES,
    threads: int | None = None,
    progress: bool | None = None,
    sprt: tuple[float, float] | None = None,
    resign: Rule = None,
    draw: Rule = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    append: bool = False,
) -> MatchResult:
    """Play `games` games, each opening twice with the colours swapped, and rate `a` against `b`.

    A player is an `Engine`, a command for one, a function from a board to a move, or a
    `pieceworks.ml.Searcher`, whose games are played side by side. `openings` are boards, FENs or
    games, a `Book`, or a PGN, EPD or Polyglot file. By default each is four random plies, which
    depend on `seed`.

    `depth`, `nodes` and `seconds` limit an engine's moves. `clock` and `increment` are each side's
    seconds for the game and for a move. A game is drawn by threefold repetition, by the fifty-move
    rule, or after `max_plies`. An engine that fails loses that game, with a warning. A player given
    as `(engine, {"depth": 4})` has those limits, or that clock, in place of all of the match's.

    `sprt=(elo0, elo1)` ends the match as soon as its pairs tell which of the two, in normalised
    Elo, is nearer to the lead of `a`. `resign=(centipawns, moves)` ends a game whose players have
    both seen such a lead for so long, and `draw=(centipawns, moves, from_move)` one in which
    neither has. True is (600, 3), and (10, 8, 40). `out` is a PGN file that gets each game as it
    ends. One that holds anything is refused, unless `overwrite` replaces it or `append` adds to it.

    `threads` games are played at once, each by its own copies of the engines: by default enough to
    keep every core busy. Only one call of a function runs at a time. After Ctrl-C, the `partial` of
    the `KeyboardInterrupt` is the result of the games so far.
    """
    test = Sprt.of(sprt)
    output = None if out is None else Output(out, "PGN", overwrite=overwrite, append=append)
    finished = play_games(
        a,
        b,
        games,
        openings=openings,
        rules=rules,
        seed=seed,
        depth=depth,
        nodes=nodes,
        seconds=seconds,
        clock=clock,
        increment=increment,
        max_plies=max_plies,
        threads=threads,
        progress=progress,
        sprt=test,
        resign=resign,
        draw=draw,
    )
    played: list[Game] = []
    with keeping(lambda: result_of(played, test)), contextlib.closing(finished):
        with saving(output, openings) as save:
            for game in finished:
                played.append(game)
                save(game)
        return result_of(played, test)


@contextlib.contextmanager
def saving(output: Output | None, openings: Openings) -> Iterator[Callable[[Game], None]]:
    """Yield a function that writes a game at once, if there is an output."""
    if output is None:
        yield lambda game: None
        return
    if isinstance(openings, str | os.PathLike) and is_path(openings):
        refuse_sources(output.path, segments(openings))
    with journal(output, 0) as write:
        yield lambda game: write(f"{game.pgn()}\n")


def play_games(
    a: Player,
    b: Player,
    games: int,
    *,
    openings: Openings,
    rules: Rules | str | None,
    seed: int,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    clock: float | None = None,
    increment: float,
    max_plies: int = _MAX_PLIES,
    threads: int | None,
    progress: bool | None,
    sprt: Sprt | None,
    resign: Rule,
    draw: Rule,
) -> Generator[Game, None, None]:
    """The games of a `match`, in order, as they finish. Closing it ends the engines."""
    games, seed = count("games", games, _MOST_GAMES), operator.index(seed)
    threads = None if threads is None else count("threads", threads, MOST_ENGINES)
    shared = _pace(depth, nodes, seconds, clock, increment)
    max_plies = count("max_plies", max_plies)
    paced = [_paced(player, shared) for player in (a, b)]
    paces = [pace for _, pace in paced]
    adjudicator = Adjudicator.of(resign, draw)
    chosen = None if rules is None else Board(rules=rules).rules
    boards = starts(openings, chosen, seed, (games + 1) // 2)
    failures = []
    pairs = Pairs()
    pair: list[Game] = []
    with contextlib.ExitStack() as engines:
        seats = [_seat(player, boards, engines) for player, _ in paced]
        names = [_name(seat) for seat in seats]
        if names[0] == names[1]:
            names = [f"{names[0]} (a)", f"{names[1]} (b)"]
        referee = _Referee(boards, names, paces, adjudicator, max_plies, threading.Lock())
        tables = [seats]
        if busy := [seat._threads() for seat in seats if isinstance(seat, Engine)]:
            for _ in range(min(games, threads or cores() // max(busy)) - 1):
                tables.append([_again(seat, engines) for seat in seats])
        if any(map(is_batch_player, seats)):
            results = side_by_side(referee.playing, games, tables)
        elif busy:
            results = spread(referee.play, range(games), tables, _AHEAD)
        else:
            results = referee.play_here(seats, games)
        with contextlib.closing(counted(results, games, "game", progress)) as finished:
            for number, game in enumerate(finished, 1):
                if game.headers["Termination"] == _FAILED:
                    failures.append(f"game {game.headers['Round']}: {_last_comment(game)}")
                yield game
                pair = [*pair[-1:], game]
                if sprt is not None and number % 2 == 0:
                    pairs.add(pair)
                    if verdict_of(sprt.llr(pairs.counts)):
                        break
    if failures:
        lost = f"{len(failures)} of {number} games were lost by an engine's failure"
        warn(f"{lost}. The first: {failures[0]}")


class _Pace(NamedTuple):
    """A player's limits for a move, and its seconds for the game and for each move."""

    limits: Limits
    clock: float | None
    increment: float

    def tag(self) -> str:
        return "-" if self.clock is None else f"{self.clock:g}+{self.increment:g}"


def _pace(
    depth: Any = None, nodes: Any = None, seconds: Any = None, clock: Any = None, increment: Any = 0
) -> _Pace:
    if clock is None and increment:
        raise PieceworksError("an increment needs a clock")
    clock = None if clock is None else duration("clock", clock)
    increment = duration("increment", increment) if increment else 0
    return _Pace(limits_of(depth, nodes, seconds), clock, increment)


def _paced(player: Any, pace: _Pace) -> tuple[_Bare, _Pace]:
    """A player, and its own limits if it brings any."""
    if isinstance(player, tuple | list) and len(player) == 2 and isinstance(player[1], Mapping):
        player, own = player
        if unknown := [name for name in own if name not in _LIMITS]:
            raise PieceworksError(f"a player's limits are {', '.join(_LIMITS)}, not {unknown[0]!r}")
        pace = _pace(**own) if own else pace
        if callable(player) and own and not pace.limits.is_endless:
            raise PieceworksError("a function can be given a clock, but no depth, nodes or seconds")
    if pace.clock is None and not callable(player):
        pace.limits.required()
    return player, pace


def _seat(player: _Bare, boards: list[Board], engines: contextlib.ExitStack) -> _Seat:
    """An engine of the match's own, which can play from every board, or else the function."""
    if callable(player):
        return player
    if isinstance(player, Engine):
        player._check()
        engine = engines.enter_context(player._twin())
    elif isinstance(player, str | os.PathLike | list | tuple):
        engine = engines.enter_context(Engine(player))
    else:
        raise TypeError(f"a player is an Engine, a command or a function, not {type_name(player)}")
    engine._turn(
        lambda talk: [engine._needed(talk, Search(b, 1, []), True) for b in boards], engine._check
    )
    return engine


def _again(seat: _Seat, engines: contextlib.ExitStack) -> _Seat:
    return engines.enter_context(seat._twin()) if isinstance(seat, Engine) else seat


def _name(seat: _Seat) -> str:
    name = seat.name if isinstance(seat, Engine) else getattr(seat, "__name__", None)
    return name or type(seat).__name__


def _last_comment(game: Game) -> str:
    return game.comments[-1] if game.moves else game.initial_comment


@dataclass
class _Referee:
    boards: list[Board]
    names: list[str]
    paces: list[_Pace]
    adjudicator: Adjudicator
    max_plies: int
    functions: threading.Lock

    def play_here(self, seats: list[_Seat], games: int) -> Generator[Game, None, None]:
        """Python functions gain nothing from threads, and some would not bear them."""
        return (self.play(seats, number, threading.Event()) for number in range(games))

    def play(self, seats: list[_Seat], number: int, cancelled: threading.Event) -> Game:
        """With no batch player, a game never stops to ask."""
        try:
            next(self.playing(seats, number, cancelled))
        except StopIteration as end:
            return cast(Game, end.value)
        raise AssertionError("a batch player's games are played side by side")

    def playing(self, seats: list[_Seat], number: int, cancelled: threading.Event) -> Playing:
        order = (1, 0) if number % 2 else (0, 1)
        board = self.boards[number // 2].copy()
        paces = [self.paces[player] for player in order]
        clocks = [pace.clock for pace in paces]
        noted: list[float | None] = []
        scores: list[float | None] = []
        result, ending, comment = "1/2-1/2", "adjudication", f"Drawn after {self.max_plies} plies."
        for ply in range(self.max_plies + 1):
            if (reached := _result(board)) is not None:
                result, ending, comment = reached, "normal", ""
                break
            if (ruling := self.adjudicator.ruling(board, scores)) is not None:
                result, comment = ruling
                break
            if ply == self.max_plies:
                break
            side, loss = (0, "0-1") if board.turn else (1, "1-0")
            try:
                if is_batch_player(seat := seats[order[side]]):
                    move, seconds = yield seat, board
                    board.push(move)
                    score = None
                else:
                    limits = _limits(paces, clocks, side)
                    seconds, score = self._move(seat, board, limits, ply < 2, cancelled)
            except _Forfeit as forfeit:
                result, ending, comment = loss, _FAILED, str(forfeit)
                break
            if (left := clocks[side]) is not None:
                if seconds > left:
                    board.pop()
                    cannot_win = board.has_insufficient_material(not board.turn)
                    result, ending, comment = result if cannot_win else loss, TIME_FORFEIT, ""
                    break
                left = clocks[side] = left + paces[side].increment - seconds
            noted.append(None if left is None else round(left, 3))
            scores.append(score)
        white, black = (self.names[player] for player in order)
        tags = {"Event": " vs ".join(self.names), "Round": number + 1, "Result": result}
        if paces[0].tag() != paces[1].tag():
            tags |= {"WhiteTimeControl": paces[0].tag(), "BlackTimeControl": paces[1].tag()}
        elif paces[0].clock is not None:
            tags["TimeControl"] = paces[0].tag()
        game = Game.from_board(
            board, tags | {"White": white, "Black": black, "Termination": ending}
        )
        if comment or any(left is not None for left in noted):
            nodes = [game.root, *game.mainline()]
            # A brace would end the comment.
            nodes[-1].comment = " ".join(comment.replace("}", ")").split())
            for node, left in zip(reversed(nodes), reversed(noted), strict=False):
                if left is not None:
                    node.clock = left
        return game

    def _move(
        self,
        seat: _Seat,
        board: Board,
        limits: Limits,
        is_first: bool,
        cancelled: threading.Event,
    ) -> tuple[float, float | None]:
        """Make a player's move, and return the seconds that it took and its score."""
        if isinstance(seat, Engine):
            try:
                if is_first:
                    seat._run(Search(board, 1, []), None, is_playing=True, afresh=True)
                began = time.monotonic()
                search = seat._run(
                    Search(board, 1, []), limits, is_playing=True, cancelled=cancelled
                )
            except EngineError as error:
                raise _Forfeit(str(error)) from None
            seconds = time.monotonic() - began
            assert search.best is not None
            score = score_of(search, bool(board.turn))
            board.push(search.best)
            return seconds, score
        with self.functions:
            if cancelled.is_set():
                raise _Forfeit
            began = time.monotonic()
            move = seat(board.copy())
            seconds = time.monotonic() - began
        try:
            if not board.push(move):
                board.pop()
                raise MoveError("a player cannot pass", board.explain(move))
        except (MoveError, TypeError) as error:
            error.args = (f"{_name(seat)} gave {move!r} in {board.fen()}: {error}",)
            raise
        return seconds, None


def _limits(paces: list[_Pace], clocks: list[float | None], side: int) -> Limits:
    """The mover's, where White is 0. An opponent with no clock is said to have the same time."""
    if (own := clocks[side]) is None:
        return paces[side].limits
    white, black = (max(own if left is None else left, 0.001) for left in clocks)
    increments = paces[0].increment, paces[1].increment
    return paces[side].limits.with_clocks(side == 0, (white, black), increments, None)


class _Forfeit(Exception):
    """A player cannot go on."""


def _result(board: Board) -> str | None:
    """A draw is claimed once it stands on the board, never by a move that is yet to be made."""
    outcome = board.outcome(claim_draw=board._may_claim_now())
    return None if outcome is None else outcome.result()
