"""Dicts, lists and tuples in which anything that names a key or an item will find it."""

from __future__ import annotations

from collections.abc import ItemsView, Iterator, KeysView, MutableMapping
from typing import Any, Self

from ._core.chess import Piece, PieceKind, _BySquare
from ._core.mahjong import Tile

# By name, and by python-chess's number.
_LETTERS: dict[object, str] = {
    key: letter
    for number, letter in enumerate("pnbrqk", 1)
    for key in (number, Piece(letter).kind.name)
}


class _Keys(KeysView[Any]):
    __slots__ = ()
    _mapping: dict[Any, Any]

    def __iter__(self) -> Iterator[Any]:
        return iter(dict.keys(self._mapping))

    def __reversed__(self) -> Iterator[Any]:
        return reversed(dict.keys(self._mapping))

    def __repr__(self) -> str:
        return repr(dict.keys(self._mapping))


class _Items(ItemsView[Any, Any]):
    __slots__ = ()
    _mapping: dict[Any, Any]

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return iter(dict.items(self._mapping))

    def __reversed__(self) -> Iterator[tuple[Any, Any]]:
        return reversed(dict.items(self._mapping))

    def __repr__(self) -> str:
        return repr(dict.items(self._mapping))


class _Dict(dict[Any, Any]):
    __slots__ = ()

    @staticmethod
    def _key(name: object, /) -> object:
        """The key that `name` stands for, or else `name` itself."""
        return name

    def __missing__(self, key: object) -> Any:
        if key not in self:
            raise KeyError(key)
        return self.get(key)

    def __contains__(self, key: object) -> bool:
        return dict.__contains__(self, self._key(key))

    def get(self, key: object, default: Any = None, /) -> Any:
        return dict.get(self, self._key(key), default)

    def __setitem__(self, key: object, value: Any) -> None:
        dict.__setitem__(self, self._key(key), value)

    def __delitem__(self, key: object) -> None:
        dict.__delitem__(self, self._key(key))

    def pop(self, key: object, *default: Any) -> Any:
        return dict.pop(self, self._key(key), *default)

    def setdefault(self, key: object, default: Any = None) -> Any:
        return dict.setdefault(self, self._key(key), default)

    update = MutableMapping.update

    def __ior__(self, other: Any) -> Self:  # type: ignore[misc]
        self.update(other)
        return self

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, dict):
            return NotImplemented
        keyed = {self._key(key): value for key, value in other.items()}
        return len(self) == len(other) and dict.__eq__(self, keyed)

    __ne__ = object.__ne__

    def copy(self) -> Self:
        return type(self)(self)

    def keys(self) -> _Keys:  # type: ignore[override]
        return _Keys(self)

    def items(self) -> _Items:  # type: ignore[override]
        return _Items(self)


class _PieceMap(_BySquare, _Dict):
    __module__ = "pieceworks"
    __slots__ = ()


class _Pocket(_Dict):
    __module__ = "pieceworks"
    __slots__ = ()

    @staticmethod
    def _key(name: object, /) -> object:
        if isinstance(name, Piece):
            return name.kind.letter
        if isinstance(name, PieceKind):
            return name.letter
        if isinstance(name, str):
            return _LETTERS.get(name.lower(), name.lower())
        return _LETTERS.get(name, name) if type(name) is int else name


class _TileDict(_Dict):
    __module__ = "pieceworks.mahjong"
    __slots__ = ()

    @staticmethod
    def _key(name: object, /) -> object:
        return Tile._first_copy(name)


class _Tiles:
    __slots__ = ()

    def __contains__(self: Any, tile: object) -> bool:
        return Tile._first_copy(tile) in map(Tile._first_copy, self)

    def count(self: Any, tile: object) -> int:
        return list(map(Tile._first_copy, self)).count(Tile._first_copy(tile))

    def index(self: Any, tile: object, *bounds: Any) -> int:
        return list(map(Tile._first_copy, self)).index(Tile._first_copy(tile), *bounds)


class _TileTuple(_Tiles, tuple[Tile, ...]):
    __module__ = "pieceworks.mahjong"
    __slots__ = ()


class _TileList(_Tiles, list[Tile]):
    __module__ = "pieceworks.mahjong"
    __slots__ = ()

    def remove(self, tile: object) -> None:
        del self[self.index(tile)]

    def copy(self) -> Self:
        return type(self)(self)
