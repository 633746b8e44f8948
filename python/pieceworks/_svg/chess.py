"""Pictures of boards, pieces, verdicts and games."""

from collections.abc import Mapping
from typing import Any

from .. import Board, Move, Piece, PieceworksError, Square, Verdict
from . import markup, options
from .annotations import Game, drawn_marks, headline
from .diagram import BLUE, GREEN, RED, SQUARE, YELLOW, Diagram, piece_drawing, piece_name
from .markup import Svg
from .trays import draw_trays

SIZE = 400

# The four colours of annotation, in shades that suit the board.
_SHADES = {"green": GREEN, "red": RED, "blue": BLUE, "yellow": YELLOW}


def _color(value: object) -> str:
    color = options.paint(value)
    return _SHADES.get(color, color)


def _move(name: str, value: object) -> Move:
    if callable(uci := getattr(value, "uci", None)):
        value = uci()
    return Move.from_uci(value) if isinstance(value, str) else options.instance(name, value, Move)


def _arrow(board: Board, value: Any) -> tuple[Square, Square, str]:
    if isinstance(value, str):
        try:
            value = Move.from_uci(value)  # an arrow need not be a legal move
        except PieceworksError:
            value = board.parse_san(value)
    if hasattr(value, "uci"):
        if (value := _move("an arrow", value)) == Move.null():
            raise PieceworksError("a null move has no arrow")
        return value.from_square, value.to_square, GREEN
    if hasattr(value, "tail") and hasattr(value, "head"):  # python-chess's Arrow
        value = (value.tail, value.head, getattr(value, "color", GREEN))
    if not isinstance(value, tuple | list):
        raise options.wrong_type("an arrow", "a move or (tail, head)", value)
    if len(value) not in (2, 3):
        raise PieceworksError(f"an arrow is (tail, head) or (tail, head, colour), not {value!r}")
    return Square(value[0]), Square(value[1]), _color(value[2]) if len(value) == 3 else GREEN


def _last_move(board: Board, lastmove: object) -> list[Square]:
    if lastmove is None or lastmove is False:
        return []
    # Looking back past one pass keeps the mark on a study board, where every other move is one.
    moves = board.move_stack[-2:] if lastmove is True else [_move("lastmove", lastmove)]
    played = [move for move in moves if move != Move.null()]
    return [played[-1].from_square, played[-1].to_square] if played else []


def _checked(board: Board, check: Any) -> Square | None:
    if check is None or check is False:
        return None
    if check is True:
        return board.king(board.turn) if board.is_check() else None
    return Square(check)


def board_diagram(
    board: Board,
    *,
    orientation: object = "white",
    flipped: object = False,
    coordinates: object = True,
    lastmove: object = True,
    check: object = True,
    arrows: object = (),
    squares: object = (),
    fill: object = None,
    caption: object = None,
) -> Diagram:
    """`board` with its marks, open to more."""
    diagram = Diagram(orientation, flipped, coordinates, board.rules)
    diagram.chequer()
    for square in _last_move(board, lastmove):
        diagram.tint(square)
    if fill is not None:
        if not isinstance(fill, Mapping):
            raise options.wrong_type("fill", "a dict of squares to colours", fill)
        for square, color in fill.items():
            diagram.fill(Square(square), _color(color), "fill", 0.6)
    if (king := _checked(board, check)) is not None:
        diagram.glow(king)
    for square in options.several("squares", [squares] if isinstance(squares, Square) else squares):
        diagram.ring(Square(square), BLUE, "mark")
    diagram.pieces(board)
    diagram.turn(board.turn)
    draw_trays(diagram, board)
    for arrow in options.several("arrows", [arrows] if hasattr(arrows, "uci") else arrows):
        diagram.arrow(*_arrow(board, arrow))
    diagram.caption(caption)
    return diagram


@options.checked_as("Board.svg", board_diagram)
def board_svg(board: Board, *, size: object = SIZE, **marks: object) -> Svg:
    return board_diagram(board, **marks).finish(size, board.fen())


@options.checked_as("Piece.svg")
def piece_svg(piece: Piece, *, size: object = 64) -> Svg:
    drawing = piece_drawing(piece, halo=True)
    return markup.document(drawing, width=SQUARE, height=SQUARE, size=size, name=piece_name(piece))


def blame(diagram: Diagram, verdict: Verdict) -> None:
    """Draw the move that was judged, and ring the pieces that forbid it."""
    for square in verdict.squares:
        diagram.ring(square, RED, "blame")
    move = verdict.move
    if move and {move.from_square, move.to_square} <= set(diagram.squares):
        diagram.arrow(move.from_square, move.to_square, GREEN if verdict.legal else RED)


@options.checked_as("Verdict.svg", board_diagram)
def verdict_svg(verdict: Verdict, *, size: object = SIZE, **marks: object) -> Svg:
    if verdict.board is None:
        return markup.note(str(verdict), size)
    defaults = {"lastmove": False, "caption": str(verdict)}
    diagram = board_diagram(verdict.board, **defaults | marks)
    blame(diagram, verdict)
    return diagram.finish(size, str(verdict))


def game_diagram(game: Game, ply: int, marks: dict[str, object]) -> Diagram:
    board, comment = game.board(ply), game.comments[ply - 1] if ply else game.initial_comment
    players, occasion = headline(game, board.rules)
    defaults: dict[str, object] = {"arrows": drawn_marks(comment, board)}
    diagram = board_diagram(board, **defaults | marks)
    if "caption" not in marks:
        diagram.caption(players, font_weight="bold")
        diagram.caption(occasion)
        diagram.caption(None if game.error is None else str(game.error), font_style="italic")
    return diagram


@options.checked_as("Game.svg", board_diagram)
def game_svg(game: Game, *, ply: object = None, size: object = SIZE, **marks: object) -> Svg:
    plies = len(game.moves)
    ply = plies if ply is None else options.whole("ply", ply, plies)
    diagram = game_diagram(game, ply, marks)
    return diagram.finish(size, headline(game, diagram.rules)[0])
