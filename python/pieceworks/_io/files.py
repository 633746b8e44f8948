"""Writing a file: of the kind that its name says, never over a source, and whole or not at all."""

from __future__ import annotations

import bz2
import contextlib
import errno
import gzip
import io
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

from .._core.pgn import Zstd
from .._errors import PieceworksError
from .paths import expanded
from .segment import Segment, files_of, identity_of

_KINDS = {
    "PGN": ".pgn",
    "Parquet": ".parquet .parq .pq",
    "CSV": ".csv",
    "JSON Lines": ".jsonl .ndjson .json",
    # These are never written.
    "an archive": ".zip .7z .rar .tar .tgz .tbz2 .txz",
    "another compression": ".xz .lzma .lz4 .lz .br .z",
    "another format": ".tsv .xls .xlsx .ods .arrow .feather .ipc .orc .avro "
    ".h5 .hdf5 .npy .npz .pkl .pickle .db .sqlite .duckdb .xml .html .pdf .docx .epd .fen",
}
_KIND_OF = {suffix: kind for kind, suffixes in _KINDS.items() for suffix in suffixes.split()}
_COMPRESSIONS = {".gz": "gzip", ".gzip": "gzip", ".bz2": "bzip2", ".bzip2": "bzip2"}
_COMPRESSIONS |= {".zst": "zstd", ".zstd": "zstd"}
_ZSTD_PIECE_BYTES = 8 << 20


def named_format(path: str | os.PathLike[str]) -> tuple[str | None, str | None]:
    """The kind of file and the compression that a name says, if it does."""
    stem, suffix = os.path.splitext(expanded(path).lower())
    compression = _COMPRESSIONS.get(suffix)
    return _KIND_OF.get(os.path.splitext(stem)[1] if compression else suffix), compression


@contextlib.contextmanager
def output(
    path: str | os.PathLike[str], kind: str, sources: Iterable[Segment]
) -> Iterator[IO[bytes]]:
    """Yield a file to write `kind` to, which takes the place of `path` if the block succeeds."""
    given, (named, compression) = expanded(path), named_format(path)
    identity = identity_of(given)
    for source in sources:
        if identity in files_of([source]):
            name = source.name if identity == source.identity else given
            raise PieceworksError(f"{name} is being read, and cannot be the output too")
    if kind == "Parquet":
        # It compresses within itself, which names such as x.parquet.zst tell.
        named, compression = named or compression, None
    if named not in (None, kind) and kind not in _KINDS:
        raise PieceworksError(f"cannot write {kind} to {given}, whose name says {named}")
    if named not in (None, kind):
        suffix = _KINDS[kind].split()[0]
        packed = "" if kind == "Parquet" else f", {suffix}.gz, {suffix}.bz2 or {suffix}.zst"
        raise PieceworksError(
            f"cannot write {kind} to {given}, whose name says {named}: use {suffix}{packed}"
        )
    with _replacing(given) as partial, open(partial, "wb") as file:
        if compression is None:
            yield file
        else:
            with _compressing(file, compression) as packing:
                yield packing


def text_writer(file: Any) -> Callable[[str], object]:
    """Writes to a file object of any kind, in UTF-8 if it takes bytes."""
    try:
        file.write("")
    except TypeError:
        return lambda text: file.write(text.encode())
    return lambda text: file.write(text)


def _compressing(file: IO[bytes], compression: str) -> Any:
    if compression == "gzip":
        # With no name and no time in it, the same games give the same bytes.
        return gzip.GzipFile("", "wb", 6, file, mtime=0)
    return bz2.BZ2File(file, "wb") if compression == "bzip2" else _ZstdFile(file)


class _ZstdFile(io.BufferedIOBase):
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._pending = file, bytearray()
        self._frame: Zstd | None = None

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._pending += memoryview(data)
        if len(self._pending) >= _ZSTD_PIECE_BYTES:
            self._pack(last=False)
        return memoryview(data).nbytes

    def _pack(self, *, last: bool) -> None:
        self._frame = self._frame or Zstd(len(self._pending) if last else None)
        self._file.write(self._frame.compress(bytes(self._pending), last))
        self._pending.clear()

    def close(self) -> None:
        if not self.closed:
            super().close()
            self._pack(last=True)


@contextlib.contextmanager
def _replacing(given: str) -> Iterator[str]:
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
