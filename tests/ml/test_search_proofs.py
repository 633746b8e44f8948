"""What `Search` reports once it has proved a move to win or to lose, against brute force."""

import copy
import random

import numpy as np
import pytest
from ml_support import opinionated, played, uniform, wins_within
from pieceworks import Board, FenError
from pieceworks.ml import Search, action_to_move, move_to_action

BACK_RANK = Board("3r4/ppk5/2r5/5Q2/4p3/P7/5PPP/3R2K1 w - - 1 35")


def liking(board, move, value=0.0):
    """An evaluator that has nearly all its faith in one action."""

    def evaluate(planes, mask):
        logits, values = uniform(planes, mask)
        logits[:, move_to_action(board, move)] = 5
        return logits, values + value

    return evaluate


def endings(count):
    """Positions with a king on the edge, in which mates are near for both sides."""
    rng, boards = random.Random(0), []
    while len(boards) < count:
        squares = [rng.randrange(8), *rng.sample(range(8, 32), 2), rng.randrange(32, 64)]
        pieces = dict(zip(squares, rng.choice(["kKQp", "kKRn", "kKRR"]), strict=True))
        try:
            board = Board.from_pieces(pieces, rng.choice(["white", "black"]))
        except FenError:
            continue
        if not board.is_game_over():
            boards.append(board)
    return boards


def test_a_move_proved_lost_has_no_visits_and_no_part_in_the_value():
    search, evaluate = Search([BACK_RANK]), liking(BACK_RANK, "Rxd8")
    capture, counts = move_to_action(BACK_RANK, "Rxd8"), []
    for simulations in range(1, 300):
        result = search.run(evaluate, 1)
        after = copy.deepcopy(search)
        after.advance([capture])
        assert result.visits.sum() == simulations
        if after.run(evaluate, 0).values[0] == 1:
            assert result.visits[0, capture] == 0 and result.actions[0] != capture
            assert result.values[0] > -0.05
            counts.append(result.visits.max() / simulations)
    assert len(counts) > 50 and max(counts) < 0.5


def test_the_other_moves_are_searched_as_if_a_refuted_one_were_illegal():
    board = played("f3 e5")
    visits, values, _ = Search([board]).run(liking(board, "g4"), 16)
    assert (visits.max(), visits.sum(), values[0]) == (1, 16, 0)
    # Even one simulation finds another move, and the value is that move's.
    visits, values, actions = Search([board]).run(liking(board, "g4", value=0.25), 1)
    assert (visits.sum(), values[0]) == (1, -0.25) and actions[0] != move_to_action(board, "g4")


@pytest.mark.parametrize("evaluate", [uniform, opinionated])
def test_a_proved_win_has_all_the_visits_from_the_moment_of_its_proof(evaluate):
    boards = [Board("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"), *endings(150)]
    mates = {i: moves for i, board in enumerate(boards) if (moves := wins_within(board, 2))}
    search, proved = Search([boards[i] for i in mates]), set()
    for _ in range(150):
        for i, visits, value, action in zip(mates, *search.run(evaluate, 1), strict=True):
            assert action == visits.argmax()
            if value == 1:
                proved |= {(i, action_to_move(boards[i], a)) for a in np.flatnonzero(visits)}
    assert len(proved) > 10
    for i, move in proved:
        # A slower mate may be proved first.
        after = boards[i].after(move)
        replies = map(after.after, after.legal_moves)
        assert move in mates[i] or all(wins_within(reply, 2) for reply in replies)


def test_a_move_that_allows_mate_in_one_is_played_only_if_all_do():
    def allows_mate(board, move):
        after = board.after(move)
        return not after.is_game_over() and bool(wins_within(after, 1))

    boards = [
        board for board in endings(300) if any(allows_mate(board, m) for m in board.legal_moves)
    ]
    blunders = [[allows_mate(board, move) for move in board.legal_moves] for board in boards]
    assert sum(not all(row) for row in blunders) > 20 and any(map(all, blunders))
    search = Search(boards)
    for _ in range(12):
        for board, row, visits, value, action in zip(
            boards, blunders, *search.run(opinionated, 1), strict=True
        ):
            assert allows_mate(board, action_to_move(board, action)) == all(row)
            assert value == -1 or not all(row)
            assert all(row) or not any(
                allows_mate(board, action_to_move(board, a)) for a in np.flatnonzero(visits)
            )
