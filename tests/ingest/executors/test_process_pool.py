"""The process pool's ordering, back pressure, error handling and cleanup."""

import os
import signal
import subprocess
import sys
from itertools import count, islice
from pathlib import Path

import psutil
import pytest
from support import tasks
from support.service import wait_until

from asergraph.core.document import Document
from asergraph.core.errors import AsergraphError, InputError
from asergraph.cypher.local_server.home_directory import is_alive
from asergraph.ingest.executors.process_pool import batch_documents, map_in_processes

BLOCKING_PROGRAM = """import signal, sys
from asergraph.ingest.executors.process_pool import map_in_processes
from support.tasks import record_pid_and_sleep
signal.signal(signal.SIGINT, signal.default_int_handler)
list(map_in_processes(record_pid_and_sleep, sys.argv[1:] * 4, 2))"""


def test_results_are_ordered_and_read_ahead_is_bounded():
    numbers = count()
    results = map_in_processes(tasks.compute_square, numbers, 2)
    squares, pids = zip(*islice(results, 10), strict=True)
    results.close()
    assert squares == tuple(number * number for number in range(10))
    assert next(numbers) <= 15
    assert os.getpid() not in pids
    assert not any(map(psutil.pid_exists, pids))


@pytest.mark.parametrize(("numbers", "worker_count"), [([1, 3, 5], 1), ([1], 4)])
def test_one_worker_or_one_task_starts_no_process(numbers, worker_count):
    assert {pid for _, pid in map_in_processes(tasks.compute_square, numbers, worker_count)} == {os.getpid()}


def test_a_task_exception_is_raised_after_the_earlier_results():
    results = map_in_processes(tasks.raise_at_three, range(9), 2)
    assert list(islice(results, 3)) == [0, 1, 2]
    with pytest.raises(InputError, match="three"):
        next(results)


def test_a_worker_crash_raises_an_error():
    with pytest.raises(AsergraphError, match="worker process died"):
        list(map_in_processes(tasks.crash_at_three, range(9), 2))


@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGINT])
def test_busy_workers_exit_with_their_parent(tmp_path, signal_number):
    command = [sys.executable, "-c", BLOCKING_PROGRAM, tmp_path]
    with subprocess.Popen(command, cwd=Path(tasks.__file__).parents[1], stderr=subprocess.DEVNULL) as parent:
        try:
            wait_until(lambda: len(list(tmp_path.iterdir())) == 2)
            workers = [psutil.Process(int(file.name)) for file in tmp_path.iterdir()]
        finally:
            parent.send_signal(signal_number)
    wait_until(lambda: not any(map(is_alive, workers)))


def test_empty_documents_count_toward_the_batch_size():
    batches = batch_documents((Document(None, "") for _ in range(100)), batch_characters=1000)
    assert [len(batch) for batch in batches] == [50, 50]
