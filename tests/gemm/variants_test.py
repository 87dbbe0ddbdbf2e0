"""The flags reach each kind of kernel. gen_test.py holds the reference that verifies them against NumPy."""

import unittest

from numpy_case import NumpyCase

SIZES = "70 100 200 --cores 3"


class Variants(NumpyCase):
    def check(self, *lines: str) -> None:
        for line in lines:
            with self.subTest(line):
                report = self.json(f"gemm {SIZES} {line}")
                self.assertEqual((report["verified"], report["findings"]), (True, []))

    def test_split_k_and_padding(self) -> None:
        kernel = "--dtype hf32 --layout-b dn --layout-c nz --bias --l1 32x48x32"
        cuts = ["--split-k 3", "--split-k 2 --policy atomic", "--policy stream-k", "--pad-a rows --pad-b tiles"]
        self.check(*(f"{kernel} {cut}" for cut in cuts))

    def test_a_transposed_int4_a_is_refused_by_name(self) -> None:
        for layout in ["dn", "zn"]:
            self.refused(f"gemm 16 16 64 --dtype int4 --layout-a {layout}", "cannot transpose an A of int4")

    def test_epilogues(self) -> None:
        self.check("--dtype bf16 --epilogue bias,gelu,add,silu,relu --batch 2 --broadcast a --chip 950PR")

    def test_dequantisation(self) -> None:
        self.check("--dtype int8 --dtype-b int4 --dequant token --groups-m 30,0,40")

    def test_int8_fractals_with_an_odd_last_half(self) -> None:
        kernel = "--dtype int8 --dequant channel --bias --out-dtype int8 --layout-c nz"
        self.check(kernel, f"{kernel} --l1 32x32x64 --policy unit-flag")

    def test_narrow_floats(self) -> None:
        self.check(
            "--chip 950PR --dtype fp8_e4m3 --dtype-b fp8_e5m2 --dequant tensor --out-dtype bf16",
            "--chip 950PR --dtype mxfp4 --layout-b zn",
            "--chip 950PR --dtype mxfp8 --layout-a dn --groups-k 70,0,130",
        )


if __name__ == "__main__":
    unittest.main()
