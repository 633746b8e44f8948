"""New boards from old ones, EPD, and squares in sums, beside python-chess."""

import operator
import pickle
import random

import chess.polyglot
import numpy as np
import pytest
from pieceworks import (
    Board,
    Color,
    FenError,
    Move,
    MoveError,
    Piece,
    PieceKind,
    PieceworksError,
    Rules,
    Square,
)
from support import random_game, shared

import chess
import chess.variant

GAMES = ["chess", "crazyhouse", "atomic", "antichess", "horde", "kingofthehill", "3check"]
AFTER_D5 = Board("rnbqkbnr/ppp1pppp/8/3pP3/8/8/PPPP1PPP/RNBQKBNR w KQkq d6 0 3")


def pairs(game, seed):
    ours = Board.from_chess960_pos(seed * 97) if game == "960" else Board(rules=game)
    kind = chess.variant.find_variant("chess" if game == "960" else game)
    theirs = kind(ours.fen(), chess960=ours.chess960)
    for board, move in random_game(ours, random.Random(seed), 90):
        yield board, theirs
        theirs.push_uci(move.uci())


@pytest.mark.parametrize("game", [*GAMES, "racingkings", "960"])
def test_members_agree_with_python_chess(game):
    for ours, theirs in (pair for seed in range(3) for pair in pairs(game, seed)):
        assert (ours.board_fen(), ours.ply()) == (theirs.board_fen(), theirs.ply())
        assert (ours.castling_rights, ours.epd()) == (theirs.castling_xfen(), theirs.epd())
        assert ours.polyglot_key() == chess.polyglot.zobrist_hash(theirs)
        assert ours.mirror().fen() == theirs.mirror().fen()
        assert ours.mirror().mirror() == ours == ours.replace(validate=False)
        for kind in chess.PIECE_TYPES:
            white, black = (list(theirs.pieces(kind, color)) for color in chess.COLORS)
            assert ours.pieces(kind, "white") == white
            assert ours.pieces(chess.piece_symbol(kind)) == sorted(white + black)
        short, line = ours.copy(stack=5), theirs.move_stack[-5:]
        assert short == ours and list(map(str, short.move_stack)) == list(map(str, line))
        for _ in line:
            short.pop()
        assert short.variation_san(iter(line)) == theirs.copy(stack=5).root().variation_san(line)


def test_polyglot_heeds_a_capture_en_passant_that_is_illegal():
    board = Board("8/8/8/8/k2p3R/8/4P3/4K3 w - - 0 1").after("e4")
    key = chess.polyglot.zobrist_hash(board.to_python_chess())
    assert board.ep_square is None and key != Board(board.fen()).polyglot_key()
    short = board.copy(stack=False)
    for same in (board, short, board.replace(), pickle.loads(pickle.dumps(short))):
        assert same.polyglot_key() == key


def test_kinds_of_piece():
    board = Board()
    for kind in (PieceKind.KNIGHT, "n", "N", "knight", 2, np.int8(2)):
        assert board.pieces(kind, Color.BLACK) == [Square("b8"), Square("g8")]
    assert Board(rules="losalamos").pieces(chess.BISHOP) == []
    for kind in (0, 7, "z", "", "nn"):
        with pytest.raises(PieceworksError, match="not a kind"):
            board.pieces(kind)
    with pytest.raises(PieceworksError, match="not a kind"):
        Board(rules="shatranj").pieces(PieceKind.QUEEN)
    for swapped in (True, Color.WHITE, Square(1), None, Piece("P")):
        with pytest.raises(TypeError, match="PieceKind"):
            board.pieces(swapped)


def test_a_short_copy_forgets_and_the_board_does_not():
    board = Board()
    for san in ["Nf3", "Nf6", "Ng1", "Ng8"] * 2:
        board.push(san)
    assert [board.copy(stack=n).is_repetition() for n in (True, 99, 8, 7, False)] == [1, 1, 1, 0, 0]
    assert [len(board.copy(stack=n).move_stack) for n in (True, 1, 0)] == [8, 1, 0]
    assert pickle.loads(pickle.dumps(board.copy(stack=3))).move_stack == board.move_stack[-3:]
    with pytest.raises(PieceworksError, match="stack"):
        board.copy(stack=-1)
    with pytest.raises(MoveError, match="move 1"):
        board.variation_san(["e4", "e4"])
    assert len(board.move_stack) == 8


@pytest.mark.parametrize(
    ("changes", "tail"),
    [
        ({}, "w KQkq d6 0 3"),
        ({"turn": "black"}, "b KQkq - 0 3"),
        ({"ep_square": None}, "w KQkq - 0 3"),
        ({"ep_square": "d6", "castling": "Kq"}, "w Kq d6 0 3"),
        ({"castling": "-", "halfmove_clock": 7, "fullmove_number": 40}, "w - d6 7 40"),
        ({"pieces": {"h1": None, "a8": "r", "b2": Piece("n")}}, "w Qkq d6 0 3"),
        ({"pieces": {"e1": None, "d1": "K"}}, "w kq d6 0 3"),
        ({"pieces": {"d5": None}}, "w KQkq - 0 3"),
        ({"pieces": {"e7": "r"}}, "w KQkq d6 0 3"),
        ({"pieces": {"e7": "r", "e2": None, "b2": None}}, "w KQkq d6 0 3"),
    ],
)
def test_replace(changes, tail):
    before = AFTER_D5.fen()
    board = AFTER_D5.replace(**changes, validate=False)
    theirs = chess.Board(before)
    for name, piece in changes.get("pieces", {}).items():
        theirs.set_piece_at(chess.parse_square(name), piece and chess.Piece.from_symbol(str(piece)))
    if "e7" in changes.get("pieces", {}):  # the pawn is pinned to its file
        tail = tail.replace("d6", "-")
    assert board.fen() == f"{theirs.board_fen()} {tail}"
    assert board.key() == Board(board.fen(), validate=False).key()
    assert (AFTER_D5.fen(), board.move_stack, board.chess960) == (before, [], False)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"pieces": {"e1": None}}, "White has no king"),
        ({"pieces": {"a1": "P"}}, "back rank"),
        ({"pieces": {"a1": "Z"}}, "not a piece"),
        ({"pieces": {"a1": None, 0: None}}, "twice"),
        ({"pieces": {"h1": None}, "castling": "KQ"}, "no king and rook"),
        ({"castling": "X"}, "castling field"),
        ({"ep_square": "c6"}, "en passant"),
        ({"halfmove_clock": -1}, "halfmove_clock"),
        ({"fullmove_number": 0}, "fullmove_number"),
    ],
)
def test_replace_refuses(changes, cause):
    with pytest.raises(PieceworksError, match=cause):
        AFTER_D5.replace(**changes)


def test_replace_keeps_what_a_variant_adds():
    house = Board("4k3/8/8/8/8/8/Q~Q~6/4K3[Pn] w - - 0 1", rules="crazyhouse")
    assert house.replace(pieces={"a2": "R"}).fen().startswith("4k3/8/8/8/8/8/RQ~6/4K3[Pn] w")
    checks = Board("4k3/8/8/8/8/8/8/4K3 w - - 1+2 0 1", rules="threecheck")
    assert checks.replace(turn="black").fen().endswith("b - - 1+2 0 1")
    assert Board.from_chess960_pos(0).replace(pieces={"a1": None}).castling_rights == "KQkq"
    with pytest.raises(FenError, match="not on a board"):
        Board(rules="gardner").replace(pieces={"h8": "q"})
    full = Board(f"4k3/8/8/8/8/8/8/4K3[{'Q' * 126}] w - - 0 1", rules="crazyhouse")
    with pytest.raises(FenError, match="more than 128"):
        full.replace(pieces={"a1": "R"})


@pytest.mark.parametrize("name", ["sts", "wac"])
def test_public_epd_round_trips(name):
    for line in shared(f"epd/{name}.epd").read_text(encoding="utf-8").splitlines():
        (ours, found), (theirs, expected) = Board.from_epd(line), chess.Board.from_epd(line)
        assert ours.fen() == theirs.fen() and ours.epd(**found) == line.strip()
        assert {key: str(value) for key, value in found.items()} == {
            key: str(value) for key, value in expected.items()
        }


def test_every_kind_of_operand_reads_back_here_and_in_python_chess():
    e4, e5 = Move.from_uci("e2e4"), Move.from_uci("e7e5")
    operations = {
        "hmvc": 3,
        "fmvn": 9,
        "bm": [e4],
        "am": [],
        "pv": [e4, e5],
        "sm": e4,
        "noop": None,
    }
    operations |= {"id": 'a"b\\c\n;\t', "c0": "", "c1": "12", "ce": -3, "x": 1.5, "y": 1e300}
    line = Board().epd(**operations)
    board, found = Board.from_epd(line)
    assert found == operations and (board.halfmove_clock, board.fullmove_number) == (3, 9)
    assert str(chess.Board.from_epd(line)[1]) == str(operations)
    assert (
        Board()
        .epd(bm="e4 d2d4", am=e4, pv=iter(["e4", chess.Move.from_uci("e7e5")]))
        .endswith(" - bm e4 d4; am e4; pv e4 e5;")
    )


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("0 7 ;D1 20 ;D2 400", {"D1": 20, "D2": 400}),
        ("id WAC 001 ; c0 007; c1 e4", {"id": "WAC 001", "c0": "007", "c1": "e4"}),
        (r'tcri "a" "b"; c0 "C:\games"', {"tcri": ["a", "b"], "c0": "C:\\games"}),
        ("ce +5; x inf; y 1e3", {"ce": 5, "x": "inf", "y": 1000.0}),
        ("pv 1. e4 e5; bm e4, d4", {"pv": ["e2e4", "e7e5"], "bm": ["e2e4", "d2d4"]}),
    ],
)
def test_epd_as_people_write_it(text, found):
    moves = {key: list(map(Move.from_uci, found[key])) for key in found.keys() & {"pv", "bm"}}
    assert Board.from_epd(f" {Board().epd()} {text}\r\n")[1] == found | moves


@pytest.mark.parametrize(
    ("text", "error", "cause"),
    [
        ("bm e5;", MoveError, "operation bm"),
        ("pv e4 e4;", MoveError, "operation pv"),
        ('id "open', FenError, "closing quote"),
        ("id 1; id 2;", FenError, "twice"),
        ("hmvc -1;", FenError, "hmvc"),
        ("id 1; 8/8 x;", FenError, "opcode"),
        ("id x\n8/8/8/8/8/8/8/8 w - -", FenError, "several lines"),
    ],
)
def test_bad_epd(text, error, cause):
    with pytest.raises(error, match=cause):
        Board.from_epd(f"{Board().epd()} {text}")


@pytest.mark.parametrize(
    ("operations", "error"),
    [
        ({"bm": "e5"}, MoveError),
        ({"x": Move.from_uci("e7e5")}, MoveError),
        ({"bm": 3}, FenError),
        ({"a b": 1}, FenError),
        ({"x": float("nan")}, FenError),
        ({"fmvn": "x"}, FenError),
        ({"x": True}, TypeError),
        ({"x": b"text"}, TypeError),
    ],
    ids=str,
)
def test_what_would_not_read_back_is_not_written(operations, error):
    with pytest.raises(error):
        Board().epd(**operations)


@pytest.mark.parametrize("game", ["threecheck", "crazyhouse", "gardner"])
def test_epd_of_variants(game):
    board = Board(rules=Rules.variant(game))
    line = board.epd(bm=board.legal_moves)
    assert Board.from_epd(line, rules=game) == (board, {"bm": board.legal_moves})


SUMS = "add sub mul truediv floordiv mod lshift rshift and_ or_ xor pow divmod"


@pytest.mark.parametrize("name", SUMS.split())
def test_a_square_in_sums(name):
    operation = getattr(operator, name, divmod)
    for left, right in [(Square(28), 3), (28, Square(3)), (Square(28), Square(3))]:
        found = operation(left, right)
        assert (found, type(found)) == (operation(28, 3), type(operation(28, 3)))


def test_a_square_in_python_chess():
    square = Square("e4")
    assert (chess.square_rank(square), chess.square_file(square)) == (3, 4)
    assert (chess.square_mirror(square), chess.square_distance(square, Square("h8"))) == (36, 4)
    assert (-square, abs(square), ~square, sum([square, square])) == (-28, 28, -29, 56)
    assert len([0] * square) == 28 and (np.arange(2) + square).tolist() == [28, 29]
    with pytest.raises(TypeError):
        square + "1"
