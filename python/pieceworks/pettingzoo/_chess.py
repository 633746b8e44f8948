"""One game of chess as an agent-environment cycle."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .. import Color, PieceworksError
from .._core.ml import planes_seen_by, rewards
from ..ml import ChessEnv, action_to_move, encode
from ._cycle import Cycle, Env

if TYPE_CHECKING:
    from .._core.ml import _Actions, _Planes, _Position, _Rules

_SEATS = (Color.WHITE, Color.BLACK)


def chess_env(
    *,
    planes: _Planes = "simple",
    actions: _Actions = "pettingzoo",
    rules: _Rules = None,
    start: _Position | Iterable[_Position] | None = None,
    max_plies: int | None = 512,
    render_mode: str | None = None,
) -> Env:
    """A PettingZoo environment in which an episode is one game.

    `player_0` is White. An observation is a dict of `observation`, the planes from that agent's
    side, and `action_mask`. The arguments, endings and rewards are as in `ChessEnv`, so of many
    starts each reset takes the next, and one with a seed the first. `env.board` is the game.
    """
    starts = ChessEnv(1, planes=planes, actions=actions, rules=rules, start=start)
    return _ChessCycle(starts, planes, actions, max_plies, render_mode)


class _ChessCycle(Cycle):
    def __init__(
        self,
        starts: ChessEnv,
        planes: _Planes,
        actions: _Actions,
        max_plies: int | None,
        render_mode: str | None,
    ) -> None:
        if max_plies is not None and operator.index(max_plies) < 1:
            raise PieceworksError(f"max_plies must be at least 1, not {max_plies}")
        self._starts = starts
        self.board = starts.board(0)
        self._is_unused = True
        self._plane_layout = planes
        self._action_layout = actions
        self._max_plies = max_plies
        super().__init__(
            "chess",
            seats=len(_SEATS),
            num_actions=starts.num_actions,
            # Only counters pass 1. The pgx ones reach 35, in the longest game that the rules allow.
            highest=255,
            render_mode=render_mode,
        )
        self._is_unused = True  # the reset that a cycle begins with does not use up a start

    def _restart(self, seed: int | None) -> None:
        self._starts.reset(seed=0 if seed is not None or self._is_unused else None)
        self.board, self._is_unused = self._starts.board(0), False
        self._first_ply = len(self.board.move_stack)

    def _player(self) -> int | None:
        return None if self.board.is_game_over() else _SEATS.index(self.board.turn)

    def _is_too_long(self) -> bool:
        return (
            self._max_plies is not None
            and len(self.board.move_stack) - self._first_ply >= self._max_plies
        )

    def _planes(self, seat: int) -> NDArray[Any]:
        return planes_seen_by(self.board, _SEATS[seat], self._plane_layout)

    def _legal_actions(self) -> NDArray[np.intp]:
        return np.flatnonzero(
            encode([self.board], planes="pieces", actions=self._action_layout).mask
        )

    def _play(self, action: int) -> list[float]:
        self.board.push(action_to_move(self.board, action, self._action_layout))
        gains = rewards(self.board)
        return [gains[color] for color in _SEATS]

    def _text(self) -> str:
        return str(self.board)
