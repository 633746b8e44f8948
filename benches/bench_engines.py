"""Engines, Syzygy tables and Polyglot books, beside python-chess."""

import random
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

from harness import DATA, peer, race, report
from pieceworks import Board
from pieceworks.engine import Engine, EngineError, EnginePool
from pieceworks.polyglot import Book
from pieceworks.syzygy import Tablebase

Ask = Callable[[Any], object]


def games(count: int) -> list[Board]:
    """Every position of random games of 40 plies, with its history."""
    rng, boards = random.Random(0), [Board()]
    while len(boards) < count:
        board = boards[-1].after(rng.choice(boards[-1].legal_moves))
        boards.append(Board() if board.ply() > 40 or board.is_game_over() else board)
    return boards


def engines() -> None:
    try:
        engine = Engine("stockfish")
    except EngineError as error:
        print(f"  skipped engines: {error}")
        return
    boards = games(400)
    with engine:
        if (lib := peer("chess.engine")) is not None:
            with lib.SimpleEngine.popen_uci(engine._arguments) as theirs:
                copies, limit = [board.to_python_chess() for board in boards], lib.Limit(depth=1)
                times = race(
                    {
                        "ours": lambda: [engine.analyse(board, depth=1) for board in boards],
                        "theirs": lambda: [theirs.analyse(board, limit) for board in copies],
                    }
                )
            ours, others = (len(boards) / seconds for seconds in times.values())
            report("analyse, depth 1", "positions", ours, "python-chess", others)
    with EnginePool("stockfish", 2) as two, EnginePool("stockfish", 1) as one:
        pools = {"two": two, "one": one}
        runs = {
            n: partial(p.analyse, boards[:200], depth=8, progress=False) for n, p in pools.items()
        }
        ours, others = (200 / seconds for seconds in race(runs, rounds=3).values())
        report("a pool of two, depth 8", "positions", ours, "a pool of one", others)


def compare(work: str, boards: list[Board], ours: Ask, theirs: Ask, times: int) -> None:
    """Both get the same boards, and we go over them several `times`, to run long enough."""
    copies, many = [board.to_python_chess() for board in boards], boards * times
    seconds = race(
        {
            "ours": lambda: sum(1 for _ in map(ours, many)),
            "theirs": lambda: list(map(theirs, copies)),
        },
        rounds=5,
    )
    report(
        work, "call", len(many) / seconds["ours"], "python-chess", len(boards) / seconds["theirs"]
    )


def syzygy(lib: ModuleType) -> None:
    tables = Tablebase(folder := DATA / "syzygy" / "tables")
    with lib.open_tablebase(folder) as theirs:
        for label, name in [("3 and 4 pieces", "answers"), ("KBBvKN", "KBBvKN_answers")]:
            lines = (DATA / "syzygy" / f"{name}.tsv").read_text().splitlines()[1:]
            boards = [Board(line.split("\t")[0]) for line in lines]
            compare(f"wdl, {label}", boards, tables.wdl, theirs.probe_wdl, 20)
            compare(f"dtz, {label}", boards, tables.dtz, theirs.probe_dtz, 20)


def polyglot(lib: ModuleType) -> None:
    book, boards = Book(path := DATA / "polyglot" / "performance.bin"), []
    for seed in range(40):
        board = Board()
        while move := book.choose(board, seed=seed):
            boards.append(board)
            board = board.after(move)
    with lib.open_reader(path) as theirs:
        compare("book entries", boards, book.entries, lambda b: list(theirs.find_all(b)), 20)


def main() -> None:
    engines()
    if not DATA.exists():
        print("  skipped books and tables: the public test data is not at ../shared/data")
        return
    for run, module in [(syzygy, "chess.syzygy"), (polyglot, "chess.polyglot")]:
        if (lib := peer(module)) is not None:
            run(lib)
