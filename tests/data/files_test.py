"""What the commands take a file to hold, and what they say when they lose some of it."""

import os
import subprocess
import unittest

import ml_dtypes
import numpy as np
import safetensors.numpy
from numpy_case import NumpyCase, laid_out, read, write

NARROW = {"fp8_e4m3": ml_dtypes.float8_e4m3fn, "fp8_e5m2": ml_dtypes.float8_e5m2, "bf16": ml_dtypes.bfloat16}


class ValuesOrBits(NumpyCase):
    def test_integers_are_values_unless_bits_are_asked_for(self) -> None:
        for code, name in [("i1", "fp8_e4m3"), ("i1", "fp8_e5m2"), ("u1", "fp8_e4m3"), ("i2", "bf16"), ("u2", "bf16")]:
            with self.subTest(code=code, name=name):
                values = np.arange(-40 * (code[0] == "i"), 80).reshape(4, -1).astype(code)
                np.save("in.npy", values)
                result = self.cubelab(f"pack in.npy out.bin --layout nd --dtype {name}")
                self.assertEqual(read("out.bin"), values.astype("f4").astype(NARROW[name]).tobytes())
                self.assertEqual("--bits" in result.stderr, code[0] == "u")
                self.assertEqual(self.cubelab(f"pack in.npy out.bin --layout nd --dtype {name} --bits").stderr, "")
                self.assertEqual(read("out.bin"), values.tobytes())

    def test_the_same_for_the_types_that_numpy_cannot_name(self) -> None:
        np.save("in.npy", np.array([[1, -2]], "i1"))
        for name, want in [("fp4", [0xC2]), ("hif8", [0x08, 0x90])]:
            self.cubelab(f"pack in.npy out.bin --layout nd --dtype {name}")
            self.assertEqual(list(read("out.bin")), want)

    def test_bits_that_are_not_there(self) -> None:
        np.save("in.npy", np.ones((2, 2), "i4"))
        self.refused("pack in.npy out.bin --dtype bf16 --bits", "int32", "16 bits")
        self.refused("pack in.npy out.bin --bits", "--dtype")

    def test_compare_and_gen_read_alike(self) -> None:
        values = self.random.integers(-9, 9, (16, 16)).astype("i2")
        halves = values.astype("f4").astype(ml_dtypes.bfloat16)
        np.save("values.npy", values)
        np.save("bits.npy", halves.view("i2"))
        halves.tofile("got.bin")
        self.cubelab("compare got.bin values.npy --dtype bf16")
        self.cubelab("compare got.bin bits.npy --dtype bf16", 1)
        self.cubelab("compare got.bin bits.npy --dtype bf16 --bits")
        for options in ["--a values.npy", "--a bits.npy --bits"]:
            self.cubelab(f"gen 16 16 16 --dtype bf16 --out-dir out {options}")
            self.assertEqual(read("out/a.bin"), halves.tobytes())

    def test_e4m3_of_ml_dtypes_is_not_read_as_e5m2(self) -> None:
        values = np.array([[1.5, -3]], ml_dtypes.float8_e4m3fn)
        np.save("in.npy", values)
        np.save("other.npy", values.astype(ml_dtypes.float8_e5m2))
        for line in [
            "pack in.npy out.bin --dtype e5m2",
            "unpack in.npy out.bin --dtype e5m2 --layout nd --shape 1x2",
            "compare other.npy in.npy",
            "gen 1 1 2 --dtype e5m2 --a in.npy --out-dir out",
        ]:
            self.refused(line, "in.npy", "fp8_e4m3")
        for options in ["e4m3 --bits", "e5m2 --bits"]:
            self.assertEqual(self.cubelab(f"pack in.npy out.bin --layout nd --dtype {options}").stderr, "")
            self.assertEqual(read("out.bin"), values.tobytes())

    def test_single_bytes_of_ml_dtypes_do_not_say_what_they_are(self) -> None:
        for dtype in [ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e4m3fnuz, ml_dtypes.float4_e2m1fn, ml_dtypes.int4]:
            np.save("in.npy", np.array([[1, 2]], dtype))
            for name in ["fp8_e4m3", "fp8_e8m0", "fp4_e2m1"][: 3 if ml_dtypes.float4_e2m1fn is dtype else 2]:
                result = self.cubelab(f"pack in.npy out.bin --layout nd --dtype {name}")
                self.assertIn(f"its bytes are taken as {name}", result.stderr)

    def test_our_own_files_record_their_type(self) -> None:
        values = np.array([[1.5, -3]], "f4")
        np.save("in.npy", values)
        for saved, wanted in [("fp8_e4m3", "fp8_e5m2"), ("fp8_e5m2", "fp8_e4m3")]:
            self.cubelab(f"pack in.npy saved.npy --layout nd --dtype {saved}")
            np.testing.assert_array_equal(np.load("saved.npy").view(NARROW[saved]), values)
            self.assertEqual(self.cubelab(f"pack saved.npy out.bin --layout nd --dtype {wanted}").stderr, "")
            self.assertEqual(read("out.bin"), values.astype(NARROW[wanted]).tobytes())
            self.cubelab("compare saved.npy in.npy")

    def test_bytes_of_no_recorded_type_are_read_with_a_warning(self) -> None:
        np.save("in.npy", np.array([[60, 61]], "u1").view("V1"))
        for name in ["fp8_e4m3", "fp8_e5m2", "hif8"]:
            self.assertIn("does not record", self.cubelab(f"pack in.npy out.bin --layout nd --dtype {name}").stderr)
            self.assertEqual(list(read("out.bin")), [60, 61])


class Losses(NumpyCase):
    def setUp(self) -> None:
        super().setUp()
        self.values = self.random.uniform(1, 2, (4, 64)).astype("f4")
        np.save("w.npy", self.values)

    def test_what_is_flushed_to_zero_is_reported(self) -> None:
        self.assertEqual(self.cubelab("pack w.npy w.bin --dtype fp16").stderr, "")
        self.values[0, :5] = [0, 2e-8, -1e-9, 4e-8, -0.0]
        np.save("w.npy", self.values)
        for options, count in [("fp16", 2), ("bf16", 0), ("fp8_e4m3", 3), ("mxfp4 --scales s.bin", 3)]:
            self.assertEqual(self.json(f"pack w.npy w.bin --dtype {options}")["matrices"][0]["flushed_to_zero"], count)
        for line in ["pack w.npy w.bin --dtype fp16", "gen 4 4 64 --a w.npy --dtype fp16 --out-dir out"]:
            self.assertRegex(self.cubelab(line).stderr, "'w.npy': 2 values were flushed to zero.*fp16.*2e-08")

    def test_unpack_keeps_an_original_that_holds_more(self) -> None:
        for options, cause in [
            ("--dtype fp16", "is fp32, and would be fp16"),
            ("--dtype mxfp8 --scales s.bin", "mxfp8"),
        ]:
            np.save("w.npy", self.values)
            self.cubelab(f"pack w.npy w.bin {options}")
            line = f"unpack w.bin w.npy --shape 4x64 {options}"
            self.refused(line, cause, "--force")
            self.cubelab(line + " --force")
            self.assertFalse(np.array_equal(np.load("w.npy"), self.values))
            self.cubelab(line)

    def test_or_that_is_larger(self) -> None:
        self.values.tofile("large.bin")
        self.values[0].tofile("row.bin")
        for output, cause in [("w.npy", "4x64"), ("large.bin", "1024 bytes")]:
            self.refused(f"unpack row.bin {output} --shape 1x64 --dtype fp32 --layout nd", cause, "--force")

    def test_in_may_be_out_unless_it_is_narrowed(self) -> None:
        self.refused("pack w.npy w.npy --dtype fp16", "fp32", "--force")
        self.refused("pack w.npy w.npy --dtype mxfp8 --scales s.bin", "fp32", "--force")
        self.cubelab("pack w.npy w.npy")
        self.refused("unpack w.npy w.npy --shape 4x64 --dtype bf16 --c0 8", "fp32", "--force")
        self.cubelab("unpack w.npy w.npy --shape 4x64")
        np.testing.assert_array_equal(np.load("w.npy"), self.values)

    def test_standard_output_that_cannot_be_written(self) -> None:
        lines = ["chips", "compare w.npy w.npy", "pack w.npy w.bin", "gen 4 4 4 --out-dir out"]
        for line in [*lines, *(line + " --json" for line in lines), "--version", "--help", "pack --help"]:
            with self.subTest(line), open("/dev/full", "wb") as full:
                command = [os.environ["CUBELAB"], *line.split()]
                result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
                self.assertEqual(result.returncode, 2)
                self.assertRegex(result.stderr, "cannot write")


class Formats(NumpyCase):
    def setUp(self) -> None:
        super().setUp()
        self.values = self.random.standard_normal((32, 32)).astype("f2")
        np.save("w.npy", self.values)

    def test_other_formats_are_named(self) -> None:
        np.savez("x.npz", w=self.values)
        write("x.PT", read("x.npz"))
        for name, cause in [("x.npz", "NumPy .npz"), ("x.PT", "PyTorch")]:
            for line in [
                f"pack {name} out.bin",
                f"pack {name} out.safetensors",
                f"pack w.npy {name}",
                f"unpack {name} out.npy --dtype fp16 --shape 32x32",
                f"compare {name} w.npy",
                f"compare w.npy {name}",
                f"compare w.npy w.npy --a {name} --b w.npy",
                f"gemm --a {name} --b w.npy",
                f"gemm 8 8 8 --out {name}",
            ]:
                with self.subTest(line):
                    self.refused(line, name, cause)

    def test_also_under_another_name(self) -> None:
        np.savez("x.npz", w=self.values)
        for name, contents, cause in [
            ("model.bin", read("x.npz"), "zip archive"),
            ("x.npy", read("x.npz"), "zip archive"),
            ("w.bin", read("w.npy"), "end its name in .npy"),
        ]:
            write(name, contents)
            self.refused(f"pack {name} out.bin", cause)
            self.refused(f"compare {name} w.npy", cause)
        write("device.bin", b"PK\3\4")
        self.cubelab("pack device.bin out.bin --dtype int8 --shape 2x2")

    def test_a_safetensors_file_of_one_tensor_is_a_matrix(self) -> None:
        safetensors.numpy.save_file({"w": self.values}, "one.safetensors")
        safetensors.numpy.save_file({"v": self.values, "w": self.values}, "two.safetensors")
        self.assertEqual(self.json("compare one.safetensors w.npy")["elements"], 1024)
        self.refused("compare two.safetensors w.npy", "2 tensors")
        self.cubelab("pack one.safetensors packed.safetensors")
        self.refused("compare packed.safetensors w.npy", "unpack it first")

    def test_compare_follows_the_layout_whatever_the_shape(self) -> None:
        for want in [self.values, self.values[:16]]:
            np.save("want.npy", want)
            for layout in ["dn", "nz", "zn"]:
                for stored in [laid_out(want, layout), laid_out(want, layout).reshape(want.shape)]:
                    with self.subTest(layout=layout, shape=stored.shape):
                        np.save("got.npy", stored)
                        self.cubelab(f"compare got.npy want.npy --layout {layout}")
                        self.cubelab(f"compare want.npy got.npy --want-layout {layout}")
                self.cubelab(f"compare want.npy want.npy --layout {layout}", 1)
                laid_out(want, layout).tofile("want.bin")
                self.cubelab(f"compare want.npy want.bin --layout {layout}")


if __name__ == "__main__":
    unittest.main()
