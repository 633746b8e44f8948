"""The policy that follows advice."""

from __future__ import annotations

from dataclasses import dataclass

from .._core.chess import type_name
from .._core.mahjong import Action, Table
from ._types import _public


@_public
@dataclass(frozen=True, kw_only=True)
class Adviser:
    """The policy that takes the first action of `Table.advise`, with these arguments.

    It is the one policy that is handed the table, since advice rests on all that the seat has seen
    and in what order, which an `Observation` does not hold.
    """

    rollouts: int = 200
    seed: int = 0
    threads: int | None = None

    def __call__(self, table: Table) -> Action:
        if not isinstance(table, Table):
            raise TypeError(f"an Adviser needs a Table, not {type_name(table)}")
        if len(legal := table.legal_actions) == 1:
            return legal[0]
        return table.advise(rollouts=self.rollouts, seed=self.seed, threads=self.threads)[0].action
