"""What people see and type: a table's past, its text, short actions, and `pieceworks play`."""

import argparse
import io
from collections import Counter

import pytest
from mahjong_support import dealt, mixed_rules, play, states
from pieceworks import ActionError, PieceworksError, TileError
from pieceworks._cli import play as command
from pieceworks.mahjong import (
    Action,
    Mode,
    Table,
    TableRules,
    Tile,
    expert_action,
    greedy_action,
    read_deals,
)


@pytest.mark.parametrize("mode", Mode)
def test_at_gives_each_earlier_table(mode):
    tables = list(map(Table.copy, states(3, mode, mixed_rules(3))))
    assert [tables[-1].at(n) for n in range(len(tables))] == tables
    for n in (-1, len(tables)):
        with pytest.raises(PieceworksError, match="n must be from 0"):
            tables[-1].at(n)


@pytest.mark.parametrize("mode", Mode)
def test_events_account_for_every_tile_of_every_hand(mode):
    met = set()
    for seed in range(40):
        *_, table = states(seed, mode, mixed_rules(seed))
        hands = [Counter(table.at(0).hand(seat).tiles) for seat in range(mode)]
        events, added = table.events, None
        for step, seat, kind, tile, suit, source in events:
            change = {"draw": 1, "receive": 1, "give": -1, "discard": -1, "add": -1, "pung": -2}
            change["kong"] = 0 if added == (seat, tile) else -4 if source is None else -3
            change["win"] = (source is not None) - table.rules.blood_river
            hands[seat][tile] += change.get(kind, 0)
            added = (seat, tile) if kind == "add" else None
            assert kind != "draw" or table.at(step).observe(seat).drawn == tile
            assert kind != "void" or table.hand(seat).void == suit
            met.add(kind)
        assert [+hand for hand in hands] == [Counter(table.hand(s).tiles) for s in range(mode)]
        drawn = table.wall[13 * mode + 1 : len(table.wall) - table.tiles_left]
        assert [e.tile.kind for e in events if e.kind == "draw"] == [tile.kind for tile in drawn]
        wins = [(e.seat, e.tile, e.source) for e in events if e.kind == "win"]
        assert wins == [win[:3] for win in table.wins]
        assert table.at(15).events == [event for event in events if event.step <= 15]
    assert len(met) == 5 + mode


def test_from_kind():
    assert [Tile.from_kind(kind) for kind in range(27)] == [Tile(4 * kind) for kind in range(27)]
    for kind in (-1, 27, 2**70):
        with pytest.raises(TileError, match="kind is from 0 to 26"):
            Tile.from_kind(kind)


def last(table, text):
    return str(table.after(text).history[-1][1])


def test_short_actions():
    turn = dealt("3s 1111p 5p", "33s", "555p", "", voids="mmmm").at(0)
    assert [last(turn, text) for text in ("m", "缺万", "定缺 条", "Dots")] == [
        f"void {suit}" for suit in "mmsp"
    ]
    turn = dealt("3456789s 1111p 567p", "33s", "555p", "")
    for text in ("3s", "三条", "🀒", "打3条", "打出 3s", "DISCARD 3S"):
        assert last(turn, text) == "discard 3s"
    assert last(turn, "杠") == last(turn, "暗杠 一筒") == "kong 1p"
    claim = turn.after("3s")
    for text in ("3s", "碰", "碰 3条", "碰三条", "pong"):
        assert last(claim, text) == "pung 3s"
    assert last(claim, "过") == "pass" and Action("碰 3条") == Action("pung 3s")
    winning = play(dealt("5p", "123456789s 46p 11p", "", "", voids="pmmm"), "0 discard 5p")
    assert {last(winning, text) for text in ("胡", "5p", "win 5p", "胡五筒")} == {"win"}
    for table, text, message in [
        (turn, "1p", "could mean 'discard 1p' or 'kong 1p'"),
        (turn.after("5p"), "5p", "could mean 'pung 5p' or 'kong 5p'"),
        (turn, "9p", "cannot discard 9p: it holds 0"),
        (turn, "3s 4s", "cannot read"),
        (turn, "3", "cannot read"),
        (turn, "hu3s", "cannot read"),
        (claim, "4s", "has to claim the 3s on offer"),
        (winning, "win 4p", "not the tile"),
    ]:
        with pytest.raises(ActionError, match=message):
            table.step(text)
    with pytest.raises(ActionError, match="cannot read"):
        Action("3s")


def test_three_tiles_are_given_at_once_or_not_at_all():
    table = Table(wall=dealt("1234s 11p", "", "", "").wall, rules=TableRules(pass_three=True))
    given = table.after("give 1s").after("give 2s").after("give 3s")
    assert all(table.after(text) == given for text in ("give 1s 2s 3s", "123s", "换 一条二条三条"))
    assert table.after("1s").after("give 23s") == given
    for text, message in [("give 12s 1p", "one suit"), ("give 1234s", "3 left to give, not 4")]:
        with pytest.raises(ActionError, match=message):
            table.step(text)
    assert table.history == []


def test_a_table_prints_all_that_is_on_it():
    table = dealt("3456789s 1111p 567p", "33s 12345678999m", "", "", draws="9p", voids="mpmm")
    table.players = ["Ann", "Bo", "Cy", "Di"]
    lines = str(play(table, "0 kong 1p, 0 discard 3s, 1 pung, 1 discard 1m")).splitlines()
    assert lines[1:6] == [
        "seat 0 (Ann): +6, dealer, void m",
        "  hand      456789s 5679p (1111p)",
        "seat 1 (Bo): -2, void p",
        "  hand      2345678999m [333s]",
        "  discards  1m",
    ]
    assert lines[0] == "53 in the wall, seat 2 to play" and " + " in lines[7]


@pytest.fixture
def run(monkeypatch, capsys):
    def run(typed, *arguments):
        parser = argparse.ArgumentParser()
        command.add_commands(parser.add_subparsers())
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        args = parser.parse_args(["play", *map(str, arguments)])
        assert args.run(args) == 0
        return capsys.readouterr().out

    return run


def test_playing_shows_only_the_seats_own_tiles(run):
    out = run("nonsense\nadvice\nm\nhelp\ntable\nquit\n", "--seed", 1, "--seat", 2, "--rollouts", 5)
    assert "cannot read the action" in out and out.count("+/-") == 3 and "You left" in out
    hands = [line for line in out.splitlines() if line.startswith("  hand")]
    assert len(hands) == 12 and sum("hidden" in line for line in hands) == 9
    assert {line.split()[1] for line in out.splitlines() if " draws " in line} == {"2"}


def test_a_match_is_played_to_its_end_and_saved(run, tmp_path):
    rules = ["--blood-river", "--pass-direction", "seeded", "--fan", "all simples=1"]
    path = tmp_path / "deals.jsonl"
    out = run("auto\n" * 200, "--seed", 1, "--players", 3, "--deals", 2, "--save", path, *rules)
    first, second = read_deals(path)
    assert second.is_over() and second.dealer == first.next_dealer
    expected = {"fan": {"all simples": 1}, "pass_direction": "seeded", "blood_river": True}
    assert first.rules == TableRules(pass_three=True, **expected)
    assert f"Totals: seat 0 (you) {first.scores[0] + second.scores[0]:+}" in out


def test_the_end_of_input_leaves_and_bad_options_stop_it_before_play(run, tmp_path):
    assert "You left" in run("", "--bots", "advised", "--rollouts", 1, "--seat", 1)
    for options in (
        ["--seat", 4],
        ["--fan", "x=1"],
        ["--deals", 0],
        ["--save", tmp_path / "a.csv"],
    ):
        with pytest.raises(PieceworksError):
            run("", *options)
    with pytest.raises(FileNotFoundError):
        run("", "--save", tmp_path / "missing" / "a.jsonl")


def test_the_bots_and_auto_are_the_expert_unless_asked(run, tmp_path):
    for name, flags, bot in (("a", [], expert_action), ("b", ["--bots", "greedy"], greedy_action)):
        run("auto\n" * 99, "--seed", 1, "--save", tmp_path / f"{name}.jsonl", *flags)
        (table,) = read_deals(tmp_path / f"{name}.jsonl")
        for step, (seat, action) in enumerate(table.history):
            assert action == (bot if seat else expert_action)(table.at(step))
