"""PettingZoo environments. They need `pip install 'pieceworks[pettingzoo]'`."""

from ._chess import chess_env
from ._mahjong import mahjong_env

__all__ = ["chess_env", "mahjong_env"]
