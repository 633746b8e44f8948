"""The pieces that a game can bring onto the board.

The core accepts more, as composed problems have, but other libraries and engines need not.
"""

from collections import Counter

from .._cached import cached
from .._cells import squares_of
from .._core.chess import Board, Piece, Rules, Square
from .._enums import Color


class Army:
    def __init__(self, rules: Rules) -> None:
        files, ranks = rules.size
        centre = Square.at(files // 2, ranks // 2)
        self.promotions = rules.promotions
        laws = rules.laws
        self.promoting = set(laws["pawns"] or "")
        self.royal = set(laws["royal"] or "")
        # Whether what is taken comes back.
        self.recycles = laws["drops"] and laws["pocket_captures"]
        limits = (limit.split(":") for limit in (laws["promotion_limits"] or "").split())
        self.limits = {letter: int(most) for letter, most in limits}
        # The letters of the kinds that keep to one shade of square.
        self.shaded = set()
        for kind in rules.kinds:
            piece = Piece(kind, Color.WHITE)
            targets = [
                square
                for square in squares_of(rules.size)
                if square != centre
                if piece.movable(centre, square) or piece.movable(centre, square, "attack")
            ]
            if targets and all(_shade(square) == _shade(centre) for square in targets):
                self.shaded.add(kind.letter)
        start = Board(rules=rules)
        self.start = self._count(start)
        self.letters = letters_on(start)
        self.stock = sum((Counter(start.pocket(color)) for color in Color), self.letters)

    def _count(self, board: Board) -> Counter[tuple[str, int]]:
        symbols = ((piece.symbol(), square) for square, piece in board.piece_map().items())
        return Counter((s, s.lower() in self.shaded and _shade(square)) for s, square in symbols)

    def supplies(self, board: Board) -> bool:
        """Whether each piece beyond those of the start can be a promotion.

        A kind that neither starts nor comes by promotion is there only to be set up, so is free.
        """
        found = self._count(board)
        extra = found - self.start
        if not extra:
            return True
        spare: Counter[bool] = Counter()
        for (symbol, _), count in (self.start - found).items():
            spare[symbol.isupper()] += count * (symbol.lower() in self.promoting)
        for (symbol, _), count in extra.items():
            most = self.limits.get(symbol.lower())
            if most is not None and found[symbol, 0] + found[symbol, 1] > most:
                return False
            if symbol.lower() in self.promotions:
                spare[symbol.isupper()] -= count
            elif symbol.lower() in self.letters:
                return False
        return min(spare.values(), default=0) >= 0


@cached
def army(rules: Rules) -> Army:
    return Army(rules)


def _shade(square: Square) -> int:
    return (square.file + square.rank) % 2


def letters_on(board: Board) -> Counter[str]:
    return Counter(piece.kind.letter for piece in board.piece_map().values())
