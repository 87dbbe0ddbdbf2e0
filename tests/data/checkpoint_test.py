"""cubelab pack and unpack on .safetensors checkpoints."""

import json
import unittest
from typing import Any

import numpy as np
from numpy_case import NumpyCase, laid_out, read, write

CODES = {"F16": "f2", "F32": "f4", "I8": "i1", "BOOL": "?"}


def with_header(header: Any, data: bytes) -> bytes:
    text = json.dumps(header, separators=(",", ":"), ensure_ascii=False).encode()
    text += b" " * (-len(text) % 8)
    return len(text).to_bytes(8, "little") + text + data


def save(path: str, tensors: dict[str, np.ndarray]) -> None:
    header: dict[str, Any] = {"__metadata__": {"format": "pt"}}
    data = b""
    for name, array in tensors.items():
        dtype = next(key for key, code in CODES.items() if array.dtype == code)
        header[name] = {"dtype": dtype, "shape": array.shape, "data_offsets": [len(data), len(data) + array.nbytes]}
        data += array.tobytes()
    write(path, with_header(header, data))


def load(path: str) -> dict[str, np.ndarray]:
    whole = read(path)
    start = 8 + int.from_bytes(whole[:8], "little")
    header = json.loads(whole[8:start])
    del header["__metadata__"]
    return {
        name: np.frombuffer(whole[start:][slice(*entry["data_offsets"])], CODES[entry["dtype"]]).reshape(entry["shape"])
        for name, entry in header.items()
    }


class Checkpoints(NumpyCase):
    def setUp(self) -> None:
        super().setUp()
        self.tensors = {
            "mlp.weight": self.random.standard_normal((17, 33)).astype("f4"),
            "mlp.bias": self.random.standard_normal(33).astype("f4"),
            "step": np.array(3, "f4"),
            "empty": np.zeros((0, 4), "f2"),
            '专家 "0"': self.random.integers(-9, 9, (3, 1100, 2000)).astype("i1"),
            "mask": np.ones((3, 3), "?"),
        }
        save("in.safetensors", self.tensors)

    def test_packs_the_matrices_and_restores_every_byte(self) -> None:
        self.cubelab("pack in.safetensors out.safetensors --layout zn")
        for name, got in load("out.safetensors").items():
            array = self.tensors[name]
            np.testing.assert_array_equal(got, array if array.ndim < 2 or name == "mask" else laid_out(array, "zn"))
        self.refused("pack out.safetensors x.safetensors", "packed already")
        self.refused("unpack out.safetensors x.safetensors --layout nz", "packed as zn")
        self.cubelab("unpack out.safetensors out.safetensors")
        self.assertTrue(read("out.safetensors") == read("in.safetensors"))

    def test_converts_the_chosen_tensors(self) -> None:
        report = self.json("pack in.safetensors out.safetensors --only mlp.* --dtype fp16")
        self.assertEqual([matrix["name"] for matrix in report["matrices"]], ["mlp.weight"])
        want = laid_out(self.tensors["mlp.weight"].astype("f2"), "nz")
        np.testing.assert_array_equal(load("out.safetensors")["mlp.weight"], want)
        self.refused("pack in.safetensors x.safetensors --only attention*", "--only")

    def test_a_conversion_names_what_it_flushed_to_zero(self) -> None:
        self.tensors["mlp.scale"] = np.array([[2e-8, 0, 1]], "f4")
        save("in.safetensors", self.tensors)
        line = "pack in.safetensors out.safetensors --only mlp.* --dtype fp16"
        self.assertRegex(self.cubelab(line).stderr, "^cubelab: warning: 'mlp.scale': 1 value was flushed.*2e-08\n$")
        counts = {matrix["name"]: matrix["flushed_to_zero"] for matrix in self.json(line)["matrices"]}
        self.assertEqual(counts, {"mlp.weight": 0, "mlp.scale": 1})

    def test_an_original_is_not_replaced_with_less(self) -> None:
        self.refused("pack in.safetensors in.safetensors --dtype fp16", "'mlp.weight' is fp32", "--force")
        self.cubelab("pack in.safetensors out.safetensors")
        self.cubelab("unpack out.safetensors in.safetensors")
        self.cubelab("pack in.safetensors out.safetensors --dtype fp16")
        self.refused("unpack out.safetensors in.safetensors", "'mlp.weight' is fp32, and would be fp16", "--force")
        for tensors, cause in [({"other": np.ones(1, "f2")}, "'other'"), ({"mlp.bias": np.ones(34, "f4")}, "34")]:
            save("old.safetensors", tensors)
            self.refused("unpack out.safetensors old.safetensors", cause, "--force")
        self.cubelab("unpack out.safetensors in.safetensors --force")
        np.testing.assert_array_equal(load("in.safetensors")["mlp.weight"], self.tensors["mlp.weight"].astype("f2"))
        self.cubelab("unpack out.safetensors in.safetensors")

    def test_damage(self) -> None:
        def entry(shape: Any, offsets: Any) -> Any:
            return {"dtype": "F32", "shape": shape, "data_offsets": offsets}

        for damaged, cause in [
            (read("in.safetensors")[:-1], "truncated"),
            (b"version https://git-lfs", "not a .safetensors file"),
            (with_header({"w": entry([2**20, 2**20], [0, 2**42])}, b""), "truncated"),
            (with_header({"w": entry([2, 2], [0, 8])}, bytes(8)), "takes 16 bytes"),
            (with_header({"w": entry([2, -2], [0, 16])}, bytes(16)), "shape"),
            (with_header({"v": entry([1, 2], [0, 8]), "w": entry([1, 2], [4, 12])}, bytes(12)), "starts at 4"),
            (with_header({"w": 1}, b""), "damaged header"),
        ]:
            write("bad.safetensors", damaged)
            self.refused("pack bad.safetensors bad.safetensors", "bad.safetensors", cause)
        self.refused("unpack in.safetensors x.safetensors", "no packed tensors")
        self.refused("pack in.safetensors x.bin", "both files")


if __name__ == "__main__":
    unittest.main()
