"""The expert, what an observation holds, and comparisons in batches."""

import copy
import json
import pickle
import random

import numpy as np
import pytest
from mahjong_support import EVERY_HOUSE_RULE, mixed_rules, states
from pieceworks import ActionError, PieceworksError
from pieceworks.mahjong import (
    Action,
    Adviser,
    Hand,
    MahjongEnv,
    Mode,
    Observation,
    Table,
    TableRules,
    duplicate,
    expert_action,
    greedy_action,
)
from support import GOLDEN, unpickle


def decisions(mode, deals):
    for seed in range(deals):
        for table in states(seed, mode, mixed_rules(seed) if seed % 2 else None):
            if not table.is_over():
                yield table


@pytest.mark.parametrize("mode", Mode)
def test_the_expert_needs_only_an_observation(mode):
    for number, table in enumerate(decisions(mode, 30)):
        view, action = table.observe(table.player), expert_action(table)
        assert expert_action(view) == action and action in view.legal_actions
        if number % 20 == 0:
            assert expert_action(pickle.loads(pickle.dumps(view))) == action
            assert expert_action(view._replace()) == action
            assert expert_action(table.resample(table.player, seed=1)) == action


def test_the_expert_gains_on_the_baseline():
    assert duplicate(expert_action, greedy_action, 1000, seed=11).points > 0.6


@pytest.mark.parametrize(
    "options",
    [
        {"mode": 3},
        {"rules": TableRules(blood_river=True)},
        {"rules": TableRules(pass_three=True, min_fan_on_discard=1)},
        {"rules": EVERY_HOUSE_RULE},
    ],
)
def test_it_gains_under_other_rules(options):
    walls = 1000 if "mode" in options else 250  # three players have shorter deals, and less to gain
    assert duplicate(expert_action, greedy_action, walls, **options).interval[0] > 0


def test_it_plays_for_a_flush():
    view = {"melds": ["222s 777s", "", "", ""], "voids": "mmmm"}
    view["discards"] = ["1m 9m", "2m", "4m", "6m"]
    table = Table.from_view("34559s 46p 8s", **view)
    assert (greedy_action(table).tile.suit, expert_action(table).tile.suit) == (0, 1)


def test_it_gives_up_fewer_winning_tiles_late_in_a_deal():
    late, given = 0, {expert_action: 0, greedy_action: 0}
    for seed in range(400):
        table = Table(seed=seed)
        while (seat := table.player) is not None:
            if table.phase == "turn" and table.tiles_left < 16:
                late += 1
                others = [n for n in range(4) if n != seat and not table.seats[n].has_won]
                waits = [tile for n in others for tile in table.hand(n).waits()]
                for policy in given:
                    action = policy(table)
                    given[policy] += action.kind == "discard" and action.tile in waits
            table.step(greedy_action(table))
    assert late > 1000 and given[expert_action] < given[greedy_action]


def test_nothing_to_decide():
    with pytest.raises(ActionError, match="seat 1 has nothing to decide"):
        expert_action(Table().observe(1))
    *_, end = states(0, Mode.FOUR_PLAYER)
    for over in (end, end.observe(0)):
        with pytest.raises(ActionError, match="over"):
            expert_action(over)
    with pytest.raises(TypeError, match="a Table or an Observation"):
        expert_action(Hand("1s"))


def test_an_observation_made_of_others_is_answered_or_refused():
    views = [table.observe(table.player) for mode in Mode for table in decisions(mode, 4)]
    rng, refused = random.Random(0), 0
    for _ in range(4000):
        fields = rng.sample(Observation._fields, rng.randrange(1, 4))
        view = rng.choice(views)._replace(**{f: getattr(rng.choice(views), f) for f in fields})
        try:
            assert expert_action(view) in view.legal_actions
        except PieceworksError as error:
            assert "no table shows" in str(error) or "nothing to decide" in str(error)
            refused += 1
    assert 500 < refused < 3000


@pytest.mark.parametrize("mode", Mode)
def test_planes_and_mask_are_those_of_the_environment(mode):
    env = MahjongEnv(4, mode, rules=EVERY_HOUSE_RULE)
    step = env.reset()
    for _ in range(80):
        actions = env.expert_actions()
        for game in range(4):
            view = env.table(game).observe(int(step.player[game]))
            for found, expected in ((view.planes, step.planes), (view.mask, step.mask)):
                assert found.dtype == expected.dtype and np.array_equal(found, expected[game])
            assert (view.rules, expert_action(view)) == (EVERY_HOUSE_RULE, actions[game])
        step = env.step(actions)


def test_an_observation_is_still_its_tuple():
    table = Table(seed=1, rules=EVERY_HOUSE_RULE)
    view = table.observe(1)
    view.planes[:] = 9
    assert len(view) == 13 and Observation(*view) == view and not view.mask.any()
    assert repr(view).startswith("Observation(seat=1, ")
    assert np.array_equal(copy.deepcopy(view).planes, table.planes(1))
    assert (view._replace(seat=2).rules, Observation(*view).rules) == (table.rules, TableRules())
    with pytest.raises(PieceworksError, match="order of the discards"):
        _ = view._replace(seat=2).planes


def test_stored_observations_and_reviews():
    stored = json.loads((GOLDEN / "mahjong_advice_v1.json").read_text(encoding="utf-8"))
    table = Table(seed=1, rules=TableRules(blood_river=True))
    view = unpickle(stored["observation"])
    assert (view, view.rules) == (table.observe(0), table.rules)
    assert np.array_equal(view.planes, table.planes(0))
    rows = unpickle(stored["review"]).to_arrow().to_pylist()
    assert [list(row.values()) for row in rows] == [[1, "void m", "void p", 1.5, 0.25, True]]


def network(planes, mask):
    """Any function of both arrays."""
    scores = (planes.sum(axis=(1, 2), dtype=np.int64)[:, None] * np.arange(1, 114)) % 101 + 1
    return (scores * mask).argmax(axis=1)


def one_at_a_time(view):
    return network(view.planes[None], view.mask[None])[0]


@pytest.mark.parametrize("mode", Mode)
def test_batches_play_the_same_games(mode):
    options = {"mode": mode, "rules": mixed_rules(mode), "seed": 5}
    for other in (greedy_action, expert_action):
        expected = duplicate(one_at_a_time, other, 5, **options)
        assert duplicate(network, other, 5, batched=True, **options) == expected
        expected = duplicate(other, one_at_a_time, 5, **options)
        assert duplicate(other, network, 5, batched=True, **options) == expected
    adviser = Adviser(rollouts=1)
    expected = duplicate(adviser, one_at_a_time, 1, **options)
    assert duplicate(adviser, network, 1, batched=True, **options) == expected


def test_batches_are_large_and_bounded():
    sizes = []

    def first(planes, mask):
        sizes.append(len(planes))
        return mask.argmax(axis=1).tolist()

    result = duplicate(greedy_action, first, 260, mode=3, batched=True)
    assert result.deals == 260 and result.interval[0] > 0
    assert 500 < max(sizes) <= 1024 and len(sizes) < 300


def test_a_bad_network_is_named():
    with pytest.raises(PieceworksError, match=r"policy b must give .* shape \(3, 113\)"):
        duplicate(network, lambda planes, mask: mask, 1, batched=True)
    with pytest.raises(TypeError, match=r"policy a must give .* not float64"):
        duplicate(lambda planes, mask: np.ones(len(mask)), network, 1, batched=True)
    with pytest.raises(ActionError, match="cannot win") as raised:
        duplicate(network, lambda _, mask: [Action("win").index] * len(mask), 1, batched=True)
    assert "policy b, at action 1 of seed" in raised.value.__notes__[0]
