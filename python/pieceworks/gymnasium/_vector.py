"""Many games at a time, stepped in Rust."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .._errors import PieceworksError
from ._common import METADATA, checked_mode, spaces_of, start
from ._duels import Duels, Flags
from ._games import ChessDuels, MahjongDuels


class Vector(VectorEnv[NDArray[Any], NDArray[np.int64], NDArray[Any]]):
    """As the single environment, with a row for each game."""

    _game: type[ChessDuels | MahjongDuels]

    def __init__(
        self,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._autoreset = AutoresetMode(autoreset_mode)
        if self._autoreset == AutoresetMode.DISABLED:
            raise PieceworksError("autoreset_mode must be 'NextStep' or 'SameStep'")
        self.metadata = METADATA | {"autoreset_mode": self._autoreset}
        self._duels: Duels = self._game(num_envs, **options)
        self.num_envs, self.render_mode = num_envs, checked_mode(render_mode)
        self.single_observation_space, self.single_action_space = spaces_of(self._duels)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def action_masks(self) -> Flags:
        """True at each of the learner's legal actions."""
        return self._duels.masks()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """Begin every game, and let the opponent play up to the learner's first turn."""
        super().reset(seed=seed)
        start(self._duels, seed, self.np_random, options)
        return self._duels.planes(), self._info()

    def step(
        self, actions: NDArray[np.int64]
    ) -> tuple[NDArray[Any], NDArray[Any], Flags, Flags, dict[str, Any]]:
        """Act in each game, and let the opponent reply."""
        duels = self._duels
        renewed = duels.over.copy()
        rewards, terminated, truncated, illegal = duels.play(actions)
        info = {}
        if self._autoreset == AutoresetMode.SAME_STEP and duels.over.any():
            renewed = duels.over.copy()
            info = self._final_info(renewed, illegal)
        duels.begin(renewed)
        info |= {"illegal_action": illegal & ~renewed, "_illegal_action": ~renewed}
        return duels.planes(), rewards, terminated, truncated, self._info() | info

    def _final_info(self, ended: Flags, illegal: Flags) -> dict[str, Any]:
        """The last observations and infos of the games that have `ended`."""
        observations = np.full(self.num_envs, None)
        planes = self._duels.planes()
        for i in np.flatnonzero(ended):
            observations[i] = planes[i]
        info = {
            "action_mask": (self.action_masks() & ended[:, None]).view(np.int8),
            "_action_mask": ended.copy(),
            "illegal_action": illegal,
            "_illegal_action": ended.copy(),
        }
        return {
            "final_obs": observations,
            "_final_obs": ended.copy(),
            "final_info": info,
            "_final_info": ended.copy(),
        }

    def _info(self) -> dict[str, Any]:
        mask = self.action_masks().view(np.int8)
        return {"action_mask": mask, "_action_mask": np.ones(self.num_envs, bool)}

    def render(self) -> Any:
        """Each game as text, if `render_mode` is "ansi"."""
        return self.render_mode and tuple(map(self._duels.text, range(self.num_envs)))


class VectorChess(Vector):
    """`pieceworks/Chess-v0`."""

    _game = ChessDuels


class VectorMahjong(Vector):
    """`pieceworks/Mahjong-v0`."""

    _game = MahjongDuels
