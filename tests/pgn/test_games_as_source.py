"""`Game` objects are a source like any other."""

import pickle
import warnings

import pytest
from pieceworks import Board, PgnError
from pieceworks.ml import batches
from pieceworks.pgn import (
    Filter,
    Game,
    copy_games,
    from_table,
    parse_games,
    read_games,
    scan_games,
    scan_moves,
)
from pieceworks.polyglot import write_book
from pyarrow import table as arrow_table
from support import shared

pytestmark = pytest.mark.filterwarnings("ignore::pieceworks.PieceworksWarning")
FILES = [
    "lichess/analysed.pgn",
    "pgn/annotated_linares2002.pgn",
    "pgn/cutechess_chess960.pgn",
    "variants/lichess_mixed_a.pgn",
]


def every_column(scan):
    with pytest.raises(ValueError, match="It has: ") as caught:
        scan(b"", columns="?")
    names = str(caught.value).split("It has: ")[1].split(", ")[:-1]
    return [name for name in names if name != "text"]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("scan", [scan_games, scan_moves])
def test_games_give_the_tables_of_their_file(name, scan):
    where, columns = Filter(games=range(1, 21)), every_column(scan)
    expected = scan(shared(name), where=where, columns=columns, rules="all").to_arrow()
    games = list(read_games(shared(name), where=where, rules="all"))
    for source in (games, iter(games), pickle.loads(pickle.dumps(games))):
        table = scan(source, columns=columns)
        assert table.head(1).to_arrow().equals(expected[:1])
        assert table.to_arrow().equals(expected) and table.to_arrow().equals(expected)
    assert list(read_games(games)) == games


def test_nothing_is_lost_to_the_syntax_of_pgn():
    game = Game({"win %": "two\nlines", "White": 'a "b" \\'})
    game.root.add("e4").comment = 'a } b\n\n[Event "x"]'
    row = scan_moves(game, columns=["white", "tag:win %", "comment"]).to_arrow().to_pylist()
    assert row == [{"white": 'a "b" \\', "tag:win %": "two\nlines", "comment": game.comments[0]}]
    source = from_table(arrow_table({"win %": ["two\nlines"], "m": ["e4"]}), moves="m")
    assert next(read_games(source)).headers == {"win %": "two\nlines"}
    assert scan_games(source, columns="tag:win__").to_arrow()[0].to_pylist() == ["two\nlines"]


def test_a_generator_may_go_on_editing_its_game():
    def growing():
        node = (game := Game()).root
        for move in ["e4", "e5", "Nf3"]:
            node = node.add(move)
            yield game

    table = scan_games(growing(), columns="plies")
    assert table.to_arrow()[0].to_pylist() == table.to_arrow()[0].to_pylist() == [1, 2, 3]


def test_bad_games_stay_bad(tmp_path):
    text = "1. e4 e5 *\n\n1. d4 d5 2. Ke3 {kept} *\n\n1. c4 (1. Ke3) c5 *\n\n"
    games, columns = list(parse_games(text)), ["plies", "error"]
    with pytest.warns(match="2 bad games of 3.*game 2, line 3: 'Ke3'"):
        found = scan_games(games, columns=columns).to_arrow()
    assert found.equals(scan_games(text.encode(), columns=columns).to_arrow())
    with pytest.raises(PgnError, match="Ke3"):
        list(read_games(games, errors="raise"))
    assert copy_games(games, tmp_path / "a.pgn") == 3
    assert (tmp_path / "a.pgn").read_text() == text


def test_every_reader_takes_them(tmp_path):
    text = b'[White "Ann"] 1. e4 e5 1-0\n\n[White "Bo"] 1. d4 0-1'
    games = list(read_games(text))
    assert [game.id for game in read_games([games[1], text, *games], where=Filter(white="Bo"))] == [
        1,
        10**10 + 2,
        2 * 10**10 + 2,
    ]
    assert (
        next(batches(iter(games), 8))["value"].tolist() == next(batches(text, 8))["value"].tolist()
    )
    with pytest.raises(TypeError, match="expected a Game"):
        scan_games(iter([games[0], "1. e4"])).to_arrow()
    atomic = Game.from_board(Board(rules="atomic").after("c4"))
    with warnings.catch_warnings(action="error"):
        assert scan_games(atomic, columns="plies").to_arrow()[0].to_pylist() == [1]
    with pytest.warns(match="variant atomic"):
        assert write_book(tmp_path / "a.bin", [*games, atomic]) == 3
