"""`batches`."""

import gzip
import io
import warnings

import chess.pgn
import numpy as np
import pytest
from ml_support import SHUFFLED, SIZES, in_file_order, joined, random_pgn, same
from pieceworks import Board, PgnError, PieceworksError, PieceworksWarning
from pieceworks.ml import batches, encode, move_to_action
from pieceworks.pgn import Filter, scan_moves, shards
from support import python, shared, stops_on_ctrl_c

pytestmark = pytest.mark.filterwarnings("error::pieceworks.PieceworksWarning")

PGN = random_pgn(games=40)
# Several chunks of the reader, without many more moves.
LONG_PGN = PGN.replace(b"\n\n1.", b"\n\n{" + b"padding " * 12_000 + b"} 1.")


def places(rows):
    return list(zip(rows["game"].tolist(), rows["ply"].tolist(), strict=True))


def by_python_chess(pgn, **layouts):
    """The columns, from python-chess's reading of the games."""
    text, boards, labels, number = io.StringIO(pgn.decode()), [], [], 0
    while (game := chess.pgn.read_game(text)) is not None:
        board, number = Board(game.board().fen(), chess960=game.board().chess960), number + 1
        for_white = {"1-0": 1, "0-1": -1, "1/2-1/2": 0}.get(game.headers["Result"], np.nan)
        for ply, move in enumerate(game.mainline_moves(), 1):
            if move:
                action = move_to_action(board, move.uci(), layouts.get("actions", "lc0"))
                elo = game.headers.get("WhiteElo" if board.turn else "BlackElo", "")
                value = for_white if board.turn else -for_white
                labels.append((action, value, int(elo) if elo.isdigit() else 0, number, ply))
                boards.append(board.copy())
            board.push(move.uci())
    types = [np.int64, np.float32, np.int32, np.int64, np.int32]
    return [*encode(boards, **layouts), *map(np.array, zip(*labels, strict=True), types)]


@pytest.mark.parametrize(("planes", "actions"), [("pgx", "pgx"), *(("simple", a) for a in SIZES)])
def test_rows_are_the_moves_that_python_chess_reads(planes, actions):
    rows = joined(batches(PGN, 100, planes=planes, actions=actions))
    assert list(rows) == ["planes", "mask", "action", "value", "elo", "game", "ply"]
    assert same(rows.values(), by_python_chess(PGN, planes=planes, actions=actions))


@pytest.mark.parametrize("name", ["lichess_db_2025-05_clk_eval", "cutechess_chess960"])
def test_public_files(name):
    path = shared(f"pgn/{name}.pgn")
    assert same(joined(batches(path, 4096)).values(), by_python_chess(path.read_bytes()))


def test_game_and_ply_are_those_of_the_tables(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.pgn").write_bytes(LONG_PGN)
    files, where = str(tmp_path / "*.pgn"), Filter(min_elo=1500)
    table = scan_moves(files, columns=["game", "ply"], where=where).to_pandas()
    assert 0 < len(table) < 2 * len(joined(batches(PGN, 64))["ply"])
    assert places(joined(batches(files, 64, where=where))) == places(table)
    parts = [batches(shard, 64, where=where) for shard in shards(files, 1 << 20)]
    assert places(joined(batch for part in parts for batch in part)) == places(table)


def test_sources():
    expected = joined(batches(PGN, 64)).values()
    for source in (gzip.compress(PGN), io.BytesIO(PGN), io.StringIO(PGN.decode())):
        assert same(joined(batches(source, 64)).values(), expected)
    assert same(
        joined(batches(PGN.decode().encode("cp500"), 64, encoding="cp500")).values(), expected
    )


def test_only_the_last_batch_is_short():
    def sizes(pgn, size, **options):
        return [len(batch["ply"]) for batch in batches(pgn, size, **options)]

    game = b"1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *"
    assert sizes(game, 4) == sizes(game, 4, shuffle=3) == [4, 2]
    assert sizes(game, 3) == [3, 3]
    assert sizes(game, 10**15, shuffle=10**15) == [6]
    assert sizes(b"", 4) == sizes(b'[Event "no moves"]\n\n*', 4) == []


@pytest.mark.parametrize("planes", ["simple", "pgx"])
@pytest.mark.parametrize("shuffle", [2, 500, True])
def test_shuffling_changes_only_the_order(planes, shuffle):
    plain, mixed = (joined(batches(PGN, 77, planes=planes, shuffle=n)) for n in (0, shuffle))
    assert same(in_file_order(mixed), plain.values())
    neighbours = np.mean(np.diff(mixed["game"]) == 0)
    assert neighbours > 0.9 if shuffle == 2 else neighbours < 0.2


def test_a_full_buffer_shuffles_evenly():
    game = b"1. e4 e5 2. Nf3 *"
    orders = [tuple(next(batches(game, 3, shuffle=3, seed=seed))["ply"]) for seed in range(1200)]
    counts = [orders.count(order) for order in set(orders)]
    assert len(counts) == 6 and min(counts) > 150


def test_a_seed_fixes_the_batches_for_any_thread_count():
    def run(seed, threads, size=1500):
        return joined(batches(LONG_PGN, size, shuffle=300, seed=seed, threads=threads)).values()

    expected = run(1, 1)
    assert same(run(1, 2), expected) and same(run(1, 5), expected) and same(run(1, 1, 7), expected)
    assert not same(run(2, 1), expected)


@pytest.mark.parametrize("workers", [2, 3, 50])
@pytest.mark.parametrize(
    "source", [PGN, LONG_PGN, [b"1. e4 e5 *"] * 50], ids=["short", "long", "many"]
)
def test_workers_see_each_position_once(source, workers):
    shares = [
        list(batches(source, 64, shuffle=100, worker=(index, workers), threads=1 + index % 3))
        for index in range(workers)
    ]
    assert sum(map(bool, shares)) >= min(workers, 10)
    rows = joined(batch for share in shares for batch in share)
    assert same(in_file_order(rows), joined(batches(source, 64)).values())


def with_warning(pgn, **options):
    with pytest.warns(PieceworksWarning) as caught:
        rows = joined(batches(pgn, 3, **options))
    assert len(caught) == 1 and caught[0].filename.endswith("ml_support.py")
    return rows, str(caught[0].message)


GOOD, BAD = b'[Event "a"]\n\n1. e4 e5 *\n\n', b'[Event "b"]\n\n1. e4 e5 2. Ke3 *\n\n'
PASSES = b'[Event "c"]\n\n1. e4 -- 2. d4 Z0 3. c4 1-0\n\n'
CHESS960 = f'[Variant "Chess960"]\n[FEN "{SHUFFLED}"]\n\n1. O-O O-O-O *\n\n'.encode()


def test_bad_games_are_left_out_and_counted():
    rows, message = with_warning(BAD + GOOD + BAD + GOOD)
    assert places(rows) == [(2, 1), (2, 2), (4, 1), (4, 2)]
    assert message.startswith("2 bad games of 4, left out") and "Ke3" in message


def test_a_bad_game_is_counted_by_one_worker():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for index in range(3):
            list(batches(GOOD * 4 + BAD, 8, worker=(index, 3)))
    assert len(caught) == 1


@pytest.mark.parametrize("planes", ["simple", "pgx"])
def test_null_moves_are_left_out_and_counted(planes):
    rows, message = with_warning(GOOD + PASSES, planes=planes)
    assert same(rows.values(), by_python_chess(GOOD + PASSES, planes=planes))
    assert rows["ply"].tolist() == [1, 2, 1, 3, 5]
    assert message.startswith("2 null moves left out") and "game 2, ply 2" in message


@pytest.mark.parametrize("actions", ["pgx", "pettingzoo", "searchless"])
def test_chess960_games_without_indices_are_left_out_and_counted(actions):
    assert same(joined(batches(CHESS960, 8)).values(), by_python_chess(CHESS960))
    rows, message = with_warning(CHESS960 + GOOD + BAD + PASSES, actions=actions)
    assert set(rows["game"]) == {2, 4}
    for count in ("1 bad game", "1 Chess960 game left out. The first: game 1", "2 null moves"):
        assert count in message


def test_a_damaged_archive_gives_its_positions_and_then_the_error():
    seen = []
    with pytest.raises((PgnError, OSError), match="cut off"):
        seen.extend(batches(gzip.compress(LONG_PGN)[:-200], 64, shuffle=10**6))
    whole = places(joined(batches(PGN, 64)))
    assert len(whole) / 2 < len(read := places(joined(seen))) < len(whole)
    assert sorted(read) == whole[: len(read)]


def test_ctrl_c_inside_a_read_does_not_wait_for_the_buffer():
    class Interrupted(io.BytesIO):
        def read(self, size):
            if self.tell() > 2 << 20:
                raise KeyboardInterrupt
            return super().read(size)

    with pytest.raises(KeyboardInterrupt):
        next(batches(Interrupted(LONG_PGN), 64, shuffle=10**6))


ENDLESS = """
import itertools
from pieceworks.ml import batches
from pieceworks.pgn import Filter
class Endless:
    def read(self, size):
        return b'[Event "a"]\\n\\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 *\\n\\n' * (size // 60)
"""


def test_ctrl_c():
    assert stops_on_ctrl_c(ENDLESS, "next(batches(Endless(), 64, where=Filter(min_elo=1)))")


def test_memory_is_bounded_and_the_buffer_is_compact():
    script = f"""{ENDLESS}
def megabytes():
    status = dict(line.split(":") for line in open("/proc/self/status"))
    return int(status["VmHWM"].split()[0]) // 1024
next(batches(Endless(), 1024, threads=1))
before = megabytes()
for _ in itertools.islice(batches(Endless(), 1024, shuffle=500_000, threads=1), 1500):
    pass
print(megabytes() - before)
"""
    # Encoded, the buffer would take 1,500 MB, and the two million samples read would take 160.
    done = python("-c", script)
    assert 30 < int(done.stdout) < 100, done.stderr


def test_bad_arguments_fail_at_the_call(tmp_path):
    for options, name in [
        ({"batch_size": 0}, "batch_size"),
        ({"shuffle": -1}, "shuffle"),
        ({"seed": -1}, "seed"),
        ({"worker": (2, 2)}, "worker"),
        ({"worker": (0, 0)}, "worker"),
        ({"planes": "x"}, "planes"),
        ({"actions": "x"}, "actions"),
        ({"threads": 0}, "threads"),
    ]:
        with pytest.raises(PieceworksError, match=name):
            batches(PGN, **{"batch_size": 8} | options)
    for options in ({"worker": 1}, {"worker": (0, 1, 2)}, {"where": "blitz"}, {"shuffle": 0.5}):
        with pytest.raises(TypeError):
            batches(PGN, 8, **options)
    with pytest.raises(FileNotFoundError):
        batches(tmp_path / "absent.pgn", 8)
