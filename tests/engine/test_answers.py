"""What is made of an engine's `info` lines and its `bestmove`."""

import random

import pytest
from engine_support import installed, scripted
from pieceworks import Board, Move
from pieceworks.engine import Engine, EnginePool
from support import random_game

E4 = Move("e2", "e4")


def heard(*lines, **options):
    with Engine(scripted(go=lines)) as engine:
        return engine.analyse(options.pop("board", Board()), depth=9, **options)


def gist(analysis):
    return [(line.eval and line.eval.cp, " ".join(map(str, line.pv))) for line in analysis.lines]


def test_bounds_are_not_scores():
    exact, end = "info depth 3 score cp 10 pv e2e4 e7e5", "bestmove e2e4"
    for bound in ("cp 900 lowerbound", "upperbound mate 3", "cp 5 nodes 3 upperbound"):
        found = heard(exact, f"info depth 4 score {bound} pv d2d4", "info nodes 77", end)
        assert (found.eval, found.depth, found.pv[0], found.nodes) == ((10, None), 3, E4, 77)
    found = heard("info depth 4 score cp 900 lowerbound pv d2d4", end)
    assert (found.eval, found.pv) == (None, [E4])


def test_lines_of_an_unfinished_depth_do_not_mix():
    found = heard(
        "info depth 1 multipv 1 score cp 30 pv e2e4",
        "info depth 1 multipv 2 score cp 20 pv d2d4",
        "info depth 2 multipv 1 score cp 40 pv d2d4",
        "bestmove d2d4",
        multipv=2,
    )
    assert [(line.eval.cp, str(line.pv[0])) for line in found.lines] == [(40, "d2d4"), (30, "e2e4")]


def test_odd_output_that_has_one_reading():
    found = heard(
        "!raw \xff\xfe noise\r\n\r\n",
        "!error bestmove a1a1\n",
        "info string score cp x pv e2e9",
        "info the nodes file has depth",
        "!raw info  depth 2\tfoo 1 pv e7e5 g1f3 0000 score ",
        "!sleep 0.02",
        "!raw cp +35 wdl 100 850 50\r\n",
        "info depth 3 currmove e7e5 currmovenumber 1",
        "bestmove e7e5 ponder (none)",
        board=Board().after("e4"),
    )
    assert (found.eval, found.wdl, found.depth, len(found.pv)) == (
        (-35, None),
        (50, 850, 100),
        2,
        2,
    )


@pytest.mark.parametrize(
    ("lines", "answer"),
    [
        (["5 score cp 15 pv g1f3", "6 score cp 60 lowerbound pv c2c4 e7e5"], (15, "c2c4 e7e5")),
        (["5 score cp 15 pv g1f3"], (15, "c2c4")),
        (["4 score cp 9 pv c2c4 c7c5", "5 score cp 15 pv g1f3"], (9, "c2c4 c7c5")),
        (["1 score cp 9 pv c2c4 c7c5", "5 score cp 15 pv g1f3"], (15, "c2c4 c7c5")),
        (["5 score cp 15 pv g1f3", "5 multipv 4 score cp -70 pv c2c4"], (-70, "c2c4")),
        (["6 score cp 20 pv e2e4", "5 score cp 35 pv c2c4"], (35, "c2c4")),
    ],
)
def test_the_answer_is_the_bestmove(lines, answer):
    command = scripted(go=[*(f"info depth {line}" for line in lines), "bestmove c2c4"])
    with Engine(command) as engine, EnginePool(command, 1) as pool:
        assert gist(engine.analyse(Board(), depth=9)) == [answer]
        assert gist(list(engine.stream(Board(), depth=9))[-1]) == [answer]
        (row,) = pool.analyse([Board()], depth=9).to_arrow().to_pylist()
    assert (row["eval_cp"], " ".join(row["pv"]), row["best"]) == (*answer, "c2c4")


@pytest.mark.parametrize("name", ["stockfish", "fairy-stockfish"])
def test_real_analyses_begin_with_the_move_played(name):
    with Engine(installed(name), options={"Hash": 1}) as engine:
        for board, _ in random_game(Board(), random.Random(2), 60):
            engine.new_game()
            move = engine.play(board, nodes=700)
            engine.new_game()
            assert engine.analyse(board, nodes=700).pv[0] == move


@pytest.mark.parametrize(
    ("best", "order"),
    [("a7a6", "a7a6 c7c6 b7b6"), ("b7b6", "b7b6 c7c6 a7a6"), ("h7h6", "h7h6 c7c6 a7a6")],
)
def test_the_other_lines_are_best_first(best, order):
    found = heard(
        "info depth 5 multipv 1 score cp 529 pv a7a6",
        "info depth 5 multipv 2 score mate -4 pv b7b6",
        "info depth 5 multipv 3 score mate 9 pv c7c6",
        f"bestmove {best}",
        board=Board().after("e4"),
        multipv=3,
    )
    assert [str(line.pv[0]) for line in found.lines] == order.split()


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("score cp 25 pv e2e4 e7e5 e4e5 g1f3", (25, "e2e4 e7e5")),
        ("score cp 25 pv e2e5 e7e5", (25, "e2e4")),
        ("score cp 25 nodes -7 wdl 1 x pv e2e4 e7e5", (25, "e2e4 e7e5")),
        ("depth 4294967295 score cp 25 pv e2e4", (25, "e2e4")),
        ("score 17 pv e2e4 e7e5", (None, "e2e4 e7e5")),
        ("score cp x pv e2e4", (None, "e2e4")),
        ("score cp 2147483647 pv e2e4", (None, "e2e4")),
        ("score mate -2147483648 pv e2e4", (None, "e2e4")),
        ("score mate 0 pv e2e4", (None, "e2e4")),
        ("multipv x score cp 25 pv d2d4", (None, "e2e4")),
    ],
)
def test_a_bad_move_or_number_costs_only_itself_and_the_moves_after_it(line, answer):
    assert gist(heard(f"info {line}", "bestmove e2e4")) == [answer]


def test_a_line_that_was_not_asked_for_is_passed_over():
    lines = ["info score cp 5 pv e2e4", "info score cp 50 pv d2d4", "bestmove e2e4"]
    assert gist(heard(*lines, moves=["e4"])) == [(5, "e2e4")]


def test_a_drawn_game_is_not_searched_but_can_be_played_on():
    repeated = Board()
    for move in ["Nf3", "Nf6", "Ng1", "Ng8"] * 4:
        repeated.push(move)
    with Engine(scripted()) as engine:
        for board in (repeated, "k7/8/8/8/8/8/8/KN6 w - - 0 1", "k7/8/8/8/8/8/8/KQ6 w - - 150 99"):
            found = engine.analyse(board, depth=1)
            assert (found.eval, found.pv, found.wdl) == ((0, None), [], (0, 1000, 0))
        assert engine.play(repeated, depth=1) == E4
