"""Chess and mahjong as duels. Their keywords are those of `gymnasium.make`."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._core.ml import ChessEnv, planes_seen_by
from .._enums import Color
from .._errors import PieceworksError
from ..mahjong import MahjongEnv, Table
from ..mahjong._text import table_text
from ._duels import Duels, Illegal, Policy

if TYPE_CHECKING:
    from .._core.chess import Board
    from .._core.ml import _Actions, _Planes

_LC0_CLOCK = 109
_LAST_TOKEN = 30


def _unseeded(options: dict[str, Any]) -> dict[str, Any]:
    if "seed" in options:  # the first reset would replace it
        raise TypeError("a Gymnasium environment takes its seed in reset(seed=...)")
    return options


class ChessDuels(Duels):
    env: ChessEnv
    forfeit = -1.0

    def __init__(
        self,
        count: int,
        *,
        color: Color | str = Color.WHITE,
        opponent: str | Policy = "random",
        illegal: Illegal = "lose",
        planes: _Planes = "simple",
        actions: _Actions = "lc0",
        **options: Any,
    ) -> None:
        try:
            color = Color(color)  # type: ignore[arg-type]
        except ValueError:
            raise PieceworksError(f"color must be 'white' or 'black', not {color!r}") from None
        env = ChessEnv(count, planes=planes, actions=actions, **_unseeded(options))
        self._layout = planes
        super().__init__(env, color, opponent, {"random": "sample_actions"}, illegal)

    def highest(self) -> NDArray[Any]:
        # Exact bounds keep learners from taking the planes for a picture, to be divided by 255.
        highest = np.ones(self._step.planes.shape[1:], self._step.planes.dtype)
        if self._layout == "searchless":
            highest[:] = _LAST_TOKEN
        elif self._layout == "lc0":
            highest[_LC0_CLOCK] = 255
        elif self._layout == "pgx":
            highest[:] = np.finfo(np.float32).max
        elif self._layout in ("simple", "pieces"):
            highest[2 * len(self.env.board(0).rules.kinds) + 6 :] = 255
        return highest

    def game(self, i: int) -> Board:
        finished = self.env.finished_board(i) if self.over[i] and self._replaced[i] else None
        return self.env.board(i) if finished is None else finished

    def text(self, i: int) -> str:
        return str(self.game(i))

    def _seen(self, i: int) -> NDArray[Any]:
        return planes_seen_by(self.game(i), Color(self.seat), self._layout)


class MahjongDuels(Duels):
    env: MahjongEnv

    def __init__(
        self,
        count: int,
        *,
        seat: int = 0,
        opponent: str | Policy = "random",
        illegal: Illegal = "lose",
        **options: Any,
    ) -> None:
        env = MahjongEnv(count, **_unseeded(options))
        table = env.table(0)
        if not 0 <= operator.index(seat) < table.mode:
            raise PieceworksError(f"seat must be from 0 to {table.mode - 1}, not {seat}")
        # As if it had paid each of the others for a hand at the cap.
        self.forfeit = -(table.mode - 1) * 2.0**table.rules.fan_cap
        bots = {"random": "sample_actions", "greedy": "greedy_actions", "expert": "expert_actions"}
        super().__init__(env, seat, opponent, bots, illegal)

    def highest(self) -> NDArray[Any]:
        return np.full(self._step.planes.shape[1:], 255, np.uint8)

    def game(self, i: int) -> Table:
        finished = self.env.finished_table(i) if self.over[i] and self._replaced[i] else None
        return self.env.table(i) if finished is None else finished

    def text(self, i: int) -> str:
        return table_text(self.game(i), self.seat)

    def _seen(self, i: int) -> NDArray[Any]:
        return self.game(i).planes(self.seat)
