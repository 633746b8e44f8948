"""Seeded random games, with python-chess as the reference."""

import random

import pytest
from pieceworks import Board, FenError, Move

import chess


def outcome(board, claim_draw):
    found = board.outcome(claim_draw=claim_draw)
    return found and (found.termination.name, found.winner, found.result())


def compare(ours, theirs, rng):
    assert ours.fen() == theirs.fen()
    assert sorted(map(str, ours.legal_moves)) == sorted(map(str, theirs.legal_moves))
    assert outcome(ours, False) == outcome(theirs, False)
    for question in ["is_check", "is_checkmate", "is_stalemate", "is_insufficient_material"]:
        assert getattr(ours, question)() == getattr(theirs, question)()
    assert ours.checkers() == list(theirs.checkers())
    square, color = rng.randrange(64), rng.random() < 0.5
    assert ours.attacks(square) == list(theirs.attacks(square))
    assert ours.attackers(color, square) == list(theirs.attackers(color, square))
    if rng.random() < 0.1:
        assert Board(ours.fen(), chess960=ours.chess960) == ours
        for square, piece in theirs.piece_map().items():
            assert ours.piece_map()[square].symbol() == piece.symbol()
            assert ours.is_pinned(piece.color, square) == theirs.is_pinned(piece.color, square)
        for move in theirs.legal_moves:
            mine, san = Move.from_uci(move.uci()), theirs.san(move)
            assert ours.san(mine) == san
            assert ours.parse_san(san, strict=True) == mine
            for question in ["is_capture", "is_castling", "is_en_passant", "gives_check"]:
                assert getattr(ours, question)(mine) == getattr(theirs, question)(move)


@pytest.mark.parametrize("seed", range(40))
def test_random_games(seed):
    rng = random.Random(seed)
    number = rng.randrange(960)
    ours = Board.from_chess960_pos(number) if seed % 2 else Board()
    theirs = chess.Board.from_chess960_pos(number) if seed % 2 else chess.Board()
    while not theirs.is_game_over():
        moves = list(theirs.legal_moves)
        rare = [move for move in moves if theirs.is_castling(move) or theirs.is_en_passant(move)]
        move = rng.choice(rare if rare and rng.random() < 0.6 else moves)
        assert ours.san(move.uci()) == theirs.san(move)
        ours.push(theirs.san(move))
        theirs.push(move)
        compare(ours, theirs, rng)
    assert [move.uci() for move in ours.move_stack] == [move.uci() for move in theirs.move_stack]
    while theirs.move_stack:
        assert ours.pop().uci() == theirs.pop().uci()
    assert ours.fen() == theirs.fen()


def test_draws_by_repetition_and_by_the_clock():
    seen = set()
    for seed in range(60):
        rng = random.Random(seed)
        fen = f"r3k3/1p6/8/2P5/8/8/8/4K2R b Kq - {rng.choice([0, 90, 140])} 80"
        ours, theirs = Board(fen), chess.Board(fen)
        while not theirs.is_game_over() and len(theirs.move_stack) < 40:
            moves = list(theirs.legal_moves)
            last = theirs.move_stack[-2:-1]
            back = [m for m in moves if last and chess.Move(m.to_square, m.from_square) == last[0]]
            move = rng.choice(back if back and rng.random() < 0.9 else moves)
            theirs.push(move)
            ours.push(move.uci())
            for claim in (False, True):
                assert outcome(ours, claim) == outcome(theirs, claim)
                seen.add((outcome(ours, claim) or [None])[0])
            for count in (2, 3):
                assert ours.is_repetition(count) == theirs.is_repetition(count)
    assert seen >= {
        "FIFTY_MOVES",
        "SEVENTYFIVE_MOVES",
        "THREEFOLD_REPETITION",
        "FIVEFOLD_REPETITION",
    }


def test_chess960_numbering():
    for number in range(960):
        assert Board.from_chess960_pos(number).fen() == chess.Board.from_chess960_pos(number).fen()


def test_random_set_ups_are_judged_alike():
    rng, refused = random.Random(0), 0
    for _ in range(3000):
        theirs = chess.Board(None)
        symbols = ["K", "k", *rng.choices("PNBRQKpnbrqBbNn", k=rng.randrange(6))]
        for symbol in symbols:
            theirs.set_piece_at(rng.randrange(64), chess.Piece.from_symbol(symbol))
        try:
            compare(Board(theirs.fen()), theirs, rng)
            assert theirs.is_valid()
        except FenError as error:
            # python-chess lets two checks by knights or pawns pass, though no move gives them.
            assert not theirs.is_valid() or "checks at once" in str(error)
            refused += 1
    assert 300 < refused < 2700
