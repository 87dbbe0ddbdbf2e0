// The host's names for what a kernel says with template arguments.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace matmul_tiling {

#if !defined(CUBELAB_ARCH) && !defined(__NPU_ARCH__)
// As in the vendor's header. Tiling code sizes its workspace with sizeof(half), which is then 8.
using half = double;
#endif

inline constexpr int32_t UINT8_BYTES = 1;
inline constexpr int32_t INT8_BYTES = 1;
inline constexpr int32_t FP16_BYTES = 2;
inline constexpr int32_t FP32_BYTES = 4;
inline constexpr int32_t C0_SIZE = 16;
inline constexpr int32_t C0_BYTE_SIZE = 32;
inline constexpr int32_t BITS_PER_BYTE = 8;

// clang-format off
enum class DataType : int32_t {
    DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64, DT_UINT64,
    DT_DOUBLE, DT_BOOL, DT_BF16 = 27, DT_UNDEFINED, DT_INT4, DT_BFLOAT16 = 33, DT_HIFLOAT8, DT_FLOAT8_E4M3FN,
    DT_FLOAT8_E5M2, DT_FLOAT4_E2M1, DT_FLOAT8_E8M0, DT_FLOAT4_E1M2, DT_MAX,
};

enum class TPosition : int32_t {
    GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, SPM, TSCM, MAX, LCM = VECCALC, SHM = SPM,
};
// clang-format on

enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct SysTilingTempBufSize {
    int32_t ubSize = 0;
    int32_t l1Size = 0;
    int32_t l0cSize = 0;
};

struct PlatformInfo {
    platform_ascendc::SocVersion socVersion;
    uint64_t l1Size = 0;
    uint64_t l0CSize = 0;
    uint64_t ubSize = 0;
    uint64_t l0ASize = 0;
    uint64_t l0BSize = 0;
};

struct MatmulConfigParams {
    MatmulConfigParams(int32_t configType = 1, bool cachesUb = false, ScheduleType schedule = {},
                       MatrixTraverse order = {}, bool convertsInUb = false)
        : mmConfigType(configType),
          enableL1CacheUB(cachesUb),
          scheduleType(schedule),
          traverse(order),
          enVecND2NZ(convertsInUb)
    {
    }

    int32_t mmConfigType;
    bool enableL1CacheUB;
    ScheduleType scheduleType;
    MatrixTraverse traverse;
    bool enVecND2NZ;
};

}  // namespace matmul_tiling

namespace optiling {

/// TCubeTiling with accessors, as an operator's host code holds it.
CUBELAB_BEGIN_TILING(TCubeTiling, true)
#define CUBELAB_MATMUL_DECLARE(name) TILING_DATA_FIELD_DEF(int32_t, name);
CUBELAB_MATMUL_TILING_FIELDS(CUBELAB_MATMUL_DECLARE)
#undef CUBELAB_MATMUL_DECLARE
END_TILING_DATA_DEF;

}  // namespace optiling
