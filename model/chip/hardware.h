// The parts that every Ascend chip is made of.
#pragma once

#include <cstdint>

#include "model/numeric/dtype.h"

namespace cubelab {

enum class CoreKind : uint8_t { Cube, Vector };

/// An in-order instruction queue with its execution unit.
enum class Pipe : uint8_t { S, V, M, MTE1, MTE2, MTE3, FIX };
inline constexpr int PIPE_COUNT = 7;

/// A memory. UB belongs to a vector core, the other on-chip ones to a cube core.
enum class Space : uint8_t { GM, L1, L0A, L0B, L0C, BiasTable, FixpipeBuffer, UB, L0AScales, L0BScales, L0BIndex };
inline constexpr int SPACE_COUNT = 11;

inline constexpr int64_t BLOCK_BYTES = 32;  // the unit of copies, and one row of a fractal
inline constexpr int64_t FRACTAL_ROWS = 16;
inline constexpr int64_t FRACTAL_BYTES = FRACTAL_ROWS * BLOCK_BYTES;
inline constexpr int64_t L0C_ROW_BYTES = 64;  // an L0C fractal is 16 x 16 values of 32 bits
inline constexpr int64_t L0C_FRACTAL_BYTES = FRACTAL_ROWS * L0C_ROW_BYTES;
inline constexpr int VECTOR_CORES_PER_CUBE = 2;

/// Elements in one row of a fractal.
constexpr int64_t C0(DType type) { return BLOCK_BYTES * 8 / Bits(type); }

constexpr CoreKind OwnerOf(Space space) { return space == Space::UB ? CoreKind::Vector : CoreKind::Cube; }

constexpr bool IsCubeBuffer(Space space) { return space != Space::GM && space != Space::UB; }

constexpr bool HasPipe(CoreKind kind, Pipe pipe)
{
    return kind == CoreKind::Cube ? pipe != Pipe::V : pipe != Pipe::M && pipe != Pipe::MTE1 && pipe != Pipe::FIX;
}

constexpr const char* Name(CoreKind kind) { return kind == CoreKind::Cube ? "cube" : "vector"; }

constexpr const char* Name(Pipe pipe)
{
    constexpr const char* NAMES[] = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX"};
    return NAMES[static_cast<int>(pipe)];
}

constexpr const char* Name(Space space)
{
    constexpr const char* NAMES[] = {
        "GM", "L1", "L0A", "L0B", "L0C", "the bias table", "the Fixpipe buffer", "UB", "L0A_MX", "L0B_MX", "L0B_INDEX"};
    return NAMES[static_cast<int>(space)];
}

}  // namespace cubelab
