"""The strategies for chess: valid in any rules, rich in rare things, and quick to shrink."""

import pickle
import re
from collections import Counter
from random import Random

import pieceworks
import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st
from hypothesis.vendor.pretty import pretty
from hypothesis_support import RARE, STEADY, examples, rare_things, rebuilt
from pieceworks import Board, Move, PieceKind, PieceworksError, Rules, RulesError, Square, Strategy
from pieceworks.pgn import Game, parse_games
from pieceworks.testing import (
    boards,
    games,
    illegal_moves,
    moves,
    pieces,
    positions,
    rules,
    squares,
    strategies,
)
from pieceworks.testing._probes import full_fen
from pieceworks.testing._retraction import is_explained
from support import needed, python

# An example that is read back with a warning is not valid.
pytestmark = pytest.mark.filterwarnings("error::pieceworks.PieceworksWarning")

DRAGON = PieceKind("dragon", "d", Strategy.from_betza("mRcpRnN"))
BEROLINA = PieceKind("berolina", "p", pieceworks.Pawn([(1, 1), (-1, 1)], [(0, 1)], 2))
EVERY_RULES = [
    *(pytest.param(rules, id=rules.name) for rules in Rules._built_in()),
    pytest.param(Rules(DRAGON), id="dragon"),
    pytest.param(Rules(BEROLINA), id="berolina"),
    pytest.param(Rules(start=Board.from_chess960_pos(0).fen()), id="chess960"),
    pytest.param(Rules(size=(4, 4), start="k2r/4/4/1RK1 b"), id="tiny"),
]
PINNED = "8/8/8/K2pP2r/8/8/8/7k w - d6 0 2"


def simplest(strategy, condition):
    quick = settings(STEADY, max_examples=500)
    return find(strategy, condition, settings=quick, random=Random(0))


def assert_valid(board):
    assert Board(board.fen(), rules=board.rules, chess960=board.chess960) == board
    again = rebuilt(board)
    assert pickle.dumps(again) == pickle.dumps(board)


def assert_played(board):
    again = Board(rules=board.rules)
    for move in board.move_stack:
        assert move in again.legal_moves and not again.is_game_over()
        again.push(move)
    assert again == board


@pytest.mark.parametrize("rules", EVERY_RULES)
def test_boards_are_reached_by_play(rules):
    found = examples(boards(rules, max_plies=40), 16)
    for board in found:
        assert board.rules == rules and len(board.move_stack) <= 40
        assert_played(board)
        assert_valid(board)
    assert len({board.fen() for board in found}) > 10


@pytest.mark.parametrize("rules", EVERY_RULES)
def test_positions_are_valid(rules):
    found = examples(positions(rules), 30)
    for board in found:
        assert board.rules == rules and not board.move_stack
        assert len(board.piece_map()) <= len(Board(rules=rules).piece_map())
        assert_valid(board)
    assert len({board.fen() for board in found}) > 20
    assert any(board.legal_moves for board in found)


PEER_VARIANTS = "chess crazyhouse atomic antichess horde kingofthehill threecheck racingkings"


@pytest.mark.parametrize("count", [200, pytest.param(3000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", PEER_VARIANTS.split())
def test_python_chess_finds_positions_valid(name, count):
    peer = needed("chess.variant").find_variant(name)
    fens = [full_fen(board) for board in examples(positions(name), count)]
    assert {fen: peer(fen).status() for fen in fens if not peer(fen).is_valid()} == {}


@pytest.mark.parametrize(
    ("name", "fen", "expected"),
    [
        ("threecheck", "6k1/6b1/1p6/8/1n6/8/1qp5/1K2r3 w", False),
        ("chess", "k3r3/8/8/b7/8/8/8/4K3 w", False),
        ("chess", "k3r3/8/8/8/8/5n2/8/4K3 w", True),
        ("chess", "k7/8/8/8/8/8/3p4/4K3 w - - 0 9", True),
        ("chess", "k7/8/8/8/8/8/3p4/4K3 w - - 5 9", False),
        ("chess", "k7/3p4/4K3/8/8/8/8/8 w", False),
        ("chess", "k7/8/8/3pP3/4K3/8/8/8 w - d6", True),
        ("horde", "k7/8/8/8/2pP4/8/8/R7 b - d3", False),
        ("capablanca", "k9/10/10/10/10/4n1n3/10/5K4 w", False),
        ("xiangqi", "3k5/9/9/9/4c4/9/4r4/9/9/4K4 w", True),
        ("racingkings", "5K1k/8/8/8/8/8/8/R7 b", False),
        ("racingkings", "5K1k/8/8/8/8/8/8/R7 w", True),
    ],
)
def test_which_set_ups_a_move_explains(name, fen, expected):
    assert is_explained(Board(fen, rules=name)) == expected


def test_positions_keep_to_the_laws():
    for board in examples(positions("grand"), 60):
        assert len(board.pieces("q", "white")) <= 1 and len(board.pieces("r", "black")) <= 2
    checked = [board for board in examples(positions("threecheck"), 60) if board.is_check()]
    assert checked and all(board.checks_given(board.turn.opposite) for board in checked)


@pytest.mark.parametrize("name", ["capablanca", "extinction"])
def test_positions_have_castling_in_other_rules(name):
    found = examples(positions(name), 100)
    assert sum(any(map(board.is_castling, board.legal_moves)) for board in found) >= 4


@pytest.mark.parametrize("rules", EVERY_RULES)
def test_moves_are_legal_in_any_rules(rules):
    board = max(examples(positions(rules), 8), key=lambda board: len(board.legal_moves))
    found = set(examples(moves(board), 20))
    assert len(found) > 1 and found <= set(board.legal_moves)


@pytest.mark.parametrize("rules", EVERY_RULES)
def test_games_read_back(rules):
    for game in examples(games(rules, max_plies=12), 10):
        assert list(parse_games(game.pgn(), rules=rules, errors="raise")) == [game]
        assert rebuilt(game) == game
        assert_played(game.board())


@pytest.mark.parametrize("rules", EVERY_RULES)
def test_squares_and_pieces_are_those_of_the_rules(rules):
    files, ranks = rules.size
    found = {(square.file, square.rank) for square in examples(squares(rules), 200)}
    assert found == {(file, rank) for file in range(files) for rank in range(ranks)}
    found = examples(pieces(rules), 100)
    assert set(Board(rules=rules).piece_map().values()) <= set(found)
    assert {piece.kind for piece in found} <= set(rules.kinds)


def test_drawn_rules_are_varied_and_can_be_played():
    found = examples(st.one_of(boards(rules(), max_plies=20), positions(rules())), 60)
    for board in found:
        assert_valid(board)
        assert Board(rules=board.rules).legal_moves
    drawn = examples(rules(), 200)
    assert len({rules.size for rules in drawn}) > 5 and len({rules.name for rules in drawn}) > 5
    assert any("z" in rules.promotions and "Z" in rules.start for rules in drawn)
    built_in = Rules._built_in()
    assert any(rules.size[0] > 8 and rules not in built_in for rules in drawn)
    assert sum(all(rules.laws != known.laws for known in built_in) for rules in drawn) >= 10


def test_strategies_have_every_shape():
    found = examples(strategies(), 200)
    assert all(rebuilt(strategy) == strategy for strategy in found)
    parts = ["Unlimited", "Limited", "lame", "Hopper", "Pawn", "|", "moves_only", "attacks_only"]
    assert [part for part in parts if part not in repr(found)] == []


def test_positions_have_what_is_not_on_the_board():
    assert any(board.pocket("white") for board in examples(positions("crazyhouse"), 60))
    assert any("~" in board.fen() for board in examples(positions("crazyhouse"), 60))
    assert any(board.checks_given("black") for board in examples(positions("threecheck"), 60))
    assert any(board.pieces("d") for board in examples(positions(Rules(DRAGON)), 60))
    assert not any(board.pieces("b") for board in examples(positions("losalamos"), 60))


@pytest.mark.parametrize(
    "number", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))]
)
@pytest.mark.parametrize("strategy", [boards, positions])
def test_the_rare_things_are_common(strategy, number):
    found = examples(strategy(), 500, number)
    seen = Counter(thing for board in found for thing in rare_things(board))
    assert {thing for thing, count in seen.items() if count >= 4} == RARE


@pytest.mark.parametrize("most", [2, 3, 5])
def test_max_pieces(most):
    assert max(len(board.piece_map()) for board in examples(positions(max_pieces=most), 50)) == most


@pytest.mark.parametrize("most", [0, 1, 7])
def test_max_plies(most):
    assert max(len(board.move_stack) for board in examples(boards(max_plies=most), 30)) == most


def test_examples_are_not_shared():
    for strategy in (boards(), positions()):
        first = examples(strategy, 20)
        fens = [board.fen() for board in first]
        for board in first:
            for move in board.legal_moves[:1]:
                board.push(move)
        assert [board.fen() for board in examples(strategy, 20)] == fens


def test_what_examples_shrink_to():
    assert simplest(boards(), lambda _: True).move_stack == []
    assert len(simplest(boards(), lambda board: len(board.move_stack) > 2).move_stack) == 3
    assert len(simplest(boards(), Board.is_check).move_stack) <= 16
    assert simplest(positions(), lambda _: True) == Board("4k3/8/8/8/8/8/8/4K3")
    assert len(simplest(positions(), Board.is_check).piece_map()) == 3
    assert len(simplest(positions(), Board.is_checkmate).piece_map()) <= 5
    assert simplest(games(), lambda _: True) == Game()
    game = simplest(games(), lambda game: any(game.variations))
    assert (len(list(game.walk())), game.headers) == (2, Game().headers)
    assert simplest(rules(), lambda _: True) == Rules()
    assert simplest(strategies(), lambda _: True) == Strategy.from_betza("W")
    assert simplest(squares(), lambda _: True) == Square("a1")


def test_games_have_every_sort_of_note():
    found = examples(games(max_plies=12), 100)
    nodes = [node for game in found for node in game.walk()]
    assert all(rebuilt(game) == game for game in found)
    assert all(any(getattr(node, name) for node in nodes) for name in ["nags", "clock", "eval"])
    assert any(game.initial_comment for game in found) and len({g.result for g in found}) == 4
    assert any(any(line.variations) for g in found for lines in g.variations for line in lines)


def test_moves_are_all_legal_and_the_rare_ones_common():
    board = Board("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1")
    assert set(examples(moves(board), 500)) == set(board.legal_moves)
    assert any(map(board.is_castling, examples(moves(board), 10)))


def test_a_board_with_no_moves_is_discarded():
    seen = []

    @STEADY
    @given(st.sampled_from([Board("7k/5Q2/6K1/8/8/8/8/8 b"), Board()]), st.data())
    def test(board, data):
        seen.append(board.is_legal(data.draw(moves(board))))

    test()
    assert seen and all(seen)


def reasons_by_brute_force(board):
    every = [
        Square.at(f, r) for f in range(board.rules.size[0]) for r in range(board.rules.size[1])
    ]
    letters = [None, *(kind.letter for kind in board.rules.kinds)]
    tries = [
        Move(source, target, letter)
        for source in every
        for target in every
        for letter in (letters if board.moves_from(source) or board.attacks(source) else [None])
    ]
    tries += [
        Move.from_uci(f"{kind.letter.upper()}@{s}") for kind in board.rules.kinds for s in every
    ]
    return {board.explain(move).reason for move in tries if move} - {None}


def assert_every_reason(board):
    found = examples(illegal_moves(board), 120)
    assert not any(move in board.legal_moves or board.is_legal(move) or not move for move in found)
    assert {board.explain(move).reason for move in found} >= reasons_by_brute_force(board)


@pytest.mark.parametrize("rules", EVERY_RULES)
def test_illegal_moves_have_every_reason_in_any_rules(rules):
    assert_every_reason(examples(positions(rules, max_pieces=14), 3)[-1])


@pytest.mark.parametrize(
    "fen", [PINNED, "3rk1r1/1P6/8/b7/8/2N5/8/R3K2R w KQ", "1k2r3/8/8/8/8/8/8/RB2K2R w KQ"]
)
def test_illegal_moves_have_the_rare_reasons(fen):
    assert_every_reason(Board(fen))


def test_illegal_text_can_be_ambiguous():
    board = Board("4k3/8/8/8/8/5N2/8/1N2K3 w - - 0 1")
    found = examples(illegal_moves(board, text=True), 200)
    assert all(isinstance(text, str) for text in found)
    reasons = {board.explain(text).reason for text in found}
    # The text of a drop cannot be read where there are no pockets.
    expected = {"ambiguous", "unreadable", *reasons_by_brute_force(board)} - {"drop_invalid"}
    assert None not in reasons and reasons >= expected


def test_what_is_printed_keeps_what_repr_loses():
    assert pretty(Board().after("e4").after("--")) == "Board().after('e4').after('--')"
    assert pretty(Board(PINNED)) == f"Board('{PINNED}')"
    assert rebuilt(Board(PINNED, rules="threecheck")).explain("e5d6").reason == "pinned"
    assert pretty(Board(rules="atomic")) == "Board(rules='atomic')"
    board = Board.from_chess960_pos(518)
    for move in ["Nf3", "Nf6", "Ng1", "Ng8"] * 1000:
        board.push(move)
    assert pickle.dumps(rebuilt(board)) == pickle.dumps(board)


def test_a_failure_prints_the_code():
    failures = []

    @STEADY
    @given(boards())
    def test(board):
        failures.append(board)
        assert len(board.move_stack) < 2

    with pytest.raises(AssertionError) as caught:
        test()
    [code] = re.findall(r"board=(Board.*\)),", "\n".join(caught.value.__notes__))
    assert eval(code).move_stack == failures[-1].move_stack != []


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: boards("bughouse"), RulesError, "no variant"),
        (lambda: games(Board()), TypeError, "Rules or a variant's name"),
        (lambda: boards(max_plies=-1), PieceworksError, "max_plies must be from 0 to 10000"),
        (lambda: games(max_plies=10_001), PieceworksError, "max_plies must be from 0"),
        (lambda: boards(max_plies=2.0), TypeError, "max_plies must be an integer"),
        (lambda: positions(max_pieces=1), PieceworksError, "max_pieces must be from 2"),
        (lambda: moves(Board().fen()), TypeError, "expected a pieceworks Board"),
        (lambda: illegal_moves(None), TypeError, "expected a pieceworks Board"),
    ],
)
def test_bad_arguments_are_refused_at_once(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_without_hypothesis_the_extra_is_named():
    script = "import sys; sys.modules['hypothesis'] = None; import pieceworks.testing"
    assert "pip install 'pieceworks[testing]'" in python("-c", script).stderr.splitlines()[-1]
