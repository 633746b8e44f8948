"""The widgets' Python side, given the messages that the browser sends."""

import json
import re
from collections import Counter
from itertools import islice

import pytest
from pieceworks import Board, Direction, Limited, PgnError, PieceKind, PieceworksError, Rules, view
from pieceworks.pgn import Game, parse_games, read_games
from support import python, shared


@pytest.fixture(autouse=True)
def _installed(needs):
    needs("anywidget")


def send(widget, action, **details):
    widget._receive(widget, {"action": action, **details}, [])
    json.dumps(widget.get_state(), ensure_ascii=False).encode()  # it must survive the wire
    return widget._view


def click(widget, *squares):
    for square in squares:
        place = rf'<rect x="(\S+)" y="(\S+)"[^>]*"pw-square" data-square="{square}"'
        x, y = map(float, re.search(place, widget._view["picture"]).groups())
        shown = send(widget, "click", x=x + 99, y=y + 1)
    return shown


def game(text):
    (parsed,) = parse_games(text)
    return parsed


def test_without_anywidget_only_making_a_widget_fails():
    run = python(
        "-c",
        "import sys; sys.modules['anywidget'] = None\n"
        "from pieceworks import Board\n"
        "from pieceworks.view import *\n"
        "print(Geometry().square_at(0, 0).name, Board().svg()[:4])\n"
        "BoardWidget(Board())",
    )
    assert run.stdout == "a1 <svg\n"
    assert "pip install 'pieceworks[notebook]'" in run.stderr.splitlines()[-1]


@pytest.mark.parametrize("orientation", ["white", "black"])
def test_clicks_play_on_the_board_that_was_given(orientation):
    board = Board()
    widget = view.BoardWidget(board, orientation=orientation)
    shown = click(widget, "f2", "f3", "e7", "e5", "g2", "g4", "d8", "h4")
    assert widget.board is board
    assert shown["status"] == "Black wins: checkmate."
    assert widget.fen == board.fen()


def test_a_click_in_the_margin_clears():
    widget = view.BoardWidget()
    assert "pw-target" in click(widget, "e2")["picture"]
    assert "pw-target" not in send(widget, "click", x=-20, y=-20)["picture"]


def test_a_pinned_pawn_is_not_told_to_choose_a_piece():
    widget = view.BoardWidget(Board("7k/K1P4r/8/8/8/8/8/8 w - - 0 1"))
    assert "pinned" in click(widget, "c7", "c8")["status"]
    widget.board.push("Kb7")
    widget.refresh()
    assert widget._view["status"] == "Black to move."


def test_the_choices_follow_the_rules():
    rules = Rules(PieceKind("camel", "c", Limited([Direction(1, 3)])), promotions="cq")
    widget = view.BoardWidget(Board("7k/8/8/8/8/8/p7/7K b - - 0 1", rules=rules))
    assert {choice["name"] for choice in click(widget, "a2", "a1")["choices"]} == {"camel", "queen"}
    send(widget, "promote", letter="c")
    assert send(widget, "promote", letter="q")["choices"] == []
    assert [move.uci() for move in widget.board.move_stack] == ["a2a1c"]


def test_undo_on_a_study_board_takes_back_the_pass_too():
    widget = view.BoardWidget(Board.from_pieces({"d3": "K", "b2": "B"}, validate=False))
    assert click(widget, "b2", "h8", "d3", "d4")["status"] == "White to move."
    send(widget, "undo")
    assert [move.uci() for move in widget.board.move_stack] == ["b2h8", "0000"]
    assert not send(widget, "undo")["undoable"]
    assert not send(widget, "undo")["undoable"]


def test_an_observer_can_answer():
    widget = view.BoardWidget()
    widget.observe(lambda _: widget.board.turn or widget.board.push("e5"), "fen")
    shown = click(widget, "e2", "e4")
    assert widget.fen == Board().after("e4").after("e5").fen()
    assert widget.fen in shown["picture"]
    # Taking back only the answer would have it played again at once.
    send(widget, "undo")
    assert widget.board.move_stack == []


def test_assigning_a_board():
    widget = view.BoardWidget()
    widget.board = Board.from_chess960_pos(0)
    assert widget.fen == Board.from_chess960_pos(0).fen()
    with pytest.raises(TypeError, match="board"):
        widget.board = "e4"


def test_a_still_picture_is_saved_with_the_widget():
    data, _ = view.BoardWidget()._repr_mimebundle_()
    assert data["image/svg+xml"] == Board().svg()


def test_the_move_list():
    widget = view.GameWidget(
        game(
            '[FEN "4k3/8/8/8/8/8/4P3/4K3 b - - 0 40"]\n\n'
            "{Start} 40... Kd7 $6 {[%clk 1:01:05] slow [%x y]} 41. e4 $200 "
            "(41. e3 {or} (41. Kd2) Kd6) Ke6 *"
        )
    )
    assert widget._score["entries"] == [
        ["comment", "Start"],
        ["move", "40… Kd7?!"],
        ["comment", "slow [%x y]"],
        ["move", "41. e4 $200"],
        ["variation", "(41. e3 or (41. Kd2) 41… Kd6)"],
        ["move", "41… Ke6"],
    ]
    assert send(widget, "step", by=-1)["ply"] == 0
    assert send(widget, "step", by=1)["status"] == "Ply 1 of 3, clock 1:01:05"


def test_a_bad_ply_changes_nothing():
    widget = view.GameWidget(game("1. e4 e5 *"), ply=1)
    for ply, error in [(3, PieceworksError), (-1, PieceworksError), ("1", TypeError)]:
        with pytest.raises(error, match="ply"):
            widget.ply = ply
    assert widget.board == Board().after("e4")


def test_a_faulty_game_shows_its_fault():
    with pytest.warns(UserWarning):
        faulty = game("1. e4 e5 2. Ke3 *")
    assert view.GameWidget(faulty)._score["entries"][-1] == ["error", str(faulty.error)]
    assert "Ke3" in faulty.svg()


def test_a_game_with_no_board_raises_its_fault():
    with pytest.warns(UserWarning):
        atomic = game('[Variant "Atomic"]\n\n1. e4 *')
    with pytest.raises(PgnError, match="Atomic"):
        view.GameWidget(atomic)


@pytest.mark.parametrize(
    "name", ["annotated_linares2002", "chesscom_daily", "cutechess_chess960", "null_move_z0"]
)
def test_real_games(name):
    for real in islice(read_games(shared(f"pgn/{name}.pgn")), 5):
        widget = view.GameWidget(real)
        kinds = Counter(kind for kind, _ in widget._score["entries"])
        assert kinds["move"] == len(real.moves)
        assert kinds["variation"] == sum(map(len, real.variations))
        assert real.board().fen() in send(widget, "go", ply=len(real.moves))["picture"]


def test_a_game_with_no_moves():
    widget = view.GameWidget(Game.from_board(Board()))
    assert send(widget, "step", by=1)["status"] == "Ply 0 of 0"
