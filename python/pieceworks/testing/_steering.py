"""A game in which both sides work towards the same position."""

from collections.abc import Callable
from itertools import islice
from random import Random
from typing import TypeAlias

from .._core.chess import Board, Move
from .._enums import Color
from ._moves import move_classes

Test: TypeAlias = Callable[[Board], bool]
# How much each move on a board helps. Moves within 1 of each other are chosen between by chance.
Score: TypeAlias = Callable[[Move], float]
Policy: TypeAlias = Callable[[Board], Score]

# No more moves are weighed for one ply, which bounds the work where there are drops.
_WIDTH = 40
_DEEP_WIDTH = 10


def aimless(_board: Board) -> Score:
    return lambda _move: 0


class Play:
    """A game of at most `max_plies`. `side` is to move in the position that it is steered to."""

    def __init__(self, board: Board, rng: Random, max_plies: int) -> None:
        self.board = board
        self.rng = rng
        self.side = rng.choice(list(Color))
        self.plies_left = max_plies

    def can_go_on(self) -> bool:
        return self.plies_left > 0 and not self.board.is_game_over()

    def push(self, move: Move) -> None:
        if self.can_go_on():
            self.board.push(move)
            self.plies_left -= 1

    def take_back(self, plies: int = 1) -> None:
        for _ in self.board.move_stack[:plies]:
            self.board.pop()
            self.plies_left += 1

    def push_rare(self) -> None:
        """Play a move of the rarest sort that there is."""
        if self.can_go_on():
            self.push(self.rng.choice(move_classes(self.board)[-1]))

    def wander(self, plies: int, policy: Policy = aimless) -> None:
        for _ in range(min(plies, self.plies_left)):
            if not self.can_go_on():
                break
            self.push(self._best(self._choices(), policy))

    def pursue(
        self,
        is_met: Test,
        ours: Policy,
        theirs: Policy,
        plies: int,
        is_near: Callable[[Board, Move], bool] | None = None,
    ) -> bool:
        """Play until `side` is to move on a board that passes `is_met`, and say if that came about.

        `side` follows `ours`. It also looks at every reply to a few moves that pass `is_near`.
        """
        board = self.board

        def allows_it(move: Move) -> bool:
            after = board.after(move)
            return any(map(is_met, map(after.after, after.legal_moves)))

        for _ in range(plies):
            if not self.can_go_on():
                break
            moves = self._choices()
            if board.turn == self.side:
                near = (move for move in moves if is_near and is_near(board, move))
                found = next(filter(allows_it, islice(near, _DEEP_WIDTH)), None)
                self.push(found or self._best(moves, ours))
            elif found := next((move for move in moves if is_met(board.after(move))), None):
                self.push(found)
                return True
            else:
                self.push(self._best(moves, theirs))
        return False

    def _choices(self) -> list[Move]:
        moves = self.board.legal_moves
        self.rng.shuffle(moves)
        return moves

    def _best(self, moves: list[Move], policy: Policy) -> Move:
        """The move that helps most, and if possible does not end the game."""
        score = policy(self.board)
        ranked = sorted(moves[:_WIDTH], key=lambda move: self.rng.random() - score(move))
        return next((m for m in ranked if not self.board.after(m).is_game_over()), ranked[0])
