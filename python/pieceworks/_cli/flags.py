"""The flags that several commands have."""

import argparse


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", help="default: detected")


def add_force(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace OUT, even after several INs")


def add_progress(parser: argparse.ArgumentParser) -> None:
    when = "default: for long work on a terminal"
    parser.add_argument("--progress", action=argparse.BooleanOptionalAction, help=when)
