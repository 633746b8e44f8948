"""Trying large input: under a cap on memory and time, and for how the work grows with it."""

import contextlib
import ctypes
import functools
import gc
import sys
import time

import pytest
from fork_support import ForkServer

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's memory accounts")

CAPPED = """
import gzip, resource, warnings
import numpy
from pieceworks import *
from pieceworks import mahjong, ml, pgn
warnings.simplefilter("ignore")
bomb = lambda head, filler: gzip.compress(head) + gzip.compress(filler * 10**6) * 1000
{setup}
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + ({megabytes} << 20), resource.RLIM_INFINITY))
resource.setrlimit(resource.RLIMIT_CPU, (60, resource.RLIM_INFINITY))
try:
    print({call})
except (PieceworksError, MemoryError) as error:
    print(isinstance(error, LimitError) and "LimitError" or type(error).__name__)
"""


@functools.cache
def server():
    return ForkServer("numpy, pieceworks.mahjong, pieceworks.ml, pieceworks.pgn")


def capped(call, setup="", megabytes=600, cwd="."):
    """What an expression prints, or the name of its error, given so much memory and a minute."""
    return server().run(CAPPED.format(call=call, setup=setup, megabytes=megabytes), cwd).strip()


@contextlib.contextmanager
def steady_memory():
    """No full collection of what earlier tests left, and no memory handed back between rounds.

    Either would fall on the large size alone, and a fresh page can cost more than the work on it.
    """
    set_option = getattr(ctypes.CDLL(None), "mallopt", None) if sys.platform == "linux" else None

    def keep(trim_bytes, most_mappings):
        if set_option:
            set_option(-1, trim_bytes)
            set_option(-4, most_mappings)

    gc.freeze()
    keep(2**30, 0)
    try:
        yield
    finally:
        keep(2**17, 2**16)
        gc.unfreeze()


def growth(work, size):
    """How many times as long `work(10 * size)` takes as `work(size)`: 10 if it is linear.

    Only this thread's processor time counts, so give `threads=1`. The small size runs ten times
    and keeps its results, so that both take as much time and memory. Each keeps its best round, and
    the rounds end early once the answer is plain.
    """

    def seconds(size, times):
        start = time.thread_time()
        results = [work(size) for _ in range(times)]
        return (time.thread_time() - start) / len(results)

    with steady_memory():
        work(size)
        small, large = seconds(size, 10), seconds(10 * size, 1)
        for _ in range(5):
            if large > 20 * small:
                small, large = min(small, seconds(size, 10)), min(large, seconds(10 * size, 1))
    return large / small


def is_linear(work, size):
    """Quadratic work grows a hundredfold. Caches and memory make linear work pass tenfold."""
    assert (times := growth(work, size)) < 30, f"ten times the size took {times:.0f} times as long"
    return True
