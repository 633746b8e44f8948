"""How work grows with its size, in instructions as Valgrind counts them."""

import functools
import re
import shutil
import tempfile
from pathlib import Path

from fork_support import ForkServer
from support import unavailable

# A forked child's count goes on from its parent's, so the slow start is paid for only once.
COUNTED = """
import gc, os
{source}
gc.disable()
for name in {names!r}:
    work = globals()[name]
    work({size})
    for size in [0, {size}, 8 * {size}]:
        child = os.fork()
        if child == 0:
            if size:
                work(size)
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0
        print(name, child, flush=True)
"""


@functools.cache
def valgrind():
    """Python in Valgrind, and the folder in which each of its children leaves its count."""
    folder = tempfile.TemporaryDirectory()
    options = ["--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={folder.name}/%p"]
    options.append("--LL=65536,2,64")  # or it would fill tables to match this machine's cache
    return ForkServer("pieceworks.mahjong, pieceworks.pgn", ["valgrind", "-q", *options]), folder


def superlinear(source, size):
    """The script's `work_…(size)` functions that cost over 10 times as much at 8 times `size`."""
    if shutil.which("valgrind") is None:
        unavailable("there is no valgrind on PATH (on Debian: apt-get install valgrind)")
    names = re.findall(r"^def (work_\w+)", source, re.MULTILINE)
    assert names
    server, folder = valgrind()
    printed = server.run(COUNTED.format(source=source, names=names, size=size))
    counts = {name: [] for name in names}
    for name, child in map(str.split, printed.splitlines()):
        counts[name].append(int(Path(folder.name, child).read_text().rpartition("summary:")[2]))
    growth = {
        name: (large - idle) / (small - idle) for name, (idle, small, large) in counts.items()
    }
    return {name: times for name, times in growth.items() if times > 10}
