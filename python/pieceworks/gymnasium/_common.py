"""What the single and the vector environments share."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium import spaces

from .._errors import PieceworksError
from ._duels import Duels

METADATA = {"render_modes": ["ansi"], "render_fps": 1}


def checked_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, "ansi"):
        raise PieceworksError(f"render_mode must be 'ansi' or None, not {render_mode!r}")
    return render_mode


def spaces_of(duels: Duels) -> tuple[spaces.Box, spaces.Discrete[np.int64]]:
    """Those of one game's observations and actions."""
    highest = duels.highest()
    planes = spaces.Box(np.zeros_like(highest), highest, dtype=highest.dtype.type)
    return planes, spaces.Discrete(duels.env.num_actions)


def start(duels: Duels, seed: int | None, rng: np.random.Generator, options: Any) -> None:
    """Begin a game in every place. Without a seed, the first reset draws one from `rng`."""
    if options:
        raise PieceworksError(f"reset has no such options: {', '.join(map(repr, options))}")
    if seed is not None or not duels.is_ready:
        duels.reseed(int(rng.integers(2**63)) if seed is None else seed)
    duels.begin(np.ones_like(duels.over))
