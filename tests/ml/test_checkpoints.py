"""Environments that wait, and that carry on from a pickle."""

import copy
import json
import pickle

import numpy as np
import pytest
from ml_support import CUSTOM, SHUFFLED, played, same
from pieceworks import ActionError, Board, PieceworksError
from pieceworks.mahjong import MahjongEnv
from pieceworks.ml import ChessEnv

# Nothing can take on e3, but the planes of lc0 and of pgx still heed that square.
AFTER_E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1"
STARTS = [AFTER_E4, played("Nf3 Nf6 Ng1 Ng8 Nf3"), played("Nf6 Nf3", AFTER_E4)]
ENVS = {
    "lc0": lambda: ChessEnv(4, planes="lc0", start=[*STARTS, SHUFFLED, Board()], max_plies=9),
    "pgx": lambda: ChessEnv(2, planes="pgx", actions="pgx", start=STARTS, max_plies=7, seed=3),
    "custom": lambda: ChessEnv(5, planes="pieces", actions="squares", rules=CUSTOM, max_plies=None),
    "mahjong": lambda: MahjongEnv(3, seed=5),
}
every_env = pytest.mark.parametrize("make", ENVS.values(), ids=ENVS)


@every_env
@pytest.mark.parametrize("steps", [0, 1, 130])
def test_a_copy_carries_on_exactly(make, steps):
    env = make()
    for _ in range(steps):
        env.step(env.sample_actions())
    twin = pickle.loads(pickle.dumps(env))
    assert repr(twin) == repr(env)
    if isinstance(env, ChessEnv):
        for ask in (ChessEnv.board, ChessEnv.finished_board):
            assert pickle.dumps(ask(twin, 1)) == pickle.dumps(ask(env, 1))
    assert same(copy.deepcopy(twin).reset(), copy.copy(env).reset())
    ended = 0
    for _ in range(150):
        step = env.step(env.sample_actions())
        assert same(twin.step(twin.sample_actions()), step)
        ended += (step.terminated | step.truncated).sum()
    assert ended and same(twin.reset(), env.reset())


@every_env
def test_games_that_are_not_active_wait(make):
    env, hurried, rng = make(), make(), np.random.default_rng(0)
    count, last = env.num_envs, env.reset()
    # Each game's steps, when all are stepped with their first legal action.
    expected = [hurried.reset()]
    for _ in range(120):
        expected.append(hurried.step(expected[-1].mask.argmax(axis=1)))
    made = np.zeros(count, int)
    for _ in range(120):
        active = rng.random(count) < 0.6
        last = env.step(np.where(active, last.mask.argmax(axis=1), -1), active=active, out=last)
        made += active
        for i in range(count):
            fields = 6 if active[i] else 3
            assert same([a[i] for a in last[:fields]], [a[i] for a in expected[made[i]][:fields]])
        assert not any(array[~active].any() for array in last[3:])


def test_bad_flags_and_actions_step_nothing():
    env = ChessEnv(600, threads=2)
    actions, out = env.sample_actions(), env.reset()
    with pytest.raises(TypeError, match="a bool for each game"):
        env.step(actions, active=np.arange(600))
    with pytest.raises(PieceworksError, match=r"shape \(600,\)"):
        env.step(actions, active=[True])
    actions[[1, 300, 599]] = 0
    with pytest.raises(ActionError, match="game 300"):
        env.step(actions, active=np.arange(600) > 1, out=out)
    assert env.board(2) == Board() and same(out, ChessEnv(600).reset())


def test_sampling_is_the_same_on_any_threads():
    one, three = (ChessEnv(1000, threads=threads) for threads in (1, 3))
    for _ in range(2):
        assert np.array_equal(one.sample_actions(), three.sample_actions())
    assert np.array_equal(ChessEnv(1000).sample_actions()[:300], ChessEnv(300).sample_actions())


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"playing": {"start": 1, "actions": []}}, "no start 1"),
        ({"playing": {"start": 0, "actions": [0]}}, "action 0 is illegal"),
        ({"playing": {"start": 0, "actions": [322, 322]}}, "in play is over"),
        ({"playing": {"start": 0, "actions": [322, 322, 159]}}, "after its end"),
        ({"finished": {"start": 0, "actions": []}}, "has not ended"),
        ({"playing": None}, "invalid type"),
    ],
)
def test_a_damaged_checkpoint_is_refused(change, words):
    restore, (*settings, games) = ChessEnv(1, max_plies=2).__reduce__()
    saved = json.loads(games)
    saved["states"][0] |= change
    with pytest.raises(PieceworksError, match=f"damaged: .*{words}"):
        restore(*settings, json.dumps(saved).encode())
    with pytest.raises(PieceworksError, match="upgrade"):
        restore(2, *settings[1:], games)
