"""What a set-up has besides its pieces: pockets, marks of promotion, and checks given."""

import re
from collections import Counter
from random import Random

from .._cells import cells
from .._core.chess import Board
from .._enums import Color
from .._errors import FenError
from ._army import army, letters_on
from ._probes import full_fen, holds_castling_right


def with_reserve(board: Board, rng: Random, extras: int) -> Board:
    """A new board with what its pieces imply, and with up to so many more things."""
    limit = board.rules.laws["checks_to_win"]
    recycles = army(board.rules).recycles
    for count in (extras, 0) if limit or recycles else ():
        placement, *fields = full_fen(board).split()
        if recycles:
            placement = _with_pockets(board, rng, count)
        if limit:
            fields[3] = _remaining_checks(board, limit, rng, count)
        try:
            return Board(" ".join([placement, *fields]), rules=board.rules, chess960=board.chess960)
        except FenError:
            continue
    return board.copy()


def _remaining_checks(board: Board, limit: int, rng: Random, extras: int) -> str:
    """A check on the board has been counted, and no other can have won the game."""
    given = {color: rng.randint(0, min(extras, limit - 1)) for color in Color}
    given[board.turn.opposite] += board.is_check()
    return f"{limit - given[Color.WHITE]}+{limit - given[Color.BLACK]}"


def _with_pockets(board: Board, rng: Random, extras: int) -> str:
    """The placement and pockets. No piece is made from nothing, and a promoted one was a pawn."""
    pieces = army(board.rules)
    placed = board.piece_map()
    spare = Counter(pieces.stock)
    spare.subtract(letters_on(board))
    pawn = min(pieces.promoting, default="")
    promotable = [
        square
        for square, piece in placed.items()
        if piece.kind.letter in pieces.promotions and piece.kind.letter not in pieces.royal
        if not holds_castling_right(board, square)
    ]
    rng.shuffle(promotable)
    written = cells(board)
    wanted = rng.randint(0, min(extras, 2))
    # Those that are too many come first, while there are pawns to account for them.
    for is_needed in (True, False):
        for square in promotable:
            letter = placed[square].kind.letter
            is_due = spare[letter] < 0 if is_needed else wanted > 0 and spare[pawn] > 0
            if is_due and not written[square].endswith("~"):
                written[square] += "~"
                spare[letter] += 1
                spare[pawn] -= 1
                wanted -= 1
    left = sorted(letter for letter in spare.elements() if letter not in pieces.royal)
    held = rng.sample(left, min(extras, len(left)))
    pockets = "".join(rng.choice([letter, letter.upper()]) for letter in held)
    text = "".join("/" * (square.file == 0) + cell for square, cell in written.items())
    return re.sub(r"\.+", lambda gap: str(len(gap[0])), text[1:]) + f"[{pockets}]"
