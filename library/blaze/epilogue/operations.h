// Operations for BlockEpilogueVector. Each is a plain value that holds its own parameters and is called with a Patch;
// so is a user's own.
#pragma once

#include "blaze/epilogue/patch.h"

namespace Blaze::Epilogue {

/// Adds a row-major matrix that has the shape and the batches of C.
template <class T>
struct AddMatrix {
    GM_ADDR address = nullptr;

    __aicore__ inline void operator()(const Patch& patch) const
    {
        AscendC::Add(patch.values, patch.values, patch.Fetch<T>(address, patch.offset, patch.rows), patch.Count());
    }
};

/// Adds one value to each column.
template <class T>
struct AddBias {
    GM_ADDR address = nullptr;
    int64_t batchStride = 0;  // elements

    __aicore__ inline void operator()(const Patch& patch) const
    {
        const auto& bias = patch.Fetch<T>(address, patch.batch * batchStride + patch.column, 1);
        for (uint32_t first = 0; first < patch.Count(); first += patch.pitch) {
            AscendC::Add(patch.values[first], patch.values[first], bias, patch.columns);
        }
    }
};

/// Multiplies each column by its own value: the scales of per-channel quantisation.
template <class T = float>
struct ScaleColumns {
    GM_ADDR address = nullptr;
    int64_t batchStride = 0;

    __aicore__ inline void operator()(const Patch& patch) const
    {
        const auto& scales = patch.Fetch<T>(address, patch.batch * batchStride + patch.column, 1);
        for (uint32_t first = 0; first < patch.Count(); first += patch.pitch) {
            AscendC::Mul(patch.values[first], patch.values[first], scales, patch.columns);
        }
    }
};

/// Multiplies each row by its own float: the scales of per-token quantisation.
struct ScaleRows {
    GM_ADDR address = nullptr;
    int64_t batchStride = 0;

    __aicore__ inline void operator()(const Patch& patch) const
    {
        const auto scales = Gemm::GlobalAt<float>(address)[patch.batch * batchStride + patch.row];
        for (uint32_t row = 0; row < patch.rows; ++row) {
            const auto values = patch.values[row * patch.pitch];
            AscendC::Muls(values, values, scales.GetValue(row), patch.columns);
        }
    }
};

struct Scale {
    float factor = 1;

    __aicore__ inline void operator()(const Patch& patch) const
    {
        AscendC::Muls(patch.values, patch.values, factor, patch.Count());
    }
};

struct Relu {
    __aicore__ inline void operator()(const Patch& patch) const
    {
        AscendC::Relu(patch.values, patch.values, patch.Count());
    }
};

/// AscendC::Silu cannot work in place on dav-2201.
struct Silu {
    __aicore__ inline void operator()(const Patch& patch) const
    {
        AscendC::Muls(patch.scratch, patch.values, -1.0F, patch.Count());
        Then();
        AscendC::Exp(patch.scratch, patch.scratch, patch.Count());
        Then();
        AscendC::Adds(patch.scratch, patch.scratch, 1.0F, patch.Count());
        Then();
        AscendC::Div(patch.values, patch.values, patch.scratch, patch.Count());
    }
};

/// In its tanh form.
struct Gelu {
    __aicore__ inline void operator()(const Patch& patch) const
    {
        AscendC::Gelu(patch.values, patch.values, patch.scratch.ReinterpretCast<uint8_t>(), patch.Count());
    }
};

/// Operations one after another. A chain is an operation too.
template <class... Operations>
struct Chain {
    __aicore__ inline void operator()(const Patch& /*patch*/) const {}
};

template <class First, class... Rest>
struct Chain<First, Rest...> {
    BLAZE_HOST_DEVICE Chain() : first(), rest() {}
    BLAZE_HOST_DEVICE Chain(const First& head, const Rest&... tail) : first(head), rest{tail...} {}

    __aicore__ inline void operator()(const Patch& patch) const
    {
        first(patch);
        Then();
        rest(patch);
    }

    First first;
    Chain<Rest...> rest;
};

}  // namespace Blaze::Epilogue
