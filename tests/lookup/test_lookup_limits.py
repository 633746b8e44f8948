"""Large books and tables."""

import struct
import tracemalloc

import pytest
from instructions_support import superlinear
from limits_support import capped, linux_only
from pieceworks import Board, PieceworksError, pgn
from pieceworks.polyglot import Book, write_book
from support import shared

SETUP = "from pieceworks.polyglot import *; from pieceworks.syzygy import *"
ROOK = "8/8/8/4k3/8/8/8/KR6 w - - 0 1"
E4 = struct.pack(">QHHI", Board().polyglot_key(), 12 << 6 | 28, 1, 0)


def padded(path, start, size):
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)
    return str(path)


def test_the_entries_of_one_position_are_limited(tmp_path):
    def entries(count):
        (path := tmp_path / f"{count}.bin").write_bytes(E4 * count)
        assert len(Book(path).entries(Board())) == count

    entries(65_536)
    with pytest.raises(PieceworksError, match="over 65,536 entries"):
        entries(65_537)


@linux_only
def test_a_book_under_a_cap(tmp_path):
    huge = padded(tmp_path / "a.bin", b"", 1 << 36)
    assert capped(f"Book({huge!r}).entries(Board())", SETUP) == "[]"


def test_the_games_of_a_book_are_not_kept(tmp_path):
    (game,) = pgn.parse_games(f"1. e4 {{{'x' * 5000}}} *")
    tracemalloc.start()
    try:
        assert write_book(tmp_path / "a.bin", (game for _ in range(1000))) == 1
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


@linux_only
def test_tables_under_a_cap(tmp_path):
    table, call = shared("syzygy/tables/KRvK.rtbw").read_bytes(), f"Tablebase('.').wdl({ROOK!r})"
    for start, expected in [(table, "2"), (table[:4] + b"\xff" * 300_000, "_DamagedFileError")]:
        padded(tmp_path / "KRvK.rtbw", start, (1 << 36) + 16)
        assert capped(call, SETUP, cwd=tmp_path) == expected


BOOKS = f"""
import random
from pieceworks import Board, pgn
from pieceworks.polyglot import Book, write_book
rng, games = random.Random(0), []
for _ in range(800):
    board = Board()
    for _ in range(4):
        board.push(rng.choice(board.legal_moves))
    games.append(pgn.Game.from_board(board))
texts = [game.pgn().encode() for game in games]
def work_games(size): write_book("a.bin", games[:size], threads=1)
def work_text(size): write_book("a.bin", b"\\n".join(texts[:size]), threads=1)
def work_entries(size):
    open("b.bin", "wb").write({E4!r} * 80 * size)
    assert len(Book("b.bin").entries(Board())) == 80 * size
"""

CHECKSUM = """
from pieceworks import PieceworksError
from pieceworks.syzygy import Tablebase
def work_checksum(size):
    with open("KRvK.rtbw", "r+b") as file:
        file.truncate(64 * size + 16)
    try:
        Tablebase(".").wdl("8/8/8/4k3/8/8/8/KR6")
    except PieceworksError as error:
        assert "checksum" in str(error)
    else:
        raise AssertionError("the padding went unnoticed")
"""


def test_writing_and_reading_a_book_are_linear(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert superlinear(BOOKS, 100) == {}


def test_checking_a_table_is_linear(tmp_path, monkeypatch):
    (tmp_path / "KRvK.rtbw").write_bytes(shared("syzygy/tables/KRvK.rtbw").read_bytes())
    monkeypatch.chdir(tmp_path)
    assert superlinear(CHECKSUM, 4000) == {}
