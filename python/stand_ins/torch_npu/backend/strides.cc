// Where torch_npu lays out a new tensor otherwise than torch's CPU does. A kernel that is given its address depends on
// it.
#include <span>

#include "backend.h"

namespace cubelab::npu {
namespace {

/// An operator's results are contiguous, whatever its arguments are.
void ContiguousResultsKernel(const c10::OperatorHandle& op, Stack* stack)
{
    op.callBoxedForDispatchKey(c10::DispatchKey::CompositeExplicitAutogradNonFunctional, *stack);
    const at::AutoDispatchBelowADInplaceOrView withoutAutograd;
    for (c10::IValue& result : std::span(*stack).last(op.schema().returns().size())) {
        result = MapTensors(result, [](const at::Tensor& tensor) { return tensor.contiguous(); });
    }
}

/// Torch itself allocates the results of such an operator, laid out as its arguments, and calls its out= form.
bool IsStructuredFunction(const c10::OperatorHandle& op)
{
    return op.operator_name().name.starts_with("aten::") && op.hasSchema() && !op.schema().hasAnyAliasInfo() &&
           op.hasKernelForDispatchKey(c10::DispatchKey::CompositeExplicitAutogradNonFunctional) &&
           op.hasKernelForDispatchKey(c10::DispatchKey::CPU) &&
           !op.hasKernelForDispatchKey(c10::DispatchKey::PrivateUse1);
}

}  // namespace

void CallLikeSelf(const c10::OperatorHandle& op, Stack* stack)
{
    const bool isOfDevice = IsOnDevice(torch::jit::peek(*stack, 0, op.schema().arguments().size()).toTensor());
    if (isOfDevice && !CubelabNpuOptions()->keepsStrides && stack->back().isNone()) {
        stack->back() = at::MemoryFormat::Contiguous;
    }
    op.callBoxedForDispatchKey(c10::DispatchKey::CompositeExplicitAutograd, *stack);
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library)
{
    library.impl("empty_like", torch::CppFunction::makeFromBoxedFunction<CallLikeSelf>());
    library.impl("_to_copy", torch::CppFunction::makeFromBoxedFunction<CallLikeSelf>());
    c10::Dispatcher& dispatcher = c10::Dispatcher::singleton();
    for (const c10::OperatorName& name : dispatcher.getAllOpNames()) {
        if (IsStructuredFunction(*dispatcher.findOp(name))) {
            library.impl(c10::toString(name).c_str(),
                         torch::CppFunction::makeFromBoxedFunction<ContiguousResultsKernel>());
        }
    }
}

}  // namespace cubelab::npu
