"""Handing a game that was defined here to Fairy-Stockfish, and checking its moves."""

from __future__ import annotations

import hashlib
import random
import re
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Protocol

from .._core.chess import Board, Rules
from .._errors import RulesError
from ._limits import Check

# A piece that is misread may have no move at the start, so a game is followed for a while.
_CHECKED_PLIES = 60
_COUNTED_MOVE = re.compile(r"^(\S+): 1\s*$", re.MULTILINE)


class Fairy(Protocol):
    """What the hand-over needs of a `Dialogue`."""

    def variants(self) -> dict[str, str]: ...

    def set(self, values: Mapping[str, str | None], check: Check, *, new_game: bool) -> None: ...

    def perft(self, fen: str, check: Check) -> str: ...


class Refusal(Exception):
    """Why the engine does not play the game."""


def variant_for(
    engine: Fairy, rules: Rules, names: list[str], prefers_name: bool, check: Check
) -> str:
    """The `UCI_Variant` by which it plays these rules: their definition, or else one of `names`."""
    known = engine.variants()
    named = [known[name] for name in map(str.lower, names) if name in known]
    faults = []
    for choice in [*named[:1], None] if prefers_name else [None, *named[:1]]:
        try:
            variant = choice or _hand_over(engine, rules, check)
            engine.set({"UCI_Variant": variant}, check, new_game=True)
            _compare(engine, rules, check)
        except (Refusal, RulesError) as fault:
            faults.append(str(fault))
        else:
            return variant
        if choice and prefers_name:
            break
    raise Refusal(faults[0])


def _hand_over(engine: Fairy, rules: Rules, check: Check) -> str:
    header, options = rules.to_ini().split("\n", 1)
    # It keeps the first definition of a name, so each gets its own.
    name = "pieceworks-" + hashlib.sha256(options.encode()).hexdigest()[:12]
    if name not in engine.variants():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "variants.ini")
            path.write_text(re.sub(r"^\[[^:\]]*", f"[{name}", header) + "\n" + options, "ascii")
            engine.set({"VariantPath": str(path)}, check, new_game=True)
    if name not in engine.variants():
        raise Refusal("it did not take their definition. A large board needs its largeboard build")
    return name


def _boards(rules: Rules) -> Iterator[Board]:
    board = Board(rules=rules)
    rng = random.Random(0)
    while board.ply() < _CHECKED_PLIES and not board.is_game_over():
        yield board
        moves = sorted(board.legal_moves, key=str)
        board.push(moves[int(rng.random() * len(moves))])


def _compare(engine: Fairy, rules: Rules, check: Check) -> None:
    for board in _boards(rules):
        ours = {move.uci() for move in board.legal_moves}
        theirs = set(_COUNTED_MOVE.findall(engine.perft(board.fen(), check)))
        if ours != theirs:
            move = min(ours ^ theirs)
            verb = "lacks" if move in ours else "allows"
            raise Refusal(f"its legal moves differ: it {verb} {move} in {board.fen()}")
