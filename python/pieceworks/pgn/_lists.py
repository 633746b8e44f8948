"""Lists whose edits reach a game's tree."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import Any, Protocol, Self, SupportsIndex


class Owner(Protocol):
    def reload(self, target: LiveList) -> None:
        """Bring the list up to date, before an edit is worked out from it."""

    def splice(self, target: LiveList, start: int, stop: int, items: list[Any]) -> None:
        """Put `items` in place of `target[start:stop]`, in the tree and then in the list."""


class LiveList(list[Any]):
    """A list that hands every edit to its owner. Its copies are plain lists."""

    __slots__ = ("__weakref__", "_key", "_owner")
    _owner: Owner
    _key: Any

    @classmethod
    def _of(cls, items: Iterable[Any], owner: Owner, key: object) -> Self:
        made = cls(items)
        made._owner, made._key = owner, key
        return made

    def _splice(self, where: slice, items: Iterable[Any]) -> None:
        items = list(items)
        self._owner.reload(self)
        start, stop, _ = where.indices(len(self))
        self._owner.splice(self, start, max(start, stop), items)

    def _rework(self, edit: Callable[[list[Any]], object]) -> None:
        self._owner.reload(self)
        edit(items := list(self))
        self._splice(slice(None), items)

    def _slice_at(self, index: SupportsIndex) -> slice:
        self._owner.reload(self)
        if not -len(self) <= (index := operator.index(index)) < len(self):
            raise IndexError("list index out of range")
        return slice(index % len(self), index % len(self) + 1)

    def __setitem__(self, index: Any, value: Any) -> None:
        if not isinstance(index, slice):
            self._splice(self._slice_at(index), [value])
        elif index.step in (None, 1):
            self._splice(index, value)
        else:
            self._rework(lambda items: items.__setitem__(index, value))

    def __delitem__(self, index: Any) -> None:
        if not isinstance(index, slice):
            self._splice(self._slice_at(index), [])
        elif index.step in (None, 1):
            self._splice(index, [])
        else:
            self._rework(lambda items: items.__delitem__(index))

    def __iadd__(self, items: Iterable[Any]) -> Self:  # type: ignore[misc]
        self.extend(items)
        return self

    def __imul__(self, times: SupportsIndex) -> Self:
        self._rework(lambda items: items.__imul__(times))
        return self

    def append(self, item: Any) -> None:
        self.extend([item])

    def extend(self, items: Iterable[Any]) -> None:
        self._splice(slice(1 << 62, None), items)

    def insert(self, index: SupportsIndex, item: Any) -> None:
        self._splice(slice(index, index), [item])

    def pop(self, index: SupportsIndex = -1) -> Any:
        where = self._slice_at(index)
        item = self[where.start]
        self._splice(where, [])
        return item

    def remove(self, item: Any) -> None:
        self._owner.reload(self)
        del self[self.index(item)]

    def clear(self) -> None:
        del self[:]

    def reverse(self) -> None:
        self._rework(list.reverse)

    def sort(self, **options: Any) -> None:
        self._rework(lambda items: items.sort(**options))

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return list, (list(self),)
