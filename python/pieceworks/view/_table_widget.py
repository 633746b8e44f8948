"""A mahjong table to play at."""

from collections.abc import Sequence
from typing import Any

import traitlets

from .. import PieceworksError
from .._svg import options
from .._svg.mahjong import TABLE_SIZE, TableSheet, state_of_play, table_sheet, tile_name
from .._svg.markup import printable
from ..mahjong import Action, Advice, Table, greedy_action
from ..mahjong._matches import Policy, choice_of
from ..mahjong._text import event_text, name_of, payment_text, win_text
from ._still import Still
from ._widget import Widget, script

_SECRETS = ("give", "receive", "draw", "void")  # events that only their own seat is told of
_ON_A_TILE = ("discard", "give")  # actions that are taken by clicking the tile


def _words(action: Action) -> str:
    if action.suit is not None and action.tile is None:
        return f"Void {action.suit.name.lower()}"
    verb = action.kind.capitalize()
    return verb if action.tile is None else f"{verb} {tile_name(action.tile)}"


def _seated(bots: Any, seats: int, seat: int) -> dict[int, Policy]:
    others = [other for other in range(seats) if other != seat]
    if bots is None or callable(bots):
        return dict.fromkeys(others, greedy_action if bots is None else bots)
    if isinstance(bots, str) or not isinstance(bots, Sequence):
        raise options.wrong_type("bots", "a policy or a list of them", bots)
    if len(bots) == seats:
        bots = [bots[other] for other in others]
    if len(bots) != len(others):
        raise PieceworksError(f"bots must have {seats - 1} or {seats} policies, not {len(bots)}")
    for bot in bots:
        if not callable(bot):
            raise options.wrong_type("a bot", "a function from an Observation to an action", bot)
    return dict(zip(others, bots, strict=True))


class TableWidget(Widget):
    """Plays `seat` of a deal against bots, on `table` itself, or steps through a finished deal.

    `bots` is a function from an `Observation` to an action, or an `Adviser`, or a list with one
    for each other seat. The default is `greedy_action`. `numerals` puts an Arabic numeral on each
    tile of characters.

    `step` is a trait: how many actions are shown. Once the deal is over it can be assigned.
    """

    __module__ = "pieceworks.view"
    _esm = script("table.js")

    step = traitlets.Any(
        0, help="How many actions are shown. It can be assigned once the deal is over."
    )

    def __init__(
        self,
        table: Table,
        seat: int = 0,
        *,
        bots: Policy | Sequence[Policy | None] | None = None,
        size: float = TABLE_SIZE,
        numerals: bool = False,
    ) -> None:
        self._table = options.instance("table", table, Table)
        self._seat = options.whole("seat", seat, len(table.seats) - 1)
        self._bots = _seated(bots, len(table.seats), self._seat)
        self._numerals = options.flag("numerals", numerals)
        self._is_open = True  # whether a finished deal shows every hand
        self._advice: tuple[Table, list[Advice]] | None = None
        self._known = len(table.history)  # the actions that have been caught up with
        self._players = table.players
        self._at = 0 if table.is_over() else self._known
        super().__init__(size)
        try:
            self.step = self._at
            self.refresh()
        except BaseException:
            self.close()
            raise

    def __repr__(self) -> str:
        return f"<TableWidget: seat {self._seat}. {state_of_play(self._table, self._seat)}>"

    @property
    def table(self) -> Table:
        """The table, with every action taken so far. `table.at(widget.step)` is what is shown."""
        return self._table

    def refresh(self) -> None:
        """Show the actions that code has taken, and let the bots play up to your turn.

        The end of each cell shows them too, but the bots do not play then.
        """
        table = self._table
        try:
            while (seat := table.player) is not None and seat != self._seat:
                table.step(choice_of(self._bots[seat], table, seat))
        finally:
            self._follow()

    def _follow(self) -> None:
        if self._known != (count := len(self._table.history)):
            self.step = count
        elif self._players != self._table.players:
            self._redraw()

    @traitlets.validate("step")
    def _check_step(self, proposal: dict[str, Any]) -> int:
        count = len(self._table.history)
        step = options.whole("step", proposal["value"], count)
        if step != count and not self._table.is_over():
            raise PieceworksError("a deal can be stepped through only once it is over")
        # Here, not in an observer: the table may have moved on, even if `step` is as it was.
        if (self._known, self._at) != (count, step):
            self._known = count
            self._at = step
            self._redraw()
        return step

    def _act(self, message: dict[str, Any]) -> None:
        self._follow()
        table = self._table
        match message:
            case {"action": "numerals"}:
                self._numerals = not self._numerals
            case {"action": "open"}:
                self._is_open = not self._is_open
            case {"action": "advise"} if self._can_advise(shown := self._shown()):
                self._advice = shown, shown.advise()
            case {"action": "resume"}:
                self.refresh()
            # A click that was meant for an earlier turn, as the second of two can be, is dropped.
            case {"action": "take", "index": index, "turn": turn} if self._is_turn(turn):
                table.step(index)
                self.refresh()
            case {"action": "step", "by": by} if table.is_over():
                self.step = min(max(self._at + by, 0), self._known)
            case {"action": "go", "step": step} if table.is_over():
                self.step = step
        self._redraw()

    def _own_steps(self) -> list[int]:
        return [n for n, (seat, _) in enumerate(self._table.history) if seat == self._seat]

    def _is_turn(self, turn: int) -> bool:
        return self._table.player == self._seat and turn == len(self._own_steps())

    def _shown(self) -> Table:
        return self._table.at(self._at) if self._table.is_over() else self._table.copy()

    def _shows_all(self) -> bool:
        return self._is_open and self._table.is_over()

    def _can_advise(self, shown: Table) -> bool:
        return shown.player == self._seat or (shown.player is not None and self._shows_all())

    # Drawing

    def _redraw(self) -> None:
        self._players = self._table.players
        super()._redraw()

    def _sheet(self, shown: Table) -> TableSheet:
        seat = self._seat
        is_open = self._shows_all()
        return table_sheet(shown, seat, numerals=self._numerals, is_open=is_open, first=seat + 1)

    def _log(self, shown: Table) -> list[str]:
        """In play, what has happened since the user's last action. Later, what this step did."""
        since = self._at if self._table.is_over() else max(self._own_steps(), default=-1) + 1
        told = [
            event_text(shown, event)
            for event in shown.events
            if event.step >= since
            and (self._shows_all() or event.seat == self._seat or event.kind not in _SECRETS)
        ]
        if self._shows_all() and self._at and (last := shown.history[-1])[1].kind == "pass":
            told.insert(0, f"{name_of(shown, last[0])} passes")
        return told

    def _advised(self, shown: Table) -> list[dict[str, Any]]:
        if self._advice is None or self._advice[0] != shown or not self._can_advise(shown):
            return []
        taken = self._table.history[self._at][1] if self._table.is_over() else None
        return [
            {
                "index": advice.action.index,
                "action": _words(advice.action) + " (played)" * (advice.action == taken),
                "points": f"{advice.points:+.2f} ± {advice.error:.2f}".replace("-", "−"),
                "wins": f"{advice.win_chance:.0%}",
            }
            for advice in self._advice[1]
        ]

    def _draw(self) -> dict[str, Any]:
        shown = self._shown()
        is_over = self._table.is_over()
        sheet = self._sheet(shown)
        legal = () if is_over else shown.observe(self._seat).legal_actions
        on_tiles = {a.tile.kind: a for a in legal if a.kind in _ON_A_TILE and a.tile is not None}
        status = state_of_play(shown, None if self._shows_all() else self._seat)
        results = []
        if shown.is_over():
            points = shown.scores[self._seat]
            status += f" You {'lost' if points < 0 else 'won'} {abs(points)}." if points else ""
            results = [win_text(shown, win) for win in shown.wins]
            results += map(payment_text, shown.payments)
        elif is_over:
            status = f"Step {self._at} of {self._known}. {status}"
        elif on_tiles:
            status += f" Click a tile to {next(iter(on_tiles.values())).kind} it."
        log = printable(" · ".join(self._log(shown)))
        return {
            "picture": str(sheet.finish(self._size)),
            "size": self._size,
            "status": status,
            "log": log,
            "announcement": log,
            "results": [printable(line) for line in results],
            "turn": len(self._own_steps()),
            "tiles": [
                {
                    "box": box.within(sheet.box),
                    "label": tile_name(tile) if action is None else _words(action),
                    "index": None if action is None else action.index,
                }
                for tile, box in sheet.tiles
                for action in [on_tiles.get(tile.kind)]
            ],
            "actions": [
                {"label": _words(action), "index": action.index}
                for action in legal
                if action.kind not in _ON_A_TILE
            ],
            "advisable": self._can_advise(shown),
            "advice": self._advised(shown),
            "resumable": not is_over and not legal,
            "numerals": self._numerals,
            # The count of actions would tell how many claims were passed up, so it waits too.
            "review": {"step": self._at, "steps": self._known, "open": self._is_open}
            if is_over
            else None,
        }

    def _still(self) -> Still:
        picture = self._sheet(self._shown()).finish(self._size)
        return Still(str(picture), f"Mahjong, seat {self._seat}. {self._view['status']}")
