"""The parts of `pieceworks.engine`."""
