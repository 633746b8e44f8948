"""Games that users design: hoppers, lame leaps, Betza, sizes and compositions. The comparison with
a naive generator is a Rust test."""

import pickle
import random

import pieceworks
import pytest
from pieceworks import (
    Board,
    Direction,
    FenError,
    Hopper,
    Limited,
    Pawn,
    PieceKind,
    Rules,
    RulesError,
    Strategy,
    Unlimited,
)
from support import needed, python, random_game, rows

AROUND = Direction.ORTHOGONAL + Direction.DIAGONAL
BEROLINA = PieceKind("berolina", "p", Pawn([(1, 1), (-1, 1)], [(0, 1)], 2))
SLOW_PAWN = PieceKind("pawn", "p", Pawn([(0, 1)], [(1, 1), (-1, 1)], None))
ARRAY = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"


def kind(letter, betza, name=None):
    return PieceKind(name or f"piece {letter}", letter, Strategy.from_betza(betza))


FAIRY = {
    "lame": Rules(kind("n", "nN")),
    "elephant8": Rules(kind("b", "nA")),
    "cannon8": Rules(kind("c", "mRcpR"), promotions="qrbnc"),
    "berolina": Rules(BEROLINA),
    "grasshopper": Rules(kind("g", "gQ"), SLOW_PAWN, promotions="qrbng"),
}


def test_published_perft_counts():
    suite = rows("variants/fairy.tsv")
    assert len(suite) > 50
    for row in suite:
        board = Board(row["fen"], rules=FAIRY.get(row["variant"], row["variant"]))
        assert board.perft(int(row["depth"])) == int(row["nodes"]), row


def define_in_pyffish(name, parent, **options):
    pyffish = needed("pyffish")
    lines = [f"[{name}:{parent}]", *(f"{key} = {value}" for key, value in options.items())]
    pyffish.load_variant_config("\n".join(lines) + "\n")
    assert name in pyffish.variants()


def assert_same_games(rules, variant, seed, plies=40):
    pyffish = needed("pyffish")
    start = rules.start
    for board, _ in random_game(Board(rules=rules), random.Random(seed), plies):
        played = [move.uci() for move in board.move_stack]
        assert sorted(map(str, board.legal_moves)) == sorted(
            pyffish.legal_moves(variant, start, played)
        ), board


@pytest.mark.parametrize("name", ["gardner", "losalamos", "shatranj", "berolina"])
def test_known_games_agree_with_pyffish(name):
    for seed in range(3):
        assert_same_games(FAIRY.get(name) or Rules.variant(name), name, seed)


def test_both_en_passant_squares_are_named_as_pyffish_names_them():
    pyffish = needed("pyffish")
    for fen, move in [
        ("4k3/2p1p3/8/3P4/8/8/8/4K3 b - - 0 1", "e7c5"),
        ("4k3/8/8/8/3p4/8/2P1P3/4K3 w - - 0 1", "c2e4"),
    ]:
        board = Board(fen, rules=FAIRY["berolina"]).after(move)
        assert board.fen().split()[:4] == pyffish.get_fen("berolina", fen, [move]).split()[:4]
        assert Board(board.fen(), rules=board.rules) == board
    fen = "4k3/8/8/2pPp3/8/8/8/4K3 w - {} 0 1"
    left, right = (Board(fen.format(f"d6{pawn}"), rules=board.rules) for pawn in ["c5", "e5"])
    assert left.key() != right.key() and left.ep_square.name == "d6"
    assert left.after("d5d6").fen() == "4k3/8/3P4/4p3/8/8/8/4K3 b - - 0 1"
    with pytest.raises(FenError, match="two pawns could just have passed d6"):
        Board(fen.format("d6"), rules=board.rules)


# Fairy-Stockfish finds a check by looking back from the king, and has tables for only some riders,
# so the pieces here are those that it plays soundly.
PIECES = ["QN", "RN", "BN", "WF", "C", "Z", "FA", "WD", "NN", "nN", "nA", "mRcpR", "mBcpB", "gQ"]
PIECES += ["fFvW", "mNcB", "R2", "fhNbW", "pR", "fRB3"]
PARENTS = {"chess": "chess", "crazyhouse": "crazyhouse", "kingofthehill": "kingofthehill"}
PARENTS |= {"antichess": "antichess", "atomic": "atomic"}


@pytest.mark.parametrize(
    "seed", [*range(15), *(pytest.param(n, marks=pytest.mark.slow) for n in range(15, 200))]
)
def test_random_compositions_agree_with_pyffish(seed):
    rng = random.Random(seed)
    base, (x, y) = list(PARENTS)[seed % 5], rng.sample(PIECES, 2)
    files, ranks = (
        rng.choice([(8, 8), (8, 8), (6, 7), (7, 6)]) if base != "kingofthehill" else (8, 8)
    )
    back = "rxyqkyxr" if files == 8 else "rxykyxr"[:files]
    empty = [str(files)] * (ranks - 4)
    placement = "/".join([back, "p" * files, *empty, "P" * files, back.upper()])
    castling = files == 8 and base != "antichess"
    start = f"{placement} w {'KQkq' if castling else '-'} - 0 1"
    rules = Rules(
        kind("x", x), kind("y", y), promotions="qx", base=base, size=(files, ranks), start=start
    )
    define_in_pyffish(
        f"design{seed}",
        PARENTS[base],
        customPiece1=f"x:{x}",
        customPiece2=f"y:{y}",
        promotionPieceTypes="qx",
        maxFile="abcdefgh"[files - 1],
        maxRank=ranks,
        promotionRegionWhite=f"*{ranks}",
        doubleStepRegionBlack=f"*{ranks - 1}",
        castling=str(castling).lower(),
        startFen=rules.start,
    )
    assert_same_games(rules, f"design{seed}", seed)


DIRECTIONS = ["", "f", "b", "l", "r", "v", "s", "fb", "fl", "br", "fs", "bs", "fh", "bh", "fflr"]
OBLIQUE = ["lf", "rb", "lv", "rv", "lh", "rh", "hl", "hr", "ffbs"]


@pytest.mark.parametrize(
    "atom", ["W", "F", "D", "A", "N", "C", "J", "H", "G", "K", "R3", "Q", "NN"]
)
def test_betza_is_read_as_pyffish_reads_it(atom):
    pyffish = needed("pyffish")
    fen = "7k/8/8/8/3X4/8/8/K7 w - - 0 1"
    for directions in DIRECTIONS + (OBLIQUE if atom[0] in "NCJF" else []):
        text = f"m{directions}{atom}"
        name = f"betza{text.encode().hex()}"
        define_in_pyffish(name, "chess", customPiece1=f"x:{text}")
        ours = Board(fen, rules=Rules(kind("x", text))).legal_moves
        assert sorted(map(str, ours)) == sorted(pyffish.legal_moves(name, fen, [])), text


@pytest.mark.parametrize(
    ("text", "strategy"),
    [
        ("QN", PieceKind.QUEEN.strategy | PieceKind.KNIGHT.strategy),
        ("K", PieceKind.KING.strategy),
        ("C", Limited(Direction(1, 3).symmetric())),
        ("NN", Unlimited(Direction.KNIGHT)),
        ("R4", Limited(Direction.ORTHOGONAL, 4)),
        ("nN", Limited(Direction.KNIGHT, lame=True)),
        ("nAA", Limited(Direction(2, 2).symmetric(), 5, lame=True)),
        ("gQ", Hopper(AROUND, 1)),
        ("pB2", Hopper(Direction.DIAGONAL, span=2)),
        (
            "mRcpR",
            PieceKind.ROOK.strategy.moves_only() | Hopper(Direction.ORTHOGONAL).attacks_only(),
        ),
        ("mfWcfF", SLOW_PAWN.strategy),
    ],
)
def test_betza_both_ways(text, strategy):
    assert Strategy.from_betza(text) == strategy and strategy.betza() == text
    assert hash(Strategy.from_betza(text)) == hash(strategy)
    copy = pickle.loads(pickle.dumps(strategy))
    assert eval(repr(strategy), vars(pieceworks)) == copy == strategy and type(copy) is type(
        strategy
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ifmnD", "'i' is not supported"),
        ("RXB", "'X' is not supported"),
        ("R N", "' ' is not supported"),
        ("R10", "'0' is not supported"),
        ("(1,2)", r"'\(' is not supported"),
        ("Né", "'é' is not supported"),
        ("Rmf", "'mf' is followed by no atom"),
        ("npR", "both hops and is lame"),
        ("hN", "pick no step"),
        ("", "empty"),
        ("W" * 10**6, "longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_betza_that_cannot_be_read(text, cause):
    with pytest.raises(RulesError, match=cause):
        Strategy.from_betza(text)


def test_symmetric():
    assert Direction(2, -1).symmetric() == Direction.KNIGHT
    assert Direction.WEST.symmetric() == Direction.ORTHOGONAL
    assert Direction.SOUTHWEST.symmetric() == Direction.DIAGONAL


def test_a_hopper_is_movable_wherever_a_screen_would_let_it():
    grasshopper = Hopper(AROUND, 1)
    assert [grasshopper.movable("a1", to) for to in ["a2", "a3", "h8", "b3"]] == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("define", "cause"),
    [
        (lambda: Hopper(AROUND, 0), "at least 1"),
        (lambda: PieceKind.PAWN.strategy.betza(), "double step"),
        (lambda: Limited([(4, 1)]).betza(), r"the step \(4,1\)"),
        (lambda: Limited([]).betza(), "cannot move"),
        (lambda: Rules(size=(13, 8)), "4 to 12 files"),
        (lambda: Rules(size=(5, 3)), "4 to 10 ranks"),
        (lambda: Rules(base="horde", size=(6, 6)), "needs a start of its own"),
        (lambda: Rules(size=(6, 6), start=ARRAY), "8 ranks instead of 6"),
        (lambda: Rules(size=(5, 4), start="r3k/5/5/R3K w Qq -"), "castling needs eight files"),
        (lambda: Rules(kind("c", "C"), start=f"c{ARRAY[1:]} w KQkq"), "with the letter r"),
        (lambda: Rules(start="4k3/8/8/8/8/8/4K3/R7_w_Q"), "lacks its king"),
        (lambda: Rules(base="antichess", start=f"{ARRAY} w KQkq"), "base has no castling"),
        (lambda: Rules(start="8/8/8/8/8/8/8/K7"), "Black has no king"),
        (lambda: Rules(start="k7/8/8/8/8/8/8/K6X"), "'X', which is not a piece"),
        (lambda: Rules(base="horde", start=ARRAY), "one side has a king"),
        (lambda: Rules(base="koth", size=(4, 4), start="3k/4/1K2/4"), "over already"),
        (
            lambda: Rules(
                kind("n", "NH"), kind("b", "HD"), base="racingkings", start="8/8/8/8/8/8/k2N3K/8"
            ),
            "in check",
        ),
        (lambda: Rules(base="atomic", promotions="k"), "neither a king"),
        (lambda: Rules(name="two\nlines"), "one line"),
        (lambda: Board.from_chess960_pos(1, rules="gardner"), "has none"),
        (
            lambda: Board.from_chess960_pos(0, rules=Rules(start="5k2/8/8/8/8/8/8/RNBQKBNR")),
            "start 0 cannot be used.* in check",
        ),
    ],
)
def test_designs_that_cannot_work(define, cause):
    with pytest.raises(RulesError, match=cause):
        define()


DESIGNS = [
    Rules.variant("shatranj"),
    Rules(kind("q", "QN", "amazon"), base="atomic"),
    Rules(kind("c", "C", "camel"), base="crazyhouse", start=f"{ARRAY}[Cc] w KQkq -", name="Oasis"),
    Rules(BEROLINA, base="horde", promotions="n"),
    Rules(base="antichess", size=(4, 4), start="rqkr/pppp/PPPP/RQKR"),
    Rules(
        base=Rules(kind("n", "gQ"), base="threecheck"),
        size=(8, 5),
        start="rn2k2r/pppppppp/8/PPPPPPPP/RN2K2R w KQkq -",
    ),
]


@pytest.mark.parametrize("rules", DESIGNS, ids=lambda rules: rules.name)
def test_a_design_is_a_value(rules):
    assert pickle.loads(pickle.dumps(rules)) == eval(repr(rules), vars(pieceworks)) == rules
    assert hash(Rules(base=rules)) == hash(rules) and DESIGNS.count(rules) == 1
    board = Board(rules=rules)
    list(random_game(board, random.Random(2), 12))
    script = f"import pickle; b = pickle.loads({pickle.dumps(board)!r})\n"
    script += "print(b.key(), b.perft(3), b.pop())"
    expected = [str(board.key()), str(board.perft(3)), str(board.pop())]
    assert python("-c", script).stdout.split() == expected


@pytest.mark.parametrize(
    ("fen", "options"),
    [
        ("8/8/8/3X3k/8/8/8/4K3", {}),
        ("7k/8/8/8/8/8/8/4K3[x]", {"base": "crazyhouse"}),
        ("7k/P7/8/8/8/8/8/4K3", {"promotions": "x"}),
    ],
)
def test_a_piece_that_tells_left_from_right_has_no_mirror_image(fen, options):
    with pytest.raises(RulesError, match="left rook tells left from right"):
        Board(fen, rules=Rules(kind("x", "lR", "left rook"), **options)).mirror()


@pytest.mark.parametrize("betza", ["fR", "sRbN", "mfWcfF", "fhnN", "vpR"])
def test_a_mirror_image_has_the_same_game(betza):
    rules = Rules(kind("n", betza), kind("x", "lR"), BEROLINA)
    for board, _ in random_game(Board(rules=rules), random.Random(1), 30):
        assert board.mirror().perft(2) == board.perft(2)
        assert board.mirror().mirror() == board


def test_castling_on_eight_files_and_fewer_ranks():
    board = Board("r3k2r/8/8/8/R3K2R w KQkq -", rules=DESIGNS[-1]).after("O-O").after("O-O-O")
    assert board.fen() == "2kr3r/8/8/8/R4RK1 w - - 3+3 2 2"


def test_chess960_starts_of_other_games():
    fens = [Board.from_chess960_pos(0, rules=name).fen() for name in ["horde", "antichess"]]
    assert fens[0] == Board(rules="horde").fen().replace("rnbqkbnr", "bbqnnrkr")
    assert fens[1] == "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w - - 0 1"
    assert Board.from_chess960_pos(0, rules=DESIGNS[2]).pocket("black") == {"c": 1}
