"""Shanten and environment steps, on one thread, beside riichienv."""

import random
from typing import Any

import numpy as np
from harness import peer, race, rate, report
from pieceworks.mahjong import Hand, MahjongEnv, shanten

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


def main() -> None:
    riichienv = peer("riichienv")
    bench_shanten(riichienv)
    bench_env(riichienv)
