"""Several leaves to a batch, Gumbel search against the paper in Python, and what roots tell."""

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
from pieceworks import ActionError, Board, FenError, PieceworksError
from pieceworks.ml import Search, action_to_move, encode, move_to_action
from support import GOLDEN, random_game, unpickle

METHODS = [{}, {"leaves": 8}, {"gumbel": 8}, {"gumbel": 8, "leaves": 5, "noise": 0.2}]
every_method = pytest.mark.parametrize("options", METHODS, ids=str)
# No game ends within sight.
PAWNS = "4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - - 0 1"
MATE_IN_TWO = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"


def recorded(evaluate):
    def recording(planes, mask):
        recording.batches.append(planes)
        return evaluate(planes, mask)

    recording.batches = []
    return recording


def without_ties(planes, mask):
    logits, values = opinionated(planes, mask)
    return logits + np.arange(mask.shape[1]) / 1e3, values / 8


def everything(search):
    return [*search.run(uniform, 0), search.q, search.priors, search.policy]


@pytest.mark.parametrize("evaluate", [uniform, opinionated])
def test_leaves_fill_batches_with_distinct_positions(evaluate):
    evaluate = recorded(evaluate)
    result = Search([PAWNS], planes="lc0", leaves=16).run(evaluate, 800)
    assert result.visits.sum() == 800 == sum(map(len, evaluate.batches)) - 1
    assert max(map(len, evaluate.batches)) == 16 and len(evaluate.batches) <= 54
    assert len({row.tobytes() for batch in evaluate.batches for row in batch}) == 801


def test_each_leaf_is_shown_and_gets_its_own_answer():
    board, evaluate = played("Nf3 Nf6 Ng1"), recorded(lambda p, m: (0 * m, opinionated(p, m)[1]))
    search = Search([board], planes="lc0", leaves=64)
    search.run(evaluate, len(board.legal_moves))
    planes, mask = encode([board.after(move) for move in board.legal_moves], planes="lc0")
    assert sorted(map(bytes, evaluate.batches[1])) == sorted(map(bytes, planes))
    actions = [move_to_action(board, move) for move in board.legal_moves]
    assert search.q[0, actions] == pytest.approx(-opinionated(planes, mask)[1])


def test_virtual_loss_leaves_no_trace():
    search = Search([PAWNS, KIWIPETE], leaves=32)
    visits, values, _ = search.run(lambda p, m: (opinionated(p, m)[0], np.zeros(len(m))), 200)
    assert visits.sum(axis=1).tolist() == [200, 200] and values[0] == 0 and not search.q[0].any()


def softmax(logits):
    weights = np.exp(logits - logits.max())
    return weights / weights.sum()


class PaperNode:
    """Equations 8, 11, 14 and 33 of the paper, for trees in which no game ends."""

    def __init__(self, board):
        self.board, self.moves, self.children = board, board.legal_moves, {}
        self.actions = [move_to_action(board, move) for move in self.moves]
        logits, (self.value,) = without_ties(*encode([board], planes="lc0"))
        self.logits = logits[0, self.actions]
        self.visits, self.sums = np.zeros((2, len(self.moves)))

    def completed(self):
        tried, priors = self.visits > 0, softmax(self.logits)
        q, total = self.sums / np.maximum(self.visits, 1), self.visits.sum()
        weighed = (priors * q)[tried].sum() / priors[tried].sum() if total else 0
        return np.where(tried, q, (self.value + total * weighed) / (1 + total))

    def improved(self):
        return self.logits + (50 + self.visits.max()) * (self.completed() + 1) / 2

    def visit(self, index=None):
        if index is None:
            index = np.argmax(softmax(self.improved()) - self.visits / (1 + self.visits.sum()))
        if index in self.children:
            value = -self.children[index].visit()
        else:
            self.children[index] = PaperNode(self.board.after(self.moves[index]))
            value = -self.children[index].value
        self.visits[index] += 1
        self.sums[index] += value
        return value


@pytest.mark.parametrize(("considered", "simulations"), [(16, 16), (4, 16), (8, 48), (16, 128)])
@pytest.mark.parametrize("leaves", [1, 16])
def test_gumbel_search_is_that_of_the_paper(considered, simulations, leaves):
    if leaves > 1 and simulations > considered:
        # Virtual loss changes what lies below the root, but not the schedule.
        visits = [
            Search([Board()], gumbel=considered, leaves=n).run(opinionated, simulations).visits
            for n in (1, leaves)
        ]
        assert same(*np.sort(visits))
        return
    root = PaperNode(board := played("d4 d5 Nf3"))
    racing = np.argsort(-root.logits)[:considered]
    while (left := simulations - int(root.visits.sum())) > 0:
        each = max(1, simulations // (math.ceil(math.log2(considered)) * len(racing)))
        for index in np.tile(racing, each)[:left]:
            root.visit(index)
        racing = racing[np.argsort(-root.improved()[racing])][: max(2, len(racing) // 2)]
    search = Search([board], planes="lc0", gumbel=considered, gumbel_scale=0, leaves=leaves)
    visits, _, (action,) = search.run(without_ties, simulations)
    assert visits[0, root.actions].tolist() == root.visits.tolist()
    assert action == root.actions[racing[0]]
    assert search.q[0, root.actions] == pytest.approx(root.completed(), abs=1e-6)
    assert search.policy[0, root.actions] == pytest.approx(softmax(root.improved()), abs=1e-4)


def test_gumbel_noise_samples_the_priors():
    search = Search(["k7/8/8/8/8/8/P7/K7 w - - 0 1"] * 3000, gumbel=1)
    logits = np.arange(1858, dtype=np.float32) % 3
    result = search.run(lambda p, m: (np.tile(logits, (len(m), 1)), np.zeros(len(m))), 1)
    shares = np.bincount(result.actions, minlength=1858) / 3000
    assert shares == pytest.approx(search.priors[0], abs=0.03) and shares.max() < 0.8


def test_gumbel_search_never_tries_what_is_masked_out():
    def only_two(planes, mask):
        logits = np.where(mask.cumsum(axis=1) <= 2, 0, -np.inf)
        return logits, opinionated(planes, mask)[1]

    search = Search([Board()], gumbel=16)
    assert np.count_nonzero(search.run(only_two, 32).visits) == np.count_nonzero(search.policy) == 2


@every_method
@pytest.mark.parametrize("rules", EVERY_RULES[::3], ids=lambda rules: rules.name)
def test_whole_games(rules, options):
    search = Search(variant_boards(rules, games=2)[::20], **options)
    for _ in range(15):
        before = search.run(uniform, 0).visits.sum(axis=1)
        visits, values, actions = search.run(opinionated, 12)
        boards = [search.board(i) for i in range(len(search))]
        playing = np.array([not board.is_game_over() for board in boards])
        legal = encode(boards, planes="pieces", actions=search._actions).mask & playing[:, None]
        q, priors, policy = search.q, search.priors, search.policy
        assert ((visits.sum(axis=1) - before) == 12 * playing).all()
        assert priors.sum(axis=1) == pytest.approx(playing * 1.0, abs=1e-5)
        assert policy.sum(axis=1) == pytest.approx(playing * 1.0, abs=1e-5)
        assert not np.any([q[~legal], priors[~legal], policy[~legal]]) and abs(q).max() <= 1
        for i, board in enumerate(boards):
            line = search.pv(i)
            assert line[:1] == [
                action_to_move(board, actions[i], search._actions) for _ in line[:1]
            ]
            assert bool(line) == playing[i]
            if playing[i] and wins_within(board, 1):
                assert values[i] == q[i, actions[i]] == policy[i, actions[i]] == 1
            for move in line:
                board.push(move)
        search.advance(actions)


@every_method
def test_the_line_of_a_mate(options):
    search = Search([MATE_IN_TWO], **options | ({"gumbel": 32} if "gumbel" in options else {}))
    assert search.pv(0) == [] and not search.policy.any()
    assert search.run(uniform, 600).values[0] == 1
    board = search.board(0)
    assert board.san(search.pv(0)[0]) == "Ra6" and len(search.pv(0)) == 3
    for move in search.pv(-1):
        board.push(move)
    assert board.is_checkmate()


def test_what_the_root_tells_under_puct():
    search = Search([board := played("e4 e5")], planes="lc0")
    visits, (value,), (action,) = search.run(without_ties, 60)
    planes, mask = encode([board], planes="lc0")
    logits, (own,) = without_ties(planes, mask)
    assert search.priors[mask] == pytest.approx(softmax(logits[mask]), abs=1e-6)
    assert search.policy == pytest.approx(visits / 60)
    assert (own + (search.q * visits).sum()) / 61 == pytest.approx(value, abs=1e-6)
    assert set(search.q[mask & (visits == 0)]) == {value}
    line = search.pv(0)
    search.advance([action])
    assert len(line) > 2 and search.pv(0) == line[1:]


@every_method
def test_threads_pickles_and_faults_change_nothing(options):
    boards = [board.copy() for board, _ in random_game(Board(), random.Random(1), 40)]
    one, many = (Search(boards, seed=3, threads=threads, **options) for threads in (1, 3))
    for _ in range(2):
        result = one.run(opinionated, 12)
        with pytest.raises(ZeroDivisionError):
            pickle.loads(pickle.dumps(many)).run(lambda planes, mask: 1 / 0, 5)
        many.run(opinionated, 12)
        many = pickle.loads(pickle.dumps(many))
        assert same(everything(one), everything(many)) and same(result, everything(one)[:3])
        for search in (one, many):
            search.advance(result.actions)
            search.reset(5, KIWIPETE)


@every_method
def test_a_run_goes_on_after_a_fault(options):
    search, calls = Search([Board()], max_bytes=4000, **options), iter([opinionated] * 3)
    with pytest.raises(StopIteration):
        search.run(lambda *arrays: next(calls)(*arrays), 99)
    made = search.run(uniform, 0).visits.sum()
    assert made > 0 and search.run(opinionated, 50).visits.sum() == made + 50


def test_reset_begins_one_game_and_leaves_the_others():
    search, untouched = (Search([played("f3 e5 g4 Qh4"), KIWIPETE]) for _ in range(2))
    search.run(opinionated, 20)
    search.reset(0, board := played("Nf3 Nf6 Ng1"))
    for index, bad, error in [
        (2, board, IndexError),
        (0, "8/8", FenError),
        (0, Board(rules="atomic"), ActionError),
    ]:
        with pytest.raises(error):
            search.reset(index, bad)
    assert search.board(0).move_stack == board.move_stack and not search.policy[0].any()
    visits = search.run(opinionated, 20).visits
    assert same(visits[:1], Search([board]).run(opinionated, 20).visits)
    assert same(visits[1:], untouched.run(opinionated, 40).visits[1:])


def test_a_new_game_gets_new_noise():
    search, firsts = Search([Board()], gumbel=2), set()
    for _ in range(8):
        firsts.add(search.run(uniform, 2).actions[0])
        search.reset(0, Board())
    assert len(firsts) > 3


@pytest.mark.parametrize(
    "options", [{"leaves": 0}, {"leaves": 2**14 + 1}, {"gumbel": 0}, {"gumbel_scale": -1}]
)
def test_bad_options(options):
    with pytest.raises(PieceworksError, match=next(iter(options))):
        Search([Board()], **options)


def test_gumbel_is_no_flag():
    with pytest.raises(TypeError, match="number of actions"):
        Search([Board()], gumbel=True)


def searched():
    search = Search([Board(rules="gardner")] * 2, gumbel=4, leaves=3, gumbel_scale=0.5, seed=7)
    search.run(opinionated, 10)
    return search


def played_on(search):
    lines = []
    for simulations in (0, 9, 9):
        search.advance(search.run(opinionated, simulations).actions)
        lines.append([" ".join(map(str, search.pv(i))) for i in range(2)])
    return [*lines, [search.board(i).fen() for i in range(2)]]


def test_a_stored_search_and_its_seed():
    stored = json.loads((GOLDEN / "search_v2.json").read_text(encoding="utf-8"))
    assert played_on(unpickle(stored["pickle"])) == stored["played_on"] == played_on(searched())
