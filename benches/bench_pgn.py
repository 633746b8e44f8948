"""From a file of Lichess games to checked moves, clocks and evals."""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import native_peers
from harness import DATA, peak_megabytes, peer, race, report
from pieceworks.pgn import read_games, scan_games, scan_moves, write_games

EXCERPT = DATA / "pgn" / "lichess_db_2025-05_clk_eval.pgn"


def to_arrow(path: Path, threads: int) -> object:
    return scan_moves(path, threads=threads, progress=False).to_arrow()


def repeat(path: Path, times: int) -> Path:
    excerpt = EXCERPT.read_bytes().rstrip() + b"\n\n"
    with path.open("wb") as file:
        file.writelines(excerpt for _ in range(times))
    return path


def speed(plain: Path) -> None:
    games = scan_games(plain, columns=["game"], progress=False).to_arrow().num_rows
    rivals = {"one": partial(to_arrow, plain, 1), "two": partial(to_arrow, plain, 2)}
    rivals["read_games"] = lambda: sum(len(game.moves) for game in read_games(plain))
    rivals["write"] = partial(write_games, os.devnull, list(read_games(plain)))
    if binding := peer("rust_pgn_reader_python_binding"):

        def parse() -> object:
            texts = ["[Event " + text for text in plain.read_text("utf-8").split("[Event ")[1:]]
            return binding.parse_games_from_strings(texts, num_threads=1)

        rivals["binding"] = parse
    if native_peers.available():
        rivals["crate"] = partial(native_peers.run, rivals["read_games"](), "pgn", plain)
    if zstandard := peer("zstandard"):
        # Within a window this small, the repeats of the excerpt cannot flatter the decompressor.
        settings = zstandard.ZstdCompressionParameters.from_level(9, window_log=19)
        packed = plain.with_suffix(".zst")
        packed.write_bytes(
            zstandard.ZstdCompressor(compression_params=settings).compress(plain.read_bytes())
        )
        rivals |= {"zst": partial(to_arrow, packed, 1), "zst two": partial(to_arrow, packed, 2)}
    rates = {name: games / seconds for name, seconds in race(rivals, rounds=7).items()}
    for work, ours, name, theirs in [
        ("scan_moves", "one", "rust-pgn-reader-python-binding", "binding"),
        ("scan_moves", "one", "the pgn-reader crate", "crate"),
        ("scan_moves, two threads", "two", "one", "one"),
        ("scan_moves from .zst", "zst", "plain", "one"),
        ("scan_moves from .zst, two threads", "zst two", "one", "zst"),
        ("read_games with moves", "read_games", "rust-pgn-reader-python-binding", "binding"),
        ("write_games", "write", "scan_moves", "one"),
    ]:
        if ours in rates and theirs in rates:
            report(work, "games", rates[ours], name, rates[theirs])


def main() -> None:
    if not EXCERPT.exists() or not peer("pyarrow"):
        print(f"  skipped: needs pyarrow and {EXCERPT}")
        return
    with tempfile.TemporaryDirectory() as folder:
        small = repeat(Path(folder) / "small.pgn", 100)
        speed(small)
        if sys.platform == "linux":
            large = repeat(Path(folder) / "large.pgn", 1000)
            for table in ("games", "moves"):
                output = [Path(folder) / "table.parquet", "--force", "--table", table]
                low, high = (peak_megabytes("convert", games, *output) for games in (small, large))
                print(
                    f"  convert to {table}: peak {high:.0f} MB for 1 GB, "
                    f"{high / low:.2f}x that for 100 MB"
                )
