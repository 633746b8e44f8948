"""What is sent to an engine, and what becomes of one that misbehaves."""

import gc
import pickle
import shlex
import sys
import threading
from functools import partial
from types import SimpleNamespace

import pieceworks as pw
import pytest
from engine_support import PATIENCE, STUCK, commands, eventually, have_ended, process_ids, scripted
from pieceworks import Board, Move
from pieceworks.engine import Engine, EngineError
from pieceworks.engine import _dialogue as dialogue
from pieceworks.engine import _process as process
from pieceworks.engine._limits import Limits
from support import python

E4 = Move("e2", "e4")
STUBBORN = {"quit": [], "eof": [STUCK]}


@pytest.fixture(params=["polled", "threaded"])
def pipes(request, monkeypatch):
    """Both ways to wait for an engine. The second is that of Windows."""
    if request.param == "threaded":
        monkeypatch.setattr(dialogue, "select", SimpleNamespace())


both_ways = pytest.mark.usefixtures("pipes")


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"


@pytest.fixture
def patient(monkeypatch):
    """An engine that obeys `stop` and `quit` is not killed for being short of processor time."""
    monkeypatch.setattr(dialogue, "_STOP_SECONDS", PATIENCE)
    monkeypatch.setattr(process, "QUIT_SECONDS", PATIENCE)


@both_ways
def test_what_is_sent(log, patient):
    options = {"hash": "32", "OWN BOOK": True, "Style": "wild", "Book File": "", "Clear Hash": None}
    with Engine(scripted(log=log), options=options) as engine:
        board = Board().after("Nf3").after("Nf6")
        engine.analyse(board, depth=3, nodes=50, seconds=0.25, moves=["e4", "d4"], multipv=2)
        engine.analyse(Board().after("a3").after(Move.null()), depth=1, multipv=2)
        engine.play(Board(), white_clock=60, black_clock=1.5, white_inc=2, moves_to_go=7)
        assert engine.options["Style"][1:] == (
            "combo",
            "Very Solid",
            None,
            None,
            ("Very Solid", "Wild"),
        )
    assert commands(log) == [
        "uci",
        "setoption name Hash value 32",
        "setoption name Own Book value true",
        "setoption name Style value Wild",
        "setoption name Book File value <empty>",
        "setoption name Clear Hash",
        "isready",
        "setoption name MultiPV value 2",
        "isready",
        "position startpos moves g1f3 g8f6",
        "go depth 3 nodes 50 movetime 250 searchmoves e2e4 d2d4",
        "position fen rnbqkbnr/pppppppp/8/8/8/P7/1PPPPPPP/RNBQKBNR w KQkq - 1 2",
        "go depth 1",
        "setoption name MultiPV value 1",
        "isready",
        "position startpos",
        "go wtime 60000 btime 1500 winc 2000 movestogo 7",
        "stop",
        "quit",
    ]


def test_what_is_refused_is_never_sent(log, patient):
    with Engine(scripted(log=log)) as engine:
        for options, message in [
            ({"Hash": 2, "Hsah": 1}, "Did you mean 'Hash'"),
            ({"Hash\nquit": 1}, "no option"),
            ({"Hash": 65}, "from 1 to 64"),
            ({"Hash": True}, "whole number"),
            ({"Hash": "1\nquit"}, "whole number"),
            ({"Own Book": "yes"}, "True or False"),
            ({"Style": "Wild\nquit"}, "one of Very Solid, Wild"),
            ({"Clear Hash": "x"}, "button"),
            ({"MultiPV": 2}, "multipv="),
            *(({"Book File": f"a{c}quit"}, "one line") for c in "\n\r\0\x85\u2028"),
        ]:
            with pytest.raises(EngineError, match=message):
                engine.configure(options)
        for limits in [
            {},
            {"depth": 0},
            {"depth": "1\nquit"},
            {"nodes": 1.5},
            {"seconds": float("nan")},
            {"seconds": float("inf")},
            {"depth": 1, "moves": []},
            {"depth": 1, "moves": ["e2e4\nquit"]},
            {"depth": 1, "moves": [Move.null()]},
            {"depth": 1, "multipv": 0},
            {"depth": 1, "multipv": 4},
        ]:
            with pytest.raises((pw.PieceworksError, TypeError)):
                engine.analyse(Board(), **limits)
        with pytest.raises(pw.FenError):
            engine.play(Board().fen() + "\nquit", depth=1)
        with pytest.raises(pw.PieceworksError, match="both"):
            engine.play(Board(), white_clock=1)
        with pytest.raises(EngineError, match="Chess960"):
            engine.play(Board.from_chess960_pos(1), depth=1)
    assert commands(log) == ["uci", "isready", "stop", "quit"]


@both_ways
def test_programs_that_cannot_start(tmp_path, log, patient):
    (plain := tmp_path / "plain").write_text("text")
    (broken := tmp_path / "broken").write_text("text")
    broken.chmod(0o755)
    for command, message in [
        ("no-such-engine", "apt install stockfish"),
        (f"{sys.executable} -V; touch {tmp_path / 'made'}", "as a list"),
        (tmp_path, "folder"),
        (plain, "chmod"),
        (broken, "format"),
        ([], "not the name"),
        (scripted(uci=["!error no network file", "!exit 2"]), "(?s)exit code 2.*no network file"),
    ]:
        with pytest.raises(EngineError, match=message):
            Engine(command)
    assert not (tmp_path / "made").exists()
    with pytest.raises(EngineError, match="may not be a UCI engine"):
        Engine(scripted(uci=[]), timeout=0.2)
    with pytest.raises(EngineError, match="no option"):
        Engine(scripted(log=log), options={"x": 1})
    assert have_ended(process_ids(log))


@pytest.mark.parametrize(
    ("replies", "limits", "message", "code"),
    [
        (["info depth 1", "!error assertion failed", "!exit 3"], {}, "(?s)code 3.*assertion", 3),
        (["bestmove e2e5"], {}, "illegal move 'e2e5'", None),
        (["bestmove (none)"], {}, "illegal move", None),
        (["bestmove 0000"], {}, "illegal move", None),
        (["bestmove"], {}, "illegal move", None),
        (["bestmove d2d4"], {"moves": ["e4"]}, "not among", None),
        (["!flood", STUCK], {}, "1 MiB", None),
        (["info depth 1", "!close", STUCK], {}, "closed its output", None),
        (["info depth 1"], {}, "hangs", None),
        (["info depth 6"], {}, "did not stop", None),
        (["!repeat info depth 1 score cp 1 pv e2e4"], {}, "hangs", None),
        (["!repeat chatter"], {"seconds": 0.05}, "late|did not stop", None),
    ],
)
@both_ways
def test_a_fault_is_told_and_the_next_call_starts_afresh(
    request, log, replies, limits, message, code
):
    if code is not None:
        request.getfixturevalue("patient")
    board = Board().after("Nf3").after("Nf6")
    with Engine(scripted({"go g8f6": replies}, log=log), options={"Hash": 2}) as engine:
        engine._dialogue._timeout = 0.5 if "hangs" in message or "stop" in message else 30
        with pytest.raises(EngineError, match=message) as caught:
            engine.analyse(board, depth=5, **limits)
        assert have_ended(process_ids(log))
        error = pickle.loads(pickle.dumps(caught.value))
        assert (error.fen, error.exit_code) == (board.fen(), code)
        assert error.fen in str(error) and error.output.splitlines()[-1] in str(error)
        assert engine.play(Board(), depth=1) == E4
    assert commands(log).count("setoption name Hash value 2") == 2


@both_ways
def test_a_search_that_gets_on_may_outlast_the_timeout(monkeypatch):
    """By a clock on which each depth takes 20 seconds."""
    listen, steps = dialogue.Dialogue._listen, [f"info depth {depth}" for depth in range(1, 13)]
    with Engine(scripted(go=[*steps, "bestmove e2e4"]), timeout=30) as engine:
        talk = engine._dialogue
        monkeypatch.setattr(talk, "_listen", lambda check, **_: listen(talk, check, by_line=True))
        clock = SimpleNamespace(monotonic=lambda: 20 * talk.search.steps)
        monkeypatch.setattr(dialogue, "time", clock)
        assert engine.play(Board(), depth=12) == E4


@pytest.mark.parametrize(
    ("limit", "report"),
    [({"depth": 3}, "depth 4"), ({"nodes": 3000}, "nodes 3100"), ({"seconds": 0.01}, "depth 1")],
)
@both_ways
def test_an_engine_that_ignores_a_limit_is_stopped(limit, report, monkeypatch):
    monkeypatch.setattr(Limits, "is_reached", lambda *_: False)
    monkeypatch.setattr(dialogue, "_STOP_SECONDS", 0)
    go = ["info depth 1 score cp 11 pv e2e4", f"info {report}"]
    with Engine(scripted(go=go, stop=["bestmove e2e4"])) as engine:
        assert engine.analyse(Board(), **limit).eval == (11, None)
        assert engine.play(Board(), **limit) == E4
        assert list(engine.stream(Board(), **limit))[-1].pv == [E4]


@both_ways
def test_an_engine_that_waits_at_its_limit_is_stopped():
    with Engine(scripted(go=["info depth 3"], stop=["bestmove e2e4"])) as engine:
        engine._dialogue._patience = lambda: 0 if engine._dialogue.search.steps else PATIENCE
        assert engine.play(Board(), depth=3) == E4


@both_ways
def test_an_engine_within_its_limits_is_left_to_finish(log):
    go = ["info depth 3 nodes 3010 score cp 1 pv d2d4", f"info depth 65535 nodes {2**64 - 1}"]
    go += ["!sleep 0.1", "bestmove e2e4"]
    with Engine(scripted(go=go, log=log)) as engine:
        assert engine.play(Board(), depth=3, nodes=3000) == E4
        engine.new_game()
        assert "stop" not in commands(log)


@both_ways
def test_a_second_answer_to_stop_is_not_taken_for_the_next_move():
    replies = {
        "go g8f6": ["info depth 9"],
        "stop": ["bestmove d2d4", "!sleep 0.1", "bestmove d2d4"],
    }
    with Engine(scripted(replies)) as engine:
        assert engine.play(Board().after("Nf3").after("Nf6"), depth=1) == Move("d2", "d4")
        assert engine.play(Board(), depth=1) == E4


@both_ways
def test_an_engine_that_does_not_read_cannot_block_us():
    board = Board()
    for move in ["Nf3", "Nf6", "Ng1", "Ng8"] * 10_000:
        board.push(move)
    with Engine(scripted()) as engine:
        assert engine.play(board, depth=1) == E4
    engine = Engine(scripted(isready=["readyok", STUCK]))
    engine._dialogue._timeout = 0.5
    with pytest.raises(EngineError, match="hangs"):
        engine.play(board, depth=1)


@both_ways
def test_a_stream_that_is_left_stops_its_search(log, patient, monkeypatch):
    go = ["info depth 1 score cp 1 pv d2d4"]
    with Engine(scripted(go=go, stop=["bestmove d2d4"], log=log)) as engine:
        for _ in engine.stream(Board()):
            break
        assert commands(log)[-2:] == ["go infinite", "stop"]
    monkeypatch.undo()
    with Engine(scripted({"go g8f6": go})) as deaf:
        next(deaf.stream(Board().after("Nf3").after("Nf6")))
        assert deaf.play(Board(), depth=1) == E4


@both_ways
def test_closing(log):
    engine = Engine(scripted(STUBBORN, go=[], log=log))
    searching = partial(eventually, lambda: "go depth 1" in commands(log))
    threading.Thread(target=lambda: searching() and engine.close()).start()
    with pytest.raises(EngineError, match="closed"):
        engine.analyse(Board(), depth=1)
    assert have_ended(process_ids(log)) and repr(engine) == "<Engine Scripted 1, closed>"
    engine.close()
    with pytest.raises(EngineError, match="closed"):
        engine.stream(Board())
    Engine(scripted(log=log))
    gc.collect()
    assert have_ended(process_ids(log))


@pytest.mark.parametrize(
    "ending",
    [
        "",
        "raise ValueError",
        "os._exit(1)",
        "os.kill(os.getpid(), signal.SIGKILL)",
        "if os.fork() == 0: os.close(1), os.close(2), linger()\nos._exit(0)",
    ],
)
def test_no_process_outlives_python(log, tmp_path, ending):
    if "os." in ending and sys.platform != "linux":
        pytest.skip("only Linux kills an engine that ignores the end of its input")
    command = scripted(STUBBORN, go=[STUCK], log=log)
    # Behind a wrapper, started by a thread that is gone, and in the middle of a search.
    (wrapper := tmp_path / "wrapper").write_text(f"#!/bin/sh\n{shlex.join(command)}\nexit\n")
    wrapper.chmod(0o755)
    script = f"""
import os, signal, threading, time
from concurrent.futures import ThreadPoolExecutor
from pieceworks import Board
from pieceworks.engine import Engine
def linger():
    for _ in range(4000):
        time.sleep(0.1 * os.path.exists({str(wrapper)!r}))
with ThreadPoolExecutor() as threads:
    engine = threads.submit(Engine, {str(wrapper)!r}, timeout=None).result()
threading.Thread(target=lambda: engine.play(Board(), depth=1), daemon=True).start()
while "go" not in open({str(log)!r}).read():
    time.sleep(0.01)
{ending}
"""
    try:
        python("-c", script)
        assert have_ended(process_ids(log))
    finally:
        wrapper.unlink()  # which ends the forked child


def test_a_forked_child_is_refused_and_harms_nothing():
    script = f"""
import os, sys
from pieceworks import Board
from pieceworks.engine import *
with Engine({scripted()!r}) as engine, EnginePool({scripted()!r}, 1) as pool:
    before = engine._dialogue
    if os.fork() == 0:
        for call in (lambda: engine.play(Board(), depth=1), lambda: pool.analyse([], depth=1)):
            try:
                call()
            except EngineError as error:
                print("forked" in str(error))
        print(Engine({scripted()!r}).play(Board(), depth=1))
        sys.exit()
    os.wait()
    print(engine.play(Board(), depth=1), engine._dialogue is before)
"""
    done = python("-X", "dev", "-W", "ignore::DeprecationWarning", "-c", script)
    assert (done.stdout.split(), done.stderr) == (["True", "True", "e2e4", "e2e4", "True"], "")
