"""Positions from test suites and JSON, with columns carried through."""

import gzip
import json
import zipfile

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from engine_support import installed
from pieceworks import STARTING_FEN, Board, FenError, PieceworksError
from pieceworks.engine import EnginePool, match
from pieceworks.mahjong import Match, read_deals
from pieceworks.pgn import scan_positions
from support import shared

import chess

ROOK, QUEEN = "7k/8/8/8/8/8/8/KR6 w - -", "7k/8/8/8/8/8/8/KQ6 w - -"


def read(source, *keep, columns="fen", **options):
    return scan_positions(source, columns=columns, keep=keep, **options).to_arrow().to_pydict()


@pytest.mark.parametrize("name", ["epd/wac.epd", "epd/sts.epd"])
def test_real_suites(name, tmp_path):
    data = shared(name).read_bytes()
    theirs = [chess.Board.from_epd(line) for line in data.decode().splitlines() if line]
    expected = {"id": [ops["id"] for _, ops in theirs], "fen": [board.fen() for board, _ in theirs]}
    (tmp_path / "suite.txt.gz").write_bytes(gzip.compress(b"# A title\r\n\r\n" + data))
    (tmp_path / "mac.EPD").write_bytes(data.replace(b"\r\n", b"\n").replace(b"\n", b"\r"))
    with zipfile.ZipFile(tmp_path / "suite.zip", "w") as archive:
        archive.writestr("README", "Thank you.")
        archive.writestr("suite.epd", data)
    for path in (shared(name), *tmp_path.iterdir()):
        assert read(path, "id", errors="raise") == expected


@pytest.mark.parametrize(
    ("rest", "operations"),
    [
        ('bm #2; c0 "rook";', {"c0": "rook"}),
        ("; eval=+31", {"eval": 31}),
        ("0 1 ;D1 17 ;D2 41", {"D1": 17, "D2": 41}),
        ("1-0", {}),
        ("0 1 [0.5]", {}),
        ('id "a"; # easy; bm Rb2', {"id": "a"}),
        ('c0 "one"; c0 "two";', {"c0": "one"}),
        ('am Rb2 or Rb3; id "a";', {"am": ["b1b2", "b1b3"], "id": "a"}),
    ],
)
def test_dialects_cost_at_most_their_operation(rest, operations, tmp_path):
    board, found = Board.from_epd(f"{ROOK} {rest}")
    found |= {name: list(map(str, found[name])) for name in found.keys() & {"am"}}
    assert (board.fen(), found) == (f"{ROOK} 0 1", operations)
    (path := tmp_path / "a.epd").write_text(f"{ROOK} {rest}\n")
    assert read(path, errors="raise") == {"fen": [board.fen()]}


def test_a_file_gives_positions_whatever_its_operations(tmp_path):
    text = f'{ROOK} bm e5; hmvc 3; fmvn 9; id "open\n\nbad;\n{QUEEN} 4 20; id 1; id 2; hmvc x\n'
    (path := tmp_path / "a.epd").write_text(text)
    with pytest.warns(match="1 bad position of 3.* row 1: line 3: "):
        assert read(path) == {"fen": [f"{ROOK} 3 9", None, f"{QUEEN} 4 20"]}


def test_a_damaged_first_fen_is_no_header(tmp_path):
    (path := tmp_path / "a.txt").write_text(f"rnbqkbnr/ppp\n{STARTING_FEN}\n")
    with pytest.warns(match="row 0"):
        assert read(path) == {"fen": [None, STARTING_FEN]}


def test_engines_take_suites(tmp_path):
    def first(board):
        return board.legal_moves[0]

    for name in ("book.zip", "book.epd.zip"):
        with zipfile.ZipFile(path := tmp_path / name, "w") as archive:
            archive.writestr("book.epd", f"{ROOK}; eval=+31\n\n{QUEEN} bm #9\n")
        games = match(first, first, 4, openings=path, max_plies=1).games
        assert [game.board(0).epd() for game in games[::2]] == [ROOK, QUEEN]
    with EnginePool(installed("stockfish"), 1) as pool:
        assert len(pool.analyse(path, depth=1)) == 2
        series = pd.Series([ROOK, QUEEN], index=[7, 3])
        assert pool.analyse(series, depth=1).head(1).to_pandas().index.tolist() == [7]


def test_lichesss_evaluations(tmp_path):
    evals = [{"pvs": [{"mate": 9, "line": "b1b7"}], "knodes": 1, "depth": 30}]
    rows = [{"fen": ROOK, "evals": evals, "id": 1, "ok": True}, {"fen": QUEEN, "id": 2, "w": 0.5}]
    (path := tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert read(path, "id", "ok", "w", "evals", columns="material") == {
        "id": [1, 2],
        "ok": [True, None],
        "w": [None, 0.5],
        "evals": [json.dumps(evals), None],
        "material": [5, 9],
    }


@pytest.mark.filterwarnings("ignore:.* bad position")
@pytest.mark.parametrize("errors", ["keep", "skip"])
def test_columns_and_the_index_are_carried_through(errors, tmp_path):
    frame = pd.DataFrame({"FEN": [ROOK, "bad", QUEEN] * 3000, "id": range(9000)}).iloc[::-1]
    frame["kind"] = pd.Categorical(["a", None, "c"] * 3000)
    frame["line"] = [[n] for n in frame["id"]]
    expected = frame if errors == "keep" else frame[frame.FEN != "bad"]
    frame.to_parquet(tmp_path / "a.parquet")
    table = pa.Table.from_pandas(frame)
    for data in (frame, table.to_reader(100), pl.from_arrow(table).lazy(), tmp_path / "a.parquet"):
        found = read(data, "id", "kind", "line", columns="material", errors=errors)
        assert found["id"] == expected["id"].tolist() and found["line"] == expected["line"].tolist()
        assert {*zip(found["kind"], found["material"], strict=True)} - {(None, None)} == {
            ("a", 9),
            ("c", 5),
        }
    for data in (frame, frame.FEN, frame.FEN.astype(object)):
        table = scan_positions(data, columns="material", errors=errors)
        assert table.to_pandas().index.equals(expected.index) and table.columns == ["material"]
        assert table.head(2).to_pandas().index.equals(expected.index[:2])


def test_mistakes_in_keep(tmp_path):
    (path := tmp_path / "a.csv").write_text(f"id,fen\n007,{ROOK}\n")
    assert read(path, "ID", columns="material") == {"ID": ["007"], "material": [5]}
    for keep, message in [("name", "no column 'name'"), ("fen", "twice")]:
        with pytest.raises(PieceworksError, match=message):
            scan_positions(path, keep=keep)
    with pytest.raises(TypeError, match="keep needs a table"):
        scan_positions([ROOK], keep="id")


def test_an_operation_that_no_line_has_is_named(tmp_path):
    (path := tmp_path / "a.epd").write_text(f"{ROOK} bm Rb2;\n{QUEEN} id last;\n")
    with pytest.warns(match="no line of .*a.epd has the operation 'bn', which keep"):
        assert read(path, "bm", "bn", "ID")["bn"] == [None, None]
    assert read(path, "bm", "ID")["ID"] == [None, "last"]


def test_a_game_without_castling_may_leave_its_fields_out():
    fen = "rnbkqbnr/pppppppp/8/8/8/2N5/PPPPPPPP/R1BKQBNR b 1 1"
    assert Board(fen, rules="shatranj").fen() == Board(rules="shatranj").after("Nc3").fen()
    with pytest.raises(FenError, match="castling"):
        Board(STARTING_FEN.replace("KQkq - ", ""))


def test_logs_in_one_json_array():
    (deals := Match(3, seed=7)).play()
    logs = [json.loads(table.to_json()) for table in deals.tables]
    assert list(read_deals(json.dumps(logs, indent=2).encode(), errors="raise")) == list(
        deals.tables
    )
