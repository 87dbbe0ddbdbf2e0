"""How new tensors lie in memory, which is what a kernel sees of them."""

import pytest
import torch
import torch_npu
from torch.testing import assert_close

ROWS, COLUMNS = (4, 1), (1, 6)


@pytest.fixture
def transposed():
    return torch.arange(24.0).view(4, 6).T


@pytest.mark.parametrize(
    "work",
    [lambda x: x * 2, lambda x: x + x, torch.exp, torch.abs, torch.relu, lambda x: x > 3, lambda x: x.where(x > 3, -x)],
)
def test_an_operator_gives_a_contiguous_result(work, transposed):
    assert transposed.npu().stride() == COLUMNS
    result = work(transposed.npu())
    assert result.stride() == ROWS
    assert_close(result.cpu(), work(transposed))


@pytest.mark.parametrize("work", [torch.zeros_like, torch.clone, torch.Tensor.half, torch.Tensor.cpu])
@pytest.mark.parametrize(("keeps_strides", "strides"), [(False, ROWS), (True, COLUMNS)])
def test_a_copy_lies_as_the_release_has_it(work, keeps_strides, strides, transposed, monkeypatch):
    monkeypatch.setattr(torch_npu._library.options, "keeps_strides", keeps_strides)
    result = work(transposed.npu())
    assert result.stride() == strides
    assert_close(result.cpu(), work(transposed))


def test_the_release_is_chosen_by_a_variable(transposed, monkeypatch):
    monkeypatch.setattr(torch_npu._library.options, "keeps_strides", False)
    for release, strides in ("26.1.0", COLUMNS), ("7.3", ROWS):
        monkeypatch.setenv("CUBELAB_TORCH_NPU", release)
        torch_npu._release.choose()
        assert torch.empty_like(transposed.npu()).stride() == strides
    monkeypatch.setenv("CUBELAB_TORCH_NPU", "newest")
    with pytest.raises(ImportError, match="'newest', not a release"):
        torch_npu._release.choose()
