"""Boards that share a history, and threads that share a board."""

import random

import pytest
from pieceworks import Board
from support import python


def test_copies_that_share_a_history_stay_independent():
    rng, boards = random.Random(1), [(Board(), [])]
    for _ in range(3000):
        board, past = rng.choice(boards[-8:])
        step = rng.choice(["push", "push", "pop", "after", "copy"])
        if step == "copy":
            boards.append((board.copy(), past.copy()))
        elif step == "pop" and past:
            move, fen = past.pop()
            assert (board.pop(), board.fen(), board.key()) == (move, fen, Board(fen).key())
        elif board.legal_moves:
            entry = rng.choice(board.legal_moves), board.fen()
            if step == "after":
                boards.append((board.after(entry[0]), [*past, entry]))
            else:
                past.append(entry)
                board.push(entry[0])
    assert max(len(past) for _, past in boards) > 30
    for board, past in boards:
        assert board.move_stack == [move for move, _ in past]


LONG_HISTORY = """
import threading, resource
from pieceworks import Board
def play():
    board, kept = Board(), []
    for move in ["Nf3", "Nf6", "Ng1", "Ng8"] * 50_000:
        board = board.after(move)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    kept += (board.after("e4") for _ in range(100))
    print(len(board.move_stack), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / before < 1.1)
threading.stack_size(256 << 10)
threading.Thread(target=play).start()
"""


def test_a_long_history_is_neither_copied_nor_dropped_by_recursion():
    pytest.importorskip("resource")
    done = python("-c", LONG_HISTORY)
    assert (done.returncode, done.stdout.split()) == (0, ["200000", "True"]), done.stderr


FIRST_USE = """
import sys, threading
from pieceworks import Board
sys.setswitchinterval(1e-6)
board, done = Board(), threading.Event()
def play():
    while not done.is_set():
        board.fen(), board.copy()
        {other}
(thread := threading.Thread(target=play)).start()
try:
    {first}
finally:
    done.set()
thread.join()
"""


@pytest.mark.parametrize(
    ("first", "other"),
    [
        ("board.push('e4')", "pass"),
        ("board.legal_moves, board.piece_map(), board.king('w')", "board.push('--'), board.pop()"),
    ],
)
def test_the_first_use_of_a_shared_board(first, other):
    done = python("-c", FIRST_USE.format(first=first, other=other))
    assert (done.returncode, done.stderr) == (0, "")


def test_python_code_that_runs_inside_a_call_can_use_the_board():
    """Whatever such code can do, another thread can do at that moment."""
    board = Board()

    class Meddler:
        def __index__(self):
            board.push("e4"), board.pop()
            return 1

    for ask in [board.piece_at, board.moves_from, board.attacks, board.king, board.is_repetition]:
        assert ask(Meddler()) == ask(1)
