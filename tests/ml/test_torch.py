"""The datasets. PyTorch is a large download, so the tests that need it are marked slow."""

import copy
import io
import itertools
import json
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from ml_support import in_file_order, joined, random_pgn, same, sample_boards
from pieceworks import PieceworksError, PieceworksWarning
from pieceworks._tables.batches import stream
from pieceworks.ml import batches, position_batches
from pieceworks.ml._batches import batcher
from pieceworks.pgn import Filter, from_table
from support import GOLDEN, needed, python, unpickle

PGN = random_pgn(games=12)


@pytest.fixture
def torch():
    return needed("torch")


@pytest.fixture
def dataset(torch):
    from pieceworks.torch import PgnDataset

    return PgnDataset


@pytest.fixture
def stateful():
    return needed("torchdata.stateful_dataloader").StatefulDataLoader


def loaded(loader):
    arrays = ({name: tensor.numpy() for name, tensor in batch.items()} for batch in loader)
    return in_file_order(joined(arrays))


def test_without_pytorch_the_error_says_what_to_install():
    script = """
import sys
sys.modules["torch"] = None
from pieceworks.torch import PgnDataset
PgnDataset(b"1. e4 *")
"""
    assert "pip install 'pieceworks[torch]'" in python("-c", script).stderr.splitlines()[-1]


@pytest.mark.slow
@pytest.mark.parametrize(("workers", "start"), [(0, None), (2, "fork"), (2, "spawn")])
def test_workers_see_each_position_once(torch, dataset, workers, start, tmp_path):
    (path := tmp_path / "games.pgn").write_bytes(PGN)
    options = {"planes": "pgx", "where": Filter(min_elo=1030), "threads": 2}
    # Threads have run in this process by the time that it forks.
    expected = joined(batches(path, 256, **options)).values()
    games = dataset(tmp_path.glob("*.pgn"), 200, shuffle=100, **options)
    loader = torch.utils.data.DataLoader(
        games, batch_size=None, num_workers=workers, multiprocessing_context=start
    )
    assert same(loaded(loader), expected)


@pytest.mark.slow
def test_ranks_with_their_own_workers_and_collation(torch, dataset):
    loaders = [
        torch.utils.data.DataLoader(dataset(PGN, worker=(rank, 2)), 50, num_workers=rank + 1)
        for rank in range(2)
    ]
    every = [batch for loader in loaders for batch in loader]
    assert same(loaded(every), joined(batches(PGN, 64)).values())


@pytest.mark.slow
def test_epochs(dataset):
    games = dataset(PGN, 64, shuffle=500, seed=3)
    first = next(iter(games))["ply"].tolist()
    assert first == next(batches(PGN, 64, shuffle=500, seed=3))["ply"].tolist()
    games.set_epoch(1)
    assert next(iter(games))["ply"].tolist() == next(iter(games))["ply"].tolist() != first


@pytest.mark.slow
def test_bad_arguments_fail_at_once(dataset):
    with pytest.raises(TypeError, match="path or bytes"):
        dataset(io.BytesIO(PGN))
    with pytest.raises(PieceworksError, match="actions"):
        dataset(PGN, actions="x")
    with pytest.raises(PieceworksError, match="epoch"):
        dataset(PGN).set_epoch(-1)


def places(items):
    """The game and the ply of each row, batch by batch."""
    return [(item["game"].tolist(), item["ply"].tolist()) for item in items]


@pytest.mark.parametrize(("count", "size"), [(2, 1), (3, 4), (5, 2), (7, 3), (20, 1), (20, 5)])
def test_even_shares_have_as_many_batches_and_miss_nothing(count, size):
    options = dict.fromkeys(["rules", "where", "split", "encoding", "threads", "actions"])
    options |= {"planes": "simple", "extras": (), "shuffle": 4, "seed": 0, "even": True}
    for plies in range(1, 30):
        pgn = " ".join((["Nf3", "Nf6", "Ng1", "Ng8"] * 8)[:plies]).encode() + b" *"
        passes = (batcher(pgn, size, worker=(i, count), **options) for i in range(count))
        shares = [[batch["ply"].tolist() for batch in stream(one)] for one in passes]
        assert {len(share) for share in shares} == {-(-plies // (count * size))}
        seen = sorted(ply for share in shares for batch in share for ply in batch)
        # Only a share that would have been a batch short has a repeat.
        short = count - plies % count if plies % count and plies // count % size == 0 else 0
        assert seen == [1] * short + list(range(1, plies + 1))


@pytest.mark.slow
@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_persistent_workers_follow_the_epoch(torch, dataset, start):
    games = copy.deepcopy(dataset(PGN, 64, shuffle=500, extras=["material"]))
    options = {"batch_size": None, "num_workers": 1, "multiprocessing_context": start}
    loader = torch.utils.data.DataLoader(games, persistent_workers=True, **options)
    orders = []
    for epoch in (0, 1, 0):
        games.set_epoch(epoch)
        orders.append(places(loader))
        assert orders[-1] == places(games)
    assert orders[0] == orders[2] != orders[1]
    next(iter(games))
    games.load_state_dict(games.state_dict())
    assert [places(loader), places(loader)] == [orders[0][1:], orders[0]]


@pytest.mark.slow
@pytest.mark.parametrize(("size", "taken"), [(50, 0), (50, 7), (50, 99), (None, 300)])
def test_resuming_mid_epoch(dataset, size, taken, monkeypatch):
    games, fresh = (dataset(PGN, size, shuffle=200, seed=1) for _ in range(2))
    games.set_epoch(3)
    items = iter(games)
    begun = places(itertools.islice(items, taken))
    fresh.load_state_dict(json.loads(json.dumps(games.state_dict())))
    assert (fresh.epoch, fresh.state_dict()) == (3, games.state_dict())
    fresh.set_epoch(3)
    rest, encoded = places(items), []
    monkeypatch.setattr(
        "pieceworks.torch.stream", lambda b: (encoded.append(x) or x for x in stream(b))
    )
    assert places(fresh) == rest
    assert len(encoded) == (len(rest) if size else -(-(len(rest) + taken % 256) // 256))
    assert places(fresh) == begun + rest


@pytest.mark.slow
@pytest.mark.parametrize(("workers", "persistent"), [(0, False), (2, False), (2, True)])
def test_resuming_through_a_stateful_loader(dataset, stateful, workers, persistent):
    options = {"batch_size": None, "num_workers": workers, "persistent_workers": persistent}
    first, second, third = (stateful(dataset(PGN, 50, shuffle=200), **options) for _ in range(3))
    first.dataset.set_epoch(2)
    items = iter(first)
    assert len(places(itertools.islice(items, 5))) == 5
    second.load_state_dict(first.state_dict())
    assert places(second) == places(items) != []
    # From the end of one epoch into the next.
    third.load_state_dict(first.state_dict())
    for loader in (first, second, third):
        loader.dataset.set_epoch(3)
    assert places(first) == places(second) == places(third) != []


def trained(loader, stop_at=None):
    """The manual's loop: each epoch and batch that it gives, and the state at `stop_at`."""
    seen = []
    for epoch in range(loader.dataset.epoch, 3):
        loader.dataset.set_epoch(epoch)
        for number, batch in enumerate(loader, 1):
            seen.append((epoch, *places([batch])))
            if stop_at == (epoch, number):
                return seen, loader.state_dict()
        if stop_at == (epoch, "end"):
            return seen, loader.state_dict()
    return seen, None


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:This DataLoader will create")
@pytest.mark.parametrize(("workers", "persistent"), [(0, False), (2, False), (3, True)])
@pytest.mark.parametrize(
    "stops",
    [[(0, 1), (0, "end"), (1, "end"), (1, "end")], [(1, 1), (1, 1), (1, 5), (2, 2)]],
    ids=str,
)
def test_the_manuals_loop_carries_on_under_a_stateful_loader(
    dataset, stateful, workers, persistent, stops
):

    def loader(state=None):
        options = {"batch_size": None, "num_workers": workers, "persistent_workers": persistent}
        new = stateful(dataset(PGN, 100, shuffle=200), **options)
        new.load_state_dict(state or {})
        return new

    seen, state = [], None
    for stop in [*stops, None]:
        more, state = trained(loader(state), stop)
        seen += more
    assert seen == trained(loader())[0]


@pytest.mark.slow
@pytest.mark.parametrize("workers", [0, 2])
def test_a_state_is_used_once_and_outlasts_the_epochs_before_it(dataset, stateful, workers):
    first, second, third = (
        stateful(dataset(PGN, 100, shuffle=200), batch_size=None, num_workers=workers)
        for _ in range(3)
    )
    second.load_state_dict(trained(first, (2, 3))[1])
    seen, state = trained(second, (1, "end"))
    third.load_state_dict(state)
    assert seen == trained(third, (1, "end"))[0] == []
    third.dataset.set_epoch(2)
    whole = places(first)
    assert [places(third), places(third)] == [whole[3:], whole]


@pytest.mark.slow
def test_a_state_of_other_data_is_refused(dataset, tmp_path):
    def state(source, **options):
        games = dataset(source, 2, **options)
        next(iter(games))
        return json.loads(json.dumps(games.state_dict()))

    text = b"1. e4 e5 1-0\n\n" * 20_000 + b"1. d4 d5 0-1\n\n"
    edited = text.replace(b"d5", b"d6")
    for name, content in [("a", text), ("copy", text), ("edited", edited), ("short", text[14:])]:
        (tmp_path / name).write_bytes(content)
    for name, moves in [("a.csv", "e4 e5"), ("b.csv", "d4 d5")]:
        (tmp_path / name).write_text(f"line\n{moves}\n")
    tables = [from_table(tmp_path / name, moves="line") for name in ("a.csv", "b.csv")]
    a, copied, short = tmp_path / "a", tmp_path / "copy", tmp_path / "short"
    for first, second in [
        (text, edited),
        (a, tmp_path / "edited"),
        (a, short),
        ([a, short], [short, a]),
        tables,
    ]:
        with pytest.raises(PieceworksError, match="other data: the source"):
            dataset(second, 2).load_state_dict(state(first))
    decisive = state(a, where=Filter(result=["1-0", "0-1"]))
    for where in (None, Filter(result="0-1")):
        with pytest.raises(PieceworksError, match="other data: the where"):
            dataset(a, 2, where=where).load_state_dict(decisive)
    layouts = {"planes": "pieces", "actions": "squares"}
    with pytest.raises(PieceworksError, match="rules=chess, and this dataset has atomic"):
        dataset(a, 2, rules="atomic", **layouts).load_state_dict(state(a, **layouts))
    moved = dataset(copied, 2, where=Filter(result=["0-1", "1-0"]))
    moved.load_state_dict(decisive)
    assert places([next(iter(moved))]) == [([2, 2], [1, 2])]


@pytest.mark.slow
def test_a_state_that_does_not_fit_is_refused(torch, dataset):
    games = dataset(PGN, 50, seed=1)
    next(iter(games))
    state = games.state_dict()
    with pytest.raises(PieceworksError, match="seed=1, and this dataset has 2"):
        dataset(PGN, 50, seed=2).load_state_dict(state)
    for bad, words in [({}, "not the"), (state | {"version": 2}, "upgrade")]:
        with pytest.raises(PieceworksError, match=words):
            games.load_state_dict(bad)
    games.load_state_dict(state | {"given": 999})
    with pytest.raises(PieceworksError, match="source ends before"):
        list(games)
    loader = torch.utils.data.DataLoader(games, batch_size=None, num_workers=2)
    next(iter(loader))
    with pytest.raises(PieceworksError, match="StatefulDataLoader"):
        games.state_dict()
    games.load_state_dict(state)
    with pytest.raises(PieceworksError, match="several workers"):
        list(loader)


@pytest.mark.slow
def test_stored_states_and_pickles(dataset):
    stored = json.loads((GOLDEN / "training_v1.json").read_text(encoding="utf-8"))
    games = dataset(b"Nf3 Nf6 Ng1 Ng8 " * 5, 6, shuffle=8, seed=7)
    released = unpickle(stored["released_dataset_pickle"])
    games.load_state_dict(stored["dataset_state"])
    assert [plies for _, plies in places(games)] == stored["dataset_plies"][1:]
    assert [plies for _, plies in places(released)] == stored["dataset_plies"]


def dataset_in_mid_epoch(dataset):
    games = b'[WhiteElo "1500"] [Variant "Atomic"] ' + b"Nf3 Nf6 Ng1 Ng8 " * 5
    options = {"planes": "pieces", "actions": "squares", "rules": "atomic", "extras": "mover_elo"}
    first, resumed = (dataset(games, 6, split=(0, 1), shuffle=8, **options) for _ in range(2))
    first.set_epoch(3)
    next(iter(first))
    resumed.load_state_dict(first.state_dict())
    return resumed


@pytest.mark.slow
@pytest.mark.parametrize("version", [2, 3, 4])
def test_a_stored_pickle_in_mid_epoch(dataset, version):
    stored = json.loads((GOLDEN / f"dataset_v{version}.json").read_text(encoding="utf-8"))
    for games in (unpickle(stored["pickle"]), dataset_in_mid_epoch(dataset)):
        assert games.epoch == 3
        items = list(games)
        assert [plies for _, plies in places(items)] == stored["plies"]
        assert 1500 in items[0]["mover_elo"]


@pytest.fixture
def positions(torch):
    from pieceworks.torch import PositionDataset

    return PositionDataset


def csv_of_positions(path, count=100):
    boards = [board for board in sample_boards(3, 60) if board.legal_moves][:count]
    rows = (f"{board.fen()},{board.legal_moves[0]},{n}" for n, board in enumerate(boards))
    path.write_text("\n".join(["fen,move,cp", *rows]))
    return path


def targets(items):
    return [item["cp"].tolist() for item in items]


@pytest.mark.slow
@pytest.mark.parametrize(("workers", "start"), [(0, None), (2, "fork"), (2, "spawn")])
def test_workers_see_each_row_once(torch, positions, workers, start, tmp_path):
    path, options = (
        csv_of_positions(tmp_path / "a.csv"),
        {"move": "move", "extras": "cp", "mirror": 0.5},
    )
    loader = torch.utils.data.DataLoader(
        positions(path, 16, shuffle=30, **options),
        batch_size=None,
        num_workers=workers,
        multiprocessing_context=start,
    )
    rows = joined({name: tensor.numpy() for name, tensor in batch.items()} for batch in loader)
    order = rows["cp"].argsort()
    expected = joined(position_batches(path, 64, **options)).values()
    assert same([array[order] for array in rows.values()], expected)


@pytest.mark.slow
def test_positions_resume_and_know_their_data(positions, dataset, tmp_path):
    path, options = csv_of_positions(tmp_path / "a.csv"), {"extras": "cp", "shuffle": 30}
    first, resumed = (positions(path, 16, **options) for _ in range(2))
    first.set_epoch(2)
    items = iter(first)
    assert targets([next(items)]) != targets([next(iter(positions(path, 16, **options)))])
    resumed.load_state_dict(state := first.state_dict())
    assert targets(resumed) == targets(items) != []
    for other in (
        positions(csv_of_positions(tmp_path / "b.csv", 99), 16, **options),
        dataset(PGN, 16),
    ):
        with pytest.raises(PieceworksError, match=r"other data|not the state_dict of a PgnDataset"):
            other.load_state_dict(state)
    fens = [board.fen() for board in sample_boards(3, 5)]
    listed = positions(iter(fens))
    assert len(list(listed)) == len(fens) and next(iter(listed))["planes"].shape == (19, 8, 8)
    with pytest.raises(PieceworksError, match="other data"):
        positions(fens[::-1]).load_state_dict(listed.state_dict())


@pytest.mark.slow
def test_even_shares_of_positions(positions):
    fens = [board.fen() for board in sample_boards(3, 20)][:33] + ["bad"] * 3
    with pytest.warns(PieceworksWarning, match="3 bad rows"):
        shares = [list(positions(fens, 8, extras="row", worker=(i, 2), even=True)) for i in (0, 1)]
    assert list(map(len, shares)) == [3, 3]
    assert sorted(n for s in shares for batch in s for n in batch["row"].tolist()) == [
        0,
        *range(33),
    ]


def positions_in_mid_epoch(positions):
    fens = [board.fen() for board in sample_boards(3, 6)]
    first, resumed = (positions(fens, 4, extras="row", shuffle=8, mirror=0.5) for _ in range(2))
    first.set_epoch(3)
    next(iter(first))
    resumed.load_state_dict(first.state_dict())
    return resumed


@pytest.mark.slow
def test_stored_positions_in_mid_epoch(positions):
    stored = json.loads((GOLDEN / "position_dataset_v1.json").read_text(encoding="utf-8"))
    from_state = positions_in_mid_epoch(positions)
    from_state.load_state_dict(stored["state"])
    for rows in (unpickle(stored["pickle"]), from_state):
        assert [batch["row"].tolist() for batch in rows] == stored["rows"]


RANK = """
import datetime, json, sys, torch, torch.distributed as dist
from pieceworks.torch import PgnDataset

rank, port, workers, path = *map(int, sys.argv[1:4]), sys.argv[4]
patience = datetime.timedelta(seconds=120)
store = dist.TCPStore("127.0.0.1", port, is_master=False, timeout=patience)
dist.init_process_group("gloo", store=store, rank=rank, world_size=2, timeout=patience)
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(19 * 64, 1))
dataset = PgnDataset(path, 16, shuffle=100, worker=(dist.get_rank(), dist.get_world_size()))
loader, epochs = torch.utils.data.DataLoader(dataset, batch_size=None, num_workers=workers), []
for epoch in range(2):
    dataset.set_epoch(epoch)
    epochs.append([])
    for batch in loader:
        model(batch["planes"].float().flatten(1)).sum().backward()
        epochs[-1].append((batch["game"] * 1000 + batch["ply"]).tolist())
dist.barrier()
dist.destroy_process_group()
print(json.dumps(epochs))
"""


@pytest.mark.slow
@pytest.mark.parametrize("workers", [0, 2])
def test_two_gloo_ranks_finish_their_epochs(torch, workers, tmp_path):
    # By whole games, one rank would have several batches more.
    (path := tmp_path / "games.pgn").write_bytes(random_pgn(1, plies=99) + b"1. e4 e5 *")
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        store = torch.distributed.TCPStore(
            "127.0.0.1", port, is_master=True, master_listen_fd=os.dup(server.fileno())
        )
    env = os.environ | {"GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0"}
    with ThreadPoolExecutor(2) as pool:
        ranks = list(
            pool.map(
                lambda rank: python("-c", RANK, rank, store.port, workers, path, env=env), (0, 1)
            )
        )
    assert [rank.returncode for rank in ranks] == [0, 0], ranks[0].stderr + ranks[1].stderr
    rows = joined(batches(path, 64))
    for first, second in zip(*(json.loads(rank.stdout) for rank in ranks), strict=True):
        assert len(first) == len(second)
        seen = sorted(place for batch in first + second for place in batch)
        assert seen == (rows["game"] * 1000 + rows["ply"]).tolist()
