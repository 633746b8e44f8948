"""Large input to engines and from them, and systems that are not POSIX."""

import cProfile

import pytest
from engine_support import installed, scripted
from instructions_support import superlinear
from limits_support import capped, linux_only
from pieceworks import Board, pgn
from pieceworks.engine import Engine, EngineError, EnginePool
from pieceworks.engine._openings import starts
from support import python

SETUP = "from pieceworks.engine import *; first = lambda board: board.legal_moves[0]"


def calls(work, size):
    """How many functions this thread calls."""
    with cProfile.Profile() as profile:
        work(size)
    return sum(entry.callcount for entry in profile.getstats())


def calls_are_linear(work, size):
    work(size)
    return calls(work, 10 * size) < 15 * calls(work, size)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("option name A type button", "over 10,000 options"),
        ("option name A type combo" + " var a" * 10_000, "over 4 MiB"),
        ("y" * 100, "over 4 MiB"),
    ],
    ids=["options", "choices", "chatter"],
)
def test_a_greeting_is_limited(line, message):
    with pytest.raises(EngineError, match=message):
        Engine(scripted(uci=[f"!times 1000000 {line}"]))


@linux_only
def test_floods_under_a_cap():
    choices = scripted(uci=["!times 1000000 option name A type combo" + " var a" * 10_000])
    assert capped(f"Engine({choices!r})", SETUP) == "EngineError"
    chatter = scripted(go=[f"!times 14000 info string {'x' * 50_000}", "bestmove e2e4"])
    assert capped(f"Engine({chatter!r}, timeout=None).play(Board(), depth=1)", SETUP) == "e2e4"


@linux_only
def test_a_match_under_a_cap(tmp_path):
    with (path := tmp_path / "a.epd").open("wb") as file:
        file.truncate(1 << 30)
    assert capped(f"match(first, first, 2, openings={str(path)!r})", SETUP) == "LimitError"
    assert capped("match(first, first, 10**9)", SETUP) == "PieceworksError"


HEARING = r"""
from pieceworks import Board, Move
from pieceworks._core.lookup import Listener, Search

def hear(output):
    listener, search = Listener(), Search(Board(), 1, [])
    data = f"{output}bestmove e2e4\n".encode()
    for start in range(0, len(data), 100):
        assert listener.feed(data[start : start + 100], search) is None
    assert search.best == Move("e2", "e4")

def work_lines(size): hear("info depth 1 score cp 1 pv e2e4 e7e5\n" * size)
def work_pv(size): hear(f"info depth 1 score cp 1 pv {'g1f3 g8f6 f3g1 f6g8 ' * size}\n")
def work_options(size): hear("option name A type spin default 1\n" * size)
def work_choices(size): hear(f"option name A type combo{' var a' * size}\n")
"""


def test_hearing_is_linear():
    assert superlinear(HEARING, 400) == {}


def test_a_pool_is_linear_in_positions_and_games(monkeypatch):
    """With the work done in this thread, which is the one whose calls are counted."""

    def spread(work, jobs, engines, _ahead):
        return (work(engines[0], job, None) for job in jobs)

    monkeypatch.setattr("pieceworks.engine._pool.spread", spread)
    (game,) = pgn.parse_games("1. e4 *")
    with EnginePool(
        scripted(
            {"go e2e4": ["info score cp 0\nbestmove e7e5"]}, go=["info score cp 0\nbestmove e2e4"]
        ),
        1,
    ) as pool:
        assert calls_are_linear(lambda size: pool.analyse([Board()] * size, seconds=1), 100)
        assert calls_are_linear(lambda size: list(pool.annotate([game] * size, seconds=1)), 30)


def test_openings_are_linear(tmp_path):
    (path := tmp_path / "a.epd").write_text(f"{Board().epd(id='a')}\n" * 5000)
    assert calls_are_linear(lambda size: starts(path, None, 0, size), 500)
    assert calls_are_linear(lambda size: starts(None, None, 0, size), 50)


def test_without_posix_all_imports_and_engines_work():
    script = """
import asyncio, os, select, signal, subprocess, sys
for module, names in [
    (os, "fork register_at_fork killpg pread set_blocking sched_getaffinity O_ASYNC O_NONBLOCK"),
    (select, "poll POLLIN"),
    (signal, "SIGKILL SIGPIPE SIGALRM"),
]:
    for name in names.split():
        vars(module).pop(name, None)
subprocess.Popen.kill = subprocess.Popen.terminate  # as on Windows
sys.modules.update(fcntl=None, resource=None, termios=None, pwd=None)
from pieceworks import Board, _cli, mahjong, ml, pgn, polyglot, syzygy, view
from pieceworks.engine import *
with Engine(sys.argv[1]) as engine:
    print(engine.play(Board("k7/8/1K6/8/8/8/8/7R w"), depth=3))
with EnginePool(sys.argv[1], 2) as pool:
    print(len(pool.analyse([Board()] * 5, depth=1).to_arrow()))
print(match(sys.argv[1], lambda board: board.legal_moves[0], 2, depth=4).wins)
print(Engine().play(Board("k7/8/1K6/8/8/8/8/7R w"), depth=3))
left_open = Engine(sys.argv[1])
"""
    done = python("-c", script, installed("stockfish"))
    assert (done.stdout.split(), done.stderr) == (["h1h8", "5", "2", "h1h8"], "")
