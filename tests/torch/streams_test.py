"""A program that misuses streams is reported, and its mended twin is not."""

import ctypes

import pytest
import torch
import torch_npu  # noqa: F401

both_ways = pytest.mark.parametrize("mended", [False, True])


@pytest.fixture
def expect(take_findings):
    def check(mended, kind, *parts):
        findings = take_findings()
        assert [finding[:2] for finding in findings] == ([] if mended else [("error", kind)])
        assert mended or all(part in findings[0][2] for part in ("streams_test.py", *parts))

    return check


@both_ways
def test_a_side_stream_waits_for_its_input(kernels, expect, mended):
    x, y = torch.ones(64, device="npu"), torch.empty(64, device="npu")
    side = torch.npu.Stream()
    if mended:
        side.wait_stream(torch.npu.current_stream())
    with torch.npu.stream(side):
        kernels.twice(x, y, 64)
        assert y.cpu().eq(2).all()
    expect(mended, "race", "the launch of Twice reads", "on another stream")


@both_ways
def test_the_result_of_a_side_stream_is_waited_for(expect, mended):
    x = torch.ones(64).npu()
    with torch.npu.stream(torch.npu.Stream()):
        y = x + 1
        done = torch.npu.current_stream().record_event()
    while mended and not done.query():
        pass
    y.cpu()
    expect(mended, "race", "aten::add")


def test_streams_may_write_different_parts(expect):
    x, rows = torch.zeros(4, 8).npu(), torch.tensor([[0], [1]]).npu()
    for part in range(2):
        with torch.npu.stream(torch.npu.Stream()):
            x[2:, part::2] += 1
            x.index_fill_(0, rows[part], 1)
    torch.npu.synchronize()
    assert x.eq(1).all()
    expect(True, "")


@both_ways
def test_a_copy_that_does_not_block_is_waited_for(expect, mended):
    host = torch.zeros(1 << 16).pin_memory()
    host.copy_(torch.ones(1 << 16, device="npu"), non_blocking=True)
    again = host.to("npu", non_blocking=True)
    if mended:
        torch.npu.synchronize()
    assert host[5].item() == again[5].item() == 1
    expect(mended, "race", "host code reads pinned memory")


def test_a_pinned_tensor_may_be_dropped_under_its_copy(expect):
    assert torch.ones(8).pin_memory().to("npu", non_blocking=True).sum().item() == 8
    expect(True, "")


@both_ways
def test_a_tensor_of_another_stream_is_recorded_before_it_is_freed(expect, mended):
    x = torch.ones(1000).npu()
    side = torch.npu.Stream()
    with torch.npu.stream(side):
        x.sum()
    if mended:
        x.record_stream(side)
    del x
    torch.zeros(1000, device="npu")
    expect(mended, "race", "record_stream")


@both_ways
def test_the_host_does_not_read_through_data_ptr(expect, mended):
    x = torch.ones(1 << 18, device="npu") * 3
    source = x.cpu() if mended else x
    assert ctypes.c_float.from_address(source.data_ptr()).value == 3
    expect(mended, "bounds", "host code reads device memory")
