"""`copy_games`, `head` and `to_csv`, and the commands over them."""

import csv
import gzip
import io
import json

import pandas as pd
import polars as pl
import pytest
from pieceworks import PgnError, PieceworksError, PieceworksWarning
from pieceworks.pgn import Filter, copy_games, read_games, scan_games, scan_moves
from support import ROOT, cli, shared

SAMPLE = ROOT / "python" / "pieceworks" / "sample.pgn"
ODD = [
    b'[Event  "Jos\xe9"]\r\n\r\n1.e4   e5!? {a\r\n b} 1-0',
    b'[Variant "Bughouse"]\n\n1. N@f3 *',
    b'[Event "Bad"]\n\n1. e4 Ke7 {x} 2. d4 *',
    b"1. e2e4 e7e5 0-1",
]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.pgn"


def test_text_is_unchanged(out):
    source = b"\xef\xbb\xbf" + b"\n\n\n".join(ODD)
    with pytest.warns(PieceworksWarning, match="2 bad games"):
        assert copy_games(source, out) == 4
    assert out.read_bytes() == ODD[0] + b"\r\n\r\n" + b"".join(game + b"\n\n" for game in ODD[1:])
    with pytest.warns(PieceworksWarning, match="left out"):
        assert copy_games(source, out, errors="skip", unique="moves", overwrite=True) == 1
    with pytest.raises(PgnError):
        copy_games(source, out, errors="raise", overwrite=True)
    assert (out.read_bytes(), len([*out.parent.iterdir()])) == (ODD[0] + b"\r\n\r\n", 1)


@pytest.mark.filterwarnings("ignore::pieceworks.PieceworksWarning")
def test_games_never_merge(out):
    assert copy_games([b'[Event "Tags only"]', b"e4 e5", b"d4", b"c4 *"], out) == 4
    assert [len(game.moves) for game in read_games(out)] == [0, 2, 1, 1]


@pytest.mark.filterwarnings("ignore::pieceworks.PieceworksWarning")
def test_unique(out):
    others = [
        b"1. e4 Ke7 *",
        b"1. e4 Ke7 *",
        b"1. e4 Kd7 *",
        b"1. e4 *",
        b'[FEN "4k3/8/8/8/8/8/4P3/4K3 w"] 1. e4 *',
    ]
    assert copy_games([SAMPLE.read_bytes() * 1000, *others, SAMPLE], out, unique=True) == 8
    texts = [game.text for game in read_games([SAMPLE, *others[1:]])]
    assert [game.text for game in read_games(out)] == texts


@pytest.mark.parametrize(
    ("strip", "text"),
    [
        ("comments", "1. e4! $14 (1. d4? d5 (1... f5) +-) 1... e5 2. Nf3 N\nNc6 *"),
        (["nags"], "{a} 1. e4 {b} (1. d4 {c} d5 (1... f5)) 1... e5 2. Nf3 ; d\n2... Nc6 * {e}"),
        ({"variations"}, "{a} 1. e4! $14 {b} 1... e5 2. Nf3 N ; d\n2... Nc6 * {e}"),
        (iter(["comments", "nags", "variations"]), "1. e4 e5 2. Nf3\nNc6 *"),
    ],
)
def test_strip(strip, text, out):
    tags = '[Event "{not} (these) $1!"]\n\n'
    moves = "{a} 1. e4! $14 {b} (1. d4? {c} d5 (1... f5) +-) 1... e5 2. Nf3 N ; d\n2... Nc6 * {e}"
    copy_games((tags + moves).encode(), out, strip=strip)
    assert out.read_text() == f"{tags}{text}\n\n"


@pytest.mark.filterwarnings("ignore::pieceworks.PieceworksWarning")
@pytest.mark.parametrize("name", ["annotated_informant_d00", "annotated_linares2002"])
@pytest.mark.parametrize("strip", ["comments", "nags", "variations"])
def test_strip_takes_nothing_else(name, strip, out):
    def parts(game):
        lines = [[line.moves for line in lines] for lines in game.variations]
        return {
            "": (game.headers, game.moves),
            "comments": game.comments,
            "nags": game.nags,
            "variations": lines,
        }

    path = shared(f"pgn/{name}.pgn")
    copy_games(path, out, strip=strip)
    for found, game in zip(read_games(out, errors="raise"), read_games(path), strict=True):
        found, expected = parts(found), parts(game)
        assert not any(found.pop(strip)) and expected.pop(strip) is not None
        assert found == expected


def test_outputs(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert copy_games(SAMPLE, "~/a.pgn.gz", where=Filter(result="0-1")) == 1
    assert gzip.decompress((tmp_path / "a.pgn.gz").read_bytes()).count(b"[Event") == 1
    for call in [
        lambda: copy_games(tmp_path / "a.pgn.gz", "~/a.pgn.gz"),
        lambda: copy_games(SAMPLE, "~/a.parquet"),
        lambda: copy_games(SAMPLE, "~/b.pgn", strip=["clocks"]),
        lambda: scan_games(SAMPLE).to_csv("~/b.pgn"),
        lambda: scan_games(SAMPLE).head(-1),
    ]:
        with pytest.raises(PieceworksError):
            call()
    assert [path.name for path in tmp_path.iterdir()] == ["a.pgn.gz"]


def test_head():
    class Endless(io.RawIOBase):
        reads = 0

        def read(self, size):
            self.reads += size > 0
            return b'[Event "x"]\n\n1. e4 e5 *\n\n' * (size // 25)

    for threads in (1, 4):
        assert scan_moves(source := Endless(), threads=threads).head(5).to_arrow().num_rows == 5
        assert source.reads < 4
    lazy = scan_moves(SAMPLE)
    assert lazy.head(9).head(10**30).to_arrow().equals(lazy.to_arrow()[:9])
    assert (lazy.head(0).to_polars().shape, lazy.head(999).to_pandas().shape) == ((0, 6), (207, 6))
    assert scan_games(b"1. e4 * 1. e5 *", errors="raise").head(1).to_arrow().num_rows == 1
    with pytest.warns(PieceworksWarning, match="1 bad game"):
        scan_games(b"1. e5 * 1. e4 *").head(1).to_arrow()


def test_csv_holds_the_table(tmp_path):
    path = shared("lichess/analysed.pgn")
    names = [
        "game",
        "date",
        "datetime",
        "clock",
        "eval_cp",
        "key",
        "is_check",
        "comment",
        "accuracy",
    ]
    lazy = scan_moves(path, columns=names)
    assert lazy.to_csv(tmp_path / "a.csv") == lazy.to_csv(tmp_path / "a.csv.gz") == 7885
    expected = lazy.to_polars()
    assert pl.read_csv(tmp_path / "a.csv", schema=expected.schema).equals(expected)
    assert pd.read_csv(tmp_path / "a.csv.gz").equals(pd.read_csv(tmp_path / "a.csv"))
    assert scan_games(b"1. e4 * 1. d4 *", columns="white").to_csv(tmp_path / "a.csv") == 2
    assert len(pd.read_csv(tmp_path / "a.csv")) == 2


@pytest.mark.parametrize("start", ["=", "+", "-", "@", " ="])
def test_csv_runs_no_formula(start, tmp_path):
    text = f'[White "{start}1;\\"é"] 1. e4 {{{start}SUM(A1),\n}} {{[%eval -1]}} *'
    names = ["white", "comment", "eval_cp", "moves", "tags"]
    scan_moves(text.encode(), columns=names).to_csv(tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="", encoding="utf-8") as file:
        [row] = csv.DictReader(file)
    assert (row["white"], row["eval_cp"], row["moves"]) == (f"'{start}1;\"é", "-100", "e2e4")
    assert row["comment"].startswith(f"'{start.strip()}SUM(A1),")
    assert json.loads(row["tags"]) == {"White": f'{start}1;"é'}


@pytest.mark.parametrize(
    ("flags", "count"),
    [
        ([], 8),
        (["--unique", "--strip", "comments,nags", "--strip", "variations"], 4),
        (["--white", "byrne, donald", "--variant", "standard"], 2),
        (["--black", "nobody"], 0),
        (["--games", "1,2", "--games", "4"], 3),
        (["--min-plies", "80"], 2),
        (["--position", "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -"], 6),
        (["--pieces", "c1=K,c2=r", "--pieces", "d2=-"], 2),
        (["--pieces", "c8=k,c7=R,d7=-", "--mirrored"], 2),
        (["--material", "KQNP*vKRBBNP*"], 2),
    ],
)
def test_the_filter_command(flags, count, out):
    done = cli("filter", SAMPLE, SAMPLE, out, *flags)
    assert (done.stdout, done.stderr) == ("", f"wrote {count} games to {out}\n")
    assert len([*read_games(out)]) == count


def test_commands_read_tables_and_write_csv(tmp_path, out):
    done = cli(
        "convert", SAMPLE, tmp_path / "a.csv", "--columns", "white,sans", "--min-plies", "40"
    )
    assert done.stderr.startswith("wrote 3 rows")
    assert cli("filter", tmp_path / "a.csv", out, "--moves", "sans").stderr.startswith(
        "wrote 3 games"
    )


def test_filter_never_takes_an_input_for_its_output(tmp_path):
    (other := tmp_path / "b.pgn").write_text("1. e4 *")
    for args in ([other, other], [SAMPLE, SAMPLE, other], [SAMPLE, other]):
        done = cli("filter", *args, cwd=tmp_path)
        assert (done.returncode, done.stderr[:12]) == (1, "pieceworks: ")
    assert (other.read_text(), len([*tmp_path.iterdir()])) == ("1. e4 *", 1)
    assert cli("filter", SAMPLE, SAMPLE, other, "--force").returncode == 0
