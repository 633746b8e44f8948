"""Write the starting inputs of one fuzz target into a folder."""

import gzip
import json
import re
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
CASES = json.loads((ROOT / "tests" / "cases.json").read_text(encoding="utf-8"))
UCI = b"""id name Engine 1
option name Skill Level type spin default 20 min -20 max 20
option name Style type combo default Very Solid var Very Solid var Wild
option name Ponder type check default false
option name Book File type string default <empty>
uciok
readyok
info string score
info depth 1 multipv 1 score cp 18 wdl 22 974 4 nodes 20 pv e2e4 e7e5 g1f3
info depth 1 multipv 2 score mate -3 pv d2d4
info depth 2 currmove e2e4 currmovenumber 1 score cp 50 lowerbound
bestmove e2e4 ponder e7e5
"""
VARIANT_FENS = [
    b"r1bqk2r/ppp2ppp/2n5/8/1b6/2Q~5/PP3PPP/R3KBNR[PNnp] w KQkq - 0 9",
    b"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 2+3 0 1",
    b"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1 +1+0",
    b"rnbqk/ppppp/5/PPPPP/RNBQK w - - 0 1",
    b"r4k3r/1P6p1/10/4pP4/10/10/1p6P1/R4K3R w KQkq e6 0 9",
    b"rheakaehr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RHEAKAEHR r - - 0 1",
    b"4k3/8/8/8/8/8/8/R2SK2R b - 16 10 40",
]
XIANGQI = ["h2e2", "H2-E2", "C2=5", "+P.4", "Che3", "炮二平五", "前車退２", "中七进一", "Ｈ８＋７"]
OPERATIONS = (
    b'bm e4 d4; id "a; b"; c0 "\\"q\\""; ce -12; pv e4 e5 Nf3; acs 1.5; noop; hmvc 3; fmvn 9;'
)
BETZA = ["Q", "BN", "NN", "R3", "gQ", "mRcpR", "nN", "nA", "fmWfceFifmnD", "fsWbF", "CZ", "ffNvW2"]
DEFINITION = """RulesVersion 1
RulesBase {}
RulesName odd
RulesPieceX {} 2.5 odd
RulesPromotions xq"""
SMALL = "\nRulesSize 5x5\nRulesStart rxbqk/ppppp/5/PPPPP/RXBQK w - - 0 1"
COMMENTS = [
    " [%eval -0.17,23] [%clk 1:05:00.5] [%emt 0:00:07] a note ",
    " [%clk 0:05:00] ",
    "+0.31/18 2.1s",
    "-M5/30 0:01:02, tl=20.5s, n=7",
    "+0,10/7 1,5",
    "d=12, sd=30, mt=33793, tl=1771207, wv=0.08,",
    "book, mb=+0+0, tl=5",
]
OTHER_GAMES = [
    "1. 炮二平五 馬８進７ 2. 傌二進三 (2. 兵七進一) 車９平８ 紅勝",
    '[Game "Chinese Chess"]\n[Format "ICCS"]\n\n1. H2-E2 H9-G7 2. H0-G2 I9-H9 *',
    "1. C2=5 H8+7 2. H2+3 R9=8 3. R1=2 P7+1 1-0",
    '[Variant "capablanca"]\n\n1. j4 Nj6 2. Cg3 (2. Ab3 i5 (2... e5 3. f3)) e5 *',
    '[Variant "crazyhouse"]\n\n1. e4 d5 2. exd5 Qxd5 3. P@e4 @e6 *',
    "1. e4 {+0.31/18 2.1s} e5 {-0.20/17 0.9s} 2. Nf3 {d=12, mt=337, tl=1771207, wv=0.08,} *",
]
FEN = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
ROWS = [
    {
        "moves": "e4 e5",
        "fen": FEN,
        "id": 1,
        "cp": 1.5,
        "date": "03.02.2025",
        "white_elo": "1.5E+03",
    },
    {
        "moves": ["d4", "d5"],
        "players": {"white": {"rating": 1500, "user": {"name": "a"}}},
        "clock": {"initial": 60, "increment": 1},
        "clocks": [6003, 5900],
        "analysis": [{"eval": 33}, {"mate": -2}],
        "createdAt": 1700000000000,
        "winner": "white",
        "tags": {"Variant": "atomic"},
    },
    {"fen": FEN, "id": True, "evals": [{"depth": 3, "pvs": [{"cp": 5, "line": "e2e4"}]}]},
]
TABLES = [
    "\n".join(map(json.dumps, ROWS)),
    json.dumps({"games": ROWS}, indent=1),
    f'title\nfen;moves;id;cp;date;tags\n{FEN};"e4,e5";7;1,5;13/2/2025;"{{\'a\': 1}}"\n;;;;45000;\n',
    f'{FEN[:-4]} id "a"; cp 5; bm e4;\n{FEN}\n',
]
BASES = ["standard", "horde", "atomic", "crazyhouse"]


def seeds(target: str) -> list[bytes]:
    inputs = [
        case["input"].encode() for case in CASES if case["kind"] == target and "input" in case
    ]
    fens = [case["fen"].encode() for case in CASES if "fen" in case]
    match target:
        case "fen":
            return inputs + fens + VARIANT_FENS
        case "epd":
            start = b"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
            return [b" ".join([*fen.split()[:4], OPERATIONS]) for fen in [start, *VARIANT_FENS]]
        case "betza":
            tags = [DEFINITION.format(base, moves) for base in BASES for moves in BETZA]
            return [text.encode() for text in [*BETZA, *tags, tags[0] + SMALL]]
        case "san":
            texts = [*inputs, *(move.encode() for move in XIANGQI * 19)]
            return [bytes([index % 256]) + text for index, text in enumerate(texts)]
        case "ini":
            own = (ROOT / "src" / "chess" / "fairy" / "built_in.ini").read_text().split("\n\n")
            return [re.sub(r"^\[[^:\]]*", "[a", section).encode() for section in own]
        case "pgn":
            sample = (ROOT / "python" / "pieceworks" / "sample.pgn").read_bytes()
            others = [game.encode() for game in OTHER_GAMES] + [OTHER_GAMES[0].encode("big5")]
            return [*inputs, *others, sample, sample * 3, gzip.compress(inputs[0])]
        case "comment":
            return [text.encode() for text in COMMENTS]
        case "table":
            return [text.encode() for text in TABLES]
        case "packed":
            games = json.loads((ROOT / "tests" / "golden" / "packed_v1.json").read_text())
            return [bytes.fromhex(game["packed"])[5:] for game in games]
        case "hand":
            return [
                text.encode()
                for text in ["123456789m 1123p", "1条 2条, 三万 🀇", "1122334455667S 7s"]
            ]
        case "log":
            return [path.read_bytes() for path in (ROOT / "tests" / "golden").glob("mahjong_log*")]
        case "deals":
            logs = sorted((ROOT / "tests" / "golden").glob("mahjong_log*"))
            return [b"".join(path.read_bytes() for path in logs)]
        case "uci":
            return [bytes([rules, 2]) + UCI for rules in range(12)]
        case "polyglot":
            return [(ROOT / "tests" / "golden" / "book_v1.bin").read_bytes()]
        case "syzygy":
            # The public tables, where they are at hand, each after its name and a line break.
            tables = (ROOT.parent / "shared" / "data" / "syzygy" / "tables").glob("*.rtb?")
            small = [path for path in sorted(tables) if path.stat().st_size < 11_900]
            level = b"KNvK.rtbw\n" + bytes.fromhex("71e8235d 31 00 66 22 ee 00 8002 8002").ljust(80)
            return [level, *(f"{path.name}\n".encode() + path.read_bytes() for path in small)]
    raise SystemExit(f"no target {target}")


if __name__ == "__main__":
    for number, seed in enumerate(seeds(sys.argv[1])):
        (Path(sys.argv[2]) / f"seed-{number}").write_bytes(seed)
