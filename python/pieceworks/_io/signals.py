"""Letting work clean up after itself when the process is told to end."""

import contextlib
import signal
import threading
from collections.abc import Iterator


class _Terminated(KeyboardInterrupt):
    """SIGTERM or SIGHUP, whose number is its argument."""


def _raise(number: int, _frame: object) -> None:
    raise _Terminated(number)


@contextlib.contextmanager
def unwinding_on_termination() -> Iterator[None]:
    """A signal that would end the process at once unwinds the block first, as Ctrl-C does."""
    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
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
