"""What several test files share."""

import base64
import importlib
import json
import operator
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
GOLDEN = ROOT / "tests" / "golden"


def unavailable(reason):
    """Skip the test, or fail it in CI, which installs every program that the tests use."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def needed(module):
    """The module, for a test that cannot do without it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError:
        unavailable(f"{module} is not installed")


def unpickle(text):
    """A pickle as the golden files hold it."""
    return pickle.loads(base64.b64decode(text))


def shared(name):
    """A path among the public test data, which lies beside the checkout for licence reasons."""
    if not (folder := ROOT.parent / "shared" / "data").is_dir():
        pytest.skip("the public test data is not at ../shared/data", allow_module_level=True)
    assert (folder / name).exists(), f"../shared/data has no {name}"
    return folder / name


def rows(name):
    """The rows of a shared TSV file, as dicts."""
    header, *lines = shared(name).read_text(encoding="utf-8").splitlines()
    return [dict(zip(header.split("\t"), line.split("\t"), strict=True)) for line in lines]


def python(*args, timeout=300, **options):
    """Run a fresh interpreter and return the finished process."""
    command = [sys.executable, *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)


def cli(*args, **options):
    return python("-m", "pieceworks", *args, **options)


def cases(kind):
    """The cases of one kind, as pytest parameters. They are model-labelled."""
    every = json.loads((ROOT / "tests" / "cases.json").read_text(encoding="utf-8"))
    return [pytest.param(case, id=case["id"]) for case in every if case["kind"] == kind]


def assert_comparing_advises(value, name, advice):
    """Either way round, to compare a value with what names it is an error with this advice."""
    for compare in (operator.eq, operator.ne):
        for pair in ((value, name), (name, value)):
            with pytest.raises(TypeError, match=advice):
                compare(*pair)


def assert_unequal_to_unrelated(values, *more):
    others = (None, "", "hello", "\ud800", "\0\ud800", b"e4", b"5p", 999, 1.5, (), object())
    for other in (*others, *more):
        for value in values:
            found = [value == other, other == value, value != other]
            assert found == [False, False, True], (value, other)


def random_game(board, rng, plies=200):
    """Yield `board` before each of up to `plies` random moves, with the move."""
    for _ in range(plies):
        moves = sorted(board.legal_moves, key=str)
        if not moves:
            return
        move = rng.choice(moves)
        yield board, move
        board.push(move)


def stops_on_ctrl_c(setup, call):
    """Whether a call that would run for many minutes is ended by the signal."""
    script = f"""
import os, signal, threading, time
{setup}
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {call}
except KeyboardInterrupt:
    print("interrupted")
"""
    done = python("-c", script, timeout=60)
    assert done.returncode == 0, done.stderr
    # The timer is a Python thread, so it could not have fired unless the GIL was released.
    return done.stdout == "interrupted\n"
