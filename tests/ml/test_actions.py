"""The four action layouts."""

import pickle
import random

import numpy as np
import pytest
from ml_support import KIWIPETE, PROMOTIONS, SHUFFLED, SIZES, sample_boards
from pettingzoo.classic.chess import chess_utils
from pieceworks import (
    ActionError,
    Board,
    Direction,
    Move,
    MoveError,
    PieceKind,
    PieceworksError,
    Rules,
    Unlimited,
)
from pieceworks.ml import ChessEnv, action_to_move, encode, move_to_action
from support import random_game, rows

import chess

every_layout = pytest.mark.parametrize("layout", SIZES)
two_step_layouts = pytest.mark.parametrize("layout", ["pgx", "pettingzoo", "searchless"])


def legal_indices(board, layout):
    return np.flatnonzero(encode([board], actions=layout).mask).tolist()


def assert_one_index_a_move(board, layout):
    indices = [move_to_action(board, move, layout) for move in board.legal_moves]
    assert sorted(indices) == legal_indices(board, layout)
    assert [action_to_move(board, index, layout) for index in indices] == board.legal_moves


@every_layout
def test_indices_match_the_projects_own_tables(layout):
    expected = {}
    for row in rows("actions.tsv"):
        # In two of the positions, the side not to move is in check.
        board, index = Board(row["fen"], validate=False), int(row[layout])
        assert move_to_action(board, row["move"], layout) == index
        assert action_to_move(board, index, layout).uci() == row["move"]
        expected.setdefault(row["fen"], []).append(index)
    for fen, indices in expected.items():
        assert legal_indices(Board(fen, validate=False), layout) == sorted(indices)


def test_pettingzoo_indices_equal_pettingzoos():
    for board in sample_boards():
        theirs = chess.Board(board.fen())
        indices = chess_utils.legal_moves(theirs)
        assert legal_indices(board, "pettingzoo") == sorted(indices)
        for index in indices:
            move = chess_utils.action_to_move(theirs, index, int(not theirs.turn))
            assert action_to_move(board, index, "pettingzoo").uci() == move.uci()


@every_layout
def test_every_legal_move_has_one_index(layout):
    for board in sample_boards():
        assert_one_index_a_move(board, layout)


@every_layout
@pytest.mark.parametrize(
    "board",
    [
        Board(KIWIPETE),
        Board(KIWIPETE, chess960=True),
        Board(KIWIPETE.replace(" w ", " b ")),
        Board(PROMOTIONS),
        Board("3rk3/R1P5/8/8/8/8/8/4K3 w - - 0 1"),
        Board("P6p/8/8/8/8/8/8/P5Qp w - - 0 1", validate=False),
    ],
    ids=Board.fen,
)
def test_every_other_index_is_refused_with_a_verdict(board, layout):
    assert_one_index_a_move(board, layout)
    for index in {*range(-1, SIZES[layout] + 1), 2**70} - set(legal_indices(board, layout)):
        with pytest.raises(ActionError) as caught:
            action_to_move(board, index, layout)
        assert not caught.value.verdict.legal


def test_refusals_say_why():
    with pytest.raises(ActionError, match="outside the lc0 layout, 0 to 1857"):
        action_to_move(Board(), 1858)
    with pytest.raises(ActionError, match="stands for no move"):
        action_to_move(Board(), 0, "pgx")
    with pytest.raises(ActionError, match=r"e1g1, but .* as action 103"):
        action_to_move(KIWIPETE, 102)
    with pytest.raises(ActionError) as caught:
        action_to_move(Board(), 103 - 4)
    assert pickle.loads(pickle.dumps(caught.value)).verdict == caught.value.verdict
    with pytest.raises(MoveError) as caught:
        move_to_action(Board(), "e2e5")
    assert caught.value.verdict.reason == "wrong_shape"


def test_argument_forms():
    board = Board()
    forms = [Move("g1", "f3"), "g1f3", "Nf3"]
    assert {move_to_action(board, move) for move in forms} == {159}
    assert move_to_action(board=board.fen(), move="Nf3", actions="lc0") == 159
    assert action_to_move(board, np.int16(159)) == action_to_move(board, np.array(159)) == forms[0]
    for index in (159.0, "159", None, True):
        with pytest.raises(TypeError):
            action_to_move(board, index)
    with pytest.raises(TypeError, match=r"chess\.Board"):
        move_to_action(chess.Board(), "e4")
    with pytest.raises(PieceworksError, match=r"lc0.*pgx.*pettingzoo.*searchless.*alphazero"):
        move_to_action(board, "e4", "alphazero")


@every_layout
def test_the_null_move_has_no_index(layout):
    with pytest.raises(ActionError, match="null move"):
        move_to_action(Board(), Move.null(), layout)


def test_lc0_expresses_all_of_chess960():
    rng, castlings = random.Random(0), 0
    starts = [Board(SHUFFLED), *(Board.from_chess960_pos(n) for n in range(0, 960, 40))]
    for start in starts:
        for board, _ in random_game(start, rng, 60):
            assert_one_index_a_move(board, "lc0")
            castlings += any(map(board.is_castling, board.legal_moves))
    assert castlings > 20


@two_step_layouts
def test_chess960_castling_without_an_index_is_refused(layout):
    board = Board(SHUFFLED)
    with pytest.raises(ActionError, match=r"Chess960 castling.*b1.*a1.*lc0"):
        move_to_action(board, "O-O-O", layout)
    with pytest.raises(ActionError, match=r"row 1: .*Chess960") as caught:
        encode([Board(), SHUFFLED], actions=layout)
    assert caught.value.index == 1
    with pytest.raises(ActionError, match="Chess960"):
        ChessEnv(1, actions=layout, start=Board.from_chess960_pos(0))
    assert action_to_move(board, move_to_action(board, "Kc1", layout), layout) == Move("b1", "c1")
    onto_rook = move_to_action("k7/8/8/8/8/8/8/1K6 w - - 0 1", "Ka1", layout)
    with pytest.raises(ActionError, match="Chess960"):
        action_to_move(board, onto_rook, layout)


@every_layout
def test_chess960_castling_from_the_usual_squares_has_the_usual_index(layout):
    assert legal_indices(Board(KIWIPETE, chess960=True), layout) == legal_indices(KIWIPETE, layout)


@pytest.mark.parametrize("letter", "nz")
def test_custom_pieces_are_refused(letter):
    board = Board(rules=Rules(PieceKind("nightrider", letter, Unlimited(Direction.KNIGHT))))
    for call in (
        lambda: move_to_action(board, "e2e4"),
        lambda: action_to_move(board, 322),
        lambda: encode([board]),
        lambda: ChessEnv(1, start=board),
    ):
        with pytest.raises(ActionError, match="custom"):
            call()


def test_standard_pieces_under_other_names_are_standard():
    horse = PieceKind("horse", "n", PieceKind.KNIGHT.strategy, 3.25)
    assert legal_indices(Board(rules=Rules(horse)), "lc0") == legal_indices(Board(), "lc0")
