"""`Game`: one game with its tags, comments and variations."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from .._core import pgn as core
from .._core.chess import STARTING_FEN, Board, Move, Rules
from .._errors import PgnError, PieceworksError
from .filter import RESULTS
from .versions import check_version

_PICKLE_VERSION = 1

# The main line or a variation: the line and move that it branches from, its start, its moves, the
# comment before them and on each, and the NAGs of each.
Line: TypeAlias = tuple[
    tuple[int, int] | None, Board | None, list[Move], list[str], list[list[int]]
]


class Eval(NamedTuple):
    """An engine's opinion: centipawns, or the moves to mate. The other is None."""

    cp: int | None
    mate: int | None


class _Notes(NamedTuple):
    """What a line has besides its moves."""

    initial_comment: str
    comments: list[str]
    nags: list[list[int]]
    variations: list[list[Game]]


class Game:
    """A game, from `read_games`, `parse_games` or `Game.from_board`.

    `comments`, `nags`, `variations`, `clocks` and `evals` are lists with one item for each of
    `moves`. Changes to `headers`, `moves`, `comments`, `nags` and `variations` show in `pgn()`.
    """

    # A game that was read takes each attribute from here when it is first asked for.
    _record: core.Record

    def __init__(self) -> None:
        raise TypeError("a Game comes from read_games, parse_games or Game.from_board")

    @classmethod
    def _of(cls, record: core.Record) -> Game:
        game = cls.__new__(cls)
        game._record = record
        return game

    @classmethod
    def _new(cls, start: Board | None, moves: list[Move]) -> Game:
        game = cls.__new__(cls)
        notes = _Notes("", [""] * len(moves), [[] for _ in moves], [[] for _ in moves])
        vars(game).update(headers={}, moves=moves, error=None)
        vars(game).update(_start=start, _notes=notes, _ending="*")
        return game

    @classmethod
    def from_board(cls, board: Board, headers: Mapping[str, object] | None = None) -> Game:
        """The game of the moves played on `board`, with the standard tags and any in `headers`."""
        if not isinstance(board, Board):
            raise TypeError(f"expected a Board, not {type(board).__name__}")
        start, outcome = board.copy(), board.outcome()
        for _ in board.move_stack:
            start.pop()
        game = cls._new(start, board.move_stack)
        game.headers.update(Event="?", Site="?", Date="????.??.??", Round="?", White="?", Black="?")
        game.headers["Result"] = outcome.result() if outcome else "*"
        game.headers.update(setup_tags(start))
        for name, value in dict(headers or {}).items():
            if not isinstance(name, str):
                raise TypeError(f"the name of a tag must be a str, not {type(name).__name__}")
            if (
                name.lower() == "fen"
                and Board(str(value), rules=start.rules, validate=False) != start
            ):
                raise PieceworksError(
                    f"the FEN tag is not the position where the game starts: {value}"
                )
            game.headers[name] = "?" if value is None else str(value)
        return game

    @cached_property
    def headers(self) -> dict[str, str]:
        """The tags, in the order written."""
        return self._record.headers()

    @property
    def result(self) -> str:
        """The Result tag, or else the end of the movetext: "1-0", "0-1", "1/2-1/2" or "*"."""
        tagged = self.headers.get("Result")
        return tagged if tagged is not None and tagged in RESULTS[:3] else self._ending

    @cached_property
    def moves(self) -> list[Move]:
        """The main line. In a bad game, up to the fault."""
        return self._record.moves()

    @cached_property
    def error(self) -> PgnError | None:
        """What is wrong with the game, or None."""
        error = self._record.error()
        assert error is None or isinstance(error, PgnError)
        return error

    @cached_property
    def initial_comment(self) -> str:
        """The comment before the first move."""
        return self._notes.initial_comment

    @cached_property
    def comments(self) -> list[str]:
        """The comment after each move, or "". Commands such as `[%clk …]` stay in the text."""
        return self._notes.comments

    @cached_property
    def nags(self) -> list[list[int]]:
        """The numeric annotation glyphs of each move: `!` is 1, `?` is 2, and so on."""
        return self._notes.nags

    @cached_property
    def variations(self) -> list[list[Game]]:
        """The alternatives to each move. Each is a `Game` from the position before it."""
        return self._notes.variations

    @cached_property
    def clocks(self) -> list[float | None]:
        """The mover's seconds left after each move, or None, as read from `comments`."""
        return core.clocks(self.comments)

    @cached_property
    def evals(self) -> list[Eval | None]:
        """The `Eval` after each move, or None, as read from `comments`."""
        return [pair and Eval(*pair) for pair in core.evals(self.comments)]

    def board(self, ply: int | None = None) -> Board:
        """A new board after `ply` moves of the main line: 0 is the start, and None the end.

        A game whose variant or FEN is at fault has no board, and raises its `error`.
        """
        count = len(self.moves) if ply is None else operator.index(ply)
        if not 0 <= count <= len(self.moves):
            raise _PlyError(f"ply must be from 0 to {len(self.moves)}, not {ply}")
        if self._start is None:
            raise self.error or PgnError("this game has no starting position")
        board = self._start.copy()
        for move in self.moves[:count]:
            board.push(move)
        return board

    def pgn(self) -> str:
        """The game as PGN text, which reads back as the same game.

        A bad game is written up to its fault, with a warning.
        """
        from .writing import write_game

        return write_game(self)

    def svg(self, **options: Any) -> str:
        """A picture of the game, as SVG."""
        from .._svg.chess import game_svg

        return game_svg(self, **options)

    def _repr_svg_(self) -> str | None:
        return None if self._start is None else self.svg()

    @cached_property
    def _start(self) -> Board | None:
        return self._record.start()

    @cached_property
    def _ending(self) -> str:
        """The result for as long as no tag gives one."""
        tagged = self._record.headers().get("Result") in RESULTS[:3]
        return "*" if tagged else self._record.result()

    @cached_property
    def _notes(self) -> _Notes:
        return _assemble(self._record.lines())._notes

    def _lines(self) -> Iterator[Line]:
        """The tree as a flat list, parents first: deep nesting would overflow Python's stack."""
        queue: list[tuple[tuple[int, int] | None, Game]] = [(None, self)]
        for index, (parent, line) in enumerate(queue):
            comments = [line.initial_comment, *line.comments]
            yield parent, line._start, line.moves, comments, line.nags
            for ply, variations in enumerate(line.variations):
                queue.extend(((index, ply), variation) for variation in variations)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game):
            return NotImplemented
        mine, theirs = (
            (game.headers, game.result, str(game.error), *game._lines()) for game in (self, other)
        )
        return mine == theirs

    def __repr__(self) -> str:
        players = " – ".join(self.headers.get(side, "?") for side in ("White", "Black"))
        fault = "" if self.error is None else ", with an error"
        return f"<Game {players}, {self.result}, {len(self.moves)} plies{fault}>"

    def __str__(self) -> str:
        return self.pgn()

    def __reduce__(self) -> tuple[Any, ...]:
        lines = [(a, b, " ".join(map(str, moves)), *rest) for a, b, moves, *rest in self._lines()]
        return Game._restore, (_PICKLE_VERSION, self.headers, self._ending, self.error, lines)

    @classmethod
    def _restore(
        cls,
        version: int,
        headers: dict[str, str],
        ending: str,
        error: PgnError | None,
        lines: list[Any],
    ) -> Game:
        check_version("Game", version, _PICKLE_VERSION)
        game = _assemble(
            [
                (parent, start, [*map(Move.from_uci, ucis.split())], comments, nags)
                for parent, start, ucis, comments, nags in lines
            ]
        )
        vars(game).update(headers=dict(headers), _ending=ending, error=error)
        return game


class _PlyError(PieceworksError, IndexError):
    """A ply past the end of the game."""


def _assemble(lines: list[Line]) -> Game:
    """The tree whose lines these are."""
    games: list[Game] = []
    for parent, start, moves, comments, nags in lines:
        game = Game._new(start, moves)
        game._notes = game._notes._replace(
            initial_comment=comments[0], comments=comments[1:], nags=nags
        )
        if parent is not None:
            games[parent[0]].variations[parent[1]].append(game)
        games.append(game)
    return games[0]


def setup_tags(start: Board) -> dict[str, str]:
    """The tags that a game needs in order to begin from `start`."""
    tags = {}
    if start.rules != Rules():
        tags["Variant"] = "Custom"
    elif start.chess960:
        tags["Variant"] = "Chess960"
    if tags or start.fen() != STARTING_FEN:
        tags.update(SetUp="1", FEN=start.fen())
    return tags
