"""`chess_env`."""

import numpy as np
import pytest
from ml_support import played, simple_planes
from pettingzoo.test import api_test, seed_test
from pieceworks import ActionError, PieceworksError
from pieceworks.ml import move_to_action
from pieceworks.pettingzoo import chess_env


def play(env, moves):
    for move in moves.split():
        env.step(move_to_action(env.board, move, "pettingzoo"))


def final_states(env):
    states = {}
    for agent in env.agent_iter():
        observation, *states[agent], _ = env.last()
        assert not observation["action_mask"].any()
        env.step(None)
    return states


# PettingZoo advises against dict observations, except in its own games that have them.
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test.api_test")
@pytest.mark.parametrize(
    "options", [{}, {"planes": "pgx", "actions": "lc0", "max_plies": 30}, {"max_plies": None}]
)
def test_pettingzoos_own_checks(options):
    api_test(chess_env(**options), num_cycles=1000)
    seed_test(lambda: chess_env(**options))


def test_mate_rewards_both_agents():
    env = chess_env(max_plies=4)
    play(env, "f3 e5 g4 Qh4#")
    assert final_states(env) == {"player_0": [-1, True, False], "player_1": [1, True, False]}
    with pytest.raises(ActionError, match="reset"):
        env.step(0)


def test_truncation():
    env = chess_env(max_plies=3)
    play(env, "e4 e5 d4")
    assert final_states(env) == {"player_0": [0, False, True], "player_1": [0, False, True]}


def test_each_agent_sees_the_board_from_its_own_side():
    env = chess_env()
    play(env, "e4 e5 Ke2")
    white, black = env.observe("player_0"), env.observe("player_1")
    assert np.array_equal(black["observation"], simple_planes(env.board.fen()))
    as_if_white = simple_planes(env.board.fen().replace(" b ", " w "))
    as_if_white[17] = 1
    assert np.array_equal(white["observation"], as_if_white)
    assert (white["action_mask"].sum(), black["action_mask"].sum()) == (0, 29)


def test_an_illegal_action_changes_nothing():
    env = chess_env(render_mode="ansi")
    play(env, "e4")
    with pytest.raises(ActionError) as caught:
        env.step(4)
    assert caught.value.verdict.reason == "own_piece"
    assert env.agent_selection == "player_1" and env.render() == str(played("e4"))


def test_bad_options():
    for options in ({"planes": "x"}, {"actions": "x"}, {"max_plies": 0}, {"render_mode": "x"}):
        with pytest.raises(PieceworksError, match=next(iter(options))):
            chess_env(**options)


def test_starts_come_in_turn_and_max_plies_counts_from_them():
    starts = [played("f3 e5 g4"), played("d4 d5")]
    env = chess_env(start=iter(starts), max_plies=2)
    for seed, start in [(None, 0), (None, 1), (None, 0), (None, 1), (3, 0), (3, 0), (None, 1)]:
        env.reset(seed=seed)
        assert env.board.move_stack == starts[start].move_stack
        assert env.agent_selection == ["player_1", "player_0"][start]
    for move, is_over in [("e3", False), ("e6", True)]:
        env.step(move_to_action(env.board, move, "pettingzoo"))
        assert env.truncations["player_0"] == is_over


def test_a_variant():
    env = chess_env(planes="pieces", actions="squares", rules="gardner", start="k4/5/1K3/5/4R w")
    assert env.observe("player_1")["observation"].shape == (19, 5, 5)
    env.step(move_to_action(env.board, "Re5#", "squares"))
    assert env.rewards == {"player_0": 1, "player_1": -1} and all(env.terminations.values())
