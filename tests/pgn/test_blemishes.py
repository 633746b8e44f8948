"""Games as people really save them: what has one meaning is read, and damage costs the least."""

import datetime
import io
import itertools
import json
import random
import re
import tarfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pgn_support import columns, one, read, ucis
from pieceworks import LimitError, PgnError
from pieceworks.pgn import Eval, Filter
from support import ROOT, shared

CASES = json.loads((ROOT / "tests" / "cases-blemishes.json").read_text(encoding="utf-8"))
GOOD = '[Event "Good"]\n[Result "0-1"]\n\n1. d4 {fine} d5 0-1\n'


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_cases(case, newline):
    text, expected = case["input"].replace("\n", newline), dict(case["expected"])
    games, warned = read(text)
    if expected.pop("error", None):
        assert [game.error is not None for game in games] == [True] and len(warned) == 1
        assert expected.pop("error_names", "") in str(games[0].error)
    elif "warns" not in expected:
        assert [game.error for game in games] == [None]
    found = {
        "games": lambda: len(games),
        "final_fens": lambda: [game.board().fen() for game in games],
        "headers": lambda: games[0].headers,
        "last_headers": lambda: games[-1].headers,
        "evals": lambda: [score and list(score) for score in games[0].evals],
        "eval_is_mate": lambda: games[0].evals[0].mate is not None,
        "warns": lambda: len(warned) == 1,
        "minor_faults": lambda: len(games[0].notices),
        "columns": lambda: json.loads(json.dumps(columns(text, *expected["columns"]), default=str)),
    }
    assert {name: found[name]() for name in expected} == expected


@pytest.mark.parametrize(
    ("text", "moves", "result", "notice"),
    [
        ("1. e4, e5, 2. Nf3,Nc6 1-0.", "e2e4 e7e5 g1f3 b8c6", "1-0", "punctuation"),
        ("1. e4: e5... 2. Nf3. *", "e2e4 e7e5 g1f3", "*", "punctuation"),
        ("**1. e4** *e5* 2. `Nf3` __Nc6__ *", "e2e4 e7e5 g1f3 b8c6", "*", "markup"),
        ("```pgn\n1. e4 e5 1-0\n```\n", "e2e4 e7e5", "1-0", "markup"),
        ("[PGN initialHalfmove=2]1. e4 e5[/PGN]", "e2e4 e7e5", "*", "markup"),
        ('> [Event "a"]\n>\n> 1. e4 e5 0-1\n\n---\n', "e2e4 e7e5", "0-1", "markup"),
        ("1. e4 } e5 *", "e2e4 e7e5", "*", "closes no comment"),
        ("1. e4 e50-1", "e2e4 e7e5", "0-1", "touches"),
        ("1. e4 e51/2-1/2", "e2e4 e7e5", "1/2-1/2", "touches"),
        ("1. e4 e5!½–½", "e2e4 e7e5", "1/2-1/2", None),
        ("1. e4 e5 0 – 1", "e2e4 e7e5", "0-1", None),
        ("1. e4 e5 0.5 - 0.5", "e2e4 e7e5", "1/2-1/2", None),
        ("1 . e4 1 ... e5 02. Nf3 *", "e2e4 e7e5 g1f3", "*", None),
        ("1. e4 e5 2. a3 N 2... a6 *", "e2e4 e7e5 a2a3 a7a6", "*", None),
        ('[\n Event\n "a"\n]\n1. e4 *', "e2e4", "*", None),
        ('[Event "a"]\n[Round 1]\n\n1. e4 *', "e2e4", "*", "read as the tag Round"),
        ('[Event "a"] [Round 1] 1. e4 *', "e2e4", "*", "read as the tag Round"),
        ('[Event "a"]\n[Site "x\n\n1. e4 *', "e2e4", "*", "passed over"),
        ('[Site "x"],\n[Result "1-0"]\n\n1. e4 1-0', "e2e4", "1-0", "punctuation"),
        ('[Event "a"]\nrubbish\n[Site "b"]\n\n1. e4 *', "e2e4", "*", "passed over"),
        ('[Result "*"]\n\n1. e4\n', "e2e4", "*", "cut off"),
    ],
)
def test_what_has_one_meaning_is_read(text, moves, result, notice):
    [game], warned = read(text)
    assert (game.error, ucis(game), game.result) == (None, moves, result)
    assert (
        [notice in found for found in game.notices] == [True] * len(warned) == [True] * bool(notice)
    )


@pytest.mark.parametrize("rule", ["---", "----", "====="])
@pytest.mark.parametrize("gap", ["\n", " \n", "\t\r\n", "", " "])
def test_a_ruled_line_is_no_null_move(rule, gap):
    games, _ = read((rule + gap + GOOD) * 2)
    assert [(ucis(game), game.error) for game in games] == [("d2d4 d7d5", None)] * 2


def test_a_game_reads_the_same_without_the_tags_that_touch_it():
    bits = ["1. e4", "e5", "--", "---", "===", "```", "*", ">", "N", "\n", " ", "1-0", "(", "0-0"]
    for head in ["", '[Event "a"]\n\n']:
        for words in itertools.product(bits, repeat=3):
            for game in read(head + "".join(words) + GOOD)[0]:
                # Some faults show only in the text around a game, and cut its moves short.
                alone, _ = read(game.text)
                assert alone[0].moves[: len(game.moves)] == game.moves, words
                if game.error is None:
                    assert [(ucis(one), one.error) for one in alone] == [(ucis(game), None)], words


@pytest.mark.parametrize(
    "tag",
    [
        '[FEN "7k/8/8/8/8/8/8/K7 w - - 0 1]',
        '[FEN 7k/8/8/8/8/8/8/K7 w - - 0 1"]',
        "[FEN '7k/8/8/8/8/8/8/K7 w - - 0 1']",
        '[FEN "7k/8/8/8/8/8/8/K7 w - - 0 1"',
        '[FEN: "7k/8/8/8/8/8/8/K7 w - - 0 1"]',
        '[FEN "7k/8/8/8/8/8/8/K7 w - - 0 1”]',
        "[FEN „7k/8/8/8/8/8/8/K7 w - - 0 1“]",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_damaged_fen_tag_is_never_ignored(tag, encoding):
    [game], _ = read(f'[Event "a"]\n{tag}\n[Site "b"]\n\n1. Kb2 *'.encode(encoding))
    assert (game.error, ucis(game), game.headers["Site"]) == (None, "a1b2", "b")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[Event "a"]\n[FEN "7k/8/8\n[Site "b"]\n\n1. e4 *', "not a tag"),
        ('[Event "a"]\nVariant "Atomic"]\n[Site "b"]\n\n1. e4 *', "not a tag"),
        ('[Event "a"]\n[Variant Moonchess]\n\n1. e4 *', "unsupported variant"),
        ('[Event "a"]\n[Site "b 1. e4 e5 *\n', "cut off"),
        ("1. e4 N f6 *", "not a move"),
        ("1. e4 e5 2. N f4 *", "not a move"),
        ("1. Кf3 *", "another language"),
        ("{only words}", "not a game"),
        ("* a list\n* of things\n", "not a move"),
    ],
)
def test_what_has_two_meanings_or_none_is_refused(text, cause):
    games, _ = read(text + "\n\n" + GOOD) if text[0] != "{" else read(text)
    assert cause in str(games[0].error)
    assert [game for game in games if game.error is None] == [one(GOOD)] * (text[0] != "{")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("300+3", (300, 3)),
        ("1/259200", (259200, 0)),
        ("40/7200:20/3600:900+30", (7200, 0)),
        ("40/10+0.1", (10, 0.1)),
        ("5400/40", (5400, 0)),
        ("1:30:00+30", (5400, 30)),
        ("90'+30\"", (5400, 30)),
        ("1h 30min + 30 seconds per move", (5400, 30)),
        ("90 minutes/40 moves + 30s", (5400, 30)),
        ("G/60;d5", (3600, 0)),
        ("3 days", (259200, 0)),
        *[
            (text, (None, None))
            for text in ["90/40+30", "40/2:00", "5:00", "15+10 sec", "90 min + 30 min", "?", "-"]
        ],
        *[(text, (None, None)) for text in ["blitz", "0,5+0", "9" * 400, "300+", "1h30", "1.2.3"]],
    ],
)
def test_time_controls(text, expected):
    tag = '[TimeControl "{}"] *'.format(text.replace('"', '\\"'))
    found = columns(tag, "base_seconds", "increment_seconds")
    assert (found["base_seconds"][0], found["increment_seconds"][0]) == expected


def test_a_time_control_that_the_clock_contradicts_is_unknown():
    text = '[TimeControl "90+30"]\n\n1. d4 {[%clk 1:25:46]} *'
    assert columns(text, "base_seconds") == {"base_seconds": [None]}
    assert read(text, where=Filter(speed=["rapid", "classical"]))[0] == []
    assert columns(text.replace("1:25:46", "0:01:45"), "base_seconds") == {"base_seconds": [90]}


@pytest.mark.parametrize(
    ("control", "speed"), [("21599", "classical"), ("14400+180", "correspondence")]
)
def test_correspondence_begins_where_it_does_on_lichess(control, speed):
    assert len(read(f'[TimeControl "{control}"] *', where=Filter(speed=speed))[0]) == 1


def test_dates():
    sure = ["2023.06.25", "2023-6-25 18:30", "20230625", "2023. 06. 25.", "25.06.2023", "6/25/2023"]
    sure += ["25 June 2023", "Jun 25th, 2023", "2023-Jun-25", "2023-06-25T01:00:00+02:00"]
    unsure = [
        "06.07.2023",
        "25.06.23",
        "2023.06",
        "2023.00.00",
        "2023.25.06",
        "+202.06.25",
        "Ju 2023",
    ]
    found = columns("".join(f'[Date "{text}"] *\n' for text in sure + unsure), "date")["date"]
    assert found == [datetime.date(2023, 6, 25)] * len(sure) + [None] * len(unsure)


def test_ratings():
    sure = ["1642", " 1642 ", "1642?", "1642.0", "(1642)", "1642P12", "1642 (FIDE)", "1642*"]
    sure += ["1,642", "1 642", "1'642"]
    unsure = ["16??", "164?", "1.642", "1642.5", "1600-1700", "2k", "0", "-", "unrated"]
    found = columns("".join(f'[WhiteElo "{text}"] *\n' for text in sure + unsure), "white_elo")
    assert found["white_elo"] == [1642] * len(sure) + [None] * len(unsure)


@pytest.mark.parametrize(
    ("operand", "expected"),
    [
        ("25", Eval(2500, None)),
        ("+M3", Eval(None, 3)),
        ("M-3", Eval(None, -3)),
        ("32766,0", Eval(None, 1)),
        ("-32753,15", Eval(None, -7)),
        ("29998,20", None),
    ],
)
def test_evaluations(operand, expected):
    assert one(f"1. e4 {{[%eval {operand}]}} *").evals == [expected]


@pytest.mark.parametrize(
    "variation",
    [
        "2. Bc4 Kd6 (2... a6) 3. a3",
        "2. Bc4 (2. Ke3 (2. a3)) a6",
        "$1",
        "(2. a3)",
        "2. d4 1-0 Ann-Bo",
    ],
)
def test_a_fault_in_a_variation_leaves_the_main_line_whole(variation):
    [game], _ = read(f"1. e4 e5 2. Nf3 ({variation}) (2. f4 exf4) 2... Nc6 {{kept}} 1-0")
    assert game.error is not None and (game.result, game.comments[3]) == ("1-0", "kept")
    assert (ucis(game), ucis(game.variations[2][-1])) == ("e2e4 e7e5 g1f3 b8c6", "f2f4 e5f4")


def test_the_error_is_the_fault_that_cut_the_main_line():
    [game], _ = read("1. e4 (1. e5) (1. d5) e5 2. Ke3 *")
    assert (game.error.token, len(game.moves), len(game.notices)) == ("Ke3", 2, 2)


def test_notices_are_placed_and_limited():
    games, [warned] = read(GOOD + "\n1. e4 " + "}\n" * 500 + "*")
    assert games[0].notices == [] and games[1].notices[1].startswith("game 2, line 7: '}'")
    assert len(games[1].notices) == 101 and "400 more" in games[1].notices[-1]
    assert warned.startswith("500 minor faults")


def game_texts(name):
    data = shared(f"pgn/{name}.pgn").read_bytes().removeprefix(b"\xef\xbb\xbf")[:200_000]
    return [b"[Event " + text for text in re.split(rb"^\[Event ", data, flags=re.M)[1:-1]]


@pytest.mark.parametrize(
    "name",
    ["lichess_db_2025-05_clk_eval", "annotated_linares2002", "otb_clk_wrapped", "chesscom_daily"],
)
def test_a_cut_costs_only_the_game_that_was_cut(name):
    rng, texts = random.Random(name), game_texts(name) + game_texts("lichess_user_a")[:5]
    for _ in range(400):
        text, later = rng.choice(texts).rstrip(), b"".join(rng.sample(texts, 2))
        moves_start = re.search(rb"\]\s*\n\s*\n\s*", text).end()
        cut = text[: rng.randrange(1, rng.choice([moves_start, len(text) - 4]))]
        joint = rng.choice([b"", b"", b"\n", b"\n\n", b"\xef\xbb\xbf"])
        games, _ = read(cut + joint + later)
        whole = read(later)[0]
        assert games[-2:] == whole, cut[-80:] + joint
        assert [len(game.notices) for game in games[-2:]] == [len(game.notices) for game in whole]
        if len(cut) > moves_start or not cut.rstrip().endswith(b'"]'):
            assert len(games) == 3 and (games[0].error or games[0].notices), cut[-80:] + joint


@pytest.mark.parametrize("joint", [" *\n", "\n\n", " 1-0 "])
@pytest.mark.parametrize(
    "giant", ["1. e4 {" + "x" * 17_000_000 + "}", "Nf3 Nf6 Ng1 Ng8 " * 1_100_000], ids=len
)
def test_a_game_past_the_size_limit_spares_the_untagged_games_after_it(giant, joint):
    games, _ = read(giant + joint + "1. d4 d5 *\n1. c4 *\n")
    assert isinstance(games[0].error, LimitError)
    assert [ucis(game) for game in games[1:]] == ["d2d4 d7d5", "c2c4"]


def tar(data):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        (member := tarfile.TarInfo("a.txt")).size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (json.dumps([{"pgn": GOOD}, {"pgn": GOOD}]), "JSON"),
        (json.dumps({"games": [{"pgn": GOOD}]}, indent=2), "JSON"),
        ('{"a": 1}\n{"a": 2}\n', "JSON"),
        ("\ufeff{}", "JSON"),
        ("[]", "JSON"),
        ('{"error": "Not found"}'.encode("utf-16"), "JSON"),
        ("<!DOCTYPE html>\n<style>* {margin: 0}\n* {padding: 0}</style>", "HTML"),
        ('id,pgn\n1,"[Event ""a""]\n\n1. e4 *"\n2,1. d4 *\n', "CSV"),
        ("{\\rtf1\\ansi 1. e4 *}", "RTF"),
        ("7k/8/8/8/8/8/8/K7 w - - 0 1\n", "FEN"),
        ("version https://git-lfs.github.com/spec/v1\n", "LFS"),
        (tar(b"* *"), "tar"),
        (random.Random(1).randbytes(20_000), "binary"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_other_text_is_named_and_never_read_as_games(data, name):
    games, [warned] = read(data)
    assert games and all(name in str(game.error) for game in games) and name in warned


def test_parquet_is_named():
    pq.write_table(pa.table({"a": [1]}), file := io.BytesIO())
    with pytest.raises(PgnError, match="Parquet data, not PGN: read it with from_table"):
        read(file.getvalue())


def test_games_around_other_text_survive():
    games, _ = read(GOOD + '{"error":"Too many requests"}\n' + GOOD)
    assert [game.error and "JSON" in str(game.error) for game in games] == [None, True, None]
    games, _ = read(f"<html><p>Round one</p><pre>\n{GOOD}</pre></html>")
    assert [game for game in games if not game.error] == [one(GOOD)]
    assert one('{"a": 1} 1. e4 *').initial_comment == '"a": 1'
