"""cubelab gen against NumPy. Its golden result comes from the reference that cubelab gemm verifies with."""

import os
import unittest

import numpy as np
from numpy_case import FP4_VALUES, NumpyCase, from_bf16, laid_out, read, two_to_a_byte


def load(name: str) -> np.ndarray:
    return np.load(f"out/{name}.npy").astype("f8")


def codes(name: str) -> np.ndarray:
    return np.load(f"out/{name}.npy").view("u1")


class Gen(NumpyCase):
    def gen(self, options: str) -> None:
        self.cubelab(f"gen 20 36 70 --out-dir out {options}")

    def golden_is(self, want: np.ndarray) -> None:
        self.assertGreater(want.std(), 0.1)
        rtol = 1e-3 if np.load("out/golden.npy").dtype == "f2" else 1e-6
        np.testing.assert_allclose(load("golden"), want, rtol=rtol, atol=1e-5)

    def test_files_are_in_their_layouts(self) -> None:
        self.gen("--dtype int8 --layout-a zn --layout-b nz --layout-c nz --batch 2")
        for name, layout, c0 in [("a", "zn", 32), ("b", "nz", 32), ("golden", "nz", 16)]:
            self.assertEqual(read(f"out/{name}.bin"), laid_out(np.load(f"out/{name}.npy"), layout, c0).tobytes())
        np.testing.assert_array_equal(load("golden"), load("a") @ load("b"))

    def test_bf16_with_bias_and_broadcast(self) -> None:
        self.gen("--dtype bf16 --out-dtype fp32 --bias --batch 3 --broadcast b")
        a, b = (from_bf16(np.load(f"out/{name}.npy")).astype("f8") for name in "ab")
        self.golden_is(a @ b + load("bias"))

    def test_epilogue(self) -> None:
        self.gen("--epilogue bias,gelu,add,silu,relu")
        x = load("a") @ load("b") + load("bias")
        x = x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3))) + load("addend")
        self.golden_is(np.maximum(x / (1 + np.exp(-x)), 0))

    def test_groups_of_rows_scaled_per_token(self) -> None:
        self.gen("--dtype int8 --dtype-b int4 --layout-b nz --dequant token --groups-m 5,0,15 --bias")
        group = np.repeat([0, 1, 2], [5, 0, 15])
        sums = np.einsum("mk,mkn->mn", load("a"), load("b")[group]) + load("bias")[group]
        self.golden_is(sums * load("scale_a").T * load("scale_b")[group])
        self.assertEqual(read("out/b.bin"), two_to_a_byte(laid_out(load("b").astype("i1"), "nz")).tobytes())
        self.assertEqual(list(np.fromfile("out/group_sizes.bin", "i8")), [5, 0, 15])

    def test_groups_along_k(self) -> None:
        self.gen("--dtype fp32 --groups-k 0,50,20")
        self.golden_is(np.stack([load("a")[:, k] @ load("b")[k] for k in (slice(0), slice(50), slice(50, 70))]))

    def test_requantised_to_int8(self) -> None:
        self.gen("--dtype int8 --out-dtype int8")
        self.golden_is(np.clip(np.rint(load("a") @ load("b") * load("scale_b")), -128, 127))

    def test_mxfp4(self) -> None:
        self.gen("--dtype mxfp4")
        a = FP4_VALUES[codes("a")] * np.repeat(2.0 ** (codes("scale_a") - 127.0), 32, axis=1)[:, :70]
        b = FP4_VALUES[codes("b")] * np.repeat(2.0 ** (codes("scale_b") - 127.0), 32, axis=0)[:70]
        self.golden_is(a @ b)
        self.assertEqual(read("out/scale_b.bin"), laid_out(codes("scale_b"), "scale_b_nd").tobytes())

    def test_mx_elements_need_their_scales(self) -> None:
        self.gen("--dtype mxfp8")
        self.refused("gen 20 36 70 --out-dir again --dtype mxfp8 --a out/a.npy", "needs its scales")
        np.save("codes.npy", codes("a"))
        self.cubelab("gen 20 36 70 --out-dir again --dtype mxfp8 --a codes.npy --scale-a out/scale_a.npy")
        self.assertEqual(read("again/golden.bin"), read("out/golden.bin"))

    def test_a_refusal_leaves_nothing(self) -> None:
        self.refused("gen 9999999 9999999 9999999 --out-dir out", "memory")
        self.assertFalse(os.path.exists("out"))
        os.makedirs("out/golden.npy")
        self.refused("gen 8 8 8 --out-dir out", "golden.npy", "directory")
        self.assertEqual(os.listdir("out"), ["golden.npy"])


if __name__ == "__main__":
    unittest.main()
