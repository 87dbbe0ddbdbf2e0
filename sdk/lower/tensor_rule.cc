#include "sdk/lower/tensor_rule.h"

#include "model/rules/cube.h"
#include "sdk/lower/call.h"

namespace cubelab::sdk {

void ReportBreach(TensorRule rule)
{
    // In the order of TensorRule.
    static constexpr std::pair<const char*, const Rule*> ROWS[] = {
        {"The Tensor API", &rules::TENSOR_IS_NOT_NEGATIVE},
        {"Squeeze", &rules::TENSOR_SQUEEZES_ONES},
        {"Copy", &rules::TENSOR_BATCHES_MATCH},
        {"Copy", &rules::TENSOR_BATCH_FITS},
        {"Copy", &rules::TENSOR_IMAGES_MATCH},
        {"Copy", &rules::TENSOR_HYBRID_IS_FOR_HIFLOAT8},
        {"Copy", &rules::TENSOR_NZ_SPLITS_ROWS},
    };
    if (Core::Current() != nullptr) {
        const auto [api, row] = ROWS[static_cast<int>(rule)];
        CUBELAB_CALL(api).Expect(false, *row);
    }
}

}  // namespace cubelab::sdk
