"""The signs of the numeric annotation glyphs, with their meanings."""

_ALIKE = {
    1: ("!", "good move"),
    2: ("?", "mistake"),
    3: ("!!", "brilliant move"),
    4: ("??", "blunder"),
    5: ("!?", "interesting move"),
    6: ("?!", "dubious move"),
    7: ("□", "forced move"),
    8: ("□", "only move"),
    10: ("=", "equal position"),
    11: ("=", "equal chances, quiet position"),
    12: ("=", "equal chances, active position"),
    13: ("∞", "unclear position"),
    14: ("⩲", "White is slightly better"),
    15: ("⩱", "Black is slightly better"),
    16: ("±", "White is better"),
    17: ("∓", "Black is better"),
    18: ("+−", "White is winning"),
    19: ("−+", "Black is winning"),
    20: ("+−−", "White has a crushing advantage"),
    21: ("−−+", "Black has a crushing advantage"),
    140: ("∆", "with the idea"),
    141: ("∇", "aimed against"),
    142: ("⌓", "better is"),
    143: ("≤", "worse is"),
    144: ("=", "equivalent is"),
    145: ("RR", "editor's remark"),
    146: ("N", "novelty"),
    238: ("○", "space"),
    239: ("⇔", "file"),
    240: ("⇗", "diagonal"),
    241: ("⊞", "centre"),
    242: ("⟫", "kingside"),
    243: ("⟪", "queenside"),
    244: ("✕", "weak point"),
    245: ("⊥", "endgame"),
}
# These come in pairs, White's and then Black's, and some in three degrees.
_PAIRED = (
    (range(22, 24), "⨀", "is in zugzwang"),
    (range(24, 30), "○", "has more space"),
    (range(30, 36), "⟳", "is ahead in development"),
    (range(36, 40), "↑", "has the initiative"),
    (range(40, 42), "→", "has the attack"),
    (range(44, 48), "=∞", "has compensation"),
    (range(130, 136), "⇆", "has counterplay"),
    (range(136, 140), "⊕", "is short of time"),
)
_SIGNS = _ALIKE | {
    nag: (sign, f"{'Black' if nag % 2 else 'White'} {meaning}")
    for nags, sign, meaning in _PAIRED
    for nag in nags
}
_ON_THE_MOVE = range(1, 7)  # written straight after it
_BEFORE = range(140, 146)
# What an analysis board writes: one judgement of the move, and one of the position.
WRITABLE = ((1, 2, 3, 4, 5, 6), (18, 16, 14, 10, 13, 15, 17, 19))


def palette() -> list[list[dict[str, int | str]]]:
    return [
        [{"nag": nag, "sign": _SIGNS[nag][0], "meaning": _SIGNS[nag][1]} for nag in group]
        for group in WRITABLE
    ]


def annotated(san: str, nags: list[int]) -> str:
    """A move with its signs, where print has them. A NAG that has no sign keeps its number."""
    signs = [(nag, _SIGNS[nag][0] if nag in _SIGNS else f"${nag}") for nag in nags]
    marks = " ".join(sign for nag, sign in signs if nag in _ON_THE_MOVE)
    before = [sign for nag, sign in signs if nag in _BEFORE]
    after = [sign for nag, sign in signs if nag not in _BEFORE and nag not in _ON_THE_MOVE]
    return " ".join([*before, san + marks, *after])


def judged(san: str, nags: list[int]) -> str:
    """A move with only such signs as `!` and `??`."""
    return annotated(san, [nag for nag in nags if nag in _ON_THE_MOVE])


def meaning(nags: list[int]) -> str:
    return "; ".join(_SIGNS[nag][1] for nag in nags if nag in _SIGNS)


def grade(nags: list[int]) -> str:
    """How the move is judged, as a word for the style sheet."""
    words = {1: "good", 2: "mistake", 3: "good", 4: "blunder", 6: "dubious"}
    return next((words[nag] for nag in nags if nag in words), "")
