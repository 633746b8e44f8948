"""Writing a file: of the kind that its name says, and never at the cost of what it holds."""

from __future__ import annotations

import contextlib
import errno
import io
import os
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Any

from .._core.input import Compressor
from .._errors import PieceworksError, _ExistsError
from . import commit
from .paths import KINDS, expanded, named_format
from .segment import Segment, files_of, identity_of

STANDARD_OUTPUT = "/dev/stdout"
# The first piece is large, so that a small file's size is known before its frame begins.
_PIECE_BYTES = 8 << 20
# How a file begins that takes more of one compression, or of none.
_BEGINNINGS = {"gzip": b"\x1f\x8b", "bzip2": b"BZh", "zstd": b"\x28\xb5\x2f\xfd"}
_NOT_UTF8 = (*_BEGINNINGS.values(), b"PK", b"PAR1", b"\xff\xfe", b"\xfe\xff")


class Output:
    """Where to write games or deals. What is wrong with it is raised now, before the work.

    A file that holds anything is refused, unless it is to be replaced or added to.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        kind: str,
        sources: Sequence[Segment] = (),
        *,
        overwrite: bool = False,
        append: bool = False,
        advice: str = "pass overwrite=True to replace it, or append=True to add to it",
    ) -> None:
        if overwrite and append:
            raise PieceworksError("a file is either replaced or added to, not both")
        self.path, self.overwrite, self.append = expanded(path), overwrite, append
        self._kind, self._advice = kind, advice
        self._compression = _checked_name(self.path, kind)
        self._descriptor = _descriptor(self.path)
        self.is_stream = self._descriptor is not None or _check_writable(self.path)
        if self.is_stream or not (overwrite or append):
            refuse_sources(self.path, sources)
        self._check_content()

    def has_content(self) -> bool:
        return not self.is_stream and os.path.exists(self.path) and os.path.getsize(self.path) > 0

    def _check_content(self) -> None:
        if self.has_content() and not (self.overwrite or self.append):
            raise _ExistsError(f"{self.path} exists: {self._advice}")
        if self.has_content() and self.append:
            with open(self.path, "rb") as file:
                head = file.read(4)
            is_text = not head.startswith(_NOT_UTF8) and b"\0" not in head
            fits = head.startswith(_BEGINNINGS[self._compression]) if self._compression else is_text
            if not fits:
                expected = self._compression or "plain text in UTF-8"
                raise PieceworksError(f"cannot add to {self.path}, which is not {expected}")

    def _separator(self) -> bytes:
        """What keeps the last record of the file apart from the next."""
        gap = b"\n\n" if self._kind == "PGN" else b"\n"
        if self._compression:
            return gap
        with open(self.path, "rb") as file:
            file.seek(max(os.path.getsize(self.path) - 256, 0))
            tail = file.read()
        if self._kind == "PGN" and tail.rstrip().endswith(b'"]'):
            return b"\n*" + gap
        return b"" if tail.replace(b"\r", b"").endswith(gap) else gap

    @contextlib.contextmanager
    def open(self, *, may_be_empty: bool = False) -> Iterator[IO[bytes]]:
        """Yield a file to write to. Unless it is a stream, only a block that succeeds counts."""
        if self.is_stream:
            with self._stream() as file, _Sink(file, self._compression) as sink:
                yield sink
                sink.finish()
            return
        with commit.staged(self.path) as file, _Sink(file, self._compression) as sink:
            if self.append and self.has_content():
                sink.write(self._separator())
            start = sink.tell()
            yield sink
            sink.finish()
            # The file may have appeared meanwhile.
            self._check_content()
            is_empty = sink.tell() == start
            if self.append and os.path.exists(self.path):
                if not is_empty:
                    commit.append(self.path, file)
            elif is_empty and self.has_content() and not may_be_empty:
                raise _ExistsError(
                    f"{self.path} is left as it is, since there is nothing to write in its place: "
                    "a filter has matched nothing, or a reader has been looped over already"
                )
            else:
                commit.replace(self.path, file)

    def _stream(self) -> IO[bytes]:
        if self._descriptor is None:
            return open(self.path, "wb")
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        return open(self._descriptor, "wb", closefd=False)


def derived_output(
    path: str | os.PathLike[str], kind: str, sources: Sequence[Segment], overwrite: bool
) -> contextlib.AbstractContextManager[IO[bytes]]:
    """For a table or a book, which can be made again, and so replaces any file but its source."""
    refuse_sources(expanded(path), sources)
    unknown = next((part.name for part in sources if part.behind is None), None)
    advice = f"it may be what {unknown} reads. If it is not, pass overwrite=True"
    output = Output(path, kind, overwrite=overwrite or unknown is None, advice=advice)
    return output.open(may_be_empty=True)


def refuse_sources(path: str, sources: Sequence[Segment]) -> None:
    identity = identity_of(path)
    for source in sources:
        if identity in files_of([source]):
            name = source.name if identity == source.identity else path
            raise _ExistsError(f"{name} is being read, and cannot be the output too")


def _checked_name(path: str, kind: str) -> str | None:
    """The compression that the name asks for."""
    named, compression = named_format(path)
    if kind == "Parquet":
        # It compresses within itself, which names such as x.parquet.zst tell.
        named, compression = named or compression, None
    if named not in (None, kind):
        suffix = KINDS[kind].split()[0]
        packed = "" if kind == "Parquet" else f", {suffix}.gz, {suffix}.bz2 or {suffix}.zst"
        raise PieceworksError(
            f"cannot write {kind} to {path}, whose name says {named}: use {suffix}{packed}"
        )
    return compression


def _descriptor(path: str) -> int | None:
    """The open file that a path such as /dev/stdout stands for. To open it anew would empty it."""
    for _ in range(8):
        folder, name = os.path.split(path)
        if path == STANDARD_OUTPUT:
            return 1
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def _check_writable(path: str) -> bool:
    """Whether it is a pipe or a device, which must not be replaced."""

    def refuse(number: int) -> OSError:
        return OSError(number, os.strerror(number), path)

    folder = os.path.dirname(os.path.realpath(path))
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        if not (os.path.basename(path) and os.path.isdir(folder)):
            raise
        mode = stat.S_IFREG
    else:
        if stat.S_ISDIR(mode):
            raise refuse(errno.EISDIR)
        if not (mode & 0o222 and os.access(path, os.W_OK)):
            raise refuse(errno.EACCES)
    if stat.S_ISREG(mode) and not os.access(folder, os.W_OK):
        raise refuse(errno.EACCES)
    return not stat.S_ISREG(mode)


class _Sink(io.BufferedIOBase, IO[bytes]):
    """Counts what is written, and compresses it."""

    def __init__(self, file: IO[bytes], compression: str | None) -> None:
        self._file, self._compression = file, compression
        self._size = 0
        self._pending = bytearray()
        self._frame: Compressor | None = None

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._size

    def write(self, data: Any) -> int:
        if self._compression is None:
            self._file.write(data)
        else:
            self._pending += memoryview(data)
            if len(self._pending) >= _PIECE_BYTES:
                self._compress(self._compression, is_last=False)
        self._size += (count := memoryview(data).nbytes)
        return count

    def _compress(self, name: str, *, is_last: bool) -> None:
        self._frame = self._frame or Compressor(name, len(self._pending) if is_last else None)
        self._file.write(self._frame.compress(bytes(self._pending), is_last))
        self._pending.clear()

    def flush(self) -> None:
        if not self._file.closed:
            self._file.flush()

    def finish(self) -> None:
        if self._compression is not None:
            self._compress(self._compression, is_last=True)


def write_texts(
    path: Any, kind: str, texts: Iterator[str], *, overwrite: bool, append: bool
) -> int:
    """Write records to a path, or to a file object of any kind, and return how many."""
    if not hasattr(path, "write"):
        with Output(path, kind, overwrite=overwrite, append=append).open() as file:
            return write_texts(file, kind, texts, overwrite=False, append=False)
    encode: Callable[[str], object] = str
    try:
        path.write("")
    except TypeError:
        encode = str.encode
    count = 0
    for count, text in enumerate(texts, 1):  # noqa: B007
        path.write(encode(text))
    return count
