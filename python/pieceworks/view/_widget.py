"""What the widgets share. Python draws and judges everything; the browser only reports input."""

import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType
from typing import Any
from weakref import WeakValueDictionary

import anywidget
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from .._svg import options
from .._svg.markup import printable
from ..engine import Engine
from . import _still
from ._still import Still

# JupyterLab has the kernel take a widget's messages in a second thread, while cells run.
_LOCK = threading.RLock()
_LOCK_TIMEOUT = 1.0  # seconds for which the end of a cell waits for that thread
_OPEN: "WeakValueDictionary[int, ChessWidget]" = WeakValueDictionary()  # oldest first


def _asset(name: str) -> str:
    # Given a path instead of text, anywidget would start a thread to watch the file.
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _is_ours(frames: TracebackType) -> bool:
    module = frames.tb_frame.f_globals.get("__name__", "")
    return str(module).startswith(("pieceworks.view", "traitlets", "ipywidgets"))


def script(*names: str) -> str:
    """One module for the browser, which has nowhere to import the shared parts from."""
    return "".join(map(_asset, ("common.js", *names)))


@contextmanager
def blaming(role: str, player: object) -> Iterator[None]:
    """Note on an exception which of the user's players raised it."""
    try:
        yield
    except Exception as error:
        name = getattr(getattr(player, "func", player), "__name__", None) or repr(player)
        note = f"from {role}, {player.name if isinstance(player, Engine) else name[:100]}"
        if note not in getattr(error, "__notes__", ()):
            error.add_note(note)
        raise


# The metaclass is inherited anyway, but through ipywidgets, which type checkers cannot see into.
class Widget(anywidget.AnyWidget, metaclass=traitlets.MetaHasTraits):
    """A subclass draws `_view`, takes messages in `_act`, and sees changes in `_follow`."""

    _css = _asset("widgets.css")
    _view = traitlets.Dict().tag(sync=True)
    _fault = traitlets.Dict().tag(sync=True)
    _key = traitlets.Unicode().tag(sync=True)

    _shell: Any = None
    _saved: Still | None = None  # what the notebook holds, once the widget has been displayed

    def __init__(self, size: float) -> None:
        self._size = options.positive("size", size)
        super().__init__(_view=self._draw())
        self._key = self.model_id
        self.on_msg(self._receive)
        self._shell = get_ipython()
        if self._shell is not None:
            self._shell.events.register("post_run_cell", self._after_cell)

    def close(self) -> None:
        """Remove the widget from the page, and stop following changes."""
        if self._shell is not None:
            self._shell.events.unregister("post_run_cell", self._after_cell)
            self._shell = None
        if self._saved is not None:
            self._saved = None
            _still.erase(self._key)
        super().close()

    def __del__(self) -> None:
        self._saved = None  # the kernel is ending, which is when the picture is wanted
        super().__del__()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Show an exception in the widget: Jupyter would put it in a log that few people open."""
        try:
            yield
        except (Exception, KeyboardInterrupt) as error:
            frames = error.__traceback__
            while frames and frames.tb_next and _is_ours(frames):  # begin at the user's code
                frames = frames.tb_next
            summary = f"{type(error).__name__}: {error}".removesuffix(": ")
            notes = "".join(f" ({note})" for note in getattr(error, "__notes__", ()))
            self._fault = {
                "summary": printable(summary + notes),
                "trace": printable("".join(traceback.format_exception(type(error), error, frames))),
            }

    def _after_cell(self, _result: object) -> None:
        if _LOCK.acquire(timeout=_LOCK_TIMEOUT):
            try:
                with self._reporting():
                    self._follow()
            finally:
                _LOCK.release()

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        if message.get("action") == "still":  # the page has been loaded, perhaps with an older one
            if self._saved is not None:
                _still.update(self._key, self._saved)
            return
        with _LOCK:
            self._fault = {}
            with self._reporting():
                self._act(message)
            self.send({"done": message.get("serial")})

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """The live widget and its picture as one output, for callers that can take no more."""
        self._redraw()
        bundle = super()._repr_mimebundle_(**kwargs)
        if bundle is not None:
            bundle[0]["image/svg+xml"] = self._still().picture
        return bundle

    def _ipython_display_(self) -> None:
        if self.comm is None:
            publish_display_data({"text/plain": repr(self)})  # type: ignore[no-untyped-call]
            return
        data, _ = self._repr_mimebundle_()
        self._saved = self._still()
        _still.display(self._key, data, self._saved)

    def _redraw(self) -> None:
        self._view = self._draw()
        if self._saved is not None and self._saved != (still := self._still()):
            self._saved = still
            _still.update(self._key, still)

    def _draw(self) -> dict[str, Any]:
        raise NotImplementedError

    def _still(self) -> Still:
        raise NotImplementedError

    def _act(self, message: dict[str, Any]) -> None:
        raise NotImplementedError

    def _follow(self) -> None:
        raise NotImplementedError


class ChessWidget(Widget):
    """A widget with a board that can be turned round, and perhaps an engine.

    Jupyter keeps every widget that it has shown, and so its engine, though the cell is run again.
    So a new widget ends the processes of the others' engines, which start again if they are needed.
    """

    def __init__(self, size: float, flipped: bool) -> None:
        self._flipped = flipped
        super().__init__(size)
        for other in self._all_open():
            other._spare_engines(kept=self._engines())
        _OPEN[id(self)] = self

    def close(self) -> None:
        """Remove the widget from the page, and stop following changes."""
        if _OPEN.pop(id(self), None) is not None:
            self._spare_engines(kept=[e for other in self._all_open() for e in other._engines()])
        super().close()

    @staticmethod
    def _all_open() -> list["ChessWidget"]:
        """Every open widget, the oldest first."""
        return list(_OPEN.values())

    def _engines(self) -> list[Engine]:
        raise NotImplementedError

    def _spare_engines(self, kept: list[Engine]) -> None:
        """Rest its engines, but for those to be `kept`, and those that a variable holds."""
        variables = [] if self._shell is None else list(self._shell.user_ns.values())
        for engine in self._engines():
            if not any(engine is other for other in (*kept, *variables)):
                self._rest(engine)

    def _rest(self, engine: Engine) -> None:
        engine._rest()

    @property
    def flipped(self) -> bool:
        """Whether Black is at the bottom. It can be assigned."""
        return self._flipped

    @flipped.setter
    def flipped(self, flipped: bool) -> None:
        self._flipped = options.flag("flipped", flipped)
        self._redraw()
