"""What a newcomer runs: every `>>>` in the README and the manual, the demo and the tools."""

import doctest
import re

import pytest
from engine_support import installed
from hypothesis import settings
from hypothesis_support import STEADY
from support import ROOT, cli, python, shared

# The manual's property tests have no settings of their own.
settings.register_profile("steady", STEADY)
settings.load_profile("steady")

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


def test_the_demo(tmp_path):
    done = python(ROOT / "examples" / "demo.py", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    for shown in ["would cross d1", "Qc3 and Qe3", "Byrne v Fischer, 0-1", "(128, 19, 8, 8)"]:
        assert shown in done.stdout
    assert "waits on 1m 2m 3m 4m 5m 6m 7m 8m 9m" in done.stdout


def test_replay_quotes_a_rate_only_for_a_run_that_has_one():
    game = "1. Nf3 Nf6 2. Ng1 Ng8 *\n\n"
    short, long = (cli("replay", "-", input=game * count).stdout for count in (24_999, 25_000))
    assert not re.search(r"speed:.*\d", short)
    assert re.search(r"speed: \d+ games/s, \d+ plies/s", long)


def test_the_workload_for_profiles_runs(tmp_path):
    done = python(ROOT / "tools" / "train.py", "--once", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
