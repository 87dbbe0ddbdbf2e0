// The copies that do not start in L0C.
#pragma once

#include "sdk/types/copy_params.h"
#include "sdk/types/nested_copy_params.h"
#include "sdk/types/shape_info.h"

namespace cubelab::sdk {

CUBELAB_LOWERING void SetCopyPadValue(const char* api, uint64_t pattern);

CUBELAB_LOWERING void SetCopyLoops(const char* api, const AscendC::LoopModeParams& params,
                                   AscendC::DataCopyMVType path);
CUBELAB_LOWERING void RefreshNdCache();
/// From now on this vector core can ask its cube core to fill L1.
CUBELAB_LOWERING void NoteMatmulServer();

/// For DataCopyPad, whose longer fields do not widen those of DataCopyParams.
CUBELAB_LOWERING AscendC::DataCopyExtParams Extended(const AscendC::DataCopyParams& params);

namespace copy {

/// A MultiCopyLoopInfo of any size.
struct Dimensions {
    int count;
    const uint64_t* fromStrides;
    const uint32_t* toStrides;
    const uint32_t* sizes;
    const uint8_t* leftPads;
    const uint8_t* rightPads;
};

CUBELAB_COPY_LOWERING void Contiguous(const char* api, const Operand& to, const Operand& from, int64_t bytes);
CUBELAB_COPY_LOWERING void Blocks(const char* api, const Operand& to, const Operand& from,
                                  const AscendC::DataCopyParams& params);
CUBELAB_COPY_LOWERING void ToNz(const char* api, const Operand& to, const Operand& from,
                                const AscendC::Nd2NzParams& params, bool columnMajor, bool smallC0 = false);
CUBELAB_COPY_LOWERING void RunsToNz(const char* api, const Operand& to, const Operand& from,
                                    const AscendC::DataCopyExtParams& runs, const AscendC::Nd2NzParams& params);
/// As Blocks, for a call that would reach L0C on older chips.
CUBELAB_COPY_LOWERING void EnhancedBlocks(const char* api, const Operand& to, const Operand& from,
                                          const AscendC::DataCopyParams& params);
CUBELAB_COPY_LOWERING void Nested(const char* api, const Operand& to, const Operand& from, const Dimensions& dimensions,
                                  const AscendC::NdDmaConfig& config, uint64_t padPattern);
CUBELAB_COPY_LOWERING void Slices(const char* api, const Operand& to, const Operand& from,
                                  const AscendC::SliceInfo* toSlice, const AscendC::SliceInfo* fromSlice,
                                  uint32_t dimensions, const AscendC::ShapeInfo& toShape,
                                  const AscendC::ShapeInfo& fromShape);
CUBELAB_COPY_LOWERING void FromNz(const char* api, const Operand& to, const Operand& from,
                                  const AscendC::Nz2NdParamsFull& params);
CUBELAB_COPY_LOWERING void PadIn(const char* api, const Operand& to, const Operand& from,
                                 const AscendC::DataCopyExtParams& params, const AscendC::DataCopyPadParams& pad,
                                 AscendC::PaddingMode mode);
CUBELAB_COPY_LOWERING void PadOut(const char* api, const Operand& to, const Operand& from,
                                  const AscendC::DataCopyExtParams& params, AscendC::PaddingMode mode);
}  // namespace copy

}  // namespace cubelab::sdk
