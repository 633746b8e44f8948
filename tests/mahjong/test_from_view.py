"""`Table.from_view`, against the views of real deals."""

import pickle

import pytest
from mahjong_support import legal, mixed_rules, states
from pieceworks import PieceworksError, TileError
from pieceworks.mahjong import Hand, Meld, Mode, Offer, Table, TableRules, expert_action


def from_player(table, items):
    return [*items[table.player :], *items[: table.player]]


def typed(table, *, is_full):
    """What the player sees, as arguments: all of it, or the least that a person might give."""
    view, turned = table.observe(table.player), lambda seat: (seat - table.player) % table.mode
    seats = from_player(table, view.seats)
    tiles = sorted(view.hand.tiles, key=lambda tile: tile == view.drawn)
    wins = [(turned(win.seat), win.tile) for win in table.wins]
    options = {
        "hand": tiles,
        "melds": [seat.melds for seat in seats],
        "discards": [seat.discards for seat in seats],
        "voids": [seat.void for seat in seats],
        "winners": wins if is_full or table.rules.blood_river else [seat for seat, _ in wins],
        "tiles_left": view.tiles_left,
        "offer": view.offer and view.offer._replace(seat=turned(view.offer.seat)),
        "given": view.given,
        "mode": table.mode,
        "rules": table.rules,
    }
    own = [event.kind for event in table.events[-2:] if event.seat == view.seat]
    after = "pung" if own[-1:] == ["pung"] else "kong" if own == ["kong", "draw"] else None
    more = {"drawn": view.drawn, "after": after, "dealer": turned(view.dealer)}
    return options | (more if is_full else {})


def sight(table):
    view = table.observe(table.player)
    seats = [({*s.melds}, s.discards, s.void, s.has_won) for s in from_player(table, view.seats)]
    offer = view.offer and view.offer._replace(seat=(view.offer.seat - view.seat) % table.mode)
    return view.phase, view.hand, view.tiles_left, view.given, offer, seats


def check_deal(seed, mode, every):
    """Returns what was met."""
    met = set()
    for table in states(seed, mode, mixed_rules(seed) if seed % 2 else None):
        step = len(table.history)
        if table.is_over() or (step + seed) % every:
            continue
        view, is_full = table.observe(table.player), step // every % 2 == 0
        made = Table.from_view(**typed(table, is_full=is_full), seed=step)
        assert made.player == 0 and sight(made) == sight(table), (seed, step)
        assert Table.from_json(made.to_json()) == made
        if is_full and view.phase == "turn":
            assert (made.observe(0).drawn, made.legal_actions) == (view.drawn, table.legal_actions)
        met |= {view.phase, *(f"winner {win.source is None}" for win in table.wins)}
        met |= {f"kong {m.concealed}" for s in view.seats for m in s.melds if len(m.tiles) == 4}
    return met


@pytest.mark.parametrize("mode", Mode)
def test_every_view_of_a_real_deal_is_taken_and_shown_again(mode):
    met = set().union(*(check_deal(seed, mode, 5) for seed in range(10, 40)))
    assert met >= {
        "give",
        "turn",
        "claim",
        "winner True",
        "winner False",
        "kong True",
        "kong False",
    }


@pytest.mark.slow
@pytest.mark.parametrize("mode", Mode)
def test_many_views(mode):
    for seed in range(30, 500):
        check_deal(seed, mode, 1)


HAND = "123456s 2355p 7s 9p 1m"
VIEW = {
    "hand": "123456s 2355p 7s",
    "melds": ["999p", "", "(1111m)", "[777m]"],
    "discards": ["2m 3m 9s", "1p 8p 4m", "8p 7p 2s", "9s 8s 6p"],
    "voids": "mpps",
}


def test_the_forms_that_a_player_types():
    table = Table.from_view(**VIEW)
    assert str(table.observe(0).drawn) == "7s" and table.tiles_left == 55 - 12 - 1
    assert table.seats[2].melds == (Meld("1111m", concealed=True),)
    forms = [
        {"hand": "一二三四五六条 二三五五筒 七条", "voids": "万 筒 筒 条"},
        {"voids": ["m", "dots", 1, "条"], "tiles_left": 42, "winners": []},
        {"melds": [Meld("999p"), None, [Meld("1111m", concealed=True)], ["777m"]]},
        {"hand": Hand(VIEW["hand"], melds="999p", void="m"), "drawn": "7s"},
        {"discards": [text.split() for text in VIEW["discards"]]},
    ]
    for form in forms:
        assert Table.from_view(**VIEW | form).observe(0) == table.observe(0)
    assert Table.from_view(**VIEW, seed=1).hand(1) != table.hand(1)
    assert pickle.loads(pickle.dumps(table)) == table
    assert expert_action(table.observe(0)) in table.legal_actions
    assert len(table.advise(rollouts=2)) == len(table.legal_actions)


def test_winners_and_offers():
    for winners in ([2], {2}, {2: "5s"}, [(2, "5s")]):
        table = Table.from_view(**VIEW, winners=winners)
        assert [seat.has_won for seat in table.seats] == [False, False, True, False]
    assert str(table.seats[2].winning_tile) == "5s"
    waiting = VIEW | {"hand": "123456s 2355p"}
    for offer in ("4p", ("4p", 3), Offer("4p", 3, False, False)):
        table = Table.from_view(**waiting, offer=offer)
        assert legal(table) == ["win", "pass"] and table.observe(0).offer.seat == 3
    listed = Table.from_view(**waiting, offer="1p", winners=[3])
    assert listed.phase == "claim"


def test_before_play():
    assert legal(Table.from_view(HAND)) == ["void s", "void p", "void m"]
    assert Table.from_view(HAND + "1m").dealer == 0 != Table.from_view(HAND).dealer
    assert Table.from_view(HAND, rules=TableRules(pass_three=True)).phase == "give"
    assert Table.from_view("123456789s 12345p", mode=3).phase == "turn"


def test_robbing_a_kong():
    view = VIEW | {"hand": "123456s 2355p", "melds": ["999p", "", "", "444p"]}
    table = Table.from_view(**view, offer=Offer("4p", 3, True, False))
    assert "robbing a kong" in table.after("win").wins[0].score.patterns


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"hand": "123456s 2355p"}, "has 10 standing tiles, but in its turn"),
        ({"hand": "123456s 2355p 1z"}, "honour"),
        ({"hand": "123456s 23p 999s"}, "9s is in sight 5 times"),
        ({"hand": "123456s 23p 456m"}, "cannot hold 3 tiles of its void suit"),
        ({"voids": "ppps"}, "seat 0: the meld of 9p is impossible"),
        ({"voids": ["m", None, "p", "s"]}, "seat 1 has no void suit"),
        ({"voids": "mpp"}, "voids needs an item for each of 4 seats, not 3"),
        ({"voids": "mppx"}, "a suit is"),
        ({"melds": ["999p", "123s", "", ""]}, "melds of seat 1: .*no chow"),
        ({"melds": ["999p", "(222s)", "", ""]}, "only a kong can be a concealed"),
        ({"discards": ["2m", "0p", "", ""]}, "discards of seat 1: cannot read"),
        ({"discards": ["2m"] * 5}, "each of 4 seats, and has more"),
        (
            {"discards": ["2m", "123467p 23456m", "8p", "9s"]},
            r"no order of turns .*\[1, 11, 1, 1\]",
        ),
        ({"tiles_left": 30}, "leave 42 tiles in the wall, not 30"),
        ({"tiles_left": 56}, "tiles_left must be"),
        ({"winners": [0]}, "has won and left play"),
        ({"winners": [1, 2, 3]}, "the deal is over"),
        ({"winners": [1, 1]}, "won twice"),
        ({"winners": [4]}, "a winner's seat must be"),
        ({"winners": {1: "5p"}}, "that is its void suit"),
        ({"drawn": "8s"}, "does not hold the 8s"),
        ({"after": "kong"}, "not just made that meld: it has none"),
        ({"after": "pung", "drawn": "7s"}, "it has just punged"),
        ({"after": "chow"}, "after must be"),
        ({"given": "123s"}, "no pass of three"),
        ({"hand": "123456s 2355p", "offer": "7p"}, "cannot pung, kong or win on the 7p"),
        ({"hand": "123456s 2355p", "offer": ("4p", 0)}, "its own tile"),
        ({"hand": Hand(VIEW["hand"], melds="111p")}, "not those given for seat 0"),
        ({"mode": 3}, "each of 3 seats"),
    ],
)
def test_a_view_that_cannot_arise_is_refused_with_the_cause(change, cause):
    with pytest.raises(PieceworksError, match=cause):
        Table.from_view(**VIEW | change)


def test_wrong_types():
    for change in ({"discards": "1m"}, {"winners": 2}, {"offer": (3, "4p")}, {"hand": None}):
        with pytest.raises(TypeError):
            Table.from_view(**VIEW | change)
    with pytest.raises(TileError, match="too many"):
        Table.from_view(iter(lambda: "1s", None))


def test_a_forgotten_discard_makes_no_second_tile():
    view = {"hand": "123456789s 1234p", "voids": "mmmm", "offer": ("4p", 3)}
    with pytest.raises(PieceworksError, match="order"):
        Table.from_view(**view, discards=["19m", "28m", "47m", "4p"])
    table = Table.from_view(**view, discards=["19m", "28m", "47m", "44p"])
    assert table.observe(0).offer.seat == 3


def test_a_review_leaves_out_the_past_that_was_made_up():
    discards = ["1m 5p 6p", "2m 3m 4m", "4m 5m 7p", "6m 7m 8m"]
    table = Table.from_view("123456789s 12349p", voids="mmmm", discards=discards)
    table.step("9p")
    for kept in (table, Table.from_json(table.to_json()), table.resample(0)):
        steps = kept.review(0, rollouts=1).to_arrow()["step"].to_pylist()
        assert steps == [len(kept.history)]


def test_few_rollouts_claim_no_certainty():
    view = {"melds": ["9999s", "", "", ""], "voids": "mmmm", "discards": ["1m", "2m", "4m", "6m"]}
    advice = Table.from_view("123456s 12344p", **view).advise(rollouts=24)
    assert all(one.error > 0 for one in advice if one.action.kind == "discard")
