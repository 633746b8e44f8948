"""How work grows with its size, in instructions as Valgrind counts them."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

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


def superlinear(source, size):
    """The script's `work_…(size)` functions that cost over 10 times as much at 8 times `size`."""
    if shutil.which("valgrind") is None:
        unavailable("there is no valgrind on PATH (on Debian: apt-get install valgrind)")
    names = re.findall(r"^def (work_\w+)", source, re.MULTILINE)
    script = COUNTED.format(source=source, names=names, size=size)
    counts = {name: [] for name in names}
    with tempfile.TemporaryDirectory() as folder:
        options = ["--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={folder}/%p"]
        command = ["valgrind", "-q", *options, sys.executable, "-c", script]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert names and done.returncode == 0, done.stderr
        for name, child in map(str.split, done.stdout.splitlines()):
            counts[name].append(int(Path(folder, child).read_text().rpartition("summary:")[2]))
    growth = {
        name: (large - idle) / (small - idle) for name, (idle, small, large) in counts.items()
    }
    return {name: times for name, times in growth.items() if times > 10}
