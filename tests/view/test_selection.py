import random

import pytest
from pieceworks import (
    Board,
    Direction,
    Move,
    MoveError,
    PieceKind,
    PieceworksError,
    Rules,
    Unlimited,
)
from pieceworks.view import Selection

import chess

PROMOTING = "1n5k/P7/8/8/8/8/8/K7 w - - 0 1"


def state(selection):
    selected = selection.selected
    return None if selected is None else selected.name, [s.name for s in selection.targets]


def clicked(board, *squares):
    selection = Selection(board)
    for square in squares:
        selection.click(square)
    return selection


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        ("e2", ("e2", ["e3", "e4"])),
        ("g1", ("g1", ["f3", "h3"])),
        ("a1", ("a1", [])),
        ("e5", (None, [])),
        ("e7", (None, [])),
        (None, (None, [])),
    ],
)
def test_a_second_click_that_plays_nothing(second, expected):
    selection = clicked(Board(), "e2")
    assert selection.click(second) is None
    assert state(selection) == expected
    assert selection.board == Board()


def test_a_target_plays_exactly_one_move():
    board = Board()
    selection = clicked(board, "e2")
    assert selection.click("e4") == Move("e2", "e4")
    assert selection.click("e4") is None
    assert state(selection) == (None, [])
    assert board.move_stack == [Move("e2", "e4")]


@pytest.mark.parametrize("seed", range(6))
def test_random_clicks_agree_with_python_chess(seed):
    rng = random.Random(seed)
    fen = [
        "r3k2r/pPppqpb1/bn2pn2/3PN3/1p2P3/2N2Q1p/P1PBBPpP/R3K2R w KQkq - 0 1",
        "1r2k1r1/pP4pp/8/3pP3/8/8/PP4pP/1R2KR2 w KQkq d6 0 1",
    ][seed % 2]
    peer = chess.Board(fen, chess960=bool(seed % 2))
    selection = Selection(Board(fen))
    held = None
    for _ in range(1500):
        moves = [move for move in peer.legal_moves if move.from_square == held]
        assert selection.selected == held
        assert selection.targets == sorted({move.to_square for move in moves})
        square = rng.choice(moves).to_square if moves and rng.random() < 0.5 else rng.randrange(64)
        played = selection.click(square)
        if fitting := [move for move in moves if move.to_square == square]:
            move = rng.choice(fitting)
            if move.promotion:
                assert played is None
                played = selection.promote(chess.piece_symbol(move.promotion))
            assert played.uci() == move.uci()
            peer.push(move)
            held = None
        else:
            assert played is None
            held = square if peer.color_at(square) == peer.turn else None
        assert selection.board.fen() == peer.fen()
    assert len(peer.move_stack) > 10


@pytest.mark.parametrize(
    ("rank", "clicks", "after"),
    [
        ("R3K2R", ("e1", "g1"), "R4RK1"),
        ("R3K2R", ("e1", "c1"), "2KR3R"),
        ("R3K2R", ("e1", "h1"), "R3K2R"),  # switches to the rook
        ("R4KR1", ("f1", "g1"), "R4RK1"),
        ("R5KR", ("g1", "h1"), "R4RK1"),  # the king stays where it is
        ("RK5R", ("b1", "a1"), "2KR3R"),
        ("RK5R", ("b1", "c1"), "R1K4R"),  # a plain step
    ],
)
def test_castling(rank, clicks, after):
    board = Board(f"4k3/8/8/8/8/8/8/{rank} w KQ - 0 1")
    clicked(board, *clicks)
    assert board.fen().split()[0].endswith(f"/{after}")


@pytest.mark.parametrize("choice", ["n", "N", PieceKind.KNIGHT])
def test_a_promotion_waits_for_its_choice(choice):
    selection = clicked(Board(PROMOTING), "a7", "a8", "a7", "b8")
    assert selection.pending_promotion == Move("a7", "b8")
    assert selection.board.fen() == PROMOTING
    assert selection.promote(choice) == Move("a7", "b8", "n")
    assert selection.pending_promotion is None
    assert state(selection) == (None, [])
    assert selection.board.piece_at("b8").symbol() == "N"


@pytest.mark.parametrize("choice", ["k", "p", "z", "", "qq", None, 5])
def test_a_refused_choice_keeps_waiting(choice):
    selection = clicked(Board(PROMOTING), "a7", "a8")
    with pytest.raises(PieceworksError if isinstance(choice, str) else TypeError):
        selection.promote(choice)
    assert selection.promote("q") == Move("a7", "a8", "q")


@pytest.mark.parametrize("square", ["a1", "e4", None])
def test_a_click_elsewhere_drops_a_promotion(square):
    selection = clicked(Board(PROMOTING), "a7", "a8", square)
    assert selection.pending_promotion is None
    with pytest.raises(MoveError, match="no promotion") as caught:
        selection.promote("q")
    assert not caught.value.verdict
    assert selection.board.fen() == PROMOTING


def test_custom_pieces():
    rules = Rules(PieceKind("nightrider", "s", Unlimited(Direction.KNIGHT)), promotions="s")
    selection = clicked(Board(PROMOTING, rules=rules), "a7", "a8")
    selection.promote("s")
    for square in ("h8", "h7", "a8"):
        selection.click(square)
    assert state(selection) == ("a8", ["d2", "c4", "g5", "b6", "e6", "c7"])


@pytest.mark.parametrize("turn", ["white", "black"])
@pytest.mark.parametrize("pieces", ["KB", "kb"])
def test_one_side_moves_freely_on_a_study_board(pieces, turn):
    board = Board.from_pieces(dict(zip(["d3", "b2"], pieces, strict=True)), turn, validate=False)
    selection = Selection(board)
    assert board.move_stack == []
    for source, target in [("b2", "h8"), ("d3", "d4"), ("h8", "e5")]:
        selection.click(source)
        assert selection.click(target) == Move(source, target)
    assert sorted(square.name for square in board.piece_map()) == ["d4", "e5"]
    assert bool(board.turn) == pieces.isupper()


def test_taking_the_last_piece_starts_the_passing():
    board = Board.from_pieces({"a1": "R", "a8": "n"}, validate=False)
    clicked(board, "a1", "a8", "a8", "h8")
    assert [move.uci() for move in board.move_stack] == ["a1a8", "0000", "a8h8", "0000"]


def test_a_side_that_has_pieces_but_no_move_does_not_pass():
    board = Board("7k/5Q2/8/8/8/8/8/K7 b - - 0 1")
    assert state(clicked(board, "f7")) == (None, [])
    assert board.move_stack == []


def test_an_empty_board():
    board = Board.from_pieces({}, validate=False)
    assert state(clicked(board, "a1", "a2")) == (None, [])
    assert board.move_stack == []


def test_a_change_from_outside_drops_the_selection():
    board = Board()
    selection = clicked(board, "e2")
    board.push("d4")
    board.push("d5")
    assert state(selection) == (None, [])
    assert selection.click("e4") is None
    assert len(board.move_stack) == 2

    board = Board(PROMOTING)
    selection = clicked(board, "a7", "a8")
    board.push("Kb1")
    assert selection.pending_promotion is None
    with pytest.raises(MoveError):
        selection.promote("q")


def test_bad_input_keeps_the_selection():
    selection = clicked(Board(), "e2")
    with pytest.raises(PieceworksError):
        selection.click("e9")
    with pytest.raises(TypeError):
        selection.click(1.5)
    assert repr(selection) == "<Selection: e2 to e3 e4>"
    with pytest.raises(TypeError, match="board"):
        Selection(chess.Board())
