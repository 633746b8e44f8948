"""The layouts of Maia-2 and Maia-3, against those projects' own output."""

import json

import numpy as np
import pytest
from ml_support import MAIA_SIZES, SHUFFLED, joined, played, sample_boards, uniform
from pieceworks import ActionError, Board
from pieceworks.ml import (
    ChessEnv,
    Search,
    action_names,
    actions_to_moves,
    batches,
    encode,
    moves_to_actions,
)
from pieceworks.pgn import Game
from support import shared

import chess

SHAPES = {"maia2": (18, 8, 8), "maia3": (64, 96)}
both = pytest.mark.parametrize("layout", SHAPES)


@pytest.fixture(scope="module")
def references():
    rows = list(map(json.loads, shared("ml/maia.ndjson").read_text(encoding="utf-8").splitlines()))
    assert len(rows) == 42
    return [row | {"board": played(" ".join(row["moves"]), row["start"])} for row in rows]


@both
def test_every_way_to_planes_gives_the_reference(references, layout):
    layouts = {"planes": layout, "actions": layout}
    planes, masks = encode([row["board"] for row in references], **layouts)
    assert (planes.dtype, planes.shape[1:], planes.max()) == (np.uint8, SHAPES[layout], 1)
    assert masks.shape[1] == MAIA_SIZES[layout]
    for row, encoded, mask in zip(references, planes, masks, strict=True):
        board, actions = row["board"], row[f"{layout}_actions"]
        assert np.flatnonzero(encoded).tolist() == row[f"{layout}_ones"]
        assert np.flatnonzero(mask).tolist() == sorted(actions.values())
        boards = [board] * len(actions)
        assert moves_to_actions(boards, list(actions), layout).tolist() == list(actions.values())
        assert list(map(str, actions_to_moves(boards, list(actions.values()), layout))) == [
            *actions
        ]
        if not row["moves"]:
            assert np.array_equal(encode([row["start"]], **layouts).planes[0], encoded)
        if not actions:
            continue
        game = Game.from_board(board.after(next(iter(actions))))
        assert np.array_equal(joined(batches(game, 64, **layouts))["planes"][-1], encoded)
        env = ChessEnv(1, start=row["start"], **layouts)
        step = env.reset()
        for move in row["moves"]:
            step = env.step(moves_to_actions([env.board(0)], [move], layout))
        assert np.array_equal(step.planes[0], encoded)
        seen = []
        Search([board], **layouts).run(lambda p, m, to=seen: to.append(p) or uniform(p, m), 1)
        assert np.array_equal(seen[0][0], encoded)


def test_the_list_of_maia2():
    assert action_names("maia2") == shared("ml/maia2_actions.txt").read_text().split()


def test_maia3_by_its_definition_through_long_games():
    boards = sample_boards(3, 90)[::3]
    for board, planes in zip(boards, encode(boards, planes="maia3").planes, strict=True):
        expected, earlier = np.zeros((64, 8, 12), np.uint8), board.copy()
        for frame in reversed(range(8)):
            theirs = chess.Board(earlier.fen())
            for square, piece in (theirs if theirs.turn else theirs.mirror()).piece_map().items():
                expected[square, frame, piece.piece_type - 1 + 6 * (not piece.color)] = 1
            if earlier.move_stack:
                earlier.pop()
        assert np.array_equal(planes, expected.reshape(64, 96))


@both
def test_what_they_cannot_hold_is_refused(layout):
    with pytest.raises(ActionError, match="Chess960 castling"):
        encode([SHUFFLED], actions=layout)
    with pytest.raises(ActionError, match="only standard chess"):
        encode([Board(rules="atomic")], planes=layout, actions="squares")
