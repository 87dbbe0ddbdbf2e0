"""The verdicts of torch_npu.testing."""

import numpy as np
import pytest
import torch
from torch_npu.testing import testcase
from torch_npu.testing.common_utils import SupportedDevices, create_common_tensor

CASE = testcase.TestCase()
NAN, INF = float("nan"), float("inf")


def with_outliers(count, dtype):
    x = torch.ones(10000, dtype=dtype)
    x[:count] = 2
    return x.npu(), torch.ones(10000, dtype=dtype)


def passes(check, *arguments, **keywords):
    try:
        check(*arguments, **keywords)
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize(
    "x, y, verdict",
    [
        (*with_outliers(1, torch.float32), True),
        (*with_outliers(2, torch.float32), False),
        (*with_outliers(10, torch.float16), True),
        (*with_outliers(11, torch.float16), False),
        (*with_outliers(1, torch.bfloat16), False),
        (np.float32([1e4]), np.float32([1e4 + 0.5]), True),
        (np.float32([1e-5]), np.float32([9e-5]), True),
        (np.float32([1]), np.float32([1.001]), False),
        (np.float32([1]), np.float16([1]), False),
        (np.float32([1]), np.float32([[1]]), False),
        (np.float32([NAN]), np.float32([NAN]), True),
        (np.float32([NAN]), np.float32([0]), False),
        (np.float32([INF]), np.float32([0]), False),
        (np.int8([127]), np.int8([-128]), False),
        (np.float32([1, 2])[::-1], np.float32([2, 1]), True),
        (np.array([True]), np.array([False]), False),
        (torch.tensor([1, 2]), [1, 2], True),
        ([torch.ones(2), 3], [torch.ones(2), 4], False),
    ],
)
def test_assert_rtol_equal(x, y, verdict):
    assert passes(CASE.assertRtolEqual, x, y) == verdict


@pytest.mark.parametrize(
    "x, y, verdict",
    [
        (torch.ones(2).npu(), torch.ones(2).double() + 1e-6, True),
        (torch.ones(2).npu(), torch.ones(2) + 1e-4, False),
        (torch.ones(2), torch.ones(1, 2), False),
        (torch.tensor(3).npu(), 3, True),
        (2**60, 2**60 + 1, False),
        (np.bool_(True), torch.tensor(True), True),
        ({"a": [1.0, "b"]}, {"a": [1.000001, "b"]}, True),
        ({"a": 1}, {"b": 1}, False),
        ([1], [1, 1], False),
        (1, None, False),
    ],
)
def test_assert_equal(x, y, verdict):
    assert passes(CASE.assertEqual, x, y) == verdict
    assert passes(CASE.assertNotEqual, x, y) != verdict


def test_a_failure_shows_the_worst_element():
    with pytest.raises(AssertionError, match=r"2 of 4 elements differ; at \[1, 0\], 7.0 != 0.0 : why"):
        CASE.assertRtolEqual(torch.tensor([[0.0, 1], [7, 0]]), torch.zeros(2, 2), message="why")


def test_common_utils():
    here, there = create_common_tensor([np.float16, 29, (3, 5)], 2, 4)
    assert there.is_npu and torch.equal(there.cpu(), here) and here.min() >= 2
    skips = [hasattr(SupportedDevices([name])(lambda: 0), "__unittest_skip__") for name in ("Ascend910B", "Ascend950")]
    assert skips == [False, True]
