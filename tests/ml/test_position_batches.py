"""`position_batches`, against `encode` of the same rows."""

import gzip
import itertools
import json
import math

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from ml_support import SHUFFLED, joined, played, same, sample_boards, variant_boards
from pieceworks import Board, PieceworksError, PieceworksWarning, Rules
from pieceworks.ml import encode, move_to_action, moves_to_actions, position_batches
from pieceworks.pgn import Filter, scan_positions

BOARDS = [board for board in sample_boards(3, 70) if board.legal_moves]
FENS = [board.fen() for board in BOARDS]
MOVES = [board.legal_moves[n % len(board.legal_moves)] for n, board in enumerate(BOARDS)]
COLUMNS = {
    "id": list(range(len(FENS))),
    "position": FENS,
    "best": [
        b.san(m) if m.to_square.file % 2 else m.uci() for b, m in zip(BOARDS, MOVES, strict=True)
    ],
    "cp": [None if n % 7 == 0 else n - 50 if n < 150 else n / 4 for n in range(len(FENS))],
    "won": [n % 3 == 0 for n in range(len(FENS))],
}
TABLE = pa.table(COLUMNS)
START = Board().fen()


def saved(kind, folder):
    frame, path = TABLE.to_pandas(), folder / f"rows.{kind}"
    if kind == "parquet":
        pq.write_table(TABLE, path, row_group_size=50)
    elif kind == "csv":
        frame.to_csv(path, index=False, sep=";", na_rep="NA", encoding="utf-8-sig")
    elif kind == "jsonl.gz":
        lines = (
            json.dumps({k: v for k, v in r.items() if v is not None}) for r in TABLE.to_pylist()
        )
        path.write_bytes(gzip.compress("\n".join(lines).encode()))
    elif kind == "several":
        pq.write_table(TABLE[:90], folder / "a.parquet")
        frame[90:].to_csv(folder / "b.csv", index=False)
        return [folder / "a.parquet", folder / "b.csv"]
    else:
        return {"pandas": frame, "polars": pl.from_arrow(TABLE), "reader": TABLE.to_reader(33)}[
            kind
        ]
    return path


def rows_of(data, batch_size=64, **options):
    return joined(position_batches(data, batch_size, extras="row", **options))["row"].tolist()


@pytest.mark.parametrize(
    "kind", ["parquet", "csv", "jsonl.gz", "several", "pandas", "polars", "reader"]
)
def test_every_kind_of_table_gives_the_same_arrays(kind, tmp_path):
    extras = ["cp", "material", "won", "key", "row"]
    data, layouts = saved(kind, tmp_path), {"planes": "maia2", "actions": "maia2"}
    every = list(position_batches(data, 100, fen="position", move="best", extras=extras, **layouts))
    assert [len(batch["cp"]) for batch in every] == [100, 100, len(FENS) - 200]
    facts = scan_positions(FENS, columns=["material", "key"]).to_arrow()
    expected = {
        **encode(FENS, **layouts)._asdict(),
        "action": moves_to_actions(FENS, MOVES, "maia2"),
        "cp": np.array(COLUMNS["cp"], np.float32),
        "material": np.array(facts["material"], np.float32),
        "won": np.array(COLUMNS["won"], np.float32),
        "key": np.array(facts["key"], np.uint64),
        "row": np.arange(len(FENS)),
    }
    assert list(every[0]) == list(expected) and same(joined(every).values(), expected.values())


def test_a_tables_own_column_comes_before_that_of_positions(tmp_path):
    own = {"fen": [START], "Material": [7], "key": [2**64 - 1], "row": [2**60 + 1]}
    pd.DataFrame(own).to_csv(path := tmp_path / "own.csv", index=False)
    pd.DataFrame(own).to_parquet(parquet := tmp_path / "own.parquet")
    for data in (path, parquet):
        (batch,) = position_batches(data, 8, extras=["material", "key", "row"], actions=None)
        assert list(batch) == ["planes", "material", "key", "row"]
        assert [batch[name].item() for name in list(batch)[1:]] == [7, 2**64 - 1, 2**60 + 1]


@pytest.mark.parametrize(
    "kind",
    [
        "int8",
        "uint16",
        "uint64",
        "float16",
        "float32",
        pa.decimal128(22, 2),
        "string",
        "dictionary",
    ],
)
def test_numbers_of_any_type(kind):
    values = pa.array([3, None, 100])
    values = values.dictionary_encode() if kind == "dictionary" else values.cast(kind)
    (batch,) = position_batches(pa.table({"fen": [START] * 3, "x": values}), 8, extras="x")
    assert same([batch["x"]], [np.array([3, math.nan, 100], np.float32)])


def test_lichess_evaluations_as_they_are_published(tmp_path):
    castling = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq -"
    shallow = {"pvs": [{"cp": 5, "line": "a1b1 a8b8"}], "knodes": 9, "depth": 20}
    deep = {"pvs": [{"cp": 31, "line": "e1h1 e8a8"}, {"mate": -9, "line": "a1b1"}], "depth": 36}
    mate = {"pvs": [{"mate": 1, "line": "h1h8"}], "knodes": 1, "depth": 245}
    rows = [
        {"fen": castling, "evals": [shallow, deep | {"knodes": 4}]},
        {"fen": "k7/8/1K6/8/8/8/8/7R w - -", "evals": [mate]},
    ]
    (path := tmp_path / "evals.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (batch,) = position_batches(path, 8, move="line", extras=["cp", "mate", "depth", "knodes"])
    assert batch["action"].tolist() == [
        move_to_action(castling, "O-O"),
        move_to_action(rows[1]["fen"], "Rh8#"),
    ]
    expected = np.array([[31, math.nan], [math.nan, 1], [36, 245], [4, 1]], np.float32)
    assert same(list(batch.values())[3:], expected)
    assert scan_positions(path, keep=["cp"]).to_arrow()["cp"].to_pylist() == [31, None]


def test_the_operations_of_epd(tmp_path):
    (path := tmp_path / "suite.epd").write_text(
        f"{START[:-4]} bm Nf3 e4; ce +25;\n{START[:-4]} bm d4;"
    )
    (batch,) = position_batches(path, 8, move="bm", extras=["ce", "legal_move_count"])
    assert batch["action"].tolist() == moves_to_actions([START] * 2, ["Nf3", "d4"]).tolist()
    assert (batch["ce"][0], batch["legal_move_count"][0]) == (25, 20) and np.isnan(batch["ce"][1])
    with pytest.raises(PieceworksError, match=r"no column .cp.*bm.*ce"):
        position_batches(path, 8, extras="cp")


@pytest.mark.parametrize("name", ["capablanca", "grand", "xiangqi", "minixiangqi"])
def test_moves_are_read_as_their_game_writes_them(name):
    boards = variant_boards(Rules.variant(name), games=1, plies=10)
    pairs = [(board, move) for board in boards for move in board.legal_moves]
    fens = [board.fen() for board, _ in pairs]
    expected = moves_to_actions(*zip(*pairs, strict=True), "squares").tolist()
    layouts = {"planes": "pieces", "actions": "squares", "rules": name}
    for written in ([move.uci() for _, move in pairs], [board.san(move) for board, move in pairs]):
        table = pa.table({"fen": fens, "move": written})
        rows = joined(position_batches(table, 64, move="move", **layouts))
        assert rows["action"].tolist() == expected


def test_lines_as_people_write_them():
    lines = ["e4", " e2e4 e7e5", "1. e4 e5", "1.e4", "['e2e4', 'e7e5']", '["e4"]', "e4,e5"]
    for column in (lines, [["e2e4", "e7e5"]] * 7):
        (batch,) = position_batches(pa.table({"fen": [START] * 7, "pv": column}), 8, move="pv")
        assert batch["action"].tolist() == [322] * 7


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (("8/8 w", "e4", "1"), "invalid FEN"),
        ((None, "e4", "1"), "position is missing"),
        ((START, "e5", "1"), "e5"),
        ((START, None, "1"), "move is missing"),
        ((START, "0000", "1"), "null move"),
        ((START, "e4", "#3"), "cp.* holds .#3., which is not a number"),
        ((SHUFFLED, "e4", "1"), "Chess960 castling"),
    ],
)
def test_a_bad_row_is_left_out_and_counted(row, words):
    frame = pd.DataFrame([(START, "e4", "+5"), row, row, (START, "d4", "−2")])
    frame.columns = ["fen", "move", "cp"]
    with pytest.warns(PieceworksWarning, match=f"2 bad rows of 4, left out.*row 1: .*{words}"):
        (batch,) = position_batches(frame, 8, move="move", extras=["cp", "row"], actions="pgx")
    assert (batch["cp"].tolist(), batch["row"].tolist()) == ([5, -2], [0, 3])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"fen": "fen"}, "no column .fen"),
        ({"move": "played"}, "no column .played"),
        ({"move": "id"}, "must hold moves"),
        ({"extras": "score"}, "no column .score.*best"),
        ({"extras": "best"}, "extras must be numeric"),
        ({"extras": "wdl"}, "no column .wdl"),
        ({"extras": "color"}, "must be numeric, and .color. holds text"),
        ({"extras": "phase"}, "must be numeric, and .phase. holds text"),
        ({"extras": {"cp": "int8"}}, "cp. can be float32, float64, int64 or uint64, not .int8"),
        ({"extras": ["cp", "cp"]}, "twice"),
        ({"extras": "mask"}, "twice"),
        ({"where": Filter(min_elo=1)}, "min_elo is a condition on a game"),
        ({"split": (0.5, 0.1)}, "split"),
        ({"mirror": 1.5}, "mirror"),
        ({"skip": -1}, "skip"),
        ({"worker": (2, 2)}, "worker"),
    ],
)
def test_bad_arguments_fail_at_once(options, words, tmp_path):
    with pytest.raises(PieceworksError, match=words):
        position_batches(saved("parquet", tmp_path), 8, **{"fen": "position"} | options)


def test_boards_keep_their_history_and_their_rules():
    rows = joined(position_batches(BOARDS, 50, planes="lc0"))
    assert same(rows.values(), encode(BOARDS, planes="lc0"))
    small, layouts = (
        variant_boards(Rules.variant("gardner")),
        {"planes": "pieces", "actions": "squares"},
    )
    with pytest.warns(PieceworksWarning, match="1 bad row.*rules"):
        rows = joined(position_batches([*small, Board()], 50, **layouts))
    assert same(rows.values(), encode(small, **layouts))
    with pytest.raises(PieceworksError, match="no column 'cp'"):
        position_batches(FENS, 8, extras="cp")
    assert list(position_batches([], 8)) == []


def test_an_endless_generator_is_streamed():
    def one_board():
        board = Board()
        for move in itertools.cycle(["Nf3", "Nf6", "Ng1", "Ng8"]):
            yield board
            board.push(move)

    batch = next(position_batches(one_board(), 3))
    assert same(batch.values(), encode([Board(), played("Nf3"), played("Nf3 Nf6")]))


def test_the_order_depends_on_the_seed_alone():
    many = pa.table({"fen": FENS * 50})
    first = rows_of(many, shuffle=3000, seed=1, threads=1, actions=None)
    assert sorted(first) == list(range(len(many))) != first
    assert first == rows_of(
        many.to_reader(700), 1000, shuffle=3000, seed=1, threads=3, actions=None
    )
    assert first != rows_of(many, shuffle=3000, seed=2, actions=None)


def test_workers_see_each_row_once():
    shares = [rows_of(FENS, worker=(i, 3), shuffle=20) for i in range(3)]
    assert sorted(itertools.chain(*shares)) == list(range(len(FENS)))
    assert max(map(len, shares)) - min(map(len, shares)) <= 1


def test_conditions_on_positions():
    def having(*symbols):
        pieces = [[str(b.piece_at(square)) for square in ("e1", "e8")] for b in BOARDS]
        return [n for n, on in enumerate(pieces) if any(s == on[s.islower()] for s in symbols)]

    assert rows_of(FENS, where=Filter(pieces={"e1": "K"})) == having("K")
    assert rows_of(FENS, where=Filter(pieces={"e1": "K"}, mirrored=True)) == having("K", "k")
    checks = [n for n, board in enumerate(BOARDS) if board.is_check()]
    assert rows_of(FENS, where=Filter(facts={"is_check": True})) == checks
