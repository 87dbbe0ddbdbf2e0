// Images, for convolution. An image is a matrix of pixels by channels: NHWC is its ND, NCHW its DN, NC1HWC0 its NZ.
#pragma once

#include "tensor_api/route/from_l0c.h"
#include "tensor_api/route/gm_to_l1.h"

namespace AscendC::Te {

/// Unrolls an image to a row for each position of the filter, and a column for each of its taps and channels.
template <class T>
struct Img2ColParams {
    uint16_t mExtension = 0;
    uint16_t kExtension = 0;
    uint8_t padList[PAD_SIZE] = {};  // left, right, top, bottom
    uint8_t strideW = 1;
    uint8_t strideH = 1;
    uint8_t filterW = 1;
    uint8_t filterH = 1;
    uint8_t dilationFilterW = 1;
    uint8_t dilationFilterH = 1;
    bool filterSizeW = false;  // adds 256 to filterW
    bool filterSizeH = false;
    bool transpose = false;
    bool fMatrixCtrl = false;
    T padValue = {};
};

namespace Detail {

template <class Tensor>
inline constexpr bool HOLDS_IMAGE = IS_IMAGE<GetLayoutPattern<Tensor>>;

/// The mode of the height. That of the width follows it.
template <class Image>
inline constexpr size_t HEIGHT = HAS_PATTERN<Image, NHWCLayoutPtn> ? 1 : 2;

/// Whether each row of pixels follows the last without a gap.
template <class Image>
TE_INLINE bool HasWholeRows(const Image& image)
{
    constexpr size_t H = HEIGHT<Image>;
    return Times(Get<H + 1>(image.Shape()), Get<H + 1>(image.Stride())) == static_cast<int64_t>(Get<H>(image.Stride()));
}

/// The rows and the columns of pixels, and the blocks of channels.
template <size_t C0, class Image>
TE_INLINE auto ExtentsOf(const Image& image)
{
    constexpr size_t H = HEIGHT<Image>;
    const int64_t channels = Get<(HAS_PATTERN<Image, NHWCLayoutPtn> ? 3 : 1)>(image.Shape());
    struct Extents {
        int64_t height;
        int64_t width;
        int64_t blocks;
    };
    return Extents{static_cast<int64_t>(Get<H>(image.Shape())), static_cast<int64_t>(Get<H + 1>(image.Shape())),
                   HAS_PATTERN<Image, NC1HWC0LayoutPtn> ? channels : DivideUp(channels, int64_t{C0})};
}

/// One matrix, or a batch with a matrix for each row of pixels.
template <size_t C0, class Image>
TE_INLINE auto AsMatrices(const Image& image, bool asOne)
{
    constexpr size_t H = HEIGHT<Image>;
    const auto& shape = image.Shape();
    const auto& stride = image.Stride();
    ascendc_assert(Get<0>(shape) == 1, "a copy takes one image: slice the batch");
    const int64_t count = asOne ? 1 : Get<H>(shape);
    const int64_t pixels = Times(Get<H + 1>(shape), asOne ? Get<H>(shape) : 1);
    const auto batch = [&](auto pattern, const auto& matrixShape, const auto& matrixStride) {
        auto layout = MakePatternLayout<decltype(pattern), Std::Int<C0>>(MakeShape(count, matrixShape),
                                                                         MakeStride(Get<H>(stride), matrixStride));
        return TensorOf<typename Image::engineType, decltype(layout)>(image.Engine(), layout);
    };
    if constexpr (HAS_PATTERN<Image, NHWCLayoutPtn>) {
        return batch(NDLayoutPtn{}, MakeShape(pixels, Get<3>(shape)), MakeStride(Get<2>(stride), _1{}));
    } else if constexpr (HAS_PATTERN<Image, NCHWLayoutPtn>) {
        return batch(DNLayoutPtn{}, MakeShape(pixels, Get<1>(shape)), MakeStride(_1{}, Get<1>(stride)));
    } else {
        ascendc_assert(Get<4>(shape) == C0, "the image's C0 does not fit its element type: make it %d", int{C0});
        return batch(NZLayoutPtn{}, MakeShape(MakeShape(pixels, _1{}), MakeShape(Std::Int<C0>{}, Get<1>(shape))),
                     MakeStride(MakeStride(Std::Int<C0>{}, _0{}), MakeStride(_1{}, Get<1>(stride))));
    }
}

template <class Dst, class Src>
TE_INLINE void ImageToL1(const Dst& dst, const Src& src)
{
    if constexpr (!HAS_PATTERN<Dst, NC1HWC0LayoutPtn> || !HOLDS_IMAGE<Src>) {
        TE_REFUSE(Dst, "Unsupported layout pattern: an image goes to L1 as NC1HWC0, and only an image does");
    } else if constexpr (ON_2201 && HAS_PATTERN<Src, NCHWLayoutPtn>) {
        TE_REFUSE(Dst, "dav-2201 cannot read NCHW: store the image as NHWC or NC1HWC0");
    } else {
        constexpr size_t C0 = C0_ELEMENT<ValueOf<Src>>;
        const bool asOne = HasWholeRows(dst) && HasWholeRows(src) &&
                           Product(Get<3>(dst.Shape())) == Product(Get<HEIGHT<Src> + 1>(src.Shape()));
        [[maybe_unused]] const auto to = ExtentsOf<C0>(dst);
        [[maybe_unused]] const auto from = ExtentsOf<C0>(src);
        TE_EXPECT(to.height == from.height && to.width == from.width && to.blocks == from.blocks, ImagesMatch);
        GmToL1(AsMatrices<C0>(dst, asOne), AsMatrices<C0>(src, asOne));
    }
}

/// The destination of a copy from L0C, as a matrix if it is an image.
template <bool SPLITS_CHANNELS, class Dst, class Src>
TE_INLINE auto AsResult(const Dst& dst, [[maybe_unused]] const Src& src)
{
    if constexpr (HOLDS_IMAGE<Dst>) {
        ascendc_assert(HasWholeRows(dst),
                       "L0C is written to whole rows of an image: slice only its height or channels");
        [[maybe_unused]] const auto image = ExtentsOf<FRACTAL_FIXED>(dst);
        TE_EXPECT(RoundUp(image.height * image.width, FRACTAL_LINES) == RoundUp(LinesOf(src).count, FRACTAL_LINES),
                  ImagesMatch);
        constexpr bool STAYS_WIDE = sizeof(ValueOf<Dst>) == 4 && !SPLITS_CHANNELS;
        return AsMatrices<(STAYS_WIDE ? FRACTAL_FIXED : C0_ELEMENT<ValueOf<Dst>>)>(dst, true);
    } else {
        return dst;
    }
}

template <class Dst, class Src, class T>
TE_INLINE void ImageToL0A(const Dst& dst, const Src& src, const Img2ColParams<T>& window)
{
    constexpr bool SUPPORTED = IS_IN<Dst, Location::L0A> && HAS_PATTERN<Dst, NZLayoutPtn> &&
                               HAS_PATTERN<Src, NC1HWC0LayoutPtn> && Std::is_same_v<T, ValueOf<Dst>>;
    static_assert(SUPPORTED, "Img2ColParams<T> unrolls an NC1HWC0 image of T in L1 to NZ in L0A");
    const auto& shape = src.Shape();
    const LoadData3DParamsV2<T> params(window.padList, Get<2>(shape), Get<3>(shape), Get<1>(shape) * Get<4>(shape),
                                       window.kExtension, window.mExtension, 0, 0, window.strideW, window.strideH,
                                       window.filterW, window.filterH, window.dilationFilterW, window.dilationFilterH,
                                       window.transpose, false, window.padValue, window.filterSizeW, window.filterSizeH,
                                       window.fMatrixCtrl);
    const auto to = Local<Location::L0A, T>(AddressOf(dst));
    const auto from = Local<Location::L1, T>(AddressOf(src));
    if constexpr (ON_2201) {
        ascendc_assert(sizeof(T) != 4 || window.transpose || window.kExtension % FRACTAL_LINES == 0,
                       "dav-2201 pads a 32-bit K to 16 in L0A: make kExtension a multiple of 16");
        ascendc_assert(sizeof(T) != 4 || LinesOf(dst).Panels() > 1 || LinesOf(dst).count <= FRACTAL_LINES,
                       "dav-2201 pads a 32-bit K to 16 in L0A: give the destination 16 columns");
        LoadData(to, from, params);
    } else {
        SetLoadDataRepeatWithStride(LoadDataRepeatParamWithStride(0, 1, 0, LinesOf(dst).pitch / FRACTAL_BYTES));
        LoadDataWithStride(to, from, params);
    }
}

}  // namespace Detail
}  // namespace AscendC::Te
