"""Letting work clean up after itself when the process is told to end."""

import contextlib
import signal
import threading
from collections.abc import Iterator


class _Terminated(KeyboardInterrupt):
    """SIGTERM or SIGHUP, whose number is its argument."""


def _raise(number: int, _frame: object) -> None:
    raise _Terminated(number)


def _signals(*names: str) -> list[signal.Signals]:
    """Those that this system has. Only the main thread may handle any."""
    is_main = threading.current_thread() is threading.main_thread()
    return [getattr(signal, name) for name in names if is_main and hasattr(signal, name)]


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Ctrl-C, or a signal to end, takes effect only after the block."""
    received: list[int] = []
    try:
        with contextlib.ExitStack() as handlers:
            for number in _signals("SIGINT", "SIGTERM", "SIGHUP"):
                if (handler := signal.getsignal(number)) is not None:
                    handlers.callback(signal.signal, number, handler)
                    signal.signal(number, lambda number, _frame: received.append(number))
            yield
    finally:
        if received:
            signal.raise_signal(received[0])


@contextlib.contextmanager
def unwinding_on_termination() -> Iterator[None]:
    """A signal that would end the process at once unwinds the block first, as Ctrl-C does."""
    numbers = _signals("SIGTERM", "SIGHUP")
    taken = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    received = None
    try:
        for number in taken:
            signal.signal(number, _raise)
        yield
    except _Terminated as error:
        received = error.args[0]
        raise
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
        if received is not None and received in taken:
            signal.raise_signal(received)
