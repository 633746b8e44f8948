"""Streaming games, and the arguments that all reading shares."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from typing import Any, Literal, TypeAlias

from .._core.chess import Rules, type_name
from .._core.pgn import Input, Reader
from .._io.encodings import codec_name, utf8
from .._io.segment import Segment
from .._io.sources import bytes_segment
from .._io.streams import account_of, file_segment
from .._warn import warn
from ._filter import Filter
from ._game import Game
from ._sources import Source, game_segments

Errors: TypeAlias = Literal["keep"] | Literal["skip"] | Literal["raise"]
Accepted: TypeAlias = Rules | str | Iterable[Rules | str] | None


def make_input(
    parts: list[Segment],
    where: Filter | None,
    errors: str,
    encoding: str | None,
    rules: Accepted = None,
) -> Input:
    if not isinstance(where, Filter | None):
        raise TypeError(f"where must be a Filter, not {type_name(where)}")
    conditions = (where or Filter())._conditions()
    named = accepted_rules(rules)
    others = [one for one in named if isinstance(one, Rules) or one != "all"]
    return Input(parts, conditions, errors, codec_name(encoding), others, len(others) < len(named))


def accepted_rules(rules: Accepted) -> tuple[Rules | str, ...]:
    """A reader's `rules` argument, in a form that can be used again."""
    if rules is None:
        return ()
    return (rules,) if isinstance(rules, str) or not isinstance(rules, Iterable) else tuple(rules)


def read_games(
    source: Source,
    *,
    where: Filter | None = None,
    errors: Errors = "keep",
    encoding: str | None = None,
    rules: Accepted = None,
) -> Iterator[Game]:
    """Stream the games of `source`, with every move checked.

    `source` is a path, a glob, bytes, a file object, a `Shard`, a `from_table`, a `Game`, or any
    number of those. zstd, gzip, bzip2 and zip are recognised by content, and so is the encoding,
    unless `encoding` names a codec. `where` is a `Filter` that chooses the games.
    Given the same file object and options again, it goes on with the next game.

    `errors="keep"` gives a bad game its moves up to the fault and its `error`, and `"skip"` drops
    it. One `PieceworksWarning` counts them when the stream ends or is left. `"raise"` raises
    `PgnError`.

    `rules` are the games to accept besides standard chess, chosen by the Variant tag: `Rules`, a
    variant's name, a list of those, or `"all"` for every built-in variant and every game whose tags
    define its rules. Any other variant is a bad game.
    """
    options = where, errors, encoding, accepted_rules(rules)
    if not hasattr(source, "read"):
        return _games(_reader(game_segments(source), options))
    account = account_of(source)
    # `Rules` refuse to be compared with a variant's name, so the types are compared first.
    key = [type(one) for one in options[-1]], options
    if account.paused and account.paused[0] == key and account.is_where_we_left(source):
        return _games_of_file(source, key, account.paused[1])
    return _games_of_file(source, key, _reader([file_segment(source, for_games=True)], options))


def parse_games(
    text: str,
    *,
    where: Filter | None = None,
    errors: Errors = "keep",
    encoding: str | None = None,
    rules: Accepted = None,
) -> Iterator[Game]:
    """As `read_games`, from PGN text in a `str`, on which `encoding` has no effect."""
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type_name(text)}; see read_games")
    segment = bytes_segment(utf8(text))._replace(name="the text given", is_text=True)
    return _games(_reader([segment], (where, errors, encoding, rules)))


def _reader(parts: list[Segment], options: tuple[Any, ...]) -> Reader:
    return Reader(make_input(parts, *options))


def _games(reader: Reader) -> Generator[Game, None, None]:
    try:
        yield from map(Game._of, reader)
    finally:
        if (message := reader.warning()) is not None:
            warn(message)


def _games_of_file(file: Any, options: object, reader: Reader) -> Iterator[Game]:
    """The reader is ahead of the games that it has given, so the next call must take it up."""
    account, paused = account_of(file), (options, reader)
    games = _games(reader)
    try:
        for game in games:
            account.paused = paused
            yield game
        account.paused, account.games_have_ended = None, True
    except GeneratorExit:
        raise
    except BaseException:
        account.paused = None
        raise
    finally:
        games.close()
