"""What a `logs` argument can be. Tables and logs in memory are read as the lines of a file."""

from __future__ import annotations

import itertools
import json
import os
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from .._core.chess import type_name
from .._core.mahjong import Table
from .._errors import _UsedUpError
from .._io.files import named_format
from .._io.paths import expanded
from .._io.segment import Read, Segment
from .._io.sources import Readable, segments

_Single: TypeAlias = Table | Mapping[str, Any] | str | bytes | os.PathLike[str] | Readable
Logs: TypeAlias = _Single | Iterable[_Single]

_NAME = "the logs given"
_PIECE_BYTES = 1 << 15
_KEPT_IN_MEMORY = 1 << 24
_END = object()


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
        return not _is_log(item) and (not among_logs or _is_file_name(item))
    return isinstance(item, os.PathLike | bytearray | memoryview) or hasattr(item, "read")


def _is_file_name(item: str | bytes) -> bool:
    if isinstance(item, bytes) or not item.isprintable():
        return False
    return named_format(item) != (None, None) or os.path.lexists(expanded(item))


def _line(item: Any) -> bytes:
    """An item that is blank or null is a bad log, and not a blank line."""
    if hasattr(item, "as_py"):  # a value of an Arrow column
        item = item.as_py()
    if isinstance(item, Table):
        item = item.to_json()
    elif isinstance(item, Mapping):
        item = json.dumps(dict(item))
    elif item is None or isinstance(item, float):
        item = "null"
    elif not isinstance(item, str | bytes):
        raise TypeError(f"expected a Table or its log, not {type_name(item)}")
    text: bytes = item.encode(errors="surrogatepass") if isinstance(item, str) else item
    return (text.strip() or b'""') + b"\n"


def _piece(items: Iterator[Any]) -> tuple[bytes, BaseException | None]:
    """Some more lines, and what stopped the items if they failed, which loses none before it."""
    lines, size = [], 0
    try:
        while size < _PIECE_BYTES and (item := next(items, _END)) is not _END:
            lines.append(_line(item))
            size += len(lines[-1])
    except BaseException as error:
        return b"".join(lines), error
    return b"".join(lines), None


class _Stream:
    """Logs that may come only once, taken as they are needed.

    With `keep`, they go to a temporary file as well, from which a later reading begins.
    """

    def __init__(self, items: Iterator[Any], *, keep: bool) -> None:
        self._items, self._lock, self._process = items, threading.RLock(), os.getpid()
        self._kept = tempfile.SpooledTemporaryFile(_KEPT_IN_MEMORY) if keep else None  # noqa: SIM115
        self._failure: BaseException | None = None
        if self._kept is not None:
            weakref.finalize(self, self._kept.close)

    def _more(self) -> bytes:
        if self._failure is None:
            piece, self._failure = _piece(self._items)
            if piece or self._failure is None:
                return piece
        failure = self._failure
        self._failure = _UsedUpError(f"{_NAME} were cut short by {failure!r}, and cannot rewind")
        raise failure

    def reading(self) -> Read:
        position = 0

        def read(size: int) -> bytes:
            nonlocal position
            if self._kept is None:
                return self._more()
            if os.getpid() != self._process:
                raise _UsedUpError(f"{_NAME} are another process's: pass a list or a path")
            with self._lock:
                self._kept.seek(position)
                if not (data := self._kept.read(size)):
                    self._kept.write(data := self._more())
            position += len(data)
            return data

        return read


def _held(items: list[Any]) -> Segment:
    """Tables are copied, which costs little, so that later steps do not change what is read."""
    held = [item.copy() if isinstance(item, Table) else _line(item) for item in items]
    return Segment(_NAME, lambda: _Stream(iter(held), keep=False).reading(), None, is_text=True)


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
            stream = _Stream(itertools.chain([_line(first[0])], logs), keep=is_read_again)
            return [Segment(_NAME, stream.reading, None, is_text=True)]
        logs = itertools.chain(first, logs)
    items = list(logs)
    among_logs = any(map(_is_log, items))
    runs = itertools.groupby(items, lambda item: _is_file(item, among_logs=among_logs))
    parts = [_files(list(run)) if are_files else [_held(list(run))] for are_files, run in runs]
    return [*itertools.chain(*parts)] or [_held([])]
