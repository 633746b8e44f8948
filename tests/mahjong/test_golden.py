"""Stored formats never change: seeds, logs, pickles, and the layouts of actions and planes."""

import base64
import hashlib
import json
import pickle

import pytest
from mahjong_support import EVERY_HOUSE_RULE
from pieceworks import mahjong
from pieceworks.mahjong import Action, MahjongEnv, Table
from support import GOLDEN, unpickle

STORED = json.loads((GOLDEN / "mahjong_v1.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("deal", STORED["deals"], ids=lambda deal: deal["log"])
def test_logs_and_planes(deal):
    log = (GOLDEN / deal["log"]).read_text(encoding="utf-8").strip()
    end = Table.from_json(log)
    assert (end.to_json(), end.scores) == (log, deal["scores"])
    table = Table(end.mode, seed=end.seed, dealer=end.dealer, rules=end.rules)
    digest = hashlib.sha256()
    for _, action in end.history:
        table.step(action)
        for seat in range(table.mode):
            digest.update(table.planes(seat).tobytes())
    assert digest.hexdigest() == deal["planes_sha256"]


def test_actions():
    assert ",".join(str(Action(index)) for index in range(113)) == STORED["actions"]


def test_the_seeds_of_an_environment():
    env = MahjongEnv(3, seed=7)
    for seeds in STORED["env_seeds"]:
        env.reset()
        assert [env.table(game).seed for game in range(3)] == seeds


@pytest.mark.parametrize("source", STORED["pickles"])
def test_pickles(source):
    assert unpickle(STORED["pickles"][source]) == eval(source, vars(mahjong))


HOUSE = json.loads((GOLDEN / "mahjong_v2.json").read_text(encoding="utf-8"))


def test_a_log_with_house_rules_names_and_notes():
    log = (GOLDEN / "mahjong_log_v2_house.json").read_text(encoding="utf-8").strip()
    end = Table.from_json(log)
    assert (end.to_json(), end.scores, end.rules) == (log, HOUSE["scores"], EVERY_HOUSE_RULE)
    assert (end.players, end.notes) == (("Ann", "博", "Cy", "Di"), {"room": "east", "round": 3})
    (batch,) = mahjong.batches(log, 1000)
    assert hashlib.sha256(batch["planes"].tobytes()).hexdigest() == HOUSE["planes_sha256"]
    for name, rows in HOUSE["tables"].items():
        assert mahjong.scan_deals(log, table=name).head(2).to_arrow().to_pylist() == rows


def test_what_a_seed_shuffles_and_a_split_keeps():
    logs = [Table(seed=seed).after("void s") for seed in range(20)]
    (batch,) = mahjong.batches(logs, 100, split=(0, 0.5), shuffle=4, seed=1)
    assert batch["deal"].tolist() == HOUSE["shuffled"]


def test_stored_rules_matches_and_environments():
    rules, match, env = unpickle(HOUSE["pickle"])
    assert (rules, match.play()) == (EVERY_HOUSE_RULE, HOUSE["match_scores"])
    for _ in range(100):
        env.step(env.sample_actions())
    assert [env.finished_table(0).seed, env.table(0).seed] == HOUSE["env_seeds"]


def test_rules_without_house_rules_pickle_as_they_did():
    source = "TableRules(fan_cap=4, pass_three=True)"
    stored = base64.b64decode(STORED["pickles"][source])
    assert pickle.dumps(eval(source, vars(mahjong)), 4) == stored
