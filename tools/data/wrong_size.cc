#include "tools/data/wrong_size.h"

#include <fmt/format.h>

#include "model/chip/hardware.h"
#include "tools/data/element_type.h"

namespace cubelab::data {
namespace {

int64_t BytesWith(const Format& format) { return BytesOf(format.type, format.Padded().Count()); }

std::string ScaleMistake(int64_t bytes, const Format& format)
{
    const Lines lines(format);
    for (const int64_t count : {lines.paddedCount, lines.count}) {
        if (const int64_t all = count * format.extent.batches; all > 0 && bytes % all == 0) {
            const int64_t found = bytes / all;
            return fmt::format("each {} needs {} scales and has {}{}", lines.transposed ? "column" : "row",
                               lines.paddedLength, found,
                               found == lines.length        ? ": the count is padded to an even one"
                               : found < lines.paddedLength ? ": the count is K / 32 rounded up, then up to an even one"
                                                            : "");
        }
    }
    return "";
}

std::string Mistake(int64_t bytes, const Format& format)
{
    const int64_t count = format.extent.Count();
    if (format.type == DType::Fp8E8M0 && format.layout > Layout::Dn) {
        return ScaleMistake(bytes, format);
    }
    if (bytes == BytesOf(format.type, count)) {
        return "that is its size without the padding";
    }
    if (Bits(format.type) == 4 && bytes == format.Padded().Count()) {
        return "that is one element in each byte, where two share one";
    }
    for (int64_t c0 = 8; c0 <= 64 && IsFractal(format.layout); c0 *= 2) {
        if (bytes == BytesWith({format.type, format.extent, format.layout, c0})) {
            return fmt::format("that fits a file packed with C0 {}; {} needs {}", c0, NameOf(format.type),
                               format.GetC0());
        }
    }
    for (const Layout layout : {Layout::Nz, Layout::Zn}) {
        if (bytes == BytesWith({format.type, format.extent, layout})) {
            return fmt::format("that fits the layout {}", Name(layout));
        }
    }
    for (const DType type : {DType::Int8, DType::Fp16, DType::Fp32, DType::Fp64}) {
        if (bytes == BytesWith({type, format.extent, format.layout})) {
            return fmt::format("that fits elements of {} bits", Bits(type));
        }
    }
    return bytes == 0 ? "it is empty" : "";
}

}  // namespace

std::string ExplainWrongSize(const std::string& path, int64_t bytes, const Format& format)
{
    std::string text = fmt::format("'{}' has {} bytes, but {} takes {}", path, bytes, ToString(format), format.Bytes());
    if (format.Padded() != format.extent) {
        text += fmt::format(" ({} pads it to {})", Name(format.layout), ToString(format.Padded()));
    }
    const std::string mistake = Mistake(bytes, format);
    return mistake.empty() ? text : text + "; " + mistake;
}

}  // namespace cubelab::data
