"""`position_batches`: splits that do not leak, late keys, exact numbers and flat memory."""

import itertools
import json
import math
import sys

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from ml_support import joined, same, sample_boards, variant_boards
from pieceworks import Board, PieceworksError, PieceworksWarning, Rules
from pieceworks.ml import position_batches
from pieceworks.pgn import from_table, scan_games, scan_positions
from support import python

START = Board().fen()
ENDING = "4k3/8/8/8/8/8/4P3/4K3 w - -"


def pawn_endings():
    """Each king and the pawn on any file of its own rank, with either side to have them."""
    for files in itertools.product(range(8), repeat=3):
        k, p, K = (f"{n}{x}{7 - n}".replace("0", "") for n, x in zip(files, "kPK", strict=True))
        ranks = [k, "8", "8", "8", "8", "8", p, K]
        yield "/".join(ranks) + " w - -"
        yield "/".join(ranks[::-1]).swapcase() + " b - -"


def rows_of(data, **options):
    return joined(position_batches(data, 999, extras="row", **options))["row"].tolist()


@pytest.mark.parametrize("planes", ["simple", "lc0", "pgx", "searchless", "maia2", "maia3"])
def test_no_held_out_planes_are_trained_on(planes):
    fens = list(pawn_endings())

    def seen(split, mirror):
        every = position_batches(fens, 999, planes=planes, split=split, mirror=mirror)
        return {row.tobytes() for row in joined(every)["planes"]}

    assert seen((0.9, 1), 0).isdisjoint(seen((0, 0.9), 0) | seen((0, 0.9), 1))


def test_a_split_is_stored():
    fens = list(pawn_endings())
    held_out = rows_of(fens, split=(0.9, 1))
    assert (len(held_out), held_out[:8]) == (100, [12, 13, 40, 41, 44, 45, 52, 53])
    assert rows_of(fens, split=(0.9, 1), mirror=0.5) == held_out
    assert sorted(held_out + rows_of(fens, split=(0, 0.9))) == list(range(len(fens)))


@pytest.mark.parametrize("name", ["standard", "gardner", "xiangqi"])
def test_a_split_keeps_images_together_whatever_the_clocks_and_rights(name):
    rules = Rules.variant(name)
    fens = [board.fen() for board in variant_boards(rules)]
    families = []
    for placement, turn, *_ in map(str.split, fens):
        ranks = placement.split("/")
        flipped = "/".join(rank[::-1] for rank in ranks)
        swapped = "/".join(ranks[::-1]).swapcase()
        families.append([f"{flipped} {turn} - - 3 9", f"{swapped} {'wb'[turn == 'w']} - -"])
    options = {"rules": rules, "planes": "pieces", "actions": None, "split": (0, 0.5)}
    kept = rows_of(fens, **options)
    assert 0 < len(kept) < len(fens)
    for images in zip(*families, strict=True):
        assert rows_of(list(images), **options) == kept


def test_a_split_has_its_share():
    fens = list({board.fen().split()[0]: board.fen() for board in sample_boards(20, 70)}.values())
    share = len(rows_of(fens, split=(0, 0.8))) / len(fens)
    assert abs(share - 0.8) < 3 * math.sqrt(0.8 * 0.2 / len(fens))


def lines(folder, first, count, *last):
    (path := folder / "rows.jsonl").write_text(
        (json.dumps(first) + "\n") * count + "\n".join(map(json.dumps, last))
    )
    return path


def column_values(data, extras):
    rows = joined(position_batches(data, 9999, extras=extras, actions=None))
    return [rows[name] for name in rows if name != "planes"]


@pytest.mark.parametrize("count", [1000, 20_000])
def test_a_key_may_first_come_late(count, tmp_path):
    path = lines(
        tmp_path, {"fen": ENDING, "cp": 1}, count, {"fen": ENDING, "mate": 3, "material": 7}
    )
    found = column_values(path, ["cp", "mate", "material"])
    expected = [[1] * count + [None], [None] * count + [3], [None] * count + [7]]
    assert same(found, np.array(expected, np.float32))
    table = scan_positions(path, columns="key", keep=["cp", "mate", "material"]).to_arrow()
    assert list(table.to_pydict().values())[:3] == expected
    with pytest.raises(PieceworksError, match=r"no column .score.*mate"):
        position_batches(path, 8, extras="score")


def test_other_things_that_first_come_late(tmp_path):
    evaluated = {"fen": ENDING, "evals": [{"pvs": [{"cp": 31, "line": "e2e4"}], "depth": 9}]}
    path = lines(tmp_path, {"fen": ENDING, "x": None}, 20_000, evaluated, {"fen": ENDING, "x": 2})
    table = scan_positions(path, columns="key", keep=["cp", "x"]).to_arrow()
    assert table[-2:].drop_columns("key").to_pydict() == {"cp": [31, None], "x": [None, 2]}

    (path := tmp_path / "suite.epd").write_text(f"{ENDING} ce 1;\n" * 40_000 + f"{ENDING} dm 3;")
    assert [column[-1] for column in column_values(path, ["dm", "material"])] == [3, 1]

    path = lines(tmp_path, {"moves": "e4"}, 20_000, {"moves": "Kd2", "start": ENDING + " 0 1"})
    games = scan_games(from_table(path, moves="moves", fen="start"), columns="plies").to_arrow()
    assert games["plies"].to_pylist() == [1] * 20_001


def test_a_key_past_the_limit_is_refused(tmp_path):
    path = lines(tmp_path, {"fen": ENDING, "x": "x" * 2**20}, 66, {"fen": ENDING, "material": 7})
    with pytest.raises(PieceworksError, match=r"no column .cp.*64 MiB"):
        position_batches(path, 8, extras="cp")
    with pytest.raises(PieceworksError, match=r"material. was worked out.*line 67.*64 MiB"):
        column_values(path, "material")
    path.unlink()


@pytest.mark.parametrize("kind", ["int32", "int64", "uint64", "float64", "csv", "jsonl"])
def test_no_whole_number_is_rounded_unasked(kind, tmp_path):
    ids = [2**24, 20_000_001]
    data = pa.table({"fen": [START] * 2, "id": ids})
    if kind == "csv":
        pyarrow.csv.write_csv(data, data := tmp_path / "ids.csv")
    elif kind == "jsonl":
        data = lines(tmp_path, {}, 0, *data.to_pylist())
    else:
        data = data.set_column(1, "id", data["id"].cast(kind))
    with pytest.raises(PieceworksError, match=r"row 1: .id. holds 20000001.*int64"):
        column_values(data, "id")
    for dtype in (np.int64, "uint64", float, "float32"):
        assert same(column_values(data, {"id": dtype}), [np.array(ids, dtype)])


def test_chosen_types():
    table = pa.table({"fen": [ENDING] * 3, "x": [0.1, None, 2.0], "big": [2**53 + 1] * 3})
    found = column_values(table, {"x": float, "material": int, "row": "float32", "key": None})
    expected = [
        [0.1, math.nan, 2],
        [1] * 3,
        np.float32([0, 1, 2]),
        np.uint64([Board(ENDING).key()] * 3),
    ]
    assert same(found, map(np.array, expected))
    with pytest.warns(PieceworksWarning, match="2 bad rows.*0.1.*not a whole number"):
        assert column_values(table, {"x": int})[0].tolist() == [2]
    with pytest.raises(PieceworksError, match="9007199254740993"):
        column_values(table, {"big": float})
    with pytest.raises(PieceworksError, match=r"must be numeric, and .color"):
        column_values([ENDING], "color")
    with pytest.raises(TypeError, match="'x' needs a NumPy type"):
        column_values(table, {"x": "whole"})


MEMORY = """
import sys
from pieceworks.ml import position_batches
def peak():
    status = dict(line.split(":") for line in open("/proc/self/status"))
    return int(status["VmHWM"].split()[0]) * 1024
def read(copies, shuffle):
    options = {"extras": "cp", "actions": None, "threads": 1, "shuffle": shuffle}
    for _ in position_batches(sys.argv[1:] * copies, 1024, **options):
        pass
    return peak()
print(read(2, 0), read(6, 0), read(4, 400_000))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_memory_is_flat_but_for_the_buffer(tmp_path):
    rows = pa.table({"fen": [ENDING] * 100_000, "cp": np.arange(100_000)})
    pq.write_table(rows, path := tmp_path / "rows.parquet")
    done = python("-c", MEMORY, path)
    assert done.returncode == 0, done.stderr
    few, many, shuffled = map(int, done.stdout.split())
    assert many - few < 400_000 * 20
    assert 0.9 < (shuffled - many) / 400_000 / 450 < 1.1, (few, many, shuffled)
