"""Large input for mahjong: each limit holds under a cap, and the work grows in step."""

import io
import json
from functools import cache

import pytest
from limits_support import capped, is_linear, linux_only
from pieceworks import PieceworksError
from pieceworks.mahjong import (
    MahjongEnv,
    Match,
    Table,
    batches,
    duplicate,
    greedy_action,
    read_deals,
    scan_deals,
    write_deals,
)

SETUP = """
import functools, itertools, pickle
from pieceworks.mahjong import *
table = Table(seed=1)
(match := Match(1, seed=1)).play()
done, log = match.tables[0], table.to_json().encode()
small_bomb = lambda head, filler: gzip.compress(head) + gzip.compress(filler * 10**6) * 2
ballast = lambda: numpy.empty(470 << 20, "u1")  # so that memory runs out sooner
doubled = functools.reduce(lambda inner, _: [inner, inner], range(60), 0)
nested = lambda depth: functools.reduce(lambda inner, _: {"a": inner}, range(depth), 0)
"""


@linux_only
@pytest.mark.parametrize(
    ("call", "printed"),
    [
        ("next(read_deals(bomb(b'{', b'x'), errors='raise'))", "LimitError"),
        ("next(read_deals(small_bomb(b'{\\n', b' \\n'), errors='raise'))", "LimitError"),
        ("len(next(batches(itertools.repeat(table.after('m')), 1000, threads=1))['deal'])", "1000"),
        ("ballast(), next(batches(itertools.repeat(done), 2**40, threads=1))", "MemoryError"),
        ("scan_deals(log, columns=[f'note:{n}' for n in range(10**4)])", "LimitError"),
        ("Table(notes={'a': doubled})", "LimitError"),
        ("Table(notes={'a': ['x' * 10**6] * 10**4})", "LimitError"),
        ("Table(notes=nested(127)).notes == nested(127)", "True"),
        ("Table(notes=nested(128))", "PieceworksError"),
        ("Table(notes=nested(30_000))", "PieceworksError"),
        ("Table(players=itertools.repeat('Ann'))", "PieceworksError"),
        ("table.step('give ' + '1s ' * 10**7)", "ActionError"),
        ("table.advise(rollouts=10**6 + 1)", "PieceworksError"),
        ("Match(10**30).play(itertools.repeat(greedy_action))", "PieceworksError"),
        ("MahjongEnv(1, start=[table] * (2**20 + 1))", "LimitError"),
        ("ballast(), MahjongEnv(1, start=itertools.repeat(table))", "MemoryError"),
        ("ballast(), MahjongEnv(2**18)", "MemoryError"),
    ],
)
def test_limits(call, printed):
    assert capped(call, SETUP) == printed


@linux_only
def test_a_line_without_end_can_be_interrupted(tmp_path):
    """To pass over the file would take longer than the cap allows."""
    with open(path := tmp_path / "a.jsonl", "wb") as file:
        file.write(b"{" + b"x" * 2**17)
        file.truncate(2**40)
    setup = """
import signal
def ring(*_):
    raise PieceworksError("rung")
signal.signal(signal.SIGPROF, ring)
deals = mahjong.read_deals(%r)
signal.setitimer(signal.ITIMER_PROF, 0.1)
"""
    try:
        assert capped("next(deals)", setup % str(path)) == "PieceworksError"
    finally:
        path.unlink()


@cache
def log():
    match = Match(1, seed=1)
    match.play()
    return match.tables[0].to_json()


def refused(text):
    with pytest.raises(PieceworksError):
        Table(seed=1).step(text)


def notes(size):
    return {str(number): [number] for number in range(size)}


def indented(size):
    return json.dumps(json.loads(log()), indent=1).replace("\n", "\n" * size).encode()


WORK = {
    "read_deals": (lambda n: list(read_deals([log()] * n, threads=1)), 100),
    "scan_deals": (
        lambda n: scan_deals(iter([log()] * n), table="actions", threads=1).to_arrow(),
        30,
    ),
    "batches": (lambda n: list(batches([log()] * n, 64, shuffle=20 * n, threads=1)), 30),
    "write_deals": (lambda n: write_deals(io.StringIO(), [log()] * n), 50),
    "blank lines": (lambda n: list(read_deals(indented(n), threads=1)), 150),
    "notes": (lambda n: Table.from_json(Table(notes=notes(n)).to_json()).notes, 400),
    "text": (lambda n: refused("give" + " " * n + "z"), 100_000),
    "starts": (lambda n: MahjongEnv(1, start=[Table(seed=1)] * n, threads=1), 1000),
    "advise": (lambda n: Table(seed=1).advise(rollouts=n, threads=1), 20),
    "Match": (lambda n: Match(n, seed=1).play(), 10),
    "duplicate": (lambda n: duplicate(greedy_action, greedy_action, n), 3),
}


@pytest.mark.parametrize("name", WORK)
def test_work_is_linear(name):
    assert is_linear(*WORK[name])
