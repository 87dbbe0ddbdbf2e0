#include "tools/data/compare/operand_arrays.h"

#include <algorithm>

#include "tools/data/pack.h"
#include "tools/data/refuse.h"
#include "tools/data/wrong_size.h"

namespace cubelab::data {

bool IsPackedOperand(const std::vector<int64_t>& shape, Layout layout, const Extent& result)
{
    // A logical operand with so many axes has as many batches as the result.
    return IsFractal(layout) && shape.size() >= 4 && ExtentOf(shape).batches != result.batches;
}

GivenOperand UnpackOperand(Matrix array, Extent logical, Layout layout, std::string_view name)
{
    Format format = {array.Type(), logical, layout};
    format.extent.batches = std::max<int64_t>(array.Count() / std::max<int64_t>(format.Padded().Count(), 1), 1);
    const Format flat = {array.Type(), {1, array.Count()}};
    if (array.Count() != format.Padded().Count()) {
        Refuse("{}", ExplainWrongSize(std::string(name), flat.Bytes(), {array.Type(), logical, layout}));
    }
    const Buffer bytes(flat.Bytes());
    Pack(array.Data(), flat, bytes.Data());
    return {Unpack(bytes.Data(), format), std::move(array)};
}

}  // namespace cubelab::data
