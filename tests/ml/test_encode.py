"""`encode`: the simple planes, the forms of input, and `out`."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from ml_support import KIWIPETE, SHUFFLED, SIZES, played, same, sample_boards, simple_planes
from pieceworks import STARTING_FEN, Board, FenError, PieceworksError
from pieceworks.ml import ChessEnv, Encoded, encode

BOARDS = sample_boards()
FENS = [board.fen() for board in BOARDS]

NULLABLE = {
    "numpy objects": lambda fens: np.array(fens, object),
    "pandas": lambda fens: pd.Series(fens, index=range(len(fens), 0, -1)),
    "pandas objects": lambda fens: pd.Series(fens, dtype=object),
    "pandas strings": lambda fens: pd.Series(fens, dtype="string"),
    "pandas categories": lambda fens: pd.Series(fens, dtype="category"),
    "pandas index": pd.Index,
    "polars": pl.Series,
    "polars categories": lambda fens: pl.Series(fens, dtype=pl.Categorical),
    "arrow": pa.array,
    "arrow large": lambda fens: pa.array(fens, pa.large_string()),
    "arrow views": lambda fens: pa.array(fens, pa.string_view()),
    "arrow slice": lambda fens: pa.array(["x", *fens])[1:],
    "arrow chunks": lambda fens: pa.chunked_array([fens[:1], fens[1:]]),
    "arrow dictionary": lambda fens: pa.array(fens).dictionary_encode(),
}
CONTAINERS = NULLABLE | {
    "tuple": tuple,
    "iterator": iter,
    "numpy text": np.array,
    "numpy bytes": lambda fens: np.array(fens, "S"),
    "numpy strided": lambda fens: np.repeat(fens, 2)[::2],
}


def test_simple_planes_follow_their_definition():
    fens = [
        *FENS,
        played("e4 a6 e5 d5").fen(),
        played("a3 e5 a4 e4 f4").fen(),
        "8/8/8/8/k2Pp2Q/8/8/3K4 b - d3 0 1",
        "k7/8/8/8/8/8/8/KR6 w - - 300 200",
    ]
    planes = encode(fens).planes
    assert planes.dtype == np.uint8
    assert np.array_equal(planes, [simple_planes(fen) for fen in fens])
    assert planes[-4:, 16].sum(axis=(1, 2)).tolist() == [1, 1, 0, 0]
    assert np.array_equal(encode([SHUFFLED]).planes[0], simple_planes(SHUFFLED, chess960=True))


@pytest.mark.parametrize("actions", SIZES)
@pytest.mark.parametrize("rows", [0, 3])
def test_shapes(rows, actions):
    simple, pgx = (encode(FENS[:rows], planes=name, actions=actions) for name in ("simple", "pgx"))
    assert (simple.planes.shape, simple.planes.dtype) == ((rows, 19, 8, 8), np.uint8)
    assert (pgx.planes.shape, pgx.planes.dtype) == ((rows, 8, 8, 119), np.float32)
    assert (simple.mask.shape, simple.mask.dtype) == ((rows, SIZES[actions]), np.bool_)


def test_boards_and_fens_agree_and_stay_as_they_were():
    assert same(encode(BOARDS), encode(FENS))
    assert same(encode(pd.Series([BOARDS[5], FENS[6]])), encode(FENS[5:7]))
    assert [board.fen() for board in BOARDS] == FENS


def test_a_finished_game_has_an_empty_mask():
    assert not encode([played("f3 e5 g4 Qh4#")]).mask.any()


@pytest.mark.parametrize("container", CONTAINERS)
def test_containers(container):
    assert same(encode(CONTAINERS[container](FENS[:50])), encode(FENS[:50]))


@pytest.mark.parametrize("container", NULLABLE)
def test_a_null_is_reported_with_its_row(container):
    with pytest.raises(FenError, match=r"row 2: .*missing") as caught:
        encode(NULLABLE[container]([KIWIPETE, KIWIPETE, None, KIWIPETE]))
    assert caught.value.index == 2


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("bad", ["", "8/8 w", "8/8/8/8/8/8/8/8 w - - 0 1", "\ud800", b"\xff"])
def test_the_first_bad_fen_is_reported_with_its_row_and_nothing_is_written(bad, threads):
    fens = [STARTING_FEN] * 2000
    out = encode([KIWIPETE] * 2000)
    fens[1300] = fens[1900] = bad
    with pytest.raises(FenError, match=r"^row 1300: invalid FEN") as caught:
        encode(fens, out=out, threads=threads)
    assert pickle.loads(pickle.dumps(caught.value)).index == 1300
    assert same(out, encode([KIWIPETE] * 2000))


@pytest.mark.parametrize(
    "positions",
    [
        STARTING_FEN,
        Board(),
        None,
        3,
        {STARTING_FEN},
        {STARTING_FEN: 1},
        np.array([[STARTING_FEN]]),
        np.array(STARTING_FEN),
        pd.DataFrame({STARTING_FEN: [KIWIPETE]}),
        pl.DataFrame({"fen": [KIWIPETE]}),
        pa.table({"fen": [KIWIPETE]}),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_is_not_one_column_is_refused(positions):
    with pytest.raises(TypeError, match="column"):
        encode(positions)


@pytest.mark.parametrize("item", [None, 3, [STARTING_FEN]])
def test_an_item_of_the_wrong_type_is_reported_with_its_row(item):
    with pytest.raises(TypeError, match="row 1: expected a pieceworks Board or a FEN"):
        encode([STARTING_FEN, item])


@pytest.mark.parametrize("planes", ["simple", "pgx"])
def test_out_is_overwritten_in_full_for_any_thread_count(planes):
    expected = encode(BOARDS, planes=planes, threads=1)
    out = Encoded(np.full_like(expected.planes, 7), np.ones_like(expected.mask))
    assert encode(BOARDS, planes=planes, out=out, threads=3) is out
    assert same(out, expected)
    assert encode(BOARDS, planes=planes, out=tuple(out)).mask is out.mask


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize("field", Encoded._fields)
@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda array: array[:1], "shape"),
        (lambda array: array.reshape(-1), "shape"),
        (lambda array: array.astype(np.int8), "dtype"),
        (np.asfortranarray, "contiguous"),
        (lambda array: np.repeat(array, 2, axis=0)[::2], "contiguous"),
        (read_only, "read-only"),
    ],
)
def test_a_wrong_out_is_refused(field, spoil, complaint):
    out = encode(FENS[:2])
    with pytest.raises(PieceworksError, match=f"out.{field} .*{complaint}"):
        encode(FENS[2:4], out=out._replace(**{field: spoil(getattr(out, field))}))
    assert same(out, encode(FENS[:2]))


def test_an_out_of_another_layout_is_refused():
    out = encode(FENS[:2])
    for layout in ({"planes": "pgx"}, {"actions": "searchless"}):
        with pytest.raises(PieceworksError, match=r"out\."):
            encode(FENS[:2], out=out, **layout)
    with pytest.raises(TypeError, match="earlier result"):
        encode(FENS[:2], out=out.planes)


def test_bad_options():
    for options in ({"planes": "leela"}, {"actions": "simple"}, {"threads": 0}):
        with pytest.raises(PieceworksError, match=next(iter(options))):
            encode(FENS[:1], **options)


def test_results_pickle():
    result = encode(FENS[:2])
    assert same(pickle.loads(pickle.dumps(result)), result)


def test_a_generator_that_changes_its_board():
    def positions():
        board = Board()
        for move in ["e4", "e5", "Nf3"]:
            board.push(move)
            yield board

    copies = [board.copy() for board in positions()]
    for planes in ["simple", "pgx"]:
        found, expected = encode(positions(), planes=planes), encode(copies, planes=planes)
        assert all(map(np.array_equal, found, expected))
    env = ChessEnv(3, start=positions())
    assert [env.board(i).move_stack for i in range(3)] == [board.move_stack for board in copies]
