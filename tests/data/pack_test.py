"""cubelab pack and unpack, against NumPy's pad, reshape and transpose."""

import itertools
import os
import resource
import unittest

import numpy as np
from numpy_case import FP4_VALUES, NumpyCase, from_bf16, laid_out, read, two_to_a_byte, write

LAYOUTS = ["nd", "dn", "nz", "zn", "zz", "nn"]
SHAPES = [(1, 1), (17, 33), (3, 5, 70), (300, 1100)]


def spelled(shape: tuple[int, ...]) -> str:
    return "x".join(map(str, shape))


class Layouts(NumpyCase):
    def check(self, matrix: np.ndarray, dtype: str, layout: str, want: np.ndarray) -> None:
        with self.subTest(dtype=dtype, layout=layout, shape=matrix.shape):
            np.save("in.npy", matrix)
            self.cubelab(
                f"pack in.npy out.bin --layout {layout} --dtype {dtype}" + " --bits" * (matrix.dtype.kind == "u")
            )
            self.assertTrue(read("out.bin") == want.tobytes())
            self.cubelab(f"unpack out.bin back.npy --layout {layout} --dtype {dtype} --shape {spelled(matrix.shape)}")
            back = np.load("back.npy")
            os.remove("back.npy")
            self.assertEqual(back.shape, matrix.shape)
            self.assertTrue(back.tobytes() == matrix.tobytes())

    def test_whole_bytes(self) -> None:
        types = {"int8": "i1", "fp8_e4m3": "u1", "bf16": "u2", "fp32": "f4", "int64": "i8"}
        for (dtype, code), layout, shape in itertools.product(types.items(), LAYOUTS, SHAPES):
            matrix = self.random.integers(1, 127, shape).astype(code)
            self.check(matrix, dtype, layout, laid_out(matrix, layout))

    def test_four_bits(self) -> None:
        for layout, shape in itertools.product(LAYOUTS, [(2, 2), (18, 66), (3, 6, 130), (17, 65), (2, 301, 2201)]):
            if shape[-1] % 2 == 0 or layout not in ("nd", "dn"):
                values = self.random.integers(-8, 8, shape).astype(np.int8)
                want = two_to_a_byte(laid_out(values, layout, 64))
                self.check(values, "int4", layout, want)
                self.check(values.view(np.uint8) & 15, "fp4_e2m1", layout, want)

    def test_scales_lie_in_pairs(self) -> None:
        layouts = ["zz", "nn", "scale_a_nd", "scale_a_dn", "scale_b_nd", "scale_b_dn"]
        for layout, shape in itertools.product(layouts, SHAPES):
            codes = self.random.integers(1, 255, shape).astype(np.uint8)
            self.check(codes, "e8m0", layout, laid_out(codes, layout, 2))

    def test_the_spellings_of_catlass_and_of_ascend_c(self) -> None:
        matrix = self.random.integers(-99, 99, (40, 70)).astype("i1")
        for layout, spellings in {
            "nz": ["zN", "layout::zN", "Nz", "NZ", "FRACTAL_NZ"],
            "zn": ["nZ", "Catlass::layout::nZ", "Zn", "ZN"],
            "zz": ["zZ", "Zz"],
            "nn": ["nN", "Nn"],
            "nd": ["RowMajor"],
            "dn": ["ColumnMajor"],
        }.items():
            for spelling in spellings:
                self.check(matrix, "int8", spelling, laid_out(matrix, layout))

    def test_empty_matrix(self) -> None:
        self.check(np.zeros((0, 5), np.float16), "fp16", "nz", np.zeros(0))

    def test_packed_npy_has_the_device_shape(self) -> None:
        matrix = self.random.standard_normal((2, 3, 20, 40)).astype(np.float16)
        np.save("in.npy", matrix)
        self.cubelab("pack in.npy out.npy")
        np.testing.assert_array_equal(np.load("out.npy"), laid_out(matrix, "nz"))
        self.cubelab("unpack out.npy back.bin --shape 6x20x40")
        self.assertEqual(read("back.bin"), matrix.tobytes())

    def test_headerless_input_in_place(self) -> None:
        matrix = self.random.integers(-9, 9, (20, 40)).astype(np.int32)
        matrix.tofile("权重.bin")
        report = self.json("pack 权重.bin 权重.bin --dtype torch.int32 --shape 20X40 --layout NZ --c0 16")
        self.assertEqual(read("权重.bin"), laid_out(matrix, "nz", 16).tobytes())
        self.assertEqual(report["matrices"][0]["device_shape"], [3, 2, 16, 16])


class NpyFiles(NumpyCase):
    def test_every_version_order_and_byte_order(self) -> None:
        for version, order, code, shape in itertools.product([1, 2, 3], "CF", ["<f2", ">f4"], [(5, 7), (2, 3, 4, 5)]):
            matrix = self.random.standard_normal(shape).astype(code, order=order)
            with open("in.npy", "wb") as file:
                np.lib.format.write_array(file, matrix, (version, 0))
            self.cubelab("pack in.npy out.bin --layout nd")
            self.assertEqual(read("out.bin"), matrix.astype(code[1:]).tobytes())

    def test_conversion_rounds_once(self) -> None:
        values = np.array([[1 + 2**-11 + 2**-40, 1 + 2**-11, 1 + 2**-8 + 2**-40, -np.inf, 3e-8]])
        np.save("in.npy", values)
        self.cubelab("pack in.npy out.bin --layout nd --dtype np.float16")
        self.assertEqual(read("out.bin"), values.astype(np.float16).tobytes())
        self.cubelab("pack in.npy out.bin --layout nd --dtype bfloat16")
        self.assertEqual(list(from_bf16(np.fromfile("out.bin", np.uint16))[:4]), [1, 1, 1 + 2**-7, -np.inf])


class Microscaling(NumpyCase):
    def test_quantises_as_the_specification_says(self) -> None:
        values = self.random.standard_normal((5, 70)).astype(np.float32) * 2.0 ** np.arange(-20, 30, 10)[:, None]
        groups = np.pad(values, [(0, 0), (0, 26)]).reshape(5, 3, 32)
        exponents = np.floor(np.log2(np.abs(groups).max(axis=2))) - 2
        scaled = (groups / 2 ** exponents[..., None]).reshape(5, -1)[:, :70]
        codes = np.abs(np.abs(scaled)[..., None] - FP4_VALUES[:8]).argmin(axis=2) + 8 * (scaled < 0)
        scales = (exponents + 127).astype(np.uint8)
        restored = FP4_VALUES[codes] * np.repeat(2**exponents, 32, axis=1)[:, :70]
        for how, turn, layout in [("a --layout nz", np.asarray, "scale_a_nd"), ("b --layout zn", np.transpose, "nn")]:
            options = f"--dtype mxfp4 --scales s.bin --operand {how}" + (" --scale-layout nn" * (layout == "nn"))
            np.save("in.npy", turn(values))
            self.cubelab(f"pack in.npy out.bin {options}")
            self.assertEqual(read("out.bin"), two_to_a_byte(laid_out(codes, "nz", 64)).tobytes())
            self.assertEqual(read("s.bin"), laid_out(turn(scales), layout, 2).tobytes())
            self.cubelab(f"unpack out.bin back.npy {options} --shape {spelled(turn(values).shape)}")
            np.testing.assert_array_equal(np.load("back.npy"), turn(restored))
            os.remove("back.npy")

    def test_groups_of_zeros_and_of_nan(self) -> None:
        np.save("in.npy", np.repeat([[0, np.nan, np.inf, 511]], 32, axis=1))
        self.cubelab("pack in.npy out.bin --dtype mxfp8 --scales s.bin --layout nd")
        self.assertEqual(list(read("s.bin")), [0, 255, 255, 127])
        self.assertEqual(read("out.bin")[-1], 0x7E)

    def test_too_few_scales(self) -> None:
        for k, found, needed in [(33, 1, 2), (4304, 134, 136), (352, 11, 12)]:
            write("x.bin", bytes(4 * k))
            write("s.bin", bytes(4 * found))
            line = f"unpack x.bin y.npy --layout nd --dtype mxfp8 --shape 4x{k} --scales s.bin"
            self.refused(line, f"needs {needed} scales and has {found}")


class BadInput(NumpyCase):
    def setUp(self) -> None:
        super().setUp()
        np.save("in.npy", np.ones((17, 32), np.float16))
        write("out.bin", b"precious")

    def test_size_that_does_not_fit(self) -> None:
        write("x.bin", bytes(17 * 32 * 2))
        self.refused("unpack x.bin out.bin --dtype fp16 --shape 17x32", "1088", "2048", "32x32", "without the padding")
        self.refused("pack x.bin x.bin --dtype fp32 --shape 17x32", "elements of 16 bits")
        write("x.bin", bytes(32 * 48))
        self.refused("unpack x.bin out.bin --dtype int8 --shape 17x40", "C0 16; int8 needs 32")
        self.refused("unpack x.bin out.bin --dtype int8 --shape 9999999999x9999999999", "larger than any memory")

    def test_damaged_npy(self) -> None:
        whole = read("in.npy")
        for damaged, cause in [
            (whole[:-1], "truncated"),
            (whole[:20], "truncated"),
            (b"", "is empty"),
            (b"1,2\n3,4\n5,6\n", "not a .npy file"),
            (whole.replace(b"(17, 32), }" + b" " * 10, b"(1700000, 3200000), }"), "truncated"),
            (whole.replace(b"<f2", b"<c8"), "'<c8'"),
        ]:
            write("bad.npy", damaged)
            self.refused("pack bad.npy out.bin", "bad.npy", cause)

    def test_bad_options(self) -> None:
        self.refused("pack in.npy out.bin --dtype fp17", "--dtype", "fp17")
        self.refused("pack in.npy out.bin --layout nx", "--layout", "nx")
        self.refused("pack in.npy out.bin --shape 17x-32", "--shape")
        self.refused("pack in.npy out.bin --shape 32x17", "17x32")
        self.refused("pack in.npy out.bin --dtype mxfp8", "--scales")
        self.refused("pack in.npy out.bin --dtype mxfp8 --scales ./in.npy", "named twice")
        self.refused("pack in.npy out.bin --dtype fp4 --layout dn", "middle of a byte")
        self.refused("pack out.bin x.bin", "--dtype")
        self.refused("unpack out.bin x.bin --dtype int8", "--shape")
        self.refused("pack absent.npy out.bin", "absent.npy", "No such file")

    def test_value_that_does_not_fit(self) -> None:
        for value, dtype in [(1e5, "fp16"), (128, "int8"), (0.5, "int32"), (8, "int4"), (465, "fp8_e4m3")]:
            np.save("in.npy", np.array([[1.0, value]]))
            self.refused(f"pack in.npy out.bin --dtype {dtype}", f"does not fit {dtype}")

    def test_output_that_cannot_be_written(self) -> None:
        self.refused("pack in.npy /dev/full", "No space left")
        self.refused("pack in.npy absent/out.bin", "absent/out.bin")
        self.refused("pack in.npy .", "directory")
        limited = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))}
        self.refused("pack in.npy in.npy", "too large", **limited)

    def test_output_through_a_link_keeps_the_link(self) -> None:
        os.symlink("out.bin", "link.bin")
        self.cubelab("pack in.npy link.bin")
        self.assertTrue(os.path.islink("link.bin"))
        self.assertEqual(len(read("out.bin")), 2048)


if __name__ == "__main__":
    unittest.main()
