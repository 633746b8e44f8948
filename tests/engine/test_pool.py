"""`EnginePool`: tables of analyses, reviews, and `pieceworks analyse`."""

import itertools
import json
import pickle
import random
import re
import shlex
import threading
from types import SimpleNamespace

import pieceworks as pw
import polars as pl
import pytest
from engine_support import PATIENCE, commands, have_ended, installed, process_ids, scripted
from pieceworks import Board, pgn
from pieceworks.engine import Engine, EngineError, EnginePool
from pieceworks.engine import _pool as pools
from pieceworks.engine._review import boards_of, review
from pieceworks.engine._spread import spread
from support import cli, random_game, shared

SCHOLAR = b'[White "A"] 1. e4 { hi [%clk 0:01:00] } e5 2. Bc4 Nc6 3. Qh5 Nf6 (3... a6) 4. Qxf7# 1-0'
KNIGHTS = Board().after("Nf3").after("Nf6")


@pytest.fixture(scope="module")
def pool():
    with EnginePool(installed("stockfish"), 2, options={"Hash": 1}) as pool:
        yield pool


@pytest.mark.parametrize("limit", [{"depth": 5}, {"nodes": 1500}])
def test_rows_are_those_of_a_fresh_engine_in_any_order(pool, limit):
    def boards():
        return (board for board, _ in random_game(Board(), random.Random(5), 40))

    expected = []
    with Engine(installed("stockfish"), options={"Hash": 1}) as engine:
        for board in boards():
            engine.new_game()
            found = engine.analyse(board, **limit)
            pv = list(map(str, found.pv))
            expected.append((*found.eval, pv[0], pv, found.depth, None))
    frame = pool.analyse(boards(), **limit).to_polars()
    assert frame.columns == ["eval_cp", "mate", "best", "pv", "depth", "error"]
    assert frame.rows() == expected
    backwards = [board.copy() for board in boards()][::-1]
    assert pool.analyse(backwards, **limit).to_polars().rows() == expected[::-1]


def test_inputs_and_conversions(pool, tmp_path, capsys):
    fens = ["k7/8/1K6/8/8/8/8/7R w - - 0 1", None, "bad", "k6R/8/1K6/8/8/8/8/8 b - - 0 1"]
    (frame := pl.DataFrame({"id": range(4), "fen": fens})).write_csv(path := tmp_path / "in.csv")
    for given in (fens, frame, frame["fen"], frame.to_pandas()["fen"], path):
        with pytest.warns(pw.PieceworksWarning, match="2 of 4 positions.*row 1"):
            table = pool.analyse(given, depth=3, progress=True)
        assert table.to_pandas()["mate"].fillna(9).tolist() == [1, 9, 9, 0]
        assert table.to_arrow()["pv"].to_pylist() == [["h1h8"], None, None, []]
    assert "4/4" in capsys.readouterr().err
    assert table.to_csv(tmp_path / "a.csv") == table.to_parquet(tmp_path / "a.parquet") == 4
    assert pickle.loads(pickle.dumps(table.head(3))).to_polars().equals(pl.DataFrame(table)[:3])
    assert pool.analyse([], depth=1).to_polars().schema == table.to_polars().schema
    with pytest.raises(pw.PieceworksError, match="being read"):
        table.to_csv(path)
    with pytest.warns(pw.PieceworksWarning, match="does not play atomic"):
        pool.analyse(fens[:1], rules="atomic", depth=1)


def test_an_engine_that_dies_costs_one_row(tmp_path):
    command = scripted({"go g8f6": ["!exit 7"]}, log=(log := tmp_path / "log"))
    boards = [KNIGHTS if row % 10 == 3 else Board() for row in range(30)]
    with EnginePool(command, 2) as pool, pytest.warns(pw.PieceworksWarning, match="3 of 30"):
        rows = pool.analyse(boards, depth=1).to_arrow().to_pylist()
    assert [row["best"] for row in rows] == [None if b is KNIGHTS else "e2e4" for b in boards]
    assert all("exit code 7" in rows[row]["error"] for row in (3, 13, 23))
    assert have_ended(process_ids(log)) and commands(log).count("ucinewgame") == 30
    with pytest.raises(EngineError, match="closed"):
        pool.analyse(boards, depth=1)


def test_the_table_says_who_has_won(pool):
    fens = ["7k/6Q1/6K1/8/8/8/8/8 b - - 0 1", "7K/6q1/6k1/8/8/8/8/8 w - - 0 1"]
    table = pickle.loads(pickle.dumps(pool.analyse(fens, depth=1)))
    assert table.to_polars().select("eval_cp", "mate").rows() == [(100_000, 0), (-100_000, 0)]


def test_a_position_with_no_score_is_not_analysed():
    with EnginePool(scripted({"go e2e4": ["bestmove e7e5"]}), 1) as pool:
        with pytest.warns(pw.PieceworksWarning, match="1 of 2 positions.*no score"):
            rows = pool.analyse([Board(), Board().after("e4")], depth=1).to_arrow().to_pylist()
        with pytest.warns(pw.PieceworksWarning, match="1 position has.*no score"):
            (game,) = pool.annotate(b"1. e4 { [%eval 0.3] } *", depth=1)
    assert [(row["best"], bool(row["error"])) for row in rows] == [("e2e4", False), ("e7e5", True)]
    assert game.evals == [(30, None)]


def test_ctrl_c_keeps_the_finished_rows_and_games(pool, monkeypatch):
    def analyse(limits, engine, board, cancelled):
        if board == KNIGHTS:
            raise KeyboardInterrupt
        return usual(limits, engine, board, cancelled)

    usual = pools._analyse
    monkeypatch.setattr(pools, "_analyse", analyse)
    with pytest.raises(KeyboardInterrupt) as caught:
        pool.analyse([Board(), Board(), KNIGHTS, Board()], depth=1)
    assert caught.value.partial.to_arrow() == pool.analyse([Board()] * 2, depth=1).to_arrow()
    with pytest.raises(KeyboardInterrupt) as caught:
        list(pool.annotate(b"1. e4 *\n\n1. d4 *\n\n1. Nf3 Nf6 *", depth=1))
    assert caught.value.partial == list(pool.annotate(b"1. e4 *\n\n1. d4 *", depth=1))


def test_a_finished_result_does_not_wait_for_more_jobs():
    begun, read = threading.Semaphore(0), []

    def jobs():
        for job in range(100):
            read.append(job)
            yield job
            assert begun.acquire(timeout=PATIENCE)

    results = spread(lambda *_: begun.release(), jobs(), ["worker"], 100)
    next(results)
    assert len(read) <= 3


def test_a_slow_row_leaves_no_engine_idle(tmp_path):
    log = tmp_path / "log"
    with EnginePool(
        scripted({"go g8f6": ["!until 21", "info score cp 0", "bestmove e2e4"]}, log=log), 2
    ) as pool:
        pool.analyse([KNIGHTS, *[Board()] * 20], seconds=1)
    searches = [line.split()[0] for line in log.read_text().splitlines() if " go " in line]
    assert sorted(map(searches.count, set(searches))) == [1, 20]
    assert "ucinewgame" not in commands(log)


def test_a_review(pool):
    original = next(pgn.read_games(SCHOLAR))
    text, (game,) = original.pgn(), pool.annotate(original, depth=8)
    assert original.pgn() == text and (game.moves, game.headers) == (
        original.moves,
        original.headers,
    )
    assert [score is None for score in game.evals] == [False] * 6 + [True]
    assert (game.evals[5], game.nags[5], game.clocks[0]) == ((None, 1), [4], 60)
    assert "hi" in game.comments[0] and "Checkmate is now unavoidable" in game.comments[5]
    own, better = game.variations[5]
    assert f"{game.board(5).san(better.moves[0])} was best" in game.comments[5]
    assert len(own.moves) == 1 < len(better.moves)
    assert next(pgn.parse_games(game.pgn())) == game == next(pool.annotate([game], depth=8))


@pytest.mark.parametrize(
    "notes",
    [
        "?!",
        "! $14",
        "? $4 { (0.20 → 1.50) Mistake. Qe7 was best. } { [%eval 1.5] }",
        "?! { (0.2 → 0.9) Inaccuracy. Best move was Qe7. }",
        "? { Mistake. The best move was\nQe7. }",
        "?! { (Mate in 2 → Mate in 5) Not the best checkmate sequence. Qe7 was best. }",
        "?? { (0.2 → 9.9) Blunder. }",
    ],
)
def test_a_move_has_one_verdict(pool, notes):
    def reviewed(move):
        text = f"1. e4 e5 2. Bc4 Nc6 3. Qh5 {move} {{ Mistake. Or is it? }} *"
        (game,) = pool.annotate(text.encode(), depth=6)
        assert next(pool.annotate(game, depth=6)) == game
        words = re.sub(r" ?\[%.*?\]", "", game.comments[5]).strip()
        return [nag for nag in game.nags[5] if nag != 14], words

    assert reviewed(f"Nf6{notes}") == reviewed("Nf6")
    assert reviewed("Nf6")[0] == [4] and reviewed("Nf6")[1].endswith("Mistake. Or is it?")
    # A person's mark stays, unless there is a verdict to take its place.
    assert (reviewed(f"g6{notes}") == reviewed("g6")) == ("{" in notes)


@pytest.mark.parametrize(
    "remark",
    ["-0.20/17 1.5s", "-0.20/17 1.5", f"d=18, mt=1500, pv={'e4 ' * 40}, tl=58500, wv=0.20,"],
)
def test_a_review_of_an_engine_match_keeps_its_times(pool, remark):
    source = " ".join(f"{move} {{{remark}}}" for move in ["e4", "e5", "Qh5", "Ke7"]).encode()
    [game] = pool.annotate(pool.annotate(source, depth=4), depth=4)
    assert game.nags[3] == [4] and game.comments[3].count("was best") == 1
    columns = ["time_spent", "clock", "eval_cp"]
    before = pgn.scan_moves(source, columns=columns).to_arrow().to_pydict()
    assert before["time_spent"] == [1.5] * 4
    expected = before | {"eval_cp": [score.cp for score in game.evals]}
    for reviewed in (game, game.pgn().encode()):
        assert pgn.scan_moves(reviewed, columns=columns).to_arrow().to_pydict() == expected


def test_the_first_move_from_a_set_up_is_judged_by_the_engines_score(pool):
    fen = "6k1/5ppp/8/8/8/8/q4PPP/6K1 w - - 0 1"
    go = {"go": ["info score cp -900 pv g2g3", "bestmove g2g3"]}
    go["go h2h3"] = ["info score cp 900 pv a2a1", "bestmove a2a1"]
    with EnginePool(scripted(go), 1) as lost:
        (game,) = lost.annotate(f'[FEN "{fen}"] 1. h3 *'.encode(), depth=1)
    assert (game.evals, game.nags) == ([(-900, None)], [[]])
    (game,) = pool.annotate(b'[FEN "k7/8/8/8/8/8/8/KN6 w - - 0 1"] 1. Nc3 Kb8 *', depth=1)
    assert (game.evals, game.nags) == ([(0, None)] * 2, [[], []])


def test_judgements_are_those_of_lichess():
    """Given Lichess's own evaluations and best moves."""
    judged = 0
    for line in shared("lichess/analysed.ndjson").read_text().splitlines()[:30]:
        record, game = json.loads(line), pgn.Game()
        game.root.add_line(record["moves"].split())
        notes, boards = record["analysis"], boards_of(game)
        scores = [(15, None), *((note.get("eval"), note.get("mate")) for note in notes)]
        analyses = [None] * len(boards)
        for ply, (score, note) in enumerate(zip(scores, [*notes, {}], strict=True)):
            best = boards[ply].parse_uci(note["best"]) if "best" in note else None
            pv = [best] if best else game.moves[ply : ply + 1] or [None]
            analyses[ply] = SimpleNamespace(eval=pgn.Eval(*score), pv=pv)
        review(game, boards, analyses)
        for note, nags, comment in zip(notes, game.nags, game.comments, strict=False):
            verdict = note.get("judgment", {})
            assert nags == {"Inaccuracy": [6], "Mistake": [2], "Blunder": [4]}.get(
                verdict.get("name"), []
            )
            assert verdict.get("comment", "") in comment
            judged += bool(verdict)
    assert judged > 300


def test_streams_of_games(pool):
    endless = itertools.cycle(list(pgn.read_games(SCHOLAR + b"\n\n*\n\n1. d4 *")))
    games = list(itertools.islice(pool.annotate(endless, depth=1), 6))
    assert [len(game.evals) for game in games] == [7, 0, 1] * 2
    reviews = pool.annotate(pgn.read_games(SCHOLAR + b"\n\n1. e5 *", errors="raise"), depth=1)
    assert next(reviews).evals[0]
    with pytest.raises(pw.PgnError):
        next(reviews)
    with pytest.warns(pw.PieceworksWarning, match="bad game"):
        games = list(pool.annotate(b'1. e4 e4 *\n\n[FEN "x"] 1. e4 *', depth=1))
    assert games[0].evals[0] and all(game.error for game in games)
    assert list(pool.annotate([], depth=1)) == []
    with pytest.raises(pw.PieceworksError, match="limit"):
        pool.annotate(SCHOLAR)


def test_the_command(tmp_path):
    (source := tmp_path / "in.pgn").write_bytes(SCHOLAR)
    flags = ["--engine", installed("stockfish"), "--depth", 6, "--option", "Hash=1"]
    done = cli("analyse", source, out := tmp_path / "out.pgn.gz", *flags)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", f"wrote 1 games to {out}\n")
    assert next(pgn.read_games(out)).nags[5] == [4]
    for args, message in [
        ((source, source, *flags, "--force"), "being read"),
        ((source, out, *flags), "--resume"),
        ((source, out, "--force", "--engine", "no-such-engine"), "install"),
        ((source, out, *flags, "--force", "--option", "Hash=x"), "whole number"),
    ]:
        done = cli("analyse", *args)
        assert done.returncode == 1 and message in done.stderr and "Traceback" not in done.stderr
    assert source.read_bytes() == SCHOLAR and next(pgn.read_games(out)).nags[5] == [4]
    done = cli("analyse", source, out, "--force", "--engine", shlex.join(scripted(go=["!exit 5"])))
    assert done.returncode == 1 and "7 positions have no analysis" in done.stderr
    assert next(pgn.read_games(out)) == next(pgn.read_games(source))
    done = cli(
        "analyse",
        "-",
        out,
        "--force",
        *flags,
        input=f"{SCHOLAR.decode()}\n\n1. e4 e4 2. d4 {{ kept }} *",
    )
    assert done.returncode == 1 and "wrote 2 games" in done.stderr
    with pytest.warns(pw.PieceworksWarning, match="1 bad game"):
        good, bad = pgn.read_games(out)
    assert good.nags[5] == [4] and "kept" in bad.text
