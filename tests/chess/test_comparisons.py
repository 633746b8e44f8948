"""A value and what names it are never silently unequal."""

import copy
import itertools
import json
import operator
import pickle

import numpy as np
import pytest
from pieceworks import (
    STARTING_FEN,
    Board,
    Color,
    Direction,
    Move,
    Outcome,
    Piece,
    PieceKind,
    Reason,
    Rules,
    Square,
    Strategy,
    Termination,
)
from support import assert_comparing_advises, assert_unequal_to_unrelated

import chess

pytestmark = pytest.mark.filterwarnings("error")

CAMEL = PieceKind("camel", "c", Strategy.from_betza("C"))
PROMOTION = Move.from_uci("a7a8q")
NAMED = [
    (Move("e2", "e4"), "e2e4", r"Move.from_uci\('e2e4'\)"),
    (Move("e2", "e4"), "e4", r"board.parse_san\('e4'\), or ask board.is_legal\('e4'\)"),
    (Move("e1", "g1"), "0-0", "parse_san"),
    (Move("e2", "e4"), chess.Move.from_uci("e2e4"), "python-chess's .*from_uci"),
    (Square("e4"), "E4", r"Square\('e4'\)"),
    (Color.WHITE, "white", "write Color.WHITE$"),
    (Color.WHITE, "b", "write Color.BLACK$"),
    (PieceKind.PAWN, "Q", "PieceKind.QUEEN"),
    (PieceKind.PAWN, "pawn", "PieceKind.PAWN"),
    (PieceKind.KNIGHT, chess.KNIGHT, "PieceKind.KNIGHT"),
    (PieceKind.KING, np.int8(1), "PieceKind.PAWN"),
    (PieceKind.QUEEN, PROMOTION.promotion, "PieceKind.QUEEN"),
    (CAMEL, "camel", r"its \.name"),
    (Piece("P"), chess.PAWN, r"\.kind"),
    (Piece("P"), chess.Piece.from_symbol("P"), r"\.symbol"),
    (Piece("P"), "P", r"\.symbol"),
    (Piece(CAMEL, "white"), "C", r"\.symbol"),
    (PROMOTION.promotion, chess.QUEEN, "write 'q'"),
    (Move.from_uci("N@f3").drop, chess.KNIGHT, "write 'n'"),
    (Direction(1, 2), (1, 2), r"Direction\(1, 2\)"),
    (Board(rules="atomic").rules, "atomic", r"write Rules.variant\('atomic'\)"),
    (Board().rules, "King of the Hill", r"write Rules.variant\('kingofthehill'\)"),
    (Rules(CAMEL, name="Caravan"), "Caravan", r"use its \.name"),
    (Board(), STARTING_FEN, r"\.fen\(\)"),
    (Board(), chess.Board(), "from_python_chess"),
    (Board().explain("e5"), Reason.BLOCKED, r"\.reason"),
    (Outcome("checkmate", "white"), "1-0", r"\.result\(\)"),
    (Outcome("checkmate", "white"), "checkmate", r"\.termination"),
    (Termination.CHECKMATE, chess.Termination.CHECKMATE, "python-chess's"),
]


@pytest.mark.parametrize(("value", "name", "advice"), NAMED, ids=repr)
def test_comparing_with_a_name_says_what_to_write(value, name, advice):
    assert_comparing_advises(value, name, advice)
    for search in ([value].__contains__, [value].index, [value].count):
        with pytest.raises(TypeError, match=advice):
            search(name)
    with pytest.raises(TypeError):
        operator.lt(value, name)


def test_unrelated_values_are_unequal():
    assert_unequal_to_unrelated([value for value, _, _ in NAMED], 99)


def test_values_of_other_classes_are_unequal():
    values = [
        Move.null(),
        Square(5),
        Color.WHITE,
        PieceKind.PAWN,
        Piece("P"),
        Direction.NORTH,
        Board(),
    ]
    assert all(a != b for a, b in itertools.permutations(values, 2))
    for ours in (PieceKind.PAWN, Piece("P"), Move.null()):
        assert ours not in [0, True]


def test_colours_are_numbers():
    white, black = Color.WHITE, Color.BLACK
    assert white == 1 == white == 1.0 and black == False and white != black  # noqa: E712
    assert black < white <= 1 < 10**40 > white and sorted(Color) == [black, white]
    assert {1: "found"}[white] == "found" and white == Square(1) and Color("white") is white


def test_a_promotion_is_still_text():
    letter = PROMOTION.promotion
    assert (letter, hash(letter), repr(letter), json.dumps(letter)) == (
        "q",
        hash("q"),
        "'q'",
        '"q"',
    )
    assert letter != "n" and pickle.loads(pickle.dumps(letter)) == letter


@pytest.mark.parametrize(
    "clone",
    [
        lambda pieces: pieces,
        copy.copy,
        lambda pieces: pieces.copy(),
        lambda pieces: pickle.loads(pickle.dumps(pieces)),
    ],
)
def test_a_piece_map_takes_names(clone):
    board = Board().after("e4")
    pieces, theirs = clone(board.piece_map()), board.to_python_chess().piece_map()
    for index, name in enumerate(chess.SQUARE_NAMES):
        piece = Piece(theirs[index].symbol()) if index in theirs else None
        for key in (name, name.upper(), index, Square(name)):
            assert pieces.get(key) == piece
            found = {key in pieces, key in pieces.keys(), (key, piece) in pieces.items()}  # noqa: SIM118
            assert found == {piece is not None}
    assert pieces["e1"] == Piece("K") and "hello" not in pieces and None not in pieces
    with pytest.raises(KeyError, match="e2"):
        pieces["e2"]
    assert pieces == {square.name: piece for square, piece in pieces.items()} != {}
    assert repr(pieces) == repr(dict(pieces)) and repr(pieces.keys()) == repr(dict(pieces).keys())
    assert pieces.keys() & {28, 29} == {28} and next(reversed(pieces.items()))[0] == 63


def test_a_piece_map_is_edited_by_name():
    pieces = Board("4k3/8/8/8/8/8/8/R3K3 w - - 0 1").piece_map()
    pieces["d1"] = pieces.pop("a1")
    pieces.update(d1=Piece("Q"), h1=Piece("R"))
    pieces |= {"h2": Piece("P")}
    del pieces["h1"]
    assert pieces.setdefault("e1", None) == Piece("K") and set(map(type, pieces)) == {Square}
    assert Board.from_pieces(pieces).board_fen() == "4k3/8/8/8/8/8/7P/3QK3"


def test_a_pocket_takes_names():
    pocket = Board("4k3/8/8/8/8/8/8/4K3[NNP] w - - 0 1", rules="crazyhouse").pocket("white")
    for key in ("n", "N", "knight", chess.KNIGHT, PieceKind.KNIGHT, Piece("N")):
        assert key in pocket and pocket[key] == pocket.get(key) == 2
    assert PieceKind.QUEEN not in pocket and repr(pocket) == "{'n': 2, 'p': 1}"
