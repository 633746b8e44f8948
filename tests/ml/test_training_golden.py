"""Stored formats never change: the newer layouts, splits and checkpoints."""

import hashlib
import json

import pytest
from ml_support import EVERY_RULES, opinionated, random_pgn, sample_boards, variant_boards
from pieceworks.ml import action_names, batches, encode
from support import GOLDEN, unpickle

STORED = json.loads((GOLDEN / "training_v1.json").read_text(encoding="utf-8"))


def digest(*parts):
    return hashlib.sha256(b"".join(parts)).hexdigest()


def planes_digest(layout):
    return digest(encode(sample_boards(3, 80), planes=layout).planes.tobytes())


def derived_digest(rules):
    planes, mask = encode(variant_boards(rules), planes="pieces", actions="squares")
    names = json.dumps(action_names("squares", rules=rules))
    return digest(planes.tobytes(), mask.tobytes(), names.encode())


def held_out():
    (batch,) = batches(random_pgn(30, plies=4), 999, split=(0.7, 1.0))
    return sorted(set(batch["game"].tolist()))


def played_on(env):
    steps = [env.step(env.sample_actions()) for _ in range(20)]
    return digest(*(array.tobytes() for step in steps for array in step))


def visits_of(search):
    return [[int(n) for n in row if n] for row in search.run(opinionated, 0).visits]


@pytest.mark.parametrize("layout", ["lc0", "searchless"])
def test_planes(layout):
    assert planes_digest(layout) == STORED["planes_sha256"][layout]


@pytest.mark.parametrize("rules", EVERY_RULES, ids=lambda rules: rules.name)
def test_derived_layouts(rules):
    assert derived_digest(rules) == STORED["derived_sha256"][rules.name]


def test_a_split():
    assert held_out() == STORED["held_out"]


def test_checkpoints():
    assert played_on(unpickle(STORED["env_pickle"])) == STORED["env_played_on_sha256"]
    search = unpickle(STORED["search_pickle"])
    assert visits_of(search) == STORED["search_visits"]
    assert search.run(opinionated, 5).visits.sum() == sum(map(sum, STORED["search_visits"])) + 5
