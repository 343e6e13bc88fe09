"""Benchmark results, and the timers that produce them."""

import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

Metrics = dict[str, float]


@dataclass(frozen=True)
class Measurement:
    """The metrics of one feature, called through one interface on one input."""

    feature: str
    interface: Literal["CLI", "REST", "Python", "peer"]
    input: str
    metrics: Metrics
    note: str = ""

    def __str__(self) -> str:
        metrics = [f"{name.replace('_', ' ')} {_format_number(value)}" for name, value in self.metrics.items()]
        details = ", ".join(filter(None, [*metrics, self.note]))
        return f"{self.feature:<42} {self.interface:<6} {self.input:<28} {details}"


def _format_number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def measure_call(function: Callable[[], object]) -> Metrics:
    """Return the wall-clock and CPU seconds that `function` takes in this process."""
    start_time, start_cpu_time = time.perf_counter(), time.process_time()
    function()
    return {"seconds": time.perf_counter() - start_time, "cpu_seconds": time.process_time() - start_cpu_time}


def measure_latencies[Item](call: Callable[[Item], object], items: Iterable[Item]) -> Metrics:
    """Return the latency percentiles of `call` over `items`."""
    return summarize_latencies([measure_call(lambda item=item: call(item))["seconds"] for item in items])


def summarize_latencies(seconds: Sequence[float]) -> Metrics:
    """Return the median and maximum of `seconds` in milliseconds and, given 100 samples, the 99th percentile."""
    ordered = sorted(1000 * duration for duration in seconds)
    tail_latency = {"p99_ms": ordered[len(ordered) * 99 // 100]} if len(ordered) >= 100 else {}
    return {"median_ms": statistics.median(ordered)} | tail_latency | {"worst_ms": ordered[-1]}
