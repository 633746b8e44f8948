"""Verdicts, and that asking never changes a board."""

import contextlib
import pickle
import random

import pytest
from hypothesis import strategies as st
from hypothesis_support import examples
from pieceworks import (
    STARTING_FEN,
    Board,
    Move,
    MoveError,
    PieceKind,
    Reason,
    Rules,
    Strategy,
    testing,
)

ROOKS = "3rk3/8/8/8/8/8/8/R3K2R w KQ - 0 1"
PAWN = "7k/1P6/8/8/8/8/8/K7 w - - 0 1"
REFUSALS = [
    (STARTING_FEN, "hello", "unreadable", ""),
    (STARTING_FEN, "Sf3", "unreadable", ""),
    ("4k3/8/8/8/8/5N2/8/1N2K3 w - - 0 1", "Nd2", "ambiguous", "b1 f3"),
    (STARTING_FEN, "e4e5", "no_piece", ""),
    (PAWN, "Qd4", "no_piece", ""),
    (STARTING_FEN, "e7e5", "wrong_turn", "e7"),
    (STARTING_FEN, "a1a1", "same_square", "a1"),
    (STARTING_FEN, "Nd2", "own_piece", "d2"),
    (STARTING_FEN, "e2e5", "wrong_shape", "e2"),
    (STARTING_FEN, "exd3", "wrong_shape", "e2"),
    (STARTING_FEN, "Nf6", "wrong_shape", "b1 g1"),
    (STARTING_FEN, "Bc4", "blocked", "e2"),
    (STARTING_FEN, "a1a8", "blocked", "a2"),
    ("4k3/8/8/4p3/4P3/8/8/4K3 w - - 0 1", "e5", "blocked", "e5"),
    ("4k3/8/8/8/8/4n3/4P3/4K3 w - - 0 1", "e4", "blocked", "e3"),
    (PAWN, "b8", "promotion_missing", "b7"),
    (PAWN, "b8=K", "promotion_invalid", "b7"),
    (STARTING_FEN, "e2e4q", "promotion_invalid", "e2"),
    (ROOKS, "Kd2", "into_check", "d8"),
    ("4k3/8/8/8/8/8/8/r3K3 w - - 0 1", "Kf1", "into_check", "a1"),
    ("4k3/8/8/b7/8/2N5/8/4K3 w - - 0 1", "Ne2", "pinned", "a5"),
    ("7k/8/8/K1pP3r/8/8/8/8 w - c6 0 2", "dxc6", "pinned", "h5"),
    ("4r1k1/8/8/8/8/8/8/R3K3 w - - 0 1", "Ra2", "still_in_check", "e8"),
    ("4r1k1/8/8/8/8/8/8/R3K3 w - - 0 1", "--", "still_in_check", "e8"),
    ("4k3/8/8/8/8/8/8/R3K2R w Q - 0 1", "O-O", "no_castling_right", ""),
    ("4k3/8/8/8/8/8/8/R3K2R w Q - 0 1", "e1g1", "no_castling_right", ""),
    ("4k3/8/8/8/8/8/8/RN2K3 w Q - 0 1", "O-O-O", "castling_blocked", "b1"),
    (STARTING_FEN, "e1g1", "castling_blocked", "f1 g1"),
    ("4r1k1/8/8/8/8/8/8/R3K2R w KQ - 0 1", "O-O", "castling_out_of_check", "e8"),
    (ROOKS, "e1c1", "castling_through_check", "d8"),
    ("2r1k3/8/8/8/8/8/8/R3K3 w Q - 0 1", "O-O-O", "castling_into_check", "c8"),
    ("7k/8/8/8/8/8/8/qR1K4 w B - 0 1", "d1b1", "castling_into_check", "a1"),
]


@pytest.mark.parametrize(("fen", "move", "reason", "squares"), REFUSALS)
def test_reasons(fen, move, reason, squares):
    board = Board(fen)
    verdict = board.explain(move)
    assert (bool(verdict), verdict.legal, verdict.reason) == (False, False, reason)
    assert [square.name for square in verdict.squares] == squares.split()
    assert str(verdict).endswith(".")
    assert all(name in str(verdict) for name in squares.split())
    with pytest.raises(MoveError) as caught:
        board.push(move)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (str(error), error.verdict, error.verdict.board) == (str(verdict), verdict, board)


FAIRY = Rules(
    *(
        PieceKind(name, name[0], Strategy.from_betza(betza))
        for name, betza in {"cannon": "mRcpR", "grasshopper": "gQ", "horse": "nN"}.items()
    )
)
POCKETS = "4k3/8/8/8/8/8/8/R3K3[PN]"
HOPS = "k7/3p4/8/3p4/3P4/8/8/K2C1G1P"
VARIANT_REFUSALS = [
    ("koth", "8/8/8/4k3/8/8/8/4K3", "Ke2", "game_over", "", "the game is over, and Black has won"),
    ("3check", "4k3/8/8/8/8/8/8/4K2R w K - 3+0", "O-O", "game_over", "", "Black has won"),
    ("minixiangqi", "3k3/7/7/7/7/7/2K4", "Kb1", "out_of_region", "c1", "cannot leave the palace"),
    ("minixiangqi", "3k3/7/7/7/7/7/2K4", "Kd1", "facing_kings", "d7", "would face each other"),
    ("gardner", "k4/5/5/5/K3R", "Rf1", "off_board", "", "f1 is not on a board of 5x5"),
    ("shatranj", "r3k3/8/8/8/8/8/8/4K2R", "O-O", "no_castling_right", "", "have no castling"),
    ("antichess", "8/8/8/3p4/4P3/8/8/K7", "Ka2", "must_capture", "e4", "White must capture"),
    ("racing", "8/8/8/8/8/8/k7/6RK", "Rg2", "gives_check", "g1", "would give check"),
    ("racing", "8/8/8/8/8/8/k2N2R1/7K", "Nf3", "gives_check", "g2", "would give check"),
    ("atomic", "k7/8/8/8/8/8/n7/K7", "Kxa2", "explodes_king", "a1", "a king cannot capture"),
    ("atomic", "k7/8/8/8/8/8/n6R/K7", "Rxa2", "explodes_king", "a1", "would destroy the king"),
    ("atomic", "r6k/8/8/Nn5R/8/8/8/K7", "Rxb5", "into_check", "a8", "explosion would expose"),
    ("zh", POCKETS, "Q@e4", "not_in_pocket", "", "none in White's pocket"),
    ("zh", POCKETS, "N@a1", "drop_invalid", "a1", "in the way"),
    ("zh", POCKETS, "@a8", "drop_invalid", "", "a pawn cannot be dropped on the last rank"),
    ("zh", POCKETS, "@b1", "drop_invalid", "", "a pawn cannot be dropped on the first rank"),
    ("zh", POCKETS, "X@b1", "unreadable", "", "no piece has the letter X"),
    ("zh", "4r2k/8/8/8/8/8/8/4K3[N]", "N@a3", "still_in_check", "e8", "still be in check"),
    ("chess", STARTING_FEN, Move.from_uci("N@f3"), "drop_invalid", "", "have no drops"),
    (FAIRY, HOPS, "Cxd7", "blocked", "d4 d5", "its screen is the pawn on d4"),
    (FAIRY, HOPS, "Gf3", "no_screen", "f1", "needs a screen to hop over"),
    (FAIRY, HOPS, "Gb1", "no_screen", "d1", "lands just beyond its screen, the cannon on d1"),
    (FAIRY, "k7/8/3p4/8/8/8/8/K2C4", "Cxd6", "no_screen", "d1", "needs a screen"),
    (FAIRY, "k7/8/8/8/8/8/6P1/K5H1", "Hf3", "blocked", "g2", "leg is blocked by the pawn on g2"),
    (FAIRY, "4k3/8/8/8/8/3h4/3R4/4K3", "Ra2", "pinned", "d3", "pinned to the king by the horse"),
    (FAIRY, "k3c3/8/8/8/8/2N5/8/4K3", "Ne4", "into_check", "e8", "the screen for the cannon"),
    (FAIRY, "k3c3/8/4p3/8/4N3/8/8/4K3", "Nc3", "pinned", "e8", "e8, over the pawn on e6"),
    (FAIRY, "k3c3/8/4p3/8/8/8/8/3K4", "Ke1", "into_check", "e8", "e8, over the pawn on e6"),
]


@pytest.mark.parametrize(("rules", "fen", "move", "reason", "squares", "words"), VARIANT_REFUSALS)
def test_reasons_in_other_games(rules, fen, move, reason, squares, words):
    board = Board(fen, rules=rules, validate=False)
    with pytest.raises(MoveError, match=words) as caught:
        board.push(move)
    verdict = pickle.loads(pickle.dumps(caught.value)).verdict
    assert (verdict, verdict.board, verdict.reason) == (board.explain(move), board, reason)
    assert [square.name for square in verdict.squares] == squares.split()
    assert verdict.svg().startswith("<svg")


def test_every_reason_has_a_case():
    assert {row[2] for row in REFUSALS} | {row[3] for row in VARIANT_REFUSALS} == set(Reason)


def test_sentences():
    board = Board(ROOKS)
    assert str(board.castling("queen")) == (
        "White cannot castle queenside: the king would cross d1, which the rook on d8 attacks."
    )
    verdict = board.castling("king")
    assert (verdict.reason, verdict.move, verdict.squares) == (None, Move("e1", "g1"), [])
    assert board.castling("king", "black").reason == "no_castling_right"
    assert Board("r3k3/8/8/8/8/8/8/4K3 w q - 0 1").castling("queen", "black").move == Move(
        "e8", "c8"
    )


def test_probing_castling_leaves_the_queen_on_d1():
    board = Board("4k3/8/8/8/8/8/8/R2QK3 w Q - 0 1")
    before = board.fen(), board.key()
    assert board.castling("queen").reason == "castling_blocked"
    assert not board.would_be_in_check("e1", "c1")
    assert not board.is_legal("e1c1")
    assert board.piece_at("d1").symbol() == "Q"
    assert (board.fen(), board.key()) == before


def test_would_be_in_check():
    board = Board("2r1k3/8/8/b7/8/2N5/8/R3K3 w Q - 0 1")
    assert board.would_be_in_check("c3", "e4")
    assert not board.would_be_in_check("c3", "a5")
    assert not board.would_be_in_check("e1", "c1")
    assert board.would_be_in_check("e1", "c6")
    assert board.would_be_in_check("e8", "d5")
    with pytest.raises(MoveError, match="no piece on h4"):
        board.would_be_in_check("h4", "h5")


def positions():
    shuffled = st.integers(0, 959).map(lambda n: Rules(start=Board.from_chess960_pos(n).fen()))
    for strategy in (testing.boards, testing.positions):
        yield from examples(strategy(), 14) + examples(strategy(shuffled), 6)
    yield from (Board(row[0]) for row in REFUSALS if row[0] != STARTING_FEN)


def test_explain_agrees_with_is_legal_for_every_pair():
    pairs = [Move(a, b, letter) for a in range(64) for b in range(64) for letter in (None, "q")]
    for board in positions():
        explained = [(move, verdict.move) for move in pairs if (verdict := board.explain(move))]
        assert [move for move, _ in explained] == [move for move in pairs if board.is_legal(move)]
        expected = {move for move in board.legal_moves if move.promotion in (None, "q")}
        assert {canonical for _, canonical in explained} == expected


def test_no_query_and_no_refused_push_changes_a_board():
    rng = random.Random(1)
    for board in positions():
        before = pickle.dumps(board), board.fen(), board.key(), board.legal_moves
        moves = [Move(rng.randrange(64), rng.randrange(64)) for _ in range(30)]
        for move in [*board.legal_moves, *moves, "O-O", "O-O-O", "e1c1", "nonsense"]:
            questions = [board.explain, board.is_capture, board.is_castling, board.is_en_passant]
            questions += [board.gives_check, board.san, board.after]
            for ask in questions if board.is_legal(move) else [*questions, board.push]:
                with contextlib.suppress(MoveError):
                    ask(move)
        for square in board.piece_map():
            board.would_be_in_check(square, rng.randrange(64))
            board.moves_from(square).clear()
            board.is_pinned(board.turn, square)
        for color in ("white", "black"):
            board.castling("king", color), board.castling("queen", color)
        board.outcome(claim_draw=True), board.perft(2), board.move_stack.clear()
        assert (pickle.dumps(board), board.fen(), board.key(), board.legal_moves) == before
