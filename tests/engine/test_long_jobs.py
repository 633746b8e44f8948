"""A command that is interrupted leaves its finished games."""

import os
import shlex
import signal
import sys

import pytest
from pieceworks._io import commit
from pieceworks._io.journal import journal
from pieceworks._io.output import Output
from pieceworks.pgn import read_games
from support import cli

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it needs signals")

# It plays the first legal move. At one search it waits for games to be saved, and sends a signal.
ENGINE = """
import os, sys, time
from pieceworks import Board
out, last, number = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
searches = 0
for line in sys.stdin:
    word, *rest = line.split()
    if word in ("uci", "isready"):
        print("uciok" if word == "uci" else "readyok", flush=True)
    elif word == "position":
        start, _, moves = " ".join(rest).partition(" moves ")
        board = Board() if start == "startpos" else Board(start.removeprefix("fen "))
        for move in moves.split():
            board.push(move)
    elif word == "go" and (searches := searches + 1) == last:
        while not os.path.exists(out):
            time.sleep(0.01)
        os.kill(os.getppid(), number)
    elif word == "go":
        move = board.legal_moves[0]
        print(f"info depth 1 score cp 9 pv {move}\\nbestmove {move}", flush=True)
"""
SIGNALS = pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, -signal.SIGTERM)]
)


def engine(out, last=0, number=0):
    return shlex.join([sys.executable, "-c", ENGINE, str(out), str(last), str(int(number))])


def run(*args):
    return cli(
        *args, "--threads", 1, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )


@SIGNALS
@pytest.mark.parametrize("name", ["out.pgn", "out.pgn.zst"])
def test_analyse_keeps_its_games_and_resumes(number, status, name, tmp_path):
    source, out = tmp_path / "in.pgn", tmp_path / name
    source.write_text("".join(f'[White "{n}"]\n\n1. e4 *\n\n' for n in range(30)))
    done = run("analyse", source, out, "--engine", engine(out, 41, number))
    assert done.returncode == status and "--resume" in done.stderr
    assert 1 <= len(list(read_games(out))) <= 20 and sorted(os.listdir(tmp_path)) == [
        "in.pgn",
        name,
    ]
    assert run("analyse", source, out, "--engine", engine(out), "--resume").returncode == 0
    games = list(read_games(out))
    assert [game.headers["White"] for game in games] == [str(n) for n in range(30)]
    assert all(game.evals[0] for game in games)
    source.write_text("1. d4 *")
    done = run("analyse", source, out, "--engine", engine(out), "--resume")
    assert done.returncode == 1 and "game 1 of" in done.stderr and list(read_games(out)) == games


def test_ctrl_c_during_a_save_saves_once(tmp_path, monkeypatch):
    def replace_and_interrupt(*args, replace=commit.replace):
        replace(*args)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(commit, "replace", replace_and_interrupt)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), journal(Output(tmp_path / "a.pgn", "PGN")) as write:
            write("1. e4 *\n")
    finally:
        signal.signal(signal.SIGINT, handler)
    assert (tmp_path / "a.pgn").read_text() == "1. e4 *\n"


def test_a_copy_of_the_input_is_no_analysis_to_resume(tmp_path):
    source, out = tmp_path / "in.pgn", tmp_path / "out.pgn"
    for path in (source, out):
        path.write_text("1. e4 e5 *")
    done = run("analyse", source, out, "--engine", engine(out), "--resume")
    assert done.returncode == 1 and "has no analysis" in done.stderr


@SIGNALS
def test_match_keeps_its_games(number, status, tmp_path):
    out = tmp_path / "out.pgn"
    done = run("match", engine(out, 400, number), engine(out), "--games", 1000, "--out", out)
    games = list(read_games(out, errors="raise"))
    assert done.returncode == status and os.listdir(tmp_path) == ["out.pgn"]
    assert games and all(game.result != "*" for game in games)
