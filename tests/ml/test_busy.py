"""An environment that is reached again while one of its calls is under way."""

import pickle

import pytest
from pieceworks.mahjong import MahjongEnv
from pieceworks.ml import ChessEnv


@pytest.mark.parametrize("kind", [ChessEnv, MahjongEnv])
@pytest.mark.parametrize(
    "call", [pickle.dumps, repr, lambda env: env.reset(), lambda env: env.sample_actions()]
)
def test_an_environment_says_that_it_is_busy(kind, call):
    """Whatever such code can do, another thread can do at that moment."""
    env = kind(1)
    before = env.reset()

    def actions():
        call(env)
        yield 0

    with pytest.raises(RuntimeError, match=f"this {kind.__name__} is busy"):
        env.step(actions())
    assert (env.step([0], active=[False]).planes == before.planes).all()
