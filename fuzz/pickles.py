"""Usage: pickles.py SECONDS [SEED]. Damages pickled state, restores it, and uses what is accepted.

The state is damaged, never the pickle's own opcodes: those can call anything, and are Python's to
guard. Any ordinary exception is a fine answer. A panic is not, and ends the run.
"""

import contextlib
import pickle
import random
import sys
import time
import warnings
from typing import Any

import numpy as np
import pieceworks as pw
from pieceworks import mahjong, ml, pgn

ODD = [
    None,
    True,
    -1,
    0,
    1,
    2,
    255,
    2**32,
    2**64,
    -(2**70),
    0.5,
    float("nan"),
    "",
    "\ud800",
    b"",
    (),
    [],
    {},
]
SYMBOLS = 'kKpPrRqnx18/ -wbaehms059,"[]{}:\x00é'


def evaluate(planes: Any, mask: Any) -> tuple[Any, Any]:
    return np.zeros(mask.shape), np.zeros(len(mask))


def originals() -> list[Any]:
    moves = pw.Unlimited([(2, 1)]).attacks_only() | pw.Pawn([(0, 1)], [(1, 1)], 3)
    kind = pw.PieceKind("odd", "p", moves)
    rules = pw.Rules(kind, promotions="qn")
    [game] = pgn.parse_games('[Event "a"] {b} 1. e4 $1 {[%clk 0:01:00]} (1. d4 d5 (1... --)) e5 *')
    table = mahjong.Table(seed=1)
    for _ in range(30):
        table.step(mahjong.greedy_action(table))
    envs, search = [ml.ChessEnv(2), mahjong.MahjongEnv(2)], ml.Search([pw.Board()])
    for env in envs:
        env.reset(), env.step(env.sample_actions())
    search.run(evaluate, 5)
    return [
        *envs,
        search,
        game.board(),
        pw.Board.from_chess960_pos(9).after("e4"),
        pw.Board(rules=rules).after("e3"),
        pw.Board("r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6").after("O-O"),
        pw.Board().explain("Bc4"),
        moves,
        pw.PieceKind.PAWN.strategy,
        kind,
        rules,
        pw.Piece(kind, "white"),
        pw.Move("a7", "a8", "q"),
        pw.Square(3),
        pw.Outcome("checkmate", "white"),
        game,
        pgn.Filter(min_elo=1, eco="B", since="2020"),
        *pgn.shards(pw.__path__[0] + "/sample.pgn", 900)[1:2],
        table,
        mahjong.Tile(5),
        table.legal_actions[0],
        mahjong.Hand("678m1237p", melds=["9999m", "444p"], void="s"),
    ]


def damage(value: Any, rng: random.Random) -> Any:
    if isinstance(value, bytes) and value:
        return str(damage(value.decode("latin-1"), rng)).encode("latin-1", "replace")
    if rng.random() < 0.05 or not value or not isinstance(value, str | tuple | list | dict | int):
        return rng.choice(ODD)
    if isinstance(value, int):
        return value + rng.randint(-3, 3)
    if isinstance(value, dict):
        return dict(damage([*value.items()], rng))
    at = rng.randrange(len(value))
    if isinstance(value, str):
        return value[:at] + rng.choice(["", *SYMBOLS]) + value[at + rng.randrange(2) :]
    middle = rng.choice([[], [value[at]] * 2, *[[damage(value[at], rng)]] * 10])
    return (list if isinstance(value, list) else tuple)([*value[:at], *middle, *value[at + 1 :]])


def use(value: Any, rng: random.Random) -> None:
    repr(value), str(value), pickle.loads(pickle.dumps(value))
    match value:
        case pw.Board():
            for _ in range(6):
                value.outcome(claim_draw=True), value.push(value.san(rng.choice(value.legal_moves)))
            while value.move_stack:
                value.pop()
        case pw.Rules():
            pw.Board(rules=value, validate=False).perft(2)
        case pgn.Game():
            value.board(), value.clocks, value.evals
        case pgn.Shard():
            list(pgn.read_games(value))
        case pgn.Filter():
            list(pgn.parse_games("*", where=value))
        case mahjong.Table():
            while not value.is_over():
                value.step(rng.choice(value.legal_actions))
        case ml.ChessEnv() | mahjong.MahjongEnv():
            value.step(value.sample_actions())
        case ml.Search():
            value.advance(value.run(evaluate, 5).actions)
        case mahjong.Hand():
            value.shanten(), value.waits(), value.best_fan()


def main(seconds: float, seed: int = 0) -> None:
    warnings.simplefilter("ignore")
    rng, reduced = random.Random(seed), [value.__reduce__()[:2] for value in originals()]
    end, runs, accepted = time.monotonic() + seconds, 0, 0
    while time.monotonic() < end:
        restore, state = rng.choice(reduced)
        runs += 1
        try:
            with contextlib.suppress(Exception):
                for _ in range(rng.randint(1, 3)):
                    state = damage(state, rng)
                value = restore(*state)
                accepted += 1
                use(value, rng)
        except BaseException:
            print(f"run {runs}: {restore} on {state!r}")
            raise
    print(f"{runs} runs, {accepted} accepted")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
