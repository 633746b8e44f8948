"""The parts of `pieceworks.mahjong` that are written in Python."""
