"""UCI engines such as Stockfish: analyse positions, review games and play matches."""

from ._engine.analysis import Analysis
from ._engine.engine import Engine
from ._engine.matches import match
from ._engine.options import Option
from ._engine.pool import EnginePool
from ._engine.rating import MatchResult
from ._errors import EngineError

__all__ = ["Analysis", "Engine", "EngineError", "EnginePool", "MatchResult", "Option", "match"]

# Pickles name the public path.
for _class in (Analysis, Engine, EnginePool, MatchResult, Option):
    _class.__module__ = __name__
