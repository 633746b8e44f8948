"""Large tables, filters, archives and edits: under a cap, and for how the work grows."""

import pytest
from instructions_support import superlinear
from limits_support import capped, linux_only
from pieceworks import LimitError
from pieceworks.pgn import Game, from_table, scan_games

pytestmark = pytest.mark.filterwarnings("ignore::pieceworks.PieceworksWarning")

SETUP = """
import io, os, zipfile
count = lambda table: table.to_csv(os.devnull)
games = lambda data, **how: pgn.scan_games(data, columns="plies", threads=1, **how)
rows = lambda data: count(games(pgn.from_table(data, moves="m")))
def zipped(megabytes):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as z:
        z.writestr("a.pgn", b"{" + b"x" * (megabytes << 20))
    return file.getvalue()
def outcome(call):
    try:
        return call()
    except PieceworksError as error:
        return "limit" in str(error)
"""


@linux_only
def test_huge_input_under_a_cap():
    calls = {
        "rows(bomb(b'm\\n\"', b'x'))": True,
        "rows(bomb(b'm\\n', b'x'))": True,
        "rows(b'm' + b',' * 10**7)": True,
        "rows(b'm' + b',a' * 1000)": True,
        "count(games(zipped(40), errors='raise'))": True,
        "Game().root.add_line('{' + 'x' * (17 << 20) + '}')": True,
        "setattr(Game().root.add('e4'), 'nags', iter(int, 1))": True,
        "rows(b'{\"m\": \"' + b' ' * (33 << 20) + b'\"}')": True,
        "rows(b'{\"m\": \"\"%s}' % b''.join(b', \"%d\": 1' % n for n in range(10**6)))": 1,
        "Filter(line='Nf3 * ' * 10**6, mirrored=True)": True,
        "count(scan_positions(['8/' * 10**7], threads=1))": 1,
        "count(games(b'1. e4 *', where=Filter(material='K' * 10**6 + 'vK')))": 0,
        "count(games(b'1. e4 *', where=Filter(position=[STARTING_FEN] * 10**4)))": 1,
    }
    setup = SETUP + "from pieceworks.pgn import Filter, Game, scan_positions"
    every = ", ".join(f"outcome(lambda: {call})" for call in calls)
    assert capped(f"[{every}]", setup) == str([*calls.values()])


@linux_only
def test_a_long_value_that_many_rows_share():
    setup = """
import pyarrow as pa
shared = pa.DictionaryArray.from_arrays([0] * 7000, ["{" + "x" * 10**5 + "} e4"])
"""
    assert capped("rows(pa.table({'m': shared}))", SETUP + setup) == "7000"


@linux_only
def test_a_huge_cell_is_a_bad_game_whose_text_is_cut():
    setup = """
import pyarrow as pa
def texts(name, value):
    source = pgn.from_table(pa.table({name: [value * 10**8]}), moves=name)
    [row] = pgn.scan_games(source, columns=["text", "error"], threads=1).to_arrow().to_pylist()
    return len(row["text"]) >> 20, "limit of 16 MiB" in row["error"]
"""
    assert capped("texts('packed', b'1'), texts('m', b'x')", setup, 900) == "(32, True) (16, True)"


def count(source, **options):
    return scan_games(source, columns="plies", threads=1, **options).to_arrow().num_rows


def test_the_most_columns():
    def csv(columns):
        return (
            ",".join(["fen", *map(str, range(1, columns))]) + "\ne4" + ",x" * (columns - 1)
        ).encode()

    assert count(from_table(csv(1000), moves="fen"), errors="raise") == 1
    with pytest.raises(LimitError, match=r"1001 columns, which is past the limit of 1000$"):
        from_table(csv(1001), moves="fen")
    with pytest.raises(LimitError, match="past the limit of 10000"):
        from_table(csv(10_001), moves="fen")


def test_the_tags_that_the_writer_adds_count_towards_the_limit():
    game = Game({"FEN": "k7/8/8/8/8/8/8/K7 w - - 0 1"})
    game.headers |= {f"T{number}": "" for number in range(1000 - len(game.headers))}
    assert "SetUp" not in game.headers
    with pytest.raises(LimitError, match="1000 tags"):
        game.pgn()


GROWING = """
import io, os, sys, warnings, zipfile
sys.modules.update(numpy=None, pandas=None)  # pyarrow would import them, which is slow in Valgrind
import pyarrow as pa
from pieceworks import STARTING_FEN, LimitError
from pieceworks.pgn import *
warnings.simplefilter("ignore")

def count(source, **options):
    return scan_games(source, columns="plies", threads=1, **options).to_csv(os.devnull)

def work_arrow_rows(size):
    assert count(from_table(pa.table({"m": pa.repeat("e4 e5", size)}), moves="m")) == size

def work_csv_rows(size):
    assert count(from_table(b"m,White\\n" + b'e4 e5,"a,b"\\n' * size, moves="m")) == size

def work_tags_in_one_row(size):
    tags = pa.array([[(f"T{n}", "x") for n in range(size)]], pa.map_(pa.string(), pa.string()))
    assert count(from_table(pa.table({"m": ["e4"], "tags": tags}), moves="m")) == 1

def work_json_rows(size):
    assert count(from_table(b'{"m": "e4", "clock": {"initial": 1}}\\n' * size, moves="m")) == size

def work_nested_json(size):
    row = b'{"m": "e4", "players": %s1%s}' % (b'{"white": ' * size, b"}" * size)
    assert count(from_table(row, moves="m")) == 1

def work_packed(size):
    table = scan_games(b"Nf3 Nf6 Ng1 Ng8 " * size, columns="packed", threads=1)
    assert count(from_table(table, moves="packed"), where=Filter(pieces={"e4": "Q"})) == 0

def work_an_engines_comments(size):
    text = b"e4 {d=1, %s} e5 {+0,10/7 %s} *" % (b"tl=5, " * size, b"1,5" * size)
    scan_moves(text, columns=["clock", "depth", "eval_cp"], threads=1).to_csv(os.devnull)

def work_stars_in_a_line(size):
    assert count(b"Nf3 Nf6 Ng1 Ng8 " * size, where=Filter(line="Nf3 * " * size)) == 1

def work_positions(size):
    assert scan_positions([STARTING_FEN] * size, threads=1).to_csv(os.devnull) == size

def work_as_many_names_as_games(size):
    names = [f"player {number}" for number in range(size)]
    text = "".join(f'[White "{name}"] *\\n' for name in names).encode()
    where = Filter(player=names, tags={"White": names}, games=range(1, size + 1))
    assert count(text, where=where) == size

def work_members_of_an_archive(size):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for number in range(size // 4):
            archive.writestr(f"{number}.pgn", "1. e4 *")
    assert count(file.getvalue()) == size // 4

def work_stripping(size):
    text = b"1. e4 " + b"{a} $1 (1. d4) " * size + b"*"
    assert copy_games(text, os.devnull, strip=["comments", "variations"], threads=1) == 1

def work_commands_that_never_close(size):
    node = Game().root.add("e4")
    node.comment = "[%clk " * 10 * size
    node.clock = 1
    assert node.clock == 1 and node.comment.count("[%clk") == 10 * size + 1

def work_merging(size):
    one, other = Game(), Game()
    for game, first in [(one, 0), (other, size)]:
        game.root.add_line("Nf3 Nf6 Ng1 Ng8 " * (size // 20)).nags = range(first, first + 5 * size)
    one.merge(other)
    assert len(one.nags[-1]) == 6 * size

def work_tags_to_respell(size):
    game = Game()
    game.headers |= {f"tag {number}": "" for number in range(3 * size)}
    try:
        game.pgn()
    except LimitError:
        return
    raise AssertionError("too many tags were written")
"""


def test_the_work_is_linear():
    assert superlinear(GROWING, 400) == {}
