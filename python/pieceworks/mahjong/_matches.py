"""Policies playing many deals: a match, and a fair comparison."""

from __future__ import annotations

import itertools
import math
import operator
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, SupportsIndex, TypeAlias

from .._core.chess import type_name
from .._core.mahjong import Table, expert_action, greedy_action
from .._core.pgn import check_version
from .._errors import PieceworksError
from ._adviser import Adviser
from ._batched import Network, batched_gains
from ._types import Mode, Observation, TableRules, _public

Policy: TypeAlias = Callable[[Observation], SupportsIndex | str] | Adviser


def choice_of(policy: Policy, table: Table, seat: int) -> SupportsIndex | str:
    """What `policy` does for `seat`, which is to act."""
    if isinstance(policy, Adviser):
        return policy(table)
    if policy is expert_action:
        return expert_action(table)
    return greedy_action(table) if policy is greedy_action else policy(table.observe(seat))


def _play_out(table: Table, policies: Sequence[Policy]) -> Table:
    while (seat := table.player) is not None:
        action = choice_of(policies[seat], table, seat)
        try:
            table.step(action)
        except (PieceworksError, TypeError) as error:
            step = len(table.history) + 1
            error.add_note(f"That was seat {seat}'s policy, at action {step} of seed {table.seed}.")
            raise
    return table


def _check_policy(name: str, policy: Any) -> None:
    if not callable(policy):
        raise TypeError(f"{name} must be a function, not {type_name(policy)}")


def _deal_count(deals: SupportsIndex) -> int:
    if isinstance(deals, bool):
        raise TypeError("deals must be an integer, not bool")
    if operator.index(deals) < 1:
        raise PieceworksError(f"deals must be at least 1, not {deals}")
    return operator.index(deals)


def next_seed(seeds: random.Random) -> int:
    """Of Python's random numbers, only `random()` is promised to stay the same in every release."""
    return int(seeds.random() * 2**53)


@_public
class Match:
    """Several deals at one table, where each deal's `next_dealer` deals the next.

    The first is `Table(mode, seed=seed, ...)`, and its seed fixes the later walls. `play` plays
    them all. To step them yourself, iterate: each must be over before the next is asked for.
    """

    def __init__(
        self,
        deals: SupportsIndex,
        mode: Mode | int | str = Mode.FOUR_PLAYER,
        *,
        seed: SupportsIndex | None = None,
        dealer: SupportsIndex = 0,
        rules: TableRules | None = None,
        players: Iterable[str] | None = None,
    ) -> None:
        self._deals = _deal_count(deals)
        self._tables = [Table(mode, seed=seed, dealer=dealer, rules=rules, players=players)]
        self._seeds = random.Random(self._tables[0].seed)

    @property
    def tables(self) -> list[Table]:
        """The deals that have begun, in order."""
        return self._tables.copy()

    @property
    def scores(self) -> list[int]:
        """Each seat's total so far."""
        return [sum(seat) for seat in zip(*(table.scores for table in self._tables), strict=True)]

    def is_over(self) -> bool:
        """Whether the last deal is over."""
        return len(self._tables) == self._deals and self._tables[-1].is_over()

    def play(self, policies: Policy | Iterable[Policy] = greedy_action) -> list[int]:
        """Play the rest with one policy, or with one for each seat, and return the totals."""
        seats = self._tables[0].mode
        each = [policies] * seats if callable(policies) else [*itertools.islice(policies, 100)]
        for policy in each:
            _check_policy("a policy", policy)
        if len(each) != seats:
            found = len(each) if len(each) < 100 else "so many"
            raise PieceworksError(f"expected a policy for each of {seats:d} seats, not {found}")
        for table in self:
            _play_out(table, each)
        return self.scores

    def __iter__(self) -> Iterator[Table]:
        """Every deal from the first, each dealt when it is first asked for."""
        for number in range(self._deals):
            if number == len(self._tables):
                self._tables.append(self._follow(self._tables[-1]))
            yield self._tables[number]

    def _follow(self, last: Table) -> Table:
        if not last.is_over():
            raise PieceworksError(f"deal {len(self._tables)} is not over, so nobody can deal yet")
        seed, dealer = next_seed(self._seeds), last.next_dealer
        return Table(last.mode, seed=seed, dealer=dealer, rules=last.rules, players=last.players)

    def __getstate__(self) -> dict[str, object]:
        return {"version": 1, "deals": self._deals, "logs": [t.to_json() for t in self._tables]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version("Match", state["version"], 1)
        self._deals, self._tables = state["deals"], [Table.from_json(log) for log in state["logs"]]
        self._seeds = random.Random(self._tables[0].seed)
        for _ in self._tables[1:]:
            next_seed(self._seeds)

    def __repr__(self) -> str:
        state = "over" if self.is_over() else f"at deal {len(self._tables)}"
        return f"<Match of {self._deals}: {state}, scores {self.scores}>"


@_public
class Comparison(NamedTuple):
    """Policy `a` gained `points` a deal from `b`, with a 95% `interval`, over `deals` walls."""

    points: float
    interval: tuple[float, float]
    deals: int


def _student(degrees: int) -> float:
    """The 97.5th percentile of Student's t, to three decimals."""
    if degrees <= 4:
        return (12.7062, 4.3027, 3.1824, 2.7764)[degrees - 1]
    terms = (1.959964, 2.372271, 2.822499, 2.555850, 1.589534)  # the Cornish-Fisher series
    return sum(term / degrees**power for power, term in enumerate(terms))


def _gain(a: Any, b: Any, start: Table) -> int:
    """What `a` scores on one wall, over all the seats."""
    seats = range(start.mode)
    lineups = ([a if seat == own else b for seat in seats] for own in seats)
    return sum(_play_out(start.copy(), each).scores[own] for own, each in enumerate(lineups))


def duplicate(
    a: Policy | Network,
    b: Policy | Network,
    deals: SupportsIndex,
    *,
    mode: Mode | int | str = Mode.FOUR_PLAYER,
    rules: TableRules | None = None,
    seed: SupportsIndex = 0,
    batched: bool = False,
) -> Comparison:
    """Compare two policies, functions from an `Observation` to an action, on the same walls.

    Each of `deals` walls is played once for each seat, with `a` in that seat and `b` in the others,
    so the luck of the tiles cancels. The interval takes each wall as one sample.

    With `batched`, the same games are played up to 1,024 at a time, and a policy is a function from
    `(planes, mask)`, as `MahjongEnv` has them, to an action index for each row. `greedy_action`,
    `expert_action` and an `Adviser` can play either way.
    """
    _check_policy("a", a)
    _check_policy("b", b)
    first = Table(mode, seed=operator.index(seed), rules=rules)
    count = _deal_count(deals)
    seeds = random.Random(first.seed)
    seats = range(first.mode)
    starts = (Table(mode, seed=next_seed(seeds), rules=rules) for _ in range(count))
    total = squares = 0
    for gain in batched_gains(a, b, starts) if batched else (_gain(a, b, one) for one in starts):
        total, squares = total + gain, squares + gain * gain
    points, margin = total / count / len(seats), math.inf
    if count > 1:
        variance = (count * squares - total * total) / (count * (count - 1))
        margin = _student(count - 1) * math.sqrt(variance / count) / len(seats)
    return Comparison(points, (points - margin, points + margin), count)
