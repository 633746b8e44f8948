"""The picture that a saved notebook keeps in a widget's place.

Jupyter prefers a widget to any picture in the same output, even once the widget has gone with its
kernel, and then prints "model not found". So the picture is an output of its own, straight after
the widget's, and is updated as the widget changes. Each hides the other: a widget that has been
drawn hides its picture (see common.js), and the picture hides an output that holds only a message.
"""

from base64 import b64encode
from html import escape
from typing import Any, NamedTuple

from IPython.display import publish_display_data

_WIDGET_TYPE = "application/vnd.jupyter.widget-view+json"
# Only a widget's output has no type. One that fails to load leaves elements, and stays in sight.
# Outputs nest, as in `interact`, so each rule names the picture's own output and no outer one.
_STYLE = (
    "<style>.jp-OutputArea-child:has(+ .jp-OutputArea-child > * > .pw-still)"
    ":not(:has([data-mime-type], .jp-OutputArea-output > *)) { display: none; }</style>"
)


class Still(NamedTuple):
    picture: str
    description: str


def _output(name: str, data: dict[str, Any], *, update: bool) -> None:
    publish_display_data(data, transient={"display_id": name}, update=update)  # type: ignore[no-untyped-call]


def _bundle(key: str, still: Still) -> dict[str, str]:
    # An image within HTML is also what an untrusted notebook will show.
    source = f"data:image/svg+xml;base64,{b64encode(still.picture.encode()).decode()}"
    return {
        "text/plain": still.description,
        "image/svg+xml": still.picture,
        "text/html": f'<div class="pw-still pw-still-{key}">{_STYLE}'
        f'<img src="{source}" alt="{escape(still.description)}" style="max-width: 100%">'
        "<br><small>A still picture. The widget needs a running kernel.</small></div>",
    }


def display(key: str, data: dict[str, Any], still: Still) -> None:
    """Make both outputs, from the widget's own data and its picture."""
    _output(f"{key}-live", {_WIDGET_TYPE: data[_WIDGET_TYPE], "text/plain": ""}, update=False)
    _output(key, _bundle(key, still), update=False)


def update(key: str, still: Still) -> None:
    _output(key, _bundle(key, still), update=True)


def erase(key: str) -> None:
    """Leave both outputs empty."""
    for name in (key, f"{key}-live"):
        _output(name, {"text/plain": ""}, update=True)
