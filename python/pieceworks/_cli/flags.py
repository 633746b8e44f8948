"""The flags that several commands have."""

import argparse
from typing import Any


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", help="default: detected")


def add_output_flags(parser: argparse.ArgumentParser, *, can_append: bool = True) -> Any:
    """Returns the group, of which one flag may be given."""
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--force", action="store_true", help="replace the output if it exists")
    if can_append:
        group.add_argument("--append", action="store_true", help="add to it")
    return group


def add_progress(parser: argparse.ArgumentParser) -> None:
    when = "default: for long work on a terminal"
    parser.add_argument("--progress", action=argparse.BooleanOptionalAction, help=when)
