"""Maps a function over a stream of tasks in worker processes, in order and in bounded memory.

Each worker has its own pipes, so either side sees the other's exit as end-of-file. With the shared queues of
`multiprocessing`, a process that is killed in the middle of a message blocks the others indefinitely.
"""

import gc
import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any

from ...core.document import Document, Skip
from ...core.errors import AsergraphError

BATCH_CHARACTERS = 100_000
_ITEM_OVERHEAD_CHARACTERS = 20  # added for each item, so that empty items also fill a batch
_GC_THRESHOLD = 200_000  # tasks allocate many objects and few cycles, so frequent collections are wasted


def batch_documents(
    items: Iterable[Document | Skip], batch_characters: int = BATCH_CHARACTERS
) -> Iterator[list[Document | Skip]]:
    """Group consecutive `items` into lists, ending each once it has `batch_characters` characters of text."""
    batch: list[Document | Skip] = []
    character_count = 0
    for item in items:
        batch.append(item)
        character_count += _ITEM_OVERHEAD_CHARACTERS + (len(item.text) if isinstance(item, Document) else 0)
        if character_count >= batch_characters:
            yield batch
            batch, character_count = [], 0
    if batch:
        yield batch


def map_in_processes[Task, Result](
    function: Callable[[Task], Result], tasks: Iterable[Task], workers: int
) -> Generator[Result]:
    """Yield `function(task)` for each of `tasks`, in order, using up to `workers` processes.

    The processes end when the generator is closed. A single task, or `workers=1`, runs in this process.

    Raises:
        AsergraphError: A worker process died. An exception of `function` is re-raised as it is.
    """
    tasks = iter(tasks)
    first_tasks = list(islice(tasks, 2 if workers > 1 else 0))
    if len(first_tasks) < 2:
        yield from map(partial(_call_with_few_collections, function), chain(first_tasks, tasks))
        return
    all_workers: list[_PoolWorker] = []
    idle_workers: queue.SimpleQueue[_PoolWorker] = queue.SimpleQueue()
    pending_results: deque[Future[Result]] = deque()
    executor = ThreadPoolExecutor(workers)

    def run_on_idle_worker(task: Task) -> Result:
        worker = idle_workers.get()
        try:
            return worker.run_task(function, task)
        finally:
            idle_workers.put(worker)

    try:
        for task in chain(first_tasks, tasks):
            if len(all_workers) < workers:
                all_workers.append(_PoolWorker())
                idle_workers.put(all_workers[-1])
            pending_results.append(executor.submit(run_on_idle_worker, task))
            if len(pending_results) > 2 * workers:
                yield pending_results.popleft().result()
        while pending_results:
            yield pending_results.popleft().result()
    finally:
        for worker in all_workers:
            worker.process.kill()
        executor.shutdown(cancel_futures=True)
        for worker in all_workers:
            worker.close()


def _call_with_few_collections[Task, Result](function: Callable[[Task], Result], task: Task) -> Result:
    thresholds = gc.get_threshold()
    gc.set_threshold(_GC_THRESHOLD)
    try:
        return function(task)
    finally:
        gc.set_threshold(*thresholds)


class _PoolWorker:
    def __init__(self) -> None:
        thread_limits = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | thread_limits | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # the parent handles Ctrl-C
        )

    def run_task[Task, Result](self, function: Callable[[Task], Result], task: Task) -> Result:
        assert self.process.stdin and self.process.stdout
        try:
            # Pickled twice, so that the worker's reader thread imports nothing and cannot fail.
            pickle.dump(pickle.dumps((function, task)), self.process.stdin)
            self.process.stdin.flush()
            result, error = pickle.load(self.process.stdout)
        except OSError, EOFError, pickle.UnpicklingError:
            self.process.kill()
            raise AsergraphError(
                f"A worker process died (exit status {self.process.wait()}). If memory ran out, use fewer --workers."
            ) from None
        if error:
            raise error
        return result

    def close(self) -> None:
        with suppress(OSError), self.process:
            pass


def _serve_requests() -> None:
    response_stream = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a `print` in a task must not corrupt the response stream
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def read_requests() -> None:
        try:
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)  # the parent has exited, so abandon the current task

    threading.Thread(target=read_requests, daemon=True).start()
    while True:
        response = _handle_request(requests.get())
        with suppress(BrokenPipeError):
            response_stream.write(response)
            response_stream.flush()


def _handle_request(request: bytes) -> bytes:
    response: tuple[Any, Exception | None]
    try:
        function, task = pickle.loads(request)
        response = _call_with_few_collections(function, task), None
    except Exception as error:
        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        response = None, error
    return pickle.dumps(response)


if __name__ == "__main__":
    _serve_requests()
