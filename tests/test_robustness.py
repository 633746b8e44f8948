"""Threads, processes, limits and leaks, across the whole package."""

import contextlib
import multiprocessing
import pickle
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pieceworks as pw
import pytest
from instructions_support import superlinear
from limits_support import capped, linux_only
from pieceworks import mahjong, ml, pgn
from support import ROOT, python, stops_on_ctrl_c

SAMPLE = ROOT / "python" / "pieceworks" / "sample.pgn"


def at_once(*jobs):
    """Run the jobs on a thread each, switching between them as often as Python can."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(len(jobs)) as pool:
            return [future.result() for future in [pool.submit(job) for job in jobs]]
    finally:
        sys.setswitchinterval(interval)


def test_one_board_on_several_threads():
    board = pw.Board()

    def play():
        for _ in range(3000):
            with contextlib.suppress(pw.MoveError, IndexError):
                board.push(random.choice(board.legal_moves))
                board.pop()

    def ask():
        for _ in range(300):
            board.turn, board.explain("Ke5").reason, board.outcome(), board.perft(2)
            pickle.dumps(board), repr(board), ml.encode([board])

    at_once(play, play, ask)
    assert pgn.Game.from_board(board).board(0) == pw.Board()


def test_one_mahjong_table_on_several_threads():
    table, alone = mahjong.Table(seed=3), mahjong.Table(seed=3)

    def play(table=table):
        while not table.is_over():
            table.step(mahjong.greedy_action(table))

    def watch():
        for _ in range(300):
            assert sum(table.scores) == 0
            table.observe(0), table.seats, table.payments

    at_once(watch, play, watch)
    play(alone)
    assert table == alone


def test_one_lazy_table_on_several_threads():
    with SAMPLE.open("rb") as file:
        lazy = pgn.scan_moves(file)
        assert [table.num_rows for table in at_once(*[lazy.to_arrow] * 4)] == [207] * 4


def threaded_work(_=None):
    return (
        pw.Board().perft(4, threads=2),
        pgn.scan_games(SAMPLE.read_bytes() * 1500, threads=2).to_arrow().num_rows,
        int(ml.encode([pw.STARTING_FEN] * 5000, threads=2).mask.sum()),
        int(mahjong.shanten([mahjong.Hand("123456789m1123p").counts] * 50_000, threads=2).sum()),
    )


@pytest.mark.filterwarnings("ignore:.*fork")
def test_fork_after_threaded_work():
    assert threaded_work() == (197_281, 6000, 100_000, 0)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map_async(threaded_work, [0]).get(60) == [threaded_work()]


def test_spawn_after_threaded_work():
    board = pw.Board().after("e4")
    expected = board.perft(4, threads=2)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply_async(pw.Board.perft, (board, 4), {"threads": 2}).get(60) == expected


def test_ctrl_c_while_cutting_shards(tmp_path):
    (path := tmp_path / "a.pgn").write_bytes(SAMPLE.read_bytes() * 20_000)
    assert stops_on_ctrl_c(
        "from pieceworks.pgn import shards", f"shards([{str(path)!r}] * 5000, 10**6)"
    )


@linux_only
@pytest.mark.parametrize(
    ("call", "printed"),
    [
        ("[*pgn.read_games(bomb(b'{', b'x'), errors='raise')]", "LimitError"),
        ("len([*pgn.read_games(bomb(b'1. e4 ', b'('))])", "1"),
        ("len([*pgn.read_games(bomb(b'', b' '))])", "0"),
        ("sum(1 for _ in pgn.read_games(b'* ' * 10**6))", "1000000"),
        ("len(next(pgn.parse_games('Nf3 Nf6 Ng1 Ng8 ' * 50_000)).board().move_stack)", "200000"),
        ("Board('8/' * 10**7)", "FenError"),
        ("Board().push('e' * 10**7)", "MoveError"),
        ("Board().perft(101)", "LimitError"),
        ("mahjong.Hand('1' * 10**7 + 'm')", "TileError"),
        ("mahjong.Table.from_json('[' * 10**7)", "LimitError"),
        ("mahjong.MahjongEnv(10**9)", "LimitError"),
        ("ml.ChessEnv(10**9)", "LimitError"),
        ("ml.encode([STARTING_FEN] * 10**6, planes='pgx', threads=1)", "MemoryError"),
    ],
)
def test_huge_input_under_a_cap_on_memory_and_time(call, printed):
    assert capped(call) == printed


def test_the_measure_of_growth_tells_linear_from_quadratic():
    source = "def work_linear(n): sum(range(100 * n))\ndef work_quadratic(n): sum(range(n * n))"
    assert list(superlinear(source, 50)) == ["work_quadratic"]


LEAKS = """
import pickle, resource
from pieceworks import *
from pieceworks import mahjong, ml, pgn
board, table = Board("7k/1P6/8/8/8/8/8/K7 w - - 0 1"), mahjong.Table(seed=1)
def run(times):
    for _ in range(times):
        try:
            {call}
        except PieceworksError:
            pass
    return int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize()
before = run(1000)
print(run({times}) - before)
"""


@linux_only
@pytest.mark.parametrize("times", [30_000, pytest.param(1_000_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    "call",
    [
        "board.legal_moves, board.push('b8=Q'), board.pop(), Board(board.fen()), board.piece_map()",
        "[(board.push(move), board.pop(), board.after(move)) for move in board.legal_moves[::3]]",
        "board.push(Move.from_uci('b7b8q')), board.pop(), board.push(Move('a1', 'c3'))",
        "Board.from_epd(board.epd(bm='Ka2', id='a')), board.replace(turn=1), Square(3) + 900",
        "board.explain('Kc3').board, board.push('Kc3')",
        "mahjong.Hand('123456789m1123p').waits(), table.after(table.legal_actions[0])",
        "ml.encode([board], threads=1), ml.action_to_move(board, 5)",
        "next(pgn.read_games(b'1. e4 {a} *')).comments",
    ],
)
def test_calls_do_not_leak(call, times):
    done = python("-c", LEAKS.format(call=call, times=times))
    # The smallest leak, one object a call, would be 32 bytes a call.
    assert int(done.stdout) < 16 * times, done.stderr


def test_shared_moves_keep_their_counts():
    """Plain moves exist once, so a leak or a loss of references shows in no memory account."""
    board, move = pw.Board(), pw.Move("e2", "e4")
    before = sys.getrefcount(move)
    for _ in range(1000):
        assert board.push(move) is board.move_stack[0] is board.pop() is move
        assert move in board.legal_moves and board.is_legal(move) and board.explain(move).move
    assert sys.getrefcount(move) == before
