// The two phases of a generated call. The first tiles and finds the kernel, and the second launches it.
#include <mutex>

#include "model/runtime/runtime.h"
#include "sdk/host/session.h"
#include "tools/op/aclnn/arguments.h"
#include "tools/op/aclnn/package.h"
#include "tools/op/aclnn/view.h"
#include "tools/op/launch.h"

struct aclOpExecutor {
    static constexpr auto KIND = cubelab::aclnn::Kind::Executor;

    const cubelab::op::Definition* definition;
    cubelab::aclnn::BoundCall bound;
    cubelab::op::Tiling tiling;
    const cubelab::op::Kernel* kernel = nullptr;  // null if there is nothing to launch
    bool isRepeatable = false;
};

namespace cubelab {

void DeclareChip(const char* name);  // of model/runtime/program.cc

namespace aclnn {
namespace {

using sdk::AclCall;
using sdk::Refuse;

/// Gives what the operator refuses the code of that step.
template <class Step>
decltype(auto) WithCode(aclnnStatus code, Step step)
{
    try {
        return step();
    } catch (const std::invalid_argument& refusal) {
        throw sdk::AclFailure{code, refusal.what()};
    }
}

op::Operator& OperatorOf(const Entry& entry)
{
    static std::mutex mutex;
    static auto& operators = *new std::map<std::tuple<const PackedKernels*, std::string, const Chip*>, op::Operator>;
    const std::tuple key = {entry.kernels, std::string(entry.operatorName), &CurrentDevice().GetChip()};
    const std::scoped_lock lock(mutex);
    if (const auto found = operators.find(key); found != operators.end()) {
        return found->second;
    }
    op::Definition definition =
        op::Define(op::RegisteredBy(entry.kernels), entry.operatorName, CurrentDevice().GetChip());
    const Package package = ParsePackage({entry.kernels->bytes, entry.kernels->size});
    const op::KernelSource& source = package.KernelOf(definition);
    return operators.try_emplace(key, std::move(definition), [package, source] { return Unpack(package, source); })
        .first->second;
}

const op::Kernel& KernelOf(op::Operator& loaded, const aclOpExecutor& executor)
{
    try {
        return loaded.KernelFor(executor.bound.call.combination, executor.tiling.key);
    } catch (const std::exception& error) {
        // A finding, since the vendor's tools would have refused to build the package.
        throw sdk::AclFailure{ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
                              fmt::format("the kernel of {} cannot be built for the tiling key {}:\n{}",
                                          executor.definition->name, executor.tiling.key, error.what()),
                              FindingKind::Unsupported};
    }
}

/// What the kernel gets for each tensor. It owns the copies that some of them need.
class Staging {
public:
    explicit Staging(const check::HostWork& work) : work_(work) {}

    op::SideAddresses Stage(const Operands& side)
    {
        op::SideAddresses addresses(side.size());
        for (size_t index = 0; index < side.size(); ++index) {
            for (const Operand& operand : side[index]) {
                addresses[index].push_back(Stage(operand));
            }
        }
        return addresses;
    }

private:
    void* Stage(const Operand& operand)
    {
        if (operand.given == nullptr) {
            void* copy = NewCopy(std::ssize(*operand.values));
            CurrentDevice().HostCopy(copy, operand.values->data(), std::ssize(*operand.values), work_.site);
            return copy;
        }
        const aclTensor view = operand.CurrentView();
        if (!operand.needsCopy) {
            return FirstElement(view);
        }
        CheckOnDevice(view, operand.name);
        void* copy = NewCopy(BytesOf(view));
        NoteOnStream(work_, AccessKind::Read, view);
        Gather(view, static_cast<std::byte*>(copy), work_.site);
        return copy;
    }

    void* NewCopy(int64_t bytes)
    {
        // Kernels read a scalar or a short array as a whole block, and the card's buffer has room for that.
        constexpr int64_t BLOCK_BYTES = 32;
        return copies_
            .emplace_back(op::Allocate((bytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES, Contents::Undefined))
            .get();
    }

    const check::HostWork& work_;
    std::vector<op::DeviceMemory> copies_;
};

void Run(const aclOpExecutor& executor, void* workspace, aclrtStream stream, const void* site)
{
    const op::Definition& definition = *executor.definition;
    const BoundCall& bound = executor.bound;
    const check::HostWork work = {definition.name, site, sdk::Session::Lock()->Resolve(stream)};
    Staging staging(work);
    op::Addresses addresses = {staging.Stage(bound.inputs), staging.Stage(bound.outputs), workspace};
    for (size_t index = 0; index < bound.inputs.size(); ++index) {
        addresses.inputs[index].resize(bound.call.inputs[index].size());  // a list that was left out has one tensor
    }
    for (size_t index = 0; index < bound.outputs.size(); ++index) {
        if (const std::optional<size_t> input = definition.InputOf(index)) {
            addresses.outputs[index] = addresses.inputs[*input];
        }
    }
    const op::Launch launch(definition, bound.call, executor.tiling, *executor.kernel, addresses, stream);
    const std::map<size_t, op::Extents> shapes = launch.ShapesFromKernel();
    for (size_t index = 0; index < bound.outputs.size(); ++index) {
        const std::optional<size_t> input = definition.InputOf(index);
        const std::vector<Operand>& operands = input ? bound.inputs[*input] : bound.outputs[index];
        for (size_t member = 0; member < operands.size(); ++member) {
            if (operands[member].needsCopy) {
                NoteOnStream(work, AccessKind::Write, operands[member].CurrentView());
                Scatter(static_cast<const std::byte*>(addresses.outputs[index][member]), operands[member].CurrentView(),
                        site);
            }
            if (shapes.contains(index)) {
                aclTensor& tensor = *operands[member].given;
                tensor.shape = tensor.storageShape = shapes.at(index);
                tensor.strides = ContiguousStrides(tensor.shape);
            }
        }
    }
    if (!shapes.empty()) {
        sdk::Session::Lock()->Finish(stream);  // the host has waited for them
    }
}

/// A graph keeps the addresses that the tensors have now.
aclOpExecutor WithOwnTensors(aclOpExecutor executor)
{
    for (Operands* side : {&executor.bound.inputs, &executor.bound.outputs}) {
        for (std::vector<Operand>& operands : *side) {
            for (Operand& operand : operands) {
                operand.given = operand.given == nullptr ? nullptr : std::make_shared<aclTensor>(*operand.given);
            }
        }
    }
    return executor;
}

/// Checks the stream, and returns whether a capture has taken the call.
bool IsCaptured(const aclOpExecutor& executor, void* workspace, aclrtStream stream, const void* site)
{
    const auto session = sdk::Session::Lock();
    const bool isCapturing = session->IsCapturing(stream);
    if (isCapturing) {
        session->Capture(stream, executor.definition->kernelFunction,
                         [kept = WithOwnTensors(executor), workspace, site](aclrtStream replaying) {
                             Run(kept, workspace, replaying, site);
                         });
    }
    return isCapturing;
}

enum class Among : uint8_t { Inputs, Outputs, Both };

std::vector<std::vector<Operand>*> ParametersOf(aclOpExecutor* executor, Among among)
{
    BoundCall& bound = Live<aclOpExecutor>(executor, "executor").bound;
    std::vector<std::vector<Operand>*> parameters;
    for (Operands* side : {&bound.inputs, &bound.outputs}) {
        if (among != (side == &bound.inputs ? Among::Outputs : Among::Inputs)) {
            std::ranges::transform(*side, std::back_inserter(parameters), [](auto& operands) { return &operands; });
        }
    }
    return parameters;
}

/// The executor reads the address from the tensor. So the place matters only for a tensor that is new to it.
void SetAddress(const std::vector<Operand*>& places, size_t index, const aclTensor* tensor, void* address)
{
    const std::shared_ptr<aclTensor> given = Shared<aclTensor>(tensor, "tensor");
    const bool isKnown = std::ranges::any_of(
        places, [&](const Operand* operand) { return operand != nullptr && operand->given == given; });
    if (index >= places.size() || (!isKnown && (places[index] == nullptr || places[index]->given == nullptr))) {
        Refuse(ACLNN_ERR_PARAM_INVALID, "the executor has no tensor at the index {}", index);
    }
    if (!isKnown) {
        places[index]->given = given;
    }
    given->storage = address;
}

aclnnStatus SetTensorAddress(const char* function, Among among, aclOpExecutor* executor, size_t index,
                             aclTensor* tensor, void* address)
{
    return AclCall(function, [&] {
        const std::vector<std::vector<Operand>*> parameters = ParametersOf(executor, among);
        const size_t firstOutput = among == Among::Outputs ? 0 : executor->bound.inputs.size();
        std::vector<Operand*> places;
        for (size_t parameter = 0; parameter < parameters.size(); ++parameter) {
            const std::optional<size_t> input =
                parameter < firstOutput ? std::nullopt : executor->definition->InputOf(parameter - firstOutput);
            std::vector<Operand>& operands = input ? executor->bound.inputs[*input] : *parameters[parameter];
            std::ranges::transform(operands, std::back_inserter(places), [](Operand& operand) { return &operand; });
            places.resize(places.size() + (operands.empty() ? 1 : 0));
        }
        SetAddress(places, index, tensor, address);
    });
}

aclnnStatus SetMemberAddress(const char* function, Among among, aclOpExecutor* executor, size_t parameter,
                             size_t member, aclTensorList* list, void* address)
{
    return AclCall(function, [&] {
        const std::vector<std::vector<Operand>*> parameters = ParametersOf(executor, among);
        const std::vector<const aclTensor*>& members = Live<aclTensorList>(list, "tensors").values;
        if (parameter >= parameters.size() || member >= members.size()) {
            Refuse(ACLNN_ERR_PARAM_INVALID, "there is no member {} of a parameter {}", member, parameter);
        }
        std::vector<Operand*> places;
        std::ranges::transform(*parameters[parameter], std::back_inserter(places),
                               [](Operand& operand) { return &operand; });
        SetAddress(places, member, members[member], address);
    });
}

}  // namespace

aclnnStatus Prepare(const Entry& entry, std::initializer_list<Argument> arguments, uint64_t* workspaceSize,
                    aclOpExecutor** executor)
{
    return AclCall(entry.function, entry.site, [&] {
        Pointee(workspaceSize, "workspaceSize") = 0;
        Pointee(executor, "executor") = nullptr;
        op::Operator& loaded =
            WithCode(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, [&]() -> op::Operator& { return OperatorOf(entry); });
        const op::Definition& definition = loaded.GetDefinition();
        const auto made = std::make_shared<aclOpExecutor>(
            &definition, WithCode(ACLNN_ERR_PARAM_INVALID, [&] { return Bind(definition, entry, arguments); }));
        if (op::NeedsLaunch(definition, made->bound.call)) {
            made->tiling =
                WithCode(ACLNN_ERR_INNER_TILING_ERROR, [&] { return op::Tile(definition, made->bound.call); });
            made->kernel = &KernelOf(loaded, *made);
        }
        Remember(made, Kind::Executor);
        *workspaceSize = made->tiling.workspaceBytes;
        *executor = made.get();
    });
}

aclnnStatus Execute(const Entry& entry, void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                    aclrtStream stream)
{
    return AclCall(entry.function, entry.site, [&] {
        const std::shared_ptr<aclOpExecutor> kept = Shared<aclOpExecutor>(executor, "executor");
        if (!kept->isRepeatable) {
            Forget(executor);
        }
        const auto needed = static_cast<uint64_t>(kept->tiling.workspaceBytes);
        if (workspaceSize < needed) {
            Refuse(ACLNN_ERR_PARAM_INVALID, "the workspace has {} bytes, and the first phase asked for {}",
                   workspaceSize, needed);
        }
        if (workspace == nullptr && needed != 0) {
            Refuse(ACLNN_ERR_PARAM_NULLPTR, "workspace is null, and the first phase asked for {} bytes", needed);
        }
        if (kept->kernel != nullptr && !IsCaptured(*kept, workspace, stream, entry.site)) {
            WithCode(ACLNN_ERR_RUNTIME_ERROR, [&] { Run(*kept, workspace, stream, entry.site); });
        }
    });
}

void DeclareChipOf(const PackedKernels& kernels)
{
    if (const Chip* chip = ParsePackage({kernels.bytes, kernels.size}).UsualChip();
        chip != nullptr && chip != &DefaultChip()) {
        DeclareChip(std::string(chip->name).c_str());
    }
}

}  // namespace aclnn
}  // namespace cubelab

using namespace cubelab::aclnn;

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor)
{
    return AclCall(__func__, [&] { Live<aclOpExecutor>(executor, "executor").isRepeatable = true; });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor)
{
    return AclCall(__func__, [&] { Forget(Shared<aclOpExecutor>(executor, "executor").get()); });
}

#define DEFINE_SETTERS(acl, Side, among)                                                                         \
    aclnnStatus acl##Set##Side##TensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) \
    {                                                                                                            \
        return SetTensorAddress(__func__, among, executor, index, tensor, addr);                                 \
    }                                                                                                            \
    aclnnStatus acl##SetDynamic##Side##TensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex, \
                                                  aclTensorList* tensors, void* addr)                            \
    {                                                                                                            \
        return SetMemberAddress(__func__, among, executor, irIndex, relativeIndex, tensors, addr);               \
    }
DEFINE_SETTERS(acl, Input, Among::Inputs)
DEFINE_SETTERS(acl, Output, Among::Outputs)
DEFINE_SETTERS(acl, , Among::Both)
DEFINE_SETTERS(Acl, Input, Among::Inputs)
DEFINE_SETTERS(Acl, Output, Among::Outputs)
DEFINE_SETTERS(Acl, , Among::Both)
