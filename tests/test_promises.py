"""What users can rely on: the public names and signatures, and what they have stored.

The golden files are never regenerated. A new name is added to api.json, and a new version of a
format gets a file of its own beside the old one.
"""

import enum
import importlib
import inspect
import json
import pkgutil
import re

import pieceworks as pw
import pyarrow.parquet as pq
import pytest
from pieceworks import pgn
from support import GOLDEN, ROOT, unpickle

MODULES = ["pieceworks"] + [
    f"pieceworks.{module.name}"
    for module in pkgutil.iter_modules(pw.__path__)
    if not module.name.startswith("_")
]


def signature(value):
    """The parameters with their kinds and defaults, but without annotations."""
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return ""
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(bare))


def is_ours(cls):
    return cls.__module__.startswith("pieceworks")


def public_names():
    """Each public path, and the object there."""
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            value = getattr(module, name)
            yield f"{module.__name__}.{name}", value
            for cls in filter(is_ours, value.__mro__) if inspect.isclass(value) else ():
                members = {**getattr(cls, "__annotations__", {}), **vars(cls)}
                for member in (member for member in members if not member.startswith("_")):
                    yield f"{module.__name__}.{name}.{member}", getattr(value, member, None)


def describe(value):
    if isinstance(value, enum.Enum):
        return repr(value.value)
    plain = inspect.isclass(value) and issubclass(value, enum.Enum | Exception)
    return (
        signature(value)
        if inspect.isroutine(value) or (inspect.isclass(value) and not plain)
        else ""
    )


def test_public_names_and_signatures():
    found = {path: describe(value) for path, value in public_names()}
    assert found == json.loads((GOLDEN / "api.json").read_text())


def is_inherited(path):
    """Whether it is a member that the reference gives under a public base class."""
    owner, _, name = path.rpartition(".")
    bases = getattr(pkgutil.resolve_name(owner), "__mro__", ())[1:]
    return any(base.__name__ in pw.__all__ and hasattr(base, name) for base in bases)


def test_public_names_are_documented(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    pages = importlib.import_module("reference").pages()
    anchors = re.findall(r"\{ #([\w.]+)", "".join(pages.values()))
    assert (sorted(pages), len(anchors)) == (sorted(MODULES), len(set(anchors)))
    assert set(anchors) == {path for path, _ in public_names() if not is_inherited(path)}
    callables = [(path, value) for path, value in public_names() if callable(value)]
    assert [path for path, value in callables if not inspect.getdoc(value)] == []


GAMES = b"""[Event "Golden"] [Date "2024.02.29"] [WhiteElo "2100"] [TimeControl "10+0.05"]
{start} 1. e4! {[%eval 0.3] [%clk 0:00:09.5]} (1. d4 d5 (1... --)) d5 {[%eval #-2]} 2. exd5 1-0
[Event "Bad"] 1. c4 c4 *
"""


def stored_values():
    moves = pw.Unlimited(pw.Direction.KNIGHT).attacks_only() | pw.Limited([(0, 1)], 2).moves_only()
    kind = pw.PieceKind("odd", "o", moves | pw.PieceKind.PAWN.strategy, value=2.5)
    rules = pw.Rules(kind, promotions="oq")
    with pytest.warns(pw.PieceworksWarning):
        games = list(pgn.read_games(GAMES))
    return [
        pw.Color.BLACK,
        pw.MoveType.ATTACK,
        pw.Reason.PINNED,
        pw.Square("e4"),
        pw.Direction(1, -2),
        pw.Move("a7", "a8", "q"),
        pw.Move.null(),
        kind,
        pw.Piece("n"),
        pw.Piece(kind, "white"),
        rules,
        pw.Board("1r3kr1/8/8/8/8/8/8/1R3KR1 w KQkq - 0 1").after("O-O-O").after("--"),
        pw.Board("7k/P7/8/8/8/8/8/8 w - - 0 1", rules=rules, validate=False).after("a8=O"),
        pw.Board().explain("Bc4"),
        pw.Outcome("checkmate", "white"),
        *games,
        pgn.Eval(30, None),
        pgn.Filter(min_elo=1, eco="B", since="2020", tags={"A": ["b"]}),
    ]


def golden():
    return json.loads((GOLDEN / "chess_v1.json").read_text())


def test_pickles():
    for stored, value in zip(map(unpickle, golden()["pickles"]), stored_values(), strict=True):
        assert (stored, repr(stored)) == (value, repr(value))
        assert getattr(stored, "move_stack", None) == getattr(value, "move_stack", None)


def test_a_pickled_shard_keeps_its_place(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "games.pgn").write_bytes(GAMES)
    with pytest.raises(pw.PgnError, match="game 2, line 3"):
        list(pgn.read_games(unpickle(golden()["shard"]), errors="raise"))


def test_a_shard_with_its_checksum(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shard = unpickle((GOLDEN / "shard_v2.txt").read_text())
    (tmp_path / "games.pgn").write_bytes(GAMES)
    with pytest.raises(pw.PgnError, match="game 2, line 3"):
        list(pgn.read_games(shard, errors="raise"))
    (tmp_path / "games.pgn").write_bytes(GAMES.replace(b"c4", b"c3"))
    with pytest.raises(pw.PieceworksError, match="changed"):
        pgn.read_games(shard)


def test_a_node_with_its_game_and_the_games_source():
    game, node = unpickle((GOLDEN / "node_v1.txt").read_text())
    assert (node.san, node.comment, node.parent.parent) == ("f5", "Dutch", game.root)
    assert (game.id, game.text[:6], len(game.notices)) == (1, "1. e4,", 1)


def test_pickles_from_a_later_release_are_refused():
    for value in stored_values():
        restore, state = value.__reduce_ex__(4)[:2]
        if getattr(restore, "__name__", "") == "_restore":
            with pytest.raises(pw.PieceworksError, match="upgrade"):
                restore(2, *state[1:])


def documented_key(fen):
    """The formula of src/chess/key.rs, written again."""
    board, mask = pw.Board(fen), 2**64 - 1
    features = [(ord(piece.symbol()), int(square)) for square, piece in board.piece_map().items()]
    features += [
        (1, {"K": 7, "Q": 0, "k": 63, "q": 56}[right]) for right in fen.split()[2].strip("-")
    ]
    features += [(2, int(board.ep_square))] if board.ep_square is not None else []
    key = 0
    for symbol, square in features + ([] if board.turn else [(3, 0)]):
        z = 0x9E3779B97F4A7C15 * (symbol * 64 + square) & mask
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & mask
        z = (z ^ z >> 27) * 0x94D049BB133111EB & mask
        key ^= z ^ z >> 31
    return key


def test_position_keys():
    keys = golden()["keys"]
    assert len(keys) == 3
    for fen, key in keys.items():
        assert pw.Board(fen).key() == key == documented_key(fen)


def every_column(name):
    extra = ["moves", "tags", "tag:Event"]
    if name == "moves":
        extra = [
            "san",
            "fen",
            "key",
            "piece",
            "captured",
            "is_check",
            "material",
            "legal_move_count",
            "comment",
        ]
    scan = getattr(pgn, f"scan_{name}")
    return scan(GAMES, columns=scan(GAMES).columns + extra)


@pytest.mark.filterwarnings("ignore:1 bad game")
@pytest.mark.parametrize("name", ["games", "moves"])
def test_parquet(name):
    stored, fresh = pq.read_table(GOLDEN / f"{name}_v1.parquet"), every_column(name).to_arrow()
    assert (
        stored.schema.metadata
        == fresh.schema.metadata
        == {b"pieceworks.format": b"1", b"pieceworks.table": name.encode()}
    )
    # The second game is cut by a bad move, so what describes the whole of it is unknown.
    unknown = {"plies": None, "final_fen": None} if name == "games" else {}
    rows = [row | unknown if row["game"] == 2 else row for row in stored.to_pylist()]
    assert (stored.schema.types, rows) == (fresh.schema.types, fresh.to_pylist())
