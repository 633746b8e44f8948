"""Boards and tables to look at and to click: in a notebook, or in any toolkit."""

from typing import TYPE_CHECKING

from .._extras import require as _require
from .._svg.geometry import Geometry
from ._heatmap import heatmap
from ._selection import Selection

__all__ = ["BoardWidget", "GameWidget", "Geometry", "Selection", "TableWidget", "heatmap"]

if TYPE_CHECKING:
    from ._board_widget import BoardWidget
    from ._game_widget import GameWidget
    from ._table_widget import TableWidget
else:
    _WIDGETS = {
        "BoardWidget": "_board_widget",
        "GameWidget": "_game_widget",
        "TableWidget": "_table_widget",
    }

    def __getattr__(name: str) -> type:
        """Load the widgets on first use, since anywidget is optional and slow to import."""
        if name not in _WIDGETS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        try:
            _require("anywidget", "notebook")
        except ModuleNotFoundError:
            # Only making a widget fails, so that `import *` and `help` work without the extra.
            def refuse(cls: type, *args: object, **kwargs: object) -> object:
                _require("anywidget", "notebook")
                return __getattr__(name)(*args, **kwargs)  # it has been installed since

            return type(name, (), {"__new__": refuse, "__doc__": "Needs pieceworks[notebook]."})
        return getattr(_require(f"{__name__}.{_WIDGETS[name]}", "notebook"), name)

    def __dir__() -> list[str]:
        return __all__


del TYPE_CHECKING
