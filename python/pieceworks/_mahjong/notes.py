"""A table's notes, between Python and JSON."""

import json
from collections.abc import Mapping
from typing import Any, NoReturn

from .._errors import PieceworksError


class _Notes(dict[str, Any]):
    """A copy of a table's notes. A change to it would be lost, and so is refused."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("to change notes, assign them: table.notes = {**table.notes, key: value}")

    __setitem__ = __delitem__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return value.tolist()
    raise TypeError(f"notes hold what JSON can, and not {type(value).__name__}")


def _check_keys(value: object) -> None:
    """JSON would turn any other key into text, without a word."""
    if isinstance(value, Mapping):
        for key in value:
            if not isinstance(key, str):
                raise TypeError(f"the keys of notes must be str, not {type(key).__name__}")
        value = list(value.values())
    for item in value if isinstance(value, list | tuple) else ():
        _check_keys(item)


def to_json(notes: object) -> str:
    if not isinstance(notes, Mapping):
        raise TypeError(f"notes must be a mapping, not {type(notes).__name__}")
    try:
        _check_keys(notes)
        text = json.dumps(notes, ensure_ascii=False, allow_nan=False, default=_plain)
        return text.encode().decode()
    except (ValueError, RecursionError) as error:
        raise PieceworksError(f"notes cannot be written as JSON: {error}") from None


def from_json(text: str) -> Mapping[str, Any]:
    return _Notes(json.loads(text, object_hook=_Notes))
