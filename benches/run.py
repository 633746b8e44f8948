"""Run the benchmarks: every `bench_*.py` beside this file, or the areas named as arguments."""

import importlib
import platform
import sys
from pathlib import Path


def main(areas: list[str]) -> None:
    known = sorted(
        path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*")
    )
    if unknown := set(areas) - set(known):
        sys.exit(f"no benchmark {', '.join(sorted(unknown))}; there are: {', '.join(known)}")
    sys.stdout.reconfigure(line_buffering=True)
    print(f"Python {platform.python_version()} on {platform.machine()}")
    for area in areas or known:
        print(area, flush=True)
        importlib.import_module(f"bench_{area}").main()


if __name__ == "__main__":
    main(sys.argv[1:])
