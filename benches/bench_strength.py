"""The built-in engine's strength on one thread: matches, and tactics. It takes about an hour."""

import sys
import time

from harness import DATA
from pieceworks import Board
from pieceworks.engine import Engine, EngineError, match, piece_value

GAMES = 200
SECONDS = 0.05
# The name, program, options and limits of each opponent, by the game.
DEPTH_4 = "Fairy-Stockfish at depth 4", "fairy-stockfish", {}, {"depth": 4}
OPPONENTS = {
    "chess": (
        "Stockfish at UCI_Elo 2200",
        "stockfish",
        {"UCI_LimitStrength": True, "UCI_Elo": 2200},
        {"seconds": SECONDS},
    ),
    "crazyhouse": DEPTH_4,
    "capablanca": DEPTH_4,
    "xiangqi": DEPTH_4,
}


def play(rules: str) -> None:
    name, command, options, limits = OPPONENTS[rules]
    try:
        with Engine(command, options=options) as peer:
            players = (Engine(), {"seconds": SECONDS}), (peer, limits)
            result = match(*players, GAMES, rules=rules, resign=True, draw=True, threads=1)
    except EngineError as error:
        print(f"  skipped {rules}: {error}")
    else:
        print(f"  {rules}, against {name}: {result}")


def tactics() -> None:
    engine = Engine()
    tasks = [Board.from_epd(line) for line in (DATA / "epd" / "wac.epd").read_text().splitlines()]
    solved = 0
    for board, operations in tasks:
        engine.new_game()
        solved += engine.play(board, seconds=1) in operations["bm"]
    print(f"  Win at Chess, at a second each: {solved} of {len(tasks)}")


def mates() -> None:
    times = []
    for line in (DATA / "tactics" / "mates.tsv").read_text().splitlines()[1:]:
        fen, moves = line.split("\t")
        began = time.process_time()
        if Board(fen, validate=False).find_mate(int(moves)):
            times.append(time.process_time() - began)
    print(
        f"  find_mate: {len(times)} solved in {sum(times):.2f} s, the slowest in {max(times):.2f} s"
    )


def values() -> None:
    for kind in ("knight", "rook", "queen"):
        print(f"  {kind}: {piece_value(kind, progress=False)}")


def main(parts: list[str] | None = None) -> None:
    suites = {"mates": mates, "tactics": tactics}
    for part in parts or [*suites, "values", *OPPONENTS]:
        if part in OPPONENTS:
            play(part)
        elif part == "values":
            values()
        elif DATA.exists():
            suites[part]()
        else:
            print(f"  skipped {part}: the public test data is not at ../shared/data")


if __name__ == "__main__":
    main(sys.argv[1:])
