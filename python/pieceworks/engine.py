"""UCI engines such as Stockfish: analyse positions, review games and play matches."""

from ._engine.analysis import Analysis
from ._engine.engine import Engine
from ._engine.options import Option
from ._errors import EngineError

__all__ = ["Analysis", "Engine", "EngineError", "Option"]

# Pickles name the public path.
for _class in (Analysis, Engine, Option):
    _class.__module__ = __name__
