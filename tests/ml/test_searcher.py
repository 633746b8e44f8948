"""`Searcher` in matches, against the same search one board at a time."""

import pickle

import numpy as np
import pytest
from engine_support import installed
from ml_support import opinionated, played, uniform
from pieceworks import Board, PieceworksError
from pieceworks.engine import _side_by_side, match
from pieceworks.ml import Search, Searcher, action_to_move


def alone(evaluate, simulations):
    def player(board):
        (action,) = Search([board], actions="squares").run(evaluate, simulations).actions
        return action_to_move(board, action, "squares")

    return player


def records(result):
    return [(game.moves, game.result, game.headers["Round"]) for game in result.games]


def first_move(board):
    return board.legal_moves[0]


@pytest.mark.parametrize("at_once", [256, 3])
def test_the_games_are_those_of_one_board_at_a_time(monkeypatch, at_once):
    monkeypatch.setattr(_side_by_side, "_GAMES_AT_ONCE", at_once)
    terms = {"games": 9, "rules": "gardner", "max_plies": 30}
    together = match(Searcher(opinionated, 6), Searcher(uniform, 3), **terms)
    assert records(together) == records(match(alone(opinionated, 6), alone(uniform, 3), **terms))
    assert together.games[1].headers["White"] == "Searcher (b)"
    mixed = match(first_move, Searcher(opinionated, 6), **terms)
    assert records(mixed) == records(match(first_move, alone(opinionated, 6), **terms))


def test_each_network_sees_all_the_games_at_once():
    sizes = []

    def counting(planes, mask):
        sizes.append(len(mask))
        return uniform(planes, mask)

    match(Searcher(counting, 1), Searcher(counting, 1), 40, max_plies=6)
    # Half of the games begin with each player, and wait once to fall into step.
    assert sizes == [20, 20] + [40, 40] * 5 + [20, 20]


@pytest.mark.parametrize("threads", [1, 2])
def test_against_an_engine_on_a_clock(threads):
    stockfish = installed("stockfish")
    result = match(Searcher(uniform, 2), stockfish, 4, depth=1, clock=600, threads=threads)
    assert (result.losses, result.time_losses) == (4, (0, 0))
    assert all(clock is not None for clock in result.games[0].clocks[4:])


def test_openings_of_several_games():
    openings = [Board(rules="gardner"), Board(), Board(rules="atomic")]
    result = match(Searcher(uniform, 2), first_move, 6, openings=openings, max_plies=4)
    assert [game.board(0).rules for game in result.games[::2]] == [b.rules for b in openings]


def test_noise_follows_the_seed():
    def games(seed):
        player = Searcher(uniform, 4, noise=0.9, seed=seed)
        return records(match(player, player, 2, rules="gardner", max_plies=10))

    assert games(1) == games(1) != games(2)


@pytest.mark.parametrize("tilt", [0, 0.02])
def test_gumbel_search_plays_well_on_flat_priors(tilt):
    logits = np.linspace(tilt, -tilt, 1858)

    def material(planes, mask):
        counts = planes[:, :12].sum(axis=(2, 3), dtype=int)
        lead = (counts[:, :6] - counts[:, 6:]) @ [1, 3, 3, 5, 9, 0]
        return np.tile(logits, (len(mask), 1)), np.tanh(lead / 10)

    assert match(Searcher(material, 30, gumbel=8), Searcher(uniform, 30), 8).wins >= 7


def test_it_is_a_function_and_a_value():
    searcher = pickle.loads(pickle.dumps(Searcher(uniform, 5, planes="maia3", actions="maia3")))
    assert repr(searcher) == "Searcher(uniform, 5, planes='maia3', actions='maia3')"
    assert str(searcher(played("f3 e5 g4"))) == "d8h4"
    with pytest.raises(PieceworksError, match="the game is over"):
        searcher(played("f3 e5 g4 Qh4"))


def test_faults_are_raised():
    with pytest.raises(PieceworksError, match="simulations"):
        Searcher(uniform, 0)
    with pytest.raises(PieceworksError, match="noise"):
        Searcher(uniform, 1, noise=2)
    with pytest.raises(TypeError, match="evaluate must be a function"):
        Searcher(None, 1)
    with pytest.raises(ZeroDivisionError):
        match(Searcher(lambda planes, mask: 1 / 0, 1), first_move, 2)
