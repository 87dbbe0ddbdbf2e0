"""The default tolerance of cubelab compare: large values hide nothing, and sums that cancel still pass."""

import unittest
from collections.abc import Iterator

import numpy as np
from numpy_case import NumpyCase


class Tolerance(NumpyCase):
    def mismatches(self, got: np.ndarray, want: np.ndarray, options: str = "", status: int = 1) -> int:
        np.save("got.npy", got)
        np.save("want.npy", want)
        return int(self.json(f"compare got.npy want.npy {options}", status)["mismatches"])

    def products(self, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """As a kernel sums, one term at a time in fp32, and the reference."""
        a, b = a.astype("f4"), b.astype("f4")
        np.save("a.npy", a)
        np.save("b.npy", b)
        sums = np.zeros((*a.shape[:-1], b.shape[-1]), "f4")
        for k in range(a.shape[-1]):
            sums += a[..., k, None] * b[..., None, k, :]
        return sums, (a.astype("f8") @ b).astype("f4")

    def normal(self, *shape: int) -> np.ndarray:
        return self.random.standard_normal(shape)

    def masks(self, size: int) -> Iterator[tuple[str, np.ndarray]]:
        """True where the value is kept."""
        row, column = np.indices((size, size))
        yield "causal", column <= row
        yield "window", (column <= row) & (column > row - 9)
        yield "diagonal", column == row
        yield "padding", (row < size // 5) & (column < size // 3)
        yield "columns", column % 7 == 0
        yield "rows", row % 7 == 0
        yield "scattered", self.random.random((size, size)) < 0.03

    def test_a_mask_hides_nothing_and_fails_nothing(self) -> None:
        got, want = self.products(self.normal(150, 128), self.normal(128, 150) / 11)
        for name, kept in self.masks(150):
            for fill in [-1e9, -1e4, np.finfo("f4").min, -np.inf]:
                with self.subTest(name, fill=fill):
                    mask = np.where(kept, 0, fill).astype("f4")
                    self.mismatches(got + mask, want + mask, status=0)
                    self.assertEqual(self.mismatches(got + mask + kept * np.float32(1e-3), want + mask), kept.sum())

    def test_nor_does_a_mask_in_fp16_or_in_a_few_elements(self) -> None:
        for want in [[0.5, -1e4], [0, -65504, -65504, -65504], [1, 2, -3, *[-1e4] * 40], [0.25] * 9 + [6e4] * 90]:
            for dtype in ["f2", "f4"]:
                with self.subTest(want=want[:4], dtype=dtype):
                    array = np.array(want, dtype)
                    small = np.abs(array) < 9
                    self.assertEqual(self.mismatches(array + (small / 64).astype(dtype), array), small.sum())

    def test_large_values_that_vary_hide_nothing(self) -> None:
        for name, kept in self.masks(150):
            for size in [1e6, 1e12] if name != "diagonal" else [1e12]:
                with self.subTest(name, size=size):
                    want = (self.normal(150, 150) * np.where(kept, 1, size)).astype("f4")
                    self.assertEqual(self.mismatches(want + kept * np.float32(0.1), want), kept.sum())

    def test_nor_in_a_vector_or_over_many_decades(self) -> None:
        for want in [self.normal(4000) * np.repeat([1, 1e7], [400, 3600]), 10 ** self.random.uniform(-3, 9, (60, 70))]:
            small = np.abs(want) < 9
            self.assertEqual(self.mismatches((want + small / 100).astype("f4"), want.astype("f4")), small.sum())

    def test_each_row_column_and_batch_has_its_own_size(self) -> None:
        for share in [0.05, 0.5, 0.9]:
            for name, of_a, of_b in [("rows", (1, 90, 1), ()), ("columns", (), (1, 1, 80)), ("batches", (4, 1, 1), ())]:
                with self.subTest(name, share=share):
                    left, right = (
                        np.where(self.random.random(shape) < share, 1e5, 1) if shape else 1 for shape in (of_a, of_b)
                    )
                    got, want = self.products(self.normal(4, 90, 256) * left, self.normal(4, 256, 80) * right / 16)
                    self.mismatches(got, want, "--k 256", 0)
                    small = np.broadcast_to(left * right == 1, want.shape)
                    wrong = got + small * np.float32(1e-3)
                    self.assertEqual(self.mismatches(wrong, want, "--k 256", int(small.any())), small.sum())

    def test_rows_of_zeros_among_large_ones(self) -> None:
        want = (self.normal(40, 50) * 1e8).astype("f4")
        want[30:] = 0
        self.assertEqual(self.mismatches(want + np.float32(0.01), want), 500)

    def test_sums_that_cancel_pass(self) -> None:
        activations = {
            "none": lambda x: x,
            "relu": lambda x: np.maximum(x, 0),
            "gelu": lambda x: x / 2 * (1 + np.tanh(x * (0.8 + 0.0357 * x * x))),
            "silu": lambda x: x * np.exp(-np.logaddexp(0, -x)),
        }
        for m, n, k in [(300, 300, 16), (200, 200, 1000), (1, 3000, 512), (3000, 1, 512), (9, 500, 4096)]:
            got, want = self.products(self.random.uniform(-1, 1, (m, k)), self.random.uniform(-1, 1, (k, n)))
            for name, activate in activations.items():
                for dtype in ["f2", "f4"]:
                    with self.subTest(name, shape=(m, n, k), dtype=dtype):
                        right = activate(want.astype("f8")).astype(dtype)
                        self.mismatches(activate(got).astype(dtype), right, f"--k {k}", 0)

    def test_equal_terms_pass(self) -> None:
        self.mismatches(*self.products(np.full((20, 4096), 0.1), np.ones((4096, 20))), "--k 4096", 0)

    def test_the_operands_tell_cancellation_from_a_small_value(self) -> None:
        orthogonal = np.linalg.qr(self.normal(96, 96))[0]
        got, want = self.products(orthogonal.T, orthogonal)
        self.mismatches(got, want, "--a a.npy --b b.npy", 0)
        got[3, 5] += 1e-5
        self.assertEqual(self.mismatches(got, want, "--a a.npy --b b.npy"), 1)

        # One element has small terms only, though its row and its column are large.
        a, b = self.normal(40, 64) * 1e3, self.normal(64, 40) * 1e3
        a[7, :32] /= 1e6
        b[32:, 9] /= 1e6
        got, want = self.products(a, b)
        got[7, 9] += 1
        self.assertEqual(self.mismatches(got, want, "--a a.npy --b b.npy"), 1)

    def test_operands_that_are_scaled_afterwards_widen_nothing(self) -> None:
        want = self.products(self.normal(30, 64) * 1e4, self.normal(64, 30))[1] / np.float32(1e5)
        self.assertEqual(self.mismatches(want + np.float32(1e-3), want, "--a a.npy --b b.npy"), 900)


if __name__ == "__main__":
    unittest.main()
