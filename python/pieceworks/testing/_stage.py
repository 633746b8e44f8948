"""A position that is built by small edits, each of which the core must find valid."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

from .._cached import cached
from .._cells import squares_of
from .._core.chess import Board, Piece, Rules, Square
from .._enums import Color
from ._army import army
from ._probes import edited, kinds_in_play
from ._retraction import is_explained
from ._steering import Test


def always(_board: Board) -> bool:
    return True


def without(board: Board, squares: Iterable[Square], holds: Test = always) -> Board:
    """The board less each of these pieces that it can spare. Each side keeps one."""
    left = list(squares)
    placed = board.piece_map()
    sizes = {color: sum(piece.color == color for piece in placed.values()) for color in Color}
    while True:
        needed = []
        for square in left:
            color = placed[square].color
            fewer = edited(board, {square: None}) if sizes[color] > 1 else None
            if fewer is not None and holds(fewer) and is_explained(fewer):
                board = fewer
                sizes[color] -= 1
            else:
                needed.append(square)
        # A piece that shielded a king can go once the attacker has.
        if len(needed) == len(left):
            return board
        left = needed


def has_moves(board: Board) -> bool:
    return bool(board.legal_moves)


@cached
def fewest_pieces(rules: Rules, max_pieces: int) -> Board:
    """What cannot be taken from the start, or with room for it, not without ending the game."""
    board = Board(rules=rules)
    board = without(board, board.piece_map(), has_moves)
    for square in board.piece_map():
        if len(board.piece_map()) > max_pieces:
            board = without(board, [square])
    return board


class Stage:
    """A valid board of at most `max_pieces`. `side` is to move in the position that is wanted."""

    def __init__(self, rules: Rules, rng: Random, side: Color, max_pieces: int) -> None:
        self.rules = rules
        self.rng = rng
        self.side = side
        self.max_pieces = max_pieces
        self.squares = squares_of(rules.size)
        self.kinds = kinds_in_play(rules)
        self.army = army(rules)
        self.board = fewest_pieces(rules, max_pieces)
        self.edit(turn=side)

    def room(self) -> int:
        return self.max_pieces - len(self.board.piece_map())

    def edit(
        self,
        pieces: Mapping[Square, Piece | None] | None = None,
        holds: Test = always,
        **changes: Any,
    ) -> bool:
        """Make these changes if they leave a valid board that passes `holds`, and say if so."""
        board = edited(self.board, pieces, **changes)
        if board is None or not holds(board) or len(board.piece_map()) > self.max_pieces:
            return False
        if not self.army.supplies(board) or not is_explained(board):
            return False
        self.board = board
        return True

    def empty_square(self) -> Square | None:
        picks = (self.rng.choice(self.squares) for _ in self.squares)
        return next((square for square in picks if self.board.piece_at(square) is None), None)

    def piece(self, color: Color) -> Piece:
        return Piece(self.rng.choice(self.kinds), color)

    def add(self, color: Color, holds: Test = always, tries: int = 4) -> bool:
        """Put a piece of this colour where the board then passes `holds`."""
        for _ in range(tries if self.room() > 0 else 0):
            square = self.empty_square()
            if square is not None and self.edit({square: self.piece(color)}, holds):
                return True
        return False

    def relocate(self, source: Square, holds: Test = always, tries: int = 30) -> bool:
        piece = self.board.piece_at(source)
        for _ in range(tries):
            target = self.empty_square()
            if target is not None and self.edit({source: None, target: piece}, holds):
                return True
        return False

    def scatter(self) -> None:
        """Move each piece that can move to anywhere else."""
        for square in self.board.piece_map():
            self.relocate(square)

    def fill(self, holds: Test = always) -> None:
        """Add bystanders: more often few than many."""
        room = self.room()
        for _ in range(self.rng.randint(0, self.rng.choice([min(room, 4), room // 2, room]))):
            self.add(self.rng.choice(list(Color)), holds)
