"""The example scripts, briefly."""

import re

import pytest
from support import ROOT, python, shared

SCRIPT = ROOT / "examples" / "train_move_predictor.py"


def test_the_model_beats_random_play_on_held_out_games():
    done = python(SCRIPT, shared("pgn/lichess_db_2025-05_clk_eval.pgn"), "--epochs", 2)
    assert done.returncode == 0, done.stderr
    model, chance = map(float, re.findall(r"([\d.]+)%", done.stdout))
    assert 3 < chance < 10 and model > chance + 5


def test_too_few_games_are_explained(tmp_path):
    (path := tmp_path / "one.pgn").write_text("1. e4 e5 *")
    done = python(SCRIPT, path)
    assert done.returncode == 1 and "too few games" in done.stderr


def matches_of(*options):
    """The wins, draws and losses against each rival."""
    done = python(ROOT / "examples" / "alphazero_gardner.py", *options)
    assert done.returncode == 0, done.stderr
    found = re.findall(r"against (.+): <MatchResult \+(\d+) =(\d+) -(\d+)", done.stdout)
    return {rival: list(map(int, counts)) for rival, *counts in found}


def test_alphazero_runs():
    sizes = "--generations", 1, "--games", 8, "--simulations", 4, "--match", 4
    games = {rival: sum(counts) for rival, counts in matches_of(*sizes, "--puct").items()}
    engines = [f"the built-in engine at {level}" for level in ("Skill 3", "depth 2")]
    assert games == dict.fromkeys(["its untrained self", *engines, "PUCT"], 8)


@pytest.mark.slow
def test_alphazero_beats_its_untrained_self():
    wins, _, losses = matches_of("--generations", 6, "--match", 100)["its untrained self"]
    assert wins > 3 * losses
