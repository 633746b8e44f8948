"""Gymnasium environments, in which a learner plays one side against an opponent.

They need `pip install 'pieceworks[gymnasium]'`. Importing this module registers
`pieceworks/Chess-v0` and `pieceworks/Mahjong-v0`, for `gymnasium.make` and `gymnasium.make_vec`.
"""

from .._extras import require

for _name in ("Chess", "Mahjong"):
    require("gymnasium", "gymnasium").register(
        f"pieceworks/{_name}-v0",
        entry_point=f"{__name__}._single:Single{_name}",
        vector_entry_point=f"{__name__}._vector:Vector{_name}",
    )

__all__: list[str] = []
