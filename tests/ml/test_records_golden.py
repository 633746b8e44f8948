"""Stored formats never change: the smaller pickles, and what the remaining seeds give."""

import json
import pickle

import numpy as np
import pytest
from ml_support import uniform
from pieceworks import Board, RulesError, mahjong, ml
from pieceworks.mahjong import Match, Table, TableRules, duplicate, greedy_action
from pieceworks.pettingzoo import mahjong_env
from support import GOLDEN, unpickle

STORED = json.loads((GOLDEN / "records_v1.json").read_text(encoding="utf-8"))


def never_pungs(view):
    action = greedy_action(view)
    return "pass" if action.kind == "pung" else action


def seeded():
    match, cycle = Match(3, seed=7), mahjong_env()
    match.play()
    cycle.reset(seed=7)
    cycle.reset()
    visits = ml.Search([Board()], noise=1.0, seed=7).run(uniform, 30).visits[0]
    return {
        "match": [table.seed for table in match.tables],
        "duplicate": duplicate(never_pungs, greedy_action, 8, seed=7).points,
        "pettingzoo": cycle.table.seed,
        "noise": [[int(action), int(visits[action])] for action in np.flatnonzero(visits)],
        "receivers": [first_receiver(seed) for seed in range(12)],
    }


def first_receiver(seed):
    table = Table(seed=seed, rules=TableRules(pass_three=True, pass_direction="seeded"))
    while table.phase == "give":
        table.step(greedy_action(table))
    return next(event.seat for event in table.events if event.source == 0)


@pytest.mark.parametrize("source", STORED["pickles"])
def test_pickles(source):
    found, expected = unpickle(STORED["pickles"][source]), eval(source, vars(mahjong) | vars(ml))
    assert (type(found), found) == (type(expected), expected)


def test_an_environment_with_starts():
    env = unpickle(STORED["env_with_starts"])
    assert env.table(0) == Table(3, seed=1).after(greedy_action(Table(3, seed=1)))
    env.reset()
    assert env.table(0) == Table(3, seed=2, rules=TableRules(blood_river=True))


def test_seeds():
    assert seeded() == STORED["seeded"]


def test_rules_from_a_later_release_are_refused():
    later = pickle.dumps(TableRules(blood_river=True)).replace(b"blood_river", b"flood_river")
    with pytest.raises(RulesError, match=r"flood_river.*upgrade"):
        pickle.loads(later)
