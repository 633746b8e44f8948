"""What the tests of `pieceworks.ml` share."""

import random

import chess.pgn
import numpy as np
from pieceworks import Board, PieceKind, Rules, Strategy
from support import random_game

import chess

SIZES = {"lc0": 1858, "pgx": 4672, "pettingzoo": 4672, "searchless": 1968}
MAIA_SIZES = {"maia2": 1880, "maia3": 4352}
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
PROMOTIONS = "n1n5/PPPk2PP/8/8/8/8/p3Kppp/5N1N b - - 0 1"
# Chess960. White may castle on both wings, and b1c1 is also a plain king move.
SHUFFLED = "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w KQkq - 0 1"
CUSTOM = Rules(
    PieceKind("camel", "c", Strategy.from_betza("C")),
    PieceKind("berolina", "p", Strategy.from_betza("mfFcfW")),
    base="crazyhouse",
    size=(7, 5),
    start="rnckcnr/ppppppp/7/PPPPPPP/RNCKCNR",
    promotions="cr",
    name="Caravan",
)
VARIANTS = "chess crazyhouse atomic antichess horde kingofthehill threecheck racingkings gardner"
EVERY_RULES = [*map(Rules.variant, [*VARIANTS.split(), "losalamos", "shatranj"]), CUSTOM]


def played(moves, fen=None):
    board = Board() if fen is None else Board(fen)
    for move in moves.split():
        board.push(move)
    return board


def sample_boards(games=6, plies=150, seed=0):
    """Boards with their histories, along random games from starts rich in special moves."""
    rng = random.Random(seed)
    starts = [Board(), Board(KIWIPETE), Board(PROMOTIONS)] * (games // 3)
    return [board.copy() for start in starts for board, _ in random_game(start.copy(), rng, plies)]


def simple_planes(fen, chess960=False):
    """The simple planes by their definition, from python-chess."""
    board = chess.Board(fen, chess960=chess960)
    view = board if board.turn else board.mirror()
    planes = np.zeros((19, 64), np.uint8)
    for square, piece in view.piece_map().items():
        planes[piece.piece_type - 1 + (0 if piece.color else 6), square] = 1
    for plane, color in ((12, chess.WHITE), (14, chess.BLACK)):
        planes[plane] = view.has_kingside_castling_rights(color)
        planes[plane + 1] = view.has_queenside_castling_rights(color)
    if view.has_legal_en_passant():
        planes[16, view.ep_square] = 1
    planes[17] = not board.turn
    planes[18] = min(board.halfmove_clock, 255)
    return planes.reshape(19, 8, 8)


def same(first, second):
    """Whether two results hold equal arrays of equal types."""
    return all(
        a.dtype == b.dtype and np.array_equal(a, b, equal_nan=True)
        for a, b in zip(first, second, strict=True)
    )


def joined(stream):
    """Batches as one dict of arrays."""
    every = list(stream)
    return {name: np.concatenate([batch[name] for batch in every]) for name in every[0]}


def random_pgn(games, plies=80):
    """Random games written by python-chess, with every result and with some ratings missing."""
    rng, texts = random.Random(0), []
    for number in range(games):
        board = chess.Board([chess.STARTING_FEN, KIWIPETE, PROMOTIONS][number % 3])
        while len(board.move_stack) < plies and (moves := list(board.legal_moves)):
            board.push(rng.choice(moves))
        game = chess.pgn.Game.from_board(board)
        if not board.is_checkmate():
            game.headers["Result"] = ["1-0", "0-1", "1/2-1/2", "*"][number % 4]
        game.headers["WhiteElo"] = str(1000 + 30 * number)
        game.headers["BlackElo"] = str(2500 - number) if number % 5 else "?"
        texts.append(f"{game}\n\n")
    return "".join(texts).encode()


def in_file_order(rows):
    order = np.lexsort((rows["ply"], rows["game"]))
    return [array[order] for array in rows.values()]


def variant_boards(rules, games=2, plies=70):
    rng = random.Random(0)
    lines = (random_game(Board(rules=rules), rng, plies) for _ in range(games))
    return [board.copy() for line in lines for board, _ in line]


def wins_within(board, moves):
    """The moves that force a win, by brute force."""

    def wins(after):
        if outcome := after.outcome():
            return outcome.winner == board.turn
        replies = (after.after(reply) for reply in after.legal_moves)
        return moves > 1 and all(
            not r.is_game_over() and wins_within(r, moves - 1) for r in replies
        )

    return [move for move in board.legal_moves if wins(board.after(move))]


def uniform(planes, mask):
    """An evaluator that knows nothing."""
    return np.zeros(mask.shape, np.float32), np.zeros(len(mask), np.float32)


def opinionated(planes, mask):
    """An evaluator whose answer is arbitrary, but depends on the position alone."""
    flat = planes.reshape(len(planes), -1).astype(np.int64)
    code = flat @ (np.arange(flat.shape[1]) ** 2 % 1009)
    return (code[:, None] + 1) * np.arange(mask.shape[1]) % 17 / 4, code % 101 / 64 - 0.75


class CapsuleOnly:
    """Arrow data with nothing but one method of the capsule interface."""

    def __init__(self, data, method):
        setattr(self, method, getattr(data, method))
