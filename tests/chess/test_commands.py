"""`pieceworks moves`, `explain` and `perft`."""

import pytest
from pieceworks import STARTING_FEN
from support import cli, python


def test_moves():
    done = cli("moves", "7k/1P6/8/8/8/8/8/K7 w - - 0 1")
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 7)
    assert "b7b8q b8=Q+" in done.stdout


def test_explain():
    assert cli("explain", STARTING_FEN, "Nf3").returncode == 0
    assert "cannot pass" in cli("explain", "start", "--", "--").stdout
    done = cli("explain", STARTING_FEN, "Bc4")
    assert done.returncode == 1
    assert "blocked" in done.stdout and "pawn on e2" in done.stdout


@pytest.mark.parametrize(
    "args",
    [
        ["3"],
        [STARTING_FEN, "3"],
        ["3", STARTING_FEN],
        ["--depth", "3", "--threads", "2", "--divide"],
    ],
)
def test_perft(args):
    assert cli("perft", *args).stdout.splitlines()[-1].startswith("8902 nodes")


@pytest.mark.parametrize(
    "args",
    [
        [],
        ["moves", "8/8"],
        ["explain", "x", "e4"],
        ["perft"],
        ["perft", "-1"],
        ["perft", "1000"],
        ["nope"],
    ],
)
def test_mistakes_give_a_message_and_no_traceback(args):
    done = cli(*args)
    assert done.returncode in (1, 2)
    assert "pieceworks" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("command", ["moves", "explain", "perft"])
def test_help(command):
    done = cli(command, "--help")
    assert (done.returncode, done.stdout.split()[:3]) == (0, ["usage:", "pieceworks", command])


def test_variants():
    assert cli("perft", "start", "4", "--rules", "horde").stdout.startswith("23310 nodes")
    over = cli("moves", "8/8/8/8/8/8/8/K7 b", "--rules", "atomic").stdout
    assert over == "no legal moves: 1-0 by the rules of atomic\n"
    unknown = cli("explain", "start", "e4", "--rules", "shogi")
    assert unknown.returncode == 1 and "no variant 'shogi'" in unknown.stderr


def test_a_command_imports_only_the_packages_that_it_uses():
    done = python("-X", "importtime", "-m", "pieceworks", "perft", 1)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "pieceworks._cli" in imported
    assert not imported & {"numpy", "pieceworks.engine", "pieceworks.mahjong", "pieceworks.pgn"}
