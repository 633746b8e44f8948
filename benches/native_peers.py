"""The Rust peers of `native/`, built for this very processor."""

import functools
import os
import platform
import subprocess
from pathlib import Path

from harness import Elapsed

_CRATE = Path(__file__).parent / "native"
# cozy-chess's two ways to find a slider's moves.
BUILDS = ("magic", "pext") if platform.machine() in ("x86_64", "AMD64") else ("magic",)


@functools.cache
def available(build: str = BUILDS[-1]) -> bool:
    """Build the peers, or say why they are skipped."""
    flags = os.environ | {"RUSTFLAGS": "-C target-cpu=native"}
    command = ["cargo", "build", "--quiet", "--release", "--target-dir", f"target/{build}"]
    if build == "pext":
        command += ["--features", "pext"]
    try:
        subprocess.run(command, cwd=_CRATE, env=flags, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"  skipped the crates cozy-chess, pgn-reader and shakmaty: {error}")
        return False
    return True


def run(expected: int, *args: object, build: str = BUILDS[-1]) -> Elapsed:
    """The time of one job by the peer's own clock, so that starting a process does not count."""
    command = [str(_CRATE / "target" / build / "release" / "native-peers"), *map(str, args)]
    answer, seconds = subprocess.check_output(command, text=True).split()
    assert int(answer) == expected, (answer, expected)
    return Elapsed(seconds)
