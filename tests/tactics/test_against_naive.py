"""Tactics and structure against versions that only move pieces, under random rules."""

import math
import random
from itertools import groupby, permutations

import pytest
from pieceworks import Board, Piece, PieceKind, Rules, RulesError, Strategy
from support import random_game, rows

PIECES = ["QN", "RN", "NN", "nN", "nA", "mRcpR", "mBcpB", "gQ", "fFvW", "mNcB", "R2", "pR"]
BASES = ["chess", "crazyhouse", "threecheck", "kingofthehill"]
VARIANTS = ["horde", "racingkings", "shatranj", "gardner"]


def random_rules(rng):
    kinds = [
        PieceKind(
            f"piece {letter}", letter, Strategy.from_betza(betza), value=rng.randint(2, 24) / 2
        )
        for letter, betza in zip("xy", rng.sample(PIECES, 2), strict=True)
    ]
    files, ranks = rng.choice([(8, 8), (8, 8), (6, 7), (7, 6)])
    back = "rxyqkyxn"[:files]
    placement = "/".join(
        [back, "p" * files, *[str(files)] * (ranks - 4), "P" * files, back.upper()]
    )
    base = rng.choice(BASES if files == 8 else BASES[:3])
    start = f"{placement} w - - 0 1"
    try:
        return Rules(*kinds, base=base, size=(files, ranks), promotions="qxn", start=start)
    except RulesError as error:
        assert "in check" in str(error)
        return random_rules(rng)


def revalued(rng):
    """Standard chess with other values, some of them not positive."""
    kinds = Board().rules.kinds[:5]
    return Rules(
        *(PieceKind(k.name, k.letter, k.strategy, value=rng.randint(-1, 6) or 7) for k in kinds)
    )


def boards(seed):
    rng = random.Random(seed)
    choices = [
        random_rules(rng),
        "chess",
        random_rules(rng),
        revalued(rng),
        VARIANTS[seed // 5 % 4],
    ]
    for board, _ in random_game(Board(rules=choices[seed % 5]), rng, 90):
        yield board.copy(stack=False)


def worth(board, square):
    piece = board.piece_at(square)
    return math.inf if square == board.king(piece.color) else piece.kind.value


def side(board, color):
    return [square for square, piece in board.piece_map().items() if piece.color == color]


def lead(board, color):
    return board.material(color) - board.material(not color)


def naive_see(board, move):
    if board.is_castling(move):
        return 0
    after = board.after(move)
    gain = 0 if move.drop else lead(after, board.turn) - lead(board, board.turn)
    return gain - naive_recapture(after, after.turn, move.to_square)


def edited(board, pieces):
    return board.replace(pieces=pieces, castling="-", ep_square=None, validate=False)


def naive_recapture(board, color, square):
    def arriving(start):
        last_rank = board.rules.size[1] - 1 if color else 0
        if start not in pawns(board, color) or square.rank != last_rank:
            return board.piece_at(start).kind
        choices = [kind for kind in board.rules.kinds if kind.letter in board.rules.promotions]
        return max(choices, key=lambda kind: kind.value)

    def order(start):
        place = (start.rank if color else -start.rank, start.file)
        return start == board.king(color), arriving(start).value, worth(board, start), place

    if not board.attackers(color, square):
        return 0
    start = min(board.attackers(color, square), key=order)
    after = edited(board, {start: None, square: Piece(arriving(start), color)})
    if start == board.king(color) and after.is_attacked_by(not color, square):
        return 0
    gain = lead(after, color) - lead(board, color)
    return max(0, gain - naive_recapture(after, not color, square))


def is_won_on(board, square):
    moves = [move for move in board.legal_moves if move.to_square == square]
    return any(naive_see(board, move) > 0 for move in moves)


def naive_hanging(board, color):
    if board.turn == color:
        board = board.replace(turn=not color, ep_square=None, validate=False)
    found = set()
    for move in filter(board.is_capture, board.legal_moves):
        if move.to_square != board.king(color) and naive_see(board, move) > 0:
            found |= set(side(board, color)) - set(side(board.after(move), color))
    return sorted(found)


def shielded(board, color):
    """Each attacker, a piece of `color`, and another that it would attack but for that one."""
    for front in side(board, color):
        without = edited(board, {front: None})
        for behind in side(without, color):
            for attacker in without.attackers(not color, behind):
                if attacker not in board.attackers(not color, behind):
                    yield attacker, front, behind


def naive_pins(board, color):
    return sorted(x for x in shielded(board, color) if worth(board, x[2]) > worth(board, x[1]))


def pawns(board, color):
    return [square for square in side(board, color) if board.piece_at(square).kind.letter == "p"]


def is_threat(board, attacker, target, gone=None):
    without = edited(board, dict.fromkeys({attacker, gone} - {None}))
    is_defended = without.is_attacked_by(board.piece_at(target).color, target)
    return worth(board, target) > worth(board, attacker) or not is_defended


def naive_motifs(board, move):
    """All but the names of mates, for a move other than castling."""
    after, start, end = board.after(move), move.from_square, move.to_square
    them, balance = after.turn, naive_see(board, move)
    is_discovered = any(checker != end for checker in after.checkers())
    found = {
        "hangingPiece": board.is_capture(move) and balance > 0,
        "sacrifice": balance < 0 and is_won_on(after, end),
        "doubleCheck": len(after.checkers()) > 1,
        "discoveredCheck": is_discovered,
        "discoveredAttack": is_discovered,
    }
    targets = set(side(after, them)) - set(pawns(after, them))

    def threatens(target):
        is_trade = end in after.attacks(target) and worth(after, target) <= worth(after, end)
        return target in after.attacks(end) and is_threat(after, end, target) and not is_trade

    if not after.is_checkmate():
        found["discoveredAttack"] |= any(
            other != end and target not in board.attacks(other) and is_threat(after, other, target)
            for target in targets - {after.king(them)}
            for other in after.attackers(board.turn, target)
        )
    if not after.is_checkmate() and not is_won_on(after, end):
        old = [] if move.promotion else list(shielded(board, them))
        lines = [
            (front, behind)
            for attacker, front, behind in shielded(after, them)
            if attacker == end and behind in targets and is_threat(after, end, behind, front)
        ]
        found["fork"] = sum(map(threatens, targets)) > 1
        found["skewer"] = any(worth(after, a) > worth(after, b) and threatens(a) for a, b in lines)
        found["pin"] = any(
            worth(after, a) < worth(after, b)
            and (a in targets or b == after.king(them))
            and (start, a, b) not in old
            for a, b in lines
        )
    return sorted(name for name, holds in found.items() if holds)


def naive_structure(board, color):
    def ahead(pawn, other):
        return (other.rank - pawn.rank) * (1 if color else -1)

    def beside(pawn, others):
        return [other for other in others if abs(other.file - pawn.file) == 1]

    ours, theirs = sorted(pawns(board, color)), pawns(board, not color)
    files = {pawn.file for pawn in ours}
    return (
        [p for p in ours if not any(abs(t.file - p.file) < 2 and ahead(p, t) > 0 for t in theirs)],
        [p for p in ours if not beside(p, ours)],
        sorted({a for a, b in permutations(ours, 2) if a.file == b.file}),
        [
            p
            for p in ours
            if min((ahead(p, other) for other in beside(p, ours)), default=0) > 0
            and any(ahead(p, other) == 2 for other in beside(p, theirs))
        ],
        sum(has_pawns for has_pawns, _ in groupby(file in files for file in range(8))),
    )


def test_published_exchanges():
    suite = rows("tactics/see.tsv")
    assert len(suite) > 30
    for row in suite:
        assert Board(row["fen"]).see(row["move"]) == float(row["pawns"]), row


SEEDS = [*range(20), *(pytest.param(n, marks=pytest.mark.slow) for n in range(20, 200))]


@pytest.mark.parametrize("seed", SEEDS)
def test_positions(seed):
    for board in boards(seed):
        for color in (True, False):
            assert board.hanging(color) == naive_hanging(board, color), (board, color)
            assert board.pins(color) == naive_pins(board, color), (board, color)
            assert board.pawn_structure(color) == naive_structure(board, color), (board, color)


@pytest.mark.parametrize("seed", SEEDS)
def test_moves(seed):
    rng = random.Random(seed)
    for board in boards(seed):
        moves = sorted(board.legal_moves, key=str)
        for move in rng.sample(moves, min(3, len(moves))):
            assert board.see(move) == naive_see(board, move), (board, move)
            if not board.is_castling(move):
                motifs = [name for name in board.motifs(move) if not name.endswith("Mate")]
                assert motifs == naive_motifs(board, move), (board, move)
