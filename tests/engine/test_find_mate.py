"""`Board.find_mate`, against composed problems and against brute force."""

import random

import pytest
from pieceworks import Board, LimitError, PieceKind, PieceworksError, Rules, Strategy
from support import rows

HOPPERS = [
    PieceKind("grasshopper", "b", Strategy.from_betza("gQ")),
    PieceKind("horse", "n", Strategy.from_betza("nN")),
    PieceKind("cannon", "r", Strategy.from_betza("mRcpR")),
]
SMALL = {"base": "gardner"}
GAMES = {
    "gardner": Rules(**SMALL),
    "hoppers": Rules(*HOPPERS, **SMALL),
    "drops": Rules(**SMALL, drops=True),
    "explosions": Rules(**SMALL, explosions=True),
    "checks": Rules(**SMALL, checks_to_win=2),
    "stalemate": Rules(**SMALL, stalemate="win"),
    "misere": Rules(**SMALL, checkmate="win", must_capture=True),
    "repetition": Rules(**SMALL, repetitions=2, repetition="loss"),
    "short clock": Rules(**SMALL, move_rule=2),
    "antichess": Rules.variant("antichess"),
    "racingkings": Rules.variant("racingkings"),
    "minixiangqi": Rules.variant("minixiangqi"),
}


def wins(board, winner, plies):
    if (outcome := board.outcome()) or not plies:
        return outcome is not None and outcome.winner == winner
    quantifier = any if board.turn == winner else all
    return quantifier(wins(board.after(move), winner, plies - 1) for move in board.legal_moves)


def assert_wins(board, line):
    end = board.copy()
    for move in line:
        assert not end.is_game_over()
        end.push(move)
    assert end.outcome().winner == board.turn


def test_composed_problems():
    for row in rows("tactics/mates.tsv"):
        board, moves = Board(row["fen"], validate=False), int(row["moves_to_mate"])
        line = board.find_mate(moves)
        assert len(line) == 2 * moves - 1, row
        assert_wins(board, line)


@pytest.mark.parametrize("name", GAMES)
def test_against_brute_force(name):
    rng = random.Random(1)
    found = 0
    for _ in range(10):
        board = Board(rules=GAMES[name])
        while not board.is_game_over():
            board.push(
                rng.choice((board.find_mate(1) or [])[:1] or sorted(board.legal_moves, key=str))
            )
        for _ in range(min(4, len(board.move_stack))):
            board.pop()
            plies = next((n for n in range(1, 5) if wins(board, board.turn, n)), None)
            line = board.find_mate(2)
            assert (line and len(line)) == plies, board.fen()
            if line:
                assert_wins(board, line)
                found += 1
    assert found


def test_the_defence_is_the_longest():
    board = Board("7k/8/5K2/8/8/8/8/R7 w")
    line = board.find_mate(9)
    for left in range(len(line), 0, -2):
        assert len(board.find_mate(9)) == left
        board = board.after(line[-left])
        board = board.after(line[1 - left]) if left > 1 else board
    assert board.is_checkmate()


def test_a_draw_on_the_way_is_no_mate():
    fen = "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - {} 90"
    assert Board(fen.format(148)).find_mate(2) and not Board(fen.format(149)).find_mate(2)
    assert Board("k7/8/1Q6/8/8/8/8/K7 b").find_mate(3) is None


def test_its_limits():
    with pytest.raises(LimitError, match="limited to 100"):
        Board().find_mate(101)
    with pytest.raises(PieceworksError, match="moves"):
        Board().find_mate(0)
