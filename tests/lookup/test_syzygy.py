"""Syzygy tables, against the public answers and python-chess."""

import csv
import os
import pickle
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import chess.syzygy
import pieceworks as pw
import pytest
from pieceworks import Board
from pieceworks.pgn import scan_positions
from pieceworks.syzygy import Tablebase
from support import rows, shared

import chess

ROOK = "8/8/8/4k3/8/8/8/KR6 w - - 0 1"
TOO_LARGE_TO_CHECK = (64 << 20) + 16


@pytest.fixture(scope="module")
def folder():
    return shared("syzygy/tables")


@pytest.fixture(scope="module")
def tables(folder):
    return Tablebase(folder)


@pytest.fixture(scope="module")
def peer(folder):
    with chess.syzygy.open_tablebase(folder) as tables:
        yield tables


def positions(name, rng, count):
    """Legal positions with that material, either way round. Half have pieces on the diagonals."""
    diagonals = [square for square in range(64) if square % 9 == 0 or square % 7 == 0]
    while count:
        board, strong = chess.Board(None), rng.random() < 0.5
        white, black = name.split("v")[:: 1 if strong else -1]
        squares = rng.sample(rng.choice([range(64), diagonals]), len(name) - 1)
        for square, symbol in zip(squares, white + black.lower(), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        board.turn = rng.random() < 0.5
        if board.is_valid():
            count -= 1
            yield board


def ours(board):
    return Board(board.fen(), validate=False)


def copied(folder, to, *names):
    for name in names:
        for path in folder.glob(f"{name}*" if "." in name else f"{name}.*"):
            shutil.copyfile(path, to / path.name)
    return to


@pytest.mark.parametrize("name", ["answers.tsv", "KBBvKN_answers.tsv"])
def test_the_public_answers(tables, name):
    expected = [(row["fen"], int(row["wdl"]), int(row["dtz"])) for row in rows(f"syzygy/{name}")]
    assert [(fen, tables.wdl(fen), tables.dtz(fen)) for fen, _, _ in expected] == expected
    fens = [fen for fen, _, _ in expected]
    table = scan_positions(fens, columns=["wdl", "dtz"], tablebase=tables).to_arrow()
    assert list(zip(fens, *table.to_pydict().values(), strict=True)) == expected


def test_the_suites_of_other_libraries(tables, peer):
    with shared("syzygy/shakmaty_chess.csv").open() as file:
        cases = [(row["epd"], int(row["wdl"]), int(row["dtz"])) for row in csv.DictReader(file)]
    for line in shared("syzygy/endgame.epd").read_text().splitlines():
        board, found = chess.Board.from_epd(line)
        cases.append((board.fen(), found["wdl"], found["dtz"]))
    answered = 0
    for fen, wdl, dtz in cases:
        board = chess.Board(fen)
        for mine, theirs, right in [
            (tables.wdl, peer.get_wdl, wdl),
            (tables.dtz, peer.get_dtz, dtz),
        ]:
            answer = mine(ours(board))
            assert answer == right or (answer is None and theirs(board) is None), fen
            answered += answer is not None
    assert answered > 400


@pytest.mark.parametrize("count", [40, pytest.param(2000, marks=pytest.mark.slow)])
def test_random_positions_of_every_table(tables, peer, folder, count):
    names = sorted(path.stem for path in folder.glob("*.rtbw"))
    assert len(names) == 37
    for name in names:
        for board in positions(name, random.Random(name), count):
            expected = peer.probe_wdl(board), peer.probe_dtz(board)
            assert (tables.wdl(ours(board)), tables.dtz(ours(board))) == expected, board.fen()


@pytest.mark.parametrize("count", [150, pytest.param(8000, marks=pytest.mark.slow)])
def test_around_en_passant(tables, peer, count):
    rng, changed = random.Random(1), 0
    for _ in range(count):
        board, file = chess.Board(None), rng.randrange(8)
        beside = rng.choice([other for other in (file - 1, file + 1) if 0 <= other < 8])
        squares = [8 + file, 24 + beside, *rng.sample(range(64), 2)]
        board.set_piece_map(dict(zip(squares, map(chess.Piece.from_symbol, "PpKk"), strict=True)))
        step = chess.Move(8 + file, 24 + file)
        if len(board.piece_map()) == 4 and board.is_valid() and board.is_legal(step):
            for _ in range(2):
                expected = peer.probe_wdl(board), peer.probe_dtz(board)
                assert (tables.wdl(ours(board)), tables.dtz(ours(board))) == expected, board.fen()
                board.push(step) if not board.move_stack else None
            changed += expected[0] != tables.wdl(
                ours(board).replace(ep_square=None, validate=False)
            )
    assert changed > 5


@pytest.mark.parametrize(
    ("fen", "wdl", "dtz"),
    [
        ("8/8/8/4k3/8/8/8/K7 w - - 0 1", 0, 0),
        ("k7/8/1K6/8/8/8/8/7R w - - 0 1", 2, 1),
        ("k6R/8/1K6/8/8/8/8/8 b - - 0 1", -2, -1),
        ("k7/2Q5/1K6/8/8/8/8/8 b - - 0 1", 0, 0),
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", None, None),
        ("r3k3/8/8/8/8/8/8/4K3 w q - 0 1", None, None),
        ("8/8/8/4k3/8/8/8/KRRR4 w - - 0 1", None, None),
        (pw.STARTING_FEN.replace("KQkq", "-"), None, None),
    ],
)
def test_edges(tables, fen, wdl, dtz):
    assert (tables.wdl(fen), tables.dtz(Board(fen))) == (wdl, dtz)
    assert (tables.best_moves(fen) is None) == (wdl is None)


@pytest.mark.parametrize(
    "board",
    [
        Board(ROOK, rules="atomic"),
        Board("8/8/8/8/8/8/8/8 w - - 0 1", validate=False),
        Board("8/8/8/8/8/8/8/KRR5 w - - 0 1", validate=False),
        Board("P7/8/8/4k3/8/8/8/K7 w - - 0 1", validate=False),
        Board("8/8/8/4k3/8/8/8/K3R3 w - - 0 1", validate=False),
        Board("8/8/8/8/8/8/8/KkR5 w - - 0 1", validate=False),
    ],
    ids=repr,
)
def test_no_table_holds_a_variant_or_an_illegal_position(tables, board):
    assert (tables.wdl(board), tables.dtz(board), tables.best_moves(board)) == (None, None, None)


@pytest.mark.parametrize("name", ["KRvK", "KBNvK", "KPvK", "KQvKR", "KRvKP", "KPvKP", "KBBvKN"])
def test_best_moves_bring_about_the_result(tables, peer, name):
    rng = random.Random(name)
    for start in positions(name, rng, 12):
        board, wdl = ours(start), peer.probe_wdl(start)
        while not board.is_game_over() and board.halfmove_clock < 100 and board.ply() < 300:
            board.push(rng.choice(tables.best_moves(board)))
        winner = board.outcome() and board.outcome().winner
        assert winner == {2: start.turn, -2: not start.turn}.get(wdl), start.fen()


def test_best_moves_of_a_draw_are_all_that_hold_it(tables, peer):
    draws = [b for b in positions("KRvKP", random.Random(2), 150) if peer.probe_wdl(b) == 0]
    assert len(draws) > 10
    for board in draws:
        holding = set()
        for move in list(board.legal_moves):
            board.push(move)
            holding |= {move.uci()} if peer.probe_wdl(board) == 0 else set()
            board.pop()
        assert set(map(str, tables.best_moves(ours(board)))) == holding


def test_best_moves_and_the_clock(tables, peer):
    """With just enough plies left the win is kept. With too few, the defender holds."""
    wins = [b for b in positions("KQvKR", random.Random(3), 120) if peer.probe_dtz(b) > 4]
    assert len(wins) > 10
    for start in wins:
        for spare, is_won in [(1, True), (-1, False)]:
            start.halfmove_clock = 100 - peer.probe_dtz(start) - spare
            board = ours(start)
            while not board.is_game_over() and board.halfmove_clock < 100:
                board.push(tables.best_moves(board)[0])
            assert board.is_checkmate() == is_won, start.fen()
    assert list(map(str, tables.best_moves("k7/8/1K6/8/8/8/P7/7R w - - 99 80"))) == ["h1h8"]
    assert set(map(str, tables.best_moves("8/8/8/4k3/8/8/P7/KR6 w - - 99 80"))) == {"a2a3", "a2a4"}


def test_best_moves_see_a_third_repetition(tables):
    board = Board("8/8/8/4k3/8/8/8/KR6 b - - 0 1")
    for move in ["Ke6", "Rb2", "Ke5", "Rb1", "Ke6", "Rb2", "Ke5"]:
        board.push(move)
    board.push("Rb1")
    assert len(tables.best_moves(board.fen())) > 1
    assert list(map(str, tables.best_moves(board))) == ["e5e6"]


def test_folders(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for kind in ("rtbw", "rtbz"):
        (tmp_path / kind).mkdir()
        copied(folder, tmp_path / kind, f"KRvK.{kind}")
    (tmp_path / "rtbw" / "._KQvK.rtbw").write_text("not a table")
    half, both = Tablebase("~/rtbw"), Tablebase("~/rtbw", tmp_path / "rtbz")
    assert (half.wdl(ROOK), half.dtz(ROOK), half.best_moves(ROOK)) == (2, None, None)
    assert (both.dtz(ROOK), both.max_pieces, both.wdl(ROOK.replace("R", "Q"))) == (29, 3, None)
    assert pickle.loads(pickle.dumps(both)).dtz(ROOK) == eval(repr(both)).dtz(ROOK) == 29
    with pytest.warns(pw.PieceworksWarning, match="no tables"):
        assert Tablebase(tmp_path).wdl(ROOK) is None
    with pytest.raises(FileNotFoundError, match="nowhere"):
        Tablebase(tmp_path / "nowhere")


def test_threads_and_instances_at_once(folder):
    cases = rows("syzygy/answers.tsv")
    instances = [Tablebase(folder), Tablebase(folder)] * 3
    with ThreadPoolExecutor(6) as threads:
        found = list(threads.map(lambda one: [one.dtz(row["fen"]) for row in cases], instances))
    assert found == [[int(row["dtz"]) for row in cases]] * 6


def test_tables_too_large_for_memory_are_read_in_place(folder, tmp_path, tables):
    """More of them than are kept open, and then cut off under the reader."""
    for path in copied(folder, tmp_path, "K*").iterdir():
        os.truncate(path, TOO_LARGE_TO_CHECK)
    large, cases = (
        Tablebase(tmp_path),
        rows("syzygy/KBBvKN_answers.tsv") + rows("syzygy/answers.tsv"),
    )
    for path in tmp_path.glob("*.rtbw"):
        for board in positions(path.stem, random.Random(0), 20):
            assert large.dtz(ours(board)) == tables.dtz(ours(board))
    assert [large.dtz(row["fen"]) for row in cases] == [int(row["dtz"]) for row in cases]
    assert len(list(tmp_path.iterdir())) > 64
    os.truncate(tmp_path / "KBBvKN.rtbw", 100)
    with pytest.raises(pw.PieceworksError, match=r"KBBvKN\.rtbw.*cut off"):
        large.wdl(cases[0]["fen"])


@pytest.mark.parametrize("name", ["KRvK.rtbw", "KRvK.rtbz"])
def test_any_damage_is_an_error(folder, tmp_path, name):
    whole, rng = (copied(folder, tmp_path, "KRvK") / name).read_bytes(), random.Random(name)
    damaged = [whole[:size] for size in (0, 3, 16, 80, len(whole) - 64, len(whole) - 1)]
    for at in [*range(40), *rng.sample(range(len(whole)), 100), len(whole) - 1]:
        damaged.append(whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :])
    for data in [*damaged, whole + bytes(64), (folder / name.replace("R", "Q")).read_bytes()]:
        (tmp_path / name).write_bytes(data)
        tables = Tablebase(tmp_path)
        with pytest.raises(pw.PieceworksError, match=name):
            tables.dtz(ROOK)
    with pytest.raises(pw.PieceworksError, match=name):
        scan_positions([ROOK], columns=["dtz"], tablebase=tmp_path).to_arrow()
    (tmp_path / name).write_bytes(whole)
    assert tables.dtz(ROOK) == 29


def test_damage_in_a_table_too_large_to_check_never_crashes(folder, tmp_path):
    rng, outcomes = random.Random(4), set()
    boards = [ours(board) for board in positions("KPvK", rng, 20)]
    copied(folder, tmp_path, "KPvK", "KQvK", "KRvK", "KBvK", "KNvK")
    for name in ["KPvK.rtbw", "KPvK.rtbz"] * 150:
        data = bytearray((folder / name).read_bytes())
        for _ in range(3):
            data[rng.randrange(rng.choice([60, 600, len(data)]))] = rng.randrange(256)
        (tmp_path / name).write_bytes(data)
        os.truncate(tmp_path / name, TOO_LARGE_TO_CHECK)
        try:
            outcomes.add(len(list(map(Tablebase(tmp_path).best_moves, boards))))
        except pw.PieceworksError as error:
            outcomes.add(str(error).rpartition(": ")[2])
        copied(folder, tmp_path, name)
    assert len(outcomes) > 5


def test_the_columns(tables):
    given = [ROOK, "bad", Board(), Board(ROOK, rules="atomic"), Board(ROOK).after("Rb5+")]
    with pytest.warns(pw.PieceworksWarning, match="1 bad position"):
        frame = scan_positions(given, columns=["wdl", "dtz"], tablebase=tables).to_pandas()
    assert list(frame.dtypes) == ["Int32", "Int32"]
    assert frame["wdl"].fillna(9).tolist() == [2, 9, 9, 9, -2]
    with pytest.raises(pw.PieceworksError, match="tablebase="):
        scan_positions([ROOK], columns=["wdl"])
