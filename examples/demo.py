"""What pieceworks does, in a few lines. `make demo` runs this."""

from importlib.resources import files

from pieceworks import Board, PieceKind, Rules, Strategy
from pieceworks.mahjong import Hand, Table, greedy_action
from pieceworks.ml import batches
from pieceworks.pgn import read_games, scan_moves

SAMPLE = (files("pieceworks") / "sample.pgn").read_bytes()

print("Illegal moves are explained.")
print(" ", Board("3rk3/8/8/8/8/8/8/R3K2R w KQ - 0 1").explain("O-O-O"))

print("Pieces are data.")
amazon = PieceKind("amazon", "q", Strategy.from_betza("QN"))
board = Board(rules=Rules(amazon))
leaps = " and ".join(board.san(move) for move in board.moves_from("d1"))
print(f"  A queen that also leaps like a knight can open with {leaps}.")

print("Games are read, and every move is checked.")
for game in read_games(SAMPLE):
    white, black = (game.headers[side].split(",")[0] for side in ("White", "Black"))
    _, opening = game.board().opening()
    print(f"  {white} v {black}, {game.result}: {opening.split(':')[0]}")

print("They become tables and tensors.")
print("  A row for each move:", ", ".join(scan_moves(SAMPLE).columns))
batch = next(batches(SAMPLE, 128))
print(f"  A training batch: planes {batch['planes'].shape}, legal moves {batch['mask'].shape}")

print("Sichuan mahjong hands are solved, and deals played.")
hand = Hand("1112345678999m")
print(f"  {hand} waits on", " ".join(map(str, hand.waits())))
table = Table(seed=1)
while not table.is_over():
    table.step(greedy_action(table))
print(f"  Four bots take {len(table.history)} actions, and score {table.scores}.")
