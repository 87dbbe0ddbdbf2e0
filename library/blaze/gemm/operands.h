// Where the matrices of a launch are in GM.
#pragma once

#include "blaze/gemm/layout_traits.h"
#include "tiling/workspace_plan.h"

namespace Blaze::Gemm {

using Cube::GlobalAt;

/// M, N, K and the number of batches or groups.
using MatmulShape = AscendC::Te::Shape<int64_t, int64_t, int64_t, int64_t>;

/// Batch dimensions, outermost first. As in NumPy, an operand's dimension of 1 is broadcast.
struct BatchDims {
    static constexpr int COUNT = 4;
    uint32_t sizes[COUNT] = {};  // all 0: one matrix for each batch
};

inline constexpr BatchDims ONE_FOR_ALL_BATCHES = {{1, 1, 1, 1}};

/// How an operand lies in GM. By default it is dense, and has one matrix for each batch.
struct Placement {
    BatchDims batches;
    int64_t pitch = 0;        // elements from a row of an ND matrix to the next, or a column of a DN one
    int64_t batchStride = 0;  // elements
    bool listed = false;      // the address is that of a tensor list: the offset of a table, and the table of addresses
};

struct GemmOperands {
    GM_ADDR a = nullptr;
    GM_ADDR b = nullptr;
    GM_ADDR c = nullptr;
    GM_ADDR bias = nullptr;       // N elements
    GM_ADDR workspace = nullptr;  // Tiling::WorkspaceBytes
    GM_ADDR scaleA = nullptr;     // MX exponents
    GM_ADDR scaleB = nullptr;     // MX exponents, or Fixpipe's scale for each column
    float scale = 1;              // Fixpipe's scale for all of C, without scaleB
    Placement placeA, placeB, placeC;
    BatchDims biasBatches = ONE_FOR_ALL_BATCHES;
    bool biasListed = false;
};

/// The matrices of one operand, one for each batch.
struct Stack {
    GM_ADDR address = nullptr;
    Tiling::Storage storage;
    int64_t batchBytes = 0;
    BatchDims own, all;
    bool listed = false;

    /// How many matrices are stored for so many batches: fewer if the operand is broadcast.
    __aicore__ inline int64_t Count(int64_t batches) const { return batches == 0 ? 0 : Index(batches - 1) + 1; }

    __aicore__ inline int64_t Index(int64_t batch) const
    {
        if (own.sizes[0] == 0) {
            return batch;
        }
        int64_t index = 0;
        int64_t stride = 1;
        for (int dim = BatchDims::COUNT - 1; dim >= 0; --dim) {
            const int64_t size = all.sizes[0] == 0 ? INT64_MAX : all.sizes[dim];
            index += batch % size % own.sizes[dim] * stride;
            stride *= own.sizes[dim];
            batch /= size;
        }
        return index;
    }

    __aicore__ inline GM_ADDR Matrix(int64_t index) const
    {
        if (listed) {
            const auto* list = reinterpret_cast<__gm__ uint64_t*>(address);
            return reinterpret_cast<GM_ADDR>(list[list[0] / sizeof(uint64_t) + index]);
        }
        return address + index * batchBytes;
    }

    __aicore__ inline GM_ADDR ForBatch(int64_t batch) const { return Matrix(Index(batch)); }
};

/// A part of a stored matrix, as a tensor that keeps the whole matrix's strides. It must lie within one panel.
template <class T, class Pattern>
__aicore__ inline auto GmTile(GM_ADDR matrix, const Tiling::Storage& storage, int64_t row, int64_t column, int64_t rows,
                              int64_t columns)
{
    constexpr bool TRANSPOSED = TagToTrans<Pattern>::value;
    if (storage.panels > 1) {
        int64_t& inner = TRANSPOSED ? row : column;
        matrix += inner / storage.pitch * storage.lines * storage.pitch * ELEMENT_BITS<T> / 8;
        inner %= storage.pitch;
    }
    const auto frame = FrameOf<typename FormatOf<Pattern>::InGm, T>{}(TRANSPOSED ? storage.pitch : storage.lines,
                                                                      TRANSPOSED ? storage.lines : storage.pitch);
    return Te::MakeTensor(Te::MakeMemPtr<Te::Location::GM>(reinterpret_cast<__gm__ T*>(matrix)), frame)
        .Slice(Te::MakeCoord(row, column), Te::MakeShape(rows, columns));
}

}  // namespace Blaze::Gemm
