"""One deal of Sichuan mahjong as an agent-environment cycle."""

import operator
import random
import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from .._errors import PieceworksError, PieceworksWarning
from .._extras import require
from ..mahjong import Action, Mode, Table, TableRules

if TYPE_CHECKING:
    from gymnasium import spaces
    from pettingzoo import AECEnv  # type: ignore[import-untyped, unused-ignore]
else:
    AECEnv = require("pettingzoo", "pettingzoo").AECEnv
    spaces = require("gymnasium.spaces", "pettingzoo")

_NUM_ACTIONS = Action("pass").index + 1
_RENDER_MODES = ["ansi", "human"]


def mahjong_env(
    mode: Mode | int | str = Mode.FOUR_PLAYER,
    *,
    rules: TableRules | None = None,
    render_mode: str | None = None,
) -> "AECEnv[str, dict[str, Any], int | None]":
    """A PettingZoo environment in which an episode is one deal.

    Agent `player_N` has seat N. Its observation is a dict of `observation` and `action_mask`, laid
    out as in `MahjongEnv`, and its rewards are its payments as they happen. A winner stops acting,
    but is terminated only with the others. `env.table` is the deal in play.
    """
    return _MahjongCycle(mode, rules, render_mode)


class _MahjongCycle(AECEnv[str, dict[str, Any], int | None]):  # type: ignore[misc, unused-ignore]
    def __init__(self, mode: Mode | int | str, rules: TableRules | None, render_mode: str | None):
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            raise PieceworksError(f"render_mode must be 'ansi', 'human' or None: {render_mode!r}")
        self.metadata = {
            "name": "pieceworks_mahjong_v1",
            "render_modes": _RENDER_MODES,
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.table = Table(mode, rules=rules)
        self.possible_agents = [f"player_{seat}" for seat in range(self.table.mode)]
        shape = self.table.planes(0).shape
        self.action_spaces = {name: spaces.Discrete(_NUM_ACTIONS) for name in self.possible_agents}
        self.observation_spaces = {
            name: spaces.Dict(
                observation=spaces.Box(0, 255, shape, np.uint8),
                action_mask=spaces.Box(0, 1, (_NUM_ACTIONS,), np.int8),
            )
            for name in self.possible_agents
        }
        self._seeds = random.Random()
        self.reset()

    def observation_space(self, agent: str) -> "spaces.Space[Any]":
        """The planes and the action mask."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Space[Any]":
        """The index of an `Action`."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal again. A `seed` deals as `Table(seed=seed)` does, and fixes the later deals too."""
        # Of Python's random numbers, only random() is promised to stay the same between releases.
        deal = int(self._seeds.random() * 2**53) if seed is None else seed
        self.table = Table(self.table.mode, seed=deal, rules=self.table.rules)
        if seed is not None:
            self._seeds.seed(operator.index(seed))
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self.table.dealer]

    def observe(self, agent: str) -> dict[str, Any]:
        """What an agent knows. Its mask is all zeros unless it is to act."""
        seat = self.possible_agents.index(agent)
        mask = np.zeros(_NUM_ACTIONS, np.int8)
        if seat == self.table.player:
            mask[[action.index for action in self.table.legal_actions]] = 1
        return {"observation": self.table.planes(seat), "action_mask": mask}

    def step(self, action: int | None) -> None:
        """Play for the selected agent. An illegal action raises `ActionError`."""
        if self.table.is_over() and self.agents:
            self._was_dead_step(action)
            return
        if action is None:
            raise TypeError("only a terminated agent can step with None")
        before = self.table.scores
        self.table.step(action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        for agent, old, new in zip(self.agents, before, self.table.scores, strict=True):
            self.rewards[agent] = float(new - old)
        self._accumulate_rewards()
        if self.table.player is None:
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            self.agent_selection = self.agents[self.table.player]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """Every hand and its discards, as text: returned for "ansi", and printed for "human"."""
        if self.render_mode is None:
            warnings.warn("give mahjong_env() a render_mode", PieceworksWarning, stacklevel=2)
            return None
        lines = [repr(self.table)]
        for seat, shown in enumerate(self.table.seats):
            discards = " ".join(map(str, shown.discards))
            lines.append(f"player_{seat}: {self.table.hand(seat)!r}  discards: {discards}")
        if self.render_mode == "ansi":
            return "\n".join(lines)
        print(*lines, sep="\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""
