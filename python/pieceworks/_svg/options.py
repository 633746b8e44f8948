"""Reading the options that pictures take."""

import functools
import inspect
import re
from collections.abc import Callable, Iterable
from math import inf, isfinite
from numbers import Real
from operator import index
from typing import Any, ParamSpec, SupportsIndex, TypeAlias, TypeVar

from .._core.chess import type_name
from .._errors import PieceworksError

P = ParamSpec("P")
T = TypeVar("T")

SquareLike: TypeAlias = SupportsIndex | str

# A browser paints a colour that it does not know in black, so names are checked here.
_CSS_NAMES = """
aliceblue antiquewhite aqua aquamarine azure beige bisque black blanchedalmond blue blueviolet
brown burlywood cadetblue chartreuse chocolate coral cornflowerblue cornsilk crimson cyan darkblue
darkcyan darkgoldenrod darkgray darkgreen darkkhaki darkmagenta darkolivegreen darkorange
darkorchid darkred darksalmon darkseagreen darkslateblue darkslategray darkturquoise darkviolet
deeppink deepskyblue dimgray dodgerblue firebrick floralwhite forestgreen fuchsia gainsboro
ghostwhite gold goldenrod gray green greenyellow honeydew hotpink indianred indigo ivory khaki
lavender lavenderblush lawngreen lemonchiffon lightblue lightcoral lightcyan lightgoldenrodyellow
lightgray lightgreen lightpink lightsalmon lightseagreen lightskyblue lightslategray lightsteelblue
lightyellow lime limegreen linen magenta maroon mediumaquamarine mediumblue mediumorchid
mediumpurple mediumseagreen mediumslateblue mediumspringgreen mediumturquoise mediumvioletred
midnightblue mintcream mistyrose moccasin navajowhite navy oldlace olive olivedrab orange orangered
orchid palegoldenrod palegreen paleturquoise palevioletred papayawhip peachpuff peru pink plum
powderblue purple rebeccapurple red rosybrown royalblue saddlebrown salmon sandybrown seagreen
seashell sienna silver skyblue slateblue slategray snow springgreen steelblue tan teal thistle
tomato transparent turquoise violet wheat white whitesmoke yellow yellowgreen
"""
_CSS_COLORS = frozenset((_CSS_NAMES + _CSS_NAMES.replace("gray", "grey")).split())
_CSS_NOTATION = re.compile(
    r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})|(rgb|hsl)a?\( *[0-9.]+%?([ ,/]+[0-9.]+%?){2,3} *\)"
)


def checked_as(
    method: str, *more: Callable[..., object]
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Refuse unknown options in the name of the public `method`. `more` are passed the rest."""

    def decorate(draw: Callable[P, T]) -> Callable[P, T]:
        known = [
            name
            for function in (draw, *more)
            for name, parameter in inspect.signature(function).parameters.items()
            if parameter.kind is parameter.KEYWORD_ONLY
        ]

        @functools.wraps(draw)
        def checked(*args: P.args, **given: P.kwargs) -> T:
            for name in given:
                if name not in known:
                    raise TypeError(f"{method}() has no option {name!r}, only {', '.join(known)}")
            return draw(*args, **given)

        return checked

    return decorate


def wrong_type(name: str, expected: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {expected}, not {type_name(value)}")


def instance(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise wrong_type(
            name, f"a {kind.__module__}.{kind.__name__}".replace("builtins.", ""), value
        )
    return value


def flag(name: str, value: object) -> bool:
    if not isinstance(value, str) and value in (True, False):  # NumPy's booleans too
        return bool(value)
    raise wrong_type(name, "True or False", value)


def real(name: str, value: object) -> float:
    if not isinstance(value, Real):
        raise wrong_type(name, "a number", value)
    try:
        return float(value)
    except OverflowError:
        return -inf if value < 0 else inf


def finite(name: str, value: object) -> float:
    number = real(name, value)
    if not isfinite(number):
        raise PieceworksError(f"{name} must be finite, not {number}")
    return number


def positive(name: str, value: object) -> float:
    number = finite(name, value)
    if number <= 0:
        raise PieceworksError(f"{name} must be above 0, not {number:g}")
    return number


def whole(name: str, value: object, most: int) -> int:
    if not isinstance(value, SupportsIndex):
        raise wrong_type(name, "an int", value)
    if not 0 <= index(value) <= most:
        raise PieceworksError(f"{name} must be from 0 to {most}, not {value}")
    return index(value)


def several(name: str, value: object) -> list[Any]:
    """The items of a collection. A lone string counts as one item, and None as none."""
    if value is None:
        return []
    if isinstance(value, str):
        return [value]
    if isinstance(value, bytes) or not isinstance(value, Iterable):
        raise wrong_type(name, "a list", value)
    return list(value)


def paint(value: object) -> str:
    color = instance("a colour", value, str).strip().lower()
    if color not in _CSS_COLORS and not _CSS_NOTATION.fullmatch(color):
        raise PieceworksError(f"{value!r} is not a CSS colour, such as 'red' or '#cc000080'")
    return color
