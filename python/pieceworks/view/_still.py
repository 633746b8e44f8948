"""The picture that a saved notebook keeps in a widget's place.

Jupyter prefers a widget to any picture in the same output, even once the widget has gone with its
kernel, and then prints "model not found". So the picture is an output of its own, straight after
the widget's, and is updated as the widget changes. Each hides the other: a widget that has been
drawn hides its picture (see common.js), and the picture hides an output that holds only a message.
"""

from base64 import b64encode
from html import escape
from typing import NamedTuple

from IPython.display import publish_display_data

# Only a widget's output has no type. One that fails to load leaves elements, and stays in sight.
_STYLE = (
    "<style>.jp-OutputArea-child:has(+ .jp-OutputArea-child .pw-still)"
    ":not(:has([data-mime-type], .jp-OutputArea-output > *)) { display: none; }</style>"
)


class Still(NamedTuple):
    picture: str
    description: str


def publish(key: str, still: Still | None, *, update: bool) -> None:
    """Show `still` as the output named `key`. None leaves that output empty."""
    data = {"text/plain": ""}
    if still is not None:
        # An image within HTML is also what an untrusted notebook will show.
        source = f"data:image/svg+xml;base64,{b64encode(still.picture.encode()).decode()}"
        data = {
            "text/plain": still.description,
            "image/svg+xml": still.picture,
            "text/html": f'<div class="pw-still pw-still-{key}">{_STYLE}'
            f'<img src="{source}" alt="{escape(still.description)}" style="max-width: 100%">'
            "<br><small>A still picture. The widget needs a running kernel.</small></div>",
        }
    publish_display_data(data, transient={"display_id": key}, update=update)  # type: ignore[no-untyped-call]
