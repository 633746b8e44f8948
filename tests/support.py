"""What several test files share."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
GOLDEN = ROOT / "tests" / "golden"


def unavailable(reason):
    """Skip the test, or fail it in CI, where everything must be present."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared(name):
    """A path among the public test data, which lies beside the checkout for licence reasons."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        unavailable(f"the public test data is not at ../shared/data/{name}")
    return path


def rows(name):
    """The rows of a shared TSV file, as dicts."""
    header, *lines = shared(name).read_text(encoding="utf-8").splitlines()
    return [dict(zip(header.split("\t"), line.split("\t"), strict=True)) for line in lines]


def python(*args, **options):
    """Run a fresh interpreter and return the finished process."""
    command = [sys.executable, *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def cli(*args, **options):
    return python("-m", "pieceworks", *args, **options)
