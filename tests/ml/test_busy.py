"""An environment or a reader that is reached again while one of its calls is under way."""

import gc
import io
import pickle
import sys

import pytest
from pieceworks import _core
from pieceworks.mahjong import MahjongEnv, Table
from pieceworks.mahjong._sources import log_segments
from pieceworks.ml import ChessEnv
from pieceworks.pgn._reading import make_input
from pieceworks.pgn._sources import game_segments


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


class Pipe:
    """A source that makes a `call`, once it has one, whenever it is read."""

    def __init__(self, data):
        self.file, self.call, self.errors = io.BytesIO(data), None, set()

    def read(self, size=-1):
        try:
            if self.call:
                self.call()
        except RuntimeError as error:
            self.errors.add(str(error).partition(" with another call")[0])
        return self.file.read(size)


def games(pipe):
    return make_input(game_segments(pipe), None, "skip", None)


def logs(pipe):
    return log_segments(pipe, is_read_again=False)


def chess_batcher(pipe):
    layouts = "simple", "lc0", None
    return _core.ml.Batcher(games(pipe), 8, layouts, ([], None), (0, 0, 0.0), (0, 1, False), 1)


def mahjong_batcher(pipe):
    return _core.mahjong.Batcher(logs(pipe), 8, None, 0, 0, (0, 1), 1)


PGN = b"1. e4 *\n"
LOG = Table(seed=1).after("void s").to_json().encode()


@pytest.mark.parametrize(
    ("make", "data", "methods"),
    [
        (chess_batcher, PGN, ["batch", "skip", "warning"]),
        (mahjong_batcher, LOG, ["batch", "warning"]),
        (lambda pipe: _core.mahjong.Reader(logs(pipe), "skip", 1), LOG, ["tables", "close"]),
        (lambda pipe: _core.pgn.Reader(games(pipe)), PGN, ["__next__", "warning"]),
        (lambda pipe: _core.pgn.Counter(games(pipe), 1, None), PGN, ["counts"]),
    ],
    ids=["chess batches", "mahjong batches", "deals", "games", "counts"],
)
def test_a_reader_says_that_it_is_busy(make, data, methods):
    for method in methods:
        reader = make(pipe := Pipe(data))
        pipe.call = getattr(reader, method)
        assert getattr(reader, methods[0])()
        assert pipe.errors == {f"this {type(reader).__name__} is busy"}


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="no collection starts inside such a call")
def test_an_engine_s_listener_says_that_it_is_busy():
    listener, errors = _core.lookup.Listener(), set()
    listener.feed(b"".join(b"option name A%d type button\n" % n for n in range(5000)), None)

    def feed(*_):
        try:
            listener.feed(b"", None)
        except RuntimeError as error:
            errors.add(str(error).partition(" with another call")[0])

    gc.callbacks.append(feed)
    try:
        assert len(listener.options()) == 5000
    finally:
        gc.callbacks.remove(feed)
    assert errors == {"this Listener is busy"}
