from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, Self, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._enums import Color
from .._step import Encoded, SearchResult, Step
from .chess import Board, Move, Rules
from .pgn import Input

__all__ = [
    "Batcher",
    "ChessEnv",
    "PositionBatcher",
    "Search",
    "action_names",
    "action_to_move",
    "actions_to_moves",
    "encode",
    "is_derived_column",
    "move_to_action",
    "moves_to_actions",
    "planes_seen_by",
    "rewards",
]

_Planes: TypeAlias = Literal["simple", "pgx", "lc0", "searchless", "maia2", "maia3", "pieces"]
_Actions: TypeAlias = Literal["lc0", "pgx", "pettingzoo", "searchless", "maia2", "maia3", "squares"]
_Position: TypeAlias = Board | str | bytes
_Rules: TypeAlias = Rules | str | None

@final
class Batcher:
    def __new__(
        cls,
        input: Input,
        batch_size: int,
        layouts: tuple[_Planes, _Actions | None, _Rules],
        choice: tuple[Sequence[str], tuple[float, float] | None],
        order: tuple[int, int, float],
        share: tuple[int, int, bool],
        threads: int | None,
    ) -> Self: ...
    def batch(self) -> dict[str, NDArray[Any]] | None: ...
    def skip(self) -> int: ...
    def warning(self) -> str | None: ...

@final
class PositionBatcher:
    def __new__(
        cls,
        input: Input,
        batch_size: int,
        layouts: tuple[_Planes, _Actions | None, _Rules],
        choice: tuple[
            str, str | None, Sequence[tuple[str, str | None]], tuple[float, float] | None
        ],
        order: tuple[int, int, float],
        share: tuple[int, int, bool],
        threads: int | None,
    ) -> Self: ...
    def batch(self) -> dict[str, NDArray[Any]] | None: ...
    def skip(self) -> int: ...
    def warning(self) -> str | None: ...

@final
class ChessEnv:
    def __new__(
        cls,
        num_envs: SupportsIndex,
        *,
        planes: _Planes = "simple",
        actions: _Actions = "lc0",
        rules: _Rules = None,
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

@final
class Search:
    def __new__(
        cls,
        boards: Iterable[_Position],
        *,
        planes: _Planes = "pieces",
        actions: _Actions | None = None,
        rules: _Rules = None,
        c_puct: float = 1.5,
        noise: float = 0.0,
        leaves: SupportsIndex = 1,
        gumbel: SupportsIndex | None = None,
        gumbel_scale: float = 1.0,
        seed: SupportsIndex = 0,
        max_bytes: SupportsIndex = 1073741824,
        threads: int | None = None,
    ) -> Self: ...
    @property
    def num_actions(self) -> int: ...
    @property
    def _actions(self) -> _Actions: ...
    @property
    def q(self) -> NDArray[np.float32]: ...
    @property
    def priors(self) -> NDArray[np.float32]: ...
    @property
    def policy(self) -> NDArray[np.float32]: ...
    def pv(self, i: SupportsIndex) -> list[Move]: ...
    def reset(self, i: SupportsIndex, board: _Position) -> None: ...
    def run(
        self,
        evaluate: Callable[[NDArray[Any], NDArray[np.bool_]], tuple[Any, Any]],
        simulations: SupportsIndex,
    ) -> SearchResult: ...
    def advance(
        self, actions: Iterable[SupportsIndex], *, active: ArrayLike | None = None
    ) -> None: ...
    def board(self, i: SupportsIndex) -> Board: ...
    def __len__(self) -> int: ...

def encode(
    positions: Iterable[_Position],
    *,
    planes: _Planes = "simple",
    actions: _Actions | None = "lc0",
    rules: _Rules = None,
    out: tuple[NDArray[Any], NDArray[np.bool_] | None] | None = None,
    threads: int | None = None,
) -> Encoded: ...
def move_to_action(
    board: _Position, move: Move | str, actions: _Actions = "lc0", *, rules: _Rules = None
) -> int: ...
def action_to_move(
    board: _Position, index: SupportsIndex, actions: _Actions = "lc0", *, rules: _Rules = None
) -> Move: ...
def moves_to_actions(
    positions: Iterable[_Position],
    moves: Iterable[Move | str],
    actions: _Actions = "lc0",
    *,
    rules: _Rules = None,
) -> NDArray[np.int64]: ...
def actions_to_moves(
    positions: Iterable[_Position],
    indices: Iterable[SupportsIndex],
    actions: _Actions = "lc0",
    *,
    rules: _Rules = None,
) -> list[Move]: ...
def action_names(actions: _Actions = "lc0", *, rules: _Rules = None) -> list[str | None]: ...
def is_derived_column(name: str) -> bool: ...
def planes_seen_by(board: Board, viewer: Color, planes: _Planes) -> NDArray[Any]: ...
def rewards(board: Board) -> list[float]: ...
