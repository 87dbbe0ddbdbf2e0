#include "sdk/lower/dump.h"

#include <cstring>
#include <vector>

#include "model/numeric/small_float.h"
#include "model/rules/resources.h"
#include "sdk/lower/call.h"

namespace cubelab::sdk {
namespace {

/// As the card's dumps name them.
std::string TypeName(DType type)
{
    switch (type) {
        case DType::Fp16: return "float16";
        case DType::Fp32: return "float32";
        case DType::Fp64: return "float64";
        default: return std::string(std::string_view(Name(type)).substr(0, std::strlen(Name(type)) - 2));
    }
}

const char* PositionName(Space space)
{
    switch (space) {
        case Space::BiasTable: return "BIAS";
        case Space::FixpipeBuffer: return "FIXBUF";
        default: return Name(space);
    }
}

/// The Fixpipe buffer holds only the fields of a quantisation parameter (documented).
void KeepQuantisationFields(std::span<std::byte> parameters)
{
    constexpr uint64_t FIELDS = 0x00007fe0ffffe0ff;
    for (size_t at = 0; at < parameters.size(); ++at) {
        parameters[at] &= static_cast<std::byte>(FIELDS >> (at % sizeof FIELDS * 8));
    }
}

template <class T>
std::string Text(const std::byte* data, int64_t index)
{
    T value;
    std::memcpy(&value, data + index * sizeof value, sizeof value);
    if constexpr (std::is_integral_v<T>) {
        return fmt::format("{}", +value);
    } else {
        return fmt::format("{:f}", static_cast<double>(value));
    }
}

std::string ElementText(DType type, const std::byte* data, int64_t index)
{
    switch (type) {
        case DType::Int8: return Text<int8_t>(data, index);
        case DType::Uint8: return Text<uint8_t>(data, index);
        case DType::Int16: return Text<int16_t>(data, index);
        case DType::Uint16: return Text<uint16_t>(data, index);
        case DType::Int32: return Text<int32_t>(data, index);
        case DType::Uint32: return Text<uint32_t>(data, index);
        case DType::Int64: return Text<int64_t>(data, index);
        case DType::Uint64: return Text<uint64_t>(data, index);
        case DType::Fp16: return Text<Fp16>(data, index);
        case DType::Bf16: return Text<Bf16>(data, index);
        case DType::Fp32: return Text<float>(data, index);
        case DType::Fp64: return Text<double>(data, index);
        default: break;
    }
    const int code =
        Bits(type) == 8 ? static_cast<int>(data[index]) : (static_cast<int>(data[index / 2]) >> (index % 2 * 4)) & 0xf;
    if (IsSmallFloat(type)) {
        return fmt::format("{:f}", DecodeSmallFloat(type, code));
    }
    return fmt::format("{}", type == DType::Int4 ? DecodeInt4(code) : code);
}

struct Elements {
    DType type;
    const std::byte* data;
    int64_t count;
    int64_t next = 0;

    std::string Nested(std::span<const uint32_t> shape, const char* separator)
    {
        if (shape.empty()) {
            return next < count ? ElementText(type, data, next++) : "-";
        }
        std::string text = "[";
        for (uint32_t index = 0; index < shape[0]; ++index) {
            text += index == 0 ? "" : shape.size() > 1 ? ",\n" : separator;
            text += Nested(shape.subspan(1), separator);
        }
        return text + "]";
    }
};

}  // namespace

Space SpaceOfPointer(const void* pointer)
{
    Core& core = CUBELAB_CALL("asc_dump").GetCore();
    const auto window = [](const void* address) { return reinterpret_cast<uint64_t>(address) / ON_CHIP_WINDOW; };
    const bool inUb =
        core.Id().kind == CoreKind::Vector && window(pointer) == window(core.HostAddress({.space = Space::UB}));
    return inUb ? Space::UB : Space::GM;
}

void Dump(const char* api, const Operand& from, uint32_t label, uint32_t count, const AscendC::ShapeInfo& shape)
{
    const Call call = CUBELAB_CALL(api);
    if (!call.HasAddress(from) || (from.space != Space::GM && !call.IsFor(OwnerOf(from.space)))) {
        return;
    }
    // It shows what all earlier instructions have left (observed).
    call.Issue(isa::Barrier{}, Pipe::S);
    const int64_t bytes = BytesOf(from.type, count);
    const bool isTable = from.space == Space::BiasTable || from.space == Space::FixpipeBuffer;
    call.Expect(
        from.space != Space::L0A && from.space != Space::L0B && (!isTable || call.Arch().Has(Feature::DumpOfTables)),
        rules::DUMP_MEMORY, "is given a tensor in {}", Name(from.space));
    call.Expect(bytes <= 30 * KIB, rules::DUMP_SIZE, "prints {} values of {}", count, Name(from.type));
    call.Expect(from.space == Space::GM || from.address % BLOCK_BYTES == 0, rules::DUMP_ALIGNMENT, "starts at {} {:#x}",
                Name(from.space), from.address);
    const std::byte* first = call.Touch(from, bytes, false);
    std::vector<std::byte> shown(first, first + bytes);
    if (from.space == Space::FixpipeBuffer && Bits(from.type) == 64) {
        KeepQuantisationFields(shown);
    }
    PrintDump(from, PositionName(from.space), shown.data(), label, count, shape);
}

void CheckStamp(const char* api, uint16_t index)
{
    CUBELAB_CALL(api).Expect(index <= UINT8_MAX, rules::STAMP_INDEX, "has the index {}", index);
}

void PrintDump(const Operand& from, const char* position, const std::byte* data, uint32_t label, uint32_t count,
               const AscendC::ShapeInfo& shape)
{
    Elements elements = {from.type, data, count};
    const std::string values =
        shape.shapeDim == 0 ? elements.Nested({&count, 1}, ", ") : elements.Nested({shape.shape, shape.shapeDim}, ",");
    Core::Current()->Print(fmt::format("DumpTensor: desc={}, addr={:x}, data_type={}, position={}, dump_size={}\n{}\n",
                                       label, from.address, TypeName(from.type), position, count, values));
}

}  // namespace cubelab::sdk
