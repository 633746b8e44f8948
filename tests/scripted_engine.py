"""A small UCI engine for faults. Its argument is JSON, from a command's first word to the replies.

A reply is a line to write, or a step such as `!exit 3`. A key may also be a command, a space and a
piece of the last position. `log` names a file that gets every command, after the process's id.
"""

import json
import os
import sys
import time

SCRIPT = {
    "uci": [
        "A banner",
        "id name Scripted 1",
        "option name Hash type spin default 16 min 1 max 64",
        "option name MultiPV type spin default 1 min 1 max 3",
        "option name Own Book type check default false",
        "option name Style type combo default Very Solid var Very Solid var Wild",
        "option name Book File type string default <empty>",
        "option name Clear Hash type button",
        "uciok",
    ],
    "isready": ["readyok"],
    "go": ["info depth 1 score cp 10 pv e2e4", "bestmove e2e4"],
    "quit": ["!exit 0"],
    **json.loads(sys.argv[1]),
}


def reply(step):
    word, _, rest = step.partition(" ")
    if word == "!exit":
        os._exit(int(rest))
    elif word == "!sleep":
        time.sleep(float(rest))
    elif word == "!until":  # the log has that many searches
        for _ in range(30_000):
            with open(SCRIPT["log"]) as log:
                if log.read().count(" go ") >= int(rest):
                    break
            time.sleep(0.01)
    elif word == "!times":
        count, _, line = rest.partition(" ")
        sys.stdout.writelines(f"{line}\n" for _ in range(int(count)))
        sys.stdout.flush()
    elif word == "!close":
        os.close(1)
    elif word == "!repeat":
        for _ in range(300_000):
            reply(rest)
            time.sleep(0.001)
    elif word in ("!error", "!raw"):
        os.write(2 if word == "!error" else 1, rest.encode("latin-1"))
    elif word == "!flood":
        sys.stdout.write("x" * (2 << 20))
    else:
        print(step, flush=True)


position = ""
for line in sys.stdin:
    if "log" in SCRIPT:
        with open(SCRIPT["log"], "a") as log:
            log.write(f"{os.getpid()} {line}")
    command = line.split()[0]
    position = line if command == "position" else position
    keys = [key for key in SCRIPT if key.partition(" ")[0] == command]
    keys = [key for key in keys if key.partition(" ")[2] in position]
    for step in SCRIPT[max(keys, key=len)] if keys else []:
        reply(step)
for step in SCRIPT.get("eof", []):
    reply(step)
