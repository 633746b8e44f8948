"""An environment's starts, finished deals, resting games and checkpoints."""

import copy
import pickle

import numpy as np
import pytest
from mahjong_support import EVERY_HOUSE_RULE, run_down
from pieceworks import ActionError, PieceworksError
from pieceworks.mahjong import MahjongEnv, Table, TableRules

STARTS = [
    run_down(Table(3, seed=seed, dealer=seed % 3, rules=EVERY_HOUSE_RULE if seed else None), 2)
    for seed in range(3)
]


def test_finished_deals_are_kept_until_a_reset():
    env = MahjongEnv(3, 3)
    env.reset()
    ended = 0
    assert env.finished_table(0) is None
    for _ in range(150):
        actions, before = env.sample_actions(), [env.table(game) for game in range(3)]
        for game in env.step(actions).terminated.nonzero()[0]:
            assert env.finished_table(game) == before[game].after(actions[game])
            ended += 1
    assert ended > 5 and env.finished_table(-1).is_over()
    env.reset()
    assert env.finished_table(0) is None


def test_starts_are_dealt_round():
    env = MahjongEnv(2, start=iter([STARTS[0], STARTS[1].to_json(), STARTS[2]]))
    assert env.reset().rewards.shape == (2, 3)
    assert [env.table(0), env.table(1)] == STARTS[:2]
    while not env.step(env.greedy_actions(), active=[True, False]).terminated[0]:
        pass
    assert [env.table(0), env.table(1)] == [STARTS[2], STARTS[1]]
    assert env.finished_table(0).at(len(STARTS[0].history)) == STARTS[0]
    env.reset()
    assert [env.table(0), env.table(1)] == [STARTS[1], STARTS[0]]
    assert MahjongEnv(5, start=STARTS[1]).table(4) == STARTS[1]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"start": []}, PieceworksError, "at least one"),
        ({"start": [STARTS[0], Table()]}, PieceworksError, "start 1: it is for 4 players"),
        ({"start": STARTS, "mode": 4}, PieceworksError, "start 0: it is for 3 players"),
        ({"start": STARTS, "rules": TableRules()}, PieceworksError, "start 1: its rules"),
        ({"start": run_down(Table())}, ActionError, "start 0: the deal is over"),
        ({"start": "{}"}, PieceworksError, "start 0: not a table log"),
        ({"start": [1]}, TypeError, "a Table or its log"),
    ],
)
def test_bad_starts(options, error, message):
    with pytest.raises(error, match=message):
        MahjongEnv(2, **options)


@pytest.mark.parametrize("options", [{}, {"rules": EVERY_HOUSE_RULE}, {"start": STARTS}])
def test_a_copy_carries_on_exactly(options):
    env = MahjongEnv(2, 3, seed=5, **options)
    for _ in range(80):
        env.step(env.sample_actions())
    twin = pickle.loads(pickle.dumps(copy.deepcopy(env)))
    assert twin.finished_table(1) == env.finished_table(1) is not None
    for _ in range(150):
        ours, theirs = env.step(env.sample_actions()), twin.step(twin.sample_actions())
        assert all(np.array_equal(a, b) for a, b in zip(ours, theirs, strict=True))


def test_a_checkpoint_of_another_game_or_release_is_refused():
    restore, (version, mode, *rest) = MahjongEnv(1).__reduce__()
    with pytest.raises(PieceworksError, match="damaged"):
        restore(version, 3, *rest)
    with pytest.raises(PieceworksError, match="upgrade"):
        restore(version + 1, mode, *rest)


def test_a_start_is_taken_as_it_was_when_a_generator_gave_it():
    def steps(table):
        for _ in range(3):
            yield table
            table.step("void s")

    env = MahjongEnv(3, start=steps(Table(seed=1)))
    assert [len(env.table(game).history) for game in range(3)] == [0, 1, 2]
