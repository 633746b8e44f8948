"""Large input for training: each limit holds under a cap, and the work grows in step."""

import pickle

import numpy as np
import pytest
from limits_support import capped, is_linear, linux_only
from ml_support import uniform
from pieceworks import Board
from pieceworks.ml import ChessEnv, Search, actions_to_moves, batches, encode, moves_to_actions

SETUP = """
import itertools
from pieceworks.ml import *
board = Board()
uniform = lambda planes, mask: (numpy.zeros(mask.shape, "f"), numpy.zeros(len(mask), "f"))
"""


@linux_only
@pytest.mark.parametrize(
    ("call", "printed"),
    [
        ("len(Search([board] * 2**16, threads=1))", "65536"),
        ("Search([board] * (2**16 + 1))", "LimitError"),
        ("Search([board]).run(uniform, 2**30 + 1)", "PieceworksError"),
        ("Search([board] * 32, max_bytes=2**60, threads=1).run(uniform, 9).visits.sum()", "288"),
        ("Search([board]).advance(itertools.repeat(322))", "ActionError"),
        ("actions_to_moves([board], itertools.repeat(322))", "ActionError"),
        ("ChessEnv(2**20 + 1)", "LimitError"),
        ("batches(b'e4', 1, extras=['clock'] * 10**6)", "PieceworksError"),
        ("encode([board] * 10**6, planes='lc0', threads=1)", "MemoryError"),
    ],
)
def test_limits(call, printed):
    assert capped(call, SETUP) == printed


SHUFFLING = "Nf3 Nf6 Ng1 Ng8 "
TIMED = b"1. e4 {[%clk 0:01:00]} e5 {[%clk 0:01:00]} 1-0\n\n"


def searched(boards, simulations):
    search = Search([Board()] * boards, noise=0.25, threads=1)
    search.run(uniform, simulations)
    twin = pickle.loads(pickle.dumps(search))
    twin.advance(twin.run(uniform, 1).actions)


def checkpoint(games):
    env = ChessEnv(games, threads=1)
    for _ in range(10):
        env.step(env.sample_actions())
    pickle.loads(pickle.dumps(env))


def streamed(pgn, **options):
    return sum(len(batch["ply"]) for batch in batches(pgn, 256, threads=1, **options))


WORK = {
    "boards": (lambda n: searched(n, 10), 16),
    "simulations": (lambda n: searched(1, n), 200),
    "checkpoint": (checkpoint, 100),
    "moves_to_actions": (lambda n: moves_to_actions([Board()] * n, ["e4"] * n), 3000),
    "actions_to_moves": (lambda n: actions_to_moves([Board()] * n, np.full(n, 322)), 3000),
    "extras": (lambda n: streamed(TIMED * n, extras=["clock_before"], split=(0, 1)), 1000),
    "lc0 history": (lambda n: streamed((SHUFFLING * n).encode(), planes="lc0"), 200),
    "variants": (
        lambda n: encode([Board(rules="crazyhouse")] * n, planes="pieces", actions=None, threads=1),
        500,
    ),
}


@pytest.mark.parametrize("name", WORK)
def test_work_is_linear(name):
    assert is_linear(*WORK[name])
