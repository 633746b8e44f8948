"""The parts of `pieceworks.pgn`."""
