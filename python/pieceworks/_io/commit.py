"""Changing a file all at once, or not at all."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from typing import IO

from .signals import unwinding_on_termination

_PIECE_BYTES = 1 << 20


@contextlib.contextmanager
def staged(path: str) -> Iterator[IO[bytes]]:
    """A hidden file beside `path`, for `replace` or `append`. Nothing is left of it afterwards."""
    target = os.path.realpath(path)
    name = os.path.join(os.path.dirname(target), f".{os.urandom(8).hex()}.partial")
    # What an existing file is to hold is its owner's alone, until it has that file's permissions.
    mode = 0o600 if os.path.exists(target) else 0o666
    with unwinding_on_termination():
        try:
            with open(name, "x+b", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                yield file
        except OSError as error:
            if error.filename == name:
                raise OSError(error.errno, error.strerror, path) from None
            raise
        finally:
            with contextlib.suppress(OSError):
                os.remove(name)


def replace(path: str, file: IO[bytes]) -> None:
    target = os.path.realpath(path)
    file.flush()
    if os.path.exists(target):
        _copy_permissions(os.stat(target), file.name)
    os.fsync(file.fileno())
    file.close()
    os.replace(file.name, target)


def _copy_permissions(status: os.stat_result, name: str) -> None:
    mode = stat.S_IMODE(status.st_mode)
    if sys.platform != "win32":
        for owner, group in [(status.st_uid, -1), (-1, status.st_gid)]:
            with contextlib.suppress(OSError):
                os.chown(name, owner, group)
        if os.stat(name).st_gid != status.st_gid:
            mode &= ~stat.S_IRWXG
    os.chmod(name, mode)


def append(path: str, file: IO[bytes]) -> None:
    file.seek(0)
    with open(path, "ab") as target:
        if sys.platform != "win32":
            import fcntl

            # Several processes may be adding to one file.
            with contextlib.suppress(OSError):
                fcntl.flock(target, fcntl.LOCK_EX)
        size = os.fstat(target.fileno()).st_size
        try:
            with open(target.fileno(), "ab", closefd=False) as buffered:
                shutil.copyfileobj(file, buffered, _PIECE_BYTES)
            os.fsync(target.fileno())
        except BaseException:
            os.ftruncate(target.fileno(), size)
            raise
