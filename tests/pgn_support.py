"""What the PGN tests share."""

import os
import warnings

from pieceworks import PieceworksWarning
from pieceworks.pgn import parse_games, read_games, scan_games

TESTS = os.path.dirname(__file__)


def warned_by(call):
    """What `call` returns, and the text of its warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = call()
    # A warning points at the user's own line, which is in a test.
    assert all(w.category is PieceworksWarning and w.filename.startswith(TESTS) for w in caught)
    return result, [str(one.message) for one in caught]


def as_bytes(source):
    return source.encode() if isinstance(source, str) else source


def read(source, **options):
    """The games, and the text of the warnings."""
    return warned_by(lambda: list(read_games(as_bytes(source), **options)))


def columns(source, *names, **options):
    table = scan_games(as_bytes(source), columns=names, **options)
    return warned_by(table.to_arrow)[0].to_pydict()


def one(text, **options):
    [game] = parse_games(text, errors="raise", **options)
    return game


def ucis(game):
    return " ".join(map(str, game.moves))
