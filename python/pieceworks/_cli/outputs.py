"""What the commands that write files share."""

from __future__ import annotations

import argparse
import contextlib
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import IO

from .._io.output import STANDARD_OUTPUT, Output
from .._io.segment import Segment
from .._io.signals import uninterrupted

_SECONDS_BETWEEN_SAVES = 1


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


@contextlib.contextmanager
def journal(output: Output) -> Iterator[Callable[[str], None]]:
    """Yield a function that writes a record. However a long job ends, what it finished is kept."""
    if output.is_stream:
        with output.open() as file:
            yield lambda text: _flushed(file, text)
        return
    pending: list[str] = []
    due = 0.0

    # Between the writing and the clearing, an interruption would have the records saved twice.
    @uninterrupted()
    def save() -> None:
        nonlocal due
        with output.open() as file:
            file.write("".join(pending).encode(errors="replace"))
        pending.clear()
        output.overwrite, output.append = False, True
        due = time.monotonic() + _SECONDS_BETWEEN_SAVES

    def write(text: str) -> None:
        pending.append(text)
        if time.monotonic() >= due:
            save()

    try:
        yield write
        if not due:
            save()
    finally:
        if pending:
            save()


def _flushed(file: IO[bytes], text: str) -> None:
    file.write(text.encode(errors="replace"))
    file.flush()
