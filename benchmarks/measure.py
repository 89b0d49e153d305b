"""Timing a process, and the limit that the processor sets."""

import os
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Run:
    """One process from start to end."""

    seconds: float
    peak_mb: int
    output: str


def run(command: Sequence[object]) -> Run:
    """Run a command with no score cache, so that every model call is real."""
    environment = {name: value for name, value in os.environ.items() if name != "DUBITO_MODELS__SCORE_CACHE"}
    start = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, text=True, env=environment) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{command[:4]} failed")
    return Run(round(time.perf_counter() - start, 2), usage.ru_maxrss // 1024, output)


def fastest(command: Sequence[object], times: int) -> Run:
    """The best of a few runs."""
    return min((run(command) for _ in range(times)), key=lambda done: done.seconds)


def matrix_limit() -> float:
    """GFLOPS of a large 32-bit matrix product."""
    matrix = np.ones((2048, 2048), np.float32)
    best = float("inf")
    for _ in range(5):
        start = time.perf_counter()
        matrix @ matrix
        best = min(best, time.perf_counter() - start)
    return round(2 * 2048**3 / best / 1e9, 1)
