"""Versions of pickled state."""

from .._errors import PieceworksError


def check_version(name: str, found: object, known: int) -> None:
    if found != known:
        raise PieceworksError(
            f"this {name} was pickled in format {found}, "
            f"but this release reads format {known}: upgrade pieceworks"
        )
