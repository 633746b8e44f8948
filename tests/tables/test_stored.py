"""What users store of games and tables. `tables_v1.json` is never regenerated."""

import base64
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pieceworks import STARTING_FEN, Board, PieceKind, PieceworksError, Rules, Strategy
from pieceworks.pgn import (
    Filter,
    Game,
    from_table,
    read_games,
    scan_games,
    scan_moves,
    scan_positions,
    shards,
)
from support import GOLDEN, unpickle

STORED = json.loads((GOLDEN / "tables_v1.json").read_text(encoding="utf-8"))
GAMES = b"""[White "=Ann"] [WhiteElo "2100"] [BlackElo "1900"] [WhiteRatingDiff "+4"]
[UTCDate "2024.02.29"] [UTCTime "01:02:03"] [TimeControl "60+1"]
1. f3? {[%eval -0.5] [%clk 0:01:00]} e5 {[%eval -0.6] [%clk 0:01:00]}
2. g4?? {[%eval #-1] [%clk 0:00:55]} Qh4# {[%clk 0:00:58.5]} 0-1
[Variant "Crazyhouse"] 1. e4 d5 2. exd5 Qxd5 3. @e4 *
"""
COLUMNS = {
    "games": "tags year datetime speed white_rating_diff black_rating_diff opening_eco "
    "opening_name sans moves_hash white_acpl black_acpl match_ply notices text",
    "moves": "color move_number mover_elo opponent_elo clock_before time_spent eval_cp_before "
    "mate_before fen_after key_after material_signature is_checkmate nags phase judgement",
    "positions": "fen color material legal_move_count is_check is_checkmate error key "
    "material_signature legal_moves",
}
pytestmark = pytest.mark.filterwarnings("ignore:1 bad position")


def table(name):
    columns = COLUMNS[name].split()
    if name == "positions":
        return scan_positions(["7k/8/8/8/8/8/8/KR6 b - - 0 1", None], columns=columns)
    scan = scan_games if name == "games" else scan_moves
    return scan(GAMES, columns=columns, rules="all", where=Filter(pieces={"d8": None}))


def full_filter():
    return Filter(
        white="Ann",
        black=["Bo"],
        variant="atomic",
        games=[3, 1],
        min_plies=2,
        position=[STARTING_FEN, Board(rules="atomic")],
        pieces={"e4": "P", "e2": None},
        material="KR+vK",
        mirrored=True,
    )


def custom_game():
    rules = Rules(PieceKind("amazon", "q", Strategy.from_betza("QN"), value=12), name="Amazon")
    game = Game({"White": 'A "B"'}, board=Board(rules=rules))
    game.root.add_line("1. Qc3! (1. e4) e5").comment = "a } b"
    return game


@pytest.mark.parametrize("name", COLUMNS)
def test_columns_and_csv(name, tmp_path):
    table(name).to_csv(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().decode() == STORED[name]["csv"]
    schema = pa.schema(table(name))
    assert [str(kind) for kind in schema.types] == STORED[name]["types"]
    assert schema.metadata == {b"pieceworks.format": b"1", b"pieceworks.table": name.encode()}


def test_a_filter_with_the_conditions_on_moves():
    assert unpickle(STORED["filter"]) == full_filter()


def test_a_game_that_defines_its_rules():
    game = custom_game()
    assert game.pgn() == STORED["pgn"]
    assert (
        [*read_games(STORED["pgn"].encode(), rules="all")] == [game] == [unpickle(STORED["game"])]
    )


def test_a_table_source_and_its_shard(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.parquet").write_bytes(base64.b64decode(STORED["parquet"]))
    assert pq.read_table("a.parquet")["m"].to_pylist() == ["e4", "d4 d5"]
    for name, expected in [("source", [(1, 1), (2, 2)]), ("shard", [(2, 2)])]:
        assert [
            (game.id, len(game.moves)) for game in read_games(unpickle(STORED[name]))
        ] == expected
    source = from_table("a.parquet", moves="m")
    for value in (source, shards(source)[0]):
        restore, state = value.__reduce__()
        with pytest.raises(PieceworksError, match="upgrade"):
            restore(2, *state[1:])
