"""No writer loses a file."""

import gzip
import os
import signal
import stat
import subprocess
import sys

import duckdb
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest
from pieceworks import LimitError, PieceworksError
from pieceworks.mahjong import Table, read_deals, write_deals
from pieceworks.pgn import (
    Filter,
    Game,
    copy_games,
    from_table,
    parse_games,
    read_games,
    scan_games,
    scan_moves,
    scan_positions,
    write_games,
)
from pieceworks.polyglot import write_book
from support import cli, python, shared

TEXT = '[White "A"]\n\n1. e4 e5 1-0\n\n[White "B"]\n\n1. d4 d5 0-1\n\n'
GAMES, DEALS = list(parse_games(TEXT)), [Table(seed=1), Table(seed=2)]
posix = pytest.mark.skipif(os.name != "posix", reason="it needs modes, signals or /dev")


def copy(path, games, **options):
    return copy_games("".join(game.pgn() + "\n" for game in games).encode(), path, **options)


WRITERS = pytest.mark.parametrize(
    ("write", "read", "records", "name"),
    [
        (write_games, read_games, GAMES, "a.pgn"),
        (copy, read_games, GAMES, "a.pgn"),
        (write_deals, read_deals, DEALS, "a.jsonl"),
    ],
    ids=["write_games", "copy_games", "write_deals"],
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@WRITERS
@pytest.mark.parametrize("suffix", ["", ".gz", ".bz2", ".zst"])
def test_a_file_is_refused_replaced_or_added_to(write, read, records, name, suffix):
    name += suffix
    open(name, "w").close()
    assert write(name, records) == 2
    for refused, options in [(records, {}), ([], {}), ([], {"overwrite": True})]:
        with pytest.raises(FileExistsError, match=name) as caught:
            write(name, refused, **options)
        assert isinstance(caught.value, PieceworksError)
    with pytest.raises(PieceworksError, match="not both"):
        write(name, records, overwrite=True, append=True)
    assert (write(name, [], append=True), write(name, records[:1], append=True)) == (0, 1)
    assert list(read(name)) == records + records[:1]
    assert write(name, read(name), append=True) == 3 and len(list(read(name))) == 6
    assert write(name, records[1:], overwrite=True) == 1
    assert (list(read(name)), os.listdir()) == (records[1:], [name])


@pytest.mark.parametrize("option", ["overwrite", "append"])
def test_a_failure_leaves_the_file_as_it_was(option, tmp_path):
    (path := tmp_path / "a.pgn").write_text(TEXT)
    with pytest.raises(TypeError):
        write_games(path, [*GAMES * 5000, None], **{option: True})
    assert (path.read_text(), os.listdir()) == (TEXT, ["a.pgn"])


@posix
def test_a_full_disk_undoes_an_append(tmp_path):
    (path := tmp_path / "a.pgn").write_text(TEXT * 1000)
    script = f"""
import resource, signal
from pieceworks.pgn import *
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, ({len(TEXT) * 1500},) * 2)
copy_games("a.pgn", "a.pgn", append=True)
"""
    assert "File too large" in python("-c", script).stderr
    assert (path.read_text(), os.listdir()) == (TEXT * 1000, ["a.pgn"])


@posix
@pytest.mark.parametrize("copies", [2_000, 100_000])
def test_a_full_disk_leaves_no_parquet(copies, tmp_path):
    script = f"""
import resource, signal
from pieceworks.pgn import *
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
scan_moves({TEXT.encode()!r} * {copies}, columns=["game", "fen"]).to_parquet("a.parquet")
"""
    error = python("-c", script).stderr
    assert "File too large" in error.splitlines()[-1] and "in thread" not in error
    assert os.listdir() == []


def test_row_groups_are_written_in_order():
    table = scan_moves(TEXT.encode() * 100_000, columns=["game", "fen"])
    assert table.to_parquet("a.parquet") == 400_000
    file = pq.ParquetFile("a.parquet")
    assert file.num_row_groups > 2 and file.read() == table.to_arrow()


@pytest.mark.parametrize("last", ["1. c4", "1. c4 * ; end", '[Event "e"]', '[Event "e"]\r\n\r\n'])
def test_what_is_added_stays_apart(last, tmp_path):
    (path := tmp_path / "a.pgn").write_text(last)
    write_games(path, GAMES, append=True)
    assert list(read_games(path))[1:] == GAMES


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.pgn", TEXT.encode("utf-16")), ("a.pgn", gzip.compress(b"*")), ("a.pgn.gz", b"1. e4 *")],
    ids=["wide", "packed", "plain"],
)
def test_nothing_is_added_to_a_file_of_another_kind(name, data, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(PieceworksError, match="cannot add to"):
        write_games(name, GAMES, append=True)


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    def games():
        yield from GAMES
        (tmp_path / "a.pgn").write_text("theirs")

    with pytest.raises(FileExistsError):
        write_games("a.pgn", games())
    assert (tmp_path / "a.pgn").read_text() == "theirs"


@pytest.mark.parametrize("name", ["no/a.pgn", "a" * 300, "a.parquet", ".", "", "new/"])
def test_a_bad_name_fails_before_the_work(name):
    games = iter(GAMES)
    with pytest.raises((OSError, PieceworksError)):
        write_games(name, games)
    assert (list(games), os.listdir()) == (GAMES, [])


@posix
def test_permissions(tmp_path, monkeypatch):
    (path := tmp_path / "a.pgn").write_text(TEXT)
    path.chmod(0o444)
    for option in ("overwrite", "append"):
        with pytest.raises(PermissionError):
            write_games(path, GAMES, **{option: True})
    path.chmod(0o640)
    modes, calls = [], []

    def games():
        yield from GAMES
        modes.extend(stat.S_IMODE(one.stat().st_mode) for one in tmp_path.glob(".*"))

    monkeypatch.setattr(os, "fsync", lambda _: calls.append(len(os.listdir())))
    write_games(path, games(), overwrite=True)
    assert (modes, stat.S_IMODE(path.stat().st_mode), calls) == ([0o600], 0o640, [2])


@posix
def test_sigterm_leaves_no_hidden_file():
    script = """
import os, signal
from pieceworks.pgn import *
def games():
    yield Game()
    os.kill(os.getpid(), signal.SIGTERM)
write_games("a.pgn", games())
"""
    assert (python("-c", script).returncode, os.listdir()) == (-signal.SIGTERM, [])


@posix
@pytest.mark.parametrize("name", ["-", "/dev/stdout", "/dev/fd/1"])
def test_the_standard_output_is_a_stream(name, tmp_path):
    (tmp_path / "in.pgn").write_text(TEXT)
    done = cli("filter", "in.pgn", name)
    assert done.stdout == TEXT and done.stderr.startswith("wrote 2 games")
    (tmp_path / "all.pgn").write_text(TEXT)
    for source, status in [("in.pgn", 0), ("all.pgn", 1)]:
        with open("all.pgn", "a") as out:
            command = [sys.executable, "-m", "pieceworks", "filter", source, name]
            assert subprocess.run(command, stdout=out).returncode == status
        assert (tmp_path / "all.pgn").read_text() == TEXT * 2


def test_commands_need_force_or_append(tmp_path):
    (tmp_path / "in.pgn").write_text(TEXT)
    for command, name in [("filter", "o.pgn"), ("convert", "o.csv"), ("convert", "o.parquet")]:
        (tmp_path / name).write_text("1. c4 *")
        done = cli(command, "in.pgn", name)
        assert (done.returncode, (tmp_path / name).read_text()) == (1, "1. c4 *")
        assert "--force" in done.stderr and cli(command, "in.pgn", name, "--force").returncode == 0
    assert cli("filter", "in.pgn", "o.pgn", "--append").returncode == 0
    assert cli("filter", "in.pgn", "o.pgn", "--force", "--white", "nobody").returncode == 1
    assert list(read_games("o.pgn")) == GAMES * 2
    assert cli("convert", "in.pgn", "-", "--columns", "white").stdout == "white\nA\nB\n"
    write_deals("d.jsonl", DEALS)
    assert "--force" in cli("play", "--save", "d.jsonl", input="").stderr


def test_tables_and_books_replace_any_file_but_their_source(tmp_path):
    pd.DataFrame({"moves": ["e4"]}).to_parquet("s.parquet")
    before = (tmp_path / "s.parquet").read_bytes()

    def table(data):
        return scan_games(from_table(data, moves="moves"), columns="plies")

    with pytest.raises(PieceworksError, match="being read"):
        table("s.parquet").to_parquet("s.parquet", overwrite=True)
    for query in (pl.scan_parquet("s.parquet"), duckdb.sql("from 's.parquet'")):
        with pytest.raises(FileExistsError, match="overwrite=True"):
            table(query).to_parquet("s.parquet")
    assert (tmp_path / "s.parquet").read_bytes() == before
    assert table(pl.scan_parquet("s.parquet")).to_csv("t.csv") == 1
    assert table(pl.scan_parquet("s.parquet")).to_csv("t.csv", overwrite=True) == 1
    assert table(pd.read_parquet("s.parquet")).to_csv("t.csv") == 1
    with open("t.csv") as file, pytest.raises(PieceworksError, match="being read"):
        scan_positions(file).to_csv("t.csv")
    assert write_book("b.bin", GAMES) == write_book("b.bin", TEXT.encode()) == 4
    with pytest.raises(FileExistsError):
        write_book("b.bin", iter(GAMES))
    assert write_book("b.bin", iter(GAMES[:1]), overwrite=True) == 2


def test_unique_drops_only_repeats():
    def game(white, day, moves):
        return f'[White "{white}"] [Black "Bo"] [Date "2024.05.{day}"] {moves} 1-0\n\n'.encode()

    distinct = [("Ann", "01", "e4"), ("Ann", "02", "e4"), ("Cy", "01", "e4"), ("Ann", "01", "d4")]
    source = b"".join(game(*one) for one in [*distinct, ("ann ", "1", "1. e2e4 {again}")])
    assert copy_games(source, "a.pgn", unique=True) == 4
    assert copy_games(source, "b.pgn", unique="moves") == 2
    with pytest.raises(PieceworksError, match="unique must be"):
        copy_games(source, "c.pgn", unique="players")
    pairings = shared("pgn/lichess_broadcast_headers_only.pgn")
    assert copy_games([pairings, pairings], "d.pgn", unique=True) == 605


@pytest.mark.parametrize("first", [b'[White "A"]', b'[White "A"]\n{ adjourned }'])
def test_copies_stay_apart(first):
    assert copy_games([first, b'[Black "B"]\n\n1. d4 *'], "a.pgn") == 2
    assert [game.headers for game in read_games("a.pgn")] == [{"White": "A"}, {"Black": "B"}]


def test_a_game_that_cannot_be_copied_whole_is_refused():
    source = b"1. e4 {" + b"word word\n" * 1_800_000 + b"} e5 1-0\n\n" + TEXT.encode()
    with pytest.raises(LimitError, match="errors='skip'"):
        copy_games(source, "a.pgn")
    assert os.listdir() == []
    with pytest.warns(match="left out"):
        assert copy_games(source, "a.pgn", errors="skip") == 2


def test_a_filter_that_matches_nothing_makes_an_empty_new_file():
    assert copy_games(TEXT.encode(), "a.pgn", where=Filter(white="nobody")) == 0
    assert write_games("a.pgn", Game()) == 1
