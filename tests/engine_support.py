"""Real engines, and scripted ones."""

import json
import shutil
import subprocess
import sys
import time

from support import ROOT, unavailable

# Seconds for what takes no time on an idle machine. An engine that is stuck far outlasts them.
PATIENCE = 60
STUCK = "!sleep 400"


def installed(name):
    path = shutil.which(name) or shutil.which(name, path="/usr/games")
    return path or unavailable(f"{name} is not installed")


def scripted(script=(), **replies):
    script = json.dumps({**dict(script), **replies}, default=str)
    return [sys.executable, "-IS", str(ROOT / "tests" / "scripted_engine.py"), script]


def commands(log):
    return [line.partition(" ")[2] for line in log.read_text().splitlines()]


def process_ids(log):
    return {int(line.split()[0]) for line in log.read_text().splitlines()}


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def have_ended(ids):
    """Whether they all do so. A zombie has."""
    assert ids

    def states():
        listing = ["ps", "-o", "stat=", "-p", ",".join(map(str, ids))]
        return subprocess.run(listing, capture_output=True, text=True).stdout.split()

    return eventually(lambda: all(state.startswith("Z") for state in states()))
