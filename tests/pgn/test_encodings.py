"""Text whose encoding is not named is read right, or with a message that names the cause."""

import gzip
import warnings

import pytest
from pieceworks.pgn import copy_games, from_table, read_games, scan_games, shards

NAMES = {
    "cp1251": "Карпов, Анатолий|Каспаров, Гарри|Таль, Михаил|Спасский, Борис|Эйве, Макс",
    "koi8-r": "Карпов, Анатолий|Каспаров, Гарри|Таль, Михаил|Спасский, Борис",
    "cp1250": "Dvořák, Jiří|Świercz, Dariusz|Wojtaszek, Radosław|Ljubojević|Štoček, Jiří|Navara",
    "cp1253": "Παπαϊωάννου, Ιωάννης|Μπανίκας, Χριστόδουλος",
    "gbk": "丁立人|侯逸凡|韦奕|王皓|居文君|谭中怡",
    "shift_jis": "羽生善治|森内俊之|小島慎也|表ボマ|南條遼介",
}
WESTERN = "Réti|Müller|Ståhlberg|Muñoz|Lékó|Þórhallsson|João|Løken|Šahovic|Größe|Nf3² ± ¤f3 ¥c4 ½"


def pgn(names):
    return "".join(f'[White "{name}"]\n\n1. e4 {{{name}}} *\n\n' for name in names)


def read(source):
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        names = scan_games(source, columns="white").to_arrow()[0].to_pylist()
    return names, " ".join(str(warning.message) for warning in said)


@pytest.mark.parametrize("encoding", NAMES)
def test_other_scripts(encoding):
    names = NAMES[encoding].split("|") * 2
    data = pgn(names).encode(encoding)
    assert read(data) == read(gzip.compress(data)) == (names, "")
    assert [game.comments[0] for game in read_games(data)] == names
    table = "\n".join(["white;m", *(f"{name};e4" for name in names * 2)]).encode(encoding)
    assert read(from_table(table, moves="m")) == (names * 2, "")


@pytest.mark.parametrize("name", ["Карпов", "Таль", "Ян", "ход", "КАРПОВ", "Эйве"])
@pytest.mark.parametrize("before", ["", pgn(WESTERN.split("|")) * 20], ids=["alone", "glued"])
def test_never_other_letters_in_silence(name, before):
    names, said = read(before.encode("cp1252") + pgn([name]).encode("cp1251"))
    assert names[-1] == name or "encoding" in said


@pytest.mark.parametrize("name", WESTERN.split("|"))
def test_western_text_is_left_as_it_is(name, tmp_path):
    data = pgn([name]).encode("cp1252")
    assert read(data) == ([name], "")
    copy_games(data, tmp_path / "a.pgn")
    assert (tmp_path / "a.pgn").read_bytes() == data


def test_late_in_a_long_file_and_beside_utf8(tmp_path):
    early, late = ["Réti – Таль"] * 40_000, NAMES["cp1251"].split("|")
    (path := tmp_path / "a.pgn").write_bytes(pgn(early).encode() + pgn(late).encode("cp1251"))
    assert read(path) == read(shards(path, size=100_000)) == (early + late, "")


def test_one_long_line_of_utf8():
    name = "Таль" * 20
    assert read(pgn([name] * 9000).replace("\n", " ").encode()) == ([name] * 9000, "")
