"""cubelab compare names each mistake, and names none when none fits."""

import unittest
from typing import Any

import numpy as np
from numpy_case import NumpyCase, laid_out, two_to_a_byte, write


class CompareCase(NumpyCase):
    def cause(self, got: np.ndarray, want: np.ndarray, options: str, kind: str, *words: str) -> Any:
        """`got` has no header if the options give its layout."""
        name = "got.bin" if "--layout " in options else "got.npy"
        got.tofile(name) if name == "got.bin" else np.save(name, got)
        np.save("want.npy", want)
        report = self.json(f"compare {name} want.npy {options}", 1)
        self.assertEqual(report["cause"]["kind"], kind, report["cause"]["message"])
        for word in words:
            self.assertIn(word, report["cause"]["message"])
        return report


class WrongPlaces(CompareCase):
    def test_fractal_orders(self) -> None:
        for shape in [(32, 32), (40, 70)]:
            want = self.random.standard_normal(shape).astype("f2")
            self.cause(laid_out(want, "zz"), want, "--layout nz", "layout", "Zz order, not NZ")
            self.cause(laid_out(want, "nz"), want, "--layout zn", "transposed", "not transposed at all")
            self.cause(laid_out(want, "nz").T, want, "--layout zn", "transposed", "packed first")
            flat = laid_out(want, "nz").reshape(-(-shape[0] // 16) * 16, -1)
            self.cause(flat.T, want, "--layout zn", "transposed", "packed first")

    def test_packed_where_plain_is_wanted(self) -> None:
        want = self.random.standard_normal((32, 48)).astype("f4")
        self.cause(laid_out(want, "nz"), want, "--layout nd", "layout", "NZ order, not ND")
        self.cause(want, want, "--layout nz", "layout", "ND order, not NZ")

    def test_c0(self) -> None:
        want = self.random.integers(-128, 128, (48, 64)).astype("i1")
        self.cause(laid_out(want, "nz", 16), want, "--layout nz", "c0", "C0 16; int8 needs 32")

    def test_transposed(self) -> None:
        for shape in [(30, 30), (20, 50)]:
            want = self.random.standard_normal(shape).astype("f4")
            self.cause(want.T, want, "", "transposed")

    def test_four_bits(self) -> None:
        want = self.random.integers(0, 16, (16, 128)).astype("u1")
        got = want.copy()
        got[:, 65:] = want[:, 64:-1]
        self.cause(two_to_a_byte(got), want, "--layout nd --dtype fp4", "nibbles", "middle of a byte")
        swapped = want.reshape(-1, 2)[:, ::-1]
        self.cause(two_to_a_byte(swapped), want, "--layout nd --dtype fp4", "nibbles", "swapped")

    def test_swapped_tiles(self) -> None:
        want = self.random.standard_normal((64, 64)).astype("f2")
        got = want.copy()
        got[:16, 16:32], got[32:48, 48:] = want[32:48, 48:], want[:16, 16:32]
        report = self.cause(got, want, "", "moved", "[0, 16] holds what belongs at [32, 48]")
        self.assertEqual(report["map"]["lines"], [".#..", "....", "...#", "...."])


class WrongSums(CompareCase):
    def setUp(self) -> None:
        super().setUp()
        self.a = self.random.uniform(-1, 1, (100, 520)).astype("f2")
        self.b = self.random.uniform(-1, 1, (520, 90)).astype("f2")
        np.save("a.npy", self.a)
        np.save("b.npy", self.b)
        self.want = self.part(0, 520)

    def part(self, first: int, end: int) -> np.ndarray:
        return self.a[:, first:end].astype("f8") @ self.b[first:end].astype("f8")

    def wrong(self, got: np.ndarray, options: str, kind: str, *words: str) -> Any:
        return self.cause(got.astype("f2"), self.want.astype("f2"), options, kind, *words)

    def test_blocks_of_k(self) -> None:
        operands = "--a a.npy --b b.npy"
        self.wrong(self.part(384, 520), operands, "k_block", "last K block alone", "384 to 519")
        self.wrong(self.part(0, 512), operands, "k_block", "tail of K", "512 to 519")
        self.wrong(self.want - self.part(64, 128), operands, "k_block", "64 to 127 was lost")
        self.wrong(self.part(128, 256), operands, "k_block", "128 to 255 alone")
        one_tile = self.want.copy()
        one_tile[16:32, :16] += self.part(256, 320)[16:32, :16]
        self.wrong(one_tile, operands, "k_block", "256 to 319 was added twice")

    def test_share_of_k_without_the_operands(self) -> None:
        self.wrong(self.part(0, 390), "", "k_block", "% of K was lost")
        self.wrong(self.part(390, 520), "", "k_block", "last K block alone")

    def test_unwritten(self) -> None:
        for fill in [0, np.nan, -1]:
            got = self.want.copy()
            got[96:] = fill
            self.wrong(got, "", "unwritten", "tail was never written", "rows 96 to 99")
            got[:, 80:] = fill
            self.wrong(got, "", "unwritten", "rows 96 to 99 and columns 80 to 89")
        got = self.want.copy()
        got[16:32, 32:48] = 0
        self.wrong(got, "", "unwritten", "rows 16 to 31, columns 32 to 47")

    def test_epilogues(self) -> None:
        self.wrong(2 * self.want, "", "scaled", "2 times")
        self.wrong(np.maximum(self.want, 0), "", "relu")
        self.wrong(self.want + self.random.uniform(-1, 1, 90), "", "bias")

    def test_other_type(self) -> None:
        bits = (self.want.astype("f4").view("u4") + 0x8000 >> 16).astype("u2")
        self.cause(bits, self.want.astype("f2"), "--layout nd", "type", "bf16, not fp16")

    def test_rounding(self) -> None:
        self.cause(self.want.astype("f2").astype("f4"), self.want.astype("f4"), "", "rounding", "through fp16")
        self.wrong(self.want * (1 + self.random.uniform(-4e-3, 4e-3, self.want.shape)), "", "rounding")

    def test_large_values_do_not_make_an_error_rounding(self) -> None:
        want = self.want.astype("f4")
        want[::2] *= 1e6
        noise = self.random.standard_normal(want.shape)
        noise[::2] *= 1e3
        self.cause((want + 8 * noise).astype("f4"), want, "", "unknown")

    def test_no_mistake_fits(self) -> None:
        for options in ["", "--a a.npy --b b.npy"]:
            self.wrong(self.random.standard_normal(self.want.shape) * 8, options, "unknown")
            self.wrong(self.want + self.random.standard_normal(self.want.shape), options, "unknown")
            got = self.want.copy()
            got[99, 89] += 0.5
            report = self.wrong(got, options, "unknown")
            self.assertEqual((report["mismatches"], report["first"]["row"], report["first"]["column"]), (1, 99, 89))

    def test_another_order_of_summing_passes(self) -> None:
        for dtype in ["f2", "f4"]:
            np.save("got.npy", (self.a.astype("f4")[:, ::-1] @ self.b.astype("f4")[::-1]).astype(dtype))
            np.save("want.npy", self.want.astype(dtype))
            self.assertIn("tolerance:", self.cubelab("compare got.npy want.npy").stdout)


class WrongOperands(CompareCase):
    """What a kernel computes from an operand that was packed otherwise than it expects."""

    def setUp(self) -> None:
        super().setUp()
        self.a = self.random.integers(-128, 128, (32, 64)).astype("i1")
        self.b = self.random.integers(-128, 128, (64, 96)).astype("i1")
        np.save("a.npy", self.a)
        np.save("b.npy", self.b)
        self.want = self.a.astype("i4") @ self.b

    def times_nz(self, packed: np.ndarray) -> np.ndarray:
        return self.a.astype("i4") @ packed.reshape(3, 64, 32).swapaxes(0, 1).reshape(64, 96)

    def test_a_layout_that_does_not_follow_the_transposition(self) -> None:
        got = self.a.T.reshape(32, 64).astype("i4") @ self.b
        self.cause(got, self.want, "--a a.npy --b b.npy", "operand", "A was stored as dn, but read as nd")

    def test_weights_packed_wrongly(self) -> None:
        for layout, c0, words in [("zz", 32, "zz"), ("zn", 32, "zn"), ("nd", 32, "nd"), ("nz", 16, "nz with C0 16")]:
            packed = laid_out(self.b, layout, c0)
            packed.tofile("b.bin")
            for b in ["b.npy", "b.bin"]:
                options = f"--a a.npy --b {b} --in-dtype int8 --layout-b nz"
                self.cause(
                    self.times_nz(packed), self.want, options, "operand", f"B was stored as {words}, but read as nz"
                )

    def test_weights_as_a_packed_array(self) -> None:
        packed = laid_out(self.b, "zz")
        np.save("packed.npy", packed)
        self.cause(self.times_nz(packed), self.want, "--a a.npy --b packed.npy --layout-b zN", "operand", "permute")

    def test_a_wrong_reference(self) -> None:
        self.cause(self.want, self.want[::-1] + 7, "--a a.npy --b b.npy", "reference")


class Ties(CompareCase):
    def test_quantiser_that_rounds_ties_away(self) -> None:
        source = self.random.integers(-200, 200, (20, 20)) / 4
        np.save("source.npy", source)
        even, away = np.rint(source).astype("i1"), np.trunc(source + np.sign(source) / 2).astype("i1")
        self.cause(even, away, "--unrounded source.npy", "rounding", "one code apart and on a tie")
        self.cause(even, away, "", "rounding", "one code apart", "on a tie")
        self.cause(source.astype("i1"), even, "--unrounded source.npy", "rounding", "truncated")

    def test_fp8_codes(self) -> None:
        even = self.random.integers(1, 60, (8, 8)).astype("u1") * 2
        self.cause(even + 1, even, "--dtype fp8_e4m3 --bits", "rounding", "one code apart", "on a tie")


class Strictness(CompareCase):
    def test_nan_never_passes_by_accident(self) -> None:
        values = np.array([[1, np.nan, np.inf]], "f4")
        self.cause(values, values, "--rtol 1e9 --atol 1e9", "nan")
        self.assertTrue(self.json("compare got.npy want.npy --equal-nan")["match"])
        self.cause(np.ones((1, 3), "f4"), np.array([[1, 1, np.inf]], "f4"), "--rtol 1", "overflow")
        self.refused("compare got.npy want.npy --rtol nan", "--rtol")

    def test_an_outlier_hides_nothing(self) -> None:
        want = np.array([[1e30, 1, 1, 1]], "f4")
        self.cause(want + np.array([0, 0, 0.01, 0], "f4"), want, "", "unknown")

    def test_integers_are_exact(self) -> None:
        np.save("got.npy", np.array([[2**60 + 1]]))
        np.save("want.npy", np.array([[2**60]]))
        self.assertEqual(self.json("compare got.npy want.npy", 1)["mismatches"], 1)

    def test_sizes_that_differ(self) -> None:
        np.save("want.npy", np.ones((17, 32), "f2"))
        np.save("got.npy", np.ones((2, 272), "f2"))
        write("got.bin", bytes(17 * 32 * 2))
        self.refused("compare got.npy want.npy", "2x272", "17x32")
        self.refused("compare got.bin want.npy --layout nz", "32x32", "2048", "1088")


if __name__ == "__main__":
    unittest.main()
