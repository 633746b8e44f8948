"""An engine's options, and the values that may be sent for them."""

from __future__ import annotations

import difflib
import operator
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from .._errors import EngineError

_MANAGED = {
    "multipv": "pass multipv= to analyse",
    "uci_chess960": "it follows the board",
    "uci_variant": "it follows the board's rules",
}


class Option(NamedTuple):
    """An option as its engine declares it. `type` is check, spin, combo, button or string.

    `min` and `max` bound a spin, and `choices` are those of a combo.
    """

    name: str
    type: str
    default: bool | int | str | None
    min: int | None
    max: int | None
    choices: tuple[str, ...]


def settings(declared: Mapping[str, Option], given: Mapping[str, Any]) -> dict[str, str | None]:
    """The declared name and the text of each option given. A button has no text."""
    if not isinstance(given, Mapping) or not all(isinstance(name, str) for name in given):
        raise TypeError("options must be a mapping from names to values")
    known, found = {name.lower(): option for name, option in declared.items()}, {}
    for name, value in given.items():
        if (option := known.get(name.lower())) is None:
            close = difflib.get_close_matches(name.lower(), known, 1)
            hint = f" Did you mean {known[close[0]].name!r}?" if close else ""
            names = ", ".join(declared) or "none"
            raise EngineError(f"the engine has no option {name!r}.{hint} It has: {names}")
        if advice := _MANAGED.get(name.lower()):
            raise EngineError(f"the option {option.name} is set for each search: {advice}")
        found[option.name] = _text(option, value)
    return found


def setoption(name: str, text: str | None) -> str:
    return f"setoption name {name}" if text is None else f"setoption name {name} value {text}"


def _text(option: Option, value: Any) -> str | None:
    match option.type:
        case "check":
            if str(value).lower() in ("true", "false"):
                return str(value).lower()
            wanted = "True or False"
        case "spin":
            number = _whole(value)
            low = -(2**63) if option.min is None else option.min
            high = 2**63 if option.max is None else option.max
            if number is not None and low <= number <= high:
                return str(number)
            wanted = f"a whole number from {low} to {high}"
        case "combo":
            for choice in option.choices:
                if choice.lower() == str(value).lower():
                    return choice
            wanted = f"one of {', '.join(option.choices)}"
        case "button":
            if value is None or value is True:
                return None
            wanted = "None or True, as it is a button"
        case _:
            if isinstance(value, str | os.PathLike | int | float):
                text = os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)
                # A line break would begin another command.
                if not any(c < " " or c in "\x7f\x85\u2028\u2029" for c in text):
                    return os.path.expanduser(text)
            wanted = "one line of text, with no control characters"
    raise EngineError(f"the option {option.name} must be {wanted}, not {value!r}")


def _whole(value: Any) -> int | None:
    try:
        if isinstance(value, str):
            return int(value)
        return None if isinstance(value, bool) else operator.index(value)
    except (TypeError, ValueError):
        return None
