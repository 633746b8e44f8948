"""One game at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import Env
from numpy.typing import NDArray

from .._errors import ActionError
from ._common import METADATA, checked_mode, spaces_of, start
from ._duels import Duels, Flags
from ._games import ChessDuels, MahjongDuels

if TYPE_CHECKING:
    from .._core.chess import Board
    from ..mahjong import Table


class Single(Env[NDArray[Any], np.int64]):
    """An observation is the learner's planes, and a step lasts until its next turn."""

    metadata = METADATA

    def __init__(self, duels: Duels, render_mode: str | None) -> None:
        self._duels, self.render_mode = duels, checked_mode(render_mode)
        self.observation_space, self.action_space = spaces_of(duels)

    def action_masks(self) -> Flags:
        """True at each of the learner's legal actions."""
        return self._duels.masks().reshape(-1)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """Begin a game, and let the opponent play up to the learner's first turn."""
        super().reset(seed=seed)
        start(self._duels, seed, self.np_random, options)
        return self._duels.planes()[0], self._info()

    def step(self, action: np.int64) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        """Act, and let the opponent reply. The reward is what the learner gained meanwhile."""
        if self._duels.over[0]:
            raise ActionError("the game is over: call reset()")
        (reward,), (terminated,), (truncated,), (illegal,) = self._duels.play([action])
        info = self._info() | {"illegal_action": bool(illegal)}
        return self._duels.planes()[0], float(reward), bool(terminated), bool(truncated), info

    def _info(self) -> dict[str, Any]:
        # The type that `action_space.sample` asks of a mask.
        return {"action_mask": self.action_masks().view(np.int8)}

    def render(self) -> Any:
        """The game as text, if `render_mode` is "ansi"."""
        return self.render_mode and self._duels.text(0)


class SingleChess(Single):
    """`pieceworks/Chess-v0`."""

    _duels: ChessDuels

    def __init__(self, *, render_mode: str | None = None, **options: Any) -> None:
        super().__init__(ChessDuels(1, **options), render_mode)

    @property
    def board(self) -> Board:
        """A copy of this episode's game."""
        return self._duels.game(0)


class SingleMahjong(Single):
    """`pieceworks/Mahjong-v0`."""

    _duels: MahjongDuels

    def __init__(self, *, render_mode: str | None = None, **options: Any) -> None:
        super().__init__(MahjongDuels(1, **options), render_mode)

    @property
    def table(self) -> Table:
        """A copy of this episode's deal."""
        return self._duels.game(0)
