"""What the browser is told of a board that is played on: what to point at, and what to choose."""

from typing import Any

from .. import Piece
from .._svg.chess import blame, piece_svg
from .._svg.diagram import GREEN, RED, Diagram, piece_name
from .._svg.markup import printable
from ._gestures import Gestures
from ._study import mover


def held(gestures: Gestures) -> dict[str, str]:
    """The `fill` that shows the selected piece."""
    selected = gestures.selection.selected
    return {} if selected is None else {selected.name: GREEN}


def draw_gestures(diagram: Diagram, gestures: Gestures) -> None:
    if (pending := gestures.selection.pending_promotion) is not None:
        diagram.arrow(pending.from_square, pending.to_square, GREEN)
    else:
        for target in gestures.targets:
            mark = diagram.dot if gestures.board.piece_at(target) is None else diagram.ring
            mark(target, GREEN, "target")
    if (refusal := gestures.refusal) is not None:
        for square in refusal.squares:
            diagram.ring(square, RED, "blame")
        if refusal.verdict is not None:
            blame(diagram, refusal.verdict)


def _choices(gestures: Gestures) -> list[dict[str, str]]:
    """The pieces that a waiting promotion may end as. No letter is for staying as it is."""
    board = gestures.board
    kinds = {kind.letter: kind for kind in board.rules.kinds}
    choices = []
    for move in gestures.promotions:
        letter = move.promotion or ""
        piece = Piece(kinds[letter], board.turn) if letter else board.piece_at(move.from_square)
        assert piece is not None
        name = printable(piece.kind.name)
        label = f"Promote to {name}" if letter else f"Stay a {name}"
        picture = str(piece_svg(piece))
        choices.append({"letter": str(letter), "name": name, "label": label, "picture": picture})
    return choices


def places(diagram: Diagram, gestures: Gestures, *, is_open: bool) -> dict[str, Any]:
    """The squares, in rows as they are shown, and the pockets. `is_open` lets pieces move."""
    board = gestures.board
    rules = diagram.rules
    sheet = diagram.sheet
    pieces = board.piece_map()
    targets = gestures.targets
    selected = gestures.selection.selected
    moving = mover(board)
    rows: dict[float, list[dict[str, Any]]] = {}
    for square in sorted(diagram.squares, key=lambda square: diagram.at(square)[::-1]):
        piece = pieces.get(square)
        box = diagram.box(square)
        label = f"{square.name}, {'empty' if piece is None else piece_name(piece, rules)}"
        rows.setdefault(box.top, []).append(
            {
                "name": square.name,
                "box": box.within(sheet),
                "label": printable(label + ", legal move" * (square in targets)),
                "movable": is_open and piece is not None and piece.color == moving,
                "selected": square == selected,
                "target": square in targets,
            }
        )
    pockets = [
        {
            "name": f"{piece.symbol()}@",
            "box": box.within(sheet),
            "label": printable(f"{piece_name(piece, rules)} in the pocket: {count}"),
            "movable": is_open and piece.color == moving,
            "selected": piece == gestures.pocketed,
        }
        for piece, box in diagram.pockets.items()
        for count in [board.pocket(piece.color)[piece.kind.letter]]
    ]
    return {
        "rows": list(rows.values()),
        "pockets": pockets,
        "choices": _choices(gestures),
        "refused": gestures.refusal is not None,
    }
