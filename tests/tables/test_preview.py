"""What a lazy table shows at the end of a cell."""

import gzip
import io
import os
from functools import partial
from xml.etree import ElementTree

import pyarrow as pa
import pytest
from pieceworks import Board, mahjong, pgn

GAMES = b"".join(b'[White "P%d"]\n\n1. e4 e5 *\n\n' % n for n in range(8))
NAMES = [f"P{n}" for n in range(8)]


def shown(table):
    page = ElementTree.fromstring(table._repr_html_())
    return [[cell.text for cell in row] for row in page.iter("tr")], page.find("small").text


def test_the_first_rows():
    rows, remark = shown(pgn.scan_games(GAMES, columns=["white", "black", "plies"]))
    assert rows == [["white", "black", "plies"], *([name, None, "2"] for name in NAMES[:5])]
    assert remark.endswith("the first 5 rows.")
    assert shown(pgn.scan_games(GAMES).head(5))[1].endswith(": 5 rows.")
    assert shown(pgn.scan_games(b""))[1].endswith(": 0 rows.")
    assert shown(pgn.scan_positions(iter([Board()]), columns="fen"))[0][1] == [Board().fen()]
    assert len(shown(mahjong.scan_deals([mahjong.Table(seed=1)]))[0]) == 2


def test_text_stays_as_it_is():
    texts = ['<b>&"a",\nb', "=1+1", "'-x", "'y", "é" * 200_000]
    frame = pa.table({"fen": [Board().fen()] * 5, "<i>": texts})
    rows, _ = shown(pgn.scan_positions(frame, columns="is_check", keep="<i>"))
    column = rows[0].index("<i>")
    assert [row[column] for row in rows[1:]] == [*texts[:4], "é" * 79 + "…"]


@pytest.mark.parametrize("opener", ["bytes", "binary", "text", "gzip", "nested"])
def test_a_file_object_is_left_where_it_was(tmp_path, opener):
    (path := tmp_path / "a").write_bytes(gzip.compress(GAMES) if opener == "gzip" else GAMES)
    openers = {
        "binary": partial(open, path, "rb"),
        "text": path.open,
        "gzip": partial(gzip.open, path),
    }
    with openers.get(opener, partial(io.BytesIO, GAMES))() as file:
        table = pgn.scan_games(file, columns=["white", "moves"])
        if opener == "nested":
            table = pgn.scan_games(pgn.from_table(table, moves="moves"), columns="white")
        position = file.tell()
        assert shown(table)[0][1][0] == shown(table)[0][1][0] == "P0"
        assert file.tell() == position
        if opener != "nested":
            table = pgn.scan_games(file)
        assert table.to_arrow()["white"].to_pylist() == NAMES


def pipe(data):
    reading, writing = os.pipe()
    os.write(writing, data)
    os.close(writing)
    return open(reading, "rb")


def reader():
    return pa.table({"white": NAMES, "moves": ["e4"] * 8}).to_reader()


@pytest.mark.parametrize(
    "source",
    [
        lambda: pipe(GAMES),
        lambda: gzip.open(pipe(gzip.compress(GAMES))),  # which says that it can seek  # noqa: SIM115
        lambda: pgn.read_games(GAMES),
        lambda: pgn.from_table(reader(), moves="moves"),
    ],
)
def test_a_source_that_is_read_once_is_not_touched(source):
    table = pgn.scan_games(source(), columns="white")
    rows, remark = shown(table)
    assert rows == [["white"]] and "use up its source" in remark
    assert table.to_arrow()["white"].to_pylist() == NAMES


@pytest.mark.filterwarnings("error")
def test_a_fault_is_told_and_not_raised():
    bad = b"1. e4 *\n\n1. e5 *"
    assert len(shown(pgn.scan_games(bad))[0]) == 3
    assert "PgnError: " in shown(pgn.scan_games(bad, errors="raise"))[1]


def test_a_search_that_finds_nothing_gives_up(monkeypatch):
    monkeypatch.setattr("pieceworks._tables.preview._MOST_BYTES", 1000)
    table = pgn.scan_games(GAMES * 100_000, where=pgn.Filter(min_elo=3000), threads=1)
    assert "There may be more" in shown(table)[1]
