#include "tools/data/matrix.h"

#include <algorithm>
#include <charconv>

#include "tools/data/refuse.h"

namespace cubelab::data {

int64_t Extent::Count() const
{
    constexpr double MOST = 0x1p53;
    if (std::min({rows, columns, batches}) < 0) {
        Refuse("a matrix cannot be {}: a size is negative", ToString(*this));
    }
    if (std::max<double>(rows, 1) * std::max<double>(columns, 1) * std::max<double>(batches, 1) > MOST) {
        Refuse("a matrix of {} is larger than any memory", ToString(*this));
    }
    return rows * columns * batches;
}

std::string ToString(const Extent& extent)
{
    return extent.batches == 1 ? fmt::format("{}x{}", extent.rows, extent.columns)
                               : fmt::format("{}x{}x{}", extent.batches, extent.rows, extent.columns);
}

Extent ExtentOf(const std::vector<int64_t>& shape)
{
    Extent extent = {shape.size() > 1 ? shape.end()[-2] : 1, shape.back()};
    for (size_t axis = 0; axis + 2 < shape.size(); ++axis) {
        extent.batches = Extent{extent.batches, shape[axis]}.Count();
    }
    extent.Count();
    return extent;
}

Extent ParseExtent(std::string_view text)
{
    const std::vector<int64_t> sizes = ParseSizes(text, "xX,");
    if (sizes.size() != 2 && sizes.size() != 3) {
        Refuse("'{}' is not a shape such as 128x64, or 4x128x64 for a batch", text);
    }
    return ExtentOf(sizes);
}

int64_t ParseCount(std::string_view text)
{
    const std::vector<int64_t> sizes = ParseSizes(text, "");
    if (sizes.empty()) {
        Refuse("'{}' is not a whole number from 0 to 2^63", text);
    }
    return sizes[0];
}

std::vector<int64_t> ParseSizes(std::string_view text, std::string_view separators)
{
    std::vector<int64_t> sizes;
    for (size_t first = 0, end = 0; first <= text.size(); first = end + 1) {
        end = std::min(text.find_first_of(separators, first), text.size());
        first = std::min(text.find_first_not_of(' ', first), end);
        const auto [stop, error] = std::from_chars(text.data() + first, text.data() + end, sizes.emplace_back());
        if (error != std::errc() || stop != text.data() + end || sizes.back() < 0) {
            return {};
        }
    }
    return sizes;
}

Matrix::Matrix(DType type, Extent extent) : type_(type), extent_(extent), buffer_(extent.Count() * ElementBytes(type))
{
}

}  // namespace cubelab::data
