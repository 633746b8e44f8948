import math
import pickle
import random

import numpy as np
import pytest
from pieceworks import PieceworksError, Square
from pieceworks.view import Geometry


def geometries():
    rng = random.Random(1)
    for _ in range(100):
        origin = (rng.uniform(-500, 500), rng.uniform(-500, 500))
        yield Geometry(10 ** rng.uniform(-3, 3), origin, rng.random() < 0.5)


def test_centres():
    assert Geometry().center("a1") == (0, 0)
    assert Geometry().center(Square("e2")) == (4, 1)
    assert Geometry(50, (-175, 25)).center("c8") == (-75, 375)
    assert Geometry(50, (-175, 25), flipped=True).center("h8") == (-175, 25)
    assert Geometry(flipped=True).center(1) == (6, 7)


def test_every_point_of_a_square_maps_back():
    rng = random.Random(2)
    for geometry in geometries():
        for square in map(Square, range(64)):
            x, y = (
                n + rng.uniform(-0.499, 0.499) * geometry.square_size
                for n in geometry.center(square)
            )
            assert geometry.square_at(x, y) == square


def test_a_border_belongs_to_the_lower_or_left_square_however_it_rounds():
    for geometry in geometries():
        half = geometry.square_size / 2
        for index in range(64):
            x, y = geometry.center(index)
            assert geometry.square_at(x + half, y + half) == index
            below_left = geometry.square_at(x - 2 * half, y - 2 * half)
            assert geometry.square_at(x - half, y - half) == below_left


def test_borders_are_exact():
    past = math.nextafter(0.5, 1)
    assert Geometry().square_at(0.5, 0.5).name == "a1"
    assert Geometry().square_at(past, 0.5).name == "b1"
    assert Geometry().square_at(0.5, past).name == "a2"
    assert Geometry(flipped=True).square_at(0.5, 0.5).name == "h8"
    assert Geometry().square_at(7.5, 7.5).name == "h8"


@pytest.mark.parametrize(
    "off", [-0.5, -0.6, -1, 7.5001, 1e308, 10**400, -(10**400), math.inf, -math.inf, math.nan]
)
def test_off_the_board(off):
    assert Geometry().square_at(off, 3) is None
    assert Geometry().square_at(3, off) is None


def test_numpy_numbers():
    geometry = Geometry(np.float32(2), np.array([1, 1]), np.True_)
    assert geometry.square_at(np.int64(1), np.float32(3)).name == "h7"


def test_it_is_a_value():
    geometry = Geometry(2, [1, 3], True)
    assert eval(repr(geometry)) == geometry == pickle.loads(pickle.dumps(geometry))
    assert b"_svg" not in pickle.dumps(geometry)
    assert len({geometry, Geometry(2.0, (1.0, 3.0), True), Geometry()}) == 2
    with pytest.raises(AttributeError):
        geometry.flipped = False


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ((0,), PieceworksError, "square_size"),
        ((-1,), PieceworksError, "square_size"),
        ((math.nan,), PieceworksError, "square_size"),
        ((1e308,), PieceworksError, "tell apart"),
        ((1, (1e30, 0)), PieceworksError, "tell apart"),
        ((1, (0, math.inf)), PieceworksError, "origin"),
        ((1, (0, 0, 0)), PieceworksError, "origin"),
        (("1",), TypeError, "square_size"),
        ((1, 0), TypeError, "origin"),
        ((1, (0, 0), "black"), TypeError, "flipped"),
    ],
)
def test_bad_geometries(arguments, error, cause):
    with pytest.raises(error, match=cause):
        Geometry(*arguments)
