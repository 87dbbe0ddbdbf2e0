// Executes the vector instructions that move elements to other lanes.
#include "model/execute/element.h"
#include "model/execute/vector/batch.h"

namespace cubelab {
namespace {

template <class Element, int COLUMNS>
void TransposeRepeats(const isa::VectorTranspose& transpose, const MemoryView& memory)
{
    constexpr int ROWS = isa::VectorTranspose::ROWS;
    std::byte* to = memory.At(transpose.to.base);
    const std::byte* from = memory.At(transpose.from.base);
    for (int64_t repeat = 0; repeat < transpose.repeats; ++repeat) {
        Element columns[COLUMNS * ROWS];
        for (int row = 0; row < ROWS; ++row) {
            const std::byte* block = from + repeat * transpose.from.repeatStride + transpose.from.offsets[row];
            for (int column = 0; column < COLUMNS; ++column) {
                columns[column * ROWS + row] = LoadElement<Element>(block + column * sizeof(Element));
            }
        }
        for (ptrdiff_t row = 0; row < ROWS; ++row) {
            std::memcpy(to + repeat * transpose.to.repeatStride + transpose.to.offsets[row], &columns[row * COLUMNS],
                        COLUMNS * sizeof(Element));
        }
    }
}

/// Returns how many of the `count` elements are kept. `bits` has a byte for each, or is null.
template <class Element>
int64_t Keep(const isa::VectorCompress& compress, std::byte* to, const std::byte* from, const std::byte* bits,
             int64_t count)
{
    constexpr int64_t BYTES = sizeof(Element);
    const int64_t period = compress.period;
    int64_t kept = 0;
    for (int64_t lane = compress.phase; lane < count; lane += period) {
        StoreElement(to + kept * BYTES, LoadElement<Element>(from + lane * BYTES));
        kept += bits != nullptr ? std::to_integer<int>(bits[lane]) : 1;
    }
    return kept;
}

}  // namespace

void Execute(const isa::VectorCompress& compress, const MemoryView& memory)
{
    using namespace vector;
    const int64_t bytes = compress.from.bits / 8;
    const auto keep = bytes == 1 ? Keep<uint8_t> : bytes == 2 ? Keep<uint16_t> : Keep<uint32_t>;
    std::array<Staging, 3> staging;
    int64_t done = 0;
    ForEachBatch(memory, compress.lanes, [&](const Batch& batch) {
        if (done == compress.kept) {
            return;
        }
        const std::byte* bits = compress.bits ? batch.Read(*compress.bits, staging[1]) : nullptr;
        const int64_t found =
            keep(compress, staging[2].bytes, batch.Read(compress.from, staging[0]), bits, batch.Count());
        // Only a race can have changed the bits since they were counted.
        const int64_t kept = std::min(found, compress.kept - done);
        std::memcpy(memory.At(compress.to) + done * bytes, staging[2].bytes, kept * bytes);
        done += kept;
    });
}

void Execute(const isa::VectorTranspose& transpose, const MemoryView& memory)
{
    switch (Bits(transpose.from.base.type)) {
        case 8: return TransposeRepeats<uint8_t, 16>(transpose, memory);
        case 16: return TransposeRepeats<uint16_t, 16>(transpose, memory);
        default: return TransposeRepeats<uint32_t, 8>(transpose, memory);
    }
}

void Execute(const isa::VectorGather& gather, const MemoryView& memory)
{
    using namespace vector;
    std::byte* table = memory.At(gather.table);
    const int64_t bytes = gather.elements.bits / 8;
    Staging elements;
    Staging staging;
    ForEachBatch(memory, gather.lanes, [&](const Batch& batch) {
        const std::byte* offsets = batch.Read(gather.offsets, staging);
        const std::byte* sources = gather.scatters ? batch.Read(gather.elements, elements) : nullptr;
        for (int64_t lane = 0; lane < batch.Count(); ++lane) {
            const int64_t offset = LoadElement<uint32_t>(offsets + lane * sizeof(uint32_t));
            // Only a race can have changed an offset since its bounds were checked.
            std::byte* entry = table + std::clamp(offset, gather.begin, gather.end - bytes);
            if (sources != nullptr) {
                std::memmove(entry, sources + lane * bytes, bytes);
            } else {
                std::memcpy(elements.bytes + lane * bytes, entry, bytes);
            }
        }
        if (!gather.scatters) {
            batch.Write(gather.elements, elements.bytes);
        }
    });
}

}  // namespace cubelab
