"""Polyglot books, against the format's own keys and python-chess."""

import os
import pickle
import random
import struct
import threading
from collections import Counter

import chess.pgn
import chess.polyglot
import pieceworks as pw
import pytest
from pieceworks import Board, pgn
from pieceworks.polyglot import Book, write_book
from support import GOLDEN, random_game, rows, shared

import chess

GAMES = b"""[White "Ann"] 1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. O-O O-O 1-0
[White "Bo"] 1. e4 c5 (1... h5) 2. Nf3 0-1
[White "Bo"] 1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 1/2-1/2
[FEN "4k3/P7/8/8/8/8/8/R3K3 w Q - 0 1"] 1. O-O-O Ke7 2. a8=N *
"""


def record(board, uci, weight):
    move = chess.Move.from_uci(uci)
    key = chess.polyglot.zobrist_hash(chess.Board(board.fen()))
    return struct.pack(">QHHI", key, move.from_square << 6 | move.to_square, weight, 0)


def listed(entries):
    return [(entry.move.uci(), entry.weight) for entry in entries]


def test_the_formats_own_keys():
    cases = rows("polyglot/keys.tsv")
    assert [f"{Board(row['fen']).polyglot_key():016x}" for row in cases] == [
        r["key"] for r in cases
    ]


@pytest.mark.parametrize("number", [518, 0, 333, 959])
def test_keys_agree_with_python_chess(number):
    for seed in range(5):
        theirs = chess.Board.from_chess960_pos(number)
        for board, move in random_game(Board.from_chess960_pos(number), random.Random(seed), 80):
            assert board.polyglot_key() == chess.polyglot.zobrist_hash(theirs), board.fen()
            theirs.push_uci(move.uci())


def test_en_passant_counts_even_where_it_is_illegal():
    fen = "8/8/8/8/k2p3R/8/4P3/4K3 w - - 0 1"
    theirs = chess.Board(fen)
    theirs.push_san("e4")
    board, key = Board(fen).after("e4"), chess.polyglot.zobrist_hash(theirs)
    assert board.polyglot_key() == Board(theirs.fen(en_passant="fen")).polyglot_key() == key
    assert Board(board.fen()).polyglot_key() != key


def test_a_fen_finds_the_entries_of_its_position_after_an_unusable_double_step(tmp_path):
    fen = "8/8/8/8/k2p3R/8/4P3/4K3 w - - 0 1"
    write_book(path := tmp_path / "a.bin", f'[FEN "{fen}"] 1. e4 Ka3 *'.encode())
    board = Board(fen).after("e4")
    assert listed(Book(path).entries(board.fen())) == listed(Book(path).entries(board)) != []
    # Where the capture is legal, it is another position.
    write_book(path, f'[FEN "{fen.replace("3R", "4")}"] 1. e4 Ka3 *'.encode())
    assert Book(path).entries(board.fen().replace("2R", "3")) == []


@pytest.mark.parametrize(("name", "least"), [("lasker-trap.bin", 1), ("performance.bin", 100)])
def test_every_line_of_the_public_books(name, least):
    book, seen, boards = Book(path := shared(f"polyglot/{name}")), set(), [Board()]
    with chess.polyglot.open_reader(path) as theirs:
        assert len(book) == len(theirs)
        while boards:
            board = boards.pop()
            expected = sorted(theirs.find_all(board.to_python_chess()), key=lambda e: -e.weight)
            assert listed(book.entries(board)) == listed(expected)
            if board.key() not in seen:
                # A book may hold the moves of only one side.
                known = [move for move, _ in book.entries(board)]
                after = map(board.after, known or board.legal_moves)
                boards += [next for next in after if known or book.entries(next)]
            seen.add(board.key())
    assert len(seen) > max(least, 6)


def test_a_written_book_plays_in_python_chess(tmp_path):
    source, path, counts = shared("pgn/lichess_user_a.pgn"), tmp_path / "book.bin", {}
    with source.open(encoding="utf-8") as file:
        for _ in range(60):
            game = chess.pgn.read_game(file)
            board, made = game.board(), set()
            for move in list(game.mainline_moves())[:16]:
                made.add((board.epd(en_passant="xfen"), move.uci()))
                board.push(move)
            for epd, move in made:
                counts.setdefault(epd, Counter())[move] += 1
    written = write_book(path, source, max_plies=16, where=pgn.Filter(games=range(1, 61)))
    assert written == sum(map(len, counts.values())) > 256
    book = Book(path)
    with chess.polyglot.open_reader(path) as theirs:
        for epd, moves in counts.items():
            found = listed(theirs.find_all(chess.Board(epd)))
            assert dict(found) == moves and listed(book.entries(epd)) == found


def test_writing(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert write_book("~/a.bin", GAMES) == 17
    assert (tmp_path / "a.bin").read_bytes() == (GOLDEN / "book_v1.bin").read_bytes()
    book = Book("~/a.bin")
    assert listed(book.entries(Board())) == [("e2e4", 2), ("g1f3", 1)]
    with chess.polyglot.open_reader(tmp_path / "a.bin") as theirs:
        for game in pgn.read_games(GAMES):
            for ply, move in enumerate(game.moves):
                assert move.uci() in dict(
                    listed(theirs.find_all(game.board(ply).to_python_chess()))
                )
                assert move in dict(book.entries(game.board(ply)))
    assert write_book("~/b.bin", GAMES, min_games=2) == 1
    assert write_book("~/b.bin", GAMES, max_plies=1, where=pgn.Filter(white="Bo")) == 2
    assert write_book("~/b.bin", b"1. e4 -- 2. d4 *") == 1
    for same in (pgn.read_games(GAMES), list(pgn.read_games(GAMES)), iter([GAMES])):
        write_book("~/b.bin", same, threads=1, overwrite=True)
        assert (tmp_path / "b.bin").read_bytes() == (tmp_path / "a.bin").read_bytes()
    assert write_book("~/a.bin", b"") == len(Book("~/a.bin")) == 0
    assert Book("~/a.bin").choose(Board()) is None and len(book.entries(Board())) == 2


def test_writing_from_a_table_and_from_chess960(tmp_path):
    (table := tmp_path / "a.csv").write_text("moves\nd4 d5\nd4 f5\n")
    path = tmp_path / "a.bin"
    assert write_book(path, pgn.from_table(table, moves="moves")) == 3
    start = Board("1k6/8/8/8/8/8/8/5KR1 w G - 0 1")
    write_book(path, pgn.Game.from_board(start.after("O-O")))
    assert listed(Book(path).entries(start)) == [("f1g1", 1)]


def test_games_are_read_as_their_text_would_be(tmp_path):
    path = tmp_path / "a.bin"
    with pytest.warns(pw.PieceworksWarning):
        games = list(pgn.parse_games('1. e4 e4 *\n\n[White "Réti"] 1. Nf3 d5 *'))
    with pytest.raises(pw.PgnError, match="'e4' is illegal"):
        write_book(path, games, errors="raise")
    assert not path.exists()
    for errors, count, message in [
        ("skip", 2, "1 bad game of 2, left out"),
        ("keep", 3, "the fault"),
    ]:
        with pytest.warns(pw.PieceworksWarning, match=message):
            assert write_book(path, games, errors=errors) == count
    assert write_book(path, games[1], where=pgn.Filter(white="Réti"), encoding="latin-1") == 2
    assert write_book(path, []) == 0


def test_a_generator_of_games_runs_in_the_calling_thread(tmp_path):
    (game,), threads = pgn.parse_games(f"1. e4 {{{'x' * 5000}}} *"), set()

    def games():
        for _ in range(2000):
            threads.add(threading.get_ident())
            yield game

    write_book(path := tmp_path / "a.bin", games(), threads=4)
    assert listed(Book(path).entries(Board())) == [("e2e4", 2000)]
    assert threads == {threading.get_ident()}
    with pytest.raises(TypeError, match="expected a Game"):
        write_book(path, [*[game] * 500, None])


def test_counts_beyond_sixteen_bits_are_scaled(tmp_path):
    write_book(
        path := tmp_path / "a.bin", b"1. e4 *\n" * 140_000 + b"1. d4 *\n" * 70_000 + b"1. a3 *"
    )
    assert listed(Book(path).entries(Board())) == [("e2e4", 65535), ("d2d4", 32767), ("a2a3", 1)]


def test_what_is_refused_loses_nothing(tmp_path):
    (games := tmp_path / "games.pgn").write_bytes(GAMES)
    (path := tmp_path / "a.bin").write_bytes(GAMES)
    for args, options, message in [
        ((games, path), {}, "name says PGN"),
        ((tmp_path / "a.bin.gz", games), {}, "name says gzip"),
        ((path, path), {}, "being read"),
        ((path, games), {"max_plies": 0}, "max_plies"),
        ((path, b"1. e5 *"), {"errors": "raise"}, "e5"),
    ]:
        with pytest.raises(pw.PieceworksError, match=message):
            write_book(*args, **options)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [GAMES, GAMES]
    with pytest.warns(pw.PieceworksWarning, match="Atomic"):
        assert write_book(path, b'[Variant "Atomic"] 1. e4 *') == 0


def test_choose(tmp_path):
    moves = {"a2a3": 1, "e2e4": 6, "h2h4": 0, "e2e5": 50, "a1a1": 9, "d2d4": 3}
    (path := tmp_path / "a.bin").write_bytes(b"".join(record(Board(), *m) for m in moves.items()))
    book = pickle.loads(pickle.dumps(Book(path)))
    assert listed(book.entries(Board())) == [("e2e4", 6), ("d2d4", 3), ("a2a3", 1)]
    assert pickle.loads(pickle.dumps(book.entries(Board()))) == eval(repr(book)).entries(Board())
    chosen = Counter(str(book.choose(Board(), seed=seed)) for seed in range(5000))
    assert {move: round(count / 500) for move, count in chosen.items()} == dict(
        listed(book.entries(Board()))
    )
    assert len({book.choose(Board(), seed=7) for _ in range(50)}) == 1
    assert len({book.choose(Board()) for _ in range(500)}) == 3
    assert book.choose(Board().after("e4")) is None
    with pytest.raises(pw.RulesError, match="atomic"):
        book.entries(Board(rules="atomic"))


def test_a_huge_book_is_not_loaded(tmp_path):
    with (path := tmp_path / "a.bin").open("wb") as file:
        file.seek((1 << 36) - 16)
        file.write(record(Board(), "e2e4", 1) + record(Board(), "d2d4", 2))
    book, unread = Book(path), Book(path)
    assert (len(book), listed(book.entries(Board()))) == (2**32 + 1, [("d2d4", 2), ("e2e4", 1)])
    os.truncate(path, 16)
    with pytest.raises(pw.PieceworksError, match="cut off"):
        unread.entries(Board())


def test_what_is_not_a_book(tmp_path):
    for data, message in [(record(Board(), "e2e4", 1)[:-1], "16 bytes"), (GAMES[:160], "order")]:
        (path := tmp_path / "a.bin").write_bytes(data)
        with pytest.raises(pw.PieceworksError, match=rf"a\.bin.*{message}"):
            Book(path)
    with pytest.raises(FileNotFoundError, match="nowhere"):
        Book(tmp_path / "nowhere")
    with pytest.raises(OSError, match="not a regular file"):
        Book(tmp_path)


def test_a_few_entries_out_of_order_at_the_end(tmp_path):
    others = [(key << 54).to_bytes(8) + bytes(8) for key in range(1, 1024)]
    ordered = sorted([*others, record(Board(), "e2e4", 7)])
    (path := tmp_path / "a.bin").write_bytes(
        b"".join([*ordered, others[5], record(Board(), "d2d4", 9)])
    )
    assert (listed(Book(path).entries(Board())), len(Book(path))) == (
        [("d2d4", 9), ("e2e4", 7)],
        1026,
    )
