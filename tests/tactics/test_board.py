"""Known positions, other rules and bad input."""

import pickle

import pytest
from pieceworks import Board, MoveError, Pawn, PieceKind, Pin, Rules, RulesError, Strategy

CANNON = Rules(PieceKind("cannon", "c", Strategy.from_betza("mRcpR"), value=4))
HORSE = Rules(PieceKind("horse", "n", Strategy.from_betza("nN"), value=3))
AMAZON = Rules(PieceKind("amazon", "q", Strategy.from_betza("QN"), value=12))


@pytest.mark.parametrize(
    ("fen", "move", "motifs"),
    [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w", "Ra8#", ["backRankMate"]),
        ("6rk/6pp/8/6N1/8/8/8/4K3 w", "Nf7#", ["smotheredMate"]),
        ("7k/R7/5N2/8/8/8/8/4K3 w", "Rh7#", ["arabianMate"]),
        ("8/4N1pk/8/8/8/R7/8/4K3 w", "Rh3#", ["anastasiaMate"]),
        ("2kr4/3n4/8/8/5B2/8/4B3/4K3 w", "Ba6#", ["bodenMate"]),
        ("7k/7p/8/3B4/8/6B1/8/4K3 w", "Be5#", []),
        ("R7/4kp2/4pN2/4P3/8/8/8/4K3 w", "Re8#", ["hookMate"]),
        ("r3k3/8/8/3N4/8/8/8/4K3 w", "Nc7+", ["fork"]),
        ("r2bk3/8/8/3N4/8/8/8/4K3 w", "Nc7+", ["sacrifice"]),
        (
            "4k3/8/8/8/4N3/8/8/K3R3 w",
            "Nf6+",
            ["discoveredAttack", "discoveredCheck", "doubleCheck"],
        ),
        ("5k2/8/8/8/8/8/8/4K2R w K", "O-O+", []),
        ("4k3/8/8/8/8/8/8/4K3 w", "--", []),
    ],
)
def test_motifs(fen, move, motifs):
    board = Board(fen)
    assert board.motifs(move) == motifs


def names(squares):
    return " ".join(square.name for square in squares)


def pins(board):
    return [names(pin) for pin in board.pins("black")]


def test_a_pinned_piece_wins_nothing():
    board = Board("4k3/4n3/8/8/8/1B6/8/K3R3 w")
    assert (board.motifs("Bd5"), board.after("Bd5").hanging("white")) == ([], [])


def test_a_pawn_hangs_en_passant():
    assert names(Board("4k3/8/8/8/3p4/8/4P3/4K3 w").after("e4").hanging("white")) == "e4"


def test_other_pieces():
    screens = pins(Board("4k3/4n3/4b3/8/8/8/8/K3C3 w", rules=CANNON))
    assert screens == ["e1 e6 e8", "e1 e7 e8"]
    assert pins(Board("4k3/8/3r4/3N4/8/8/8/K7 w", rules=HORSE)) == []
    assert pins(Board("4k3/3r4/3N4/8/8/8/8/K7 w", rules=HORSE)) == ["d6 d7 e8"]
    assert Board("r3k3/8/8/8/8/8/8/2Q3K1 w", rules=AMAZON).motifs("Qc7+") == ["fork"]
    assert Board("4k3/3p4/8/8/8/8/8/3Q2K1 w", rules=AMAZON).see("Qxd7+") == -11


@pytest.mark.parametrize(("rules", "cause"), [("atomic", "explodes"), ("antichess", "compulsory")])
def test_exchanges_can_be_meaningless(rules, cause):
    board = Board(rules=rules)
    for ask, argument in [
        (board.see, "e4"),
        (board.hanging, "white"),
        (board.motifs, "e4"),
        (board.themes, ["e4"]),
    ]:
        with pytest.raises(RulesError, match=cause):
            ask(argument)
    assert board.pawn_structure("white").islands == 1


def test_pins_and_pawns_can_be_meaningless():
    with pytest.raises(RulesError, match="compulsory"):
        Board(rules="antichess").pins("white")
    berolina = Rules(PieceKind("berolina", "p", Pawn([(1, 1), (-1, 1)], [(0, 1)], 2)))
    with pytest.raises(RulesError, match="pawns"):
        Board(rules=berolina).pawn_structure("white")
    assert pins(Board("4k3/4n3/8/8/8/8/8/K3R3 w", rules="atomic")) == ["e1 e7 e8"]
    assert pins(Board("3Kk3/4n3/8/8/8/8/8/4R3 w", rules="atomic")) == []


def test_bad_moves_are_refused_and_nothing_changes():
    board = Board().after("e4")
    for ask in (board.see, board.motifs):
        with pytest.raises(MoveError):
            ask("e4")
    with pytest.raises(MoveError, match="move 1"):
        board.themes(["e5", "e5"])
    with pytest.raises(TypeError, match="a list of moves"):
        board.themes("e5")
    assert board.themes([]) == []
    assert len(board.move_stack) == 1


def test_a_recapture_takes_no_hanging_piece():
    board = Board("3rk3/8/8/8/8/8/8/3RK3 b")
    assert "hangingPiece" not in board.after("Rxd1+").themes(["Kxd1"])
    assert "hangingPiece" in board.after("Rd2").themes(["Kxd2"])


def test_results_are_values():
    board = Board("4k3/4n3/8/8/8/8/P7/K3R3 w")
    (pin,), structure = board.pins("black"), board.pawn_structure("white")
    assert type(pin) is Pin and pin.behind.name == "e8" and "pinner=" in repr(pin)
    assert pickle.loads(pickle.dumps([pin, structure])) == [pin, structure]


def test_a_kind_that_was_given_no_value_is_worth_what_its_moves_suggest():
    amazon = PieceKind("amazon", "a", Strategy.from_betza("QN"))
    board = Board("4k3/8/8/3a4/8/8/8/3R3K w", rules=Rules(amazon))
    assert 11 <= board.see("Rxd5") <= 14
    assert [square.name for square in board.hanging("black")] == ["d5"]
    assert board.material("black") == 0
