"""Print quiet positions, each with another engine's score, for `fit` in tools/tune_engine.

Usage: label_positions.py ENGINE RULES DEPTH COUNT SEED

The engine plays itself, with some moves at random, so that there are uneven positions too.
"""

import random
import sys
from collections.abc import Iterator
from itertools import islice

from pieceworks import Board
from pieceworks.engine import Engine

RANDOM_PLIES = 4
CHANCE_OF_RANDOM_MOVE = 0.06
MOST_PLIES = 200
MOST_CENTIPAWNS = 1000


def rows(engine: Engine, rules: str, depth: int, rng: random.Random) -> Iterator[str]:
    while True:
        board = Board(rules=rules)
        for ply in range(MOST_PLIES):
            if board.outcome(claim_draw=True) is not None:
                break
            fen = board.fen()
            analysis = engine.analyse(board, depth=depth)
            score = analysis.eval.cp if analysis.eval else None
            if score is None or abs(score) > MOST_CENTIPAWNS:
                break
            move = analysis.pv[0]
            is_quiet = not (board.is_check() or board.is_capture(move) or move.promotion)
            if is_quiet and ply >= RANDOM_PLIES:
                yield f"{rules};{fen};{score}"
            if ply < RANDOM_PLIES or rng.random() < CHANCE_OF_RANDOM_MOVE:
                move = rng.choice(list(board.legal_moves))
            board.push(move)


def main(command: str, rules: str, depth: str, count: str, seed: str) -> None:
    with Engine(command, options={"Hash": 1}) as engine:
        for row in islice(rows(engine, rules, int(depth), random.Random(seed)), int(count)):
            print(row)


if __name__ == "__main__":
    main(*sys.argv[1:])
