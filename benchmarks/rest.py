"""Sends requests to a running service over raw sockets, since an HTTP library would use as much CPU as the service."""

import asyncio
import re
import sys
import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import psutil
from deployment import RunningService, get_cpu_seconds
from measurement import Metrics, summarize_latencies

from asergraph.service.graph_api import ENDPOINTS
from asergraph.service.schemas.requests import GraphRequest

UNRESOLVED_STATUSES = (404, 422)  # valid responses, for English that resolves to no node or to several


class _Timing(NamedTuple):
    status: int
    seconds: float


def measure_requests(service: RunningService, requests: Sequence[GraphRequest[Any]], client_count: int = 1) -> Metrics:
    """Return the latency of `requests` over `client_count` connections, and each process's CPU time per request.

    Exit if any request fails.
    """
    address = urlsplit(service.url).netloc
    messages = [_encode_message(address, request) for request in requests]
    processes = {"service": service.process, "neo4j": service.neo4j, "client": psutil.Process()}
    initial_cpu_seconds = {name: get_cpu_seconds(process) for name, process in processes.items()}
    start_time = time.perf_counter()
    timings = asyncio.run(_run_clients(address, messages, client_count))
    figures = summarize_latencies([timing.seconds for timing in timings])
    figures["requests_a_second"] = len(timings) / (time.perf_counter() - start_time)
    for name, process in processes.items():
        figures[f"{name}_cpu_ms"] = 1000 * (get_cpu_seconds(process) - initial_cpu_seconds[name]) / len(timings)
    error_statuses = [timing.status for timing in timings if timing.status != 200]
    if failures := [status for status in error_statuses if status not in UNRESOLVED_STATUSES]:
        path = ENDPOINTS[type(requests[0])].path
        sys.exit(f"{len(failures)} requests to {path} failed, the first with status {failures[0]}.")
    return figures | ({"unresolved": len(error_statuses)} if error_statuses else {})


def _encode_message(address: str, request: GraphRequest[Any]) -> bytes:
    endpoint = ENDPOINTS[type(request)]
    target, body = endpoint.encode_request(request)
    body_headers = f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n" if body else ""
    return f"{endpoint.method} {target} HTTP/1.1\r\nHost: {address}\r\n{body_headers}\r\n".encode() + (body or b"")


async def _run_clients(address: str, messages: Sequence[bytes], client_count: int) -> list[_Timing]:
    shared_iterator = iter(messages)
    client_timings = await asyncio.gather(*(_run_client(address, shared_iterator) for _ in range(client_count)))
    return [timing for timings in client_timings for timing in timings]


async def _run_client(address: str, messages: Iterator[bytes]) -> list[_Timing]:
    host, _, port = address.rpartition(":")
    reader, writer = await asyncio.open_connection(host, int(port))
    timings = []
    for message in messages:
        start_time = time.perf_counter()
        writer.write(message)
        headers = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(re.findall(rb"content-length: (\d+)", headers)[0]))
        timings.append(_Timing(int(headers.split()[1]), time.perf_counter() - start_time))
    writer.close()
    return timings
