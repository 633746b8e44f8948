"""The built-in engine: what it finds in any rules, and that it is an engine like any other."""

import random
import threading

import pytest
from pieceworks import Board, Move, PieceKind, Rules, Strategy
from pieceworks.engine import Engine, EngineError, EnginePool, match
from pieceworks.pgn import parse_games, read_games
from support import cli, shared, stops_on_ctrl_c

VARIANTS = """chess crazyhouse atomic antichess horde kingofthehill threecheck racingkings gardner
losalamos shatranj capablanca gothic grand makruk extinction xiangqi minixiangqi""".split()  # noqa: SIM905
BACK_RANK = "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 1"
CAMEL = PieceKind("camel", "n", Strategy.from_betza("CW"))
DESIGNS = {
    "breakthrough": Rules(goal="last rank", goal_pieces="*"),
    "camels": Rules(CAMEL, stalemate="loss", drops=True),
}


@pytest.fixture
def engine():
    with Engine() as engine:
        yield engine


def wanderer(board):
    return random.Random(board.key() + board.ply()).choice(board.legal_moves)


@pytest.mark.parametrize("name", [*VARIANTS, "breakthrough", "camels"])
def test_it_beats_random_play_in_any_rules(engine, name):
    result = match(engine, wanderer, 2, rules=DESIGNS.get(name, name), nodes=1000, threads=1)
    assert result.wins == 2


def test_a_deeper_search_is_stronger(engine):
    result = match((engine, {"nodes": 1600}), (engine, {"nodes": 100}), 10, resign=True, threads=1)
    assert result.wins >= 8


def test_scores_are_from_whites_side(engine):
    board = Board(BACK_RANK)
    found = engine.analyse(board, depth=5)
    assert (found.eval.mate, board.variation_san(found.pv)) == (2, "1. Re8+ Rxe8 2. Rxe8#")
    assert engine.analyse(board.mirror(), depth=5).eval.mate == -2
    assert engine.analyse(board.after("Re8+"), depth=5).eval.mate == 1
    assert engine.analyse("4k3/pppq4/8/8/8/8/PPP5/4K3 w", depth=4).eval.cp < -700


@pytest.mark.parametrize("name", VARIANTS)
def test_its_lines_are_legal_and_its_mates_are_real(engine, name):
    board = Board(rules=name)
    while not board.is_game_over() and board.ply() < 60:
        found = engine.analyse(board, nodes=200, multipv=2)
        for line in found.lines:
            board.variation_san(line.pv)
        moves = (found.eval.mate or 0) * (1 if board.turn else -1)
        assert not 0 < moves <= 2 or board.find_mate(moves), board.fen()
        board.push(wanderer(board))


def test_tactics(engine):
    lines = shared("epd/wac.epd").read_text().splitlines()[:30]
    tasks = map(Board.from_epd, lines)
    assert sum(engine.play(board, nodes=15_000) in told["bm"] for board, told in tasks) >= 22


def test_it_mates_a_lone_king(engine):
    result = match(engine, engine, 1, openings="8/8/8/4k3/8/8/8/R3K3 w", nodes=5000)
    assert result.terminations == {"checkmate": 1}


def test_it_knows_the_history(engine):
    board = Board("6k1/8/8/8/8/8/q7/6NK w")
    for move in "Nf3 Kh8 Ng1 Kg8 Nf3 Kh8 Ng1 Kg8".split()[:7]:  # noqa: SIM905
        board.push(move)
    assert engine.analyse(board, depth=4, moves="Kg8").eval.cp == 0
    assert (
        engine.analyse(board.fen(), depth=4, moves="Kg8").eval
        < engine.analyse(Board(), depth=1).eval
    )


def test_perpetual_check_loses_in_xiangqi(engine):
    board = Board("3k5/9/R8/9/9/9/9/9/9/4K4 w", rules="xiangqi")
    for move in ["a8a10", "d10d9", "a10a9", "d9d10", "a9a10", "d10d9", "a10a9", "d9d10"]:
        board.push(move)
    assert board.after("a9a10").outcome().winner is not None
    assert engine.analyse(board, depth=3, moves="a9a10").eval.mate < 0
    assert engine.play(board, depth=3) != Move("a9", "a10")


def test_a_kind_with_no_value_is_judged_by_its_moves(engine):
    kinds = [
        PieceKind(name, name[0], Strategy.from_betza(b)) for name, b in [("a", "QN"), ("f", "F")]
    ]
    board = Board("k7/pp6/8/2a1f3/3P4/8/7P/7K w", rules=Rules(*kinds))
    assert engine.play(board, depth=1) == Move("d4", "c5")


@pytest.mark.parametrize("limit", [{"depth": 6}, {"nodes": 3000}])
def test_it_repeats_itself(engine, limit):
    first = engine.analyse(Board(), **limit)
    engine.analyse(Board().after("e4"), seconds=0.02)
    assert first == engine.analyse(Board(), **limit) == Engine().analyse(Board(), **limit)
    assert getattr(first, *limit) == next(iter(limit.values()))


def test_any_limit_gives_a_move(engine):
    for limit in [{"nodes": 1}, {"seconds": 1e-9}, {"white_clock": 1e-3, "black_clock": 1}]:
        assert Board().is_legal(engine.play(Board(), **limit))
    crowded = Board("k7/8/qqqqqqqq/qqqqqqqq/QQQQQQQQ/QQQQQQQQ/8/K7 w", validate=False)
    assert engine.analyse(crowded, nodes=5000).nodes <= 5000
    assert engine.play("8/8/8/8/8/8/8/K6k w", depth=3) is not None
    with pytest.raises(EngineError, match="no move to play"):
        engine.play("k7/8/1Q6/8/8/8/8/K7 b", depth=1)


def test_several_lines_and_chosen_moves(engine):
    found = engine.analyse(Board(), depth=4, multipv=50)
    scores = [line.eval for line in found.lines]
    assert len({line.pv[0] for line in found.lines}) == 20 and scores == sorted(scores)[::-1]
    chosen = engine.analyse(Board(), depth=3, multipv=5, moves=["a3", "h4"])
    assert {str(line.pv[0]) for line in chosen.lines} == {"a2a3", "h2h4"}


def test_streams(engine):
    assert [found.depth for found in engine.stream(Board(), depth=5)] == [1, 2, 3, 4, 5]
    depths = []
    for found in engine.stream(Board()):
        engine.play(BACK_RANK, depth=2)
        if len(depths := [*depths, found.depth]) == 4:
            break
    assert depths == [1, 2, 3, 4]


def test_options(engine):
    assert (engine.name, list(engine.options)[:3]) == (
        "pieceworks",
        ["Hash", "Clear Hash", "Skill"],
    )
    engine.configure({"hash": 1, "Clear Hash": None})
    engine.new_game()
    for options in [{"Hash": 0}, {"Hash": 4097}, {"Skill": 21}, {"Threads": 2}]:
        with pytest.raises(EngineError, match=next(iter(options))):
            Engine(options=options)


def test_skill():
    weak, fair = (Engine(options={"Skill": skill}) for skill in (0, 10))
    assert match(fair, weak, 8, depth=3, resign=True, threads=1).wins >= 7
    # As a beginner does, it leaves pieces to be taken.
    games = match(weak, weak, 12, depth=9, max_plies=40, threads=1).games[::2]
    gifts = [game.board(n).see(move) <= -2 for game in games for n, move in enumerate(game.moves)]
    assert sum(gifts) > len(gifts) / 30


def test_pools_and_reviews():
    with EnginePool(size=2) as pool:
        table = pool.analyse([Board(BACK_RANK), Board(rules="xiangqi")], depth=4).to_arrow()
        (game,) = pool.annotate(parse_games("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0"), depth=4)
    assert (table["mate"].to_pylist(), table["depth"].to_pylist()) == ([2, None], [4, 4])
    assert game.nags[5] == [4]


def test_it_lets_go_of_the_gil_and_can_be_closed_from_another_thread(engine):
    stream = engine.stream(Board(), depth=99)
    next(stream)
    closer = threading.Timer(0.05, engine.close)
    closer.start()
    with pytest.raises(EngineError, match="closed"):
        engine.analyse(Board(), depth=99)
    closer.join()


@pytest.mark.parametrize(
    "call",
    ["Engine().play(Board(), depth=99)", "Board().find_mate(9)", "piece_value('n', games=10**5)"],
)
def test_ctrl_c(call):
    setup = "from pieceworks import Board; from pieceworks.engine import Engine, piece_value"
    assert stops_on_ctrl_c(setup, call)


def test_after_ctrl_c_it_has_a_move_and_is_usable(engine):
    def interrupt():
        if engine._dialogue.search is not None:
            raise KeyboardInterrupt

    engine._check = interrupt
    with pytest.raises(KeyboardInterrupt) as caught:
        engine.play(Board(), depth=99)
    del engine._check
    assert Board().is_legal(caught.value.partial) and engine.analyse(Board(), depth=2).depth == 2


def test_the_commands(tmp_path):
    (tmp_path / "in.pgn").write_text('[Variant "Atomic"]\n\n1. Nf3 a6 2. Ne5 a5 *\n')
    done = cli("analyse", "in.pgn", "out.pgn", "--engine", "builtin", "--depth", "4", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert next(read_games(tmp_path / "out.pgn", rules="all")).evals[-1].mate == 1
    flags = (
        "--limit-a nodes=800 --limit-b nodes=20 --sprt 0 200 --resign --draw 5 --rules losalamos"
    )
    done = cli("match", "builtin", "builtin", *flags.split())
    assert done.stdout.splitlines()[-1].endswith(", H1"), done.stderr


def test_two_knights_are_no_win():
    engine = Engine("builtin")
    knights, rook = (f"8/8/8/4k3/8/8/8/{pieces} w" for pieces in ("KNN5", "KR6"))
    assert (
        engine.analyse(knights, depth=4).eval.cp < 50 < 400 < engine.analyse(rook, depth=4).eval.cp
    )
    archbishops = Board("10/10/10/4k5/10/10/10/KAA7 w", rules="capablanca")
    assert engine.analyse(archbishops, depth=2).eval.cp > 400
