"""What differs between two boards, games or hands, in lines for the pytest plugin."""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import TYPE_CHECKING

from ._cells import cells
from ._core.chess import Board
from ._core.mahjong import Hand
from ._enums import Color
from ._errors import PieceworksError

if TYPE_CHECKING:
    from .pgn import Game, Node

_SQUARES_PER_LINE = 6


def explain(left: object, right: object) -> list[str] | None:
    """A summary, the differences and both diagrams. None for other values, and for equal ones.

    The diagrams are one string, and the only one of several lines.
    """
    if isinstance(left, Board) and isinstance(right, Board) and left != right:
        lines = [*_board_differences(left, right), _diagrams(left, right)]
        return [f"{left.fen()!r} == {right.fen()!r}", *lines]
    if isinstance(left, Hand) and isinstance(right, Hand) and left != right:
        return [f"{left!r} == {right!r}", *_hand_differences(left, right)]
    pgn = sys.modules.get("pieceworks.pgn")
    if pgn and isinstance(left, pgn.Game) and isinstance(right, pgn.Game) and left != right:
        return [f"{left!r} == {right!r}", *_game_differences(left, right)]
    return None


def _unequal(left: Mapping[str, object], right: Mapping[str, object]) -> list[str]:
    """A line for each fact that differs. `repr` keeps the users' text from the terminal."""
    return [
        f"{name}: {left.get(name)!r} != {right.get(name)!r}"
        for name in {**left, **right}
        if left.get(name) != right.get(name)
    ]


def _board_differences(left: Board, right: Board) -> list[str]:
    ours, theirs = cells(left), cells(right)
    squares = []
    for square in sorted({*ours, *theirs}, key=lambda square: (square.rank, square.file)):
        a, b = (_occupant(side.get(square, ".")) for side in (ours, theirs))
        if a != b:
            squares.append(f"{square}: {a} != {b}")
    starts = range(0, len(squares), _SQUARES_PER_LINE)
    lines = [", ".join(squares[start : start + _SQUARES_PER_LINE]) for start in starts]
    return lines + _unequal(_state(left), _state(right))


def _occupant(cell: str) -> str:
    return cell.replace(".", "empty").replace("~", "~ (promoted)")


def _state(board: Board) -> dict[str, object]:
    # Makruk's count is written in place of the en passant square.
    passed = board.fen().split()[3]
    is_counting = passed.isdigit()
    checks_to_win = board.rules.laws["checks_to_win"]
    state: dict[str, object] = {
        "rules": board.rules,
        "turn": str(board.turn),
        "castling rights": board.castling_rights,
        "en passant square": None if is_counting or passed == "-" else passed,
        "plies that the count allows": int(passed) if is_counting else None,
        "halfmove clock": board.halfmove_clock,
        "fullmove number": board.fullmove_number,
        "chess960": board.chess960,
    }
    for color in Color:
        state[f"{color}'s pocket"] = dict(board.pocket(color))
        if checks_to_win:
            state[f"{color}'s remaining checks"] = checks_to_win - board.checks_given(color)
    return state


def _diagrams(left: Board, right: Board) -> str:
    """The two boards side by side, with the ranks that differ marked."""
    ours, theirs = _labelled(left), _labelled(right)
    width = max(map(len, ours))
    return "\n".join(
        f"{a:{width}}  {'  ' if a == b else '!='}  {b}".rstrip()
        for a, b in zip_longest(ours, theirs, fillvalue="")
    )


def _labelled(board: Board) -> list[str]:
    files, ranks = board.rules.size
    written = [f"{cell:2}" for cell in cells(board).values()]
    rows = ("".join(written[r * files : (r + 1) * files]).rstrip() for r in range(ranks))
    pockets = str(board).splitlines()[ranks:]
    width = len(str(ranks))
    lines = [f"{ranks - place:{width}} {row}" for place, row in enumerate(rows)]
    letters = " ".join(chr(ord("a") + file) for file in range(files))
    return lines + [f"{'':{width}} {line}" for line in [letters, *pockets]]


def _hand_differences(left: Hand, right: Hand) -> Iterator[str]:
    ours, theirs = Counter(left.tiles), Counter(right.tiles)
    for side, extra in [("left", ours - theirs), ("right", theirs - ours)]:
        if extra:
            yield f"only on the {side}: {' '.join(map(str, extra.elements()))}"
    yield from _unequal(
        *(
            {"melds": list(hand.melds), "void": hand.void, "mode": hand.mode}
            for hand in (left, right)
        )
    )
    # Each tile has a column, which is empty in the hand that lacks it.
    for side, hand, counts in [("left ", left, ours), ("right", right, theirs)]:
        cells = [
            str(tile) if copy < counts[tile] else ".."
            for tile, copies in sorted((ours | theirs).items())
            for copy in range(copies)
        ]
        yield " ".join([side, *cells, *(f"[{meld}]" for meld in hand.melds)])


def _game_differences(left: "Game", right: "Game") -> Iterator[str]:
    """The tags, and the first place where the trees part. The diagrams are of that, or the end."""
    facts = _unequal(_facts(left), _facts(right))
    yield from facts
    try:
        starts = left.board(0), right.board(0)
    except PieceworksError:
        return
    if starts[0] != starts[1]:
        yield from (f"at the start, {line}" for line in _board_differences(*starts))
        yield _diagrams(*starts)
        return
    pending = [(left.root, right.root)]
    while pending:
        a, b = pending.pop()
        if a.move != b.move:
            yield f"{_place(a)} != {_place(b)}"
        elif lines := _unequal(_notes(a), _notes(b)):
            yield from (f"{_place(a)}, {line}" for line in lines)
        elif len(a.children) != len(b.children):
            sans = ([child.san for child in node.children] for node in (a, b))
            yield "after {}, the moves: {} != {}".format(_place(a), *sans)
        else:
            pending += reversed(list(zip(a.children, b.children, strict=True)))
            continue
        yield _diagrams(a.board(), b.board())
        return
    if not facts:
        # No node shows a comment that comes before the first move of a variation.
        texts = zip_longest(str(left).split(), str(right).split())
        yield from [f"PGN: {a!r} != {b!r}" for a, b in texts if a != b][:1]
    yield _diagrams(left.board(), right.board())


def _facts(game: "Game") -> dict[str, object]:
    tags = {name: value for name, value in game.headers.items() if name not in ("SetUp", "Result")}
    facts: dict[str, object] = {f"tag {name!r}": str(value) for name, value in tags.items()}
    return facts | {"result": game.result, "error": game.error and str(game.error)}


def _notes(node: "Node") -> dict[str, object]:
    return {"comment": node.comment, "NAGs": list(node.nags) if node.parent else []}


def _place(node: "Node") -> str:
    if node.parent is None or node.move is None:
        return "the start"
    return node.parent.board().variation_san([node.move])
