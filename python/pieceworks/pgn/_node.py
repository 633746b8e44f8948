"""`Node`: one position in a game's tree."""

from __future__ import annotations

import weakref
from collections.abc import Iterable
from typing import Any, Protocol

from .._core.chess import Board, Move
from .._core.pgn import Tree, check_version
from .._errors import PieceworksError
from ._eval import Eval
from ._lines import Document, Line

_PICKLE_VERSION = 1


class Host(Protocol):
    """What a node needs of its game."""

    _line: Line

    @property
    def _nodes(self) -> weakref.WeakValueDictionary[Any, Node]: ...

    def _tree(self) -> Tree: ...


class Node:
    """A move of a game, with its notes and the moves that can follow. `game.root` is the start.

    Edits show at once in the game's lists and in `pgn()`. A node that has been removed raises
    `PieceworksError` when it is used.
    """

    __slots__ = ("__weakref__", "_document", "_game", "_id")
    _game: Host
    _document: Document | None
    _id: int | None

    def __init__(self) -> None:
        raise TypeError("a Node comes from game.root, and from add")

    @classmethod
    def _of(cls, game: Host, node_id: int | None, document: Document | None = None) -> Node:
        key = None if node_id is None else document or game._line.document, node_id
        if (node := game._nodes.get(key)) is None:
            node = game._nodes[key] = cls.__new__(cls)
            node._game, (node._document, node._id) = game, key
        return node

    def _place(self) -> tuple[Tree, int, Any]:
        """The tree, the line that is the game, and the node's id."""
        tree = self._game._tree()
        if self._document not in (None, self._game._line.document):
            raise PieceworksError("this move was removed from its game, along with its variation")
        return tree, self._game._line.id, self._id

    def _get(self, name: str, at_root: Any) -> Any:
        if self._id is None:
            return at_root
        self._place()
        return self._game._line.document.values(name, [self._id])[0]

    def _set(self, name: str, value: object) -> None:
        if self._id is None:
            raise PieceworksError(f"the root has no move, and so no {name}")
        self._place()
        self._game._line.document.assign(name, [self._id], [value])

    def _added(self, node_id: int | None) -> Node:
        self._game._line.document.settle()
        return Node._of(self._game, node_id)

    @property
    def move(self) -> Move | None:
        """The move that leads here. None at the root."""
        return self._get("moves", None)  # type: ignore[no-any-return]

    @property
    def san(self) -> str | None:
        """That move in SAN. None at the root."""
        tree, top, node = self._place()
        return None if node is None else tree.san(top, node)

    @property
    def ply(self) -> int:
        """How many moves lead here from the root."""
        tree, top, node = self._place()
        return tree.ply(top, node)

    @property
    def parent(self) -> Node | None:
        """The node before this one. None at the root."""
        tree, top, node = self._place()
        return None if node is None else Node._of(self._game, tree.parent(top, node))

    @property
    def children(self) -> list[Node]:
        """The moves that can follow, as a new list. The first continues the line."""
        tree, top, node = self._place()
        return [Node._of(self._game, child) for child in tree.children(top, node)]

    def board(self) -> Board:
        """A new board in this position, with the moves that lead here."""
        tree, top, node = self._place()
        return tree.board(top, node)

    @property
    def comment(self) -> str:
        """The comment after the move, with commands such as `[%clk …]`. At the root, the game's."""
        tree, top, node = self._place()
        return tree.line_comment(top) if node is None else str(self._get("comments", ""))

    @comment.setter
    def comment(self, text: str) -> None:
        tree, top, node = self._place()
        tree.set_line_comment(top, text) if node is None else self._set("comments", text)

    @property
    def nags(self) -> list[int]:
        """The move's numeric annotation glyphs. The list can be edited in place."""
        return self._get("nags", _NoNags())  # type: ignore[no-any-return]

    @nags.setter
    def nags(self, nags: Iterable[int]) -> None:
        self._set("nags", nags)

    @property
    def clock(self) -> float | None:
        """The mover's seconds left. Setting it rewrites the `[%clk …]` of the comment."""
        return self._get("clocks", None)  # type: ignore[no-any-return]

    @clock.setter
    def clock(self, seconds: float | None) -> None:
        self._set("clocks", seconds)

    @property
    def eval(self) -> Eval | None:
        """The `Eval` after the move. Setting it rewrites the `[%eval …]` of the comment."""
        return self._get("evals", None)  # type: ignore[no-any-return]

    @eval.setter
    def eval(self, score: Eval | None) -> None:
        self._set("evals", score)

    def add(self, move: Move | str) -> Node:
        """The child with this move, which is added after the others if it is new.

        An illegal move raises `MoveError`.
        """
        tree, top, node = self._place()
        return self._added(tree.add(top, node, [move]))

    def add_line(self, moves: Iterable[Move | str] | str) -> Node:
        """Follow or add each of `moves`, and return the last node. A refusal adds nothing.

        Movetext may have numbers, comments, NAGs and variations, which are added too.
        """
        if isinstance(moves, str):
            tree, top, node = self._place()
            return self._added(tree.add_movetext(top, node, moves))
        items = list(moves)
        tree, top, node = self._place()
        return self._added(tree.add(top, node, items))

    def promote(self) -> None:
        """Make this the first of its parent's children, so that it continues that line."""
        tree, top, node = self._place()
        if node is not None:
            tree.promote(top, node)
            self._game._line.document.settle()

    def remove(self) -> None:
        """Remove this move and all that follows it. The next sibling, if any, takes its place."""
        tree, top, node = self._place()
        if node is None:
            raise PieceworksError("the root cannot be removed")
        self._game._line.document.settle(tree.remove(top, node))

    def __repr__(self) -> str:
        try:
            return (
                "<Node at the root>" if self._id is None else f"<Node {self.san}, ply {self.ply}>"
            )
        except PieceworksError as error:
            return f"<Node: {error}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """The game, and the index of each child on the way here."""
        tree, top, node = self._place()
        way = []
        while node is not None:
            parent = tree.parent(top, node)
            way.append(tree.children(top, parent).index(node))
            node = parent
        return Node._restore, (_PICKLE_VERSION, self._game, way[::-1])

    @classmethod
    def _restore(cls, version: int, game: Host, way: list[int]) -> Node:
        check_version("Node", version, _PICKLE_VERSION)
        tree, node = game._tree(), None
        for index in way:
            node = tree.children(game._line.id, node)[index]
        return cls._of(game, node)


class _NoNags(list[int]):
    """The root's, which stay empty."""

    def _refuse(self, *_: object) -> Any:
        raise PieceworksError("the root has no move, and so no nags")

    append = extend = insert = __iadd__ = __setitem__ = _refuse
