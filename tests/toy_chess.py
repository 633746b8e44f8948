"""A small move generator such as a user might write, in which one bug can be planted."""

from copy import copy
from functools import cache

BUGS = ["through_check", "probe_loses_queen", "en_passant_uncovers", "right_outlives_rook"]

STRAIGHT = [(0, 1), (1, 0), (0, -1), (-1, 0)]
SLANTED = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
KNIGHT = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]
STEPS = {"n": KNIGHT, "b": SLANTED, "r": STRAIGHT, "q": STRAIGHT + SLANTED, "k": STRAIGHT + SLANTED}
CORNERS = {"K": (7, 0), "Q": (0, 0), "k": (7, 7), "q": (0, 7)}


def square(name):
    return ord(name[0]) - ord("a"), int(name[1]) - 1


def name(square):
    return f"{'abcdefgh'[square[0]]}{square[1] + 1}"


def placement(fen):
    pieces = {}
    for row, text in enumerate(fen.split()[0].split("/")):
        cells = "".join("." * int(symbol) if symbol.isdigit() else symbol for symbol in text)
        pieces |= {(file, 7 - row): symbol for file, symbol in enumerate(cells) if symbol != "."}
    return pieces


@cache
def line(source, step, slides):
    places = [(source[0] + n * step[0], source[1] + n * step[1]) for n in range(1, 8)]
    return [place for place in places[: 7 if slides else 1] if 0 <= min(place) <= max(place) < 8]


def ray(pieces, source, step, slides):
    for place in line(source, step, slides):
        yield place
        if place in pieces:
            return


@cache
def threats(target, by_white):
    """Each line that leads to the target, and the pieces that attack along it."""
    back = -1 if by_white else 1
    ways = [("rq", STRAIGHT), ("bq", SLANTED), ("n", KNIGHT), ("k", STEPS["k"])]
    return [
        (letters.upper() if by_white else letters, line(target, step, "q" in letters))
        for letters, steps in [*ways, ("p", [(1, back), (-1, back)])]
        for step in steps
    ]


def is_attacked(pieces, target, by_white):
    for attackers, places in threats(target, by_white):
        for place in places:
            if place in pieces:
                if pieces[place] in attackers:
                    return True
                break
    return False


class Toy:
    def __init__(self, fen, bug=None):
        _, turn, rights, passed, *_ = fen.split()
        self.pieces = placement(fen)
        self.is_white = turn == "w"
        self.rights = set(rights) - {"-"}
        self.passed = None if passed == "-" else square(passed)
        self.bug = bug

    def after(self, uci):
        source, target = square(uci[:2]), square(uci[2:4])
        toy = copy(self)
        toy.pieces = self.moved(source, target)
        letter = self.pieces[source].lower()
        if uci[4:]:
            toy.pieces[target] = self.own(uci[4])
        if letter == "k":
            toy.rights = toy.rights - {self.own("k"), self.own("q")}
        touched = [source] if self.bug == "right_outlives_rook" else [source, target]
        toy.rights = {right for right in toy.rights if CORNERS[right] not in touched}
        is_double = letter == "p" and abs(source[1] - target[1]) == 2
        toy.passed = (source[0], (source[1] + target[1]) // 2) if is_double else None
        toy.is_white = not self.is_white
        return toy

    def own(self, letter):
        return letter.upper() if self.is_white else letter

    def moved(self, source, target, takes_passed=True):
        pieces = dict(self.pieces)
        pieces[target] = pieces.pop(source)
        letter = pieces[target].lower()
        if letter == "p" and target == self.passed and takes_passed:
            del pieces[target[0], source[1]]
        if letter == "k" and abs(source[0] - target[0]) == 2:
            pieces.pop((7 if target[0] == 6 else 0, source[1]), None)
            pieces[(source[0] + target[0]) // 2, source[1]] = self.own("r")
        return pieces

    def is_safe(self, source, target):
        pieces = self.moved(source, target)
        if self.bug == "en_passant_uncovers" and not self.is_in_check(self.pieces):
            pieces = self.moved(source, target, takes_passed=False)
        return not self.is_in_check(pieces)

    def is_in_check(self, pieces):
        king = list(pieces)[list(pieces.values()).index(self.own("k"))]
        return is_attacked(pieces, king, not self.is_white)

    def is_enemy(self, place):
        return place in self.pieces and self.pieces[place].isupper() != self.is_white

    def pawn_targets(self, source):
        file, rank = source
        step = 1 if self.is_white else -1
        if (file, rank + step) not in self.pieces:
            yield file, rank + step
            if rank == (1 if self.is_white else 6) and (file, rank + 2 * step) not in self.pieces:
                yield file, rank + 2 * step
        for target in [(file - 1, rank + step), (file + 1, rank + step)]:
            if self.is_enemy(target) or target == self.passed:
                yield target

    def targets(self, source, letter):
        if letter == "p":
            return self.pawn_targets(source)
        rays = (ray(self.pieces, source, step, letter in "brq") for step in STEPS[letter])
        return (t for places in rays for t in places if t not in self.pieces or self.is_enemy(t))

    def castlings(self):
        for right in self.rights & {self.own("k"), self.own("q")}:
            corner, rank = CORNERS[right]
            king, crossed, target = ((f, rank) for f in ([4, 5, 6] if corner else [4, 3, 2]))
            way = [(file, rank) for file in ([5, 6] if corner else [1, 2, 3])]
            blockers = {place: self.pieces[place] for place in way if place in self.pieces}
            if self.bug == "probe_loses_queen" and blockers == {crossed: self.own("q")}:
                # The rook is tried on its new square and put back, and what stood there is not.
                self.pieces[crossed] = self.pieces.pop((corner, rank))
                self.pieces[corner, rank] = self.pieces.pop(crossed)
            guarded = [king] if self.bug == "through_check" else [king, crossed]
            is_quiet = not any(is_attacked(self.pieces, s, not self.is_white) for s in guarded)
            if not blockers and is_quiet and self.is_safe(king, target):
                yield name(king) + name(target)

    def legal_moves(self):
        moves = set()
        for source, symbol in self.pieces.items():
            for target in () if self.is_enemy(source) else self.targets(source, symbol.lower()):
                if self.is_safe(source, target):
                    promotes = symbol in "Pp" and target[1] in (0, 7)
                    uci = name(source) + name(target)
                    moves |= {uci + letter for letter in "qrbn"} if promotes else {uci}
        return moves | set(self.castlings())
