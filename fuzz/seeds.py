"""Write the starting inputs of one fuzz target into a folder."""

import gzip
import json
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
CASES = json.loads((ROOT / "tests" / "cases.json").read_text(encoding="utf-8"))


def seeds(target: str) -> list[bytes]:
    inputs = [
        case["input"].encode() for case in CASES if case["kind"] == target and "input" in case
    ]
    fens = [case["fen"].encode() for case in CASES if "fen" in case]
    match target:
        case "fen":
            return inputs + fens
        case "san":
            return [bytes([index]) + text for index, text in enumerate(inputs)]
        case "pgn":
            sample = (ROOT / "python" / "pieceworks" / "sample.pgn").read_bytes()
            return [*inputs, sample, sample * 3, gzip.compress(inputs[0])]
        case "hand":
            return [
                text.encode()
                for text in ["123456789m 1123p", "1条 2条, 三万 🀇", "1122334455667S 7s"]
            ]
        case "log":
            return [path.read_bytes() for path in (ROOT / "tests" / "golden").glob("mahjong_log*")]
    raise SystemExit(f"no target {target}")


if __name__ == "__main__":
    for number, seed in enumerate(seeds(sys.argv[1])):
        (Path(sys.argv[2]) / f"seed-{number}").write_bytes(seed)
