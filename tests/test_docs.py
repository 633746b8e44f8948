"""Every `>>>` example in the README and the manual runs, and prints what the page shows."""

import doctest

import pytest
from engine_support import installed
from support import ROOT, shared

PAGES = [
    page
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    if ">>>" in page.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8").replace("\n```", "\n\n")
    if '("stockfish"' in text:
        installed("stockfish")
    if 'Tablebase("syzygy")' in text:
        (tmp_path / "syzygy").symlink_to(shared("syzygy/tables"))
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(test).failed == 0
