"""cubelab gemm as a person uses it. Every kernel takes seconds to build, so these tests share a few."""

import json
import os
import pty
import subprocess
import unittest

import ml_dtypes
import numpy as np
import safetensors.numpy
from numpy_case import NumpyCase, laid_out, read, write


class RandomData(NumpyCase):
    def test_summary(self) -> None:
        result = self.cubelab("gemm 100 70 300")
        self.assertIn("100x70x300, fp16 nd x fp16 nd -> fp16 nd, on the 910B3", result.stdout)
        self.assertIn("verified: all 7000 elements", result.stdout)
        self.assertIn("no findings", result.stdout)
        self.assertEqual(result.stderr, "")

    def test_json_and_report(self) -> None:
        report = self.json("gemm 100 70 300 --l1 64x32x128 --swizzle 2,1 --cores 3 --report findings.json")
        self.assertEqual((report["verified"], report["checked"], report["findings"]), (True, True, []))
        self.assertGreater(report["host_seconds"], 0)
        self.assertEqual([report["config"][key] for key in ("l1", "swizzle", "cores")], ["64x32x128", "2,1", 3])
        written = json.loads(read("findings.json"))
        (launch,) = written["launches"]
        self.assertEqual(written["findings"], [])
        self.assertEqual((launch["chip"], launch["predicted_us"]), (report["chip"], report["predicted_us"]))
        self.assertTrue(launch["kernel"] and launch["bound"])
        self.assertFalse(self.json("gemm 1 1 1 --no-check")["checked"])

    def test_sizes_tiles_and_policies_build_nothing(self) -> None:
        self.cubelab("gemm 16 16 16")
        os.mkdir("elsewhere")
        os.chdir("elsewhere")
        for line in [
            "0 5 5",
            "5 5 0",
            "1 777 1000 --chip 910b1",
            "300 200 500 --l1 48x80x96 --l0 48x80x32 --swizzle 4,1 --policy preload,shuffle-k,unit-flag",
            "300 200 500 --policy full-load-a --buffers 3,1,2 --order rectangles",
            "300 200 500 --l1 32x32x64 --order sliding-window --l2-block 4x3 --tail-split 2x2 --batch 2",
        ]:
            with self.subTest(line):
                report = self.json(f"gemm {line}")
                self.assertEqual((report["build_seconds"], report["findings"]), (0, []))

    def test_the_printed_configuration_gives_itself(self) -> None:
        first = self.json("gemm 300 200 500 --policy preload --order serpentine")["config"]
        options = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in first.items())
        self.assertEqual(self.json(f"gemm 300 200 500 {options}")["config"], first)

    def test_the_seed_alone_decides_the_result(self) -> None:
        self.cubelab("gemm 70 90 600 --out one.bin", env=os.environ | {"CUBELAB_THREADS": "1"})
        self.cubelab("gemm 70 90 600 --out three.bin", env=os.environ | {"CUBELAB_THREADS": "3"})
        self.cubelab("gemm 70 90 600 --out other.bin --seed 1")
        self.assertEqual(read("one.bin"), read("three.bin"))
        self.assertNotEqual(read("one.bin"), read("other.bin"))

    def test_a_terminal_is_told_what_is_going_on(self) -> None:
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        subprocess.run(
            [os.environ["CUBELAB"], "gemm", "9", "9", "9"], stdout=subprocess.PIPE, stderr=theirs, check=True
        )
        os.close(theirs)
        self.assertRegex(os.read(ours, 1000), rb"^building the kernel.*\r\x1b\[K$")


class OwnData(NumpyCase):
    def test_npy_files_give_the_sizes_and_types(self) -> None:
        a, b = self.random.standard_normal((3, 33, 130)).astype("f2"), self.random.standard_normal((130, 47))
        np.save("甲.npy", a)
        np.save("b.npy", np.asfortranarray(b.astype("f2")))
        self.cubelab("gemm --a 甲.npy --b b.npy --out c.npy")
        got = np.load("c.npy")
        self.assertEqual((got.shape, got.dtype), ((3, 33, 47), "f2"))
        np.testing.assert_allclose(got, a.astype("f8") @ b.astype("f2"), rtol=1e-3, atol=1e-4)

    def test_overflow_is_not_a_failure(self) -> None:
        np.save("a.npy", np.full((2, 2), 300, "f2"))
        self.assertEqual(self.json("gemm --a a.npy --b a.npy --out c.npy")["not_finite"], 4)
        self.assertTrue(np.isposinf(np.load("c.npy")).all())

    def test_nothing_random_goes_into_the_product_of_two_given_operands(self) -> None:
        np.save("i.npy", np.ones((8, 8), "i1"))
        np.save("row.npy", np.ones(8, "f4"))
        for options, causes in [
            ("--bias", ["needs bias", "--bias-file"]),
            ("--out-dtype fp16", ["needs scale_b", "--scale-b"]),
            ("--scale-a row.npy", ["needs scale_b", "--scale-b"]),
            ("--dequant token --scale-b row.npy --seed 1", ["needs scale_a", "--scale-a"]),
            ("--dtype fp16 --epilogue bias,add", ["--bias-file and --addend"]),
        ]:
            with self.subTest(options):
                self.refused(f"gemm --a i.npy --b i.npy --out c.npy {options}", *causes)

    def test_random_inputs_are_named(self) -> None:
        np.save("a.npy", np.ones((8, 8), "f2"))
        self.assertIn("inputs   b is random (--seed 3)", self.cubelab("gemm 8 8 8 --a a.npy --seed 3").stdout)
        self.assertIn("a, b are random", self.cubelab("gemm 8 8 8 --out c.npy").stdout)
        self.assertEqual(self.json("gemm 8 8 8 --b a.npy")["random_inputs"], ["a"])
        self.assertEqual(self.json("gemm --a a.npy --b a.npy")["random_inputs"], [])
        self.assertIn("bias is random", self.cubelab("gen --a a.npy --b a.npy --bias --out-dir out").stdout)

    def test_nan_is_not_verified(self) -> None:
        a = np.ones((4, 4), "f2")
        a[0, 0] = np.nan
        np.save("a.npy", a)
        np.save("nan.npy", a * np.nan)
        self.assertIn("verified: 9 elements are exact; 7 are", self.cubelab("gemm --a a.npy --b a.npy").stdout)
        self.assertIn("NOT CHECKED: every element is NaN", self.cubelab("gemm --a nan.npy --b a.npy", 1).stdout)
        self.assertFalse(self.json("gemm --a nan.npy --b a.npy", 1)["verified"])

    def test_subnormal_bf16_is_verified_with_a_warning(self) -> None:
        np.save("a.npy", (self.random.uniform(-1, 1, (20, 40)) * 4e-38).astype(ml_dtypes.bfloat16))
        np.save("b.npy", (self.random.uniform(-1, 1, (40, 30)) * 1e30).astype(ml_dtypes.bfloat16))
        self.assertRegex(self.cubelab("gemm --a a.npy --b b.npy").stderr, r"warning: a has \d+ subnormal values")

    def test_the_result_as_safetensors(self) -> None:
        self.cubelab("gemm 5 6 7 --batch 2 --out c.npy")
        self.cubelab("gemm 5 6 7 --batch 2 --out c.safetensors")
        np.testing.assert_array_equal(safetensors.numpy.load_file("c.safetensors")["c"], np.load("c.npy"), strict=True)
        self.cubelab("gemm 5 6 7 --batch 2 --out c.safetensors")
        safetensors.numpy.save_file({"c": np.ones(2), "w": np.ones(2)}, "c.safetensors")
        self.refused("gemm 5 6 7 --batch 2 --out c.safetensors", "'w' would be gone")
        self.assertIn("w", safetensors.numpy.load_file("c.safetensors"))


class LayoutTraps(NumpyCase):
    """Hand-written kernels get these wrong: a transposed or fractal int8 operand, on several ragged tiles."""

    def setUp(self) -> None:
        super().setUp()
        self.a = self.random.integers(-128, 128, (100, 170)).astype("i1")
        self.b = self.random.integers(-128, 128, (170, 75)).astype("i1")

    def test_device_bytes_packed_by_numpy(self) -> None:
        catlass = {"nz": "zN", "zn": "nZ"}
        for layout_a, layout_b in [("zn", "nz"), ("nz", "zn")]:
            laid_out(self.a, layout_a).tofile("a.bin")
            laid_out(self.b, layout_b).tofile("b.bin")
            for tiles in ["", "--l1 32x32x64"]:
                options = f"--dtype int8 --layout-a {layout_a} --layout-b {catlass[layout_b]} {tiles}"
                self.cubelab(f"gemm 100 75 170 --a a.bin --b b.bin --out c.bin {options}")
                self.assertEqual(read("c.bin"), (self.a.astype("i4") @ self.b).tobytes())

    def test_a_fractal_file_of_its_logical_size(self) -> None:
        self.b.tofile("b.bin")
        self.refused("gemm 100 75 170 --dtype int8 --layout-b nz --b b.bin", "12750", "16896", "without the padding")

    def test_a_tile_that_cuts_a_fractal(self) -> None:
        self.refused("gemm 100 75 170 --dtype int8 --layout-a dn --layout-b nz --l1 32x48x64", "N is 48", "try 64")


class Refusals(NumpyCase):
    def test_bad_usage(self) -> None:
        for line, cause in [
            ("", "give M N K"),
            ("8 8", "three sizes"),
            ("8 8 x", "'x'"),
            ("8 8 -8", "-8"),
            ("8 8 99999999999", "from 0 to"),
            ("900000 900000 900000", "the 910B3 has"),
            ("8 8 8 --dtype fp17", "fp17"),
            ("8 8 8 --l1 128x256", "--l1"),
            ("8 8 8 --policy fast", "preload"),
            ("8 8 8 --policy pingpong,preload", "contradicts"),
            ("8 8 8 --cores 21", "from 1 to 20"),
            ("8 8 8 --ignore typo", "no kind of finding"),
            ("8 8 8 --groups-m 3,4", "add up to 7"),
        ]:
            with self.subTest(line):
                self.refused(f"gemm {line}", cause)

    def test_what_the_chip_or_the_library_cannot_do(self) -> None:
        for options, cause in [
            ("--dtype mxfp8", "does not multiply mxfp8; that of dav-3510 does"),
            ("--dtype int4 --chip 950PR", "that of dav-2201 does"),
            ("--dtype int32", "does not multiply int32"),
            ("--dtype fp16 --dtype-b bf16", "fp16 by bf16"),
            ("--out-dtype int32", "cannot be stored as int32"),
            ("--dequant token", "not for fp16"),
            ("--dtype int8 --out-dtype int8 --epilogue relu", "only Fixpipe stores int8"),
            ("--l1 256x256x256 --l0 256x256x64", "L0C needs 262144 bytes and has 131072"),
            ("--split-k 2 --policy atomic", "fp32 or int32"),
            ("--split-k 2 --groups-m 256,256", "K cannot be split with groups"),
            ("--layout-a nz --groups-m 500,12", "start at any row"),
            ("--layout-a nz --pad-a rows", "padded already"),
            ("--layout-c dn", "writes nd and nz"),
        ]:
            with self.subTest(options):
                self.refused(f"gemm 512 512 512 {options}", cause)

    def test_bad_files(self) -> None:
        np.save("a.npy", np.ones((4, 5), "f2"))
        np.save("huge.npy", np.full((5, 4), 1e6))
        write("cut.npy", read("a.npy")[:-1])
        self.refused("gemm --a a.npy --b a.npy", "as many columns as B has rows")
        self.refused("gemm --a cut.npy --b a.npy", "truncated")
        self.refused("gemm 4 4 6 --a a.npy", "4x5", "4x6")
        self.refused("gemm --a a.npy --b huge.npy --dtype fp16", "does not fit fp16")
        self.refused("gemm 4 4 5 --a a.npy --out ./a.npy", "named twice")
        self.refused("gemm 4 4 5 --out absent/c.npy", "absent/c.npy")
        self.refused("gemm 4 4 5 --addend a.npy", "no use for")


if __name__ == "__main__":
    unittest.main()
