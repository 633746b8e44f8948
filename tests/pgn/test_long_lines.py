"""Files with no line breaks, and with brackets or quotes that never close."""

from instructions_support import superlinear

GROWING = """
import os, warnings
from pieceworks.pgn import scan_games
warnings.simplefilter("ignore")

def scan(text): scan_games(text.encode(), columns="game", threads=1).to_csv(os.devnull)

def work_games(size): scan('[Event "a"] e4 e5 * ' * size)
def work_open_comments(size): scan('[Event "a"] 1. e4 {a ' * size)
def work_open_quotes(size): scan('[Event "a ' * size)
def work_curly_quotes(size): scan("[Event “a " * size)
def work_open_tags(size): scan("[a " * size)
def work_tags_in_comments(size): scan("{ [a " * size)
def work_backticks(size): scan("`" * size)
def work_json(size): scan('{"a":' * size)
"""


def test_one_long_line_takes_linear_work():
    assert superlinear(GROWING, 2000) == {}
