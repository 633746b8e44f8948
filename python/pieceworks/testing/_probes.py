"""What the strategies ask of rules and boards. The core answers, so they hold in any rules."""

from collections.abc import Iterator, Mapping
from typing import Any

from .._core.chess import Board, Move, Piece, PieceKind, Rules, Square
from .._enums import Color
from .._errors import FenError

WINGS = ("king", "queen")


def edited(
    board: Board, pieces: Mapping[Square, Piece | None] | None = None, **changes: Any
) -> Board | None:
    try:
        return board.replace(pieces=pieces, **changes)
    except FenError:
        return None


def kinds_in_play(rules: Rules) -> list[PieceKind]:
    """Every kind but the standard ones that a game never meets, such as Los Alamos's bishop."""
    met = {piece.kind.letter for piece in Board(rules=rules).piece_map().values()}
    met.update(rules.promotions)
    standard = Rules().kinds
    return [kind for kind in rules.kinds if kind.letter in met or kind not in standard]


def advance(board: Board, color: Color, square: Square) -> int:
    """The rank, as this side counts them."""
    return square.rank if color else board.rules.size[1] - 1 - square.rank


def is_one_way(board: Board, move: Move) -> bool:
    """Whether the piece could not come straight back, as a pawn cannot."""
    piece = board.piece_at(move.from_square)
    return piece is not None and not piece.movable(move.to_square, move.from_square)


def double_steps(board: Board) -> list[Move]:
    """The long moves that cannot be undone, of which some may be open to en passant."""
    long = (move for move in board.legal_moves if move.from_square.distance_to(move.to_square) > 1)
    return [move for move in long if is_one_way(board, move)]


def can_promote(board: Board) -> bool:
    return any(move.promotion for move in board.legal_moves)


def is_double_check(board: Board) -> bool:
    return len(board.checkers()) > 1


def en_passants(board: Board, arrival: Square) -> Iterator[Move]:
    """The captures en passant, legal or not, of the piece that has just come to `arrival`."""
    if (piece := board.piece_at(arrival)) is None:
        return
    for source in board.pieces(piece.kind, board.turn):
        if source.distance_to(arrival) <= 2:
            tries = (Move(source, target) for target in board.attacks(source))
            yield from filter(board.is_en_passant, tries)


def full_fen(root: Board) -> str:
    """The FEN of a board with no history, with the en passant square of an illegal capture too."""
    # A pickle has that square in standard chess.
    fen: str = root.__reduce__()[1][1]
    fields = fen.split()
    pawns = (s for letter in root.rules.laws["pawns"] or "" for s in root.pieces(letter, root.turn))
    tries = (Move(source, target) for source in pawns for target in root.attacks(source))
    if fields[3] != "-" or (capture := next(filter(root.is_en_passant, tries), None)) is None:
        return fen
    fields[3] = capture.to_square.name
    # Two pawns may have passed the same square.
    is_clear = edited(root, ep_square=capture.to_square) is not None
    return " ".join(fields) if is_clear else fen


def is_en_passant_pinned(board: Board, arrival: Square) -> bool:
    return not all(map(board.is_legal, en_passants(board, arrival))) and not board.is_check()


def loses_rights(board: Board, move: Move) -> bool:
    return board.after(move).castling_rights != board.castling_rights


def holds_castling_right(board: Board, square: Square) -> bool:
    emptied = board.replace(pieces={square: None}, validate=False)
    return emptied.castling_rights != board.castling_rights


def castling_partners(board: Board, color: Color) -> list[Square]:
    """The pieces that this side has the right to castle with."""
    king = board.king(color)
    return [
        square
        for square, piece in board.piece_map().items()
        if king is not None and square.rank == king.rank and square != king and piece.color == color
        if holds_castling_right(board, square)
    ]


def captures_on(board: Board, target: Square) -> list[Move]:
    """The legal moves of the pieces that attack `target`, to there."""
    sources = board.attackers(board.turn, target)
    return [m for source in sources for m in board.moves_from(source) if m.to_square == target]
