"""torch_npu's reference operators against NumPy, mostly one element or one row at a time."""

import math

import ml_dtypes
import numpy as np
import pytest
import torch
import torch_npu


class Device:
    def __init__(self, name):
        self.name = name
        self.random = np.random.default_rng(1)

    def __call__(self, array):
        if array.dtype == ml_dtypes.bfloat16:
            return torch.tensor(array.astype(np.float32)).bfloat16().to(self.name)
        return torch.tensor(array).to(self.name)

    def normal(self, *shape, dtype=np.float32):
        return self.random.standard_normal(shape).astype(dtype)

    def integers(self, *shape, limit=128, dtype=np.int8):
        return self.random.integers(-limit, limit, shape).astype(dtype)

    def scales(self, *shape):
        return self.random.uniform(0.001, 0.002, shape).astype(np.float32)

    def check(self, tensor, expected, dtype, rtol=0.0, atol=0.0):
        assert (tensor.device.type, tensor.dtype, tuple(tensor.shape)) == (self.name, dtype, np.shape(expected))
        np.testing.assert_allclose(tensor.cpu().double().numpy(), np.asarray(expected, np.float64), rtol, atol)


@pytest.fixture(params=["cpu", "npu"])
def on(request):
    return Device(request.param)


def silu(x):
    return x / (1 + np.exp(-x))


def packed_int4(values):
    words = sum((values[..., place::8].astype(np.int64) % 16) * 16**place for place in range(8))
    return words.astype(np.uint32).view(np.int32)


def cut_to_19_bits(scale):
    fraction, exponent = np.frexp(scale)
    return np.ldexp(np.trunc(fraction * 2048) / 2048, exponent).astype(np.float32)


def product(a, b):
    return a.astype(np.int64) @ b.astype(np.int64)


@pytest.mark.parametrize("axes", [(2,), (1, 2)])
def test_rms_norm(on, axes):
    x, gamma = on.normal(3, 4, 10, dtype=np.float16), on.normal(*(3, 4, 10)[axes[0] :], dtype=np.float16)
    rstd = (np.mean(x.astype(float) ** 2, axes, keepdims=True) + 0.5) ** -0.5
    y, actual = torch_npu.npu_rms_norm(on(x), on(gamma), 0.5)
    on.check(y, x * rstd * gamma, torch.float16, 2**-11, 1e-7)
    on.check(actual, rstd, torch.float32, 1e-6)
    y, _ = torch_npu.npu_gemma_rms_norm(on(x), on(gamma), 0.5)
    on.check(y, x * rstd * (1 + gamma.astype(float)), torch.float16, 2**-11, 1e-7)


def test_add_rms_norm_rounds_the_sum_and_the_normal(on):
    a, b, gamma = (on.normal(*shape, dtype=np.float16) for shape in [(3, 16), (3, 16), (16,)])
    rstd = (np.mean((a + b).astype(float) ** 2, -1, keepdims=True) + 1e-6) ** -0.5
    y, _, total = torch_npu.npu_add_rms_norm(on(a), on(b), on(gamma))
    on.check(total, a + b, torch.float16)
    on.check(y, ((a + b) * rstd).astype(np.float16) * gamma, torch.float16)


def test_swiglu(on):
    x = on.normal(4, 6, dtype=ml_dtypes.bfloat16)
    wide = x.astype(float)
    on.check(torch_npu.npu_swiglu(on(x)), silu(wide[:, :3]) * wide[:, 3:], torch.bfloat16, 2**-8)
    on.check(torch_npu.npu_swiglu(on(x), dim=0), silu(wide[:2]) * wide[2:], torch.bfloat16, 2**-8)


@pytest.mark.parametrize("mode, pairs", [("half", [(0, 2), (1, 3)]), ("interleave", [(0, 1), (2, 3)])])
def test_rotary_mul(on, mode, pairs):
    x, cos, sin = on.normal(3, 4), on.normal(1, 4), on.normal(1, 4)
    turn = np.zeros((4, 4), np.float32)
    for first, second in pairs:
        turn[first, second], turn[second, first] = 1, -1
    expected = x * cos + x @ turn * sin
    on.check(torch_npu.npu_rotary_mul(on(x), on(cos), on(sin), mode), expected, torch.float32, atol=1e-6)
    on.check(torch_npu.npu_rotary_mul(on(x), on(cos), on(sin), rotate=on(turn)), expected, torch.float32, atol=1e-6)


def test_quantize_rounds_to_even_and_saturates(on):
    x, two = on(np.float32([[1, 3, -5, 600, -600, 1e10]])), on(np.float32([2]))
    on.check(torch_npu.npu_quantize(x, two, None, torch.qint8), [[0, 2, -2, 127, -128, 127]], torch.int8)
    on.check(torch_npu.npu_quantize(x, two, None, torch.quint8), [[0, 2, 0, 255, 0, 255]], torch.uint8)
    on.check(torch_npu.npu_quantize(x, two, None, torch.int32), [[0, 2, -2, 300, -300, 2**31 - 1]], torch.int32)


def test_quantize_along_an_axis(on):
    x, scales, zeros = on.normal(2, 3, 8), on.scales(3) * 20, on.integers(3, limit=9)
    y = torch_npu.npu_quantize(on(x), on(scales), on(zeros), torch.qint8)
    on.check(y, np.rint(x / scales[:, None] + zeros[:, None]).clip(-128, 127), torch.int8)
    scales = on.scales(8) * 4000
    y = torch_npu.npu_quantize(on(x), on(scales), None, torch.quint4x2, div_mode=False)
    on.check(y, packed_int4(np.rint(x * scales).clip(-8, 7)), torch.int32)


def test_dynamic_quant(on):
    x, smooth = on.normal(5, 16, dtype=np.float16), on.normal(2, 16, dtype=np.float16)
    wide = x.astype(np.float32) * smooth[[0, 0, 1, 1, 1]]
    y, scale = torch_npu.npu_dynamic_quant(on(x), smooth_scales=on(smooth), group_index=on(np.int32([2, 5])))
    on.check(scale, abs(wide).max(1) / 127, torch.float32, 1e-6)
    on.check(y, np.rint(wide * 127.0 / abs(wide).max(1, keepdims=True)), torch.int8)
    y, scale = torch_npu.npu_dynamic_quant(
        on(np.float16([[14, -4, 3, 1, 0, 0, 0, 9], [0] * 8])), dst_type=torch.quint4x2
    )
    on.check(y, packed_int4(np.array([[7, -2, 2, 0, 0, 0, 0, 4], [0] * 8])), torch.int32)
    on.check(scale, [2, 0], torch.float32)


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize(
    "dst_type, element, top",
    [
        (torch.float8_e4m3fn, ml_dtypes.float8_e4m3fn, 8),
        (291, ml_dtypes.float8_e5m2, 15),
        (296, ml_dtypes.float4_e2m1fn, 2),
    ],
)
def test_dynamic_mx_quant(on, axis, dst_type, element, top):
    x = on.normal(6, 70, dtype=np.float16)
    greatest = float(ml_dtypes.finfo(element).max)
    codes, scales = np.zeros(x.shape, np.uint8), np.zeros((6, 2, 2))
    for row, block in np.ndindex(6, 3):
        values = x[row, 32 * block :][:32].astype(np.float32)
        exponent = int(np.floor(np.log2(abs(values).max()))) - top
        scales[row, block // 2, block % 2] = exponent + 127
        codes[row, 32 * block :][:32] = (
            (values / 2.0**exponent).clip(-greatest, greatest).astype(element).view(np.uint8)
        )
    if axis == 0:
        x, codes, scales = x.T, codes.T, scales.transpose(1, 0, 2)
    y, actual = torch_npu.npu_dynamic_mx_quant(on(x), axis=axis, dst_type=dst_type)
    on.check(actual, scales, torch.uint8)
    on.check(y.view(torch.uint8), codes[:, ::2] + 16 * codes[:, 1::2] if top == 2 else codes, torch.uint8)


def test_trans_quant_param(on):
    scale = on(np.uint32([0x3F801001, 0xBF801000, 0x3F803000]).view(np.float32))
    cut = np.array([0x3F800000, 0xBF800000, 0x3F802000]) + 2**46
    on.check(torch_npu.npu_trans_quant_param(scale), cut, torch.int64)
    on.check(torch_npu.npu_trans_quant_param(scale, round_mode=1), cut + [0x2000, 0, 0x2000], torch.int64)
    offsets = on(np.float32([2.6, -1, 999]))
    on.check(torch_npu.npu_trans_quant_param(scale, offsets), cut + np.array([3, 511, 255]) * 2**37, torch.int64)


def test_quant_matmul_is_exact_beyond_float32(on):
    a, b = np.full((2, 3, 2501), 127, np.int8), np.full((2501, 2), 127, np.int8)
    y = torch_npu.npu_quant_matmul(on(a), on(b), on(on.scales(1)), bias=on(np.int32([0, 2])), output_dtype=torch.int32)
    on.check(y, product(a, b) + [0, 2], torch.int32)


def test_quant_matmul_scales(on):
    a, b, bias = on.integers(9, 40), on.integers(40, 16), on.integers(16, limit=999, dtype=np.int32)
    scale, rows, late = on.scales(16), on.scales(9), on.normal(16)
    total = (product(a, b) + bias).astype(np.float32)
    for given in on(scale), torch_npu.npu_trans_quant_param(on(scale)):
        y = torch_npu.npu_quant_matmul(on(a), on(b), given, bias=on(bias), output_dtype=torch.float16)
        on.check(y, (total * cut_to_19_bits(scale)).astype(np.float16), torch.float16)
        y = torch_npu.npu_quant_matmul(on(a), on(b), given, bias=on(bias), offset=on(np.float32([-71])))
        on.check(y, (np.rint(total * cut_to_19_bits(scale)) - 71).clip(-128, 127), torch.int8)
    y = torch_npu.npu_quant_matmul(on(a), on(b), on(scale), bias=on(bias), output_dtype=torch.bfloat16)
    on.check(y, (total * scale).astype(ml_dtypes.bfloat16), torch.bfloat16)
    y = torch_npu.npu_quant_matmul(
        on(a), on(b), on(scale), pertoken_scale=on(rows), bias=on(late), output_dtype=torch.float16
    )
    on.check(y, (product(a, b).astype(np.float32) * scale * rows[:, None] + late).astype(np.float16), torch.float16)


def test_quant_matmul_of_int4(on):
    a, b = on.integers(3, 16, limit=8), on.integers(16, 24, limit=8)
    for right in on(packed_int4(b)), on(np.ascontiguousarray(packed_int4(b.T))).T:
        y = torch_npu.npu_quant_matmul(on(packed_int4(a)), right, on(np.float32([0.5])), output_dtype=torch.float16)
        on.check(y, product(a, b) / 2, torch.float16)


@pytest.mark.parametrize("kind, groups", [(0, [2, 2, 5]), (1, [2, 0, 3]), (2, [[0, 2], [2, 3], [1, 0]])])
def test_grouped_matmul_of_integers(on, kind, groups):
    x, weight, bias = on.integers(6, 20), on.integers(3, 20, 4), on.integers(3, 4, dtype=np.int32)
    scale, rows = on.scales(3, 4), on.scales(6) * 20
    expected = np.zeros((6, 4))
    for row, group in enumerate([0, 0, 2, 2, 2]):
        expected[row] = silu((product(x[row], weight[group]) + bias[group]) * scale[group] * rows[row])
    (y,) = torch_npu.npu_grouped_matmul(
        [on(x)],
        [on(weight)],
        bias=[on(bias)],
        scale=[on(scale)],
        per_token_scale=[on(rows)],
        group_list=on(np.array(groups)),
        group_list_type=kind,
        group_type=0,
        split_item=2,
        act_type=5,
        output_dtype=torch.float16,
    )
    on.check(y, expected, torch.float16, 2**-10)


def test_grouped_matmul_of_lists_and_along_k(on):
    x, weights, biases = on.normal(5, 6), [on.normal(6, 3), on.normal(6, 4)], [on.normal(3), on.normal(4)]
    for xs, groups in ([on(x[:2]), on(x[2:])], None), ([on(x)], [2, 5]):
        ys = torch_npu.npu_grouped_matmul(xs, [*map(on, weights)], bias=[*map(on, biases)], group_list=groups)
        on.check(ys[0], x[:2] @ weights[0] + biases[0], torch.float32, atol=1e-5)
        on.check(ys[1], x[2:] @ weights[1] + biases[1], torch.float32, atol=1e-5)
    w = weights[0]
    (y,) = torch_npu.npu_grouped_matmul([on(x)], [on(w)], group_list=on(np.array([2, 6])), group_type=2, split_item=3)
    on.check(y, [x[:, :2] @ w[:2], x[:, 2:] @ w[2:]], torch.float32, atol=1e-5)


def test_grouped_matmul_of_quantized_weights(on):
    x, weight = on.normal(3, 8, dtype=np.float16), on.integers(2, 8, 16, limit=8)
    scale, offset = on.normal(2, 2, 16, dtype=np.float16), on.normal(2, 2, 16, dtype=np.float16)
    real = ((weight + offset.repeat(4, 1)) * scale.repeat(4, 1)).astype(float)
    for given in weight, packed_int4(weight):
        (y,) = torch_npu.npu_grouped_matmul(
            [on(x)],
            [on(given)],
            antiquant_scale=[on(scale)],
            antiquant_offset=[on(offset)],
            group_list=on(np.array([1, 3])),
            group_type=0,
            split_item=2,
        )
        on.check(y, np.vstack([x[:1] @ real[0], x[1:] @ real[1]]), torch.float16, 2**-10)


def test_dequant_swiglu_quant_by_group(on):
    x, columns, rows = on.integers(4, 8, limit=9999, dtype=np.int32), on.scales(2, 8), on.scales(4) * 100
    smooth = on.normal(2, 4)
    wide = x[:3] * columns[[0, 1, 1]] * rows[:3, None]
    active = silu(wide[:, :4]) * wide[:, 4:] * smooth[[0, 1, 1]]
    y, scale = torch_npu.npu_dequant_swiglu_quant(
        on(x),
        weight_scale=on(columns),
        activation_scale=on(rows),
        quant_scale=on(smooth),
        group_index=on(np.array([1, 2])),
        activate_left=True,
        quant_mode=1,
    )
    on.check(scale[:3], abs(active).max(1) / 127, torch.float32, 1e-5)
    on.check(y[:3], np.rint(127 * active / abs(active).max(1, keepdims=True)), torch.int8)


@pytest.mark.parametrize("mode", [0, 1, 2])
def test_dequant_swiglu_quant_with_a_static_scale(on, mode):
    x = on.normal(3, 8, dtype=np.float16) * 2
    gate, value = (part.astype(float) for part in ((x[:, ::2], x[:, 1::2]) if mode == 1 else (x[:, 4:], x[:, :4])))
    clamped = silu(1.702 * np.minimum(gate, 1)) / 1.702 * (value.clip(-1, 1) + 1)
    y, _ = torch_npu.npu_dequant_swiglu_quant(
        on(x), quant_scale=on(np.float32([0.03])), quant_offset=on(np.float32([4])), swiglu_mode=mode, clamp_limit=1.0
    )
    on.check(y, np.rint((clamped if mode else silu(gate) * value) / 0.03 + 4).clip(-128, 127), torch.int8)


def test_moe_gating(on):
    x = np.log(np.float32([[1, 4, 1, 2], [2, 2, 2, 2], [5, 1, 1, 1]]))
    y, experts, rows = torch_npu.npu_moe_gating_top_k_softmax(on(x), on(np.array([False, False, True])), k=2)
    on.check(y, np.array([[4, 2], [2, 2], [5, 1]]) / 8, torch.float32, 1e-6)
    on.check(experts, [[1, 3], [0, 1], [4, 4]], torch.int32)
    on.check(rows, [[0, 3], [1, 4], [2, 5]], torch.int32)


def test_moe_permute_and_back(on):
    tokens, probs = on.normal(3, 4), on.normal(3, 2)
    permuted, places = torch_npu.npu_moe_token_permute(on(tokens), on(np.array([[2, 0], [1, 2], [0, 1]])), 5)
    on.check(permuted, tokens[[0, 2, 1, 2, 0]], torch.float32)
    on.check(places, [4, 0, 2, 5, 1, 3], torch.int32)
    kept = (probs * [[1, 1], [1, 0], [1, 1]]).sum(1, keepdims=True)
    on.check(torch_npu.npu_moe_token_unpermute(permuted, places, on(probs)), tokens * kept, torch.float32, atol=1e-6)


def test_scatter_nd_update(on):
    x, updates = on.normal(3, 4, 2), on.normal(2, 2)
    target, arguments = on(x), (on(np.int32([[2, 1], [0, 3]])), on(updates))
    copy = torch_npu.npu_scatter_nd_update(target, *arguments)
    on.check(target, x, torch.float32)
    assert torch_npu.npu_scatter_nd_update_(target, *arguments) is target
    x[2, 1], x[0, 3] = updates
    on.check(target, x, torch.float32)
    on.check(copy, x, torch.float32)


@pytest.mark.parametrize("is_nz", [False, True])
def test_scatter_to_a_paged_cache(on, is_nz):
    tokens = [on.normal(3, 2, size, dtype=np.float16) for size in (32, 16)]
    caches = [on.normal(*((2, size // 8, 4, 16) if is_nz else (2, 4, 2, size)), dtype=np.float16) for size in (32, 16)]
    tensors = [*map(on, caches)]
    mode = {} if is_nz else {"cache_mode": "Norm"}
    torch_npu.npu_scatter_pa_kv_cache(*map(on, tokens), *tensors, on(np.int32([6, -1, 0])), **mode)
    for given, cache, tensor in zip(tokens, caches, tensors, strict=True):
        if is_nz:
            cache[1, :, 2], cache[0, :, 0] = given[0].reshape(-1, 16), given[2].reshape(-1, 16)
        else:
            cache[1, 2], cache[0, 0] = given[0], given[2]
        on.check(tensor, cache, torch.float16)


@pytest.mark.parametrize("lengths", [[3, 2], [0, 3, 5]])
def test_gather_from_a_paged_cache(on, lengths):
    caches = [on.normal(4, 2, 1, size) for size in (3, 5)]
    results = [on(np.ones((6, 1, size), np.float32)) for size in (3, 5)]
    tables, offsets = on(np.int32([[3, -1], [0, 2]])), on(np.int32([0, 2]))
    torch_npu.npu_gather_pa_kv_cache(
        *map(on, caches),
        tables,
        on(np.int32(lengths)),
        *results,
        seq_offset=offsets,
        is_seq_lens_cumsum=lengths[0] == 0,
    )
    for cache, result in zip(caches, results, strict=True):
        zero = np.zeros_like(cache[0, 0])
        on.check(result, [cache[3, 0], cache[3, 1], zero, cache[2, 0], cache[2, 1], zero + 1], torch.float32)


def test_gelus(on):
    x = on.normal(50)
    on.check(torch_npu.npu_gelu(on(x)), [v * (1 + math.erf(v / 2**0.5)) / 2 for v in x], torch.float32, 1e-5, 1e-6)
    on.check(torch.ops.npu.npu_fast_gelu(on(x)), x / (1 + np.exp(-1.702 * x)), torch.float32, 1e-5)


def test_rms_norm_backward(on):
    dy, x, gamma = torch.tensor(on.normal(3, 8)), torch.tensor(on.normal(3, 8)), torch.tensor(on.normal(8))
    expected = torch.func.vjp(lambda x, gamma: torch.rms_norm(x, [8], gamma, 1e-6), x, gamma)[1](dy)
    dy, x, gamma = (tensor.to(on.name) for tensor in (dy, x, gamma))
    results = torch_npu.npu_rms_norm_backward(dy, x, gamma, torch_npu.npu_rms_norm(x, gamma)[1])
    for result, gradient in zip(results, expected, strict=True):
        on.check(result, gradient.numpy(), torch.float32, 1e-4, 1e-6)


def test_rotating_query_and_key_in_place(on):
    query, key, angles = on.normal(1, 5, 4, 8), on.normal(1, 5, 2, 8), on.normal(1, 5, 1, 4)
    tensors = on(query), on(key)
    torch_npu.npu_apply_rotary_pos_emb(*tensors, on(np.tile(np.cos(angles), 2)), on(np.tile(np.sin(angles), 2)))
    for tensor, before in zip(tensors, (query, key), strict=True):
        turned = (before[..., :4] + 1j * before[..., 4:]) * np.exp(1j * angles)
        on.check(tensor, np.concatenate([turned.real, turned.imag], -1), torch.float32, 1e-5, 1e-6)


@pytest.mark.parametrize("scales, group_size", [((1,), 0), ((16,), 0), ((3, 16), 32)])
@pytest.mark.parametrize("is_packed", [False, True])
def test_weight_quant_batchmatmul(on, scales, group_size, is_packed):
    x, bias = on.normal(3, 70, dtype=np.float16), on.normal(16, dtype=np.float16)
    scale, offset = (on.integers(*scales, limit=4, dtype=np.float16) / 4 for _ in range(2))
    codes = on.integers(70, 16, limit=8)
    weight = torch_npu.npu_convert_weight_to_int4pack(on(codes).int()) if is_packed else on(codes)
    if is_packed:
        on.check(weight, packed_int4(codes), torch.int32)
    of_row = lambda table, row: table[row // group_size] if group_size else table  # noqa: E731
    rows = [(codes[row] + of_row(offset, row).astype(float)) * of_row(scale, row) for row in range(70)]
    result = torch_npu.npu_weight_quant_batchmatmul(
        on(x), weight, on(scale), on(offset), bias=on(bias), antiquant_group_size=group_size
    )
    on.check(result, x.astype(float) @ rows + bias, torch.float16, 1e-3, 1e-4)


def test_what_is_wrong_or_not_implemented_is_named():
    x, codes = torch.ones(2, 8), torch.ones(8, 8, dtype=torch.int8)
    with pytest.raises(NotImplementedError, match="npu_quant_matmul does not implement y_scale"):
        torch_npu.npu_quant_matmul(codes, codes, x[0], y_scale=x[0])
    with pytest.raises(NotImplementedError, match="quant_mode='pertensor'"):
        torch_npu.npu_dynamic_quant(x, quant_mode="pertensor")
    with pytest.raises(NotImplementedError, match="act_type=3"):
        torch_npu.npu_grouped_matmul([x], [x.T], act_type=3)
    with pytest.raises(RuntimeError, match=r"groups end at \[1, 3\]"):
        torch_npu.npu_grouped_matmul([x], [x.T, x.T], group_list=[1, 3])
    with pytest.raises(RuntimeError, match="gamma must have the shape"):
        torch_npu.npu_rms_norm(x, torch.ones(4))
