"""torch.npu: the device, its memory, streams, events and graphs."""

import time

import acl
import pytest
import torch
import torch_npu
from torch.testing import assert_close


def test_properties():
    chip = torch.npu.get_device_properties(0)
    assert (torch.npu.is_available(), torch.npu.device_count(), torch.npu.current_device()) == (True, 1, 0)
    assert (chip.name, chip.cube_core_num, chip.vector_core_num) == ("Ascend910B3", 20, 40)
    assert acl.get_soc_name() == chip.name
    assert chip.total_memory == torch.npu.mem_get_info()[1] == 64 << 30
    assert torch_npu.npu.get_soc_version() == 223


def test_memory_is_counted_with_its_padding():
    torch.npu.reset_peak_memory_stats()
    before = torch.npu.memory_allocated()
    fits, spills = (torch.empty(size, dtype=torch.uint8, device="npu") for size in (480, 481))
    assert torch.npu.memory_allocated() - before == 512 + 1024
    del fits, spills
    assert (torch.npu.memory_allocated(), torch.npu.max_memory_allocated()) == (before, before + 1536)
    torch.empty(50 << 20, dtype=torch.uint8, device="npu")
    reserved = torch.npu.memory_reserved()
    torch.npu.empty_cache()
    assert reserved - torch.npu.memory_reserved() >= 48 << 20


def test_python_and_cxx_share_the_current_stream(host):
    stream = torch.npu.Stream()
    with torch.npu.stream(stream):
        before, guarded, after = host.stream_handles()
        assert torch.npu.current_stream() == stream
    assert before == after == stream.npu_stream != guarded
    assert host.stream_handles()[0] == torch.npu.default_stream().npu_stream != stream.npu_stream


@pytest.mark.parametrize("make", [torch.npu.Event, lambda **flags: torch.Event("npu", **flags)])
def test_events_are_timed_only_on_request(make):
    start, end, untimed = make(enable_timing=True), make(enable_timing=True), make(enable_timing=False)
    start.record()
    time.sleep(0.01)
    end.record()
    untimed.record()
    torch.npu.Stream().wait_event(end)
    end.synchronize()
    assert start.elapsed_time(end) >= 10
    with pytest.raises((RuntimeError, ValueError)):
        start.elapsed_time(untimed)


def test_a_graph_replays_kernels_and_operators_on_new_values(kernels):
    x, total = torch.zeros(64, device="npu"), torch.zeros(64, device="npu")
    graph = torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        assert torch.npu.is_current_stream_capturing()
        doubled = torch.empty_like(x)
        kernels.twice(x + 1, doubled, 64)
        result = doubled.flip(0).cumsum(0)
        total += 1
        del doubled
    assert not total.any()
    for replays, values in enumerate(torch.randn(2, 64), 1):
        x.copy_(values)
        graph.replay()
        assert_close(result.cpu(), (2 * (values + 1)).flip(0).cumsum(0))
        assert total.eq(replays).all()


def test_a_graph_keeps_its_memory_until_it_is_reset():
    x = torch.ones(1 << 20, device="npu")
    free = torch.npu.mem_get_info()[0]
    graph = torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        x.copy_(x * 2 + 1)
    assert free - torch.npu.mem_get_info()[0] >= 2 * x.nbytes
    graph.reset()
    assert torch.npu.mem_get_info()[0] >= free


def test_the_host_cannot_wait_during_a_capture():
    x = torch.ones(1, device="npu")
    with pytest.raises(RuntimeError, match="being captured"), torch.npu.graph(torch.npu.NPUGraph()):
        x.item()
    with pytest.raises(RuntimeError, match="non-default stream"):
        torch.npu.NPUGraph().capture_begin()
    assert x.item() == 1
