"""One deal of Sichuan mahjong as an agent-environment cycle."""

import operator
import random
from typing import Any

from numpy.typing import NDArray

from ..mahjong import Action, Mode, Table, TableRules
from ..mahjong._matches import next_seed
from ._cycle import Cycle, Env


def mahjong_env(
    mode: Mode | int | str = Mode.FOUR_PLAYER,
    *,
    rules: TableRules | None = None,
    render_mode: str | None = None,
) -> Env:
    """A PettingZoo environment in which an episode is one deal.

    Agent `player_N` has seat N. Its observation is a dict of `observation` and `action_mask`, laid
    out as in `MahjongEnv`, and its rewards are its payments as they happen. A winner is
    terminated only with the others, even where it stops acting. `env.table` is the deal in play,
    and `reset(seed)` deals as `Table(seed=seed)` does.
    """
    return _MahjongCycle(mode, rules, render_mode)


class _MahjongCycle(Cycle):
    def __init__(
        self, mode: Mode | int | str, rules: TableRules | None, render_mode: str | None
    ) -> None:
        self.table = Table(mode, rules=rules)
        self._seeds = random.Random()
        super().__init__(
            "mahjong",
            seats=self.table.mode,
            num_actions=Action("pass").index + 1,
            highest=255,
            render_mode=render_mode,
        )

    def _restart(self, seed: int | None) -> None:
        deal = next_seed(self._seeds) if seed is None else seed
        self.table = Table(self.table.mode, seed=deal, rules=self.table.rules)
        if seed is not None:
            self._seeds.seed(operator.index(seed))

    def _player(self) -> int | None:
        return self.table.player

    def _planes(self, seat: int) -> NDArray[Any]:
        return self.table.planes(seat)

    def _legal_actions(self) -> list[int]:
        return [action.index for action in self.table.legal_actions]

    def _play(self, action: int) -> list[float]:
        before = self.table.scores
        self.table.step(action)
        return [new - old for old, new in zip(before, self.table.scores, strict=True)]

    def _text(self) -> str:
        lines = [repr(self.table)]
        for seat, shown in enumerate(self.table.seats):
            discards = " ".join(map(str, shown.discards))
            lines.append(f"player_{seat}: {self.table.hand(seat)!r}  discards: {discards}")
        return "\n".join(lines)
