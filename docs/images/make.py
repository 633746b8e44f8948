"""Draws the pictures in this directory. Run it after changing the artwork."""

from pathlib import Path

from pieceworks import Board
from pieceworks.mahjong import Hand, Table, greedy_action
from pieceworks.view import heatmap


def pictures() -> dict[str, str]:
    board = Board()
    for move in ["e4", "e5", "Nf3", "Nc6", "Bc4", "Nf6", "Ng5"]:
        board.push(move)
    table = Table(seed=5)
    for _ in range(40):
        table.step(greedy_action(table))
    knights = (Board.from_pieces({square: "N"}, validate=False) for square in range(64))
    return {
        "board.svg": board.svg(arrows=["d5", ("g5", "f7", "red"), ("c4", "f7", "red")], size=360),
        "verdict.svg": Board("3rk3/8/8/8/8/8/8/R3K3 w Q - 0 1").explain("O-O-O").svg(size=360),
        "heatmap.svg": heatmap(
            [len(knight.legal_moves) for knight in knights], caption="A knight's moves", size=360
        ),
        "hand.svg": Hand("678m1237p", melds=["9999m", "444p"], void="s").svg(),
        "table.svg": table.svg(seat=0),
    }


if __name__ == "__main__":
    for name, picture in pictures().items():
        Path(__file__).with_name(name).write_text(picture + "\n", encoding="utf-8")
