"""Whether some move could have given a check, or ended a race.

The core accepts set-ups that none could, as composed problems have, but other libraries need not.
So a move is taken back, and the core must play it again. Castling, en passant, promotions, drops
and explosions are not taken back: a check that only those explain is left to `boards`.
"""

import re
from collections.abc import Iterator

from .._cached import cached
from .._cells import squares_of
from .._core.chess import Board, Move, Piece, Rules, Square
from .._enums import MoveType
from ._army import army
from ._probes import edited, full_fen, kinds_in_play


def is_explained(board: Board) -> bool:
    """True if this set-up has neither, or is a legal move away from a valid one."""
    if not (board.is_check() or (_is_race(board.rules) and not board.legal_moves)):
        return True
    return any(_leads_to(board, before, move) for before, move in _retractions(board))


@cached
def _is_race(rules: Rules) -> bool:
    return rules.laws["goal"] is not None


def _leads_to(board: Board, before: Board, move: Move) -> bool:
    if move not in before.moves_from(move.from_square):
        return False
    after = before.after(move)
    return (
        (after.board_fen(), after.castling_rights) == (board.board_fen(), board.castling_rights)
        and (after.halfmove_clock > 0 or board.halfmove_clock == 0)
        and army(board.rules).supplies(before)
    )


def _retractions(board: Board) -> Iterator[tuple[Board, Move]]:
    placed = board.piece_map()
    checkers = board.checkers()
    mover = board.turn.opposite
    passed = [Square(name) for name in re.findall(r"[a-z]\d+", full_fen(board).split()[3])]
    others = [s for s, piece in placed.items() if piece.color == mover and s not in checkers]
    for target in checkers + others:
        piece = placed[target]
        if passed and piece.kind.letter not in army(board.rules).promoting:
            continue
        for source in _sources(board.rules, piece, target):
            if source in placed or not all(_is_midway(source, s, target) for s in passed):
                continue
            for victim in [None] if passed else _victims(board.rules, piece):
                pieces = {source: piece, target: victim}
                if (before := edited(board, pieces, turn=mover, ep_square=None)) is not None:
                    yield before, Move(source, target)


def _is_midway(source: Square, square: Square, target: Square) -> bool:
    doubled = (2 * square.file, 2 * square.rank)
    return doubled == (source.file + target.file, source.rank + target.rank)


@cached
def _sources(rules: Rules, piece: Piece, target: Square) -> list[Square]:
    return [
        source
        for source in squares_of(rules.size)
        if source != target
        if piece.movable(source, target) or piece.movable(source, target, MoveType.ATTACK)
    ]


@cached
def _victims(rules: Rules, captor: Piece) -> list[Piece | None]:
    """Nothing, and a few pieces that may have been taken. None that would now be in a pocket."""
    if army(rules).recycles:
        return [None]
    kinds = [kind for kind in kinds_in_play(rules) if kind.letter not in army(rules).royal]
    return [None, *(Piece(kind, captor.color.opposite) for kind in kinds[:2])]
