#include <cmath>

#include "model/numeric/float16.h"
#include "model/rules/host.h"
#include "sdk/host/acl_call.h"

using namespace cubelab;
using namespace cubelab::sdk;

struct aclDataBuffer {
    void* data;
    size_t size;
};

// ACL's conversions know no infinity and no NaN: the top exponent is one like any other, and is never produced.
float aclFloat16ToFloat(aclFloat16 value)
{
    constexpr aclFloat16 EXPONENT = 0x7c00;
    constexpr aclFloat16 DOUBLING = 0x0400;
    const bool isTop = (value & EXPONENT) == EXPONENT;
    return static_cast<float>(Fp16::FromBits(isTop ? value - DOUBLING : value)) * (isTop ? 2.0F : 1.0F);
}

aclFloat16 aclFloatToFloat16(float value)
{
    constexpr float LARGEST = 65504;
    return Fp16(std::abs(value) <= LARGEST ? value : std::copysign(LARGEST, value)).bits;
}

size_t aclDataTypeSize(aclDataType dataType)
{
    switch (dataType) {
        case ACL_DT_UNDEFINED:
        case ACL_STRING: return 0;
        case ACL_UINT1:
        case ACL_INT4:
        case ACL_BOOL:
        case ACL_INT8:
        case ACL_UINT8:
        case ACL_HIFLOAT8:
        case ACL_FLOAT8_E5M2:
        case ACL_FLOAT8_E4M3FN:
        case ACL_FLOAT8_E8M0: return 1;
        case ACL_INT16:
        case ACL_UINT16:
        case ACL_FLOAT16:
        case ACL_BF16: return 2;
        case ACL_INT32:
        case ACL_UINT32:
        case ACL_FLOAT:
        case ACL_COMPLEX32: return 4;
        case ACL_COMPLEX128: return 16;
        default: return 8;  // the runtime says so of the 4-bit and 6-bit floats too
    }
}

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size)
{
    if (data == nullptr && size != 0) {
        ReportBreach(rules::EMPTY_BUFFER_HAS_NO_SIZE, __func__, __builtin_return_address(0),
                     fmt::format("has size = {}", size));
    }
    return new (std::nothrow) aclDataBuffer{data, size};
}

aclError aclDestroyDataBuffer(const aclDataBuffer* dataBuffer)
{
    return AclCall(__func__, [&] { delete NotNull(dataBuffer, "dataBuffer"); });
}

aclError aclUpdateDataBuffer(aclDataBuffer* dataBuffer, void* data, size_t size)
{
    return AclCall(__func__, [&] { *NotNull(dataBuffer, "dataBuffer") = {data, size}; });
}

void* aclGetDataBufferAddr(const aclDataBuffer* dataBuffer) { return dataBuffer ? dataBuffer->data : nullptr; }
size_t aclGetDataBufferSizeV2(const aclDataBuffer* dataBuffer) { return dataBuffer ? dataBuffer->size : 0; }
