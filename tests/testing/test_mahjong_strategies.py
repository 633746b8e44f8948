"""The strategies for tiles, hands and tables."""

import pytest
from hypothesis import find
from hypothesis_support import STEADY, examples, rebuilt
from pieceworks import PieceworksError
from pieceworks.mahjong import Hand, Mode, Phase, Table, TableRules
from pieceworks.testing import hands, tables, tiles


def test_tiles_are_the_whole_set():
    assert sorted(tile.id for tile in examples(tiles(), 200)) == list(range(108))
    assert sorted(tile.id for tile in examples(tiles(3), 200)) == list(range(72))


@pytest.mark.parametrize("shanten", range(-1, 14))
def test_hands_have_the_shanten_asked_for(shanten):
    for hand in examples(hands(shanten=shanten), 15):
        assert hand.shanten() == shanten
        assert len(hand.tiles) + 3 * len(hand.melds) in (13, 14)
        assert rebuilt(hand) == hand


def test_hands_are_varied():
    found = examples(hands(), 300)
    assert {hand.shanten() for hand in found} >= {-1, 0, 1, 2, 3}
    assert {len(hand.melds) for hand in found} == {0, 1, 2, 3, 4}
    assert len({hand.void for hand in found}) == 4
    assert any(meld.concealed for hand in found for meld in hand.melds)
    assert any(
        hand.is_win() and len(set(hand.tiles)) == hand.counts.count(2) == 7 for hand in found
    )


def test_tables_are_in_every_phase_and_are_printed_as_code():
    found = examples(tables(), 300)
    assert {table.phase for table in found} == set(Phase) - {Phase.WAIT}
    assert {table.mode for table in found} == set(Mode)
    assert any(table.wins for table in found) and any(table.rules.blood_river for table in found)
    for table in [*found[:60], Table(wall=Table(seed=1).wall), Table(seed=1, players=list("abcd"))]:
        assert rebuilt(table).to_json() == table.to_json()


def test_tables_keep_to_the_mode_and_rules_given():
    rules = TableRules(pass_three=True)
    found = examples(tables(3, rules=rules), 10)
    assert all((table.mode, table.rules) == (Mode.THREE_PLAYER, rules) for table in found)


def test_what_examples_shrink_to():
    hand = find(hands(shanten=-1), lambda _: True, settings=STEADY)
    assert hand == Hand("11112222333344s")
    table = find(tables(), lambda table: len(table.history) > 4, settings=STEADY)
    assert (len(table.history), table.seed, table.mode, table.rules) == (5, 0, 4, TableRules())


def test_bad_arguments_are_refused_at_once():
    with pytest.raises(PieceworksError, match="shanten must be from -1 to 13, not 14"):
        hands(shanten=14)
    with pytest.raises(PieceworksError, match="5"):
        tables(5)
    with pytest.raises(TypeError, match="TableRules"):
        tables(rules="chess")
