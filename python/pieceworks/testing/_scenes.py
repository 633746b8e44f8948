"""What positions are built around. A scene that the rules or the room deny is a plain position."""

from collections.abc import Callable
from functools import partial

from .._core.chess import Board, Direction, Move, Piece, Square
from .._enums import MoveType, Reason
from ._probes import (
    WINGS,
    can_promote,
    captures_on,
    castling_partners,
    double_steps,
    edited,
    is_double_check,
    is_en_passant_pinned,
)
from ._stage import Stage, always, without

_TRIES = 200


def _anything(stage: Stage) -> None:
    stage.scatter()
    stage.fill()


def _home(stage: Stage) -> None:
    """The pieces that a game needs stay where they start."""
    stage.fill()


def _thinned_start(stage: Stage) -> None:
    start = Board(rules=stage.rules)
    squares = list(start.piece_map())
    stage.rng.shuffle(squares)
    for kept in (stage.rng.randint(2, stage.max_pieces), stage.max_pieces // 2):
        start = without(start, [s for s in squares[kept:] if start.piece_at(s)])
        if len(start.piece_map()) <= stage.max_pieces:
            stage.board = start
            stage.edit(turn=stage.side)
            break
    stage.fill()


def _late(stage: Stage) -> None:
    """The halfmove clock is at or near a limit, or anywhere."""
    _anything(stage)
    clock = stage.rng.choice([99, 100, 149, 150, stage.rng.randrange(150)])
    stage.edit(halfmove_clock=clock, fullmove_number=clock // 2 + stage.rng.randint(2, 60))


def _set_up_castling(stage: Stage, blocked: bool = False) -> tuple[str, Square] | None:
    """Give the side a right to castle, and return the wing and the king's partner.

    If it is to be `blocked`, the most valuable piece that starts in the way is there too.
    """
    start = Board(rules=stage.rules)
    placed = start.piece_map()
    king = start.king(stage.side)
    partners = castling_partners(start, stage.side)
    if king is None or not partners:
        return None
    partner = stage.rng.choice(partners)
    needed = [partner]
    ways = [
        (placed[square].value + stage.rng.random(), square, end)
        for end in partners
        for square in start.castling(WINGS[end.file < king.file], stage.side).squares
        if blocked and square in placed and square.rank == king.rank
    ]
    if ways:
        _, blocker, partner = max(ways)
        needed = [partner, blocker]
    if not stage.edit({square: placed[square] for square in needed}):
        return None
    for square in [*partners, *castling_partners(start, stage.side.opposite)]:
        if stage.rng.random() < 0.5:
            stage.edit({square: placed[square]})
    kept = stage.board.piece_map()
    rights = start.replace(pieces={s: None for s in placed if s not in kept}, validate=False)
    if not stage.edit(castling=rights.castling_rights):
        return None
    wing = WINGS[partner.file < king.file]
    # Pieces that the game cannot do without, as in extinction chess, may be in the way.
    verdict = stage.board.castling(wing, stage.side)
    for square in verdict.squares if verdict.reason == Reason.CASTLING_BLOCKED else []:
        if square not in needed:
            stage.relocate(square)
    return wing, partner


def _castling(reason: Reason | None, stage: Stage) -> None:
    found = _set_up_castling(stage, reason == Reason.CASTLING_BLOCKED)
    if found is None:
        return _anything(stage)
    wing, _ = found

    def is_met(board: Board) -> bool:
        return board.castling(wing).reason == reason

    if not is_met(stage.board):
        stage.add(stage.side.opposite, is_met, _TRIES)
    stage.fill(is_met)


def _partner_attacked(stage: Stage) -> None:
    """A piece that could castle can be taken where it stands."""
    stage.side = stage.side.opposite
    found = _set_up_castling(stage)
    if found is None:
        return _anything(stage)
    wing, partner = found

    def is_met(board: Board) -> bool:
        return any(captures_on(board, partner)) and board.castling(wing, stage.side).legal

    if not is_met(stage.board):
        stage.add(stage.side.opposite, is_met, _TRIES)
    stage.fill(is_met)


def _set_up_double_step(stage: Stage) -> tuple[Move, Square] | None:
    """Give the other side a step that can be taken en passant, and return it and the taker."""
    mover = stage.side.opposite
    start = Board(rules=stage.rules).replace(turn=mover, validate=False)
    steps = double_steps(start)
    if not steps or not stage.edit(turn=mover):
        return None
    for _ in range(_TRIES // 4):
        step = stage.rng.choice(steps)
        taker = _shifted(stage, step.to_square, stage.rng.choice(Direction.ORTHOGONAL), 1)
        piece = start.piece_at(step.from_square)
        if piece is None or taker is None or _is_taken(stage, step.from_square, taker):
            continue
        pieces = {step.from_square: piece, taker: Piece(piece.kind, stage.side)}
        if stage.edit(pieces, partial(_allows_en_passant, step)):
            return step, taker
    return None


def _allows_en_passant(step: Move, board: Board) -> bool:
    return board.is_legal(step) and board.after(step).ep_square is not None


def _is_taken(stage: Stage, *squares: Square) -> bool:
    return any(stage.board.piece_at(square) is not None for square in squares)


def _shifted(stage: Stage, square: Square, direction: Direction, steps: int) -> Square | None:
    files, ranks = stage.rules.size
    file = square.file + steps * direction.files
    rank = square.rank + steps * direction.ranks
    return Square.at(file, rank) if 0 <= file < files and 0 <= rank < ranks else None


def _en_passant(lines: tuple[Direction, ...], stage: Stage) -> None:
    """With `lines`, the capture would open one of them to the taker's king.

    A FEN names no capture that is illegal, so most of these stop before the double step.
    """
    stage.scatter()
    if (found := _set_up_double_step(stage)) is None:
        return stage.fill()
    step, taker = found

    def is_pinned(board: Board) -> bool:
        return board.is_legal(step) and is_en_passant_pinned(board.after(step), step.to_square)

    has_pin = bool(lines) and _pin(stage, taker, lines, is_pinned)
    stage.fill(is_pinned if has_pin else partial(_allows_en_passant, step))
    if stage.rng.random() < (0.35 if lines else 0.7):
        after = stage.board.after(step)
        stage.board = edited(after, fullmove_number=1) or stage.board


def _pin(
    stage: Stage, taker: Square, lines: tuple[Direction, ...], holds: Callable[[Board], bool]
) -> bool:
    """Put the king on one side of the taker, and an enemy on the other."""
    king = stage.board.king(stage.side)
    if king is None:
        return False
    for _ in range(3 * _TRIES):
        line = stage.rng.choice(lines)
        near = _shifted(stage, taker, line, stage.rng.randint(1, 5))
        far = _shifted(stage, taker, line, -stage.rng.randint(1, 5))
        if near is None or far is None or _is_taken(stage, near, far):
            continue
        enemy = stage.piece(stage.side.opposite)
        if stage.edit({king: None, near: stage.board.piece_at(king), far: enemy}, holds):
            return True
    return False


def _promotion(stage: Stage) -> None:
    stage.scatter()
    stage.fill(can_promote if stage.add(stage.side, can_promote, _TRIES) else always)


def _double_check(stage: Stage) -> None:
    """Few pairs of checks can be given by one move, so many are tried."""
    stage.scatter()
    king = stage.board.king(stage.side)
    enemies = [Piece(kind, stage.side.opposite) for kind in stage.kinds]
    checks = [
        {square: piece}
        for square in stage.squares
        for piece in enemies
        if king is not None and not _is_taken(stage, square)
        if piece.movable(square, king, MoveType.ATTACK)
    ]
    for _ in range(_TRIES if len(checks) > 1 and stage.room() > 1 else 0):
        first, second = stage.rng.sample(checks, 2)
        if stage.edit(first | second, is_double_check):
            return stage.fill(is_double_check)
    stage.fill()


def _no_moves(is_check: bool, stage: Stage) -> None:
    """Enemies come, and move about, for as long as that leaves the side no more moves."""
    stage.scatter()
    enemy = stage.side.opposite

    def distance(board: Board) -> int:
        return len(board.legal_moves) + 2 * (board.is_check() != is_check)

    def is_within(most: int, board: Board) -> bool:
        return distance(board) <= most

    for _ in range(2 * _TRIES):
        if (now := distance(stage.board)) == 0:
            return stage.fill(partial(is_within, 0))
        if stage.room() and stage.rng.random() < 0.8:
            stage.add(enemy, partial(is_within, now - 1), 1)
        else:
            source = stage.rng.choice(list(stage.board.piece_map()))
            stage.relocate(source, partial(is_within, now), 1)


_RANK = (Direction.EAST, Direction.WEST)

# Each is as likely as any other, and examples shrink to the first.
SCENES: list[Callable[[Stage], None]] = [
    _home,
    *[_anything] * 2,
    _thinned_start,
    _late,
    partial(_castling, None),
    partial(_castling, Reason.CASTLING_OUT_OF_CHECK),
    partial(_castling, Reason.CASTLING_INTO_CHECK),
    *[partial(_castling, Reason.CASTLING_THROUGH_CHECK)] * 2,
    *[partial(_castling, Reason.CASTLING_BLOCKED)] * 2,
    *[_partner_attacked] * 2,
    partial(_en_passant, ()),
    partial(_en_passant, Direction.ORTHOGONAL + Direction.DIAGONAL),
    *[partial(_en_passant, _RANK)] * 4,
    _promotion,
    _double_check,
    partial(_no_moves, True),
    partial(_no_moves, False),
]
