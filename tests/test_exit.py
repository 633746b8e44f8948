"""Python may exit while a daemon thread is inside the core."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from support import python

# The object that dies late keeps the interpreter half gone, until the thread has asked for the GIL.
SCRIPT = """
import itertools, sys, threading, time
import numpy
from pieceworks import *
from pieceworks import mahjong, ml, pgn

class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.1)

class Pipe:
    def read(self, size):
        inside()
        return b"1. e4 e5 *\\n\\n" * (size // 100)

def inside():
    started.set()
    time.sleep(0.02)

def slowly(item):
    while True:
        inside()
        yield item

def work():
    for turn in itertools.count():
        {call}
        started.set()

env, table, started = ml.ChessEnv(1024, threads=2), mahjong.Table(seed=1), threading.Event()
sys.modules["slow"] = Slow()
threading.Thread(target=work, daemon=True).start()
assert started.wait(60)
"""
CALLS = [
    "env.step(env.sample_actions())",
    "env.step(slowly(0))",
    "ml.encode([STARTING_FEN] * 256)",
    "ml.encode(slowly(STARTING_FEN))",
    "list(ml.batches(Pipe(), 64, threads=2))",
    "list(pgn.read_games(Pipe()))",
    "pgn.scan_games(Pipe(), threads=3).to_arrow()",
    "mahjong.Hand(slowly(0))",
    "table.observe(0)",
    "Board().svg()",
]


@pytest.mark.parametrize("times", [1, pytest.param(30, marks=pytest.mark.slow)])
@pytest.mark.parametrize("call", CALLS)
def test_exit_is_clean(call, times):
    with ThreadPoolExecutor(2) as pool:
        runs = pool.map(lambda _: python("-c", SCRIPT.format(call=call)), range(times))
        assert {(done.returncode, done.stderr) for done in runs} == {(0, "")}
