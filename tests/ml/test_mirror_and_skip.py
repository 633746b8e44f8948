"""`mirror=` against encoding the flipped game, and `skip=` against a whole pass."""

import functools
import random
import re

import numpy as np
import pyarrow as pa
import pytest
from ml_support import EVERY_RULES, joined, random_pgn, same, sample_boards, variant_boards
from pieceworks import Board, PieceKind, PieceworksWarning, Rules, Strategy
from pieceworks.ml import batches, encode, moves_to_actions, position_batches
from pieceworks.pgn import Game
from support import random_game

LAYOUTS = [
    *[(name, name) for name in ("lc0", "pgx", "searchless", "maia2", "maia3")],
    ("simple", "pettingzoo"),
    ("pieces", "squares"),
]
# No castling, but en passant and promotions.
OPEN = "rn2k3/1P4p1/8/2pP4/8/8/p4PP1/1N2K2R w - c6 0 20"
PGN = random_pgn(games=6)
FENS = [board.fen() for board in sample_boards(3, 90)]


def flip_move(move, files=8):
    letters = "abcdefghijkl"[:files]
    return re.sub(r"[a-l](?=\d)", lambda file: letters[~letters.index(file[0])], str(move))


def flip_fen(fen, files=8):
    placement, turn, rights, passed, *rest = fen.split()
    placement, bracket, pockets = placement.partition("[")
    ranks = ("".join(re.findall(r"\d+|\w~?", rank)[::-1]) for rank in placement.split("/"))
    placement = "/".join(ranks) + bracket + pockets
    return " ".join([placement, turn, rights, flip_move(passed, files), *rest])


@pytest.mark.parametrize(("planes", "actions"), LAYOUTS)
def test_a_flipped_game_is_encoded_as_its_image_is(planes, actions):
    board, image = Board(OPEN), Board(flip_fen(OPEN))
    for move in ("dxc6", "axb1=N", "bxa8=Q"):
        board.push(move)
    for _ in random_game(board, random.Random(1), 40):
        pass
    for move in board.move_stack:
        image.push(flip_move(move))
    layouts = {"planes": planes, "actions": actions}
    flipped = joined(batches(Game.from_board(board), 16, mirror=1, **layouts))
    assert same(flipped.values(), joined(batches(Game.from_board(image), 16, **layouts)).values())
    (one,) = position_batches([OPEN], 1, mirror=1, **layouts)
    assert same(one.values(), encode([flip_fen(OPEN)], **layouts))


@pytest.mark.parametrize("rules", EVERY_RULES, ids=lambda rules: rules.name)
def test_in_any_rules_all_rows_flip_but_those_that_may_castle(rules):
    boards = [board for board in variant_boards(rules, games=1) if board.legal_moves]
    fens, moves = [board.fen() for board in boards], [str(b.legal_moves[-1]) for b in boards]
    layouts = {"planes": "pieces", "actions": "squares", "rules": rules}
    table = pa.table({"fen": fens, "move": moves})
    rows = joined(position_batches(table, 50, move="move", mirror=1, **layouts))
    files = rows["planes"].shape[-1]
    for n, fen in enumerate(fens):
        if fen.split()[2] == "-":
            fens[n], moves[n] = flip_fen(fen, files), flip_move(moves[n], files)
    images = [Board(fen, rules=rules, validate=False) for fen in fens]
    actions = moves_to_actions(images, moves, "squares")
    assert same(rows.values(), [*encode(images, **layouts), actions])


def test_a_piece_that_tells_left_from_right_is_never_flipped():
    rules = Rules(PieceKind("crab", "c", Strategy.from_betza("lW")))
    fens = ["k7/8/8/8/8/8/3C4/K7 w - - 0 1", "k7/8/8/8/8/8/3R4/K7 w - - 0 1"]
    layouts = {"planes": "pieces", "actions": "squares", "rules": rules}
    (batch,) = position_batches(fens, 2, mirror=1, **layouts)
    assert same(batch.values(), encode([fens[0], flip_fen(fens[1])], **layouts))


def test_the_chance_and_the_seed():
    def flipped(**options):
        rows = joined(position_batches([OPEN] * 2000, 300, extras="row", actions=None, **options))
        return set(rows["row"][rows["planes"][:, 5, 0, 3] == 1].tolist())

    some = flipped(mirror=0.25)
    assert 420 < len(some) < 580 and flipped(mirror=0) == set()
    assert some == flipped(mirror=0.25, shuffle=99, threads=3) != flipped(mirror=0.25, seed=1)
    assert flipped(mirror=True) == flipped(mirror=0.5)


def test_flips_leave_the_order_and_the_labels_alone():
    plain, mixed = (joined(batches(PGN, 64, shuffle=99, mirror=chance)) for chance in (0, 0.5))
    differ = [name for name in plain if not same([plain[name]], [mixed[name]])]
    assert differ == ["planes", "mask", "action"]
    assert mixed["mask"][np.arange(len(mixed["action"])), mixed["action"]].all()


@pytest.mark.parametrize(
    "stream", [functools.partial(batches, PGN), functools.partial(position_batches, FENS)]
)
def test_skip_gives_the_rest(stream):
    options = {"shuffle": 70, "seed": 5, "mirror": 0.5, "worker": (1, 2)}
    whole = list(stream(32, **options))
    for skip in (1, len(whole) - 1, len(whole), 10**30):
        rest = list(stream(32, skip=skip, **options))
        assert all(same(a.values(), b.values()) for a, b in zip(rest, whole[skip:], strict=True))
    with pytest.raises(TypeError, match="skip"):
        stream(32, skip=1.0)


def test_what_is_skipped_is_still_counted():
    with pytest.warns(PieceworksWarning, match="1 bad row of 3"):
        assert len(list(position_batches(["bad", OPEN, OPEN], 1, skip=1))) == 1
