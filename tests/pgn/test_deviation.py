"""Where a game leaves a repertoire."""

import itertools

import chess.pgn
import pytest
from pieceworks import PieceworksError, PieceworksWarning
from pieceworks.pgn import Game, parse_games, read_games
from support import shared

REPERTOIRE = "1. e4 e5 (1... c5 2. Nf3 d6) 2. Nf3 Nc6 3. Bb5 *"


def game_of(text, **options):
    [game] = parse_games(text, **options)
    return game


@pytest.mark.parametrize(
    ("moves", "ply"),
    [
        ("", None),
        ("e4 c5 Nf3", None),
        ("e4 c5 Nc3 d6", 3),
        ("d4", 1),
        ("Nf3 Nc6 e4 e5 Bb5", None),
        ("Nf3 Nc6 e4 e5 Bc4 Bc5", 5),
        ("e4 e5 Nf3 Nc6 Bb5 a6", 6),
        ("Nf3 Nf6 Ng1 Ng8 d4", 5),
        ("e4 (d4) e6 (1... e5)", 2),
    ],
)
def test_deviation(moves, ply):
    game = game_of(f'[Event "e"] {moves} *')
    node = game_of(REPERTOIRE).deviation(game)
    assert node is (ply and list(game.mainline())[ply - 1])


def test_real_games_agree_with_python_chess():
    path = shared("pgn/lichess_user_a.pgn")
    lines = []
    with path.open(encoding="utf-8") as file:
        for _ in range(80):
            board = (game := chess.pgn.read_game(file)).board()
            lines.append([board.push(move) or board.epd() for move in game.mainline_moves()])
    games = list(itertools.islice(read_games(path), 80))
    repertoire = Game()
    for game in games[:30]:
        repertoire.root.add_line(game.moves[:12])
    known = {epd for line in lines[:30] for epd in line[:12]}
    for game, line in zip(games, lines, strict=True):
        left = (at + 1 for at in range(len(line)) if known.isdisjoint(line[at:]))
        node = repertoire.deviation(game)
        assert (node and node.ply) == next(left, None)


def test_an_edit_counts_at_once():
    repertoire, game = game_of(REPERTOIRE), game_of("1. e4 e6 2. d4 *")
    assert repertoire.deviation(game).san == "e6"
    french = repertoire.root.add_line("e4 e6")
    assert repertoire.deviation(game).san == "d4"
    french.remove()
    assert repertoire.deviation(game).san == "e6"


def test_what_cannot_be_compared():
    repertoire = game_of(REPERTOIRE)
    with pytest.raises(TypeError, match="expected a Game"):
        repertoire.deviation("1. e4")
    with pytest.raises(PieceworksError, match=r"other rules.*atomic"):
        repertoire.deviation(game_of('[Variant "Atomic"] 1. e4 *', rules="atomic"))
    with pytest.warns(PieceworksWarning):
        bad = game_of("1. e4 e5 2. Ke3 *")
    with pytest.warns(PieceworksWarning, match="only up to its fault"):
        assert repertoire.deviation(bad) is None
