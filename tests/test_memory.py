"""More rows than memory holds are a `MemoryError`, never an abort."""

import random

import pytest
from engine_support import scripted
from limits_support import capped, linux_only
from pieceworks import Board

pytestmark = linux_only

SETUP = f"""
from itertools import repeat
from pieceworks.engine import EnginePool

fen, board, engine = STARTING_FEN, Board(), {scripted()!r}

def played():
    while True:
        yield board.after("e4").after("e5")
"""
COLUMN = "import pyarrow as pa; column = pa.chunked_array([pa.array([fen] * 10**4)] * 10**4)"


@pytest.mark.parametrize(
    "call",
    [
        "pgn.scan_positions(repeat(fen))",
        "pgn.scan_positions(repeat('x' * 10**6))",
        "pgn.scan_positions(played())",
        "pgn.scan_positions(repeat(5))",
        "EnginePool(engine, 1).analyse(column, depth=1)",
        "ml.encode(played())",
        "ml.encode(column)",
        "ml.encode([fen] * (15 * 10**6))",
        "ml.encode([fen] * 10**6, planes='searchless', actions=None)",
        "ml.actions_to_moves([board] * (6 * 10**6), repeat(322, 6 * 10**6))",
        "ml.ChessEnv(4, start=[fen] * 10**7)",
        "ml.Search(column)",
        "ml.ChessEnv(2**20, planes='pgx')",
    ],
)
def test_too_many_rows(call):
    setup = SETUP + COLUMN if "column" in call else SETUP
    assert capped(call, setup, megabytes=200) == "MemoryError"


@pytest.mark.parametrize("megabytes", [130, 170, 260])
def test_too_large_a_shuffle(megabytes):
    """A sample with history allocates for itself, beside its place in the buffer."""
    games = "(b'Nf3 Nf6 Ng1 Ng8 ' * 20 + b'*\\n\\n') * 10**5"
    call = f"next(iter(ml.batches({games}, 64, shuffle=10**8, planes='lc0', threads=1)))"
    assert capped(call, megabytes=megabytes) == "MemoryError"


def test_rows_that_fit_are_not_refused():
    call = "ml.encode([fen] * 10**5, planes='searchless', actions=None, threads=1).planes.shape"
    assert capped(call, SETUP, megabytes=200) == "(100000, 77)"


def test_a_book_that_outgrows_memory_leaves_no_file(tmp_path):
    rng = random.Random(0)
    with open(tmp_path / "a.pgn", "w") as file:
        for _ in range(4000):
            board = Board()
            for _ in range(200):
                if moves := board.legal_moves:
                    board.push(rng.choice(moves))
            print(*board.move_stack, "*\n", file=file)
    call = "write_book('a.bin', 'a.pgn', max_plies=200, threads=1) > 500_000"
    setup = "from pieceworks.polyglot import write_book"
    for megabytes in (24, 36, 80):
        assert capped(call, setup, megabytes, cwd=tmp_path) == "MemoryError"
        assert [path.name for path in tmp_path.iterdir()] == ["a.pgn"]
    assert capped(call, setup, cwd=tmp_path) == "True"
