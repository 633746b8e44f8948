"""Real engines, and scripted ones."""

import json
import shutil
import subprocess
import sys
import time

from support import ROOT, unavailable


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


def have_ended(ids):
    """Whether they all do so within five seconds. A zombie has."""
    assert ids
    for _ in range(100):
        listing = ["ps", "-o", "stat=", "-p", ",".join(map(str, ids))]
        states = subprocess.run(listing, capture_output=True, text=True).stdout.split()
        if all(state.startswith("Z") for state in states):
            return True
        time.sleep(0.05)
    return False
