#include "sdk/host/op/template_key.h"

#include <algorithm>

#include "ascendc/host_api/tiling/template_argument.h"
#include "sdk/host/op/log_record.h"

namespace cubelab::op {

std::vector<uint64_t> ExpandKeyValues(const std::vector<uint64_t>& written)
{
    if (written.size() < 2) {
        return {};
    }
    // Ranges come as their count and then as pairs of first and last.
    std::vector<uint64_t> values;
    size_t next = 1;
    if (written[0] != ASCENDC_TPL_UI_LIST) {
        for (next = 2; next + 1 < written.size() && next < 2 + 2 * written[1]; next += 2) {
            for (uint64_t value = written[next]; value <= written[next + 1]; ++value) {
                values.push_back(value);
            }
        }
    }
    if (written[0] != ASCENDC_TPL_UI_RANGE) {
        values.insert(values.end(), written.begin() + static_cast<ptrdiff_t>(next), written.end());
    }
    return values;
}

uint64_t EncodeKey(const std::vector<KeyField>& fields, const std::vector<uint64_t>& arguments)
{
    uint64_t key = 0;
    uint32_t shift = 0;
    for (size_t index = 0; index < std::min(fields.size(), arguments.size()); ++index) {
        const KeyField& field = fields[index];
        const auto declared = std::ranges::find(field.values, arguments[index]);
        if (field.isIndexed && declared == field.values.end()) {
            Log(LogLevel::Error, nullptr, 0, "%s is %lu, which its ASCENDC_TPL_UINT_DECL does not list", field.name,
                arguments[index]);
            return NO_TILING_KEY;
        }
        if (shift + field.bits > 64) {
            Log(LogLevel::Error, nullptr, 0, "with %s, the tiling key has more than 64 bits", field.name);
            return NO_TILING_KEY;
        }
        key |= (field.isIndexed ? declared - field.values.begin() : arguments[index]) << shift;
        shift += field.bits;
    }
    return key;
}

}  // namespace cubelab::op
