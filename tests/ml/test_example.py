"""The example script, briefly."""

import re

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
