"""A table's notes, between Python and JSON."""

import json
from collections.abc import Mapping
from typing import Any, NoReturn

from .._core.chess import type_name
from .._core.mahjong import MOST_NOTE_BYTES
from .._errors import LimitError, PieceworksError


def _refuse(*_: object, **__: object) -> NoReturn:
    raise TypeError("to change notes, assign them: table.notes = {**table.notes, key: value}")


class _Notes(dict[str, Any]):
    """A copy of a table's notes. A change to it would be lost, and so is refused."""

    __setitem__ = __delitem__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class _Items(list[Any]):
    """The same for a list among them."""

    __setitem__ = __delitem__ = append = extend = insert = _refuse
    clear = pop = remove = reverse = sort = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def _plain(notes: Mapping[str, Any]) -> Any:
    """As dicts and lists. Shared ones can expand exponentially, so the size is checked too."""
    least_bytes = 0

    def plain(value: Any) -> Any:
        nonlocal least_bytes
        if hasattr(value, "tolist"):  # NumPy's numbers and arrays
            value = value.tolist()
        least_bytes += 1 + (len(value) if isinstance(value, str) else 0)
        if least_bytes > MOST_NOTE_BYTES:
            raise LimitError(f"names and notes have at most {MOST_NOTE_BYTES} bytes")
        if isinstance(value, Mapping):
            for key in value:
                if not isinstance(key, str):  # JSON would turn it into text, without a word
                    raise TypeError(f"the keys of notes must be str, not {type_name(key)}")
            return {plain(key): plain(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [plain(item) for item in value]
        if isinstance(value, str | int | float | None):
            return value
        raise TypeError(f"notes hold what JSON can, and not {type_name(value)}")

    return plain(notes)


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return _Notes({key: _frozen(item) for key, item in value.items()})
    return _Items(map(_frozen, value)) if isinstance(value, list) else value


def to_json(notes: object) -> str:
    if not isinstance(notes, Mapping):
        raise TypeError(f"notes must be a mapping, not {type_name(notes)}")
    try:
        text = json.dumps(_plain(notes), ensure_ascii=False, allow_nan=False)
        return text.encode().decode()
    except LimitError:
        raise
    except (ValueError, RecursionError) as error:
        raise PieceworksError(f"notes cannot be written as JSON: {error}") from None


def from_json(text: str) -> Mapping[str, Any]:
    notes: _Notes = _frozen(json.loads(text))
    return notes
