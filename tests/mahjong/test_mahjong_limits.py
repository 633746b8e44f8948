"""Large input for mahjong: each limit holds under a cap, and the work grows in step."""

import pytest
from instructions_support import superlinear
from limits_support import capped, linux_only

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


GROWING = r"""
import io, json, os
from pieceworks import ActionError
from pieceworks.mahjong import *

(match := Match(1, seed=1)).play()
log = match.tables[0].to_json()
indented = json.dumps(json.loads(log), indent=1)

def work_read_deals(n): list(read_deals([log] * 8 * n, threads=1))
def work_batches(n): list(batches([log] * 3 * n, 64, shuffle=60 * n, threads=1))
def work_write_deals(n): write_deals(io.StringIO(), [log] * 4 * n)
def work_blank_lines(n): list(read_deals(indented.replace("\n", "\n" * 12 * n).encode(), threads=1))
def work_starts(n): MahjongEnv(1, start=[Table(seed=1)] * 80 * n, threads=1)
def work_advise(n): Table(seed=1).advise(rollouts=4 * n, threads=1)
def work_match(n): Match(2 * n, seed=1).play()
def work_duplicate(n): duplicate(greedy_action, greedy_action, n)

def work_scan_deals(n):
    scan_deals(iter([log] * 3 * n), table="actions", threads=1).to_csv(os.devnull)

def work_notes(n):
    notes = {str(number): [number] for number in range(40 * n)}
    assert Table.from_json(Table(notes=notes).to_json()).notes

def work_text(n):
    try:
        Table(seed=1).step("give" + " " * 10_000 * n + "z")
    except ActionError:
        return
    raise AssertionError("the text was taken")
"""


def test_work_is_linear():
    assert superlinear(GROWING, 2) == {}
