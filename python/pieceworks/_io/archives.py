"""The files of games within a zip archive."""

from __future__ import annotations

import contextlib
import lzma
import os
import re
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from .._errors import PgnError, _ArchiveError
from .segment import Read

_SPOOL_BYTES = 64 << 20
_PGN_NAME = re.compile(r"\.pgn(\.(gz|bz2|zst))?$", re.IGNORECASE)
_PGN_TEXT = re.compile(rb'^\W*(\[\w+ "|1\.\s*[a-hN][a-h1-8])', re.MULTILINE)


class _Spool(tempfile.SpooledTemporaryFile[bytes]):
    def __del__(self) -> None:
        self.close()


def spool() -> IO[bytes]:
    """Room for an archive that is not on disk."""
    return _Spool(_SPOOL_BYTES)


@contextlib.contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except (NotImplementedError, RuntimeError) as error:  # an odd method, or a password
        raise PgnError(f"{name}: the zip data cannot be read: {error}") from None
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, OSError) as error:
        raise _ArchiveError(f"{name}: the zip data is cut off or damaged: {error}") from None


def _open(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Read:
    name = f"{name}/{member.filename}"
    with _unpacking(name):
        file = archive.open(member)

    def read(size: int) -> bytes:
        with _unpacking(name):
            return file.read(size)

    weakref.finalize(read, lambda: (file.close(), archive))
    return read


def members(
    name: str, file: os.PathLike[str] | IO[bytes]
) -> list[tuple[str, int, Callable[[], Read]]]:
    """The name, packed size and opener of each member that is named as PGN, or begins like it."""
    with _unpacking(name):
        archive = zipfile.ZipFile(file)
    files = [
        member
        for member in archive.infolist()
        # macOS adds a hidden twin of each file.
        if not member.is_dir() and not os.path.basename(member.filename).startswith("._")
    ]
    chosen = [
        member
        for member in files
        if _PGN_NAME.search(member.filename)
        or _PGN_TEXT.search(_open(name, archive, member)(4096).replace(b"\0", b""))
    ]
    if not chosen:
        names = [member.filename for member in files]
        kind = "Microsoft Office" if "[Content_Types].xml" in names else "zip"
        held = ", ".join(names[:5]) + (" and more" if len(names) > 5 else "") or "nothing"
        raise PgnError(f"{name} is {kind} data with no PGN in it: it holds {held}")
    return [(one.filename, one.compress_size, partial(_open, name, archive, one)) for one in chosen]
