"""The workload of a profile-guided build: a little of everything that should be fast.

The compiler takes code that never runs here for cold, and makes it small instead of quick. So each
hot path gets a turn, none much longer than the others, and all of it runs again on the portable
path. The input is made from fixed seeds, and needs NumPy alone.
"""

import gzip
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from pieceworks import Board, PieceKind, Rules, Strategy, engine, mahjong, ml, pgn, polyglot

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
VARIANTS = "crazyhouse atomic antichess horde kingofthehill threecheck racingkings gardner shatranj"
VARIANTS += " capablanca xiangqi"
# A letter, and how it moves instead: a union of standard pieces, then each kind of exotic one.
CUSTOM = [("q", "QN"), ("r", "R4"), ("n", "C"), ("n", "NN"), ("n", "nN"), ("r", "mRcpR")]
LAYOUTS = [("simple", "lc0"), ("lc0", "lc0"), ("pgx", "pgx"), ("searchless", "searchless")]
LAYOUTS += [("maia2", "maia2"), ("maia3", "maia3"), ("pieces", "squares")]


def played(rng: random.Random, rules: Rules | str | None = None) -> Board:
    """A random game, which favours what people do: castling, and taking."""
    board = Board(rules=rules)
    for _ in range(rng.randrange(30, 120)):
        if not (moves := board.legal_moves):
            break
        weights = [1 + 3 * board.is_capture(move) + 50 * board.is_castling(move) for move in moves]
        board.push(rng.choices(moves, weights)[0])
    return board


def positions(games: list[Board]) -> list[Board]:
    found = []
    for board in map(Board.copy, games):
        for _ in board.move_stack:
            board.pop()
            found.append(board.copy())
    return found


def single_calls(boards: list[Board]) -> None:
    for board in boards:
        rules, moves = board.rules, board.legal_moves
        for move in moves:
            board.push(move)
            _ = board.legal_moves
            board.pop()
        for move in moves[::4]:
            board.parse_san(board.san(move))
            board.parse_uci(move.uci())
            Board(board.after(move).fen(), rules=rules)
        _ = board.is_check(), board.outcome(), board.key(), board.piece_map()


def chess(games: list[Board], rng: random.Random) -> None:
    boards = positions(games)
    single_calls(boards)
    Board().perft(5)
    Board(KIWIPETE).perft(4)
    for board in boards[::400]:
        board.perft(3)
    custom = [Rules(PieceKind("odd", letter, Strategy.from_betza(b))) for letter, b in CUSTOM]
    for rules in [*VARIANTS.split(), *custom]:
        boards = positions([played(rng, rules) for _ in range(4)])
        single_calls(boards)
        Board(rules=rules).perft(5 if len(boards[-1].rules.kinds) == 6 else 4)
        for board in boards[20::100]:
            board.perft(3)


def as_on_lichess(board: Board, rng: random.Random) -> str:
    """The game with a server's tags, and with clocks, evaluations or neither."""
    outcome = board.outcome()
    result = outcome.result() if outcome else rng.choice(["1-0", "0-1", "1/2-1/2"])
    tags = {"Event": "Rated Blitz game", "Site": f"game/{rng.getrandbits(40):x}", "Result": result}
    tags |= {"UTCDate": "2024.05.01", "UTCTime": "12:00:00", "ECO": "B20", "Opening": "Sicilian"}
    tags |= {"TimeControl": "300+3", "Termination": "Normal"}
    for side in ("White", "Black"):
        tags |= {side: f"p{rng.getrandbits(30)}", f"{side}Elo": str(rng.randrange(800, 2600))}
        tags[f"{side}RatingDiff"] = f"{rng.randrange(-9, 9):+}"
    words, replay, style = [], Board(), rng.random()
    for ply, move in enumerate(board.move_stack):
        if ply % 2 == 0 or style > 0.2:
            words.append(f"{ply // 2 + 1}{'...' if ply % 2 else '.'}")
        words.append(replay.san(move) + ("?!" if style > 0.85 and rng.random() < 0.1 else ""))
        score = f"#{rng.choice([-3, 2])}" if rng.random() < 0.05 else f"{rng.gauss(0, 2):.2f}"
        clock = f"[%clk 0:{(300 - 2 * ply) // 60:02}:{(300 - 2 * ply) % 60:02}]"
        if style > 0.2:
            words.append(f"{{ [%eval {score}] {clock} }}" if style > 0.85 else f"{{ {clock} }}")
        elif style < 0.05 and ply % 10 == 0:
            words.append(f"$1 {{ Or: }} ( {replay.variation_san(replay.legal_moves[:1])} )")
        replay.push(move)
    header = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
    return f"{header}\n{' '.join(words)} {result}\n\n"


def drain(table: pgn.LazyTable) -> None:
    """Build the columns, as `to_arrow` does before it needs pyarrow."""
    table._read()


def reading(games: list[Board], rng: random.Random) -> None:
    text = "".join(as_on_lichess(board, rng) for board in games * 5).encode()
    Path("few.pgn").write_bytes(text)
    Path("few.pgn.gz").write_bytes(gzip.compress(text, 1))
    Path("many.pgn").write_bytes(text * 8)
    drain(pgn.scan_moves(["many.pgn"] * 3, threads=1))
    pgn.scan_moves("few.pgn", threads=1).to_csv("moves.csv")
    drain(pgn.scan_games("many.pgn", threads=2))
    drain(pgn.scan_games("few.pgn.gz", columns=["sans", "opening_name", "moves_hash"], threads=1))
    columns = ["san", "fen", "key", "piece", "captured", "time_spent", "judgement", "mover_elo"]
    drain(pgn.scan_moves("few.pgn", columns=columns, threads=1))
    for where in [
        pgn.Filter(min_elo=2400),
        pgn.Filter(material="KRP*vKRP*"),
        pgn.Filter(pieces={"h7": "B", "g8": "k"}),
        pgn.Filter(position=Board().after("e4").after("c5")),
    ]:
        drain(pgn.scan_games(["few.pgn"] * 3, where=where, threads=1))
    pgn.copy_games("many.pgn", "copy.pgn", unique=True, threads=1)
    for game in pgn.read_games("many.pgn"):
        _ = game.moves, game.headers
    pgn.write_games("written.pgn.zst", pgn.read_games("few.pgn"))
    pgn.scan_games("written.pgn.zst", columns=["white", "text"], threads=1).to_csv("games.csv")
    drain(pgn.scan_moves(pgn.from_table("games.csv", moves="text"), threads=1))
    pgn.scan_games("few.pgn", columns=["white", "packed"], threads=1).to_csv("packed.csv")
    for search in (None, pgn.Filter(material="KRP*vKRP*")):
        packed = pgn.from_table(["packed.csv"] * 3, moves="packed")
        drain(pgn.scan_moves(packed, where=search, threads=1))
    boards = positions(games)
    drain(pgn.scan_positions([board.fen() for board in boards], threads=1))
    polyglot.write_book("book.bin", "few.pgn", threads=1)
    book = polyglot.Book("book.bin")
    for board in boards:
        book.entries(board)


def uniform(planes: np.ndarray, mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.zeros(mask.shape, np.float32), np.zeros(len(mask), np.float32)


def learning(games: list[Board]) -> None:
    boards = positions(games)[:2048]
    fens = [board.fen() for board in boards]
    for planes, actions in LAYOUTS:
        layout = {"planes": planes, "actions": actions, "threads": 1}
        out = ml.encode(boards, **layout)
        for _ in range(5):
            ml.encode(fens, out=out, **layout)
        for _ in ml.batches("few.pgn", 512, shuffle=4096, **layout):
            pass
        env = ml.ChessEnv(64, **layout)
        step = env.reset()
        for _ in range(500):
            env.step(env.sample_actions(), out=step)
    env = ml.ChessEnv(64, planes="pieces", actions="squares", rules="gardner", threads=1)
    step = env.reset()
    for _ in range(200):
        env.step(env.sample_actions(), out=step)
    for every, method in [(32, {"noise": 0.25}), (256, {"leaves": 8}), (256, {"gumbel": 16})]:
        search = ml.Search(boards[::every], threads=1, **method)
        for _ in range(3):
            search.advance(search.run(uniform, 200).actions)
    for _ in ml.position_batches(fens, 256, mirror=0.5, threads=1):
        pass


def tiles(rng: random.Random) -> None:
    hands = [mahjong.Hand(rng.sample(range(108), 14)) for _ in range(10_000)]
    counts = np.array([hand.counts for hand in hands])
    for array in [counts, counts.astype(np.uint8)] * 20:
        mahjong.shanten(array, threads=1)
    for hand in hands:
        _ = hand.shanten(), hand.discards()
    env = mahjong.MahjongEnv(64, threads=1)
    step = env.reset()
    for choose in [env.sample_actions, env.greedy_actions] * 800:
        env.step(choose(), out=step)
    for _ in range(100):
        env.step(env.expert_actions(), out=step)
    match = mahjong.Match(60, seed=0)
    match.play()
    for table in match.tables[:4]:
        table.at(25).advise(rollouts=50, threads=1)
    mahjong.write_deals("deals.jsonl", match.tables * 20)
    drain(mahjong.scan_deals("deals.jsonl", threads=1))
    drain(mahjong.scan_deals(match.tables, table="actions", threads=1))
    for _ in mahjong.batches("deals.jsonl", 512, shuffle=4096, threads=1):
        pass


def searching(games: list[Board]) -> None:
    with engine.Engine() as player:
        for rules in ["chess", "crazyhouse", "capablanca", "xiangqi"]:
            board = Board(rules=rules)
            while board.ply() < 60 and not board.is_game_over():
                board.push(player.play(board, nodes=3000))
    for fen in [KIWIPETE, *(game.fen() for game in games[:10])]:
        Board(fen).find_mate(3)


def main() -> None:
    rng = random.Random(0)
    games = [played(rng) for _ in range(150)]
    chess(games, rng)
    reading(games, rng)
    learning(games)
    tiles(rng)
    searching(games)


if __name__ == "__main__":
    if sys.argv[1:] == ["--once"]:
        main()
    else:
        for forced in ({}, {"PIECEWORKS_NO_PEXT": "1"}, {"PIECEWORKS_PORTABLE": "1"}):
            with tempfile.TemporaryDirectory() as folder:
                command = [sys.executable, Path(__file__).resolve(), "--once"]
                subprocess.run(command, cwd=folder, env=os.environ | forced, check=True)
