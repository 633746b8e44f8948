"""`Engine` with real engines, beside python-chess."""

import random
from concurrent.futures import ThreadPoolExecutor

import chess.engine
import pieceworks as pw
import pytest
from engine_support import PATIENCE, installed, scripted
from pieceworks import Board, Move
from pieceworks.engine import Engine, EngineError
from support import GOLDEN, python, random_game, unpickle

import chess

# Debian's Fairy-Stockfish has no atomic.
VARIANTS = """crazyhouse antichess horde kingofthehill threecheck racingkings gardner losalamos
shatranj chess"""
MATE_IN_ONE = "6k1/5ppp/8/8/8/8/r4PPP/6K1 b - - 0 1"


@pytest.fixture(scope="module")
def engine():
    with Engine(installed("stockfish"), options={"hash": 1}) as engine:
        yield engine


@pytest.fixture(scope="module")
def fairy():
    with Engine(installed("fairy-stockfish"), options={"Hash": 1}) as engine:
        yield engine


def test_analyses_and_options_are_those_that_python_chess_gets(engine):
    with chess.engine.SimpleEngine.popen_uci(installed("stockfish")) as peer:
        peer.configure({"Hash": 1, "UCI_ShowWDL": True})
        assert engine.name == peer.id["name"]
        declared = {n: (o.type, o.min, o.max, tuple(o.var)) for n, o in peer.options.items()}
        assert {n: (o.type, o.min, o.max, o.choices) for n, o in engine.options.items()} == declared
        for start in (Board(), Board.from_chess960_pos(77)):
            for board, _ in random_game(start, random.Random(1), 30):
                engine.new_game()
                found, limit = (
                    engine.analyse(board, depth=4, multipv=3),
                    chess.engine.Limit(depth=4),
                )
                expected = peer.analyse(board.to_python_chess(), limit, multipv=3, game=object())
                for line, info in zip(found.lines, expected, strict=True):
                    score = info["score"].white()
                    assert line.eval == (score.score(), score.mate())
                    assert list(map(str, line.pv)) == list(map(str, info["pv"]))
                    assert (line.depth, line.nodes) == (info["depth"], info["nodes"])
                    wdl = info["wdl"].white()
                    assert line.wdl == (wdl.wins, wdl.draws, wdl.losses)
                assert (found.eval, found.pv) == (found.lines[0].eval, found.lines[0].pv)


def test_mates_and_finished_games(engine):
    found = engine.analyse(MATE_IN_ONE, depth=5)
    assert (found.eval, found.pv, found.wdl) == ((None, -1), [Move("a2", "a1")], (0, 0, 1000))
    mated = engine.analyse(over := Board(MATE_IN_ONE).after("Ra1#"), depth=5)
    assert (mated.eval, mated.pv, mated.wdl) == ((None, 0), [], (0, 0, 1000))
    assert engine.analyse("k7/2Q5/1K6/8/8/8/8/8 b - - 0 1", depth=5).eval == (0, None)
    assert mated.eval.winner is pw.Color.BLACK and mated.eval < found.eval
    assert list(engine.stream(over)) == [mated]
    with pytest.raises(EngineError, match="game is over"):
        engine.play(over, depth=1)


def test_the_engine_sees_repetitions(engine):
    board = Board("6k1/8/8/8/8/8/8/Q3K3 b - - 0 1")
    for move in ["Kh7", "Qa2", "Kh6", "Qa1", "Kh7", "Qa2", "Kh6", "Qa1"]:
        board.push(move)
    assert abs(engine.analyse(board, depth=6).eval.cp) < 5
    engine.new_game()
    assert engine.analyse(board.fen(), depth=6).wdl[0] > 900
    assert engine.analyse(board.after(Move.null()), depth=2).pv


def test_limits_moves_and_clocks(engine):
    lines = engine.analyse(Board(), moves=iter(["a3", "h2h4", "a3"]), multipv=5, depth=3).lines
    assert sorted(str(line.pv[0]) for line in lines) == ["a2a3", "h2h4"]
    for nodes in (1, 3000, 7000, 20_000):
        lines = engine.analyse(Board(), nodes=nodes, multipv=4).lines
        assert len({line.pv[0] for line in lines}) == 4
    assert engine.analyse(Board(), seconds=0.0001).pv
    # With a mate in one it has gone as deep as it can long before its time is up.
    mate = engine.play(MATE_IN_ONE, white_clock=0.5, black_clock=600, black_inc=0)
    assert mate == Move("a2", "a1")
    with pytest.raises(pw.MoveError):
        engine.analyse(Board(), moves=["e5"], depth=1)


def test_threads_take_turns(engine):
    def depths(depth):
        if depth % 2:
            return [analysis.depth for analysis in engine.stream(Board(), depth=depth)][-1]
        return engine.analyse(Board().after("e4"), depth=depth).depth

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(depths, [9, 8, 7, 6] * 4)) == [9, 8, 7, 6] * 4


def test_streams(engine):
    board = Board()
    stream = engine.stream(board, depth=6)
    board.push("e4")
    found = list(stream)
    assert [analysis.depth for analysis in found] == [1, 2, 3, 4, 5, 6]
    assert all(Board().is_legal(analysis.pv[0]) for analysis in found)
    kept, depths = engine.stream(Board()), []
    for analysis in kept:
        assert engine.play(MATE_IN_ONE, depth=2) == Move("a2", "a1")
        if len(depths := [*depths, analysis.depth]) == 5:
            break
    assert depths == [1, 2, 3, 4, 5] and next(kept).depth == 6
    assert engine.analyse(board, depth=3).depth == 3


@pytest.mark.parametrize(
    ("call", "partial"),
    [
        ("engine.analyse(Board(), depth=99)", "Analysis"),
        ("engine.play(Board(), depth=99)", "Move"),
        ("list(engine.stream(Board()))", "Analysis"),
        ("engine.analyse([Board()] * 9, depth=99)", "Analyses"),
        ("list(engine.annotate(b'1. e4 e5 *', depth=99))", "list"),
        ("match(engine, engine, 4, depth=99)", "MatchResult"),
    ],
)
def test_ctrl_c_stops_the_search_and_leaves_the_engine_usable(call, partial):
    is_pool = "annotate" in call or "* 9" in call
    script = f"""
import os, signal, threading, time
from pieceworks import Board
from pieceworks.engine import _dialogue as dialogue
from pieceworks.engine import *
dialogue._STOP_SECONDS = {PATIENCE}
searching, begin = threading.Event(), dialogue.Dialogue.begin
dialogue.Dialogue.begin = lambda *args: (begin(*args), searching.set())
signal.signal(signal.SIGINT, signal.default_int_handler)
engine = {"EnginePool" if is_pool else "Engine"}({installed("stockfish")!r})
def ids():
    return [one._dialogue._process._child.pid for one in getattr(engine, "_engines", [engine])]
before = ids()
def interrupt():
    searching.wait()
    time.sleep(0.1)
    os.killpg(0, signal.SIGINT)  # to the whole group, as a terminal and Jupyter send it
threading.Thread(target=interrupt, daemon=True).start()
try:
    {call}
except KeyboardInterrupt as error:
    print(type(error.partial).__name__)
    if {is_pool}:
        print(*engine.analyse([{MATE_IN_ONE!r}], depth=2).to_arrow()["best"], ids() == before)
    else:
        print(engine.play({MATE_IN_ONE!r}, depth=2), ids() == before)
"""
    done = python("-c", script, start_new_session=True)
    assert (done.stdout, done.stderr) == (f"{partial}\na2a1 True\n", "")


def test_ctrl_c_at_any_instant_leaves_no_stale_answer():
    script = f"""
import random, signal, time
from pieceworks import Board
from pieceworks.engine import Engine
signal.signal(signal.SIGALRM, signal.default_int_handler)
engine = Engine({installed("stockfish")!r})
for _ in range(40):
    try:
        signal.setitimer(signal.ITIMER_REAL, random.uniform(0.0001, 0.002))
        while signal.getitimer(signal.ITIMER_REAL)[0]:
            engine.analyse(Board(), depth=1), list(engine.stream(Board(), depth=2))
        time.sleep(0.01)
    except KeyboardInterrupt:
        pass
    assert str(engine.play({MATE_IN_ONE!r}, depth=1)) == "a2a1"
"""
    done = python("-c", script)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", VARIANTS.split())
def test_variants_are_set_by_the_board(fairy, name):
    board = Board(rules=name)
    while not board.is_game_over() and board.ply() < 80:
        assert fairy.analyse(board.copy(stack=False), depth=1).pv
        board.push(fairy.play(board, depth=2))
    assert board.ply() > 10


def test_the_variant_is_really_in_force(fairy):
    fen = "k7/8/8/8/8/4K3/8/r7 w - - 0 1"
    assert fairy.analyse(Board(fen, rules="kingofthehill"), depth=4).eval == (None, 1)
    assert fairy.analyse(Board(fen), depth=4).wdl is None
    assert fairy.analyse(Board(fen), depth=4).eval != (None, 1)


def test_rules_that_the_engine_lacks(engine, fairy):
    camel = pw.PieceKind("camel", "n", pw.Strategy.from_betza("C"))
    for one, rules in [(engine, "horde"), (engine, pw.Rules(camel)), (fairy, pw.Rules(camel))]:
        with pytest.raises(EngineError, match=r"does not play|rules of your own"):
            one.analyse(Board(rules=rules), depth=1)
        assert one.analyse(Board(), depth=1).pv


def test_rules_of_ones_own_go_by_their_name(tmp_path):
    (path := tmp_path / "variants.ini").write_text("[modest:chess]\npromotionPieceTypes = r\n")
    board = Board("7k/P7/8/8/8/8/8/K7 w - - 0 1", rules=pw.Rules(promotions="r", name="modest"))
    with Engine(installed("fairy-stockfish"), options={"VariantPath": path}) as engine:
        assert engine.play(board, depth=4) == Move("a7", "a8", "r")


def test_castling_in_chess960(engine):
    board = Board("1k6/8/8/8/8/8/8/5KR1 w G - 0 1")
    assert engine.analyse(board, moves=["O-O"], depth=2).pv[0] == Move("f1", "g1")
    board = Board("1k6/8/8/8/8/8/8/4K2R w K - 0 1")
    assert engine.analyse(board, moves=["O-O"], depth=2).pv[0] == Move("e1", "g1")


def test_stored_values_open():
    analysis, option, table, result = unpickle((GOLDEN / "engine_v1.txt").read_text())
    assert (analysis.eval, analysis.lines[0].pv) == ((10, None), [Move("e2", "e4")])
    assert repr(analysis) == "<Analysis +0.10 at depth 1: e2e4>"
    assert option == ("Hash", "spin", 16, 1, 64, ())
    assert table.to_arrow().to_pylist() == [
        {"eval_cp": 10, "mate": None, "best": "e2e4", "pv": ["e2e4"], "depth": 1, "error": None}
    ]
    assert (result.draws, result.elo, len(result.games[1].moves)) == (2, 0, 1)


def test_pickles_name_public_paths_whatever_was_imported_first():
    script = f"""
import pickle, pickletools
from pieceworks.engine import *
first = lambda board: board.legal_moves[0]
with Engine({scripted()!r}) as engine, EnginePool({scripted()!r}, 1) as pool:
    result = match(first, first, 2, max_plies=2)
    values = [result, result.games[0], engine.options["Hash"], EngineError("x"), Engine, EnginePool]
    values += [engine.analyse({Board().fen()!r}, depth=1), pool.analyse([], depth=1)]
for _, argument, _ in pickletools.genops(pickle.dumps(values)):
    if str(argument).startswith("pieceworks"):
        print(argument)
"""
    done = python("-c", script)
    assert set(done.stdout.split()) == {"pieceworks", "pieceworks.engine", "pieceworks.pgn"}


def test_the_word_type_in_the_name_or_the_default_of_an_option():
    greeting = [
        "option name Book type type string default any type of file",
        "option name Net type filename default a.nnue",
        "uciok",
    ]
    with Engine(scripted(uci=greeting)) as engine:
        declared = {name: (option.type, option.default) for name, option in engine.options.items()}
    assert declared == {"Book type": ("string", "any type of file"), "Net": ("string", "a.nnue")}


def test_an_empty_option_is_no_file_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Engine(installed("stockfish"), options={"Debug Log File": ""}).close()
    assert list(tmp_path.iterdir()) == []
