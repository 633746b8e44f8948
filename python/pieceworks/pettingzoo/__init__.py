"""PettingZoo environments. They need `pip install 'pieceworks[pettingzoo]'`."""

from ._mahjong import mahjong_env

__all__ = ["mahjong_env"]
