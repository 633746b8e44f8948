"""Writing a file so that a failure leaves nothing behind."""

import contextlib
import errno
import os
import shutil
from collections.abc import Iterator


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[str]:
    """Yield a path to write to, which takes the place of `path` if the block succeeds."""
    given = os.path.expanduser(os.fspath(path))
    if os.path.isdir(given):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), given)
    if os.path.exists(given) and not os.path.isfile(given):
        yield given  # a pipe or a device must not be replaced
        return
    target = os.path.realpath(given)
    partial = os.path.join(os.path.dirname(target), f".{os.urandom(8).hex()}.partial")
    try:
        open(partial, "xb").close()
    except OSError as error:
        raise OSError(error.errno, error.strerror, given) from None
    try:
        yield partial
        if os.path.exists(target):
            shutil.copymode(target, partial)
        os.replace(partial, target)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(partial)
