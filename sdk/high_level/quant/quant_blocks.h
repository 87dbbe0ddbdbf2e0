// Cuts the operands of a quantisation call into blocks, in each of which the scales are a row, a column or a number.
// Not for kernels to include.
#pragma once

#include "sdk/high_level/quant/chain.h"
#include "sdk/high_level/quant/quant_arguments.h"

namespace cubelab::sdk::high_level::quant {

/// The second sources of a block.
inline constexpr int SCALE = 0;
inline constexpr int OFFSET = 1;

inline constexpr EnumSet<DType> FP8 = {DType::Fp8E4M3, DType::Fp8E5M2};
inline constexpr EnumSet<DType> FP4 = {DType::Fp4E2M1, DType::Fp4E1M2};
inline constexpr EnumSet<DType> BYTE_CODES = FP8 | EnumSet<DType>{DType::Int8, DType::HiFloat8};

/// In the order of the source. None if there is nothing to do, or the grid is wrong.
std::vector<Chain::Block> BlocksOf(const Sequence& call, const Operands& operands, const Grid& grid);

/// Checks what the forms with a policy share: the chip, the group and the length of a row.
void RequirePolicy(const Sequence& call, const Operands& operands, const Grid& grid);
void RequireAlignedRows(const Sequence& call, const Operands& operands, const Grid& grid);
/// A result that is no wider than its source may start at the same address.
void ExpectApart(const Sequence& call, const Operands& operands, int64_t count);

}  // namespace cubelab::sdk::high_level::quant
