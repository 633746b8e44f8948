"""Shanten and environment steps beside riichienv, then advice and logs beside our own loops."""

import json
import random
from typing import Any

import numpy as np
from harness import peer, race, rate, report
from pieceworks.mahjong import (
    Hand,
    MahjongEnv,
    Table,
    batches,
    duplicate,
    expert_action,
    greedy_action,
    scan_deals,
    shanten,
)

HANDS = 100_000
GAMES, STEPS = 1024, 100
PEER_STEPS = 2000


def bench_shanten(riichienv: Any) -> None:
    rng = np.random.default_rng(0)
    ids = rng.permuted(np.tile(np.arange(108), (HANDS, 1)), axis=1)[:, :14]
    counts = (ids[:, :, None] // 4 == np.arange(27)).sum(axis=1)
    small, voids = counts.astype(np.uint8), rng.integers(0, 3, HANDS)
    # The same ids are suited tiles to riichienv too, with the suits in another order.
    hands = ids.tolist()
    ours = {
        "batch shanten, uint8": lambda: shanten(small, threads=1),
        "batch shanten, int64": lambda: shanten(counts, threads=1),
        "batch shanten, uint8, a void a row": lambda: shanten(small, void=voids, threads=1),
        "batch shanten, uint8, any suits": lambda: shanten(small, any_suits=True, threads=1),
        "Hand(ids).shanten()": lambda: [Hand(hand).shanten() for hand in hands],
    }
    theirs = {}
    if riichienv:
        calculate = riichienv.calculate_shanten
        theirs["peer"] = lambda: [calculate(hand) for hand in hands]
    best = race(ours | theirs, rounds=15)
    for work in ours:
        if riichienv:
            report(work, "call", HANDS / best[work], "riichienv", HANDS / best["peer"])
        else:
            print(f"  {work}: {rate(HANDS / best[work], 'call')}")


def bench_env(riichienv: Any) -> None:
    env = MahjongEnv(GAMES, threads=1)
    result = env.reset()

    def play(out: Any) -> None:
        for _ in range(STEPS):
            env.step(env.sample_actions(), out=out)

    def play_peer() -> None:
        """Random play for so many decisions, each with its observation encoded and its mask."""
        rng, decisions = random.Random(0), 0
        game = riichienv.RiichiEnv(seed=0)
        observations = game.reset()
        while decisions < PEER_STEPS:
            actions = {}
            for player, observation in observations.items():
                observation.encode()
                observation.mask()
                actions[player] = rng.choice(observation.legal_actions())
            decisions += len(actions)
            observations = game.step(actions)
            if game.done():
                observations = game.reset()

    ours = {"MahjongEnv steps": lambda: play(None), "MahjongEnv steps, out=": lambda: play(result)}
    best = race(ours | ({"peer": play_peer} if riichienv else {}), rounds=15)
    for work in ours:
        speed = GAMES * STEPS / best[work]
        if riichienv:
            report(work, "steps", speed, "riichienv", PEER_STEPS / best["peer"])
        else:
            print(f"  {work}: {rate(speed, 'steps')}")


def played(seed: int) -> Table:
    table = Table(seed=seed)
    while not table.is_over():
        table.step(greedy_action(table))
    return table


def bench_expert() -> None:
    """The cost of a decision, in the core and from an observation, and what the expert gains."""
    tables = [end.at(n) for end in map(played, range(100)) for n in range(len(end.history))]
    views = [table.observe(table.player or 0) for table in tables]
    env = MahjongEnv(len(tables), start=tables, threads=1)
    env.reset()
    best = race(
        {
            "expert in a batch": env.expert_actions,
            "greedy in a batch": env.greedy_actions,
            "expert from an observation": lambda: list(map(expert_action, views)),
            "greedy from an observation": lambda: list(map(greedy_action, views)),
        }
    )
    for way in ("in a batch", "from an observation"):
        ours, theirs = (len(tables) / best[f"{name} {way}"] for name in ("expert", "greedy"))
        report(f"expert_action {way}", "call", ours, "greedy_action", theirs)
    points, (low, high), deals = duplicate(expert_action, greedy_action, 5000, seed=2025)
    print(f"  expert on greedy, {deals} walls: {points:+.2f} a deal ({low:+.2f} to {high:+.2f})")


def bench_advice() -> None:
    """Decisions from all stages of some deals. Dealing the worlds counts towards the rollouts."""
    tables = [end.at(n) for end in map(played, range(4)) for n in range(4, len(end.history), 12)]
    steps = sum(table._rollout_steps(200, 1) for table in tables)
    env = MahjongEnv(GAMES, threads=1)
    result = env.reset()

    def play() -> None:
        for _ in range(STEPS):
            env.step(env.expert_actions(), out=result)

    best = race(
        {
            "env": play,
            "one": lambda: [table.advise(threads=1) for table in tables],
            "two": lambda: [table.advise(threads=2) for table in tables],
            "resample": lambda: [table.resample(0) for table in tables],
        },
        rounds=3,
    )
    one, two = steps / best["one"], steps / best["two"]
    report("rollout steps", "steps", one, "MahjongEnv, expert", GAMES * STEPS / best["env"])
    report("rollout steps, two threads", "steps", two, "one thread", one)
    print(f"  advise, 200 rollouts, one thread: {1e3 * best['one'] / len(tables):.1f} ms")
    print(f"  resample: {rate(len(tables) / best['resample'], 'call')}")


def bench_logs() -> None:
    logs = [played(seed).to_json() for seed in range(2000)]
    data = "\n".join(logs).encode()
    ours = {
        "scan_deals": lambda: scan_deals(data, threads=1).to_arrow(),
        "scan_deals, actions": lambda: scan_deals(data, table="actions", threads=1).to_arrow(),
        "batches": lambda: sum(1 for _ in batches(data, 1024, threads=1)),
    }
    best = race(ours | {"json": lambda: sum(1 for _ in map(json.loads, logs))})
    for work in ours:
        report(work, "deals", len(logs) / best[work], "json.loads alone", len(logs) / best["json"])


def main() -> None:
    riichienv = peer("riichienv")
    bench_shanten(riichienv)
    bench_env(riichienv)
    bench_expert()
    bench_advice()
    bench_logs()
