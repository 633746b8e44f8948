"""Each numbered rule and each option, from a set wall. Unless said, everyone voids characters."""

import pytest
from mahjong_support import dealt, legal, names, paid, play, run_down, wall
from pieceworks import ActionError
from pieceworks.mahjong import Hand, Mode, Table, TableRules, Tile

# Each of these wins on 5p, for no fan.
WAITS_46 = "123456789s 46p 11p"
WAITS_34 = "123456789s 34p 99p"
WAITS_67 = "123456789s 67p 88p"


def refuses(table, action, why):
    before = table.copy()
    assert action not in legal(table)
    with pytest.raises(ActionError, match=why):
        table.step(action)
    assert table == before


def patterns(table):
    return [", ".join(win.score.patterns) for win in table.wins]


@pytest.mark.parametrize("mode", Mode)
def test_1_the_deal_and_the_whole_wall(mode):
    size = 36 * (mode - 1)
    table = Table(mode, wall=range(size), dealer=2)
    assert table.hand(2).counts == Hand(range(14)).counts
    assert table.hand(3 % mode).counts == Hand(range(14, 27)).counts
    assert (table.player, table.tiles_left) == (2, size - 13 * mode - 1)
    run_down(table)
    assert sum(len(seat.discards) for seat in table.seats) == size - 13 * mode


def test_2_voids_are_chosen_unseen():
    table = Table(wall=wall(["", "", "", ""]))
    refuses(table, "discard 9m", "choose a void suit")
    play(table, "0 void s, 1 void p, 2 void m")
    assert [seat.void for seat in table.observe(3).seats] == [None] * 4
    assert [table.observe(seat).hand.void for seat in range(4)] == [0, 1, 2, None]
    play(table, "3 void s")
    assert [seat.void for seat in table.observe(3).seats] == [0, 1, 2, 0]
    refuses(table, "void m", "chosen once")


def test_2_void_tiles_go_first_and_never_win():
    table = dealt("123456789s 11p 123m", "", "", "")
    assert legal(table) == ["discard 1m", "discard 2m", "discard 3m"]
    refuses(table, "discard 1s", "still holds characters")
    refuses(table, "win", "still holds characters")
    refuses(dealt("1111m", "", "", ""), "kong 1m", "void suit")


def test_2_void_tiles_are_never_claimed():
    table = play(dealt("1m", "", "111m", "", draws="5s"), "0 discard 1m")
    assert (table.player, table.phase) == (1, "turn")


def test_3_there_is_no_chow():
    table = play(dealt("5p", "46p", "", "", voids="pmmm"), "0 discard 5p")
    assert (table.player, table.phase) == (1, "turn")


@pytest.mark.parametrize("claim", ["pung", "kong"])
def test_3_a_win_outranks_a_meld(claim):
    table = dealt("5p", "555p", "", WAITS_46, voids="pmmm")
    play(table, f"0 discard 5p, 1 {claim}, 3 win")
    assert (table.hand(1).melds, paid(table)) == ((), [(0, 3, 1, "win")])
    table = dealt("5p", WAITS_46, "", "555p", voids="pmmm")
    assert play(table, f"0 discard 5p, 1 win, 3 {claim}").hand(3).melds == ()


def test_3_four_copies_are_two_pairs():
    table = play(dealt("1111s 4477s 225599p", "", "", ""), "0 win")
    assert patterns(table) == ["root, seven pairs"]


def test_4_a_replacement_comes_from_the_front():
    table = play(dealt("1111s", "", "", "", draws="7p", last="2p"), "0 kong 1s")
    assert (table.player, table.observe(0).drawn, table.tiles_left) == (0, Tile("7p"), 54)


def test_4_no_kong_straight_after_a_pung():
    table = play(dealt("5p", "", "555p 1111s", "", voids="pmmm"), "0 discard 5p, 2 pung")
    refuses(table, "kong 5p", "straight after a pung")
    refuses(table, "kong 1s", "straight after a pung")


def test_4_an_empty_wall_allows_a_pung_but_no_kong():
    table = run_down(dealt("", "555p", "", "123456789s 1479p", last="5p"), 0)
    play(table, "3 discard 5p")
    refuses(table, "kong 5p", "wall is empty")
    assert play(table, "1 pung").phase == "turn"
    table = run_down(dealt("", "", "", "555p 1479s 23689p 8s", last="5p"), 0)
    refuses(table, "kong 5p", "wall is empty")


def test_5_claimed_and_concealed_kongs():
    table = play(dealt("5p", "", "555p 1111s", "", voids="pmmm"), "0 discard 5p, 2 kong")
    assert paid(table) == [(0, 2, 2, "claimed_kong")]
    play(table, "2 kong 1s")
    assert paid(table)[1:] == [(seat, 2, 2, "concealed_kong") for seat in (3, 0, 1)]
    assert [meld.concealed for meld in table.seats[2].melds] == [False, True]


def punged(held, others=("", ""), draws="1m 1m 1m 5p", **rules):
    """Seat 1 has punged 5p, and play has come round to its next draw."""
    table = dealt("5p", held, *others, draws=draws, voids="pmmm", **rules)
    play(table, "0 discard 5p, 1 pung, 1 discard 2m")
    return run_down(table, 51)


def test_5_an_added_kong_is_paid_only_for_the_drawn_tile():
    added = [(seat, 1, 1, "added_kong") for seat in (2, 3, 0)]
    assert paid(play(punged("55p 2m"), "1 kong 5p")) == added
    late = play(punged("555p 2m", draws="1111m"), "1 kong 5p")
    assert (paid(late), str(late.hand(1).melds[0])) == ([], "5555p")
    assert paid(play(punged("555p 2m", draws="1111m", late_kong_paid=True), "1 kong 5p")) == added


def robbable(held, draws="1m 1m 1m 5p", **rules):
    """Seat 3 waits on 5p, and has drawn since passing up the first."""
    return punged(held, ("", WAITS_46), draws, **rules)


def test_6_a_robbed_kong_does_not_count():
    table = play(robbable("55p 2m"), "1 kong 5p")
    assert (legal(table), paid(table)) == (["win", "pass"], [])
    left = table.tiles_left
    play(table, "3 win")
    assert (paid(table), patterns(table)) == ([(1, 3, 2, "win")], ["robbing a kong"])
    assert (str(table.hand(1).melds[0]), len(table.hand(1).tiles)) == ("555p", 10)
    assert (table.player, table.tiles_left) == (0, left - 1)


def test_6_an_unrobbed_kong_is_paid():
    assert play(robbable("55p 2m"), "1 kong 5p, 3 pass").scores == [-1, 3, -1, -1]


def test_6_a_win_on_the_discard_returns_only_the_latest_kong():
    table = dealt("2222m 3333m 5p", "", WAITS_46, "", draws="1m 1m", voids="pmmm")
    play(table, "0 kong 2m, 0 kong 3m, 0 discard 5p, 2 win")
    returned = [(0, seat, 2, "kong_returned") for seat in (1, 2, 3)]
    assert paid(table)[6:] == [*returned, (0, 2, 2, "win")]
    assert (patterns(table), len(table.hand(0).melds)) == (["after a kong"], 2)


def test_6_robbing_returns_the_kong_before():
    table = play(robbable("55p 2222p 2m", draws="1m 1m 1m 1m 5p"), "1 kong 2p, 1 kong 5p, 3 win")
    assert patterns(table) == ["after a kong, robbing a kong"]
    assert table.scores == [0, -4, 0, 4]


def test_6_the_option_gives_the_payment_to_the_nearest_winner():
    table = dealt("2222m 5p", "", WAITS_46, WAITS_34, draws="1m", voids="pmmm", kong_to_winner=True)
    play(table, "0 kong 2m, 0 discard 5p, 2 win, 3 win")
    assert paid(table)[3:] == [(0, 2, 6, "kong_transferred"), (0, 2, 2, "win"), (0, 3, 2, "win")]


def test_7_play_goes_on_after_the_last_winner():
    table = dealt("5p", WAITS_46, WAITS_34, "1111m", draws="9m", voids="pmms")
    play(table, "0 discard 5p, 1 win, 2 win")
    assert (table.player, table.scores) == (3, [-2, 1, 1, 0])
    assert table.hand(1).is_win() and table.hand(2).is_win()
    assert paid(play(table, "3 kong 1m"))[2:] == [(0, 3, 2, "concealed_kong")]
    run_down(table)
    assert {seat for seat, _ in table.history[7:]} == {0, 3}


def test_7_winners_are_counted_from_the_discarder():
    table = dealt("9m 123456789s 46p 11p", "", "5p", WAITS_34, draws="1m 1m", voids="mmpm")
    play(table, "0 discard 9m, 1 discard 1m, 2 discard 5p, 3 win, 0 win")
    assert ([win.seat for win in table.wins], table.player) == ([3, 0], 1)


def test_7_the_deal_ends_with_one_player_left():
    table = dealt("5p", WAITS_46, WAITS_34, WAITS_67, voids="pmmm")
    play(table, "0 discard 5p, 1 win, 2 win, 3 win")
    assert (table.is_over(), table.player, table.scores) == (True, None, [-3, 1, 1, 1])
    refuses(table, "pass", "deal is over")


def test_8_a_passed_win_binds_until_the_next_draw():
    table = dealt("55p", "5p", "", WAITS_46, draws="1111m 2m", voids="ppmm")
    play(table, "0 discard 5p, 3 pass, 1 discard 5p")
    assert (table.player, table.observe(3).passed_fan) == (2, 0)
    play(table, "2 discard 1m, 3 discard 1m, 0 discard 5p, 3 win")


def test_8_more_fan_may_still_win():
    # 2p and 8p give nothing, and 5p gives a root.
    table = dealt("2p", "8p", "5p", "123456s 3455567p", draws="11m", voids="pppm")
    play(table, "0 discard 2p, 3 pass, 1 discard 8p, 2 discard 5p, 3 win")
    assert patterns(table) == ["root"]
    table = dealt("5p", "8p", "", "123456s 3455567p", draws="11m", voids="ppmm")
    assert play(table, "0 discard 5p, 3 pass, 1 discard 8p").player == 2


def test_8_the_refusal_says_so():
    table = dealt("1p", "9p", "", "123456789s 1199p", draws="1m", voids="ppmm")
    play(table, "0 discard 1p, 3 pass, 1 discard 9p")
    refuses(table, "win", "passed up a win of 0 fan")


def test_8_discarding_from_a_complete_hand():
    table = dealt("123456789s 11345p", "2p", "", "", draws="11m", voids="mpmm")
    assert play(table, "0 discard 5p, 1 discard 2p").player == 2


def test_8_a_pung_frees_only_a_hand_that_is_not_complete():
    table = dealt("1p", "", "123456789s 1199p", "9s", draws="1m", voids="pmms")
    play(table, "0 discard 1p, 2 pung")
    refuses(table, "win", "after a pung")
    play(table, "2 discard 9s, 3 discard 9s")
    assert (table.player, table.observe(2).passed_fan) == (0, 0)

    table = dealt("3s", "1p", "", "123456789s 45s 11p", voids="spmm")
    play(table, "0 discard 3s, 3 pass, 1 discard 1p, 3 pung, 3 discard 5s")
    assert table.observe(3).passed_fan is None


def test_9_fan_for_how_the_tile_arrives():
    table = play(dealt("2222p 123456s 46p 11p", "", "", "", draws="5p"), "0 kong 2p, 0 win")
    assert patterns(table) == ["kong, kong replacement"]
    table = run_down(dealt("", "", "", WAITS_46, last="5p"), 0)
    assert patterns(play(table, "3 win")) == ["last tile"]
    table = run_down(dealt("", WAITS_46, "", WAITS_34, last="5p"), 0)
    assert patterns(play(table, "3 discard 5p, 1 win")) == ["last tile"]


def test_9_fan_add_up():
    table = dealt("1111s 2222s 3333s 44s", "", "", "", draws="4s 4s 5s 5s")
    play(table, "0 kong 1s, 0 kong 2s, 0 kong 3s, 0 kong 4s, 0 win")
    expected = "kong, " * 4 + "all pungs, golden wait, full flush, kong replacement"
    assert (patterns(table), table.wins[0].score.fan) == ([expected], 9)


@pytest.mark.parametrize(
    ("rules", "claimed", "drawn"),
    [
        ({}, 8, 9),
        ({"fan_cap": 4}, 16, 17),
        ({"fan_cap": 0}, 1, 2),
        ({"self_draw_doubles": True}, 8, 16),
    ],
)
def test_10_the_value_of_a_hand(rules, claimed, drawn):
    table = dealt("999s", "1122334455779s", "", "", voids="smmm", **rules)
    assert paid(play(table, "0 discard 9s, 1 win")) == [(0, 1, claimed, "win")]
    table = play(dealt("11223344557799s", "", "", "", **rules), "0 win")
    assert paid(table) == [(seat, 0, drawn, "self_draw") for seat in (1, 2, 3)]


def test_11_the_settlement():
    # Seat 1's best wait is worth 1 fan, and seat 2's is past the cap. Seats 0 and 3 are not ready.
    table = dealt(
        "9999p 1479s 2468p 88s", "123456s 3455567p", "1122334466779s", "59s 589s 11223478p"
    )
    run_down(play(table, "0 kong 9p"))
    assert paid(table)[3:] == [
        *[(0, seat, 2, "kong_refunded") for seat in (1, 2, 3)],
        (0, 1, 2, "not_ready"),
        (0, 2, 8, "not_ready"),
        (3, 1, 2, "not_ready"),
        (3, 2, 8, "not_ready"),
    ]


def test_11_a_ready_player_keeps_kong_income():
    table = dealt("9999p 123456s 46p 11p", WAITS_67, "", "", draws="1m")
    run_down(play(table, "0 kong 9p"))
    assert "kong_refunded" not in [payment.reason for payment in table.payments]


def test_11_a_winner_is_refunded_but_not_paid_for_being_ready():
    table = dealt(
        "9999p 1479s 2468p 88s", WAITS_46, "2356s 12234778p 5s", "12469s 1233678p 3s", draws="1m 5p"
    )
    run_down(play(table, "0 kong 9p, 0 discard 1m, 1 win"))
    assert [p for p in paid(table)[6:] if 1 in p[:2]] == [(0, 1, 2, "kong_refunded")]


def test_11_a_returned_kong_is_not_refunded_again():
    table = dealt("2222m 5p 1479m 13579s", "", WAITS_46, "", draws="1m", voids="pmmm")
    run_down(play(table, "0 kong 2m, 0 discard 5p, 2 win"))
    assert not table.hand(0).is_ready()
    assert "kong_refunded" not in [payment.reason for payment in table.payments]


def test_11_void_tiles_are_not_ready():
    # Seat 1 would wait on 1m, but draws a character each time that it discards one.
    rounds = [f"{2 + n // 4}m {n % 9 + 1}s {9 - n % 9}s {n % 6 + 1}p" for n in range(13)]
    table = dealt("", "123456789p 789p 1m", "", "", draws=" ".join([*rounds, "5m"]))
    run_down(table)
    assert Hand(table.hand(1).tiles).is_ready() and not table.hand(1).is_ready()
    assert all(payment.payee != 1 for payment in table.payments)


def test_12_only_standing_copies_rule_out_a_wait():
    table = dealt("9p", "999p 123456789s 1m", "123456789s 1111p", "", voids="pmmm")
    run_down(play(table, "0 discard 9p, 1 pung, 1 discard 1m"))
    assert (names(table.hand(1).waits()), table.hand(2).shanten()) == ("9p", 1)
    assert (2, 1, 2, "not_ready") in paid(table)


def test_13_the_next_dealer():
    def after(script):
        table = dealt("9m", "5p", WAITS_46, WAITS_34, draws="1m 2p", voids="mpmm")
        return play(table, f"0 discard 9m, 1 discard 5p, {script}").next_dealer

    assert after("2 pass, 3 win") == 3
    assert after("2 win, 3 win") == 1
    assert after("2 win, 3 pass, 3 win") == 2
    assert after("2 pass, 3 pass, 2 discard 2p") == 0
    assert run_down(Table(wall=range(108), dealer=2)).next_dealer == 2


def test_three_players_have_no_void_and_end_with_the_second_winner():
    table = dealt("5p", WAITS_46, WAITS_34, draws="2p")
    assert (table.phase, table.tiles_left, table.hand(0).void) == ("turn", 32, None)
    refuses(table, "void s", "only with four players")
    assert not play(table, "0 discard 5p, 1 win, 2 pass").is_over()
    assert play(table, "2 win").is_over()
    assert paid(table) == [(0, 1, 1, "win"), (0, 2, 2, "self_draw")]


def test_the_pass_of_three():
    hands = ["1123s 12p 11223344m", "444s", "555p", "666p"]
    table = Table(wall=wall(hands), rules=TableRules(pass_three=True))
    refuses(table, "void s", "give three tiles")
    refuses(table, "give 1p", "fewer than three")
    play(table, "0 give 2s")
    assert legal(table) == ["give 1s", "give 3s"]
    refuses(table, "give 1m", "began with bamboo")
    refuses(table, "give 2s", "holds 1 of that tile, and needs 2")
    play(table, "0 give 1s, 0 give 1s" + ", 1 give 4s" * 3 + ", 2 give 5p" * 3)
    assert str(table.hand(1)).startswith("444s")
    play(table, "3 give 6p, 3 give 6p, 3 give 6p")
    assert str(table.hand(0)) == "3s12666p11223344m"
    assert [table.hand(1).counts[:4], table.hand(2).counts[3]] == [(2, 1, 0, 0), 3]
    assert (table.player, table.phase, names(table.observe(0).given)) == (0, "void", "1s 1s 2s")
    refuses(Table(seed=0, mode=3), "give 1s", "pass_three")
