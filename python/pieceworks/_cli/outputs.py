"""What the commands that write files share."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence

from .._io.output import STANDARD_OUTPUT, Output
from .._io.segment import Segment


def output_of(
    name: str, kind: str, args: argparse.Namespace, sources: Sequence[Segment] = ()
) -> Output:
    """With the output forgotten, the last input is taken for it, so no file is replaced unasked."""
    choices = {"force": "replace it", "append": "add to it", "resume": "carry on with it"}
    advice = ", or ".join(f"--{flag} to {aim}" for flag, aim in choices.items() if flag in args)
    append = getattr(args, "append", False) or getattr(args, "resume", False)
    path = STANDARD_OUTPUT if name == "-" else name
    return Output(path, kind, sources, overwrite=args.force, append=append, advice=f"give {advice}")


def summarise(count: int, noun: str, name: str, remark: str = "") -> None:
    place = "the standard output" if name == "-" else name
    print(f"wrote {count} {noun} to {place}{remark}", file=sys.stderr)
