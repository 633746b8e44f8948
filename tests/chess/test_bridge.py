"""Boards and moves from python-chess and back, and the traps between the two."""

from functools import reduce

import pytest
from hypothesis_support import examples
from pieceworks import (
    Board,
    FenError,
    Move,
    MoveError,
    PieceworksError,
    Rules,
    RulesError,
)
from pieceworks.ml import encode, move_to_action
from pieceworks.pgn import Filter, Game, write_games
from pieceworks.polyglot import write_book
from pieceworks.testing import boards
from support import python

import chess
import chess.variant

GAMES = ["chess", "crazyhouse", "atomic", "antichess", "horde", "kingofthehill", "3check"]
STARTS = [Board(rules=game) for game in [*GAMES, "racingkings"]]
STARTS += [Board.from_chess960_pos(n, rules=game) for n in (0, 518) for game in GAMES[:3]]
STARTS += [Board("r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 0 9")]
E4 = chess.Move.from_uci("e2e4")


@pytest.mark.parametrize("start", STARTS, ids=repr)
def test_both_ways_with_history(start):
    for played in examples(boards(Rules(base=start.rules, start=start.fen())), 5):
        ours = reduce(Board.after, played.move_stack, start)
        theirs = ours.to_python_chess()
        assert (theirs.fen(), theirs.root().fen()) == (ours.fen(), start.fen())
        assert set(map(str, theirs.legal_moves)) == set(map(str, ours.legal_moves))
        again = Board.from_python_chess(theirs)
        assert (again, again.move_stack, again.chess960) == (ours, ours.move_stack, ours.chess960)
        assert len(theirs.move_stack) == len(ours.move_stack)


def test_what_cannot_cross_is_refused():
    for rules in ("gardner", "shatranj", Rules(promotions="q")):
        with pytest.raises(RulesError, match="cannot play"):
            Board(rules=rules).to_python_chess()
    assert Board(rules=Rules(name="mine")).to_python_chess() == chess.Board()
    for kind in (chess.variant.GiveawayBoard, chess.variant.SuicideBoard):
        with pytest.raises(RulesError, match=kind.uci_variant):
            Board.from_python_chess(kind())
    with pytest.raises(FenError, match="validate=False"):
        Board.from_python_chess(chess.Board(None))
    assert Board.from_python_chess(chess.Board(None), validate=False).piece_map() == {}
    with pytest.raises(TypeError, match=r"not pieceworks\.Board"):
        Board.from_python_chess(Board())

    theirs = chess.Board()
    theirs.push(E4)
    theirs.turn = chess.WHITE
    with pytest.raises(PieceworksError, match="edited after its moves"):
        Board.from_python_chess(theirs)
    theirs.push(chess.Move.from_uci("e4e6"))
    with pytest.raises(MoveError, match=r"move_stack\[1\]"):
        Board.from_python_chess(theirs)


def test_python_chess_is_imported_only_to_make_its_board():
    script = "import sys, pieceworks as p, pieceworks._python_chess\n"
    script += "assert 'chess' not in sys.modules\nsys.modules['chess'] = None\n"
    assert "pip install chess" in python("-c", script + "p.Board().to_python_chess()").stderr


def test_anything_with_uci_is_a_move():
    board, game = Board(), Game()
    assert board.is_legal(E4) and board.san(E4) == "e4" and board.after(E4) == board.after("e4")
    assert move_to_action(board, E4) == move_to_action(board, "e4")
    assert board.svg(arrows=E4, lastmove=E4) == board.svg(arrows="e2e4", lastmove="e2e4")
    assert game.root.add(E4).add_line([chess.Move.null()]).ply == 2
    game.root.children[0].add(chess.Move.from_uci("e7e5")).promote()
    assert game.moves == [Move.from_uci("e2e4"), Move.from_uci("e7e5")]
    with pytest.raises(TypeError, match=r"uci\(\)"):
        board.push(type("Odd", (), {"uci": lambda self: 4})())


@pytest.mark.parametrize(
    "call",
    [
        lambda theirs: Board().push(theirs),
        lambda theirs: Game.from_board(theirs),
        lambda theirs: Game(board=theirs),
        lambda theirs: Filter(position=[theirs]),
        lambda theirs: encode([theirs]),
        lambda theirs: move_to_action(theirs, "e4"),
    ],
)
def test_a_wrong_type_is_named_with_its_module(call):
    with pytest.raises(TypeError, match=r"not chess\.Board"):
        call(chess.Board())


def test_so_is_a_game(tmp_path):
    import chess.pgn

    with pytest.raises(TypeError, match=r"not chess\.pgn\.Game"):
        write_games(tmp_path / "games.pgn", [chess.pgn.Game()])
    with pytest.raises(TypeError, match=r"not chess\.pgn\.Game"):
        write_book(tmp_path / "book.bin", [Game(), chess.pgn.Game()])
