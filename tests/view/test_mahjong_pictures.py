from collections import Counter
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis_support import STEADY
from pieceworks import PieceworksError
from pieceworks.mahjong import Hand, Meld, Table, TableRules, Tile, greedy_action
from pieceworks.testing import tables


def drawn(picture, role):
    return ElementTree.fromstring(picture).findall(f".//*[@class='pw-{role}']")


def faces(picture):
    return [tile.get("data-tile") for tile in drawn(picture, "tile")]


def art(tile):
    (group,) = drawn(tile.svg(), "tile")
    return b"".join(map(ElementTree.tostring, group[1:]))  # all but the title


def test_each_kind_has_its_own_face_and_needs_no_font():
    assert len({art(Tile(id)) for id in range(108)}) == 27
    assert not any("<text" in Tile(id).svg() for id in range(108))


@pytest.mark.parametrize("number", range(2, 10))
def test_a_face_shows_as_many_dots_or_sticks_as_its_number(number):
    assert art(Tile.parse(f"{number}p")).count(b":circle") == 2 * number
    assert art(Tile.parse(f"{number}s")).count(b"rotate(") == number


def test_a_hand():
    hand = Hand("678m123p7s", melds=[Meld("9999m", concealed=True), "444p"], void="s")
    picture = hand.svg(caption="<b>\0")
    assert " ".join(faces(picture)) == "7s 1p 2p 3p 6m 7m 8m 4p 4p 4p 9m 9m"
    assert len(drawn(picture, "back")) == 2
    assert len(drawn(picture, "void")) == 1
    assert "<b>␀" in ElementTree.fromstring(picture).itertext()
    assert ElementTree.fromstring(hand.svg(size=300)).get("width") == "300"


@settings(STEADY, max_examples=300)
@given(tables(rules=TableRules()) | tables(rules=TableRules(pass_three=True)))
def test_a_table_shows_every_tile_that_has_left_the_wall(table):
    shown = Counter(faces(table.svg()))
    for seat in table.seats:
        shown.update(str(m.tile) for m in seat.melds if m.concealed for _ in range(2))
    # Several winners on one discard each show it.
    claims = Counter((win.tile, win.source) for win in table.wins if win.source is not None)
    shown.subtract(str(tile) for (tile, _), n in claims.items() for _ in range(n - 1))
    assert shown == Counter(map(str, table.wall[: len(table.wall) - table.tiles_left]))


def test_a_tile_that_can_be_robbed_lies_by_its_pung():
    def robbable():
        for seed in range(2000):
            table = Table(seed=seed)
            while not table.is_over():
                if table.phase == "claim" and (offer := table.observe(table.player).offer).robbing:
                    return table, str(offer.tile)
                table.step(greedy_action(table))

    table, tile = robbable()
    for picture in (table.svg(), table.svg(seat=table.player)):
        marked = [t for t in drawn(picture, "tile") if t[-1].get("class") == "pw-mark"]
        assert faces(picture).count(tile) == 4
        assert [t.get("data-tile") for t in marked].count(tile) == 1


def test_tiles_that_are_given_are_marked_for_those_who_know():
    table = Table(seed=3, rules=TableRules(pass_three=True))
    table.step(greedy_action(table))
    assert [len(drawn(table.svg(seat=seat), "mark")) for seat in (None, 0, 1)] == [1, 1, 0]


def test_a_seat_sees_only_its_own_tiles():
    wall = Table(seed=1).wall
    table, other = Table(wall=wall), Table(wall=wall)
    assert faces(table.svg(seat=1)) == [str(tile) for tile in table.hand(1).tiles]
    assert len(drawn(table.svg(seat=1), "back")) == 14 + 13 + 13
    table.step("void s")
    other.step("void m")
    assert table.svg(seat=2) == other.svg(seat=2)
    with pytest.raises(PieceworksError, match="seat must be from 0 to 3"):
        table.svg(seat=4)


def test_a_seat_s_view_names_the_seat_and_says_where_play_stands():
    def texts(table, seat):
        return list(ElementTree.fromstring(table.svg(seat=seat)).itertext())

    table = Table(seed=1)
    assert "The others are choosing void suits." in texts(table, 2)
    assert [text for text in texts(table, 2) if "(you)" in text] == ["Seat 2 (you)"]
    for _ in range(4):
        table.step(greedy_action(table))
    assert "You are to play." in texts(table, 0) and "Seat 0 is to play." in texts(table, 3)
    table.step(action := greedy_action(table))
    name = f"{action.tile.number} of {action.tile.suit.name.lower()}"
    assert f"You discarded the {name}." in texts(table, 0)


def test_arabic_numerals_are_on_characters_only_and_on_request():
    hand, table = Hand("123456789m1122p"), Table(seed=1)
    numerals = drawn(hand.svg(numerals=True), "numeral")
    assert len({numeral[0].get("d") for numeral in numerals}) == len(numerals) == 9
    characters = sum(face.endswith("m") for face in faces(table.svg()))
    assert len(drawn(table.svg(numerals=True), "numeral")) == characters
    assert drawn(Tile.parse("5m").svg(numerals=True), "numeral")
    assert not drawn(hand.svg(), "numeral")
