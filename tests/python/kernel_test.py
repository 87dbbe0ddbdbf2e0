"""Launching a kernel of one's own."""

import multiprocessing
import os
import pickle
import signal
import struct
import threading
from pathlib import Path

import cubelab
import ml_dtypes
import numpy as np
import pytest

SOURCE = Path(__file__).with_name("kernels.asc")
LINE = struct.pack("fi", 2, 64)


@pytest.fixture(scope="module")
def affine() -> cubelab.Kernel:
    return cubelab.load_kernel(SOURCE, "ops::Affine<half>", defines={"OFFSET_SIGN": -1})


@pytest.fixture(scope="module")
def echo() -> cubelab.Kernel:
    return cubelab.load_kernel(SOURCE, "Echo", chip="950PR", defines={"OFFSET_SIGN": 1})


def test_arrays_of_any_strides(affine: cubelab.Kernel) -> None:
    x = np.arange(256, dtype="f2").reshape(64, 4).T
    whole = np.zeros((4, 128), "f2")
    affine(x, cubelab.Out(whole[:, ::2]), LINE, 3, True, blocks=4)
    np.testing.assert_array_equal(whole[:, ::2], 2 * x - 3)
    assert not whole[:, 1::2].any()


def test_in_place_with_a_structured_value(affine: cubelab.Kernel) -> None:
    x = np.ones(64, "f2")
    affine(x, x, np.array((5, 32), "f4,i4"), 0.5, True, blocks=1)
    assert list(x) == [4.5] * 32 + [1] * 32


def test_scalars_and_pointers(echo: cubelab.Kernel) -> None:
    out = np.zeros(4, "i8")
    for kind, optional in enumerate([None, out, cubelab.Workspace(100)]):
        echo(out, optional, -128, 2**64 - 1, 1.75, 0, blocks=1)
        assert list(out) == [kind, -128, 2**32 - 1, 7]


@pytest.fixture(scope="module")
def typed():
    kernel = cubelab.load_kernel(SOURCE, "Typed", chip="950PR", defines={"OFFSET_SIGN": 1, "WITH_NARROW_TYPES": 1})
    usual = dict(brain=None, rows=None, mask=None, pairs=None, lines=None, b=0, eight=0, four=0)

    def call(out=None, **given):
        out = np.zeros(3, "f4") if out is None else out
        kernel(out, *(usual | given).values(), blocks=1)
        return out

    return call


def test_a_typed_pointer_takes_only_its_own_type(typed) -> None:
    right = dict(brain=ml_dtypes.bfloat16, rows=">i4", mask=bool, pairs="u1", lines="f8")
    typed(**{name: np.zeros(4, dtype) for name, dtype in right.items()})
    for name, dtype in [
        ("out", "f8"),
        ("out", "i4"),
        ("brain", "f2"),
        ("brain", "u2"),
        ("rows", "i8"),
        ("rows", "u4"),
        ("rows", "c8"),
        ("mask", "i8"),
        ("pairs", ml_dtypes.float4_e2m1fn),
    ]:
        array = np.zeros(4, dtype)
        for argument in [array, cubelab.Out(array)]:
            with pytest.raises(TypeError, match=f"argument .* not of {array.dtype.name}"):
                typed(**{name: argument})
    shared = np.zeros(3, "f4")
    with pytest.raises(TypeError, match="argument 3 .* int32_t"):
        typed(shared, rows=shared)


def test_narrow_scalars_convert_by_value(typed) -> None:
    for value in [1.5, np.float16(1.5), np.float64(1.5), ml_dtypes.bfloat16(1.5), np.array(1.5, "f4")]:
        assert list(typed(b=value, eight=value, four=-3)) == [1.5, 1.5, -3]
    assert list(typed(b=np.uint16(257), eight=0.3, four=7)) == [256, 0.3125, 7]
    assert typed(b=-np.inf)[0] == -np.inf
    for given, error in [(dict(eight=1e3), OverflowError), (dict(four=8), OverflowError), (dict(b=b"12"), TypeError)]:
        with pytest.raises(error, match="argument"):
            typed(**given)


@pytest.mark.parametrize("work", [1, 2, 3], ids=["instructions", "stores", "arithmetic"])
def test_ctrl_c_stops_a_launch_and_the_next_one_runs(work: int) -> None:
    spin = cubelab.load_kernel(SOURCE, "Spin", defines={"OFFSET_SIGN": 1, "ASCENDC_CPU_DEBUG": 1})
    begun, begins = os.pipe()
    keyboard = threading.Thread(target=lambda: (os.read(begun, 1), os.kill(os.getpid(), signal.SIGINT)))
    out = np.zeros(256, "i8")
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    with pytest.raises(KeyboardInterrupt):
        keyboard.start()
        spin(out, work, begins, blocks=4)
    signal.signal(signal.SIGINT, usual)
    assert not out.any()
    spin(out, 0, begins, blocks=1)
    assert out[0] == 1


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_launches(typed) -> None:
    typed()
    child = multiprocessing.get_context("fork").Process(target=lambda: os._exit(int(typed(b=7)[0])), daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 7


def test_loading_keeps_no_descriptor(tmp_path: Path) -> None:
    (tmp_path / "k.asc").write_text("__global__ __cube__ void K() {}")
    before = os.listdir("/proc/self/fd")
    for _ in range(3):
        cubelab.load_kernel(tmp_path / "k.asc", "K")(blocks=1)
    assert os.listdir("/proc/self/fd") == before


def test_an_error_is_raised_with_its_line_each_time(affine: cubelab.Kernel) -> None:
    line = 1 + next(i for i, text in enumerate(SOURCE.read_text().splitlines()) if "// loads" in text)
    x, y = np.ones(64, "f2"), np.zeros(128, "f2")
    for _ in range(2):
        with pytest.raises(cubelab.KernelError, match=f"kernels.asc:{line}") as caught:
            affine(x, y, LINE, 0, True, blocks=2)
        assert [finding.kind for finding in caught.value.findings] == ["bounds"]
    assert pickle.loads(pickle.dumps(caught.value)).findings == caught.value.findings
    affine(x, y, LINE, 0, True, blocks=1)
    assert y.sum() == 128


def test_the_checker(affine: cubelab.Kernel) -> None:
    x, y = np.ones(128, "f2"), np.zeros(128, "f2")
    with pytest.raises(cubelab.KernelError, match=r"\[race\]"):
        affine(x, y, LINE, 0, False, blocks=2)
    with pytest.raises(cubelab.KernelError, match=r"\[output\]"):
        affine(x, cubelab.Out(y), LINE, 0, True, blocks=1)
    affine(x, y, LINE, 0, False, blocks=2, check=False)


def test_a_crash_does_not_end_the_process(echo: cubelab.Kernel) -> None:
    with pytest.raises(cubelab.KernelError, match="trapped"):
        echo(np.zeros(4, "i8"), None, 0, 0, 0, 1, blocks=1)


def test_bad_arguments(affine: cubelab.Kernel, echo: cubelab.Kernel) -> None:
    x, out = np.ones(64, "f2"), np.zeros(4, "i8")
    for call, error, cause in [
        (lambda: affine(x, x, blocks=1), TypeError, "takes 5 arguments"),
        (lambda: affine([1], x, LINE, 0, True, blocks=1), TypeError, "argument 1 .* not list"),
        (lambda: affine(x, x, b"123", 0, True, blocks=1), ValueError, "argument 3 .* 8 bytes"),
        (lambda: affine(x, np.broadcast_to(x, 64), LINE, 0, True, blocks=1), ValueError, "read-only"),
        (lambda: affine(x, x, LINE, 0, True, blocks=0), cubelab.KernelError, "0 blocks"),
        (lambda: echo(out, None, 128, 0, 0, 0, blocks=1), OverflowError, "argument 3"),
        (lambda: echo(out, None, 1.5, 0, 0, 0, blocks=1), TypeError, "argument 3"),
        (lambda: echo(out, cubelab.Workspace(2**50), 0, 0, 0, 0, blocks=1), ValueError, "no room"),
    ]:
        with pytest.raises(error, match=cause):
            call()


def test_bad_sources(tmp_path: Path) -> None:
    source = tmp_path / "内核 1.asc"
    with pytest.raises(FileNotFoundError):
        cubelab.load_kernel(source, "K")
    source.write_text("void K() { oops; }")
    with pytest.raises(cubelab.CompileError, match="内核 1.asc:1.*oops"):
        cubelab.load_kernel(source, "K")
    source.write_text("void K() {}")
    with pytest.raises(ValueError, match="K is not a kernel"):
        cubelab.load_kernel(source, "K")


def test_an_edited_source_is_built_again(tmp_path: Path) -> None:
    out = np.zeros(1, "i4")
    for value in [1, 2]:
        (tmp_path / "k.asc").write_text(f"static __global__ __cube__ void K(__gm__ int* out) {{ *out = {value}; }}")
        cubelab.load_kernel(tmp_path / "k.asc", "K")(out, blocks=1)
        assert out[0] == value


def test_torch_tensors(affine: cubelab.Kernel) -> None:
    torch = pytest.importorskip("torch")
    x, y = torch.arange(128, dtype=torch.float16).reshape(64, 2).T, torch.zeros(64, 2, dtype=torch.float16).T
    affine(x, cubelab.Out(y), LINE, 1, True, blocks=2)
    assert torch.equal(y, 2 * x - 1)
    assert torch.equal(cubelab.matmul(x[:, :4], y.T[:4]), (x[:, :4].float() @ y.T[:4].float()).half())
