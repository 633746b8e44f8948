"""Large books and tables."""

import random
import struct
import tracemalloc

import pytest
from limits_support import capped, is_linear, linux_only
from pieceworks import Board, PieceworksError, pgn
from pieceworks.polyglot import Book, write_book
from pieceworks.syzygy import Tablebase
from support import random_game, shared

SETUP = "from pieceworks.polyglot import *; from pieceworks.syzygy import *"
ROOK = "8/8/8/4k3/8/8/8/KR6 w - - 0 1"
E4 = struct.pack(">QHHI", Board().polyglot_key(), 12 << 6 | 28, 1, 0)


def padded(path, start, size):
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)
    return str(path)


def test_the_entries_of_one_position_are_limited_and_linear(tmp_path):
    def entries(count):
        (path := tmp_path / f"{count}.bin").write_bytes(E4 * count)
        assert len(Book(path).entries(Board())) == count

    assert is_linear(entries, 6553)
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


def test_writing_a_book_is_linear(tmp_path):
    rng, games = random.Random(0), []
    for _ in range(1000):
        *_, (board, _) = random_game(Board(), rng, 6)
        games.append(pgn.Game.from_board(board))
    texts, path = [game.pgn().encode() for game in games], tmp_path / "a.bin"
    assert is_linear(lambda size: write_book(path, games[:size], threads=1), 100)
    assert is_linear(lambda size: write_book(path, b"\n".join(texts[:size]), threads=1), 100)


@linux_only
def test_tables_under_a_cap(tmp_path):
    table, call = shared("syzygy/tables/KRvK.rtbw").read_bytes(), f"Tablebase('.').wdl({ROOK!r})"
    for start, expected in [(table, "2"), (table[:4] + b"\xff" * 300_000, "_DamagedFileError")]:
        padded(tmp_path / "KRvK.rtbw", start, (1 << 36) + 16)
        assert capped(call, SETUP, cwd=tmp_path) == expected


def test_checking_a_table_is_linear(tmp_path):
    table = shared("syzygy/tables/KRvK.rtbw").read_bytes()

    def check(size):
        padded(tmp_path / "KRvK.rtbw", table, 64 * size + 16)
        with pytest.raises(PieceworksError, match="checksum"):
            Tablebase(tmp_path).wdl(ROOK)

    assert is_linear(check, 4000)
