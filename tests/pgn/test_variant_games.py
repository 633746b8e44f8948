"""Variants and games of one's own, read and written."""

import io
import pickle
import random
from itertools import groupby

import chess.pgn
import pytest
from hypothesis_support import examples
from pgn_support import one, read
from pieceworks import (
    Board,
    PgnError,
    PieceKind,
    PieceworksError,
    Rules,
    RulesError,
    Strategy,
    testing,
)
from pieceworks.pgn import Game, read_games, write_games
from support import cli, python, random_game, rows, shared

LICHESS = [
    "crazyhouse",
    "atomic",
    "antichess",
    "horde",
    "kingofthehill",
    "threecheck",
    "racingkings",
]
CAMEL = PieceKind('ca"mel ü', "c", Strategy.from_betza("C"), value=2.5)
OWN = [
    Rules(PieceKind("amazon", "q", Strategy.from_betza("QN")), base="atomic"),
    Rules(
        CAMEL, base="crazyhouse", start="rcbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RCBQKBNR", name="Dunes"
    ),
    Rules(PieceKind("grasshopper", "r", Strategy.from_betza("gQ")), base="gardner"),
    Rules(name="Standard"),
]


def played(board, seed=0):
    list(random_game(board, random.Random(seed), 60))
    return Game.from_board(board)


def test_public_games_replay_as_python_chess_replays_them():
    for name, expected in groupby(rows("variants/expected.tsv"), lambda row: row["file"]):
        games, _ = read(shared(f"variants/{name}"), rules="all")
        found = [(game.error, str(len(game.moves)), game.board().fen()) for game in games]
        assert found == [(None, row["plies"], row["fen"]) for row in expected], name
        assert all(one(game.pgn(), rules="all") == game for game in games)


@pytest.mark.parametrize("name", LICHESS)
def test_python_chess_reads_what_is_written_and_the_other_way_round(name):
    for game in examples(testing.games(name), 10):
        theirs = chess.pgn.read_game(io.StringIO(game.pgn()))
        assert (theirs.errors, theirs.end().board().fen()) == ([], game.board().fen())
        assert one(str(theirs), rules=name).board() == game.board()


@pytest.mark.parametrize("rules", [*LICHESS, "shatranj", "losalamos", *OWN], ids=str)
def test_a_variant_is_read_only_where_it_is_asked_for(rules):
    game = played(Board(rules=rules))
    game.root.add_line(game.board(0).legal_moves[-1:]).comment = "a variation"
    for accepted in (rules, "all", ["gardner", rules], iter([rules])):
        assert one(game.pgn(), rules=accepted) == game == pickle.loads(pickle.dumps(game))
    for accepted in (None, "gardner", Rules(promotions="q")):
        with pytest.raises(PgnError, match=r"unsupported variant.*rules='all'"):
            one(game.pgn(), rules=accepted)


@pytest.mark.parametrize("number", [0, 518])
@pytest.mark.parametrize("rules", ["atomic", OWN[0]], ids=str)
def test_a_variant_from_a_shuffled_start(rules, number):
    game = played(Board.from_chess960_pos(number, rules=rules))
    again = one(game.pgn(), rules=rules)
    assert again == game and again.board(0).chess960


def test_a_game_of_ones_own_reads_back_in_another_process(tmp_path):
    games = [played(Board(rules=rules)) for rules in OWN] * 2
    write_games(path := tmp_path / "own.pgn", games)
    script = "import sys, pieceworks.pgn as p\n"
    script += "for game in p.read_games(sys.argv[1], rules='all'): print(game.board().fen())"
    assert python("-c", script, path).stdout.splitlines() == [game.board().fen() for game in games]
    assert [cli("replay", path, *flags).returncode for flags in ([], ["--rules", "atomic"])] == [
        0,
        1,
    ]


def test_rules_are_chosen_by_their_name_where_the_tags_define_none():
    text = '[Variant "dunes"]\n\n1. Cc4 *'
    assert one(text, rules=OWN[1]).board().rules == OWN[1]
    with pytest.raises(PgnError, match="several"):
        one(text, rules=[OWN[1], Rules(name="Dunes")])
    with pytest.raises(RulesError, match="crazyhouse"):
        read_games(b"", rules="crazy")
    with pytest.raises(TypeError, match="Rules or a variant's name"):
        read_games(b"", rules=3)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('Version "1"', 'Version "3"', "upgrade"),
        ('[RulesPieceC "', '[RulesPieceC "?', "RulesPieceC"),
        ('[Variant "Dunes"]', '[Variant "Crazyhouse"]', "another game"),
        ('[RulesBase "crazyhouse"]', '[RulesBase "crazyh', "not a tag"),
    ],
)
def test_a_damaged_definition_makes_a_bad_game(old, new, cause):
    with pytest.raises(PgnError, match=cause):
        one(played(Board(rules=OWN[1])).pgn().replace(old, new), rules="all")


def test_the_variant_tag_and_the_game_agree():
    assert Game({"Variant": "Horde"}).board() == Board(rules="horde")
    with pytest.raises(PieceworksError, match="read back as another"):
        Game.from_board(Board().after("e4"), {"Variant": "Atomic"})
