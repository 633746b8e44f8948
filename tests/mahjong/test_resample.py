"""A resampled table keeps all that the seat knows, and nothing else."""

import pickle
import random
from collections import Counter

import pytest
from mahjong_support import EVERY_HOUSE_RULE, dealt, kinds, mixed_rules, play, run_down, states
from pieceworks import PieceworksError
from pieceworks.mahjong import Mode, Table, TableRules, Tile, greedy_action


def seen_events(table, seat):
    """Those up to the offer that the seat still sees, without what is secret."""
    view, events = table.observe(seat), table.events
    if view.offer is not None:
        events = events[: max(i for i, e in enumerate(events) if e.kind in ("discard", "add")) + 1]
    secret = {"give", "receive", "draw"} | ({"void"} if view.seats[0].void is None else set())
    return [event[1:] for event in events if event.seat == seat or event.kind not in secret]


def check(table, seat, seed):
    world = table.resample(seat, seed=seed)
    assert world.observe(seat) == table.observe(seat)
    assert (world.planes(seat) == table.planes(seat)).all()
    assert seen_events(world, seat) == seen_events(table, seat)
    assert world.at(0).hand(seat) == table.at(0).hand(seat)
    # Reading a log checks the wall, and every action against the rules.
    assert Table.from_json(world.to_json()) == world
    assert world.resample(seat, seed=5) == table.resample(seat, seed=5)
    return world


def sweep(seeds, mode, share):
    rng, met = random.Random(0), Counter()
    for seed in seeds:
        for table in states(seed, mode, mixed_rules(seed) if seed % 3 else None):
            is_rare = table.phase in ("claim", "over") or table.tiles_left < 2
            for seat in range(mode):
                if rng.random() < (4 * share if is_rare else share):
                    check(table, seat, rng.randrange(2**64))
                    met[table.observe(seat).phase, bool(table.wins)] += 1
    return met


@pytest.mark.parametrize("mode", Mode)
def test_worlds_fit_at_any_point_under_any_rules(mode):
    met = sweep(range(40), mode, 0.05)
    assert all(met[phase, True] > 3 for phase in ("turn", "claim", "wait", "over"))


@pytest.mark.slow
@pytest.mark.parametrize("mode", Mode)
def test_many_more_worlds(mode):
    assert sweep(range(40, 440), mode, 0.1).total() > 5000


def test_emptied_voids_stay_empty_and_winners_are_complete():
    checked = Counter()
    for seed in range(12):
        for table in list(map(Table.copy, states(seed, Mode.FOUR_PLAYER)))[10:-1:9]:
            world = table.resample(table.player, seed=seed)
            free = {
                e.seat: e.kind == "discard" and e.tile.suit != table.seats[e.seat].void
                for e in table.events
            }
            for seat, shown in enumerate(table.seats):
                hand = world.hand(seat)
                assert len(hand.tiles) == shown.tile_count
                if shown.has_won:
                    assert hand.is_win() and shown.winning_tile in hand.tiles
                    checked["won"] += 1
                elif free.get(seat):
                    assert shown.void not in {tile.suit for tile in hand.tiles}
                    checked["void"] += 1
            assert sum(run_down(world).scores) == 0
    assert min(checked["won"], checked["void"]) > 10


def test_a_winner_who_was_paid_for_a_rare_hand_has_one():
    rare = "1111223355779s"
    table = dealt("9s 123456789p 1234m", rare, "", "", voids="sppp", fan_cap=9)
    play(table, "0 discard 9s, 1 win")
    worlds = [table.resample(0, seed=seed) for seed in range(30)]
    assert {world.wins[0].score.fan for world in worlds} == {5}
    assert len({world.hand(1) for world in worlds}) > 10


def test_a_dealer_who_won_at_once_holds_nothing_higher_than_it_showed():
    table = dealt("123456789s 11122p", "", "", "").after("win")
    for seed in range(20):
        assert max(check(table, 2, seed).hand(0).tiles) == Tile("2p")


def test_a_deal_that_begins_with_a_kong():
    check(play(dealt("1111s 2222p", "", ""), "0 kong 1s, 0 kong 2p"), 1, 0)


def test_the_tiles_that_a_seat_gave_stay_with_their_taker():
    table = Table(seed=4, rules=TableRules(pass_three=True, pass_direction="previous"))
    while table.phase != "turn":
        table.step(greedy_action(table))
    given = Counter(table.observe(0).given)
    assert all(given <= Counter(table.resample(0, seed=n).hand(3).tiles) for n in range(20))


def test_tables_that_differ_only_in_secret_resample_alike():
    waiting, idle = "123456789s 46p 11p", "123456789s 24p 11p"
    tables = [
        play(dealt("5p 1234567899988m", "", "1223344556677m", held, voids="pmmm"), "0 discard 5p")
        for held in (waiting, idle)
    ]
    assert tables[0].phase != tables[1].phase
    assert tables[0].resample(0, seed=3) == tables[1].resample(0, seed=3)
    voids = [play(Table(seed=1), script) for script in ("0 void s", "0 void m, 1 void p")]
    assert voids[0].resample(3) == voids[1].resample(3)


def test_unseen_tiles_are_spread_evenly():
    table = Table(seed=1)
    unseen = Counter(4 * list(range(27))) - Counter(kinds(str(table.hand(0))))
    worlds = [table.resample(0, seed=seed) for seed in range(1000)]
    for place in (lambda world: world.hand(2).tiles, lambda world: world.wall[-13:]):
        found = Counter(tile.kind for world in worlds for tile in place(world))
        expected = {kind: 13_000 * count / 94 for kind, count in unseen.items()}
        # With 26 degrees of freedom, chi-squared passes 55 once in a thousand times.
        assert sum((found[kind] - mean) ** 2 / mean for kind, mean in expected.items()) < 55


def test_the_other_hands_are_about_as_far_on_as_real_ones():
    real, dealt_again = [], []
    for seed in range(60):
        table = Table(seed=seed)
        while table.tiles_left > 28 and not table.is_over():
            table.step(greedy_action(table))
        real += [table.hand(seat).shanten() for seat in (1, 2, 3)]
        dealt_again += [table.resample(0, seed=seed).hand(seat).shanten() for seat in (1, 2, 3)]
    assert abs(sum(real) - sum(dealt_again)) / len(real) < 0.25


def test_a_world_is_a_table_of_its_own():
    table = Table(seed=1, rules=EVERY_HOUSE_RULE, players=list("abcd"), notes={"wall": "secret"})
    log, world = table.to_json(), table.resample(1)
    assert (world.seed, world.players, world.notes) == (None, table.players, {})
    assert pickle.loads(pickle.dumps(world)) == world != table.resample(1, seed=1)
    assert table.to_json() == log
    for seat, seed in ((4, 0), (-1, 0), (0, -1)):
        with pytest.raises(PieceworksError, match="must be from 0"):
            table.resample(seat, seed=seed)
