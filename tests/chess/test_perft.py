"""The public perft suites: shallow by default, and to their full depth when marked slow."""

import pytest
from pieceworks import Board, LimitError, PieceworksError
from support import shared, stops_on_ctrl_c

BUDGETS = [
    pytest.param(700_000, id="shallow"),
    pytest.param(None, id="deep", marks=pytest.mark.slow),
]


def epd_suite(name):
    for line in shared(f"perft/{name}").read_text().splitlines():
        fen, *counts = line.split(";")
        for count in counts:
            depth, nodes = count.split()
            yield fen, int(depth[1:]), int(nodes)


def tricky_suite():
    for line in shared("perft/shakmaty_tricky.perft").read_text().splitlines():
        if line.startswith("epd "):
            fen = line[4:]
        elif line.startswith("perft "):
            yield fen, *map(int, line.split()[1:])


def check(suite, budget, **options):
    chosen = [row for row in suite if budget is None or row[2] <= budget]
    assert len(chosen) > 50
    for fen, depth, nodes in chosen:
        assert Board(fen, **options).perft(depth, threads=2) == nodes, (fen, depth)


@pytest.mark.parametrize("budget", BUDGETS)
@pytest.mark.parametrize("name", ["ethereal_standard.epd", "ethereal_chess960.epd"])
def test_ethereal(name, budget):
    check(epd_suite(name), budget, validate=False)


def test_tricky():
    check(tricky_suite(), None, validate=False)


@pytest.mark.parametrize("threads", [1, 2, 5, None])
def test_threads_agree(threads):
    counts = [Board().perft(depth, threads=threads) for depth in range(6)]
    assert counts == [1, 20, 400, 8902, 197281, 4865609]


def test_bad_arguments():
    with pytest.raises(PieceworksError, match="depth"):
        Board().perft(-1)
    with pytest.raises(LimitError, match="100"):
        Board().perft(10**30)
    with pytest.raises(PieceworksError, match="threads"):
        Board().perft(1, threads=0)


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c(threads):
    assert stops_on_ctrl_c("from pieceworks import Board", f"Board().perft(100, threads={threads})")
