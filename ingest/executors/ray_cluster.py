"""Maps a function over a stream of tasks on a Ray cluster, in order."""

import logging
import os
import socket
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from ...core.errors import AsergraphError, require_extra

MAX_TASK_RETRIES = 10  # after the task's worker or node died
CONNECT_TIMEOUT_SECONDS = 10


@contextmanager
def open_ray_mapper(address: str, local_workers: int) -> Iterator[Callable[..., Generator[Any]]]:
    """Connect to Ray, and yield an ordered `map(function, tasks)` that runs on it.

    Args:
        address: `HOST:PORT`, `ray://HOST:PORT`, `auto`, or `local` for a temporary cluster on loopback.
        local_workers: The number of cores of a `local` cluster.

    Raises:
        MissingExtraError: Ray, or for `ray://` its client, is not installed.
        AsergraphError: The cluster cannot be started or reached.
    """
    require_extra("ray", "ray", *(["grpc"] if address.startswith("ray://") else []))
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if address == "local":
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on Linux too, this binds Ray to loopback
    import ray

    initialize_ray = partial(ray.init, address, logging_level=logging.ERROR, log_to_driver=False)
    with TemporaryDirectory(prefix="asergraph-ray-") as temporary_home:
        try:
            task_environment = {}
            if address == "local":
                task_environment = _start_local_cluster(initialize_ray, local_workers, Path(temporary_home))
            else:
                _connect_to_cluster(initialize_ray, address)
            yield partial(_map_on_cluster, environment=task_environment)
        finally:
            ray.shutdown()


def _start_local_cluster(initialize_ray: Callable[..., object], cpu_count: int, temporary_home: Path) -> dict[str, str]:
    """Start Ray with HOME set to `temporary_home`, and return the variables that each task must restore."""
    # Without this file in HOME, Ray queries cloud metadata services, even with usage reporting off.
    (temporary_home / "ray_bootstrap_config.yaml").write_text("{}")
    original_environment = {"HOME": str(Path.home())}
    os.environ["HOME"] = str(temporary_home)
    try:
        initialize_ray(num_cpus=cpu_count, include_dashboard=False)
    except Exception as error:  # Ray raises the base class
        raise AsergraphError(f"Ray did not start: {error}") from error
    finally:
        os.environ.update(original_environment)
    return original_environment


def _connect_to_cluster(initialize_ray: Callable[..., object], address: str) -> None:
    try:
        if address != "auto":  # Ray itself would retry a wrong address for minutes
            url = urlsplit(address if "://" in address else f"//{address}")
            if not (url.hostname and url.port):
                raise ValueError("expected HOST:PORT, ray://HOST:PORT, auto or local")
            socket.create_connection((url.hostname, url.port), CONNECT_TIMEOUT_SECONDS).close()
        initialize_ray()
    except (OSError, ValueError) as error:
        raise AsergraphError(f"Cannot reach Ray at {address}: {str(error).partition('\n')[0]}") from error


def _map_on_cluster[Task, Result](
    function: Callable[[Task], Result], tasks: Iterable[Task], environment: dict[str, str]
) -> Generator[Result]:
    import ray
    from ray.exceptions import RayError, RayTaskError

    remote_function = ray.remote(num_cpus=1, max_retries=MAX_TASK_RETRIES)(_run_task)
    pending_results: deque[Any] = deque()
    try:
        for task in tasks:
            pending_results.append(remote_function.remote(function, task, environment))
            # The core count is read each time, since a cluster scales up when it has more tasks than cores.
            if len(pending_results) > 2 * ray.cluster_resources().get("CPU", 1):
                yield ray.get(pending_results.popleft())
        while pending_results:
            yield ray.get(pending_results.popleft())
    except RayTaskError as error:
        if isinstance(error.cause, FileNotFoundError):
            advice = "Set --ray-storage to a directory or bucket that this machine and all of Ray's workers can write."
            raise AsergraphError(f"{error.cause}\n{advice}") from error
        raise error.cause from error
    except RayError as error:
        raise AsergraphError(f"Ray failed: {str(error).partition('\n')[0]} Finished shards are kept.") from error


def _run_task(function: Callable[[Any], Any], task: Any, environment: dict[str, str]) -> Any:
    os.environ.update(environment)
    return function(task)
