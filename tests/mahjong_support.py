"""Set walls, scripted play, and the rules of a hand written out slowly, apart from the core."""

import random
import re
from collections import Counter
from functools import cache

from pieceworks.mahjong import Mode, Pattern, Table, TableRules, Tile, greedy_action

EVERY_OPTION = TableRules(5, True, True, True, True)
USUAL_FAN = {pattern: pattern.fan for pattern in Pattern}
EVERY_HOUSE_RULE = TableRules(6, True, True, True, True, USUAL_FAN, 1, "seeded", True)


def mixed_rules(seed):
    """Any mix of options and house rules."""
    rng = random.Random(seed)
    flags = [rng.random() < 0.5 for _ in range(5)]
    fan = {pattern: rng.randrange(4) for pattern in rng.sample(list(Pattern), rng.randrange(12))}
    direction = rng.choice(["next", "across", "previous", "seeded"])
    cap, least = rng.choice([0, 2, 3, 5, 40]), rng.choice([0, 0, 1, 2])
    return TableRules(cap, *flags[:4], fan, least, direction, flags[4])


def kinds(text):
    """The kinds in `123m456p`, in order."""
    groups = re.findall(r"(\d+)([spm])", text)
    return [9 * "spm".index(suit) + int(digit) - 1 for digits, suit in groups for digit in digits]


def counts(text):
    return [kinds(text).count(kind) for kind in range(27)]


def names(tiles):
    return " ".join(map(str, tiles))


def wall(hands, draws="", last=""):
    """A wall that deals `hands`, then `draws`, and ends with `last`.

    Short hands are filled up with the highest characters that are left, then with bamboo.
    """
    players = len(hands)
    spare = Counter({kind: 4 for kind in range(9 * players - 9)})
    spare.subtract(kinds(" ".join([*hands, draws, last])))
    assert min(spare.values()) >= 0, "the test uses a fifth copy"
    rest, order = sorted(spare.elements(), key=lambda kind: (kind // 9 != 1, kind)), []
    for seat, hand in enumerate(hands):
        order += kinds(hand)
        order += [rest.pop() for _ in range(13 + (seat == 0) - len(kinds(hand)))]
    return [Tile(4 * kind) for kind in order + kinds(draws) + rest + kinds(last)]


def dealt(*hands, draws="", last="", voids="mmmm", **rules):
    """A table at the dealer's first turn."""
    table = Table(Mode(len(hands)), wall=wall(hands, draws, last), rules=TableRules(**rules))
    for void in voids if len(hands) == 4 else "":
        table.step(f"void {void}")
    return table


def play(table, script):
    """Play `0 discard 5p, 1 pung`. Claims that the script leaves out are passed."""
    for move in script.split(","):
        seat, action = move.strip().split(" ", 1)
        while table.phase == "claim" and (table.player != int(seat) or "discard" in action):
            table.step("pass")
        assert table.player == int(seat), f"seat {table.player} is to act, not {move}"
        table.step(action)
    return table


def run_down(table, tiles_left=None):
    """Discard each drawn tile and pass each claim, to the end or until a draw leaves so many."""
    while not table.is_over() and table.tiles_left != tiles_left:
        drawn = f"discard {table.observe(table.player).drawn}"
        table.step(next((a for a in (drawn, "pass") if a in legal(table)), legal(table)[0]))
    return table


def legal(table):
    return [str(action) for action in table.legal_actions]


def paid(table):
    return [(p.payer, p.payee, p.points, str(p.reason)) for p in table.payments]


def lively(table, rng):
    """An action from a player that reaches wins, but also melds and passes at random."""
    rare = [action for action in table.legal_actions if action.kind != "discard"]
    return rng.choice(rare) if rare and rng.random() < 0.5 else greedy_action(table)


def states(seed, mode, rules=None):
    """One table, again after each action of a lively deal."""
    table, rng = Table(mode, seed=seed, dealer=seed % mode, rules=rules), random.Random(seed)
    yield table
    while not table.is_over():
        table.step(lively(table, rng))
        yield table


@cache
def _splits(tiles, pair):
    if not tiles:
        return not pair
    low = tiles[0]
    groups = [(low,) * 3, *[(low,) * 2] * pair, *[(low, low + 1, low + 2)] * (low % 9 < 7)]
    return any(
        _splits(
            tuple(sorted((Counter(tiles) - Counter(group)).elements())), pair and len(group) > 2
        )
        for group in groups
        if Counter(group) <= Counter(tiles)
    )


def fan_of(standing, melds, void):
    """The fan of a complete hand, or None. `standing` lists kinds; `melds` maps kind to size."""
    held = Counter(standing)
    pairs = len(standing) == 14 and all(count % 2 == 0 for count in held.values())
    if max(held.values()) > 4 or any(kind // 9 == void for kind in held):
        return None
    if not pairs and not _splits(tuple(sorted(standing)), True):
        return None
    everything = held + Counter(melds)
    fan = sum(count >= 4 for count in everything.values())
    fan += sorted(held.values()) == [2] + [3] * (4 - len(melds))
    fan += len(melds) == 4
    return fan + 2 * pairs + 2 * (len({kind // 9 for kind in everything}) == 1)
