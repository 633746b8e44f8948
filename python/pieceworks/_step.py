"""What `encode`, the vector environments and `Search` return."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Encoded(NamedTuple):
    """What `encode` returns. Each array has one row for each position.

    `planes` is what the side to move sees, and `mask` is true at the index of each legal move.
    With `actions=None` it is None.
    """

    planes: NDArray[Any]
    mask: NDArray[np.bool_]


class Step(NamedTuple):
    """The state of every game after `reset` or `step`. Each array has one row for each game.

    `planes` is what the player to act sees, `mask` its legal actions, and `player` who that is.
    `rewards[i, player]` is what each player gained from this step. `terminated` marks a game that
    this step ended by the rules, and `truncated` one that it cut short.
    """

    planes: NDArray[Any]
    mask: NDArray[np.bool_]
    player: NDArray[np.int8]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


class SearchResult(NamedTuple):
    """What `Search.run` returns. Each array has one row for each board.

    `visits` counts the simulations through each action, earlier runs' included. An action that a
    proof rules out has none: the others share them. `values` are for the side to move, and
    `actions` are the most visited, or in Gumbel search the last left in the race. A game that is
    over has no visits, its result as its value, and the action -1. A tree that has yet to be
    searched has -1 too.
    """

    visits: NDArray[np.int32]
    values: NDArray[np.float32]
    actions: NDArray[np.int64]


# Public paths, for pickles.
Encoded.__module__ = SearchResult.__module__ = "pieceworks.ml"
Step.__module__ = "pieceworks.mahjong"
