"""PGN files of any size: checked games, and tables for pandas, Polars, DuckDB and Parquet."""

from ._pgn.copying import copy_games
from ._pgn.filter import Filter
from ._pgn.game import Game
from ._pgn.lists import Eval
from ._pgn.node import Node
from ._pgn.reading import parse_games, read_games
from ._pgn.shard import Shard
from ._pgn.sources import shards
from ._pgn.table_input import from_table, scan_positions
from ._pgn.tables import LazyTable, scan_games, scan_moves
from ._pgn.writing import write_games

__all__ = [
    "Eval",
    "Filter",
    "Game",
    "LazyTable",
    "Node",
    "Shard",
    "copy_games",
    "from_table",
    "parse_games",
    "read_games",
    "scan_games",
    "scan_moves",
    "scan_positions",
    "shards",
    "write_games",
]

# Pickles name the public path.
for _class in (Eval, Filter, Game, Node, Shard, LazyTable):
    _class.__module__ = __name__
