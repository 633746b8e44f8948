"""A built-in engine and UCI engines: analyses, reviews, matches and the values of pieces."""

from .._errors import EngineError
from ._analysis import Analysis
from ._engine import Engine
from ._matches import match
from ._options import Option
from ._piece_value import PieceValue, piece_value
from ._pool import EnginePool, _restore_analyses
from ._rating import MatchResult

__all__ = [
    "Analysis",
    "Engine",
    "EngineError",
    "EnginePool",
    "MatchResult",
    "Option",
    "PieceValue",
    "match",
    "piece_value",
]

# Pickles name the public path.
for _named in (Analysis, Engine, EnginePool, MatchResult, Option, PieceValue, _restore_analyses):
    _named.__module__ = __name__
