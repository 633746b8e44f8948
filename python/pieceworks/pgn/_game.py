"""`Game`: one game with its tags, comments and variations."""

from __future__ import annotations

import operator
import weakref
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from .._core.chess import Board, Move, type_name
from .._core.pgn import Record, Tree, check_version, decided_result
from .._errors import PgnError, PieceworksError
from .._io.segment import Identity
from .._warn import warn
from ._eval import Eval
from ._headers import ROSTER, tag_list
from ._lines import MAIN, Document, Line
from ._node import Node

_PICKLE_VERSION = 1


def _listed(name: str, doc: str) -> Any:
    """One of the lists that have an item for each move."""
    slot = f"_{name}"

    def get(game: Game) -> Any:
        known = game.__dict__.get(slot)
        if known is None:
            known = game.__dict__[slot] = game._line.list_of(name)
        if not known:
            game._follow_tags()
        return known

    def assign(game: Game, items: Any) -> None:
        if items is not (known := get(game)):
            known[:] = items

    return property(get, assign, doc=doc)


class Game:
    """A game, from `read_games`, `parse_games` or `Game.from_board`, or a new one with no moves.

    A new game has the seven standard tags and any in `headers`. It starts from `board`'s position,
    or else from what the FEN and Variant tags say.

    It can be edited through `root` and its nodes, or through the lists: `comments`, `nags`,
    `variations`, `clocks` and `evals` have one item for each of `moves`. Either way the edit shows
    in the other and in `pgn()`, or is refused with its cause.
    """

    _line: Line
    # A game that was read takes each attribute from here when it is first asked for.
    _record: Record | None = None

    def __init__(
        self, headers: Mapping[str, object] | None = None, *, board: Board | None = None
    ) -> None:
        start = Board() if board is None else _checked_board(board)
        self._begin(Tree.from_flat(start, []), ROSTER, headers, is_set_up=board is not None)

    def _begin(
        self,
        tree: Tree,
        tags: dict[str, str],
        given: Mapping[str, object] | None,
        *,
        is_set_up: bool,
    ) -> None:
        self._line = Line.within(Document(tree), MAIN)
        tags = tags | dict(tree.agree(MAIN, [], False)) | dict(tag_list(dict(given or {})))
        self.headers = dict(tree.agree(MAIN, list(tags.items()), not is_set_up))

    @classmethod
    def _of(cls, record: Record) -> Game:
        game = cls.__new__(cls)
        game._record, game._line = record, Line(record)
        return game

    @classmethod
    def _on(cls, line: Line) -> Game:
        game = cls.__new__(cls)
        game._line = line
        return game

    @classmethod
    def from_board(cls, board: Board, headers: Mapping[str, object] | None = None) -> Game:
        """The game of the moves played on `board`, with the standard tags and any in `headers`."""
        game, outcome = cls.__new__(cls), _checked_board(board).outcome()
        tags = ROSTER | {"Result": outcome.result() if outcome else "*"}
        game._begin(Tree(board), tags, headers, is_set_up=True)
        return game

    @cached_property
    def headers(self) -> dict[str, str]:
        """The tags, in the order written. Edits show in `pgn()`."""
        return {} if self._record is None else self._record.headers()

    @property
    def result(self) -> str:
        """The Result tag, or else the end of the movetext: `1-0`, `0-1`, `1/2-1/2` or `*`."""
        if self._record is not None and "headers" not in vars(self):
            return self._record.result()
        return decided_result(str(self.headers.get("Result"))) or self._ending

    @cached_property
    def error(self) -> PgnError | None:
        """The `PgnError` that makes this a bad game, or None."""
        return None if self._record is None else self._record.error()

    @cached_property
    def notices(self) -> list[str]:
        """The minor faults of the game's text, each with its line."""
        return [] if self._record is None else self._record.notices()

    @cached_property
    def id(self) -> int | None:
        """Its value in the column `game` of the same source's tables. None unless it was read."""
        return None if self._record is None else self._record.id()

    @cached_property
    def text(self) -> str | None:
        """The game as its source had it, whatever was edited since. None unless it was read."""
        return None if self._record is None else self._record.text()

    moves: list[Move] = _listed("moves", "The main line. In a bad game, up to a fault in it.")
    comments: list[str] = _listed(
        "comments", 'The comment after each move, or "". Commands such as `[%clk …]` stay in it.'
    )
    nags: list[list[int]] = _listed(
        "nags", "The numeric annotation glyphs of each move: `!` is 1, `?` is 2, and so on."
    )
    variations: list[list[Game]] = _listed(
        "variations", "The alternatives to each move. Each is a `Game` from the position before it."
    )
    clocks: list[float | None] = _listed(
        "clocks", "The mover's seconds left after each move, or None, as `comments` has them."
    )
    evals: list[Eval | None] = _listed(
        "evals", "The `Eval` after each move, or None, as `comments` has them."
    )

    @property
    def initial_comment(self) -> str:
        """The comment before the first move."""
        return self._line.document.tree.line_comment(self._line.id)

    @initial_comment.setter
    def initial_comment(self, text: str) -> None:
        self._line.document.tree.set_line_comment(self._line.id, text)

    @property
    def root(self) -> Node:
        """The `Node` before the first move."""
        return Node._of(self, None)

    def mainline(self) -> Iterator[Node]:
        """The nodes of the main line, as it is now."""
        return self._nodes_of(self._line.nodes())

    def walk(self) -> Iterator[Node]:
        """Every node that has a move, as the game is now, in the order that PGN writes them."""
        return self._nodes_of(self._tree().walk(self._line.id))

    def merge(self, other: Game) -> None:
        """Add the lines of a game with the same start, and join its notes to those here.

        The main line stays, and grows only where the other goes on past its end.
        """
        self._tree().merge(self._line.id, checked_game(other)._tree(), other._line.id)
        self._line.document.settle()
        if other.error is not None:
            warn(f"a bad game is merged only up to its fault: {other.error}")

    def board(self, ply: int | None = None) -> Board:
        """A new board after `ply` moves of the main line: 0 is the start, and None the end.

        A game whose variant or FEN is at fault has no board, and raises its `error`.
        """
        self._follow_tags()
        line, size = self._line, self._line.size()
        count = size if ply is None else operator.index(ply)
        if not 0 <= count <= size:
            raise _PlyError(f"ply must be from 0 to {size}, not {ply}")
        if self._start() is None and self.error is not None:
            raise self.error
        if line.record is not None and count in (0, size) and (board := line.record.board(count)):
            return board
        return line.document.tree.line_board(line.id, count)

    def pgn(self) -> str:
        """The game as PGN text, which reads back as the same game.

        A bad game is written up to its fault, with a warning.
        """
        self._follow_tags()
        line = self._line
        if line.record is None:
            text, warnings = self._tree().pgn(line.id, tag_list(self.headers), self.result)
        else:
            tags = tag_list(self.headers) if "headers" in vars(self) else None
            text, warnings = line.record.pgn(tags, self.result)
        if (error := self._known_error()) is not None:
            warn(f"a bad game is written only up to its fault: {error}")
        for message in warnings:
            warn(message)
        return text

    def svg(self, **options: Any) -> str:
        """A picture of the game, as SVG: at its end, or after `ply` moves.

        The other options are those of `Board.svg`.
        """
        from .._svg.chess import game_svg

        return game_svg(self, **options)

    def _repr_svg_(self) -> str | None:
        return None if self._start() is None else self.svg()

    def _known_error(self) -> PgnError | None:
        """`error`, without the cost of caching it."""
        is_unasked = self._record is not None and "error" not in vars(self)
        return self._record.error() if self._record and is_unasked else self.error

    def _would_be_cut_short_in(self, file: Identity) -> bool:
        return self._record is not None and file in self._record.files and self.error is not None

    def _start(self) -> Board | None:
        line = self._line
        return line.document.tree.start(line.id) if line.record is None else line.record.board(0)

    def _follow_tags(self) -> None:
        """Until it has a move, a game starts where its tags say."""
        line = self._line
        if line.id == MAIN and "headers" in vars(self) and not line.size() and self._start():
            line.document.tree.agree(MAIN, tag_list(self.headers), True)

    def _tree(self) -> Tree:
        self._follow_tags()
        return self._line.document.tree

    def _nodes_of(self, ids: list[int]) -> Iterator[Node]:
        document = self._line.document
        return (Node._of(self, one, document) for one in ids)

    @cached_property
    def _nodes(self) -> weakref.WeakValueDictionary[Any, Node]:
        return weakref.WeakValueDictionary()

    @cached_property
    def _ending(self) -> str:
        """The result for as long as no tag gives one."""
        return "*" if self._record is None else self._record.ending()

    def _essence(self) -> tuple[object, ...]:
        """SetUp only repeats that there is a FEN, and `result` stands for its tag."""
        tags = {n: v for n, v in tag_list(self.headers) if n not in ("SetUp", "Result")}
        lines = [line for _, line in self._tree().flat(self._line.id)]
        return tags, self.result, str(self.error), self._start(), lines

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game):
            return NotImplemented
        return self is other or self._essence() == other._essence()

    def __repr__(self) -> str:
        players = " – ".join(str(self.headers.get(side, "?")) for side in ("White", "Black"))
        fault = "" if self.error is None else ", with an error"
        return f"<Game {players}, {self.result}, {self._line.size()} plies{fault}>"

    def __str__(self) -> str:
        return self.pgn()

    def __reduce__(self) -> tuple[Any, ...]:
        """The tree as a flat list, parents first: deep nesting would overflow Python's stack."""
        tree = self._tree()
        lines = [(a, tree.start(line), *rest) for line, (a, *rest) in tree.flat(self._line.id)]
        state = _PICKLE_VERSION, self.headers, self._ending, self.error, lines
        return Game._restore, state, {"id": self.id, "text": self.text, "notices": [*self.notices]}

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
        tree = Tree.from_flat(lines[0][1], [(parent, *rest) for parent, _, *rest in lines])
        game = cls._on(Line.within(Document(tree), MAIN))
        vars(game).update(headers=dict(headers), _ending=ending, error=error)
        return game


Line.new_game = Game._on


class _PlyError(PieceworksError, IndexError):
    """A ply past the end of the game."""


def checked_game(game: object) -> Game:
    if not isinstance(game, Game):
        raise TypeError(f"expected a Game, not {type_name(game)}")
    return game


def _checked_board(board: Board) -> Board:
    if not isinstance(board, Board):
        raise TypeError(f"expected a pieceworks Board, not {type_name(board)}")
    return board
