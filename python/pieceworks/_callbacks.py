"""What the compiled core needs of Python. The package hands it this module on import.

Most of it loads on first use, which keeps `import pieceworks` quick.
"""

from ._errors import _ArchiveError as ArchiveError
from ._errors import _DamagedFileError as DamagedFileError
from ._errors import _GameLimitError as GameLimitError

__all__ = ["ArchiveError", "DamagedFileError", "GameLimitError"]


def warn(message: str) -> None:
    from ._warn import warn

    warn(message)


def step_class() -> type:
    from ._step import Step

    return Step


def tactics() -> object:
    from . import _tactics

    return _tactics


def chess_pictures() -> object:
    from ._svg import chess

    return chess


def mahjong_pictures() -> object:
    from ._svg import mahjong

    return mahjong


def mahjong_notes() -> object:
    from .mahjong import _notes

    return _notes


def mahjong_text() -> object:
    from .mahjong import _text

    return _text


def mahjong_review(rows: list[tuple[int, str, str, float, float, bool]]) -> object:
    from .mahjong._review import Review

    return Review(rows)


def python_chess() -> object:
    from . import _python_chess

    return _python_chess


def decoder(encoding: str) -> object:
    from ._io.encodings import decoder

    return decoder(encoding)


def ini_bytes(source: object, limit: int) -> bytes:
    """The beginning of a variants.ini that is given as a path or as text."""
    import os

    from ._io.paths import expanded

    if not isinstance(source, str | os.PathLike):
        raise TypeError(
            f"expected a path or the text of a variants.ini, not {type(source).__name__}"
        )
    if isinstance(source, str) and (
        not source or source[0] in "[\ufeff" or not source.isprintable()
    ):
        return source[:limit].encode(errors="replace")
    with open(expanded(source), "rb") as file:
        return file.read(limit)
