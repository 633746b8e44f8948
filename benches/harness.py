"""Timing and reporting. Rivals run in turn, in one process, and each keeps its best round."""

import gc
import importlib
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT.parent / "shared" / "data"


def peer(module: str) -> ModuleType | None:
    """Import a peer, or say that it is skipped."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        print(f"  skipped {module}: {error}")
        return None


class Elapsed(float):
    """Seconds that a rival measured itself."""


def race(rivals: Mapping[str, Callable[[], object]], rounds: int = 7) -> dict[str, float]:
    """The best time of each rival, in seconds, over interleaved rounds."""
    best = dict.fromkeys(rivals, float("inf"))
    gc.collect()
    for _ in range(rounds):
        for name, run in rivals.items():
            start = time.perf_counter()
            result = run()
            seconds = result if isinstance(result, Elapsed) else time.perf_counter() - start
            del result
            best[name] = min(best[name], seconds)
    return best


def rate(per_second: float, unit: str) -> str:
    """A rate as people say it: small jobs in nanoseconds each, the rest by the second."""
    if unit == "call":
        return f"{1e9 / per_second:,.0f} ns"
    scale, prefix = (
        (1e6, "M") if per_second >= 1e6 else (1e3, "k") if per_second >= 1e3 else (1, "")
    )
    return f"{per_second / scale:,.1f}{prefix} {unit}/s"


def report(work: str, unit: str, ours: float, name: str, theirs: float) -> None:
    """Print one comparison. `ours` and `theirs` are units a second."""
    print(f"  {work}: {rate(ours, unit)} vs {name} {rate(theirs, unit)} = {ours / theirs:,.2f}x")


def peak_megabytes(*command: object) -> float:
    """The peak resident memory of one command in a process of its own, as Linux counts it."""
    script = """import sys, pieceworks._cli as cli
assert cli.main(sys.argv[1:]) == 0
print(*[line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line])"""
    arguments = [*map(str, command), "--no-progress"]
    printed = subprocess.check_output([sys.executable, "-c", script, *arguments])
    return int(printed.split()[-1]) * 1024 / 1e6
