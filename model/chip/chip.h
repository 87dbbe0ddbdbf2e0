// A chip is data. Code asks these tables what a chip has, never which chip it is.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "model/chip/enum_set.h"
#include "model/chip/hardware.h"

namespace cubelab {

/// What one architecture has and the other lacks.
enum class Feature : uint8_t {
    ZzInL0A,          // otherwise L0A is Nz
    KDirectionAlign,  // MmadParams::kDirectionAlign
    DisableGemv,      // MmadParams::disableGemv
    FillL0,           // Fill of L0A and L0B
    Load2DV2,         // LoadData2DParamsV2
    LoadWithStride,   // LoadDataWithStride
    LoadBoundary,     // SetLoadDataBoundary
    DnToNz,           // DataCopy with Dn2NzParams
    NzToDn,           // column-major Fixpipe output
    ByteCopyToL1,     // DataCopyPad from GM to L1
    FullFixpipeToL1,  // ND and 32-bit output to L1
    WideQuantModes,   // quantisation to bf16, fp32 and the 8-bit floats, and of floats to fp16
    TransposeToL0A,   // LoadDataWithTranspose into L0A
    NestedCopies,     // N-d copies and loop mode
    Sparse,           // LoadDataWithSparse and MmadWithSparse
    SmallC0,          // ND2NZ with rows of four elements
    WideFloatNz,      // ND2NZ to UB gives float fractals of 16 columns
    PixelsToUb,       // LoadImageToLocal into UB
    CompactPad,       // PaddingMode::Compact
    Bf16Bias,         // bf16 widens on its way to the bias table
    WideCopyFields,   // ND2NZ and DataCopyPad take strides of 40 bits
    QuantPreShift,    // bits 32 to 36 of a quantisation parameter
    WideVectorUnit,   // more vector operations, on bf16 and on integers of every width
    Mutex,            // Mutex::Lock and Unlock
    ScalarAtomics,    // AtomicAdd and its kin
    PairFlags,        // cross-core mode 4
    InOrderVector,    // the hardware orders vector instructions
    PipeCrossWait,    // a cross-core wait stops one pipe, not the whole core
    FullReset,        // InitSocState also resets CTRL and the scale of casts
    FlushToZero,      // Exp, Div and their kin drop subnormal numbers by default
    FusedMulAdd,      // Axpy and its kin do not round their product
    DumpOfTables,     // DumpTensor shows the bias table and the Fixpipe buffer
    BatchedSync,      // kernels whose cores all meet are expected to ask for batch mode
    SpareGmBlock,     // the runtime adds 32 bytes to each allocation
};

struct Route {
    Space from;
    Space to;
    Pipe pipe;
};

struct Architecture {
    int number;  // the value of __NPU_ARCH__
    std::string_view name;
    std::string_view defaultChip;
    std::array<int64_t, SPACE_COUNT> bufferBytes;  // per core, indexed by Space
    int64_t documentedFixpipeBytes;                // what the platform API reports; programs allocate more
    int64_t documentedUbBytes;                     // likewise
    int64_t reservedBytes;                         // of L1 and of UB, which ASC_L1_SIZE and ASC_UB_SIZE leave out
    int64_t vectorRegisterBytes;                   // 0 when the vector unit works on UB directly
    int socVersion;                                // the value of platform_ascendc::SocVersion
    std::span<const Route> routes;
    EnumSet<DType> mmadInputs;
    int hf32MantissaBits;
    int64_t biasUnitBytes;      // the unit of a copy to the bias table
    int64_t nzMatrixUnitBytes;  // the unit of Fixpipe's stride between source matrices
    EnumSet<Feature> features;

    int64_t Capacity(Space space) const { return bufferBytes[static_cast<int>(space)]; }
    bool Has(Feature feature) const { return features.Has(feature); }
    /// Null when the architecture has no such data path.
    const Route* FindRoute(Space from, Space to) const;
};

struct Chip {
    std::string_view name;
    const Architecture* arch;
    int cubeCores;
    int megahertz;
    int l2Mebibytes;
    int memoryGibibytes;
    int hbmBytesPerCycle;  // per cube core
    int l2BytesPerCycle;   // per cube core

    int VectorCores() const { return cubeCores * VECTOR_CORES_PER_CUBE; }
    /// The name that the vendor's runtime gives, such as Ascend910B3.
    std::string SocName() const { return "Ascend" + std::string(name); }
};

std::span<const Architecture> Architectures();
std::span<const Chip> Chips();
const Chip& DefaultChip();

/// Null when no architecture has that value of __NPU_ARCH__.
const Architecture* FindArchitecture(int number);

/// Takes a chip's name, with or without "Ascend", a family or an architecture, in any letter case.
/// Throws std::invalid_argument, with the valid names, for anything else.
const Chip& FindChip(std::string_view name);

}  // namespace cubelab
