"""The pgx planes and mask beside real pgx, bit for bit."""

import random
from types import SimpleNamespace

import numpy as np
import pytest
from ml_support import KIWIPETE, PROMOTIONS
from pieceworks import Board, Color
from pieceworks._core.ml import planes_seen_by
from pieceworks.ml import ChessEnv, encode, move_to_action

LAYOUTS = {"planes": "pgx", "actions": "pgx"}


@pytest.fixture(scope="module")
def peer():
    """To import pgx takes seconds, and to optimise its code takes longer than these few games."""
    import jax

    jax.config.update("jax_disable_most_optimizations", True)
    import pgx
    from pgx.experimental.chess import from_fen

    game = pgx.make("chess")
    return SimpleNamespace(
        opening=game.init(jax.random.PRNGKey(0)),
        step=jax.jit(game.step),
        observe=jax.jit(game.observe),
        from_fen=from_fen,
    )


def follow(peer, board, state, choose):
    """Play `choose(board)` on both sides, and in a `ChessEnv`, for as long as pgx does."""
    env = ChessEnv(1, start=board, **LAYOUTS)
    shown = env.reset()
    while True:
        planes, mask = encode([board], **LAYOUTS)
        assert np.array_equal(planes[0], state.observation), board.move_stack
        if state.terminated:  # pgx then sets its whole mask
            return
        assert np.array_equal(mask[0], state.legal_action_mask)
        assert np.array_equal(shown.planes, planes) and np.array_equal(shown.mask, mask)
        if (move := choose(board)) is None:
            return
        action = move_to_action(board, move, "pgx")
        board.push(move)
        state, shown = peer.step(state, action), env.step([action])


def wanderer(seed):
    """Random moves, often taken back, so that positions repeat."""
    rng = random.Random(seed)

    def choose(board):
        moves = sorted(board.legal_moves, key=str)
        if rng.random() < 0.25 * (seed % 2):
            again = [move for move in moves if board.after(move).is_repetition(2)]
            moves = [move for move in again if not board.after(move).is_repetition(3)] or moves
        elif seed % 2 and len(stack := board.move_stack) > 1 and rng.random() < 0.3:
            back = (stack[-2].to_square, stack[-2].from_square)
            moves = [move for move in moves if (move.from_square, move.to_square) == back] or moves
        return rng.choice(moves)

    return choose


@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(6, 100))]
)
def test_seeded_games(peer, seed):
    follow(peer, Board(), peer.opening, wanderer(seed))


@pytest.mark.parametrize(
    "moves",
    [
        pytest.param("Nf3 Nf6 Ng1 Ng8 " * 3, id="back to the opening position"),
        pytest.param("e4 " + "Nf6 Nf3 Ng8 Ng1 " * 3, id="a double step that cannot be taken"),
        pytest.param("e4 a6 e5 d5 " + "Nf3 Nf6 Ng1 Ng8 " * 3, id="one that can"),
        pytest.param("e3 e6 " + "Ke2 Ke7 Ke1 Ke8 " * 3, id="castling rights lost"),
        pytest.param("e3 e6 Nf3 Nf6 Ng1 Ng8 d3 d6 a3 a6 b3 b6 c3 c6 h3", id="before a pawn move"),
        pytest.param(
            "e3 e6 Qe2 Qe7 Qf3 Qf6 Qg4 Qg5 Qh5 Qh4 Qf3 Qf6 Qd1 Qd8 a3 a6 b3 b6 c3 c6 h3 h6 g3",
            id="of a position no longer shown",
        ),
    ],
)
def test_repetitions(peer, moves):
    script = iter(moves.split())
    follow(peer, Board(), peer.opening, lambda board: next(script, None))


@pytest.mark.parametrize(
    "fen",
    [
        "rnbqk2r/ppp2ppp/8/8/3pP3/8/PPP2PPP/R3KBNR b Qk e3 0 31",
        pytest.param(KIWIPETE, marks=pytest.mark.slow),
        pytest.param(PROMOTIONS, marks=pytest.mark.slow),
    ],
)
def test_games_from_a_fen(peer, fen):
    state = peer.from_fen(fen)
    assert np.array_equal(encode([fen], **LAYOUTS).planes[0], state.observation)
    follow(peer, Board(fen), state, wanderer(1))


@pytest.mark.filterwarnings("ignore:.*player_id:DeprecationWarning")
def test_the_view_of_the_side_that_waits(peer):
    board, state = Board(), peer.opening
    for move in ["e4", "c5", "Ke2", "h5", "Nf3", "Rh7"]:
        state = peer.step(state, move_to_action(board, move, "pgx"))
        board.push(move)
        theirs = peer.observe(state, 1 - state.current_player)
        assert np.array_equal(planes_seen_by(board, Color(not board.turn), "pgx"), theirs)
