"""Editing games that are long, wide or deep."""

import pickle

import pytest
from instructions_support import superlinear
from pgn_support import one
from pieceworks import LimitError
from pieceworks.pgn import Game

GROWING = """
import copy, pickle
from pieceworks.pgn import Game, parse_games

def shuffle(size):
    return next(parse_games("Nf3 Nf6 Ng1 Ng8 " * (size // 4) + "*"))

def use(game):
    assert all(node.board() for node in game.walk())
    assert all(game.board(ply) for ply in range(len(game.moves)))
    assert pickle.loads(pickle.dumps(game)) == game == next(parse_games(game.pgn()))

def work_long_line(size):
    game = Game()
    node = game.root
    for move in shuffle(size).moves:
        node = node.add(move)
        assert game.board()
    use(game)

def work_bushy(size):
    game = Game()
    nodes = [game.root]
    for node in nodes:
        nodes += map(node.add, ["0000", *node.board().legal_moves[:1]] if len(nodes) < size else ())
    assert all(node.board() for node in game.walk())
    assert copy.deepcopy(game) == game

def work_notes(size):
    game = shuffle(size)
    for ply, node in enumerate(game.mainline()):
        node.comment = str(game.moves[ply])

def work_promote_and_remove(size):
    sides = [node.add("a6" if node.ply % 2 else "a3") for node in shuffle(size).mainline()]
    for side in sides:
        side.promote()
    for side in sides:
        side.remove()

def work_pickle_nodes(size):
    pickle.loads(pickle.dumps(list(shuffle(size).walk())))

def work_merge_comments(size):
    whole = Game()
    for game in parse_games("".join(f"1. e4 {{{n:099} [%eval {n}]}} *\\n" for n in range(size))):
        whole.merge(game)

def work_merge_twins(size):
    [game] = parse_games("e4 " + "(d4) " * size + "*")
    game.merge(game)
"""


def test_no_edit_copy_or_pickle_is_quadratic():
    assert superlinear(GROWING, 120) == {}


def test_the_deepest_tree():
    node = (game := Game()).root.add("e4")
    for turn in range(1001):
        last, (main, side) = (
            node,
            [("a6", "Nf6"), ("a3", "Nf3"), ("a6", "Ng8"), ("a3", "Ng1")][turn % 4],
        )
        last.add(main)
        if turn < 1000:
            node = last.add(side)
    with pytest.raises(LimitError, match="1000"):
        last.add(side)
    assert node.ply == 1001 and pickle.loads(pickle.dumps(game)) == game == one(game.pgn())


def test_a_promotion_makes_room_to_nest():
    game = one("".join(["Nf3 (Nf3 Nf6 (Nf6 Ng1 (Ng1 Ng8 (Ng8 "] * 250) + "e4" + ")" * 1000)
    *_, last = game.walk()
    with pytest.raises(LimitError):
        last.parent.add("d4")
    game.root.children[1].promote()
    last.parent.add("d4")
    assert one(game.pgn()) == game
