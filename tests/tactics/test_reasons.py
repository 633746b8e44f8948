"""What a review gives as the reason for a bad move."""

import re

import pytest
from engine_support import installed
from pieceworks import pgn
from pieceworks.engine import Analysis, EnginePool
from pieceworks.engine._review import boards_of, review


def analysis(board, score, line):
    """A score is White's, in centipawns or as text such as "#2"."""
    board = board.copy()
    score = pgn.Eval(None, int(score[1:])) if isinstance(score, str) else pgn.Eval(score, None)
    return Analysis(score, [board.push(move) for move in line.split()], None, None, None)


def reviewed(game, best, answer):
    boards = boards_of(game)
    review(game, boards, [analysis(boards[0], *best), analysis(boards[1], *answer)])
    return re.sub(r" ?\[%.*?\]", "", game.comments[0])


def game_of(fen, move, tags=""):
    return next(pgn.parse_games(f'{tags}[FEN "{fen}"] {move} *', rules="all"))


KNIGHT = "4k1n1/p7/8/4P3/8/8/P7/4K3 b - - 0 1"
FORK = "r3k3/p7/8/3N4/8/8/P7/R3K3 {} - - 0 1"
RANK = "6k1/p4ppp/8/8/8/8/5PPP/1R4K1 {} - - 0 1"


@pytest.mark.parametrize(
    ("fen", "move", "best", "answer", "reason"),
    [
        (KNIGHT, "Nf6", (0, "Ne7"), (500, "exf6 Kf7"), "hangs the knight on f6"),
        (FORK.format("b"), "a6", (0, "Kd7"), (500, "Nc7+ Kd7 Nxa8"), "allows a fork"),
        (FORK.format("w"), "a3", (500, "Nc7+ Kd7 Nxa8"), (0, "Kd7"), "misses a fork"),
        (RANK.format("b"), "a6", (0, "h6"), ("#1", "Rb8#"), "allows mate in 1"),
        (RANK.format("w"), "h3", ("#1", "Rb8#"), (0, "h6"), "misses mate in 1"),
        (
            "4k3/p7/5n2/4P3/8/8/P7/4K3 w - - 0 1",
            "a3",
            (500, "exf6"),
            (0, "Nd5"),
            "misses the win of the knight on f6",
        ),
        ("7k/8/8/6Q1/8/8/8/K7 w - - 0 1", "Qg6", (900, "Kb2"), (0, ""), "gives stalemate"),
        (
            "4k3/8/8/8/8/8/p7/1R5K w - - 0 1",
            "Rb3",
            (400, "Ra1"),
            (-400, "a1=Q+ Kg2"),
            "allows a promotion",
        ),
        # The engine's lines win nothing, or lose the same piece either way.
        (KNIGHT, "a6", (0, "Ne7"), (500, "a3 a5"), None),
        (FORK.format("b"), "a6", (0, "Kd7"), (500, "Nc7+ Kd7 Nd5"), None),
        (FORK.format("b"), "a6", (0, "a5 Nc7+ Kd7 Nxa8"), (500, "Nc7+ Kd7 Nxa8"), None),
    ],
)
def test_reasons(fen, move, best, answer, reason):
    game = game_of(fen, move + " { Mine. }")
    comment = reviewed(game, best, answer)
    assert (
        comment.partition(" was best. ")[2]
        == (f"Reason: it {reason}. " if reason else "") + "Mine."
    )
    assert reviewed(next(pgn.parse_games(game.pgn())), best, answer) == comment


def test_a_second_review_replaces_the_reason():
    game = game_of(KNIGHT, "Nf6 { It hangs the knight. }")
    assert "Reason" in reviewed(game, (0, "Ne7"), (500, "exf6"))
    assert reviewed(game, (0, "Ne7"), (500, "a3")).endswith("Ne7 was best. It hangs the knight.")
    reviewed(game, (0, "Ne7"), (500, "exf6"))
    assert reviewed(game, (0, "Nf6"), (0, "a3")) == "It hangs the knight."


def test_material_is_no_reason_where_captures_explode():
    game = game_of(KNIGHT, "Nf6", '[Variant "Atomic"]')
    assert reviewed(game, (0, "Ne7"), (500, "exf6")).endswith("Ne7 was best.")


def test_with_stockfish():
    with EnginePool(installed("stockfish"), 1) as pool:
        (game,) = pool.annotate(b"1. e4 e6 2. e5 Nf6 *", depth=8)
    assert "Reason: it hangs the knight on f6." in game.comments[3]
