"""Whole deals: a second referee follows them, and the invariants hold throughout."""

import random
from collections import Counter

import numpy as np
import pytest
from mahjong_support import EVERY_OPTION, fan_of, legal, lively, paid, states
from pieceworks import ActionError
from pieceworks.mahjong import Action, MahjongEnv, Mode, Table, TableRules, Tile, greedy_action


def name(kind):
    return str(Tile(4 * kind))


class Referee:
    """The rules as one straight story, sharing no code with the table that it checks."""

    def __init__(self, table, rng):
        self.table, self.rng, self.rules, self.size = table, rng, table.rules, int(table.mode)
        self.wall = [tile.kind for tile in table.wall]
        self.order = [(table.dealer + n) % self.size for n in range(self.size)]
        self.hands = {
            s: [self.wall.pop(0) for _ in range(13 + (s == table.dealer))] for s in self.order
        }
        self.melds = {seat: {} for seat in self.order}
        self.voids = dict.fromkeys(self.order, 2)
        self.passed = dict.fromkeys(self.order, -1)
        self.kongs = {seat: [] for seat in self.order}
        self.playing, self.payments, self.next_dealer = set(self.order), [], None

    def ask(self, seat, options):
        assert (self.table.player, sorted(legal(self.table))) == (seat, sorted(set(options)))
        action = lively(self.table, self.rng)
        self.table.step(action)
        return action

    def after(self, seat):
        return [s for n in range(1, self.size) if (s := (seat + n) % self.size) in self.playing]

    def fan(self, seat, extra, bonus):
        fan = fan_of(self.hands[seat] + extra, self.melds[seat], self.voids[seat])
        return -1 if fan is None else fan + bonus

    def value(self, fan):
        return 2 ** min(fan, self.rules.fan_cap)

    def meld(self, seat, kind, size, from_hand, payers=(), points=0, reason=""):
        for _ in range(from_hand):
            self.hands[seat].remove(kind)
        self.melds[seat][kind] = size
        if size == 4:
            self.kongs[seat].append([(payer, points) for payer in payers])
            self.payments += [(payer, seat, points, reason) for payer in payers]

    def prepare(self):
        given = {seat: [] for seat in self.order}
        for seat in self.order if self.rules.pass_three else ():
            hand = self.hands[seat]
            options = [k for k in hand if sum(other // 9 == k // 9 for other in hand) >= 3]
            for _ in range(3):
                kind = self.ask(seat, [f"give {name(k)}" for k in options]).tile.kind
                hand.remove(kind)
                given[seat].append(kind)
                options = [k for k in hand if k // 9 == kind // 9]
        for seat in self.order:
            self.hands[(seat + 1) % self.size] += given[seat]
        for seat in self.order if self.size == 4 else ():
            self.voids[seat] = self.ask(seat, ["void s", "void p", "void m"]).suit

    def turn(self, seat, how):
        """Play one turn, and say who has the next and how it begins."""
        hand, melds, void, drawn = self.hands[seat], self.melds[seat], self.voids[seat], None
        if how in ("draw", "kong"):
            hand.append(drawn := self.wall.pop(0))
            self.passed[seat] = -1
        fan = self.fan(seat, [], (how == "kong") + (not self.wall))
        options = [f"discard {name(k)}" for k in [k for k in hand if k // 9 == void] or hand]
        if how != "pung":
            options += ["win"] * (fan >= 0)
            kongs = [k for k in hand if k // 9 != void and (hand.count(k) == 4 or k in melds)]
            options += [f"kong {name(k)}" for k in kongs if self.wall]
        action = self.ask(seat, options)
        if action.kind == "win":
            points = self.value(fan) + (self.value(fan) if self.rules.self_draw_doubles else 1)
            self.payments += [(payer, seat, points, "self_draw") for payer in self.after(seat)]
            return self.leave([seat], seat)
        kind = action.tile.kind
        if action.kind == "kong" and kind not in melds:
            self.meld(seat, kind, 4, 4, self.after(seat), 2, "concealed_kong")
            return seat, "kong"
        self.passed[seat] = max(self.passed[seat], fan) if fan >= 0 else -1
        hand.remove(kind)
        taken = self.offer(seat, kind, action.kind == "kong", how == "kong")
        if taken or action.kind == "discard":
            return taken or (self.after(seat)[0], "draw")
        payers = self.after(seat) if kind == drawn or self.rules.late_kong_paid else []
        self.meld(seat, kind, 4, 0, payers, 1, "added_kong")
        return seat, "kong"

    def offer(self, source, kind, robbing, after_kong):
        winners, claim = {}, None
        for seat in self.after(source):
            fan = self.fan(seat, [kind], robbing + after_kong + (not self.wall))
            held = self.hands[seat].count(kind) * (kind // 9 != self.voids[seat])
            options = ["win"] * (fan > self.passed[seat]) + [f"pung {name(kind)}"] * (held >= 2)
            options += [f"kong {name(kind)}"] * (held == 3 and bool(self.wall))
            answer = self.ask(seat, [*options, "pass"]).kind if options else "pass"
            self.passed[seat] = max(self.passed[seat], fan)
            if answer == "win":
                winners[seat] = fan
            elif answer != "pass":
                claim = seat, answer
        if winners:
            for payer, points in self.kongs[source].pop() if after_kong else ():
                if self.rules.kong_to_winner:
                    self.payments.append((source, next(iter(winners)), points, "kong_transferred"))
                else:
                    self.payments.append((source, payer, points, "kong_returned"))
            self.payments += [(source, s, self.value(fan), "win") for s, fan in winners.items()]
            return self.leave(list(winners), source)
        if claim:
            size = 3 + (claim[1] == "kong")
            self.meld(claim[0], kind, size, size - 1, [source], 2, "claimed_kong")
        return claim

    def leave(self, winners, source):
        if self.next_dealer is None:
            self.next_dealer = winners[0] if len(winners) == 1 else source
        self.playing -= set(winners)
        return self.after(winners[-1])[0], "draw"

    def settle(self):
        best = {s: max(self.fan(s, [kind], 0) for kind in range(27)) for s in self.playing}
        for seat in (s for s in best if best[s] < 0):
            for kong in self.kongs[seat]:
                self.payments += [(seat, payer, points, "kong_refunded") for payer, points in kong]
            self.payments += [
                (seat, s, self.value(f), "not_ready") for s, f in best.items() if f >= 0
            ]

    def run(self):
        self.prepare()
        seat, how = self.order[0], "deal"
        while len(self.playing) > 1 and (self.wall or how != "draw"):
            seat, how = self.turn(seat, how)
        if len(self.playing) > 1:
            self.settle()
        assert self.table.is_over()
        assert totals(paid(self.table)) == totals(self.payments)
        assert self.table.next_dealer == (
            self.order[0] if self.next_dealer is None else self.next_dealer
        )


def totals(payments):
    summed = Counter()
    for payer, payee, points, reason in payments:
        summed[payer, payee, reason] += points
    return summed


@pytest.mark.parametrize("deals", [250, pytest.param(5000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("rules", [TableRules(), EVERY_OPTION], ids=["default", "options"])
@pytest.mark.parametrize("mode", Mode)
def test_a_second_referee_agrees(mode, rules, deals):
    reasons = set()
    for seed in range(deals):
        table = Table(mode, seed=seed, dealer=seed % mode, rules=rules)
        Referee(table, random.Random(seed)).run()
        reasons |= {payment.reason for payment in table.payments}
    assert len(reasons) >= 7, "the deals are too tame to check much"


def check_tiles(table, seats, wall):
    """Each tile is in just one place. Winners may share one, and a kong's may be on offer."""
    found = [tile.kind for tile in wall[len(wall) - table.tiles_left :]]
    for seat, shown in enumerate(seats):
        tiles = table.hand(seat).tiles
        assert len(tiles) == shown.tile_count
        found += [tile.kind for tile in tiles + shown.discards]
        for meld in shown.melds:
            found += [meld.tile.kind] * len(meld.tiles)
    if table.phase == "claim" and (offer := table.observe(table.player).offer).robbing:
        found.append(offer.tile.kind)
    surplus = Counter(found)
    surplus.subtract(tile.kind for tile in wall)
    assert not -surplus and +surplus <= Counter(win.tile.kind for win in table.wins)
    return surplus.total()


def shared_wins(table):
    """How many wins were on a tile that had just given another."""
    replay, shared = Table(table.mode, wall=table.wall, dealer=table.dealer, rules=table.rules), 0
    for _, action in table.history:
        before = len(replay.wins)
        replay.step(action)
        shared += max(0, len(replay.wins) - before - 1)
    return shared


def check_end(table):
    assert table.is_over() and (table.tiles_left == 0 or len(table.wins) == table.mode - 1)
    extra = check_tiles(table, table.seats, table.wall)
    assert extra == (shared_wins(table) if len(table.wins) > 1 else 0)
    scores = [0] * table.mode
    for payer, payee, points, _ in table.payments:
        scores[payer] -= points
        scores[payee] += points
    assert table.scores == scores and sum(table.scores) == 0


@pytest.mark.parametrize("mode", Mode)
def test_every_state_keeps_its_tiles_and_refuses_the_rest(mode):
    for seed in range(12):
        for table in states(seed, mode, EVERY_OPTION if seed % 2 else None):
            assert check_tiles(table, table.seats, table.wall) == shared_wins(table)
            before, allowed = table.copy(), table.legal_actions
            for action in map(Action, range(113)):
                if action in allowed:
                    assert table.after(action).history[-1] == (table.player, action)
                else:
                    with pytest.raises(ActionError):
                        table.step(action)
            assert table == before
        check_end(table)


@pytest.mark.parametrize("deals", [1000, pytest.param(100_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("policy", ["sample_actions", "greedy_actions"])
@pytest.mark.parametrize("mode", Mode)
def test_many_deals(mode, policy, deals):
    """An environment plays, and a table follows each of its games."""
    env = MahjongEnv(100, mode, seed=deals, threads=1)
    step = env.reset()
    tables = [env.table(game) for game in range(env.num_envs)]
    returns, ended, steps = np.zeros_like(step.rewards), 0, 0
    while ended < deals:
        listed = [[action.index for action in table.legal_actions] for table in tables]
        assert np.flatnonzero(step.mask).tolist() == [
            113 * game + index for game, row in enumerate(listed) for index in row
        ]
        assert step.player.tolist() == [table.player for table in tables]
        actions = getattr(env, policy)()
        env.step(actions, out=step)
        returns += step.rewards
        for table, action in zip(tables, actions.tolist(), strict=True):
            table.step(action)
        assert step.terminated.tolist() == [table.is_over() for table in tables]
        for game in np.flatnonzero(step.terminated):
            check_end(tables[game])
            assert returns[game].tolist() == tables[game].scores
            tables[game], returns[game], ended = env.table(game), 0, ended + 1
        steps += 1
        assert steps % 100 or max(len(table.history) for table in tables) < 300, "a deal never ends"


@pytest.mark.parametrize("mode", Mode)
def test_greedy_clearly_beats_random_play(mode):
    rng, scores = random.Random(0), []
    for seed in range(400):
        table = Table(mode, seed=seed, dealer=seed % mode)
        while not table.is_over():
            table.step(rng.choice(table.legal_actions) if table.player else greedy_action(table))
        scores.append(table.scores[0])
    assert np.mean(scores) > max(2, 10 * np.std(scores) / len(scores) ** 0.5)
    with pytest.raises(ActionError, match="over"):
        greedy_action(table)
