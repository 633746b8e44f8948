"""Pictures and clicks on boards of other games."""

from xml.etree import ElementTree

import pytest
from pieceworks import Board, Move, Piece, PieceworksError, Rules
from pieceworks.pgn import Game
from pieceworks.view import BoardWidget, GameWidget, Selection, heatmap

WIDE = Rules(size=(6, 4), start="k5/6/6/K4R")
POCKETS = "4k3/8/8/8/8/8/8/4K3[NPPq] w"


def drawn(picture, role):
    return [
        e.attrib for e in ElementTree.fromstring(picture).iter() if e.get("class") == f"pw-{role}"
    ]


@pytest.mark.parametrize(("flipped", "corner"), [(False, "a1"), (True, "f4")])
def test_a_small_board_fills_its_picture(flipped, corner):
    picture = Board(rules=WIDE).svg(flipped=flipped, coordinates=False)
    assert ElementTree.fromstring(picture).get("viewBox").split()[2:] == ["600", "400"]
    places = {(int(s["x"]), int(s["y"])): s["data-square"] for s in drawn(picture, "square")}
    assert set(places) == {(x, y) for x in range(0, 600, 100) for y in range(-400, 0, 100)}
    assert places[0, -100] == corner


def test_nothing_is_drawn_off_a_small_board():
    board = Board(rules=WIDE)
    assert len(drawn(heatmap({"a1": 1}, board=board), "square")) == 24
    with pytest.raises(PieceworksError, match="h8 is not on a board of 6x4"):
        board.svg(squares=["h8"])
    with pytest.raises(PieceworksError, match="h8 has a value"):
        heatmap({"h8": 1}, board=board)


def test_red_is_a_side_in_xiangqi():
    board = Board(rules="xiangqi")
    assert board.svg(orientation="red") == board.svg() != board.svg(orientation="black")
    assert heatmap({"a1": 1}, board=board, orientation="red") == heatmap({"a1": 1}, board=board)
    assert not BoardWidget(board, orientation="red").flipped
    assert GameWidget(Game(board=board), orientation="Red", flipped=True).flipped
    with pytest.raises(PieceworksError, match="must be red or black"):
        board.svg(orientation="green")
    with pytest.raises(PieceworksError, match="must be white or black"):
        Board().svg(orientation="red")


def test_pockets_and_checks_are_shown():
    picture = Board(POCKETS, rules="crazyhouse").svg()
    held = {piece["data-piece"]: piece["data-count"] for piece in drawn(picture, "pocket")}
    assert held == {"P": "2", "N": "1", "q": "1"}
    assert "Checks given: 1" in Board(rules="threecheck").after("e4").after("f5").after("Qh5").svg()


def test_clicks_follow_the_rules():
    selection = Selection(Board("8/8/8/3p4/4P3/8/8/K7", rules="antichess"))
    selection.click("a1")
    assert selection.targets == []
    selection.click("e4")
    assert selection.click("d5") == Move("e4", "d5")  # and the side with no pieces does not pass
    assert selection.board.outcome().result() == "0-1"


def test_a_widget_finds_the_squares_of_a_flipped_small_board():
    widget = BoardWidget(Board(rules=WIDE), flipped=True)
    rows = widget._view["rows"]
    assert (len(rows), len(rows[0])) == (4, 6)
    for row in rows[:2]:
        widget._act({"action": "click", "place": row[0]["name"]})
    assert widget.board.move_stack == [Move("f1", "f2")]


@pytest.mark.parametrize(
    ("name", "fen", "status"),
    [
        ("atomic", "8/8/8/8/8/8/8/K7 b", "White wins: by the rules of atomic."),
        ("horde", "k7/PP6/PP6/8/8/8/8/8 b", "White wins: checkmate."),
        ("crazyhouse", POCKETS, "White to move."),
    ],
)
def test_the_status_knows_the_variant(name, fen, status):
    assert BoardWidget(Board(fen, rules=name))._draw()["status"].startswith(status)


@pytest.mark.parametrize(
    "name", ["capablanca", "gothic", "grand", "makruk", "xiangqi", "minixiangqi"]
)
def test_the_pieces_of_a_built_in_game_are_drawn_and_not_lettered(name):
    assert "<text" not in Board(rules=name).svg(coordinates=False)


def test_only_the_ferz_and_the_alfil_of_the_built_in_kinds_are_lettered():
    kinds = {kind for rules in Rules._built_in() for kind in rules.kinds}
    assert {kind.name for kind in kinds if "<text" in Piece(kind, "w").svg()} == {"alfil", "ferz"}


@pytest.mark.parametrize(
    ("laws", "clock", "moves", "cause"),
    [
        ({}, 150, "", "75 moves without a capture or a pawn move"),
        ({}, 100, "", "fifty moves"),
        ({"base": "shatranj"}, 210, "", "105 moves without a capture or a pawn move"),
        ({"base": "shatranj"}, 140, "", "70 moves without a capture or a pawn move"),
        ({"repetitions": 2}, 0, "Kd1 Kd8 Ke1 Ke8", "repetition"),
    ],
)
def test_a_draw_is_worded_with_the_numbers_of_its_rules(laws, clock, moves, cause):
    board = Board(f"4k3/1r6/8/8/8/8/R7/4K3 w - - {clock} 200", rules=Rules(**laws))
    for move in moves.split():
        board.push(move)
    widget = BoardWidget(board)
    widget._act({"action": "claim"})
    assert widget._view["status"] == f"Draw: {cause}."


@pytest.mark.parametrize(
    ("rules", "fen", "pawn"),
    [
        ("grand", "10/K1P6r/10/10/10/10/10/10/8k1/1Q8 w", "c9"),
        (Rules(promotions="q/r"), "K7/8/8/8/8/8/k1p4R/8 b", "c2"),
    ],
)
def test_a_pinned_pawn_is_pinned_even_if_it_cannot_become_a_queen(rules, fen, pawn):
    widget = BoardWidget(Board(fen, rules=rules))
    widget._act({"action": "click", "place": pawn})
    assert "it is pinned by the rook" in widget._view["status"]
