"""`Table.review`."""

import pickle
import statistics

import pytest
from mahjong_support import dealt
from pieceworks import PieceworksError
from pieceworks.mahjong import Table, expert_action, greedy_action
from support import stops_on_ctrl_c


def careless(table):
    """The baseline, but for every third choice."""
    legal = table.legal_actions
    return (
        legal[table.tiles_left % len(legal)] if table.tiles_left % 3 == 0 else greedy_action(table)
    )


def played(seed, mode=4):
    table = Table(mode, seed=seed)
    while not table.is_over():
        table.step(careless(table) if table.player == 0 else expert_action(table))
    return table


def rows(table, seat=0, **options):
    return table.review(seat, **options).to_arrow().to_pylist()


def test_a_row_for_each_choice():
    table = played(1, mode=3)
    log, review = table.to_json(), table.review(0, rollouts=4, threads=1)
    found = review.to_arrow().to_pylist()
    assert review.columns == ["step", "action", "best", "loss", "error", "mistake"]
    assert [(row["step"], row["action"]) for row in found] == [
        (n + 1, str(action))
        for n, (seat, action) in enumerate(table.history)
        if seat == 0 and len(table.at(n).legal_actions) > 1
    ]
    for step, action, best, loss, error, mistake in map(dict.values, found):
        assert best in map(str, table.at(step - 1).legal_actions)
        assert (loss > 0) == (best != action)
        assert mistake == (loss >= 0.5 and loss > 3 * error)
    assert any(row["mistake"] for row in found) and table.to_json() == log
    early = table.at(found[1]["step"])
    elsewhere = rows(early.resample(0, seed=3), rollouts=4, threads=3)
    assert [row["loss"] for row in elsewhere] == [row["loss"] for row in found[:2]]
    assert repr(pickle.loads(pickle.dumps(review))) == repr(review)
    assert len(review.head(2)) == 2 and len(repr(review).splitlines()) == len(review) + 1


def test_the_error_is_the_spread_of_the_loss():
    table = Table(wall=dealt("123456789s 1123p 9m", "", "", "").wall).after("void s")
    found = [rows(table, rollouts=1, seed=seed)[0] for seed in range(16)]
    assert all(row["best"] == "void m" and row["mistake"] for row in found)
    spread = statistics.stdev(row["loss"] for row in found)
    assert 0.6 < spread / statistics.mean(row["error"] for row in found) < 1.5


def test_bad_requests():
    assert rows(Table()) == []
    for options in ({"seat": 4}, {"rollouts": 0}, {"seed": -1}, {"threads": 0}):
        with pytest.raises(PieceworksError, match="must be"):
            rows(Table(), **options)
    setup = "from pieceworks.mahjong import Table; table = Table(seed=1).after('void s')"
    assert stops_on_ctrl_c(setup, "table.review(0, rollouts=10**6, threads=1)")


@pytest.mark.slow
def test_two_seeds_agree_on_nine_mistakes_in_ten():
    pairs = [
        (one["mistake"], other["mistake"])
        for table in map(played, range(30))
        for one, other in zip(rows(table), rows(table, seed=1), strict=True)
    ]
    assert 2 * sum(map(all, pairs)) >= 0.9 * sum(map(sum, pairs)) > 50
