"""Paths as users give them, and what their names say."""

import os
import re

KINDS = {
    "PGN": ".pgn",
    "Parquet": ".parquet .parq .pq",
    "CSV": ".csv",
    "JSON Lines": ".jsonl .ndjson .json",
    "SVG": ".svg",
    "PNG": ".png",
    "GIF": ".gif",
    # These are never written.
    "an archive": ".zip .7z .rar .tar .tgz .tbz2 .txz",
    "another compression": ".xz .lzma .lz4 .lz .br .z",
    "another format": ".tsv .xls .xlsx .ods .arrow .feather .ipc .orc .avro "
    ".h5 .hdf5 .npy .npz .pkl .pickle .db .sqlite .duckdb .xml .html .pdf .docx .epd .fen",
}
_KIND_OF = {suffix: kind for kind, suffixes in KINDS.items() for suffix in suffixes.split()}
_COMPRESSIONS = {".gz": "gzip", ".gzip": "gzip", ".bz2": "bzip2", ".bzip2": "bzip2"}
_COMPRESSIONS |= {".zst": "zstd", ".zstd": "zstd"}
_SUFFIX = re.compile(r"\.\d*[A-Za-z*?][\w*?\[\]]{0,15}$")


def expanded(path: str | os.PathLike[str]) -> str:
    return os.path.expanduser(os.fsdecode(path))


def is_path(value: object) -> bool:
    """For an argument that may be data instead. No FEN, EPD line or log ends like a file's name."""
    if not isinstance(value, str):
        return isinstance(value, os.PathLike)
    return value.isprintable() and bool(
        _SUFFIX.search(value[-64:]) or os.path.lexists(expanded(value))
    )


def named_format(path: str | os.PathLike[str]) -> tuple[str | None, str | None]:
    """The kind of file and the compression that a name says, if it does."""
    stem, suffix = os.path.splitext(expanded(path).lower())
    compression = _COMPRESSIONS.get(suffix)
    return _KIND_OF.get(os.path.splitext(stem)[1] if compression else suffix), compression
