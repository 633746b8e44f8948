from collections.abc import Callable
from typing import Self, final

from .._enums import Color
from .chess import Board, PieceKind
from .lookup import Search

__all__ = ["MAX_MEGABYTES", "MAX_SKILL", "Thinker", "worth"]

MAX_MEGABYTES: int
MAX_SKILL: int

@final
class Thinker:
    def __new__(cls, megabytes: int) -> Self: ...
    def forget(self) -> None: ...
    def begin(
        self,
        search: Search,
        depth: int | None,
        nodes: int | None,
        seconds: float | None,
        clock: tuple[float, float, int | None] | None,
        skill: int,
    ) -> None: ...
    def deepen(self, search: Search, check: Callable[[], None], to_the_end: bool) -> None: ...
    def play_out(self, board: Board, nodes: int, check: Callable[[], None]) -> Color | None: ...

def worth(kind: PieceKind, size: tuple[int, int]) -> float: ...
