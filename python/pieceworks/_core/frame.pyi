from collections.abc import Callable
from typing import TypeAlias, final

from .pgn import Input

__all__ = ["Batches", "Table", "games_table"]

_Progress: TypeAlias = Callable[[int | None], None] | None

@final
class Batches:
    def maps_as_lists(self) -> Batches: ...
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...

@final
class Table:
    def columns(self) -> list[str]: ...
    def head(self, n: int) -> Table: ...
    def schema(self) -> object: ...
    def stream(self, progress: _Progress) -> object: ...
    def read(
        self, sink: Callable[[Batches], object], size: int | None, progress: _Progress
    ) -> None: ...

def games_table(
    input: Input, moves: bool, columns: list[str] | None, threads: int | None
) -> Table: ...
