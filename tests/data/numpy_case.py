"""Running cubelab in a scratch directory, and the layouts and narrow types as NumPy defines them."""

import json
import os
import subprocess
import tempfile
import unittest
from typing import Any

import numpy as np


class NumpyCase(unittest.TestCase):
    """Each test has a directory of its own, whose name has a space and Chinese characters."""

    def setUp(self) -> None:
        directory = tempfile.TemporaryDirectory(prefix="数据 ")
        self.addCleanup(directory.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(directory.name)
        self.random = np.random.default_rng(1)

    def cubelab(self, line: str, status: int = 0, **how: Any) -> subprocess.CompletedProcess[str]:
        command = [os.environ["CUBELAB"], *line.split()]
        result = subprocess.run(command, capture_output=True, text=True, check=False, **how)
        self.assertEqual(result.returncode, status, f"cubelab {line}\n{result.stdout}{result.stderr}")
        return result

    def json(self, line: str, status: int = 0) -> Any:
        return json.loads(self.cubelab(line + " --json", status).stdout)

    def refused(self, line: str, *causes: str, **how: Any) -> None:
        """The command says why, and changes no file."""
        before = {name: read(name) for name in os.listdir() if os.path.isfile(name)}
        result = self.cubelab(line, 2, **how)
        self.assertEqual(result.stdout, "")
        for cause in causes:
            self.assertIn(cause, result.stderr)
        self.assertEqual({name: read(name) for name in os.listdir() if os.path.isfile(name)}, before)


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def write(path: str, data: bytes) -> None:
    with open(path, "wb") as file:
        file.write(data)


def blocks(matrix: np.ndarray, height: int, width: int) -> np.ndarray:
    """Padded with zeros, as (..., R / height, height, C / width, width)."""
    *batch, rows, columns = matrix.shape
    padded = np.pad(matrix, [(0, 0)] * len(batch) + [(0, -rows % height), (0, -columns % width)])
    return padded.reshape(*batch, padded.shape[-2] // height, height, padded.shape[-1] // width, width)


def laid_out(matrix: np.ndarray, layout: str, c0: int = 0) -> np.ndarray:
    c0 = c0 or 32 // matrix.itemsize
    transposes = {"dn": "nd", "zn": "nz", "nn": "zz", "scale_b_dn": "scale_a_nd", "scale_b_nd": "scale_a_dn"}
    if layout in transposes:
        return laid_out(matrix.swapaxes(-1, -2), transposes[layout], c0)
    if layout == "nd":
        return np.ascontiguousarray(matrix)
    if layout.startswith("scale"):
        pairs = blocks(matrix, 1, 2)[..., 0, :, :]
        return np.ascontiguousarray(pairs if layout == "scale_a_nd" else pairs.swapaxes(-2, -3))
    return np.ascontiguousarray(np.moveaxis(blocks(matrix, 16, c0), -2, -4 if layout == "nz" else -3))


def two_to_a_byte(codes: np.ndarray) -> np.ndarray:
    flat = codes.reshape(-1).astype(np.uint8) & 15
    return flat[0::2] | flat[1::2] << 4


def from_bf16(bits: np.ndarray) -> np.ndarray:
    return (bits.view(np.uint16).astype(np.uint32) << 16).view(np.float32)


FP4_VALUES = np.array([0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -0.5, -1, -1.5, -2, -3, -4, -6])
