// The copies with more loops than an instruction has: N-d copies, slices and loop mode.
#include "model/rules/copy.h"
#include "sdk/lower/copy.h"
#include "sdk/lower/copy_call.h"

namespace cubelab::sdk {

using namespace AscendC;

namespace {

constexpr uint32_t MOST_SLICE_DIMENSIONS = 8;

using Axes = decltype(isa::Copy::axes);

/// Drops the loops of one step, joins those that continue the run to it, and orders the rest as the source is read.
/// False when there is nothing to do.
bool Simplify(int64_t& runBytes, bool mayGrow, Nest& loops)
{
    if (runBytes <= 0 || std::ranges::any_of(loops, [](PairedAxis loop) { return loop.count <= 0; })) {
        return false;
    }
    // A stride of 0 reads the same again, and goes last.
    std::ranges::sort(loops, {}, [](PairedAxis loop) { return static_cast<uint64_t>(loop.fromStride - 1); });
    Nest kept;
    for (const PairedAxis& loop : loops) {
        if (mayGrow && loop.fromStride == runBytes && loop.toStride == runBytes) {
            runBytes *= loop.count;
        } else if (loop.count > 1) {
            kept.push_back(loop);
        }
    }
    loops = kept;
    return true;
}

/// Steps through the shortest loops, and calls `issue(axes, fromOffset, toOffset)` with the others.
template <class Issue>
void Unroll(Nest loops, int64_t fromOffset, int64_t toOffset, const Issue& issue)
{
    if (Axes axes = {}; loops.size() <= axes.size()) {
        std::ranges::copy(loops, axes.begin());
        return issue(axes, fromOffset, toOffset);
    }
    const auto shortest = std::ranges::min_element(loops, {}, &PairedAxis::count);
    const PairedAxis outer = *shortest;
    loops.erase(shortest);
    for (int64_t step = 0; step < outer.count; ++step) {
        Unroll(loops, fromOffset + step * outer.fromStride, toOffset + step * outer.toStride, issue);
    }
}

/// One dimension of an N-d copy.
struct Dimension {
    PairedAxis data;
    int64_t left;
    int64_t right;

    int64_t Padded() const { return left + data.count + right; }
};

using Shape = boost::container::static_vector<Dimension, Nest::static_capacity>;

Shape ReadShape(const Call& call, const copy::Dimensions& given, const NdDmaConfig& config, int64_t size)
{
    const auto padding = [&](const char* name, uint16_t common, uint8_t own) {
        return common == NdDmaConfig::unsetPad ? own : call.Field(name, common, 8);
    };
    Shape shape;
    for (int index = 0; index < given.count; ++index) {
        Dimension& dimension = shape.emplace_back();
        dimension.left = padding("loopLpSize", config.loopLpSize, given.leftPads[index]);
        dimension.right = padding("loopRpSize", config.loopRpSize, given.rightPads[index]);
        PairedAxis& data = dimension.data;
        data.count = call.Field("loopSize", given.sizes[index], 20);
        data.fromStride = call.Stride("loopSrcStride", given.fromStrides[index], 40, data.count) * size;
        data.toStride = call.Stride("loopDstStride", given.toStrides[index], 20, dimension.Padded()) * size;
    }
    return shape;
}

/// Whether the dimensions rise in the destination, and one still starts within another.
bool Interleaves(const Shape& shape, int64_t size)
{
    int64_t reach = size;
    int64_t previous = 0;
    bool overlaps = false;
    for (const Dimension& dimension : shape) {
        const int64_t stride = dimension.data.toStride;
        if (dimension.Padded() > 1) {
            if (stride < std::exchange(previous, stride)) {
                return false;
            }
            overlaps |= stride < reach;
            reach += (dimension.Padded() - 1) * stride;
        }
    }
    return overlaps;
}

/// In each dimension, the padding on either side is the edge with a stride of 0. `loops` has the first dimensions.
void CopyWithEdges(const Call& call, const isa::Copy& copy, const Shape& shape, const Nest& loops, Pipe pipe)
{
    if (loops.size() == shape.size()) {
        return IssueNested(call, copy, loops, pipe);
    }
    const auto& [data, left, right] = shape[loops.size()];
    const auto copyPart = [&](int64_t fromOffset, int64_t toFirst, PairedAxis loop) {
        if (loop.count > 0) {
            isa::Copy part = copy;
            part.from.address += fromOffset;
            part.to.address += toFirst * loop.toStride;
            Nest more = loops;
            more.push_back(loop);
            CopyWithEdges(call, part, shape, more, pipe);
        }
    };
    copyPart(0, 0, {left, 0, data.toStride});
    copyPart(0, left, data);
    copyPart((data.count - 1) * data.fromStride, left + data.count, {right, 0, data.toStride});
}

/// From the outermost dimension inwards, fills the slabs on both sides and goes on with what lies between them.
void CopyWithConstant(const Call& call, isa::Copy copy, const Shape& shape, isa::Pattern value, Pipe pipe)
{
    Nest loops;
    for (const Dimension& dimension : shape) {
        loops.push_back({dimension.Padded(), dimension.data.fromStride, dimension.data.toStride});
    }
    for (size_t index = shape.size(); index-- > 0;) {
        const auto& [data, left, right] = shape[index];
        for (const auto [first, count] : {std::pair{int64_t{0}, left}, {left + data.count, right}}) {
            loops[index].count = count;
            IssueNested(call,
                        isa::Fill{.to = copy.to + first * data.toStride,
                                  .runBytes = copy.runBytes,
                                  .value = value,
                                  .isUnaligned = true},
                        loops, pipe);
        }
        loops[index] = data;
        copy.to.address += left * data.toStride;
    }
    IssueNested(call, copy, loops, pipe);
}

/// A slice as rows, each of which has the pieces of its first dimension.
class SliceRows {
public:
    SliceRows(const Call& call, const Operand& tensor, std::span<const SliceInfo> slice) : start_(tensor)
    {
        const int64_t size = BytesOf(tensor.type, 1);
        int64_t unit = size;
        for (const SliceInfo& dimension : slice) {
            const bool isFirst = &dimension == slice.data();
            const int64_t piece = isFirst ? dimension.burstLen * BLOCK_BYTES / size : 1;
            const int64_t step = std::max<int64_t>(piece + dimension.stride, 1);
            const int64_t span = int64_t{dimension.endIndex} + 1 - dimension.startIndex + dimension.stride;
            call.Expect(span > 0 && (!isFirst || span % step == 0), rules::SLICE_IS_WHOLE_PIECES);
            call.Expect(isFirst || dimension.burstLen == 1, rules::SLICE_BURSTS_ONCE, "has burstLen = {}",
                        dimension.burstLen);
            call.Expect(dimension.startIndex < dimension.endIndex &&
                            (dimension.shapeValue == 0 || dimension.endIndex <= dimension.shapeValue),
                        rules::SLICE_IS_INSIDE, "slices from {} to {} of {}", dimension.startIndex, dimension.endIndex,
                        dimension.shapeValue);
            if (unit == 0) {
                call.Fail(FindingKind::State, "does not know the shape that it slices",
                          "give each SliceInfo a shapeValue, or both tensors a ShapeInfo");
            }
            axes_.push_back({std::max<int64_t>(span, 0) / step, step * unit});
            start_.address += dimension.startIndex * unit;
            unit *= dimension.shapeValue;
        }
        if (tensor.space == Space::UB) {
            call.Expect(Pieces().count <= 1 || Pieces().stride % BLOCK_BYTES == 0, rules::SLICE_STRIDE_IS_BLOCKS);
            axes_[0].stride = Pieces().stride / BLOCK_BYTES * BLOCK_BYTES;
        }
    }

    Axis Pieces() const { return axes_[0]; }

    int64_t Count() const
    {
        int64_t rows = 1;
        std::for_each(axes_.begin() + 1, axes_.end(), [&](Axis axis) { rows *= axis.count; });
        return rows;
    }

    Operand At(int64_t row) const
    {
        Operand first = start_;
        for (size_t index = 1; index < axes_.size(); row /= axes_[index++].count) {
            first.address += row % axes_[index].count * axes_[index].stride;
        }
        return first;
    }

private:
    Operand start_;
    boost::container::static_vector<Axis, MOST_SLICE_DIMENSIONS> axes_;
};

PairedAxis ReadLoop(const Call& call, int number, int64_t count, int64_t fromStride, int64_t toStride, bool isIn)
{
    const std::array names = number == 1 ? std::array{"loop1Size", "loop1SrcStride", "loop1DstStride"}
                                         : std::array{"loop2Size", "loop2SrcStride", "loop2DstStride"};
    count = call.Field(names[0], count, 21);
    const PairedAxis loop = {count, call.Stride(names[1], fromStride, isIn ? 40 : 21, count),
                             call.Stride(names[2], toStride, isIn ? 21 : 40, count)};
    const int64_t inUb = isIn ? loop.toStride : loop.fromStride;
    call.Expect(inUb % BLOCK_BYTES == 0, rules::LOOP_STRIDE_IS_BLOCKS, "has {} = {}", names[isIn ? 2 : 1], inUb);
    return loop;
}

}  // namespace

void IssueNested(const Call& call, isa::Copy copy, Nest loops, Pipe pipe)
{
    if (!Simplify(copy.runBytes, copy.WrittenRunBytes() == copy.runBytes, loops)) {
        return;
    }
    Unroll(loops, 0, 0, [&](const Axes& axes, int64_t fromOffset, int64_t toOffset) {
        isa::Copy part = copy;
        part.from.address += fromOffset;
        part.to.address += toOffset;
        part.axes = axes;
        call.Issue(part, pipe);
    });
}

void IssueNested(const Call& call, isa::Fill fill, Nest loops, Pipe pipe)
{
    for (PairedAxis& loop : loops) {
        loop.fromStride = loop.toStride;
    }
    if (!Simplify(fill.runBytes, true, loops)) {
        return;
    }
    Unroll(loops, 0, 0, [&](const Axes& axes, int64_t /*fromOffset*/, int64_t offset) {
        call.Issue(isa::Fill{fill.to + offset,
                             fill.runBytes,
                             axes[0].To(),
                             fill.value,
                             {axes[1].To(), axes[2].To()},
                             fill.isUnaligned},
                   pipe);
    });
}

void ExpectLoopsReset(const Call& call, bool isIn)
{
    const CopyLoops& loops = isIn ? call.Regs().loopsIn : call.Regs().loopsOut;
    if (call.GetCore().Id().kind == CoreKind::Vector && (loops[0].count != 1 || loops[1].count != 1)) {
        call.GetCore().AtBlockEnd(&loops, [call, &loops] {
            call.Expect(loops[0].count == 1 && loops[1].count == 1, rules::LOOP_MODE_IS_RESET,
                        "is still in force at the end of the kernel");
        });
    }
}

void SetCopyLoops(const char* api, const LoopModeParams& params, DataCopyMVType path)
{
    const Call call = CUBELAB_CALL(api);
    call.Require(Feature::NestedCopies, "loop mode");
    const bool isIn = path == DataCopyMVType::OUT_TO_UB;
    (isIn ? call.Regs().loopsIn : call.Regs().loopsOut) = {
        ReadLoop(call, 1, params.loop1Size, params.loop1SrcStride, params.loop1DstStride, isIn),
        ReadLoop(call, 2, params.loop2Size, params.loop2SrcStride, params.loop2DstStride, isIn)};
    ExpectLoopsReset(call, isIn);
}

void RefreshNdCache()
{
    const Call call = CUBELAB_CALL("NdDmaDci");
    call.Require(Feature::NestedCopies, "N-d copies");
    ++call.Regs().ndCacheEpoch;
}

void copy::Nested(const char* api, const Operand& to, const Operand& from, const Dimensions& dimensions,
                  const NdDmaConfig& config, uint64_t padPattern)
{
    const Call call = CUBELAB_CALL(api);
    call.Require(Feature::NestedCopies, "N-d copies");
    call.RequireIn(to, "a destination", {Space::UB});
    const auto pipe = call.Route(from, to);
    if (!pipe) {
        return;
    }
    const int64_t size = BytesOf(from.type, 1);
    const Shape shape = ReadShape(call, dimensions, config, size);
    if (std::ranges::any_of(shape, [](const Dimension& dimension) { return dimension.data.count == 0; })) {
        return;
    }
    call.Expect(!Interleaves(shape, size), rules::DIMENSIONS_DO_NOT_INTERLEAVE);
    if (size == sizeof(uint64_t)) {
        const bool isPadded =
            std::ranges::any_of(shape, [](const Dimension& each) { return each.left + each.right > 0; });
        call.Expect(!isPadded || padPattern == 0, rules::WIDE_PADDING_IS_ZERO, "pads with 0 for {:#x}", padPattern);
        padPattern = 0;
    }
    // The vendor's library starts these copies at any element (observed).
    const isa::Copy copy = {
        .to = to, .from = from, .runBytes = size, .isUnaligned = true, .ndCacheEpoch = call.Regs().ndCacheEpoch};
    config.isNearestValueMode ? CopyWithEdges(call, copy, shape, {}, *pipe)
                              : CopyWithConstant(call, copy, shape, padPattern, *pipe);
}

/// As in the vendor's library, each row is an instruction, and the source says how many pieces there are.
void copy::Slices(const char* api, const Operand& to, const Operand& from, const SliceInfo* toSlice,
                  const SliceInfo* fromSlice, uint32_t dimensions, const AscendC::ShapeInfo& toShape,
                  const AscendC::ShapeInfo& fromShape)
{
    const Call call = CUBELAB_CALL(api);
    call.RequireIn(from.space == Space::GM ? to : from, "its LocalTensor", {Space::UB});
    const auto pipe = call.Route(from, to);
    if (!pipe) {
        return;
    }
    if (!call.Expect(dimensions > 0 && dimensions <= MOST_SLICE_DIMENSIONS, rules::SLICE_HAS_DIMENSIONS,
                     "has dimValue = {}", dimensions)) {
        return;
    }
    // Without the source's first shapeValue, both shapes are those of the tensors.
    const auto rowsOf = [&](const Operand& tensor, const SliceInfo* given, const AscendC::ShapeInfo& shape) {
        std::vector slice(given, given + dimensions);
        for (uint32_t axis = 0; axis < dimensions && fromSlice->shapeValue == 0; ++axis) {
            slice[axis].shapeValue = axis < shape.shapeDim ? shape.shape[axis] : 0;
        }
        return SliceRows(call, tensor, slice);
    };
    const SliceRows target = rowsOf(to, toSlice, toShape);
    const SliceRows source = rowsOf(from, fromSlice, fromShape);
    call.Expect(toSlice->burstLen == fromSlice->burstLen, rules::SLICE_BURSTS_MATCH);
    if (target.Count() < source.Count()) {
        return call.Complain(FindingKind::Limit,
                             fmt::format("copies a slice of {} rows to one of {}", source.Count(), target.Count()),
                             "give both slices the same number of rows");
    }
    const PairedAxis pieces = {source.Pieces().count, source.Pieces().stride, target.Pieces().stride};
    const int64_t bytes = call.Field("burstLen", fromSlice->burstLen, 16) * BLOCK_BYTES;
    for (int64_t row = 0; row < source.Count(); ++row) {
        IssueCopy(call, {target.At(row), source.At(row), bytes, {pieces}}, *pipe);
    }
}

}  // namespace cubelab::sdk
