"""Opening names."""

import pytest
from pieceworks import Board, Direction, PieceKind, Rules, Unlimited
from pieceworks.pgn import scan_games, scan_positions
from support import shared


def after(moves, board=None):
    board = board or Board()
    for move in moves.split():
        board.push(move)
    return board


@pytest.mark.parametrize(
    ("moves", "opening"),
    [
        ("", None),
        ("e4 c5", ("B20", "Sicilian Defense")),
        ("e4 e5 Nf3 Nc6 Bb5", ("C60", "Ruy Lopez")),
        ("Nf3 Nc6 e4 e5 Bb5", ("C60", "Ruy Lopez")),
        ("e4 e5 Nf3 Nc6 Bb5 h5 h4 Rh6", ("C60", "Ruy Lopez")),
        ("Nf3 Nf6 Ng1 Ng8 " * 60 + "e4 c5", ("B20", "Sicilian Defense")),
    ],
)
def test_the_latest_named_position(moves, opening):
    board, columns = after(moves), ["opening_eco", "opening_name"]
    assert board.opening() == opening
    for table in (
        scan_games(f"{moves} *".encode(), columns=columns),
        scan_positions([board], columns=columns),
    ):
        assert tuple(table.to_arrow().to_pylist()[0].values()) == (opening or (None, None))


def test_a_fen_has_no_history():
    fens = [after(moves).fen() for moves in ("e4 c5", "e4 c5 h4 h5 Rh3")]
    assert [Board(fen).opening() for fen in fens] == [("B20", "Sicilian Defense"), None]
    assert scan_positions(fens, columns="opening_eco").to_arrow()[0].to_pylist() == ["B20", None]


def test_other_rules_have_no_openings():
    rules = Rules(PieceKind("nightrider", "n", Unlimited(Direction.KNIGHT)))
    assert after("e4 c5", Board(rules=rules)).opening() is None


def test_lichess_gives_the_same_names():
    columns = ["eco", "opening", "opening_eco", "opening_name"]
    games = scan_games(shared("pgn/lichess_db_2025-05_clk_eval.pgn"), columns=columns).to_pandas()
    # The list has been revised since these games.
    assert (games["eco"] == games["opening_eco"]).mean() > 0.95
    assert (games["opening"] == games["opening_name"]).mean() > 0.93
