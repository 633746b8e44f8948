"""Xiangqi: its rules, its notations, and real files."""

import random
import re
import warnings

import pytest
from fairy_support import our_result, pyffish, their_result
from pieceworks import Board, MoveError, PgnError, Rules, RulesError
from pieceworks.pgn import Filter, Game, from_table, parse_games, read_games, scan_games, scan_moves
from support import needed, rows, shared


def board(fen=None):
    return Board(rules="xiangqi") if fen is None else Board(fen, rules="xiangqi")


def games(name, **options):
    with warnings.catch_warnings(action="ignore"):
        return list(read_games(shared(f"xiangqi/{name}.pgn"), **{"rules": "xiangqi", **options}))


def moves_of(text, rules="xiangqi"):
    return [str(move) for move in next(parse_games(text, rules=rules, errors="raise")).moves]


def test_perft():
    for row in rows("xiangqi/perft.tsv"):
        counts = [int(count) for count in row["counts_from_depth_1"].split()[:4]]
        assert [board(row["fen"]).perft(depth) for depth in range(1, 5)] == counts


def test_iccs_ends_where_fairy_stockfish_does():
    found = [(len(game.moves), game.board().board_fen()) for game in games("iccs")]
    assert found == [(int(r["plies"]), r["final_placement"]) for r in rows("xiangqi/iccs.tsv")]


def test_wxf_is_its_iccs_twin():
    wxf, iccs = games("wxf"), games("wxf_as_iccs")
    assert [game.error for game in wxf + iccs] == [None] * 2 * len(wxf)
    pairs = [
        pair for a, b in zip(wxf, iccs, strict=True) for pair in zip(a.moves, b.moves, strict=True)
    ]
    # One record has the rear soldier move, and its twin the front one.
    assert [(str(a), str(b)) for a, b in pairs if a != b] == [("e4e5", "e6e7")]


@pytest.mark.parametrize(
    ("name", "count", "first"),
    [
        ("masters_big5", 300, "四川蔣全勝"),
        ("engines_gbk", 11, "宝岛一号"),
        ("xboard", 1, "WukongJS 1.0 (UCI2WB)"),
    ],
)
@pytest.mark.parametrize("rules", ["xiangqi", "all"])
def test_files_as_players_have_them(name, count, first, rules):
    found = games(name, rules=rules)
    assert [game.error for game in found] == [None] * count
    with warnings.catch_warnings(action="ignore"):
        table = scan_games(shared(f"xiangqi/{name}.pgn"), rules=rules, where=Filter(white=first))
        assert set(table.to_arrow()["white"].to_pylist()) == {first}
    for game in found[:5]:
        ucis = [str(move) for move in game.moves]
        assert pyffish.get_fen("xiangqi", game.board(0).fen(), ucis) == game.board().fen()
        assert moves_of(game.pgn(), "all") == ucis


def test_chinese_notation_is_written_as_the_engines_wrote_it():
    for game in games("engines_gbk"):
        written = [
            word
            for word in game.text.split("]")[-1].split()
            if len(word) == 4 and not word.isascii()
        ]
        ours = [
            game.board(ply).san(move, notation="chinese") for ply, move in enumerate(game.moves)
        ]
        assert ours == written


def test_san_is_that_of_fairy_stockfish():
    for game in games("iccs")[:5]:
        ours = [game.board(ply).san(move) for ply, move in enumerate(game.moves)]
        assert ours == pyffish.get_san_moves("xiangqi", board().fen(), list(map(str, game.moves)))


@pytest.mark.parametrize(
    "fen",
    [
        None,
        "3k5/2P3P2/2P3P2/2P6/9/9/2p1p4/2p1p4/4p4/5K3 w",
        "3k5/4P4/4P4/4P4/4P4/4P4/9/2C3N2/2C3N2/3AKA3 w",
        "3ak4/9/3a5/r3c4/r3c4/2B6/9/5A3/9/2BK1A3 b",
    ],
)
def test_every_notation_reads_back(fen):
    rng, position = random.Random(1), board(fen)
    while position.ply() < 40 and (moves := position.legal_moves):
        for move in moves:
            for notation in ["san", "iccs", "wxf", "chinese"]:
                assert position.parse_san(position.san(move, notation=notation)) == move
        position.push(rng.choice(moves))


def test_front_and_rear():
    position = board("3k5/9/9/9/9/2C6/9/2C6/9/4K4 w")
    for text in ["前炮平五", "前砲平５", "C+=5", "+C.5"]:
        assert position.parse_san(text).uci() == "c5e5"
    assert position.parse_san("後炮退一").uci() == "c3c2"
    assert position.explain("炮七平五").reason == "ambiguous"


def test_ranks_from_0_and_from_1_are_kept_apart():
    with pytest.raises(MoveError, match="It would be legal as ICCS"):
        board().push("h2e2")
    with pytest.raises(MoveError, match="It would be legal as UCI"):
        board().push_san("h3e3")
    assert moves_of("1. h2e2 h9g7 *") == moves_of("1. h3e3 h10g8 *") == moves_of("1. H2-E2 H9-G7 *")
    twins = '[FEN "3k5/9/9/9/9/9/R8/R8/9/4K4 w"]\n\n1. a3b3 *'
    with pytest.raises(PgnError, match="legal both in ICCS"):
        moves_of(twins)
    assert moves_of('[Format "ICCS"]\n' + twins) == ["a4b4"]
    assert moves_of('[Format "UCI"]\n' + twins) == ["a3b3"]
    game = next(parse_games('[Format "ICCS"]\n' + twins, rules="xiangqi"))
    assert moves_of(game.pgn()) == ["a4b4"]


def test_chess_and_xiangqi_in_one_file():
    text = "1. e4 e5 2. Nf3 *\n\n1. h2h4 h9g7 *\n\n1. e2e4 *\n\n1. b1c3 c7c6 *\n"
    found = [game.board().rules.name for game in parse_games(text, rules="xiangqi", errors="raise")]
    assert found == ["chess", "xiangqi", "chess", "xiangqi"]
    with pytest.raises(PgnError, match="unless you pass rules='xiangqi'"):
        moves_of('[Game "Chinese Chess"]\n\n1. 炮二平五 *', None)


def test_a_table_of_moves_reads_back():
    game = Game.from_board(board().after("C2=5").after("H8+7"))
    table = scan_games(game, rules="xiangqi", columns=["variant", "moves"]).to_arrow()
    assert next(read_games(from_table(table, moves="moves"), rules="all")).moves == game.moves


@pytest.mark.parametrize("line", ["C2=5 H8+7", "炮二平五 ? 馬二進三", "Che3 Hg8", "h3e3 h10g8"])
def test_a_line_is_found_in_any_notation(line):
    text = "1. h2e2 h9g7 2. h0g2 *\n\n1. b2e2 b9c7 2. b0c2 *\n"
    (game,) = parse_games(text, rules="xiangqi", where=Filter(line=line))
    assert str(game.moves[0]) == "h3e3"


@pytest.mark.parametrize(
    ("fen", "move", "reason", "sentence"),
    [
        (
            "3k5/9/9/9/9/2B6/9/9/9/4K4 w",
            "c5e7",
            "out_of_region",
            "the elephant cannot cross the river",
        ),
        (
            "4k4/9/9/9/9/9/9/9/9/3K5 w",
            "d1c1",
            "out_of_region",
            "the general cannot leave the palace",
        ),
        ("4k4/9/9/9/9/9/P8/9/9/3K5 w", "a4b4", "out_of_region", "once it has crossed the river"),
        ("4k4/9/9/9/9/9/9/9/9/3K5 w", "d1e1", "facing_kings", "the generals would face each other"),
        (
            "4k4/9/9/9/9/9/4N4/9/9/4K4 w",
            "e4f6",
            "facing_kings",
            "the generals would face each other",
        ),
        (None, "b1d2", "blocked", "its leg is blocked by the elephant on c1"),
    ],
)
def test_a_refusal_has_its_reason(fen, move, reason, sentence):
    verdict = board(fen).explain(move)
    assert verdict.reason == reason and sentence in str(verdict)


def test_its_notations_are_for_xiangqi():
    with pytest.raises(RulesError, match="notation of xiangqi"):
        Board().san("e4", notation="wxf")
    assert not Board().is_legal("R1+1")


def test_perpetual_check_loses():
    position = board("4k4/R8/9/9/9/9/9/9/9/3K5 w")
    for move in ["a9a10", "e10e9", "a10a9", "e9e10"] * 2:
        assert not position.is_game_over()
        position.push(move)
    assert position.outcome().result() == "0-1"


def cycles(position, rng):
    """Four moves that lead back, of which the first makes a threat."""

    def back(move):
        return f"{move.to_square}{move.from_square}"

    for _ in range(30):
        line = position.copy()
        first = rng.choice(line.legal_moves)
        line.push(first)
        prey = [at for at in line.attacks(first.to_square) if line.piece_at(at)]
        replies = [move for move in line.legal_moves if move.from_square in prey or line.is_check()]
        if not replies:
            continue
        second = line.push(rng.choice(replies))
        if line.is_legal(back(first)) and line.after(back(first)).is_legal(back(second)):
            moves = [str(first), str(second), back(first), back(second)]
            if line.after(moves[2]).after(moves[3]).key() == position.key():
                yield moves


@pytest.mark.parametrize("count", [30, pytest.param(1000, marks=pytest.mark.slow)])
def test_repetitions_are_judged_as_by_fairy_stockfish(count):
    rng, seen = random.Random(2), {-1: 0, 0: 0, 1: 0}
    for game in games("iccs"):
        for ply in range(30, len(game.moves), 9):
            start = game.board(ply).copy(stack=False)
            for moves in cycles(start, rng):
                position = start.copy()
                for move in moves * 2:
                    position.push(move)
                ours = our_result(position)
                # Most are draws, and each question takes time.
                if ours != 0 or seen[0] <= 2 * seen[-1]:
                    assert ours == their_result("xiangqi", start.fen(), moves * 2, True), (
                        start,
                        moves,
                    )
                    seen[ours] += 1
            if seen[-1] >= count:
                assert seen[0] >= count
                return
    assert seen[-1] >= 200


@pytest.mark.parametrize("cell", ["h3e3;h10g8", "h2e2,h9g7", "炮二平五;马８进７"])
def test_a_typed_list_of_moves(cell):
    table = from_table(needed("pyarrow").table({"moves": [cell]}), moves="moves")
    assert list(map(str, next(read_games(table, rules="xiangqi")).moves)) == ["h3e3", "h10g8"]


def column(source, name, **options):
    with warnings.catch_warnings(action="ignore"):
        table = scan_games(source, rules="xiangqi", columns=name, **options).to_arrow()
    return table[name].to_pylist()


@pytest.mark.parametrize("plies", [0, 1, 2, 999])
def test_untagged_moves_are_xiangqi_however_they_open(plies):
    source = shared("xiangqi/masters_big5.pgn")
    start = board().fen()
    lines = [g.moves[:plies] for g in games("masters_big5") if g.board(0).fen() == start]
    rows = needed("pyarrow").table({"moves": [" ".join(map(str, line)) for line in lines]})
    found = read_games(from_table(rows, moves="moves"), rules="xiangqi", errors="raise")
    assert [(g.board(0).fen(), g.moves) for g in found] == [(start, line) for line in lines]
    assert len(lines) > len(column(source, "game")) / 2


@pytest.mark.parametrize(
    "conditions",
    [
        lambda h, e: {"pieces": {"g3": h}},
        lambda h, e: {"pieces": {"e3": e}, "mirrored": True},
        lambda h, e: {"material": f"KR*{h}NC*A*{e}*P*vKR*{h}*C*A*{e}*P*"},
    ],
)
def test_a_filter_takes_either_letter(conditions):
    source = shared("xiangqi/wxf.pgn")
    one, other = (column(source, "game", where=Filter(**conditions(*x))) for x in ("HE", "NB"))
    assert one and one == other


def test_a_filter_takes_a_fen():
    after = board().after("C2=5")
    fen = " ".join(after.fen().split()[:2])
    assert column(b"1. H2+3 *\n\n1. C2=5 *", "game", where=Filter(position=fen)) == [2]


@pytest.mark.parametrize(
    ("written", "result"),
    [("红胜", "1-0"), ("紅先負", "0-1"), ("和棋", "1/2-1/2"), ("１－０", "1-0"), ("0-2", "0-1")],
)
def test_results_as_players_write_them(written, result):
    texts = [f'[Result "{written}"]\n1. C2=5 *', f"1. C2=5 {written}"][: 2 - written.isascii()]
    for text in texts:
        assert column(text.encode(), "result", errors="raise") == [result]


@pytest.mark.parametrize("number", ["{}.", "{}．", "{}、"])
@pytest.mark.parametrize("digits", ["12", "１２"])
def test_full_width_move_numbers(number, digits):
    text = f"{number}炮二平五 馬８進７ {number} 馬二進三".format(*digits)
    assert moves_of(text) == ["h3e3", "h10g8", "h1g3"]


def test_decimal_commas_in_an_engines_remarks():
    text = shared("xiangqi/xboard.pgn").read_bytes()
    sources = text, re.sub(rb"(?<=\d),(?=\d)", b".", text)
    names = ["eval_cp", "mate", "depth", "time_spent"]
    one, other = (scan_moves(s, rules="xiangqi", columns=names).to_arrow() for s in sources)
    assert one == other and one["eval_cp"].null_count < len(one) / 2


@pytest.mark.parametrize(("pieces", "mate"), [("3N4/8/8/8/8", "Nc7"), ("8/8/8/8/5B2", "Bg2")])
def test_a_lone_piece_mates_where_kings_may_not_face(pieces, mate):
    start = Board(f"k7/8/1K6/{pieces} w", rules=Rules(facing_kings=False))
    assert start.outcome() is None and start.after(mate).is_checkmate()


def test_promotions_need_a_pawn():
    with pytest.raises(RulesError, match="pawns must name the kinds that promote"):
        Rules(base="xiangqi", promotions="r", promotion_zone="last rank")
