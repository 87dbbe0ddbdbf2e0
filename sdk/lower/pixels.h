// The image load.
#pragma once

#include "sdk/types/pixel_params.h"

namespace cubelab::sdk {

/// The padding values of `params` are the bits of elements of type `result`. `chroma` may be null.
CUBELAB_LOWERING void SetPicture(const Operand& from, const Operand* chroma, AscendC::AippInputFormat format,
                                 DType result, const AscendC::AippParams<uint16_t>& params);

namespace copy {
CUBELAB_COPY_LOWERING void Pixels(const Operand& to, const AscendC::LoadImageToLocalParams& params);
}

}  // namespace cubelab::sdk
