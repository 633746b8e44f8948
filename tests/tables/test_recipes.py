"""The manual's recipes run, on public data, and give the answers that python-chess does."""

import collections
import itertools
import json
import re
import shutil

import chess.pgn
import matplotlib
import pandas as pd
import pytest
import zstandard
from pieceworks import Board
from pieceworks.pgn import read_games, scan_games, scan_moves
from support import ROOT, shared

PAGE = (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"^## (.*?)\n.*?```python\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE))
POINTS = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}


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
    assert len(RECIPES) == 17 and all(code.count("\n") < 10 for code in RECIPES.values())


def test_opening_report(run, games):
    name = games[0].headers["White"]
    scores = [
        {"1-0": 1, "0-1": 0}.get(g.headers["Result"], 0.5)
        for g in games
        if g.headers["White"] == name
    ]
    report = run("A player's opening report", name=name)["report"]
    assert (report["size"].sum(), report.prod(axis=1).sum()) == (len(scores), sum(scores))


def test_explorer(run, games, tmp_path):
    lines = ([node.san() for node in [*game.mainline()][:2]] for game in games)
    expected = collections.Counter(line[1] for line in lines if len(line) == 2 and line[0] == "e4")
    with (tmp_path / "month.pgn.zst").open("ab") as month:
        month.write(zstandard.compress(b'\n[Event "e"] 1. e4 Nh6 2. Nf3 Ng8 3. Ng1 Nh6 *'))
    expected["Nh6"] += 1
    replies = run("An opening explorer in DuckDB")["replies"]
    assert dict(zip(replies["san"], replies["games"], strict=True)) == expected


def test_a_collection_grows_without_duplicates(run, games, tmp_path):
    columns = [
        "event",
        "date",
        "year",
        "white",
        "black",
        "white_elo",
        "black_elo",
        "result",
        "packed",
    ]
    (tmp_path / "collection").mkdir()
    first = scan_games("month.pgn.zst", columns=columns).head(200)
    first.to_parquet("collection/first.parquet")
    week = [*games[150:300], games[250]]
    (tmp_path / "week.pgn").write_text("\n\n".join(map(str, week)), encoding="utf-8")
    for _ in range(2):
        run("A growing collection")
        assert len(pd.read_parquet("collection")) == 300

    def positions(game):
        board = game.board()
        return [board.push(move) or board.epd() for move in game.mainline_moves()]

    known = [positions(game) for game in games[:300]]
    board, game = Board().after("e4").after("e5"), [*read_games("month.pgn.zst")][300]
    replies = run("A position's replies in that collection", board=board)["replies"]
    expected = collections.Counter(
        node.next().san()
        for stored, line in zip(games, known, strict=False)
        for node, epd in zip(stored.mainline(), line, strict=True)
        if epd == chess.Board(board.fen()).epd() and node.next()
    )
    assert replies.to_dict() == expected and len(expected) > 3
    every = set().union(*known)
    new = next(epd for epd in positions(games[300]) if epd not in every)
    assert chess.Board(run("A game's novelty", game=game)["node"].board().fen()).epd() == new


def test_blunders(run, tmp_path):
    matplotlib.use("agg")
    names = run("Blunders by rating and time left")
    assert 0.02 < names["moves"]["judgement"].eq("blunder").mean() < 0.15
    assert names["rates"].shape[0] == 5 and (tmp_path / "blunders.png").stat().st_size > 5000


def test_mistakes_by_motif(run, games):
    def is_trade(move, reply):
        is_even = Board(move.parent.board().fen()).see(move.move) >= 0
        return is_even and move.move.to_square == reply.move.to_square

    table = scan_moves("month.pgn.zst", columns=["game", "ply", "judgement"]).to_pandas()
    bad = table[table["judgement"].isin(["mistake", "blunder"])]
    game = games[(number := bad["game"].mode()[0]) - 1]
    line = list(game.mainline())
    total = 0
    for side, parity in [("White", 1), ("Black", 0)]:
        plies = bad["ply"][(bad["game"] == number) & (bad["ply"] % 2 == parity)]
        replies = [line[ply] for ply in plies if ply < len(line)]
        replies = [node for node in replies if not is_trade(node.parent, node)]
        motifs = [Board(node.parent.board().fen()).motifs(node.move) for node in replies]
        found = run("A player's mistakes by motif", name=game.headers[side].upper())["punished_by"]
        assert found.to_dict() == collections.Counter(itertools.chain(*motifs))
        total += found.sum()
    assert total > 0


def test_isolated_queens_pawn(run, games):
    def has_one(game):
        board, marks = game.board(), ""
        for move in game.mainline_moves():
            board.push(move)
            files = {square % 8 for square in board.pieces(chess.PAWN, chess.WHITE)}
            marks += "x" if files & {2, 3, 4} == {3} else "-"
        return "x" * 11 in marks

    expected = collections.defaultdict(list)
    for tags in (game.headers for game in games if has_one(game)):
        expected[int(tags["WhiteElo"]) // 400 * 400].append(POINTS[tags["Result"]])
    scores = run("The isolated queen's pawn against rating")["scores"]
    assert scores["size"].to_dict() == {elo: len(points) for elo, points in expected.items()} != {}
    assert scores.prod(axis=1).sum() == pytest.approx(sum(map(sum, expected.values())))


def test_greek_gifts(run, tmp_path):
    text = shared("pgn/lichess_user_a.pgn").read_text("utf-8")
    text += "\n1. e4 e6 2. d4 d5 3. e5 Bb4+ 4. c3 Ne7 5. Nf3 O-O 6. Bd3 c5 7. Bxh7+ Kxh7 8. Ng5+ *"
    text += "\n\n1. e3 e5 2. Be2 e4 3. Nh3 Nf6 4. Nf4 Bd6 5. O-O a6 6. Nh5 Bxh2+ 7. Kxh2 Ng4+ *"
    (tmp_path / "month.pgn.zst").write_bytes(zstandard.compress(text.encode()))

    def gifts(text):
        moves = " ".join(re.sub(r"\{.*?\}|\d+\.+|[?!]", "", text).split())
        return re.findall(r"Bxh7\+ Kxh7 N[a-h]?g5\+|Bxh2\+ Kxh2 N[a-h]?g4\+", moves)

    assert run("Greek gifts to a new PGN")["count"] == len(gifts(text)) >= 2
    assert gifts((tmp_path / "gifts.pgn").read_text("utf-8")) == gifts(text)


def test_surprises(run, tmp_path):
    lines = ["e4 c6 d4", "e4 c6 Nc3", "e4 e5 Bc4 Nf6", "Nf3 e5 e4 d6 d4", "e4 c5 Nf3"]
    month = "".join(f'[White "Ann"] {line} *\n\n' for line in lines) + '[White "Bo"] e4 a6 *'
    (tmp_path / "month.pgn.zst").write_bytes(zstandard.compress(month.encode()))
    (tmp_path / "white.pgn").write_text("1. e4 e5 (1... c5 2. Nf3) 2. Nf3 Nc6 3. Bb5 *")
    assert run("Where opponents left my repertoire", name="Ann")["surprises"] == {
        ("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -", "c6"): 2,
        ("rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq -", "d6"): 1,
    }


def test_grading(run):
    grade = run("Grading a language model's moves")["grade"]
    fen = "r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 4 4"
    grades = {
        "4. Qxf7#": "mate",
        "**Qxf7#**": "mate",
        "Qxe5+": "loses material",
        "4. Qe2": "legal",
        "4. O-O": "castling_blocked",
        "I resign": "unreadable",
    }
    assert {answer: grade(fen, answer) for answer in grades} == grades


def test_polars(run):
    means = run("New columns in a Polars lazy query")["means"]
    puzzles = pd.read_csv("puzzles.csv")
    officers = puzzles["FEN"].str.split().str[0].str.count("[nbrqNBRQ]")
    ratings = dict(means.select("phase", "Rating").iter_rows())
    assert ratings.keys() == {"opening", "middlegame", "endgame"}
    assert ratings["endgame"] == pytest.approx(puzzles["Rating"][officers <= 6].mean())


def test_crosstable(run):
    shutil.copy(shared("pgn/tcec_s19_chess960.pgn"), "tournament.pgn")
    expected = collections.Counter()
    with open("tournament.pgn", encoding="utf-8") as file:
        for tags in iter(lambda: chess.pgn.read_headers(file), None):
            expected[tags["White"], tags["Black"]] += POINTS[tags["Result"]]
            expected[tags["Black"], tags["White"]] += 1 - POINTS[tags["Result"]]
    crosstable = run("An engine tournament's crosstable")["crosstable"]
    assert {pair: crosstable.loc[pair] for pair in expected} == expected
    assert crosstable.loc["All", "All"] == 24


def test_a_chesscom_archive(run, tmp_path):
    def player(game, side):
        return {"username": game.headers[side], "rating": int(game.headers[f"{side}Elo"])}

    with shared("pgn/chesscom_daily.pgn").open(encoding="utf-8") as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    rows = [
        {
            "pgn": str(game),
            "fen": game.end().board().fen(),
            "white": player(game, "White"),
            "black": player(game, "Black"),
            "time_class": time_class,
        }
        for game, time_class in zip(games, ["daily"] * 3 + ["rapid"] * 2, strict=True)
    ]
    (tmp_path / "archive.json").write_text(json.dumps({"games": rows}))
    scores = run("A chess.com archive", name="Player00000")["scores"]
    assert scores.to_dict("index") == {
        "daily": {"size": 3, "mean": 1},
        "rapid": {"size": 2, "mean": 0},
    }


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
