"""Games, with tags, notes and variations."""

from .._core.chess import Board
from ..pgn import Eval, Game, Node
from ._boards import boards
from ._hypothesis import st
from ._moves import moves
from ._rules import _AnyRules

# What PGN has to escape, what means something in movetext, and what is not ASCII.
_WORDS = st.text("abZ019\"\\[]();$%*.,-'éЖ王♞", min_size=1, max_size=8)
_TEXT = st.lists(_WORDS, min_size=1, max_size=3).map(" ".join)
_RATING = st.integers(100, 3500).map(str)
_DATE = st.dates().map(lambda date: f"{date.year:04}.{date.month:02}.{date.day:02}")
# Time controls, and the most that a clock may show under each.
_SECONDS = {"-": 7200, "60+0": 60, "180+2": 180, "40/7200:3600": 7200}
_TAGS = {
    "White": _TEXT,
    "Black": _TEXT,
    "Event": _TEXT,
    "Site": _TEXT,
    "Annotator": _TEXT,
    "Date": st.one_of(st.just("2024.??.??"), _DATE),
    "Round": st.sampled_from(["1", "-", "2.1"]),
    "WhiteElo": _RATING,
    "BlackElo": _RATING,
    "TimeControl": st.sampled_from(list(_SECONDS)),
}
_NOTES = {
    "comment": _TEXT,
    "nags": st.lists(st.integers(1, 255), min_size=1, max_size=2, unique=True),
    "eval": st.one_of(
        st.builds(Eval, st.integers(-2000, 2000), st.none()),
        st.builds(Eval, st.none(), st.integers(-20, 20).filter(bool)),
    ),
}


def games(rules: _AnyRules = None, *, max_plies: int = 120) -> st.SearchStrategy[Game]:
    """Games whose main lines are those of `boards`, and which read back equal from their PGN.

    They have tags, results, comments, NAGs, clocks, evaluations and nested variations, and shrink
    to few moves with none of those.
    """
    return _game(boards(rules, max_plies=max_plies))


@st.composite
def _game(draw: st.DrawFn, played: st.SearchStrategy[Board]) -> Game:
    board = draw(played)
    names = draw(st.lists(st.sampled_from(list(_TAGS)), unique=True))
    tags = {name: draw(_TAGS[name]) for name in names}
    result = draw(st.sampled_from(["*", "1-0", "0-1", "1/2-1/2"]))
    game = Game.from_board(board, tags if board.is_game_over() else tags | {"Result": result})
    nodes = [game.root, *game.mainline()]
    tenths = st.integers(0, 10 * _SECONDS[tags.get("TimeControl", "-")])
    notes = _NOTES | {"clock": tenths.map(lambda count: count / 10)}
    for note in draw(st.lists(st.sampled_from([*notes, "variation"]), max_size=12)):
        # The range is fixed, so that the number keeps its meaning as the game shrinks.
        node = nodes[-1 - draw(st.integers(0, 255)) % len(nodes)]
        if note == "variation":
            nodes += _variation(draw, node)
        elif note == "comment":
            node.comment = f"{draw(_TEXT)} {node.comment}".strip()
        elif node.move is not None:
            setattr(node, note, draw(notes[note]))
    return game


def _variation(draw: st.DrawFn, replaced: Node) -> list[Node]:
    """Add a line in place of this move, and return its nodes."""
    node = replaced.parent
    added: list[Node] = []
    for _ in range(draw(st.integers(1, 3))):
        if node is None or (board := node.board()).is_game_over():
            break
        played = {child.move for child in node.children}
        choices = [draw(moves(board)), *sorted(board.legal_moves, key=str)]
        if not (fresh := [move for move in choices if move not in played]):
            break
        node = node.add(fresh[0])
        added.append(node)
    return added
