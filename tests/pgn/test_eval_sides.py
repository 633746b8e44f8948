"""Evaluations that only their whole game explains keep their meaning when it is edited."""

import pickle

import pytest
from pieceworks.pgn import Game, parse_games, scan_moves

MOVES = ["e4", "e5", "Nf3", "Nc6", "d4", "d6"]
# Each way to write these, which are from White's side.
SCORES = [200, 210, 220, 230, 205, 250]
FORMS = {
    "ChessGUI": lambda score, sign: f"[%eval {sign * score},20]",
    "XBoard, from White's side": lambda score, _: f"{score / 100:+.2f}/20 3",
    "decimal commas": lambda score, _: f"[%eval {score // 100},{score % 100:02}]",
}


def game_in(form):
    notes = (FORMS[form](score, (-1) ** ply) for ply, score in enumerate(SCORES))
    [game] = parse_games(" ".join(map("{} {{{}}}".format, MOVES, notes)) + " *")
    return game


def scores_and_depths(source):
    return scan_moves(source, columns=["eval_cp", "depth"]).to_arrow().to_pydict()


def scores(game):
    return [score and score.cp for score in game.evals]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("note", ["eval", "comment"])
def test_they_stay_when_their_neighbours_go(form, note):
    game = game_in(form)
    for node in [*game.mainline()][::2]:
        setattr(node, note, None if note == "eval" else "")
    expected = [None, 210, None, 230, None, 250]
    for kept in (game, *parse_games(game.pgn()), pickle.loads(pickle.dumps(game))):
        assert scores(kept) == expected
    found = scores_and_depths(game)
    assert found["eval_cp"] == expected
    assert found["depth"][1::2] == [None if form == "decimal commas" else 20] * 3


@pytest.mark.parametrize("form", FORMS)
def test_a_game_that_still_shows_them_is_written_as_it_was(form):
    game = game_in(form)
    [again] = parse_games(game.pgn())
    assert scores(game) == SCORES and again.comments == game_in(form).comments


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("first", ["d4 *", "d4 {[%eval 30,9]} d5 {[%eval 10,9]} *"])
def test_they_stay_in_a_game_that_they_are_merged_into(form, first):
    [game] = parse_games(first)
    before = scores(game)
    game.merge(game_in(form))
    for kept in (game, *parse_games(game.pgn())):
        assert (scores(kept), scores(kept.variations[0][0])) == (before, SCORES)


def test_a_decimal_comma_gives_no_depth():
    text = b"e4 {[%eval 0,35]} e5 {[%eval 1,20]} Nf3 {[%eval -0,35]} *"
    found = scores_and_depths(text)
    assert found == {"eval_cp": [35, 120, -35], "depth": [None] * 3}


def test_a_typed_minus_and_a_comma_in_a_clock_are_read():
    node = Game().root.add("e4")
    node.comment = "[%eval \N{MINUS SIGN}0.5] [%clk 0:01:02,5]"
    assert (node.eval.cp, node.clock) == (-50, 62.5)
