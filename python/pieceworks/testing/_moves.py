"""Legal and illegal moves, drawn by their sort."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeVar

from .._cells import LARGEST_SIZE, squares_of
from .._core.chess import Board, Move, Square, type_name
from .._enums import Reason
from ._hypothesis import st
from ._probes import en_passants, kinds_in_play

_T = TypeVar("_T")

_UNREADABLE = ["", "x", "e", "4e", "e2e", "O-", "e4 e5"]


def moves(board: Board) -> st.SearchStrategy[Move]:
    """The legal moves of `board` as it is now. If it has none, the example is discarded.

    The sort of move is drawn first, and the rarest sort most often, so that castling, say, is not
    lost among the quiet moves. They shrink to a quiet move.
    """
    classes = move_classes(_checked(board))
    return _evenly(classes + classes[-1:] * (len(classes) - 1))


def illegal_moves(board: Board, *, text: bool = False) -> st.SearchStrategy[Move | str]:
    """Moves that `board` refuses as it is now, with each `Reason` that it allows equally likely.

    They are `Move`s, or with `text` strings in UCI and SAN. Only text is `ambiguous` or
    `unreadable`.
    """
    tries: Iterable[Move | str] = _tries(_checked(board))
    if text:
        tries = [*map(str, tries), *_san_tries(board), *_UNREADABLE]
    by_reason = defaultdict(list)
    for move in dict.fromkeys(tries):
        if (reason := board.explain(move).reason) is not None:
            by_reason[reason].append(move)
    # A plain mistake is the simplest example.
    order = sorted(Reason, key=lambda reason: reason == Reason.UNREADABLE)
    return _evenly([by_reason[reason] for reason in order if reason in by_reason])


def move_classes(board: Board) -> list[list[Move]]:
    """The legal moves by what they do, from the most ordinary to the rarest."""
    classes = defaultdict(list)
    rights = board.castling_rights
    for move in sorted(board.legal_moves, key=str):
        after = board.after(move)
        is_capture = board.is_capture(move)
        changes_rights = after.castling_rights != rights
        facts = [
            True,
            is_capture,
            move.drop is not None,
            after.is_check(),
            changes_rights,
            move.promotion is not None,
            after.is_game_over(),
            changes_rights and is_capture,
            any(en_passants(after, move.to_square)),
            board.is_castling(move),
            board.is_en_passant(move),
        ]
        classes[max(number for number, holds in enumerate(facts) if holds)].append(move)
    return [classes[number] for number in sorted(classes)]


def _checked(board: Board) -> Board:
    if not isinstance(board, Board):
        raise TypeError(f"expected a pieceworks Board, not {type_name(board)}")
    return board


def _evenly(classes: list[list[_T]]) -> st.SearchStrategy[_T]:
    return st.one_of([st.sampled_from(members) for members in classes])


def _tries(board: Board) -> Iterator[Move]:
    """Every move of the mover's pieces and every drop, and some from each other square."""
    squares = squares_of(board.rules.size)
    beyond = [square for square in squares_of(LARGEST_SIZE) if square not in squares]
    targets = [*squares, *beyond[:1], *beyond[-1:]]
    letters = [kind.letter for kind in kinds_in_play(board.rules)]
    for place, source in enumerate(squares):
        piece = board.piece_at(source)
        if piece is not None and piece.color == board.turn:
            yield from _tries_from(board, source, targets, letters)
        else:
            near = board.attacks(source) or [squares[place - 1]]
            yield from (Move(source, target) for target in near)
    held = board.pocket(board.turn)
    for letter in letters:
        for target in targets if letter in held else squares[:1]:
            yield Move.from_uci(f"{letter.upper()}@{target}")


def _tries_from(
    board: Board, source: Square, targets: list[Square], letters: list[str]
) -> Iterator[Move]:
    for target in targets:
        # `push` takes the null move, which is false.
        if move := Move(source, target):
            yield move
            reason = board.explain(move).reason
            if reason == Reason.PROMOTION_MISSING:
                yield from (Move(source, target, letter) for letter in letters)
            elif reason is None:
                yield Move(source, target, (board.rules.promotions or letters)[0])


def _san_tries(board: Board) -> Iterator[str]:
    """Castling, and what each of the mover's pieces attacks or can reach, by its letter alone."""
    yield from ("O-O", "O-O-O")
    for source, piece in board.piece_map().items():
        if piece.color == board.turn:
            letter = piece.kind.letter.upper()
            yield from (f"{letter}{target}" for target in board.attacks(source))
            for move in board.moves_from(source):
                yield f"{letter}{move.to_square}{(move.promotion or '').upper()}"
