"""Evaluations, times and results are right, or null."""

import pickle
import re

import pytest
from pieceworks import LimitError, PieceworksError, Rules
from pieceworks.pgn import Eval, Filter, Game, parse_games, read_games, scan_games, scan_moves
from support import shared

MOVES = ["e4", "e5", "Nf3", "Nc6", "Bc4", "Bc5", "c3", "Nf6"]
LICHESS = '[Site "https://lichess.org/abcdefgh"]'
ENDGAME = '[FEN "6k1/5ppp/8/8/8/8/q4PPP/6K1 w - - 0 1"] '


def table(text, *columns, scan=scan_moves):
    return scan(text.encode(), columns=columns).to_arrow().to_pydict()


def commented(comments, tags=""):
    words = (f"{move} {{{comment}}}" for move, comment in zip(MOVES, comments, strict=False))
    return f"{tags} {' '.join(words)} *"


def test_each_game_settles_whose_side_its_evaluations_take():
    whites = [30, 60, 90, 110, 100, 420, 400, 410]
    movers = [-score if ply % 2 else score for ply, score in enumerate(whites)]
    for written in (whites, movers):
        text = commented(f"[%eval {score},20]" for score in written)
        found = table(text, "eval_cp", "judgement", "depth")
        assert found["eval_cp"] == whites and found["depth"] == [20] * 8
        assert found["judgement"] == [None] * 5 + ["blunder", None, None]
        [game] = parse_games(text)
        for copy in (game, pickle.loads(pickle.dumps(game)), next(parse_games(game.pgn()))):
            assert [one.cp for one in copy.evals] == whites
        for node in list(game.mainline())[:-1]:
            node.eval = Eval(-5, None)
        assert game.evals[-1].cp == 410


def test_no_move_is_judged_where_that_cannot_be_done():
    text = commented(f"[%eval {score},20]" for score in [300, 300, 300, -300, 300])
    assert table(text, "judgement", "accuracy") == {"judgement": [None] * 5, "accuracy": [None] * 5}
    assert table(text, "white_acpl", scan=scan_games) == {"white_acpl": [None]}


def test_chessguis_winners_are_ahead():
    columns = ["game", "color", "eval_cp", "judgement", "result"]
    moves = scan_moves(shared("pgn/engine_chessgui_bom.pgn"), columns=columns).to_pandas()
    decided = moves[moves.result.isin(["1-0", "0-1"]) & moves.eval_cp.notna()]
    last = decided.groupby(["game", "color"]).tail(1)
    assert ((last.eval_cp > 0) == (last.result == "1-0")).groupby(last.color).mean().min() > 0.97
    assert moves.judgement.eq("blunder").sum() < 0.005 * len(moves)


def test_a_set_up_has_no_evaluation():
    text = ENDGAME + "1. h3 {[%eval -9.0]} Qa1+ {[%eval -9.0]} 2. Kh2 {[%eval -9.0]} *"
    assert table(text, "accuracy", "judgement") == {
        "accuracy": [None, 100, 100],
        "judgement": [None] * 3,
    }
    assert table(text, "white_acpl", "white_accuracy", scan=scan_games) == {
        "white_acpl": [0],
        "white_accuracy": [100],
    }


@pytest.mark.parametrize(
    ("tags", "clocks", "spent"),
    [
        (f'{LICHESS} [TimeControl "180+2"]', [90, 180, 90, 182, 89, 180], [0, 0, 0, 0, 1, 4]),
        ('[TimeControl "180+2"]', [90, 180, 89, 181], [None, 0, None, 1]),
        (
            f'{LICHESS} [Event "Hourly Arena"] [TimeControl "60+2"]',
            [60, 60, 59, 61, 57, 60],
            [0, 0, None, 1, None, 3],
        ),
        (
            '[TimeControl "2/600:300+30"]',
            [590, 590, 880, 880, 850, 900],
            [10, 10, None, None, 60, 10],
        ),
        ('[TimeControl "2/60"]', [50, 55, 40, 100, 90, 95], [10, 5, None, None, None, 5]),
        ('[TimeControl "600+5:300+30"]', [590, 590], [None, None]),
        ('[TimeControl "*180"]', [170, 185, 170], [None] * 3),
        ('[TimeControl "G/10;d5"]', [590, 590], [None] * 2),
    ],
)
def test_time_spent(tags, clocks, spent):
    text = commented((f"[%clk 0:{left // 60:02}:{left % 60:02}]" for left in clocks), tags)
    assert table(text, "time_spent")["time_spent"] == spent


def test_the_clocks_before_a_set_up_are_unknown():
    moves = "1. h3 {[%clk 0:00:20]} Qa1+ {[%clk 0:00:15]} 2. Kh2 {[%clk 0:00:12]} *"
    assert table(f'[TimeControl "600"] {ENDGAME} {moves}', "clock_before", "time_spent") == {
        "clock_before": [None, None, 20],
        "time_spent": [None, None, 8],
    }


@pytest.mark.parametrize(
    ("comment", "values"),
    [
        ("+0.31/18 2.1s", (-31, None, 18, None, 2.1)),
        ("0.00/9, 0.250s", (0, None, 9, None, 0.25)),
        ("-M5/40 0s, White mates", (None, 3, 40, None, 0)),
        ("-1.50/21 2.100s, tl=9.100s, n=12", (150, None, 21, 9.1, 2.1)),
        ("+0.31/18 1:02", (-31, None, 18, None, 62)),
        ("+1000.05/12", (None, -5, 12, None, None)),
        ("0.41s", (None, None, None, None, 0.41)),
        (
            "d=12, sd=39, mt=33793, tl=1771207,\npv=g4 a5, wv=0.08, R50=50,",
            (8, None, 12, 1771.207, 33.793),
        ),
        ("ev=0.3, d=25, mt=00:02:10, tl=01:58:20, wv=-M35", (None, -18, 25, 7100, 130)),
        ("[%emt 0:1:7]", (None, None, None, None, 67)),
        ("[%emt 1.25] +0.31/18 2.1s", (None, None, None, None, 1.25)),
        *(
            (prose, (None,) * 5)
            for prose in [
                "book",
                "1.5/2 in the match",
                "+1.00/2 is what he needs",
                "0.5/1",
                "+2/-1 so far",
                "1990s",
                "+0.31/18 2 moves later",
                "d=4, as the book has it",
                "the engine gives +0.31/18 2.1s",
            ]
        ),
    ],
)
def test_what_engine_matches_write(comment, values):
    text = commented(["", comment])
    found = table(text, "eval_cp", "mate", "depth", "clock", "time_spent")
    assert tuple(column[1] for column in found.values()) == values
    node = list(next(parse_games(text)).mainline())[1]
    assert (node.eval or (None, None), node.clock) == (values[:2], values[3])
    node.eval = node.clock = None
    assert (node.eval, node.clock) == (None, None)


def test_real_engine_games():
    path = shared("pgn/tcec_s19_chess960.pgn")
    columns = ["comment", "eval_cp", "depth", "clock", "time_spent"]
    rows = scan_moves(path, columns=columns).to_arrow().to_pylist()
    fields = [dict(re.findall(r"(\w+)=([^,]*)", row["comment"] or "")) for row in rows]
    assert sum("wv" in given for given in fields) > 100
    for row, given in zip(rows, fields, strict=True):
        if "." in given.get("wv", ""):
            assert (row["eval_cp"], row["depth"]) == (
                round(100 * float(given["wv"])),
                int(given["d"]),
            )
            assert (row["clock"], row["time_spent"]) == (
                int(given["tl"]) / 1e3,
                int(given["mt"]) / 1e3,
            )
    path = shared("pgn/cutechess_chess960.pgn")
    moves = scan_moves(path, columns=["game", "eval_cp", "time_spent", "result"]).to_pandas()
    last = moves.dropna().groupby("game").tail(10)
    assert moves.time_spent.notna().all() and set(last.result) == {"1-0", "0-1"}
    assert ((last.eval_cp > 0) == (last.result == "1-0")).all()


@pytest.mark.filterwarnings("ignore:.* bad game")
def test_what_describes_a_whole_game_is_null_where_it_was_cut():
    moves = "1. e4 {[%eval 0.2]} e5 {[%eval 0.2]}"
    text = f"{moves} *\n\n{moves} 2. Ke3 *\n\n{moves} (1... Ke3) *\n\n{moves} ( *"
    columns = "plies", "final_fen", "moves_hash", "white_accuracy", "black_acpl"
    for values in table(text, *columns, scan=scan_games).values():
        assert values[0] is not None and values == [values[0], None] * 2


@pytest.mark.parametrize("text", ['[Result "1-0"] {} 0-1', '[Result "1/2-1/2"] {} *', "{} 1-0"])
def test_a_mate_outranks_the_result(text):
    source = text.format("1. f3 e5 2. g4 Qh4").encode()
    with pytest.warns(match="contradicts the mate on the board"):
        [game] = read_games(source, where=Filter(result="0-1"))
    assert game.result == "0-1" and game.headers is not None
    assert game.result == pickle.loads(pickle.dumps(game)).result == "0-1"
    assert game.pgn().endswith(" 0-1\n")
    assert list(read_games(source, where=Filter(result=["1-0", "1/2-1/2"]))) == []


def test_keys_survive_shift():
    moves = scan_moves(b"1. e4 e5 2. Nf3 Nc6 *", columns=["key", "key_after"]).to_pandas()
    assert moves.key.shift(-1)[:-1].tolist() == moves.key_after[:-1].tolist()


def test_a_misspelt_variant_is_an_error():
    for name in ("atomc", ["standard", "crazyhuose"]):
        with pytest.raises(PieceworksError, match="there is no variant"):
            Filter(variant=name)
    own = Filter(variant=[Rules(name="Own", size=(8, 8)), "King of the Hill", "atomic960"])
    assert pickle.loads(pickle.dumps(own)) == own


def test_dates_are_read_alike_in_tags_and_filters():
    for date in ("17 May 2024", "Sept 17, 2024", "2024.05.??", "17/5/2024", "20240517"):
        source = f'[Date "{date}"] *'.encode()
        assert len(list(read_games(source, where=Filter(since=date, until=date)))) == 1
    with pytest.raises(PieceworksError, match="must be a date"):
        Filter(since="05/06/2024")


def test_the_limit_on_plies():
    shuffle = "Nf3 Nf6 Ng1 Ng8 " * 125_000
    with pytest.warns(match="limit of 500000 plies"):
        whole, past, after = parse_games(f"{shuffle} *\n\n{shuffle} (Nh5) *\n\n1. e4 *")
    assert (len(whole.moves), past.comments, after.error) == (500_000, [], None)
    assert isinstance(past.error, LimitError)
    with pytest.raises(LimitError):
        Game().root.add_line(shuffle + "e4")


def test_an_unclosed_comment_swallows_no_games_in_silence():
    good = '[White "A"]\n[Result "1-0"]\n\n1. e4 e5 1-0\n\n'
    text = '[White "X"]\n\n1. e4 {{oops\n\n{}[White "Y"]\n\n1. e4 smile}} *\n\n'
    with pytest.warns(match="never closed"):
        assert len(list(parse_games(text.format(good * 50)))) == 52
    assert len(list(parse_games(text.format(good * 50), where=Filter(white="A")))) == 50
    with pytest.warns(match="holds the start of a game"):
        assert len(list(parse_games(text.format("")))) == 1


@pytest.mark.parametrize(
    ("text", "plies", "result", "nags"),
    [
        ("1. h4N e5!N 2. Nf3N? *", 3, "*", [[146], [1, 146], [2, 146]]),
        ('[Result "1-O"] 1. e4 1-O', 1, "1-0", [[]]),
        ("1. e4 O-1", 1, "0-1", [[]]),
        ('[Variant "Regular"] 1. e4 *', 1, "*", [[]]),
        ("0. e4 e5\n1. Nf3 Nc6\n2. Bc4 1-0", 5, "1-0", [[]] * 5),
        ("1. Pe4 Pe5 2. Pf3 *", 3, "*", [[]] * 3),
    ],
)
def test_rare_forms_of_movetext(text, plies, result, nags):
    [game] = parse_games(text, errors="raise")
    assert (len(game.moves), game.result, game.nags, game.notices) == (plies, result, nags, [])


@pytest.mark.parametrize("text", ["1. e4 e5 2. Pf3 Pc6 *", "1. Pf3 d5 2. g3 *"])
def test_a_dutch_knight_is_no_pawn(text):
    with pytest.raises(PieceworksError, match=r"'Pf3' .* another language"):
        list(parse_games(text, errors="raise"))


@pytest.mark.parametrize("control", ["2.5/move", "10 sec per move", "3 days/move"])
def test_a_time_for_each_move_is_no_base_time(control):
    assert table(f'[TimeControl "{control}"] *', "base_seconds", scan=scan_games) == {
        "base_seconds": [None]
    }
