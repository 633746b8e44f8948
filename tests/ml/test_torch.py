"""`PgnDataset`. PyTorch is a large download, so the tests that need it are marked slow."""

import io

import pytest
from ml_support import in_file_order, joined, random_pgn, same
from pieceworks import PieceworksError
from pieceworks.ml import batches
from pieceworks.pgn import Filter
from support import python

PGN = random_pgn(games=12)


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def dataset(torch):
    from pieceworks.torch import PgnDataset

    return PgnDataset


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
