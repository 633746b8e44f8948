"""`pieceworks hand`."""

import pytest
from pieceworks import PieceworksError
from pieceworks._cli.mahjong import _MAX_ROLLOUTS
from pieceworks.mahjong import Table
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


TABLE = ["--voids", "mpps", "--discards", "2m3m9s", "1p8p4m", "8p7p2s", "9s8s6p", "--rollouts", "5"]


def test_advice_at_a_table():
    out = lines("123456s 2355p 7s", *TABLE, "--table-melds", "999p", "-", "(1111m)", "777m")
    table = Table.from_view(
        "123456s 2355p 7s",
        melds=["999p", "", "(1111m)", "777m"],
        discards=TABLE[3:7],
        voids="mpps",
    )
    advised = out[out.index("advice, with 42 in the wall:") + 1 :]
    assert [line[2:12] for line in advised] == [str(a.action) for a in table.advise(rollouts=5)]
    assert "  7s  shanten 0   7 live  waits: 1p 4p" in out


def test_advice_on_an_offer_and_before_play():
    offer = ["--meld", "999p", "--offer", "4p", "--offer-from", "3", "--winners", "2=5s"]
    out = lines("123456s 2355p", *TABLE, *offer)
    assert sorted(line.split()[0] for line in out[-2:]) == ["pass", "win"]
    assert lines("123456789s 113p 9m", "--advise", "--rollouts", "5")[-3].startswith("  void m")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--tiles-left", "9"], "43 tiles in the wall, not 9"),
        (["--seen", "1s"], "as --discards"),
        (["--void", "p"], "the first of --voids"),
        (["--robbing"], "need --offer"),
        (["--table-melds", "999p", "-", "-", "-"], "not both"),
    ],
)
def test_a_bad_table(flags, cause):
    done = cli("hand", "123456s 2355p 7s", "--meld", "999p", *TABLE, *flags)
    assert (done.returncode, done.stdout) == (1, "") and cause in done.stderr


def test_the_flag_has_the_core_s_limit_on_rollouts():
    with pytest.raises(PieceworksError, match=f"from 1 to {_MAX_ROLLOUTS},"):
        Table(seed=1).advise(rollouts=0)
