"""Chess for machine learning: planes, action masks, training batches and self-play."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._core.ml import ChessEnv, action_to_move, encode, move_to_action
from ._step import Step

__all__ = ["ChessEnv", "Encoded", "Step", "action_to_move", "encode", "move_to_action"]


class Encoded(NamedTuple):
    """What `encode` returns. Each array has one row for each position.

    `planes` is what the side to move sees, and `mask` is true at the index of each legal move.
    """

    planes: NDArray[Any]
    mask: NDArray[np.bool_]
