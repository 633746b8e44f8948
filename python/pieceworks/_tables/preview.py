"""The first rows of a lazy table, as HTML for a notebook. Looking leaves its source as it was."""

from __future__ import annotations

import contextlib
import re
import warnings
from collections.abc import Iterable, Iterator
from html import escape

from .._core import frame as core
from .._errors import PieceworksWarning
from .._io.segment import Segment

_ROWS = 5
_CELL_CHARACTERS = 80
_MOST_BYTES = 32 << 20  # a filter may match nothing for gigabytes
# Python's csv module has a limit on fields, which can be changed only for the whole process.
_FIELD = re.compile(r'(?:"((?:[^"]++|"")*+)"|([^,\n]*))([,\n])')
_GUARD = re.compile(r"^'(?=['\s]*[=+@-])", re.ASCII)


class _FarEnough(Exception):
    pass


def _can_be_read_again(part: Segment) -> bool:
    is_held = part.origin is None and part.table is None and part.records is None
    return is_held or not (part.may_stall or part.behind is None)


def _rows(csv: str) -> Iterator[list[str]]:
    row = []
    for quoted, bare, end in _FIELD.findall(csv):
        row.append(_GUARD.sub("", quoted.replace('""', '"') or bare))
        if end == "\n":
            yield row
            row = []


def _first_rows(table: core.Table, parts: list[Segment]) -> tuple[list[list[str]], str]:
    """They come by way of CSV, which needs no library. The second value says what they are."""
    pieces: list[bytes] = []
    passed = 0

    def watch(done: int | None) -> None:
        nonlocal passed
        if done is not None:
            if passed > _MOST_BYTES:
                raise _FarEnough
            passed = done

    remark = ""
    try:
        with contextlib.ExitStack() as stack, warnings.catch_warnings():
            # A count of the bad games among the first few would pass for that of the whole.
            warnings.simplefilter("ignore", PieceworksWarning)
            for part in parts:
                for rewinding in part.rewinds:
                    stack.enter_context(rewinding())
            table.head(_ROWS + 1).write_csv(pieces.append, watch)
    except _FarEnough:
        remark = f"the rows from its first {passed / 1e6:.0f} MB. There may be more"
    except (ValueError, OSError) as error:
        remark = f"reading stops with {type(error).__name__}: {error}"
    rows = list(_rows(b"".join(pieces).decode(errors="replace")))[1:]
    if len(rows) > _ROWS:
        return rows[:_ROWS], f"the first {_ROWS} rows"
    return rows, remark or f"{len(rows)} row{'s' * (len(rows) != 1)}"


def _text(words: str) -> str:
    return escape(words.encode(errors="replace").decode())


def _row(name: str, cells: Iterable[str]) -> str:
    short = (c if len(c) <= _CELL_CHARACTERS else c[: _CELL_CHARACTERS - 1] + "…" for c in cells)
    return f"<tr>{''.join(f'<{name}>{_text(cell)}</{name}>' for cell in short)}</tr>"


def preview(title: str, table: core.Table, parts: list[Segment]) -> str:
    rows: list[list[str]] = []
    remark = "no rows are shown, since looking might use up its source"
    if all(map(_can_be_read_again, parts)):
        rows, remark = _first_rows(table, parts)
    # Without these classes, Jupyter would typeset whatever lies between two dollar signs.
    return (
        '<div class="tex2jax_ignore mathjax_ignore"><div style="overflow-x: auto">'
        '<table class="dataframe" style="white-space: nowrap">'
        f"<thead>{_row('th', table.columns())}</thead>"
        f"<tbody>{''.join(_row('td', row) for row in rows)}</tbody></table></div>"
        f"<small>{_text(title)}: {_text(remark)}.</small></div>"
    )
