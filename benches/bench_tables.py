"""Filters, searches, copies and tables as input, on one thread, beside a plain scan or a peer."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from bench_pgn import EXCERPT, repeat
from harness import peak_megabytes, peer, race, report
from pieceworks.pgn import Filter, copy_games, from_table, scan_games, scan_moves, scan_positions

COPIES, PEER_COPIES, PEER_FENS = 100, 10, 1000
NAJDORF = "rnbqkb1r/1p2pppp/p2p1n2/8/3NP3/2N5/PPP2PPP/R1BQKB1R w KQkq - 0 6"
SEARCHES = {
    "position": Filter(position=NAJDORF),
    "pieces": Filter(pieces={"h7": "B", "g8": "k", "f6": None}),
    "material": Filter(material="KRP*vKRP*"),
}


def scan(source: Any, **options: Any) -> Callable[[], object]:
    return scan_moves(source, threads=1, progress=False, **options).to_arrow


def as_table(pyarrow: Any, path: Path) -> Any:
    """The same games, as Lichess's Parquet has them."""
    games = scan_games(path, columns=["tags", "text"], progress=False).to_arrow().to_pylist()
    rows = [dict(game["tags"], movetext=game["text"].split("\n\n")[1]) for game in games]
    names = dict.fromkeys(name for row in rows for name in row)
    return pyarrow.table({name: [row.get(name) for row in rows] for name in names})


def pgn_extract(folder: Path) -> Callable[[], object] | None:
    program = shutil.which("pgn-extract", path=os.environ["PATH"] + os.pathsep + "/usr/games")
    if program is None:
        print("  skipped pgn-extract: it is not installed")
        return None
    (folder / "sought").write_text(f'FEN "{NAJDORF}"\n')
    games = repeat(folder / "fewer.pgn", PEER_COPIES)
    command = [program, "--quiet", "-s", f"-t{folder / 'sought'}", f"-o{os.devnull}", str(games)]
    return partial(subprocess.run, command, check=True, capture_output=True)


def bench_games(pyarrow: Any, path: Path) -> None:
    table, out = as_table(pyarrow, path), path.with_name("out.pgn")
    copy = partial(copy_games, path, out, overwrite=True, threads=1, progress=False)
    lines = path.with_name("games.jsonl")
    lines.write_text("".join(json.dumps(row) + "\n" for row in table.to_pylist()))
    defaults = scan_moves(b"").columns
    ours = {
        "a filter that rejects on tags": scan(path, where=Filter(min_elo=4000)),
        **{f"a search by {name}": scan(path, where=where) for name, where in SEARCHES.items()},
        "to_parquet": partial(
            scan_moves(path, threads=1, progress=False).to_parquet, path.with_name("out.parquet")
        ),
        "copy_games": copy,
        "copy_games, unique": partial(copy, unique=True),
        "with the fen column": scan(path, columns=[*defaults, "fen"]),
        "from_table": scan(from_table(table, moves="movetext")),
        "from_table, of JSON Lines": scan(from_table(lines, moves="movetext")),
        "opening names": scan_games(
            path, columns="opening_name", threads=1, progress=False
        ).to_arrow,
    }
    extract = pgn_extract(path.parent)
    best = race(ours | {"plain": scan(path)} | ({"extract": extract} if extract else {}))
    rates = {name: table.num_rows / seconds for name, seconds in best.items()}
    for work in ours:
        report(work, "games", rates[work], "scan_moves", rates["plain"])
    if extract:
        theirs = rates["extract"] * PEER_COPIES / COPIES
        report(
            "a search by position", "games", rates["a search by position"], "pgn-extract", theirs
        )


def bench_packed(path: Path) -> None:
    stored = path.with_suffix(".parquet")
    columns = [*scan_games(b"").columns, "packed"]
    columns.remove("final_fen")
    games = scan_games(path, columns=columns, progress=False).to_parquet(stored)
    packed = from_table(stored, moves="packed")
    for name, where in {"nothing": None, **SEARCHES}.items():
        work = partial(scan, where=where, columns="uci")
        best = race({"packed": work(packed), "text": work(path)})
        ours, theirs = games / best["packed"], games / best["text"]
        report(f"packed, with a search by {name}", "games", ours, "PGN", theirs)


def bench_positions() -> None:
    fens = scan_moves(EXCERPT.read_bytes() * 10, columns="fen").to_arrow()["fen"]
    rivals = {"ours": scan_positions(fens, threads=1).to_arrow}
    if not (chess := peer("chess")):
        return
    some = fens[:PEER_FENS].to_pylist()
    worth = dict(zip(chess.PIECE_TYPES, [1, 3, 3, 5, 9], strict=False))

    def describe(fen: str) -> tuple[object, ...]:
        board = chess.Board(fen)
        counts = {
            kind: len(board.pieces(kind, True)) - len(board.pieces(kind, False)) for kind in worth
        }
        material = sum(worth[kind] * count for kind, count in counts.items())
        facts = board.legal_moves.count(), board.is_check(), board.is_checkmate()
        return board.fen(), chess.COLOR_NAMES[board.turn], material, *facts

    best = race(rivals | {"peer": lambda: [describe(fen) for fen in some]})
    ours, theirs = len(fens) / best["ours"], PEER_FENS / best["peer"]
    report("scan_positions", "positions", ours, "a python-chess loop", theirs)


def bench_memory(pyarrow: Any, folder: Path) -> None:
    from pyarrow import parquet

    rows, peaks = as_table(pyarrow, repeat(folder / "games.pgn", 10)), {}
    objects = "".join(json.dumps(row) + "\n" for row in rows.to_pylist())
    for copies in (COPIES, 10 * COPIES):
        games, table = repeat(folder / "games.pgn", copies), folder / "games.parquet"
        with parquet.ParquetWriter(table, rows.schema, use_dictionary=False) as writer:
            for _ in range(copies // 10):
                writer.write_table(rows)
        lines = folder / "games.jsonl"
        with lines.open("w") as file:
            file.writelines([objects] * (copies // 10))
        for work, command in {
            "filter": ["filter", games, os.devnull, "--material", "KQ*R+B*N*P*vKQ*R*B*N*P*"],
            "convert from Parquet": ["convert", table, os.devnull, "--moves", "movetext"],
            "convert from JSON Lines": ["convert", lines, os.devnull, "--moves", "movetext"],
        }.items():
            peaks.setdefault(work, []).append(peak_megabytes(*command))
    for work, (low, high) in peaks.items():
        print(f"  {work}: peak {high:.0f} MB for 1 GB, {high / low:.2f}x that for 100 MB")


def main() -> None:
    if not EXCERPT.exists() or not (pyarrow := peer("pyarrow")):
        print(f"  skipped: needs pyarrow and {EXCERPT}")
        return
    with tempfile.TemporaryDirectory() as folder:
        bench_games(pyarrow, repeat(Path(folder) / "games.pgn", COPIES))
        bench_packed(Path(folder) / "games.pgn")
        bench_positions()
        if sys.platform == "linux":
            bench_memory(pyarrow, Path(folder))
