"""Runs the job of `semtable predict` on Ray Data, with one model in each worker."""

import logging
import os
import pickle
import socket
import warnings
from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pyarrow

from ..engine import anchored
from ..jobs.files import is_stream
from ..jobs.processes import TRIES
from ..jobs.worker import JobSettings, Result, Worker, read_batches

_BYTES_AHEAD = 1 << 20  # for each worker


def _import_ray() -> Any:
    try:
        import ray.data
    except ImportError as error:
        raise ValueError(
            f"--ray needs Ray Data ({error}). Install spacy-semtable with its `ray` extra, or run: "
            'pip install "ray[data]"'
        ) from None
    # Ray 2.64 drops `max_task_retries`. Without it, a batch that kills workers is tried for ever.
    warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
    return ray


def start_cluster(cpus: int | None) -> Any:
    """Start a cluster that only this machine can reach, and that reaches no other."""
    # Ray reads these on import. Despite its name, the first means loopback on any system.
    os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")
    ray = _import_ray()
    # With the dashboard and usage stats off, their process still starts, only to ask the cloud
    # providers' metadata addresses where it is.
    with patch.object(ray._private.node.Node, "start_api_server"):
        quiet = {"logging_level": logging.ERROR, "log_to_driver": False}
        try:
            ray.init("local", num_cpus=cpus, include_dashboard=False, **quiet)
        except Exception as error:  # on a machine that is too busy, it is a plain Exception
            raise OSError(f"Ray did not start: {error} --workers also works without it.") from None
    return ray


def _join_cluster(address: str) -> Any:
    ray = _import_ray()
    try:
        if address != "auto":  # Ray itself would go on trying for minutes
            host, _, port = address.rpartition(":")
            if not host or "/" in host or not port.isdigit() or int(port) > 65535:
                raise ValueError(f"A Ray address is HOST:PORT or auto, not '{address}'.")
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, RuntimeError) as error:
        raise OSError(f"Cannot join the Ray cluster at {address}: {error}") from None
    return ray


def _block(value: Any) -> pyarrow.Table:
    """A batch travels as one cell, since records that are not checked yet fit no schema."""
    return pyarrow.table({"batch": pyarrow.array([pickle.dumps(value)], pyarrow.large_binary())})


def _unpack(block: Any) -> Any:
    return pickle.loads(block["batch"][0].as_py())


def _read(path: Path, name: Path, skip: int) -> Iterator[pyarrow.Table]:
    try:
        for batch in read_batches(path, skip):
            yield _block([replace(entry, path=str(name)) for entry in batch])
    except (ValueError, OSError) as error:
        yield _block(ValueError(str(error)))


class _Model:
    def __init__(self, settings: JobSettings) -> None:
        self._worker = Worker(settings)

    def __call__(self, block: pyarrow.Table) -> pyarrow.Table:
        batch = _unpack(block)
        return block if isinstance(batch, ValueError) else _block(self._worker.reply(batch))


def _dataset(ray: Any, path: Path, skip: int) -> Any:
    """One task on this machine streams the file, so the others need not see it."""
    unknown = ray.data.block.BlockMetadata(None, None, None, None)
    task = ray.data.ReadTask(partial(_read, path.resolve(), path, skip), unknown)

    class Questions(ray.data.Datasource):
        supports_distributed_reads = False

        def estimate_inmemory_data_size(self) -> None:
            return None

        def get_read_tasks(self, *args: Any, **kwargs: Any) -> list[Any]:
            return [task]

    return ray.data.read_datasource(Questions(), override_num_blocks=1, num_cpus=0)


def run_on_ray(
    address: str | None, workers: int | None, settings: JobSettings, path: Path, skip: int
) -> Generator[Result, None, None]:
    """Without an `address`, on a cluster of its own. Without `workers`, one for each CPU."""
    if is_stream(path):
        raise ValueError(f"--ray needs a file, but {path} is a pipe or a device.")
    ray = start_cluster(workers) if address is None else _join_cluster(address)
    try:
        cpus = max(1, int(ray.cluster_resources().get("CPU", 0)))
        workers = workers or cpus
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = False
        context.target_max_block_size = 1  # so that each batch is a task of its own
        context.execution_options.preserve_order = True
        context.execution_options.resource_limits = ray.data.ExecutionResources.for_limits(
            object_store_memory=(16 + workers) * _BYTES_AHEAD
        )
        replies = _dataset(ray, path, skip).map_batches(
            _Model,
            fn_constructor_args=[anchored(settings)],
            batch_size=1,
            batch_format="pyarrow",
            compute=ray.data.ActorPoolStrategy(min_size=min(workers, cpus), max_size=workers),
            num_cpus=1,
            max_task_retries=TRIES - 1,
        )
        for block in replies.iter_batches(batch_size=1, batch_format="pyarrow"):
            if isinstance(reply := _unpack(block), ValueError):
                raise reply
            yield from reply
    except ray.exceptions.RayError as error:
        raise OSError(f"Ray gave up on the job: {error}") from None
    finally:
        ray.shutdown()
