"""Shanten against the data, the published counts, a peer, and its own definition."""

import itertools
import signal
from collections import Counter
from functools import cache

import numpy as np
import pytest
from mahjong_support import counts
from pieceworks import PieceworksError, TileError
from pieceworks.mahjong import Hand, Suit, shanten
from support import needed, rows

ONE = np.eye(9, dtype=np.int8)
SETS = [*(3 * ONE), *(ONE[:-2] + ONE[1:-1] + ONE[2:])]


def distinct(hands):
    hands = np.ascontiguousarray(hands[hands.max(axis=1) <= 4], np.int8)
    return np.unique(hands.view(f"V{hands.shape[1]}")).view(np.int8).reshape(-1, hands.shape[1])


def beside(left, right):
    return np.hstack([np.repeat(left, len(right), axis=0), np.tile(right, (len(left), 1))])


@cache
def shapes(sets, pairs):
    """Every way to make so many sets and pairs in one suit."""
    choices = itertools.combinations_with_replacement
    made = itertools.product(choices(SETS, sets), choices(2 * ONE, pairs))
    return distinct(np.array([sum(a + b, np.zeros(9, np.int8)) for a, b in made]))


@cache
def winners(sets, pairs):
    """The same in two suits."""
    shares = itertools.product(range(sets + 1), range(pairs + 1))
    return np.vstack([beside(shapes(s, p), shapes(sets - s, pairs - p)) for s, p in shares])


@cache
def columns(sets, pairs):
    return np.ascontiguousarray(winners(sets, pairs).T)


def by_definition(hand, void, sets, pairs):
    """The fewest tiles that any winning hand has beyond these, less one."""
    kept = np.delete(hand.reshape(3, 9), void, axis=0).ravel()
    overlap = sum(
        np.minimum(column, n) for column, n in zip(columns(sets, pairs), kept, strict=True) if n
    )
    return 3 * sets + 2 * pairs - int(np.max(overlap)) - 1


@cache
def one_suit():
    everything = np.indices((5,) * 9, np.int8).reshape(9, -1).T
    tiles = everything.sum(axis=1)
    return [everything[tiles == size] for size in range(15)]


def padded(hands, before=0):
    return np.pad(hands, ((0, 0), (before, 27 - before - hands.shape[1])))


def random_hands(seed, number, sizes=(1, 2, 4, 5, 7, 8, 10, 11, 13, 13, 13, 14, 14, 14)):
    """Hands from pools of every width, so that fours of a kind are common."""
    rng = np.random.default_rng(seed)
    hands = np.zeros((number, 27), np.int8)
    for hand in hands:
        pool = np.repeat(rng.choice(27, rng.choice([4, 5, 6, 9, 14, 27]), replace=False), 4)
        np.add.at(hand, rng.choice(pool, rng.choice(sizes), replace=False), 1)
    return hands


def test_the_data():
    data = rows("mahjong/shanten.tsv")
    hands = np.array([counts(row["hand"]) for row in data])
    expected = np.array([[int(row[f"void_{suit}"]) for suit in "spm"] for row in data])
    for void, column in zip("spm", expected.T.tolist(), strict=True):
        assert shanten(hands, void=void).tolist() == column
        assert [Hand(row["hand"], void=void).shanten() for row in data] == column
    assert shanten(hands).tolist() == expected.min(axis=1).tolist()
    assert [Hand(row["hand"]).shanten() for row in data] == expected.min(axis=1).tolist()
    plain = [int(row["any_suits_no_seven_pairs"]) for row in data]
    assert shanten(hands, any_suits=True, seven_pairs=False).tolist() == plain


@pytest.mark.parametrize("number", [400, pytest.param(10_000, marks=pytest.mark.slow)])
def test_the_definition(number):
    hands = random_hands(number, number)
    for void in Suit:
        plain, either = shanten(hands, void=void, seven_pairs=False), shanten(hands, void=void)
        for hand, found_plain, found in zip(hands, plain, either, strict=True):
            expected = by_definition(hand, void, int(hand.sum()) // 3, 1)
            assert found_plain == expected, Hand(hand)
            if hand.sum() >= 13:
                expected = min(expected, by_definition(hand, void, 0, 7))
            assert found == expected, Hand(hand)


def test_three_suits_against_the_mahjong_package():
    peer = needed("mahjong.shanten").Shanten
    hands = random_hands(1, 3000, sizes=(13, 14))
    # Riichi counts seven pairs differently, so only four sets and a pair can be compared.
    expected = [peer().calculate_shanten(hand + [0] * 7, False, False) for hand in hands.tolist()]
    assert shanten(hands, any_suits=True, seven_pairs=False).tolist() == expected


def test_four_of_a_kind_is_two_pairs_across_three_suits():
    hand = [counts("1111s2222p337799m")]
    assert [shanten(hand, any_suits=True)[0], shanten(hand)[0]] == [-1, 3]


@pytest.mark.parametrize("suit", Suit)
def test_every_hand_of_one_suit(suit):
    of_14, of_13 = (padded(one_suit()[size], 9 * suit) for size in (14, 13))
    assert Counter(shanten(of_14).tolist()) == {-1: 15_349, 0: 97_267, 1: 6_184}
    assert Counter(shanten(of_13).tolist()) == {0: 47_933, 1: 45_651, 2: 16}
    assert (shanten(of_14, seven_pairs=False) == -1).sum() == 13_259


def test_every_winning_hand_of_two_suits():
    either = distinct(np.vstack([winners(4, 1), winners(0, 7)]))
    assert [len(winners(4, 1)), len(winners(0, 7)), len(either)] == [629_756, 241_128, 869_046]
    assert len(shapes(0, 7)) == 2_304
    everywhere = distinct(np.vstack([np.roll(padded(either), 9 * n, axis=1) for n in range(3)]))
    assert (shanten(everywhere) == -1).sum() == len(everywhere) == 2_561_091


@pytest.mark.slow
def test_no_other_hand_of_two_suits_wins():
    plain = either = 0
    for size in range(15):
        left, right = one_suit()[size], one_suit()[14 - size]
        for part in np.array_split(left, 1 + len(left) * len(right) // 10**6):
            hands = padded(beside(part, right))
            plain += (shanten(hands, seven_pairs=False) == -1).sum()
            either += (shanten(hands) == -1).sum()
    assert (plain, either) == (629_756, 869_046)


def test_any_integer_array_and_any_threads():
    hands = np.tile(random_hands(2, 500), (80, 1))
    expected = shanten(hands, threads=1)
    assert expected.dtype == np.int8
    forms = [hands.astype(t) for t in ("u1", "i2", "u2", "i4", "u4", "i8", "u8", ">i4")]
    for form in (*forms, np.asfortranarray(hands), hands.tolist(), np.repeat(hands, 2, 0)[::2]):
        assert np.array_equal(shanten(form, threads=3), expected)
    assert shanten([]).shape == shanten(hands[:0]).shape == (0,)


def test_a_void_for_each_row():
    hands = np.tile(random_hands(3, 500), (40, 1))
    voids = np.random.default_rng(0).integers(0, 3, len(hands))
    expected = np.choose(voids, [shanten(hands, void=suit) for suit in Suit])
    letters = np.array(list("spm"))[voids]
    for form in (voids, voids.astype("u1"), [*map(Suit, voids)], letters, letters.tolist()):
        assert np.array_equal(shanten(hands, void=form), expected)
    assert np.array_equal(shanten(hands, void=[None] * len(hands)), shanten(hands))


@pytest.mark.parametrize(
    ("count", "message"),
    [(5, "count of 9m is 5"), (-1, "is -1"), (256, "is 256"), (2**40 + 1, "count"), (2, "not 15")],
)
def test_a_bad_row_is_named(count, message):
    hands = np.tile(counts("123456789s1234p"), (40_000, 1))
    hands[33_333, 26] = count
    with pytest.raises(TileError, match=f"row 33333: .*{message}"):
        shanten(hands)


def test_bad_arguments():
    hands = np.array([counts("1s")] * 2)
    for bad in (np.zeros((2, 34), int), hands[0], hands[None], np.zeros((1, 27), int)):
        with pytest.raises(TileError):
            shanten(bad)
    for void in ([0], [0, 3], np.array([0, -1]), "sp"):
        with pytest.raises(TileError):
            shanten(hands, void=void)
    for bad in (hands.astype(float), hands.astype(bool), "1s", None):
        with pytest.raises(TypeError):
            shanten(bad)
    for options in ({"threads": 0}, {"void": "s", "any_suits": True}):
        with pytest.raises(PieceworksError):
            shanten(hands, **options)


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
def test_ctrl_c_stops_a_long_batch():
    hands = np.tile(random_hands(4, 1000), (40_000, 1))
    rings = itertools.count(1)

    def ring(*_):
        # Signals that the call left waiting would be handled as one, after it.
        if next(rings) == 3:
            raise KeyboardInterrupt

    previous = signal.signal(signal.SIGPROF, ring)
    try:
        signal.setitimer(signal.ITIMER_PROF, 0.01, 0.01)
        with pytest.raises(KeyboardInterrupt):
            shanten(hands, threads=1)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
