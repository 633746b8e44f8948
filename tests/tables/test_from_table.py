"""Tables as a source of games."""

import csv
import datetime
import decimal
import gzip
import pickle

import dask.dataframe as dd
import duckdb
import pandas as pd
import pieceworks.dask
import polars as pl
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet as pq
import pytest
from pieceworks import Board, PgnError, PieceworksError
from pieceworks.ml import batches
from pieceworks.pgn import (
    Filter,
    copy_games,
    from_table,
    read_games,
    scan_games,
    scan_moves,
    scan_positions,
    shards,
)
from support import shared
from tables_support import Capsule, text_layouts

import chess

ROWS = ["1. e4 e5", None, "e2e4 {oops", "", "d4 d5 1-0 {end}", "1. e4 1-0 1. d4 0-1", "(", "Nf3 ;x"]
READ = [2, 0, 1, 0, 2, 1, 0, 1]
PLIES = [2, None, None, 0, 2, None, None, 1]
IS_BAD = [False, True, True, False, False, True, True, False]
pytestmark = pytest.mark.filterwarnings("ignore:.* bad game")


def read(source, *columns, **options):
    return scan_games(source, columns=columns, **options).to_arrow().to_pydict()


def headers(data, **options):
    return [
        game.headers for game in read_games(from_table(data, moves="m", **options), errors="raise")
    ]


@pytest.mark.parametrize("name", text_layouts(ROWS))
@pytest.mark.parametrize("tags", [{}, {"Event": ["E"] * len(ROWS)}])
def test_each_row_is_one_game(name, tags):
    source = from_table(pa.table({"m": text_layouts(ROWS)[name]} | tags), moves="m")
    found = read(source, "game", "plies", "error", "notices")
    assert (found["game"], found["plies"]) == ([*range(1, 9)], PLIES)
    assert [error is not None for error in found["error"]] == IS_BAD
    assert found["error"][1] == "game 2, line 2: 'm' is null"
    assert "another game" in found["error"][5] and not any(found["notices"])
    assert [(game.id, len(game.moves)) for game in read_games(source)] == [*enumerate(READ, 1)]


@pytest.mark.parametrize("item", [pa.string(), pa.large_string(), pa.string_view()])
@pytest.mark.parametrize(
    "kind",
    [pa.list_, pa.large_list, pa.list_view, pa.large_list_view, lambda item: pa.list_(item, 2)],
)
def test_lists(kind, item):
    lists = pa.array([["a3", "a6"], ["e4", "e7e5"], None, ["d4", None], ["c4", "c5"]], kind(item))
    found = read(from_table(pa.table({"m": lists[1:]}), moves="m"), "moves", "error")
    assert found["moves"] == [["e2e4", "e7e5"], [], ["d2d4"], ["c2c4", "c7c5"]]
    assert [error is None for error in found["error"]] == [True, False, False, True]


def test_frames():
    table = pa.table({"M": ["e4", None, "d4 d5"], "WhiteElo": [1500, None, 2], "Site": [None] * 3})
    frame = table.to_pandas().set_axis([7, 7, 1])
    polars = pl.from_arrow(table)
    for data in [
        table,
        table.to_batches()[0],
        frame,
        polars,
        polars.lazy(),
        duckdb.from_arrow(table),
        Capsule(table),
    ]:
        source = from_table(data, moves="m")
        for _ in range(2):
            assert read(source, "plies", "tags") == {
                "plies": [1, None, 2],
                "tags": [[("WhiteElo", "1500")], [], [("WhiteElo", "2")]],
            }
    mixed = pd.DataFrame(
        {"m": [Board().after("e4").move_stack, ["d4"]], "Round": [1, "1.2"], 5: "x"}
    )
    assert headers(mixed) == [{"Round": "1", "5": "x"}, {"Round": "1.2", "5": "x"}]


def test_other_columns_are_tags():
    columns = {
        "Date": datetime.date(2024, 5, 1),
        "UTCTime": datetime.time(1, 2, 3),
        "At": datetime.datetime(2024, 5, 1, 1, 2, 3),
        "rated": True,
        "a b]": 'say "hi"\\\nthere"]',
        "Event": "José",
        "Price": decimal.Decimal("1.50"),
        "Themes": ["fork", "pin"],
        "Clock": {"base": 60},
        "result": "0-1",
        "m": "e4",
    }
    assert headers(pa.Table.from_pylist([columns])) == [
        {
            "Date": "2024.05.01",
            "UTCTime": "01:02:03",
            "At": "2024.05.01 01:02:03",
            "rated": "true",
            "a b]": 'say "hi"\\\nthere"]',
            "Event": "José",
            "Price": "1.50",
            "Themes": "fork pin",
            "Clock": '{"base":"60"}',
            "Result": "0-1",
        }
    ]
    twice = pa.table([["a"], ["b"], ["e4"]], names=["A", "A", "m"])
    assert headers(twice) == [{"A": "a", "A_": "b"}]
    whole = pa.table({"Site": ["s"], "Event": ["column"], "m": ['[Event "own"]\n\n1. e4 1-0']})
    assert headers(whole) == [{"Site": "s", "Event": "own"}]


def test_columns_get_the_usual_spelling_of_their_tags(tmp_path):
    row = {"white": "Ann", "white_elo": 2000, "time_control": "60+0", "eco": "C20", "my_note": "x"}
    table = pa.Table.from_pylist([row | {"site": "lower", "Site": "usual", "m": "e4"}])
    assert copy_games(source := from_table(table, moves="m"), tmp_path / "a.pgn") == 1
    assert (tmp_path / "a.pgn").read_text() == (
        '[White "Ann"]\n[WhiteElo "2000"]\n[TimeControl "60+0"]\n[ECO "C20"]\n[my_note "x"]\n'
        '[site "lower"]\n[Site "usual"]\n\ne4 *\n\n'
    )
    where = Filter(tags={"time_control": "60+0", "my_note": "x"})
    assert read(source, "white_elo", "speed", "tag:white_elo", where=where) == {
        "white_elo": [2000],
        "speed": ["bullet"],
        "tag:white_elo": ["2000"],
    }


def test_a_first_tag_whose_name_is_a_number_is_not_json():
    assert headers(pd.DataFrame({0: ["x"], "m": ["e4"]})) == [{"0": "x"}]
    for array in (b'[0, "x"]', b'[0,1,"x"]'):
        with pytest.raises(PgnError, match="is JSON"):
            read(array, "game", errors="raise")


def test_files_from_a_generator(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text("m\ne4 e5\n")
    source = from_table(tmp_path.glob("*.csv"), moves="m")
    for one in (source, source, pickle.loads(pickle.dumps(source))):
        assert read(one, "plies") == {"plies": [2, 2]}


def test_no_file_behind_a_table_is_written_over(tmp_path):
    texts, tables = ([tmp_path / f"{n}.{kind}" for n in "ab"] for kind in ("pgn", "parquet"))
    for text, table in zip(texts, tables, strict=True):
        text.write_text("1. e4 *")
        pq.write_table(pa.table({"moves": ["e4"]}), table)
    source = from_table(scan_games(texts, columns="moves"), moves="moves")
    for text in texts:
        with pytest.raises(PieceworksError, match=f"{text.name} is being read"):
            copy_games(source, text)
    source = from_table(pyarrow.dataset.dataset(tables), moves="moves")
    for table in tables:
        with pytest.raises(PieceworksError, match=f"{table.name} is being read"):
            scan_games(source).to_parquet(table)


def test_what_is_no_table_or_no_source(tmp_path):
    pq.write_table(table := pa.table({"m": ["e4", "d4"]}), path := tmp_path / "a.parquet", 1)
    with pytest.raises(PieceworksError, match="Parquet file given by its path"):
        from_table(path.read_bytes(), moves="m")
    source = from_table(path, moves="m")
    for again in (shards(source, size=1), [source]):
        with pytest.raises(TypeError, match="sources already"):
            from_table(again, moves="m")
    for frame in (table, table.to_pandas(), pl.from_arrow(table)):
        with pytest.raises(TypeError, match=r"from_table\(\.\.\.\), not \S*(Table|DataFrame)"):
            read_games(frame)


def test_lichesss_parquet_equals_its_pgn(tmp_path):
    path = shared("pgn/lichess_db_2025-05_clk_eval.pgn")
    rows = [dict(game.headers, movetext=game.text.split("\n\n")[1]) for game in read_games(path)]
    frame = pd.DataFrame(rows).astype({"WhiteElo": "int16", "BlackElo": "int16"})
    frame["UTCDate"] = pd.to_datetime(frame["UTCDate"])
    frame.to_parquet(tmp_path / "a.parquet", row_group_size=100)
    source = from_table(tmp_path / "a.parquet", moves="movetext")
    for scan in (scan_games, scan_moves):
        for options in ({}, {"where": Filter(min_elo=1800), "columns": ["game", "datetime"]}):
            assert scan(source, **options).to_arrow().equals(scan(path, **options).to_arrow())
    assert copy_games(source, tmp_path / "b.pgn") == len(rows)
    assert scan_moves(tmp_path / "b.pgn").to_arrow().equals(scan_moves(path).to_arrow())
    first = [next(batches(games, 64))["action"].tolist() for games in (source, path)]
    assert first[0] == first[1]


@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
def test_our_own_tables_read_back(name, tmp_path):
    path, columns = (
        shared("lichess/analysed.pgn"),
        ["white", "white_elo", "date", "result", "moves"],
    )
    lazy = scan_games(path, columns=columns)
    getattr(lazy, f"to_{name[2:]}")(tmp_path / name)
    assert read(from_table(tmp_path / name, moves="moves"), *columns) == read(path, *columns)
    with_map = from_table(scan_games(path, columns=["white", "tags", "sans"]), moves="sans")
    assert scan_games(with_map).to_arrow().equals(scan_games(path).to_arrow())


@pytest.mark.parametrize(
    ("name", "fen"),
    [("kaggle_games", None), ("lichess_puzzles_2026", "fen"), ("lichess_puzzles_older", "FEN")],
)
def test_public_csv_files(name, fen):
    path, expected = shared(f"tables/{name}.csv"), []
    with path.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            board = chess.Board(row.get("FEN", chess.STARTING_FEN))
            for move in (row.get("moves") or row["Moves"]).split():
                board.push_uci(move) if fen else board.push_san(move)
            expected.append(board.fen())
    found = read(from_table(path, moves="moves", fen=fen), "final_fen", errors="raise")
    assert found["final_fen"] == expected


@pytest.mark.parametrize(
    "data",
    [
        b'White,Moves\n"a, ""b""",e4\n\n007,"d4\nd5"\nshort\nx,e4,long\n,c4',
        b'\xef\xbb\xbf"White";MOVES\r\n"a, ""b""";e4\r\n\r\n'
        b'007;"d4\r\nd5"\r\nshort\r\nx;e4;long\r\n;c4\r\n',
        'White\tmoves\na, "b"\te4\n007\td4 d5\nshort\nx\te4\tlong\n\tc4\n'.encode("utf-16"),
    ],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_csv_dialects(data, pack, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(pack(data))
    found = read(from_table(path, moves="moves"), "white", "plies", "error")
    assert found["white"] == ['a, "b"', "007", "short", "x", None]
    assert (found["plies"][:2], found["plies"][4]) == ([1, 2], 1)
    assert [error and error.split("that ")[1] for error in found["error"]] == [
        None,
        None,
        "has 1 field, where the header has 2",
        "has 3 fields, where the header has 2",
        None,
    ]


def test_mistakes(tmp_path):
    table = pa.table({"a": ["e4"], "n": [1], "Ab": ["x"], "aB": ["y"]})
    pq.write_table(table, tmp_path / "a.parquet")
    table.to_pandas().to_csv(tmp_path / "a.csv", index=False)
    for data in (table, table.to_pandas(), pl.from_arrow(table), *tmp_path.iterdir()):
        with pytest.raises(
            PieceworksError, match=r"no column 'm'\. The columns are 'a', 'n', 'Ab' and"
        ):
            from_table(data, moves="m")
        with pytest.raises(PieceworksError, match="could be 'Ab' or 'aB'"):
            from_table(data, moves="a", fen="ab")
    with pytest.raises(PieceworksError, match="'n' must hold text"):
        from_table(table, moves="n")
    with pytest.raises(FileNotFoundError):
        from_table(tmp_path / "no.csv", moves="m")
    with pytest.raises(TypeError):
        from_table({"m": ["e4"]}, moves="m")
    with pytest.raises(PgnError, match="game 2"):
        read(from_table(pa.table({"m": ROWS}), moves="m"), "game", errors="raise")
    (path := tmp_path / "open.csv").write_text('m,x\ne4,1\n"d4,2\nc4,3\n')
    with pytest.raises(PieceworksError, match="line 3 is never closed"):
        read(from_table(path, moves="m"), "game")
    with pytest.raises(PieceworksError, match="being read"):
        scan_games(from_table(tmp_path / "a.parquet", moves="a")).to_parquet(tmp_path / "a.parquet")


def test_shards_and_dask(tmp_path):
    table = pa.table({"m": ROWS * 50, "FEN": [Board().fen()] * 400})
    for name in "ab":
        pq.write_table(table, tmp_path / f"{name}.parquet", row_group_size=64)
    source = from_table(str(tmp_path / "*.parquet"), moves="m")
    whole, parts = scan_games(source).to_arrow(), pickle.loads(pickle.dumps(shards(source, size=1)))
    assert (len(parts), whole["game"][-1].as_py()) == (14, 10_000_000_400)
    assert pa.concat_tables(scan_games(part).to_arrow() for part in parts).equals(whole)
    assert scan_games(parts).to_arrow().equals(whole) and len(shards(source)) == 2
    frame = pieceworks.dask.scan_games(source, size=1)
    assert (frame.npartitions, frame["plies"].sum().compute()) == (
        14,
        100 * sum(filter(None, PLIES)),
    )

    def both(part):
        games = scan_games(from_table(part, moves="m"), columns="plies").to_pandas()
        return games.join(scan_positions(part["FEN"], columns="legal_move_count").to_pandas())

    # Dask infers the result from made-up rows, which are bad ones.
    with pytest.warns(match="bad"):
        mapped = dd.read_parquet(tmp_path).map_partitions(both)
    assert mapped.sum().compute().tolist() == [100 * sum(filter(None, PLIES)), 16_000]
    pq.write_table(table[1:], tmp_path / "a.parquet")
    with pytest.raises(PieceworksError, match="changed"):
        read(parts[0], "game")


def test_many_rows_on_any_number_of_threads():
    source = from_table(pa.table({"m": ROWS * 5000}), moves="m")
    tables = [scan_games(source, threads=threads).to_arrow() for threads in (1, 3)]
    assert tables[0].equals(tables[1]) and tables[0]["plies"].to_pylist() == PLIES * 5000
    assert read([b"1. e4 *", source], "game", where=Filter(games=[1, 10**10 + 39_999])) == {
        "game": [1, 10**10 + 39_999]
    }


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"], ids=repr)
@pytest.mark.parametrize("hint", [[], ["sep=;"]], ids=str)
def test_csv_as_spreadsheets_save_it(hint, end):
    lines = [*hint, "moves;White;WhiteElo", "e4 e5;Ann;1500.0", '"d4";"B;o"; 1600']
    source = from_table(end.join(lines).encode(), moves="moves")
    table = scan_games(source, columns=["plies", "white", "white_elo"]).to_arrow()
    assert table.to_pydict() == {
        "plies": [2, 1],
        "white": ["Ann", "B;o"],
        "white_elo": [1500, 1600],
    }
