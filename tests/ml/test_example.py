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


def scores_of(*options):
    done = python(ROOT / "examples" / "alphazero_gardner.py", *options)
    assert done.returncode == 0, done.stderr
    score, _, low, high = map(float, re.findall(r"([\d.]+)%", done.stdout))
    assert low < score < high
    return low, high


def test_alphazero_runs():
    low, high = scores_of("--generations", 1, "--games", 8, "--simulations", 4, "--match", 8)
    assert 30 < high - low < 50


@pytest.mark.slow
def test_alphazero_beats_its_untrained_self():
    assert scores_of("--generations", 6, "--match", 100)[0] > 50
