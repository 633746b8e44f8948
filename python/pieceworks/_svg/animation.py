"""A game as an animated GIF."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from .._errors import LimitError, PieceworksError
from .._extras import require
from . import options, raster
from .annotations import Game
from .chess import SIZE, board_diagram, game_diagram
from .diagram import BLUE, GREEN, RED, YELLOW, Diagram
from .markup import PAPER

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_PIXELS = 500_000_000  # in all frames, which Pillow holds at a byte each
_EXACT = 32
_LONGEST = 200  # seconds; the last frame takes three times as long, and GIF stops at 655


def _latest_move(game: Game, ply: int) -> str:
    if ply == 0:
        return "Start"
    before = game.board(ply - 1)
    return (
        f"{before.fullmove_number}{'.' if before.turn else '…'} {before.san(game.moves[ply - 1])}"
    )


def _with_every_mark(diagram: Diagram) -> Diagram:
    squares = diagram.squares
    for n, color in enumerate((GREEN, RED, BLUE, YELLOW)):
        diagram.arrow(squares[n % len(squares)], squares[-1 - n % len(squares)], color)
    for square in squares[len(squares) // 2 :][:2]:
        diagram.tint(square)
    for square in squares[len(squares) // 2 + 2 :][:2]:
        diagram.glow(square)
    return diagram


def _palette(sample: "Image") -> "Image":
    """The commonest colours exactly, and others that cover the rest. One is left for the writer."""
    counted: list[Any] = sample.getcolors(sample.width * sample.height) or []
    palette = sample.quantize(255 - _EXACT, require("PIL.Image", "images").Quantize.MAXCOVERAGE)
    exact = [part for _, color in sorted(counted, reverse=True)[:_EXACT] for part in color]
    palette.putpalette(exact + (palette.getpalette() or []))
    return palette


@options.checked_as("Game.gif", board_diagram)
def game_gif(
    game: Game,
    path: str | os.PathLike[str],
    *,
    seconds: object,
    start: object,
    end: object,
    size: object = SIZE,
    **marks: object,
) -> None:
    pillow = require("PIL.Image", "images")
    kind = raster.kind_of(path, "GIF")
    last = len(game.moves) if end is None else options.whole("end", end, len(game.moves))
    plies = range(options.whole("start", start, last), last + 1)
    # A GIF counts hundredths of a second, and browsers slow down anything under two.
    if not 0.02 <= (pause := options.finite("seconds", seconds)) <= _LONGEST:
        raise PieceworksError(f"seconds must be from 0.02 to {_LONGEST}, not {pause:g}")
    milliseconds = 10 * round(100 * pause)

    def diagram(ply: int) -> Diagram:
        drawn = game_diagram(game, ply, marks)
        if "caption" not in marks:
            drawn.caption(_latest_move(game, ply), lines=1)
        return drawn

    def pixels(drawn: Diagram, warns: bool = False) -> "Image":
        image = raster.image(drawn.finish(size, ""), warns=warns)
        paper = pillow.new("RGBA", image.size, PAPER)
        opaque: Image = pillow.alpha_composite(paper, image).convert("RGB")
        return opaque

    # With one palette for all frames, nothing flickers, and only what moves is stored.
    sample = pixels(_with_every_mark(diagram(plies[0])), warns=True)
    if len(plies) > (most := _MOST_PIXELS // (sample.width * sample.height)):
        raise LimitError(
            f"a GIF of this size has at most {most} frames, not {len(plies)}: "
            "give a smaller size=, or start= and end="
        )
    palette = _palette(sample)
    frames: Iterator[Image] = (
        pixels(diagram(ply)).quantize(palette=palette, dither=pillow.Dither.NONE) for ply in plies
    )
    durations = [milliseconds] * (len(plies) - 1) + [3 * milliseconds]
    with raster.output(path, kind) as file:
        next(frames).save(
            file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0
        )
