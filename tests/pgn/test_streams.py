"""Nothing is lost to a second reading, an early end, a changed file or a writer."""

import bz2
import gc
import gzip
import io
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
import weakref
import zipfile
from itertools import islice

import pyarrow as pa
import pytest
import zstandard
from pgn_support import columns, one, read, warned_by
from pieceworks import PgnError, PieceworksError, Rules
from pieceworks.ml import batches
from pieceworks.pgn import Filter, read_games, scan_games, scan_moves, shards, write_games
from support import ROOT, cli

SAMPLE = (ROOT / "python" / "pieceworks" / "sample.pgn").read_bytes()
GAMES = list(read_games(SAMPLE))
MIXED = b"1. e4 *\n1. e5 *\n1. d4 *\n1. d5 *\n1. c4 *\n"


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "g.txt").write_bytes(SAMPLE)
    return tmp_path / "g.txt"


class Unseekable:
    """It cannot even be referred to weakly."""

    __slots__ = ("read",)

    def __init__(self, data):
        self.read = io.BytesIO(data).read


def gzip_file(path):
    path.write_bytes(gzip.compress(path.read_bytes()))
    return gzip.open(path)


OPENERS = {
    "binary": lambda path: path.open("rb"),
    "text": lambda path: path.open(encoding="utf-8"),
    "memory": lambda path: io.BytesIO(path.read_bytes()),
    "gzip": gzip_file,
}
any_file = pytest.mark.parametrize("opener", OPENERS.values(), ids=OPENERS)


def test_no_table_is_written_over_its_source(path):
    (path.parent / "link.txt").symlink_to(path)
    os.link(path, path.parent / "hard.txt")
    with path.open("rb") as binary, path.open(encoding="utf-8") as text:
        for source in ["~/g.txt", "~/g.*", binary, text, shards(path), [b"", "~/link.txt"]]:
            for out in ["~/g.txt", path, "~/link.txt", "~/hard.txt"]:
                with pytest.raises(PieceworksError, match="is being read"):
                    scan_games(source).to_parquet(out)
    with path.open("rb") as file:
        assert cli("convert", "-", "~/g.txt", stdin=file).returncode == 1
    assert cli("convert", ROOT / "python" / "pieceworks" / "sample.pgn", "~/g.txt").returncode == 1
    assert path.read_bytes() == SAMPLE


def test_a_bad_game_is_not_cut_short_in_its_own_file(path):
    path.write_bytes(MIXED)
    with pytest.raises(PieceworksError, match="exists"):
        write_games("~/g.txt", read(path)[0])
    assert path.read_bytes() == MIXED


@pytest.mark.parametrize(
    ("name", "unpack"),
    [
        ("o.pgn.zst", zstandard.decompress),
        ("o.ZSTD", zstandard.decompress),
        ("o.pgn.gz", gzip.decompress),
        ("o.bz2", bz2.decompress),
        ("o.txt", bytes),
    ],
)
def test_what_is_written_is_what_the_name_says(tmp_path, name, unpack):
    write_games(tmp_path / name, GAMES)
    data = (tmp_path / name).read_bytes()
    assert unpack(data).decode() == "".join(game.pgn() + "\n" for game in GAMES)
    assert b"partial" not in data


def test_a_long_zstd_file_is_one_frame(tmp_path):
    game = one("1. e4 {" + "x" * 5_000_000 + "} *")
    write_games(tmp_path / "o.zst", [game] * 4)
    with zstandard.open(tmp_path / "o.zst", "rt") as file:
        assert file.read() == (game.pgn() + "\n") * 4


@pytest.mark.parametrize(
    "name", ["o.7z", "o.zip", "o.xz", "o.parquet", "o.csv.gz", "o.tar.gz", "o.json"]
)
def test_pgn_is_not_written_under_another_formats_name(tmp_path, name):
    with pytest.raises(PieceworksError, match="name says"):
        write_games(tmp_path / name, GAMES)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["o.csv", "o.pgn", "o.pgn.zst", "o.gz", "o.xlsx"])
def test_parquet_is_not_written_under_another_formats_name(tmp_path, name):
    with pytest.raises(PieceworksError, match="name says"):
        scan_games(SAMPLE).to_parquet(tmp_path / name)


@any_file
def test_two_tables_of_one_file_object(path, opener):
    with opener(path) as file:
        games, moves = scan_games(file), scan_moves(file)
        assert [table.to_arrow().num_rows for table in (games, moves, games)] == [4, 207, 4]
        with pytest.raises(PieceworksError, match="read already"):
            scan_moves(file).to_arrow()
        with pytest.raises(PieceworksError, match="read already"):
            list(read_games(file))
        file.seek(0)
        first, second = read_games(file), read_games(file)
        assert list(first) == list(second) == GAMES


def test_two_tables_of_a_stream_that_cannot_rewind():
    file = Unseekable(SAMPLE)
    games, moves = scan_games(file), scan_moves(file)
    assert games.to_arrow().num_rows == 4
    for table in (moves, scan_moves(file)):
        with pytest.raises(OSError, match="read already"):
            table.to_arrow()


@pytest.mark.parametrize("opener", [*OPENERS.values(), lambda path: Unseekable(path.read_bytes())])
def test_taking_one_game_at_a_time(path, opener):
    path.write_bytes(SAMPLE * 500)
    file, games = opener(path), []
    while (game := next(read_games(file), None)) is not None:
        games.append(game)
    assert [game.id for game in games] == list(range(1, 2001)) and games[-4:] == GAMES
    assert next(read_games(file), None) is None
    getattr(file, "close", bool)()


@pytest.mark.parametrize("times", [1, 2000])
def test_a_file_that_was_left_part_way_is_not_taken_up_another_way(times):
    for other in (
        lambda file: list(read_games(file, where=Filter(result="1-0"))),
        lambda file: scan_games(file).to_arrow(),
    ):
        next(read_games(file := io.BytesIO(SAMPLE * times)))
        with pytest.raises(PieceworksError, match=r"in part.*scan_games\(read_games.*seek"):
            other(file)
        assert next(read_games(file)) == GAMES[1]


def test_games_that_were_read_ahead_are_not_passed_over_when_the_file_grows(path):
    with path.open() as file:
        next(read_games(file))
        path.write_bytes(SAMPLE * 2)
        with pytest.raises(PieceworksError, match="in part"):
            scan_games(file).to_arrow()
        file.seek(0)
        next(read_games(file))
        assert scan_games(read_games(file)).to_arrow().num_rows == 7


def test_an_error_does_not_end_a_loop_quietly():
    file = io.BytesIO(MIXED)
    next(read_games(file, errors="raise"))
    with pytest.raises(PgnError):
        next(read_games(file, errors="raise"))
    with pytest.raises(PieceworksError, match="read already"):
        next(read_games(file, errors="raise"), None)


def test_a_variant_and_its_name_are_other_options():
    next(read_games(file := io.BytesIO(SAMPLE), rules="atomic"))
    with pytest.raises(PieceworksError, match="seek"):
        next(read_games(file, rules=Rules.variant("atomic")))


def test_a_paused_file_is_not_kept_alive():
    next(read_games(file := io.BytesIO(SAMPLE)))
    reference = weakref.ref(file)
    del file
    assert reference() is None
    assert next(read_games(io.BytesIO(SAMPLE))) == GAMES[0]


def test_a_pipe_named_by_its_path():
    reader, writer = os.pipe()
    os.write(writer, SAMPLE), os.close(writer)
    games, moves = scan_games(f"/dev/fd/{reader}"), scan_moves(f"/dev/fd/{reader}")
    assert games.to_arrow().num_rows == 4
    for table in (games, moves, scan_games(f"/dev/fd/{reader}")):
        with pytest.raises(OSError, match="read already"):
            table.to_arrow()
    os.close(reader)


def test_a_named_pipe_serves_each_new_writer(tmp_path):
    os.mkfifo(fifo := tmp_path / "fifo")
    for _ in range(2):
        threading.Thread(target=fifo.write_bytes, args=[SAMPLE * 1000], daemon=True).start()
        assert scan_games(fifo, threads=2).to_arrow().num_rows == 4000


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("kind", OPENERS)
def test_a_table_read_first_in_a_forked_child(path, kind):
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe()

    def child():
        try:
            sender.send(table.to_arrow().num_rows)
        except PieceworksError as error:
            sender.send("another process" in str(error) and "refused")

    with OPENERS[kind](path) as file:
        table = scan_games(file)
        (process := context.Process(target=child)).start()
        assert receiver.poll(60) and receiver.recv() == ("refused" if kind == "gzip" else 4)
        process.join()
        assert table.to_arrow().num_rows == 4


@pytest.mark.parametrize("times", [1, 1000])
@pytest.mark.parametrize(
    "change", [lambda data: data[: len(data) // 2], lambda data: data.replace(b"e4", b"e3")]
)
def test_a_file_that_changes_after_its_shards_were_made(path, change, times):
    path.write_bytes(SAMPLE * times)
    os.utime(path, (0, 0))
    parts = shards(path, size=2 << 20)
    table, stream = scan_games(parts), read_games(parts)
    os.utime(path)
    assert table.to_arrow().num_rows == 4 * times
    path.write_bytes(change(SAMPLE * times))
    for reading in (table.to_arrow, lambda: list(stream), lambda: scan_games(parts)):
        with pytest.raises(PieceworksError, match="changed"):
            reading()


def test_a_file_that_is_cut_while_its_shard_is_read(path):
    path.write_bytes(SAMPLE * 2000)
    next(stream := read_games(shards(path)))
    os.truncate(path, len(SAMPLE) * 1000)
    with pytest.raises(PieceworksError, match="changed"):
        list(stream)


@pytest.mark.parametrize(
    ("leave", "expected"),
    [
        (lambda: next(read_games(MIXED)), None),
        (lambda: list(islice(read_games(MIXED), 3)), "1 bad game of 3, kept"),
        (lambda: list(islice(read_games(MIXED, errors="skip"), 2)), "1 bad game of 3, left out"),
        (lambda: any(game.error for game in read_games(io.BytesIO(MIXED))), "1 bad game of 2"),
        (lambda: next(read_games(b"1. e4 } *\n1. e5 *")), "1 minor fault"),
        (lambda: next(batches(MIXED * 9, 2)), "18 bad games"),
        (
            lambda: pa.RecordBatchReader.from_stream(scan_games(MIXED * 300_000)).read_next_batch(),
            "bad games",
        ),
    ],
)
def test_a_stream_that_is_left_warns_of_what_it_met(leave, expected):
    _, warned = warned_by(lambda: (leave(), gc.collect()))
    assert [expected in message for message in warned] == [True] * bool(expected)


@pytest.mark.parametrize("threads", ["1", "2"])
@pytest.mark.parametrize("source", ["stdin", "stalled stdin", "fifo", "stalled fifo"])
def test_ctrl_c_on_a_silent_pipe(tmp_path, source, threads):
    os.mkfifo(fifo := tmp_path / "fifo")
    script = "import signal, sys, pieceworks.pgn, pieceworks._cli as cli\n"
    script += "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    script += "print(flush=True); sys.exit(cli.main(sys.argv[1:]))"
    command = [sys.executable, "-c", script, "replay", "-" if "stdin" in source else fifo]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, "--threads", threads], **pipes) as process:
        try:
            process.stdout.readline()
            feed = fifo.open("wb") if source == "stalled fifo" else process.stdin
            if "stalled" in source:
                feed.write(SAMPLE * 1500), feed.flush()
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert (process.wait(20), process.stderr.read()) == (130, b"pieceworks: interrupted\n")
            feed.close()
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("closed", "file", "status"), [(0, "-", 1), (1, "--sample", 0), (2, "missing", 1)]
)
def test_a_closed_standard_stream(closed, file, status):
    done = cli("replay", file, preexec_fn=lambda: os.close(closed))
    assert (done.returncode, done.stdout) == (status, "") and "Traceback" not in done.stderr


def zipped(members, file=None, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file or (memory := io.BytesIO()), "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return None if file else memory.getvalue()


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA])
def test_zip_archives(path, method):
    members = {
        "readme.txt": "Thank you for reading.",
        "__MACOSX/._a.pgn": b"\0\5\26\7",
        "a.PGN": SAMPLE.rstrip(),
        "empty.pgn": "",
        "more/b.txt": SAMPLE.decode().encode("utf-16"),
    }
    path.write_bytes(data := zipped(members, method=method))
    for source in (path, data, io.BytesIO(data), Unseekable(data), shards(path, size=10)):
        assert read(source) == (GAMES * 2, [])
    assert columns([data, data], "game")["game"][7:9] == [8, 10_000_000_001]


def test_a_fault_in_a_zip_archive_names_its_member():
    games, _ = read(zipped({"a.pgn": "1. e4 {cut", "b.pgn": "1. d4 *\n1. d5 *"}))
    assert [game.id for game in games] == [1, 2, 3] and games[1].error is None
    assert str(games[2].error).startswith("the bytes given/b.pgn: game 3, line 2")


def test_zip_archives_that_cannot_be_read():
    data = zipped({"a.pgn": SAMPLE})
    for damaged in (data[:-30], data[:200] + b"x" + data[201:]):
        with pytest.raises(PgnError, match="zip data is cut off or damaged"):
            read(damaged)
    with pytest.raises(PgnError, match=r"no PGN in it: it holds a\.cbv"):
        read(zipped({"a.cbv": b"\x08\0"}))


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress])
def test_archives_padded_with_zeros(compress):
    assert read(compress(SAMPLE) + bytes(100_000) + compress(SAMPLE) + bytes(3)) == (GAMES * 2, [])
    with pytest.raises(PgnError, match="damaged"):
        read(compress(SAMPLE) + bytes(9) + b"junk")
