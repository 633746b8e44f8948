"""Our own tables come back whole, by every route."""

import random

import duckdb
import pandas as pd
import polars as pl
import pytest
from pieceworks import Board
from pieceworks.pgn import Game, from_table, read_games, scan_games
from support import random_game

PIECES = [
    "-",
    "+5",
    "=1+1",
    "@",
    "'",
    '"',
    "\\",
    ",",
    ";",
    " ",
    "\n",
    "\t",
    "é",
    "Таль",
    "{",
    "]",
    "a",
    "7",
    ":",
    "None",
]
ODDS = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR b KQkq - 3 9"


def random_games(seed):
    rng = random.Random(seed)
    for _ in range(60):
        board = rng.choice(
            [
                Board(),
                Board(ODDS),
                Board(rules=rng.choice(["atomic", "crazyhouse", "threecheck"])),
                Board.from_chess960_pos(rng.randrange(960)),
            ]
        )
        for _ in random_game(board, rng, rng.choice([0, 1, 30])):
            pass
        names = rng.sample(["White", "Black", "Event", "Site", "Annotator", "win %"], 3)
        tags = {name: "".join(rng.choices(PIECES, k=rng.randint(1, 4))) for name in names}
        tags |= {
            "WhiteElo": rng.choice(["1500", "1642?", "?"]),
            "TimeControl": rng.choice(["-", "60+1"]),
        }
        tags |= {"Date": rng.choice(["2024.05.17", "2024.??.??"])}
        yield Game.from_board(board, tags)


def saved(write, name):
    def route(table, folder):
        write(table, str(folder / name))
        return folder / name

    return route


def query(table):
    return duckdb.from_arrow(table.to_arrow())


ROUTES = {
    "Arrow": lambda table, _: table.to_arrow(),
    "pandas": lambda table, _: table.to_pandas(),
    "pandas by pyarrow": lambda table, _: table.to_arrow().to_pandas(),
    "Polars": lambda table, _: table.to_polars(),
    "Polars to pandas": lambda table, _: table.to_polars().to_pandas(),
    "DuckDB": lambda table, _: query(table),
    "DuckDB to pandas": lambda table, _: query(table).df(),
    "Parquet": saved(lambda table, path: table.to_parquet(path), "a.parquet"),
    "CSV": saved(lambda table, path: table.to_csv(path), "a.csv.zst"),
    "pandas's Parquet": saved(lambda table, path: table.to_pandas().to_parquet(path), "a.parquet"),
    "pandas's JSON": saved(
        lambda table, path: table.to_pandas().to_json(path, orient="records", date_format="iso"),
        "a.json",
    ),
    "Polars's Parquet": saved(
        lambda table, path: table.to_polars().write_parquet(path), "a.parquet"
    ),
    "DuckDB's Parquet": saved(lambda table, path: query(table).write_parquet(path), "a.parquet"),
    "Parquet by pandas": lambda table, folder: pd.read_parquet(ROUTES["Parquet"](table, folder)),
    "Parquet by Polars": lambda table, folder: pl.scan_parquet(ROUTES["Parquet"](table, folder)),
}
# Other programs' CSV is written without our guard, so only their tags are sure to be as they were.
OTHERS = {
    "pandas's CSV": saved(lambda table, path: table.to_pandas().to_csv(path, index=False), "a.csv"),
    "DuckDB's CSV": saved(lambda table, path: query(table).write_csv(path), "a.csv"),
}


@pytest.mark.parametrize("route", [*ROUTES, *OTHERS])
@pytest.mark.parametrize("moves", ["moves", "sans"])
def test_games_come_back(route, moves, tmp_path):
    games = list(random_games(len(route)))
    columns = ["tags", moves, "result", "date", "white_elo"]
    columns += ["white", "event", "variant"] if route in ROUTES else []
    data = (ROUTES | OTHERS)[route](scan_games(games, columns=columns), tmp_path)
    assert list(read_games(from_table(data, moves=moves), rules="all", errors="raise")) == games


def test_an_edited_column_outranks_the_tags():
    frame = scan_games(b'[White "Ann"] 1. e4 *', columns=["white", "tags", "moves"]).to_pandas()
    frame["white"] = "Bo"
    assert next(read_games(from_table(frame, moves="moves"))).headers == {"White": "Bo"}


@pytest.mark.parametrize("more", [[], ["increment_seconds"]])
@pytest.mark.parametrize(("base", "expected"), [(5400, "40/5400+30:1800"), (600, "600+30")])
def test_an_edited_time_control(more, base, expected):
    source = b'[TimeControl "40/5400+30:1800"] 1. e4 *'
    frame = scan_games(source, columns=["base_seconds", "tags", "moves", *more]).to_pandas()
    frame["base_seconds"] = float(base)
    assert next(read_games(from_table(frame, moves="moves"))).headers["TimeControl"] == expected


@pytest.mark.filterwarnings("ignore:.* bad game")
def test_without_the_tags_and_with_a_bad_game():
    source = (
        b'[TimeControl "60+1"] [UTCDate "2024.05.17"] [UTCTime "01:02:03"] 1. e4 1-0\n\n1. d4 d4 *'
    )
    columns = ["base_seconds", "increment_seconds", "datetime", "result", "plies"]
    table = scan_games(source, columns=[*columns, "moves", "error"])
    again = scan_games(from_table(table.to_pandas(), moves="moves"), columns=columns)
    assert again.to_arrow().equals(table.to_arrow().select(columns))
