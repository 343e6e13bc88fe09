"""Task functions for worker processes, which must be able to import them."""

import os
import signal
import time
from pathlib import Path

from asergraph.core.errors import InputError


def compute_square(number):
    """Return the square and this process's id. Even numbers are delayed, so that results finish out of order."""
    print("output that must not corrupt the response stream")
    time.sleep(0.02 * (number % 2 == 0))
    return number * number, os.getpid()


def raise_at_three(number):
    """Return `number`, or raise `InputError` if it is 3."""
    if number == 3:
        raise InputError("three")
    return number


def crash_at_three(number):
    """Return `number`, or kill this process if it is 3."""
    if number == 3:
        os.kill(os.getpid(), signal.SIGKILL)
    return number


def record_pid_and_sleep(directory):
    """Create a file in `directory` that is named for this process's id, then block."""
    Path(directory, str(os.getpid())).touch()
    time.sleep(600)
