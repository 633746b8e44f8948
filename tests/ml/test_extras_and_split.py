"""`batches` with `extras`, with `split`, and without a mask."""

import numpy as np
import pytest
from ml_support import in_file_order, joined, random_pgn, same
from pieceworks import PieceworksError
from pieceworks.ml import batches
from pieceworks.pgn import read_games, scan_games, scan_moves
from support import shared

PGN = random_pgn(games=40, plies=6)
NUMERIC = """clock clock_before time_spent eval_cp eval_cp_before mate mate_before material is_check
is_checkmate legal_move_count move_number mover_elo opponent_elo win_percent accuracy white_elo
base_seconds increment_seconds plies year white_acpl""".split()  # noqa: SIM905


def games_in(source, split, **options):
    stream = batches(source, 64, split=split, actions=None, **options)
    return {game for batch in stream for game in batch["game"].tolist()}


def test_extras_are_the_tables_columns_however_rows_are_shuffled():
    path, hashes = shared("pgn/lichess_db_2025-05_clk_eval.pgn"), ["key", "moves_hash"]
    rows = joined(batches(path, 999, actions=None, extras=NUMERIC + hashes, shuffle=500, seed=1))
    rows = dict(zip(rows, in_file_order(rows), strict=True))
    table = scan_moves(path, columns=NUMERIC + hashes).to_arrow()
    for name in NUMERIC:
        expected = np.array(table[name].to_pylist(), np.float32)
        assert same([rows[name]], [expected]) and not np.isnan(expected).all(), name
    assert np.isnan(rows["eval_cp_before"]).any()
    assert same([rows[name] for name in hashes], [table[name].to_numpy() for name in hashes])


def test_extras_keep_their_rows_past_what_is_left_out():
    pgn = b"1. e5 *\n\n*\n\n1. e4 {[%eval 0.1]} -- {[%eval 0.2]} 2. d4 {[%eval 0.3]} *"
    with pytest.warns(match="null move"):
        rows = joined(batches(pgn, 9, extras=iter(["eval_cp", "ply"])))
    assert (rows["ply"].tolist(), rows["eval_cp"].tolist()) == ([1, 3], [10, 30])


def test_options_change_nothing_else():
    plain = joined(batches(PGN, 50, shuffle=30))
    assert list(plain) == ["planes", "mask", "action", "value", "elo", "game", "ply"]
    more = joined(batches(PGN, 50, shuffle=30, extras="material", split=(0, 1), actions=None))
    del plain["mask"], more["material"]
    assert list(more) == list(plain) and same(more.values(), plain.values())


def test_a_split_goes_by_the_hash_of_the_moves():
    table = scan_games(PGN, columns=["game", "moves_hash"]).to_arrow().to_pydict()
    for low, high in [(0.0, 0.6), (0.6, 0.8), (0.8, 1.0)]:
        pairs = zip(table["game"], table["moves_hash"], strict=True)
        expected = {game for game, code in pairs if low <= code / 2**64 < high}
        assert games_in(PGN, (low, high)) == expected != set()
        shares = [games_in(PGN, (low, high), worker=(i, 3), threads=2) for i in range(3)]
        assert set.union(*shares) == expected
    assert games_in(PGN, (0.5, 0.5)) == set()


def test_duplicates_fall_on_one_side_whatever_their_tags_and_place():
    games = list(read_games(PGN))[::-1]
    for game in games:
        game.headers["White"], game.root.children[0].comment = "Somebody else", "again"
    again = "\n\n".join(map(str, games)).encode()
    assert {41 - game for game in games_in(again, (0, 0.5))} == games_in(PGN, (0, 0.5))


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"extras": ["san"]}, PieceworksError, "numeric.*'san'"),
        ({"extras": ["clok"]}, PieceworksError, "extras: .*'clok'"),
        ({"extras": [1]}, TypeError, "names of columns"),
        ({"split": 0.9}, TypeError, "pair"),
        ({"split": (0.9, 0.1)}, PieceworksError, "split"),
        ({"split": (0, 90)}, PieceworksError, "split"),
        ({"split": (0, float("nan"))}, PieceworksError, "split"),
    ],
)
def test_bad_options_fail_at_once(options, error, words):
    with pytest.raises(error, match=words):
        batches(PGN, 8, **options)
