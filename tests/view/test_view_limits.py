"""Large games in a widget, and a terminal that has no input."""

import os

import pytest
from limits_support import capped, is_linear, linux_only
from pieceworks import pgn, view
from support import cli

SHUFFLE = "Nf3 {[%eval 0.1] [%clk 0:01:00]} Nf6 Ng1 Ng8 "


@pytest.mark.parametrize(
    "movetext",
    [
        lambda size: SHUFFLE * size,
        lambda size: "Nf3 (e4 e5) Nf6 Ng1 Ng8 " * size,
        lambda size: "e4 " + "(d4 d5) " * size,
        lambda size: "Nf3 (Nf3 Nf6 (Nf6 Ng1 (Ng1 Ng8 (Ng8 " * (size // 2) + "))))" * (size // 2),
        lambda size: "e4 {" + "[%cal Ge2e4] words [%eval " * 100 * size + "}",
    ],
    ids=["plies", "variations", "siblings", "nesting", "comment"],
)
def test_a_game_widget_is_linear(send, movetext):
    def show(size):
        (game,) = pgn.parse_games(f"{movetext(size)} *")
        widget = view.GameWidget(game, ply=1)
        send(widget, "go", ply=len(game.moves))
        widget.close()

    assert is_linear(show, 40)


@linux_only
def test_a_game_widget_under_a_cap(send):
    setup = f"""
from pieceworks.view import GameWidget
[game] = pgn.parse_games("e4 {{[%cal " + "Ge2e4," * 10**6 + "]}} e5 " + {SHUFFLE!r} * 1000 + "*")
"""
    assert capped("GameWidget(game, ply=1)._view['status']", setup) == "Ply 1 of 4002: 1. e4"


def test_play_says_that_its_input_is_closed():
    done = cli("play", preexec_fn=lambda: os.close(0))
    assert (done.returncode, done.stderr) == (1, "pieceworks: standard input is closed\n")
