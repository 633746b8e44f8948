"""Python's codecs, for the core, which reads UTF-8."""

import codecs
from collections.abc import Callable

from .._errors import PieceworksError


def utf8(text: str) -> bytes:
    """Bytes that `surrogateescape` could not decode get another chance, as Windows-1252."""
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("utf-8", "backslashreplace")


def codec_name(encoding: str | None) -> str | None:
    """The one name of an encoding."""
    if encoding is None:
        return None
    try:
        "a".encode(encoding)  # refuses codecs that are not for text
    except LookupError:
        raise PieceworksError(f"unknown encoding {encoding!r}") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


# What cannot be decoded becomes a lone surrogate, which the parser reports with its game and line.
codecs.register_error("pieceworks", lambda error: ("\ud800", getattr(error, "end", 0)))


def decoder(encoding: str) -> Callable[[bytes], bytes]:
    """Turns pieces of text into UTF-8, for the core. An empty piece is the end."""
    decode = codecs.getincrementaldecoder(encoding)("pieceworks").decode
    return lambda data: decode(data, not data).encode("utf-8", "surrogatepass")
