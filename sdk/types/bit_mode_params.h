// The "bit mode" parameters of dav-3510, which the card keeps packed in words to save its scalar unit some work. Here
// they keep their fields, so that a value that wraps can be reported, and are packed on request.
#pragma once

#include "sdk/types/load_params.h"
#include "sdk/types/mmad_params.h"

#if CUBELAB_3510_OR_HOST
namespace cubelab::sdk {

enum class ImageWord : uint8_t { Extent, Filter, FeatureMap };

uint64_t WordOf(const AscendC::LoadData2DParamsV2& params, int word);
void SetWord(AscendC::LoadData2DParamsV2& params, int word, uint64_t bits);
uint64_t WordOf(const ImageParams& params, ImageWord word);
void SetWord(ImageParams& params, ImageWord word, uint64_t bits);
uint64_t WordOf(const AscendC::MmadParams& params, int word);
void SetWord(AscendC::MmadParams& params, int word, uint64_t bits);

}  // namespace cubelab::sdk

#define CUBELAB_WORD(Name, word)                                                \
    void Set##Name(uint64_t bits) { cubelab::sdk::SetWord(*this, word, bits); } \
    uint64_t Get##Name() const { return cubelab::sdk::WordOf(*this, word); }

namespace AscendC {

struct Load2DBitModeParam : LoadData2DParamsV2 {
    Load2DBitModeParam(const LoadData2DParamsV2& params = {}) : LoadData2DParamsV2(params) {}

    CUBELAB_ACCESSORS(MStartPosition, mStartPosition)
    CUBELAB_ACCESSORS(KStartPosition, kStartPosition)
    CUBELAB_ACCESSORS(MStep, mStep)
    CUBELAB_ACCESSORS(KStep, kStep)
    CUBELAB_ACCESSORS(SrcStride, srcStride)
    CUBELAB_ACCESSORS(DstStride, dstStride)
    CUBELAB_ACCESSORS(IfTranspose, ifTranspose)
    CUBELAB_WORD(Config0, 0)
    CUBELAB_WORD(Config1, 1)
};

/// By default every bit is 0, the strides and the filter's size too.
struct Load3DBitModeParam : cubelab::sdk::ImageParams {
    Load3DBitModeParam() { SetConfig1(0); }
    template <class T>
    Load3DBitModeParam(const LoadData3DParamsV2<T>& params) : ImageParams(params)
    {
    }

    CUBELAB_ACCESSORS(KExtension, kExtension)
    CUBELAB_ACCESSORS(MExtension, mExtension)
    CUBELAB_ACCESSORS(KStartPt, kStartPt)
    CUBELAB_ACCESSORS(MStartPt, mStartPt)
    CUBELAB_ACCESSORS(StrideW, strideW)
    CUBELAB_ACCESSORS(StrideH, strideH)
    CUBELAB_ACCESSORS(FilterW, filterW)
    CUBELAB_ACCESSORS(FilterH, filterH)
    CUBELAB_ACCESSORS(DilationFilterW, dilationFilterW)
    CUBELAB_ACCESSORS(DilationFilterH, dilationFilterH)
    CUBELAB_ACCESSORS(FilterSizeW, filterSizeW)
    CUBELAB_ACCESSORS(FilterSizeH, filterSizeH)
    CUBELAB_ACCESSORS(Transpose, enTranspose)
    CUBELAB_ACCESSORS(FMatrixCtrl, fMatrixCtrl)
    CUBELAB_ACCESSORS(ChannelSize, channelSize)
    CUBELAB_WORD(Config0, cubelab::sdk::ImageWord::Extent)
    CUBELAB_WORD(Config1, cubelab::sdk::ImageWord::Filter)
};

struct SetFMatrixBitModeParams : cubelab::sdk::ImageParams {
    SetFMatrixBitModeParams() {}
    template <class T>
    SetFMatrixBitModeParams(const LoadData3DParamsV2<T>& params) : ImageParams(params)
    {
    }

    void SetL1H(int32_t height) { l1H = height; }
    void SetL1W(int32_t width) { l1W = width; }
    void SetPadList(const uint8_t pads[PAD_SIZE]) { __builtin_memcpy(padList, pads, PAD_SIZE); }
    CUBELAB_WORD(Config0, cubelab::sdk::ImageWord::FeatureMap)
};

/// By default every bit is 0, so that it accumulates. The word has no place for isBias.
struct MmadBitModeParams : MmadParams {
    MmadBitModeParams() { cmatrixInitVal = false; }
    MmadBitModeParams(const MmadParams& params) : MmadParams(params) { isBias = false; }

    CUBELAB_ACCESSORS(M, m)
    CUBELAB_ACCESSORS(K, k)
    CUBELAB_ACCESSORS(N, n)
    CUBELAB_ACCESSORS(UnitFlag, unitFlag)
    CUBELAB_ACCESSORS(DisableGemv, disableGemv)
    CUBELAB_ACCESSORS(CmatrixSource, cmatrixSource)
    CUBELAB_ACCESSORS(CmatrixInitVal, cmatrixInitVal)
    CUBELAB_WORD(Config0, 0)
};

}  // namespace AscendC

#undef CUBELAB_WORD
#else
namespace AscendC {

// The vendor declares these for dav-2201 too, without members.
struct Load2DBitModeParam {};
struct Load3DBitModeParam {};
struct SetFMatrixBitModeParams {};
struct MmadBitModeParams {};

}  // namespace AscendC
#endif
