"""The games of a comparison, played side by side."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

from .._core.mahjong import MahjongEnv, Table, expert_action, greedy_action
from .._errors import ActionError, PieceworksError
from ._adviser import Adviser

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from .._step import Step

Network: TypeAlias = Callable[["NDArray[Any]", "NDArray[Any]"], "ArrayLike"]

_WALLS_AT_ONCE = 256


def batched_gains(a: Any, b: Any, starts: Iterator[Table]) -> Iterator[int]:
    """What `a` scores on each wall, over all the seats."""
    while walls := list(itertools.islice(starts, _WALLS_AT_ONCE)):
        seats = walls[0].mode
        ends = iter(_play(a, b, [wall for wall in walls for _ in range(seats)]))
        for _ in walls:
            yield sum(next(ends).scores[own] for own in range(seats))


def _play(a: Any, b: Any, starts: list[Table]) -> list[Table]:
    """Play each game to its end, with `a` in each seat in turn."""
    import numpy as np

    env = MahjongEnv(len(starts), start=starts)
    step = env.reset()
    own = np.arange(len(starts)) % int(starts[0].mode)
    active = np.ones(len(starts), np.bool_)
    actions = np.zeros(len(starts), np.int64)
    while active.any():
        is_own = step.player == own
        for name, policy, turns in (("a", a, is_own), ("b", b, ~is_own)):
            if len(games := np.flatnonzero(active & turns)):
                actions[games] = _choices(name, policy, env, step, games)
        try:
            step = env.step(actions, active=active, out=step)
        except ActionError as error:
            if (game := error.index) is not None:
                place = f"action {len(env.table(game).history) + 1} of seed {starts[game].seed}"
                error.add_note(f"That was policy {'a' if is_own[game] else 'b'}, at {place}.")
            raise
        active &= ~step.terminated
    return [end for game in range(len(starts)) if (end := env.finished_table(game)) is not None]


def _choices(name: str, policy: Any, env: MahjongEnv, step: Step, games: NDArray[Any]) -> Any:
    import numpy as np

    if policy is greedy_action:
        return env.greedy_actions()[games]
    # The environment answers for every game. For a few of them, asking one by one is quicker.
    if policy is expert_action and 3 * len(games) > env.num_envs:
        return env.expert_actions()[games]
    if policy is expert_action or isinstance(policy, Adviser):
        return [policy(env.table(game)).index for game in games]
    actions = np.asarray(policy(step.planes[games], step.mask[games]))
    if actions.shape != games.shape:
        raise PieceworksError(
            f"policy {name} must give an action for each of {len(games)} rows, "
            f"not an array of shape {actions.shape}"
        )
    if actions.dtype.kind not in "iu":
        raise TypeError(f"policy {name} must give action indices as integers, not {actions.dtype}")
    return actions
