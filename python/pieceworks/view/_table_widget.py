"""A mahjong table to play at."""

from collections.abc import Sequence
from typing import Any

import traitlets

from .. import PieceworksError
from .._svg import options
from .._svg.mahjong import TABLE_SIZE, TableSheet, state_of_play, table_sheet
from .._svg.markup import printable
from ..mahjong import Action, Advice, Table, expert_action
from ..mahjong._matches import Policy, choice_of
from ..mahjong._text import event_text, name_of, payment_text, signed, tile_name, win_text
from ._still import Still
from ._widget import Widget, blaming, script

_SECRETS = ("give", "receive", "draw", "void")  # events that only their own seat is told of
_ON_A_TILE = ("discard", "give")  # actions that are taken by clicking the tile
_GIVEN = 3  # tiles
_LOG_TAIL = 8  # events that are told in full, of those that ended a deal


def _words(action: Action) -> str:
    if action.suit is not None and action.tile is None:
        return f"Void {action.suit.name.lower()}"
    verb = action.kind.capitalize()
    return verb if action.tile is None else f"{verb} {tile_name(action.tile)}"


def _bots_by_seat(bots: Any, seats: int, seat: int) -> dict[int, Policy]:
    others = [other for other in range(seats) if other != seat]
    if bots is None or callable(bots):
        return dict.fromkeys(others, expert_action if bots is None else bots)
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
    for each other seat. The default is `expert_action`. `numerals` puts an Arabic numeral on each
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
        self._bots = _bots_by_seat(bots, len(table.seats), self._seat)
        self._numerals = options.flag("numerals", numerals)
        self._is_open = True  # whether a finished deal shows every hand
        self._advice: tuple[Table, list[Advice]] | None = None
        self._known = len(table.history)  # the actions that have been caught up with
        self._players = table.players
        self._picked: list[int] = []  # the places in the hand of tiles that are about to be given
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
                with blaming(f"the bot in seat {seat}", self._bots[seat]):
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
            self._picked = []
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
            case {"action": "advise"} if self._can_advise(shown := self._deciding()):
                self._advice = shown, shown.advise()
            case {"action": "resume"}:
                self.refresh()
            # A click that was meant for an earlier turn, as the second of two can be, is dropped.
            case {"action": "take", "index": index, "turn": turn} if self._is_turn(turn):
                table.step(index)
                self.refresh()
            case {"action": "pick", "place": place, "turn": turn} if self._is_turn(turn):
                self._pick(place)
            case {"action": "give", "turn": turn} if self._is_turn(turn) and self._is_picked():
                for action in self._gifts():
                    table.step(action)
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

    # The pass of three. The table takes nothing back, so it is told only once all are picked.

    def _gifts(self) -> list[Action]:
        tiles = self._sheet(self._table).tiles if self._picked else []
        return [Action(f"give {tiles[place][0]}") for place in self._picked]

    def _is_picked(self) -> bool:
        given = self._table.observe(self._seat).given
        return bool(self._picked) and len(self._picked) + len(given) == _GIVEN

    def _deciding(self) -> Table:
        """What is shown, after the tiles picked so far."""
        table = self._shown()
        for action in self._gifts():
            table.step(action)
        return table

    def _legal(self) -> tuple[Action, ...]:
        if self._table.is_over() or self._is_picked():
            return ()
        return self._deciding().observe(self._seat).legal_actions

    def _on_tiles(self, sheet: TableSheet) -> list[Action | None]:
        """What a click on each tile of the hand stands for, unless it is picked or given."""
        legal = {
            a.tile.kind: a for a in self._legal() if a.kind in _ON_A_TILE and a.tile is not None
        }
        taken = {*self._picked, *sheet.given}
        return [None if n in taken else legal.get(t.kind) for n, (t, _) in enumerate(sheet.tiles)]

    def _pick(self, place: int) -> None:
        if place in self._picked:
            self._picked.remove(place)
        elif (
            self._table.phase == "give"
            and self._on_tiles(self._sheet(self._table))[place] is not None
        ):
            self._picked.append(place)

    def _shows_all(self) -> bool:
        return self._is_open and self._table.is_over()

    def _can_advise(self, shown: Table) -> bool:
        if self._is_picked():
            return False
        return shown.player == self._seat or (shown.player is not None and self._shows_all())

    # Drawing

    def _redraw(self) -> None:
        self._players = self._table.players
        super()._redraw()

    def _sheet(self, shown: Table) -> TableSheet:
        return table_sheet(
            shown,
            self._seat,
            numerals=self._numerals,
            is_open=self._shows_all(),
            first=self._seat + 1,
            picked=self._picked,
        )

    def _log(self, shown: Table) -> list[str]:
        """What has happened since the user's last action or, in a review, what this step did."""
        is_within = self._table.is_over() and not shown.is_over()
        since = self._at if is_within else max(self._own_steps(), default=-1) + 1
        events = [
            event
            for event in shown.events
            if event.step >= since
            and (self._shows_all() or event.seat == self._seat or event.kind not in _SECRETS)
        ]
        # A winner sits out the rest of the deal, of which only the wins and the end are told.
        cut = max(len(events) - _LOG_TAIL, 0) if shown.is_over() else 0
        told: list[str] = []
        for n, event in enumerate(events):
            if n >= cut or event.kind == "win":
                told.append(event_text(shown, event, in_words=True))
            elif told[-1:] != ["…"]:
                told.append("…")
        if (
            is_within
            and self._is_open
            and self._at
            and (last := shown.history[-1])[1].kind == "pass"
        ):
            told.insert(0, f"{name_of(shown, last[0])} passes")
        if shown.is_over():
            left = sum(not seat.has_won for seat in shown.seats)
            is_won = left <= 1 and not shown.rules.blood_river
            told.append(
                f"{len(shown.seats) - left} players have won" if is_won else "the wall is empty"
            )
        return told

    def _advised(self, on_tiles: list[Action | None]) -> list[dict[str, Any]]:
        if self._advice is None:
            return []
        if self._advice[0] != (shown := self._deciding()) or not self._can_advise(shown):
            return []
        taken = self._table.history[self._at][1] if self._table.is_over() else None
        gifts = {a.index: n for n, a in enumerate(on_tiles) if a is not None and a.kind == "give"}
        return [
            {
                "index": advice.action.index,
                "place": gifts.get(advice.action.index),
                "action": _words(advice.action) + " (played)" * (advice.action == taken),
                "points": f"{advice.points:+.2f} ± {advice.error:.2f}".replace("-", "−"),
                "wins": f"{advice.win_chance:.0%}",
            }
            for advice in self._advice[1]
        ]

    def _status(self, shown: Table, on_tiles: list[Action | None]) -> str:
        status = state_of_play(shown, None if self._shows_all() else self._seat, len(self._picked))
        if shown.is_over():
            wins = sum(win.seat == self._seat for win in shown.wins)
            won = {0: "did not win a hand", 1: "won a hand"}.get(wins, f"won {wins} hands")
            score = signed(shown.scores[self._seat]).replace("-", "−")
            return f"{status} You {won}. After all payments, your score is {score}."
        if self._table.is_over():
            return f"Step {self._at} of {self._known}. {status}"
        if shown.player == self._seat and shown.phase == "give":
            return f"{status} A click picks a tile, and another takes it back."
        if suits := {a.tile.suit for a in on_tiles if a is not None and a.tile is not None}:
            is_void = suits == {shown.hand(self._seat).void}
            status += f" Click a tile {'of your void suit ' * is_void}to discard it."
        return status

    def _draw(self) -> dict[str, Any]:
        shown = self._shown()
        is_over = self._table.is_over()
        sheet = self._sheet(shown)
        on_tiles = self._on_tiles(sheet)
        is_giving = not is_over and shown.player == self._seat and shown.phase == "give"
        results = []
        if shown.is_over():
            results = [win_text(shown, win, in_words=True) for win in shown.wins]
            results += map(payment_text, shown.payments)
        log = printable(" · ".join(self._log(shown)))
        return {
            "picture": str(sheet.finish(self._size)),
            "size": self._size,
            "status": self._status(shown, on_tiles),
            "log": log,
            "announcement": log,
            "results": [printable(line) for line in results],
            "turn": len(self._own_steps()),
            "tiles": [
                {
                    "box": box.within(sheet.box),
                    "label": tile_name(tile) if action is None else _words(action),
                    "index": None if action is None else action.index,
                    "picked": place in self._picked,
                }
                for place, ((tile, box), action) in enumerate(
                    zip(sheet.tiles, on_tiles, strict=True)
                )
            ],
            "giving": {"ready": self._is_picked()} if is_giving else None,
            "actions": [
                {"label": _words(action), "index": action.index}
                for action in self._legal()
                if action.kind not in _ON_A_TILE
            ],
            "advisable": self._can_advise(shown),
            "advice": self._advised(on_tiles),
            "resumable": not is_over and shown.player != self._seat,
            "numerals": self._numerals,
            # The count of actions would tell how many claims were passed up, so it waits too.
            "review": {"step": self._at, "steps": self._known, "open": self._is_open}
            if is_over
            else None,
        }

    def _still(self) -> Still:
        picture = self._sheet(self._shown()).finish(self._size)
        return Still(str(picture), f"Mahjong, seat {self._seat}. {self._view['status']}")
