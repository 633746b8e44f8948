"""Games as the sites publish them, and cells as people make them."""

import csv
import gzip
import io
import json
import warnings
import zipfile
from contextlib import nullcontext
from datetime import date, datetime

import duckdb
import pandas as pd
import polars as pl
import pytest
from pieceworks import Board, PieceworksError
from pieceworks.pgn import Filter, from_table, read_games, scan_games, scan_moves
from support import shared

pytestmark = pytest.mark.filterwarnings("error::pieceworks.PieceworksWarning")
ODDS = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBNR w Kkq - 0 1"
FACTS = ["site", "result", "white_elo", "black_elo", "white_rating_diff", "base_seconds"]
FACTS += ["increment_seconds", "date", "datetime", "eco", "opening", "termination", "final_fen"]


def read(data, *columns, moves="moves", scan=scan_games, **options):
    table = scan(from_table(data, moves=moves), columns=columns, **options).to_arrow()
    return table[0].to_pylist() if len(columns) == 1 else table.to_pydict()


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def zipped(name, data):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, data)
    return file.getvalue()


FORMS = {
    "lines": lines,
    "crlf and mark": lambda rows: b"\xef\xbb\xbf" + lines(rows).replace(b"\n", b"\r\n\r\n"),
    "commas after lines": lambda rows: lines(rows).replace(b"\n", b",\n"),
    "array": lambda rows: json.dumps(rows).encode(),
    "indented": lambda rows: json.dumps(rows, indent=2).encode("utf-16"),
    "one after another": lambda rows: "\n".join(json.dumps(row, indent=1) for row in rows).encode(),
    "wrapped": lambda rows: lines(
        [{"games": rows[:7], "n": [7]}, {"games": []}, {"games": rows[7:]}]
    ),
    "gzip": lambda rows: gzip.compress(lines(rows)),
    "zip": lambda rows: zipped("games.ndjson", lines(rows)),
    "pandas": pd.DataFrame,
    "pandas's own reader": lambda rows: pd.read_json(io.BytesIO(lines(rows)), lines=True),
    "flattened": pd.json_normalize,
    "CSV": lambda rows: pd.DataFrame(rows).to_csv().encode(),
    "flattened CSV": lambda rows: pd.json_normalize(rows).to_csv(sep=";").encode(),
    "decimal commas": lambda rows: pd.json_normalize(rows).to_csv(sep=";", decimal=",").encode(),
    "a title like a column": lambda rows: b"Moves,100\n" + pd.DataFrame(rows).to_csv().encode(),
    "Polars": lambda rows: pl.read_ndjson(lines(rows), infer_schema_length=None),
}


@pytest.mark.parametrize("form", FORMS)
def test_lichesss_json_equals_its_pgn(form):
    text, pgn = shared("lichess/analysed.ndjson").read_text(), shared("lichess/analysed.pgn")
    data = FORMS[form]([json.loads(line) for line in text.splitlines()])
    assert read(data, *FACTS) == scan_games(pgn, columns=FACTS).to_arrow().to_pydict()
    expected = scan_moves(pgn, columns=["eval_cp", "mate"]).to_arrow().to_pydict()
    assert read(data, "eval_cp", "mate", scan=scan_moves) == expected


def test_lichesss_clocks_players_and_start():
    path = shared("lichess/mobile_example.json")
    clocks = [hundredths / 100 for hundredths in json.loads(path.read_text())["clocks"]]
    for data in (path, duckdb.read_json(str(path))):
        assert read(data, "clock", scan=scan_moves) == clocks
    players = {"white": {"user": {"id": "ann", "name": "Ann"}}, "black": {"aiLevel": 3}}
    rows = [
        {"moves": "", "players": players, "status": "aborted", "speed": "correspondence"},
        {"moves": "d4", "players": {}, "status": "outoftime", "variant": "fromPosition"},
    ]
    rows[1]["initialFen"] = ODDS
    assert read(lines(rows), "white", "black", "result", "speed", "final_fen") == {
        "white": ["Ann", None],
        "black": ["lichess AI level 3", None],
        "result": ["*", "1/2-1/2"],
        "speed": ["correspondence", None],
        "final_fen": [Board().fen(), Board(ODDS).after("d4").fen()],
    }


@pytest.mark.parametrize("form", ["wrapped", "pandas", "flattened", "CSV"])
def test_a_chesscom_archive(form):
    games = list(read_games(shared("pgn/chesscom_daily.pgn")))[:10]
    rows = [
        {
            "pgn": game.text,
            "fen": game.board().epd(),
            "initial_setup": Board().fen(),
            "white": {"username": game.headers["White"], "rating": 1, "result": "win"},
            "rules": "chess",
        }
        for game in games
    ]
    again = list(read_games(from_table(FORMS[form](rows), moves="pgn"), errors="raise"))
    assert [(game.board(), game.result) for game in again] == [(g.board(), g.result) for g in games]
    assert all(
        game.headers.items() <= new.headers.items() for game, new in zip(games, again, strict=True)
    )


def test_kaggles_games():
    path = shared("tables/kaggle_games.csv")
    with path.open(newline="") as file:
        rows = [
            r
            for r in csv.DictReader(file)
            if min(int(r["white_rating"]), int(r["black_rating"])) >= 1500
        ]
    results = {"white": "1-0", "black": "0-1", "draw": "1/2-1/2"}
    assert read(path, "white", "result", "tag:winner", where=Filter(min_elo=1500)) == {
        "white": [row["white_id"] for row in rows],
        "result": [results[row["winner"]] for row in rows],
        "tag:winner": [row["winner"] for row in rows],
    }
    full = b"created_at,increment_code,moves\n1.50294E+12,15+2,e4\n1504210000123,0+1,d4"
    with pytest.warns(match="1 minor fault.*1.50294E.12.* time of day counts as unknown"):
        found = read(full, "year", "base_seconds")
    assert found == {"year": [2017, 2017], "base_seconds": [900, None]}


JULY = date(2023, 7, 16)


@pytest.mark.parametrize(
    ("name", "cell", "column", "expected", "warning"),
    [
        ("date", "45123", "date", JULY, None),
        ("Date", "45123,99", "date", JULY, None),
        ("UTCDate", "45123.0", "date", JULY, None),
        ("date", "1689465600000", "date", JULY, None),
        ("date", "-315619200000", "date", date(1960, 1, 1), None),
        ("date", "20230716", "date", JULY, None),
        ("date", "0", "date", None, None),
        ("date", "19554", "date", None, "no one date"),
        ("date", "1689465600", "date", None, "no one date"),
        ("createdAt", "1.689510645123e+12", "datetime", "12:30:45", None),
        ("datetime", "45123.52135", "datetime", "12:30:45", None),
        ("datetime", "45123.52", "datetime", None, "time of day"),
        ("createdAt", "1.68951E+12", "datetime", None, "time of day"),
        ("createdAt", "1,68951E+12", "date", JULY, "time of day"),
        ("createdAt", "1.68955E+12", "date", None, "no one date"),  # it may be past midnight
        ("createdAt", "1689510645123000", "date", None, "no one date"),
        ("white_elo", "1.5E+3", "white_elo", 1500, None),
        ("white_rating", "1.523000e+03", "white_elo", 1523, None),
        ("BlackElo", "1523.000", "black_elo", 1523, None),
        ("WhiteElo", "1.52E+03", "white_elo", None, "rating counts as unknown"),
        ("WhiteElo", "1523.5", "white_elo", None, "rating counts as unknown"),
        ("WhiteElo", "2.000", "white_elo", None, "rating counts as unknown"),
        ("WhiteElo", "unrated", "white_elo", None, None),
    ],
)
def test_numbers_from_spreadsheets_are_read_or_counted(name, cell, column, expected, warning):
    if isinstance(expected, str):
        expected = datetime.fromisoformat(f"{JULY}T{expected}Z")
    for data in (f"{name};moves\n{cell};e4".encode(), lines([{name: cell, "moves": "e4"}])):
        with pytest.warns(match=f"1 minor fault.*{warning}") if warning else nullcontext():
            assert read(data, column, errors="raise") == [expected]


def test_any_row_of_json_shows_the_order_of_dates():
    rows = [{"moves": "e4", "date": day} for day in ("06/07/2023", "16/07/2023")]
    assert read(lines([{"moves": "e4"}, *rows]), "date") == [None, date(2023, 7, 6), JULY]


def test_a_damaged_line_costs_only_itself():
    data = b'{"moves": "e4"}\n{"moves": "d4\n{"id": 3}\nnonsense\n{"moves": "c4"}\n{"moves": "N'
    with pytest.warns(match="4 bad games of 6.* on line 2 of the file"):
        assert read(data, "plies") == [1, None, None, None, 1, None]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'[{"moves": "e4"}, {"moves": "d', "is cut off"),
        (b'[{"moves": "e4"},\n{"moves" "d4"}]', "from line 2 on is damaged"),
        (b'{"id": 1, "line": "e4"}', "no column 'moves'. The columns are 'id' and 'line'"),
        (b'{"moves": {"0": "e4"}}', "orient='records'"),
        (b'white,moves\nAnn,e4\n"Bo,d4\nCy,c4\n"Di,f4\n', "opens on line 3 is closed .* line 5"),
    ],
)
def test_what_cannot_be_read_is_named(data, message):
    with pytest.raises(PieceworksError, match=message):
        read(data, "plies", errors="raise")


@pytest.mark.parametrize(
    "cell",
    [
        "['e4', 'e5', 'Nf3']",
        '["e2e4","e7e5","g1f3"]',
        "['e4' 'e5'\n 'Nf3']",
        "[e4, e5, Nf3]",
        "{e4,e5,Nf3}",
        "('e4', 'e5', 'Nf3')",
        "e4,e5,Nf3",
        "e2-e4;e7-e5;g1-f3",
        "1. e4, e5; 2. Nf3!; 1-0",
        "e4|e5|Nf3",
        '"1. e4 {a, b} e5 2. Nf3"',
        "e4 e5 Nf3 ; Nc6 is usual",
        " e4 e5 Nf3 ",
    ],
)
def test_moves_in_a_cell(cell):
    frame = pd.DataFrame({"moves": [cell]})
    for data in (frame, frame.to_csv().encode()):
        assert read(data, "sans") == [["e4", "e5", "Nf3"]]


@pytest.mark.parametrize(
    "text",
    [
        'White, Black, moves\nAnn, "Bo, Jr", e4 \n',
        "My games\n\nby me;\nWHITE;black;Moves\nAnn;Bo, Jr;e4;\n;;\n",
        "white|black|moves\rAnn |Bo, Jr|e4",
        '"white","black","site","moves"\r\n"Ann","Bo, Jr","","e4"\r\n',
    ],
)
def test_csv_as_people_type_it(text):
    [game] = read_games(from_table(text.encode(), moves="moves"), where=Filter(black="Bo, Jr"))
    assert (game.headers, len(game.moves)) == ({"White": "Ann", "Black": "Bo, Jr"}, 1)


@pytest.mark.parametrize(
    ("settling", "day"), [("27.01.2025", "2025-02-03"), ("1/27/2025", "2025-03-02")]
)
@pytest.mark.parametrize("between", [0, 100_000])
def test_other_rows_settle_the_order_of_a_date(settling, day, between):
    dates = ["03/02/2025", *["2025-01-01"] * between, settling]
    data = "".join(f'{date};""\n' for date in dates)
    found = read(f"Date;moves\n{data}".encode(), "date")
    assert (str(found[0]), str(found[-1])) == (day, "2025-01-27")


@pytest.mark.parametrize("others", [[], ["27.01.2025", "1/27/2025"]])
def test_a_date_that_stays_ambiguous_is_counted(others):
    rows = [{"date": date, "moves": "e4"} for date in ["03.02.2025", "1/2/25", *others]]
    for data in (pd.DataFrame(rows), lines(rows)):
        with warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always")
            assert read(data, "date")[:2] == [None, None]
        assert "2 minor faults. The first: game 1, line 1: '03.02.2025'" in str(said[0].message)
