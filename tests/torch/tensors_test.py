"""Tensors on the device, against the same work on the CPU."""

import copy
import io
import threading

import numpy as np
import pytest
import torch
import torch.nn.functional as F
import torch_npu
from torch.testing import assert_close

TYPES = [torch.bool, torch.int8, torch.int64, torch.float16, torch.bfloat16, torch.float64, torch.complex64]


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(1)


@pytest.mark.parametrize("dtype", [*TYPES, torch.float8_e4m3fn, torch.uint16], ids=str)
@pytest.mark.parametrize("shape", [(), (0, 3), (5, 7)], ids=str)
def test_round_trip(dtype, shape):
    x = (torch.rand(shape) * 9).to(dtype)
    there = x.npu()
    assert (str(there.device), there.is_npu, there.dtype) == ("npu:0", True, dtype)
    assert_close(there.cpu(), x, rtol=0, atol=0)


def written_through_views(x):
    x[1:, ::2].mul_(3)
    x.T[2] = x[0, :4].clone()
    x.view(-1)[[0, 5]] += 1
    return x


def resized_by_out(x):
    out = x.new_empty(0)
    assert torch.add(x, 1, out=out) is out
    return out


def grown(x):
    return x.resize_(5, 6)[:4]


def to_a_strided_host_tensor(x):
    return torch.zeros(6, 8, dtype=torch.float64)[:, ::2].copy_(x.T).to(x.device)


@pytest.mark.parametrize(
    "work",
    [
        written_through_views,
        resized_by_out,
        grown,
        to_a_strided_host_tensor,
        lambda x: x.new_empty(0).set_(x.untyped_storage(), 3, (2, 2), (6, 1)),
        lambda x: x.sort(-1, descending=True),
        lambda x: x[x > 0],
        lambda x: x[torch.tensor([3, 0])],
        lambda x: torch.cat([x, x.half()]).cumsum(0),
        lambda x: torch.complex(x, x).conj() * 2j,
        lambda x: torch._foreach_mul([x, x[0]], torch.tensor(2.0)),
        lambda x: F.layer_norm(x.half(), [6]),
        lambda x: F.conv2d(x[None, None], x[None, None, :2, :2]),
        lambda x: F.scaled_dot_product_attention(x[None, None], x[None, None], x[None, None], is_causal=True),
    ],
)
def test_operators_fall_back(work):
    x = torch.randn(4, 6)
    results, expected = work(x.npu()), work(x)
    assert all(result.is_npu for result in ([results] if torch.is_tensor(results) else results))
    assert_close(results, expected, check_device=False)


def test_values_reach_python():
    x = torch.arange(3, device="npu")
    assert (x.tolist(), x.sum().item(), bool(x[1]), torch.equal(x, x + 1)) == ([0, 1, 2], 3, True, False)
    assert repr(x) == "tensor([0, 1, 2], device='npu:0')"


def test_a_module_trains():
    here = torch.nn.Sequential(torch.nn.Linear(5, 7), torch.nn.GELU(), torch.nn.Linear(7, 1))
    there = copy.deepcopy(here).npu()
    x = torch.randn(3, 5)
    for module, batch in (here, x), (there, x.npu()):
        optimizer = torch.optim.SGD(module.parameters(), 0.1)
        module(batch).square().sum().backward()
        optimizer.step()
    assert_close(there.state_dict(), here.state_dict(), check_device=False)


def test_saving_and_copying():
    x = torch.randn(3, 4).npu()
    file = io.BytesIO()
    torch.save(x[1:], file)
    file.seek(0)
    assert_close(torch.load(file), x[1:])
    assert_close(copy.deepcopy(x), x)


def test_pinned_memory():
    x = torch.randn(9)
    pinned = x.pin_memory()
    assert (pinned.is_pinned(), x.is_pinned()) == (True, False)
    assert_close(pinned.to("npu", non_blocking=True).cpu(), x)


def test_a_seed_repeats_the_devices_numbers():
    torch.npu.manual_seed_all(5)
    first, state, second = torch.randn(99, device="npu"), torch.npu.get_rng_state(), torch.randn(99, device="npu")
    assert not torch.equal(first, second)
    assert torch.equal(torch.randn(99, device="npu", generator=torch.Generator("npu").manual_seed(5)), first)
    torch.npu.set_rng_state(state)
    assert torch.equal(torch.randn(99, device="npu"), second)
    torch.manual_seed(5)
    assert not torch.equal(torch.randn(99), first.cpu())
    assert torch.equal(torch.randn(99, device="npu"), first)


def test_threads_share_the_device():
    sums = [None] * 4

    def work(index):
        sums[index] = sum((torch.ones(100).npu() * index).sum().item() for _ in range(50))

    threads = [threading.Thread(target=work, args=[index]) for index in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sums == [0, 5000, 10000, 15000]


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32], ids=str)
@pytest.mark.parametrize("m, n, k", [(1, 1, 1), (17, 300, 513), (260, 33, 1100)])
def test_products(dtype, m, n, k):
    # Small integers, so that any order of addition is exact.
    a, b, row, c = (torch.randint(-3, 4, shape).double() for shape in [(2, m, k), (2, k, n), (n,), (m, n)])
    for work in [
        lambda a, b, row, c: a @ b,
        lambda a, b, row, c: F.linear(a[0], b[0].T, row),
        lambda a, b, row, c: torch.baddbmm(c, a, b, beta=2, alpha=-1),
        lambda a, b, row, c: c.clone().addmm_(a[1], b[1]),
        lambda a, b, row, c: a[0] @ b[0, :, 0],
    ]:
        result = work(*(operand.to("npu", dtype) for operand in (a, b, row, c)))
        assert_close(result.cpu(), work(a, b, row, c).to(dtype), rtol=0, atol=0)


def test_hf32_rounds_the_inputs_of_a_product(monkeypatch):
    a, one = torch.full((1, 1), 1 + 2**-15).npu(), torch.ones(1, 1).npu()
    assert (a @ one).item() == 1 + 2**-15
    monkeypatch.setattr(torch.npu.matmul, "allow_hf32", True)
    assert (a @ one).item() == 1


@pytest.mark.parametrize("dtype, c0", [(np.int8, 32), (np.float16, 16), (np.int32, 16)])
@pytest.mark.parametrize("shape", [(32, 64), (3, 21, 45)], ids=str)
def test_nz_lies_in_fractals(host, dtype, c0, shape):
    x = np.random.default_rng(1).integers(1, 99, shape).astype(dtype)
    nz = torch_npu.npu_format_cast(torch.tensor(x).npu(), 29)
    *batch, rows, columns = shape
    expected = np.zeros((*batch, -(-columns // c0), -(-rows // 16), 16, c0), dtype)
    for *matrix, row, column in np.ndindex(shape):
        expected[(*matrix, column // c0, row // 16, row % 16, column % c0)] = x[(*matrix, row, column)]
    assert (torch_npu.get_npu_format(nz), nz.shape, host.storage_sizes(nz)) == (29, shape, list(expected.shape))
    assert host.stored_bytes(nz, expected.nbytes).cpu().numpy().tobytes() == expected.tobytes()
    nd = torch_npu.npu_format_cast(nz, 2)
    assert host.stored_bytes(nd, x.nbytes).cpu().numpy().tobytes() == x.tobytes()


def test_operators_see_the_values_of_nz():
    x = torch.randn(21, 45).half()
    nz = torch_npu.npu_format_cast(x.npu(), torch_npu.Format.FRACTAL_NZ)
    for tensor in nz, x:
        tensor[3:, ::2] += 1
    assert [torch_npu.get_npu_format(tensor) for tensor in (nz, nz.clone(), nz + 1)] == [29, 29, 2]
    assert_close([nz, nz.T[5], nz.clone(), nz + 1], [x, x.T[5], x, x + 1], check_device=False)


@pytest.mark.parametrize(
    "work, message",
    [
        (lambda: torch.ones(3).npu() + torch.ones(3), "on the same device"),
        (lambda: torch.ones(3).npu().dot(torch.ones(3)), "on the same device"),
        (lambda: torch.ones(3, 3).npu() @ torch.ones(3, 3), "on the same device"),
        (lambda: torch.ones(3).to("npu:1"), "no device npu:1"),
        (lambda: torch.npu.set_device(1), "no device npu:1"),
        (lambda: torch.ones(2, 3).npu() @ torch.ones(2, 3).npu(), "cannot be multiplied"),
        (lambda: torch.empty(1 << 42, device="npu"), "NPU out of memory"),
        (lambda: torch.ones(3).npu().numpy(), "npu:0"),
        (lambda: torch_npu.npu_format_cast(torch.ones(1, 2, 3, 4).npu(), 3), "no format 3"),
        (lambda: torch_npu.npu_format_cast(torch.ones(2, 2), 29), "Expected NPU tensor"),
        (lambda: torch_npu.npu_conv2d, "torch_npu.npu_conv2d is not in cubelab's"),
        (torch.autocast("npu", torch.float16)(lambda: torch.ones(2).npu() + 1), "no autocast"),
    ],
)
def test_mistakes_are_named(work, message):
    with pytest.raises((RuntimeError, TypeError, AttributeError), match=message):
        work()
