"""Stored formats never change: seeds, logs, pickles, and the layouts of actions and planes."""

import base64
import hashlib
import json
import pickle

import pytest
from pieceworks import mahjong
from pieceworks.mahjong import Action, MahjongEnv, Table
from support import GOLDEN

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
    assert pickle.loads(base64.b64decode(STORED["pickles"][source])) == eval(source, vars(mahjong))
