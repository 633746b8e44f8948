"""Keeping a game's lists in step with its tree, which is the only place where the game is kept.

A game refers to its lists, a list to its `Line`, and that to the `Document`. Every reference the
other way is weak, so a game is freed at once.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from .._core.chess import type_name
from .._core.pgn import Record, Tree
from .._errors import PieceworksError
from ._eval import Eval
from ._lists import LiveList

MAIN = 0
_NESTED = ("nags", "variations")
_BLANKS = {"comments": "", "nags": (), "variations": (), "clocks": None, "evals": None}


class Document:
    """A tree, and those views of it that are alive. It owns the lists that belong to one move."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.lines: weakref.WeakValueDictionary[int, Line] = weakref.WeakValueDictionary()

    def values(self, name: str, nodes: list[int]) -> list[Any]:
        """What each of the nodes has in the list of that name."""
        values = self.tree.get(name, nodes)
        if name == "evals":
            return [pair and Eval(*pair) for pair in values]
        if name == "variations":
            values = [ids and [self._line(one).game() for one in ids] for ids in values]
        if name in _NESTED:
            pairs = zip(nodes, values, strict=True)
            return [LiveList._of(items, self, (name, node)) for node, items in pairs]
        return values

    def assign(self, name: str, nodes: list[int], values: list[Any]) -> None:
        if name == "variations":
            lists = [list(games) for games in values]
            for node, games in zip(nodes, lists, strict=True):
                self._check_variations(node, games)
            for node, games in zip(nodes, lists, strict=True):
                self._set_variations(node, games)
        else:
            self.tree.set(name, nodes, values)
        self.settle()

    def reload(self, target: LiveList) -> None:
        name, node = target._key
        list.__setitem__(target, slice(None), self.values(name, [node])[0])

    def splice(self, target: LiveList, start: int, stop: int, items: list[Any]) -> None:
        name, node = target._key
        self.assign(name, [node], [[*target[:start], *items, *target[stop:]]])
        self.reload(target)

    def settle(self, cuttings: Iterable[tuple[Tree, list[tuple[int, int]]]] = ()) -> None:
        """After an edit: variations that have left become games, and the lists catch up."""
        for tree, moved in cuttings:
            self._hand_over(Document(tree), moved)
        for line_id, start, stop in self.tree.changes():
            if (line := self.lines.get(line_id)) is not None:
                line.refresh(start, stop)

    def _line(self, line_id: int) -> Line:
        return self.lines.get(line_id) or Line.within(self, line_id)

    def _hand_over(self, other: Document, moved: list[tuple[int, int]]) -> None:
        lines = [(self.lines.pop(old), new) for old, new in moved if old in self.lines]
        for line, new in lines:
            line.join(other, new)
        for line, _ in lines:
            line.refresh(0, None)

    def _check_variations(self, node: int, games: list[Any]) -> None:
        [own] = self.tree.get("variations", [node])
        for game in games:
            if not isinstance(line := getattr(game, "_line", None), Line):
                raise TypeError(f"a variation is a Game, not {type_name(game)}")
            if line.document is not self or line.id not in own:
                self.tree.way_to(node, line.document.tree, line.id)

    def _set_variations(self, node: int, games: list[Any]) -> None:
        """A game of its own that starts here moves in, and stays live. Any other is copied."""
        [own], chosen = self.tree.get("variations", [node]), []
        for game in games:
            line, other = game._line, game._line.document
            line.belong_to(game)
            if other is self and line.id in own and line.id not in chosen:
                chosen.append(line.id)
                continue
            moved = self.tree.graft(node, other.tree, line.id)
            chosen.append(moved[0][1])
            if (
                other is not self
                and line.id == MAIN
                and not self.tree.way_to(node, other.tree, MAIN)
            ):
                other._hand_over(self, moved)
                other.tree.abandon()
        self.settle(self.tree.set_variations(node, chosen))


class Line:
    """The main line or a variation. It owns the lists that have an item for each of its moves."""

    __slots__ = ("__weakref__", "_document", "_game", "_lists", "_owed", "id", "record")
    # Makes the `Game` of a variation.
    new_game: ClassVar[Callable[[Line], Any]]

    def __init__(self, record: Record | None) -> None:
        # A game that was read gets its tree only when more than its moves is asked for.
        self.record, self.id = record, MAIN
        self._document: Document | None = None
        self._lists: dict[str, weakref.ref[LiveList]] = {}
        self._game: weakref.ref[Any] | None = None
        self._owed: dict[str, int] | None = None

    @classmethod
    def within(cls, document: Document, line_id: int) -> Line:
        line = cls(None)
        line.join(document, line_id)
        return line

    def join(self, document: Document, line_id: int) -> None:
        self.record, self._document, self.id = None, document, line_id
        document.lines[line_id] = self

    @property
    def document(self) -> Document:
        if (record := self.record) is not None:
            self.join(Document(record.tree()), MAIN)
        assert self._document is not None
        return self._document

    def game(self) -> Any:
        if self._game is None or (game := self._game()) is None:
            self.belong_to(game := Line.new_game(self))
        return game

    def belong_to(self, game: Any) -> None:
        self._game = weakref.ref(game)

    def size(self) -> int:
        return self.document.tree.size(self.id) if self.record is None else self.record.size()

    def nodes(self, start: int = 0, stop: int | None = None) -> list[int]:
        return self.document.tree.nodes(self.id, start, self.size() if stop is None else stop)

    def list_of(self, name: str) -> LiveList:
        if name in self._lists and (known := self._lists[name]()) is not None:
            return known
        if name == "moves" and self.record is not None:
            made = LiveList(self.record.moves())
        else:
            made = LiveList(self.document.values(name, self.nodes()))
        made._owner, made._key, self._lists[name] = self, name, weakref.ref(made)
        return made

    def refresh(self, start: int, stop: int | None) -> None:
        for name, reference in list(self._lists.items()):
            if (target := reference()) is None:
                continue
            values = self.document.values(name, self.nodes(start, stop))
            if name in _NESTED:
                # The list of a move that is still there stays the same object.
                known = {
                    (old._owner, old._key): old for old in target[start:stop] if old is not None
                }
                for index, new in enumerate(values):
                    values[index] = known.get((new._owner, new._key), new)
                    list.__setitem__(values[index], slice(None), new)
            list.__setitem__(target, slice(start, stop), values)

    def reload(self, target: LiveList) -> None:
        """These lists are never behind."""

    def splice(self, target: LiveList, start: int, stop: int, items: list[Any]) -> None:
        if target._key == "moves":
            self._splice_moves(start, stop, items)
        elif (planned := self._plan(target._key, start, stop, items)) is not None:
            self._assign(target, *planned)

    def _splice_moves(self, start: int, stop: int, items: list[Any]) -> None:
        size, document = self.size(), self.document
        document.settle(document.tree.splice(self.id, start, stop, items))
        growth, owed = len(items) - (stop - start), self._owed or dict.fromkeys(_BLANKS, 0)
        self._owed = (
            {name: count + growth for name, count in owed.items()} if stop == size else None
        )

    def _plan(
        self, name: str, start: int, stop: int, items: list[Any]
    ) -> tuple[int, list[Any]] | None:
        """Where to begin assigning, and what. Only `moves` decides how long the lists are.

        A program may also keep them in step itself. So after moves were added or removed at the
        end, the same edit of another list is taken as the matching half of that one.
        """
        size, growth = self.size(), len(items) - (stop - start)
        if growth == 0:
            return start, items
        owed = self._owed[name] if self._owed else 0
        if self._owed and stop == size and 0 < growth <= owed and start >= owed:
            self._owed[name] -= growth
            return start - owed, items
        if self._owed and stop == size and owed <= growth < 0 and not items and start > 0:
            self._owed[name] -= growth
            return None
        if stop == size and growth < 0:
            return start, items + [_BLANKS[name]] * -growth
        raise PieceworksError(
            f"{name} has one item for each move, so this would give notes to other moves, or to "
            "none: assign to its items, and add or remove moves through moves or the nodes"
        )

    def _assign(self, target: LiveList, start: int, items: list[Any]) -> None:
        stop = start + len(items)
        nodes, old = self.nodes(start, stop), target[start:stop]
        if target._key in _NESTED:
            # A list that is replaced keeps its items, as it must in a swap.
            kept = [one if one is item else None for one, item in zip(old, items, strict=True)]
            list.__setitem__(target, slice(start, stop), kept)
        try:
            self.document.assign(target._key, nodes, items)
        except BaseException:
            list.__setitem__(target, slice(start, stop), old)
            raise
