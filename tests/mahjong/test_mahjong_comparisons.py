"""A value and what names it are never silently unequal, and any copy of a tile finds its kind."""

import itertools
import pickle

import numpy as np
import pytest
from pieceworks import Color, Square
from pieceworks.mahjong import (
    Action,
    Hand,
    Meld,
    Mode,
    Pattern,
    Suit,
    Table,
    TableRules,
    Tile,
    greedy_action,
    tiles,
)
from support import assert_comparing_advises, assert_unequal_to_unrelated

NAMED = [
    (Action("void s"), "void s", r"Action\('void s'\)"),
    (Action("pung 3s"), "碰 3条", r"Action\('pung 3s'\)"),
    *((Action("pung 3s"), short, "in full") for short in ("pung", "3s", "m", "give 1s 2s 3s")),
    (Tile(53), "五筒", "str.* '5p'"),
    (Meld("444p"), "444p", r"Meld\('444p'\)"),
    (Hand("1112s"), "1112s", r"str\(hand\)"),
    *((Suit.BAMBOO, name, "Suit.BAMBOO") for name in ("s", "bamboo", "条")),
    (Mode.FOUR_PLAYER, "four_player", "Mode.FOUR_PLAYER"),
    *((Pattern.ALL_PUNGS, name, "Pattern.ALL_PUNGS") for name in ("all_pungs", "大对子")),
]


@pytest.mark.parametrize(("value", "name", "advice"), NAMED, ids=repr)
def test_comparing_with_a_name_says_what_to_write(value, name, advice):
    assert_comparing_advises(value, name, advice)


def test_unrelated_values_are_unequal():
    assert_unequal_to_unrelated([value for value, _, _ in NAMED])


def test_tiles_and_actions_equal_their_numbers_but_not_each_other():
    for value in (Tile(1), Action(1)):
        assert value == 1 == value == np.int64(1) and hash(value) == hash(1) and value != 2
        assert value not in (True, Color.WHITE, Suit.DOTS)
    assert all(a != b for a, b in itertools.permutations([Tile(1), Action(1), Square(1)], 2))
    assert np.int64(108) in Table(seed=1).legal_actions
    assert Pattern.ALL_PUNGS == "all pungs" != Pattern.ROOT


def test_any_name_of_a_pattern_finds_its_fan():
    fan = TableRules(fan={"all pungs": 4}).fan
    for name in (Pattern.ALL_PUNGS, "all pungs", "all_pungs", "大对子"):
        assert name in fan and fan[name] == fan.get(name) == 4


def collections_of_tiles():
    hand, table = Hand("123456789s 1134p"), Table(seed=1, rules=TableRules(pass_three=True))
    yield from (hand.waits(), hand.tiles, Meld("555p").tiles)
    yield Hand("123456789s 11346p").discards()[0].useful
    table.step(greedy_action(table))
    yield table.observe(0).given
    for _ in range(60):
        table.step(greedy_action(table))
    yield from (table.observe(0).seen, table.seats[1].discards)


def names(tile):
    return tile, tile.id, np.uint8(tile.id), str(tile)


def test_any_copy_or_name_finds_a_tile():
    for given in collections_of_tiles():
        kinds = [tile.kind for tile in given]
        assert kinds and repr(given) in (repr(list(given)), repr(tuple(given)))
        assert not any(other in given for other in (None, "hello", 999, Action(given[0].id)))
        for found, tile in itertools.product((given, pickle.loads(pickle.dumps(given))), tiles()):
            for name in names(tile):
                assert (name in found, found.count(name)) == (
                    tile.kind in kinds,
                    kinds.count(tile.kind),
                )
                assert tile.kind not in kinds or found.index(name) == kinds.index(tile.kind)


def test_any_copy_or_name_is_a_key_of_the_useful_tiles():
    hand = Hand("123456789s 1134p")
    useful = hand.useful_tiles(seen="225p")
    for tile in tiles():
        live = {"2p": 2, "5p": 3}.get(str(tile))
        for name in names(tile):
            assert (useful.get(name), name in useful) == (live, live is not None)
            assert live is None or useful[name] == live
    waits = hand.waits()
    waits.remove(Tile(53))
    assert waits == [Tile("2p")]
