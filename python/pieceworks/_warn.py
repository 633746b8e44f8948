"""Warnings that point at the user's own line."""

import os
import sys
import warnings

from ._errors import PieceworksWarning


def warn(message: str) -> None:
    package = os.path.dirname(__file__) + os.sep
    level, frame = 1, sys._getframe()
    while frame.f_back is not None and frame.f_code.co_filename.startswith(package):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, PieceworksWarning, stacklevel=level)
