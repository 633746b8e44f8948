"""Filters on positions, against a brute-force search with python-chess."""

import collections
import functools
import pickle
import random
import re

import chess.pgn
import pytest
from pieceworks import (
    STARTING_FEN,
    Board,
    PgnError,
    Piece,
    PieceworksError,
    PieceworksWarning,
    Rules,
    Square,
)
from pieceworks.pgn import Filter, Game, from_table, read_games, scan_games
from support import shared

GAMES = b"""[White "Ann"] [Black "Bo"] 1. e4 e5 2. Nf3 *
[White "Bo"] [Black "Ann"] [Variant "Chess960"] 1. Nf3 e5 2. e4 Nc6 *
[Variant "Atomic"] 1. e4 *
[Variant "From Position"] [FEN "4k3/P7/8/8/8/8/8/4K3 w - - 0 1"] 1. a8=R+ *
"""


def matches(source, **conditions):
    table = scan_games(source, columns=["game", "match_ply"], where=Filter(**conditions)).to_arrow()
    return dict(zip(*table.to_pydict().values(), strict=True))


@functools.cache
def lines():
    """The positions of some real games, each with its mirror image."""
    found = []
    with shared("lichess/analysed.pgn").open(encoding="utf-8") as file:
        while game := chess.pgn.read_game(file):
            board = game.board()
            boards = [board.copy(stack=False)]
            boards += [
                board.push(move) or board.copy(stack=False) for move in game.mainline_moves()
            ]
            found.append([(describe(board), describe(board.mirror())) for board in boards])
    return found


@functools.cache
def packed():
    table = scan_games(shared("lichess/analysed.pgn"), columns="packed").to_arrow()
    return from_table(table, moves="packed")


def describe(board):
    pieces = {
        chess.square_name(square): piece.symbol() for square, piece in board.piece_map().items()
    }
    sides = [
        [s.upper() for s in pieces.values() if s.isupper() == white] for white in (True, False)
    ]
    material = "v".join("".join(sorted(side, key="KQRBNP".index)) for side in sides)
    return {"position": board.epd(), "pieces": pieces, "material": material}


def holds(seen, conditions):
    pattern = conditions.get("material")
    return (
        seen["position"] in conditions.get("position", [seen["position"]])
        and all(
            seen["pieces"].get(at) == piece for at, piece in conditions.get("pieces", {}).items()
        )
        and (pattern is None or re.fullmatch(pattern, seen["material"]))
    )


@pytest.mark.parametrize("seed", range(40))
def test_against_brute_force(seed):
    rng = random.Random(seed)
    seen = rng.choice(rng.choice(rng.choice(lines())))
    squares = rng.sample([*seen["pieces"]], 2) + rng.sample(chess.SQUARE_NAMES, 1)
    loose = re.sub(
        r"(\w)\1*",
        lambda m: rng.choice([m[0], m[1] + "+", m[1] + "*"]) if m[1] in "QRBNP" else m[0],
        seen["material"],
    )
    choices = {
        "position": [seen["position"], rng.choice(rng.choice(lines())[:9])[0]["position"]],
        "pieces": {square: seen["pieces"].get(square) for square in squares},
        "material": loose,
    }
    conditions = dict(rng.sample([*choices.items()], rng.choice([1, 1, 2, 3])))
    for mirrored in (False, True):
        expected = collections.OrderedDict()
        for number, line in enumerate(lines(), 1):
            for ply, images in enumerate(line):
                if any(holds(image, conditions) for image in images[: 1 + mirrored]):
                    expected[number] = ply
                    break
        assert matches(shared("lichess/analysed.pgn"), **conditions, mirrored=mirrored) == expected
        assert matches(packed(), **conditions, mirrored=mirrored) == expected
    assert expected


@pytest.mark.filterwarnings("ignore:.* bad game")
@pytest.mark.parametrize(
    ("conditions", "found"),
    [
        ({"white": "ann"}, {1: None}),
        ({"black": ["ANN", "Bo"]}, {1: None, 2: None}),
        ({"variant": "standard"}, {1: None, 4: None}),
        ({"variant": ["atomic", "Fischerandom"]}, {2: None, 3: None}),
        ({"games": 2}, {2: None}),
        ({"games": range(3, 99)}, {3: None, 4: None}),
        ({"games": []}, {}),
        ({"min_plies": 3}, {1: None, 2: None}),
        ({"position": STARTING_FEN}, {1: 0, 2: 0}),
        ({"position": Board().after("e4").after("e5").after("Nf3")}, {1: 3, 2: 3}),
        ({"position": STARTING_FEN.replace("KQkq", "KQk")}, {}),
        ({"position": STARTING_FEN.replace(" w ", " b ")}, {}),
        ({"position": STARTING_FEN.replace(" w ", " b "), "mirrored": True}, {1: 0, 2: 0}),
        ({"position": []}, {}),
        ({"pieces": {Square("e4"): Piece("P"), "f3": None}}, {1: 1}),
        ({"pieces": {"e4": "P", "g1": "N", "f3": "N"}}, {}),
        ({"material": "KRvK"}, {4: 1}),
        ({"material": ["KvKP", "Rv"]}, {4: 1}),
        ({"material": "KvKP", "mirrored": True}, {4: 0}),
        ({"material": "KRP+vK"}, {}),
    ],
)
def test_conditions(conditions, found):
    where = Filter(**conditions)
    assert matches(GAMES, **conditions) == found
    assert [game.id for game in read_games(GAMES, where=where)] == [*found]
    again = pickle.loads(pickle.dumps(where))
    assert again == where and hash(again) == hash(where) and repr(again) == repr(where)


def test_a_filter_keeps_its_own_copies():
    board, pieces = Board(), {"e2": "P"}
    where = Filter(position=(board for _ in "a"), pieces=pieces, games=iter([1]))
    board.push("e4"), pieces.update(e2=None)
    assert [game.id for game in read_games(GAMES, where=where)] == [1]


def test_a_bad_game_that_might_have_matched_is_reported():
    text, where = b"1. e4 Ke7 2. Qh5 *", Filter(pieces={"h5": "Q"})
    for read in (
        lambda **o: [*read_games(text, **o)],
        lambda **o: scan_games(text, **o).to_arrow(),
    ):
        with pytest.warns(PieceworksWarning, match="1 bad game"):
            assert len(read(where=where)) == 0
        with pytest.raises(PgnError):
            read(where=where, errors="raise")


def test_ids_far_into_several_files():
    data = shared("pgn/lichess_db_2025-05_clk_eval.pgn").read_bytes() * 5
    ids = [1, 439, 2190, 10**10 + 1000]
    every = scan_games([data, data]).to_arrow().to_pylist()
    chosen = scan_games([data, data], where=Filter(games=ids), threads=2).to_arrow().to_pylist()
    assert chosen == [row for row in every if row["game"] in ids] and len(chosen) == 4


@pytest.mark.parametrize(
    "conditions",
    [
        {"position": "nonsense"},
        {"position": STARTING_FEN.split()[0]},
        {"pieces": {"e9": "P"}},
        {"pieces": {"e4": "PP"}},
        {"pieces": {"e4": "X"}},
        {"material": "KRK"},
        {"material": "K*+vK"},
        {"material": "KXvK"},
        {"min_plies": -1},
        {"mirrored": True},
    ],
)
def test_mistakes(conditions):
    with pytest.raises(PieceworksError):
        matches(b"", **conditions)


def test_rules_name_a_variant_and_ids_count_from_one():
    source = b'[Variant "Three-check"] 1. e4 * [Event "?"] 1. d4 *'
    where = Filter(variant=iter(["horde", Rules.variant("3check")]))
    assert scan_games(source, where=where, rules="all").to_arrow()["game"].to_pylist() == [1]
    own = Filter(variant=Rules(promotions="q"))
    assert scan_games(source, where=own, rules="all").to_arrow().num_rows == 0
    with pytest.raises(PieceworksError, match="ids count from 1"):
        Filter(games=range(3))


SPELLINGS = {
    "standard": ["", "Standard", "From Position", "Blitz", "Odds chess", "Orthodox"],
    "chess960": ["Chess 960", "Freestyle", "Freestyle Chess", "DFRC", "wild/fr", "Standard 960"],
    "threecheck": ["Three-check", "3check"],
    "threecheck960": ["Three-check 960", "3check960"],
}


@pytest.mark.parametrize("variant", SPELLINGS)
def test_a_variant_is_found_however_the_reader_accepts_it(variant):
    tags = [tag for spellings in SPELLINGS.values() for tag in spellings]
    text = "".join(f'[Variant "{tag}"] 1. e4 *\n' for tag in tags).encode()
    games = list(read_games(text, where=Filter(variant=variant), rules="all", errors="raise"))
    assert [game.headers["Variant"] for game in games] == SPELLINGS[variant]
    assert {game.board().chess960 for game in games} == {variant.endswith("960")}


@pytest.mark.parametrize("name", ["odds", "Freestyle"])
def test_rules_with_the_name_of_a_usual_game_are_not_taken_for_it(name):
    rules = Rules(start=STARTING_FEN.replace("Q", "1", 1), name=name)
    text = f"{Game(board=Board(rules=rules)).pgn()}\n1. e4 *".encode()
    for variant, ids in [(rules, [1]), (["standard", "chess960"], [2])]:
        games = read_games(text, where=Filter(variant=variant), rules="all", errors="raise")
        assert [game.id for game in games] == ids


def test_material_that_a_promotion_ends():
    text = b'[FEN "8/P6k/8/8/8/8/7p/K7 w - - 0 1"] 1. a8=Q h1=N *'
    for ply, material in enumerate(["KPvKP", "KQvKP", "KQvKN"]):
        assert matches(text, material=material) == {1: ply}
