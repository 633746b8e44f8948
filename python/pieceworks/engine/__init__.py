"""UCI engines such as Stockfish: analyse positions, review games and play matches."""

from .._errors import EngineError
from ._analysis import Analysis
from ._engine import Engine
from ._matches import match
from ._options import Option
from ._pool import EnginePool, _restore_analyses
from ._rating import MatchResult

__all__ = ["Analysis", "Engine", "EngineError", "EnginePool", "MatchResult", "Option", "match"]

# Pickles name the public path.
for _named in (Analysis, Engine, EnginePool, MatchResult, Option, _restore_analyses):
    _named.__module__ = __name__
