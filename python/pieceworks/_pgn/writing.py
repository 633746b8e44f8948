"""Games as PGN text."""

from __future__ import annotations

import bz2
import gzip
import operator
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import IO, Any

from .._core.chess import Board
from .._errors import PgnError, PieceworksError
from .._warn import warn
from .files import replacing
from .game import Game, setup_tags

_WIDTH = 79
# What the reader takes for a name.
_TAG_NAME = re.compile(r"[^\x00-%\[\]{}]{1,255}")


def write_games(path: str | os.PathLike[str] | IO[str], games: Game | Iterable[Game]) -> int:
    """Write games to a file in UTF-8, or to a text file object, and return how many.

    A name that ends in `.gz` or `.bz2` is compressed. The file appears only once it is whole.
    """
    with ExitStack() as stack:
        file: Any = path
        if not hasattr(path, "write"):
            suffix = os.path.splitext(file)[1].lower()
            if suffix in (".zst", ".xz", ".zip"):
                raise PieceworksError(f"cannot write {suffix}: use .pgn, .pgn.gz or .pgn.bz2")
            opener: Any = {".gz": gzip.open, ".bz2": bz2.open}.get(suffix, open)
            partial = stack.enter_context(replacing(file))
            file = stack.enter_context(opener(partial, "wt", encoding="utf-8", newline="\n"))
        count = 0
        for game in [games] if isinstance(games, Game) else games:
            if not isinstance(game, Game):
                raise TypeError(f"expected a Game, not {type(game).__name__}")
            file.write(game.pgn() + "\n")
            count += 1
        return count


def write_game(game: Game) -> str:
    if game.error is not None:
        warn(f"a bad game is written only up to its fault: {game.error}")
    headers = game.headers
    if game._start is not None and not any(name.lower() in ("fen", "variant") for name in headers):
        headers = headers | setup_tags(game._start)
    tags = "".join(_tag(name, str(value)) for name, value in headers.items())
    return tags + ("\n" if tags else "") + _wrap([*_tokens(game), game.result])


def _tag(name: str, value: str) -> str:
    if not _TAG_NAME.fullmatch(name):
        raise PgnError(f"{name!r} cannot be the name of a tag")
    value, breaks = re.subn(r"\r\n|[\r\n]", " ", value)
    if breaks:
        warn(f"a tag cannot hold a line break, so those in {name} are written as spaces")
    return '[{} "{}"]\n'.format(name, value.replace("\\", "\\\\").replace('"', '\\"'))


def _comment(text: str) -> list[str]:
    """Braces cannot hold a `}`, and a `{` after what looks like a game would seem its own."""
    if not text:
        return []
    lines = re.split(r"\r\n|[\r\n]", text)
    like_a_game = any(line.lstrip("\ufeff \t\f").startswith(("[", "1.")) for line in lines[1:])
    if "}" in text or ("{" in text and like_a_game):
        return [f"; {line}\n" for line in lines]
    return ["{ " + "\n".join(lines) + " }"]


def _tokens(game: Game) -> Iterator[str]:
    """All the movetext, depth first, without recursion."""
    open_lines = [_line(game, game._start or Board())]
    while open_lines:
        token = next(open_lines[-1], None)
        if token is None:
            open_lines.pop()
        elif isinstance(token, str):
            yield token
        else:
            open_lines.append(token)


def _line(line: Game, start: Board) -> Iterator[Any]:
    """The tokens of one line, with an iterator in place of each variation."""
    board, numbered = start.copy(), False
    comments, nags, variations = iter(line.comments), iter(line.nags), iter(line.variations)
    yield from _comment(line.initial_comment)
    for move in line.moves:
        san, comment = board.san(move), _comment(next(comments, ""))
        if board.turn or not numbered:
            san = f"{board.fullmove_number}{'.' if board.turn else '...'} {san}"
        yield san
        yield from (f"${operator.index(nag)}" for nag in next(nags, ()))
        yield from comment
        numbered = not comment
        for variation in next(variations, ()):
            before = Board(board.fen(), rules=board.rules, chess960=board.chess960, validate=False)
            yield from ("(", _line(variation, before), ")")
            numbered = False
        board.push(move)


def _wrap(tokens: list[str]) -> str:
    pieces, column = [], 0
    for token in tokens:
        if column:
            fits = column + 1 + len(token) <= _WIDTH
            pieces.append(" " if fits else "\n")
            column = column + 1 if fits else 0
        pieces.append(token)
        column = len(token.rpartition("\n")[2]) + (0 if "\n" in token else column)
    return "".join(pieces) + "\n"
