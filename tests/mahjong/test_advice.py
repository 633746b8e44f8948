"""Advice, the baseline, matches and duplicate comparisons."""

import pickle
import random
import statistics

import pytest
from mahjong_support import EVERY_HOUSE_RULE, dealt, mixed_rules, play, run_down, states
from pieceworks import ActionError, PieceworksError, TileError
from pieceworks.mahjong import (
    Adviser,
    Hand,
    Match,
    Mode,
    Table,
    TableRules,
    duplicate,
    expert_action,
    greedy_action,
)
from support import stops_on_ctrl_c


def played_out(table):
    while not table.is_over():
        table.step(expert_action(table))
    return table


def some_states(mode, every, deals=12):
    for seed in range(deals):
        tables = map(Table.copy, states(seed, mode, mixed_rules(seed) if seed % 2 else None))
        yield from list(tables)[seed % 12 : -1 : every]


def outcome(world, action):
    seat, end = world.player, played_out(world.after(action))
    has_won = any(win.seat == seat for win in end.wins[len(world.wins) :])
    return end.scores[seat] - world.scores[seat], has_won


def advice_on(action, table, **options):
    return next(advice for advice in table.advise(**options) if advice.action == action)


@pytest.mark.parametrize("mode", Mode)
def test_with_no_choice_of_draw_a_rollout_is_the_expert_in_the_resampled_world(mode):
    late = [table for table in some_states(mode, 1, 60) if table.tiles_left < 2]
    assert len(late) > 20
    for seed, table in enumerate(late):
        advice, world = table.advise(rollouts=1, seed=seed), table.resample(table.player, seed=seed)
        assert sorted((a.action for a in advice), key=int) == table.legal_actions
        for action, points, error, chance in advice:
            gain, has_won = outcome(world, action)
            assert (chance, error) == (has_won, float("inf"))
            assert points == gain or action != expert_action(table)


@pytest.mark.parametrize("mode", Mode)
def test_advice_agrees_with_playing_out_resampled_worlds(mode):
    for table in list(some_states(mode, 40, 3)):
        action, points, error, chance = table.advise()[0]
        worlds = (table.resample(table.player, seed=seed) for seed in range(1, 151))
        gains, wins = zip(*(outcome(world, action) for world in worlds), strict=True)
        assert abs(points - statistics.mean(gains)) <= 6 * error + 0.1
        assert abs(chance - statistics.mean(wins)) < 0.2


def test_the_chance_of_an_action_that_is_soon_dropped_is_right_on_average():
    table = Table(3, seed=2)
    action = table.advise()[-1].action
    chances = [advice_on(action, table, seed=seed).win_chance for seed in range(12)]
    worlds = (table.resample(table.player, seed=seed) for seed in range(300))
    truth = statistics.mean(outcome(world, action)[1] for world in worlds)
    assert abs(statistics.mean(chances) - truth) < 0.12


def test_the_error_is_the_spread_over_seeds():
    table = Table(3, seed=2)
    found = [advice_on(expert_action(table), table, rollouts=12, seed=seed) for seed in range(30)]
    spread = statistics.stdev(advice.points for advice in found)
    assert 0.7 < spread / statistics.mean(advice.error for advice in found) < 1.4


def test_few_rollouts_seldom_overrule_the_expert():
    tables = list(some_states(Mode.FOUR_PLAYER, 3))
    overruled = sum(table.advise(rollouts=2)[0].action != expert_action(table) for table in tables)
    assert len(tables) > 200 and overruled < len(tables) / 20


def test_rollouts_go_to_the_close_choices():
    advice = Table(3, seed=2).advise()
    assert len(advice) > 6 and advice[-1].error > 2 * advice[0].error


def test_advice_depends_on_no_hidden_tile_and_no_thread_count():
    for table in some_states(Mode.FOUR_PLAYER, 31):
        log, advice = table.to_json(), table.advise(rollouts=7, threads=1)
        assert table.resample(table.player, seed=9).advise(rollouts=7, threads=3) == advice
        assert [a.points for a in advice] == sorted((a.points for a in advice), reverse=True)
        assert table.to_json() == log and pickle.loads(pickle.dumps(advice)) == advice
    assert Table(seed=1).advise(rollouts=7) != Table(seed=1).advise(rollouts=7, seed=1)


def test_a_win_that_is_on_offer_is_certain():
    table = play(dealt("9s", "1111223355779s", "", "", voids="sppp"), "0 discard 9s")
    advice = {str(action): rest for action, *rest in table.advise(rollouts=30)}
    assert advice["win"] == [8, 0, 1] and advice["pass"][1] > 0


def test_bad_requests_for_advice():
    for options in ({"rollouts": 0}, {"rollouts": 10**7}, {"seed": -1}, {"threads": 0}):
        with pytest.raises(PieceworksError, match="must be"):
            Table().advise(**options)
    with pytest.raises(ActionError, match="over"):
        played_out(Table()).advise()


def test_advice_stops_on_a_signal():
    setup = "from pieceworks.mahjong import Table"
    assert stops_on_ctrl_c(setup, "Table(4, seed=1).advise(rollouts=10**6, threads=1)")


@pytest.mark.slow
def test_following_advice_beats_the_baseline():
    assert duplicate(Adviser(rollouts=20), greedy_action, 150).interval[0] > 0.2


def test_discards_by_points():
    hand = Hand("224556677s55677m", void="p")
    order = [str(discard.tile) for discard in hand.discards(by="points")]
    assert order[0] == "4s" and order.index("4s") < order.index("7s")
    plain = TableRules(fan={"seven pairs": 0})
    assert hand.discards(by="points", rules=plain) == hand.discards()
    with pytest.raises(PieceworksError, match="by must be"):
        hand.discards(by="fan")
    with pytest.raises(TileError, match="give them as melds"):
        Hand("11234s").discards(by="points")


def test_the_ranking_by_points_is_live_tiles_times_value():
    ready = 0
    for table in some_states(Mode.THREE_PLAYER, 1, 80):
        hand, seen, rules = table.hand(table.player), table.observe(table.player).seen, table.rules
        if table.phase != "turn":
            continue

        def worth(discard, hand=hand, seen=seen, rules=rules):
            tiles = list(hand.tiles)
            tiles.remove(discard.tile)
            left = Hand(tiles, melds=hand.melds, mode=3)
            waits = left.useful_tiles([*seen, discard.tile]) if discard.shanten == 0 else {}
            return sum(live * left.score(tile, rules=rules).value for tile, live in waits.items())

        ranked = hand.discards(seen, by="points", rules=rules)
        assert ranked == sorted(hand.discards(seen), key=worth, reverse=True)
        ready += ranked != hand.discards(seen)
    assert ready > 3


@pytest.mark.parametrize("mode", Mode)
def test_the_baseline_from_an_observation(mode):
    for table in some_states(mode, 1):
        view, action = table.observe(table.player), greedy_action(table)
        assert greedy_action(view) == greedy_action(pickle.loads(pickle.dumps(view))) == action
        if action.kind == "discard" and not view.seats[view.seat].has_won:
            assert action.tile == view.hand.discards(view.seen)[0].tile
    with pytest.raises(ActionError, match="seat 1 has nothing to decide"):
        greedy_action(Table().observe(1))
    with pytest.raises(TypeError, match="a Table or an Observation"):
        greedy_action(Hand("1s"))


def careless(view):
    return view.legal_actions[view.tiles_left % len(view.legal_actions)]


@pytest.mark.parametrize("mode", Mode)
def test_duplicate(mode):
    options = {"mode": mode, "rules": EVERY_HOUSE_RULE, "seed": 3}
    assert duplicate(greedy_action, lambda view: greedy_action(view), 3, **options) == (
        0,
        (0, 0),
        3,
    )
    seeds, gains = random.Random(3), []
    for _ in range(10):
        start = Table(mode, seed=int(seeds.random() * 2**53), rules=EVERY_HOUSE_RULE)
        scores = []
        for seat in range(mode):
            table = start.copy()
            while (player := table.player) is not None:
                table.step((careless if player == seat else greedy_action)(table.observe(player)))
            scores.append(table.scores[seat])
        gains.append(statistics.mean(scores))
    mean, margin = statistics.mean(gains), 2.262157 * statistics.stdev(gains) / 10**0.5
    result = duplicate(careless, greedy_action, 10, **options)
    assert result.points == pytest.approx(mean) and mean < 0
    assert result.interval == pytest.approx((mean - margin, mean + margin), rel=1e-3)
    assert pickle.loads(pickle.dumps(result)) == result


def test_bad_comparisons():
    assert duplicate(careless, careless, 1).interval == (float("-inf"), float("inf"))
    with pytest.raises(PieceworksError, match="at least 1"):
        duplicate(careless, careless, 0)
    with pytest.raises(TypeError, match="b must be a function"):
        duplicate(careless, "greedy", 1)
    with pytest.raises(ActionError, match="cannot win") as raised:
        duplicate(careless, lambda view: "win", 1)
    assert "seat 1's policy, at action 2" in raised.value.__notes__[0]


def test_a_match_passes_the_dealer_on():
    match = Match(8, seed=1, dealer=2, rules=EVERY_HOUSE_RULE, players=iter("abcd"))
    assert match.play([greedy_action, careless] * 2) == match.scores and match.is_over()
    tables = match.tables
    assert [table.dealer for table in tables] == [2] + [table.next_dealer for table in tables[:-1]]
    assert len({table.dealer for table in tables}) > 1 and len({t.seed for t in tables}) == 8
    assert match.scores == [sum(table.scores[seat] for table in tables) for seat in range(4)]
    assert {(table.rules, table.players) for table in tables} == {(EVERY_HOUSE_RULE, (*"abcd",))}
    assert list(match) == tables


def test_a_match_can_be_stepped_stored_and_taken_up():
    match = Match(4, 3, seed=1)
    tables = iter(match)
    run_down(next(tables))
    next(tables).step(greedy_action(match.tables[1]))
    with pytest.raises(PieceworksError, match="deal 2 is not over"):
        next(tables)
    twin = pickle.loads(pickle.dumps(match))
    assert repr(twin) == repr(match) and not twin.is_over()
    assert twin.play(Adviser(rollouts=1)) == match.play(Adviser(rollouts=1))
    assert twin.tables == match.tables
    with pytest.raises(PieceworksError, match="each of 3 seats, not 4"):
        match.play([careless] * 4)
    with pytest.raises(TypeError, match="a policy must be a function, not str"):
        match.play("bot")
