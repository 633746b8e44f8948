"""The patterns that give fan, and their names."""

from enum import StrEnum
from typing import Any, NoReturn

from .._containers import _Dict


class Pattern(StrEnum):
    """A source of fan. As a string, it is its English name.

    Those from `CONCEALED_HAND` on are house rules, and count only if `TableRules.fan` names them.
    """

    __module__ = "pieceworks.mahjong"
    KONG = "kong"
    ROOT = "root"
    ALL_PUNGS = "all pungs"
    GOLDEN_WAIT = "golden wait"
    FULL_FLUSH = "full flush"
    SEVEN_PAIRS = "seven pairs"
    KONG_REPLACEMENT = "kong replacement"
    AFTER_KONG = "after a kong"
    ROBBED_KONG = "robbing a kong"
    LAST_TILE = "last tile"
    CONCEALED_HAND = "concealed hand"
    ALL_SIMPLES = "all simples"
    TWO_FIVE_EIGHT = "two five eight"
    MIDDLE_FIVE = "middle five"
    TERMINALS_IN_EACH_SET = "terminals in each set"
    HEAVENLY_WIN = "heavenly win"
    EARTHLY_WIN = "earthly win"

    @property
    def english(self) -> str:
        """The English name, as a plain string."""
        return self.value

    @property
    def chinese(self) -> str:
        """The Chinese name."""
        return _CHINESE[self]

    @property
    def fan(self) -> int:
        """What the pattern adds each time that it counts: by default, or as a usual house rule."""
        return _USUAL_FAN.get(self, 1)

    def __repr__(self) -> str:
        return f"Pattern.{self.name}"

    def __eq__(self, other: object) -> bool:
        if type(other) is str and (named := pattern_named(other)) and other != named.value:
            raise TypeError(f"cannot compare a Pattern with {other!r}: write {named!r}")
        return str.__eq__(self, other)

    __ne__ = object.__ne__
    __hash__ = str.__hash__


_USUAL_FAN = {
    Pattern.FULL_FLUSH: 2,
    Pattern.SEVEN_PAIRS: 2,
    Pattern.TWO_FIVE_EIGHT: 2,
    Pattern.TERMINALS_IN_EACH_SET: 3,
    Pattern.HEAVENLY_WIN: 3,
    Pattern.EARTHLY_WIN: 3,
}
_CHINESE = {
    Pattern.KONG: "杠",
    Pattern.ROOT: "根",
    Pattern.ALL_PUNGS: "大对子",
    Pattern.GOLDEN_WAIT: "金钩钓",
    Pattern.FULL_FLUSH: "清一色",
    Pattern.SEVEN_PAIRS: "七对",
    Pattern.KONG_REPLACEMENT: "杠上花",
    Pattern.AFTER_KONG: "杠上炮",
    Pattern.ROBBED_KONG: "抢杠",
    Pattern.LAST_TILE: "海底",
    Pattern.CONCEALED_HAND: "门清",
    Pattern.ALL_SIMPLES: "中张",
    Pattern.TWO_FIVE_EIGHT: "将对",
    Pattern.MIDDLE_FIVE: "夹心五",
    Pattern.TERMINALS_IN_EACH_SET: "带幺九",
    Pattern.HEAVENLY_WIN: "天胡",
    Pattern.EARTHLY_WIN: "地胡",
}
_SPELLINGS = {
    spelling: pattern
    for pattern in Pattern
    for spelling in (pattern.value, pattern.chinese, pattern.name.lower().replace("_", " "))
}


def pattern_named(name: str) -> Pattern | None:
    return _SPELLINGS.get(name.lower().replace("_", " "))


class _Fans(_Dict):
    """The fan that some rules change. It is a dict, so that JSON can hold it, but frozen."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("rules are frozen: make new ones with dataclasses.replace")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    copy = dict.copy  # type: ignore[assignment]

    @staticmethod
    def _key(key: object) -> object:
        return (pattern_named(key) or key) if isinstance(key, str) else key

    def __missing__(self, key: object) -> Any:
        if not isinstance(pattern := self._key(key), Pattern):
            raise KeyError(key)
        order = list(Pattern)
        is_house_rule = order.index(pattern) >= order.index(Pattern.CONCEALED_HAND)
        return self.get(pattern, 0 if is_house_rule else pattern.fan)

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)
