"""Steering a game to a capture en passant, legal or pinned."""

from .._core.chess import Board, Move, Square
from .._enums import MoveType
from ._probes import advance, is_en_passant_pinned, is_one_way
from ._steering import Score


class Ambush:
    """A runner goes to wait beside the square where a double step will land.

    For a pin, its king follows it to that rank, and an enemy rider comes from the other end.
    """

    def __init__(self, board: Board, step: Move, is_legal: bool, is_king_left: bool) -> None:
        self.side = board.turn.opposite
        self.step = step
        self.landing = step.to_square
        self.is_legal = is_legal
        self.kind = board.piece_map()[step.from_square].kind
        ends = [Square.at(file, self.landing.rank) for file in (0, board.rules.size[0] - 1)]
        self.king_end, self.rider_end = ends if is_king_left else reversed(ends)

    def is_met(self, board: Board) -> bool:
        if self.is_legal:
            return board.ep_square is not None
        return is_en_passant_pinned(board, self.landing)

    def ours(self, board: Board) -> Score:
        runner = self._runner(board)
        king = None if self.is_legal else board.king(self.side)
        goal = advance(board, self.side, self.landing)

        def score(move: Move) -> float:
            source, target = move.from_square, move.to_square
            if source == runner:
                return -9
            if runner is None and self._is_beside(target) and is_one_way(board, move):
                short = goal - advance(board, self.side, target)
                return 9 - short if short >= 0 else -9
            if source == king:
                return 2 * self._progress(move, self.king_end) - 0.5
            frees_king = king is not None and source.distance_to(king) == 1
            return frees_king - 3 * self._clutter(move) - 3 * board.is_capture(move)

        return score

    def theirs(self, board: Board) -> Score:
        riders = [
            square
            for square, piece in board.piece_map().items()
            if piece.color != self.side and not self.is_legal
            if piece.movable(self.rider_end, self.king_end, MoveType.ATTACK)
        ]
        if placed := [rider for rider in riders if self._is_in_place(rider, self.rider_end)]:
            riders = placed[:1]
        guards = {square for rider in riders if not placed for square in board.attacks(rider)}

        def score(move: Move) -> float:
            source, target = move.from_square, move.to_square
            if source == self.step.from_square or target.file == self.landing.file:
                return -9
            if board.is_capture(move) or board.gives_check(move):
                return -9
            if source in riders:
                return self._progress(move, self.rider_end)
            # What comes near the king's end keeps the king from it.
            crowds = target.distance_to(self.king_end) <= 2
            return (source in guards) - 2 * crowds - 3 * self._clutter(move)

        return score

    def _runner(self, board: Board) -> Square | None:
        beside = filter(self._is_beside, board.pieces(self.kind, self.side))
        return next((square for square in beside if square.rank == self.landing.rank), None)

    def _is_beside(self, square: Square) -> bool:
        return abs(square.file - self.landing.file) == 1

    def _is_in_place(self, square: Square, end: Square) -> bool:
        """Whether it is on the rank, towards that end, and past where the runner may be."""
        past = (square.file - self.landing.file) * (1 if end.file > self.landing.file else -1)
        return square.rank == self.landing.rank and past > 1

    def _progress(self, move: Move, end: Square) -> float:
        def merit(square: Square) -> float:
            if self._is_in_place(square, end):
                return 4
            return -0.7 * abs(square.rank - end.rank) - 0.4 * abs(square.file - end.file)

        return merit(move.to_square) - merit(move.from_square)

    def _clutter(self, move: Move) -> int:
        rank = self.landing.rank
        return (move.to_square.rank == rank) - (move.from_square.rank == rank)
