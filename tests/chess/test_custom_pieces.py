"""User-defined pieces. The comparison with make-and-test on random strategies is a Rust test."""

import pickle
import random
import string
from concurrent.futures import ThreadPoolExecutor

import pytest
from pieceworks import (
    STARTING_FEN,
    Board,
    Direction,
    FenError,
    Limited,
    Move,
    Pawn,
    Piece,
    PieceKind,
    Rules,
    RulesError,
    Square,
    Unlimited,
)
from support import needed, python, random_game, rows

N, NE, NW = Direction.NORTH, Direction.NORTHEAST, Direction.NORTHWEST
ROOK, BISHOP = Unlimited(Direction.ORTHOGONAL), Unlimited(Direction.DIAGONAL)
KNIGHT, KING = Limited(Direction.KNIGHT), Limited(Direction.ORTHOGONAL + Direction.DIAGONAL)
AMAZON = PieceKind("amazon", "a", ROOK | BISHOP | KNIGHT, value=12)


def rules(promotions="qrbn", **strategies):
    kinds = [PieceKind(f"piece {letter}", letter, moves) for letter, moves in strategies.items()]
    return Rules(*kinds, promotions=promotions)


VARIANTS = {
    "almost": rules("crbn", c=ROOK | KNIGHT),
    "amazon": Rules(AMAZON, promotions="arbn"),
    "nightrider": rules(n=Unlimited(Direction.KNIGHT)),
    "hoppelpoppel": rules(
        n=KNIGHT.moves_only() | BISHOP.attacks_only(), b=BISHOP.moves_only() | KNIGHT.attacks_only()
    ),
    "knightmate": rules("mqrb", k=KNIGHT, m=KING),
    "asean": rules(
        b=Limited((*Direction.DIAGONAL, N)),
        q=Limited(Direction.DIAGONAL),
        p=Pawn([N], [NE, NW], None),
    ),
}


def test_published_perft_counts():
    suite = rows("perft/fairy.tsv")
    assert {row["variant"] for row in suite} == set(VARIANTS)
    for row in suite:
        board = Board(row["fen"], rules=VARIANTS[row["variant"]])
        assert board.perft(int(row["depth"])) == int(row["nodes"]), row


@pytest.mark.parametrize("variant", VARIANTS)
def test_random_games_agree_with_pyffish(variant):
    pyffish = needed("pyffish")
    for seed in range(2):
        board = Board(pyffish.start_fen(variant), rules=VARIANTS[variant])
        for _, move in random_game(board, random.Random(seed), 120):
            fen = board.fen()
            assert sorted(map(str, board.legal_moves)) == sorted(
                pyffish.legal_moves(variant, fen, [])
            )
            following = pyffish.get_fen(variant, fen, [move.uci()])
            assert board.after(move).fen().split()[:3] == following.split()[:3]
            assert board.parse_san(board.san(move), strict=True) == move


def test_verdicts_use_the_name():
    board = Board("4k3/8/8/8/8/2a5/3N4/4K3 w - - 0 1", rules=VARIANTS["amazon"])
    assert str(board.explain("Nf3")).endswith("pinned to the king by the amazon on c3.")
    assert board.is_pinned("white", "d2")
    assert board.piece_at("c3") == Piece(AMAZON, "black")
    assert board.material("black") == 12


def test_a_rider_pins_and_is_blocked_off_the_queens_lines():
    board = Board("k7/8/8/2n5/8/3R4/8/4K3 w - - 0 1", rules=VARIANTS["nightrider"])
    assert board.is_pinned("white", "d3")
    assert board.moves_from("d3") == []
    assert board.explain("Rd4").squares == [Square("c5")]


def test_directions_turn_half_a_circle_for_black():
    lopsided = rules(x=Limited([(1, 2)]))
    board = Board("k7/8/3x4/8/8/3X4/8/K7 w - - 0 1", rules=lopsided)
    assert [board.attacks(name)[0].name for name in ("d3", "d6")] == ["e5", "c4"]


def test_a_king_that_steps_twice_castles_by_taking_its_rook():
    leaper = rules(k=Limited(Direction.ORTHOGONAL, 2))
    board = Board("4k3/8/8/8/8/8/8/4K2R w K - 0 1", rules=leaper)
    assert board.parse_san("O-O") == Move("e1", "h1")
    assert board.after("e1g1").fen().startswith("4k3/8/8/8/8/8/8/6KR b - ")


def test_en_passant_after_a_double_step_from_another_rank():
    board = Board("4k3/8/8/3p4/8/4P3/8/4K3 w - - 0 1", rules=rules(p=Pawn([N], [NE, NW], 3)))
    board.push("e5")
    assert Board(board.fen(), rules=board.rules).ep_square.name == "e4"
    assert board.after("dxe4").fen() == "4k3/8/8/8/4p3/8/8/4K3 w - - 0 2"


def test_a_pawn_that_goes_sideways_can_repeat():
    board = Board("4k3/p7/8/8/8/8/P7/4K3 w - - 0 1", rules=rules(p=Limited([N, (1, 0), (-1, 0)])))
    for move in ["b2", "b7", "a2", "a7"] * 2:
        board.push(move)
    assert board.is_repetition(3)


@pytest.mark.parametrize(
    ("variant", "pieces", "insufficient"),
    [
        ("amazon", "KA6", False),
        ("amazon", "KN6", True),
        ("nightrider", "KN6", False),
        ("knightmate", "KB6", False),
        ("knightmate", "K7", True),
    ],
)
def test_insufficient_material_only_where_certain(variant, pieces, insufficient):
    board = Board(f"6k1/8/8/8/8/8/8/{pieces} b - - 0 1", rules=VARIANTS[variant])
    assert board.is_insufficient_material() == insufficient


def test_every_letter_at_once_and_thousands_of_moves():
    letters = [letter for letter in string.ascii_lowercase if letter not in "kp"]
    anywhere = Limited([(f, r) for f in range(-7, 8) for r in range(-7, 8) if f or r]).moves_only()
    many = rules("".join(letters), p=anywhere, **dict.fromkeys(letters, KNIGHT))
    board = Board("k7/8/8/8/PPPPPPPP/PPPPPPPP/PPPPPPPP/7K w - - 0 1", rules=many)
    assert len(many.kinds) == 26
    assert len(set(board.legal_moves)) == 24 * (7 * 24 + 24 + 7) + 1
    assert board.after("a2h8=Z").piece_at("h8").kind.name == "piece z"


def test_rules_live_side_by_side_across_threads():
    pyffish = needed("pyffish")

    def count(variant):
        return Board(pyffish.start_fen(variant), rules=VARIANTS[variant]).perft(4)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count, [*VARIANTS] * 3)) == [count(name) for name in VARIANTS] * 3


def test_a_board_pickles_into_another_process():
    board = Board(STARTING_FEN.replace("q", "a", 1), rules=VARIANTS["amazon"])
    list(random_game(board, random.Random(3), 30))
    script = f"import pickle; b = pickle.loads({pickle.dumps(board)!r})\n"
    script += "print(b.key(), b.perft(3), b.pop())"
    assert python("-c", script).stdout.split() == [
        str(board.key()),
        str(board.perft(3)),
        str(board.pop()),
    ]


@pytest.mark.parametrize(
    ("define", "cause"),
    [
        (lambda: Rules(AMAZON, PieceKind("archer", "A", KING)), "'a' is repeated"),
        (lambda: Direction(0, 0), "goes nowhere"),
        (lambda: Limited([(12, 0)]), "does not fit"),
        (lambda: Limited([N], 0), "at least 1, not 0"),
        (lambda: Limited([N], -(10**40)), "at least 1"),
        (lambda: Pawn([N], [NE], 11), "start_rank"),
        (lambda: PieceKind("x", "xy", KING), "one letter"),
        (lambda: PieceKind("x", "é", KING), "one letter"),
        (lambda: PieceKind(" ", "x", KING), "name"),
        (lambda: PieceKind("x", "x", KING, float("nan")), "finite"),
        (lambda: Rules(promotions="qa"), "'a', an unknown piece"),
        (lambda: Rules(promotions="qk"), "neither a king"),
        (lambda: Rules(promotions="qq"), "repeats"),
        (lambda: Rules(promotions=""), "empty"),
        (lambda: rules(p=Pawn([N], [NE], 6)), "en passant .* promotion"),
        (lambda: rules(p=Pawn([Direction.EAST], [NE], 2)), "en passant .* forward"),
    ],
)
def test_definitions_that_cannot_work(define, cause):
    with pytest.raises(RulesError, match=cause):
        define()


def test_a_letter_that_the_rules_lack():
    with pytest.raises(FenError, match="'C', which is not a piece"):
        Board("4k3/8/8/8/8/8/8/C3K3 w - - 0 1", rules=VARIANTS["amazon"])
