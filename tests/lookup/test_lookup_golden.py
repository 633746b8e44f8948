"""What users have stored, and what their seeds gave. The golden file is never written again."""

import json
from pathlib import Path

import pytest
from pieceworks import Board, Move, PieceworksWarning
from pieceworks.engine import match
from pieceworks.polyglot import Book, Entry
from pieceworks.syzygy import Tablebase
from pieceworks.view import Geometry
from support import GOLDEN, unpickle

STORED = json.loads((GOLDEN / "lookup_v1.json").read_text())
PICKLES = STORED["pickles"]


def openings(**options):
    def first(board):
        return board.legal_moves[0]

    games = match(first, first, 8, seed=7, max_plies=1, **options).games
    return [" ".join(map(str, game.moves[:-1])) for game in games[::2]]


def test_what_seeds_give():
    book = Book(GOLDEN / "book_v1.bin")
    assert [str(book.choose(Board(), seed=seed)) for seed in range(24)] == STORED["choices"]
    assert openings() == STORED["random_openings"]
    assert openings(rules="crazyhouse") == STORED["crazyhouse_openings"]
    assert openings(openings=book) == STORED["book_openings"]


def test_a_book_and_a_tablebase_are_pickled_as_their_paths(monkeypatch, tmp_path):
    """The stored paths are relative, so that they can be opened on any machine."""
    monkeypatch.chdir(GOLDEN)
    book = unpickle(PICKLES["book"])
    assert book.entries(Board())[0] == unpickle(PICKLES["entry"]) == Entry(Move("e2", "e4"), 2)
    assert book.__reduce__() == (Book, (str(GOLDEN / "book_v1.bin"),))
    monkeypatch.chdir(tmp_path)
    with pytest.warns(PieceworksWarning, match="no tables"):
        assert unpickle(PICKLES["tablebase"]).__reduce__() == (Tablebase, (str(Path.cwd()),))


def test_a_geometry_and_a_selection_open():
    assert unpickle(PICKLES["geometry"]) == Geometry(60, (30, 30), flipped=True)
    selection = unpickle(PICKLES["selection"])
    assert selection.pending_promotion == Move("a7", "a8")
    assert selection.promote("n") == selection.board.pop() == Move("a7", "a8", "n")
