"""`Filter`: choosing games by their tags, their moves and their positions."""

from __future__ import annotations

import datetime
import operator
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, cast

from .._core.chess import Board, Piece, Rules, Square, type_name
from .._core.pgn import (
    ENDINGS,
    MOTIFS,
    RESULTS,
    SPEEDS,
    check_conditions,
    check_version,
    date_range,
    is_known_variant,
)
from .._errors import PieceworksError
from ._facts import FactValue, Wanted, clamped, copied_facts, wanted_facts

_PICKLE_VERSION = 1
_TEXTS = (
    "player",
    "result",
    "eco",
    "speed",
    "white",
    "black",
    "variant",
    "material",
    "player_contains",
    "line",
    "motif",
    "ending",
)
_CLAIMS = ("fifty_moves", "threefold_repetition")


class Conditions(NamedTuple):
    """A filter as the core takes it."""

    min_elo: int | None
    max_elo: int | None
    players: tuple[str, ...] | None
    results: tuple[str, ...] | None
    eco: tuple[tuple[str, str], ...] | None
    speeds: tuple[str, ...] | None
    since: int | None
    until: int | None
    tags: tuple[tuple[str, tuple[str, ...]], ...]
    white: tuple[str, ...] | None
    black: tuple[str, ...] | None
    variants: tuple[str, ...] | None
    games: tuple[int, ...] | None
    min_plies: int
    positions: tuple[tuple[str, Rules | None], ...] | None
    pieces: tuple[tuple[int, str | None], ...] | None
    material: tuple[str, ...] | None
    mirrored: bool
    name_parts: tuple[str, ...] | None
    lines: tuple[str, ...] | None
    motifs: tuple[str, ...] | None
    endings: tuple[str, ...] | None
    promotion: bool | tuple[str, ...] | None
    facts: tuple[tuple[str, tuple[Wanted, ...]], ...] | None
    stable_plies: int


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Filter:
    """Conditions on a game, for `where`. Those on its tags are checked before its moves are read.

    All must hold, and an unknown value meets none. Where a list is given, any item will do.

    - `min_elo`, `max_elo`: bounds on both players' ratings, inclusive.
    - `player`: the name of either player, in either letter case.
    - `white`, `black`: the same, for one colour.
    - `player_contains`: a part of the name of either player, in either letter case.
    - `result`: `"1-0"`, `"0-1"`, `"1/2-1/2"` or `"*"`.
    - `eco`: a code such as `"B90"`, a prefix such as `"B"`, or a range such as `"B20-B99"`.
    - `speed`: `"ultrabullet"`, `"bullet"`, `"blitz"`, `"rapid"`, `"classical"` or
      `"correspondence"`.
    - `since`, `until`: dates, inclusive. Text may leave out the day or the month: `"2024-05"`.
    - `tags`: a mapping from the names of any tags to their exact values.
    - `variant`: a name such as `"standard"`, `"chess960"` or `"atomic"`, or `Rules`, however the
      Variant tag spells it. To read a variant's moves, give the reader `rules` too.
    - `games`: ids, as in the column `game`.
    - `min_plies`: the least length of the main line.
    - `line`: moves in order, such as `"Bxh7+ * Ng5+ ? Qh5"`. `*` is any number of plies, `?` one.
    - `motif`: one of `Board.motifs`, such as `"fork"`, in any move.
    - `ending`: the `Termination` on the last board, such as `"stalemate"`.
    - `promotion`: the letter of a piece that a pawn becomes, True for any, or False for none.

    The next four must all hold in one position of the main line, the first and last included, and
    go on holding for `stable_plies` more plies. With `mirrored`, they and `line` are also tried
    with colours and ranks swapped.

    - `position`: a FEN or a board, compared as for repetition.
    - `pieces`: what stands on some squares, such as `{"h7": "B", "g8": "k", "f6": None}`.
    - `material`: such as `"KRPvKR"`, White first. `P*` is any number of pawns, `P+` at least one.
    - `facts`: a mapping from columns of positions to a value, a list of values or a range with both
      ends included: `{"white_isolated_pawns": (1, None), "black_bishop_pair": True}`.
    """

    min_elo: int | None = None
    max_elo: int | None = None
    player: str | Iterable[str] | None = None
    result: str | Iterable[str] | None = None
    eco: str | Iterable[str] | None = None
    speed: str | Iterable[str] | None = None
    since: datetime.date | str | None = None
    until: datetime.date | str | None = None
    tags: Mapping[str, str | Iterable[str]] | None = None
    white: str | Iterable[str] | None = None
    black: str | Iterable[str] | None = None
    variant: str | Rules | Iterable[str | Rules] | None = None
    games: int | Iterable[int] | None = None
    min_plies: int | None = None
    position: str | Board | Iterable[str | Board] | None = None
    pieces: Mapping[Any, str | Piece | None] | None = None
    material: str | Iterable[str] | None = None
    mirrored: bool = False
    player_contains: str | Iterable[str] | None = None
    line: str | Iterable[str] | None = None
    motif: str | Iterable[str] | None = None
    ending: str | Iterable[str] | None = None
    promotion: bool | str | Iterable[str] | None = None
    facts: Mapping[str, FactValue | list[Any]] | None = None
    stable_plies: int | None = None

    def __post_init__(self) -> None:
        # Private copies, so that neither a generator nor a later change can alter the filter.
        object.__setattr__(self, "variant", _variant_names(self.variant))
        for name in _TEXTS:
            object.__setattr__(self, name, _frozen(name, getattr(self, name)))
        for name, copy in [
            ("games", _ids),
            ("position", _positions),
            ("pieces", _pieces),
            ("promotion", _promotion),
            ("facts", copied_facts),
        ]:
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, copy(value))
        if self.tags is not None:
            if not isinstance(self.tags, Mapping) or not all(isinstance(n, str) for n in self.tags):
                raise TypeError("tags must be a mapping from names to values")
            tags = {name: _frozen(f"tags[{name!r}]", value) for name, value in self.tags.items()}
            object.__setattr__(self, "tags", tags)
        checked = self._conditions()
        for low, high in [("min_elo", "max_elo"), ("since", "until")]:
            bounds = getattr(checked, low), getattr(checked, high)
            if None not in bounds and bounds[0] > bounds[1]:
                raise PieceworksError(f"{low} is past {high}, so no game could pass")
        for name in ("min_plies", "stable_plies"):
            if getattr(checked, name) < 0:
                raise PieceworksError(f"{name} must be at least 0, not {getattr(self, name)}")
        if (checked.positions, checked.pieces, checked.material, checked.facts) == (None,) * 4:
            if self.mirrored and self.line is None:
                raise PieceworksError(
                    "mirrored needs a position, pieces, material, facts or a line to mirror"
                )
            if checked.stable_plies:
                raise PieceworksError("stable_plies needs a position, pieces, material or facts")
        check_conditions(checked)

    def _conditions(self) -> Conditions:
        eco = _listed(self.eco)
        return Conditions(
            min_elo=_bounded(self.min_elo),
            max_elo=_bounded(self.max_elo),
            players=_listed(self.player),
            results=_among("result", self.result, RESULTS),
            eco=None if eco is None else tuple(map(_eco_range, eco)),
            speeds=_among("speed", self.speed, SPEEDS),
            since=None if self.since is None else _days("since", self.since)[0],
            until=None if self.until is None else _days("until", self.until)[1],
            tags=tuple(sorted((n, _listed(v) or ()) for n, v in (self.tags or {}).items())),
            white=_listed(self.white),
            black=_listed(self.black),
            variants=_listed(cast("str | Iterable[str] | None", self.variant)),
            games=None if self.games is None else _ids(self.games),
            min_plies=_bounded(self.min_plies) or 0,
            positions=None
            if self.position is None
            else tuple(map(_fen, _positions(self.position))),
            pieces=None if self.pieces is None else _placed(self.pieces),
            material=_listed(self.material),
            mirrored=bool(self.mirrored),
            name_parts=_listed(self.player_contains),
            lines=_listed(self.line),
            motifs=_among("motif", self.motif, MOTIFS),
            endings=_endings(self.ending),
            promotion=self.promotion
            if isinstance(self.promotion, bool)
            else _listed(self.promotion),
            facts=wanted_facts(self.facts) if self.facts else None,
            stable_plies=_bounded(self.stable_plies) or 0,
        )

    def _given(self) -> dict[str, Any]:
        every = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in every if value is not field.default}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Filter) and self._conditions() == other._conditions()

    def __hash__(self) -> int:
        return hash(self._conditions())

    def __repr__(self) -> str:
        return f"Filter({', '.join(f'{name}={value!r}' for name, value in self._given().items())})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Filter._restore, (_PICKLE_VERSION, self._given())

    @classmethod
    def _restore(cls, version: int, given: dict[str, Any]) -> Filter:
        check_version("Filter", version, _PICKLE_VERSION)
        if (names := given.get("variant")) is not None:
            checked = _CheckedName(names) if isinstance(names, str) else map(_CheckedName, names)
            given = given | {"variant": checked}
        return cls(**given)


def _frozen(name: str, value: object) -> str | tuple[str, ...] | None:
    if isinstance(value, str) or (value is None and name.isidentifier()):
        return value
    items = tuple(value) if isinstance(value, Iterable) else (value,)
    for item in items:
        if not isinstance(item, str):
            raise TypeError(f"{name} must be text or a list of texts, not {type_name(item)}")
    return items


def _listed(value: str | Iterable[str] | None) -> tuple[str, ...] | None:
    return None if value is None else (value,) if isinstance(value, str) else tuple(value)


def _ids(value: Any) -> tuple[int, ...]:
    ids = set(map(operator.index, value if isinstance(value, Iterable) else [value]))
    if wrong := [number for number in ids if not 0 < number < 2**63]:
        raise PieceworksError(f"no game has the id {min(wrong)}: ids count from 1")
    return tuple(sorted(ids))


class _CheckedName(str):
    """The Variant tag of some `Rules`, which need not be built in."""

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def _variant_names(value: Any) -> object:
    """`Rules` stand for their Variant tag."""
    if isinstance(value, Rules):
        return _CheckedName(value._tag())
    if isinstance(value, str) and not (isinstance(value, _CheckedName) or is_known_variant(value)):
        raise PieceworksError(
            f"there is no variant {value!r}. Give a name such as 'standard', 'chess960' or "
            "'atomic', or Rules. For any other tag, use tags={'Variant': ...}"
        )
    is_several = isinstance(value, Iterable) and not isinstance(value, str)
    return list(map(_variant_names, value)) if is_several else value


def _positions(value: Any) -> tuple[str | Board, ...]:
    items = (
        [value] if isinstance(value, str | Board) or not isinstance(value, Iterable) else [*value]
    )
    for item in items:
        if not isinstance(item, str | Board):
            raise TypeError(f"position must be FENs or boards, not {type_name(item)}")
    return tuple(item if isinstance(item, str) else item.copy() for item in items)


def _fen(position: str | Board) -> tuple[str, Rules | None]:
    return (position, None) if isinstance(position, str) else (position.fen(), position.rules)


def _pieces(value: Any) -> dict[str, str | None]:
    if not isinstance(value, Mapping):
        raise TypeError("pieces must be a mapping from squares to pieces or None")
    pieces = {}
    for square, piece in value.items():
        symbol = piece.symbol() if isinstance(piece, Piece) else piece
        if not isinstance(symbol, str | None):
            raise TypeError(f"a piece is a Piece, a letter or None, not {type_name(piece)}")
        if symbol is not None and not re.fullmatch("[A-Za-z]", symbol):
            raise PieceworksError(f"a piece is one letter, a capital for White, not {symbol!r}")
        pieces[Square(square).name] = symbol
    return pieces


def _placed(pieces: Mapping[Any, Any]) -> tuple[tuple[int, str | None], ...]:
    return tuple(sorted((int(Square(name)), symbol) for name, symbol in pieces.items()))


def _bounded(value: int | None) -> int | None:
    return None if value is None else clamped(value)


def _among(
    name: str, value: str | Iterable[str] | None, choices: list[str]
) -> tuple[str, ...] | None:
    items = _listed(value)
    spellings = {choice.lower(): choice for choice in choices}
    for item in items or ():
        if item.lower() not in spellings:
            raise PieceworksError(f"{name} must be one of {', '.join(choices)}, not {item!r}")
    return items and tuple(spellings[item.lower()] for item in items)


def _endings(value: str | Iterable[str] | None) -> tuple[str, ...] | None:
    for name in _listed(value) or ():
        if name.lower() in _CLAIMS:
            raise PieceworksError(
                f"{name} takes a claim, which the board does not show: ending must be one of "
                f"{', '.join(ENDINGS)}"
            )
    return _among("ending", value, ENDINGS)


def _promotion(value: Any) -> object:
    if isinstance(value, bool):
        return value
    letters = _frozen("promotion", value)
    for letter in _listed(letters) or ():
        if not re.fullmatch("[A-Za-z]", letter):
            raise PieceworksError(
                f"promotion must be True, False, a letter such as 'n' or a list, not {letter!r}"
            )
    return letters


def _eco_range(text: str) -> tuple[str, str]:
    match = re.fullmatch(r"([A-E][0-9]{0,2})(?:-([A-E][0-9]{0,2}))?", text.strip().upper())
    first, last = (match[1], match[2] or match[1]) if match else ("Z", "A")
    if (bounds := (first.ljust(3, "0"), last.ljust(3, "9")))[0] > bounds[1]:
        raise PieceworksError(f"eco must be like 'B90', 'B' or 'B20-B99', not {text!r}")
    return bounds


def _days(name: str, value: object) -> tuple[int, int]:
    """The first and the last day that `value` covers, counted from 1970."""
    if not isinstance(value, datetime.date | str):
        raise TypeError(f"{name} must be a date or text, not {type_name(value)}")
    days = date_range(value if isinstance(value, str) else datetime.date.isoformat(value))
    if days is None:
        raise PieceworksError(f"{name} must be a date like 2024-05-17, not {value!r}")
    return days
