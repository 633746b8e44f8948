"""The Chinese numerals and 萬 as brush strokes, so that a tile needs no font."""

from math import hypot

# A stroke is its start, its control point and its end, each as x, y and the brush's width there.
# A stroke that turns a corner is written as two. Characters fill a box of 100 by 100.
NUMERALS = (
    ("6 56 9, 50 48 8, 93 52 14",),
    ("26 30 9, 50 27 8, 73 26 11", "7 77 9, 50 70 8, 92 74 14"),
    ("24 17 9, 50 14 7, 75 13 11", "30 49 8, 50 47 7, 69 45 10", "7 85 9, 50 79 8, 92 82 13"),
    (
        "11 25 10, 14 52 7, 19 83 8",
        "13 27 6, 50 23 6, 87 21 9",
        "88 22 11, 87 55 9, 80 85 9",
        "20 76 6, 50 74 6, 80 74 7",
        "41 27 9, 41 50 8, 28 63 3",
        "59 25 8, 58 40 7, 58 53 7",
        "58 53 7, 60 61 7, 74 58 7",
    ),
    (
        "22 14 9, 50 12 7, 77 9 10",
        "47 14 10, 42 50 8, 34 85 8",
        "20 48 8, 45 46 6, 69 43 8",
        "70 44 10, 68 65 8, 64 85 8",
        "6 89 9, 50 84 8, 93 87 12",
    ),
    (
        "43 7 5, 52 12 11, 55 21 13",
        "6 42 9, 50 35 8, 93 38 12",
        "38 58 13, 31 77 10, 13 91 3",
        "60 57 5, 74 69 10, 82 87 14",
    ),
    (
        "7 56 9, 48 43 8, 88 35 12",
        "41 8 12, 40 45 8, 40 73 9",
        "40 73 9, 40 88 9, 58 88 10",
        "58 88 10, 72 88 10, 84 85 13",
    ),
    (
        "37 29 12, 32 65 12, 6 85 3",
        "44 17 6, 50 15 7, 56 13 9",
        "56 14 8, 62 55 8, 83 78 15",
        "83 78 15, 89 81 9, 97 82 2",
    ),
    (
        "41 7 12, 42 66 11, 8 91 3",
        "11 39 9, 40 36 6, 65 30 8",
        "66 31 11, 60 55 7, 60 75 8",
        "60 75 8, 60 89 9, 75 89 9",
        "75 89 9, 85 89 9, 92 86 10",
        "92 86 10, 93 78 6, 92 65 2",
    ),
)

TEN_THOUSAND = (
    # 艹
    "12 15 6.5, 50 11 5.5, 88 12 8",
    "33 3 8, 35 12 6, 37 22 5",
    "67 2 8, 65 12 7, 62 22 4",
    # 田, whose middle stroke runs on down
    "25 29 7.5, 27 42 6, 30 55 5.5",
    "26 30 4.5, 50 28 4.5, 74 27 6",
    "75 28 8, 73 42 7, 70 54 6",
    "29 41.5 4, 50 40.5 4, 71 40 4",
    "30 53 4.5, 50 52 4.5, 70 51.5 4.5",
    "50 30 6.5, 50 55 6, 49 81 6",
    # 禸
    "15 63 8, 17 80 6, 17 96 7",
    "16 67 5, 50 64 5, 85 63 6",
    "86 64 8.5, 87 83 7, 81 97 8",
    "81 97 8, 75 95 6, 67 91 2",
    "31 84 7, 48 82 5, 66 78 3.5",
    "62 72 3, 68 77 6, 70 84 7",
)


def _outline(stroke: str) -> str:
    """The path around one stroke: out along one side and back along the other, with round ends."""
    start, control, end = ([float(n) for n in point.split()] for point in stroke.split(","))

    def sides(point: list[float], tail: list[float], head: list[float]) -> tuple[str, str]:
        x, y, width = point
        along_x, along_y = head[0] - tail[0], head[1] - tail[1]
        reach = width / 2 / hypot(along_x, along_y)
        dx, dy = along_y * reach, -along_x * reach
        return f"{x + dx:.1f} {y + dy:.1f}", f"{x - dx:.1f} {y - dy:.1f}"

    a, b, c = sides(start, start, control), sides(control, start, end), sides(end, control, end)
    cap = "A1 1 0 0 1 "  # too small a radius grows to fit, which makes half a circle
    return f"M{a[0]}Q{b[0]} {c[0]}{cap}{c[1]}Q{b[1]} {a[1]}{cap}{a[0]}z"


def written(strokes: tuple[str, ...]) -> str:
    """The path data of a whole character."""
    return "".join(map(_outline, strokes))
