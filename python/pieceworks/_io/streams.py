"""File objects and pipes, which a reading uses up. None is ever read as empty for that reason."""

from __future__ import annotations

import contextlib
import errno
import io
import operator
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from typing import Any

from .._errors import _UsedUpError
from .encodings import utf8
from .segment import Read, Segment, identity_of

_REWIND = "rewind it with seek(0), or pass a path or bytes"


class Account:
    """What our readings have done to one file object or pipe."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        # The reading that last took data, and where it left the file.
        self.reading: object = None
        self.position: int | None = None
        self.is_drained = False
        # A stream of games that can be taken up again, with its options; or that one has ended.
        self.paused: tuple[object, Any] | None = None
        self.games_have_ended = False

    def is_where_we_left(self, file: Any) -> bool:
        return self.reading is not None and _tell(file) == self.position


_ACCOUNTS: dict[object, Account] = {}
# The last file object that could not be referred to weakly, so that its id stays its own.
_PINNED: list[Any] = []


def _close_account(key: object) -> None:
    if (account := _ACCOUNTS.pop(key, None)) is not None:
        account.paused = None


def account_of(file: Any) -> Account:
    fresh = Account()
    if (account := _ACCOUNTS.setdefault(id(file), fresh)) is fresh:
        try:
            weakref.finalize(file, _close_account, id(file))
        except TypeError:
            while _PINNED:
                _close_account(id(_PINNED.pop()))
            _PINNED.append(file)
    return account


def _tell(file: Any) -> int | None:
    try:
        return operator.index(file.tell()) if file.seekable() else None
    except (AttributeError, OSError):
        return None


class _Stream:
    """Each reading begins where the file stood at first, or is refused."""

    def __init__(self, name: str, account: Account, start: int | None, *, follows_us: bool) -> None:
        if follows_us and account.paused:
            raise _UsedUpError(
                f"{name} has been read already, in part, by read_games, which reads ahead of the "
                "games that it gives. For the rest, call read_games with the same options: a table "
                f"takes that as its source, as in scan_games(read_games(file)). For all, {_REWIND}"
            )
        if follows_us and not account.is_drained:
            raise _UsedUpError(
                f"{name} has been read already, to somewhere past the last game given: {_REWIND}"
            )
        self._name, self._account, self._start = name, account, start
        self._earlier, self._process = account.reading, os.getpid()
        self.must_hold_more = follows_us

    def reading(self, file: Callable[[], Any]) -> Read:
        account, position, token = self._account, self._start, object()
        last = self._earlier

        def read(size: int) -> bytes:
            nonlocal position, last
            with account.lock:
                if position is None and account.reading is not last:
                    raise _UsedUpError(f"{self._name} has been read already, and cannot rewind")
                if position is not None and _tell(file()) != position:
                    file().seek(position)
                data = file().read(size)
                if data is None:
                    raise BlockingIOError(errno.EAGAIN, "a non-blocking file cannot be read")
                if data:
                    position, last = _tell(file()), token
                    if account.reading is not token:
                        account.paused, account.games_have_ended = None, False
                    account.reading, account.position, account.is_drained = token, position, False
                elif last is token:
                    account.is_drained = True
                elif self.must_hold_more:
                    raise _UsedUpError(
                        f"{self._name} has been read already, to its end, which may be past the "
                        f"last game given: {_REWIND}"
                    )
            return utf8(data) if isinstance(data, str) else bytes(data)

        return read

    def is_inherited(self) -> bool:
        return os.getpid() != self._process

    def refusal_in_child(self) -> OSError:
        return _UsedUpError(
            f"{self._name} was opened by another process, which would lose what this one reads: "
            "pass a path or bytes"
        )


class _OwnPosition(io.RawIOBase):
    """An inherited file, read without moving the position that the processes share."""

    def __init__(self, descriptor: int, position: int) -> None:
        self._descriptor, self._position = descriptor, position

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = os.pread(self._descriptor, len(buffer), self._position)
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


def _read_inherited(file: Any, start: int) -> Read | None:
    """For a plain file on disk, binary or text."""
    binary = file.buffer if isinstance(file, io.TextIOWrapper) else file
    if not isinstance(getattr(binary, "raw", binary), io.FileIO) or start >= 1 << 64:
        return None
    own = io.BufferedReader(_OwnPosition(file.fileno(), start))
    if binary is file:
        return own.read
    text = io.TextIOWrapper(own, file.encoding, file.errors)
    return lambda size: utf8(text.read(size))


def _has_descriptor(file: Any) -> bool:
    try:
        return isinstance(file.fileno(), int)
    except (AttributeError, OSError, ValueError):
        return False


def _holding(file: Any) -> Callable[[], Any]:
    return lambda: file


@contextlib.contextmanager
def _rewinding(file: Any) -> Iterator[None]:
    """Put a file that can seek, and its account, back as they were."""
    account, position = account_of(file), file.tell()
    state = dict(vars(account))
    try:
        yield
    finally:
        with account.lock:
            file.seek(position)
            vars(account).update(state)


def file_segment(file: Any, *, for_games: bool = False) -> Segment:
    """A stream of games does not keep its file alive, since the file's account keeps the stream."""
    name, account = str(getattr(file, "name", "the file object")), account_of(file)
    start, is_text = _tell(file), isinstance(file.read(0), str)
    stream = _Stream(name, account, start, follows_us=account.is_where_we_left(file))
    stream.must_hold_more &= not (for_games and account.games_have_ended)
    is_weak = for_games and not any(file is pinned for pinned in _PINNED)
    get = weakref.ref(file) if is_weak else _holding(file)

    def begin() -> Read:
        if not (stream.is_inherited() and _has_descriptor(get())):
            return stream.reading(get)
        if start is None or (read := _read_inherited(get(), start)) is None:
            raise stream.refusal_in_child()
        return read

    identity = identity_of(file)
    is_known = identity or isinstance(file, io.BytesIO | io.StringIO)
    segment = Segment(name, begin, None, identity, is_text=is_text, may_stall=start is None)
    rewinds = (lambda: _rewinding(get()),)
    return segment._replace(behind=frozenset() if is_known else None, rewinds=rewinds)


def pipe_segment(path: str, status: os.stat_result, *, is_device: bool) -> Segment:
    """Python opens and reads these, since its calls end on Ctrl-C."""
    key, whole_path = (status.st_dev, status.st_ino), os.path.abspath(path)
    account = Account() if is_device else _ACCOUNTS.setdefault(key, Account())
    # A named pipe gets new data from each writer. One such as /dev/stdin has only what is left.
    account.is_drained |= os.path.exists(os.path.realpath(path))
    stream = _Stream(path, account, None, follows_us=account.reading is not None)
    earlier = account.reading

    def begin() -> Read:
        if stream.is_inherited() and not is_device:
            raise stream.refusal_in_child()
        if account.reading is not earlier:
            raise _UsedUpError(f"{path} has been read already, and cannot rewind")
        file = open(whole_path, "rb", buffering=0)  # noqa: SIM115
        read = stream.reading(_holding(file))
        weakref.finalize(read, file.close)
        return read

    return Segment(path, begin, None, may_stall=True, behind=None)
