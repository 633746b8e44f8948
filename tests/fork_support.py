"""Scripts in processes of their own, forked from one interpreter so that it starts only once."""

import atexit
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

SERVE = """
import json, os, signal, sys
for request in sys.stdin:
    if os.fork() == 0:
        break
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
else:
    sys.exit()
script, cwd, *streams = json.loads(request)
for number, path in enumerate(streams):
    os.dup2(os.open(path, os.O_RDWR), number)
os.chdir(cwd)
signal.alarm(600)  # against a hang
exec(script)
"""


class ForkServer:
    """Python, run by the program `under` if there is one, with some modules imported."""

    def __init__(self, modules, under=()):
        self.process = subprocess.Popen(
            [*under, sys.executable, "-c", f"import {modules}\n{SERVE}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONHASHSEED": "0"},
        )
        atexit.register(self.process.communicate)

    def run(self, script, cwd="."):
        """What the script prints. It must end well."""
        with tempfile.TemporaryDirectory() as folder:
            out, errors = Path(folder, "out"), Path(folder, "errors")
            out.touch()
            errors.touch()
            request = [script, os.path.abspath(cwd), os.devnull, str(out), str(errors)]
            print(json.dumps(request), file=self.process.stdin, flush=True)
            status = self.process.stdout.readline().strip()
            assert status == "0", f"exit status {status}: {errors.read_text(errors='replace')}"
            return out.read_text(encoding="utf-8")
