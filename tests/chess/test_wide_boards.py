"""Boards beyond h8, and laws, through every part of the library."""

import pickle
import random

import numpy as np
import pytest
from pieceworks import (
    Board,
    Direction,
    Hopper,
    Limited,
    Move,
    PieceKind,
    PieceworksError,
    Rules,
    RulesError,
    Square,
    Strategy,
)
from pieceworks.ml import ChessEnv, Search, action_names, action_to_move, batches, encode
from pieceworks.pgn import Filter, Game, parse_games, scan_games, scan_moves, scan_positions

GUARD = PieceKind("guard", "g", Strategy.from_betza("K").confined_to("a1-l5"), 2)
LEAPER = PieceKind("leaper", "x", Hopper(Direction.ORTHOGONAL, 2, span=5) | Limited([(9, 1)]), 3)
LARGEST = Rules(
    GUARD,
    LEAPER,
    size=(12, 10),
    start="rnbxgqkgxbnr/pppppppppppp/12/12/12/12/12/12/PPPPPPPPPPPP/RNBXGQKGXBNR[] w KQkq - 0 1",
    promotions="qx/rn",
    promotion_zone="last 2 ranks",
    drops=True,
    name="Largest",
)
GAMES = [*map(Rules.variant, ["capablanca", "grand", "xiangqi", "makruk", "extinction"]), LARGEST]
EACH = pytest.mark.parametrize("rules", GAMES, ids=lambda rules: rules.name)


def played(rules, seed=0, plies=120):
    board, rng = Board(rules=rules), random.Random(seed)
    while board.ply() < plies and not board.is_game_over():
        board.push(rng.choice(sorted(board.legal_moves, key=str)))
    return board


def boards(rules):
    game = Game.from_board(played(rules))
    return [game.board(ply) for ply in range(len(game.moves))]


def test_squares_keep_their_indices_and_the_rest_follow():
    names = ["a1", "h8", "a9", "h10", "i1", "l1", "l10"]
    assert [Square(name).index for name in names] == [0, 63, 64, 79, 80, 83, 119]
    assert {Square.at(f, r) for f in range(12) for r in range(10)} == set(map(Square, range(120)))
    assert Move.from_uci("a10l10q").to_square == Square("l10")


@pytest.mark.parametrize("square", ["i1", "a9", 64])
def test_a_board_refuses_squares_that_it_cannot_have(square):
    board = Board()
    for ask in [
        board.piece_at,
        board.attacks,
        board.moves_from,
        lambda at: board.replace(pieces={at: "Q"}),
    ]:
        with pytest.raises(PieceworksError, match="not a square from a1 to h8"):
            ask(square)
    with pytest.raises(PieceworksError, match="none of the accepted rules"):
        list(parse_games("1. e4 *", where=Filter(pieces={square: "Q"})))


def test_keys_of_wide_positions_never_change():
    keys = [Board(rules=name).key() for name in ["capablanca", "xiangqi"]]
    assert keys == [0x4D5DF0B81B4D5470, 0x87A3D54348F8E6D7]


@EACH
def test_text_keys_and_pickles(rules):
    seen = {}
    for board in boards(rules):
        again = Board(board.fen(), rules=rules)
        assert again == board and again.key() == board.key()
        assert seen.setdefault(board.key(), board.board_fen()) == board.board_fen()
        assert all(board.parse_san(board.san(move)) == move for move in board.legal_moves)
    assert pickle.loads(pickle.dumps(board)).move_stack == board.move_stack
    assert eval(repr(rules)) == rules == pickle.loads(pickle.dumps(rules))
    assert Rules(base=rules, **rules.laws) == rules


@EACH
def test_pgn_tables_and_filters(rules):
    board = played(rules)
    text = Game.from_board(board).pgn()
    (game,) = parse_games(text, rules="all", errors="raise")
    assert game.board() == board and game.moves == board.move_stack
    table = scan_moves(game, rules="all", columns=["uci", "san"]).to_arrow().to_pydict()
    assert table["uci"] == list(map(str, board.move_stack))
    assert scan_games(game, rules="all", columns=["final_fen"]).to_arrow()[0].to_pylist() == [
        board.fen()
    ]
    pieces = {at: piece.symbol() for at, piece in board.piece_map().items()}
    sides = ("".join(s for s in pieces.values() if s.isupper() == white) for white in (True, False))
    line = " ".join(table["san"][-3:])
    for where in [
        {"position": board},
        {"pieces": pieces},
        {"material": "v".join(map(str.upper, sides))},
        {"line": line},
    ]:
        other = Game.from_board(played(rules, 1)).pgn()
        found = parse_games(f"{other}\n\n{text}", rules="all", where=Filter(**where))
        assert [game.board() for game in found] == [board], where


def test_a_mirrored_filter_on_ten_ranks():
    text = Game.from_board(Board(rules="grand").after("j4").after("j6")).pgn()
    counts = [
        len(list(parse_games(text, rules="grand", where=Filter(pieces={"j5": "P"}, mirrored=m))))
        for m in (False, True)
    ]
    assert counts == [0, 1]


def test_tactics_beyond_h8():
    board = Board("k8r/10/10/8p1/9P/9P/10/8N1/9B/9K w - - 0 1", rules=Rules(base="grand"))
    assert board.see("j6i7") == 1 and board.hanging("black") == [Square("i7")]
    assert board.pawn_structure("white") == (
        [],
        [Square("j5"), Square("j6")],
        [Square("j5"), Square("j6")],
        [],
        1,
    )
    pinned = Board("k8r/10/10/10/10/10/10/10/9B/9K w - - 0 1", rules="grand")
    assert [tuple(map(str, pin)) for pin in pinned.pins("white")] == [("j10", "j2", "j1")]
    assert "fork" in Board("7r1k/10/10/10/9N/10/10/10/10/K9 w", rules="grand").motifs("j6i8")
    table = scan_positions(
        [board], rules=board.rules, columns=["white_doubled_pawns", "black_hanging"]
    )
    assert table.to_arrow().to_pylist() == [{"white_doubled_pawns": 2, "black_hanging": 1}]


@EACH
def test_planes_and_actions(rules):
    some = boards(rules)
    planes, mask = encode(some, planes="pieces", actions="squares", rules=rules)
    files, ranks = rules.size
    letters = [kind.letter for kind in rules.kinds]
    assert planes.shape[2:] == (ranks, files) and mask.shape[1] == len(
        action_names("squares", rules=rules)
    )
    for board, seen, legal in zip(some, planes, mask, strict=True):
        moves = {action_to_move(board, action, "squares") for action in np.flatnonzero(legal)}
        assert moves == set(board.legal_moves)
        expected = np.zeros_like(seen[: 2 * len(letters)])
        for at, piece in board.piece_map().items():
            plane = letters.index(piece.kind.letter) + len(letters) * (piece.color != board.turn)
            expected[plane, at.rank if board.turn else ranks - 1 - at.rank, at.file] = 1
        assert (seen[: len(expected)] == expected).all()
    rows = batches(
        Game.from_board(played(rules)),
        1000,
        planes="pieces",
        actions="squares",
        rules=rules,
        shuffle=0,
    )
    assert (next(iter(rows))["planes"] == planes).all()


@EACH
def test_environments_end_games_as_boards_do(rules):
    env = ChessEnv(8, rules=rules, planes="pieces", actions="squares", seed=1)
    env.reset()
    for _ in range(150):
        step = env.step(env.sample_actions())
        for index in np.flatnonzero(step.terminated):
            assert env.finished_board(index).is_game_over()
        assert not any(env.board(index).is_game_over() for index in range(8))


def test_search_knows_that_perpetual_check_loses():
    board = Board("4k4/R8/9/9/9/9/9/9/9/3K5 w", rules="xiangqi")
    for move in (["a9a10", "e10e9", "a10a9", "e9e10"] * 2)[:-1]:
        board.push(move)
    search = Search([board], planes="pieces", actions="squares", rules="xiangqi")
    search.run(lambda planes, mask: (np.zeros(mask.shape, "f"), np.zeros(len(mask), "f")), 50)
    assert search.pv(0)[0] == Move.from_uci("e9e10") and search.q[0].max() == 1


def test_laws_take_what_people_would_give():
    assert Rules(goal=["d4", Square("e4")], goal_pieces=[PieceKind.KNIGHT, "b"]) == Rules(
        goal="d4-e4", goal_pieces="NB"
    )
    assert Rules(goal={"white": "*6", "black": None}).laws["goal"] == "*6 /"
    assert Rules(promotion_limits={PieceKind.QUEEN: 1}).laws["promotion_limits"] == "q:1"
    assert Rules(base="shatranj", move_rule=70) == Rules.variant("shatranj")


@pytest.mark.parametrize(
    ("laws", "cause"),
    [
        ({"stalemate": "lose"}, "stalemate must be 'win', 'draw' or 'loss', not 'lose'"),
        ({"must_capture": "yes"}, "must_capture must be True or False"),
        ({"extinction": "x"}, "extinction names 'x', and no kind has that letter"),
        ({"goal": "j10"}, "goal has no square on a board of 8x8"),
        ({"goal": "middle"}, "'middle' is not a square"),
        ({"move_rule": -1}, "move_rule must be a whole number"),
        ({"royal": "p"}, "pawns cannot be royal"),
        ({"without": "q"}, "the start"),
        ({"size": (13, 8)}, "from 4 to 12 files"),
    ],
)
def test_a_law_at_fault_is_named(laws, cause):
    with pytest.raises(RulesError, match=cause):
        Rules(**laws)


def test_an_unknown_law_is_a_type_error():
    with pytest.raises(TypeError, match=r"no keyword 'stale_mate'.* stalemate"):
        Rules(stale_mate="loss")


def test_shatranj_has_a_rule_of_seventy_moves():
    ends = [
        Board(f"4k3/r7/8/8/8/8/R7/4K3 w - - {clock} 80", rules="shatranj").outcome(claim_draw=True)
        for clock in (100, 138, 140)
    ]
    assert [end and end.termination for end in ends] == [None, None, "fifty_moves"]
