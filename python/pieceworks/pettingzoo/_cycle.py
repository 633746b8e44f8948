"""The bookkeeping of an agent-environment cycle, for any turn-based game with an action mask."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._errors import ActionError, PieceworksError, PieceworksWarning
from .._extras import require

if TYPE_CHECKING:
    from gymnasium import spaces
    from pettingzoo import AECEnv  # type: ignore[import-untyped, unused-ignore]
else:
    AECEnv = require("pettingzoo", "pettingzoo").AECEnv
    spaces = require("gymnasium.spaces", "pettingzoo")

Env: TypeAlias = "AECEnv[str, dict[str, Any], int | None]"

_RENDER_MODES = ["ansi", "human"]


class Cycle(AECEnv[str, dict[str, Any], int | None], ABC):  # type: ignore[misc, unused-ignore]
    """Agent `player_N` has seat N. A subclass must be able to show its planes before `__init__`."""

    def __init__(
        self, game: str, *, seats: int, num_actions: int, highest: float, render_mode: str | None
    ) -> None:
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            raise PieceworksError(f"render_mode must be 'ansi', 'human' or None: {render_mode!r}")
        self.metadata = {
            "name": f"pieceworks_{game}_v1",
            "render_modes": _RENDER_MODES,
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self._game, self._num_actions = game, num_actions
        planes = self._planes(0)
        self.action_spaces = {name: spaces.Discrete(num_actions) for name in self.possible_agents}
        self.observation_spaces = {
            name: spaces.Dict(
                observation=spaces.Box(0, highest, planes.shape, planes.dtype.type),
                action_mask=spaces.Box(0, 1, (num_actions,), np.int8),
            )
            for name in self.possible_agents
        }
        self.reset()

    @abstractmethod
    def _restart(self, seed: int | None) -> None:
        """Begin a new game."""

    @abstractmethod
    def _player(self) -> int | None:
        """The seat to act, or None once the rules have ended the game."""

    @abstractmethod
    def _planes(self, seat: int) -> NDArray[Any]:
        """What a seat knows."""

    @abstractmethod
    def _legal_actions(self) -> Sequence[int] | NDArray[np.intp]:
        """The indices that the seat to act may choose."""

    @abstractmethod
    def _play(self, action: int) -> Sequence[float]:
        """Act, or raise and change nothing. Returns each seat's gain."""

    @abstractmethod
    def _text(self) -> str:
        """The game, for a person to read."""

    def _is_too_long(self) -> bool:
        return False

    def observation_space(self, agent: str) -> "spaces.Space[Any]":
        """The planes and the action mask."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Space[Any]":
        """The index of an action."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin a new game. A `seed` fixes whatever is left to chance, in later games too."""
        self._restart(seed)
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._pass_turn()

    def _pass_turn(self) -> None:
        player = self._player()
        cut_short = player is not None and self._is_too_long()
        self.terminations = dict.fromkeys(self.agents, player is None)
        self.truncations = dict.fromkeys(self.agents, cut_short)
        self._acting = None if cut_short else player
        if player is not None:
            self.agent_selection = self.agents[player]

    def observe(self, agent: str) -> dict[str, Any]:
        """What an agent knows. Its mask is all zeros unless it is to act."""
        seat = self.possible_agents.index(agent)
        mask = np.zeros(self._num_actions, np.int8)
        if seat == self._acting:
            mask[self._legal_actions()] = 1
        return {"observation": self._planes(seat), "action_mask": mask}

    def step(self, action: int | None) -> None:
        """Play for the selected agent. An illegal action raises `ActionError`."""
        if not self.agents:
            raise ActionError("the game is over: call reset()")
        if self._acting is None:
            self._was_dead_step(action)
            return
        if action is None:
            raise TypeError("only a terminated or truncated agent can step with None")
        self.rewards = dict(zip(self.agents, map(float, self._play(action)), strict=True))
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._accumulate_rewards()
        self._pass_turn()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The game as text: returned for "ansi", and printed for "human"."""
        if self.render_mode is None:
            warnings.warn(f"give {self._game}_env() a render_mode", PieceworksWarning, stacklevel=2)
        elif self.render_mode == "ansi":
            return self._text()
        else:
            print(self._text())
        return None

    def close(self) -> None:
        """There is nothing to release."""
