from collections.abc import Callable, Iterable
from typing import TypeAlias, final

from .._io.segment import Segment
from .chess import Board, Move, Rules
from .lookup import Tablebase
from .pgn import Input

__all__ = [
    "Batches",
    "Table",
    "analyses_table",
    "games_table",
    "holds_objects",
    "positions_table",
    "read_boards",
]

_Progress: TypeAlias = Callable[[int | None], None] | None

@final
class Batches:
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
    def write_csv(self, write: Callable[[bytes], object], progress: _Progress) -> int: ...

def analyses_table(
    rows: list[tuple[int | None, int | None, list[Move] | None, int | None, str | None]],
) -> Table: ...
def games_table(
    input: Input, moves: bool, columns: list[str] | None, threads: int | None
) -> Table: ...
def holds_objects(column: object) -> bool: ...
def positions_table(
    items: Iterable[object] | None,
    segments: list[Segment],
    columns: list[str] | None,
    keep: tuple[list[str], Segment | None, bool],
    rules: Rules | str | None,
    errors: str,
    tablebase: Tablebase | None,
    threads: int | None,
) -> Table: ...
def read_boards(
    items: Iterable[object] | None,
    segments: list[Segment],
    rules: Rules | str | None,
    most: int | None = None,
) -> list[Board | str]: ...
