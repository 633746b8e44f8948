"""Filters on moves, against a naive search with python-chess."""

import functools
import io
import itertools
import pickle
import random
import re

import chess.pgn
import pytest
from pieceworks import Board, PieceworksError, PieceworksWarning
from pieceworks.pgn import Filter, read_games, scan_games, scan_moves
from support import cli, shared


@functools.cache
def source():
    games = itertools.islice(read_games(shared("pgn/lichess_db_2025-05_clk_eval.pgn")), 150)
    return "\n\n".join(game.text for game in games).encode()


@functools.cache
def games():
    file = io.StringIO(source().decode())
    return list(iter(lambda: chess.pgn.read_game(file), None))


def sans_of(game):
    board = game.board()
    return [board.san_and_push(move) for move in game.mainline_moves()]


@functools.cache
def lines():
    return list(map(sans_of, games()))


def matches(text, rules=None, **conditions):
    where = Filter(**conditions)
    table = scan_games(text, columns=["game", "match_ply"], where=where, rules=rules).to_arrow()
    return dict(zip(*table.to_pydict().values(), strict=True))


def fits(word, san):
    """SAN, in which a piece may leave out its square and any move its check."""
    if word == "?":
        return True
    pattern = re.sub(r"^([NBRQK])(?=x?[a-h]\d\b)", r"\1[a-h]?\\d?", word.rstrip("+#"))
    return re.fullmatch(pattern + {"+": "[+#]", "#": "#"}.get(word[-1], "[+#]?"), san)


def naive(words, sans):
    """The least number of plies after which the words have been matched."""
    ends = set(range(len(sans) + 1))
    for word in words:
        if word == "*":
            ends = set(range(min(ends), len(sans) + 1)) if ends else ends
        else:
            ends = {end + 1 for end in ends if end < len(sans) and fits(word, sans[end])}
    return min(ends, default=None)


def mirror(line):
    return re.sub("[1-8]", lambda rank: str(9 - int(rank[0])), line)


def random_lines():
    rng = random.Random(1)
    for sans in rng.sample([sans for sans in lines() if len(sans) > 30], 25):
        start = rng.randrange(len(sans) - 12)
        words = [rng.choice([san, "?", "*", "*"]) for san in sans[start : start + 8]]
        yield " ".join(
            [sans[start + 8], *words] if rng.random() < 0.2 else [*words, sans[start + 8]]
        )


@pytest.mark.parametrize("mirrored", [False, True])
def test_lines_agree_with_a_naive_search(mirrored):
    fixed = ["e4 e5 Nf3", "O-O * O-O-O", "Qxd8+ Kxd8", "Nd2 * Rd1", "Bxf7+ * Ng5+", "? ? d4 ? c4"]
    total = 0
    for line in [*fixed, *random_lines()]:
        forms = [line, mirror(line)][: 1 + mirrored]
        expected = {}
        for number, sans in enumerate(lines(), 1):
            if ends := [end for form in forms if (end := naive(form.split(), sans))]:
                expected[number] = min(ends)
        assert matches(source(), line=line, mirrored=mirrored) == expected, line
        assert matches(source(), line=forms) == expected, line
        total += len(expected)
    assert total > 100


GAME = b"1. e4 d5 2. exd5 Nf6 3. Nf3 Nxd5 4. d3 e6 5. Nbd2 Bb4 6. Be2 O-O 7. O-O Bxd2 *"
PROMOTES = b'[FEN "7k/P7/6K1/8/8/8/8/8 w - - 0 1"] 1. a8=R# *'


@pytest.mark.parametrize(
    ("text", "line", "ply"),
    [
        (GAME, "Nd2", 9),
        (GAME, "Nfd2", None),
        (GAME, "Nd5", None),
        (GAME, "Bb4+", None),
        (GAME, "xd5", 3),
        (GAME, "e4d5 * e1g1", 13),
        (GAME, "0-0 0-0", 13),
        (GAME, "7. O-O", 13),
        (GAME, "1. e4 d5 2.exd5", 3),
        (GAME, "2. e4", None),
        (GAME, "6... O-O", 12),
        (GAME, "... Nf3", None),
        (GAME, "* e4*Nf6 ** d3! *", 7),
        (GAME, "Bxd2 ?", None),
        (GAME, "? e4", None),
        (PROMOTES, "a8", 1),
        (PROMOTES, "a8=R+", 1),
        (PROMOTES, "a7a8r", 1),
        (PROMOTES, "a8=Q", None),
        (PROMOTES, "Ra8", None),
        (b"1. e4 f5 2. Qh5+ *", "Qh5#", None),
        (b'[Variant "Crazyhouse"] 1. e4 d5 2. exd5 Qxd5 3. @e4 *', "P@e4", 5),
        (b'[Variant "Crazyhouse"] 1. e4 d5 2. exd5 Qxd5 3. @e4 *', "? e4", None),
    ],
)
def test_what_is_written_must_hold(text, line, ply):
    assert matches(text, rules="all", line=line).get(1) == ply


def test_a_run_may_begin_within_one_that_fails():
    text = b"Nf3 Nf6 Ng1 Ng8 " * 3 + b"e4 *"
    assert matches(text, line="Nf3 ? Ng1 ? Nf3 ? Ng1 ? e4") == {1: 13}


def test_many_stars_and_the_longest_run_on_a_long_game():
    text = b"Nf3 Nf6 Ng1 Ng8 " * 2500
    assert matches(text, line="Nf3 * ? * " * 1000 + "e4") == {}
    assert matches(text, line="? " * 127 + "Ng8") == {1: 128}
    with pytest.raises(PieceworksError, match="limited to 128 plies in a row"):
        Filter(line="? " * 129)


def test_a_line_and_a_position_are_mirrored_together():
    text = b"1. e4 e5 2. Nf3 d6 3. d3 Bg4 4. Bg5 *"
    assert matches(text, line="Nf3", pieces={"g5": "B"}) == {1: 7}
    assert matches(text, line="Nf6", pieces={"g4": "b"}, mirrored=True) == {1: 7}
    assert matches(text, line="Nf6", pieces={"f3": "N"}, mirrored=True) == {}
    assert matches(text, line="3. Bg5", mirrored=True) == {1: 6}


def test_a_line_is_mirrored_on_a_small_board():
    board = Board(rules="gardner")
    text = f'[Variant "{board.rules.name}"] 1. a3 c3 *'.encode()
    assert matches(text, rules=board.rules, line="c2c3", mirrored=True) == {1: 2}
    assert matches(text, rules=board.rules, line="c2c3") == {}


@pytest.mark.parametrize("motif", ["fork", ["skewer", "doubleCheck"], "discoveredCheck"])
def test_a_motif_is_found_where_the_table_has_it(motif):
    wanted = {motif} if isinstance(motif, str) else set(motif)
    expected = {}
    for row in scan_moves(source(), columns=["game", "ply", "motifs"]).to_arrow().to_pylist():
        if wanted & set(row["motifs"]):
            expected.setdefault(row["game"], row["ply"])
    assert matches(source(), motif=motif) == expected != {}


def test_promotions_agree_with_python_chess():
    def first(letters):
        plies = (
            [ply for ply, san in enumerate(sans, 1) if re.search(f"=[{letters}]", san)]
            for sans in lines()
        )
        return {number: found[0] for number, found in enumerate(plies, 1) if found}

    assert matches(source(), promotion=True) == first("QRBN") != {}
    assert matches(source(), promotion="q") == first("Q")
    assert matches(source(), promotion=False).keys() == set(range(1, 151)) - first("QRBN").keys()
    assert matches(PROMOTES, promotion=["n", "R"]) == {1: 1}
    assert matches(PROMOTES, promotion="q") == {}


def test_a_part_of_a_name():
    names = [(game.headers["White"] + "\n" + game.headers["Black"]).lower() for game in games()]
    part = games()[3].headers["Black"][-3:]
    expected = [number for number, both in enumerate(names, 1) if part.lower() in both]
    assert list(matches(source(), player_contains=[part.upper(), "\t"])) == expected
    text = '[White "Polgár, Judit"] *\n\n[Black "POLGÁR"] *\n\n[Event "Polgár"] *'.encode()
    assert list(matches(text, player_contains="polgÁr")) == [1, 2]


def test_a_bad_game_is_reported_though_it_does_not_match():
    with pytest.warns(PieceworksWarning, match="Ke3"):
        assert matches(b"1. e4 e5 2. Ke3 *", line="Ke3") == {}


@pytest.mark.parametrize(
    ("conditions", "words"),
    [
        ({"line": "Bxh7+ * Ng9"}, "'Ng9' is no move"),
        ({"line": "e4 ?? e5"}, r"'\?\?' is no move"),
        ({"line": "Nf3+-"}, "is no move"),
        ({"line": "e4 (d4)"}, "is no move"),
        ({"line": '[Event "e"] e4'}, "is no move"),
        ({"line": ""}, "no moves"),
        ({"line": "*"}, "no moves"),
        ({"line": "1. e4 2. * e5"}, "number with no move"),
        ({"line": "Sf3"}, "a piece S"),
        ({"motif": "frok"}, "fork.*not 'frok'"),
        ({"motif": "mateIn2"}, "motif must be one of"),
        ({"motif": "fork", "mirrored": True}, "mirrored needs"),
        ({"promotion": "queen"}, "a letter such as"),
        ({"promotion": "d"}, "a piece D"),
    ],
)
def test_bad_conditions(conditions, words):
    with pytest.raises(PieceworksError, match=words):
        matches(GAME, **conditions)


def test_new_conditions_are_values():
    where = Filter(line=iter(["e4"]), motif="Pin", ending="stalemate", promotion=False)
    assert where == pickle.loads(pickle.dumps(where)) == eval(repr(where))
    assert len({Filter(), Filter(promotion=False), Filter(promotion=True), where}) == 4


@pytest.mark.parametrize(
    ("flags", "conditions"),
    [
        (
            ["--line", "e4 * Bb5", "--mirrored", "--motif", "fork", "--promotion", "none"],
            {"line": "e4 * Bb5", "mirrored": True, "motif": "fork", "promotion": False},
        ),
        (
            ["--ending", "checkmate", "--promotion", "q,r", "--player-contains", "e"],
            {"ending": "checkmate", "promotion": ["q", "r"], "player_contains": "e"},
        ),
        (
            ["--facts", "material=..-2,black_bishop_pair=true,material=3", "--stable-plies", "4"],
            {"facts": {"material": [(None, -2), 3], "black_bishop_pair": True}, "stable_plies": 4},
        ),
    ],
)
def test_flags(flags, conditions, tmp_path):
    (tmp_path / "games.pgn").write_bytes(source())
    expected = matches(source(), **conditions)
    done = cli("convert", tmp_path / "games.pgn", "-", "--columns", "game,match_ply", *flags)
    assert done.stdout.split()[1:] == [f"{game},{ply}" for game, ply in expected.items()] != []
    done = cli("filter", tmp_path / "games.pgn", "-", *flags)
    assert done.stdout.count("[Event ") == len(expected)
