"""What a `logs` argument can be."""

from __future__ import annotations

import itertools
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from .._core.chess import type_name
from .._core.mahjong import Table
from .._io.paths import is_path
from .._io.records import held_records, streamed_records
from .._io.segment import Segment
from .._io.sources import Readable, segments

_Single: TypeAlias = Table | Mapping[str, Any] | str | bytes | os.PathLike[str] | Readable
Logs: TypeAlias = _Single | Iterable[_Single]

_NAME = "the logs given"


def _is_log(item: object) -> bool:
    """Whether it is a deal or the text of some, and not a file."""
    if isinstance(item, str):
        return item.lstrip("\ufeff \t\r\n").startswith("{") and not os.path.lexists(item)
    if isinstance(item, bytes):
        return item.lstrip().startswith(b"{")
    return isinstance(item, Table | Mapping)


def _is_file(item: object, *, among_logs: bool) -> bool:
    """Among logs, text that is not plainly the name of a file is a bad log."""
    if isinstance(item, str | bytes):
        return not _is_log(item) and (not among_logs or is_path(item))
    return isinstance(item, os.PathLike | bytearray | memoryview) or hasattr(item, "read")


def _record(item: Any) -> Table | bytes:
    """A copy of a table, which later steps do not change, or lines. A blank item is a bad log."""
    if hasattr(item, "as_py"):  # a value of an Arrow column
        item = item.as_py()
    if isinstance(item, Table):
        return item.copy()
    if isinstance(item, Mapping):
        item = json.dumps(dict(item))
    elif item is None or isinstance(item, float):
        item = "null"
    elif not isinstance(item, str | bytes):
        raise TypeError(f"expected a Table or its log, not {type_name(item)}")
    text: bytes = item.encode(errors="surrogatepass") if isinstance(item, str) else item
    return (text.strip() or b'""') + b"\n"


def _held(items: list[Any]) -> Segment:
    return held_records(_NAME, list(map(_record, items)), _as_it_is)


def _as_it_is(record: Table | bytes) -> Table | bytes:
    return record


def _files(items: list[Any]) -> list[Segment]:
    try:
        return segments(items)
    except IsADirectoryError as error:
        advice = "Is a directory; try a glob like *.jsonl"
        raise IsADirectoryError(error.errno, advice, error.filename) from None


def log_segments(logs: Any, *, is_read_again: bool) -> list[Segment]:
    """Everything that `logs` stands for, in order. A missing file is an error now."""
    if _is_log(logs) or _is_file(logs, among_logs=False):
        logs = [logs]
    elif not isinstance(logs, Iterable) or hasattr(logs, "columns"):
        raise TypeError(f"logs are tables, their JSON or files of it, not {type_name(logs)}")
    elif isinstance(logs, set | frozenset):
        logs = sorted(logs, key=str)
    elif isinstance(logs, Iterator):
        first = list(itertools.islice(logs, 1))
        if first and not _is_file(first[0], among_logs=isinstance(first[0], str | bytes)):
            records = itertools.chain([_record(first[0])], map(_record, logs))
            return [streamed_records(_NAME, records, _as_it_is, is_read_again=is_read_again)]
        logs = itertools.chain(first, logs)
    items = list(logs)
    among_logs = any(map(_is_log, items))
    runs = itertools.groupby(items, lambda item: _is_file(item, among_logs=among_logs))
    parts = [_files(list(run)) if are_files else [_held(list(run))] for are_files, run in runs]
    return [*itertools.chain(*parts)] or [_held([])]
