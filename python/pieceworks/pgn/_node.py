"""`Node`: one position in a game's tree."""

from __future__ import annotations

from collections.abc import Iterable, MutableMapping
from typing import Any, Protocol

from .._core.chess import Board, Move
from .._core.pgn import Tree, check_version
from .._errors import PieceworksError
from ._document import Document, Numbering
from ._eval import Eval
from ._lists import NodeNags

_PICKLE_VERSION = 2


class _Game(Protocol):
    """What a node needs of its `Game`."""

    _document: Document
    _top: int

    @property
    def _nodes(self) -> MutableMapping[int, Node]: ...

    def _tree(self) -> Tree: ...

    def _numbering(self) -> Numbering: ...


class Node:
    """A move of a game, with its notes and the moves that can follow. `game.root` is the start.

    Edits show at once in the game's lists and in `pgn()`. A node that has been removed raises
    `PieceworksError` when it is used.
    """

    __slots__ = ("__weakref__", "_game", "_id")
    _game: _Game
    _id: int

    def __init__(self) -> None:
        raise TypeError("a Node comes from game.root, and from add")

    @classmethod
    def _of(cls, game: _Game, node_id: int) -> Node:
        node = game._nodes.get(node_id)
        if node is None:
            node = game._nodes[node_id] = cls.__new__(cls)
            node._game = game
            node._id = node_id
        return node

    def _is_root(self) -> bool:
        return self._id == self._game._top

    def _tree_to_edit(self) -> Tree:
        self._game._document.edits += 1
        return self._game._tree()

    def _get(self, name: str) -> Any:
        return self._game._document.tree.get(name, self._id)

    def _set(self, name: str, value: object) -> None:
        if name != "comment" and self._is_root():
            raise PieceworksError(f"the root has no move, and so no {name}")
        self._game._document.tree.set(name, self._id, value)
        self._game._document.edits += 1

    @property
    def move(self) -> Move | None:
        """The move that leads here. None at the root."""
        return self._get("move")  # type: ignore[no-any-return]

    @property
    def san(self) -> str | None:
        """That move in SAN. None at the root."""
        return self._game._document.tree.san(self._id)

    @property
    def ply(self) -> int:
        """How many moves lead here from the root."""
        return self._game._document.tree.ply(self._game._top, self._id)

    @property
    def parent(self) -> Node | None:
        """The node before this one. None at the root."""
        if self._is_root():
            return None
        return Node._of(self._game, self._game._document.tree.parent(self._game._top, self._id))

    @property
    def children(self) -> list[Node]:
        """The moves that can follow, as a new list. The first continues the line."""
        children = self._game._document.tree.children(self._id)
        return [Node._of(self._game, child) for child in children]

    def board(self) -> Board:
        """A new board in this position, with the moves that lead here."""
        return self._game._tree().board(self._id)

    @property
    def comment(self) -> str:
        """The comment after the move, with commands such as `[%clk …]`. At the root, the game's."""
        return self._get("comment")  # type: ignore[no-any-return]

    @comment.setter
    def comment(self, text: str) -> None:
        self._set("comment", text)

    @property
    def nags(self) -> list[int]:
        """The move's numeric annotation glyphs. The list can be edited in place."""
        nags = NodeNags(self._get("nags"))
        nags._node = self
        return nags

    @nags.setter
    def nags(self, nags: Iterable[int]) -> None:
        self._set("nags", nags)

    @property
    def clock(self) -> float | None:
        """The mover's seconds left. Setting it rewrites the `[%clk …]` of the comment."""
        return None if self._is_root() else self._get("clock")

    @clock.setter
    def clock(self, seconds: float | None) -> None:
        self._set("clock", seconds)

    @property
    def eval(self) -> Eval | None:
        """The `Eval` after the move. Setting it rewrites the `[%eval …]` of the comment."""
        if self._is_root():
            return None
        return self._game._document.eval(self._id, self._get("eval"))

    @eval.setter
    def eval(self, score: Eval | None) -> None:
        self._set("eval", score)

    def add(self, move: Move | str) -> Node:
        """The child with this move, which is added after the others if it is new.

        An illegal move raises `MoveError`.
        """
        return Node._of(self._game, self._tree_to_edit().add(self._id, [move]))

    def add_line(self, moves: Iterable[Move | str] | str | Node) -> Node:
        """Follow or add each of `moves`, and return the last node. A refusal adds nothing.

        Movetext may have numbers, comments, NAGs and variations, which are added too. A `Node` of
        any game stands for its move and all that follows, with their notes. A root stands for its
        whole game, which must start at this position.
        """
        if isinstance(moves, Node):
            last = self._tree_to_edit().add_branch(self._id, moves._game._tree(), moves._id)
        elif isinstance(moves, str):
            last = self._tree_to_edit().add_movetext(self._id, moves)
        else:
            items = list(moves)
            last = self._tree_to_edit().add(self._id, items)
        return Node._of(self._game, last)

    def promote(self) -> None:
        """Make this the first of its parent's children, so that it continues that line."""
        if not self._is_root():
            self._tree_to_edit().promote(self._game._top, self._id)

    def remove(self) -> None:
        """Remove this move and all that follows it. The next sibling, if any, takes its place."""
        if self._is_root():
            raise PieceworksError("the root cannot be removed")
        self._tree_to_edit().remove(self._game._top, self._id)

    def __repr__(self) -> str:
        try:
            return "<Node at the root>" if self._is_root() else f"<Node {self.san}, ply {self.ply}>"
        except PieceworksError as error:
            return f"<Node: {error}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """The game, and the node's number in the order written, from 0 at the root."""
        number = self._game._numbering().numbers.get(self._id)
        if number is None:
            raise PieceworksError("this move was removed from its game")
        return Node._restore, (_PICKLE_VERSION, self._game, number)

    @classmethod
    def _restore(cls, version: int, game: _Game, place: Any) -> Node:
        check_version("Node", version, _PICKLE_VERSION)
        if version > 1:
            return cls._of(game, game._numbering().ids[place])
        # The first format has the index of each child on the way from the root.
        node = cls._of(game, game._top)
        for index in place:
            node = node.children[index]
        return node
