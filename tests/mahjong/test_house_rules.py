"""Each house rule on a set wall, the patterns against brute force, and random mixes of them all."""

import dataclasses
import itertools
import json
import pickle
import random
from collections import Counter

import pytest
from mahjong_support import (
    EVERY_HOUSE_RULE,
    USUAL_FAN,
    dealt,
    legal,
    mixed_rules,
    names,
    paid,
    play,
    run_down,
    states,
    wall,
)
from pieceworks import ActionError, PieceworksError, RulesError, TileError
from pieceworks.mahjong import Hand, MahjongEnv, Meld, Mode, Pattern, Table, TableRules, Tile

USUAL = TableRules(fan_cap=20, fan=USUAL_FAN)
LEAGUE = {pattern: pattern.fan * (index < 10) for index, pattern in enumerate(Pattern)}
WAITS_ON_5P = "123456789s 46p 11p"


def readings(tiles, has_pair=False):
    """Every way to group sorted kinds into sets and one pair."""
    if not tiles:
        yield from [()] * has_pair
        return
    low = tiles[0]
    for group in [
        (low,) * 3,
        *[(low,) * 2] * (not has_pair),
        *[(low, low + 1, low + 2)] * (low % 9 < 7),
    ]:
        if Counter(group) <= Counter(tiles):
            rest = sorted((Counter(tiles) - Counter(group)).elements())
            yield from ((group, *more) for more in readings(rest, has_pair or len(group) == 2))


def possible_patterns(standing, melds, last):
    """The patterns of each reading, straight from their definitions."""
    every = standing + [tile.kind for meld in melds for tile in meld.tiles]
    numbers, kongs = {kind % 9 + 1 for kind in every}, sum(meld.is_kong for meld in melds)
    common = {
        "kong": kongs,
        "root": sum(count >= 4 for count in Counter(every).values()) - kongs,
        "golden wait": len(melds) == 4,
        "full flush": len({kind // 9 for kind in every}) == 1,
        "concealed hand": all(meld.concealed for meld in melds),
        "all simples": not numbers & {1, 9},
    }
    if len(standing) == 14 and all(count % 2 == 0 for count in Counter(standing).values()):
        yield Counter(common | {"seven pairs": 1, "two five eight": numbers <= {2, 5, 8}})
    for reading in readings(sorted(standing)):
        groups = [*reading, *((meld.tile.kind,) for meld in melds)]
        pungs = all(len(set(group)) == 1 for group in groups)
        own = {
            "all pungs": pungs,
            "two five eight": pungs and numbers <= {2, 5, 8},
            "middle five": last % 9 == 4 and (last - 1, last, last + 1) in reading,
            "terminals in each set": all({0, 8} & {k % 9 for k in group} for group in groups),
        }
        yield Counter(common | own)


def complete_hands(rng):
    """Made of few kinds, so that rare patterns and rival readings are common."""
    while True:
        numbers = rng.choice([range(9), [0, 6, 8], [1, 4, 7], [3, 4, 5], [0, 1, 2], [0, 8], [2, 3]])
        suits = rng.sample(range(3), rng.choice([1, 2, 2]))
        picks = [9 * rng.choice(suits) + rng.choice(numbers) for _ in range(7)]
        standing, melds = 2 * picks[:1], []
        runs, declared = rng.choice([0, 0.5, 1]), rng.choice([0, 0.3, 0.9])
        for kind in picks[1:5]:
            if kind % 9 < 7 and rng.random() < runs:
                standing += [kind, kind + 1, kind + 2]
            elif rng.random() < declared:
                size = rng.choice([3, 4])
                melds.append(Meld([4 * kind] * size, size == 4 and rng.random() < 0.5))
            else:
                standing += [kind] * 3
        if rng.random() < 0.2:
            standing, melds = 2 * picks, []
        if max(Counter(standing + [t.kind for m in melds for t in m.tiles]).values()) <= 4:
            yield standing, melds


def test_patterns_against_brute_force():
    rng, met = random.Random(0), Counter()
    choices = [USUAL_FAN, LEAGUE, *({p: rng.randrange(4) for p in Pattern} for _ in range(20))]
    choices = [(fans, TableRules(fan_cap=9, fan=fans)) for fans in choices]
    for standing, melds in itertools.islice(complete_hands(rng), 4000):
        last, (fans, rules) = standing.pop(rng.randrange(len(standing))), rng.choice(choices)
        hand = Hand([4 * kind for kind in standing], melds=melds)
        score = hand.score(4 * last, rules=rules)
        options = [
            Counter({name: int(n) for name, n in option.items() if n and fans[name]})
            for option in possible_patterns([*standing, last], melds, last)
        ]
        assert score.fan == max(sum(fans[p] * n for p, n in o.items()) for o in options)
        assert Counter(score.patterns) in options
        assert score.fan == sum(fans[pattern] for pattern in score.patterns)
        met.update(score.patterns)
    assert len(met) == 11 and min(met.values()) > 5


@pytest.mark.parametrize("players", [3, 4])
@pytest.mark.parametrize(
    ("pattern", "hand", "tile", "points"),
    [
        ("concealed hand", WAITS_ON_5P, "5p", 2),
        ("all simples", "234567s 345p 88p 67p", "5p", 2),
        ("two five eight", "222555888s 22p 55p", "5p", 8),
        ("middle five", WAITS_ON_5P, "5p", 2),
        ("terminals in each set", "123789s 999p 11p 12p", "3p", 8),
    ],
)
def test_a_pattern_is_paid_at_a_table(pattern, hand, tile, points, players):
    hands = [tile, hand, "", ""][:players]
    for fan, is_on in (({pattern: Pattern(pattern).fan}, True), ({}, False)):
        table = play(dealt(*hands, voids="pmmm", fan=fan), f"0 discard {tile}, 1 win")
        while not table.wins:
            table.step("pass")
        assert (pattern in table.wins[0].score.patterns) == is_on
        assert (table.scores[1] == points) == is_on


def test_heavenly_and_earthly_wins():
    fan = {"heavenly win": 3, "earthly win": 2}
    table = dealt("123456789s 11122p", "", "", "", fan=fan).after("win")
    assert (table.wins[0].score.patterns, table.scores) == (("heavenly win",), [27, -9, -9, -9])
    for script, draws, patterns in [
        ("0 discard 9p, 1 win", "5p", ("earthly win",)),
        ("0 discard 9p, 2 pung, 2 discard 1m, 3 discard 9m, 0 discard 8p, 1 win", "78p 5p", ()),
    ]:
        table = dealt("89p", WAITS_ON_5P, "99p 1m", "9m", draws=draws, voids="pmmm", fan=fan)
        assert play(table, script).wins[0].score.patterns == patterns
    table = dealt("89p", WAITS_ON_5P, "", "", draws="1111m 5p", voids="pmmm", fan=fan)
    play(table, "0 discard 9p, 1 discard 1m, 2 discard 1m, 3 discard 1m, 0 discard 8p, 1 win")
    assert table.wins[0].score.patterns == ()
    hand = Hand(WAITS_ON_5P)
    assert hand.score("5p", earthly=True, rules=TableRules(fan=fan)).points == 5
    with pytest.raises(TileError, match="one or the other"):
        hand.score("5p", heavenly=True, earthly=True)


def test_fan_can_be_changed_or_turned_off():
    hand = Hand("111222333s 44p 55p")
    assert hand.score("5p", rules=TableRules(fan={Pattern.ALL_PUNGS: 2})).value == 4
    assert hand.score("5p", rules=TableRules(fan={"all pungs": 0})).patterns == ()
    assert hand.best_fan(rules=USUAL) == 2
    # As three runs, the same tiles have a terminal in each set.
    both = Hand("111222333s 999p 1p").score("1p", rules=USUAL)
    assert both.patterns == ("concealed hand", "terminals in each set")


def test_the_settlement_uses_the_house_fan():
    table = run_down(dealt("", WAITS_ON_5P, "", "", last="5555p", fan={"middle five": 2}))
    assert {points for _, payee, points, _ in paid(table) if payee == 1} == {4}


def test_a_minimum_leaves_only_the_self_draw():
    hands = ["5p", WAITS_ON_5P, "55p", ""]
    table = play(dealt(*hands, draws="5p", voids="pmmm", min_fan_on_discard=1), "0 discard 5p")
    assert table.player == 2
    assert table.after("pass").after("win").scores[1] == 6
    table = dealt(*hands, voids="pmmm", min_fan_on_discard=1, fan={"middle five": 1})
    assert legal(play(table, "0 discard 5p")) == ["win", "pass"]
    table = dealt("5p", "123456789s 55p 11p", "", "", voids="pmmm", min_fan_on_discard=1)
    with pytest.raises(ActionError, match="0 fan can win only by self-draw"):
        play(table, "0 discard 5p, 1 win")


@pytest.mark.parametrize(
    ("direction", "players", "distance"),
    [("next", 4, 1), ("across", 4, 2), ("previous", 4, 3), ("across", 3, 2), ("previous", 3, 2)],
)
def test_the_direction_of_the_pass(direction, players, distance):
    gifts = [f"{seat + 1}" * 3 + "p" for seat in range(players)]
    hands = [f"{gift} {seat + 1}p" for seat, gift in enumerate(gifts)]
    rules = TableRules(pass_three=True, pass_direction=direction)
    table = Table(players, wall=wall(hands), rules=rules)
    for gift in gifts:
        table.step(f"give {gift}")
    held = [table.hand((seat + distance) % players).counts[9 + seat] for seat in range(players)]
    assert held == [3] * players


@pytest.mark.parametrize("mode", Mode)
def test_a_seeded_pass_goes_where_the_wall_says(mode):
    rules, found = TableRules(pass_three=True, pass_direction="seeded"), Counter()
    for seed in range(60):
        table = next(table for table in states(seed, mode, rules) if table.phase != "give")
        (distance,) = {(e.seat - e.source) % mode for e in table.events if e.kind == "receive"}
        assert distance == 1 + next(tile.id for tile in table.wall if tile.id < mode - 1)
        found[distance] += 1
    assert len(found) == mode - 1 and min(found.values()) > 10


def river(hand, draws, others=("", "")):
    table = dealt("5p 99p", hand, *others, draws=draws, voids="pmmm", blood_river=True)
    return play(table, "0 discard 5p, 1 win")


def test_a_river_winner_stays_in_with_a_fixed_hand():
    table = river(WAITS_ON_5P, "111m 1p 222m 5p")
    assert (table.hand(1), table.seats[1].tile_count) == (Hand(WAITS_ON_5P, void="m"), 13)
    assert table.seats[1].has_won and table.player == 2
    play(table, "2 discard 1m, 3 discard 1m, 0 discard 9p")
    assert legal(table) == ["discard 1p"]
    with pytest.raises(ActionError, match="its hand is fixed"):
        table.step("discard 4p")
    play(table, "1 discard 1p, 2 discard 2m, 3 discard 2m, 0 discard 9p, 1 win")
    assert (table.scores, table.player) == ([-3, 7, -2, -2], 2)
    assert names(table.observe(1).seen).count("5p") == 2
    assert table.planes(1)[4, Tile("5p").kind] == 2
    assert run_down(table).tiles_left == 0
    assert table.svg().count("pw-wins") == 1 and "won on 5p 5p" in str(table)


def test_a_river_winner_goes_on_paying_and_cannot_pung():
    table = river(WAITS_ON_5P, "1p 3p", others=("2222p 777888p 334p", ""))
    assert paid(play(table, "2 kong 2p"))[1:] == [(s, 2, 2, "concealed_kong") for s in (3, 0, 1)]
    play(table, "2 discard 1p")
    assert (table.player, table.phase) == (3, "turn")


@pytest.mark.parametrize(
    ("hand", "allowed"), [("123456s 777s 46p 11p", True), ("123s 456s 333p 4p 888p", False)]
)
def test_a_river_kong_must_keep_the_waits(hand, allowed):
    tile = "7s" if allowed else "3p"
    table = play(river(hand, f"111m {tile}"), "2 discard 1m, 3 discard 1m, 0 discard 9p")
    assert (f"kong {tile}" in legal(table)) == allowed
    if not allowed:
        with pytest.raises(ActionError, match="change its waits"):
            table.step("kong 3p")
    claimed = river(hand, tile, others=("112233s 2266777p", ""))
    assert (f"kong {tile}" in legal(play(claimed, f"2 discard {tile}"))) == allowed


@pytest.mark.parametrize("mode", Mode)
def test_nothing_is_lost_under_any_mix(mode):
    repeated_wins = 0
    for seed in range(60):
        rules, waits = mixed_rules(seed), {}
        for table in states(seed, mode, rules):
            for seat in {win.seat for win in table.wins} if rules.blood_river else ():
                if len((hand := table.hand(seat)).tiles) % 3 == 1:
                    assert waits.setdefault(seat, hand.waits()) == hand.waits()
        tiles = Counter(tile.kind for tile in table.wall[len(table.wall) - table.tiles_left :])
        for seat, shown in enumerate(table.seats):
            melded = [tile for meld in shown.melds for tile in meld.tiles]
            tiles.update(t.kind for t in [*table.hand(seat).tiles, *melded, *shown.discards])
        # Each winning tile counts once, however many share it, and wherever it lies.
        won = [(event.step, event.tile.kind) for event in table.events if event.kind == "win"]
        tiles.update(kind for _, kind in set(won))
        tiles.subtract(kind for _, kind in won if not rules.blood_river)
        assert tiles == Counter(tile.kind for tile in table.wall)
        totals = Counter()
        for payer, payee, points, _ in table.payments:
            totals.update({payer: -points, payee: points})
        assert table.scores == [totals[seat] for seat in range(mode)]
        assert all(w.source is None or w.score.fan >= rules.min_fan_on_discard for w in table.wins)
        assert table.tiles_left == 0 or not rules.blood_river
        twin = Table.from_json(table.to_json())
        assert (twin, twin.rules) == (table, rules)
        repeated_wins += len(table.wins) > mode
    assert repeated_wins > 5


def test_an_environment_plays_by_house_rules():
    env = MahjongEnv(4, rules=EVERY_HOUSE_RULE)
    step, totals, ended = env.reset(), 0, 0
    for _ in range(300):
        step = env.step(env.greedy_actions())
        totals = totals + step.rewards
        for game in step.terminated.nonzero()[0]:
            table = env.finished_table(game)
            assert (totals[game].tolist(), table.rules) == (table.scores, EVERY_HOUSE_RULE)
            marked = {tile.kind for tile in (win.tile for win in table.wins if win.seat == 0)}
            assert set(table.planes(0)[13].nonzero()[0]) == marked
            totals[game], ended = 0, ended + 1
    assert ended >= 8


def test_rules_are_values():
    rules = TableRules(fan={"ALL_PUNGS": 2, "门清": 1, "kong": 1}, blood_river=True)
    assert rules.fan == {"all pungs": 2, "concealed hand": 1}
    assert (rules.fan["full flush"], rules.fan[Pattern.MIDDLE_FIVE]) == (2, 0)
    twins = [pickle.loads(pickle.dumps(rules)), Table(rules=rules).rules, eval(repr(rules))]
    twins.append(TableRules(**json.loads(json.dumps(dataclasses.asdict(rules)))))
    assert {*twins, dataclasses.replace(rules)} == {rules}
    assert b"pieceworks._" not in pickle.dumps(rules) and TableRules(fan=LEAGUE) == TableRules()
    with pytest.raises(TypeError, match="frozen"):
        rules.fan["kong"] = 2


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"fan": {"pure straight": 1}}, RulesError, "'pure straight' is not a pattern"),
        ({"fan": {"kong": -1}}, RulesError, "from 0 to 255"),
        ({"fan": {"kong": 1.5}}, TypeError, "integer"),
        ({"fan": {"kong": 1, "杠": 2}}, RulesError, "two values"),
        ({"fan": ["kong"]}, TypeError, "mapping"),
        ({"fan": {"kong": 40}, "fan_cap": 255}, RulesError, "lower fan_cap"),
        ({"min_fan_on_discard": -1}, RulesError, "from 0 to 255"),
        ({"pass_direction": "left"}, RulesError, "'next', 'across'"),
        ({"blood_river": "yes"}, TypeError, "True or False"),
    ],
)
def test_bad_rules(options, error, message):
    with pytest.raises(error, match=message):
        TableRules(**options)


def test_the_largest_fan_are_exact():
    rules = {"fan_cap": 50, "fan": dict.fromkeys(Pattern, 255), "self_draw_doubles": True}
    assert dealt("123456789s 11122p", "", "", "", **rules).after("win").scores[0] == 3 * 2**51
    log = json.loads(Table(rules=TableRules(**rules)).to_json())
    for change, message in [
        ({"fan_cap": 51}, "lower fan_cap"),
        ({"fan": {"x": 1}}, "not a pattern"),
    ]:
        with pytest.raises(PieceworksError, match=message):
            Table.from_json(json.dumps(log | {"rules": log["rules"] | change}))
