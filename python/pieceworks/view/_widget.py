"""What the two widgets share. Python draws everything; the browser only reports clicks."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from .. import Color
from .._svg import options
from .._svg.diagram import black_below


def _asset(name: str) -> str:
    # Given a path instead of text, anywidget would start a thread to watch the file.
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def script(name: str) -> str:
    """One module for the browser, which has nowhere to import the shared part from."""
    return _asset("common.js") + _asset(name)


# The metaclass is inherited anyway, but through ipywidgets, which type checkers cannot see into.
class Widget(anywidget.AnyWidget, metaclass=traitlets.MetaHasTraits):
    """A board that can be flipped. A subclass draws `_view` and takes messages in `_act`."""

    _css = _asset("widgets.css")
    _view = traitlets.Dict().tag(sync=True)

    def __init__(self, size: float, orientation: Color | str, flipped: bool) -> None:
        self._size = options.positive("size", size)
        self._flipped = black_below(orientation, flipped)
        super().__init__(_view=self._draw())
        self.on_msg(self._receive)

    @property
    def flipped(self) -> bool:
        """Whether Black is at the bottom. It can be assigned."""
        return self._flipped

    @flipped.setter
    def flipped(self, flipped: bool) -> None:
        self._flipped = options.flag("flipped", flipped)
        self._redraw()

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        if message.get("action") == "flip":
            self.flipped = not self.flipped
        else:
            self._act(message)

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """The live widget, and its picture for viewers that have no kernel."""
        self._redraw()
        bundle = super()._repr_mimebundle_(**kwargs)
        if bundle is not None:
            bundle[0]["image/svg+xml"] = self._view["picture"]
        return bundle

    def _redraw(self) -> None:
        self._view = self._draw()

    def _draw(self) -> dict[str, Any]:
        raise NotImplementedError

    def _act(self, message: dict[str, Any]) -> None:
        raise NotImplementedError
