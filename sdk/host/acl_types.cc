#include "model/numeric/float16.h"
#include "sdk/host/acl_call.h"

using namespace cubelab;
using namespace cubelab::sdk;

struct aclDataBuffer {
    void* data;
    size_t size;
};

float aclFloat16ToFloat(aclFloat16 value) { return Fp16::FromBits(value); }
aclFloat16 aclFloatToFloat16(float value) { return Fp16(value).bits; }

size_t aclDataTypeSize(aclDataType dataType)
{
    switch (dataType) {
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
        case ACL_INT64:
        case ACL_UINT64:
        case ACL_DOUBLE:
        case ACL_COMPLEX64: return 8;
        case ACL_COMPLEX128: return 16;
        default: return 0;  // not a whole number of bytes
    }
}

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size) { return new (std::nothrow) aclDataBuffer{data, size}; }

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
