"""With Hypothesis's own settings, the strategies catch and shrink bugs in a toy move generator."""

import pytest
from hypothesis import given, seed, settings
from hypothesis_support import STEADY, examples
from pieceworks.testing import boards, positions
from toy_chess import BUGS, Toy, placement


def assert_alike(toy, board):
    assert toy.legal_moves() == {move.uci() for move in board.legal_moves}
    assert toy.pieces == placement(board.fen())
    assert toy.rights == set(board.castling_rights) - {"-"}


def follows_the_game(board, bug):
    toy = Toy(board.rules.start, bug)
    for move in board.move_stack:
        toy = toy.after(move.uci())
    assert_alike(toy, board)


def looks_one_move_ahead(board, bug):
    toy = Toy(board.fen(), bug)
    assert_alike(toy, board)
    for move in board.legal_moves:
        assert_alike(toy.after(move.uci()), board.after(move))


def smallest_failure(strategy, check, bug, number):
    """The example that Hypothesis ends on, or None if all pass."""
    failures = []

    @seed(number)
    @settings(STEADY, report_multiple_bugs=False)
    @given(strategy)
    def test(board):
        try:
            check(board, bug)
        except AssertionError:
            failures.append(board)
            raise

    try:
        test()
    except AssertionError:
        return failures[-1]
    return None


SEEDS = [0, *(pytest.param(number, marks=pytest.mark.slow) for number in range(1, 10))]


@pytest.mark.parametrize("number", SEEDS)
@pytest.mark.parametrize("bug", BUGS)
def test_a_set_up_shows_it_with_few_pieces(bug, number):
    board = smallest_failure(positions(), looks_one_move_ahead, bug, number)
    assert len(board.piece_map()) <= 6


@pytest.mark.parametrize("number", SEEDS)
@pytest.mark.parametrize("bug", BUGS)
def test_a_game_shows_it_in_few_moves(bug, number):
    board = smallest_failure(boards(), follows_the_game, bug, number)
    assert len(board.move_stack) <= 24


@pytest.mark.parametrize("count", [30, pytest.param(500, marks=pytest.mark.slow)])
def test_without_a_bug_nothing_fails(count):
    for board in examples(positions(), count):
        looks_one_move_ahead(board, None)
    for board in examples(boards(), count):
        follows_the_game(board, None)
