from collections.abc import Iterable
from typing import Any, Literal, Self, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._enums import Color
from .._step import Encoded, Step
from .chess import Board, Move
from .pgn import Input

__all__ = [
    "Batcher",
    "ChessEnv",
    "action_to_move",
    "encode",
    "move_to_action",
    "planes_seen_by",
    "rewards",
]

_Planes: TypeAlias = Literal["simple", "pgx"]
_Actions: TypeAlias = Literal["lc0", "pgx", "pettingzoo", "searchless"]
_Position: TypeAlias = Board | str | bytes

@final
class Batcher:
    def __new__(
        cls,
        input: Input,
        batch_size: int,
        layouts: tuple[_Planes, _Actions],
        shuffle: int,
        seed: int,
        worker: tuple[int, int],
        threads: int | None,
    ) -> Self: ...
    def batch(self) -> dict[str, NDArray[Any]] | None: ...
    def warning(self) -> str | None: ...

@final
class ChessEnv:
    def __new__(
        cls,
        num_envs: SupportsIndex,
        *,
        planes: _Planes = "simple",
        actions: _Actions = "lc0",
        seed: SupportsIndex = 0,
        max_plies: SupportsIndex | None = 512,
        start: _Position | Iterable[_Position] | None = None,
        threads: int | None = None,
    ) -> Self: ...
    @property
    def num_envs(self) -> int: ...
    @property
    def num_actions(self) -> int: ...
    def reset(self, *, seed: SupportsIndex | None = None, out: Step | None = None) -> Step: ...
    def step(
        self,
        actions: Iterable[SupportsIndex],
        *,
        active: ArrayLike | None = None,
        out: Step | None = None,
    ) -> Step: ...
    def _restart(self, chosen: ArrayLike) -> Step: ...
    def sample_actions(self) -> NDArray[np.int64]: ...
    def board(self, i: SupportsIndex) -> Board: ...
    def finished_board(self, i: SupportsIndex) -> Board | None: ...

def encode(
    positions: Iterable[_Position],
    *,
    planes: _Planes = "simple",
    actions: _Actions = "lc0",
    out: tuple[NDArray[Any], NDArray[np.bool_]] | None = None,
    threads: int | None = None,
) -> Encoded: ...
def move_to_action(board: _Position, move: Move | str, actions: _Actions = "lc0") -> int: ...
def action_to_move(board: _Position, index: SupportsIndex, actions: _Actions = "lc0") -> Move: ...
def planes_seen_by(board: Board, viewer: Color, planes: _Planes) -> NDArray[Any]: ...
def rewards(board: Board) -> list[float]: ...
