// Gathers and scatters. Their cycles are from the vendor's table of throughput.
#include "sdk/lower/reg/recorder.h"

namespace cubelab::sdk::vector::reg {

void GatherOrScatter(const char* api, const Value& elements, const void* table, int32_t bytes, const Value& indices,
                     const Predicate& mask, bool scatters)
{
    CUBELAB_REGISTER_CALL(api);
    const int32_t wordBytes = bytes / Words(elements);
    const int32_t laneBytes = std::max(wordBytes, 2);
    const int32_t indexBytes = WordBytes(indices);
    if (ElementBytes(elements) != (scatters ? bytes : std::max(bytes, 2)) || IsFloat(indices.type) ||
        (indexBytes != laneBytes && (indexBytes != 4 || laneBytes != 8))) {
        call.Fail(FindingKind::Unsupported,
                  fmt::format("has a register of {} and indices of {} for elements of {} bits", Name(elements.type),
                              Name(indices.type), 8 * bytes),
                  "an index is as wide as an element; bytes take uint16_t, and are gathered into 16 bits");
    }
    const isa::LaneStrides lanes = Every(8 * laneBytes, 8 * wordBytes);
    const StepOperand start = call.InUb(table, Every(0, 8 * wordBytes), bytes);
    call.Expect(start.address % BLOCK_BYTES == 0, rules::TABLE_IS_ALIGNED);
    // The low words come last, since their register may have the indices.
    for (int32_t word = Words(elements) - 1; word >= 0; --word) {
        const StepOperand inUb = Later(start, word * wordBytes);
        const StepOperand inRegister = call.In(Word(elements, word), lanes);
        RegisterStep step = {.formula = Copying(wordBytes, 2),
                             .to = scatters ? inUb : inRegister,
                             .from = {scatters ? inRegister : inUb},
                             .lanes = static_cast<int16_t>(REGISTER_BYTES / laneBytes),
                             .clears = !scatters};
        call.Govern(step, mask, lanes);
        // Of a 64-bit index, only the low word counts.
        call.RecordIndexed(step, call.In(*indices.source, Every(8 * indexBytes, 8 * std::min(indexBytes, 4))), bytes);
    }
}

void GatherBlocks(const char* api, const Value& to, const void* table, const Value& offsets, const Predicate& mask)
{
    CUBELAB_REGISTER_CALL(api);
    call.RequireOneRegister(to);
    const int32_t bytes = ElementBytes(to);
    RegisterStep step = {.formula = Copying(bytes, 2),
                         .to = call.In(*to.source, PackedBytes(bytes)),
                         .from = {call.InUb(table, Blocks(bytes, 0), BLOCK_BYTES)},
                         .lanes = static_cast<int16_t>(REGISTER_BYTES / bytes),
                         .clears = true};
    call.Govern(step, mask, WordForEachBlock(bytes, 8));
    call.RecordIndexed(step, call.In(*offsets.source, WordForEachBlock(bytes, 32)), 1);
}

void GatherLanes(const Value& to, const Value& table, const Value& indices)
{
    CUBELAB_REGISTER_CALL("Gather");
    const int32_t bytes = ElementBytes(to);
    call.RecordIndexed({.formula = Copying(bytes, 4),
                        .to = call.In(*to.source, PackedBytes(bytes)),
                        .from = {call.In(*table.source, Every(0, 8 * bytes))},
                        .lanes = static_cast<int16_t>(REGISTER_BYTES / bytes),
                        .clears = true,
                        .kind = RegisterStep::Kind::Shuffle},
                       call.In(*indices.source, PackedBytes(bytes)), bytes);
}

}  // namespace cubelab::sdk::vector::reg
