"""A game's lists, which refuse every edit, and a node's NAGs, which pass each edit on."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, ClassVar, NoReturn, SupportsIndex

from .._errors import PieceworksError

_EDITS = (
    "__delitem__",
    "__iadd__",
    "__imul__",
    "__setitem__",
    "append",
    "clear",
    "extend",
    "insert",
    "pop",
    "remove",
    "reverse",
    "sort",
)


class _ReadOnlyError(PieceworksError, TypeError):
    """An edit of one of a game's lists."""


class _GameList(list[Any]):
    """A list whose copies and pickles are plain lists."""

    __slots__ = ()

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return list, (list(self),)


class ReadOnlyList(_GameList):
    __slots__ = ()
    _advice: ClassVar[str]

    @classmethod
    def _refuse(cls, *_arguments: object, **_options: object) -> NoReturn:
        raise _ReadOnlyError(
            f"game.{cls.__name__.lower()} is read-only: use {cls._advice}, "
            "on game.root or a node of game.mainline()"
        )


def read_only(kind: type[ReadOnlyList], items: Callable[[Any], Any], doc: str) -> Any:
    """The property of a game for one of the lists that have an item for each move."""

    def get(game: Any) -> Any:
        return game._cached(kind, lambda: kind(items(game)))

    return property(get, kind._refuse, doc=doc)


class Moves(ReadOnlyList):
    __slots__ = ()
    _advice = "node.add(move), node.add_line(moves) or node.remove()"


class Comments(ReadOnlyList):
    __slots__ = ()
    _advice = "node.comment = text"


class Nags(ReadOnlyList):
    __slots__ = ()
    _advice = "node.nags = [...] or node.nags.append(nag)"


class Variations(ReadOnlyList):
    __slots__ = ()
    _advice = "node.add(move), node.add_line(moves), node.promote() or node.remove()"


class Clocks(ReadOnlyList):
    __slots__ = ()
    _advice = "node.clock = seconds"


class Evals(ReadOnlyList):
    __slots__ = ()
    _advice = "node.eval = Eval(cp, mate)"


class NodeNags(_GameList):
    __slots__ = ("_node",)
    _node: Any


def _refused(name: str) -> Callable[..., Any]:
    @wraps(getattr(list, name))
    def edit(self: ReadOnlyList, /, *_arguments: object, **_options: object) -> NoReturn:
        self._refuse()

    return edit


def _passed_on(name: str) -> Callable[..., Any]:
    """The list method of that name, applied to the NAGs that the node has now."""

    @wraps(getattr(list, name))
    def edit(self: NodeNags, /, *arguments: object, **options: object) -> Any:
        nags = list(self._node.nags)
        result = getattr(nags, name)(*arguments, **options)
        self._node.nags = nags
        list.__setitem__(self, slice(None), self._node.nags)
        return self if result is nags else result

    return edit


for _name in _EDITS:
    setattr(ReadOnlyList, _name, _refused(_name))
    setattr(NodeNags, _name, _passed_on(_name))
