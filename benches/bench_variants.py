"""Variants: perft beside shakmaty and Fairy-Stockfish, `legal_moves` beside python-chess and
pyffish, and reading xiangqi beside reading chess."""

import os
import shutil
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import native_peers
from bench_board import CALLS, loop, sample
from bench_perft import KIWIPETE
from harness import DATA, Elapsed, peer, race, report
from pieceworks import Board, PieceKind, Rules, Strategy
from pieceworks.pgn import scan_moves

# The depth from the start, and a position from later in a game with its depth.
GAMES = {
    "crazyhouse": (5, "r1bqk2r/ppp2ppp/2n1p3/4P3/1b1Pn3/2NB1N2/PP3PPP/R1BQK2R[Pp] b KQkq -", 4),
    "atomic": (5, "rn2kb1r/1pp1p2p/p2q1pp1/3P4/2P3b1/4PN2/PP3PPP/R2QKB1R b KQkq -", 4),
    "antichess": (5, "rn1qk1nr/2p2ppp/4p3/8/8/4P3/1PP2PPP/1N1QK1NR w - -", 5),
    "horde": (6, "4k3/pp4q1/3P2p1/8/P3PP2/PPP2r2/PPP5/PPPP4 b - -", 6),
    "kingofthehill": (5, KIWIPETE, 4),
    "threecheck": (5, KIWIPETE, 4),
    "racingkings": (5, "8/8/1rk4K/8/8/8/2bnNBR1/qrbnNBRQ b - -", 4),
}
# Each hopper's letter and movement, and a start that has it.
HOPPERS = {
    "grasshopper": ("g", "gQ", "rnbqkbnr/gggggggg/pppppppp/8/8/PPPPPPPP/GGGGGGGG/RNBQKBNR"),
    "cannon": ("c", "mRcpR", "rnbqkbnr/pcppppcp/8/8/8/8/PCPPPPCP/RNBQKBNR"),
}


def perft() -> None:
    if not native_peers.available():
        return
    for name, (first_depth, later, later_depth) in GAMES.items():
        for label, board, depth in [
            ("start", Board(rules=name), first_depth),
            ("later", Board(later, rules=name), later_depth),
        ]:
            leaves = board.perft(depth)
            theirs = partial(native_peers.run, leaves, "variant", name, board.fen(), depth)
            times = race({"ours": partial(board.perft, depth), "theirs": theirs}, rounds=5)
            rates = {who: leaves / seconds for who, seconds in times.items()}
            report(f"perft, {name}, {label}", "nodes", rates["ours"], "shakmaty", rates["theirs"])


def lichess_moves() -> None:
    if (lib := peer("chess.variant")) is None:
        return
    for name in GAMES:
        fens = [fen for fen, _, _ in sample(Board(rules=name))]
        make = lib.find_variant({"threecheck": "3check"}.get(name, name))
        ours = loop("b.legal_moves", [(Board(fen, rules=name), None, fen, None) for fen in fens])
        theirs = loop("list(b.legal_moves)", [(make(fen), None, fen, None) for fen in fens], 1)
        times = race({"ours": ours, "theirs": theirs}, rounds=5)
        rates = CALLS / times["ours"], len(fens) / times["theirs"]
        report(f"legal_moves, {name}", "call", rates[0], "python-chess", rates[1])


def hopper_moves() -> None:
    if (fish := peer("pyffish")) is None:
        return
    for name, (letter, betza, placement) in HOPPERS.items():
        variant, start = f"with{name}", f"{placement} w KQkq - 0 1"
        fish.load_variant_config(
            f"[{variant}:chess]\ncustomPiece1 = {letter}:{betza}\nstartFen = {start}\n"
        )
        rules = Rules(PieceKind(name, letter, Strategy.from_betza(betza)), start=start)
        fens = [fen for fen, _, _ in sample(Board(rules=rules))]
        rows = [(Board(fen, rules=rules), variant, fen, None) for fen in fens]
        few = rows[::10]
        theirs = loop("legal(m, fen, [])", few, 1, legal=fish.legal_moves)
        times = race({"ours": loop("b.legal_moves", rows), "theirs": theirs}, rounds=5)
        rates = CALLS / times["ours"], len(few) / times["theirs"]
        report(f"legal_moves, {name}", "call", rates[0], "pyffish", rates[1])


def fairy_perft(program: str, name: str, depth: int, leaves: int) -> Elapsed:
    """The time of the count alone, without that of the program's start."""
    pipe = subprocess.PIPE
    with subprocess.Popen(program, stdin=pipe, stdout=pipe, text=True, bufsize=1) as fish:
        assert fish.stdin and fish.stdout
        fish.stdin.write(f"uci\nsetoption name UCI_Variant value {name}\nisready\n")
        next(line for line in fish.stdout if line.startswith("readyok"))
        start = time.perf_counter()
        fish.stdin.write(f"position startpos\ngo perft {depth}\n")
        total = next(line for line in fish.stdout if line.startswith("Nodes searched"))
        seconds = time.perf_counter() - start
        fish.stdin.write("quit\n")
    assert int(total.split()[-1]) == leaves
    return Elapsed(seconds)


def wide_games() -> None:
    program = shutil.which("fairy-stockfish", path=f"{os.environ['PATH']}:/usr/games")
    fish = peer("pyffish")
    for name in ["xiangqi", "capablanca"]:
        board = Board(rules=name)
        if program is None:
            print("  skipped fairy-stockfish: it is not installed")
        else:
            leaves = board.perft(4)
            theirs = partial(fairy_perft, program, name, 4, leaves)
            times = race({"ours": partial(board.perft, 4), "theirs": theirs}, rounds=5)
            rates = leaves / times["ours"], leaves / times["theirs"]
            report(f"perft, {name}", "nodes", rates[0], "Fairy-Stockfish", rates[1])
        if fish is not None:
            rows = [(Board(fen, rules=name), name, fen, None) for fen, _, _ in sample(board)]
            few = rows[::10]
            theirs = loop("legal(m, fen, [])", few, 1, legal=fish.legal_moves)
            times = race({"ours": loop("b.legal_moves", rows), "theirs": theirs}, rounds=5)
            rates = CALLS / times["ours"], len(few) / times["theirs"]
            report(f"legal_moves, {name}", "call", rates[0], "pyffish", rates[1])


def xiangqi_games() -> None:
    if not DATA.exists():
        print("  skipped xiangqi's games: there is no data")
        return

    def count(path: Path) -> int:
        rules = None if path.name.startswith("lichess") else "xiangqi"
        table = scan_moves(path, rules=rules, errors="skip", threads=1, progress=False)
        return int(table.to_arrow().num_rows)

    with tempfile.TemporaryDirectory() as folder:
        paths = []
        for name in ["pgn/lichess_db_2025-05_clk_eval", "xiangqi/iccs", "xiangqi/masters_big5"]:
            text = (DATA / f"{name}.pgn").read_bytes() + b"\n\n"
            paths.append(Path(folder, f"{Path(name).name}.pgn"))
            paths[-1].write_bytes(text * (10_000_000 // len(text)))
        times = race({path.stem: partial(count, path) for path in paths}, rounds=3)
        chess, *others = (count(path) / times[path.stem] for path in paths)
        for label, ours in zip(["ICCS", "Chinese notation in Big5"], others, strict=True):
            report(f"scan_moves, xiangqi in {label}", "moves", ours, "chess", chess)


def main() -> None:
    perft()
    lichess_moves()
    hopper_moves()
    wide_games()
    xiangqi_games()
