"""Large input for training: each limit holds under a cap, and the work grows in step."""

import pytest
from instructions_support import superlinear
from limits_support import capped, linux_only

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


WORK = """
import pickle
import numpy as np
from pieceworks import Board
from pieceworks.ml import *

def uniform(planes, mask):
    return np.zeros(mask.shape, "f"), np.zeros(len(mask), "f")

def searched(boards, simulations):
    search = Search([Board()] * boards, noise=0.25, threads=1)
    search.run(uniform, simulations)
    twin = pickle.loads(pickle.dumps(search))
    twin.advance(twin.run(uniform, 1).actions)

def work_boards(n):
    searched(n // 4, 4)

def work_simulations(n):
    searched(1, 2 * n)

def work_checkpoint(n):
    env = ChessEnv(n, threads=1)
    for _ in range(4):
        env.step(env.sample_actions())
    pickle.loads(pickle.dumps(env))

def work_moves_to_actions(n):
    moves_to_actions([Board()] * 30 * n, ["e4"] * 30 * n)

def work_actions_to_moves(n):
    actions_to_moves([Board()] * 30 * n, np.full(30 * n, 322))

def work_extras(n):
    pgn = b"1. e4 {[%clk 0:01:00]} e5 {[%clk 0:01:00]} 1-0 " * 10 * n
    list(batches(pgn, 256, extras=["clock_before"], split=(0, 1), threads=1))

def work_lc0_history(n):
    list(batches(b"Nf3 Nf6 Ng1 Ng8 " * 4 * n, 256, planes="lc0", threads=1))

def work_variants(n):
    encode([Board(rules="crazyhouse")] * 10 * n, planes="pieces", actions=None, threads=1)
"""


@linux_only
def test_work_is_linear():
    assert superlinear(WORK, 16) == {}
