"""Sichuan mahjong: tiles, hand analysis, whole deals, advice, data and training."""

from .._containers import _TileDict as _TileDict
from .._containers import _TileList as _TileList
from .._containers import _TileTuple as _TileTuple
from .._core.mahjong import (
    Action,
    Hand,
    MahjongEnv,
    Meld,
    Table,
    Tile,
    expert_action,
    greedy_action,
    shanten,
    tiles,
)
from .._step import Step
from ._adviser import Adviser
from ._data import batches, read_deals, scan_deals, write_deals
from ._matches import Comparison, Match, duplicate
from ._patterns import Pattern
from ._types import (
    ActionKind,
    Advice,
    Discard,
    Event,
    EventKind,
    Mode,
    Observation,
    Offer,
    Payment,
    PaymentReason,
    Phase,
    Score,
    Seat,
    Suit,
    TableRules,
    Win,
)

__all__ = [
    "Action",
    "ActionKind",
    "Advice",
    "Adviser",
    "Comparison",
    "Discard",
    "Event",
    "EventKind",
    "Hand",
    "MahjongEnv",
    "Match",
    "Meld",
    "Mode",
    "Observation",
    "Offer",
    "Pattern",
    "Payment",
    "PaymentReason",
    "Phase",
    "Score",
    "Seat",
    "Step",
    "Suit",
    "Table",
    "TableRules",
    "Tile",
    "Win",
    "batches",
    "duplicate",
    "expert_action",
    "greedy_action",
    "read_deals",
    "scan_deals",
    "shanten",
    "tiles",
    "write_deals",
]
