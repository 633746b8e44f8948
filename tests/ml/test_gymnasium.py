"""`pieceworks/Chess-v0` and `pieceworks/Mahjong-v0`."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pieceworks.gymnasium  # noqa: F401
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from ml_support import played
from pieceworks import ActionError, Board, Color, PieceworksError
from pieceworks.mahjong import Table, greedy_action
from pieceworks.ml import encode, move_to_action
from support import needed, python

CHESS, MAHJONG = "pieceworks/Chess-v0", "pieceworks/Mahjong-v0"
GARDNER = {"rules": "gardner", "planes": "pieces", "actions": "squares"}


def first_legal(planes, mask):
    return mask.argmax(axis=1)


def episode(env, rng, **reset):
    """Each observation of one episode of random play, its rewards, and how it ended."""
    seen, info = env.reset(**reset)
    observations, rewards = [seen], []
    while True:
        mask = env.get_wrapper_attr("action_masks")()
        assert np.array_equal(mask, info["action_mask"]) and seen in env.observation_space
        seen, reward, terminated, truncated, info = env.step(rng.choice(np.flatnonzero(mask)))
        observations.append(seen)
        rewards.append(reward)
        if terminated or truncated:
            return observations, rewards, terminated


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "options"),
    [
        (CHESS, {}),
        (CHESS, {"color": "black", "planes": "lc0", "render_mode": "ansi"}),
        (CHESS, {"planes": "pgx", "actions": "pgx", "opponent": first_legal}),
        (CHESS, {"planes": "searchless", "start": [Board(), played("e4")]}),
        (CHESS, {"planes": "maia2", "actions": "maia2", "color": "black"}),
        (CHESS, {"planes": "maia3", "actions": "maia3"}),
        (CHESS, GARDNER),
        (MAHJONG, {"render_mode": "ansi"}),
        (MAHJONG, {"mode": 3, "seat": 2, "opponent": "greedy"}),
    ],
)
def test_gymnasiums_checker(name, options):
    check_env(gym.make(name, **options).unwrapped)


@pytest.mark.parametrize("color", Color)
def test_the_learner_keeps_its_side_and_gets_its_result(color):
    env, rng, results = gym.make(CHESS, color=color, **GARDNER), np.random.default_rng(0), set()
    for number in range(25):
        observations, rewards, terminated = episode(env, rng, seed=None if number else 0)
        assert {seen[17, 0, 0] for seen in observations[:-1]} == {color == Color.BLACK}
        board = env.unwrapped.board
        winner = board.outcome().winner
        assert terminated and not any(rewards[:-1])
        assert rewards[-1] == (0 if winner is None else 1 if winner == color else -1)
        # The last observation is the end of that game, from the learner's side.
        assert observations[-1][:6].sum() == sum(len(board.pieces(k, color)) for k in "pnbrqk")
        assert observations[-1][5, :, board.king(color).file].any()
        results.add(rewards[-1])
    assert results >= {1, -1}


def test_mahjong_rewards_add_up_to_the_seats_score():
    env, rng, scores = gym.make(MAHJONG, seat=2, opponent="greedy"), np.random.default_rng(0), []
    for number in range(4):
        observations, rewards, _ = episode(env, rng, seed=None if number else 0)
        table = env.unwrapped.table
        assert table.player is None and np.array_equal(observations[-1], table.planes(2))
        assert sum(rewards) == table.scores[2]
        scores.append(sum(rewards))
    assert any(scores)


def test_starts_come_in_turn_and_the_opponent_sees_its_own_side():
    starts, shown = [Board(), played("e4"), played("d4 d5")], []

    def opponent(planes, mask):
        shown.append(planes)
        return first_legal(planes, mask)

    env = gym.make(CHESS, start=starts, opponent=opponent, max_plies=3)
    for number in range(7):
        env.reset(seed=None if number else 0)
        start = starts[number % 3].move_stack
        assert env.unwrapped.board.move_stack[: len(start)] == start
        assert env.unwrapped.board.ply() == [0, 2, 2][number % 3]
        while number % 2 and not env.step(env.unwrapped.action_masks().argmax())[3]:
            pass
    assert np.array_equal(shown[0], encode([starts[1]]).planes)


def test_illegal_actions():
    env = gym.make(CHESS)
    start, _ = env.reset(seed=0)
    with pytest.raises(ActionError, match="outside"):
        env.step(-1)
    with pytest.raises(TypeError, match="integers"):
        env.step(322.0)
    seen, reward, terminated, _, info = env.step(0)
    assert (reward, terminated, info["illegal_action"]) == (-1, True, True)
    assert np.array_equal(seen, start)
    with pytest.raises(ActionError, match="reset"):
        env.step(322)
    env = gym.make(CHESS, illegal="raise")
    env.reset()
    with pytest.raises(ActionError, match="illegal"):
        env.step(0)
    assert env.step(move_to_action(Board(), "e4"))[1] == 0
    env = gym.make(MAHJONG)
    env.reset(seed=0)
    assert env.step(env.unwrapped.action_masks().argmin())[1:3] == (-24, True)


def test_after_a_failing_opponent_the_learner_never_plays_its_side():
    env = gym.make(CHESS, opponent=lambda planes, mask: [0])
    for _ in range(2):
        env.reset()
        with pytest.raises(ActionError, match="the opponent's action"):
            env.step(322)
        with pytest.raises(ActionError, match="reset"):
            env.step(322)
    with pytest.raises(PieceworksError, match="before the learner's first turn"):
        gym.make(CHESS, color="black", max_plies=1).reset()


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_vector_environment_equals_gymnasiums_own_of_single_ones(mode):
    options = GARDNER | {"color": "black", "opponent": first_legal, "max_plies": 15}
    ours = gym.make_vec(CHESS, 5, autoreset_mode=mode, **options)
    theirs = gym.make_vec(CHESS, 5, "sync", {"autoreset_mode": mode}, **options)
    assert type(ours).__name__ == "VectorChess" and ours.action_space == theirs.action_space
    assert data_equivalence(ours.reset(seed=0), theirs.reset(seed=0))
    rng, ends = np.random.default_rng(0), np.zeros(3, int)
    for _ in range(100):
        masks = ours.action_masks()
        actions = (rng.random(masks.shape) * (masks | (rng.random((5, 1)) < 0.03))).argmax(axis=1)
        (*got, info), (*expected, wanted) = ours.step(actions), theirs.step(actions)
        assert data_equivalence(got, expected) and got[0] in ours.observation_space
        # Gymnasium leaves a key out where no game has it.
        for key in info.keys() - wanted.keys():
            assert "illegal_action" in key and not info[key].any()
        assert data_equivalence({key: info[key] for key in wanted}, wanted)
        illegal = info.get("final_info", info)["illegal_action"]
        ends += [got[2].sum(), got[3].sum(), illegal.sum()]
    assert ends.all()


def test_a_vector_of_mahjong_with_statistics_and_a_checkpoint():
    envs = gym.wrappers.vector.RecordEpisodeStatistics(gym.make_vec(MAHJONG, 4, seat=1))
    envs.reset(seed=1)
    envs.step(envs.unwrapped.action_masks().argmax(axis=1))
    twin = pickle.loads(pickle.dumps(envs.unwrapped))
    for _ in range(60):
        actions = twin.action_masks().argmax(axis=1)
        *step, info = envs.step(actions)
        assert data_equivalence(step, list(twin.step(actions)[:4]))
        assert not info["illegal_action"].any()
    assert envs.episode_count >= 4


@pytest.mark.parametrize(
    ("name", "options"),
    [
        (CHESS, {"opponent": "greedy"}),
        (CHESS, {"illegal": "ignore"}),
        (CHESS, {"color": "red"}),
        (MAHJONG, {"seat": 4}),
    ],
)
def test_bad_options(name, options):
    with pytest.raises(PieceworksError, match=next(iter(options))):
        gym.make(name, **options)


def test_without_gymnasium_the_error_says_what_to_install():
    script = "import sys; sys.modules['gymnasium'] = None; import pieceworks.gymnasium"
    assert "pip install 'pieceworks[gymnasium]'" in python("-c", script).stderr.splitlines()[-1]


@pytest.mark.slow
def test_maskable_ppo_learns_to_mate_and_trains_on_mahjong():
    ppo = needed("sb3_contrib").MaskablePPO
    needed("torch").set_num_threads(1)
    # One of its 17 moves mates.
    env = gym.make(CHESS, start="6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", max_plies=2)
    options = {"n_steps": 128, "n_epochs": 4, "seed": 0, "learning_rate": 3e-3}
    model = ppo("MlpPolicy", env, **options).learn(640)
    seen, _ = env.reset()
    action, _ = model.predict(seen, action_masks=env.unwrapped.action_masks(), deterministic=True)
    assert env.step(action)[1] == 1
    model = ppo("MlpPolicy", gym.make(MAHJONG, illegal="raise"), **options).learn(256)
    assert len(model.ep_info_buffer) > 5


@pytest.mark.parametrize("name", [CHESS, MAHJONG])
def test_a_deep_copy_has_an_opponent_of_its_own(name):
    env = gym.make(name)
    env.reset(seed=0)
    twins = [copy.deepcopy(env), env]
    for twin in twins:
        for _ in range(8):
            twin.step(twin.unwrapped.action_masks().argmax())
    assert np.array_equal(*(twin.unwrapped.action_masks() for twin in twins))


@pytest.mark.parametrize("name", [CHESS, MAHJONG])
def test_a_seed_that_would_be_ignored_is_refused(name):
    with pytest.raises(TypeError, match=r"reset\(seed"):
        gym.make(name, seed=1)


def test_mahjong_rewards_add_up_to_the_score_with_a_kong_before_the_first_turn():
    env = gym.make(MAHJONG, start=Table(3, wall=range(72)), seat=1, opponent=kong_first)
    for _ in range(2):
        env.reset(seed=0)
        assert env.unwrapped.table.scores[1] < 0
        total, is_over = 0, False
        while not is_over:
            _, reward, is_over, *_ = env.step(greedy_action(env.unwrapped.table))
            total += reward
        assert total == env.unwrapped.table.scores[1]


def kong_first(planes, mask):
    return (mask * np.r_[[1] * 54, [2] * 27, [1] * 32]).argmax(axis=1)


def test_mahjong_is_shown_as_the_learner_knows_it():
    env = gym.make(MAHJONG, seat=2, render_mode="ansi")
    env.reset(seed=0)
    assert env.render().count("hidden") == 3 and "seat 2 to choose" in env.render()
