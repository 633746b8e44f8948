"""Random games that are checked against Fairy-Stockfish, through pyffish."""

import random

from pieceworks import Board
from support import needed

pyffish = needed("pyffish")


def comparable(fen, laws):
    """The fields, with the pocket sorted. It writes a square passed even if nothing may take."""
    placement, turn, rights, passed, *rest = fen.split()
    if laws["drops"] and laws["move_rule"] is None:
        rest.pop(-2)  # nothing heeds this clock, and it runs on over a drop, as on Lichess
    placement, _, pocket = placement.rstrip("]").partition("[")
    return placement, sorted(pocket), turn, rights, passed if passed.isdigit() else "", rest


def their_result(name, fen, moves, can_move):
    """What the end is worth to the side to move, or None if the game goes on. Claims are made."""
    is_over, value = pyffish.is_immediate_game_end(name, fen, moves)
    if not is_over and not can_move:
        is_over, value = True, pyffish.game_result(name, fen, moves)
    if not is_over:
        is_over, value = pyffish.is_optional_game_end(name, fen, moves)
    return (value > 0) - (value < 0) if is_over else None


def our_result(board):
    outcome = board.outcome(claim_draw=board._may_claim_now())
    if outcome is None:
        return None
    return 0 if outcome.winner is None else 1 if outcome.winner == board.turn else -1


def choose(board, rng):
    """Captures and pawn moves bring the end nearer, and going back brings repetitions."""
    moves = sorted(board.legal_moves, key=str)
    last = board.move_stack[-2:-1]
    back = [
        m
        for m in moves
        for own in last
        if (m.from_square, m.to_square) == (own.to_square, own.from_square)
    ]
    captures = [move for move in moves if board.is_capture(move)]
    rare = [m for m in moves if board.is_castling(m) or board.is_en_passant(m) or m.promotion]
    return rng.choice(rng.choice([rare, captures, captures, back, moves, moves]) or moves)


def agree(rules, name, seed, plies=120, every=1, fen=None):
    """Play one game, comparing moves, FEN and result at every so many plies and at its end."""
    rng = random.Random(f"{name} {seed}")
    board = Board(fen or rules.start, rules=rules)
    start = board.fen()
    if fen is None:
        theirs = pyffish.get_fen(name, pyffish.start_fen(name), [])
        assert comparable(start, rules.laws)[:4] == comparable(theirs, rules.laws)[:4], name
    for ply in range(plies):
        ours = our_result(board)
        if ply % every == 0 or ours is not None:
            moves = [move.uci() for move in board.move_stack]
            place = f"{name}, seed {seed}: {board.fen()} after {moves[-4:]}"
            legal = sorted(pyffish.legal_moves(name, start, moves))
            their_fen = pyffish.get_fen(name, start, moves)
            assert comparable(board.fen(), rules.laws) == comparable(their_fen, rules.laws), place
            theirs = their_result(name, start, moves, legal)
            if theirs is None and ours is not None and is_foreseen(board):
                return board
            assert ours == theirs, place
            if ours is None:
                assert sorted(map(str, board.legal_moves)) == legal, place
        if ours is not None:
            break
        board.push(choose(board, rng))
    return board


def is_foreseen(board):
    """It plays on when nobody can win, and gives a bare king its move even if that cannot help."""
    return board.is_insufficient_material() or (
        board.rules.laws["bare_king"] and not board.legal_moves
    )
