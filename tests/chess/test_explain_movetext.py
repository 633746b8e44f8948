"""`explain` takes a move with whatever the reader of games takes around it."""

import pytest
from pieceworks import Board, Reason
from pieceworks.pgn import parse_games

pytestmark = pytest.mark.filterwarnings("ignore::pieceworks.PieceworksWarning")

FEN = "r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 4 4"


@pytest.mark.parametrize(
    "text",
    [
        "4. Qxf7#",
        "4.Qxf7#",
        "**Qxf7#**",
        "**4. Qxf7#**",
        "4. *Qxf7#*",
        "`Qxf7#`",
        "```\nQxf7#\n```",
        "Qxf7#.",
        "Qxf7 # 1-0",
        "9. h5f7 $1 {Mate.}",
        "4. Qxf7#!! +-",
    ],
)
def test_it_is_the_move_that_the_reader_finds(text):
    [game] = parse_games(f'[FEN "{FEN}"]\n\n{text}', errors="raise")
    verdict = Board(FEN).explain(text)
    assert verdict.legal and [verdict.move] == game.moves


def test_an_illegal_move_gets_its_own_verdict():
    assert Board(FEN).explain("4. **Qxe8**") == Board(FEN).explain("Qxe8")


@pytest.mark.parametrize(
    "text", ["4.", "****", "4. Qxf7# Ke7", "I play Qxf7#", "4. N f3", "Qxf7# {", '[A "b"] Qxf7#']
)
def test_anything_but_one_move_is_unreadable(text):
    assert Board(FEN).explain(text).reason == Reason.UNREADABLE


def test_a_number_of_the_other_side_is_refused():
    assert Board(FEN).explain("4... Qxf7#").reason == Reason.WRONG_TURN
    assert all(Board().after("e4").explain(text) for text in ["1... e5", "1. e5", "...e5"])
