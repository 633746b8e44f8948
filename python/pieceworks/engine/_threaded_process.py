"""An engine's process where pipes cannot be polled, as on Windows: a thread waits on each."""

from __future__ import annotations

import contextlib
import queue
import subprocess
import sys
import threading
import weakref
from typing import IO

from . import _process

# What an engine that floods us is ahead by at most, in reads of up to 64 KiB.
_MOST_READS = 16
_OUTPUT, _ERRORS = 1, 2


class _Pipes:
    """What the threads share. It does not hold the `ThreadedProcess`, which can so be collected."""

    def __init__(self, child: subprocess.Popen[bytes]) -> None:
        self.child = child
        self.tails = {_OUTPUT: b"", _ERRORS: b""}
        # In both, empty bytes are the end.
        self.sent: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.heard: queue.Queue[bytes] = queue.Queue(_MOST_READS)
        self.is_wanted = True
        self.threads = [
            threading.Thread(target=self._write, args=[child.stdin], daemon=True),
            threading.Thread(target=self._read, args=[child.stdout, _OUTPUT], daemon=True),
            threading.Thread(target=self._read, args=[child.stderr, _ERRORS], daemon=True),
        ]

    # Each thread closes its own file, since Windows would keep any other waiting to do so.

    def _write(self, file: IO[bytes]) -> None:
        with contextlib.suppress(OSError), file:
            for data in iter(self.sent.get, b""):
                rest = memoryview(data)
                while rest:
                    rest = rest[file.write(rest) :]

    def _read(self, file: IO[bytes], number: int) -> None:
        with contextlib.suppress(OSError), file:
            while data := file.read(1 << 16):
                self.tails[number] = _process.tail(self.tails[number] + data)
                if number == _OUTPUT and self.is_wanted:
                    self.heard.put(data)
        if number == _OUTPUT and self.is_wanted:
            self.heard.put(b"")

    def stop_listening(self) -> None:
        self.is_wanted = False
        with contextlib.suppress(queue.Empty):
            while True:
                self.heard.get_nowait()

    def end(self) -> None:
        try:
            self.stop_listening()
            self.sent.put(b"stop\nquit\n")
            self.sent.put(b"")
            _process.wait_for(self.child)
        finally:
            self.kill()

    def kill(self) -> None:
        self.stop_listening()
        self.sent.put(b"")
        self.child.kill()
        self.child.wait()


class ThreadedProcess:
    """As `Process`. What the engine has started is left to notice the end of its input."""

    def __init__(self, arguments: list[str], folder: str | None) -> None:
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        child = _process.start(arguments, folder, creationflags=flags)
        self._pipes, self._has_ended = _Pipes(child), False
        self._end = weakref.finalize(self, self._pipes.end)
        for thread in self._pipes.threads:
            thread.start()

    def send(self, *lines: str) -> None:
        self._pipes.sent.put(_process.encoded(lines))

    def receive(self, seconds: float) -> bytes | None:
        if self._has_ended or not self._pipes.is_wanted:
            return None
        try:
            data = self._pipes.heard.get(timeout=seconds)
        except queue.Empty:
            if self._pipes.child.poll() is None:
                return b""
            # Its last words may be on their way, and a program that it started may keep the pipe.
            self._pipes.threads[_OUTPUT].join(_process.QUIT_SECONDS)
            data = b"" if self._pipes.heard.empty() else self._pipes.heard.get()
        self._has_ended = not data
        return data or None

    def exit_code(self) -> int | None:
        _process.wait_for(self._pipes.child)
        self._pipes.threads[_ERRORS].join(_process.QUIT_SECONDS)
        return self._pipes.child.returncode

    def last_output(self) -> str:
        return _process.last_lines(self._pipes.tails.values())

    def quit(self) -> None:
        self._end()

    def kill(self) -> None:
        if self._end.detach():
            self._pipes.kill()
