"""The value types, and the parts of Board that are not rules."""

import copy
import pickle
import random

import numpy as np
import pieceworks
import pytest
from pieceworks import (
    Board,
    Color,
    Direction,
    FenError,
    Limited,
    Move,
    MoveError,
    MoveType,
    Outcome,
    Pawn,
    Piece,
    PieceKind,
    PieceworksError,
    Reason,
    Rules,
    Square,
    Unlimited,
)
from support import python, random_game

ODD = (
    Unlimited([(1, 2)]).moves_only()
    | Limited(Direction.DIAGONAL, 3).attacks_only()
    | Pawn([], Direction.NORTH, None)
)
KIND = PieceKind('it\'s "odd"', "O", ODD, value=2.5)
VALUES = [
    Color.WHITE,
    MoveType.ATTACK,
    Reason.PINNED,
    Square("e4"),
    Direction(1, -2),
    Move("a7", "a8", "Q"),
    Move.null(),
    Move("a1", "a1"),
    PieceKind.PAWN,
    PieceKind.PAWN.strategy,
    ODD,
    ODD.moves_only(),
    KIND,
    Piece("n"),
    Piece(KIND, "black"),
    Rules(),
    Rules(KIND, promotions="oq"),
    Outcome("checkmate", "white"),
]


@pytest.mark.parametrize("value", VALUES, ids=repr)
def test_values_hash_pickle_and_evaluate_back(value):
    twins = [pickle.loads(pickle.dumps(value, protocol)) for protocol in range(6)]
    for twin in [*twins, eval(repr(value), vars(pieceworks)), copy.deepcopy(value)]:
        assert (twin, hash(twin), type(twin)) == (value, hash(value), type(value))
    assert VALUES.count(value) == 1


def test_values_are_frozen():
    for value, field in [(Square(0), "file"), (Move.null(), "promotion"), (KIND, "name")]:
        with pytest.raises(AttributeError):
            setattr(value, field, 1)


def test_color():
    assert (Color.WHITE, Color.BLACK, Color("white")) == (True, False, Color.WHITE)
    assert Color.WHITE.opposite is Color.BLACK
    assert f"{Board().turn} {Board().turn:d}" == "white 1"
    for white in [Color.WHITE, True, 1, "white", "W", np.int8(1), np.True_]:
        assert Board().king(white) == Square("e1")


def test_square():
    square = Square("e4")
    assert square is Square(28) is Square.at(4, 3) is Square(np.int64(28))
    assert (square.file, square.rank, square.index, square.name) == (4, 3, 28, "e4")
    assert square == 28 and 27 < square < Square("f4")
    assert {28: "x"}[square] == "x" and range(64)[square] == 28
    assert square.direction_to("h7") == Direction.NORTHEAST
    assert square.direction_to("c8") == Direction(-1, 2)
    assert square.direction_to("e4") is None
    assert square.distance_to("a3") == 4


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: Square("m1"), PieceworksError),
        (lambda: Square(120), PieceworksError),
        (lambda: Square(-(10**50)), PieceworksError),
        (lambda: Square.at(12, 0), PieceworksError),
        (lambda: Square(1.0), TypeError),
        (lambda: Move("e7", "e8", "queen"), MoveError),
        (lambda: Move.from_uci("e2"), MoveError),
        (lambda: Piece("X"), PieceworksError),
        (lambda: Piece(PieceKind.KING), TypeError),
        (lambda: Piece("N").movable("e4", "e4"), MoveError),
        (lambda: Board(None), TypeError),
        (lambda: Board().pop(), IndexError),
        (lambda: Board().push(None), TypeError),
        (lambda: Board().king("green"), PieceworksError),
        (lambda: Board().king(None), TypeError),
        (lambda: Board().attackers(Square("a1"), Color.WHITE), TypeError),
        (lambda: Board().castling("left"), PieceworksError),
        (lambda: Board.from_chess960_pos(960), PieceworksError),
        (lambda: Board.from_pieces({"a1": "K", 0: "k"}), FenError),
        (lambda: Board.from_pieces({"a1": "K", "a8": "X"}), FenError),
        (lambda: Board.from_pieces({"a1": "K", "a8": Piece(KIND, "white")}), FenError),
        (lambda: Board.from_pieces({"a1": "K", "h7": "q"}), FenError),
        (lambda: Board.from_pieces({}), FenError),
        (lambda: hash(Board()), TypeError),
    ],
)
def test_bad_arguments(call, error):
    with pytest.raises(error):
        call()


def test_movable_is_what_a_lone_piece_does_on_a_board():
    for symbol in "PNBRQKpnbrqk":
        piece = Piece(symbol)
        for source in range(8, 56):
            board = Board.from_pieces({source: piece}, piece.color, validate=False)
            others = [target for target in range(64) if target != source]
            moves = {move.to_square for move in board.legal_moves}
            assert {target for target in others if piece.movable(source, target)} == moves
            attacks = [
                target for target in others if piece.movable(source, target, MoveType.ATTACK)
            ]
            assert attacks == board.attacks(source)


def test_a_study_board():
    board = Board.from_pieces({"d3": "K", Square("b2"): Piece("B")})
    assert board.fen() == "8/8/8/8/8/3K4/1B6/8 w - - 0 1"
    assert (board.king("black"), board.material("white")) == (None, 3)
    board.push("Bh8")
    assert (board.legal_moves, board.push(Move.null())) == ([], Move.null())
    assert eval(repr(board), vars(pieceworks)) == board


def test_copies_and_pickles_keep_the_history_and_are_independent():
    board = Board.from_chess960_pos(3)
    moves = [move for _, move in random_game(board, random.Random(0), 60)]
    for twin in [
        board.copy(),
        copy.copy(board),
        copy.deepcopy(board),
        pickle.loads(pickle.dumps(board)),
    ]:
        assert (twin, twin.move_stack, twin.chess960) == (board, moves, True)
        assert twin.pop() == moves[-1]
        assert twin != board and twin.after(moves[-1]) == board


def test_keys_are_equal_exactly_for_repeated_positions():
    keys = {}
    for seed in range(30):
        for board, _ in random_game(Board(), random.Random(seed)):
            epd = board.fen().rsplit(" ", 2)[0]
            assert keys.setdefault(epd, board.key()) == Board(epd).key()
    assert len(set(keys.values())) == len(keys)
    tails = ["w KQ d6", "w KQ -", "w K -", "w - -", "b - -"]
    assert len({Board(f"4k3/8/8/3pP3/8/8/8/R3K2R {tail}").key() for tail in tails}) == len(tails)


def test_importing_loads_nothing_heavy():
    script = "import sys; old = {*sys.modules}; import pieceworks; print(*{*sys.modules} - old)"
    loaded = set(python("-c", script).stdout.split())
    assert "pieceworks" in loaded
    assert not loaded & {"numpy", "typing", "re", "dataclasses", "pieceworks.pgn"}
