"""Extensions: their kernels, what the checker finds in them, and torch_npu's C++."""

import inspect

import pytest
import torch
import torch_npu
from torch.testing import assert_close


def previous_line():
    return f"extension_test.py:{inspect.currentframe().f_back.f_lineno - 1}"


@pytest.fixture
def half_written(kernels):
    """A kernel has written its first 32 elements, and missed the others."""
    y = torch.empty(64, device="npu")
    kernels.twice(torch.ones(64).npu(), y, 32)
    yield y
    y.zero_()


def test_a_kernel_and_operators_see_each_others_values(kernels, take_findings):
    x = torch.randn(2, 64)
    y = torch.empty(2, 64, device="npu")
    torch.zeros(64, out=y[0])
    kernels.twice(x.npu().exp()[1], y[1], 64)
    assert_close(y.sum(0).cpu(), 2 * x[1].exp())
    assert take_findings() == []


def test_the_devices_product_has_the_bits_of_a_kernels(kernels):
    a, b = torch.randn(2, 16, 1024, generator=torch.Generator().manual_seed(1)).half()
    c = kernels.product_of_nz(*(torch_npu.npu_format_cast(matrix.npu(), 29) for matrix in (a, b)))
    assert_close(c.cpu(), (a.double() @ b.double().T).float(), rtol=0, atol=1e-3)
    assert torch.equal(a.npu() @ b.npu().T, c.half())


def test_a_race_names_the_tests_line(kernels, take_findings):
    x = torch.ones(64).npu()
    kernels.twice(x, x, 64, waits=False)
    line = previous_line()
    [(severity, kind, text)] = take_findings()
    assert (severity, kind) == ("error", "race") and "kernels.asc:" in text and line in text


def test_bounds_are_the_tensors_and_not_its_blocks(kernels, take_findings):
    small, large = torch.ones(8).npu(), torch.ones(1024).npu()
    kernels.twice(large, small, 64)
    assert [finding[:2] for finding in take_findings()] == [("error", "bounds")]
    torch.npu.synchronize()  # the allocator's padding has kept the card from faulting
    kernels.twice(small, large, 64)
    assert [finding[:2] for finding in take_findings()][:1] == [("warning", "bounds")]
    large.zero_()


def test_an_overrun_into_the_pool_is_an_error_that_stops_nothing(kernels, take_findings):
    small = torch.arange(8.0).npu()
    kernels.twice(small, small, 1024)
    assert small.tolist() == [0, 2, 4, 6, 8, 10, 12, 14]
    assert [finding[:2] for finding in take_findings()] == [("error", "bounds")] * 2


def test_a_stopped_kernel_fails_the_next_wait(kernels, take_findings):
    large = torch.ones(1024).npu()
    kernels.twice(torch.empty(0).npu(), large, 1024)
    with pytest.raises(RuntimeError, match="Twice"):
        large.cpu()
    assert [finding[:2] for finding in take_findings()] == [("error", "bounds")]
    assert large.sum().item() == 1024


@pytest.mark.parametrize(
    "read",
    [
        lambda y: y,
        lambda y: y.half() + 1,
        lambda y: y.flip(0)[:32],
        lambda y: torch.cat([y[:8], y])[40:],
        lambda y: y[torch.tensor([0, 40])],
        lambda y: y.view(2, 32).sum(1)[1],
        lambda y: y.view(2, 32).softmax(0),
        lambda y: y.cumsum(0)[40:],
        lambda y: torch.isclose(y, torch.ones(64).npu()).all(),
        lambda y: torch.ones(8, 8).npu().addmm(torch.ones(8, 8).npu(), y.view(8, 8))[0],
        lambda y: y.view(8, 8) @ torch.ones(8, 8).npu(),
        lambda y: torch_npu.npu_format_cast(y.view(2, 32), 29),
    ],
)
def test_garbage_is_found_where_the_host_reads_it(half_written, read, take_findings):
    result = read(half_written)
    assert take_findings() == []
    result.cpu()
    line = previous_line()
    [(_, kind, text)] = take_findings()
    assert kind == "output" and line in text.splitlines()[0] and "kernels.asc" in text


@pytest.mark.parametrize(
    "read",
    [
        lambda y: y[:32],
        lambda y: y.view(2, 32)[0, ::2] + 1,
        lambda y: y.flip(0)[32:],
        lambda y: y[torch.tensor([0, 31])],
        lambda y: y.view(2, 32).sum(1)[0],
        lambda y: y.view(2, 32).softmax(1)[0],
        lambda y: (y.view(8, 8) @ torch.ones(8, 8).npu())[:4],
        lambda y: (torch.ones(8, 8).npu() @ y.view(8, 8).T)[:, :4],
        lambda y: torch.where(torch.arange(64).npu() < 32, y, 0),
        lambda y: y * (torch.arange(64).npu() < 32),
        lambda y: y.masked_fill(torch.arange(64).npu() >= 32, 2),
        lambda y: y.cumsum(0)[:32],
        lambda y: torch.eye(4, 8).npu() @ y.view(8, 8),
        lambda y: torch.exp(torch.ones(64).npu(), out=y),
        lambda y: y.normal_(),
    ],
)
def test_garbage_that_is_left_out_is_no_finding(half_written, read, take_findings):
    read(half_written).cpu()
    assert take_findings() == []


def test_a_handler_runs_and_its_failure_is_raised(host):
    x = torch.arange(4, dtype=torch.uint8).npu()
    assert host.stored_bytes(x, 4).tolist() == [0, 1, 2, 3]
    with pytest.raises(RuntimeError, match="Erf by its name"):
        host.run_by_name(x)


def test_a_failed_handler_is_named(host, take_findings):
    with pytest.raises(RuntimeError, match="StoredBytes failed with 107000"):
        host.stored_bytes(torch.ones(1).npu(), 5)
    assert [finding[:2] for finding in take_findings()] == [("error", "bounds")]


def test_a_tensor_on_the_extensions_own_memory(host):
    free = torch.npu.mem_get_info()[0]
    assert (host.count(5) * 2).tolist() == [0, 2, 4, 6, 8]
    assert torch.npu.mem_get_info()[0] >= free


def test_new_tensors_are_nz_only_if_that_is_allowed(host, monkeypatch):
    nz = torch_npu.npu_format_cast(torch.ones(16, 16).half().npu(), 29)
    assert torch_npu.get_npu_format(host.empty_like(nz)) == 2
    monkeypatch.setattr(torch.npu.config, "allow_internal_format", True)
    assert torch_npu.get_npu_format(host.empty_like(nz)) == 29


def test_the_vendors_numbers(host):
    types = [torch.float32, torch.float16, torch.int8, torch.int64, torch.bool, torch.bfloat16]
    assert [host.acl_type(torch.empty(0, dtype=dtype)) for dtype in types] == [0, 1, 2, 9, 12, 27]
    assert host.soc_version() == 223


def test_aclnns_functions_are_found_by_the_librarys_name(host):
    assert host.library_has("libopapi.so", "aclrtMalloc")
    assert host.library_has("libopapi.so", "aclCreateTensor")
    assert not host.library_has("libopapi.so", "aclnnConvolution")
