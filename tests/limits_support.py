"""Trying large input: under a cap on memory and time, and for how the work grows with it."""

import gc
import sys
import time

import pytest
from support import python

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
resource.setrlimit(resource.RLIMIT_AS, (used + (600 << 20), resource.RLIM_INFINITY))
resource.setrlimit(resource.RLIMIT_CPU, (60, resource.RLIM_INFINITY))
try:
    print({call})
except (PieceworksError, MemoryError) as error:
    print(isinstance(error, LimitError) and "LimitError" or type(error).__name__)
"""


def capped(call, setup="", **options):
    """What an expression prints, or the name of its error, given 600 MB and a minute."""
    done = python("-c", CAPPED.format(call=call, setup=setup), **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def growth(work, size):
    """How many times as long `work(10 * size)` takes as `work(size)`: 10 if it is linear.

    Only this thread's processor time counts, so give `threads=1`. What earlier tests left on the
    heap is frozen, or one full collection of it would outweigh the work. Each size keeps its
    best round, and the rounds end early once the answer is plain.
    """

    def seconds(size):
        start = time.thread_time()
        work(size)
        return time.thread_time() - start

    gc.freeze()
    try:
        small, large = min(seconds(size), seconds(size)), seconds(10 * size)
        for _ in range(2):
            if large > 20 * small:
                small, large = min(small, seconds(size)), min(large, seconds(10 * size))
        return large / small
    finally:
        gc.unfreeze()


def is_linear(work, size):
    """Quadratic work grows a hundredfold. Caches and memory make linear work pass tenfold."""
    assert (times := growth(work, size)) < 30, f"ten times the size took {times:.0f} times as long"
    return True
