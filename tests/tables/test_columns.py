"""The columns on request, against python-chess and against Lichess's own answers."""

import datetime
import json

import chess.pgn
import pytest
from pieceworks import Board
from pieceworks.pgn import read_games, scan_games, scan_moves
from support import shared

pytestmark = pytest.mark.filterwarnings("ignore::pieceworks.PieceworksWarning")


def column(scan, text, name, **options):
    return scan(text.encode(), columns=name, **options).to_arrow()[name].to_pylist()


def with_evals(evals, tags=""):
    moves = ["Nf3", "Nf6", "Ng1", "Ng8"] * len(evals)
    notes = [
        "" if e is None else f"{{[%eval {e if isinstance(e, str) else e / 100}]}}" for e in evals
    ]
    return (
        tags + " ".join(f"{move} {note}" for move, note in zip(moves, notes, strict=False)) + " *"
    )


def as_pgn(game):
    """A game from Lichess's API."""
    scores = [f"#{a['mate']}" if "mate" in a else a["eval"] / 100 for a in game["analysis"]]
    notes = [f"{{[%eval {score}]}}" for score in scores] + [""]
    return " ".join(f"{m} {note}" for m, note in zip(game["moves"].split(), notes, strict=False))


def signature(board):
    symbols = [piece.symbol() for piece in board.piece_map().values()]
    sides = [[s.upper() for s in symbols if s.isupper() == white] for white in (True, False)]
    return "v".join("".join(sorted(side, key="KQRBNP".index)) for side in sides)


@pytest.mark.parametrize("name", ["lichess/analysed.pgn", "pgn/cutechess_chess960.pgn"])
def test_moves_agree_with_python_chess(name):
    expected = []
    with shared(name).open(encoding="utf-8") as file:
        for game in filter(None, (chess.pgn.read_game(file) for _ in range(25))):
            board, tags = game.board(), game.headers
            elos = [int(tags[t]) if t in tags else None for t in ("BlackElo", "WhiteElo")]
            for node in game.mainline():
                score = node.parent.eval() and node.parent.eval().white()
                row = {
                    "color": chess.COLOR_NAMES[board.turn],
                    "move_number": board.fullmove_number,
                    "mover_elo": elos[board.turn],
                    "opponent_elo": elos[not board.turn],
                    "material_signature": signature(board),
                    "eval_cp_before": score and score.score(),
                    "mate_before": score and score.mate(),
                    "nags": sorted(node.nags),
                }
                if "cutechess" in name:  # python-chess does not read its evaluations
                    del row["eval_cp_before"], row["mate_before"]
                board.push(node.move)
                after = {"fen_after": board.fen(), "key_after": Board(board.fen()).key()}
                expected.append(row | after | {"is_checkmate": board.is_checkmate()})
    table = scan_moves(shared(name), columns=list(expected[0])).head(len(expected)).to_arrow()
    assert table.to_pylist() == expected


def test_the_mover_comes_from_the_position():
    text = '[FEN "4k3/8/8/8/8/8/8/R3K3 b - - 0 40"] [WhiteElo "1"] [BlackElo "2"]\n'
    text += "40... Kd7 {[%eval 9]} 41. Kd2 {[%eval 0]} *"
    names = ["color", "move_number", "mover_elo", "opponent_elo", "judgement"]
    assert [
        tuple(row.values())
        for row in scan_moves(text.encode(), columns=names).to_arrow().to_pylist()
    ] == [
        ("black", 40, 2, 1, None),
        ("white", 41, 1, 2, "blunder"),
    ]


@pytest.mark.parametrize(
    ("tags", "clocks", "before", "spent"),
    [
        ('[TimeControl "60+2"]', [60, 60, 55, 62], [60, 60, 60, 60], [0, 0, 7, 0]),
        ('[TimeControl "60+1"]', [59.9, 58, 50.7], [60, 60, 59.9], [1.1, 3, 10.2]),
        (
            '[TimeControl "60"]',
            [60, 60, 75, None, 70, 1],
            [60, 60, 60, 60, 75, None],
            [0, 0, None, None, 5, None],
        ),
        (
            '[TimeControl "60"] [Site "https://lichess.org/a"]',
            [30, 60, 29],
            [30, 60, 30],
            [0, 0, 1],
        ),
        ("", [60, 60, 55], [None, None, 60], [None] * 3),
        ('[TimeControl "60"]', [None, None], [None, None], [None, None]),
    ],
)
def test_time(tags, clocks, before, spent):
    notes = ["" if c is None else f"{{[%clk 0:{c // 60:02.0f}:{c % 60:04.1f}]}}" for c in clocks]
    moves = zip(["e4", "e5", "d4", "d5", "c4", "c5"], notes, strict=False)
    text = f"{tags} {' '.join(map(' '.join, moves))} *"
    assert column(scan_moves, text, "clock_before") == before
    assert column(scan_moves, text, "time_spent") == spent


def test_nags():
    text = "1. e4!? $14 (1. d4 $2 d5?) $32 e5 2. Nf3 +- *"
    assert column(scan_moves, text, "nags") == [[5, 14, 32], [], [18]]
    assert column(scan_moves, "$7 1. e4 $1 *", "nags") == [[7, 1]]


def test_the_published_figures():
    percents = column(scan_moves, with_evals([0, 15, 100, 300, 5000, "#-3", None]), "win_percent")
    assert percents[:-1] == pytest.approx(
        [50, 51.3804, 59.1026, 75.1126, 97.5447, 2.4553], abs=1e-4
    )
    assert percents[-1] is None
    for evals, accuracies, losses in [
        ([-900, -900], [10.6641, 100], [915, 0]),
        ([-50, 15] * 5, [77.3830, 77.3830], [65, 65]),
        ([15], [None, None], [0, None]),
        ([15, None, 15, 15], [None, None], [None, None]),
        ([15, 15, 15, None], [None, None], [None, None]),
    ]:
        text, sides = with_evals(evals), ["white", "black"]
        found = [column(scan_games, text, f"{side}_accuracy")[0] for side in sides]
        assert found == pytest.approx(accuracies, abs=1e-4)
        assert [column(scan_games, text, f"{side}_acpl")[0] for side in sides] == losses
    assert column(scan_moves, with_evals([-900, -900, None, 0]), "accuracy") == pytest.approx(
        [10.6641, 100, None, None], abs=1e-4
    )


@pytest.mark.parametrize(
    ("before", "after", "judgement"),
    [
        (1, 251, "blunder"),
        (168, 261, "inaccuracy"),
        (1000, "#5", "inaccuracy"),
        (999, "#5", "mistake"),
        (701, "#5", "mistake"),
        (700, "#5", "blunder"),
        ("#-2", -1000, "inaccuracy"),
        ("#-2", -701, "mistake"),
        ("#-2", -700, "blunder"),
        ("#-2", "#4", "blunder"),
        ("#-2", "#-9", None),
        ("#-1", "#0", None),
        ("#9", "#1", None),
        ("#9", 0, None),
        (0, "#-3", None),
    ],
)
def test_judgements_of_blacks_move(before, after, judgement):
    assert column(scan_moves, with_evals([before, after]), "judgement")[1] == judgement


@pytest.mark.parametrize("name", ["api_example", "mobile_example"])
def test_lichesss_accuracy_and_phases(name):
    game = json.loads(shared(f"lichess/{name}.json").read_text())
    for side, player in game["players"].items():
        for measure in ("accuracy", "acpl"):
            [found] = column(scan_games, as_pgn(game), f"{side}_{measure}")
            assert round(found) == player["analysis"][measure]
    phases = column(scan_moves, as_pgn(game), "phase")
    middle, end = game["division"]["middle"], game["division"]["end"]
    assert phases == ["opening"] * middle + ["middlegame"] * (end - middle) + ["endgame"] * (
        len(phases) - end
    )


def test_lichesss_losses_and_judgements():
    games = [
        json.loads(line) for line in shared("lichess/analysed.ndjson").read_text().splitlines()
    ]
    path = shared("lichess/analysed.pgn")
    rows = scan_games(path, columns=["white_acpl", "black_acpl"]).to_arrow().to_pylist()
    assert rows == [
        {f"{side}_acpl": player["analysis"]["acpl"] for side, player in game["players"].items()}
        for game in games
    ]
    judged = 0
    for row in scan_moves(path, columns=["game", "ply", "judgement"]).to_arrow().to_pylist():
        [note] = games[row["game"] - 1]["analysis"][row["ply"] - 1 : row["ply"]] or [{}]
        # Lichess judges no move that its engine would have played too.
        if "best" in note:
            assert row["judgement"] == (note.get("judgment", {}).get("name", "").lower() or None)
            judged += 1
    assert judged > 1700


def test_columns_from_tags():
    text = """[Date "1999.??.??"] [WhiteRatingDiff "+7"] [BlackRatingDiff "-12"]
[TimeControl "180+2"] *
    [UTCDate "2024.12.31"] [UTCTime "23:59:58"] [WhiteRatingDiff "?"] [TimeControl "-"] *
    [Date "2025.01.01"] [UTCTime "12:00:00"] *
    [UTCDate "1969.12.31"] [UTCTime "24:00:00"] *"""
    late = datetime.datetime(2024, 12, 31, 23, 59, 58, tzinfo=datetime.UTC)
    assert column(scan_games, text, "year") == [1999, 2024, 2025, 1969]
    assert column(scan_games, text, "datetime") == [None, late, None, None]
    assert column(scan_games, text, "speed") == ["blitz", "correspondence", None, None]
    assert column(scan_games, text, "white_rating_diff") == [7, None, None, None]
    assert column(scan_games, text, "black_rating_diff") == [-12, None, None, None]


def test_columns_agree_with_the_game():
    path = shared("pgn/annotated_informant_d00.pgn")
    rows = scan_games(path, columns=["game", "text", "notices", "sans"]).to_arrow().to_pylist()
    for row, game in zip(rows, read_games(path), strict=True):
        sans = [game.board(ply).san(move) for ply, move in enumerate(game.moves)]
        assert row == {
            "game": game.id,
            "text": game.text,
            "notices": list(game.notices),
            "sans": sans,
        }
    [notices] = column(scan_games, '[Result "1-0"]\n1. e4 0-1', "notices")
    assert notices == ["game 1, line 2: '0-1' contradicts the Result tag, which is kept"]


def documented_hash(board, moves):
    def mix(z):
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return z ^ z >> 31

    value = board.key()
    for move in moves:
        value = mix((value + int.from_bytes(move.encode(), "little")) % 2**64)
    return value


def test_the_hash_of_moves():
    text = """[A "1"] 1. e4 {a} e5 (1... c5) 1-0 [B "2"] e2e4 e7e5 * 1. e4 * [FEN "?"] *
    [FEN "4k3/P7/8/8/8/8/8/4K3 w - - 0 1"] 1. a8=N *"""
    both = documented_hash(Board(), ["e2e4", "e7e5"])
    assert column(scan_games, text, "moves_hash") == [
        both,
        both,
        documented_hash(Board(), ["e2e4"]),
        None,
        documented_hash(Board("4k3/P7/8/8/8/8/8/4K3 w - - 0 1"), ["a7a8n"]),
    ]


def test_types_in_pandas_do_not_depend_on_the_rows():
    with pytest.raises(ValueError, match="It has: ") as caught:
        scan_moves(b"", columns="?")
    names = str(caught.value).split("It has: ")[1].split(", ")[:-1]
    sources = [b"", b"1. e4 *", shared("lichess/analysed.pgn")]
    frames = [scan_moves(source, columns=names).head(99).to_pandas() for source in sources]
    assert len(names) == len({*names}) > 60
    assert frames[0].dtypes.equals(frames[1].dtypes) and frames[0].dtypes.equals(frames[2].dtypes)
    assert (frames[2]["moves_hash"].dtype, frames[2]["key_after"].dtype) == ("UInt64", "UInt64")
