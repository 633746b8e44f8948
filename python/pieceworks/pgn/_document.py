"""What a game shares with its variations: the tree, and a count of the edits made to it."""

from __future__ import annotations

import weakref
from functools import cached_property
from typing import Any, NamedTuple

from .._core.pgn import Record, Tree
from .._enums import Color
from ._eval import Eval

# The id of the node before the first move of the main line.
MAIN = 0


class Numbering(NamedTuple):
    """The ids of a game's nodes in the order written, and the index of each id."""

    ids: list[int]
    numbers: dict[int, int]


class Document:
    """The tree of a game that was read is built only when more than its moves is asked for."""

    def __init__(self, record: Record | None) -> None:
        # Set for as long as there is no tree.
        self.record = record
        # Whatever is made from the tree is kept for as long as this stays the same.
        self.edits = 0

    @classmethod
    def of(cls, tree: Tree) -> Document:
        document = cls(None)
        document.tree = tree
        return document

    @cached_property
    def tree(self) -> Tree:
        assert self.record is not None
        tree = self.record.tree()
        self.record = None
        return tree

    @cached_property
    def variations(self) -> weakref.WeakValueDictionary[int, Any]:
        """The `Game` of each variation that is in use, by the id of its root."""
        return weakref.WeakValueDictionary()

    def eval(self, node: int, pair: tuple[int | None, int | None] | None) -> Eval | None:
        """A mate in 0 has no sign. It is won as the board says, or else by the side that moved."""
        if pair != (None, 0):
            return None if pair is None else Eval(*pair)
        board = self.tree.board(node)
        outcome = board.outcome()
        if outcome is not None and outcome.winner is not None:
            return Eval._won_by(outcome.winner)
        return Eval._won_by(Color(not board.turn))
