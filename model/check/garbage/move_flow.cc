// Garbage moves exactly as data does, so the executor moves its marks.
#include "model/check/garbage/flow.h"

namespace cubelab::check {
namespace {

template <class Op>
void MoveMarks(Op operation, const Operand& source, const Operand& destination, const Flow& flow)
{
    Mark unwritten = CLEAN;
    MemoryView marks;
    for (size_t index = 0; index < flow.step.touches.size(); ++index) {
        const Touch& touch = flow.step.touches[index];
        Shadow& shadow = *flow.shadows[index];
        marks.buffers[static_cast<int>(touch.start->space)] = shadow.MarkBytes();
        if (touch.start->space == Space::UB) {
            marks.unifiedBuffers.fill(shadow.MarkBytes());
        }
        if (!touch.Writes()) {
            shadow.ForEachGarbage(touch.extent, [&](int64_t, int64_t, Mark mark) {
                unwritten = unwritten == CLEAN && mark == UNWRITTEN ? flow.WithOrigin(mark, source.space) : unwritten;
            });
            shadow.Expose(touch.extent);
        }
    }
    Execute(operation, marks);
    for (size_t index = 0; index < flow.step.touches.size(); ++index) {
        if (const Touch& touch = flow.step.touches[index]; touch.Writes()) {
            flow.In(destination.space).Collect(touch.extent, unwritten);
        }
    }
}

/// A transposition of 4-bit elements would splice the halves of two marks. So it moves only whether each half is
/// garbage, and a byte that has one good half counts as good.
template <class Op>
void MoveHalves(const Op& load, const Flow& flow)
{
    const Shadow& source = flow.In(load.from.space);
    Shadow& destination = flow.In(load.to.space);
    std::vector<Mark> halves;
    Mark first = CLEAN;
    for (const Touch& touch : flow.step.touches) {
        if (!touch.Writes()) {
            halves.resize(std::max<size_t>(halves.size(), touch.extent.end), CLEAN);
            source.ForEachGarbage(touch.extent, [&](int64_t begin, int64_t end, Mark mark) {
                first = first == CLEAN ? flow.WithOrigin(mark, load.from.space) : first;
                std::fill(halves.begin() + begin, halves.begin() + end, UNWRITTEN);
            });
        }
    }
    MemoryView marks;
    marks.buffers[static_cast<int>(load.from.space)] = reinterpret_cast<std::byte*>(halves.data());
    marks.buffers[static_cast<int>(load.to.space)] = destination.MarkBytes();
    Execute(load, marks);
    auto* moved = reinterpret_cast<Mark*>(destination.MarkBytes());
    for (const Touch& touch : flow.step.touches) {
        if (touch.Writes()) {
            touch.extent.ForEachRun([&](int64_t begin, int64_t end) {
                std::transform(moved + begin, moved + end, moved + begin,
                               [](Mark both) { return both == UNWRITTEN ? both : CLEAN; });
            });
        }
    }
    for (const Touch& touch : flow.step.touches) {
        if (touch.Writes()) {
            destination.Collect(touch.extent, first);
        }
    }
}

template <class Op>
void MoveLoadedMarks(const Op& load, const Flow& flow)
{
    const bool splitsBytes = Bits(load.from.type) == 4 && load.from.space == Space::L1 && load.transpose;
    splitsBytes ? MoveHalves(load, flow) : MoveMarks(load, load.from, load.to, flow);
}

/// The executor takes a GM operand for a host address.
template <class Op>
Op ReadingMarks(Op operation, const Flow& flow)
{
    if (operation.from.space == Space::GM) {
        operation.from.address =
            reinterpret_cast<int64_t>(flow.In(Space::GM).MarkBytes()) + flow.OffsetOf(operation.from);
    }
    return operation;
}

}  // namespace

void Spread(const isa::Copy& copy, const Flow& flow)
{
    struct Piece {
        ByteExtent extent;
        Mark mark;
    };
    std::vector<Piece> pieces;
    const int64_t scale = copy.Widens() ? 2 : 1;
    const Shadow& source = flow.In(copy.from.space);
    const auto& [x, y, z] = copy.axes;
    Mark last = CLEAN;
    Mark lastStored = CLEAN;
    for (int64_t run = 0; run < x.count * y.count * z.count; ++run) {
        const int64_t i = run % x.count;
        const int64_t j = run / x.count % y.count;
        const int64_t k = run / x.count / y.count;
        const int64_t from = flow.OffsetOf(copy.from) + i * x.fromStride + j * y.fromStride + k * z.fromStride;
        const int64_t to =
            flow.OffsetOf(copy.to) + i * x.toStride + j * y.toStride + k * z.toStride + copy.leftPadBytes;
        source.ForEachGarbage(ByteExtent::Dense(from, copy.runBytes), [&](int64_t begin, int64_t end, Mark mark) {
            if (std::exchange(last, mark) != mark) {
                lastStored = flow.Stored(flow.WithOrigin(mark, copy.from.space), copy.to.space);
            }
            pieces.push_back({ByteExtent::Dense(to + (begin - from) * scale, (end - begin) * scale), lastStored});
        });
    }
    flow.DefineOutputs();
    for (const Piece& piece : pieces) {
        flow.In(copy.to.space).Spoil(piece.extent, piece.mark);
    }
}

void Spread(const isa::ToNz& copy, const Flow& flow) { MoveMarks(ReadingMarks(copy, flow), copy.from, copy.to, flow); }

void Spread(const isa::LoadFractals& load, const Flow& flow) { MoveLoadedMarks(ReadingMarks(load, flow), flow); }

void Spread(const isa::LoadImage& load, const Flow& flow)
{
    isa::LoadImage onMarks = load;
    onMarks.padValue = CLEAN;
    MoveLoadedMarks(onMarks, flow);
}

void Spread(const isa::VectorTranspose& transpose, const Flow& flow)
{
    MoveMarks(transpose, transpose.from.base, transpose.to.base, flow);
}

}  // namespace cubelab::check
