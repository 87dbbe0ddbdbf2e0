#include "sdk/ascendc/list_tensor.h"

#include "model/rules/resources.h"
#include "sdk/lower/call.h"

void cubelab::sdk::ReportListIndex(uint32_t index, uint32_t count)
{
    // Hosts that need only the pointers often leave the headers out, so the count may be wrong and the index right.
    CUBELAB_CALL("ListTensorDesc")
        .Expect(false, rules::LIST_INDEX, "is asked for tensor {}, and its headers say that it has {}", index, count);
}
