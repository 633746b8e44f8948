"""The `pieces` and `squares` layouts, against their definitions in the manual."""

import random

import numpy as np
import pytest
from ml_support import CUSTOM, EVERY_RULES, SHUFFLED, joined, same, sample_boards, variant_boards
from pieceworks import (
    ActionError,
    Board,
    PieceKind,
    PieceworksError,
    PieceworksWarning,
    Rules,
    Strategy,
)
from pieceworks.ml import (
    ChessEnv,
    action_names,
    action_to_move,
    actions_to_moves,
    batches,
    encode,
    move_to_action,
    moves_to_actions,
)
from pieceworks.pgn import Game, scan_moves
from support import random_game, shared

import chess
import chess.variant

DERIVED = {"planes": "pieces", "actions": "squares"}
HANDED = Rules(PieceKind("crab", "n", Strategy.from_betza("rWflF")), name="Handed")
every_rules = pytest.mark.parametrize("rules", EVERY_RULES, ids=lambda rules: rules.name)


def defined_planes(board):
    """From the FEN alone."""
    (files, ranks), rules = board.rules.size, board.rules
    placement, turn, _, passed, *rest = board.fen().split()
    placement, _, pockets = placement.partition("[")
    letters = "".join(kind.letter for kind in rules.kinds)
    order = letters.upper() + letters if turn == "w" else letters + letters.upper()
    pieces, promoted = np.zeros((len(order), ranks, files)), np.zeros((ranks, files))
    for rank, row in enumerate(reversed(placement.split("/"))):
        file = 0
        for symbol in row:
            if symbol == "~":
                promoted[rank, file - 1] = 1
            elif not symbol.isdigit():
                pieces[order.index(symbol), rank, file] = 1
            file += int(symbol) if symbol.isdigit() else symbol != "~"
    target, ones = np.zeros((ranks, files)), np.ones((ranks, files))
    if passed != "-":
        target[board.ep_square.rank, board.ep_square.file] = 1
    rights = [right in board.castling_rights for right in ("KQkq" if turn == "w" else "kqKQ")]
    planes = [*pieces, *(ones * right for right in rights), target, ones * (turn == "b")]
    planes.append(ones * int(rest[-2]))
    if pockets:
        planes += [*(ones * pockets.count(symbol) for symbol in order), promoted]
    if len(rest) == 3:
        given = [3 - int(left) for left in rest[0].split("+")]
        planes += [ones * count for count in (given if turn == "w" else given[::-1])]
    return np.array(planes, np.uint8)[:, :: 1 if turn == "w" else -1]


def defined_index(board, move):
    (files, ranks), letters = board.rules.size, [kind.letter for kind in board.rules.kinds]
    promotions, count = [c for c in letters if c in board.rules.promotions], files * ranks

    def number(square):
        return (square.rank if board.turn else ranks - 1 - square.rank) * files + square.file

    source, target = number(move.from_square), number(move.to_square)
    if move.drop:
        return count**2 + (len(promotions) * files + letters.index(move.drop)) * count + target
    if move.promotion:
        before = promotions.index(move.promotion) * count + source
        return count**2 + before * files + move.to_square.file
    if board.is_castling(move) and not board.chess960:
        target = 7 if target > source else 0
    return source * count + target


@pytest.mark.parametrize("rules", [*EVERY_RULES, HANDED], ids=lambda rules: rules.name)
def test_planes_and_actions_are_as_defined(rules):
    boards = variant_boards(rules)
    planes, masks = encode(boards, **DERIVED)
    assert same((planes, masks), encode([b.fen() for b in boards], rules=rules, **DERIVED))
    for board, seen, mask in zip(boards, planes, masks, strict=True):
        assert np.array_equal(seen, defined_planes(board)), board.fen()
        moves = board.legal_moves
        indices = [defined_index(board, move) for move in moves]
        assert sorted(indices) == np.flatnonzero(mask).tolist(), board.fen()
        assert (
            moves_to_actions([board] * len(moves), moves, "squares", rules=rules).tolist()
            == indices
        )
        assert actions_to_moves([board] * len(moves), indices, "squares", rules=rules) == moves


@pytest.mark.parametrize(
    "board",
    [
        Board(SHUFFLED),
        Board("r3k2r/1P6/8/3pP3/8/8/6p1/R3K1Q~R[NPp] w KQkq d6 0 9", rules="crazyhouse"),
        Board("r3k2r/1P6/8/8/8/8/6p1/R3K2R[NPpb] b KQkq - 0 9", rules="crazyhouse"),
        Board("k4/3P1/5/1p3/2R1K b - - 0 1", rules="gardner"),
    ],
)
def test_only_the_indices_in_the_mask_are_accepted(board):
    planes, mask = encode([board], **DERIVED)
    assert np.array_equal(planes[0], defined_planes(board))
    accepted = {}
    for index in range(mask.shape[1]):
        try:
            accepted[index] = action_to_move(board, index, "squares")
        except ActionError as error:
            assert error.verdict is not None
    assert accepted == {defined_index(board, move): move for move in board.legal_moves}
    assert list(accepted) == np.flatnonzero(mask).tolist()


def test_the_turn_tells_which_way_a_handed_piece_moves():
    """Both sides see the same pieces, but each one's right is the other's left."""
    fens = ["k7/8/8/8/3N4/8/8/K7 w - - 0 1", "k7/8/8/3n4/8/8/8/K7 b - - 0 1"]
    planes, masks = encode(fens, rules=HANDED, **DERIVED)
    names = np.array(action_names("squares", rules=HANDED))
    steps = [{name for name in names[mask] if name.startswith("d4")} for mask in masks]
    assert steps == [{"d4e4", "d4c5"}, {"d4c4", "d4e5"}]
    assert np.flatnonzero((planes[0] != planes[1]).any(axis=(1, 2))).tolist() == [17]


def test_in_standard_chess_pieces_are_the_simple_planes():
    boards = sample_boards(3, 40)
    assert same(encode(boards, planes="pieces"), encode(boards))
    assert encode([], **DERIVED).mask.shape == (0, 6144)
    reordered = Rules(promotions="nbrq")
    assert action_names("squares", rules=reordered) == action_names("squares")


@pytest.mark.parametrize("name", ["crazyhouse", "atomic", "antichess", "3check", "racingkings"])
def test_self_play_ends_and_is_rewarded_as_python_chess_says(name):
    env = ChessEnv(8, rules=name, max_plies=None, **DERIVED)
    ended = 0
    while ended < 3:
        step = env.step(env.sample_actions())
        for i in np.flatnonzero(step.terminated):
            peer = chess.variant.find_variant(name.replace("kings", " kings"))()
            for move in env.finished_board(i).move_stack:
                assert not peer.is_game_over()
                peer.push_uci(str(move))
            white = {"1-0": 1, "0-1": -1, "1/2-1/2": 0}[peer.result()]
            assert step.rewards[i].tolist() == [-white, white]
            ended += 1
    assert same(step[:2], encode([env.board(i) for i in range(8)], **DERIVED))


def test_batches_of_real_variant_games():
    path, options = shared("variants/fics_crazyhouse.pgn"), {"rules": "crazyhouse"}
    table = scan_moves(path, columns=["fen", "uci"], **options).to_arrow()
    rows = joined(batches(path, 512, **options, **DERIVED))
    assert same((rows["planes"], rows["mask"]), encode(table["fen"], **options, **DERIVED))
    expected = moves_to_actions(table["fen"], table["uci"], "squares", **options)
    assert np.array_equal(rows["action"], expected) and any(
        "@" in m for m in table["uci"].to_pylist()
    )


def test_batches_of_custom_rules_leave_other_games_out():
    board = Board(rules=CUSTOM)
    boards = [before.copy() for before, _ in random_game(board, random.Random(0), 20)]
    pgn = f"1. e4 e5 *\n\n{Game.from_board(board)}\n".encode()
    with pytest.warns(PieceworksWarning, match=r"1 game left out. The first: game 1: its rules"):
        rows = joined(batches(pgn, 8, rules=CUSTOM, **DERIVED))
    assert same((rows["planes"], rows["mask"]), encode(boards, **DERIVED))


def test_rules_that_do_not_fit_are_refused():
    atomic = Board(rules="atomic")
    for layouts in ({}, {"planes": "pieces"}, {"planes": "lc0", "actions": "squares"}):
        for call in (
            lambda: encode([atomic], **layouts),  # noqa: B023
            lambda: ChessEnv(1, rules="atomic", **layouts),  # noqa: B023
            lambda: batches(b"", 1, rules="atomic", **layouts),  # noqa: B023
        ):
            with pytest.raises(ActionError, match='planes="pieces" and actions="squares"'):
                call()
    with pytest.raises(ActionError, match=r"row 1: its rules \(chess\).*\(atomic\)"):
        encode([atomic, Board()], **DERIVED)
    with pytest.raises(ActionError, match="its rules"):
        move_to_action(atomic, "e4", "squares", rules="horde")
    with pytest.raises(PieceworksError, match="one game"):
        batches(b"", 1, rules="all", **DERIVED)
    with pytest.raises(TypeError, match="one Rules"):
        batches(b"", 1, rules=["atomic", "horde"], **DERIVED)
    assert ChessEnv(1, start=[atomic], **DERIVED).board(0) == atomic
