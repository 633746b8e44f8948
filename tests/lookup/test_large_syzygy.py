"""Tables of six and seven pieces, against python-chess, on sparse files of made-up values.

Each file has room for a whole index. Only its head, a few blocks of random values, and the entries
that python-chess looks at are written. So both must number a position alike.
"""

import os
import random
import struct

import chess.syzygy
import pytest
from pieceworks import Board
from pieceworks.syzygy import Tablebase

import chess

BLOCKS = 64
SIGNATURES = {"rtbw": "71e8235d", "rtbz": "d7660ca5"}


def symbols(name):
    white, black = name.split("v")
    return white + black.lower()


def head(name, extension, rng):
    """Up to the index. A symbol takes a byte, a block 256 of them, and an entry covers as many."""
    white, black = name.split("v")
    codes = [" PNBRQK  pnbrqk".index(piece) for piece in symbols(name)]
    pawns = sorted({1, 9} & {*codes}, key=lambda code: (codes.count(code), code))
    sides = 2 if extension == "rtbw" and white != black else 1
    out = bytearray.fromhex(SIGNATURES[extension]) + bytes([(white != black) + 2 * bool(pawns)])

    def order():
        others = sorted({*codes} - {*pawns})
        rng.shuffle(others)
        kinds = pawns + (others if pawns else sorted(others, key=lambda c: codes.count(c) > 1))
        digits = rng.sample(range(3 if len({*codes}) > 3 else 2), max(len(pawns), 1))
        return digits + [code for code in kinds for _ in range(codes.count(code))]

    files = 4 if pawns else 1
    for _ in range(files):
        out += bytes(low | high << 4 for low, high in zip(order(), order(), strict=True))
    out += bytes(len(out) % 2)
    values = [symbol % 5 if extension == "rtbw" else symbol % 100 for symbol in range(256)]
    part = struct.pack("<4BI2B2H", 0, 8, 8, 0, BLOCKS, 8, 8, 0, 256)
    part += b"".join(bytes([value, 0xF0, 0xFF]) for value in values)
    return out + part * files * sides


@pytest.mark.parametrize(
    "name", ["KRBvKNN", "KRRvKRR", "KQRBvKRN", "KNNNNNvK", "KRRRvKBB", "KRPPvKRP", "KPPPPvKQ"]
)
def test_against_python_chess(name, tmp_path, monkeypatch):
    rng = random.Random(name)
    for extension in SIGNATURES:
        (path := tmp_path / f"{name}.{extension}").write_bytes(head(name, extension, rng))
        os.truncate(path, (1 << 36) + 16)
    decompress = chess.syzygy._Table.decompress_pairs

    def written_first(table, part, number):
        entry, seeded = number >> 8, random.Random(number >> 8)
        with open(table.path, "r+b") as file:
            for place, data in [
                (part.indextable + 6 * entry, struct.pack("<IH", seeded.randrange(BLOCKS), 128)),
                (part.sizetable, struct.pack("<H", 255) * BLOCKS),
                (part.data, random.Random(part.data).randbytes(256 * BLOCKS)),
            ]:
                file.seek(place)
                file.write(data)
        return decompress(table, part, number)

    monkeypatch.setattr(chess.syzygy._Table, "decompress_pairs", written_first)
    expected = {}
    with chess.syzygy.open_tablebase(tmp_path) as theirs:
        while len(expected) < 60:
            board = chess.Board(None)
            pieces = map(chess.Piece.from_symbol, symbols(name))
            board.set_piece_map(dict(zip(rng.sample(chess.SQUARES, 7), pieces, strict=False)))
            is_stored = board.turn = rng.random() < 0.7
            board = rng.choice([board, board.mirror()])
            # It is None if there is a capture, which leads to a table that is not there.
            wdl = theirs.get_wdl(board) if board.is_valid() and not board.is_game_over() else None
            if wdl is not None:
                # A search for the distance would find that made-up values contradict each other.
                is_read = is_stored and (wdl < 0 or not board.pawns)
                expected[board.fen()] = wdl, theirs.get_dtz(board) if is_read else None
    ours = Tablebase(tmp_path)
    for fen, (wdl, dtz) in expected.items():
        assert ours.wdl(Board(fen)) == wdl, fen
        assert dtz is None or ours.dtz(Board(fen)) == dtz, fen
    assert len({dtz for _, dtz in expected.values()}) > 8
