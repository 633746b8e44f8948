"""`ChessEnv`."""

import pickle

import numpy as np
import pytest
from ml_support import KIWIPETE, PROMOTIONS, SHUFFLED, SIZES, played, same
from pieceworks import (
    STARTING_FEN,
    ActionError,
    Board,
    Color,
    FenError,
    LimitError,
    PieceworksError,
)
from pieceworks.ml import ChessEnv, Step, action_to_move, encode, move_to_action

import chess


def play(env, moves):
    """Play the same moves in every game, and return the last result."""
    for move in moves.split():
        result = env.step([move_to_action(env.board(0), move)] * env.num_envs)
    return result


def fens(env):
    return [env.board(i).fen() for i in range(env.num_envs)]


@pytest.mark.parametrize("actions", SIZES)
def test_random_games_agree_with_python_chess(actions):
    games, max_plies = 8, 300
    env = ChessEnv(games, actions=actions, max_plies=max_plies, seed=SIZES[actions])
    referees, endings = [chess.Board() for _ in range(games)], set()
    result = env.reset()
    for _ in range(700):
        assert same(result[:2], encode([board.fen() for board in referees], actions=actions))
        assert result.player.tolist() == [board.turn for board in referees]
        chosen = env.sample_actions()
        result = env.step(chosen)
        for i, referee in enumerate(referees):
            referee.push_uci(action_to_move(referee.fen(), chosen[i], actions).uci())
            outcome = referee.outcome()
            winner = outcome and outcome.winner
            assert result.terminated[i] == (outcome is not None)
            assert result.truncated[i] == (outcome is None and referee.ply() == max_plies)
            expected = [0, 0] if winner is None else [-1, 1] if winner else [1, -1]
            assert result.rewards[i].tolist() == expected
            if result.terminated[i] or result.truncated[i]:
                moves = env.finished_board(i).move_stack
                assert list(map(str, moves)) == list(map(str, referee.move_stack))
                endings.add(outcome is None)
                referee.reset()
    assert endings == {False, True}


def test_shapes():
    env = ChessEnv(3, planes="pgx", actions="searchless")
    result = env.reset()
    assert isinstance(result, Step) and (env.num_envs, env.num_actions) == (3, 1968)
    assert [(array.shape, array.dtype) for array in result] == [
        ((3, 8, 8, 119), np.float32),
        ((3, 1968), bool),
        ((3,), np.int8),
        ((3, 2), np.float32),
        ((3,), bool),
        ((3,), bool),
    ]
    assert same(pickle.loads(pickle.dumps(result)), result)


def test_a_finished_game_is_replaced_within_the_step():
    env = ChessEnv(2, planes="pgx", max_plies=4)
    first = env.reset()
    assert env.finished_board(0) is None
    last = play(env, "f3 e5 g4 Qh4#")
    assert last.rewards[0, Color.BLACK] == 1 and last.rewards[0, Color.WHITE] == -1
    assert last.terminated.all() and not last.truncated.any()
    assert same(last[:3], first[:3])
    assert env.board(0).move_stack == [] and env.finished_board(-1).is_checkmate()
    after = play(env, "e4")
    assert not (after.rewards.any() or after.terminated.any())
    assert play(env, "e5 d4 d5").truncated.all()
    assert same(env.reset(), first) and env.finished_board(0) is None


@pytest.mark.parametrize(
    ("start", "moves", "termination"),
    [
        ("k7/8/8/1Q6/8/8/8/K7 w - - 0 1", "Qb6", "stalemate"),
        ("k7/8/8/8/8/8/1r6/KN6 w - - 0 1", "Kxb2", "insufficient_material"),
        ("k7/8/8/8/8/8/8/KR6 w - - 148 99", "Rc1 Kb8", "seventyfive_moves"),
        (STARTING_FEN, "Nf3 Nf6 Ng1 Ng8 " * 4, "fivefold_repetition"),
        (STARTING_FEN, "e4 " + "Nf6 Nf3 Ng8 Ng1 " * 4, "fivefold_repetition"),
        (STARTING_FEN, "e4 a6 e5 d5 " + "Nf3 Nf6 Ng1 Ng8 " * 4 + "Nf3", "fivefold_repetition"),
        (played("Nf3 Nf6 Ng1 Ng8 " * 3), "Nf3 Nf6 Ng1 Ng8", "fivefold_repetition"),
    ],
)
def test_draws(start, moves, termination):
    env = ChessEnv(1, start=start)
    *earlier, last = moves.split()
    assert not any(play(env, move).terminated[0] for move in earlier)
    result = play(env, last)
    assert result.terminated[0] and not result.rewards.any()
    assert env.finished_board(0).outcome().termination == termination


@pytest.mark.parametrize(
    ("action", "reason"),
    [(0, "own_piece"), (1000, "no_piece"), (-1, "unreadable"), (1858, "unreadable")],
)
def test_an_illegal_action_steps_no_game(action, reason):
    env, twin = ChessEnv(4), ChessEnv(4)
    out = env.reset()
    with pytest.raises(ActionError, match=f"^game 2: action {action} ") as caught:
        env.step([322, 322, action, action], out=out)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.index, error.verdict.reason) == (2, reason)
    assert str(error.verdict) in str(error)
    assert same(out, twin.reset()) and fens(env) == fens(twin)
    assert same(env.step([322] * 4), twin.step([322] * 4))


def test_malformed_actions_and_a_wrong_out_step_no_game():
    env = ChessEnv(2)
    for actions in ([322], np.full((2, 1), 322), [322, 2**80]):
        with pytest.raises(ActionError):
            env.step(actions)
    for actions in ([322.0, 322.0], np.full(2, 322.0), "ab", None, 322):
        with pytest.raises(TypeError):
            env.step(actions)
    with pytest.raises(PieceworksError, match=r"out\.planes"):
        env.step([322, 322], out=ChessEnv(3).reset())
    assert fens(env) == [STARTING_FEN] * 2


@pytest.mark.parametrize("planes", ["simple", "pgx"])
def test_arrays_change_only_when_passed_back(planes):
    env, twin = (ChessEnv(3, planes=planes, max_plies=7) for _ in range(2))
    kept, out = env.reset(), twin.reset()
    copies = [array.copy() for array in kept]
    for _ in range(20):
        fresh = env.step(env.sample_actions())
        for array in out:
            array.fill(1)
        assert twin.step(twin.sample_actions(), out=out) is out
        assert same(fresh, out)
    assert same(kept, copies)


@pytest.mark.parametrize(("planes", "games"), [("simple", 1100), ("pgx", 150)])
def test_a_seed_fixes_the_games_for_any_thread_count(planes, games):
    def run(env):
        for _ in range(30):
            result = env.step(env.sample_actions())
        return result

    one, three, other = (
        ChessEnv(games, planes=planes, max_plies=19, seed=seed, threads=threads)
        for seed, threads in [(5, 1), (5, 3), (6, 1)]
    )
    expected = run(one)
    assert same(run(three), expected) and not same(run(other), expected)
    other.reset(seed=5)
    assert same(run(other), expected)


def test_sampling_is_even():
    _, counts = np.unique(ChessEnv(20_000).sample_actions(), return_counts=True)
    assert len(counts) == 20 and counts.min() > 880 and counts.max() < 1120


def test_many_starts_are_dealt_round():
    starts = [STARTING_FEN, KIWIPETE, PROMOTIONS]
    env = ChessEnv(2, start=np.array(starts), max_plies=1)
    assert env.reset().player.tolist() == [1, 1] and fens(env) == starts[:2]
    assert env.step(env.sample_actions()).player.tolist() == [0, 1]
    assert fens(env) == [starts[2], starts[0]]
    env.reset()
    assert fens(env) == starts[1:]
    env.reset(seed=0)
    assert fens(env) == starts[:2]


def test_boards_are_copied_in_and_out():
    start = played("e4 e5")
    env = ChessEnv(1, start=start, planes="pgx", max_plies=2)
    assert same(env.reset()[:2], encode([start], planes="pgx"))
    start.push("Nf3")
    env.board(0).push("Nf3")
    assert env.board(0).move_stack == start.move_stack[:2]
    assert not play(env, "d4").truncated[0]


def test_chess960():
    env = ChessEnv(1, start=SHUFFLED)
    play(env, "O-O O-O-O")
    assert env.board(0).chess960 and env.board(0) == played("O-O O-O-O", SHUFFLED)


def test_bad_arguments():
    for options in ({"max_plies": 0}, {"seed": -1}, {"planes": "x"}, {"threads": 0}, {"start": []}):
        with pytest.raises(PieceworksError, match=next(iter(options))):
            ChessEnv(1, **options)
    with pytest.raises(PieceworksError, match="num_envs"):
        ChessEnv(0)
    with pytest.raises(LimitError):
        ChessEnv(10**12)
    with pytest.raises(FenError, match="start 1: the game is already over, by checkmate"):
        ChessEnv(1, start=[Board(), played("f3 e5 g4 Qh4#")])
    with pytest.raises(FenError):
        ChessEnv(1, start="nonsense")
    with pytest.raises(IndexError):
        ChessEnv(2).board(2)
