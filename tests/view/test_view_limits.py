"""Large games in a widget, and a terminal that has no input."""

import os

from instructions_support import superlinear
from limits_support import capped, linux_only
from support import cli

SHUFFLE = "Nf3 {[%eval 0.1] [%clk 0:01:00]} Nf6 Ng1 Ng8 "

GROWING = f"""
from pieceworks.pgn import parse_games
from pieceworks.view import GameWidget

def show(movetext):
    [game] = parse_games(movetext + " *")
    widget = GameWidget(game, ply=1)
    widget.ply = len(game.moves)
    widget.close()

def work_plies(size):
    show({SHUFFLE!r} * size)

def work_variations(size):
    show("Nf3 (e4 e5) Nf6 Ng1 Ng8 " * size)

def work_siblings(size):
    show("e4 " + "(d4 d5) " * size)

def work_nesting(size):
    show("Nf3 (Nf3 Nf6 (Nf6 Ng1 (Ng1 Ng8 (Ng8 " * (size // 2) + "))))" * (size // 2))

def work_comment(size):
    show("e4 {{" + "[%cal Ge2e4] words [%eval " * 10 * size + "}}")
"""


def test_a_game_widget_is_linear(send):
    assert superlinear(GROWING, 20) == {}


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
