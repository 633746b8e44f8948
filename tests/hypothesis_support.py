"""Running the strategies, and naming the rare things in a position by python-chess's judgement."""

import pieceworks
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.vendor.pretty import pretty
from pieceworks import mahjong, pgn
from support import needed

# The defaults, less what depends on a clock or an earlier run, and the phase that adds comments.
STEADY = settings(
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
    phases=[Phase.explicit, Phase.generate, Phase.shrink],
)

RARE = {
    "castling allowed",
    "castling barred by an attack",
    "en passant legal",
    "en passant pinned",
    "promotion",
    "double check",
    "mate",
    "stalemate",
}


def examples(strategy, count, number=0):
    """What a test with this many examples and this seed is given."""
    found = []

    @seed(number)
    @settings(STEADY, max_examples=count, phases=[Phase.generate])
    @given(strategy)
    def collect(value):
        found.append(value)

    collect()
    return found


def rebuilt(value):
    """The value of the code that a failure would print."""
    return eval(pretty(value), {**vars(pieceworks), **vars(pgn), **vars(mahjong)})


def rare_things(board):
    chess = needed("chess")
    # A pickle has the en passant square even where the capture is illegal.
    _, fen, _, _, moves = board.__reduce__()[1]
    peer = chess.Board(fen)
    for move in moves.split():
        peer.push(chess.Move.from_uci(move))
    assert peer.is_valid(), (fen, moves, peer.status())
    home = chess.BB_RANK_1 if peer.turn else chess.BB_RANK_8
    king = peer.king(peer.turn)
    clear = [
        rook
        for rook in chess.SquareSet(peer.clean_castling_rights() & home)
        if not chess.between(king, rook) & peer.occupied
    ]
    allowed = len(list(peer.generate_castling_moves()))
    facts = {
        "castling allowed": allowed,
        "castling barred by an attack": allowed < len(clear),
        "en passant legal": peer.has_legal_en_passant(),
        "en passant pinned": not peer.is_check()
        and not all(map(peer.is_legal, peer.generate_pseudo_legal_ep())),
        "promotion": any(move.promotion for move in peer.legal_moves),
        "double check": len(peer.checkers()) == 2,
        "mate": peer.is_checkmate(),
        "stalemate": peer.is_stalemate(),
    }
    return {name for name, holds in facts.items() if holds}
