"""The manual's recipes run, on public data, and give the answers that python-chess does."""

import collections
import re
import shutil

import chess.pgn
import matplotlib
import pandas as pd
import pytest
import zstandard
from support import ROOT, shared

PAGE = (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"^## (.*?)\n.*?```python\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE))


@pytest.fixture(scope="module")
def games():
    with shared("pgn/lichess_db_2025-05_clk_eval.pgn").open(encoding="utf-8") as file:
        return list(iter(lambda: chess.pgn.read_game(file), None))


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    month = shared("pgn/lichess_db_2025-05_clk_eval.pgn").read_bytes()
    (tmp_path / "month.pgn.zst").write_bytes(zstandard.compress(month))
    shutil.copy(shared("tables/lichess_puzzles_older.csv"), "puzzles.csv")

    def run(title, **names):
        exec(RECIPES[title], names)
        return names

    return run


def test_each_is_short_and_has_a_test():
    assert len(RECIPES) == 6 and all(code.count("\n") < 10 for code in RECIPES.values())


def test_opening_report(run, games):
    name = games[0].headers["White"]
    scores = [
        {"1-0": 1, "0-1": 0}.get(g.headers["Result"], 0.5)
        for g in games
        if g.headers["White"] == name
    ]
    report = run("A player's opening report", name=name)["report"]
    assert (report["size"].sum(), report.prod(axis=1).sum()) == (len(scores), sum(scores))


def test_explorer(run, games):
    lines = ([node.san() for node in [*game.mainline()][:2]] for game in games)
    expected = collections.Counter(line[1] for line in lines if len(line) == 2 and line[0] == "e4")
    replies = run("An opening explorer in DuckDB")["replies"]
    assert dict(zip(replies["san"], replies["games"], strict=True)) == expected


def test_blunders(run, tmp_path):
    matplotlib.use("agg")
    names = run("Blunders by rating and time left")
    assert 0.02 < names["moves"]["judgement"].eq("blunder").mean() < 0.15
    assert names["rates"].shape[0] == 5 and (tmp_path / "blunders.png").stat().st_size > 5000


def test_rook_endings(run, games, tmp_path):
    def has_one(game):
        board = game.board()
        for move in game.mainline_moves():
            board.push(move)
            if not board.queens | board.bishops | board.knights and all(
                len(board.pieces(chess.ROOK, color)) == 1 for color in chess.COLORS
            ):
                return True
        return False

    sites = [game.headers["Site"] for game in games if has_one(game)]
    assert run("All rook endings to a new PGN")["count"] == len(sites) > 10
    assert re.findall(r'\[Site "(.*)"\]', (tmp_path / "rooks.pgn").read_text("utf-8")) == sites


def test_puzzle_features(run):
    names, expected = run("Puzzle features"), collections.defaultdict(list)
    for _, puzzle in pd.read_csv("puzzles.csv").iterrows():
        board, moves = (
            chess.Board(puzzle["FEN"]),
            [*map(chess.Move.from_uci, puzzle["Moves"].split())],
        )
        board.push(moves[0])
        piece = board.piece_at(moves[1].from_square).symbol().lower()
        expected[piece, board.gives_check(moves[1])].append(puzzle["Rating"])
    means = {group: sum(ratings) / len(ratings) for group, ratings in expected.items()}
    assert names["difficulty"].to_dict() == pytest.approx(means)


def test_a_month_on_dask(run, games, tmp_path):
    rows = pd.DataFrame([dict(game.headers, movetext=str(game.mainline())) for game in games])
    (tmp_path / "month").mkdir()
    rows[:200].to_parquet("month/a.parquet")
    rows[200:].to_parquet("month/b.parquet")
    names = run("A Lichess month on Dask")
    bullet = [game.end().ply() for game in games if "Rated Bullet" in game.headers["Event"]]
    assert names["games"].npartitions == 2
    assert names["lengths"]["bullet"] == pytest.approx(sum(bullet) / len(bullet))
