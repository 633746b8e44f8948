"""`Game`: one game with its tags, comments and variations."""

from __future__ import annotations

import contextlib
import operator
import os
import re
import weakref
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from .._core.chess import Board, Move, type_name
from .._core.pgn import Record, Tree, check_version, decided_result
from .._errors import PgnError, PieceworksError
from .._warn import warn
from ._document import MAIN, Document, Numbering
from ._eval import Eval
from ._headers import ROSTER, tag_list
from ._lists import Clocks, Comments, Evals, Moves, Nags, Variations, read_only
from ._node import Node

if TYPE_CHECKING:
    from .._svg.markup import Svg

_PICKLE_VERSION = 1
# What a terminal would obey, apart from line feeds and tabs, or could not encode.
_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
_T = TypeVar("_T")


class Game:
    """A game, from `read_games`, `parse_games` or `Game.from_board`, or a new one with no moves.

    A new game has the seven standard tags and any in `headers`. It starts from `board`'s position,
    or else from what the FEN and Variant tags say.

    It is edited through `root` and its nodes. `moves` is a read-only list of the main line, and
    `comments`, `nags`, `variations`, `clocks` and `evals` have an item for each move.
    """

    _document: Document
    # The id of the root. A variation has another, within the document of its game.
    _top = MAIN
    # A game that was read takes each attribute from here when it is first asked for.
    _record: Record | None = None
    # The last answer of `moves`, the count of edits at that time, and the id of its last move.
    _moves: Moves
    _moves_edits = -1
    _moves_end: int | None = None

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
        self._document = Document.of(tree)
        tags = tags | dict(tree.start_tags([], False)) | dict(tag_list(dict(given or {})))
        self.headers = dict(tree.start_tags(list(tags.items()), not is_set_up))

    @classmethod
    def _of(cls, record: Record) -> Game:
        game = cls.__new__(cls)
        game._record = record
        game._document = Document(record)
        return game

    def _variation(self, top: int) -> Game:
        game: Game | None = self._document.variations.get(top)
        if game is None:
            game = self._document.variations[top] = Game.__new__(Game)
            game._document = self._document
            game._top = top
        return game

    @classmethod
    def from_board(cls, board: Board, headers: Mapping[str, object] | None = None) -> Game:
        """The game of the moves played on `board`, with the standard tags and any in `headers`."""
        outcome = _checked_board(board).outcome()
        tags = ROSTER | {"Result": outcome.result() if outcome else "*"}
        game = cls.__new__(cls)
        game._begin(Tree(board), tags, headers, is_set_up=True)
        return game

    @cached_property
    def headers(self) -> dict[str, str]:
        """The tags, in the order written. Edits show in `pgn()`."""
        return {} if self._record is None else self._record.headers()

    @property
    def result(self) -> str:
        """The Result tag, or else the end of the movetext: `1-0`, `0-1`, `1/2-1/2` or `*`.

        A mate on the board outranks a result that contradicts it.
        """
        record = self._document.record
        if record is not None and "headers" not in vars(self):
            return record.result()
        claimed = decided_result(str(self.headers.get("Result"))) or self._ending
        if claimed == "*" or self._is_cut():
            return claimed
        return self._result_by_mate() or claimed

    def _result_by_mate(self) -> str | None:
        if (record := self._document.record) is not None:
            board = record.board(record.size())
        else:
            board = self._document.tree.board(self._document.tree.node_after(self._top))
        return ("0-1" if board.turn else "1-0") if board and board.is_checkmate() else None

    def _is_cut(self) -> bool:
        """Whether a fault has left the main line short."""
        return self._known_error() is not None and (self._record is None or self._record.is_cut())

    @cached_property
    def error(self) -> PgnError | None:
        """The `PgnError` that makes this a bad game, or None. Assign None to accept it as read."""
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

    @property
    def moves(self) -> list[Move]:
        """The main line. In a bad game, up to a fault in it."""
        if self._moves_edits == self._document.edits:
            return self._moves
        document = self._document
        if document.record is not None:
            self._moves = Moves(document.record.moves())
        elif (end := document.tree.node_after(self._top)) != self._moves_end:
            self._moves = Moves(self._values("move"))
            self._moves_end = end
        self._moves_edits = document.edits
        return self._moves

    @moves.setter
    def moves(self, _moves: NoReturn) -> None:
        Moves._refuse()

    comments: list[str] = read_only(
        Comments,
        lambda game: game._values("comment"),
        'The comment after each move, or "". Commands such as `[%clk …]` stay in it.',
    )
    nags: list[list[int]] = read_only(
        Nags,
        lambda game: map(Nags, game._values("nags")),
        "The numeric annotation glyphs of each move: `!` is 1, `?` is 2, and so on.",
    )
    variations: list[list[Game]] = read_only(
        Variations,
        lambda game: (Variations(map(game._variation, ids)) for ids in game._values("variations")),
        "The alternatives to each move. Each is a `Game` from the position before it.",
    )
    clocks: list[float | None] = read_only(
        Clocks,
        lambda game: game._values("clock"),
        "The mover's seconds left after each move, or None, as `comments` has them.",
    )
    evals: list[Eval | None] = read_only(
        Evals,
        lambda game: map(game._document.eval, game._line(), game._values("eval")),
        "The `Eval` after each move, or None, as `comments` has them.",
    )

    @property
    def initial_comment(self) -> str:
        """The comment before the first move."""
        return self._document.tree.get("comment", self._top)  # type: ignore[no-any-return]

    @initial_comment.setter
    def initial_comment(self, text: str) -> None:
        self.root.comment = text

    @property
    def root(self) -> Node:
        """The `Node` before the first move."""
        return Node._of(self, self._top)

    def mainline(self) -> Iterator[Node]:
        """The nodes of the main line, as it is now."""
        return (Node._of(self, node_id) for node_id in self._line())

    def walk(self) -> Iterator[Node]:
        """Every node that has a move, as the game is now, in the order that PGN writes them."""
        return (Node._of(self, node_id) for node_id in self._document.tree.walk(self._top))

    def merge(self, other: Game) -> None:
        """Add the lines of a game with the same start, and join its notes to those here.

        The main line stays, and grows only where the other goes on past its end. A move keeps each
        distinct comment, and the first clock and evaluation that it was given.
        """
        self.root.add_line(checked_game(other).root)
        if other.error is not None:
            warn(f"a bad game is merged only up to its fault: {other.error}")

    def deviation(self, game: Game) -> Node | None:
        """The first node of `game`'s main line that leaves this repertoire for good, or None.

        Every position of every line here counts, however it is reached.
        """
        start = self.board(0)
        if (rules := checked_game(game).board(0).rules) != start.rules:
            raise PieceworksError(f"the game has other rules than the repertoire: {rules!r}")
        known = self._cached(set, lambda: set(self._tree().keys(self._numbering().ids[1:])))
        line = game._line()
        keys = enumerate(game._tree().keys(line), 1)
        last = max((ply for ply, key in keys if key in known or key == start.key()), default=0)
        if game._is_cut():
            warn(f"a bad game is followed only up to its fault: {game.error}")
        return Node._of(game, line[last]) if last < len(line) else None

    def board(self, ply: int | None = None) -> Board:
        """A new board after `ply` moves of the main line: 0 is the start, and None the end.

        A game whose variant or FEN is at fault has no board, and raises its `error`.
        """
        self._follow_tags()
        size = self._size()
        count = size if ply is None else operator.index(ply)
        if not 0 <= count <= size:
            raise _PlyError(f"ply must be from 0 to {size}, not {ply}")
        if self._start() is None and self.error is not None:
            raise self.error
        record = self._document.record
        if record is not None and count in (0, size) and (board := record.board(count)):
            return board
        return self._document.tree.line_board(self._top, count)

    def pgn(self) -> str:
        """The game as PGN text, which reads back as the same game.

        A bad game is given as its source had it. Where that cannot be, as after an edit, it raises
        `PgnError`. To write only what was read of it, set `error` to None.
        """
        if self._known_error() is None:
            return self._export()
        try:
            if self.text is None:
                raise PgnError("it has no source text")
            return self._document.tree.write_source(tag_list(self.headers), self.text)
        except PgnError as reason:
            raise PgnError(
                f"cannot write a bad game as its source had it, since {reason}. Leave it out, as "
                'errors="skip" does, or set game.error = None to write only what was read of it. '
                f"Its error: {self.error}"
            ) from None

    def _export(self) -> str:
        """What was read or made of the game, in the export format, whether or not it is bad."""
        self._follow_tags()
        record = self._document.record
        if record is None:
            text, warnings = self._document.tree.pgn(self._top, tag_list(self.headers), self.result)
        else:
            tags = tag_list(self.headers) if "headers" in vars(self) else None
            text, warnings = record.pgn(tags, self.result)
        for message in warnings:
            warn(message)
        return text

    def svg(self, **options: Any) -> Svg:
        """A picture of the game, as SVG: at its end, or after `ply` moves.

        The other options are those of `Board.svg`.
        """
        from .._svg.chess import game_svg

        return game_svg(self, **options)

    def gif(
        self,
        path: str | os.PathLike[str],
        *,
        seconds: float = 1.0,
        start: int = 0,
        end: int | None = None,
        **options: Any,
    ) -> None:
        """Write an animation of the main line, with a frame for each ply from `start` to `end`.

        Each is shown for `seconds`, and the last for three times that. The other options are those
        of `Board.svg`. It needs the extra `images`, and replaces any file of that name.
        """
        from .._svg.animation import game_gif

        game_gif(self, path, seconds=seconds, start=start, end=end, **options)

    def _repr_svg_(self) -> str | None:
        return None if self._start() is None else self.svg()._repr_svg_()

    def _known_error(self) -> PgnError | None:
        """`error`, without the cost of caching it."""
        if self._record is not None and "error" not in vars(self):
            return self._record.error()
        return self.error

    def _start(self) -> Board | None:
        record = self._document.record
        return self._document.tree.start(self._top) if record is None else record.board(0)

    def _size(self) -> int:
        if self._document.record is not None:
            return self._document.record.size()
        tree = self._document.tree
        return tree.ply(self._top, tree.node_after(self._top))

    def _follow_tags(self) -> None:
        """Until it has a move, a game starts where its tags say."""
        if self._top != MAIN or "headers" not in vars(self):
            return
        record = self._document.record
        has_moves = self._document.tree.has_moves(MAIN) if record is None else record.size()
        if not has_moves and self._start() is not None:
            self._document.tree.start_tags(tag_list(self.headers), True)

    def _tree(self) -> Tree:
        """The tree, for whatever depends on where the game starts."""
        self._follow_tags()
        return self._document.tree

    def _line(self) -> list[int]:
        return self._document.tree.line(self._top)

    def _values(self, name: str) -> list[Any]:
        """The attribute of that name of each node of the main line."""
        return self._document.tree.get_line(name, self._top)

    def _cached(self, kind: type[_T], make: Callable[[], _T]) -> _T:
        """The game's one value of this kind, which is made anew after an edit."""
        cache = vars(self).setdefault("_cache", {})
        edits, value = cache.get(kind, (None, None))
        if edits != self._document.edits:
            value = make()
            cache[kind] = self._document.edits, value
        return value  # type: ignore[no-any-return]

    def _numbering(self) -> Numbering:
        def make() -> Numbering:
            ids = [self._top, *self._document.tree.walk(self._top)]
            return Numbering(ids, {node_id: number for number, node_id in enumerate(ids)})

        return self._cached(Numbering, make)

    @cached_property
    def _nodes(self) -> weakref.WeakValueDictionary[int, Node]:
        """The `Node` of each id that is in use."""
        return weakref.WeakValueDictionary()

    @cached_property
    def _ending(self) -> str:
        """The result for as long as no tag gives one."""
        return "*" if self._record is None else self._record.ending()

    def _content(self) -> tuple[object, ...]:
        """What equal games share. SetUp only repeats that there is a FEN."""
        tags = {n: v for n, v in tag_list(self.headers) if n not in ("SetUp", "Result")}
        lines = self._tree().flat(self._top)
        return tags, self.result, str(self.error), self._start(), lines

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game):
            return NotImplemented
        return self is other or self._content() == other._content()

    def __repr__(self) -> str:
        tag = self.headers.get
        players = f"{tag('White', tag('Red', '?'))} – {tag('Black', '?')}"
        players = _escaped(players, _CONTROLS + r"\t\n")
        fault = "" if self.error is None else ", with an error"
        try:
            return f"<Game {players}, {self.result}, {self._size()} plies{fault}>"
        except PieceworksError as error:
            return f"<Game: {error}>"

    def __str__(self) -> str:
        """`pgn()`, safe for a terminal. A bad game that it refuses has its error for a result."""
        try:
            text = self.pgn()
        except PgnError:
            if self.error is None:
                raise
            text = f"BAD GAME: {self.error}\n"
            with contextlib.suppress(PieceworksError):
                text = self._export().removesuffix(f"{self.result}\n") + text
        return _escaped(text.replace("\r\n", "\n"), _CONTROLS)

    def __reduce__(self) -> tuple[Any, ...]:
        """The tree as a flat list, parents first: deep nesting would overflow Python's stack."""
        flat = self._tree().flat(self._top)
        # The format has a place for the start of each line, of which only the first is read.
        lines = [(parent, None if parent else self._start(), *rest) for parent, *rest in flat]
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
        game = cls.__new__(cls)
        game._document = Document.of(tree)
        vars(game).update(headers=dict(headers), _ending=ending, error=error)
        return game


class _PlyError(PieceworksError, IndexError):
    """A ply past the end of the game."""


def _escaped(text: str, characters: str) -> str:
    """The text with each of these characters written as in a Python string."""
    return re.sub(f"[{characters}]", lambda found: ascii(found[0])[1:-1], text)


def checked_game(game: object) -> Game:
    if not isinstance(game, Game):
        raise TypeError(f"expected a Game, not {type_name(game)}")
    return game


def _checked_board(board: Board) -> Board:
    if not isinstance(board, Board):
        raise TypeError(f"expected a pieceworks Board, not {type_name(board)}")
    return board
