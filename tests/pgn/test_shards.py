"""Shards, alone and on a real Dask cluster."""

import gzip
import pickle

import pandas as pd
import pieceworks.dask
import pyarrow as pa
import pytest
from pieceworks import PieceworksError
from pieceworks.pgn import Filter, read_games, scan_games, scan_moves, shards
from support import ROOT

TRAPS = b"""[Event "Quoting"]\r\n\r\n1. e4 {see 1-0\r
\r
[Event "Inner"]\r\n[Site "x"]\r\n\r\n1. d4 *\r\n\r\n} e5 *\r\n
[Event "Tags only"]\n[WhiteElo "2000"]\n
[Event "Unclosed"]\n\n1. e4 {oops *\n
[Event "Illegal"]\n\n1. e5 {x} *\n
"""
pytestmark = pytest.mark.filterwarnings("ignore:.* bad game")


@pytest.fixture
def files(tmp_path):
    data = ((ROOT / "python" / "pieceworks" / "sample.pgn").read_bytes() + TRAPS) * 5
    for name, content in [
        ("a", data),
        ("b", gzip.compress(data)),
        ("c", b""),
        ("d", data),
        ("e", data.decode().encode("utf-16")),
    ]:
        (tmp_path / f"{name}.pgn").write_bytes(content)
    return str(tmp_path / "*.pgn")


@pytest.mark.parametrize("size", [1, 700, 5000, 10**30])
def test_shards_together_equal_one_read(files, size):
    parts = pickle.loads(pickle.dumps(shards(files, size=size)))
    assert sum(part.path.endswith(("b.pgn", "e.pgn")) for part in parts) == 2
    assert (len(parts) > 8) == (size < 10**30)
    for scan in (scan_games, scan_moves):
        whole = scan(files).to_arrow()
        assert pa.concat_tables(scan(part).to_arrow() for part in parts).equals(whole)
        assert scan(parts).to_arrow().equals(whole)
    places = [vars(game.error) for part in parts for game in read_games(part) if game.error]
    assert places == [vars(game.error) for game in read_games(files) if game.error]


def test_a_changed_file_is_noticed(tmp_path):
    (path := tmp_path / "a.pgn").write_bytes(TRAPS)
    [part] = shards(path)
    path.write_bytes(b"\n" + TRAPS)
    with pytest.raises(PieceworksError, match="changed"):
        read_games(part)


def test_a_damaged_shard_is_refused(files):
    restore, state = shards(files, size=1)[1].__reduce__()
    with pytest.raises(TypeError) as caught:
        read_games(restore(*state[:7], 2**64 - 1, *state[8:]))
    assert "shard's place" in str(caught.value.__cause__)


def test_only_files_can_be_cut():
    with pytest.raises(TypeError, match="files on disk"):
        shards(TRAPS)


def test_dask(files):
    from dask.distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=1, processes=True, **options) as cluster, Client(cluster):
        for name, arguments in [
            ("scan_games", {}),
            ("scan_games", {"columns": ["game", "moves", "tags"], "errors": "skip"}),
            ("scan_moves", {"where": Filter(result="1-0")}),
        ]:
            frame = getattr(pieceworks.dask, name)(files, size=4000, **arguments)
            expected = getattr(pieceworks.pgn, name)(files, **arguments).to_pandas()
            assert frame.npartitions > 8
            pd.testing.assert_frame_equal(frame.compute().reset_index(drop=True), expected)
            assert (len(frame), frame["game"].sum().compute()) == (
                len(expected),
                expected["game"].sum(),
            )
