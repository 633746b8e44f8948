"""Making, copying, logging and replaying tables."""

import copy
import json
import pickle

import numpy as np
import pytest
from mahjong_support import EVERY_OPTION, dealt, legal, play, states
from pieceworks import ActionError, LimitError, PieceworksError, TileError
from pieceworks.mahjong import Action, Mode, Table, Tile, tiles


def shuffled(size, seed):
    """The shuffle as the manual describes it."""
    order, word = list(range(size)), 2**64
    for last in range(size - 1, 0, -1):
        z = seed = (seed + 0x9E3779B97F4A7C15) % word
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % word
        z = (z ^ z >> 27) * 0x94D049BB133111EB % word
        other = (z ^ z >> 31) * (last + 1) // word
        order[last], order[other] = order[other], order[last]
    return order


@pytest.mark.parametrize("seed", [0, 1, np.int64(7), 2**64 - 1])
@pytest.mark.parametrize("mode", Mode)
def test_a_seed_fixes_the_wall(mode, seed):
    table = Table(mode, seed=seed)
    assert [tile.id for tile in table.wall] == shuffled(len(tiles(mode)), int(seed))
    assert Table.from_json(table.to_json()).seed == seed


def test_without_a_seed_one_is_picked():
    first, second = Table(), Table()
    assert first.wall != second.wall and Table(seed=first.seed) == first


def test_ways_to_give_a_wall():
    text = " ".join(map(str, tiles()))
    for wall in (range(108), np.arange(108), tiles(), text, text.split()):
        assert Table(wall=wall).wall == tiles()


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"wall": range(107)}, TileError, "108 tiles in this mode, not 107"),
        ({"wall": [0, 0, *range(2, 108)]}, TileError, "id 0 .* twice"),
        ({"wall": [*range(107), 0]}, TileError, "fifth copy of 1s"),
        ({"wall": range(1, 109)}, TileError, "not 108"),
        ({"wall": range(36, 108), "mode": 3}, TileError, "three-player set"),
        ({"wall": range(108), "seed": 1}, PieceworksError, "not both"),
        ({"seed": -1}, PieceworksError, "seed must be"),
        ({"seed": 2**64}, PieceworksError, "seed must be"),
        ({"dealer": 3, "mode": 3}, PieceworksError, "dealer must be from 0 to 2"),
        ({"seed": "1"}, TypeError, "integer"),
        ({"rules": {}}, TypeError, "TableRules"),
    ],
)
def test_bad_tables(options, error, message):
    with pytest.raises(error, match=message):
        Table(**options)


@pytest.mark.parametrize("seat", [-1, 3, 2**70])
def test_bad_seats(seat):
    table = Table(Mode.THREE_PLAYER)
    for ask in (table.hand, table.observe, table.planes):
        with pytest.raises(PieceworksError, match="seat must be from 0 to 2"):
            ask(seat)


def test_ways_to_give_an_action():
    table = play(dealt("5p", "55p", "", "", voids="pmmm"), "0 discard 5p")
    pung = Action("pung 5p")
    assert (pung.kind, pung.tile, pung.suit, pung.index) == ("pung", Tile("5p"), None, 40)
    for action in (pung, 40, np.int8(40), "pung", " PUNG  五筒 "):
        assert table.after(action).history[-1] == (1, pung)
    for action in ("chow 5p", "pung 55p", "win 5p", "", 113, -1, 2**80):
        with pytest.raises(ActionError):
            table.step(action)
    for action in (None, 1.0, True, Tile(0)):
        with pytest.raises(TypeError):
            table.step(action)
    with pytest.raises(ActionError, match="seat 1 cannot pung 6p: it has to claim the 5p"):
        table.step("pung 6p")
    assert legal(table) == ["pung 5p", "pass"]


def test_a_bare_verb_is_refused_with_its_reason():
    table = play(dealt("5p", "55p", "", "", voids="pmmm"), "0 discard 5p")
    with pytest.raises(ActionError, match="cannot kong 5p: it holds 2"):
        table.step("kong")
    with pytest.raises(ActionError, match="say which"):
        table.after("pung").step("discard")


@pytest.mark.parametrize("mode", Mode)
def test_logs_pickles_and_copies_replay_exactly(mode):
    for table in states(5, mode, EVERY_OPTION):
        log = table.to_json()
        twins = [Table.from_json(log), Table.from_json(log.encode())]
        twins += [pickle.loads(pickle.dumps(table)), copy.copy(table), copy.deepcopy(table)]
        for twin in twins:
            assert twin == table and twin.to_json() == log
            assert all(twin.observe(seat) == table.observe(seat) for seat in range(mode))
            if not twin.is_over():
                twin.step(twin.legal_actions[0])
                assert twin != table
        assert table.to_json() == log
    assert b"pieceworks._" not in pickle.dumps(table)


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"version": 3, "more": 1}, PieceworksError, "has version 3"),
        ({"version": 2, "more": 1}, PieceworksError, "version 2: unknown field"),
        ({"format": "other"}, PieceworksError, "format"),
        ({"more": 1}, PieceworksError, "unknown field `more`"),
        ({"rules": {"fan_cap": 3}}, PieceworksError, "missing field"),
        ({"seed": 2}, PieceworksError, "seed, 2"),
        ({"dealer": 4}, PieceworksError, "dealer, 4"),
        ({"mode": "three_player"}, TileError, "72 tiles"),
        ({"wall": [-1] * 108}, TileError, "not -1"),
        ({"actions": [[1, "void s"]]}, ActionError, r"actions\[0\] is by seat 1"),
        ({"actions": [[0, "void s"], [1, "win"]]}, ActionError, r"actions\[1\]: seat 1 cannot win"),
        ({"actions": [[0, "void s"]] * 10**5}, LimitError, "at most 1048576 bytes"),
    ],
)
def test_bad_logs(change, error, message):
    with pytest.raises(error, match=message):
        Table.from_json(json.dumps(json.loads(Table(seed=1).to_json()) | change))


def test_text_that_is_no_log():
    log = Table(seed=1).to_json()
    for text in ("null", "[" * 10**5, b"\xff", log + "x", *(log[:end] for end in range(len(log)))):
        with pytest.raises(PieceworksError, match="not a table log"):
            Table.from_json(text)
