"""`pieceworks replay` and `convert`."""

import pyarrow.parquet as pq
import pytest
from support import ROOT, cli

SAMPLE = ROOT / "python" / "pieceworks" / "sample.pgn"


def test_replay():
    done = cli("replay", "--sample")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines()[:4] == [
        "games: 4",
        "plies: 207",
        "results: 1-0 3, 0-1 1, 1/2-1/2 0, * 0",
        "bad games: 0",
    ]
    assert "games/s" in done.stdout


def test_replay_lists_bad_games_and_fails():
    done = cli("replay", "-", input="1. e4 *\n1. e4 Ke7 *\n")
    assert done.returncode == 1
    assert "bad games: 1\n  game 2, line 2: 'Ke7' is illegal" in done.stdout


def test_convert(tmp_path):
    flags = ["--table", "moves", "--columns", "san, white", "--result", "0-1", "--tag", "ECO=D92"]
    done = cli("convert", SAMPLE, tmp_path / "out.parquet", *flags)
    assert done.stderr.startswith("wrote 82 rows")
    assert pq.read_table(tmp_path / "out.parquet").to_pylist()[-1] == {
        "san": "Rc2#",
        "white": "Byrne, Donald",
    }


@pytest.mark.parametrize(
    "args",
    [
        ["replay"],
        ["replay", "missing.pgn"],
        ["replay", SAMPLE, "--encoding", "nope"],
        ["convert", SAMPLE, "other.pgn"],
        ["convert", SAMPLE, "no/such/folder.parquet"],
        ["convert", SAMPLE, "out.parquet", "--columns", "nope"],
        ["convert", SAMPLE, "out.parquet", "--since", "yesterday"],
    ],
)
def test_mistakes_give_a_message_and_leave_nothing(args, tmp_path):
    done = cli(*args, cwd=tmp_path)
    assert (done.returncode, done.stderr[:12], list(tmp_path.iterdir())) == (1, "pieceworks: ", [])


def test_convert_never_takes_an_input_for_its_output(tmp_path):
    (other := tmp_path / "games.txt").write_text("1. e4 *")
    assert (cli("convert", SAMPLE, other).returncode, other.read_text()) == (1, "1. e4 *")
