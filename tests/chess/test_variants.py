"""The built-in variants, against public suites and python-chess."""

import csv
import io
import itertools
import pickle
import random

import chess.pgn
import pytest
from pieceworks import Board, FenError, Move, MoveError, Outcome, Rules, RulesError
from support import rows, shared

import chess
import chess.variant

LICHESS = {
    "crazyhouse": chess.variant.CrazyhouseBoard,
    "atomic": chess.variant.AtomicBoard,
    "antichess": chess.variant.AntichessBoard,
    "horde": chess.variant.HordeBoard,
    "kingofthehill": chess.variant.KingOfTheHillBoard,
    "threecheck": chess.variant.ThreeCheckBoard,
    "racingkings": chess.variant.RacingKingsBoard,
}
NAMES = ["chess", *LICHESS, "gardner", "losalamos", "shatranj"]


@pytest.mark.parametrize(
    "name", ["3check", "antichess", "atomic", "crazyhouse", "horde", "racingkings"]
)
def test_perft_suites(name):
    checked = 0
    for line in shared(f"variants/{name}.perft").read_text().splitlines():
        if line.startswith("epd "):
            board = Board(line[4:], rules=name)
        elif line.startswith("perft "):
            depth, nodes = map(int, line.split()[1:])
            assert board.perft(depth, threads=2) == nodes, (board, depth)
            checked += 1
    assert checked >= 6


def test_real_games():
    """python-chess only cuts the files into moves here. Reading them whole is tested with PGN."""

    class Words(chess.pgn.BaseVisitor):
        def __init__(self):
            self.words = []

        def begin_parse_san(self, board, san):
            self.words.append(san)

        def begin_variation(self):
            return chess.pgn.SKIP

        def result(self):
            return self.words

    expected = rows("variants/expected.tsv")
    assert len(expected) > 300
    for file, games in itertools.groupby(expected, lambda row: row["file"]):
        text = io.StringIO(shared(f"variants/{file}").read_text(encoding="utf-8"))
        for row in games:
            board = Board(rules=row["variant"])
            for word in chess.pgn.read_game(text, Visitor=Words):
                board.push(word)
            outcome = board.outcome()
            found = len(board.move_stack), board.fen(), outcome.result() if outcome else "*"
            assert found == (int(row["plies"]), row["fen"], row["result_by_rules"]), row


def test_what_a_horde_cannot_mate_with():
    with shared("variants/horde_insufficient_material.csv").open() as file:
        cases = list(csv.reader(file))
    assert len(cases) > 1000
    for fen, insufficient, _ in cases:
        board = Board(fen, rules="horde", validate=False)
        assert board.has_insufficient_material("white") == (insufficient == "true"), fen
        assert not board.has_insufficient_material("black")


def assert_alike(board, peer):
    fen = peer.fen()
    assert board.fen() == fen
    assert sorted(map(str, board.legal_moves)) == sorted(map(str, peer.legal_moves)), fen
    for question in ["is_check", "is_checkmate", "is_stalemate", "is_insufficient_material"]:
        assert getattr(board, question)() == getattr(peer, question)(), (question, fen)
    for color in chess.COLORS:
        assert board.has_insufficient_material(color) == peer.has_insufficient_material(color), fen
    outcome = peer.outcome()
    assert board.outcome() == (
        outcome and Outcome(outcome.termination.name.lower(), outcome.winner)
    )


@pytest.mark.parametrize("games", [6, pytest.param(300, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", LICHESS)
def test_random_games_agree_with_python_chess(name, games):
    for seed in range(games):
        rng, board, peer = random.Random(seed), Board(rules=name), LICHESS[name]()
        if seed % 3 == 2 and "KQkq" in board.fen():
            board = Board.from_chess960_pos(rng.randrange(960), rules=name)
            peer = LICHESS[name](board.fen(), chess960=True)
        seen = []
        while len(seen) < 200 and not peer.is_game_over():
            moves = sorted(peer.legal_moves, key=str)
            for move in rng.sample(moves, min(len(moves), 3)):
                assert board.san(move.uci()) == peer.san(move), peer.fen()
            seen.append((board.fen(), board.key()))
            assert board.push(peer.san(move)).uci() == move.uci()
            peer.push(move)
            assert_alike(board, peer)
            assert board.is_repetition(2) == peer.is_repetition(2)
            again = Board(board.fen(), rules=name, chess960=board.chess960)
            assert (again, again.key()) == (board, board.key())
        copy = pickle.loads(pickle.dumps(board))
        assert (copy, copy.move_stack) == (board, board.move_stack)
        while seen:
            board.pop()
            assert (board.fen(), board.key()) == seen.pop()


@pytest.mark.parametrize("name", ["chess", *LICHESS])
def test_sparse_boards_agree_with_python_chess(name):
    """Random games seldom come down to the few pieces that the rules on material are about."""
    rng, checked = random.Random(1), 0
    while checked < 400:
        peer = LICHESS.get(name, chess.Board)(None)
        kings = {"antichess": "", "horde": "k"}.get(name, "Kk")
        symbols = [*kings, *rng.choices("BBBNNRQPbbbnnrqp", k=rng.randrange(5))]
        for symbol, square in zip(symbols, rng.sample(range(64), len(symbols)), strict=True):
            peer.set_piece_at(square, chess.Piece.from_symbol(symbol))
        peer.turn = rng.random() < 0.5
        if peer.is_valid():
            assert_alike(Board(peer.fen(), rules=name), peer)
            checked += 1


@pytest.mark.parametrize(
    ("fen", "move", "result"),
    [
        ("k7/8/8/8/8/8/1n6/K1R5 w - - 0 1", "Kxb2", "1-0"),  # bared, with nothing to take
        ("k7/n7/8/8/8/8/8/R3K3 w - - 0 1", "Rxa7+", None),  # Black can bare back
        ("k7/R7/8/8/8/8/8/4K3 b - - 0 1", "Kxa7", "1/2-1/2"),
        ("k7/R7/8/8/8/8/8/4K3 b - - 0 1", "Kb8", "1-0"),  # but does not
        ("k7/n7/1K6/8/8/8/8/R7 w - - 0 1", "Rxa7#", "1-0"),  # the rook is guarded
        ("k7/n7/8/8/8/8/7P/R3K3 w - - 0 1", "Rxa7#", "1-0"),  # one piece too many
        ("k7/8/K7/8/8/7p/7P/R7 w - - 0 1", "Rb1#", "1-0"),  # stalemate
    ],
)
def test_shatranj_endings(fen, move, result):
    board = Board(fen, rules="shatranj").after(move)
    assert (board.outcome() and board.outcome().result()) == result
    assert bool(board.legal_moves) == (result != "1-0")


def test_names():
    assert [Rules.variant(name).name for name in NAMES] == NAMES
    assert len({Rules.variant(name) for name in NAMES}) == len(NAMES)
    for name, peer in {"chess": chess.Board, **LICHESS}.items():
        spellings = {*peer.aliases, peer.uci_variant} - {"Illegal"}
        assert {Rules.variant(spelling).name for spelling in spellings} == {name}
        assert Rules.variant(name).start == peer().fen() == Board(rules=name).fen()
    assert Rules.variant("From Position") == Rules() and Rules.variant("Los Alamos").size == (6, 6)
    with pytest.raises(RulesError, match=r"no variant 'bughouse'.* crazyhouse"):
        Board(rules="bughouse")
    with pytest.raises(RulesError, match="from_chess960_pos"):
        Rules.variant("Chess960")
    with pytest.raises(TypeError, match="Rules or a variant's name"):
        Board(rules=3)


def test_drops_and_pockets():
    drop = Move.from_uci("n@F3")
    assert (drop.uci(), drop.drop, drop.promotion) == ("N@f3", "n", None)
    assert drop.from_square.name == drop.to_square.name == "f3" and drop
    assert drop != Move("f3", "f3") and Move("g1", "f3").drop is None
    assert pickle.loads(pickle.dumps(drop)) == eval(repr(drop)) == drop
    board = Board("4k3/8/8/8/8/8/1q~6/1R2K3[NPPb] w - - 0 1", rules="crazyhouse")
    assert (board.pocket("white"), board.pocket("black")) == ({"n": 1, "p": 2}, {"b": 1})
    assert board.after("Rxb2").pocket("white") == {"n": 1, "p": 3}
    assert board.parse_san("@e4") == board.parse_san("P@e4!") == Move.from_uci("P@e4")
    assert not board.is_capture(drop) and board.moves_from("f3") == []
    assert str(board).endswith("\n[NPPb]") and Board().pocket("white") == {}
    with pytest.raises(MoveError, match="these rules have none"):
        Board().push("N@f3")


@pytest.mark.parametrize(
    ("name", "given", "written"),
    [
        ("zh", "4k3/8/8/8/8/8/8/Q~3K3/pPn w - - 0 1", "4k3/8/8/8/8/8/8/Q~3K3[Pnp] w - - 0 1"),
        ("zh", "4k3/8/8/8/8/8/8/4K3[-] b", "4k3/8/8/8/8/8/8/4K3[] b - - 0 1"),
        ("zh", "4k3/8/8/8/8/8/8/4K3", "4k3/8/8/8/8/8/8/4K3[] w - - 0 1"),
        ("3check", "4k3/8/8/8/8/8/8/4K3 w - - 4 9 +2+0", "4k3/8/8/8/8/8/8/4K3 w - - 1+3 4 9"),
        ("3check", "4k3/8/8/8/8/8/8/4K3 w - - 4 9", "4k3/8/8/8/8/8/8/4K3 w - - 3+3 4 9"),
        ("antichess", "r3k3/8/8/8/8/8/8/R3K3 w Qq -", "r3k3/8/8/8/8/8/8/R3K3 w - - 0 1"),
    ],
)
def test_other_spellings_of_a_fen(name, given, written):
    assert Board(given, rules=name).fen() == written


def test_checks_and_pockets_tell_positions_apart():
    fens = [f"4k3/8/8/8/8/8/8/Q{end}" for end in ["3K3", "~3K3", "3K3[P]", "3K3[PP]", "3K3[p]"]]
    assert len({Board(fen, rules="crazyhouse").key() for fen in fens}) == len(fens)
    boards = [
        Board(f"{fens[0]} w - - {left}", rules="threecheck") for left in ["3+3", "2+3", "3+2"]
    ]
    assert len({board.key() for board in boards}) == 3 and boards[0] != boards[1]
    assert [board.checks_given("white") for board in boards] == [0, 1, 0]


@pytest.mark.parametrize(
    ("name", "fen", "cause"),
    [
        ("crazyhouse", "4k3/8/8/8/8/8/8/4K3[K]", "'K', which is not a piece that can be dropped"),
        ("crazyhouse", f"4k3/8/8/8/8/8/8/4K3[{'P' * 300}]", "more than 128"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/4K~3[]", "'~'"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/4K3[P", r"'\['"),
        ("chess", "4k3/8/8/8/8/8/8/Q~3K3", "'~'"),
        ("threecheck", "4k3/8/8/8/8/8/8/4K3 w - - 4+3 0 1", "checks must be"),
        ("threecheck", "4k3/8/8/8/8/8/8/4K3 w - - 3+3 0 1 +0+0", "unexpected"),
        ("atomic", "8/8/8/8/8/8/8/4K3 w", "Black has no king"),
        ("horde", "4k3/8/8/8/8/8/8/4K3 w", "one side has a king"),
        ("horde", "p3k3/8/8/8/8/8/8/P7 w", "pawn on a8"),
        ("racingkings", "8/8/8/8/8/8/k7/r6K w", "no king is ever in check"),
        ("gardner", "4k3/8/8/8/8/8/8/4K3", "8 ranks instead of 5"),
        ("gardner", "k5/5/5/5/K4", "6 squares instead of 5"),
        ("gardner", "k3P/5/5/5/K4", "pawn on e5"),
    ],
)
def test_bad_positions(name, fen, cause):
    with pytest.raises(FenError, match=cause):
        Board(fen, rules=name)


def test_the_longest_fen():
    placement = "/".join(["Q~" * 8] * 8)
    fen = f"{placement}[{'p' * 64}] w - - 4294967295 4294967295"
    assert Board(fen, rules="crazyhouse", validate=False).fen() == fen


def test_a_small_board_keeps_its_squares():
    board = Board(rules="gardner")
    assert str(board).splitlines()[::4] == ["r n b q k", "R N B Q K"]
    assert board.king("black").index == 36 and board.piece_at("h8") is None
    assert eval(repr(board)) == board
    with pytest.raises(FenError, match="h8, which is not on a board of 5x5"):
        Board.from_pieces({"a1": "K", "h8": "k"}, rules="gardner", validate=False)
