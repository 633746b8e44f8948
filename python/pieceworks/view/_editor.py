"""The edits that an analysis board makes to a game, and their undoing."""

from collections.abc import Callable
from typing import NamedTuple

from .. import Move
from .._core.pgn import Tree
from ..pgn import Game, Node
from ..pgn._document import MAIN
from . import _nags

# Each step keeps a copy of the tree, so a large game has fewer.
_MOST_STEPS, _FEWEST_STEPS, _MOST_NODES = 1000, 10, 1_000_000


class _Step(NamedTuple):
    """The tree on the other side of an edit, and where the board stands there and here."""

    tree: Tree
    there: Node
    here: Node


def branch_of(node: Node) -> Node | None:
    """The first move of the innermost variation that has `node`. None on the main line."""
    while (parent := node.parent) is not None:
        if parent.children[0] is not node:
            return node
        node = parent
    return None


def twin_of(node: Node) -> Node:
    """The same move as the start of a variation, which is added if there is none."""
    siblings = [] if node.parent is None else node.parent.children
    twin = next((one for one in siblings if one is not node and one.move == node.move), None)
    return twin or Node._of(node._game, node._tree_to_edit().repeat(node._id))


def reached(node: Node, moves: list[Move]) -> Node | None:
    """Where `moves` lead, if the game has them all."""
    for move in moves:
        child = next((one for one in node.children if one.move == move), None)
        if child is None:
            return None
        node = child
    return node


def delete(node: Node) -> Node | None:
    """Remove a move with all that follows it, and return the node before."""
    parent = node.parent
    node.remove()
    return parent


def toggle_nag(node: Node, nag: int) -> None:
    """Give or take a glyph. It replaces one that says otherwise, as `!` does `?`."""
    rivals = next(group for group in _nags.WRITABLE if nag in group)
    kept = [other for other in node.nags if other not in rivals]
    node.nags = kept if nag in node.nags else sorted([*kept, nag])


class History:
    """It forgets its steps when anything else edits the game, since undo would lose that edit."""

    def __init__(self, game: Game) -> None:
        self._document = game._document
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self._edits = self._document.edits
        self._state: object = None

    @property
    def can_undo(self) -> bool:
        self._clear_if_edited_elsewhere()
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        self._clear_if_edited_elsewhere()
        return bool(self._undone)

    def record(self, at: Node, edit: Callable[[], Node | None]) -> Node:
        """Make an edit with the board on `at`. Both return where the board is then to stand."""
        self._clear_if_edited_elsewhere()
        self._note_state()
        before, tree = self._state, self._document.tree.snapshot()
        try:
            after = edit() or at
        except BaseException:
            self._restore(tree)  # it may have been half made
            raise
        self._note_state()
        if self._state != before:
            self._undone.clear()
            self._done.append(_Step(tree, at, after))
            affordable = _MOST_NODES // (len(tree.walk(MAIN)) + 1)
            del self._done[: -min(max(affordable, _FEWEST_STEPS), _MOST_STEPS)]
        return after

    def undo(self) -> Node:
        """Take back the last step, and return where it was made."""
        return self._move_step(self._done, self._undone)

    def redo(self) -> Node:
        return self._move_step(self._undone, self._done)

    def _move_step(self, source: list[_Step], target: list[_Step]) -> Node:
        step = source.pop()
        target.append(_Step(self._document.tree.snapshot(), step.here, step.there))
        self._restore(step.tree)
        return step.there

    def _restore(self, tree: Tree) -> None:
        self._document.tree.restore(tree)
        self._document.edits += 1
        self._note_state()

    def _note_state(self) -> None:
        tree = self._document.tree
        self._edits = self._document.edits
        self._state = tree.flat(MAIN), tree.walk(MAIN), tree.start(MAIN)

    def _clear_if_edited_elsewhere(self) -> None:
        if (self._done or self._undone) and self._edits != self._document.edits:
            state = self._state
            self._note_state()
            if self._state != state:
                self._done.clear()
                self._undone.clear()
