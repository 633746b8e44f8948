"""Reading hands, and what they say of waits, useful tiles, discards and fan."""

import itertools
import random
from collections import Counter

import numpy as np
import pytest
from mahjong_support import counts, fan_of, kinds, names, states
from pieceworks import TileError
from pieceworks.mahjong import Hand, Meld, Mode, Pattern, Suit, TableRules, Tile
from support import rows

TEXT = "12s345p66m"
IDS = [0, 5, 46, 51, 52, 92, 95]


@pytest.mark.parametrize(
    "given",
    [
        "66m12s345p", "12s 345p\t66m\n", "1s,2s, 3p,4p,5p,6m,6m", "12S345P66M", "1 2 s 345p 66m",
        "1条 2条 3筒 4筒 5筒 6万 6万", "一索，二條、三饼四餅五筒六万六萬", "幺二条三四伍筒６６万",
        "🀐🀑🀛🀜🀝🀌🀌", "🀐\ufe0f 2s 🀛🀜🀝 六六万",
        IDS, tuple(IDS), set(IDS), np.array(IDS), np.array(IDS, np.uint8), [*map(np.int64, IDS)],
        [*map(Tile, IDS)], ["12s", 44, Tile(48), "五筒", "6m", "6m"], [0, 4, 44, 48, 52, 92, 92],
        counts(TEXT), np.array(counts(TEXT)),
    ],
)  # fmt: skip
def test_ways_to_write_a_hand(given):
    hand = Hand(given)
    assert (list(hand.counts), str(hand), hand) == (counts(TEXT), TEXT, Hand(TEXT))
    assert names(hand.tiles) == "1s 2s 3p 4p 5p 6m 6m"


@pytest.mark.parametrize(
    ("tiles", "options", "message"),
    [
        ("11111m", {}, "fifth copy of 1m"),
        ([0, 1, 2, 3, 0], {}, "fifth copy of 1s"),
        ("99m 12345678p", {"melds": ["999m"]}, "fifth copy of 9m"),
        ("1234567p", {"melds": ["999m", "999m"]}, "fifth copy of 9m"),
        ("123m 77z", {}, "character 6: 7z is an honour"),
        ("123m东", {}, "东 is an honour"),
        ("123m🀄", {}, "🀄 is an honour"),
        ("123m🀢", {}, "flower"),
        ("1230m", {}, "character 4: .*no 0"),
        ("123m45", {}, "character 5: .*no suit"),
        ("1🀐m", {}, "character 1: .*no suit"),
        ("123mp", {}, "'p' has no number"),
        ("123m4x", {}, "character 6: 'x'"),
        ("1" * 10**6 + "m", {}, "too many"),
        (itertools.repeat(""), {}, "too many"),
        ([1, 2, 3, 108], {}, "not 108"),
        ([1, 2, 3, -1], {}, "not -1"),
        ([1, 2, 3, 2**64], {}, "0 to 107"),
        ([5] + [0] * 26, {}, "count of 1s is 5"),
        ("", {}, "tile count.* not 0"),
        ("123456789m123p", {}, "tile count.* not 12"),
        ("123456789m1234567p", {}, "tile count.* not 16"),
        ("123456789m1234p", {"melds": ["999s"]}, "beside 1 meld a hand has 10 or 11 tiles, not 13"),
        ("1234p", {"melds": ["999s"]}, "not 4"),
        ("123456789m1p", {"melds": ["123s"]}, '"123s" is not a meld'),
        ("123456789m1p", {"melds": "123s"}, '"123s" is not a meld'),
        ("123456789m1p", {"melds": ["11s"]}, '"11s" is not a meld'),
        ("123456789m1p", {"melds": ["111s"], "void": "s"}, "meld of 1s .* void"),
        ("1234m", {"melds": ["111s", "111p", "999m"]}, "melds in all three suits"),
        ("1m", {"melds": ["111s", "222s", "333s", "444s", "555s"]}, "at most four"),
        ("1m", {"void": "z"}, "suit"),
        ("1m", {"void": 3}, "suit"),
        ("1m", {"mode": 3}, "1m is not in the three-player set"),
        ("1s", {"mode": 3, "void": "p"}, "no void"),
    ],
    ids=lambda value: str(value)[:20] if isinstance(value, str) else "",
)
def test_errors_name_the_cause(tiles, options, message):
    with pytest.raises(TileError, match=message):
        Hand(tiles, **options)


@pytest.mark.parametrize("tiles", [None, 5, b"123m", [1.0], [True], Counter([1, 1]), [[1]]])
def test_wrong_types(tiles):
    with pytest.raises(TypeError):
        Hand(tiles)


def test_ways_to_write_melds_and_voids():
    hand = Hand("678m1237p", melds=["9999m", "444p"], void="s")
    for melds in ("444p 9999m", [[48, 49, 50], Meld("九九九九万")], hand.melds):
        for void in ("S", "条", "bamboo", 0, Suit.BAMBOO):
            assert Hand("678m1237p", melds=melds, void=void) == hand
    assert [(str(m.tile), len(m.tiles), m.is_kong) for m in hand.melds] == [
        ("4p", 3, False),
        ("9m", 4, True),
    ]
    with pytest.raises(TileError, match="only a kong"):
        Meld("111s", concealed=True)


def test_the_rule_book_examples():
    examples = rows("mahjong/examples.tsv")
    assert examples
    for row in examples:
        hand = Hand(row["hand"], melds=row["melds"].split())
        if row["check"] == "fan":
            assert hand.score(row["winning_tile"]).fan == int(row["expected"]), row
        else:
            found = hand.is_ready() if row["check"] == "ready" else hand.best_fan()
            assert found == int(row["expected"]), row


@pytest.mark.parametrize(
    ("tiles", "melds", "tile", "flags", "patterns"),
    [
        ("123456789s1234p", "", "1p", "", ""),
        ("111123456s1234p", "", "1p", "", "root"),
        ("23s12344p", "111s 999p", "1s", "", "root"),
        ("111222s333444p5p", "", "5p", "", "all pungs"),
        ("112233s445566p7p", "", "7p", "", "seven pairs"),
        ("111122223333s4s", "", "4s", "", "root, root, root, full flush, seven pairs"),
        ("5p", "111s 222s 333p 4444p", "5p", "", "kong, all pungs, golden wait"),
        ("9m123456p123p", "999m", "9m", "", "root"),
        ("35s34566p", "999p 4444s", "4s", "", "kong"),
        ("123456789s1234p", "", "1p", "self_draw after_kong", "kong replacement"),
        ("123456789s1234p", "", "1p", "after_kong last_tile", "after a kong, last tile"),
        ("123456789s1234p", "", "1p", "after_kong robbed_kong", "after a kong, robbing a kong"),
    ],
)
def test_patterns(tiles, melds, tile, flags, patterns):
    score = Hand(tiles, melds=melds).score(tile, **dict.fromkeys(flags.split(), True))
    assert ", ".join(score.patterns) == patterns
    assert score.fan == sum(pattern.fan for pattern in score.patterns)


def test_pattern_names():
    assert (Pattern.FULL_FLUSH.english, Pattern.FULL_FLUSH.chinese) == ("full flush", "清一色")
    assert len({pattern.chinese for pattern in Pattern}) == len(Pattern) == 17


def test_points():
    hand = Hand("111122223333s4s")
    assert hand.score("4s")[::2] == (7, 8)
    assert [hand.score("4s", self_draw=drawn).points for drawn in (False, True)] == [8, 9]
    rules = TableRules(fan_cap=4, self_draw_doubles=True)
    assert hand.score("4s", self_draw=True, rules=rules)[2:] == (16, 32)
    assert hand.score("4s", rules=TableRules(fan_cap=255)).points == 128
    assert hand.best_fan() == 7


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: Hand("123456789s1234p").score("2p"), "2p does not complete"),
        (lambda: Hand("123456789s1234p", void="p").score("1p"), "does not complete"),
        (lambda: Hand("123456s123p1234m").score("1m"), "does not complete"),
        (lambda: Hand("123456789s1111p").score("1p"), "fifth copy"),
        (lambda: Hand("123456789s11234p").score("1p"), "without its winning tile"),
        (lambda: Hand("123456789s1234p").score("1p", self_draw=True, robbed_kong=True), "robbed"),
        (lambda: Hand("1234p").score("1p"), "melds"),
        (lambda: Hand("1234p").best_fan(), "melds"),
        (lambda: Hand("12345p").waits(), "has to discard"),
        (lambda: Hand("12345p").useful_tiles(), "has to discard"),
        (lambda: Hand("1234p").discards(), "has to draw"),
        (lambda: Hand("1234p").useful_tiles("1111p"), "1p is counted more than four"),
    ],
)
def test_questions_with_no_answer(ask, message):
    with pytest.raises(TileError, match=message):
        ask()


def test_live_counts():
    hand = Hand("34567p88899s", melds=["555p"])
    for seen in ("22p8p", [40, 41, 64], counts("228p")):
        assert hand.useful_tiles(seen) == {Tile("2p"): 2, Tile("5p"): 0, Tile("8p"): 3}


def test_melds_and_mode_close_suits():
    assert Hand("123m1s", melds="111s 111p 222p").shanten() == 3
    assert Hand("123456m1p", melds="111s 222s").shanten() == 1
    assert {tile.suit for tile in Hand("1111s", mode=3).useful_tiles()} == {0, 1}


def test_void_tiles_are_discarded_first():
    assert names(d.tile for d in Hand("123456789s119p59m", void="m").discards()) == "9m 5m"


def test_played_hands_against_the_slow_rules():
    hands = {t.hand(seat) for seed in range(25) for t in states(seed, 4) for seat in range(4)}
    waiting = [hand for hand in hands if hand.void is not None and len(hand.tiles) % 3 == 1]
    for hand in waiting:
        melds = {meld.tile.kind: len(meld.tiles) for meld in hand.melds}
        fans = [fan_of([*kinds(str(hand)), kind], melds, hand.void) for kind in range(27)]
        wins = {Tile(4 * kind): fan for kind, fan in enumerate(fans) if fan is not None}
        assert {tile: hand.score(tile).fan for tile in hand.waits()} == wins
        assert (hand.is_ready(), hand.best_fan()) == (bool(wins), max(wins.values(), default=None))
    assert sum(hand.is_ready() for hand in waiting) > 50


def test_useful_tiles_and_discards_follow_from_shanten():
    rng = random.Random(0)
    for _ in range(150):
        ids = rng.sample(range(rng.choice([36, 72, 108])), 30)
        held, seen = ids[: rng.choice([5, 8, 14, 14])], ids[14:]
        discards = Hand(held).discards(seen)
        assert sorted(d.tile.kind for d in discards) == sorted({id // 4 for id in held})
        assert discards == sorted(discards, key=lambda d: (d.shanten, -d.live))
        for tile, shanten, live, useful in discards:
            gone = next(id for id in held if id // 4 == tile.kind)
            left = Hand([id for id in held if id != gone])
            draws = [Tile(4 * kind) for kind in range(27) if left.counts[kind] < 4]
            assert shanten == left.shanten()
            assert list(useful) == [t for t in draws if Hand([*left.tiles, t]).shanten() < shanten]
            unseen = [Tile(id - id % 4) for id in range(108) if id not in held + seen]
            assert live == sum(tile in useful for tile in unseen)
            assert live == sum(left.useful_tiles([*seen, gone]).values())


def test_mode_is_part_of_a_hand():
    assert Hand("1s", mode=Mode.THREE_PLAYER) != Hand("1s")
