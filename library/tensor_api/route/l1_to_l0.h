// From L1 to L0A and L0B, where a fractal is 16 lines of A's M or B's N, each C0 deep along K.
//
// A source whose lines run along K is moved fractal by fractal. Any other is transposed in squares, which are two
// fractals for 8-bit and 32-bit types and four for 4-bit types. Such a load reads and writes whole squares.
#pragma once

#include "tensor_api/route/lines.h"

namespace AscendC::Te::Detail {

/// A load, in fractals of its destination. Its steps count fractals too.
struct FractalLoad {
    uint64_t to;
    uint64_t from;
    int64_t rows;  // along M or N
    int64_t depth;
    int64_t toRowStep;
    int64_t toDepthStep;
    int64_t fromPanelStep;
};

/// The side of a square, in fractals of the destination.
template <class T>
inline constexpr int64_t SQUARE_ROWS = BITS<T> < 16 ? 16 / BITS<T> : 1;
template <class T>
inline constexpr int64_t SQUARE_DEPTH = BITS<T> == 32 ? 2 : 1;

/// One direction of a grid of fractals or squares.
struct Sweep {
    int64_t count;
    int64_t fromStep;
    int64_t toStep;
};

/// dav-2201 repeats along one direction only, so a loop takes the other.
template <class Place, class T, bool TRANSPOSES>
TE_INLINE void LoadByRepeats(const FractalLoad& load)
{
    constexpr int64_t PARTS = TRANSPOSES ? SQUARE_ROWS<T> : 1;
    const Sweep rows = {DivideUp(load.rows, PARTS), TRANSPOSES ? load.fromPanelStep : 1, PARTS * load.toRowStep};
    const Sweep depth = {load.depth, TRANSPOSES ? PARTS : load.fromPanelStep, load.toDepthStep};
    const bool repeatsRows = rows.count >= depth.count && rows.fromStep % PARTS == 0;
    Sweep inner = repeatsRows ? rows : depth;
    Sweep outer = repeatsRows ? depth : rows;
    if (outer.fromStep == inner.count * inner.fromStep && outer.toStep == inner.count * inner.toStep) {
        inner.count *= outer.count;
        outer.count = 1;
    }
    for (int64_t index = 0; index < outer.count; ++index) {
        const auto to = Local<Place, T>(load.to + index * outer.toStep * FRACTAL_BYTES);
        const auto from = Local<Location::L1, T>(load.from + index * outer.fromStep * FRACTAL_BYTES);
        if constexpr (PARTS == 1) {
            LoadData(to, from, LoadData2DParams(0, inner.count, inner.fromStep, 0, inner.toStep - 1, TRANSPOSES, 0));
        } else {
            LoadDataWithTranspose(to, from,
                                  LoadData2dTransposeParams(0, inner.count, inner.fromStep / PARTS, inner.toStep - 1,
                                                            load.toRowStep - 1));
        }
    }
}

/// dav-2201 pads a 32-bit K to 16 in L0A, as a transposing load leaves it, and Mmad is told so. One column of fractals
/// is never padded: that is how GEMV's row is loaded, which the cube reads as consecutive elements.
template <class T>
TE_INLINE bool PadsDepth(const Lines& a)
{
    return BITS<T> == 32 && a.Panels() > 1;
}

/// On dav-2201 only the image load gathers the two halves of a 32-bit square. It packs its output.
template <class Place, class T>
TE_INLINE void TransposeAsImage(const FractalLoad& load)
{
    constexpr int64_t C0 = C0_ELEMENT<T>;
    constexpr bool TO_A = Std::is_same_v<Place, Location::L0A>;
    ascendc_assert(TO_A || load.toDepthStep == load.rows,
                   "dav-2201 transposes 32-bit values into a whole L0B tensor only: give it the source's extents");
    LoadData3DParamsV2<T> params;
    params.l1H = 1;
    params.l1W = load.fromPanelStep * FRACTAL_LINES;
    // Without padding, the second half of a square falls on the next rows. So those are loaded after it.
    const int64_t together = TO_A && load.toRowStep == 1 ? 1 : load.rows;
    params.channelSize = params.kExtension = together * FRACTAL_LINES;
    params.mExtension = RoundUp(load.depth * C0, FRACTAL_LINES);
    params.enTranspose = TO_A;
    for (int64_t row = 0; row < load.rows; row += together) {
        if (row > 0) {
            PipeBarrier<PIPE_MTE1>();
        }
        LoadData(Local<Place, T>(load.to + row * FRACTAL_BYTES),
                 Local<Location::L1, T>(load.from + row * SQUARE_DEPTH<T> * load.fromPanelStep * FRACTAL_BYTES),
                 params);
    }
}

template <class Place, class T, bool TRANSPOSES>
TE_INLINE void IssueLoad(const FractalLoad& load)
{
    if constexpr (!ON_2201) {
        constexpr int64_t TALL = SQUARE_ROWS<T>;
        constexpr int64_t WIDE = SQUARE_DEPTH<T>;
        const int64_t down = TRANSPOSES ? DivideUp(load.depth, WIDE) * TALL : load.rows;
        const int64_t across = TRANSPOSES ? DivideUp(load.rows, TALL) * WIDE : load.depth;
        LoadData(Local<Place, T>(load.to), Local<Location::L1, T>(load.from),
                 LoadData2DParamsV2(0, 0, down, across, load.fromPanelStep, load.toDepthStep, TRANSPOSES, 0));
    } else if constexpr (TRANSPOSES && BITS<T> == 32) {
        TransposeAsImage<Place, T>(load);
    } else {
        LoadByRepeats<Place, T, TRANSPOSES>(load);
    }
}

/// When the rows end inside a square, its surplus falls on the next depth. So each depth is loaded after the last.
template <class Place, class T, bool TRANSPOSES>
TE_INLINE void LoadFractals(FractalLoad load)
{
    constexpr int64_t PARTS = TRANSPOSES ? SQUARE_ROWS<T> : 1;
    const int64_t depth = load.depth;
    const bool spills = PARTS > 1 && load.toRowStep == 1 && RoundUp(load.rows, PARTS) > load.toDepthStep;
    load.depth = spills ? 1 : depth;
    for (int64_t done = 0; done < depth; done += load.depth) {
        if (done > 0) {
            PipeBarrier<PIPE_MTE1>();
        }
        IssueLoad<Place, T, TRANSPOSES>(load);
        load.to += load.toDepthStep * FRACTAL_BYTES;
        load.from += PARTS * FRACTAL_BYTES;
    }
}

template <class Place, class T, bool TRANSPOSES>
TE_INLINE void LoadOperand(const Lines& to, const Lines& from)
{
    constexpr int64_t C0 = 8 * BLOCK_BYTES / BITS<T>;
    const int64_t rows = Least(to.count, TRANSPOSES ? from.Panels() * C0 : from.count);
    const int64_t depth = Least(to.Panels(), TRANSPOSES ? DivideUp(from.count, C0) : from.Panels());
    FractalLoad load = {
        0, 0, DivideUp(rows, FRACTAL_LINES), depth, 1, to.pitch / FRACTAL_BYTES, from.pitch / FRACTAL_BYTES};
    TE_EXPECT(to.matrices == from.matrices, BatchesMatch);
    const int64_t matrices = rows > 0 ? Least(to.matrices, from.matrices) : 0;
    if constexpr (ON_2201 && Std::is_same_v<Place, Location::L0A>) {
        // The cube reads Zz here.
        load.toRowStep = PadsDepth<T>(to) ? RoundUp(depth, SQUARE_DEPTH<T>) : depth;
        load.toDepthStep = 1;
        ascendc_assert(matrices <= 1 || load.rows * load.toRowStep * FRACTAL_BYTES <= to.matrixPitch,
                       "dav-2201 pads a 32-bit K to 16 in L0A: round K up in the layout of the batch");
    }
    for (int64_t matrix = 0; matrix < matrices; ++matrix) {
        if (TRANSPOSES && BITS<T> != 16 && matrix > 0) {
            PipeBarrier<PIPE_MTE1>();  // the last square of a matrix may reach into the next
        }
        load.to = to.Matrix(matrix).address;
        load.from = from.Matrix(matrix).address;
        LoadFractals<Place, T, TRANSPOSES>(load);
    }
}

/// The scales of an operand at address x of L0A or L0B are at x / 16 of a buffer beside it.
inline constexpr int64_t OPERAND_BYTES_PER_SCALE_BYTE = 16;

/// The basic API loads scales together with their operand, of which this takes nothing.
template <class Place>
TE_INLINE void LoadScales(const Lines& to, const Lines& from)
{
    LoadData2DMxParams params;
    params.xStep = from.Panels();
    params.yStep = from.count;
    params.srcStride = from.pitch / BLOCK_BYTES;
    params.dstStride = to.pitch / BLOCK_BYTES;
    for (int64_t matrix = 0; matrix < from.matrices; ++matrix) {
        const uint64_t scales = from.Matrix(matrix).address;
        LoadData(Local<Place, fp4x2_e2m1_t>(to.Matrix(matrix).address * OPERAND_BYTES_PER_SCALE_BYTE),
                 Local<Location::L1, fp4x2_e2m1_t>(scales), Local<Location::L1, fp8_e8m0_t>(scales),
                 LoadData2DParamsV2(), params);
    }
}

template <class Place, class Dst, class Src>
TE_INLINE void L1ToL0Scales(const Dst& dst, const Src& src)
{
    using Pattern = Std::conditional_t<Memory<Place>::POSITION == TPosition::A2, ZZLayoutPtn, NNLayoutPtn>;
    if constexpr (ON_2201) {
        TE_REFUSE(Dst, "dav-2201 has no MX scales: compile for dav-3510");
    } else if constexpr (!HAS_PATTERN<Dst, Pattern> || !HAS_PATTERN<Src, Pattern> ||
                         !Std::is_same_v<ValueOf<Src>, fp8_e8m0_t>) {
        TE_REFUSE(Dst, "Unsupported layout pattern: scales are fp8_e8m0_t, as ZZ for A and as NN for B");
    } else {
        Lines to = LinesOf(dst);
        if constexpr (Std::is_one_of_v<Place, Location::L0A, Location::L0B>) {
            to.address /= OPERAND_BYTES_PER_SCALE_BYTE;
        }
        LoadScales<Place>(to, Overlap(LinesOf(src), to));
    }
}

template <class Place, class Dst, class Src>
TE_INLINE void L1ToL0(const Dst& dst, const Src& src)
{
    using T = ValueOf<Src>;
    constexpr bool TO_A = Std::is_same_v<Place, Location::L0A>;
    constexpr bool TRANSPOSES = LINE_AXIS<Dst> != LINE_AXIS<Src>;
    if constexpr (IS_MX_SCALE<T> || Std::is_one_of_v<Place, Location::L0ScaleA, Location::L0ScaleB>) {
        L1ToL0Scales<Place>(dst, src);
    } else if constexpr (!HAS_PATTERN<Dst, Std::conditional_t<TO_A, NZLayoutPtn, ZNLayoutPtn>> || !IS_FRACTAL<Src>) {
        TE_REFUSE(Dst, "Unsupported layout pattern: L0A takes NZ and L0B takes ZN, from NZ or ZN in L1");
    } else if constexpr (BITS<T> > 32) {
        TE_REFUSE(Dst, "the cube takes no 64-bit type: use one of 32 bits or fewer");
    } else if constexpr (ON_2201 && TO_A && TRANSPOSES && BITS<T> == 4) {
        TE_REFUSE(Dst, "dav-2201 cannot transpose a 4-bit A: store it as ND or NZ");
    } else {
        LoadOperand<Place, Std::conditional_t<BITS<T> == 4, T, Unit<T>>, TRANSPOSES>(LinesOf(dst), LinesOf(src));
    }
}

}  // namespace AscendC::Te::Detail
