"""Writes small_floats.txt: what ml_dtypes and en_dtypes make of every code, and of the values around every midpoint.

Run it by hand after `pip install ml_dtypes en_dtypes`; the tests need only the file.
"""

from importlib import import_module
from pathlib import Path
from typing import Any

np = import_module("numpy")
ml_dtypes = import_module("ml_dtypes")
en_dtypes = import_module("en_dtypes")

FORMATS = {
    "fp8_e4m3fn_t": (ml_dtypes.float8_e4m3fn, 256),
    "fp8_e5m2_t": (ml_dtypes.float8_e5m2, 256),
    "hifloat8_t": (en_dtypes.hifloat8, 256),
    "fp4x2_e2m1_t": (ml_dtypes.float4_e2m1fn, 16),
    "fp4x2_e1m2_t": (en_dtypes.float4_e1m2, 16),
    "fp8_e8m0_t": (en_dtypes.float8_e8m0, 256),
}


def probes(values: Any) -> Any:
    """Each midpoint and the floats on either side of it, the one past the largest number included."""
    numbers = np.unique(np.abs(values[np.isfinite(values)])).astype(np.float64)
    gap = numbers[-1] - numbers[-2]
    midpoints = np.append((numbers[:-1] + numbers[1:]) / 2, numbers[-1] + gap * np.array([0.5, 1])).astype(np.float32)
    return np.stack([np.nextafter(midpoints, np.float32(0)), midpoints, np.nextafter(midpoints, np.float32("inf"))], 1)


def main() -> None:
    lines = [f"# By make_reference.py, from ml_dtypes {ml_dtypes.__version__} and en_dtypes {en_dtypes.__version__}"]
    for name, (dtype, count) in FORMATS.items():
        values = np.arange(count, dtype=np.uint8).view(dtype).astype(np.float32)
        lines.append(f"{name} values " + " ".join(f"{bits:x}" for bits in values.view(np.uint32)))
        inputs = probes(values).ravel()
        if name != "fp8_e8m0_t":
            inputs = np.concatenate([inputs, -inputs])
        else:  # only normal floats have an exponent field to take
            inputs = inputs[inputs >= np.finfo(np.float32).tiny]
        pairs = zip(inputs.view(np.uint32), inputs.astype(dtype).view(np.uint8), strict=True)
        lines.append(f"{name} rounded " + " ".join(f"{bits:x} {code:x}" for bits, code in pairs))
    Path(__file__).with_name("small_floats.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
