"""Structure, tactics and endings as columns and as a filter's `facts`, against python-chess."""

import functools
import io
import itertools
import math
import pickle

import chess.pgn
import pytest
from pieceworks import Board, Color, PieceworksError, Termination, ml
from pieceworks.ml._fingerprint import filter_fingerprint
from pieceworks.pgn import (
    Filter,
    from_table,
    read_games,
    scan_games,
    scan_moves,
    scan_positions,
)
from support import shared

pytestmark = pytest.mark.filterwarnings("ignore::pieceworks.PieceworksWarning")


def mobility(board, color):
    turned = board.copy(stack=False)
    if board.turn != color:
        turned.turn = color
        turned.ep_square = None
    return sum(move.to_square != board.king(not color) for move in turned.legal_moves)


def of_side(board, color):
    def places(side):
        ranks = range(8) if color else range(7, -1, -1)
        return [(at % 8, ranks[at // 8]) for at in board.pieces(chess.PAWN, side)]

    ours, theirs = places(color), places(not color)
    files = [file for file, _ in ours]
    isolated = [file for file in files if file - 1 not in files and file + 1 not in files]
    zone = chess.BB_KING_ATTACKS[board.king(color)] | chess.BB_SQUARES[board.king(color)]
    enemies = chess.SquareSet(board.occupied_co[not color])
    return {
        "passed_pawns": sum(
            not any(abs(x - file) <= 1 and y > rank for x, y in theirs) for file, rank in ours
        ),
        "isolated_pawns": len(isolated),
        "isolated_queen_pawn": 3 in isolated,
        "doubled_pawns": sum(files.count(file) > 1 for file in files),
        "pawn_islands": len({file for file in files if file - 1 not in files}),
        "bishop_pair": len({(at + at // 8) % 2 for at in board.pieces(chess.BISHOP, color)}) == 2,
        "mobility": mobility(board, color),
        "king_attackers": sum(bool(board.attacks_mask(at) & zone) for at in enemies),
    }


def facts_of(board):
    worth = dict(zip(chess.PIECE_TYPES, [1, 3, 3, 5, 9, 0], strict=True))
    pieces = board.piece_map().values()
    facts = {
        "color": chess.COLOR_NAMES[board.turn],
        "move_number": board.fullmove_number,
        "material": sum(worth[one.piece_type] * (1 if one.color else -1) for one in pieces),
        "is_check": board.is_check(),
    }
    for color in chess.COLORS:
        name = chess.COLOR_NAMES[color]
        facts |= {f"{name}_{fact}": value for fact, value in of_side(board, color).items()}
    return facts


@functools.cache
def source():
    games = itertools.islice(read_games(shared("lichess/analysed.pgn")), 30)
    return "\n\n".join(game.text for game in games).encode()


@functools.cache
def lines():
    """Every position of each game."""
    file = io.StringIO(source().decode())
    found = []
    for game in iter(lambda: chess.pgn.read_game(file), None):
        board = game.board()
        found.append([board.copy(stack=False)])
        for move in game.mainline_moves():
            board.push(move)
            found[-1].append(board.copy(stack=False))
    return found


@functools.cache
def facts(is_mirrored=False):
    return [[facts_of(at.mirror() if is_mirrored else at) for at in line] for line in lines()]


def rows(table):
    return table.to_arrow().to_pylist()


def test_positions_and_moves_agree_with_python_chess():
    names = [name for name in facts()[0][0] if name not in ("is_check", "move_number")]
    expected = [[{name: row[name] for name in names} for row in line] for line in facts()]
    fens = [board.fen() for line in lines() for board in line]
    assert rows(scan_positions(fens, columns=names)) == [*itertools.chain(*expected)]
    assert rows(scan_moves(source(), columns=names)) == [r for line in expected for r in line[:-1]]


def test_tactics_are_those_of_the_board():
    sided = [f"{side}_{fact}" for side in Color for fact in ("hanging", "backward_pawns")]
    table = rows(scan_moves(source(), columns=["fen", "uci", "see", "motifs", *sided]))
    for row in table:
        board = Board(row["fen"])
        assert (row["see"], row["motifs"]) == (board.see(row["uci"]), board.motifs(row["uci"]))
        for side in Color:
            assert row[f"{side}_hanging"] == len(board.hanging(side))
            assert row[f"{side}_backward_pawns"] == len(board.pawn_structure(side).backward)
    assert all(any(row[name] for row in table) for name in ["see", "motifs", *sided])


def test_puzzle_themes_are_those_of_the_line_after_the_first_move():
    puzzles = from_table(shared("tables/lichess_puzzles_older.csv"), moves="Moves", fen="FEN")
    for row in rows(scan_games(puzzles, columns=["tag:FEN", "moves", "puzzle_themes"]).head(200)):
        first, *solution = row["moves"]
        assert row["puzzle_themes"] == Board(row["tag:FEN"]).after(first).themes(solution)
    short = scan_games(b"*\n\n1. e4 *\n\n1. e4 e5 2. Ke3 *", columns="puzzle_themes")
    assert rows(short) == [{"puzzle_themes": None}] * 3


def test_the_phase_of_a_position():
    fens = [Board().fen(), "r3k2r/ppq2ppp/2nb1n2/8/8/2NB1N2/PPQ2PPP/R3K2R w KQkq - 0 1"]
    fens += ["4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "bad"]
    found = scan_positions(fens, columns="phase").to_arrow()["phase"].to_pylist()
    assert found == ["opening", "middlegame", "endgame", None]
    assert rows(scan_positions(fens[:1], columns="phase", rules="atomic")) == [{"phase": None}]


def test_what_a_rule_makes_meaningless_is_null_and_meets_no_condition():
    text = b'[Variant "Atomic"] 1. e4 *\n\n1. e4 *'
    table = scan_moves(text, columns=["see", "white_hanging", "white_pawn_islands"], rules="all")
    assert table.to_arrow().to_pydict() == {
        "see": [None, 0],
        "white_hanging": [None, 0],
        "white_pawn_islands": [1, 1],
    }
    assert str(table.to_pandas()["white_pawn_islands"].dtype) == "Int32"
    assert matches(text, Filter(facts={"white_hanging": 0}), rules="all") == {2: 0}


@pytest.mark.parametrize(
    "name", ["pgn/lichess_db_2025-05_clk_eval.pgn", "pgn/cutechess_chess960.pgn"]
)
def test_endings_and_castling_agree_with_python_chess(name):
    expected = []
    with shared(name).open(encoding="utf-8") as file:
        for game in filter(None, (chess.pgn.read_game(file) for _ in range(150))):
            board = game.board()
            row = {"white_castled": None, "black_castled": None}
            for move in game.mainline_moves():
                if board.is_castling(move):
                    wing = "king" if board.is_kingside_castling(move) else "queen"
                    row[f"{chess.COLOR_NAMES[board.turn]}_castled"] = wing
                board.push(move)
            outcome = board.outcome()
            expected.append(row | {"ending": outcome and outcome.termination.name.lower()})
    table = scan_games(shared(name), columns=list(expected[0]))
    assert rows(table.head(len(expected))) == expected
    mates = [number for number, row in enumerate(expected, 1) if row["ending"] == "checkmate"]
    where = Filter(ending=Termination.CHECKMATE, games=range(1, len(expected) + 1))
    assert matches(shared(name), where) == dict.fromkeys(mates)


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ('[FEN "7k/8/5K2/8/8/8/8/6Q1 w - - 0 1"] 1. Qg6', "stalemate"),
        ('[FEN "7k/8/8/8/8/8/r7/K7 w - - 0 1"] 1. Kxa2', "insufficient_material"),
        ('[FEN "7k/8/8/8/8/8/8/KR6 w - - 149 99"] 99. Rb2', "seventyfive_moves"),
        ("Nf3 Nf6 Ng1 Ng8 " * 4, "fivefold_repetition"),
        ("Nf3 Nf6 Ng1 Ng8 " * 3, None),
        ('[Variant "Atomic"] 1. Nf3 a6 2. Ne5 a5 3. Nxf7', "variant_loss"),
        ("1. f3 e5 2. g4 Qh4# 3. a3", None),
    ],
)
def test_rare_endings(text, ending):
    assert rows(scan_games(text.encode(), columns="ending", rules="all")) == [{"ending": ending}]
    if ending:
        assert matches(text.encode(), Filter(ending=ending), rules="all") == {1: None}
        assert matches(text.encode(), Filter(ending="checkmate"), rules="all") == {}


def test_castling_from_a_set_up_and_in_a_cut_game():
    start = '[FEN "r3k3/8/8/8/8/8/8/4K2R b Kq - 0 1"] 1... O-O-O 2. O-O'
    text = f"{start} *\n\n{start} Qa1 *".encode()
    table = scan_games(text, columns=["white_castled", "black_castled"]).to_arrow()
    assert table.to_pydict() == {"white_castled": ["king", None], "black_castled": ["queen", None]}


def test_batches_have_the_facts():
    names = ["see", "white_isolated_pawns", "black_bishop_pair", "black_mobility"]
    table = scan_moves(source(), columns=names).to_arrow()
    [batch] = ml.batches(source(), table.num_rows, extras=names, shuffle=0)
    assert {name: batch[name].tolist() for name in names} == table.to_pydict()


def matches(text, where, **options):
    table = scan_games(text, columns=["game", "match_ply"], where=where, **options).to_arrow()
    return dict(zip(*table.to_pydict().values(), strict=True))


def meets(value, wanted):
    if isinstance(wanted, list):
        return any(meets(value, one) for one in wanted)
    if isinstance(wanted, tuple):
        least, most = wanted
        return (-math.inf if least is None else least) <= value and (most is None or value <= most)
    return value == wanted


def first_stable(holds, plies):
    return next((at for at in range(len(holds) - plies) if all(holds[at : at + plies + 1])), None)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("stable_plies", [0, 1, 7])
@pytest.mark.parametrize(
    "wanted",
    [
        {"white_isolated_pawns": (1, None), "black_bishop_pair": True},
        {"black_isolated_queen_pawn": True},
        {"white_passed_pawns": [2, (4, 8)], "black_doubled_pawns": (None, 0)},
        {"material": (None, -2), "white_pawn_islands": 3},
        {"black_king_attackers": (2, None), "white_mobility": (30, 50), "move_number": (15, 30)},
    ],
    ids=lambda wanted: next(iter(wanted)),
)
def test_facts_agree_with_a_naive_search(wanted, stable_plies, mirrored):
    expected = {}
    for view in [facts(), facts(True)][: 1 + mirrored]:
        for number, line in enumerate(view, 1):
            holds = [all(meets(row[name], wanted[name]) for name in wanted) for row in line]
            if (ply := first_stable(holds, stable_plies)) is not None:
                expected[number] = min(ply, expected.get(number, ply))
    where = Filter(facts=wanted, stable_plies=stable_plies, mirrored=mirrored)
    assert matches(source(), where) == expected != {}


def test_facts_hold_together_with_pieces_and_material():
    wanted = {"white_isolated_pawns": (1, None), "color": "black"}
    expected = {}
    for number, (boards, line) in enumerate(zip(lines(), facts(), strict=True), 1):
        holds = [
            board.piece_at(chess.G8) == chess.Piece.from_symbol("k")
            and not board.queens
            and all(meets(row[name], wanted[name]) for name in wanted)
            for board, row in zip(boards, line, strict=True)
        ]
        if any(holds):
            expected[number] = holds.index(True)
    where = Filter(facts=wanted, pieces={"g8": "k"}, material="KR*B*N*P*vKR*B*N*P*")
    assert matches(source(), where) == expected != {}


def test_the_phase_and_the_side_to_move_are_those_of_the_table():
    table = scan_moves(source(), columns=["game", "ply", "phase", "color"]).to_pandas()
    chosen = table.query("phase == 'middlegame' and color == 'black'").groupby("game")["ply"].min()
    where = Filter(facts={"phase": "middlegame", "color": Color.BLACK})
    assert matches(source(), where).items() >= (chosen - 1).to_dict().items() != set()
    assert matches(b"1. e4 *", Filter(facts={"color": "black"}, mirrored=True)) == {1: 0}


def test_a_phase_never_goes_back_while_other_conditions_fail():
    text = b"1. Nf3 a6 2. Nc3 a5 3. e4 a4 4. Bc4 a3 5. d3 h6 6. Be3 h5 7. Qd2 h4 8. Ng1 g6 *"
    where = Filter(facts={"phase": "middlegame"}, pieces={"g1": "N"})
    assert matches(text, where) == {1: 15}


def test_stable_plies_count_from_the_first_position_and_end_with_the_game():
    text = b"1. e4 e5 2. Nf3 Nc6 3. Ng1 Nb8 4. Nf3 d6 5. d3 *"
    found = [matches(text, Filter(pieces={"f3": "N"}, stable_plies=n)) for n in range(4)]
    assert found == [{1: 3}, {1: 3}, {1: 7}, {}]


@pytest.mark.parametrize(
    ("conditions", "error", "words"),
    [
        ({"facts": {"white_isolated": 1}}, PieceworksError, "no fact 'white_isolated'.*_pawns"),
        ({"facts": {"white_material": 1}}, PieceworksError, "no fact"),
        ({"facts": {"white_bishop_pair": 1}}, PieceworksError, "takes True or False"),
        ({"facts": {"white_hanging": True}}, PieceworksError, "takes a whole number"),
        ({"facts": {"phase": "ending"}}, PieceworksError, "takes 'opening'"),
        ({"facts": {"color": "red"}}, PieceworksError, "takes 'white'"),
        ({"facts": {"material": (2, 1)}}, PieceworksError, "ends before it begins"),
        ({"facts": {"material": (1, 2, 3)}}, TypeError, r"not \(1, 2, 3\)"),
        ({"facts": {"material": [1, None]}}, TypeError, "a range such as"),
        ({"facts": {"material": 0.5}}, TypeError, "whole number"),
        ({"facts": ["material"]}, TypeError, "mapping"),
        ({"stable_plies": 2}, PieceworksError, "stable_plies needs"),
        ({"stable_plies": -1, "material": "KvK"}, PieceworksError, "at least 0"),
        ({"ending": "mate"}, PieceworksError, "one of checkmate, stalemate"),
        ({"ending": Termination.THREEFOLD_REPETITION}, PieceworksError, "takes a claim"),
    ],
)
def test_bad_conditions(conditions, error, words):
    with pytest.raises(error, match=words):
        Filter(**conditions)


def test_facts_are_a_value():
    given = {"material": [3, (None, 1)], "white_bishop_pair": False}
    where = Filter(facts=given, stable_plies=2)
    given["material"].append(4)
    same = Filter(facts={"white_bishop_pair": False, "material": [(None, 1), 3]}, stable_plies=2)
    assert where == same == pickle.loads(pickle.dumps(where)) == eval(repr(where))
    assert (hash(where), filter_fingerprint(where)) == (hash(same), filter_fingerprint(same))
    ranges = [Filter(facts={"material": ends}) for ends in [(1, None), (None, 1)]]
    assert len(set(map(filter_fingerprint, ranges))) == len(set(ranges)) == 2
