"""The `pieceworks` command. Each module beside this one adds its own subcommands."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence

from .. import PieceworksError, __version__
from .._io.signals import unwinding_on_termination
from . import engines, games, hand, play, position, selecting


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pieceworks", description="Chess and Sichuan mahjong.")
    parser.add_argument("--version", action="version", version=f"pieceworks {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (games, selecting, engines, position, hand, play):
        module.add_commands(commands)
    return parser


def _show_warning(message: object, *_: object, **__: object) -> None:
    print(f"pieceworks: warning: {message}", file=sys.stderr)


def _stand_in_for_closed_streams() -> None:
    """What is printed to a closed stream goes nowhere, and no later file takes its number."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            nowhere = os.open(os.devnull, os.O_RDWR)
            if name != "stdin":
                setattr(sys, name, open(nowhere, "w", closefd=False))  # noqa: SIM115


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    _stand_in_for_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    args = _parser().parse_args(argv)
    try:
        with warnings.catch_warnings(), unwinding_on_termination():
            warnings.showwarning = _show_warning
            status: int = args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has gone, as `head` does. Keep Python's last flush from complaining.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (PieceworksError, OSError, ModuleNotFoundError, UnicodeError) as error:
        print(f"pieceworks: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("pieceworks: interrupted", file=sys.stderr)
        return 130
    return status
