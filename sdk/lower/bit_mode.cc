// The packed words of the bit-mode parameters. Each lists its fields from the lowest bit, with their widths
// (documented).
#include "sdk/types/bit_mode_params.h"

namespace cubelab::sdk {
namespace {

class Packer {
public:
    template <class Field>
    void operator()(const Field& field, int bits)
    {
        word_ |= (static_cast<uint64_t>(field) & ((uint64_t{1} << bits) - 1)) << used_;
        used_ += bits;
    }
    void Skip(int bits) { used_ += bits; }
    uint64_t Word() const { return word_; }

private:
    uint64_t word_ = 0;
    int used_ = 0;
};

class Unpacker {
public:
    explicit Unpacker(uint64_t word) : word_(word) {}

    template <class Field>
    void operator()(Field& field, int bits)
    {
        field = static_cast<Field>(word_ & ((uint64_t{1} << bits) - 1));
        Skip(bits);
    }
    void Skip(int bits) { word_ >>= bits; }

private:
    uint64_t word_;
};

auto VisitLoad(auto& params, int word, auto visit)
{
    if (word == 0) {
        visit(params.mStartPosition, 16);
        visit(params.kStartPosition, 16);
        visit(params.mStep, 8);
        visit(params.kStep, 8);
    } else {
        visit(params.srcStride, 16);
        visit(params.dstStride, 16);
    }
    return visit;
}

auto VisitImage(auto& params, ImageWord word, auto visit)
{
    const auto visitEach = [&](int bits, auto&... fields) { (visit(fields, bits), ...); };
    if (word == ImageWord::Extent) {
        visitEach(16, params.kExtension, params.mExtension, params.kStartPt, params.mStartPt);
    } else if (word == ImageWord::Filter) {
        visitEach(6, params.strideW, params.strideH);
        visitEach(8, params.filterW, params.filterH, params.dilationFilterW, params.dilationFilterH);
        visitEach(1, params.filterSizeW, params.filterSizeH, params.enTranspose, params.fMatrixCtrl);
        visit(params.channelSize, 16);
    } else {
        visitEach(16, params.l1H, params.l1W);
        visitEach(8, params.padList[0], params.padList[1], params.padList[2], params.padList[3]);
    }
    return visit;
}

auto VisitMmad(auto& params, auto visit)
{
    visit(params.m, 12);
    visit(params.k, 12);
    visit(params.n, 12);
    visit.Skip(19);
    visit(params.unitFlag, 2);
    visit.Skip(4);
    visit(params.disableGemv, 1);
    visit(params.cmatrixSource, 1);
    visit(params.cmatrixInitVal, 1);
    return visit;
}

}  // namespace

uint64_t WordOf(const AscendC::LoadData2DParamsV2& params, int word)
{
    return VisitLoad(params, word, Packer()).Word();
}
void SetWord(AscendC::LoadData2DParamsV2& params, int word, uint64_t bits) { VisitLoad(params, word, Unpacker(bits)); }
uint64_t WordOf(const ImageParams& params, ImageWord word) { return VisitImage(params, word, Packer()).Word(); }
void SetWord(ImageParams& params, ImageWord word, uint64_t bits) { VisitImage(params, word, Unpacker(bits)); }
uint64_t WordOf(const AscendC::MmadParams& params, int /*word*/) { return VisitMmad(params, Packer()).Word(); }
void SetWord(AscendC::MmadParams& params, int /*word*/, uint64_t bits) { VisitMmad(params, Unpacker(bits)); }

}  // namespace cubelab::sdk
