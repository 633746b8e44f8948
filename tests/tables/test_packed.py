"""The column `packed`: what it holds, that it reads back, and that damage is seen."""

import itertools
import json
import random
import struct
import zlib

import duckdb
import pyarrow as pa
import pytest
from pgn_support import columns, read, warned_by
from pieceworks import Board, PgnError, PieceKind, PieceworksError, Rules, Strategy, ml
from pieceworks.pgn import (
    Filter,
    Game,
    copy_games,
    from_table,
    read_games,
    scan_games,
    scan_moves,
    shards,
    write_games,
)
from support import GOLDEN, random_game, shared

MONTH = "pgn/lichess_db_2025-05_clk_eval.pgn"
GAMES = """chess crazyhouse atomic antichess horde kingofthehill threecheck racingkings gardner
    losalamos shatranj capablanca gothic grand makruk extinction xiangqi minixiangqi"""
CAMEL = Rules(PieceKind("camel", "n", Strategy.from_betza("C")))


def pack(source, **options):
    return columns(source, "packed", **options)["packed"]


def stored(*values, **others):
    table = pa.table({"packed": pa.array(values, pa.binary()), **others})
    return from_table(table, moves="packed")


def lines(source, **options):
    games = read_games(source, errors="raise", **options)
    return [(game.board(0).rules, game.board(0).fen(), [*game.moves]) for game in games]


def played(seed, fen=None, rules=None, plies=200):
    board = Board(fen, rules=rules) if fen else Board(rules=rules)
    for _ in random_game(board, random.Random(seed), plies):
        pass
    return Game.from_board(board)


def sealed(value):
    """With the checksum that its other bytes need."""
    return value[:1] + struct.pack("<I", zlib.crc32(value[5:])) + value[5:]


@pytest.mark.parametrize("rules", [*GAMES.split(), pytest.param(CAMEL, id="camel")])
def test_any_rules_read_back(rules):
    games = [played(seed, rules=rules) for seed in range(6)]
    games.append(played(6, games[0].board(len(games[0].moves) - 1).fen(), rules))
    assert lines(stored(*pack(games, rules="all")), rules="all") == lines(games, rules="all")


def test_rules_whose_start_has_a_king_under_attack_read_back():
    rules = Rules(PieceKind("camelrider", "p", Strategy.from_betza("CC")))
    game = Game.from_board(Board(rules=rules, validate=False))
    for source in (stored(*pack(game, rules="all")), game.pgn().encode()):
        assert lines(source, rules="all") == [(rules, Board().fen(), [])]


def test_chess960_and_passes_read_back():
    text = """[Variant "Chess960"] [FEN "rk4r1/3p2p1/8/8/8/8/8/RK4R1 w GAga -"] 1. O-O-O O-O *
    [Event "?"] 1. e4 -- 2. d4 *
    [Event "?"] *"""
    assert lines(stored(*pack(text))) == lines(text.encode())


def test_the_size_is_a_head_and_two_bytes_a_move():
    table = columns(shared(MONTH), "packed", "plies")
    assert [*map(len, table["packed"])] == [24 + 2 * plies for plies in table["plies"]]


def test_a_game_that_was_cut_short_has_none():
    assert [value is None for value in pack("1. e4 e5 2. Ke3 *\n\n1. e4 *")] == [True, False]


@pytest.mark.parametrize("way", ["parquet", "csv", "duckdb", "polars", "pandas", "shards"])
def test_real_games_come_back_by_any_way(way, tmp_path):
    table = scan_games(shared(MONTH), columns=["tags", "packed"])
    path = tmp_path / ("games.csv" if way == "csv" else "games.parquet")
    (table.to_csv if way == "csv" else table.to_parquet)(path)
    made = {
        "duckdb": lambda: duckdb.read_parquet(str(path)),
        "polars": table.to_polars,
        "pandas": table.to_pandas,
    }
    source = from_table(made.get(way, lambda: path)(), moves="packed")
    source = shards(source) if way == "shards" else source
    names = ["game", "white", "result", "date", "white_elo", "sans", "final_fen", "moves_hash"]
    assert columns(source, *names, "packed") == columns(shared(MONTH), *names, "packed")


def test_every_reader_takes_it(tmp_path):
    table = scan_games(shared(MONTH), columns=["tags", "packed"]).to_arrow()
    sources = from_table(table, moves="packed"), shared(MONTH)
    ours, theirs = (scan_moves(one, columns=["game", "san", "fen"]).to_arrow() for one in sources)
    assert ours == theirs
    copy_games(sources[0], tmp_path / "copy.pgn")
    for source in (sources[0], tmp_path / "copy.pgn"):
        assert lines(source) == lines(sources[1])
        assert columns(source, "white", "result") == columns(sources[1], "white", "result")
    ours, theirs = (next(iter(ml.batches(one, 500, shuffle=0))) for one in sources)
    assert (ours["planes"] == theirs["planes"]).all() and (ours["action"] == theirs["action"]).all()


def test_it_is_no_tag_when_other_moves_are_read():
    table = scan_games(b'[White "Ann"] 1. e4 *', columns=["white", "sans", "packed"]).to_arrow()
    assert columns(from_table(table, moves="sans"), "tags") == {"tags": [[("White", "Ann")]]}


def test_its_start_outranks_the_row():
    [value] = pack("1. e4 *")
    [(_, fen, _)] = lines(stored(value, FEN=["7k/8/8/8/8/8/4P3/K7 w - - 0 1"]))
    assert fen == Board().fen()


def test_its_rules_outrank_the_row():
    source = stored(*pack("1. e4 d5 2. exd5 Qxd5 *"), Variant=["Atomic"])
    assert columns(source, "variant", "plies", rules="all") == {"variant": [None], "plies": [4]}


SHUFFLED = '[FEN "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1"]'


@pytest.mark.parametrize("kept", ["tags", "variant"])
@pytest.mark.parametrize(
    "tags",
    [
        f'[Variant "fischerandom"] {SHUFFLED}',
        '[Variant "From Position"] [FEN "4k3/8/8/8/8/8/4P3/4K3 w - -"]',
        '[Variant "three-check"]',
        '[Variant "Standard"]',
    ],
)
def test_tags_that_agree_with_it_stay_as_written(tags, kept):
    text = f"{tags} 1. e4 *".encode()
    table = scan_games(text, columns=[kept, "packed"], rules="all").to_arrow()
    found = columns(from_table(table, moves="packed"), kept, "final_fen", rules="all")
    assert found == columns(text, kept, "final_fen", rules="all")


def test_a_variant_is_copied_without_its_rules(tmp_path):
    games = [played(1, rules=rules, plies=40) for rules in ("crazyhouse", "xiangqi", CAMEL)]
    source = stored(*pack(games, rules="all"))
    warned_by(lambda: copy_games(source, tmp_path / "copy.pgn"))
    warned_by(lambda: write_games(tmp_path / "written.pgn", read_games(source)))
    for name in ("copy.pgn", "written.pgn"):
        assert lines(tmp_path / name, rules="all") == lines(games, rules="all")


def test_a_year_and_a_speed_serve_filters_without_their_tags():
    text = b'[Date "1967.??.??"] [TimeControl "180+0"] 1. e4 *'
    table = scan_games(text, columns=["date", "year", "speed", "packed"]).to_arrow()
    where = Filter(until="1970", speed="blitz")
    found = columns(from_table(table, moves="packed"), "year", "speed", where=where)
    assert found == {"year": [1967], "speed": ["blitz"]}


def test_any_damage_is_a_bad_game():
    rng = random.Random(0)
    values = pack([played(1, plies=30), played(2, rules="crazyhouse", plies=30)], rules="all")
    damaged = [None]
    for value in values:
        number = int.from_bytes(value)
        damaged += [(number ^ 1 << bit).to_bytes(len(value)) for bit in range(8 * len(value))]
        damaged += [value[:end] for end in range(len(value))] + [value + b"\0\0", value[1:]]
    damaged += [rng.randbytes(rng.randrange(99)) for _ in range(200)]
    for where in (None, Filter(material="KvK")):
        table = scan_games(stored(*damaged), where=where, rules="all", errors="skip")
        found, [warning] = warned_by(table.to_arrow)
        assert not found and f"{len(damaged)} bad games" in warning


def test_a_sound_checksum_does_not_excuse_an_illegal_move():
    [value] = pack("1. e4 e5 *")
    with pytest.raises(PgnError, match="illegal at ply 3"):
        lines(stored(sealed(value + value[-4:-2])))
    values = [sealed(value + struct.pack("<H", word)) for word in range(1 << 16)]
    games, _ = read(stored(*values), errors="skip")
    legal = Board().after("e4").after("e5").legal_moves
    assert sorted(str(game.moves[2]) for game in games) == sorted(["0000", *map(str, legal)])


def test_csv_from_other_programs_is_read_or_explained(tmp_path):
    games = [played(seed, plies=10 * seed) for seed in range(20)]
    table, path = scan_games(games, columns="packed").to_arrow(), tmp_path / "games.csv"
    source = duckdb.from_arrow(table)
    source.select("hex(packed) as packed").to_csv(str(path))
    assert lines(from_table(path, moves="packed")) == lines(games)
    for write in (source.to_csv, table.to_pandas().to_csv):
        write(str(path))
        errors, _ = warned_by(lambda: columns(from_table(path, moves="packed"), "error")["error"])
        assert len(errors) == 20 and all("save it as hexadecimal" in error for error in errors)


def test_a_later_version_is_named():
    [value] = pack("1. e4 *")
    with pytest.raises(PgnError, match="later version"):
        lines(stored(b"\2" + value[1:]))


@pytest.mark.parametrize("seed", range(8))
def test_a_search_passes_over_no_game_that_matches(seed):
    """Random games promote, and lose their pawns in every order."""
    games = [played(100 * seed + number, plies=300) for number in range(12)]
    games += [played(seed, rules="crazyhouse"), played(seed, "4k3/pp6/8/8/8/8/PP6/4K3 w - - 0 1")]
    source, rng = stored(*pack(games, rules="all")), random.Random(seed)
    moves = scan_moves(games[:12], columns=["fen", "material_signature"]).to_arrow().to_pylist()
    for row in rng.sample(moves, 6):
        for condition in ({"position": row["fen"]}, {"material": row["material_signature"]}):
            options = {"where": Filter(**condition, mirrored=rng.random() < 0.5), "rules": "all"}
            found = columns(source, "game", "match_ply", **options)
            assert found["game"] and found == columns(games, "game", "match_ply", **options)


@pytest.mark.parametrize("matches", [0, 1, 31, 32, 33, 64, 99, 100])
def test_rows_that_are_passed_over_are_counted_and_keep_their_tags(matches):
    king, queen = pack(b"1. e4 *\n\n1. d4 *")
    chosen = sorted(random.Random(matches).sample(range(100), matches))
    values = [king if row in chosen else queen for row in range(100)]
    part = pa.table({"packed": values, "white": [f"player {row}" for row in range(100)]})
    source = from_table(pa.concat_tables([part, part]), moves="packed")
    found = columns(source, "game", "white", where=Filter(position=Board().after("e4")))
    assert found["game"] == [first + row for first in (1, 101) for row in chosen]
    assert found["white"] == [f"player {row}" for row in chosen] * 2


def test_version_1_means_the_same():
    golden = json.loads((GOLDEN / "packed_v1.json").read_text())
    source = stored(*(bytes.fromhex(game["packed"]) for game in golden))
    found = columns(source, "moves", "final_fen", "packed", rules="all", errors="raise")
    assert [" ".join(moves) for moves in found["moves"]] == [game["moves"] for game in golden]
    assert found["final_fen"] == [game["final_fen"] for game in golden]
    assert [value.hex() for value in found["packed"]] == [game["packed"] for game in golden]


@pytest.mark.parametrize("is_file", [False, True])
def test_each_column_is_the_same_alone_as_beside_the_tags(is_file, tmp_path):
    """A column that needs no tags is made without reading them."""
    games = [*itertools.islice(read_games(shared(MONTH)), 30), played(1, rules="atomic")]
    table = scan_games(games, columns=["tags", "packed"], rules="all")
    table.to_parquet(path := tmp_path / "games.parquet")
    source = from_table(path if is_file else table.to_arrow(), moves="packed")
    with pytest.raises(PieceworksError, match="It has: ") as unknown:
        scan_moves(source, columns="?")
    names = str(unknown.value).split("It has: ")[1].split(", ")[:-1]
    assert len(names) > 80
    together = scan_moves(source, columns=names, rules="all").to_arrow()
    for name in names:
        assert scan_moves(source, columns=name, rules="all").to_arrow()[0] == together[name], name


@pytest.mark.parametrize(
    "condition",
    [
        {"min_elo": 1500},
        {"max_elo": 1500},
        {"player": "player00002"},
        {"white": "player00002"},
        {"black": "player00003"},
        {"player_contains": "0001"},
        {"result": "1-0"},
        {"eco": "C"},
        {"speed": "blitz"},
        {"since": "2020"},
        {"until": "2030"},
        {"tags": {"Termination": "Normal"}},
    ],
)
def test_a_filter_has_the_tags_that_no_column_needs(condition, tmp_path):
    scan_games(shared(MONTH), columns=["tags", "packed"]).to_parquet(path := tmp_path / "a.parquet")
    found = columns(from_table(path, moves="packed"), "game", where=Filter(**condition))
    assert found["game"] and found == columns(shared(MONTH), "game", where=Filter(**condition))


def test_a_game_that_has_no_packed_form_keeps_its_error(tmp_path):
    table = scan_games(b"1. e4 e5 2. Ke3 *", columns=["white", "error", "packed"])
    warned_by(lambda: table.to_parquet(tmp_path / "games.parquet"))
    with pytest.raises(PgnError, match=r"was a bad game.*Ke3"):
        columns(from_table(tmp_path / "games.parquet", moves="packed"), "plies", errors="raise")


def test_more_tags_than_a_game_may_have_are_damage():
    [value] = pack("1. e4 *")
    tags = b"A\0b\0" * 1001
    with pytest.raises(PgnError, match="damaged"):
        lines(stored(sealed(value[:20] + struct.pack("<I", len(tags)) + tags + value[24:])))
