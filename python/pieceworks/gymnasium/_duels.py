"""Many games in which a learner has one seat, and an opponent has the rest."""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core.chess import type_name
from .._errors import ActionError, PieceworksError

if TYPE_CHECKING:
    from ..mahjong import MahjongEnv
    from ..ml import ChessEnv

Flags: TypeAlias = NDArray[np.bool_]
Policy: TypeAlias = Callable[[NDArray[Any], Flags], ArrayLike]
Illegal: TypeAlias = Literal["lose"] | Literal["raise"]

# A place is given up once this many games in a row have ended before the learner's first turn.
_MOST_FALSE_STARTS = 1000


class Outcome(NamedTuple):
    """What came of the learner's actions, and of the replies."""

    rewards: NDArray[np.float64]
    terminated: Flags
    truncated: Flags
    illegal: Flags


def _whole_numbers(actions: ArrayLike, count: int, whose: str) -> NDArray[Any]:
    array = np.asarray(actions)
    if array.dtype.kind == "O" and array.ndim == 1:  # such as mahjong's `Action`
        for action in array:
            if not hasattr(action, "__index__"):
                raise TypeError(f"{whose} actions must be integers, not {type_name(action)}")
        array = np.array([operator.index(action) for action in array])
    if array.dtype.kind not in "iu":
        raise TypeError(f"{whose} actions must be integers, not {array.dtype}")
    if array.shape != (count,):
        raise ActionError(f"{whose} actions must have shape ({count},), not {array.shape}")
    return array


class Duels(ABC):
    """A game that ends stays in view until `begin` is called for its place."""

    forfeit: float
    """The reward for an illegal action."""

    def __init__(
        self,
        env: ChessEnv | MahjongEnv,
        seat: int,
        opponent: str | Policy,
        bots: dict[str, str],
        illegal: Illegal,
    ) -> None:
        """`bots` names the method of `env` that plays for each built-in opponent."""
        if not (callable(opponent) or (isinstance(opponent, str) and opponent in bots)):
            known = ", ".join(map(repr, bots))
            raise PieceworksError(
                f"opponent must be {known} or a function of (planes, mask), not {opponent!r}"
            )
        if illegal not in ("lose", "raise"):
            raise PieceworksError(f"illegal must be 'lose' or 'raise', not {illegal!r}")
        self.env = env
        self.seat = seat
        self._illegal = illegal
        # By name, since a deep copy of the bound method would go on asking the original.
        self._opponent = bots[opponent] if isinstance(opponent, str) else opponent
        self._step = env.reset()
        self.over = np.zeros(env.num_envs, bool)
        # Where `env` has already put the next game in the place of one that is over.
        self._replaced = self.over.copy()
        self._last_planes = np.zeros_like(self._step.planes)
        # What the learner gained before its first turn, which its first step reports.
        self._early = np.zeros(env.num_envs)
        # Not before the first game, nor after an opponent has failed halfway through a turn.
        self.is_ready = False

    @abstractmethod
    def highest(self) -> NDArray[Any]:
        """The most that each value of the planes can be."""

    @abstractmethod
    def game(self, i: int) -> Any:
        """A copy of the game in view."""

    @abstractmethod
    def text(self, i: int) -> str:
        """That game as the learner knows it, for a person to read."""

    @abstractmethod
    def _seen(self, i: int) -> NDArray[Any]:
        """The learner's planes of that game, whoever is to act."""

    def planes(self) -> NDArray[Any]:
        """What the learner sees, in new memory."""
        planes = self._step.planes.copy()
        planes[self.over] = self._last_planes[self.over]
        return planes

    def masks(self) -> Flags:
        """A game that is over allows anything, so that a sampler always has a choice."""
        masks = self._step.mask.copy()
        masks[self.over] = True
        return masks

    def reseed(self, seed: int) -> None:
        """Start over. `begin` must follow, for every place."""
        self._step = self.env.reset(seed=seed)
        self._replaced[:] = True

    def begin(self, chosen: Flags) -> None:
        """Bring the next game of each chosen place to the learner's first turn."""
        self.is_ready = False
        if (abandoned := chosen & ~self._replaced).any():
            self._step = self.env._restart(abandoned)
        self.over &= ~chosen
        self._replaced &= ~chosen
        self._early[chosen] = 0
        false_starts = np.zeros(len(chosen), int)
        while (waiting := chosen & (self._step.player != self.seat)).any():
            self._reply(waiting)
            ended = self._step.terminated | self._step.truncated
            self._early = np.where(ended, 0, self._early + self._step.rewards[:, self.seat])
            false_starts += ended
            if false_starts.max() >= _MOST_FALSE_STARTS:
                raise PieceworksError("every game ends before the learner's first turn")
        self.is_ready = True

    def play(self, actions: ArrayLike) -> Outcome:
        """Act in each game that is not over, and let the opponent reply."""
        if not self.is_ready:
            raise ActionError("no game is under way: call reset()")
        count, size = self._step.mask.shape
        actions, playing = _whole_numbers(actions, count, "the"), ~self.over
        illegal = np.zeros(count, bool)
        if self._illegal == "lose":
            # What is outside the action space is left for `env` to refuse.
            rows = np.flatnonzero(playing & (actions >= 0) & (actions < size))
            illegal[rows] = ~self._step.mask[rows, actions[rows]]
        playing &= ~illegal
        self._step = self.env.step(actions, active=playing)
        self.is_ready = False
        rewards = np.where(illegal, self.forfeit, 0.0) + self._early
        self._early[:] = 0
        terminated, truncated = illegal.copy(), np.zeros(count, bool)
        while True:
            rewards += self._step.rewards[:, self.seat]
            terminated |= self._step.terminated
            truncated |= self._step.truncated
            waiting = playing & ~terminated & ~truncated & (self._step.player != self.seat)
            if not waiting.any():
                break
            self._reply(waiting)
        ended = terminated | truncated
        self.over |= ended
        self._replaced |= ended & ~illegal
        for i in np.flatnonzero(ended).tolist():
            self._last_planes[i] = self._seen(i)
        self.is_ready = True
        return Outcome(rewards, terminated, truncated, illegal)

    def _reply(self, waiting: Flags) -> None:
        if isinstance(self._opponent, str):
            actions = getattr(self.env, self._opponent)()
        else:
            chosen = self._opponent(self._step.planes[waiting], self._step.mask[waiting])
            actions = np.zeros(len(waiting), np.int64)
            actions[waiting] = _whole_numbers(chosen, int(waiting.sum()), "the opponent's")
        try:
            self._step = self.env.step(actions, active=waiting)
        except ActionError as error:
            error.args = (f"the opponent's action in {error}",)
            raise
