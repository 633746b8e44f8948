"""`match` and `pieceworks match`."""

import itertools
import math
import pickle
import random
import statistics
from types import SimpleNamespace

import pieceworks as pw
import pytest
from engine_support import commands, have_ended, installed, process_ids, scripted
from pieceworks import Board, pgn
from pieceworks.engine import Engine, EngineError, match
from pieceworks.engine import _matches as matches
from pieceworks.engine._rating import rating, result_of
from pieceworks.polyglot import Book
from support import cli, shared

WHITE_MATES = "k7/8/1K6/8/8/8/8/7R w - - 0 1"


def first(board):
    return min(
        board.legal_moves, key=lambda move: (not board.after(move).is_checkmate(), str(move))
    )


def wanderer(board):
    return random.Random(board.fen()).choice(board.legal_moves).uci()


def rated(points):
    """Given the first player's points in each game."""
    value, interval = rating([points[at : at + 2] for at in range(0, len(points), 2)])
    return SimpleNamespace(elo=value, elo_interval=interval)


def elo(score):
    return -400 * math.log10(1 / score - 1)


def test_the_interval_counts_pairs():
    pairs = [(1, 0)] * 30 + [(1, 0.5)] * 12 + [(0.5, 0)] * 5 + [(1, 1)] * 3
    result, scores = rated([one for pair in pairs for one in pair]), [sum(p) / 2 for p in pairs]
    assert result.elo == pytest.approx(elo(statistics.mean(scores)))
    for bound, padded, sign in zip(
        result.elo_interval, ([*scores, 0], [*scores, 1]), (-1, 1), strict=True
    ):
        margin = 1.96 * statistics.stdev(padded) / math.sqrt(51)
        assert bound == pytest.approx(elo(statistics.mean(padded) + sign * margin), abs=0.01)
    sweep, level = rated([1] * 20), rated([1, 0] * 50)
    assert sweep.elo == sweep.elo_interval[1] == math.inf > sweep.elo_interval[0] > 100
    assert level.elo == 0 and -25 < level.elo_interval[0] < 0 < level.elo_interval[1] < 25
    assert rated([0]).elo_interval == (-math.inf, math.inf)


def test_the_interval_holds_the_truth_95_times_in_100():
    rng, held = random.Random(0), 0
    for _ in range(600):
        edges = [rng.choice([-0.35, 0.35]) for _ in range(60)]
        points = [int(rng.random() < 0.6 + side * edge) for edge in edges for side in (1, -1)]
        low, high = rated(points).elo_interval
        held += low < elo(0.6) < high
    assert 0.92 < held / 600 < 0.98


@pytest.mark.parametrize("games", [2, 5, 10, 20, 60, 200])
def test_the_interval_holds_in_short_drawish_and_one_sided_matches(games):
    rng = random.Random(games)
    for draws, wins in itertools.product([0, 0.5, 0.9, 0.97], [0.5, 0.7, 0.97]):
        weights = [(1 - draws) * (1 - wins), draws, (1 - draws) * wins]
        truth, held = elo(weights[1] / 2 + weights[2]), 0
        for _ in range(400):
            low, high = rated(rng.choices([0, 0.5, 1], weights, k=games)).elo_interval
            held += low < truth < high
        assert held >= 0.93 * 400, (draws, wins)


@pytest.mark.parametrize("draws", [0, 0.5, 0.97])
def test_the_interval_of_a_long_match_is_near_the_normal_one(draws):
    points = random.Random(0).choices([0, 0.5, 1], [1 - draws, 2 * draws, 1 - draws], k=10_000)
    low, high = rated(points).elo_interval
    assert (high - low) / 2 < 1.1 * elo(0.5 + 1.96 * math.sqrt((1 - draws) / 4 / 10_000))


def test_pairs_that_repeat_count_once():
    openings = [WHITE_MATES, Board(), Board().after("e4")]
    once, often = (match(first, wanderer, n, openings=openings, max_plies=9) for n in (6, 19))
    assert (often.elo, often.elo_interval) == (once.elo, once.elo_interval)
    assert (once.repeated_pairs, often.repeated_pairs) == (0, 7)
    assert "7 repeated pairs" in repr(often) and "repeated" not in repr(once)
    assert (once.wins, once.draws, often.wins, often.draws) == (1, 5, 4, 15)


@pytest.mark.parametrize("finished", [0, 3])
def test_ctrl_c_keeps_the_finished_games(finished):
    moves = iter(["Rh8"] * finished)

    def tiring(board):
        for move in moves:
            return move
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        match(tiring, tiring, 10, openings=[WHITE_MATES])
    result = caught.value.partial
    assert len(result.games) == result.wins + result.losses == finished
    assert repr(result).startswith("<MatchResult +2 =0 -1" if finished else "<MatchResult +0")


def test_colours_are_swapped_on_each_opening():
    line = Board().after("e4")
    result = match(
        first, wanderer, 7, openings=iter([WHITE_MATES, line, pgn.Game.from_board(line)])
    )
    games = result.games
    assert [game.headers["White"] for game in games] == ["first", "wanderer"] * 3 + ["first"]
    assert [g.board(0).fen() == WHITE_MATES for g in games] == [True] * 2 + [False] * 4 + [True]
    assert all(str(game.moves[0]) == "e2e4" for game in games[2:6]) and len(line.move_stack) == 1
    assert all(game.result == game.board().outcome(claim_draw=True).result() for game in games)
    assert result.wins >= 2 and result.wins + result.draws + result.losses == 7
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize("rules", [None, "gardner", "crazyhouse"])
def test_openings_follow_the_seed(rules):
    def openings(seed):
        games = match(wanderer, wanderer, 12, rules=rules, seed=seed, max_plies=1).games
        assert {game.board().rules for game in games} == {Board(rules=rules).rules}
        return [tuple(game.moves[:4]) for game in games]

    assert openings(1) == openings(1) != openings(2)
    assert openings(1)[::2] == openings(1)[1::2] and len(set(openings(1))) == 6


def test_openings_from_files(tmp_path):
    book = shared("polyglot/performance.bin")
    for game in match(first, first, 4, openings=book, max_plies=1).games:
        assert game.moves[1] in dict(Book(book).entries(game.board(1)))
    for name, text in [
        ("a.epd", f'{WHITE_MATES[:-4]} id "x";\n'),
        ("a.pgn", f'[FEN "{WHITE_MATES}"] *'),
    ]:
        (tmp_path / name).write_text(text)
        result = match(first, first, 2, openings=str(tmp_path / name))
        assert (result.wins, result.losses) == (1, 1)
    (tmp_path / "a.epd").write_text(f"{WHITE_MATES}\n\nbad\n")
    with pytest.raises(pw.FenError, match="line 3"):
        match(first, first, 4, openings=tmp_path / "a.epd")


def test_what_is_refused():
    def meddler(board):
        return board.push(first(board))

    assert match(meddler, first, 2, openings=[WHITE_MATES]).wins == 1
    for player, options, error, message in [
        (lambda board: "Ke4", {}, pw.MoveError, "<lambda> gave 'Ke4'"),
        (lambda board: pw.Move.null(), {}, pw.MoveError, "pass"),
        (lambda board: None, {}, TypeError, "gave None"),
        (lambda board: 1 / 0, {}, ZeroDivisionError, "zero"),
        (pgn.Game(), {"depth": 1}, TypeError, "not pieceworks.pgn.Game"),
        (first, {"openings": []}, pw.PieceworksError, "empty"),
        (first, {"openings": [Board(WHITE_MATES).after("Rh8")]}, pw.PieceworksError, "finished"),
        (first, {"openings": [Board()], "rules": "atomic"}, pw.RulesError, "opening 0"),
        (scripted(), {}, pw.PieceworksError, "limit"),
        (scripted(), {"rules": "atomic", "depth": 1}, EngineError, "does not play atomic"),
    ]:
        with pytest.raises(error, match=message):
            match(player, first, 2, **options)


def test_an_engine_that_fails_loses_that_game(tmp_path):
    command = scripted(go=["!error } oops", "!exit 9"], log=(log := tmp_path / "log"))
    with pytest.warns(pw.PieceworksWarning, match="4 of 4 games.*exit code 9"):
        result = match(command, first, 4, depth=1, threads=2)
    assert result.losses == 4 and have_ended(process_ids(log))
    assert commands(log).count("ucinewgame") == 4
    assert [next(pgn.parse_games(game.pgn())) for game in result.games] == result.games


def test_clocks(tmp_path, monkeypatch):
    """By a clock that gains 0.01 seconds whenever it is read."""
    ticks = itertools.count()
    monkeypatch.setattr(matches, "time", SimpleNamespace(monotonic=lambda: next(ticks) / 100))

    def slow(board):
        for _ in range(30):
            next(ticks)
        return first(board)

    command = scripted(log=(log := tmp_path / "log"))
    (game,) = match(command, slow, 1, openings=[Board()], clock=0.25, increment=5).games
    assert (game.result, game.headers["Termination"]) == ("1-0", "time forfeit")
    assert len(game.moves) == 1 and game.clocks[0] == 5.24
    assert "go wtime 250 btime 250 winc 5000 binc 5000" in commands(log)
    drawn = match(slow, first, 1, openings=[WHITE_MATES], clock=0.01)
    assert (drawn.draws, drawn.time_losses) == (1, (0, 0))
    result = match(first, slow, 4, clock=0.25)
    assert result.time_losses == (0, 4) and "4 lost on time" in repr(result)


def test_real_engines_give_the_same_games_on_any_number_of_cores():
    with Engine(installed("stockfish"), options={"Hash": 1}) as engine:
        one, two = (match(engine, engine, 4, depth=2, threads=count) for count in (1, 2))
        assert one == two and one.wins == one.losses
        assert match(engine, wanderer, 4, depth=3).wins == 4
        assert engine.play(WHITE_MATES, depth=1).uci() == "h1h8"


def test_the_command(tmp_path):
    fairy, out = installed("fairy-stockfish"), tmp_path / "games.pgn"
    flags = ["--games", 4, "--depth", 2, "--rules", "gardner", "--option-b", "Contempt=0"]
    done = cli("match", fairy, fairy, *flags, "--out", out)
    assert (done.returncode, done.stderr) == (0, "")
    result = result_of(list(pgn.read_games(out, rules="gardner")))
    assert (
        f"wins: {result.wins}\ndraws: {result.draws}\nlosses: {result.losses}\nElo" in done.stdout
    )
    assert len(result.games) == 4
    done = cli("match", fairy, fairy, *flags, "--out", "-", cwd=tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (0, [out]) and "wins" in done.stderr
    assert len(list(pgn.parse_games(done.stdout, rules="gardner", errors="raise"))) == 4
    assert "--force" in cli("match", fairy, fairy, *flags, "--out", out).stderr
