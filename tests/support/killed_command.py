"""Runs an asergraph command that gets SIGKILL at a chosen point: `python -m support.killed_command N ARGUMENT...`.

The point is the first call of the Nth distinct storage function, so a seed selects the same point in every run.
"""

import os
import signal
import sys
from itertools import count
from pathlib import Path

import asergraph
from asergraph.cli.main import main

STORAGE_DIRECTORIES = tuple(str(Path(asergraph.__file__).parent / name) for name in ("ingest", "cypher"))


def kill_at_function(kill_index):
    call_indexes = count(1)

    def on_function_start(code, _offset):
        is_function = code.co_flags & 1 and "<" not in code.co_name  # CO_OPTIMIZED: not a module or class body
        if is_function and code.co_filename.startswith(STORAGE_DIRECTORIES) and next(call_indexes) == kill_index:
            os.kill(os.getpid(), signal.SIGKILL)
        return sys.monitoring.DISABLE

    sys.monitoring.use_tool_id(sys.monitoring.DEBUGGER_ID, __name__)
    sys.monitoring.register_callback(sys.monitoring.DEBUGGER_ID, sys.monitoring.events.PY_START, on_function_start)
    sys.monitoring.set_events(sys.monitoring.DEBUGGER_ID, sys.monitoring.events.PY_START)


if __name__ == "__main__":
    kill_at_function(int(sys.argv[1]))
    sys.exit(main(sys.argv[2:]))
