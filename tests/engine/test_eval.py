"""The order of evaluations, and the winner of a mate in 0."""

import copy
import itertools
import operator
import pickle

import pytest
from chess.engine import Cp, Mate, MateGiven
from pieceworks import Color
from pieceworks.pgn import Eval

WHITE_WON, BLACK_WON = Eval._won_by(Color.WHITE), Eval._won_by(Color.BLACK)


def test_the_order_is_that_of_python_chess():
    scores = [(Eval(cp, None), Cp(cp)) for cp in (-(10**9), -1, 0, 35, 10**9)]
    scores += [(Eval(None, mate), Mate(mate)) for mate in (-300, -2, -1, 1, 2, 300)]
    scores += [(WHITE_WON, MateGiven), (BLACK_WON, Mate(0))]
    for (a, peer_a), (b, peer_b) in itertools.product(scores, repeat=2):
        for name in ("lt", "le", "gt", "ge", "eq", "ne"):
            compare = getattr(operator, name)
            assert compare(a, b) == compare(peer_a, peer_b), (a, name, b)
    assert (None, 7) < Eval(None, 1) > (900, None)


@pytest.mark.parametrize("other", [Eval(None, 0), Eval(None, None), Eval(1, 1), 5, None, "ab"])
def test_what_has_no_order(other):
    with pytest.raises(TypeError, match="order"):
        max(Eval(5, None), other)


def test_a_mate_in_0_is_a_pair_that_keeps_its_winner():
    for won, winner in [(WHITE_WON, Color.WHITE), (BLACK_WON, Color.BLACK)]:
        assert won == Eval(None, 0) == tuple(won) and won in {(None, 0)}
        pickled = [pickle.loads(pickle.dumps(won, protocol)) for protocol in range(6)]
        for same in (won, copy.copy(won), copy.deepcopy(won), *pickled):
            assert type(same) is Eval and same.winner is winner
        with pytest.raises(AttributeError):
            won.winner = None
    others = [Eval(None, 3), Eval(None, -3), Eval(900, None), Eval(None, 0)]
    assert [score.winner for score in others] == [Color.WHITE, Color.BLACK, None, None]
