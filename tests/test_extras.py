"""Each extra, briefly. `.ci/lowest` runs these with the lowest versions that we declare."""

import pieceworks as pw
import pytest
from pieceworks import ml, pgn

GAMES = b"""[White "Ann"] [WhiteElo "2100"] [Date "2024.02.29"] 1. e4 {[%eval 0.3]} e5 1-0
[Black "Bo"] 1. d4 *
"""
BAD = GAMES + b"\n1. e5 *"
NESTED = ["game", "moves", "tags"]
TAGS = [{"White": "Ann", "WhiteElo": "2100", "Date": "2024.02.29"}, {"Black": "Bo"}]
MOVES = [["e2e4", "e7e5"], ["d2d4"]]


def test_numpy():
    env = ml.ChessEnv(3)
    assert env.step(env.sample_actions()).mask.sum() == 60


def test_arrow(tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    lazy = pgn.scan_games(GAMES, columns=NESTED)
    assert lazy.to_parquet(tmp_path / "a.parquet") == 2
    for table in (lazy.to_arrow(), pa.table(lazy), pq.read_table(tmp_path / "a.parquet")):
        assert [dict(tags) for tags in table["tags"].to_pylist()] == TAGS


def test_a_requested_schema_is_honoured_or_refused():
    import pyarrow as pa

    def read(**types):
        lazy = pgn.scan_games(GAMES, columns=["white", "white_elo"])
        return pa.RecordBatchReader.from_stream(lazy, schema=pa.schema(types)).read_all()

    table = read(white=pa.large_string(), white_elo=pa.int16())
    assert table.schema.types == [pa.large_string(), pa.int16()]
    assert table.to_pydict() == {"white": ["Ann", None], "white_elo": [2100, None]}
    with pytest.raises(pa.ArrowException, match="2100"):
        read(white=pa.string(), white_elo=pa.int8())
    with pytest.raises(pw.PieceworksError, match="columns="):
        read(white=pa.string())
    with pytest.raises(pw.PieceworksError, match="requested schema"):
        read(white=pa.string(), white_elo=pa.list_(pa.int8()))


def test_pandas():
    frame = pgn.scan_games(GAMES, columns=[*NESTED, "white_elo", "date"]).to_pandas()
    assert (list(frame["tags"]), [list(moves) for moves in frame["moves"]]) == (TAGS, MOVES)
    assert (frame["white_elo"].dtype, frame["date"][0].day) == ("Int32", 29)


def test_polars():
    import polars as pl

    lazy = pgn.scan_games(GAMES, columns=NESTED)
    for frame in (lazy.to_polars(), pl.DataFrame(lazy)):
        rows = frame.to_dicts()
        assert [row["moves"] for row in rows] == MOVES
        assert rows[1]["tags"] in (TAGS[1], [{"key": "Black", "value": "Bo"}])
    assert pgn.scan_games(b"", columns=NESTED).to_polars().schema == frame.schema
    with pytest.raises(Exception, match="game 3, line 4"):
        pl.DataFrame(pgn.scan_games(BAD, errors="raise"))


def test_dask(tmp_path):
    import pieceworks.dask
    import pyarrow.parquet as pq

    (path := tmp_path / "a.pgn").write_bytes(GAMES)
    frame = pieceworks.dask.scan_games(path, columns=[*NESTED, "white", "date"], size=10)
    assert (frame.npartitions, list(frame.compute()["tags"])) == (2, TAGS)
    assert type(frame.compute()).__name__ == type(frame.head(0)).__name__ == "DataFrame"
    frame[frame["game"] > 0].assign(one=1)[[*NESTED, "white"]].to_parquet(tmp_path / "all")
    table = pq.read_table(tmp_path / "all")
    assert table["moves"].to_pylist() == MOVES
    assert [dict(tags) for tags in table["tags"].to_pylist()] == TAGS
    frame.assign(moves=frame["white"]).to_parquet(tmp_path / "replaced")
    assert pq.read_table(tmp_path / "replaced")["moves"].to_pylist() == ["Ann", None]


def test_progress(capsys):
    pgn.scan_games(GAMES, progress=True).to_arrow()
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["chess_env", "mahjong_env"])
def test_pettingzoo(name):
    import pieceworks.pettingzoo

    env = getattr(pieceworks.pettingzoo, name)()
    env.reset(seed=1)
    for agent in env.agent_iter():
        observation, _, terminated, truncated, _ = env.last()
        assert env.observation_space(agent).contains(observation)
        env.step(None if terminated or truncated else observation["action_mask"].argmax())
    assert env.agents == []


@pytest.mark.parametrize("name", ["pieceworks/Chess-v0", "pieceworks/Mahjong-v0"])
def test_gymnasium(name):
    import gymnasium
    import pieceworks.gymnasium  # noqa: F401

    for env in (gymnasium.make(name), gymnasium.make_vec(name, 2)):
        _, info = env.reset(seed=1)
        seen, *_, info = env.step(info["action_mask"].argmax(axis=-1))
        assert seen in env.observation_space and info["action_mask"].any()


def test_notebook():
    from pieceworks import view

    for widget in (view.BoardWidget(), view.GameWidget(next(pgn.read_games(GAMES)))):
        assert "<svg" in str(widget.get_state())
        assert "application/vnd.jupyter.widget-view+json" in str(widget._repr_mimebundle_())


def test_images(tmp_path):
    from matplotlib.figure import Figure
    from PIL import Image

    game = next(pgn.read_games(GAMES))
    game.gif(tmp_path / "a.gif", size=100)
    game.svg(size=200).save(tmp_path / "a.png")
    with Image.open(tmp_path / "a.gif") as animation, Image.open(tmp_path / "a.png") as picture:
        assert (animation.n_frames, animation.width, picture.width) == (3, 100, 200)
    assert len(game.svg().plot(Figure().subplots()).images) == 1


def test_testing():
    from hypothesis import find
    from hypothesis_support import STEADY, examples, rebuilt
    from pieceworks import testing

    for name in set(testing.__all__) - {"moves", "illegal_moves"}:
        assert all(rebuilt(value) == value for value in examples(getattr(testing, name)(), 5))
    board = find(testing.boards(), lambda board: len(board.move_stack) > 1, settings=STEADY)
    assert len(rebuilt(board).move_stack) == 2
    assert all(map(board.is_legal, examples(testing.moves(board), 5)))
    assert not any(map(board.is_legal, examples(testing.illegal_moves(board), 5)))


@pytest.mark.slow
def test_torch():
    import torch
    from pieceworks.torch import PgnDataset

    loader = torch.utils.data.DataLoader(PgnDataset(GAMES, 2), batch_size=None, num_workers=1)
    assert [batch["ply"].tolist() for batch in loader] == [[1, 2], [1]]
