"""Checking and embedding on a Ray cluster, whose workers share no disk with the driver. Only the driver writes."""

import logging
import os
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from dubito.checker import Checker
from dubito.errors import DubitoError, InputError
from dubito.models import Models
from dubito.models.protocols import Floats
from dubito.records import ClaimInput
from dubito.settings.models import ModelSettings
from dubito.store import Store
from dubito.store.batching import batched
from dubito.store.databases.snapshot import Snapshot, portable

Given = TypeVar("Given")
Made = TypeVar("Made")

# The models gain little from more threads, and each worker holds a copy of them.
_CPUS_A_WORKER = 4
_RETRIES = 3
_TASKS_A_WORKER = 2
_START = "Start one with `ray start --head`, and join this machine to it."

_built: dict[str, Callable[[Any], Any]] = {}  # In a worker: what it has set up, by job


class Cluster:
    """A connection to a running cluster. Work goes out as tasks, which Ray reruns when a worker or node dies."""

    def __init__(self, address: str, models: ModelSettings) -> None:
        self._ray = _connect(address)
        nodes = [node["Resources"] for node in self._ray.nodes() if node["Alive"] and node["Resources"].get("CPU")]
        gpus = int(models.device == "cuda")
        cpus = int(min([models.threads or _CPUS_A_WORKER, *(node["CPU"] for node in nodes)])) or 1
        self.workers = int(sum(min(n["CPU"] // cpus, n.get("GPU", 0) if gpus else n["CPU"]) for n in nodes))
        if not self.workers:
            self.close()
            raise InputError(f"The Ray cluster at {address} has no {'GPU' if gpus else 'CPU'}s. Add a node with some.")
        self.models = models.model_copy(update={"threads": cpus})
        self._task = self._ray.remote(num_cpus=cpus, num_gpus=gpus, max_retries=_RETRIES, max_calls=0)(_work)

    def job(self, build: Callable[[], Callable[[Given], Made]]) -> Callable[[Given], Callable[[], Made]]:
        """A function that submits an argument and returns one that waits. Each worker calls `build` once."""
        # In a list, which Ray does not fetch: the worker does, the first time only.
        recipe = [self._ray.put((version("dubito"), Path.cwd(), build))]
        return lambda given: partial(self._wait, self._task.remote(recipe, given))

    def close(self) -> None:
        """Disconnect, which ends the workers and leaves the cluster running."""
        self._ray.shutdown()

    def _wait(self, reference: Any) -> Any:
        try:
            return self._ray.get(reference)
        except self._ray.exceptions.RayError as error:
            cause = getattr(error, "cause", error)
            if isinstance(cause, DubitoError):
                raise type(cause)(f"On a Ray worker: {cause}") from None
            raise DubitoError(
                f"The Ray cluster failed ({type(cause).__name__}: {_gist(cause)}). Check that every node is up, has "
                "this release of Dubito and has 5 GB of memory a worker; --journal keeps finished claims."
            ) from error


class ClusterEmbedder:
    """Shares each call out among the workers."""

    def __init__(self, name: str, cluster: Cluster) -> None:
        self.name, self._tasks, settings = name, _TASKS_A_WORKER * cluster.workers, cluster.models
        self._submit = cluster.job(lambda: Models(settings).embedder.embed)

    def embed(self, texts: Sequence[str]) -> Floats:
        """One unit-length row a text."""
        waits = [self._submit(share) for share in batched(texts, len(texts) // self._tasks + 1)]
        return np.concatenate([wait() for wait in waits]) if waits else np.zeros((0, 0), np.float32)


def packed(checker: Checker, verb: str, models: ModelSettings) -> Callable[[], Callable[[Sequence[ClaimInput]], Any]]:
    """What builds `checker` in a worker: the settings, the evidence as the driver read it, and a way to the store."""
    settings, method, top_k = checker.settings.model_copy(update={"models": models}), checker.method, checker.top_k
    place = b"" if verb == "triage" else portable(checker.store.database)
    held = checker.documents, checker.skipped, checker.examples() if verb in ("check", "decompose") else []

    def build() -> Callable[[Sequence[ClaimInput]], Any]:
        own = Models(settings.models)
        store = Store(Snapshot(place) if isinstance(place, bytes) else place, own.embedder)
        copy = Checker(method=method, top_k=top_k, settings=settings, models=own, store=store)
        copy.documents, copy.skipped, copy.fixed_examples = held
        return partial(copy.run, verb)

    return build


def _work(recipe: list[Any], given: Any) -> Any:
    key = recipe[0].hex()
    if key not in _built:
        import ray

        release, folder, build = ray.get(recipe[0])
        if release != version("dubito"):
            raise InputError(f"Dubito {version('dubito')} is installed, not {release}. Install the same on every node.")
        with suppress(OSError):  # Relative paths in the settings work where the node has the driver's folder.
            os.chdir(folder)
        _built[key] = build()
    return _built[key](given)


def _connect(address: str) -> Any:
    # Otherwise Ray looks up the route to a public DNS server to learn this machine's address.
    # A driver has no use for that: it takes the address of the node that it runs on.
    os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    # Ray prints its notices, such as a worker's death, to standard output, where the results go. Skip them all.
    os.environ |= {"RAY_DEDUP_LOGS": "1", "RAY_DEDUP_LOGS_SKIP_REGEX": "^"}
    try:
        import ray
    except ImportError:
        raise InputError("--ray needs an extra. In Dubito's folder, run: pip install '.[ray]'.") from None
    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 2**16) or "/" in host:
        raise InputError(f"{address!r} is not a Ray address. Give the head node's HOST:PORT, as `ray start` prints it.")
    try:
        # Ray itself would go on trying for many minutes.
        socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        raise InputError(f"Cannot join a Ray cluster at {address} ({_gist(error)}). {_START}") from None
    return ray


def _gist(error: BaseException) -> str:
    return " ".join(str(error).split())[:200]
