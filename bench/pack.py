"""Packing to NZ beside a plain copy and NumPy, and the command's time against the file's size. Needs the package."""

import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import cubelab
import numpy as np
from numpy.typing import NDArray

ROUNDS = 7


def with_numpy(matrix: NDArray[Any]) -> NDArray[Any]:
    c0 = 32 // matrix.itemsize
    padded = np.pad(matrix, [(0, -matrix.shape[0] % 16), (0, -matrix.shape[1] % c0)])
    return np.ascontiguousarray(padded.reshape(len(padded) // 16, 16, -1, c0).transpose(2, 0, 1, 3))


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def race(*contenders: Callable[[], object]) -> list[float]:
    """The least CPU time of each, taking turns."""
    best = [float("inf")] * len(contenders)
    for _ in range(ROUNDS):
        for i, contender in enumerate(contenders):
            start = cpu_seconds()
            contender()
            best[i] = min(best[i], cpu_seconds() - start)
    return best


def main() -> None:
    os.environ["CUBELAB_THREADS"] = "1"
    print("matrix              layout  GB/s  of a copy's speed  of NumPy's")
    for shape, dtype in [((8192, 8192), "f2"), ((5001, 7003), "f2"), ((8192, 8192), "i1"), ((4096, 4096), "f4")]:
        matrix = np.ones(shape, dtype)
        for layout, turned in [("nz", matrix), ("zn", matrix.T)]:
            ours, copy, numpy = race(partial(cubelab.pack, matrix, layout), matrix.copy, partial(with_numpy, turned))
            name = f"{matrix.dtype} {shape[0]}x{shape[1]}"
            print(f"{name:20}{layout:6}{matrix.nbytes / ours / 1e9:6.1f}{copy / ours:19.2f}{numpy / ours:12.1f}")

    with tempfile.TemporaryDirectory() as directory:
        commands = []
        for rows in [4000, 40000]:
            np.save(f"{directory}/{rows}.npy", np.ones((rows, 8192), "f2"))
            command = [f"{cubelab.PREFIX}/bin/cubelab", "pack", f"{directory}/{rows}.npy", os.devnull]
            commands.append(partial(subprocess.check_output, command))
        small, large = race(*commands)
    print(f"cubelab pack: {small:.3f} s for 66 MB, and {large / small:.1f} times as long for ten times as much")


if __name__ == "__main__":
    main()
