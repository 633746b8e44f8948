"""An engine's process and its pipes. It never blocks for long, and never outlives Python."""

from __future__ import annotations

import contextlib
import os
import select
import shutil
import signal
import subprocess
import sys
import weakref
from collections.abc import Iterable, Sequence
from typing import IO, Any, TypeAlias

from .._core.chess import type_name
from .._errors import EngineError, _NoProgramError

Command: TypeAlias = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

# Debian installs engines there, and leaves it out of the PATH of root and of most containers.
_GAMES = "/usr/games"
_KEPT_BYTES = 2000
_KEPT_LINES = 10
QUIT_SECONDS = 1.0


def arguments_of(command: Command) -> list[str]:
    """The program's absolute path, and its arguments. Text is one name, and is never split."""
    single = isinstance(command, str | bytes | os.PathLike)
    if not single and not isinstance(command, Sequence):
        raise TypeError(f"a command is a program's name or a list, not {type_name(command)}")
    words = [os.fsdecode(word) for word in ([command] if single else command)]  # type: ignore[arg-type,union-attr]
    if not words or not words[0] or any("\0" in word for word in words):
        raise EngineError(f"{command!r} is not the name of a program")
    name = os.path.expanduser(words[0])
    if found := shutil.which(name) or shutil.which(name, path=_GAMES):
        return [os.path.abspath(found), *words[1:]]
    if os.path.isdir(name):
        advice = "it is a folder: name the program inside it"
    elif os.path.exists(name):
        advice = f"it is not a program on the PATH: try chmod +x, and {os.path.abspath(name)!r}"
    elif " " in name and shutil.which(name.split()[0]):
        advice = f"no shell is used, so give a program with arguments as a list: {name.split()}"
    else:
        package = "fairy-stockfish" if "fairy" in name.lower() else "stockfish"
        advice = (
            f"it was not found. Give its path, or install an engine: `apt install {package}`, "
            f"`brew install {package}`, or see https://stockfishchess.org/download"
        )
    raise _NoProgramError(f"cannot start the engine {words[0]!r}: {advice}")


def encoded(lines: Iterable[str]) -> bytes:
    return "\n".join((*lines, "")).encode(errors="surrogateescape")


def tail(output: bytes) -> bytes:
    return output[-_KEPT_BYTES:]


def last_lines(tails: Iterable[bytes]) -> str:
    texts = (tail.decode(errors="replace") for tail in tails)
    lines = (line for text in texts for line in text.splitlines()[-_KEPT_LINES:])
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)


def wait_for(child: subprocess.Popen[bytes]) -> None:
    """Give a program that is ending the time to do so."""
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(QUIT_SECONDS)


def start(arguments: list[str], folder: str | None, **options: Any) -> subprocess.Popen[bytes]:
    """The program, with unbuffered pipes. `options` are those of `Popen`."""
    pipes: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    try:
        return subprocess.Popen(
            arguments, bufsize=0, cwd=folder, start_new_session=True, **pipes, **options
        )
    except OSError as error:
        raise EngineError(f"cannot start the engine {arguments[0]!r}: {error}") from None


class Process:
    """A program in a session of its own, so that Ctrl-C reaches only Python, which decides."""

    def __init__(self, arguments: list[str], folder: str | None) -> None:
        theirs, ours = os.pipe()
        self._files: list[IO[bytes]] = [open(ours, "wb", 0)]  # noqa: SIM115
        _ALL.add(self)
        try:
            child = self._child = start(arguments, folder, pass_fds=[theirs])
            _kill_when_closed(theirs, child.pid)
        except EngineError:
            self._files[0].close()
            raise
        finally:
            os.close(theirs)
        assert child.stdin and child.stdout and child.stderr
        self._files += [child.stdin, child.stdout, child.stderr]
        self._end = weakref.finalize(self, _end, child, self._files)
        self._output, errors = child.stdout.fileno(), child.stderr.fileno()
        os.set_blocking(child.stdin.fileno(), False)
        self._poll = select.poll()
        self._tails = {self._output: b"", errors: b""}
        self._open = set(self._tails)
        for number in self._open:
            self._poll.register(number, select.POLLIN)
        self._unsent = b""

    def send(self, *lines: str) -> None:
        """What the pipe has no room for goes later, during `receive`."""
        self._unsent += encoded(lines)
        self._flush()

    def _flush(self) -> None:
        # In this order Ctrl-C can lose a command, which is noticed, but cannot send one twice.
        data, self._unsent = self._unsent, b""
        try:
            self._unsent = data[self._files[1].write(data) or 0 :]
        except (BrokenPipeError, ValueError):
            return  # `receive` will find that it has ended

    def receive(self, seconds: float) -> bytes | None:
        """What it writes within that time, perhaps nothing. None once it has ended."""
        if self._unsent:
            self._flush()
            seconds = min(seconds, 0.001)
        events, output = self._poll.poll(1000 * seconds), b""
        if self._files[0].closed:
            return None  # Python is exiting under this thread
        for number, _ in events:
            if data := os.read(number, 1 << 16):
                self._tails[number] = tail(self._tails[number] + data)
                output = data if number == self._output else output
            else:
                self._poll.unregister(number)
                self._open.remove(number)
        # A program that it started may keep the pipe open after it.
        has_ended = self._output not in self._open or not (events or self._child.poll() is None)
        return None if has_ended else output

    def exit_code(self) -> int | None:
        """That of a program that is ending, with its last words read."""
        wait_for(self._child)
        self.receive(0)
        return self._child.returncode

    def last_output(self) -> str:
        """The last lines of its standard output, and then of its standard error."""
        return last_lines(self._tails.values())

    def quit(self) -> None:
        """Ask it to end, and kill it if it does not."""
        self._end()

    def kill(self) -> None:
        if self._end.detach():
            _kill(self._child, self._files)

    def _disown(self) -> None:
        """In a forked child, whose copies of the pipes would keep them from closing."""
        if hasattr(self, "_end"):
            self._end.detach()
            self._child.returncode = 0
        for file in self._files:
            file.close()


def _kill_when_closed(pipe: int, group: int) -> None:
    """Have Linux kill the group once nobody holds the pipe's other end, even if Python is killed.

    Elsewhere an engine is left to notice the end of its input, as nearly all do.
    """
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETOWN, -group)
            fcntl.fcntl(pipe, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)


def _end(child: subprocess.Popen[bytes], files: list[IO[bytes]]) -> None:
    try:
        with contextlib.suppress(OSError):
            files[1].write(b"stop\nquit\n")
            files[1].close()
            wait_for(child)
    finally:
        _kill(child, files)


def _kill(child: subprocess.Popen[bytes], files: list[IO[bytes]]) -> None:
    # The whole group, as the engine may be a script that has started the real one.
    with contextlib.suppress(OSError):
        os.killpg(child.pid, signal.SIGKILL)
    for file in files:
        file.close()
    child.wait()


def _disown_all() -> None:
    for process in _ALL:
        process._disown()


_ALL: weakref.WeakSet[Process] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
