"""`scan_positions`, and Arrow columns in `encode`."""

import csv
import gzip

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pieceworks import STARTING_FEN, Board, FenError, PieceworksError, PieceworksWarning
from pieceworks.ml import encode
from pieceworks.pgn import scan_moves, scan_positions
from support import shared, stops_on_ctrl_c
from tables_support import Capsule, text_layouts

import chess

MATE = "rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3"
MIXED = [STARTING_FEN, None, "nonsense", MATE]
pytestmark = pytest.mark.filterwarnings("ignore:.* bad position")


def fens_of(positions, **options):
    return scan_positions(positions, columns="fen", **options).to_arrow()["fen"].to_pylist()


def containers(values):
    arrow = text_layouts(values)
    return arrow | {
        "list": values,
        "numpy": np.array(values, object),
        "pandas": pd.Series(values, index=[9, 8, 7, 6][: len(values)]),
        "pandas objects": pd.Series(values, dtype=object),
        "pandas categories": pd.Series(values, dtype="category"),
        "polars": pl.Series(values),
        "polars categories": pl.Series(values, dtype=pl.Categorical),
        "stream capsule": Capsule(arrow["chunks"]),
        "array capsule": Capsule(arrow["slice"], "__arrow_c_array__"),
    }


def test_agrees_with_python_chess():
    path = shared("tables/lichess_puzzles_older.csv")
    with path.open(newline="") as file:
        boards = [chess.Board(row["FEN"]) for row in csv.DictReader(file)]
    boards.append(chess.Board(MATE))
    worth = {"p": 1, "n": 3, "b": 3, "r": 5, "q": 9, "k": 0}
    expected = [
        {
            "fen": board.fen(),
            "color": chess.COLOR_NAMES[board.turn],
            "material": sum(
                worth[p.symbol().lower()] * (2 * p.color - 1) for p in board.piece_map().values()
            ),
            "legal_move_count": board.legal_moves.count(),
            "is_check": board.is_check(),
            "is_checkmate": board.is_checkmate(),
            "error": None,
        }
        for board in boards
    ]
    fens = [board.fen() for board in boards]
    assert scan_positions(fens).to_arrow().to_pylist() == expected
    assert scan_positions(path).to_arrow().to_pylist() == expected[:-1]
    found = scan_positions(fens, columns=["legal_moves", "key"]).to_arrow().to_pydict()
    assert found["legal_moves"] == [sorted(map(str, board.legal_moves)) for board in boards]
    assert found["key"] == [Board(fen).key() for fen in fens]


@pytest.mark.parametrize("name", containers(MIXED))
def test_every_container(name):
    lazy = scan_positions(containers(MIXED)[name])
    with pytest.warns(
        PieceworksWarning, match="2 bad positions of 4, kept as null. The first: row 1"
    ):
        rows = lazy.to_arrow().to_pylist()
    assert [row["fen"] for row in rows] == [STARTING_FEN, None, None, MATE]
    assert [row["error"] and row["error"][:6] for row in rows] == [None, "row 1:", "row 2:", None]
    assert {value for name, value in rows[2].items() if name != "error"} == {None}
    assert lazy.to_arrow().to_pylist() == rows
    good = [MATE, STARTING_FEN, MATE]
    assert all(map(np.array_equal, encode(containers(good)[name]), encode(good)))
    if name != "list":
        with pytest.raises(FenError, match="row 1: the position is missing"):
            encode(containers(MIXED)[name])


def test_tables_and_files_give_their_fen_column(tmp_path):
    table = pa.table({"n": [1, 2, 3, 4], "FEN": MIXED})
    pq.write_table(table, tmp_path / "a.parquet", row_group_size=3)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(table.to_pandas().to_csv(sep=";").encode()))
    (tmp_path / "one.csv").write_text(f"position\n{STARTING_FEN}\n\nnonsense\n{MATE}")
    sources = [table, table.to_pandas(), pl.from_arrow(table), duckdb.from_arrow(table)]
    sources += [pl.from_arrow(table).lazy(), table.select([1]).rename_columns(["x"])]
    for source in [*sources, *tmp_path.iterdir(), str(tmp_path / "*.parquet")]:
        assert fens_of(source) == [STARTING_FEN, None, None, MATE], source
    moves = scan_moves(b"1. e4 e5 *", columns=["ply", "fen"])
    assert fens_of(moves) == [STARTING_FEN, Board().after("e4").fen()]
    with pytest.raises(PieceworksError, match=r"no column 'fen'\. The columns are 'a' and 'b'"):
        fens_of(pa.table({"a": ["x"], "b": ["y"]}))
    with pytest.raises(PieceworksError, match="must hold text"):
        fens_of(pa.array([1]))


def test_boards_and_generators():
    def positions():
        board = Board()
        for move in ["e4", "e5"]:
            board.push(move)
            yield board
        yield from [STARTING_FEN.encode(), 5, float("nan")]

    lazy = scan_positions(positions(), columns=["color", "error"])
    for _ in range(2):
        assert lazy.to_arrow().to_pydict() == {
            "color": ["black", "white", "white", None, None],
            "error": [
                *[None] * 3,
                "row 3: expected a pieceworks Board or a FEN, not int",
                "row 4: the position is missing (null)",
            ],
        }
    for series in (pd.Series([Board()]), pl.Series([Board()], dtype=pl.Object)):
        assert fens_of(series) == [STARTING_FEN] and encode(series).mask.sum() == 20


def test_errors():
    with pytest.warns(PieceworksWarning, match="left out"):
        assert fens_of(MIXED, errors="skip") == [STARTING_FEN, MATE]
    lazy = scan_positions([MATE] * 9000 + ["?"], errors="raise", threads=2)
    with pytest.raises(FenError, match="row 9000") as caught:
        lazy.to_arrow()
    assert caught.value.index == 9000
    assert lazy.head(9000).to_arrow().num_rows == 9000
    for bad in (STARTING_FEN, Board(), {MATE}, {"fen": [MATE]}, 5, MATE.encode()):
        with pytest.raises(TypeError):
            scan_positions(bad)
    for options in (
        {"columns": ["ply"]},
        {"columns": ["move_number"]},
        {"errors": "no"},
        {"threads": 0},
    ):
        with pytest.raises(PieceworksError):
            scan_positions([], **options)


def test_a_reader_is_streamed_and_read_only_once():
    batch, taken = pa.record_batch({"fen": [MATE] * 5000}), []
    batches = (taken.append(n) or batch for n in range(10**9))
    lazy = scan_positions(pa.RecordBatchReader.from_batches(batch.schema, batches))
    assert lazy.head(6000).to_arrow().num_rows == 6000 and len(taken) < 5
    with pytest.raises(PieceworksError, match="read already"):
        lazy.to_arrow()
    spent = scan_positions(Capsule(pa.table(batch).to_reader()))
    assert spent.to_arrow().num_rows == 5000
    with pytest.raises(PieceworksError, match="read already"):
        spent.to_arrow()


def test_a_failing_stream_is_an_error():
    def batches():
        yield pa.record_batch({"fen": [MATE]})
        raise RuntimeError("the disk is gone")

    reader = pa.RecordBatchReader.from_batches(pa.schema({"fen": pa.string()}), batches())
    with pytest.raises(PieceworksError, match="the disk is gone"):
        fens_of(reader)


def test_the_same_for_any_thread_count_and_types_for_any_rows():
    many = pa.chunked_array([MIXED * 3000, [], MIXED])
    tables = [scan_positions(many, threads=threads).to_arrow() for threads in (1, 3)]
    assert tables[0].equals(tables[1]) and tables[0]["error"][-2].as_py().startswith("row 12002: ")
    frames = [scan_positions(rows).to_pandas() for rows in ([], [MATE], MIXED)]
    assert all(frame.dtypes.equals(frames[0].dtypes) for frame in frames)
    assert (frames[2]["is_check"].dtype, frames[2]["material"].dtype) == ("boolean", "Int32")


def test_ctrl_c():
    setup = "import pyarrow as pa, pyarrow.parquet, pieceworks.pgn as p\n"
    setup += f"many = pa.chunked_array([pa.array([{MATE!r}] * 10**5)] * 10**4)"
    assert stops_on_ctrl_c(setup, "p.scan_positions(many).to_parquet(os.devnull)")


@pytest.mark.parametrize("header", ["", "fen\n", "position\n"])
def test_a_file_of_fens_needs_no_header(header, tmp_path):
    (path := tmp_path / "fens.txt").write_text(f"{header}{STARTING_FEN}\n\n{MATE}\n")
    assert fens_of(path) == [STARTING_FEN, None, MATE]


def test_a_list_of_files_by_name(tmp_path):
    (tmp_path / "a.csv").write_text(f"fen\n{MATE}\n")
    pq.write_table(pa.table({"fen": [STARTING_FEN]}), tmp_path / "b.parquet")
    assert fens_of([f"{tmp_path}/a.csv", f"{tmp_path}/b.parquet"]) == [MATE, STARTING_FEN]


def test_a_stream_that_is_left_early_warns_of_the_bad_rows_that_it_gave():
    reader = pa.RecordBatchReader.from_stream(scan_positions(["nonsense", *[MATE] * 50_000]))
    assert reader.read_next_batch()["fen"][0].as_py() is None
    with pytest.warns(PieceworksWarning, match="1 bad position of"):
        del reader
