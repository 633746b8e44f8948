"""Themes against Lichess's labels, on the puzzles that are held out from tuning."""

import importlib

import pytest
from pieceworks import Board
from support import ROOT, shared

FLOORS = {
    0.95: "mate mateIn1 mateIn2 mateIn3 advancedPawn promotion pawnEndgame rookEndgame",
    0.85: "fork skewer discoveredAttack doubleCheck hangingPiece sacrifice backRankMate",
    0.7: "pin trappedPiece deflection attraction",
}


@pytest.fixture
def scoring(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    return importlib.import_module("score_themes")


def test_the_floors_hold_and_the_manual_has_the_scores(scoring):
    scores = scoring.scores(scoring.puzzles(shared("tactics").parent, held_out=True))
    for floor, names in FLOORS.items():
        assert {name: scores[name] for name in names.split() if scores[name].f1() < floor} == {}
    assert scoring.table(scores) in (ROOT / "docs" / "tactics.md").read_text(encoding="utf-8")


def test_the_colours_are_treated_alike(scoring):
    flip = str.maketrans("12345678", "87654321")
    for board, line, _ in scoring.puzzles(shared("tactics").parent, held_out=False):
        mirrored = [move.translate(flip) for move in line]
        assert board.copy(stack=False).themes(line) == board.mirror().themes(mirrored), board


@pytest.mark.parametrize(
    ("fen", "line", "theme"),
    [
        ("4k3/8/8/8/8/8/8/4K2R w K", "O-O", "castling"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "exd6", "enPassant"),
        ("8/2q1P1k1/8/8/8/8/8/4K3 w", "e8=N+ Kf7 Nxc7", "underPromotion"),
        ("7k/8/8/8/8/8/8/RR2K3 w", "Kd1 Kg8 Ke1 Kh8 Kd1 Kg8 Ke1 Kh8 Ra7 Kg8 Rb8#", "mateIn5"),
    ],
)
def test_rare_themes(fen, line, theme):
    assert theme in Board(fen).themes(line.split())
