"""Tables, with real pyarrow, pandas, Polars and DuckDB."""

import datetime
import gzip
import io
import multiprocessing
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import chess.pgn
import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pieceworks import Board, LimitError, PgnError, PieceworksError, PieceworksWarning
from pieceworks.pgn import Filter, read_games, scan_games, scan_moves
from support import ROOT, python, shared, stops_on_ctrl_c

SAMPLE = ROOT / "python" / "pieceworks" / "sample.pgn"
MIXED = b"""[Event "A"] [Date "2024.02.29"] [White "Ann"] [Black "Bo"]
[WhiteElo "2100"] [BlackElo "1900"] [TimeControl "10+0.05"] [ECO "B90"] [Result "1-0"]
1. e4 {[%eval 0.3] [%clk 0:00:09.5]} d5 {[%eval #-2]} 2. exd5 -- 1-0

[Event "B"] [Date "2023.??.??"] [White "Bo"] [WhiteElo "?"] [BlackElo "2500"]
[TimeControl "-"] [ECO "C20"] 1. d4 0-1

[Event "C"] [UTCDate "2013.01.05"] [WhiteElo "1500"] [BlackElo "1500"]
[TimeControl "40/5400+30:1800"] 1. c4 c4 *
"""
pytestmark = pytest.mark.filterwarnings("ignore:.* bad game")


def test_games_columns_are_typed_and_unknowns_are_null():
    table = scan_games(MIXED).to_arrow()
    assert " ".join(table.column_names) == (
        "game event site date white black result white_elo black_elo eco opening base_seconds "
        "increment_seconds termination variant plies final_fen error"
    )
    found = table.to_pydict()
    assert found["game"] == [1, 2, 3]
    assert found["date"] == [datetime.date(2024, 2, 29), None, datetime.date(2013, 1, 5)]
    assert (found["white_elo"], found["black"]) == ([2100, None, 1500], ["Bo", None, None])
    assert (found["base_seconds"], found["increment_seconds"]) == (
        [10, None, 5400],
        [0.05, None, 30],
    )
    assert (found["result"], found["plies"]) == (["1-0", "0-1", "*"], [4, 1, None])
    assert found["final_fen"][1:] == [Board().after("d4").fen(), None]
    assert found["error"][:2] == [None, None] and found["error"][2].startswith(
        "game 3, line 9: 'c4'"
    )


def test_dates_agree_with_the_calendar():
    days = [datetime.date(1600, 1, 1) + datetime.timedelta(37 * n) for n in range(5000)]
    texts = [f"{day:%Y.%m.%d}" for day in days] + [
        "2023.02.29",
        "2024.13.01",
        "01.02.2024",
        "????.??.??",
    ]
    data = "".join(f'[Date "{text}"] *\n' for text in texts).encode()
    assert scan_games(data, columns=["date"]).to_arrow()["date"].to_pylist() == days + [None] * 4


def test_columns_on_request():
    games = scan_games(MIXED, columns=["moves", "tag:Date", "tags"]).to_arrow().to_pylist()
    assert games[0]["moves"] == ["e2e4", "d7d5", "e4d5", "0000"]
    assert [game["tag:Date"] for game in games] == ["2024.02.29", "2023.??.??", None]
    assert [dict(game["tags"]) for game in games] == [game.headers for game in read_games(MIXED)]
    moves = (
        scan_moves(
            MIXED, columns=["ply", "clock", "eval_cp", "mate", "piece", "event", "moves", "error"]
        )
        .to_arrow()
        .to_pydict()
    )
    assert moves["ply"] == [1, 2, 3, 4, 1, 1]
    assert (moves["clock"][:2], moves["eval_cp"][:2], moves["mate"][:2]) == (
        [9.5, None],
        [30, None],
        [None, -2],
    )
    assert (moves["piece"][2:4], "".join(moves["event"]), moves["moves"][4]) == (
        ["p", None],
        "AAAABC",
        ["d2d4"],
    )
    assert [error is None for error in moves["error"]] == [True] * 5 + [False]


@pytest.mark.parametrize("name", ["lichess_db_2025-05_clk_eval", "cutechess_chess960"])
def test_moves_agree_with_python_chess(name):
    path, expected = shared(f"pgn/{name}.pgn"), []
    worth = {"p": 1, "n": 3, "b": 3, "r": 5, "q": 9, "k": 0}
    with path.open(encoding="utf-8") as file:
        for number in range(1, 41):
            game = chess.pgn.read_game(file)
            board = game and game.board()
            for ply, node in enumerate(game.mainline() if game else (), 1):
                move, score = node.move, node.eval() and node.eval().white()
                pieces = board.piece_map()
                taken = pieces.get(move.to_square, chess.Piece.from_symbol("p"))
                expected.append(
                    {
                        "game": number,
                        "ply": ply,
                        "uci": move.uci(),
                        "san": board.san(move),
                        "fen": board.fen(),
                        "clock": node.clock(),
                        "eval_cp": score and score.score(),
                        "mate": score and score.mate(),
                        "key": Board(board.fen()).key(),
                        "piece": pieces[move.from_square].symbol().lower(),
                        "captured": taken.symbol().lower()
                        if board.is_capture(move) and not board.is_castling(move)
                        else None,
                        "is_check": board.gives_check(move),
                        "legal_move_count": board.legal_moves.count(),
                        "material": sum(
                            worth[p.symbol().lower()] * (1 if p.color else -1)
                            for p in pieces.values()
                        ),
                        "comment": " ".join(node.comments) or None,
                    }
                )
                board.push(move)
    table = scan_moves(path, columns=list(expected[0])).to_arrow()
    for found, wanted in zip(table[: len(expected)].to_pylist(), expected, strict=True):
        if wanted["mate"] == 0 and "%eval" not in wanted["comment"]:
            wanted["mate"] = None  # python-chess invents an evaluation for a mate on the board
        if "cutechess" in str(path):
            wanted |= {name: found[name] for name in ("eval_cp", "mate")}  # it reads no remarks
        assert found == wanted


@pytest.mark.parametrize("scan", [scan_games, scan_moves])
def test_every_consumer_gets_the_same_rows(scan, tmp_path):
    lazy = scan(io.BytesIO(MIXED))
    table = lazy.to_arrow()
    table.validate(full=True)
    assert pa.table(lazy).equals(table)
    assert lazy.to_polars().to_dicts() == pl.DataFrame(lazy).to_dicts() == table.to_pylist()
    assert duckdb.sql("select * from lazy").fetchall() == [
        tuple(row.values()) for row in table.to_pylist()
    ]
    frame = lazy.to_pandas()
    assert frame.isna().sum().to_dict() == {name: table[name].null_count for name in lazy.columns}
    assert pd.api.types.is_integer_dtype(frame["white_elo" if scan is scan_games else "eval_cp"])
    assert lazy.to_parquet(tmp_path / "t.parquet") == table.num_rows
    assert pq.read_table(tmp_path / "t.parquet").equals(table)
    assert scan(b"").to_arrow().schema == table.schema
    assert scan(b"").to_pandas().dtypes.equals(frame.dtypes)


def test_output_is_identical_for_any_thread_count():
    data = (SAMPLE.read_bytes() * 100 + MIXED) * 260
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        tables = [scan_moves(data, threads=threads).to_arrow() for threads in (1, 2, 7)]
    assert tables[0].equals(tables[1]) and tables[0].equals(tables[2])
    assert tables[0]["game"].num_chunks > 48
    assert [str(warning.message)[:24] for warning in caught] == ["260 bad games of 104780,"] * 3
    errors = scan_games(data, columns=["error"]).to_arrow()["error"].drop_null()
    assert errors[-1].as_py().startswith(f"game 104780, line {len(data.splitlines())}:")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("scan", [scan_games, scan_moves])
def test_many_small_files_make_few_batches(scan):
    lazy = scan([MIXED] * 2000, columns=["game", "white", "date", "moves", "tags", "error"])
    table, one = lazy.to_arrow(), scan(MIXED, columns=lazy.columns).to_arrow()
    table.validate(full=True)
    assert table["game"].num_chunks < 20
    assert table.equals(pa.table(lazy))
    same = ["white", "date", "moves", "tags"]
    assert table.select(same).to_pylist() == one.select(same).to_pylist() * 2000


def test_ids_rise_across_files_and_survive_filters():
    ids = scan_games([MIXED, MIXED], columns="game", where=Filter(player="bo")).to_arrow()["game"]
    assert ids.to_pylist() == [1, 2, 10_000_000_001, 10_000_000_002]


@pytest.mark.parametrize(
    ("conditions", "events"),
    [
        ({}, "ABC"),
        ({"min_elo": 1900}, "A"),
        ({"max_elo": 2099}, "C"),
        ({"player": ["ANN", "nobody"]}, "A"),
        ({"result": "0-1"}, "B"),
        ({"eco": "b"}, "A"),
        ({"eco": "B91-C2"}, "B"),
        ({"speed": ["ultrabullet", "classical"]}, "AC"),
        ({"speed": "correspondence"}, "B"),
        ({"since": "2023"}, "AB"),
        ({"since": "2023-06", "until": datetime.date(2024, 2, 29)}, "A"),
        ({"until": "2023.12"}, "BC"),
        ({"tags": {"Event": ["B", "C"], "BlackElo": "1500"}}, "C"),
    ],
)
def test_filters(conditions, events):
    where = Filter(**conditions)
    assert "".join(scan_games(MIXED, where=where).to_arrow()["event"].to_pylist()) == events
    assert "".join(game.headers["Event"] for game in read_games(MIXED, where=where)) == events


def test_a_rejected_games_moves_are_never_read():
    assert scan_moves(MIXED, where=Filter(min_elo=1600), errors="raise").to_arrow().num_rows == 4


@pytest.mark.parametrize(
    "call",
    [
        lambda: Filter(speed="fast"),
        lambda: Filter(result="draw"),
        lambda: Filter(eco="F00"),
        lambda: Filter(since="01/02/2024"),
        lambda: Filter(until="2023-02-29"),
        lambda: Filter(min_elo=2, max_elo=1),
        lambda: scan_games(MIXED, columns=["uci"]),
        lambda: scan_moves(MIXED, columns=["ply", "ply"]),
        lambda: scan_moves(MIXED, columns=[]),
        lambda: scan_moves(MIXED, threads=0),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(PieceworksError):
        call()


def test_errors_reach_every_consumer():
    lazy = scan_games(MIXED, errors="raise")
    for convert in (lazy.to_arrow, lazy.to_pandas, lazy.to_polars):
        with pytest.raises(PgnError, match="game 3, line 9"):
            convert()
    with pytest.raises(pa.ArrowException, match="game 3, line 9"):
        pa.table(lazy)
    with pytest.raises(duckdb.Error, match="game 3, line 9"):
        duckdb.sql("select count(*) from lazy").fetchall()
    with pytest.warns(PieceworksWarning, match="left out"):
        assert pa.table(scan_games(MIXED, errors="skip")).num_rows == 2


def test_a_failure_leaves_no_partial_parquet_and_keeps_the_old_file(tmp_path):
    path = tmp_path / "out.parquet"
    path.write_text("old")
    with pytest.raises(PgnError, match="cut off"):
        scan_moves(gzip.compress(SAMPLE.read_bytes() * 4000)[:-9]).to_parquet(path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_repeating_a_huge_game_for_each_move_is_refused():
    with pytest.raises(LimitError, match="scan_games"):
        scan_moves(b"Nf3 Nf6 Ng1 Ng8 " * 100_000, columns=["moves"]).to_arrow()


def count_moves(_):
    return scan_moves(SAMPLE.read_bytes() * 2000, threads=2).to_arrow().num_rows


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_after_threaded_work():
    rows = count_moves(None)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(count_moves, range(2)).get(60) == [rows] * 2


@pytest.mark.parametrize(
    "call",
    [
        "scan_games(many, threads=2).to_arrow()",
        "scan_moves(many, threads=1).to_parquet(os.devnull)",
        "[*read_games(many, where=Filter(min_elo=1))]",
        # pyarrow can raise only an error of its own, which must not swallow the interrupt.
        "with contextlib.suppress(pyarrow.ArrowInvalid): pyarrow.table(lazy)\n    time.sleep(60)",
    ],
)
def test_ctrl_c(call, tmp_path):
    (tmp_path / "a.pgn").write_bytes(SAMPLE.read_bytes() * 3000)
    setup = "import contextlib, pyarrow.parquet; from pieceworks.pgn import *\n"
    setup += f"many = [{str(tmp_path / 'a.pgn')!r}] * 5000\n"
    setup += "lazy = scan_games(many); pyarrow.table(lazy.head(1))"
    assert stops_on_ctrl_c(setup, call)


def test_progress(capsys):
    scan_games(SAMPLE).to_arrow()
    assert capsys.readouterr().err == ""
    scan_games(SAMPLE, progress=True).to_arrow()
    assert "100%" in capsys.readouterr().err


def test_a_missing_extra_is_named():
    script = "import sys; sys.modules['polars'] = None\n"
    script += "import pieceworks.pgn as p; p.scan_games(b'').to_polars()"
    assert "pip install 'pieceworks[polars]'" in python("-c", script).stderr


def test_a_stalled_source_holds_up_no_other_thread():
    waiting, go_on = threading.Semaphore(0), threading.Event()

    class Stalled(io.BytesIO):
        def read(self, size):
            if size:
                waiting.release()
                assert go_on.wait(60)
                count_moves(None)  # threaded work within threaded work
            return super().read(size)

    with ThreadPoolExecutor(2) as pool:
        stalled = [pool.submit(scan_games(Stalled(MIXED), threads=4).to_arrow) for _ in range(2)]
        assert waiting.acquire(timeout=60) and waiting.acquire(timeout=60)
        assert count_moves(None) == 207 * 2000
        go_on.set()
        assert [future.result(60).num_rows for future in stalled] == [3, 3]
