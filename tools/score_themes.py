"""Scores `Board.themes` against the labels of Lichess's puzzles, and prints a table.

    python tools/score_themes.py ../shared/data

A third of the puzzles is held out by a hash of the position, and the table is of those. To work on
a theme, pass `--tuning`, which scores the rest.
"""

import argparse
import csv
import hashlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pieceworks import Board

# A puzzle without one of these was never tagged.
LENGTHS = {"oneMove", "short", "long", "veryLong"}
THEMES = """
    advancedPawn anastasiaMate arabianMate attraction backRankMate bishopEndgame bodenMate
    capturingDefender castling deflection discoveredAttack doubleCheck enPassant fork hangingPiece
    hookMate intermezzo knightEndgame mate mateIn1 mateIn2 mateIn3 mateIn4 mateIn5 pawnEndgame pin
    promotion queenEndgame queenRookEndgame quietMove rookEndgame sacrifice skewer smotheredMate
    trappedPiece underPromotion xRayAttack
"""


class Puzzle(NamedTuple):
    board: Board
    line: list[str]
    themes: set[str]


class Score(NamedTuple):
    labelled: int
    found: int
    agreed: int

    def f1(self) -> float:
        return 2 * self.agreed / (self.labelled + self.found)


def all_puzzles(data: Path) -> Iterator[Puzzle]:
    """Each from the solver's position. Lichess's own files also give the move that led to it."""
    with open(data / "tactics" / "themed.tsv", encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            yield Puzzle(Board(row["fen"]), row["line"].split(), set(row["themes"].split()))
    for path in sorted(data.glob("tables/lichess_puzzles_*.csv")):
        with open(path, encoding="utf-8") as file:
            for row in csv.DictReader(file):
                first, *line = row["Moves"].split()
                yield Puzzle(Board(row["FEN"]).after(first), line, set(row["Themes"].split()))


def puzzles(data: Path, *, held_out: bool) -> list[Puzzle]:
    tagged = {p.board.board_fen(): p for p in all_puzzles(data) if p.themes & LENGTHS}
    return [
        puzzle
        for placement, puzzle in tagged.items()
        if (int(hashlib.sha256(placement.encode()).hexdigest(), 16) % 3 == 0) == held_out
    ]


def scores(chosen: list[Puzzle]) -> dict[str, Score]:
    labelled, found, agreed = Counter[str](), Counter[str](), Counter[str]()
    for puzzle in chosen:
        themes = set(puzzle.board.themes(puzzle.line))
        labelled.update(puzzle.themes)
        found.update(themes)
        agreed.update(themes & puzzle.themes)
    return {name: Score(labelled[name], found[name], agreed[name]) for name in THEMES.split()}


def share(part: int, whole: int) -> str:
    return f"{part / whole:.2f}" if whole else "–"


def table(by_theme: dict[str, Score]) -> str:
    rows = ["| Theme | Labelled | Found | Precision | Recall | F1 |", "|---|--:|--:|--:|--:|--:|"]
    for name, (labelled, found, agreed) in by_theme.items():
        shares = [
            share(agreed, found),
            share(agreed, labelled),
            share(2 * agreed, labelled + found),
        ]
        rows.append(f"| `{name}` | {labelled} | {found} | {' | '.join(shares)} |")
    return "\n".join(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--no-history", action="store_true", help="forget the opponent's move")
    args = parser.parse_args()
    chosen = puzzles(args.data, held_out=not args.tuning)
    if args.no_history:
        chosen = [p._replace(board=p.board.copy(stack=False)) for p in chosen]
    print(f"{len(chosen)} puzzles\n\n{table(scores(chosen))}")
