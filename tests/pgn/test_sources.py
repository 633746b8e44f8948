"""Every kind of source, compression and encoding gives the same games."""

import bz2
import gzip
import io
import lzma
import os
import pickle
import threading

import pytest
import zstandard
from pieceworks import PgnError, PieceworksError
from pieceworks.pgn import parse_games, read_games, scan_games

TEXT = '[Event "Réti’s “best”"]\n\n1. Nf3 {très\nbien – 5 €} d5 1-0\n\n[Event "b"]\n\n1. e4 *\n'
GAMES = list(parse_games(TEXT))
COMPRESSORS = [gzip.compress, bz2.compress, zstandard.compress]


def test_the_reference_is_read_right():
    assert GAMES[0].headers == {"Event": "Réti’s “best”"}
    assert GAMES[0].comments == ["très\nbien – 5 €", ""]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("compress", [bytes, *COMPRESSORS])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_are_detected(encoding, compress, newline):
    data = compress(TEXT.replace("\n", newline).encode(encoding))
    assert list(read_games(data)) == GAMES
    assert list(read_games(data, encoding=encoding)) == GAMES


def test_files_of_two_encodings_glued_together():
    assert list(read_games(TEXT.encode("cp1252") + TEXT.encode("utf-8-sig"))) == GAMES * 2


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1251", "Таль"), ("shift_jis", "表ボマ"), ("latin-1", "Ã©\x80")]
)
def test_a_named_encoding(encoding, name):
    [game] = read_games(f'[White "{name}"]\n1. e4 {{{name}}} *'.encode(encoding), encoding=encoding)
    assert game.headers["White"] == game.comments[0] == name


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_bytes_outside_a_named_encoding_make_a_bad_game(encoding):
    with pytest.warns(UserWarning, match="game 1, line 1.*encoding"):
        games = list(read_games(TEXT.encode("cp1252"), encoding=encoding, errors="skip"))
    assert games == GAMES[1:]


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_many_frames(compress):
    data = TEXT.encode()
    assert (
        list(read_games(b"".join(compress(data[at : at + 7]) for at in range(0, 200, 7)))) == GAMES
    )


@pytest.mark.parametrize("errors", ["keep", "skip"])
@pytest.mark.parametrize("compress", COMPRESSORS)
def test_an_archive_cut_anywhere_is_an_error(compress, errors):
    data = compress(TEXT.encode() * 3)
    for length in range(4, len(data)):
        with pytest.raises(PgnError, match="cut off") as caught:
            list(read_games(data[:length], errors=errors))
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), OSError)


def test_the_games_before_a_cut_still_arrive_whole():
    games = []
    with pytest.raises(PgnError, match="cut off"):
        games.extend(read_games(gzip.compress(TEXT.encode() * 1000)[:-30]))
    assert len(games) > 1000 and games == (GAMES * 1000)[: len(games)]


def test_paths_lists_globs_and_file_objects(tmp_path):
    folder = tmp_path / "files [é] (copy)"
    folder.mkdir()
    (plain := folder / "a.PGN").write_text(TEXT, encoding="utf-8")
    (tmp_path / "b.pgn").write_bytes(gzip.compress(b"1. h3 *"))
    (tmp_path / "a.pgn").write_bytes(b"1. a3")
    with plain.open("rb") as binary, plain.open(encoding="utf-8") as text:
        for source in [
            plain,
            str(plain),
            binary,
            text,
            bytearray(TEXT.encode()),
            io.StringIO(TEXT),
        ]:
            assert list(read_games(source)) == GAMES
    games = list(read_games([tmp_path / "*.pgn", plain]))
    assert [str(game.moves[0]) for game in games] == ["a2a3", "h2h3", "g1f3", "e2e4"]


def test_errors_name_the_file_among_several(tmp_path):
    (tmp_path / "a.pgn").write_text("1. e4 *")
    (tmp_path / "b.pgn").write_text("1. e5 *")
    with pytest.raises(PgnError, match=r"b\.pgn: game 1, line 1"):
        list(read_games(tmp_path / "*.pgn", errors="raise"))


def test_a_pipe_is_read_once_and_never_as_empty():
    reader, writer = os.pipe()
    threading.Thread(target=lambda: (os.write(writer, TEXT.encode()), os.close(writer))).start()
    with open(reader, "rb") as pipe:
        table = scan_games(pipe)
        assert table.to_arrow().num_rows == 2
        with pytest.raises(OSError, match="read already"):
            table.to_arrow()


def test_a_file_objects_own_error_comes_through():
    class Failing(io.BytesIO):
        def read(self, size):
            if self.tell():
                raise ConnectionError("gone")
            return super().read(size)

    with pytest.raises(ConnectionError, match="gone"):
        list(read_games(Failing(gzip.compress(TEXT.encode())[:30])))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: read_games("missing*.pgn"), FileNotFoundError, "missing"),
        (lambda: read_games(TEXT), FileNotFoundError, "parse_games"),
        (lambda: read_games("."), IsADirectoryError, "glob"),
        (lambda: read_games([]), PieceworksError, "empty"),
        (lambda: read_games(3), TypeError, "not int"),
        (lambda: parse_games(b""), TypeError, "str"),
        (lambda: read_games(b"", errors="ignore"), PieceworksError, "'keep', 'skip' or 'raise'"),
        (lambda: read_games(b"", encoding="hex"), PieceworksError, "unknown encoding"),
        (lambda: read_games(b"", where={}), TypeError, "Filter"),
        (lambda: list(read_games(lzma.compress(b"*"))), PgnError, "xz"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()
