"""`moves_to_actions`, `actions_to_moves`, `action_names`, and columns in every form."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from ml_support import SIZES, CapsuleOnly, same
from pieceworks import ActionError, Board, Move, MoveError, PieceworksError
from pieceworks.ml import (
    ChessEnv,
    Search,
    action_names,
    actions_to_moves,
    encode,
    moves_to_actions,
)
from support import rows

FENS = [Board().fen(), Board().after("e4").fen()]
FORMS = {
    "generator": iter,
    "numpy": np.array,
    "pandas": lambda values: pd.Series(values, index=[7, 3]),
    "polars": pl.Series,
    "arrow": pa.array,
    "array capsule": lambda values: CapsuleOnly(pa.array(values), "__arrow_c_array__"),
    "stream capsule": lambda values: CapsuleOnly(
        pa.chunked_array([values[:1], values[1:]]), "__arrow_c_stream__"
    ),
}


@pytest.mark.parametrize("layout", SIZES)
def test_against_each_projects_own_table(layout):
    table = rows("actions.tsv")
    # In two of the positions, the side not to move is in check.
    boards = [Board(row["fen"], validate=False) for row in table]
    moves = [row["move"] for row in table]
    indices = moves_to_actions(boards, moves, actions=layout)
    assert indices.dtype == np.int64 and indices.tolist() == [int(row[layout]) for row in table]
    assert list(map(str, actions_to_moves(boards, indices, actions=layout))) == moves
    names = action_names(layout)
    assert len(names) == SIZES[layout]
    for board, move, index in zip(boards, moves, indices, strict=True):
        if board.turn and not board.is_castling(move):
            assert names[index] in (move, move[:4])


def test_names():
    assert [action_names("lc0")[i] for i in (0, 322, 1857)] == ["a1b1", "e2e4", "h7h8b"]
    assert action_names("pgx").count(None) == 4672 - 1858
    assert action_names("squares", rules="crazyhouse")[6144:][:2] == ["P@a1", "P@b1"]
    assert len(action_names("squares", rules="gardner")) == 1125


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_column(form):
    assert moves_to_actions(form(FENS), form(["e2e4", "Nf6"])).tolist() == [322, 159]
    assert actions_to_moves(form(FENS), form([322, 159])) == [*map(Move.from_uci, ["e2e4", "g8f6"])]
    assert same(encode(form(FENS)), encode(FENS))
    env, search = ChessEnv(2, start=form(FENS)), Search(form(FENS))
    env.step(form([322, 159]))
    search.advance(form([322, 159]))
    assert env.board(1) == search.board(1) == Board(FENS[1]).after("Nf6")


def test_an_error_names_its_row():
    for call, error, words in [
        (lambda: moves_to_actions(FENS, ["e4", "e4"]), MoveError, "row 1"),
        (lambda: moves_to_actions(FENS, ["e4", "0000"]), ActionError, "row 1: .*null move"),
        (lambda: moves_to_actions(FENS, pa.array(["e4", None])), PieceworksError, "missing"),
        (lambda: moves_to_actions(FENS, ["e4", 5]), TypeError, "row 1"),
        (lambda: actions_to_moves(FENS, [322, 0]), ActionError, "row 1: action 0"),
    ]:
        with pytest.raises(error, match=words) as caught:
            call()
        assert caught.value.index == 1


def test_columns_that_do_not_fit():
    with pytest.raises(PieceworksError, match="each of 2 positions, not 1"):
        moves_to_actions(FENS, ["e4"])
    with pytest.raises(TypeError, match="single move in a list"):
        moves_to_actions(FENS, "e4")
    with pytest.raises(ActionError, match="each of 2 positions, not more"):
        actions_to_moves(FENS, pa.array([1, 2, 3]))
    with pytest.raises(ActionError, match="action 1 is null"):
        actions_to_moves(FENS, pa.array([322, None]))
    with pytest.raises(TypeError, match="integers"):
        actions_to_moves(FENS, pa.array([322.0, 159.0]))
    assert (moves_to_actions([], []).shape, actions_to_moves([], [])) == ((0,), [])


def test_no_mask():
    first = encode(FENS, actions=None)
    assert first.mask is None and np.array_equal(first.planes, encode(FENS).planes)
    assert encode(FENS[::-1], actions=None, out=first) is first
    assert np.array_equal(first.planes, encode(FENS[::-1]).planes)
    with pytest.raises(PieceworksError, match="mask must be None"):
        encode(FENS, actions=None, out=encode(FENS))
