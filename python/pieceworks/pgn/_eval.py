"""An engine's opinion of a position."""

from typing import NamedTuple


class Eval(NamedTuple):
    """An engine's opinion, from White's side: centipawns, or moves to mate. The other is None."""

    cp: int | None
    mate: int | None
