"""Fairy-Stockfish plays a game that was defined here."""

import pytest
from engine_support import installed
from pieceworks import Board, EngineError, Limited, PieceKind, Rules, Strategy
from pieceworks.engine import Engine, match

AMAZON = PieceKind("amazon", "q", Strategy.from_betza("QN"), 12)


@pytest.fixture(scope="module")
def fairy():
    with Engine(installed("fairy-stockfish")) as engine:
        yield engine


def test_it_plays_by_the_definition_and_not_by_the_name(fairy):
    race = Rules(goal="*6", goal_pieces="p", name="atomic")
    assert fairy.play(Board("4k3/8/8/P7/8/8/8/R3K3 w", rules=race), depth=4).uci() == "a5a6"
    board = Board("6rk/6pp/8/4Q3/8/8/8/K7 w", rules=Rules(AMAZON, name="atomic"))
    assert board.after(fairy.play(board, depth=4)).is_checkmate()
    assert fairy.analyse(Board(), depth=2).pv


@pytest.mark.parametrize("name", ["capablanca", "grand", "makruk"])
def test_it_plays_wide_games_and_their_variations(fairy, name):
    for rules in [Rules.variant(name), Rules(base=name, stalemate="win")]:
        result = match(fairy, fairy, 1, rules=rules, depth=1, max_plies=20, progress=False)
        assert result.games[0].headers["Termination"] != "abandoned"


def test_it_plays_xiangqi(fairy):
    assert (
        fairy.play(Board("4k4/R8/1R7/9/9/9/9/9/9/3K5 w", rules="xiangqi"), depth=3).uci() == "b8b10"
    )


def test_a_game_that_cannot_be_told_is_refused(fairy):
    rules = Rules(PieceKind("giraffe", "n", Limited([(1, 4)])))
    with pytest.raises(EngineError, match="longer than any atom"):
        fairy.play(Board(rules=rules), depth=1)


def test_an_engine_whose_moves_differ_is_refused(tmp_path):
    (tmp_path / "v.ini").write_text("[mine:chess]\ndoubleStep = false\n")
    options = {"VariantPath": tmp_path / "v.ini"}
    with Engine(installed("fairy-stockfish"), options=options) as engine:
        assert engine.play(Board(rules=Rules(double_step=False, name="mine")), depth=1)
        with pytest.raises(EngineError, match="its legal moves differ: it lacks a2a4"):
            engine.play(Board(rules=Rules(stalemate="win", name="mine")), depth=1)
