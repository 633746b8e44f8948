"""Columns and filters of tactics and structure, on one thread, beside a default scan."""

import tempfile
from pathlib import Path

from bench_pgn import EXCERPT, repeat
from bench_tables import scan
from harness import DATA, peer, race, report
from pieceworks.pgn import Filter, from_table, scan_games, scan_moves

COPIES, PUZZLE_COPIES = 30, 100
PUZZLES = DATA / "tables" / "lichess_puzzles_2026.csv"
PAWNS = ["passed_pawns", "isolated_pawns", "doubled_pawns", "backward_pawns", "pawn_islands"]
STRUCTURE = [*PAWNS, "bishop_pair"]
ACTIVITY = ["mobility", "king_attackers", "hanging"]
FILTERS = {
    "a rare line": Filter(line="Bxh7+ * Ng5+ * Qh5", mirrored=True),
    "a common line": Filter(line="Nf3 * O-O * Re1"),
    "facts": Filter(facts={"white_isolated_pawns": (1, None), "black_bishop_pair": True}),
    "stable facts": Filter(facts={"white_isolated_queen_pawn": True}, stable_plies=10),
}


def of_both_sides(names: list[str]) -> list[str]:
    return [f"{side}_{name}" for side in ("white", "black") for name in names]


def bench_moves(path: Path) -> None:
    ours = {
        "pawns and the bishop pair": scan(path, columns=of_both_sides(STRUCTURE)),
        **{name: scan(path, columns=of_both_sides([name])) for name in ACTIVITY},
        "all the structure columns": scan(path, columns=of_both_sides(STRUCTURE + ACTIVITY)),
        "see": scan(path, columns="see"),
        "motifs": scan(path, columns="motifs"),
        **{f"a search by {name}": scan(path, where=where) for name, where in FILTERS.items()},
    }
    best = race(ours | {"plain": scan(path)}, rounds=5)
    plies = scan_moves(path, columns="ply", progress=False).to_arrow().num_rows
    for work in ours:
        report(work, "plies", plies / best[work], "scan_moves", plies / best["plain"])


def bench_puzzles(path: Path) -> None:
    header, rows = PUZZLES.read_bytes().split(b"\n", 1)
    path.write_bytes(header + b"\n" + (rows.rstrip() + b"\n") * PUZZLE_COPIES)
    puzzles = from_table(path, moves="Moves", fen="FEN")
    themes = scan_games(puzzles, columns="puzzle_themes", threads=1, progress=False).to_arrow
    plain = scan_games(puzzles, threads=1, progress=False).to_arrow
    best = race({"themes": themes, "plain": plain}, rounds=5)
    count = plain().num_rows
    report("puzzle_themes", "puzzles", count / best["themes"], "scan_games", count / best["plain"])


def main() -> None:
    if not EXCERPT.exists() or not peer("pyarrow"):
        print(f"  skipped: needs pyarrow and {EXCERPT}")
        return
    with tempfile.TemporaryDirectory() as folder:
        bench_moves(repeat(Path(folder) / "games.pgn", COPIES))
        bench_puzzles(Path(folder) / "puzzles.csv")
