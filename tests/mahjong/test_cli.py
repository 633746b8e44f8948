"""`pieceworks hand`."""

import pytest
from support import cli


def lines(*args):
    done = cli("hand", *args)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def test_a_ready_hand():
    assert lines("34567p", "88899s", "--meld", "888p", "--void", "m", "--seen", "二筒") == [
        "hand: 88899s34567p [888p] (void: characters)",
        "shanten: 0 (ready)",
        "waits: 2p 5p 8p (7 live)",
        "  2p  3 live  0 fan",
        "  5p  3 live  0 fan",
        "  8p  1 live  1 fan  root",
    ]


def test_a_hand_that_has_to_discard():
    assert lines("123456789s 1134p 9m")[1:4] == [
        "shanten: 0 (ready)",
        "best discards:",
        "  9m  shanten 0   8 live  waits: 2p 5p",
    ]


def test_a_hand_that_is_not_ready():
    assert lines("123456789s 113p 9m", "--void", "m")[1:4] == [
        "shanten: 1",
        "waits: none",
        "useful tiles: 1p 2p 3p 4p 5p (17 live)",
    ]


def test_a_hand_whose_melds_are_not_given():
    assert lines("1234p")[2:] == ["waits: 1p 4p (6 live)", "  1p  3 live", "  4p  3 live"]


@pytest.mark.parametrize(("hand", "cause"), [("11111m", "fifth copy"), ("123m1z", "honour")])
def test_a_bad_hand(hand, cause):
    done = cli("hand", hand)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr


def test_ranking_by_points():
    ranked = lines("224556677s55677m", "--void", "p", "--by", "points")[3:6]
    assert [line.split()[0] for line in ranked] == ["4s", "6m", "7s"]
