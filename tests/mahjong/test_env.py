"""The vector environment, and the PettingZoo one."""

import copy
import pickle
import warnings

import numpy as np
import pytest
from mahjong_support import EVERY_OPTION, states
from pieceworks import ActionError, LimitError, PieceworksError
from pieceworks.mahjong import Action, MahjongEnv, Mode, Table, greedy_action
from support import needed


def same(first, second):
    return all(np.array_equal(a, b) for a, b in zip(first, second, strict=True))


def tables(env):
    return [env.table(game) for game in range(env.num_envs)]


@pytest.mark.parametrize("mode", Mode)
def test_shapes(mode):
    step = MahjongEnv(5, mode).reset()
    assert [(name, a.shape, a.dtype.name) for name, a in step._asdict().items()] == [
        ("planes", (5, 41, 27), "uint8"),
        ("mask", (5, 113), "bool"),
        ("player", (5,), "int8"),
        ("rewards", (5, mode), "float32"),
        ("terminated", (5,), "bool"),
        ("truncated", (5,), "bool"),
    ]
    assert same(pickle.loads(pickle.dumps(step)), step)


def test_the_action_space_is_as_documented():
    every = [f"{number}{suit}" for suit in "spm" for number in range(1, 10)]
    listed = [f"{verb} {tile}" for verb in ("discard", "pung", "kong", "give") for tile in every]
    listed += ["void s", "void p", "void m", "win", "pass"]
    assert [str(Action(index)) for index in range(MahjongEnv(1).num_actions)] == listed
    assert [int(Action(text)) for text in listed] == list(range(113))


def documented_planes(table, seat):
    """The planes, made from an observation and the discards that everyone saw."""
    view, planes = table.observe(seat), np.zeros((41, 27), int)
    offer = view.offer

    def count(row, tiles):
        np.add.at(planes[row], [tile.kind for tile in tiles if tile is not None], 1)

    count(0, view.hand.tiles)
    count(1, [view.drawn])
    count(2, [offer and offer.tile])
    count(3, view.given)
    count(4, [*view.seen, *view.hand.tiles, *(t for meld in view.hand.melds for t in meld.tiles)])
    planes[4, : 9 * table.mode - 9] = 4 - planes[4, : 9 * table.mode - 9]
    planes[5] = view.tiles_left
    planes[6] = 0 if view.passed_fan is None else view.passed_fan + 1
    own = [action.kind for player, action in table.history if player == seat]
    melded = view.drawn is not None and own[-1:] == ["kong"] and view.seats[seat].melds
    planes[8] = bool(offer and offer.robbing)
    discards = [(player, action) for player, action in table.history if action.kind == "discard"]
    for other, shown in enumerate(view.seats):
        first = 9 + 8 * ((other - seat) % table.mode)
        count(first, [tile for meld in shown.melds for tile in meld.tiles])
        count(first + 1, shown.discards)
        for order, (player, action) in enumerate(discards, 1):
            if player == other:
                planes[first + 2, action.tile.kind] = order
        planes[first + 3] = np.arange(27) // 9 == (view.hand.void if other == seat else shown.void)
        count(first + 4, [shown.winning_tile])
        planes[first + 5] = bool(offer and offer.seat == other)
        planes[first + 6] = view.dealer == other
        for payer, payee, points, reason in view.payments:
            planes[first + 7] += points * (payee == other and reason.endswith("_kong"))
            planes[first + 7] -= points * (payer == other and reason.startswith("kong_"))
    planes[7] = bool(offer.after_kong if offer else melded and drew_for_kong(table, seat))
    return planes


def drew_for_kong(table, seat):
    """Whether the seat's latest kong went through, with no turn of anyone else's since."""
    last = max(n for n, (player, _) in enumerate(table.history) if player == seat)
    kong = table.history[last][1].tile
    made = any(meld.is_kong and meld.tile == kong for meld in table.hand(seat).melds)
    return made and all(action.kind == "pass" for _, action in table.history[last + 1 :])


@pytest.mark.parametrize("mode", Mode)
def test_the_planes_are_as_documented(mode):
    used = np.zeros(41, bool)
    for seed in range(14):
        for table in states(seed, mode, EVERY_OPTION if seed % 2 else None):
            for seat in range(mode):
                assert table.planes(seat).tolist() == documented_planes(table, seat).tolist()
                used |= table.planes(seat).any(axis=1)
    assert used.sum() == {4: 41, 3: 30}[mode]


@pytest.mark.parametrize("mode", Mode)
def test_results_describe_the_tables(mode):
    env = MahjongEnv(4, mode, rules=EVERY_OPTION)
    step = env.reset()
    for _ in range(200):
        before, actions = tables(env), env.greedy_actions()
        assert actions.tolist() == [greedy_action(table).index for table in before]
        assert same(step.planes, [table.planes(table.player) for table in before])
        step = env.step(actions)
        for table, action, now, over in zip(
            before, actions, tables(env), step.terminated, strict=True
        ):
            assert now == (
                Table(mode, seed=now.seed, rules=EVERY_OPTION) if over else table.after(action)
            )
        assert not step.truncated.any()


def test_threads_out_and_the_number_of_games_change_nothing():
    one, three, few = (MahjongEnv(n, seed=9, threads=t) for n, t in [(1300, 1), (1300, 3), (7, 1)])
    out = three.reset()
    assert same(one.reset(), out)
    few.reset()
    for _ in range(130):
        actions = one.sample_actions()
        for array in out:
            array.fill(1)
        assert three.step(actions, out=out) is out
        assert same(one.step(actions), out)
        assert same(few.step(actions[:7]), [array[:7] for array in out])


def test_seeds():
    env = MahjongEnv(50, seed=1)
    first, sampled = env.reset(), env.sample_actions()
    assert len({table.seed for table in tables(env) + tables(MahjongEnv(50, seed=2))}) == 100
    assert not same(env.reset(), first)
    assert same(env.reset(seed=1), first) and np.array_equal(env.sample_actions(), sampled)


def test_sampling_is_even():
    env = MahjongEnv(9000)
    assert np.allclose(np.bincount(env.sample_actions())[108:], 3000, atol=200)


def test_earlier_results_are_left_alone():
    env = MahjongEnv(3)
    first = env.reset()
    kept = copy.deepcopy(first)
    env.table(0).step("void s")
    env.step(env.sample_actions())
    assert same(first, kept) and len(env.table(0).history) == 1


@pytest.mark.parametrize("bad", [0, 113, -1, 256 + 108, 2**70])
def test_an_illegal_action_steps_no_game(bad):
    env = MahjongEnv(4)
    out = env.reset()
    before, kept = tables(env), copy.deepcopy(out)
    with pytest.raises(ActionError, match="game 2: ") as caught:
        env.step([108, 109, bad, 110], out=out)
    assert pickle.loads(pickle.dumps(caught.value)).index == 2
    assert tables(env) == before and same(out, kept)


def test_ways_to_give_actions():
    numbers = np.array([108, 110])
    forms = [numbers.astype(t) for t in ("i1", "u1", "i4", "u8", ">i8", object)]
    forms += [[108, 110], (Action("void s"), np.int16(110)), np.array([108, 0, 110])[::2]]
    assert all(same(MahjongEnv(2).step(form), MahjongEnv(2).step(numbers)) for form in forms)
    for form in ([108], [108] * 3, numbers[None], np.array(108), iter(int, 1)):
        with pytest.raises(ActionError, match="one action for each of 2 games"):
            MahjongEnv(2).step(form)
    for form in (
        numbers.astype(float),
        [True, True],
        np.ones(2, bool),
        b"ll",
        {108, 109},
        108,
        None,
    ):
        with pytest.raises(TypeError):
            MahjongEnv(2).step(form)


def test_out_is_checked_before_anything_happens():
    env = MahjongEnv(4)
    out = env.reset()
    before = tables(env)
    for change, message in [
        ({"planes": out.planes[:3]}, r"planes must have shape \(4, 41, 27\), not \(3, 41, 27\)"),
        ({"rewards": np.zeros((4, 4))}, "rewards must have dtype float32, not float64"),
        ({"mask": np.asfortranarray(out.mask)}, "mask must be C-contiguous"),
        ({"rewards": np.zeros(65, "u1")[1:].view("f4").reshape(4, 4)}, "aligned"),
        ({"truncated": out.terminated}, "truncated shares memory with out.terminated"),
        ({"player": out.planes.ravel()[5:9].view("i1")}, "player shares memory with out.planes"),
        ({"player": np.frombuffer(bytes(4), "i1")}, "player is read-only"),
    ]:
        with pytest.raises(PieceworksError, match=message):
            env.step(env.sample_actions(), out=out._replace(**change))
    for bad in (out.planes, out[:5], out._replace(mask=None)):
        with pytest.raises(TypeError, match="out"):
            env.reset(out=bad)
    assert tables(env) == before


def test_bad_environments():
    with pytest.raises(LimitError, match="at most 262144"):
        MahjongEnv(10**12)
    for options in ({"num_envs": 0}, {"num_envs": 1, "seed": -1}, {"num_envs": 1, "threads": 0}):
        with pytest.raises(PieceworksError):
            MahjongEnv(**options)
    with pytest.raises(IndexError):
        MahjongEnv(2).table(2)


@pytest.fixture
def mahjong_env():
    needed("pettingzoo")
    from pieceworks.pettingzoo import mahjong_env

    return mahjong_env


@pytest.mark.parametrize("rules", [None, EVERY_OPTION])
@pytest.mark.parametrize("mode", Mode)
def test_pettingzoo_accepts_it(mahjong_env, mode, rules):
    from pettingzoo.test import api_test, render_test, seed_test

    with warnings.catch_warnings():
        # Its advice against dict observations exempts its own board games by name.
        warnings.filterwarnings("ignore", "Observation space for each agent probably")
        api_test(mahjong_env(mode, rules=rules), num_cycles=1000)
    seed_test(lambda: mahjong_env(mode, rules=rules))
    render_test(lambda render_mode: mahjong_env(mode, render_mode=render_mode))


def test_pettingzoo_rewards_add_up_to_the_scores(mahjong_env):
    env = mahjong_env()
    env.reset(seed=1)
    assert env.table == Table(seed=1)
    with pytest.raises(ActionError):
        env.step(0)
    earned = dict.fromkeys(env.agents, 0)
    for agent in env.agent_iter():
        observation, reward, over, _, _ = env.last()
        earned[agent] += reward
        assert np.flatnonzero(observation["action_mask"]).tolist() == [
            *map(int, env.table.legal_actions)
        ]
        env.step(None if over else greedy_action(env.table))
    assert list(earned.values()) == env.table.scores != [0] * 4
