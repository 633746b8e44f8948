"""TableWidget's Python side, given the messages that the browser sends."""

import re

import pytest
from pieceworks import PieceworksError, view
from pieceworks.mahjong import Adviser, Mode, Table, TableRules, expert_action, greedy_action

pytestmark = pytest.mark.usefixtures("send")


def finished(table):
    while not table.is_over():
        table.step(greedy_action(table))
    return table


def offered(shown):
    return {item["index"] for item in shown["tiles"] + shown["actions"]} - {None}


@pytest.mark.parametrize(
    ("seat", "table"),
    [
        (0, Table(seed=1)),
        (2, Table(Mode.THREE_PLAYER, seed=2)),
        (1, Table(seed=3, rules=TableRules(pass_three=True))),
        (3, Table(seed=4, rules=TableRules(blood_river=True))),
    ],
)
def test_a_deal_is_played_out_with_every_legal_action_on_offer(send, seat, table):
    expected = finished(table.copy())
    widget = view.TableWidget(table, seat, bots=greedy_action)
    shown = widget._view
    while not table.is_over():
        assert table.player == seat and shown["review"] is None
        assert offered(shown) == {action.index for action in table.legal_actions}
        shown = send(widget, "take", index=greedy_action(table).index, turn=shown["turn"])
    assert widget.table is table and table == expected
    assert widget.step == shown["review"]["step"] == len(table.history)
    assert len(shown["results"]) == len(table.wins) + len(table.payments)
    assert offered(shown) == set()


def test_a_click_for_an_earlier_turn_is_dropped(send):
    widget = view.TableWidget(table := Table(seed=1))
    for _ in range(2):
        send(widget, "take", index=table.legal_actions[0].index, turn=0)
    assert [seat for seat, _ in table.history] == [0, 1, 2, 3]


def test_nothing_sent_to_the_browser_tells_of_a_pending_claim():
    pairs = 0
    for seed in range(3):
        table = Table(seed=seed)
        widgets = [view.TableWidget(Table(seed=seed), seat) for seat in range(4)]
        while not table.is_over():
            if table.phase == "claim" and not (later := table.after("pass")).is_over():
                for seat, widget in enumerate(widgets):
                    if table.observe(seat) == later.observe(seat):
                        shown = []
                        for widget._table in (table, later):
                            widget._follow()
                            shown.append(widget.get_state())
                        assert shown[0] == shown[1]
                        assert table.svg(seat=seat) == later.svg(seat=seat)
                        pairs += 1
            table.step(greedy_action(table))
    assert pairs > 20


def test_the_other_hands_and_the_wall_stay_hidden(send):
    wall = Table(seed=1).wall
    shown = []
    for tiles in (wall, wall[:14] + wall[:13:-1]):
        widget = view.TableWidget(Table(wall=tiles), bots=lambda seen: seen.legal_actions[0])
        send(widget, "take", index=108, turn=0)
        send(widget, "open")
        shown.append(send(widget, "advise"))
    assert shown[0] == shown[1]


def test_advice_is_the_table_s_and_lasts_for_one_decision(send):
    widget = view.TableWidget(table := Table(seed=1))
    assert widget._view["advice"] == []
    rows = send(widget, "advise")["advice"]
    assert [row["index"] for row in rows] == [advice.action.index for advice in table.advise()]
    assert send(widget, "take", index=rows[0]["index"], turn=0)["advice"] == []


def test_tiles_for_the_pass_are_marked_and_can_be_taken_back(send):
    widget = view.TableWidget(table := Table(seed=3, rules=TableRules(pass_three=True)), 1)
    hand, before = table.hand(1).tiles, table.copy()
    same = [n for n, tile in enumerate(hand) if tile.suit == hand[0].suit]

    def pick(*places):
        return [send(widget, "pick", place=place, turn=0) for place in places][-1]

    shown = pick(same[1], len(hand) - 1)  # the second is of another suit
    assert [n for n, tile in enumerate(shown["tiles"]) if tile["picked"]] == [same[1]]
    assert shown["picture"].count("pw-mark") == 1 and "2 to go" in shown["status"]
    assert {row["place"] for row in send(widget, "advise")["advice"]} <= {*same} - {same[1]}
    send(widget, "give", turn=0)
    assert pick(same[1], len(hand) - 1)["tiles"][-1]["picked"]
    shown = pick(len(hand) - 1, *same[:4])
    assert shown["giving"]["ready"] and shown["picture"].count("pw-mark") == 3
    assert table == before
    assert "pw-mark" not in send(widget, "give", turn=0)["picture"]
    assert [action.tile for seat, action in table.history if seat == 1] == list(hand[:3])


def test_the_end_of_a_deal_is_told():
    endings, poor_winners = set(), 0
    for seed in range(12):
        table = finished(Table(seed=seed))
        for seat in range(4):
            widget = view.TableWidget(table, seat)
            widget.step = len(table.history)
            shown, has_won = widget._view, table.seats[seat].has_won
            assert ("You won a hand" in shown["status"]) == has_won
            poor_winners += has_won and table.scores[seat] < 0
            last = max(n for n, (actor, _) in enumerate(table.history) if actor == seat)
            wins = [e for e in table.events if e.kind == "win" and e.step > last]
            assert shown["log"].count(" wins on the ") == len(wins)
            assert not re.search(r"\d[spm]\b", " ".join([shown["log"], *shown["results"]]))
            endings.add((shown["log"].rpartition(" · ")[2], len(table.wins) == 3))
    assert endings == {("3 players have won", True), ("the wall is empty", False)} and poor_winners


def test_each_seat_has_its_bot():
    def voiding(suit):
        return lambda seen: f"void {suit}"

    for bots in ([*map(voiding, "spm")], [*map(voiding, "spm"), None]):
        table = view.TableWidget(Table(seed=1), 3, bots=bots).table
        assert [str(action) for _, action in table.history] == ["void s", "void p", "void m"]
    assert view.TableWidget(Table(seed=1), 1, bots=Adviser(rollouts=2)).table.player == 1


def test_a_bot_that_fails_is_shown_and_can_be_asked_again(send):
    choices = iter(["win", "void s", "void s", "void s"])
    widget = view.TableWidget(Table(seed=1), bots=lambda _: next(choices))
    assert send(widget, "take", index=108, turn=0, fails=True)["resumable"]
    assert widget._fault["summary"].startswith("ActionError: seat 1 cannot")
    assert widget._fault["summary"].endswith("(from the bot in seat 1, <lambda>)")
    assert send(widget, "resume")["status"].startswith("You are to play. Click a tile of your void")


def test_stepping_through_a_finished_deal(send):
    table = finished(Table(seed=1))
    widget, count = view.TableWidget(table, 2), len(table.history)
    assert send(widget, "step", by=-1)["status"].startswith(f"Step 0 of {count}. Seat 0 is to")
    assert "pw-back" not in widget._view["picture"]
    widget.step = 5
    assert widget._view["log"].startswith("seat 0 discards the 8 of bamboo · seat 1 draws the")
    assert sum("(played)" in row["action"] for row in send(widget, "advise")["advice"]) == 1
    assert send(widget, "open")["picture"].count("pw-back") >= 39
    send(widget, "go", step=count)
    assert send(widget, "step", by=1)["status"].endswith("your score is +4.")
    assert table == finished(Table(seed=1))


@pytest.mark.parametrize("step", [0, 5])
def test_a_step_assigned_in_the_cell_that_finished_the_deal_stays(step):
    widget = view.TableWidget(table := Table(seed=1))
    count = len(finished(table).history)
    widget.step = step
    assert widget._view["status"].startswith(f"Step {step} of {count}.")
    widget._after_cell(None)
    assert widget.step == widget._view["review"]["step"] == step


def test_names_given_to_the_players_show():
    widget = view.TableWidget(table := Table(seed=1))
    table.players = ["north", "east", "south", "west"]
    widget._after_cell(None)
    assert "south" in widget._view["picture"]


def test_bad_arguments():
    for options, error, words in [
        ({"seat": 4}, PieceworksError, "seat must be from 0 to 3"),
        ({"bots": "greedy"}, TypeError, "bots must be"),
        ({"bots": [greedy_action]}, PieceworksError, "3 or 4"),
        ({"bots": [1, 2, 3]}, TypeError, "a bot must be"),
        ({"numerals": "yes"}, TypeError, "numerals"),
    ]:
        with pytest.raises(error, match=words):
            view.TableWidget(Table(seed=1), **options)
    with pytest.raises(PieceworksError, match="only once it is over"):
        view.TableWidget(Table(seed=1), 2).step = 0


def test_the_bots_are_experts_by_default():
    def histories(**options):
        return [view.TableWidget(Table(3, seed=n), 2, **options).table.history for n in range(10)]

    assert histories() == histories(bots=expert_action) != histories(bots=greedy_action)
