"""Stored formats never change: the layouts of actions and planes, seeds and pickles."""

import hashlib
import json

import pytest
from ml_support import MAIA_SIZES, SIZES, joined, sample_boards
from pieceworks import Board, Square
from pieceworks.ml import ChessEnv, Encoded, batches, encode, move_to_action
from support import GOLDEN, unpickle

STORED = json.loads((GOLDEN / "ml_v1.json").read_text(encoding="utf-8"))


def digest(data):
    return hashlib.sha256(data).hexdigest()


def action_table(layout):
    """A digest of the index of every move of a lone queen or knight, and of every promotion."""
    indices = {}
    for turn, pieces, rank, last in [("white", "QNPn", 6, 7), ("black", "qnpN", 1, 0)]:
        setups = [{Square(index): piece} for index in range(64) for piece in pieces[:2]]
        for file in range(8):
            victims = {Square.at(other, last): pieces[3] for other in range(8) if other != file}
            setups.append({Square.at(file, rank): pieces[2]} | victims)
        for setup in setups:
            board = Board.from_pieces(setup, turn, validate=False)
            for move in board.legal_moves:
                indices[f"{turn} {move}"] = move_to_action(board, move, layout)
    assert len(indices) == 2 * (1792 + 88)
    return digest(json.dumps(indices, sort_keys=True).encode())


def planes_digest(layout):
    planes = encode(sample_boards(), planes=layout).planes
    return digest(planes.astype(planes.dtype.newbyteorder("<")).tobytes())


def sampled_games():
    env = ChessEnv(2, seed=7)
    for _ in range(12):
        env.step(env.sample_actions())
    return [" ".join(map(str, env.board(game).move_stack)) for game in range(2)]


def shuffled_plies():
    return joined(batches(b"Nf3 Nf6 Ng1 Ng8 " * 5, 6, shuffle=8, seed=7))["ply"].tolist()


@pytest.mark.parametrize("layout", SIZES)
def test_actions(layout):
    assert action_table(layout) == STORED["actions_sha256"][layout]


@pytest.mark.parametrize("layout", ["simple", "pgx"])
def test_planes(layout):
    assert planes_digest(layout) == STORED["planes_sha256"][layout]


@pytest.mark.parametrize("layout", MAIA_SIZES)
def test_maia(layout):
    stored = json.loads((GOLDEN / "maia_v1.json").read_text(encoding="utf-8"))
    assert action_table(layout) == stored["actions_sha256"][layout]
    assert planes_digest(layout) == stored["planes_sha256"][layout]


def test_seeds():
    assert sampled_games() == STORED["sampled_games"]
    assert shuffled_plies() == STORED["shuffled_plies"]


def test_pickles():
    loaded = unpickle(STORED["encoded_pickle"])
    assert isinstance(loaded, Encoded) and loaded == (1, 2)
