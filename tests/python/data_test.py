"""Layouts, microscaling and compare, against NumPy, ml_dtypes and safetensors."""

import json
import subprocess
from pathlib import Path
from typing import Any

import cubelab
import ml_dtypes
import numpy as np
import pytest
import safetensors.numpy
from numpy_case import laid_out, two_to_a_byte

RANDOM = np.random.default_rng(1)
WHOLE_BYTES = ["float16", "bfloat16", "float32", "int8", "int32", "float8_e4m3fn", "float8_e5m2"]
FOUR_BITS = ["int4", "float4_e2m1fn"]


def random_array(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    return RANDOM.uniform(-7, 7, shape).astype(dtype)


@pytest.mark.parametrize("dtype", WHOLE_BYTES + FOUR_BITS)
def test_nz_of_ragged_shapes(dtype: str) -> None:
    for shape in [(0, 3), (2, 3, 17, 65), *map(tuple, RANDOM.integers(1, 150, (30, 2)))]:
        matrix = random_array(shape, dtype)
        packed = cubelab.to_nz(matrix)
        if dtype in FOUR_BITS:
            assert packed.tobytes() == two_to_a_byte(laid_out(matrix.view("u1"), "nz", 64)).tobytes()
        else:
            want = laid_out(matrix, "nz")
            assert (packed.dtype, packed.shape, packed.tobytes()) == (want.dtype, want.shape, want.tobytes())
        back = cubelab.from_nz(packed, shape, dtype=matrix.dtype)
        assert (back.dtype, back.shape, back.tobytes()) == (matrix.dtype, shape, matrix.tobytes())


def test_arrays_that_are_not_contiguous() -> None:
    whole = random_array((40, 90), "f2")
    for matrix in [whole.T, whole[::-2, 3:70:3], np.broadcast_to(whole[0], (5, 90)), whole.astype(">f2")]:
        np.testing.assert_array_equal(cubelab.pack(matrix, "zn"), laid_out(matrix.astype("f2"), "zn"))


@pytest.mark.filterwarnings("ignore::cubelab.DataWarning")
@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2])
def test_converts_as_ml_dtypes_does(dtype: Any) -> None:
    values = (np.arange(-4096, 4096).reshape(64, -1) / 32 * 2.0 ** RANDOM.integers(-12, 1, (64, 1))).astype("f4")
    assert cubelab.pack(values, "nd", dtype=dtype).tobytes() == values.astype(dtype).tobytes()


@pytest.mark.parametrize(
    ("name", "dtype"), [("mxfp8", "float8_e4m3fn"), ("mxfp8_e5m2", "float8_e5m2"), ("mxfp4", "float4_e2m1fn")]
)
def test_microscaling(name: str, dtype: str) -> None:
    values = (RANDOM.standard_normal((6, 70)) * 10.0 ** RANDOM.integers(-9, 9, (6, 1))).astype("f4")
    largest = float(ml_dtypes.finfo(dtype).max)
    peaks = np.abs(np.pad(values, [(0, 0), (0, 26)])).reshape(6, 3, 32).max(axis=2)
    powers = 2.0 ** (np.floor(np.log2(peaks)) - np.floor(np.log2(largest)))
    spread = np.repeat(powers, 32, axis=1)[:, :70]
    want = np.clip(values / spread, -largest, largest).astype(dtype)
    for operand, turn in [("a", np.asarray), ("b", np.transpose)]:
        elements, scales = cubelab.quantize_mx(turn(values), name, operand=operand)
        assert (elements.dtype, elements.tobytes()) == (want.dtype, turn(want).tobytes())
        np.testing.assert_array_equal(scales.astype("f8"), turn(powers))
        restored = cubelab.dequantize_mx(elements, scales, operand=operand)
        np.testing.assert_array_equal(restored, turn(want.astype("f8") * spread))


def test_compare_explains() -> None:
    a, b = random_array((40, 256), "f2"), random_array((256, 40), "f2")
    want = a.astype("f4") @ b
    assert cubelab.compare(want.astype("f2"), want, k=256)
    assert cubelab.compare(want.T, want).cause == "transposed"
    lossy = cubelab.compare(a[:, :192].astype("f4") @ b[:192], want, a=a, b=b)
    assert not lossy
    assert "192 to 255" in repr(lossy)
    assert not cubelab.compare(want * np.nan, want * np.nan, atol=1e9)
    assert cubelab.compare(want + 0.5, want, atol=0.6).max_error == pytest.approx(0.5, abs=1e-3)


def test_compare_sees_through_a_mask() -> None:
    kept = RANDOM.random((64, 64)) < 0.1
    want = np.where(kept, random_array((64, 64), "f4"), np.float32(-1e9))
    assert cubelab.compare(np.where(kept, want + 1, want), want).mismatches == kept.sum()


@pytest.mark.parametrize("operand", ["a", "b"])
@pytest.mark.parametrize("size", [64, 96])
def test_compare_names_packing_mistakes(operand: str, size: int) -> None:
    operands = {"a": random_array((size, 64), "i1"), "b": random_array((64, size), "i1")}
    matrix = operands[operand]
    want = operands["a"].astype("i4") @ operands["b"]
    for layout, packed, words in [
        ("nd", laid_out(matrix, "dn"), "stored as dn, but read as nd"),
        ("dn", matrix, "stored as nd, but read as dn"),
        ("nz", matrix, "never packed"),
        ("zN", laid_out(matrix, "zz"), "permute(0, 2, 1, 3)"),
        ("zn", laid_out(matrix.T, "zz"), "permute(0, 2, 1, 3)"),
        ("nz", laid_out(matrix, "nz", 16), "C0 16"),
        ("nZ", laid_out(matrix, "nz"), "stored as nz, but read as zn"),
        ("zn", laid_out(matrix, "nz").T, "transpose first"),
        ("zn", laid_out(matrix, "nz").swapaxes(2, 3), "transpose first"),
    ]:
        seen = operands | {operand: cubelab.unpack(packed, matrix.shape, layout)}
        got = seen["a"].astype("i4") @ seen["b"]
        for given in [operands, operands | {operand: packed}][: 1 + (packed.ndim == 4)]:
            result = cubelab.compare(got, want, **given, **{f"layout_{operand}": layout})
            assert result.cause == "operand", (layout, words)
            assert f"{operand.upper()} was" in result.text
            assert words in result.text


@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_compare_names_them_in_ragged_batches_too(dtype: str) -> None:
    a, b = random_array((2, 30, 70), dtype), random_array((2, 70, 41), dtype)
    packed = laid_out(b, "zz")
    got, want = ((a.astype("f8") @ x).astype(dtype) for x in (cubelab.from_nz(packed, b.shape), b))
    for given in [b, packed]:
        assert "B was stored as zz, but read as nz" in cubelab.compare(got, want, a=a, b=given, layout_b="nz").text


def test_integers_are_values_unless_bits_are_asked_for() -> None:
    for code, dtype in [("i1", ml_dtypes.float8_e4m3fn), ("i2", ml_dtypes.bfloat16)]:
        values = random_array((5, 6), code)
        np.testing.assert_array_equal(cubelab.pack(values, "nd", dtype=dtype).astype("f4"), values)
        assert cubelab.to_nz(values, dtype=dtype, bits=True).tobytes() == laid_out(values, "nz").tobytes()
    with pytest.warns(cubelab.DataWarning, match="bits=True"):
        assert cubelab.pack(np.array([[3]], "u2"), "nd", dtype="bf16") == 3
    codes = cubelab.pack(random_array((5, 6), "f4"), "nd", dtype="hif8")
    np.testing.assert_array_equal(cubelab.pack(codes, "dn", dtype="hif8"), codes.T)
    elements, scales = cubelab.quantize_mx(random_array((5, 64), "f4"))
    restored = cubelab.dequantize_mx(elements.view("u1"), scales.view("u1"), dtype="e4m3")
    np.testing.assert_array_equal(restored, cubelab.dequantize_mx(elements, scales))


def test_what_is_flushed_to_zero_is_a_warning() -> None:
    with pytest.warns(cubelab.DataWarning, match="1 value was flushed to zero") as caught:
        cubelab.to_nz(np.array([[2e-8, 0, 1]]), dtype="fp16")
    assert [warning.filename for warning in caught] == [__file__]


def test_bad_input() -> None:
    matrix = np.ones((17, 32), "f2")
    for call, cause in [
        (lambda: cubelab.to_nz(matrix[0]), "two axes"),
        (lambda: cubelab.to_nz(matrix.astype("c8")), "complex64"),
        (lambda: cubelab.to_nz(matrix * 300, dtype="int8"), "does not fit int8"),
        (lambda: cubelab.to_nz(matrix, dtype="mxfp8"), "quantize_mx"),
        (lambda: cubelab.to_nz(matrix, c0=-2), "C0"),
        (lambda: cubelab.to_nz(np.full((2, 2), 17, "u1"), dtype="fp4"), "above 15"),
        (lambda: cubelab.from_nz(matrix, (17, 32)), "without the padding"),
        (lambda: cubelab.from_nz(matrix, (2**40, 2**40)), "larger than any memory"),
        (lambda: cubelab.to_nz(matrix, dtype="bf16", bits=True), "integers of 16 bits"),
        (lambda: cubelab.unpack(matrix.astype("float8_e4m3fn"), (17, 32), "nd", dtype="e5m2"), "holds fp8_e4m3"),
        (lambda: cubelab.compare(matrix, matrix, layout_b="nz"), "give those too"),
        (lambda: cubelab.quantize_mx(matrix, "fp16"), "not an MX type"),
        (lambda: cubelab.dequantize_mx(cubelab.quantize_mx(matrix)[0], np.ones((3, 3), "u1")), "17x1 scales"),
        (lambda: cubelab.compare(matrix, matrix.T), "shapes differ"),
        (lambda: cubelab.compare(matrix, matrix, a=matrix, b=matrix), "do not give"),
        (lambda: cubelab.compare(matrix, matrix, rtol=np.nan), "finite"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def test_safetensors_reads_a_packed_checkpoint(tmp_path: Path) -> None:
    tensors = {"w": random_array((17, 33), "f2"), "q": random_array((2, 5, 40), "i1"), "b": random_array((9,), "f4")}
    safetensors.numpy.save_file(tensors, tmp_path / "in.safetensors")
    command = [cubelab.PREFIX / "bin/cubelab", "pack", "in.safetensors", "out.safetensors", "--json"]
    assert len(json.loads(subprocess.check_output(command, cwd=tmp_path))["matrices"]) == 2
    for name, got in safetensors.numpy.load_file(tmp_path / "out.safetensors").items():
        np.testing.assert_array_equal(got, tensors[name] if name == "b" else laid_out(tensors[name], "nz"))


def test_torch_tensors() -> None:
    torch = pytest.importorskip("torch")
    for dtype in [torch.float16, torch.bfloat16, torch.int8, torch.float8_e4m3fn]:
        matrix = (torch.randn(64, 32, requires_grad=True) * 9).to(dtype).T
        packed = cubelab.to_nz(matrix)
        c0 = 32 // matrix.element_size()
        assert packed.dtype == dtype
        assert torch.equal(packed.float(), matrix.float().reshape(2, 16, -1, c0).permute(2, 0, 1, 3))
        assert cubelab.compare(cubelab.from_nz(packed, matrix.shape), matrix, atol=0)
    with pytest.raises(ValueError, match="on meta"):
        cubelab.to_nz(torch.ones(2, 2, device="meta"))
