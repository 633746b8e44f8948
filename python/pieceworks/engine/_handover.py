"""Teaching Fairy-Stockfish a game that was defined here, and checking that it plays that game."""

from __future__ import annotations

import hashlib
import random
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from .._core.chess import Board, Rules
from .._errors import RulesError

# A piece that is misread may have no move at the start, so a game is followed for a while.
_CHECKED_PLIES = 60
_COUNTED_MOVE = re.compile(r"^(\S+): 1\s*$", re.MULTILINE)


class Pupil(Protocol):
    def variants(self) -> dict[str, str]:
        """The choices of `UCI_Variant`, by their names in lower case."""

    def set(self, name: str, value: str) -> None: ...

    def perft(self, fen: str) -> str:
        """What it writes for `go perft 1`."""


class Refusal(Exception):
    """Why the engine does not play the game."""


def variant_for(pupil: Pupil, rules: Rules, names: list[str], prefers_name: bool) -> str:
    """The `UCI_Variant` by which it plays these rules: their definition, or else one of `names`."""
    named = [pupil.variants()[name] for name in map(str.lower, names) if name in pupil.variants()]
    faults = []
    for choice in [*named[:1], None] if prefers_name else [None, *named[:1]]:
        try:
            variant = choice or _hand_over(pupil, rules)
            pupil.set("UCI_Variant", variant)
            _compare(pupil, rules)
        except (Refusal, RulesError) as fault:
            faults.append(str(fault))
        else:
            return variant
        if choice and prefers_name:
            break
    raise Refusal(faults[0])


def _hand_over(pupil: Pupil, rules: Rules) -> str:
    header, options = rules.to_ini().split("\n", 1)
    # It keeps the first definition of a name, so each gets its own.
    name = "pieceworks-" + hashlib.sha256(options.encode()).hexdigest()[:12]
    if name not in pupil.variants():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "variants.ini")
            path.write_text(re.sub(r"^\[[^:\]]*", f"[{name}", header) + "\n" + options, "ascii")
            pupil.set("VariantPath", str(path))
    if name not in pupil.variants():
        raise Refusal("it did not take their definition. A large board needs its largeboard build")
    return name


def _boards(rules: Rules) -> Iterator[Board]:
    board = Board(rules=rules)
    rng = random.Random(0)
    while board.ply() < _CHECKED_PLIES and not board.is_game_over():
        yield board
        moves = sorted(board.legal_moves, key=str)
        board.push(moves[int(rng.random() * len(moves))])


def _compare(pupil: Pupil, rules: Rules) -> None:
    for board in _boards(rules):
        ours = {move.uci() for move in board.legal_moves}
        theirs = set(_COUNTED_MOVE.findall(pupil.perft(board.fen())))
        if ours != theirs:
            move = min(ours ^ theirs)
            verb = "lacks" if move in ours else "allows"
            raise Refusal(f"its legal moves differ: it {verb} {move} in {board.fen()}")
