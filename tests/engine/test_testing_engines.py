"""Matches as engine authors run them: SPRT, adjudication, limits for each player, and a file."""

import pickle
import random

import pytest
from engine_support import commands, scripted
from pieceworks import Board, PieceworksError
from pieceworks.engine import Engine, match
from pieceworks.engine._adjudication import Adjudicator
from pieceworks.engine._sprt import BOUND, Sprt
from pieceworks.pgn import read_games

QUEEN_UP = "4k3/pppp4/8/8/8/8/PPPP4/3QK3 w - - 0 1"


def first(board):
    return min(board.legal_moves, key=str)


@pytest.mark.parametrize(
    ("counts", "bounds", "llr"),
    [
        ((365, 16618, 36229, 16974, 390), (0, 2), 2.25),
        ((127, 4883, 10712, 5150, 104), (-1.75, 0.25), 3.01),
    ],
)
def test_the_llr_is_that_of_fastchess(counts, bounds, llr):
    assert Sprt(*bounds).llr(counts) == pytest.approx(llr, abs=0.01)


def test_the_llr_of_extreme_results():
    for elo in (1, 100, 1000):
        test = Sprt(0, elo)
        assert test.llr([0, 0, 0, 0, 9]) > 0 > test.llr([9, 0, 0, 0, 0])
        assert test.llr([0, 0, 9, 0, 0]) < 0


def test_equal_players_seldom_pass():
    rng = random.Random(0)
    passed = 0
    for _ in range(30):
        counts = [0] * 5
        while abs(llr := Sprt(0, 150).llr(counts)) < BOUND:
            counts[rng.choices(range(5), [1, 4, 6, 4, 1])[0]] += 1
        passed += llr > 0
    assert passed <= 4


def test_sprt_stops_at_the_first_pair_that_decides():
    strong, weak = (Engine(), {"nodes": 600}), (Engine(), {"nodes": 10})
    options = {"rules": "losalamos", "sprt": (0, 200), "resign": True}
    result = match(strong, weak, 1000, **options)
    played = len(result.games)
    assert (result.verdict, played % 2) == ("H1", 0) and played < 60 and result.llr >= BOUND
    assert "H1" in repr(result) and pickle.loads(pickle.dumps(result)).llr == result.llr
    short = match(strong, weak, played - 1, threads=1, **options)
    assert short.verdict is None and 0 < short.llr < BOUND
    assert match(weak, strong, 1000, **options).verdict == "H0"
    plain = match(first, first, 2, max_plies=2)
    assert (plain.llr, plain.verdict) == (None, None)


def test_repeated_pairs_decide_nothing():
    engine = Engine(), {"nodes": 300}
    result = match(engine, first, 40, openings=Board(rules="losalamos"), sprt=(0, 200))
    assert (result.wins, result.verdict) == (40, None)


def test_resigning():
    result = match(Engine(), Engine(), 2, openings=QUEEN_UP, depth=2, resign=(500, 3))
    assert [(len(game.moves), game.comments[-1]) for game in result.games] == [
        (6, "Black resigns.")
    ] * 2
    assert (result.white_score, result.terminations) == (1, {"adjudication": 2})
    # A function gives no score, so it never resigns.
    result = match(Engine(), first, 2, openings=QUEEN_UP, depth=2, resign=True)
    assert result.terminations == {"checkmate": 1, "adjudication": 1}


def test_both_sides_must_agree():
    judge = Adjudicator.of((500, 2), (10, 2, 1))
    assert judge.ruling(Board(), [-600, 600, -600]) == ("1-0", "Black resigns.")
    assert judge.ruling(Board(), [-600, 100, -600]) is None
    assert judge.ruling(Board(), [-400, 600, -600]) is None
    assert judge.ruling(Board(), [0, 10, -10, 5])[0] == "1/2-1/2"
    assert judge.ruling(Board(), [0, 11, -10, 5]) is judge.ruling(Board(), [0, None, 0, 0]) is None


def test_drawing():
    (game,) = match(Engine(), Engine(), 1, openings=Board(), depth=2, draw=(500, 2, 7)).games
    assert (game.result, len(game.moves)) == ("1/2-1/2", 12)


def test_each_player_has_its_own_limits(tmp_path):
    logs = [tmp_path / name for name in "ab"]
    a, b = (
        scripted(log=log, go=[f"bestmove {m}"])
        for log, m in zip(logs, ["e2e4", "e7e5"], strict=True)
    )
    (game,) = match((a, {"depth": 4}), b, 1, openings=Board(), clock=600, max_plies=2).games
    asked = [[line for line in commands(log) if line.startswith("go")] for log in logs]
    assert asked == [["go depth 4"], ["go wtime 600000 btime 600000"]]
    assert (game.headers["WhiteTimeControl"], game.headers["BlackTimeControl"]) == ("-", "600+0")
    assert game.clocks[0] is None and 0 < game.clocks[1] <= 600


def test_games_are_written_as_they_end(tmp_path):
    path = tmp_path / "games.pgn"
    saved = []

    def watcher(board):
        saved.append(len(list(read_games(path))) if path.exists() else 0)
        return first(board)

    result = match(watcher, first, 3, max_plies=2, out=path)
    assert saved == [0, 1, 2]
    assert [game.moves for game in read_games(path)] == [game.moves for game in result.games]
    with pytest.raises(FileExistsError, match="overwrite=True"):
        match(first, first, 1, max_plies=2, out=path)
    with pytest.raises(FileExistsError, match="is being read"):
        match(first, first, 1, openings=path, out=path, overwrite=True)
    for options, count in [({"append": True}, 5), ({"overwrite": True}, 2)]:
        match(first, first, 2, max_plies=2, out=path, **options)
        assert len(list(read_games(path))) == count


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"sprt": 5}, TypeError, "two numbers"),
        ({"sprt": (5, 0)}, PieceworksError, "below"),
        ({"sprt": (0, float("nan"))}, PieceworksError, "below"),
        ({"resign": "yes"}, TypeError, "centipawns, moves"),
        ({"resign": -600}, PieceworksError, "at least 1"),
        ({"draw": (10, 0)}, PieceworksError, "moves of draw"),
        ({"a": (first, {"plies": 1})}, PieceworksError, "not 'plies'"),
        ({"a": (first, {"depth": 1})}, PieceworksError, "a function"),
        ({"a": (["no-such-engine"], {"depth": 0})}, PieceworksError, "depth must be"),
    ],
)
def test_what_is_refused(options, error, cause):
    with pytest.raises(error, match=cause):
        match(**{"a": first, "b": first, "games": 2} | options)
