"""The threads that run handlers. Expensive requests have a small pool and a bounded queue of their own."""

import asyncio
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from ..errors import ServiceOverloadedError

CHEAP_THREAD_COUNT = 40
# Expensive handlers hold the GIL for long periods, so each further thread slows cheap requests and adds little.
EXPENSIVE_THREAD_COUNT = min(max(2, (os.process_cpu_count() or 1) // 2), 8)
MAX_QUEUED_EXPENSIVE_REQUESTS = 32
IDLE_AFTER_SECONDS = 0.5


class RequestPool:
    """Replaces Starlette's thread pool, which has one limit for all requests and more overhead per call."""

    def __init__(self) -> None:
        self._cheap_executor = ThreadPoolExecutor(CHEAP_THREAD_COUNT, "request")
        self._expensive_executor = ThreadPoolExecutor(EXPENSIVE_THREAD_COUNT, "expensive-request")
        self._expensive_slots = threading.Semaphore(EXPENSIVE_THREAD_COUNT + MAX_QUEUED_EXPENSIVE_REQUESTS)
        self._last_submit_time = -IDLE_AFTER_SECONDS

    def is_idle(self) -> bool:
        """Return True if no request has arrived in the last `IDLE_AFTER_SECONDS`."""
        return time.monotonic() - self._last_submit_time > IDLE_AFTER_SECONDS

    def submit[Result](
        self, function: Callable[..., Result], *args: object, is_expensive: bool
    ) -> asyncio.Future[Result]:
        """Run `function(*args)` in a thread. Raise `ServiceOverloadedError` if `is_expensive` and the queue is full."""
        self._last_submit_time = time.monotonic()
        if not is_expensive:
            return asyncio.wrap_future(self._cheap_executor.submit(function, *args))
        if not self._expensive_slots.acquire(blocking=False):
            message = f"{MAX_QUEUED_EXPENSIVE_REQUESTS} expensive requests are already queued. Retry in a few seconds."
            raise ServiceOverloadedError(message, 503)
        future = self._expensive_executor.submit(function, *args)
        future.add_done_callback(lambda _: self._expensive_slots.release())
        return asyncio.wrap_future(future)
