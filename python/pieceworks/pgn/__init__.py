"""PGN files of any size: checked games, and tables for pandas, Polars, DuckDB and Parquet."""

from .._io.shard import Shard
from .._io.sources import shards
from .._io.table_shard import _TableShard as _TableShard
from .._tables.lazy import LazyTable
from ._copying import copy_games
from ._eval import Eval
from ._filter import Filter
from ._game import Game
from ._node import Node
from ._reading import parse_games, read_games
from ._table_input import _restore_table_source, from_table, scan_positions
from ._tables import scan_games, scan_moves
from ._writing import write_games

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
for _named in (Eval, Filter, Game, Node, _restore_table_source):
    _named.__module__ = __name__
