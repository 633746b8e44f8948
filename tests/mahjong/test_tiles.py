"""Tiles, and the promises that every value keeps."""

import copy
import pickle

import numpy as np
import pieceworks
import pytest
from mahjong_support import EVERY_OPTION, states
from pieceworks import RulesError, TileError, mahjong
from pieceworks.mahjong import Action, Hand, Meld, Mode, Pattern, Suit, TableRules, Tile, tiles
from support import python


def test_every_id():
    listed = [(suit, number) for suit in Suit for number in range(1, 10) for _ in range(4)]
    for id, (suit, number) in enumerate(listed):
        tile = Tile(id)
        assert tile.suit is suit
        assert (tile.id, tile.number, tile.kind) == (id, number, id // 4)
        assert (tile.position, str(tile)) == (10 * suit + number, f"{number}{'spm'[suit]}")
        assert Tile.parse(str(tile)) == Tile.from_position(tile.position) == Tile(id - id % 4)


def test_landmarks():
    found = [(t.suit, t.number, t.position) for t in map(Tile, (0, 1, 35, 36, 71, 72, 107))]
    assert found == [
        (0, 1, 1), (0, 1, 1), (0, 9, 9), (1, 1, 11), (1, 9, 19), (2, 1, 21), (2, 9, 29)
    ]  # fmt: skip


def test_both_sets():
    assert [tile.id for tile in tiles(Mode.FOUR_PLAYER)] == list(range(108))
    assert [tile.id for tile in tiles(Mode.THREE_PLAYER)] == list(range(72))
    assert tiles(3) == tiles("three_player") == sorted(tiles())[:72]
    with pytest.raises(pieceworks.PieceworksError, match="mode must be"):
        tiles(2)


@pytest.mark.parametrize("id", [-1, 108, 255, 256, 2**32, 2**64, -(2**200), np.int64(-4)])
def test_other_ids(id):
    with pytest.raises(TileError, match="0 to 107"):
        Tile(id)


@pytest.mark.parametrize("position", [0, 10, 20, 30, 31, -1, 257, 10**40])
def test_other_positions(position):
    with pytest.raises(TileError, match="position"):
        Tile.from_position(position)


@pytest.mark.parametrize("value", [1.0, None, True, b"1m", [1]])
def test_other_types(value):
    with pytest.raises(TypeError):
        Tile(value)


@pytest.mark.parametrize("text", ["", "12m", "5", "m", "\ud800"])
def test_text_that_is_not_one_tile(text):
    with pytest.raises(TileError):
        Tile.parse(text)


def test_unicode_tiles_agree_with_their_names():
    import unicodedata

    numbers = ["ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE"]
    for tile in tiles()[::4]:
        suit = ["BAMBOOS", "CIRCLES", "CHARACTERS"][tile.suit]
        symbol = unicodedata.lookup(f"MAHJONG TILE {numbers[tile.number - 1]} OF {suit}")
        assert Tile.parse(symbol) == tile


def values():
    hand = Hand("678m1237p", melds=[Meld("9999m", concealed=True), "444p"], void="s")
    yield from (Tile(0), Tile(53), Meld("444p"), hand, hand.score("7p"), EVERY_OPTION)
    yield from (Action("void m"), Action(0), *Suit, *Mode, *Pattern)
    yield from Hand("11234s", mode=3).discards()
    for table in states(1, Mode.THREE_PLAYER, EVERY_OPTION):
        yield from (table.observe(0), *table.wins)


def test_values_hash_pickle_and_evaluate_back():
    for value in values():
        twins = [pickle.loads(pickle.dumps(value, protocol)) for protocol in range(6)]
        for twin in (*twins, copy.deepcopy(value), eval(repr(value), vars(mahjong))):
            assert (twin, type(twin), hash(twin)) == (value, type(value), hash(value))
        assert b"pieceworks._" not in pickle.dumps(value)


@pytest.mark.parametrize(
    ("value", "field"), [(Tile(0), "id"), (Hand("1s"), "void"), (TableRules(), "fan_cap")]
)
def test_values_are_frozen(value, field):
    with pytest.raises(AttributeError):
        setattr(value, field, 1)


def test_bad_rules():
    for cap in (-1, 256):
        with pytest.raises(RulesError, match="fan_cap"):
            TableRules(fan_cap=cap)
    for options in ({"fan_cap": 3.0}, {"pass_three": "no"}):
        with pytest.raises(TypeError):
            TableRules(**options)


def test_tile_is_at_the_top_level_for_free():
    assert pieceworks.Tile is Tile
    code = (
        "import sys, pieceworks; pieceworks.Tile(5).number;"
        "assert 'pieceworks.mahjong._types' not in sys.modules;"
        "print(repr(pieceworks.Tile(5).suit));"
        "import pieceworks.mahjong as m; m.Hand('1s').shanten(); assert 'numpy' not in sys.modules"
    )
    done = python("-c", code)
    assert (done.stdout, done.stderr) == ("Suit.BAMBOO\n", "")
