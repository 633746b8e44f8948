"""Dependencies between the parts of the core point one way."""

import re

import pytest
from support import ROOT

MAY_USE = {
    "chess": set(),
    "mahjong": set(),
    "pgn": {"chess"},
    "frame": {"chess", "pgn"},
    "ml": {"chess", "mahjong", "pgn"},
}


@pytest.mark.parametrize("part", MAY_USE)
def test_arrows(part):
    source = "".join(
        path.read_text(encoding="utf-8") for path in (ROOT / "src" / part).rglob("*.rs")
    )
    paths = " ".join(re.findall(r"crate::(\{[^;]*|\w+)", source))
    used = set(re.findall(r"\w+", paths)) & {*MAY_USE, "bindings"}
    assert used - {part} == MAY_USE[part]
    assert "pyo3" not in source
