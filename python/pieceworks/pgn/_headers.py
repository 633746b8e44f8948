"""Python values as the values of tags."""

import datetime
from collections.abc import Mapping
from typing import Any

from .._core.chess import type_name

# The seven tags that every game should have, as PGN writes them when unknown.
ROSTER = {
    "Event": "?",
    "Site": "?",
    "Date": "????.??.??",
    "Round": "?",
    "White": "?",
    "Black": "?",
    "Result": "*",
}


def _tag_text(name: str, value: object) -> str:
    if value is None:
        return ROSTER.get(name, "?")
    if isinstance(value, datetime.datetime) and name.lower().endswith("time"):
        return f"{value:%H:%M:%S}"
    if isinstance(value, datetime.date):
        return f"{value.year:04}.{value.month:02}.{value.day:02}"
    return str(value)


def tag_list(headers: Mapping[Any, object]) -> list[tuple[str, str]]:
    for name in headers:
        if not isinstance(name, str):
            raise TypeError(f"the name of a tag must be a str, not {type_name(name)}")
    return [(n, v if type(v) is str else _tag_text(n, v)) for n, v in headers.items()]
