"""Files as they really are: syntax, faults and limits."""

import base64
import io
import pickle
from itertools import groupby

import pytest
from pgn_support import read, ucis
from pieceworks import LimitError, PgnError
from pieceworks.pgn import Eval, parse_games, read_games
from support import cases, rows, shared

BEFORE = '[Event "Before"]\n\n1. d4 d5 1-0\n\n'
AFTER = '\n\n[Event "After"]\n\n1. c4 {fine} c5 0-1\n\n[Event "Last"]\n\n1. g3 *\n'


@pytest.mark.parametrize("case", cases("pgn"))
def test_cases(case):
    expected = case["expected"]
    data = case["input"].encode() if "input" in case else case["input_latin1"].encode("latin-1")
    if "input_zstd_base64" in case:
        data = base64.b64decode(case["input_zstd_base64"])
    games, warned = read(data)
    if "error" in expected:
        assert [game.error is not None for game in games] == [True] and len(warned) == 1
        return
    found = {
        "games": len(games),
        "final_fens": [None if game.error else game.board().fen() for game in games],
        "headers": {name: games[0].headers[name] for name in expected.get("headers", ())},
        "events": [game.headers["Event"] for game in games],
        "results": [game.result for game in games],
        "clocks": games[0].clocks,
        "bad_games": [index for index, game in enumerate(games) if game.error],
    }
    assert {name: found[name] for name in expected} == expected
    assert len(warned) == len(found["bad_games"])


def test_public_files_replay_as_python_chess_replays_them():
    for name, expected in groupby(rows("pgn/expected.tsv"), lambda row: row["file"]):
        games, warned = read(shared(f"pgn/{name}"))
        found = [(str(len(game.moves)), game.board().fen()) for game in games]
        assert (found, warned) == ([(row["plies"], row["final_fen"]) for row in expected], []), name


@pytest.mark.parametrize(
    ("name", "good", "bad", "warning"),
    [
        ("lichess_broadcast_headers_only", 605, 0, None),
        ("null_move_z0", 1, 0, None),
        ("annotated_informant_d00", 103, 0, "'ÿ' is not text"),
        ("lichess_crazyhouse", 0, 1, "'Crazyhouse' is an unsupported variant"),
    ],
)
def test_public_files_that_python_chess_misreads(name, good, bad, warning):
    games, warned = read(shared(f"pgn/{name}.pgn"))
    assert [game.error is None for game in games] == [True] * good + [False] * bad
    assert warning in warned[0] if warning else not warned


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        (" \n\ufeff\n% nothing\n", []),
        ("e4 e5", ["e2e4 e7e5"]),
        ("1 e4 e5 2 Nf3", ["e2e4 e7e5 g1f3"]),
        ("1. e4 1. ... e5 2.Nf3 2… Nc6", ["e2e4 e7e5 g1f3 b8c6"]),
        ("1.\u00a0e4\u00a0e5\u3000½–½", ["e2e4 e7e5"]),
        ("1. e4 e5 1-0 1. d4 0-1 *", ["e2e4 e7e5", "d2d4", ""]),
        ("1. e4 e5\n\n1. d4 d5", ["e2e4 e7e5", "d2d4 d7d5"]),
        ("1. e4 e5\n1. d4 d5", ["e2e4 e7e5", "d2d4 d7d5"]),
        ("1. f3 e5 2. g4 Qh4#0-1 0-1", ["f2f3 e7e5 g2g4 d8h4"]),
        ("1. e4 (=) 1. e5 2. 1/2 - 1/2", ["e2e4 e7e5"]),
        ('[Result "0-0"]\n1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 0-0', ["e2e4 e7e5 g1f3 g8f6 f1e2 f8e7"]),
        ('[Event "a"]\n[Event "a"]\n1. e4', ["e2e4"]),
        ('[FEN "7k/8/8/8/8/8/8/K7 b - - 0 1"]\n40. Kg8 41. Kb2', ["h8g8 a1b2"]),
        ("1. e4\n\n1... e5", ["e2e4 e7e5"]),
        ('[Event "a"] 1. e4 1-0[Event "b"]1. d4\ufeff[Event "c"]', ["e2e4", "d2d4", ""]),
        ('[White "a"]\n[Black "b"]\n[White "c"]\n[Black "d"]\n1. e4', ["", "e2e4"]),
        (
            '{about the file}\n; more\n[Event "a"] ; note\n[Site "b"]\n1. e4 * {end}\n; bye',
            ["e2e4"],
        ),
        ("1. e4 f5 2. Qh5 + g6", ["e2e4 f7f5 d1h5 g7g6"]),
        ("1. e4!?± (1. d4 1-0) () e5+/-", ["e2e4 e7e5"]),
        ('[FEN "7k/P7/8/8/8/8/8/K7 w - - 0 1"]\n1. a8(Q)+ Kg7', ["a7a8q h8g7"]),
        ('[fen "7k/8/8/8/8/8/8/K7 w - - 0 1"]\n1. Kb2', ["a1b2"]),
        ('[FEN ""]\n[Variant "Chess 960"]\n1. e4', ["e2e4"]),
        (
            '[Event "a"]\n1. e4 {quoting\n\n[Event "b"]\n[Site "c"]\n\n1. d4 1-0\n\n} e5 *',
            ["e2e4 e7e5"],
        ),
    ],
)
def test_loose_syntax(text, expected):
    games, warned = read(text)
    assert ([ucis(game) for game in games], warned) == (expected, [])


@pytest.mark.parametrize(
    ("written", "value"),
    [
        (r'[ A  "x" ]', "x"),
        (r'[A "x\"] y"]', 'x"] y'),
        (r'[A "x\"] [B \"y"]', 'x"] [B "y'),
        (r'[A "x\"] [B "y"]', "x\\"),
        (r'[A "C:\new\\"]', "C:\\new\\"),
        (r'[A "[{;(1-0"]', "[{;(1-0"),
    ],
)
def test_tag_values(written, value):
    [game] = parse_games(written + "\n1. e4 *", errors="raise")
    assert (game.headers["A"], ucis(game)) == (value, "e2e4")


FAULTS = [
    ("1. e4 e5 2. Ke3 Nc6 *", "Ke3", 2, "illegal at ply 3"),
    ("1. d4 d5 2. Nf3 Nf6 3. Nd2 *", "Nd2", 4, "ambiguous at ply 5"),
    ("1. e4 e5 2. Sf3 *", "Sf3", 2, "not a move"),
    ("1. e4 e5 2. N f3 *", "N", 2, "not a move"),
    ("1. e4 e5 2. ♘ f3 *", "♘", 2, "not a move"),
    ("1. e4 resigns 1-0", "resigns", 1, "not a move"),
    ("1. e4 d5 2. Nf3 3. d4 *", "3.", 3, "Black is to move"),
    ("1. e4 d5 2. a3 (2... d4) *", "2...", 3, "White is to move"),
    ("1. e4 $ e5 *", "$", 1, "not a move"),
    ("1. e4 [%clk 0:01:00] e5 *", "[%clk", 1, "not a move"),
    ("1. e4 e.p. *", "e.p.", 1, "no move"),
    ("1. e4 (1. d4 Ke7) e5 *", "Ke7", 2, "ply 2 of a variation"),
    ("1. e4 (1. d4 d5 *", "(", 1, "never closed"),
    ("1. e4 e5 ) *", ")", 2, "closes no variation"),
    ("( 1. e4 ) *", "(", 0, "no move"),
    ("1. e4 {oops e5 *", "{", 1, "never closed"),
    ("1. e4 f5 2. Qh5+ -- *", "--", 3, "in check"),
    ('[FEN "x\n\n1. e4 *', '[FEN "x', 0, "not a tag"),
    ('[Variant "Atomic"]\n\n1. e4 *', "Atomic", 0, "unsupported variant"),
    ('[FEN "8/8"]\n\n1. e4 *', "8/8", 0, "2 ranks"),
    ("1. e4 " + "(1. d4 " * 100_000, "(", 1, "limit of 1000"),
    ("".join(f'[T{n} ""]' for n in range(50_000)), '[T999 ""]', 0, "limit of 1000 tags"),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("body", "token", "plies", "cause"), FAULTS, ids=lambda value: str(value)[:20]
)
def test_a_fault_is_placed_and_costs_one_game(body, token, plies, cause, newline):
    data = (BEFORE + '[Event "Bad"]\n' + body + AFTER).replace("\n", newline).encode()
    games, warned = read(data)
    assert [game.headers["Event"] for game in games] == ["Before", "Bad", "After", "Last"]
    assert [len(game.moves) for game in games] == [2, plies, 2, 1]
    error = pickle.loads(pickle.dumps(games[1].error))
    assert (error.game, error.line, error.token) == (2, 6, token)
    assert cause in str(error) and isinstance(error, LimitError) == ("limit" in cause)
    assert token.encode() in data[error.offset :][: len(token) + 12]
    assert len(warned) == 1 and "1 bad game of 4" in warned[0]

    assert read(data, errors="skip")[0] == [games[0], *games[2:]]
    stream = read_games(data, errors="raise")
    assert next(stream) == games[0]
    with pytest.raises(PgnError) as caught:
        next(stream)
    assert vars(caught.value) == vars(error)


@pytest.mark.parametrize("later", ["", '[White "a}b"]\n', '[White "a{b"]\n'])
def test_games_after_an_unclosed_comment_survive_whatever_they_hold(later):
    games, _ = read('[Event "Bad"]\n\n1. e4 {oops\n\n' + BEFORE * 3 + later + "1. a3 *")
    assert [(bool(game.error), len(game.moves)) for game in games] == [
        (1, 1),
        *[(0, 2)] * 3,
        (0, 1),
    ]


def test_a_jump_in_the_move_numbers_is_warned_about_once():
    [game], [warned] = read("1. e4 e5 3. Nf3 Nc6 4. Bb5 *")
    assert len(game.moves) == 5 and warned.startswith("1 minor fault") and "'3.'" in warned


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('[Event "a"]\n\n1. e4 e5\n[Diagram]\n2. Nf3 1-0', [(True, 2)]),
        ("1. e4 {oops e5 1-0\n\n1. d4 {x} d5 0-1\n\n1. c4 *", [(True, 1), (False, 2), (False, 1)]),
        ("1. e4 {\n\n" * 50_000, [(True, 1)] * 50_000),
    ],
    ids=["bracket", "untagged", "many"],
)
def test_faults_neither_split_nor_join_games(text, expected):
    assert [(bool(game.error), len(game.moves)) for game in read(text)[0]] == expected


def test_a_game_of_tags_alone_ends_at_the_empty_line():
    games, _ = read('[White "a"]\n\n[Event "b"]\n[White "c"]\n\n1. e4 *')
    assert [game.headers for game in games] == [{"White": "a"}, {"Event": "b", "White": "c"}]


def test_text_between_games_is_reported():
    games, _ = read(BEFORE + "Round two\n" + BEFORE + "2. Nf3 *")
    assert [game.error and game.error.token for game in games] == [None, "Round", None, "2."]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ('[Event "a"]\n[Site "b"]\n[Site "c"]\n1. e4 *', "repeats a tag"),
        ('[Result "1-0"]\n1. e4 0-1', "contradicts"),
        ("1. e4 1-0\x1a", "not text"),
        ('[Result "1-0"]\n1. e4', "cut off"),
    ],
)
def test_oddities_that_cost_no_game_are_warned_about(text, warning):
    [game], [warned] = read(text)
    assert (game.error, ucis(game)) == (None, "e2e4") and warning in warned


@pytest.mark.parametrize(
    ("comment", "clock", "evaluation"),
    [
        ("[%eval 0.17] [%clk 1:02:03]", 3723, Eval(17, None)),
        ("[%clk\r\n0:00:03.45]", 3.45, None),
        ("[%clk 100:00:00][%eval -3]", 360000, Eval(-300, None)),
        ("[%eval -77,23]", None, Eval(-77, None)),
        ("[%eval -0.77,23]", None, Eval(-77, None)),
        ("[%eval #-3]", None, Eval(None, -3)),
        ("[%eval -#3,20]", None, Eval(None, -3)),
        ("[%clk soon] [%eval 99999999999] [%clkx 0:00:01]", None, None),
    ],
)
def test_clocks_and_evals(comment, clock, evaluation):
    [game] = parse_games(f"1. e4 {{{comment}}} e5 *")
    assert (game.clocks, game.evals) == ([clock, None], [evaluation, None])


class Endless(io.RawIOBase):
    """`head`, then `filler` for about 200 MB, then `tail`, without holding it all."""

    def __init__(self, head, filler, tail):
        block = filler * (1_000_000 // len(filler))
        self.pieces = iter([head, *[block] * 200, tail])

    def read(self, size):
        return next(self.pieces, b"") if size else b""


@pytest.mark.parametrize(
    ("head", "filler"),
    [
        ("1. e4 {", "x"),
        ("1. e4 {", "x\r\n"),
        ("", "Nf3 Nf6 Ng1 Ng8 "),
        ('[Site "', "\\"),
        ("", "("),
    ],
)
def test_a_game_past_the_size_limit_is_one_bad_game(head, filler):
    source = Endless(
        (BEFORE + '[Event "Bad"]\n' + head).encode(), filler.encode(), (AFTER + "junk").encode()
    )
    games, _ = read(source)
    assert [game.headers.get("Event") for game in games] == ["Before", "Bad", "After", "Last", None]
    assert isinstance(games[1].error, LimitError) and "16 MiB" in str(games[1].error)
    lines = (BEFORE + AFTER).count("\n") + 2 + filler.count("\n") * (1_000_000 // len(filler)) * 200
    assert (games[4].error.game, games[4].error.line) == (5, lines)


def test_a_large_game_below_the_limit():
    games, warned = read(BEFORE + '[Event "Big"]\n1. e4 {' + "x" * 15_000_000 + "} *" + AFTER)
    assert (len(games), len(games[1].comments[0]), warned) == (4, 15_000_000, [])
