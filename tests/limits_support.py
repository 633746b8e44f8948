"""Trying large input under a cap on memory and time."""

import functools
import sys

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
