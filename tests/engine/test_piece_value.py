"""`piece_value`."""

import math
import pickle
import random

import pytest
from pieceworks import PieceKind, PieceworksError, Rules, RulesError, Strategy
from pieceworks.engine import piece_value
from pieceworks.engine._piece_value import _fitted


def test_the_interval_holds_a_known_value():
    rng = random.Random(0)
    held = 0
    for _ in range(40):
        prices = [rng.choice([3, 4, 6, 7]) for _ in range(200)]
        points = [float(rng.random() < 1 / (1 + math.exp(0.5 * (p - 5.5)))) for p in prices]
        low, high = _fitted(list(zip(prices, points, strict=True))).interval
        assert high - low < 3
        held += low <= 5.5 <= high
    assert held >= 35


def test_a_new_piece_is_measured_whatever_value_it_claims():
    rules = Rules.variant("gardner")
    ferz, amazon = (
        piece_value(
            PieceKind("novice", "q", Strategy.from_betza(betza), value), rules=rules, games=8
        )
        for betza, value in [("F", 20), ("QN", 1)]
    )
    assert ferz.value + 3 < amazon.value
    assert ferz.interval[0] < ferz.value < ferz.interval[1] and ferz.games == 8
    assert pickle.loads(pickle.dumps(ferz)) == ferz


def test_a_seed_gives_one_result_on_any_number_of_threads():
    one, three, other = (
        piece_value("n", rules="gardner", games=6, seed=seed, threads=threads)
        for seed, threads in [(1, 1), (1, 3), (2, 1)]
    )
    assert one == three != other


@pytest.mark.parametrize(
    ("kind", "rules"), [("advisor", "xiangqi"), ("q", "horde"), ("p", "chess")]
)
def test_unusual_armies(kind, rules):
    assert piece_value(kind, rules=rules, games=2).games == 2


def test_what_is_refused():
    for kind, rules, cause in [
        ("k", None, "royal"),
        ("z", None, "no kind 'z'"),
        ("n", "antichess", "aim is to lose"),
        (PieceKind.ROOK, Rules(start="4k3/8/8/8/8/8/8/4K3 w"), "nothing to trade"),
    ]:
        with pytest.raises(RulesError, match=cause):
            piece_value(kind, rules=rules, games=2)
    with pytest.raises(PieceworksError, match="games"):
        piece_value("n", games=0)
    with pytest.raises(TypeError, match="PieceKind"):
        piece_value(3.0)
