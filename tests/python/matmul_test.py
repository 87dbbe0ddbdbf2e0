"""cubelab.matmul against NumPy."""

import threading
from concurrent.futures import ThreadPoolExecutor

import cubelab
import ml_dtypes
import numpy as np
import pytest

RANDOM = np.random.default_rng(1)


def halves(*shape: int) -> np.ndarray:
    return RANDOM.uniform(-1, 1, shape).astype("f2")


def assert_product(got: np.ndarray, a: np.ndarray, b: np.ndarray) -> None:
    want = a.astype("f8") @ b.astype("f8")
    assert (got.shape, got.dtype) == (want.shape, a.dtype)
    np.testing.assert_allclose(got, want, rtol=1e-3, atol=1e-4)


def test_shapes_and_strides() -> None:
    for a, b in [
        (halves(70, 33).T, halves(140, 9)[::2]),
        (halves(0, 5), halves(5, 3)),
        (halves(4, 0), halves(0, 3)),
        (halves(2, 1, 5, 7), halves(3, 7, 4)),
    ]:
        assert_product(cubelab.matmul(a, b, l1=(16, 16, 32), policy=["preload", "unit-flag"], verify=True), a, b)


def test_quantised_experts() -> None:
    a = RANDOM.integers(-128, 128, (20, 70)).astype("i1")
    b = RANDOM.integers(-8, 8, (3, 70, 36)).astype(ml_dtypes.int4)
    of_rows, of_columns = RANDOM.uniform(0.5, 1, 20), RANDOM.uniform(1e-3, 2e-3, (3, 36))
    got = cubelab.matmul(a, b, scale_a=of_rows, scale_b=of_columns, groups_m=[5, 0, 15], out_dtype=np.float16)
    group = np.repeat([0, 1, 2], [5, 0, 15])
    want = np.einsum("mk,mkn->mn", a.astype("f8"), b.astype("f8")[group]) * of_rows[:, None] * of_columns[group]
    np.testing.assert_allclose(got, want, rtol=1e-3, atol=1e-6)


def test_mx_operands_are_quantised_unless_they_come_with_scales() -> None:
    a, b = halves(20, 100), halves(100, 30)
    elements_a, scale_a = cubelab.quantize_mx(a, "mxfp4")
    elements_b, scale_b = cubelab.quantize_mx(b, "mxfp4", operand="b")
    want = cubelab.dequantize_mx(elements_a, scale_a) @ cubelab.dequantize_mx(elements_b, scale_b, operand="b")
    options = {"dtype": "mxfp4", "layout_b": "zn", "chip": "950PR"}
    np.testing.assert_allclose(cubelab.matmul(a, b, **options), want, atol=1e-5)
    np.testing.assert_allclose(cubelab.matmul(elements_a, b, scale_a=scale_a, **options), want, atol=1e-5)


def test_integers_are_values_unless_bits_are_asked_for() -> None:
    a, b = RANDOM.integers(-9, 9, (8, 20)).astype("i2"), halves(20, 8)
    np.testing.assert_array_equal(cubelab.matmul(a, b, dtype="fp16"), cubelab.matmul(a.astype("f2"), b))
    bits = a.astype("f2").view("i2")
    np.testing.assert_array_equal(cubelab.matmul(bits, b, dtype="fp16", bits=True), cubelab.matmul(a, b, dtype="fp16"))
    with pytest.warns(cubelab.DataWarning, match="'a': 160 values were flushed"):
        cubelab.matmul(np.full(a.shape, 1e-9), b, dtype="fp16")


def test_nan_is_not_verified() -> None:
    with pytest.raises(cubelab.WrongResult, match="every element is NaN"):
        cubelab.matmul(halves(4, 4) * np.nan, halves(4, 4), verify=True)


def test_refusals() -> None:
    a = halves(8, 8)
    for options, cause in [
        ({"dtype": "mxfp8"}, "dav-3510 does"),
        ({"l1": "16x16"}, "l1"),
        ({"tile": 3}, "no option 'tile'"),
        ({"epilogue": "add"}, "needs addend too"),
        ({"bias": halves(7)}, "bias is 1x7, where 1x8 is needed"),
    ]:
        with pytest.raises(ValueError, match=cause):
            cubelab.matmul(a, a, **options)
    with pytest.raises(ValueError, match="as many columns"):
        cubelab.matmul(a, halves(7, 8))


def test_threads_share_the_device() -> None:
    operands = [(halves(30 + i, 50), halves(50, 20)) for i in range(8)]
    with ThreadPoolExecutor(4) as pool:
        results = [pool.submit(cubelab.matmul, a, b, chip=f"910B{1 + i % 4}") for i, (a, b) in enumerate(operands)]
    for result, (a, b) in zip(results, operands, strict=True):
        assert_product(result.result(), a, b)


def test_other_threads_run_meanwhile(monkeypatch: pytest.MonkeyPatch) -> None:
    """A call that kept the GIL would allow one tick at most, as it returns."""
    native = cubelab._native.matmul
    ticks, during, stop = [0], [], threading.Event()

    def tick() -> None:
        while not stop.wait(0.001):
            ticks[0] += 1

    def counted(*arguments: object) -> object:
        before = ticks[0]
        result = native(*arguments)
        during.append(ticks[0] - before)
        return result

    monkeypatch.setattr(cubelab._native, "matmul", counted)
    threading.Thread(target=tick).start()
    try:
        cubelab.matmul(halves(1024, 1024), halves(1024, 1024))
    finally:
        stop.set()
    assert during[0] > 1


def test_a_tuned_configuration_is_predicted_and_runs() -> None:
    tuned = cubelab.tune(64, 96, 128, split_k=1, pad_a="none", pad_b="none", policy="preload")
    assert tuned.predicted_us <= cubelab.predict(64, 96, 128, policy="preload").predicted_us
    assert "17% for matmuls" in tuned.model_error
    assert cubelab.predict(64, 96, 128, **tuned.config).predicted_us == tuned.predicted_us
    assert "the model's best" in str(tuned)
    a, b = halves(64, 128), halves(128, 96)
    assert_product(cubelab.matmul(a, b, **tuned.config), a, b)
