"""`Searcher`: a network and a search as a player."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from .._core.chess import Board, Move, Rules, type_name
from .._core.ml import Search, actions_to_moves
from .._errors import PieceworksError

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Too little to overrule a network that prefers some moves. With none, one that does not would only
# ever consider the same few.
_NOISE = 0.1


class Searcher:
    """A player for `pieceworks.engine.match`, which then plays its games side by side, in batches.

    Each move is the choice of a new `Search` of `simulations`. `evaluate` is as for `Search.run`,
    and `options` are the keywords of `Search`, of which `gumbel_scale` is 0.1 unless it is given.
    It is also a function from one board to its move.
    """

    def __init__(
        self,
        evaluate: Callable[[NDArray[Any], NDArray[Any]], tuple[Any, Any]],
        simulations: int,
        **options: Any,
    ) -> None:
        # A bad argument should fail here, and not in the middle of a match.
        Search([], **options).run(evaluate, simulations)
        if not simulations:
            raise PieceworksError("simulations must be at least 1, not 0")
        self._evaluate = evaluate
        self._simulations = simulations
        self._options = options

    def __call__(self, board: Board) -> Move:
        if not isinstance(board, Board):
            raise TypeError(f"expected a pieceworks Board, not {type_name(board)}")
        if board.is_game_over():
            raise PieceworksError(f"the game is over, so there is no move: {board.fen()}")
        return self._choose([board])[0]

    def _choose(self, boards: Sequence[Board]) -> list[Move]:
        places: dict[Rules, list[int]] = {}
        for place, board in enumerate(boards):
            places.setdefault(board.rules, []).append(place)
        moves: dict[int, Move] = {}
        for group in places.values():
            moves.update(zip(group, self._search([boards[place] for place in group]), strict=True))
        return [moves[place] for place in range(len(boards))]

    def _search(self, boards: list[Board]) -> list[Move]:
        """The boards are of one game. Any noise depends on them, so that each move gets its own."""
        seed = operator.index(self._options.get("seed", 0)) + sum(board.key() for board in boards)
        options: dict[str, Any] = {"gumbel_scale": _NOISE, **self._options, "seed": seed % 2**64}
        search = Search(boards, **options)
        actions = search.run(self._evaluate, self._simulations).actions
        return actions_to_moves(boards, actions, search._actions)

    def __repr__(self) -> str:
        name = getattr(self._evaluate, "__name__", type(self._evaluate).__name__)
        options = "".join(f", {key}={value!r}" for key, value in self._options.items())
        return f"Searcher({name}, {self._simulations}{options})"


# The public path, for pickles.
Searcher.__module__ = "pieceworks.ml"
