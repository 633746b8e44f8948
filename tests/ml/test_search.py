"""`Search`, against brute force and a plain PUCT in Python."""

import csv
import json
import math
import pickle
import random

import numpy as np
import pytest
from ml_support import (
    EVERY_RULES,
    KIWIPETE,
    opinionated,
    played,
    same,
    uniform,
    variant_boards,
    wins_within,
)
from pieceworks import ActionError, Board, PieceworksError
from pieceworks.ml import Search, SearchResult, action_to_move, encode, move_to_action
from support import needed, random_game, shared, stops_on_ctrl_c

FOOLS_MATE = played("f3 e5 g4 Qh4")
STALEMATE = Board("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1")


def plain_puct(board, simulations, c_puct):
    """The manual's rule, for trees in which no game ends."""

    def visit(node, board):
        if "children" not in node:
            planes, mask = encode([board], planes="lc0")
            logits, (value,) = opinionated(planes, mask)
            legal = [move_to_action(board, move) for move in board.legal_moves]
            weights = np.exp(logits[0, legal] + np.array(legal) / 1e3)
            priors = zip(legal, weights / weights.sum(), strict=True)
            node["children"] = {a: {"prior": p, "visits": 0, "sum": 0.0} for a, p in priors}
        else:

            def score(action):
                child = node["children"][action]
                known = (
                    (-child["sum"], child["visits"])
                    if child["visits"]
                    else (node["sum"], node["visits"])
                )
                bonus = c_puct * child["prior"] * math.sqrt(node["visits"]) / (1 + child["visits"])
                return known[0] / known[1] + bonus

            action = max(node["children"], key=score)
            value = -visit(node["children"][action], board.after(action_to_move(board, action)))
        node["visits"] += 1
        node["sum"] += value
        return value

    root = {"visits": 0, "sum": 0.0}
    for _ in range(simulations + 1):
        visit(root, board)
    visits = {a: child["visits"] for a, child in root["children"].items() if child["visits"]}
    return visits, root["sum"] / root["visits"]


def test_visits_and_values_are_those_of_plain_puct():
    def without_ties(planes, mask):
        logits, values = opinionated(planes, mask)
        return logits + np.arange(1858) / 1e3, values[:, None]

    boards = [Board(), played("d4 d5 Nf3"), played("Nf3 Nf6 g3 g6 Bg2 Bg7")]
    result = Search(boards, planes="lc0", c_puct=2.5).run(without_ties, 150)
    assert isinstance(result, SearchResult)
    assert [array.dtype for array in result] == [np.int32, np.float32, np.int64]
    for board, visits, value, action in zip(boards, *result, strict=True):
        expected, mean = plain_puct(board, 150, 2.5)
        assert {int(a): visits[a] for a in np.flatnonzero(visits)} == expected
        assert value == pytest.approx(mean, abs=1e-5) and action == visits.argmax()


def test_it_solves_lichess_mates_in_one_and_two_knowing_nothing():
    with shared("tables/lichess_puzzles_2026.csv").open(encoding="utf-8") as file:
        puzzles = list(csv.DictReader(file))
    for moves, simulations in [(1, 1), (2, 2000)]:
        chosen = [row for row in puzzles if f"mateIn{moves}" in row["Themes"].split()][:40]
        boards = [Board(row["FEN"]).after(row["Moves"].split()[0]) for row in chosen]
        result = Search(boards).run(uniform, simulations)
        assert len(boards) >= 10 and (result.values == 1).all()
        for board, action in zip(boards, result.actions, strict=True):
            assert action_to_move(board, action) in wins_within(board, moves), board.fen()


@pytest.mark.parametrize("rules", EVERY_RULES, ids=lambda rules: rules.name)
def test_in_any_rules_it_plays_to_the_end_and_misses_no_win(rules):
    boards = variant_boards(rules, games=4)
    nearly_won = [b for b in boards if not b.is_game_over() and wins_within(b, 1)]
    search = Search(boards[::25] + nearly_won[:2], noise=0.25)
    won = 0
    for _ in range(60):
        result = search.run(uniform, 6)
        for i, (value, action) in enumerate(zip(result.values, result.actions, strict=True)):
            board = search.board(i)
            assert (action == -1) == board.is_game_over()
            if action == -1:
                winner = board.outcome().winner
                assert value == (0 if winner is None else 1 if winner == board.turn else -1)
                won += winner is not None
            elif wins_within(board, 1):
                assert value == 1
        search.advance(result.actions)
    assert won or rules.name in ("chess", "racingkings", "shatranj", "horde")


def test_a_lost_position_is_known_to_be_lost():
    result = Search(["7k/8/5K2/8/8/8/8/6R1 b - - 0 1", "k7/8/1K6/8/8/8/8/7R b - - 0 1"]).run(
        uniform, 99
    )
    assert result.values[1] == -1 < result.values[0]


def test_games_that_are_over():
    search = Search([FOOLS_MATE, STALEMATE, Board()])
    sizes = []
    result = search.run(lambda planes, mask: (sizes.append(len(mask)), uniform(planes, mask))[1], 5)
    assert sizes == [1] * 6 and result.visits.sum(axis=1).tolist() == [0, 0, 5]
    assert (result.values[:2].tolist(), result.actions[:2].tolist()) == ([-1, 0], [-1, -1])
    search.advance(result.actions)
    assert [search.board(i).ply() for i in (0, -1)] == [4, 1]
    assert Search([]).run(uniform, 5).visits.shape == (0, 1858)


def gloomy_for_black(planes, mask):
    return uniform(planes, mask)[0], 0.9 - 1.8 * planes[:, 17, 0, 0]


def test_the_worse_side_heads_for_a_third_repetition_or_the_fiftieth_move():
    board = played("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1")
    search = Search([board, board.copy(stack=False), "4k3/7p/8/8/8/8/R7/R3K3 b - - 99 80"])
    result = search.run(gloomy_for_black, 300)
    assert result.actions[0] == move_to_action(board, "Ng8") and result.values[0] > -0.3
    assert result.values[1] < -0.8 and result.values[2] > -0.3
    # Nobody has claimed the draw, so the game can be searched on.
    search.advance(result.actions)
    assert search.run(gloomy_for_black, 10).visits.sum(axis=1)[[0, 2]].tolist() == [10, 10]


@pytest.mark.parametrize("planes", ["pgx", "lc0"])
def test_leaves_are_shown_with_their_history(planes):
    board, seen = played("Nf3 Nf6 Ng1 Ng8"), []
    search = Search([board], planes=planes, actions="pgx")
    search.run(lambda *arrays: (seen.append(arrays), uniform(*arrays))[1], 20)
    boards = [board, *map(board.after, board.legal_moves)]
    expected = zip(*encode(boards, planes=planes, actions="pgx"), strict=True)
    as_bytes = lambda pairs: sorted(a.tobytes() + b.tobytes() for a, b in pairs)  # noqa: E731
    assert as_bytes(seen) == as_bytes(expected)


def test_runs_add_up_and_subtrees_are_kept():
    whole, parts = Search([KIWIPETE]), Search([KIWIPETE])
    result = whole.run(opinionated, 200)
    parts.run(opinionated, 77)
    assert same(parts.run(opinionated, 123), result)
    whole.advance(result.actions)
    kept = whole.run(opinionated, 0)
    assert kept.visits.sum() == result.visits.max() - 1 > 10
    # What was kept is what a new search of that position finds.
    assert same(kept, Search([whole.board(0)]).run(opinionated, kept.visits.sum()))


def test_a_seed_gives_one_result_on_any_threads():
    boards = [board.copy() for board, _ in random_game(Board(), random.Random(1), 70)]

    def results(**options):
        search = Search(boards, **options)
        search.advance(search.run(uniform, 30).actions)
        return search.run(uniform, 30)

    first = results(noise=0.5, seed=4, threads=1)
    assert same(first, results(noise=0.5, seed=4, threads=3))
    assert not same(first, results(noise=0.5, seed=5))
    assert same(results(seed=4), results(seed=5))
    twins = Search([Board()] * 2, noise=0.25).run(uniform, 100).visits
    assert not np.array_equal(*twins)


def spoiled(logit=0.0, value=0.0, at=slice(None)):
    def evaluate(planes, mask):
        logits, values = uniform(planes, mask)
        logits[-1, at], values[-1] = logit, value
        return logits, values

    return evaluate


@pytest.mark.parametrize(
    ("bad", "error", "words"),
    [
        (spoiled(logit=np.nan, at=7), PieceworksError, "row 1: the logit of action 7 is NaN"),
        (spoiled(logit=np.nan, at=-1), PieceworksError, "action 1857 is NaN"),
        (spoiled(logit=np.inf), PieceworksError, "row 1: .* is inf"),
        (spoiled(logit=-np.inf), PieceworksError, "row 1: .* is -inf"),
        (spoiled(value=np.nan), PieceworksError, "row 1: the value is NaN"),
        (spoiled(value=np.inf), PieceworksError, "row 1: the value is inf"),
        (lambda p, m: (m[:, 1:], [0, 0]), PieceworksError, r"\(2, 1858\), not \(2, 1857\)"),
        (lambda p, m: (m, 0.0), PieceworksError, r"values of shape \(2,\), not \(\)"),
        (lambda p, m: m, TypeError, "pair"),
        (lambda p, m: None, TypeError, "pair"),
        (lambda p, m: 1 / 0, ZeroDivisionError, "zero"),
    ],
)
def test_a_bad_evaluation_costs_only_its_own_round(bad, error, words):
    search, calls = Search([Board(), KIWIPETE], noise=0.3), iter([opinionated] * 11 + [bad])
    with pytest.raises(error, match=words):
        search.run(lambda *arrays: next(calls)(*arrays), 50)
    expected = Search([Board(), KIWIPETE], noise=0.3).run(opinionated, 50)
    assert same(search.run(opinionated, 40), expected)


def test_logits_may_be_masked_and_of_any_type():
    def evaluate(planes, mask):
        logits, values = opinionated(planes, mask)
        return np.asfortranarray(np.where(mask, logits, -np.inf)), values.tolist()

    results = (Search([Board()] * 2).run(how, 30) for how in (evaluate, opinionated))
    assert same(*results)


@pytest.mark.parametrize("rows", [slice(None), slice(None, None, -1)])
@pytest.mark.parametrize("step", [1, 2])
def test_logits_and_values_may_be_slices_of_one_output(rows, step):
    def evaluate(planes, mask):
        logits, values = opinionated(planes, mask)
        outputs = np.full((len(mask), step * mask.shape[1] + 1), np.nan, np.float32)[rows]
        outputs[:, :-1:step], outputs[:, -1] = logits, values
        return outputs[:, :-1:step], outputs[:, -1:]

    boards = [Board(), Board().after("e4"), Board().after("d4")]
    assert same(*(Search(boards).run(how, 30) for how in (evaluate, opinionated)))


def test_a_full_tree_is_still_searched():
    search = Search([Board(), KIWIPETE], max_bytes=2 * 32 * 500)
    for _ in range(2):
        before = search.run(opinionated, 0).visits.sum(axis=1)
        result = search.run(opinionated, 400)
        assert (result.visits.sum(axis=1) - before).tolist() == [400, 400]
        assert all(
            400 < len(tree["nodes"]) <= 500 for tree in json.loads(search.__reduce__()[1][-1])
        )
        search.advance(result.actions)
    assert Search([Board()], max_bytes=1).run(uniform, 40).visits.sum() == 40


def test_an_illegal_action_advances_nothing():
    search = Search([Board(), Board()])
    for action in (0, -1, 9999):
        with pytest.raises(ActionError, match=f"board 1: action {action}") as caught:
            search.advance([322, action])
        assert caught.value.index == 1 and search.board(0) == Board()
    search.advance([322, 0], active=[True, False])
    assert (search.board(0), search.board(1), len(search)) == (played("e4"), Board(), 2)


def test_a_pickled_search_carries_on_exactly():
    boards = [KIWIPETE, played("f3 e5 g4"), FOOLS_MATE, "k7/8/2K5/8/8/8/8/7R w - - 0 1"]
    search = Search(boards, planes="lc0", noise=0.25, seed=2)
    search.run(opinionated, 60)
    twin = pickle.loads(pickle.dumps(search))
    assert repr(twin) == "<Search of 4 boards with lc0 planes and lc0 actions>"
    for _ in range(3):
        result = search.run(opinionated, 30)
        assert same(twin.run(opinionated, 30), result)
        search.advance(result.actions)
        twin.advance(result.actions)


def test_a_damaged_tree_is_refused_or_harmless():
    search, rng = Search(["k7/8/2K5/8/8/8/8/7R w - - 0 1"]), random.Random(0)
    search.run(opinionated, 12)
    restore, (*settings, trees) = search.__reduce__()
    refused = 0
    for _ in range(200):
        saved = json.loads(trees)
        rng.choice(saved[0]["nodes"])[rng.randrange(7)] = rng.choice([0, 1, 2, 3, 255, 2**31 - 1])
        try:
            damaged = restore(*settings, json.dumps(saved).encode())
        except PieceworksError as error:
            refused += "damaged" in str(error)
        else:
            damaged.advance(damaged.run(uniform, 5).actions)
    assert 40 < refused < 200


@pytest.mark.parametrize(
    "options", [{"c_puct": -1}, {"c_puct": np.nan}, {"noise": 1.5}, {"max_bytes": 0}, {"seed": -1}]
)
def test_bad_options(options):
    with pytest.raises(PieceworksError, match=next(iter(options))):
        Search([Board()], **options)


def test_ctrl_c_stops_a_search_that_needs_no_evaluation():
    setup = """
import numpy as np
from pieceworks.ml import Search
search = Search(["k7/8/1K6/8/8/8/8/7R w - - 0 1"] * 64)
"""
    assert stops_on_ctrl_c(setup, "search.run(lambda p, m: (m, np.zeros(len(m))), 2**30)")


@pytest.mark.parametrize(
    "call",
    [
        pickle.dumps,
        len,
        lambda s: s.board(0),
        lambda s: s.advance([322]),
        lambda s: s.run(uniform, 1),
    ],
)
def test_a_search_says_that_it_is_busy(call):
    search = Search([Board()])
    with pytest.raises(RuntimeError, match="this Search is busy"):
        search.run(lambda planes, mask: call(search), 1)
    assert search.run(uniform, 3).visits.sum() == 3


@pytest.mark.slow
def test_tensors_of_pytorch_will_do():
    torch = needed("torch")

    def evaluate(planes, mask):
        logits, values = (torch.tensor(a, requires_grad=True) for a in opinionated(planes, mask))
        return logits.bfloat16(), values

    assert same(Search([Board()]).run(evaluate, 30), Search([Board()]).run(opinionated, 30))
