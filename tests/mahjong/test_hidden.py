"""A seat learns nothing that it could not know."""

import random

import pytest
from mahjong_support import EVERY_OPTION, dealt, play, states
from pieceworks import ActionError
from pieceworks.mahjong import Mode, Table, TableRules, greedy_action

WAITS_ON_5P = "123456789s 46p 11p"
WAITS_ON_3P = "123456789s 24p 11p"


def knowledge(table, seat):
    choice = greedy_action(table) if table.player == seat else None
    return table.observe(seat), table.planes(seat).tolist(), choice


def same_to(seat, *tables):
    return all(knowledge(table, seat) == knowledge(tables[0], seat) for table in tables)


def test_void_choices():
    tables = [play(Table(seed=1), f"0 void {suit}, 1 void {suit}") for suit in "spm"]
    assert same_to(2, *tables) and same_to(3, *tables) and not same_to(0, *tables)


def test_tiles_chosen_for_the_pass():
    table = Table(seed=1, rules=TableRules(pass_three=True))
    tables = [table.after(action) for action in table.legal_actions]
    assert same_to(1, *tables) and not same_to(0, *tables)


def test_answers_to_an_offer():
    table = play(dealt("5p", WAITS_ON_5P, "", "55p", voids="pmmm"), "0 discard 5p")
    won, passed = table.after("win"), table.after("pass")
    assert won.player == passed.player == 3
    assert all(same_to(seat, won, passed) for seat in (0, 2, 3))
    assert same_to(0, table, won, passed.after("pass"))


def test_whether_a_discard_could_be_claimed():
    tables = [
        play(
            dealt("5p 1234567899988m", "", "11223344556677m"[1:], held, voids="pmmm"),
            "0 discard 5p",
        )
        for held in (WAITS_ON_5P, WAITS_ON_3P)
    ]
    assert [table.phase for table in tables] == ["claim", "turn"]
    assert same_to(0, *tables) and same_to(2, *tables)


def test_whether_a_kong_could_be_robbed():
    tables = []
    for held in (WAITS_ON_5P, WAITS_ON_3P):
        table = dealt("5p 7p", "55p 2m", "", held, draws="111m 5p", voids="pmmm")
        play(table, "0 discard 5p, 1 pung, 1 discard 2m, 2 discard 1m, 3 discard 1m, 0 discard 7p")
        tables.append(play(table, "1 kong 5p"))
    assert [table.phase for table in tables] == ["claim", "turn"]
    assert same_to(0, *tables)


def in_another_world(table, seat, rng):
    """The same actions with two tiles of the wall swapped, if that was legal and the seat has held
    the same tiles throughout."""
    order = table.wall
    a, b = rng.sample(range(len(order)), 2)
    order[a], order[b] = order[b], order[a]
    options = {"dealer": table.dealer, "rules": table.rules}
    real, other = (Table(table.mode, wall=wall, **options) for wall in (table.wall, order))
    try:
        for player, action in table.history:
            if other.player != player or other.hand(seat) != real.hand(seat):
                return None
            real.step(action)
            other.step(action)
    except ActionError:
        return None
    # Payments and the tiles that winners show are public, so worlds must agree on those.
    shown = [(t.payments, [win.tile for win in t.wins], t.hand(seat)) for t in (real, other)]
    acting = [(t.player == seat, t.is_over()) for t in (real, other)]
    return other if shown[0] == shown[1] and acting[0] == acting[1] else None


@pytest.mark.parametrize("mode", Mode)
def test_other_hands_and_the_wall(mode):
    rng, compared = random.Random(0), 0
    for seed in range(30):
        for table in states(seed, mode, EVERY_OPTION if seed % 2 else None):
            seat = rng.randrange(mode)
            if other := in_another_world(table, seat, rng):
                assert same_to(seat, table, other)
                compared += 1
    assert compared > 400
